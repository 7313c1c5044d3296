//! On Windows the program is a console program, so that its commands can print and a shell waits for
//! them. Started from Explorer, it is therefore given a console window that the editor does not need.

/// Closes the console, unless a shell shares it.
#[expect(unsafe_code, reason = "two calls into the system's C interface")]
pub fn close_if_unshared() {
    #[link(name = "kernel32")]
    unsafe extern "system" {
        fn GetConsoleProcessList(ids: *mut u32, capacity: u32) -> u32;
        safe fn FreeConsole() -> i32;
    }
    let mut ids = [0; 2];
    // SAFETY: it writes at most `capacity` ids.
    if unsafe { GetConsoleProcessList(ids.as_mut_ptr(), ids.len() as u32) } == 1 {
        FreeConsole();
    }
}
