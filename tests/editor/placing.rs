//! Placing things in the viewport: over surfaces, in arrays, from the clipboard and the shelf.

use std::path::Path;

use eframe::egui::{Event, Key, Modifiers, PointerButton, Role};
use egui_kittest::kittest::Queryable;
use glam::{DVec3, dvec3};
use voxwing::editor::actions::Action;
use voxwing_authoring::document::editing;
use voxwing_authoring::level::{MeshSpec, Object, Route, ShapeSpec, Volume};

use crate::driver::Editor;

fn block(editor: &mut Editor, name: &str, position: DVec3, size: DVec3) {
    editor.document.insert(Object { position, ..Object::new(name, ShapeSpec::Box { size }) });
    editor.window.run_steps(2);
}

#[test]
fn one_drag_puts_a_crate_on_a_table_and_end_drops_it_off_the_ui_thread() {
    let home = tempfile::tempdir().unwrap();
    let mut editor = Editor::empty(home.path());
    block(&mut editor, "table", dvec3(4.0, 0.65, 0.0), dvec3(4.0, 1.3, 4.0));
    block(&mut editor, "crate", dvec3(-4.0, 0.5, 0.0), DVec3::ONE);
    editor.drag(editor.at(dvec3(-4.0, 1.0, 0.0)), editor.at(dvec3(4.0, 2.3, 0.0)));
    assert_eq!(editor.object("crate").position, dvec3(4.0, 1.8, 0.0));

    editor.fill_in("Position Y", "9");
    editor.perform(Action::DropToSurface);
    assert_eq!(editor.object("crate").position.y, 9.0);
    editor.wait_until("the drop", |editor| !editor.tools.chores.is_busy());
    assert_eq!(editor.object("crate").position.y, 1.8);
}

#[test]
fn one_drag_moves_a_door_and_undo_moves_it_back() {
    let home = tempfile::tempdir().unwrap();
    let mut editor = Editor::empty(home.path());
    block(&mut editor, "wall", DVec3::Y * 2.0, dvec3(12.0, 4.0, 0.5));
    editor.press(Key::K);
    editor.click_at(editor.at(dvec3(-3.0, 1.0, 0.25)));
    (0..2).for_each(|_| editor.press(Key::Escape));
    let before = editor.text();
    editor.drag(editor.at(dvec3(-3.0, 1.0, 0.25)), editor.at(dvec3(2.1, 1.1, 0.25)));
    assert_eq!(editor.object("door").position, dvec3(2.0, 1.25, 0.0));
    editor.command(Key::Z);
    assert_eq!(editor.text(), before);
}

#[test]
fn a_ring_is_a_key_a_count_and_a_click() {
    let home = tempfile::tempdir().unwrap();
    let mut editor = Editor::empty(home.path());
    editor.add_box(dvec3(5.0, 0.0, 0.0));
    let before = editor.text();
    for give_up in [Some(Action::ToolRotate), None] {
        editor.press_with(Modifiers::ALT, Key::R);
        editor.point_to(editor.at(DVec3::ZERO));
        editor.window.event(Event::Text("12".to_owned()));
        editor.window.run_steps(2);
        assert_eq!(editor.document.objects().len(), 12, "the copies show at once");
        match give_up {
            Some(action) => editor.act(action),
            None => editor.click_at(editor.at(DVec3::ZERO)),
        }
        assert_eq!(editor.text() == before, give_up.is_some());
    }
    assert_eq!(editor.object("box 7").position, dvec3(-5.0, 1.0, 0.0));
    assert_eq!(editing::members_of(&editor.document, "box ring").len(), 12);
    editor.command(Key::Z);
    assert_eq!(editor.text(), before);
}

#[test]
fn a_paste_lands_at_the_pointer_and_with_shift_in_place() {
    let home = tempfile::tempdir().unwrap();
    let mut editor = Editor::empty(home.path());
    editor.add_box(DVec3::ZERO);
    let copied = editing::copy(&editor.document).to_text(Path::new(""));
    editor.point_to(editor.at(dvec3(5.0, 0.0, 3.0)));
    for held in [Modifiers::COMMAND, Modifiers::COMMAND | Modifiers::SHIFT] {
        editor.window.event_modifiers(Event::Paste(copied.clone()), held);
        editor.window.run_steps(3);
        editor.finish_work();
    }
    let places = ["box 2", "box 3"].map(|name| editor.object(name).position);
    assert_eq!(places, [dvec3(5.0, 1.0, 3.0), DVec3::Y]);
}

