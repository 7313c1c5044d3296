//! The tabs, and how the window is shared out.

use std::collections::BTreeSet;

use eframe::egui::epaint::ClippedShape;
use eframe::egui::{Color32, Key, Role, Shape, vec2};
use egui_kittest::kittest::Queryable;
use voxwing::editor::actions::Action;
use voxwing::editor::tabs::Page;
use voxwing::editor::theme::contrast;
use voxwing_authoring::document::ItemId;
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

/// All that was painted in the last frame, from back to front.
fn shapes(editor: &Editor) -> Vec<ClippedShape> {
    fn flatten(whole: ClippedShape) -> Vec<ClippedShape> {
        let Shape::Vec(parts) = whole.shape else { return vec![whole] };
        parts.into_iter().flat_map(|shape| flatten(ClippedShape { shape, ..whole })).collect()
    }
    editor.window.output().shapes.iter().cloned().flat_map(flatten).collect()
}

/// The texts on the screen that end in an ellipsis, or run out of their panel's sides.
fn cut_texts(editor: &Editor) -> Vec<String> {
    let texts = shapes(editor).into_iter().filter_map(|clipped| {
        let Shape::Text(text) = &clipped.shape else { return None };
        let (rect, clip) = (text.visual_bounding_rect(), clipped.clip_rect);
        let sticks_out = rect.intersects(clip)
            && (rect.left() < clip.left() - 1.0 || rect.right() > clip.right() + 1.0);
        (text.galley.elided || sticks_out).then(|| text.galley.text().to_owned())
    });
    texts.collect()
}

/// The texts on the screen that are too like the box under them. What is greyed out may be.
fn faint_texts(editor: &Editor) -> Vec<String> {
    let shapes = shapes(editor);
    let texts = shapes.iter().enumerate().filter_map(|(index, clipped)| {
        let Shape::Text(text) = &clipped.shape else { return None };
        let middle = Some(text.visual_bounding_rect().center());
        let middle = middle.filter(|&it| clipped.clip_rect.contains(it))?;
        let ground = shapes[..index].iter().rev().find_map(|under| match &under.shape {
            Shape::Rect(it) if it.rect.contains(middle) && it.fill.a() > 200 => Some(Some(it.fill)),
            Shape::Callback(it) if it.rect.contains(middle) => Some(None),
            _ => None,
        })??;
        let mut colours = text.galley.job.sections.iter().map(|section| {
            let own = Some(section.format.color).filter(|&it| it != Color32::PLACEHOLDER);
            text.override_text_color.or(own).unwrap_or(text.fallback_color)
        });
        let faint = colours.find(|&it| it.is_opaque() && contrast(it, ground.to_opaque()) < 3.5)?;
        Some(format!("{}: {faint:?} on {ground:?}", text.galley.text()))
    });
    texts.collect()
}

#[test]
fn no_label_is_cut_on_a_laptops_screen() {
    let cut = tour(false, cut_texts);
    assert!(cut.is_empty(), "{cut:#?}");
}

#[test]
fn all_text_can_be_read_in_the_light_theme() {
    let faint = tour(true, faint_texts);
    assert!(faint.is_empty(), "{faint:#?}");
}

/// What `look` finds on every page, and with each kind of item selected.
fn tour(light_theme: bool, look: fn(&Editor) -> Vec<String>) -> BTreeSet<String> {
    let home = tempfile::tempdir().unwrap();
    let sample = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("levels/harbour.ron");
    let mut editor = Editor::start(home.path(), Some(&sample));
    editor.settings.light_theme = light_theme;
    editor.act(Action::Generate);
    editor.wait_until("the bake", |it| it.navigation.state() == BakeState::UpToDate);
    let mut found = BTreeSet::new();
    for page in Page::all() {
        editor.act(page.action());
        editor.window.run_steps(4);
        found.extend(look(&editor));
    }
    editor.act(Action::ShowRoutes);
    let document = &editor.document;
    let items = [
        document.volumes().ids().next().map(ItemId::from),
        document.agents().ids().next().map(ItemId::from),
        document.zones().ids().next().map(ItemId::from),
        document.routes().ids().next().map(ItemId::from),
        document.objects().ids().next().map(ItemId::from),
    ];
    for item in items {
        editor.document.select(item.unwrap());
        editor.window.run_steps(3);
        found.extend(look(&editor));
    }
    for action in [Action::SelectAll, Action::AddRoute, Action::Shortcuts] {
        editor.act(action);
        editor.window.run_steps(12);
        found.extend(look(&editor));
    }
    // The level's own names can be of any length.
    let is_a_name =
        |text: &str| editor.document.objects().iter().any(|(_, it)| text.starts_with(&it.name));
    found.retain(|text| light_theme || !is_a_name(text));
    found
}
