//! Playing an encounter.

use eframe::egui::{Key, vec2};
use egui_kittest::kittest::Queryable;
use glam::DVec3;
use tempfile::TempDir;
use voxwing::editor::actions::Action;
use voxwing_authoring::play::Moment;

use crate::driver::Editor;

const ROOMS: &str = r#"Level(
    version: 1,
    agents: [(name: "wasp", radius: 0.3)],
    volumes: [(name: "hall", center: (0, 2, 0), size: (16, 4, 16), layers: 4)],
    objects: [(name: "wall", shape: Box(size: (0.5, 6, 18)), position: (0, 2, 0))],
    squads: [(name: "wasps", count: 8, position: (-5, 2, 0), order: Chase(distance: 2))],
    players: [(name: "player", position: (5, 2, 0), radius: 0.5)],
    bookmarks: [(name: "above", eye: (0, 20, 6), target: (0, 1, 0))],
)"#;

fn play(level: &str) -> (TempDir, Editor) {
    let home = tempfile::tempdir().unwrap();
    std::fs::write(home.path().join("rooms.ron"), level).unwrap();
    let mut editor = Editor::start(home.path(), Some(&home.path().join("rooms.ron")));
    editor.window.run_steps(12);
    editor.click("Play the encounter (P)");
    (home, editor)
}

/// Playing, with a wall between the wasps and the player.
fn rooms() -> (TempDir, Editor) {
    let (home, mut editor) = play(ROOMS);
    editor.wait_for_text("wasps: 8 of 8 have no path");
    (home, editor)
}

fn moment(editor: &Editor) -> &Moment {
    editor.flight.moment().unwrap()
}

fn player(editor: &Editor) -> DVec3 {
    moment(editor).player().unwrap().craft.position
}

#[test]
fn a_wall_moved_while_playing_lets_the_chasers_by_and_stop_changes_nothing() {
    let (_home, mut editor) = rooms();
    let wall = editor.document.objects().find("wall").unwrap();
    editor.document.edit("Move", |it| it.update(wall, |wall| wall.position.z = 6.0));
    let edited = editor.text();
    editor
        .wait_until("the chase", |it| moment(it).fliers.iter().all(|it| it.craft.position.x > 0.5));
    editor.press(Key::Escape);
    assert!(editor.flight.moment().is_none() && !editor.navigation.is_live());
    assert_eq!(editor.text(), edited);
}

#[test]
fn the_keys_fly_the_player_up_to_a_wall_and_are_no_shortcuts_meanwhile() {
    let (_home, mut editor) = rooms();
    let (home, tool) = (editor.viewport.pose(), editor.tools.tool());
    editor.act(Action::FlyPlayer);
    editor.window.key_down(Key::W);
    editor.wait_until("the wall", |it| player(it).x < 0.76);
    let then = moment(&editor).time;
    editor.press(Key::R);
    editor.wait_until("a second more", |it| moment(it).time > then + 1.0);
    assert!((player(&editor).x - 0.75).abs() < 1e-6 && editor.tools.tool() == tool);
    assert!(editor.viewport.camera().eye().distance(player(&editor)) < 6.0);
    editor.press(Key::Escape);
    assert!(editor.viewport.pose() == home && editor.flight.is_playing());
}

#[test]
fn paused_it_is_scrubbed_stepped_and_asked_about_and_needs_no_frames() {
    let (_home, mut editor) = rooms();
    editor.wait_until("two seconds", |it| moment(it).time > 2.0);
    let inside = editor.window.get_by_label_contains(" fly, ").rect().center() + vec2(0.0, 30.0);
    editor.drag(inside, inside - vec2(900.0, 0.0));
    editor.wait_for_text("0.00 s");
    editor.press(Key::Period);
    editor.wait_for_text("0.02 s");
    assert!(!editor.flight.is_playing() && moment(&editor).span[1] > 2.0);

    editor.click_at(editor.at(moment(&editor).fliers[0].craft.position));
    editor.wait_for_text("chases the player, to 2 m");
    editor.point_to(editor.viewport_rect().left_bottom());
    editor.window.run_steps(20);
    assert_eq!(editor.window.run(), 1);
}

#[test]
fn a_narrow_door_is_listed_as_a_bottleneck_and_a_click_goes_there() {
    let door = r#"(name: "hatch", shape: Box(size: (2, 1.5, 1.5)), position: (0, 2, 4), navigation: Opening)"#;
    let (_home, mut editor) = play(
        &ROOMS
            .replace("objects: [", &format!("objects: [{door}, "))
            .replace("count: 8", "count: 30, arrive_within: 3")
            .replace("Chase(distance: 2)", "GoTo((5, 2, -5))"),
    );
    editor.wait_for_text("not there in 3 s");
    editor.wait_for_text(r#"in "hatch""#);
    editor.press(Key::P);
    editor.window.get_by_label_contains(r#"in "hatch""#).click();
    editor.wait_until("the heat map", |it| moment(it).jams.heat_map.is_some());
    assert_eq!(editor.selected(), ["hatch"]);
    assert!(DVec3::from(editor.viewport.pose().pivot).distance(DVec3::new(0.0, 2.0, 4.0)) < 1.5);
}
