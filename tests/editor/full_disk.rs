//! The disk fills, or the editor is killed, in the middle of writing a file.
//!
//! A copy of this test program runs with a cap on the size of its files. At the cap the system
//! kills it, or, if it ignores that signal, fails the write as a full disk would.

use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use glam::DVec3;
use voxwing::editor::actions::Action;
use voxwing::samples::SAMPLES;
use voxwing_authoring::document::Recovery;
use voxwing_authoring::level::{Object, ShapeSpec};

use crate::driver::Editor;

/// Set for the copy: its folder.
const HOME: &str = "VOXWING_TEST_HOME";
const EARLIER_EXPORT: &[u8] = b"the earlier export";

/// Runs `write` in a copy of the test `name`, once for each fate, and then `check` on its folder.
fn cut_short(name: &str, write: fn(&Path), check: fn(&Path)) {
    if let Some(home) = env::var_os(HOME) {
        return write(Path::new(&home));
    }
    for is_killed in [false, true] {
        let home = tempfile::tempdir().unwrap();
        SAMPLES[0].level().save(&level_file(home.path())).unwrap();
        fs::write(home.path().join("level.svo"), EARLIER_EXPORT).unwrap();
        let trap = if is_killed { "" } else { "trap '' XFSZ;" };
        let copy = Command::new("sh")
            .args(["-c", &format!("{trap} ulimit -c 0; ulimit -f 4; exec \"$@\""), "sh"])
            .arg(env::current_exe().unwrap())
            .args(["--exact", &format!("full_disk::{name}")])
            .env(HOME, home.path())
            .output()
            .unwrap();
        assert!(
            if is_killed { copy.status.signal().is_some() } else { copy.status.success() },
            "{copy:?}"
        );
        check(home.path());
    }
}

fn level_file(home: &Path) -> PathBuf {
    home.join("level.ron")
}

#[test]
fn a_save() {
    let write = |home: &Path| {
        let mut editor = Editor::start(home, Some(&level_file(home)));
        editor.act(Action::Save);
        editor.wait_for_text("Could not save");
        assert!(editor.shows("any earlier file is unchanged"));
    };
    cut_short("a_save", write, |home| {
        assert_eq!(fs::read_to_string(level_file(home)).unwrap(), SAMPLES[0].level().to_text(home));
    });
}

#[test]
fn an_export() {
    let write = |home: &Path| {
        let mut editor = Editor::start(home, Some(&level_file(home)));
        editor.export_to(home.join("level.svo"));
        editor.wait_for_text("Could not export");
    };
    cut_short("an_export", write, |home| {
        assert_eq!(fs::read(home.join("level.svo")).unwrap(), EARLIER_EXPORT);
    });
}

#[test]
fn an_autosave() {
    let write = |home: &Path| {
        let mut editor = Editor::empty(home);
        editor.add_box(DVec3::ZERO);
        editor.wait_until("the first autosave", |_| crate::recovery::copies(home).count() == 1);
        let crates = (0..500).map(|_| Object::new("crate", ShapeSpec::Box { size: DVec3::ONE }));
        editor.document.edit("Add", |document| crates.map(|it| document.insert(it)).count());
        editor.wait_for_text("Autosave is not working");
    };
    cut_short("an_autosave", write, |home| {
        let recovery = Recovery::find(&home.join("recovery")).pop().unwrap();
        assert_eq!(recovery.load().unwrap().objects.len(), 1);
    });
}