#[test]
fn a_mesh_is_dragged_from_the_shelf_onto_the_ground() {
    let home = tempfile::tempdir().unwrap();
    let mut editor = Editor::empty(home.path());
    let file = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/v1/crate.obj");
    let mesh = Object::new("crate", ShapeSpec::Mesh(MeshSpec::new(file)));
    editor.document.insert(Object { locked: true, position: DVec3::splat(40.0), ..mesh });
    editor.window.run_steps(3);
    let row = editor.window.get_by_role_and_label(Role::Button, "crate.obj").rect().center();
    editor.hold(row, editor.at(DVec3::ZERO));
    editor.point_to(row);
    editor.mouse(row, false);
    assert_eq!(editor.document.objects().len(), 1, "dropped outside the viewport");

    editor.drag(row, editor.at(dvec3(3.0, 0.0, 2.0)));
    let bounds = editor.document.selection_bounds().unwrap();
    assert!(
        bounds.center().with_y(bounds.min.y).distance(dvec3(3.0, 0.0, 2.0)) < 0.4,
        "{bounds:?}"
    );
    assert!(!editor.object("crate 2").locked);
}

#[test]
fn on_a_slow_frame_clicks_and_keys_act_where_the_pointer_was() {
    let home = tempfile::tempdir().unwrap();
    let mut editor = Editor::empty(home.path());
    let [left, right] = [-4.0, 4.0].map(|x| editor.at(dvec3(x, 0.0, 0.0)));
    let one_frame = |editor: &mut Editor, events: Vec<Event>| {
        editor.window.input_mut().events.extend(events);
        editor.window.run_steps(12);
    };
    let modifiers = Modifiers::SHIFT;
    let add =
        Event::Key { key: Key::B, physical_key: None, pressed: true, repeat: false, modifiers };
    let up =
        Event::Key { key: Key::B, physical_key: None, pressed: false, repeat: false, modifiers };
    let (to_left, to_right) = (Event::PointerMoved(left), Event::PointerMoved(right));
    one_frame(
        &mut editor,
        vec![to_left.clone(), add.clone(), up.clone(), to_right.clone(), add, up],
    );
    assert_eq!(["box", "box 2"].map(|name| editor.object(name).position.x), [-4.0, 4.0]);

    let (button, modifiers) = (PointerButton::Primary, Modifiers::NONE);
    let [press, release] =
        [true, false].map(|pressed| Event::PointerButton { pos: left, button, pressed, modifiers });
    one_frame(&mut editor, vec![to_left, press, release, to_right]);
    assert_eq!(editor.selected(), ["box"]);
}

#[test]
fn arrow_keys_walk_the_outliner_after_a_click_in_it() {
    let home = tempfile::tempdir().unwrap();
    let mut editor = Editor::empty(home.path());
    [-4.0, 0.0, 4.0].into_iter().for_each(|x| editor.add_box(dvec3(x, 0.0, 0.0)));
    let before = editor.text();
    editor.click("box");
    editor.press(Key::ArrowDown);
    editor.press_with(Modifiers::SHIFT, Key::ArrowDown);
    editor.press(Key::ArrowLeft);
    assert_eq!((editor.selected(), editor.text()), (vec!["box 2", "box 3"], before.clone()));

    editor.click_at(editor.at(dvec3(-4.0, 2.0, 0.0)));
    editor.press(Key::ArrowDown);
    assert_eq!(editor.selected(), ["box"]);
    assert_ne!(editor.text(), before, "in the viewport they nudge");
}

#[test]
fn a_door_is_taken_hold_of_through_the_route_that_passes_it() {
    let home = tempfile::tempdir().unwrap();
    let mut editor = Editor::empty(home.path());
    block(&mut editor, "wall", DVec3::Y * 2.0, dvec3(12.0, 4.0, 0.5));
    editor.press(Key::K);
    editor.click_at(editor.at(dvec3(0.0, 1.0, 0.25)));
    editor.press(Key::W);
    editor.document.insert(Volume::new("main", DVec3::Y * 2.0, dvec3(12.0, 4.0, 12.0)));
    let route =
        editor.document.insert(Route::new("route", dvec3(0.0, 1.2, 5.0), dvec3(0.0, 1.2, -5.0)));
    editor.document.select(route);
    editor.press(Key::L);
    editor.wait_for_text("Live, baked");
    editor.drag(editor.at(dvec3(0.0, 1.2, 0.25)), editor.at(dvec3(3.0, 1.2, 0.25)));
    assert_eq!(editor.object("door").position.x, 3.0);
    assert!(editor.document.get(route).unwrap().via.is_empty());
}
