//! The debug views, the words over the level, and the ways indoors.

use eframe::egui::{Event, Key, Modifiers, PointerButton, Rect, vec2};
use egui_kittest::kittest::Queryable;
use glam::{DVec3, dvec3};
use tempfile::TempDir;
use voxwing::editor::actions::Action;
use voxwing_authoring::level::Search;
use voxwing_authoring::picture::Pose;

use crate::driver::Editor;

/// A floor under a roof, with a screen between the ends of the route.
const SHED: &str = r#"Level(
    version: 1,
    agents: [(name: "drone", radius: 0.4)],
    volumes: [(name: "shed", center: (0, 2, 0), size: (16, 6, 16), layers: 4)],
    objects: [
        (name: "floor", shape: Box(size: (16, 1, 16)), position: (0, -0.5, 0)),
        (name: "screen", shape: Box(size: (1, 4, 8)), position: (0, 2, 0)),
        (name: "roof", shape: Box(size: (16, 1, 10)), position: (0, 4.5, -3)),
    ],
    routes: [(name: "across", from: (-6, 1.5, 3), to: (6, 1.5, 3))],
    bookmarks: [(name: "above", eye: (3, 12, 24), target: (0, 1, 0))],
)"#;

fn open(home: &TempDir) -> Editor {
    let mut editor = Editor::start(home.path(), Some(&home.path().join("shed.ron")));
    editor.window.run_steps(12);
    editor
}

fn shed() -> (TempDir, Editor) {
    let home = tempfile::tempdir().unwrap();
    std::fs::write(home.path().join("shed.ron"), SHED).unwrap();
    let mut editor = open(&home);
    editor.press(Key::F5);
    editor.wait_for_text("Up to date");
    (home, editor)
}

fn wait_for_legend(editor: &mut Editor, title: &str) {
    editor.wait_until(title, |it| it.viewport.words().titles.iter().any(|it| it.contains(title)));
}

#[test]
fn the_octree_view_follows_the_pointer_until_a_click_pins_it() {
    let (_home, mut editor) = shed();
    editor.act(Action::ToggleLeaves);
    editor.act(Action::ShowOctree);
    // The Morton codes of the leaves at (2, 1, 14) and at (13, 1, 14).
    let places = [dvec3(-5.5, 0.0, 6.1), dvec3(5.5, 0.0, 6.1)].map(|it| editor.at(it));
    editor.point_to(places[0]);
    editor.wait_for_text("2,346");
    editor.point_to(places[1]);
    editor.wait_for_text("2,915");
    editor.click_at(places[0]);
    editor.wait_for_text("2,346");
    editor.point_to(places[1]);
    editor.press(Key::Escape);
    editor.wait_for_text("2,915");
}

#[test]
fn no_words_cover_a_control_however_many_views_are_on() {
    use Action::*;
    let (_home, mut editor) = shed();
    let screen = editor.document.objects().find("screen").unwrap();
    editor.document.select(screen);
    for action in
        [ToggleSection, ToggleSlice, ToggleVoxels, ToggleLinks, ToggleTree, ToggleOverlaps]
    {
        editor.act(action);
    }
    wait_for_legend(&mut editor, "Octree");
    for size in [vec2(1280.0, 720.0), vec2(900.0, 560.0)] {
        editor.window.set_size(size);
        editor.window.run_steps(4);
        let words = editor.viewport.words();
        for name in ["View cube", "Switch projection", "Flip", "Islands", "One node"] {
            let control = editor.window.get_by_label(name).rect();
            let mut plates = words.labels.iter().chain([words.legend.as_ref().unwrap()]);
            assert!(plates.all(|it| !it.intersects(control)), "{name} at {size}");
        }
    }
}

#[test]
fn a_selected_route_s_label_keeps_off_its_height_arrows() {
    let (_home, mut editor) = shed();
    let route = editor.document.routes().find("across").unwrap();
    editor.document.select(route);
    let ends = editor.document.get(route).unwrap().points();
    for step in 0..24 {
        let (yaw, rise) = (f64::from(step) * 0.53, 3.0 + f64::from(step % 4) * 4.0);
        let eye = ends[0] + dvec3(yaw.sin() * 12.0, rise, yaw.cos() * 12.0);
        // The start is low in the picture, where there is no room for a label under it.
        editor.viewport.jump_to(Pose::looking(eye, ends[0] + DVec3::Y * 6.0));
        editor.window.run_steps(2);
        let foot = editor.at(ends[0]);
        let arrow = Rect::from_two_pos(foot, foot - vec2(0.0, 40.0));
        assert!(editor.viewport.words().labels.iter().all(|it| !it.intersects(arrow)), "{step}");
    }
}

