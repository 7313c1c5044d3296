//! Standard input and output. Bare WebAssembly has neither, so there they come from the host.

pub use system::{print, read};

#[cfg(not(target_family = "wasm"))]
mod system {
    use std::io::{self, IsTerminal, Read};

    pub fn read() -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        if !io::stdin().is_terminal() {
            io::stdin().read_to_end(&mut bytes)?;
        }
        Ok(bytes)
    }

    pub fn print(line: &str) {
        println!("{line}");
    }
}

#[cfg(target_family = "wasm")]
#[expect(unsafe_code, reason = "declares two functions of the host, which take no pointers")]
mod system {
    #[link(wasm_import_module = "host")]
    unsafe extern "C" {
        /// -1 at the end.
        safe fn read_byte() -> i32;
        safe fn write_byte(byte: u8);
    }

    pub fn read() -> std::io::Result<Vec<u8>> {
        Ok(std::iter::from_fn(|| u8::try_from(read_byte()).ok()).collect())
    }

    pub fn print(line: &str) {
        line.bytes().chain(*b"\n").for_each(|byte| write_byte(byte));
    }
}
