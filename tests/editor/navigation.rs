//! Generate, Live, routes and the Octree tab.

use eframe::egui::{Event, Key, Modifiers, PointerButton, vec2};
use egui_kittest::kittest::Queryable;
use glam::{DVec3, dvec3};
use tempfile::TempDir;
use voxwing_authoring::jobs::BakeState;
use voxwing_authoring::level::Route;
use voxwing_runtime::Place;

use crate::driver::Editor;

/// A floor, and beside the route a gate that is large enough to cut the volume in two.
const YARD: &str = r#"Level(
    version: 1,
    agents: [(name: "drone", radius: 0.4)],
    volumes: [(name: "yard", center: (0, 1.5, 0), size: (16, 4, 4), layers: 4)],
    objects: [
        (name: "floor", shape: Box(size: (16, 1, 4)), position: (0, -0.5, 0)),
        (name: "gate", shape: Box(size: (1, 4, 6)), position: (0, 2, -6)),
    ],
    routes: [(name: "across", from: (-6, 1.5, 0), to: (6, 1.5, 0))],
    bookmarks: [(name: "above", eye: (6, 18, 14), target: (0, 1, -1))],
)"#;

fn yard() -> (TempDir, Editor) {
    let home = tempfile::tempdir().unwrap();
    std::fs::write(home.path().join("yard.ron"), YARD).unwrap();
    let mut editor = Editor::start(home.path(), Some(&home.path().join("yard.ron")));
    editor.window.run_steps(12);
    editor.press(Key::F5);
    editor.wait_for_text("Up to date");
    (home, editor)
}

fn route(editor: &Editor, name: &str) -> Route {
    editor.document.get(editor.document.routes().find(name).unwrap()).unwrap().clone()
}

#[test]
fn two_clicks_make_a_route_in_free_air_and_escape_leaves_none() {
    let (_home, mut editor) = yard();
    let before = editor.text();
    let floor = [dvec3(-4.0, 0.0, 1.0), dvec3(3.0, 0.0, 1.0)];
    editor.press_with(Modifiers::SHIFT, Key::R);
    editor.click_at(editor.at(floor[0]));
    editor.press(Key::Escape);
    assert_eq!(editor.text(), before);

    editor.press_with(Modifiers::SHIFT, Key::R);
    floor.into_iter().for_each(|point| editor.click_at(editor.at(point)));
    let Route { from, to, .. } = route(&editor, "route");
    let navigation = &editor.navigation.current().unwrap().navigation;
    for (end, clicked) in [from, to].into_iter().zip(floor) {
        assert!(end.distance(clicked + DVec3::Y) < 0.1, "{end}");
        assert_eq!(navigation.locate(0, end), Place::Free);
    }
    editor.command(Key::Z);
    assert_eq!(editor.text(), before);
}

#[test]
fn an_end_slides_at_its_height_and_its_handle_sinks_it_into_the_floor() {
    let (_home, mut editor) = yard();
    let (start, moved) = (route(&editor, "across").from, dvec3(-4.0, 1.5, 1.0));
    editor.drag(editor.at(start), editor.at(moved));
    assert_eq!(route(&editor, "across").from, moved);

    let foot = editor.at(moved);
    let handle = foot + (editor.at(moved + DVec3::Y) - foot).normalized() * 34.0;
    editor.drag(handle, handle + (editor.at(moved.with_y(0.2)) - foot));
    let sunk = route(&editor, "across").from;
    assert!(sunk.with_y(1.5) == moved && (0.0..0.5).contains(&sunk.y), "{sunk}");
    editor.wait_until("the failure", |it| it.navigation.failed_routes(&it.document) == 1);
    editor.click("Free ends");
    editor.wait_until("the flight", |it| it.navigation.failed_routes(&it.document) == 0);
    assert!(route(&editor, "across").from.y > 0.4);
}

#[test]
fn with_live_on_a_route_fails_while_the_gate_is_still_held() {
    let (_home, mut editor) = yard();
    let grip = dvec3(0.0, 4.0, -4.0);
    let (from, to) = (editor.at(grip), editor.at(grip + DVec3::Z * 6.0));
    editor.click_at(from);
    editor.drag(from, to);
    assert_eq!(editor.navigation.state(), BakeState::OutOfDate);
    editor.command(Key::Z);
    assert_eq!(editor.navigation.state(), BakeState::UpToDate);

    editor.press(Key::L);
    editor.hold(from, to);
    editor.wait_until("the failure", |it| it.navigation.failed_routes(&it.document) == 1);
    editor.press(Key::Escape);
    editor.wait_until("the flight", |it| it.navigation.failed_routes(&it.document) == 0);
}

