//! The tabs, and how the window is shared out.

use eframe::egui::{Key, Role, vec2};
use egui_kittest::kittest::Queryable;
use voxwing::editor::actions::Action;
use voxwing::editor::tabs::Page;
use voxwing_authoring::jobs::BakeState;

use crate::driver::Editor;

fn click_tab(editor: &mut Editor, name: &str) {
    editor.window.get_by_role_and_label(Role::Tab, name).click();
    editor.window.run_steps(3);
}

#[test]
fn a_tab_opens_at_the_page_where_it_was_left_and_a_second_click_closes_it() {
    let home = tempfile::tempdir().unwrap();
    let mut editor = Editor::empty(home.path());
    for name in ["Collision", "AABB tree", "Routes", "Collision"] {
        click_tab(&mut editor, name);
    }
    assert!(editor.settings.show_dock && editor.settings.page == Page::Tree);
    click_tab(&mut editor, "Collision");
    assert!(!editor.settings.show_dock);
}

#[test]
fn the_palette_shows_an_overlay_and_bakes_for_it() {
    let home = tempfile::tempdir().unwrap();
    let mut editor = Editor::empty(home.path());
    editor.act(Action::AddVolume);
    editor.command(Key::P);
    editor.enter("nodes");
    assert!(editor.state_of(Action::ToggleNodes).on);
    editor.wait_until("the bake", |it| it.navigation.state() == BakeState::UpToDate);
}

#[test]
fn the_viewport_has_half_of_the_window_on_every_page() {
    for size in [vec2(1280.0, 720.0), vec2(1440.0, 900.0), vec2(1920.0, 1080.0)] {
        let home = tempfile::tempdir().unwrap();
        let mut editor = Editor::empty(home.path());
        editor.window.set_size(size);
        for page in Page::all() {
            editor.act(page.action());
            let share = editor.viewport_rect().area() / (size.x * size.y);
            assert!(share >= 0.5, "{share} of {size} with {page:?} in front");
        }
    }
}
