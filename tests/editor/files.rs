//! Opening, saving and exporting, and the questions on the way.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use eframe::egui::{DroppedFile, Key, ViewportCommand, ViewportEvent, ViewportId};
use glam::{DVec3, dvec3};
use voxwing::editor::actions::Action;
use voxwing_authoring::document::open::load_baked;
use voxwing_authoring::level::Level;

use crate::driver::Editor;

/// An editor on a saved level of one box, and that level's file.
pub fn saved_level(home: &Path) -> (Editor, PathBuf) {
    let mut editor = Editor::empty(home);
    editor.add_box(DVec3::ZERO);
    editor.command(Key::S);
    editor.choose_file(&home.join("my level"));
    (editor, home.join("my level.ron"))
}

#[test]
fn unsaved_work_is_dropped_only_once_it_is_saved_or_given_up() {
    let home = tempfile::tempdir().unwrap();
    let (mut editor, file) = saved_level(home.path());
    assert!(!editor.document.is_modified());
    editor.add_box(dvec3(4.0, 0.0, 0.0));
    let work = editor.document.to_level();

    editor.command(Key::N);
    editor.click("Cancel");
    assert_eq!(editor.document.to_level(), work);
    editor.command(Key::N);
    editor.click("Save");
    editor.finish_work();
    assert!(editor.document.objects().is_empty());
    assert_eq!(Level::load(&file).unwrap(), work);

    // Backing out of choosing a file calls the whole thing off.
    editor.add_box(DVec3::ZERO);
    editor.command(Key::N);
    editor.click("Save");
    editor.click("Cancel");
    assert_eq!(editor.document.objects().len(), 1);
    editor.command(Key::N);
    editor.click("Don't save");
    assert!(editor.document.objects().is_empty());
}

#[test]
fn saving_takes_in_the_value_being_typed() {
    let home = tempfile::tempdir().unwrap();
    let (mut editor, file) = saved_level(home.path());
    for (field, text) in [("Position Y", "7"), ("Name", "crate")] {
        editor.type_in(field, text);
        editor.command(Key::S);
        editor.finish_work();
        assert!(!editor.document.is_modified(), "{field}");
    }
    let saved = &Level::load(&file).unwrap().objects[0];
    assert_eq!((saved.name.as_str(), saved.position.y), ("crate", 7.0));
}

#[test]
fn closing_the_window_asks_first() {
    let home = tempfile::tempdir().unwrap();
    let mut editor = Editor::empty(home.path());
    editor.add_box(DVec3::ZERO);
    let window = editor.window.input_mut().viewports.entry(ViewportId::ROOT).or_default();
    window.events.push(ViewportEvent::Close);
    editor.window.step();
    let commands = &editor.window.output().viewport_output[&ViewportId::ROOT].commands;
    assert!(commands.contains(&ViewportCommand::CancelClose));
    editor.wait_for_text("Save the changes to Untitled?");
}

#[test]
fn a_bad_file_and_a_failed_save_leave_the_level_as_it_is() {
    let home = tempfile::tempdir().unwrap();
    let (mut editor, file) = saved_level(home.path());
    editor.add_box(dvec3(4.0, 0.0, 0.0));
    let work = editor.text();
    let bad = home.path().join("bad.ron");
    fs::write(&bad, "Level(\n version: 1,\n objcts: [])").unwrap();
    editor.command(Key::O);
    editor.choose_file(&bad);
    assert!(editor.shows("bad.ron:3") && editor.shows("`objects`"));
    editor.click("Dismiss");

    let mut permissions = file.metadata().unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(&file, permissions).unwrap();
    editor.command(Key::N);
    editor.click("Save");
    editor.wait_for_text("read-only");
    assert!(editor.text() == work && editor.document.is_modified());
}

#[test]
fn a_change_on_disk_is_noticed_and_never_silently_overwritten() {
    let home = tempfile::tempdir().unwrap();
    let (mut editor, file) = saved_level(home.path());
    let theirs = fs::read_to_string(&file).unwrap().replace("\"box\"", "\"their crate\"");
    fs::write(&file, &theirs).unwrap();
    editor.wait_for_text("my level.ron changed on disk");

    editor.command(Key::S);
    editor.wait_for_text("Overwrite");
    editor.click("Cancel");
    assert_eq!(fs::read_to_string(&file).unwrap(), theirs);
    editor.click("Reload from disk");
    editor.finish_work();
    assert!(editor.document.objects().find("their crate").is_some());
    assert!(!editor.shows("changed on disk"));
}

