//! The Contacts and AABB tree tabs, on the Collision sample.

use std::path::Path;

use eframe::egui::Key;
use egui_kittest::kittest::Queryable;
use glam::DVec3;
use voxwing::editor::actions::Action;

use crate::driver::Editor;

fn open_at(home: &Path, page: Action) -> Editor {
    let sample = Path::new(env!("CARGO_MANIFEST_DIR")).join("levels/collision.ron");
    let mut editor = Editor::start(home, Some(&sample));
    editor.window.run_steps(12);
    editor.act(page);
    editor.window.run_steps(4);
    editor
}

#[test]
fn a_contact_is_chosen_from_the_list_and_pushed_apart() {
    let home = tempfile::tempdir().unwrap();
    let mut editor = open_at(home.path(), Action::ShowContacts);
    let before = editor.text();
    editor.click("lower beam · upper beam");
    assert_eq!(editor.selected(), ["upper beam"]);
    assert!(editor.shows("Overlap by") && editor.shows("edge against edge"));
    assert_eq!(editor.window.query_all_by_label_contains(" × B").count(), 9);

    editor.click("Push apart");
    editor.wait_until("the push", |editor| !editor.collision.is_pushing());
    assert!(!editor.shows("Overlap by"));
    editor.command(Key::Z);
    assert!(editor.shows("Overlap by"));
    assert_eq!(editor.text(), before);
}

#[test]
fn two_objects_that_are_apart_show_the_axis_between_them_as_one_moves() {
    let home = tempfile::tempdir().unwrap();
    let mut editor = open_at(home.path(), Action::ShowContacts);
    let pair = ["lower bar", "upper bar"].map(|name| editor.document.objects().find(name).unwrap());
    editor.document.select_many(pair);
    editor.window.run_steps(2);
    assert!(editor.shows("Apart, gap 86 mm") && editor.shows("Only 1 of 15 axes"));

    editor.document.select(pair[1]);
    editor.settings.grid_metres = 0.25;
    editor.act(Action::NudgeDown);
    assert!(editor.shows("Overlap by 164 mm") && editor.shows("lower bar · upper bar"));
}

#[test]
fn playing_and_dragging_a_probe_leave_the_level_alone() {
    let home = tempfile::tempdir().unwrap();
    let mut editor = open_at(home.path(), Action::ShowTree);
    let (before, id) = (editor.text(), editor.document.objects().find("drifter 1").unwrap());
    let seen = |editor: &Editor| editor.flight.stage(&editor.document).bounds_of(id);

    editor.click("Frustum");
    editor.click("Box");
    let handle = editor.at(editor.viewport.camera().pivot());
    let goal = editor.at(DVec3::new(8.0, 1.5, 7.0));
    editor.drag(handle, goal);
    editor.point_to(goal);
    assert!(editor.shows("Drag the probe") && editor.selected().is_empty());

    editor.click("Play or pause");
    editor.window.run_steps(10);
    assert_ne!(seen(&editor), editor.document.bounds_of(id));
    editor.press(Key::Escape);
    assert_eq!(seen(&editor), editor.document.bounds_of(id));
    assert!(editor.text() == before && !editor.document.is_modified());
}
