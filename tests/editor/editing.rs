//! The tools of the viewport.

use eframe::egui::{Event, Key, Modifiers, OutputCommand, vec2};
use glam::{DVec3, dvec3};
use voxwing::editor::actions::Action;
use voxwing_authoring::level::{Role, ShapeSpec};
use voxwing_runtime::Searcher;

use crate::driver::Editor;

#[test]
fn a_drag_is_one_undo_step_and_escape_cancels_it() {
    let home = tempfile::tempdir().unwrap();
    let mut editor = Editor::empty(home.path());
    editor.add_box(DVec3::ZERO);
    assert_eq!(editor.object("box").position, DVec3::Y);
    let before = editor.text();

    let on_the_arrow = dvec3(2.5, 1.0, 0.0);
    let (from, to) = (editor.at(on_the_arrow), editor.at(on_the_arrow + DVec3::X * 3.1));
    editor.hold(from, to);
    assert_eq!(editor.object("box").position, dvec3(3.0, 1.0, 0.0));
    editor.press(Key::Escape);
    editor.mouse(to, false);
    assert_eq!((editor.text(), editor.selected()), (before.clone(), vec!["box"]));

    editor.drag(from, to);
    assert_eq!(editor.object("box").position, dvec3(3.0, 1.0, 0.0));
    editor.command(Key::Z);
    assert_eq!(editor.text(), before);
}

#[test]
fn clicks_and_boxes_select_what_is_neither_hidden_nor_locked() {
    let home = tempfile::tempdir().unwrap();
    let mut editor = Editor::empty(home.path());
    [-4.0, 0.0, 4.0].into_iter().for_each(|x| editor.add_box(dvec3(x, 0.0, 0.0)));
    editor.command(Key::L);
    editor.click_at(editor.at(dvec3(4.0, 2.0, 0.0)));
    assert!(editor.selected().is_empty());
    editor.click_at(editor.at(dvec3(-4.0, 2.0, 0.0)));
    assert_eq!(editor.selected(), ["box"]);
    editor.press(Key::H);

    let middle = editor.at(DVec3::Y);
    editor.drag(middle - vec2(220.0, 130.0), middle + vec2(220.0, 130.0));
    assert_eq!(editor.selected(), ["box 2"]);
}

#[test]
fn two_rooms_joined_by_a_door_can_be_flown_between() {
    let home = tempfile::tempdir().unwrap();
    let mut editor = Editor::empty(home.path());
    editor.press(Key::B);
    editor.drag(editor.at(dvec3(-6.0, 0.0, -3.0)), editor.at(dvec3(0.0, 0.0, 3.0)));
    editor.click_at(editor.at(dvec3(0.0, 4.0, 3.0)));
    assert_eq!(editor.object("box").shape, ShapeSpec::Box { size: dvec3(6.0, 4.0, 6.0) });
    editor.press(Key::W);
    editor.press_with(Modifiers::COMMAND | Modifiers::SHIFT, Key::K);
    editor.command(Key::D);
    editor.fill_in("Centre X", "-3 + 6");
    editor.press(Key::Escape);
    editor.press_with(Modifiers::SHIFT, Key::V);

    let is_joined = |editor: &mut Editor| {
        editor.press(Key::F5);
        editor.wait_until("the bake", |editor| editor.navigation.current().is_some());
        let navigation = &editor.navigation.current().unwrap().navigation;
        let query = voxwing_runtime::Query::new(dvec3(-4.0, 2.0, 2.0), dvec3(4.0, 2.0, 2.0));
        Searcher::default().find_path(navigation, &query).is_ok()
    };
    assert!(!is_joined(&mut editor));

    editor.add_box(dvec3(0.0, 0.0, 6.0));
    editor.fill_in("Position Y", "1.25");
    editor.fill_in("Position Z", "0");
    editor.fill_in("Position X", "0");
    editor.command(Key::K);
    assert_eq!(editor.object("box").navigation, Role::Opening);
    assert!(is_joined(&mut editor));

    while editor.document.undo_label() != Some("Add volume") {
        editor.command(Key::Z);
    }
    assert!(!is_joined(&mut editor));
    editor.press(Key::C);
    editor.press(Key::K);
    editor.click_at(editor.at(dvec3(0.25, 1.5, 0.0)));
    assert!(is_joined(&mut editor), "one click of the doorway tool does the same");
}

#[test]
fn a_route_made_before_any_volume_keeps_clear_of_corners() {
    let home = tempfile::tempdir().unwrap();
    let mut editor = Editor::empty(home.path());
    editor.point_to(editor.at(DVec3::ZERO));
    editor.press_with(Modifiers::SHIFT, Key::M);
    editor.press(Key::C);
    editor.press_with(Modifiers::SHIFT, Key::R);
    [-2.0, 2.0].into_iter().for_each(|x| editor.click_at(editor.at(dvec3(x, 0.4, -3.75))));
    let (_, route) = editor.document.routes().iter().next().unwrap();
    assert!(route.from.y.min(route.to.y) > 0.25 + 0.4, "{route:?}");
}

#[test]
fn what_one_window_copies_another_pastes() {
    let home = tempfile::tempdir().unwrap();
    let (mut first, mut second) = (Editor::empty(home.path()), Editor::empty(home.path()));
    first.add_box(dvec3(2.0, 0.0, 1.0));
    first.window.event(Event::Copy);
    first.window.step();
    let copied = first.window.output().platform_output.commands.iter().find_map(|it| match it {
        OutputCommand::CopyText(text) => Some(text.clone()),
        _ => None,
    });
    second.window.event(Event::Paste(copied.unwrap()));
    second.window.step();
    second.finish_work();
    assert_eq!(second.object("box"), first.object("box"));
}

#[test]
fn every_action_can_be_taken_with_any_kind_of_selection() {
    let home = tempfile::tempdir().unwrap();
    let mut editor = Editor::start(home.path(), None);
    let before = editor.text();
    for &action in Action::ALL.iter().filter(|&&it| it != Action::New && it != Action::Quit) {
        for kind in 0..4 {
            let document = &mut editor.document;
            match kind {
                0 => document.clear_selection(),
                1 => document.select_many(document.objects().ids().take(3).collect::<Vec<_>>()),
                2 => document.select_many(document.routes().ids().take(1).collect::<Vec<_>>()),
                _ => document.select_many(document.volumes().ids().take(1).collect::<Vec<_>>()),
            }
            editor.act(action);
            editor.press(Key::Escape);
            while editor.document.undo() {}
            assert_eq!(editor.text(), before, "{action:?}");
        }
    }
}