#[test]
fn saving_over_another_file_asks_first() {
    let home = tempfile::tempdir().unwrap();
    let (mut editor, _) = saved_level(home.path());
    let other = home.path().join("other.ron");
    fs::write(&other, "precious").unwrap();
    editor.act(Action::SaveAs);
    editor.choose_file(&home.path().join("other"));
    assert!(editor.shows("Replace other.ron?"));
    editor.press(Key::Escape);
    assert_eq!(fs::read_to_string(&other).unwrap(), "precious");
}

#[test]
fn a_new_level_waits_for_the_export_of_the_last() {
    let home = tempfile::tempdir().unwrap();
    let (mut editor, file) = (Editor::start(home.path(), None), home.path().join("out.svo"));
    editor.export_to(file.clone());
    editor.perform(Action::New);
    editor.wait_until("the new level", |editor| editor.document.objects().is_empty());
    assert!(load_baked(&file).unwrap().octrees()[0].stats().blocked_voxels > 0);
}

#[derive(Debug)]
struct Dropped(PathBuf);

impl DroppedFile for Dropped {
    fn path(&self) -> &Path {
        &self.0
    }

    fn bytes(&self) -> Result<Vec<u8>, String> {
        fs::read(&self.0).map_err(|error| error.to_string())
    }
}

#[test]
fn an_export_is_never_stale_and_opens_again_when_dropped() {
    let home = tempfile::tempdir().unwrap();
    let mut editor = Editor::empty(home.path());
    editor.act(Action::AddVolume);
    editor.press(Key::F5);
    editor.wait_until("the bake", |editor| editor.navigation.current().is_some());
    editor.add_box(DVec3::ZERO);
    let file = home.path().join("out.svo");
    editor.command(Key::E);
    editor.choose_file(&file);
    assert!(load_baked(&file).unwrap().octrees()[0].stats().blocked_voxels > 0);

    let elsewhere = tempfile::tempdir().unwrap();
    let mut viewer = Editor::start(elsewhere.path(), None);
    viewer.window.input_mut().dropped_files.push(Arc::new(Dropped(file.clone())));
    viewer.wait_until("the bake to open", |viewer| viewer.files.name() == "out.svo");
    assert_eq!(
        viewer.navigation.current().unwrap().navigation.to_bytes(),
        fs::read(&file).unwrap()
    );
    assert!(viewer.document.path().is_none(), "Save must not write a level over the bake");
}

#[test]
fn voxels_are_exported_as_gltf_from_a_bake_made_for_it() {
    let home = tempfile::tempdir().unwrap();
    let mut editor = Editor::empty(home.path());
    editor.act(Action::AddVolume);
    editor.add_box(DVec3::ZERO);
    editor.act(Action::ExportGltf);
    editor.choose_file(&home.path().join("voxels"));
    let model = editor.document.assets().model(&home.path().join("voxels.glb")).unwrap();
    assert!(model.parts()[0].triangle_count() >= 12);
}

#[test]
fn the_level_is_exported_as_gltf_with_no_volume_or_bake() {
    let home = tempfile::tempdir().unwrap();
    let mut editor = Editor::empty(home.path());
    editor.add_box(DVec3::ZERO);
    editor.act(Action::ExportLevel);
    editor.choose_file(&home.path().join("walls"));
    let model = editor.document.assets().model(&home.path().join("walls.glb")).unwrap();
    assert_eq!(model.parts()[0].triangle_count(), 12);
}

#[test]
fn a_missing_mesh_is_relinked_from_the_problems_tab() {
    let home = tempfile::tempdir().unwrap();
    let (level, mesh) = (home.path().join("level.ron"), home.path().join("moved.obj"));
    fs::write(
        &level,
        r#"Level(version: 1, objects: [(name: "keep", shape: Mesh(path: "gone.obj"))])"#,
    )
    .unwrap();
    fs::write(&mesh, "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n").unwrap();
    let mut editor = Editor::start(home.path(), Some(&level));
    editor.click("Show problems");
    editor.click("Relink model or heightmap…");
    editor.choose_file(&mesh);
    assert_eq!(editor.document.all_missing().count(), 0);
}
