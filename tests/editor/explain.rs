//! Why a route has no path, and the Voxel, Layers and Changes pages.

use std::path::Path;

use egui_kittest::kittest::Queryable;
use glam::{DVec3, dvec3};
use voxwing::editor::actions::Action;
use voxwing::editor::tabs::Page;
use voxwing_authoring::jobs::BakeState;

use crate::driver::Editor;

/// The door is wide enough for the drone, but not on voxels of 0.5 m.
const LEVEL: &str = r#"Level(
    version: 1,
    agents: [(name: "drone", radius: 0.4)],
    volumes: [(name: "main", center: (0, 2, 0), size: (16, 4, 16), layers: 3)],
    objects: [
        (name: "north", shape: Box(size: (1, 4, 7.3)), position: (0, 2, -4.35)),
        (name: "south", shape: Box(size: (1, 4, 7.3)), position: (0, 2, 4.35)),
    ],
    routes: [(name: "across", from: (-5, 2, -5), to: (5, 2, -5))],
)"#;

fn baked(home: &Path) -> Editor {
    let file = home.join("rooms.ron");
    std::fs::write(&file, LEVEL).unwrap();
    let mut editor = Editor::start(home, Some(&file));
    generate(&mut editor);
    editor
}

fn generate(editor: &mut Editor) {
    editor.act(Action::Generate);
    editor.wait_until("the bake", |editor| editor.navigation.state() == BakeState::UpToDate);
    editor.window.run_steps(12);
}

#[test]
fn why_flies_to_the_door_and_offers_the_layers_that_open_it() {
    let home = tempfile::tempdir().unwrap();
    let mut editor = baked(home.path());
    editor.click("Why?");
    editor.wait_for_text("The voxels are too coarse");
    assert!(DVec3::from(editor.viewport.pose().pivot).with_y(0.0).length() < 0.6);
    editor.click("Select");
    assert_eq!(editor.selected(), ["north", "south"]);
    editor.wait_for_text("Use 4 layers");
    editor.click("Use 4 layers");
    editor.wait_for_text("Every route has a path");
}

#[test]
fn a_click_on_a_wall_says_why_its_voxel_is_blocked() {
    let home = tempfile::tempdir().unwrap();
    let mut editor = baked(home.path());
    editor.show_page(Page::Voxel);
    editor.window.run_steps(4);
    let top = editor.at(dvec3(0.1, 4.0, 4.2));
    editor.click_at(top);
    editor.wait_for_text("Blocked by \"south\"");
    assert!(editor.selected().is_empty());
}

#[test]
fn the_recommended_count_is_chosen_and_shows_as_a_change_since_the_export() {
    let home = tempfile::tempdir().unwrap();
    let mut editor = baked(home.path());
    editor.export_to(home.path().join("game.svo"));
    editor.finish_work();
    editor.show_page(Page::Changes);
    editor.wait_for_text("Nothing has changed");
    editor.show_page(Page::Layers);
    editor.wait_for_text("4 layers is the lowest");
    editor.click("4 layers");
    editor.show_page(Page::Changes);
    editor.wait_for_text("\"across\" is mended");
    assert!(editor.shows("2 islands join") && editor.shows("Since game.svo"));
}

#[test]
fn an_export_says_which_routes_fail_until_they_are_mended() {
    let home = tempfile::tempdir().unwrap();
    let mut editor = baked(home.path());
    editor.export_to(home.path().join("game.svo"));
    editor.finish_work();
    assert!(editor.shows("with 1 failing route") && editor.shows("in this file: \"across\""));
    editor.click("north");
    editor.act(Action::Delete);
    editor.act(Action::ExportAgain);
    editor.finish_work();
    assert!(editor.shows("Exported game.svo") && !editor.shows("failing route"));
}

#[test]
fn findings_are_counted_and_blocked_ends_are_freed_from_the_card() {
    let home = tempfile::tempdir().unwrap();
    let mut editor = baked(home.path());
    let route = editor.document.routes().find("across").unwrap();
    editor.document.edit("Move", |document| {
        document.update(route, |it| (it.from.x, it.to.x) = (-0.7, 0.7));
    });
    editor.act(Action::ExplainRoute);
    editor.wait_for_text("1 of ");
    editor.window.get_all_by_label("Free ends").next().unwrap().click();
    editor.window.run_steps(3);
    let (route, bake) = (editor.document.get(route).unwrap(), editor.navigation.current().unwrap());
    let is_free = |end| bake.navigation.locate(0, end) == voxwing_runtime::Place::Free;
    assert!(is_free(route.from) && is_free(route.to) && route.from.x < 0.0 && route.to.x > 0.0);
}

#[test]
fn why_offers_the_turning_radius_that_gets_a_craft_round_a_bend() {
    let elbow = r#"Level(
        version: 1,
        agents: [(name: "craft", radius: 0.3, turn_radius: 20, max_climb: 20)],
        volumes: [(name: "main", center: (-14, 2, 14), size: (32, 4, 32), layers: 5)],
        objects: [(name: "rock", shape: Box(size: (30, 6, 30)), position: (-17, 2, 17))],
        routes: [(name: "round", from: (-26, 2, 0), to: (0, 2, 26))],
    )"#;
    let home = tempfile::tempdir().unwrap();
    let file = home.path().join("elbow.ron");
    std::fs::write(&file, elbow).unwrap();
    let mut editor = Editor::start(home.path(), Some(&file));
    generate(&mut editor);
    editor.wait_for_text("Why?");
    editor.click("Why?");
    editor.wait_for_text("The turn is too tight");
    editor.click("Change agent");
    editor.wait_for_text("Every route has a path");
    assert!(editor.document.agent_named(None).unwrap().turn_radius < 13.0);
}
