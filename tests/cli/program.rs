//! Running the program in a folder of its own, and small files to give it.

use std::fmt::Write as _;
use std::fs;
use std::io::Write as _;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use glam::DVec3;
use serde_json::Value;
use tempfile::TempDir;

/// A room cut in two by a wall with a door 2 m wide, and two agents of which one fits through.
pub const TWO_ROOMS: &str = r#"Level(
    version: 1,
    agents: [(name: "drone", radius: 0.4), (name: "barge", radius: 1.2)],
    volumes: [(name: "main", center: (0, 4, 0), size: (16, 8, 16), layers: 4)],
    objects: [
        (name: "north", shape: Box(size: (1, 8, 7)), position: (0, 4, -4.5)),
        (name: "south", shape: Box(size: (1, 8, 7)), position: (0, 4, 4.5)),
    ],
)
"#;

pub struct Folder(TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn with(name: &str, bytes: impl AsRef<[u8]>) -> Self {
        let folder = Self::new();
        folder.write(name, bytes);
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    /// Runs the program with the words of `line` as arguments, and no display.
    pub fn run(&self, line: &str) -> Run {
        self.run_with_input(line, "")
    }

    pub fn run_with_input(&self, line: &str, input: &str) -> Run {
        self.start(line.split_whitespace(), input)
    }

    /// As [`Self::run`], with 4 GB of address space. Each thread reserves some, so there are two.
    #[cfg(target_os = "linux")]
    pub fn run_capped(&self, line: &str) -> Run {
        let script = ["-c", "ulimit -v 4000000; exec \"$@\"", "sh", env!("CARGO_BIN_EXE_voxwing")];
        let mut shell = Command::new("sh");
        self.finish(
            shell.args(script).args(line.split_whitespace()).env("RAYON_NUM_THREADS", "2"),
            "",
        )
    }

    fn start<'a>(&self, arguments: impl Iterator<Item = &'a str>, input: &str) -> Run {
        self.finish(Command::new(env!("CARGO_BIN_EXE_voxwing")).args(arguments), input)
    }

    fn finish(&self, command: &mut Command, input: &str) -> Run {
        let mut child = command
            .current_dir(self.0.path())
            .env_remove("DISPLAY")
            .env_remove("WAYLAND_DISPLAY")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
        let output = child.wait_with_output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Run { status: output.status.code(), out: text(output.stdout), err: text(output.stderr) }
    }

    /// The JSON of a command that must succeed.
    #[track_caller]
    pub fn json(&self, line: &str) -> Value {
        self.run(&format!("{line} --json")).exits(0).json()
    }

    /// As [`Self::json`], on a file whose path may hold spaces.
    #[track_caller]
    pub fn json_on(&self, command: &str, file: &Path, flags: &str) -> Value {
        let arguments = [command, file.to_str().unwrap(), "--json"].into_iter();
        self.start(arguments.chain(flags.split_whitespace()), "").exits(0).json()
    }

    /// The status of one flight through `out.svo`.
    #[track_caller]
    pub fn status(&self, flags: &str) -> String {
        let answer = self.run(&format!("path out.svo --json {flags}"));
        let status = answer.json()["status"].as_str().unwrap().to_owned();
        answer.exits(i32::from(status != "found"));
        status
    }
}

#[derive(Debug)]
pub struct Run {
    status: Option<i32>,
    pub out: String,
    pub err: String,
}

impl Run {
    #[track_caller]
    pub fn exits(self, status: i32) -> Self {
        assert_eq!(self.status, Some(status), "{self:?}");
        self
    }

    /// The input was refused with a message that holds all of `words`, and nothing was printed.
    #[track_caller]
    pub fn refuses(self, words: &[&str]) {
        let run = self.exits(2);
        assert!(run.out.is_empty() && words.iter().all(|word| run.err.contains(word)), "{run:?}");
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.out).unwrap_or_else(|error| panic!("{error}: {self:?}"))
    }

    pub fn json_lines(&self) -> Vec<Value> {
        self.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}

pub fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

pub fn vector(value: &Value) -> DVec3 {
    DVec3::from_array([0, 1, 2].map(|axis| number(&value[axis])))
}

/// An OBJ object: a closed box, whose last line is its top. Several can be joined in one file.
pub fn obj_box(name: &str, min: [f64; 3], max: [f64; 3]) -> String {
    let mut text = format!("o {name}\n");
    for corner in 0..8 {
        let [x, y, z] = [0, 1, 2].map(|axis| [min, max][corner >> axis & 1][axis]);
        writeln!(text, "v {x} {y} {z}").unwrap();
    }
    for face in [[0, 4, 6, 2], [1, 3, 7, 5], [0, 2, 3, 1], [4, 5, 7, 6], [0, 1, 5, 4], [2, 6, 7, 3]]
    {
        let [a, b, c, d] = face.map(|corner| corner - 8);
        writeln!(text, "f {a} {b} {c} {d}").unwrap();
    }
    text
}

/// A level of one object in a cube of 16 m about the origin, with voxels of 0.25 m.
pub fn level_with(object: &str) -> String {
    format!(
        "Level(version: 1, volumes: [(name: \"main\", size: (16, 16, 16), layers: 4)],\n\
         objects: [(name: \"keep\", {object})])"
    )
}