#[test]
fn a_click_shows_a_leaf_and_its_links_can_be_followed() {
    let (_home, mut editor) = yard();
    editor.click("Leaves");
    editor.click_at(editor.at(dvec3(3.5, 0.0, 1.5)));
    editor.wait_for_text("0, 1 m a side");
    assert!(editor.selected().is_empty());
    editor.click("Parent");
    editor.wait_for_text("1, 2 m a side");
    editor.click("First child");
    editor.wait_for_text("0, 1 m a side");
    editor.press(Key::Escape);
    editor.wait_for_text("Blocked voxels");
}

#[test]
fn a_baked_file_takes_routes_on_its_voxels_and_is_never_baked_over() {
    let (home, editor) = yard();
    let path = home.path().join("yard.svo");
    std::fs::write(&path, editor.navigation.current().unwrap().navigation.to_bytes()).unwrap();
    let mut editor = Editor::start(home.path(), Some(&path));
    editor.window.run_steps(12);
    editor.press_with(Modifiers::SHIFT, Key::R);
    [-4.0, 4.0].into_iter().for_each(|x| editor.click_at(editor.at(dvec3(x, 0.5, 0.0))));
    let from = route(&editor, "route").from;
    assert!(from.distance(dvec3(-4.0, 1.5, 0.0)) < 0.5, "{from}");
    editor.press(Key::Escape);
    editor.add_box(DVec3::ZERO);
    assert!(editor.document.objects().is_empty() && editor.shows("To change the rest"));
    editor.press(Key::F5);
    editor.wait_for_text("Open its level");
    assert_eq!(editor.navigation.state(), BakeState::FromFile);
}

#[test]
fn a_plane_is_dragged_by_its_handle_and_no_tool_sees_the_drag() {
    let (_home, mut editor) = yard();
    let gate = editor.document.objects().find("gate").unwrap();
    editor.document.select(gate);
    editor.press(Key::C);
    let (before, level) = (editor.viewport.section.position, editor.text());
    let handle = editor.window.get_by_label("Section handle").rect().center();
    editor.drag(handle, handle - vec2(0.0, 12.0));
    assert!(editor.viewport.section.position > before + 0.3, "{:?}", editor.viewport.section);
    assert!(editor.text() == level && editor.selected() == ["gate"]);
}

#[test]
fn framing_a_route_shows_the_whole_way_round() {
    let (_home, mut editor) = yard();
    let (document, far) = (&mut editor.document, 7.0);
    let [gate, floor] = ["gate", "floor"].map(|name| document.objects().find(name).unwrap());
    let id = document.routes().find("across").unwrap();
    // A long wall along X, with the ends close together on either side of it.
    document.edit("Build", |document| {
        document.remove(floor);
        document.update(gate, |it| {
            (it.position, it.scale) = (dvec3(far - 10.0, 2.0, 0.0), dvec3(20.0, 2.0, 0.05))
        });
        document
            .update(id, |it| (it.from, it.to) = (dvec3(-7.0, 1.5, -1.2), dvec3(-7.0, 1.5, 1.2)));
    });
    document.select(id);
    editor.press(Key::F5);
    editor.wait_until("the way round", |it| {
        it.navigation.flown(&it.document).any(|(_, flown)| flown.trajectory.curve().length() > 28.0)
    });
    editor.press(Key::F);
    editor.window.run_steps(12);
    for x in [-7.0, far] {
        assert!(editor.viewport_rect().contains(editor.at(dvec3(x, 1.5, 0.0))), "{x}");
    }
}

#[test]
fn the_fly_keys_go_by_their_place_and_not_by_their_letter() {
    let (_home, mut editor) = yard();
    let (pos, modifiers) = (editor.viewport_rect().center(), Modifiers::NONE);
    editor.point_to(pos);
    let button = PointerButton::Secondary;
    editor.window.event(Event::PointerButton { pos, button, pressed: true, modifiers });
    editor.window.run_steps(2);
    // As on an AZERTY keyboard.
    for (letter, place, way) in [
        (Key::Z, Key::W, DVec3::NEG_Z),
        (Key::Q, Key::A, DVec3::NEG_X),
        (Key::W, Key::Z, DVec3::ZERO),
    ] {
        let camera = *editor.viewport.camera();
        for pressed in [true, false] {
            let physical_key = Some(place);
            editor.window.event(Event::Key {
                key: letter,
                physical_key,
                pressed,
                repeat: false,
                modifiers,
            });
            editor.window.run_steps(3);
        }
        let moved = (editor.viewport.camera().eye() - camera.eye()).normalize_or_zero();
        assert!(moved.distance(camera.rotation() * way) < 1e-6, "{letter:?} moved it by {moved}");
    }
}
