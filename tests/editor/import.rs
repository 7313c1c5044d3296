//! Opening a bare mesh, and working with its parts and spawn points.

use std::fs;

use eframe::egui::{Key, Role, vec2};
use egui_kittest::kittest::Queryable;
use glam::DVec3;
use tempfile::TempDir;
use voxwing::editor::actions::Action;
use voxwing_authoring::level::Route;
use voxwing_authoring::picture::Pose;
use voxwing_runtime::geometry::Aabb;

use crate::driver::Editor;
use crate::files::saved_level;

/// A floor 2,000 units long, and a roof 400 above it.
const HALL: &str = "o floor\nv 0 0 0\nv 0 0 1000\nv 2000 0 1000\nv 2000 0 0\nf 1 2 3 4\n\
                    o UCX_roof\nv 0 400 0\nv 0 400 1000\nv 2000 400 0\nf 5 6 7\n";

fn start_on(name: &str, text: &str) -> (TempDir, Editor) {
    let home = tempfile::tempdir().unwrap();
    fs::write(home.path().join(name), text).unwrap();
    let editor = Editor::start(home.path(), Some(&home.path().join(name)));
    (home, editor)
}

fn accept(editor: &mut Editor) {
    editor.press(Key::Enter);
    editor.wait_until("the page to close", |editor| !editor.files.has_dialog());
}

fn size_of(editor: &Editor, name: &str) -> DVec3 {
    editor.document.bounds_of(editor.document.objects().find(name).unwrap()).unwrap().size()
}

#[test]
fn a_bare_mesh_is_sized_and_turned_before_it_becomes_a_level() {
    let (_home, mut editor) = start_on("hall.obj", HALL);
    assert!(editor.shows("2000 × 400 × 1000 m") && editor.shows("Check the unit"));
    editor.click("Z");
    editor.fill_in("Length", "40");
    editor.wait_for_text("40 × 20 × 8 m");
    assert!(!editor.shows("Check the unit") && editor.document.objects().is_empty());
    editor.fill_in("Radius", "0.25");
    accept(&mut editor);

    let text = editor.text();
    assert!(text.contains("up: Z, unit: 0.02") && text.contains("radius: 0.25"), "{text}");
    assert_eq!(editor.document.volumes().len(), 1);
    assert!(editor.object("hall").locked, "a stray drag must not move the whole world");
}

#[test]
fn an_engines_export_is_proposed_in_line_and_can_be_put_back() {
    let (_home, mut editor) = start_on("hall.obj", &format!("# UnrealEd OBJ exporter\n{HALL}"));
    assert!(editor.shows("20 × 4 × 10 m") && !editor.shows("Out of line"));
    editor.click("m");
    editor.wait_for_text("Out of line");
    editor.click("Line it up");
    accept(&mut editor);
    assert!(editor.text().contains("unit: 0.01"));
}

