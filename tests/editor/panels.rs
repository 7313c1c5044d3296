//! The outliner, the inspector, the Problems tab and the command palette.

use eframe::egui::{Key, Modifiers, Role, vec2};
use egui_kittest::kittest::Queryable;
use glam::{DVec3, dvec3};
use voxwing::editor::actions::Action;
use voxwing_authoring::level::Resolution;

use crate::driver::Editor;

#[test]
fn the_outliner_selects_ranges_renames_and_searches() {
    let home = tempfile::tempdir().unwrap();
    let mut editor = Editor::empty(home.path());
    [-4.0, 0.0, 4.0].into_iter().for_each(|x| editor.add_box(dvec3(x, 0.0, 0.0)));
    editor.click("box");
    editor.click_with(Modifiers::SHIFT, "box 3");
    editor.click_with(Modifiers::COMMAND, "box 2");
    assert_eq!(editor.selected(), ["box", "box 3"]);

    editor.command(Key::G);
    editor.press(Key::F2);
    editor.enter("門 kapı");
    assert_eq!(editor.object("box 3").group, "門 kapı");

    editor.press(Key::Escape);
    editor.command(Key::F);
    editor.enter("KAPI");
    assert_eq!(editor.selected(), ["box", "box 3"]);
    assert!(!editor.shows("box 2"));

    editor.click("Clear the search");
    let [from, to] = ["box 2", "門 kapı"]
        .map(|row| editor.window.get_by_role_and_label(Role::Button, row).rect().center());
    editor.drag(from, to);
    assert_eq!(editor.object("box 2").group, "門 kapı");
}

#[test]
fn a_typed_value_and_a_dragged_one_are_each_one_undo_step() {
    let home = tempfile::tempdir().unwrap();
    let mut editor = Editor::empty(home.path());
    editor.add_box(DVec3::ZERO);
    editor.fill_in("Position X", "10/3");
    editor.fill_in("Scale Y", "0");
    editor.fill_in("Position Z", "NaN");
    let typed = editor.text();
    assert_eq!(
        (editor.object("box").position, editor.object("box").scale),
        (dvec3(10.0 / 3.0, 1.0, 0.0), DVec3::ONE)
    );

    editor.window.get_by_label("Position X").focus();
    editor.window.run_steps(2);
    editor.press(Key::Enter);
    assert_eq!(editor.text(), typed, "passing through a field keeps every digit");

    let field = editor.window.get_by_label("Rotation Y").rect().center();
    editor.drag(field, field + vec2(60.0, 0.0));
    assert!(editor.object("box").rotation.y > 10.0);
    editor.command(Key::Z);
    assert_eq!(editor.text(), typed);
    editor.command(Key::Z);
    assert_eq!(editor.object("box").position, DVec3::Y);
}

#[test]
fn a_field_that_cannot_take_what_is_typed_keeps_its_value_and_says_why() {
    let home = tempfile::tempdir().unwrap();
    let mut editor = Editor::empty(home.path());
    editor.add_box(DVec3::ZERO);
    editor.act(Action::AddVolume);
    let before = editor.text();
    for (item, field, typed, why) in [
        ("drone", "Radius", "-3", "-3 is too small: the least is 0 m. It stays 0.4 m."),
        ("drone", "Speed", "fast", "\"fast\" is not a number"),
        ("box", "Scale Y", "0", "0 is too near 0"),
        ("box", "Size X", "1e300", "1e300 is too large"),
        ("volume", "Layer count", "99", "99 is too large"),
    ] {
        let document = &mut editor.document;
        match item {
            "drone" => document.select(document.agents().find(item).unwrap()),
            "box" => document.select(document.objects().find(item).unwrap()),
            _ => document.select(document.volumes().ids().collect::<Vec<_>>()[0]),
        }
        editor.window.run_steps(2);
        editor.fill_in(field, typed);
        assert!(editor.shows(why), "{why}");
        assert_eq!(editor.text(), before);
    }
}

#[test]
fn a_half_typed_value_goes_to_the_object_that_it_was_meant_for() {
    let home = tempfile::tempdir().unwrap();
    let mut editor = Editor::empty(home.path());
    [-4.0, 4.0].into_iter().for_each(|x| editor.add_box(dvec3(x, 0.0, 0.0)));
    editor.type_in("Position Y", "7");
    editor.click("box");
    assert_eq!(["box", "box 2"].map(|name| editor.object(name).position.y), [1.0, 7.0]);
}

#[test]
fn the_voxel_size_can_be_typed_in_place_of_the_layers() {
    let home = tempfile::tempdir().unwrap();
    let mut editor = Editor::empty(home.path());
    editor.act(Action::AddVolume);
    assert!(editor.shows("256 × 128 × 256 voxels"));
    editor.fill_in("Voxel size", "0.5");
    assert!(editor.shows("64 × 32 × 64 voxels"));
    let (_, volume) = editor.document.volumes().iter().next().unwrap();
    assert_eq!(volume.resolution, Resolution::VoxelSize(0.5));
}

#[test]
fn a_problem_selects_its_culprit() {
    let home = tempfile::tempdir().unwrap();
    let mut editor = Editor::empty(home.path());
    editor.act(Action::AddVolume);
    editor.add_box(DVec3::ZERO);
    editor.fill_in("Position X", "100");
    editor.press(Key::Escape);
    editor.window.get_by_role_and_label(Role::Tab, "Problems").click();
    editor.window.run_steps(2);
    editor.click("box: Outside every volume, so it has no effect on flight.");
    assert_eq!(editor.selected(), ["box"]);
}

#[test]
fn the_palette_runs_what_is_typed_and_settings_outlive_the_window() {
    let home = tempfile::tempdir().unwrap();
    let mut editor = Editor::empty(home.path());
    editor.command(Key::P);
    editor.enter("light");
    assert!(editor.settings.light_theme);
    editor.wait_until("the settings file", |_| {
        voxwing::editor::settings::Settings::load(&home.path().join("settings")).light_theme
    });
    drop(editor);
    assert!(Editor::start(home.path(), None).settings.light_theme);
}

#[test]
fn the_escape_that_closes_a_dialog_leaves_the_tool_under_it_alone() {
    let home = tempfile::tempdir().unwrap();
    let mut editor = Editor::empty(home.path());
    editor.act(Action::AddRoute);
    editor.command(Key::P);
    editor.press(Key::Escape);
    assert!(editor.navigation.is_placing());
    editor.press(Key::Escape);
    assert!(!editor.navigation.is_placing());
}

#[test]
fn the_first_volume_takes_the_whole_level_and_a_problem_fits_it_again() {
    let home = tempfile::tempdir().unwrap();
    let mut editor = Editor::empty(home.path());
    let width = |editor: &Editor| editor.document.volumes().iter().last().unwrap().1.size.x;
    [-4.0, 4.0].into_iter().for_each(|x| editor.add_box(dvec3(x, 0.0, 0.0)));
    assert_eq!(editor.selected(), ["box 2"]);
    editor.act(Action::AddVolume);
    assert!(width(&editor) >= 10.0);

    editor.click("box 2");
    editor.act(Action::FitVolume);
    assert!(width(&editor) < 4.0);
    editor.act(Action::ShowProblems);
    editor.click("Fit to the level");
    assert!(width(&editor) >= 10.0 && editor.shows("No problems found"));

    editor.act(Action::AddVolume);
    assert!(width(&editor) < 4.0, "a further volume goes round the selection");
}