#[test]
fn both_searches_are_replayed_and_a_route_keeps_its_choice() {
    let (_home, mut editor) = shed();
    let route = editor.document.routes().find("across").unwrap();
    editor.act(Action::ShowFlight);
    editor.wait_for_text("Flight of");
    editor.click("Search");
    wait_for_legend(&mut editor, "The fast search");
    assert!(editor.shows(" cells, ") && editor.shows(" nodes, "));

    editor.document.select(route);
    editor.window.run_steps(2);
    editor.window.get_by_label("By links").click();
    wait_for_legend(&mut editor, "A* over the links");
    assert_eq!(editor.document.get(route).unwrap().search, Search::Links);
    assert!(editor.text().contains("search: Links"));
}

#[test]
fn a_floor_plan_leads_under_the_roof_and_a_second_press_goes_back() {
    let (_home, mut editor) = shed();
    let outside = editor.viewport.pose();
    for _ in 0..2 {
        editor.press_with(Modifiers::ALT, Key::C);
    }
    assert_eq!((editor.viewport.pose(), editor.viewport.section.enabled), (outside, false));

    editor.act(Action::ToggleFloorPlan);
    editor.window.run_steps(8);
    assert!((editor.viewport.section.position - 1.2).abs() < 1e-6);
    editor.point_to(editor.at(dvec3(4.0, 0.0, -4.0)));
    editor.press(Key::I);
    editor.window.run_steps(8);
    assert!(editor.viewport.camera().eye().distance(dvec3(4.0, 1.7, -4.0)) < 0.05);
    assert!(!editor.viewport.section.enabled);
}

#[test]
fn a_level_opens_with_its_camera_section_and_export_path() {
    let (home, mut editor) = shed();
    let (pose, export) = (Pose::looking(DVec3::splat(9.0), DVec3::X), home.path().join("game.svo"));
    editor.viewport.jump_to(pose);
    editor.press(Key::C);
    editor.export_to(export.clone());
    editor.wait_for_text("Exported game.svo");
    let section = editor.viewport.section;
    let settings = home.path().join("settings/settings.json");
    editor.wait_until("the settings", |_| {
        std::fs::read_to_string(&settings).is_ok_and(|text| text.contains("game.svo"))
    });
    drop(editor);

    std::fs::remove_file(&export).unwrap();
    let mut editor = open(&home);
    assert!(editor.viewport.camera().eye().distance(DVec3::splat(9.0)) < 1e-9);
    assert_eq!(editor.viewport.section, section);
    editor.press(Key::F6);
    editor.wait_until("the export", |_| export.exists());
    editor.command(Key::N);
    assert!(!editor.viewport.section.enabled);
}

#[test]
fn an_explanation_moves_the_section_that_would_hide_its_place() {
    let (_home, mut editor) = shed();
    let (route, in_the_screen) = (editor.document.routes().find("across").unwrap(), DVec3::Y * 3.0);
    editor.document.edit("Move", |it| it.update(route, |route| route.to = in_the_screen));
    editor.press(Key::C);
    editor.viewport.section.position = 1.0;
    editor.wait_until("the failure", |it| it.navigation.failed_routes(&it.document) == 1);
    editor.act(Action::ExplainRoute);
    wait_for_legend(&mut editor, "No path");
    assert!(editor.viewport.section.enabled && !editor.viewport.section.hides(in_the_screen));
}

#[test]
fn the_context_menu_puts_the_camera_where_it_was_opened() {
    let (_home, mut editor) = shed();
    let pos = editor.at(dvec3(-4.0, 0.0, 6.0));
    editor.point_to(pos);
    for pressed in [true, false] {
        let (button, modifiers) = (PointerButton::Secondary, Modifiers::NONE);
        editor.window.event(Event::PointerButton { pos, button, pressed, modifiers });
        editor.window.run_steps(2);
    }
    editor.click("Put the camera here");
    editor.window.run_steps(8);
    assert!(editor.viewport.camera().eye().distance(dvec3(-4.0, 1.7, 6.0)) < 0.05);
}

#[test]
fn a_plan_finds_the_ground_floor_under_roofs_that_are_hidden() {
    let (home, level) = (tempfile::tempdir().unwrap(), "levels/reactor.ron");
    let level = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join(level);
    let mut editor = Editor::start(home.path(), Some(&level));
    editor.act(Action::ToggleFloorPlan);
    assert!(
        (0.5..3.5).contains(&editor.viewport.section.position),
        "{:?}",
        editor.viewport.section
    );
}