#[test]
fn a_bare_heightmap_is_sized_and_then_picked_and_resized_like_any_object() {
    // Each sample is 0x4040, about a quarter of the full height.
    let (_home, mut editor) = start_on("hills.r16", &"@".repeat(2 * 65 * 65));
    assert!(editor.shows("65 × 65, 16-bit"));
    editor.fill_in("Width", "128");
    editor.fill_in("Height", "255");
    editor.wait_for_text("64 to 64 m");
    accept(&mut editor);
    assert!(editor.text().contains(r#"hills.r16", size: (128, 255, 128))"#), "{}", editor.text());

    let id = editor.document.objects().find("hills").unwrap();
    editor.document.edit("Unlock", |document| document.update(id, |it| it.locked = false));
    editor.viewport.jump_to(Pose::looking(DVec3::new(0.0, 200.0, 150.0), DVec3::Y * 64.0));
    editor.finish_work();
    editor.click_at(editor.at(DVec3::new(10.0, 64.0, 10.0)));
    assert_eq!(editor.selected(), ["hills"]);
    editor.fill_in("Size X", "256");
    assert_eq!(size_of(&editor, "hills").x, 256.0);
    assert!(editor.shows("4 × 2 m"));
}

#[test]
fn import_adds_to_the_open_level_and_cancel_leaves_it_as_it_was() {
    let home = tempfile::tempdir().unwrap();
    fs::write(home.path().join("hall.obj"), HALL).unwrap();
    let mut editor = Editor::empty(home.path());
    let (text, pose) = (editor.text(), editor.viewport.pose());
    editor.import(home.path().join("hall.obj"));
    editor.wait_for_text("Import hall.obj");
    editor.press(Key::Escape);
    assert_eq!((editor.text(), editor.viewport.pose()), (text.clone(), pose));

    editor.import(home.path().join("hall.obj"));
    editor.wait_for_text("Import hall.obj");
    editor.click("cm");
    accept(&mut editor);
    assert_eq!(size_of(&editor, "hall"), DVec3::new(20.0, 4.0, 10.0));
    editor.command(Key::Z);
    assert_eq!(editor.text(), text);
}

#[test]
fn parts_are_left_out_in_the_outliner_and_collision_meshes_used_alone() {
    let (_home, mut editor) = start_on("hall.obj", HALL);
    accept(&mut editor);
    editor.click("Open or close");
    editor.click("UCX_roof");
    assert_eq!(editor.selected(), ["hall"]);
    editor.window.get_by_label("Include UCX_roof").click();
    editor.wait_until("the roof to go", |editor| size_of(editor, "hall").y == 0.0);
    editor.window.get_by_label("Include floor").click();
    editor.wait_for_text("every part is left out");

    editor.command(Key::Z);
    editor.window.get_by_role_and_label(Role::CheckBox, "Collision meshes only").click();
    editor.wait_until("the floor to go", |editor| editor.text().contains("collision_only: true"));
    assert_eq!(
        editor.document.bounds_of_all(editor.document.objects().ids()).unwrap().min.y,
        400.0
    );
}

#[test]
fn a_mesh_that_is_exported_again_is_reloaded() {
    let (home, mut editor) = start_on("hall.obj", HALL);
    accept(&mut editor);
    fs::write(home.path().join("hall.obj"), HALL.replace("400", "70")).unwrap();
    editor.wait_until("the new roof", |editor| size_of(editor, "hall").y == 70.0);
}

#[test]
fn the_warning_about_a_placeholder_goes_when_the_mesh_returns() {
    let (home, mut editor) = start_on("hall.obj", HALL);
    accept(&mut editor);
    fs::remove_file(home.path().join("hall.obj")).unwrap();
    editor.wait_for_text("A placeholder stands in for 1 object");
    fs::write(home.path().join("hall.obj"), HALL).unwrap();
    editor.wait_until("the mesh", |editor| editor.document.all_missing().next().is_none());
    assert!(!editor.shows("A placeholder stands in"));
}

#[test]
fn a_spawn_point_is_offered_as_the_end_of_a_route() {
    let map = "{\n\"classname\" \"worldspawn\"\n{\n\
        ( 0 0 0 ) ( 0 1 0 ) ( 0 0 1 ) t\n( 0 0 0 ) ( 0 0 1 ) ( 1 0 0 ) t\n\
        ( 0 0 0 ) ( 1 0 0 ) ( 0 1 0 ) t\n( 32 0 0 ) ( 32 0 1 ) ( 32 1 0 ) t\n\
        ( 0 32 0 ) ( 1 32 0 ) ( 0 32 1 ) t\n( 0 0 32 ) ( 0 1 32 ) ( 1 0 32 ) t\n}\n}\n\
        {\n\"classname\" \"monster_dog\"\n\"origin\" \"16 16 320\"\n}\n";
    let (_home, mut editor) = start_on("a.map", map);
    accept(&mut editor);
    let route = editor.document.edit("Add", |document| {
        let route = document.insert(Route::new("hunt", DVec3::ZERO, DVec3::ZERO));
        document.select(route);
        route
    });
    editor.window.run_steps(2);
    editor.window.get_by_label("End at").click();
    editor.window.run_steps(2);
    editor.window.get_by_label("monster_dog").click();
    editor.window.run_steps(2);
    assert_eq!(editor.document.get(route).unwrap().to, DVec3::new(0.5, 10.0, -0.5));

    editor.viewport.frame(&Aabb::from_points([DVec3::ZERO, DVec3::Y * 12.0]));
    editor.act(Action::AddRoute);
    editor.window.run_steps(20);
    editor.click_at(editor.at(DVec3::new(0.5, 10.0, -0.5)) + vec2(3.0, 3.0));
    editor.click_at(editor.at(DVec3::new(0.5, 1.0, -0.5)));
    let (_, clicked) = editor.document.routes().iter().last().unwrap();
    assert_eq!(clicked.from, DVec3::new(0.5, 10.0, -0.5));
}

#[test]
fn the_enter_that_closes_the_page_never_answers_the_question_after_it() {
    let home = tempfile::tempdir().unwrap();
    let mesh = home.path().join("hall.obj");
    fs::write(&mesh, HALL).unwrap();
    let (mut editor, file) = saved_level(home.path());
    let saved = fs::read(&file).unwrap();
    editor.add_box(DVec3::X * 4.0);

    let tap: fn(&mut Editor) = |editor| editor.window.key_press(Key::Enter);
    let twice: fn(&mut Editor) = |editor| (0..2).for_each(|_| editor.window.key_press(Key::Enter));
    let hold: fn(&mut Editor) = |editor| {
        (0..30).for_each(|_| editor.window.key_down(Key::Enter));
        editor.window.key_up(Key::Enter);
    };
    // A question that has been asked before is drawn at once, with no pass to size it.
    for press in [tap, tap, twice, hold] {
        editor.open(mesh.clone());
        editor.wait_for_text("Check the unit");
        press(&mut editor);
        editor.window.run_steps(12);
        editor.finish_work();
        assert!(editor.shows("Save the changes to my level.ron?"));
        assert_eq!(fs::read(&file).unwrap(), saved);
        editor.press(Key::Escape);
        assert!(editor.document.is_modified() && !editor.files.has_dialog());
    }

    editor.command(Key::N);
    editor.window.run_steps(12);
    editor.press(Key::Enter);
    editor.finish_work();
    assert_ne!(fs::read(&file).unwrap(), saved, "Enter answers a question that has been seen");
}
