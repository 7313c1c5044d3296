//! Starts the editor, and works it through xdotool.

use std::path::Path;
use std::process::{Child, Command};
use std::thread::sleep;
use std::time::{Duration, Instant};

const PATIENCE: Duration = Duration::from_secs(90);
/// Long enough for a slow machine to draw a frame between two inputs.
const PAUSE: Duration = Duration::from_millis(700);

pub struct Window {
    process: Child,
    id: String,
}

pub struct Picture {
    width: usize,
    rgb: Vec<u8>,
}

impl Window {
    /// Settings and autosaves go under `home`.
    pub fn open(file: &Path, home: &Path) -> Self {
        let mut editor = Command::new(env!("CARGO_BIN_EXE_voxwing"));
        editor.arg(file).env("XDG_CONFIG_HOME", home).env("XDG_DATA_HOME", home);
        let process = editor.env_remove("WAYLAND_DISPLAY").spawn().unwrap();
        let mut window = Self { process, id: String::new() };
        let pid = window.process.id().to_string();
        window.id = wait_for("the window", || {
            assert_eq!(window.process.try_wait().unwrap(), None, "the editor has ended");
            let found = run("xdotool", &["search", "--onlyvisible", "--pid", &pid]);
            String::from_utf8_lossy(&found).lines().next().map(str::to_owned)
        });
        run("xdotool", &["windowfocus", "--sync", &window.id]);
        window
    }

    pub fn key(&self, keys: &str) {
        run("xdotool", &["key", keys]);
        sleep(PAUSE);
    }

    pub fn click(&self, pixel: [usize; 2]) {
        let [x, y] = pixel.map(|coordinate| coordinate.to_string());
        run("xdotool", &["mousemove", "--window", &self.id, &x, &y]);
        sleep(PAUSE);
        run("xdotool", &["click", "1"]);
        sleep(PAUSE);
    }

    pub fn picture(&self) -> Picture {
        let ppm = run("import", &["-silent", "-window", &self.id, "-depth", "8", "ppm:-"]);
        let mut parts = ppm.splitn(5, u8::is_ascii_whitespace);
        let width = String::from_utf8_lossy(parts.nth(1).expect("a screenshot")).parse().unwrap();
        Picture { width, rgb: parts.last().unwrap().to_vec() }
    }
}

impl Drop for Window {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

impl Picture {
    /// Where the pixels are that pass a test, row by row from the top.
    pub fn find(&self, wanted: impl Fn([u8; 3]) -> bool) -> Vec<[usize; 2]> {
        let pixels = self.rgb.as_chunks().0.iter().enumerate();
        let found = pixels.filter(|(_, rgb)| wanted(**rgb));
        found.map(|(index, _)| [index % self.width, index / self.width]).collect()
    }
}

pub fn wait_for<T>(what: &str, mut look: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        if let Some(found) = look() {
            return found;
        }
        assert!(start.elapsed() < PATIENCE, "{what} never appeared");
        sleep(PAUSE);
    }
}

fn run(program: &str, arguments: &[&str]) -> Vec<u8> {
    let output = Command::new(program).args(arguments).output();
    output.unwrap_or_else(|error| panic!("this test needs `{program}`: {error}")).stdout
}
