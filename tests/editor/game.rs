//! Zones, gates and seeds, the probe, and keeping an export current.

use std::fs;

use eframe::egui::{Key, Modifiers};
use glam::{DVec3, dvec3};
use tempfile::TempDir;
use voxwing::editor::actions::Action;
use voxwing_authoring::baking::bake_now;
use voxwing_authoring::jobs::BakeState;
use voxwing_authoring::level::Effect;

use crate::driver::Editor;

const CORRIDOR: &str = r#"Level(
    version: 1,
    volumes: [(name: "hall", center: (0, 2, 0), size: (16, 4, 4), layers: 4)],
    objects: [(name: "floor", shape: Box(size: (16, 1, 4)), position: (0, -0.5, 0))],
    zones: [(name: "door", center: (0, 3, 0), size: (1, 8, 6), effect: Gate(open: true))],
    routes: [(name: "across", from: (-6, 1, 0), via: [(-3, 1, 1)], to: (6, 1, 0))],
    bookmarks: [(name: "above", eye: (6, 14, 16), target: (0, 1, 0))],
)"#;

fn corridor() -> (TempDir, Editor) {
    let home = tempfile::tempdir().unwrap();
    fs::write(home.path().join("a.ron"), CORRIDOR).unwrap();
    let mut editor = Editor::start(home.path(), Some(&home.path().join("a.ron")));
    editor.window.run_steps(12);
    editor.press(Key::F5);
    editor.wait_for_text("Up to date");
    (home, editor)
}

fn wait_for_failures(editor: &mut Editor, count: usize) {
    editor.wait_until("the routes", |it| it.navigation.failed_routes(&it.document) == count);
}

#[test]
fn a_gate_is_clicked_and_shut_and_the_route_follows_with_no_bake() {
    let (_home, mut editor) = corridor();
    editor.click_at(editor.at(dvec3(0.0, 3.0, 0.0)));
    assert_eq!(editor.selected(), ["door"]);
    editor.press(Key::O);
    assert_eq!(editor.navigation.state(), BakeState::UpToDate);
    wait_for_failures(&mut editor, 1);
    editor.click("Open");
    wait_for_failures(&mut editor, 0);
    editor.click("No-fly");
    assert_eq!(editor.navigation.state(), BakeState::OutOfDate);
}

#[test]
fn zones_and_seeds_are_added_edited_copied_and_undone_like_anything_else() {
    let (_home, mut editor) = corridor();
    let before = editor.text();
    editor.point_to(editor.at(dvec3(-5.0, 0.0, -1.0)));
    editor.press_with(Modifiers::SHIFT, Key::Z);
    editor.click("Cost");
    editor.fill_in("Size X", "2");
    editor.command(Key::D);
    editor.press(Key::PageUp);
    let copy = editor.document.zones().iter().last().unwrap().1.clone();
    assert_eq!((&*copy.name, copy.effect, copy.size.x), ("no-fly zone 2", Effect::Cost(3.0), 2.0));
    assert!(copy.center.y > 2.0);

    editor.point_to(editor.at(dvec3(5.0, 0.0, 1.0)));
    editor.act(Action::AddSeed);
    editor.fill_in("Position Y", "2.5");
    editor.act(Action::ToggleInsideOnly);
    let text = editor.text();
    assert!(text.contains("inside_only: true") && text.contains("position: (5, 2.5, 1)"), "{text}");
    editor.press(Key::Delete);
    assert!(editor.document.seeds().is_empty());
    while editor.document.undo() {}
    assert_eq!(editor.text(), before);
}

#[test]
fn the_probe_follows_clicks_and_gates() {
    let (_home, mut editor) = corridor();
    editor.act(Action::ShowProbe);
    editor.wait_for_text("A is free already");
    editor.click_at(editor.at(DVec3::X * -4.0 + DVec3::NEG_Z));
    editor.wait_for_text("A is blocked. The nearest free point");
    editor.fill_in("A Y", "2");
    editor.click("Reachable");
    editor.wait_for_text("both are on island 1");
    editor.act(Action::ShutGates);
    editor.wait_for_text("Not reachable");
}

#[test]
fn one_key_exports_again_and_the_file_shows_its_zones_and_routes() {
    let (home, mut editor) = corridor();
    let file = home.path().join("out.svo");
    editor.press(Key::F6);
    editor.choose_file(&file);
    assert!(editor.shows("Exported to out.svo"));
    editor.act(Action::ShutGates);
    assert!(editor.shows("out.svo is out of date"));
    editor.press(Key::F6);
    editor.wait_for_text("Exported to out.svo");
    let baked = bake_now(&editor.document, &Default::default()).unwrap();
    assert_eq!(fs::read(&file).unwrap(), baked.to_bytes());

    let elsewhere = tempfile::tempdir().unwrap();
    let mut viewer = Editor::start(elsewhere.path(), Some(&file));
    let (level, opened) = (editor.document.to_level(), viewer.document.to_level());
    assert_eq!(
        (&opened.zones, opened.routes[0].points()),
        (&level.zones, level.routes[0].points())
    );
    wait_for_failures(&mut viewer, 1);
    viewer.act(Action::OpenGates);
    wait_for_failures(&mut viewer, 0);
}
