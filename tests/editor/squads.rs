//! Placing a squad, and giving it an order.

use eframe::egui::Key;
use egui_kittest::kittest::Queryable;
use glam::dvec3;
use voxwing::editor::actions::Action;
use voxwing_authoring::level::{Order, Squad};

use crate::driver::Editor;

fn squad(editor: &Editor) -> Squad {
    editor.document.squads().iter().next().unwrap().1.clone()
}

#[test]
fn a_squad_is_placed_ordered_and_dragged_and_all_of_it_is_undone() {
    let home = tempfile::tempdir().unwrap();
    let mut editor = Editor::empty(home.path());
    let before = editor.text();
    editor.point_to(editor.at(dvec3(-4.0, 0.0, 2.0)));
    editor.act(Action::AddSquad);
    editor.fill_in("Fliers", "12");
    editor.window.get_by_label("Order").click();
    editor.click("Go to a point");
    let placed = squad(&editor);
    let Order::GoTo(goal) = placed.order else { panic!("{placed:?}") };
    assert_eq!(placed.count, 12);

    let (new_goal, new_position) =
        (goal + dvec3(1.0, 0.0, -3.0), placed.position + dvec3(0.0, 0.0, 2.0));
    editor.drag(editor.at(goal), editor.at(new_goal));
    editor.drag(editor.at(placed.position), editor.at(new_position));
    let spots = Vec::from_iter(squad(&editor).spots().map(|(_, point)| point));
    assert!(
        spots[0].distance(new_position) < 0.05 && spots[1].distance(new_goal) < 0.05,
        "{spots:?}"
    );

    let dragged = squad(&editor);
    editor.hold(editor.at(new_goal), editor.at(goal));
    editor.press(Key::Escape);
    editor.mouse(editor.at(goal), false);
    assert_eq!(squad(&editor), dragged);
    while editor.document.undo() {}
    assert_eq!(editor.text(), before);
}
