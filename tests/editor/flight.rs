//! Waypoints, and the Flight tab.

use eframe::egui::{Key, vec2};
use egui_kittest::kittest::Queryable;
use glam::{DVec3, dvec3};
use tempfile::TempDir;
use voxwing::editor::actions::Action;

use crate::driver::Editor;

const YARD: &str = r#"Level(
    version: 1,
    agents: [(name: "drone", radius: 0.4, speed: 4, acceleration: 8)],
    volumes: [(name: "yard", center: (0, 2, 0), size: (16, 6, 16), layers: 4)],
    objects: [(name: "floor", shape: Box(size: (16, 1, 16)), position: (0, -0.5, 0))],
    routes: [(name: "across", from: (-6, 1.5, 0), to: (6, 1.5, 0))],
    bookmarks: [(name: "above", eye: (0, 18, 14), target: (0, 1, 0))],
)"#;

/// Paused, a little way into the flight.
fn yard() -> (TempDir, Editor) {
    let home = tempfile::tempdir().unwrap();
    std::fs::write(home.path().join("yard.ron"), YARD).unwrap();
    let mut editor = Editor::start(home.path(), Some(&home.path().join("yard.ron")));
    editor.window.run_steps(12);
    editor.press(Key::P);
    editor.wait_for_text("Flight of 3.");
    editor.press(Key::P);
    (home, editor)
}

fn waypoints(editor: &Editor) -> Vec<DVec3> {
    editor.document.routes().iter().flat_map(|(_, route)| route.via.clone()).collect()
}

#[test]
fn waypoints_are_pulled_from_the_curve_clicked_in_and_deleted() {
    let (_home, mut editor) = yard();
    let (before, on_curve, pulled) = (editor.text(), dvec3(2.0, 1.5, 0.0), dvec3(3.0, 1.5, 4.0));
    editor.click_at(editor.at(on_curve));
    editor.drag(editor.at(on_curve), editor.at(pulled));
    assert_eq!(waypoints(&editor), [pulled]);

    editor.click("Add waypoints");
    editor.click_at(editor.at(dvec3(-4.0, 0.0, -3.0)));
    editor.press(Key::Escape);
    let first = waypoints(&editor)[0];
    assert!(first.distance(dvec3(-4.0, 1.0, -3.0)) < 0.1, "{first}");

    editor.point_to(editor.at(pulled));
    editor.press(Key::Delete);
    assert_eq!(waypoints(&editor), [first]);
    (0..3).for_each(|_| editor.command(Key::Z));
    assert_eq!(editor.text(), before);
}

#[test]
fn the_cockpit_is_on_the_route_and_escape_gives_the_camera_back() {
    let (_home, mut editor) = yard();
    let home = editor.viewport.pose();
    (0..40).for_each(|_| editor.perform(Action::StepPlay));
    editor.click("Cockpit");
    let camera = *editor.viewport.camera();
    assert!(camera.eye().with_x(0.0).distance(DVec3::Y * 1.7) < 1e-6 && camera.forward().x > 0.99);
    editor.press(Key::Escape);
    assert_eq!(editor.viewport.pose(), home);
}

#[test]
fn a_drag_in_a_plot_sets_the_clock_and_the_clearance_arrives() {
    let (_home, mut editor) = yard();
    editor.wait_for_text("least clearance 1.50 m, at floor");
    let heading = editor.window.get_by_label_contains("m/s at").rect();
    let inside = heading.center() + vec2(0.0, 30.0);
    editor.drag(inside, inside + vec2(2000.0, 0.0));
    assert!(editor.shows("0.0 m/s at 3."));
}
