//! Movers and craft, in the inspector and the viewport.

use eframe::egui::{Key, Modifiers};
use egui_kittest::kittest::Queryable;
use glam::{DVec3, dvec3};
use voxwing_authoring::level::Role;

use crate::driver::Editor;

fn scroll_and_click(editor: &mut Editor, label: &str) {
    editor.window.get_by_label(label).scroll_to_me();
    editor.window.run_steps(40);
    editor.click(label);
}

#[test]
fn a_box_becomes_a_lift_whose_track_is_dragged_in_one_undo_step() {
    let home = tempfile::tempdir().unwrap();
    let mut editor = Editor::empty(home.path());
    editor.add_box(DVec3::ZERO);
    scroll_and_click(&mut editor, "Moving");
    scroll_and_click(&mut editor, "Add point");
    let before = editor.text();
    let [from, to] = [dvec3(0.0, 5.0, 0.0), dvec3(3.0, 5.0, 1.0)].map(|point| editor.at(point));
    editor.drag(from, to);
    let track = editor.object("box").track.clone().unwrap();
    assert!(track.points[0].distance(dvec3(3.0, 4.0, 1.0)) < 0.1, "{track:?}");
    editor.command(Key::Z);
    assert_eq!(editor.text(), before);

    editor.add_box(DVec3::X * 4.0);
    editor.click_with(Modifiers::COMMAND, "box");
    scroll_and_click(&mut editor, "Moving");
    scroll_and_click(&mut editor, "Move as one");
    scroll_and_click(&mut editor, "Keep out");
    assert_eq!(editor.object("box 2").navigation, Role::Swept);
    assert!(editor.shows("They move as one"));
}

#[test]
fn an_agent_refuses_nonsense_and_a_zone_lists_whom_it_stops() {
    let home = tempfile::tempdir().unwrap();
    let file = home.path().join("a.ron");
    let text = r#"Level(version: 1,
        agents: [(name: "jet", speed: 30, min_speed: 18, height: (5, 20)), (name: "moth")],
        volumes: [(name: "air", size: (200, 50, 200), layers: 3)],
        zones: [(name: "keep out", size: (4, 4, 4))],
        routes: [(name: "dash", from: (-60, 0, 0), to: (60, 0, 0))])"#;
    std::fs::write(&file, text).unwrap();
    let mut editor = Editor::start(home.path(), Some(&file));
    editor.wait_for_text("moth");
    editor.click("jet");
    let before = editor.text();
    let nonsense = [
        ("Least speed", "31", "from 0 to the top speed"),
        ("Speed", "10", "under the least speed"),
        ("Turn radius", "-1", "the least is 0 m"),
        ("Max climb", "91", "the most is 90°"),
        ("Lowest", "25", "from the lowest to the highest"),
    ];
    for (field, typed, why) in nonsense {
        editor.fill_in(field, typed);
        assert!(editor.shows(why) && editor.text() == before, "{field}");
    }

    editor.click("keep out");
    editor.click("Some");
    assert!(editor.text().contains(r#"agents: ["jet", "moth"]"#));
}
