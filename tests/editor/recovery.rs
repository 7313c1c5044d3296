//! An editor is killed in the middle of its work, and the next one gets the work back.

use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use eframe::egui::Key;
use voxwing_authoring::level::Level;

use crate::driver::Editor;
use crate::files::saved_level;

/// Set for the copy of this test program that plays the editor to be killed.
const VICTIM: &str = "VOXWING_TEST_VICTIM";

/// Raises the box a step at a time, for longer than it will be let.
fn work_until_killed(home: &Path) {
    let (mut editor, _) = saved_level(home);
    let start = Instant::now();
    while start.elapsed() < Duration::from_secs(120) {
        editor.press(Key::PageUp);
    }
}

pub fn copies(home: &Path) -> impl Iterator<Item = std::path::PathBuf> {
    let files = fs::read_dir(home.join("recovery")).into_iter().flatten().flatten();
    files.map(|entry| entry.path()).filter(|path| path.extension().is_some_and(|it| it == "ron"))
}

fn autosaved_height(home: &Path) -> Option<f64> {
    Some(Level::load(&copies(home).next()?).ok()?.objects[0].position.y)
}

#[test]
fn a_killed_editor_loses_nothing() {
    if let Some(home) = env::var_os(VICTIM) {
        return work_until_killed(Path::new(&home));
    }
    let home = tempfile::tempdir().unwrap();
    let home = home.path();
    let mut victim = Command::new(env::current_exe().unwrap())
        .args(["--exact", "recovery::a_killed_editor_loses_nothing"])
        .env(VICTIM, home)
        .stdout(Stdio::null())
        .spawn()
        .unwrap();
    while autosaved_height(home).is_none_or(|height| height < 5.0) {
        assert!(victim.try_wait().unwrap().is_none(), "the editor ended by itself");
        thread::sleep(Duration::from_millis(20));
    }
    victim.kill().unwrap();
    victim.wait().unwrap();

    // Putting the question off keeps the work.
    let mut editor = Editor::start(home, None);
    editor.wait_for_text("Voxwing closed without saving my level.ron");
    editor.click("Later");
    drop(editor);

    let (file, height) = (home.join("my level.ron"), autosaved_height(home).unwrap());
    let mut editor = Editor::start(home, Some(&file));
    assert_eq!(editor.object("box").position.y, 1.0, "the level's own file is as it was saved");
    editor.wait_for_text("Recover unsaved work?");
    editor.click("Recover");
    editor.finish_work();
    assert!(height >= 5.0 && editor.object("box").position.y == height);
    assert!(editor.document.is_modified());

    editor.command(Key::S);
    editor.finish_work();
    assert_eq!(Level::load(&file).unwrap().objects[0].position.y, height);
    drop(editor);
    assert_eq!(copies(home).count(), 0);
}
