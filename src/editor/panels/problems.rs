//! The Problems tab: what is wrong with the level, then its leaks. A click on a problem selects the
//! culprit, and a double click frames it.

use eframe::egui::{Align, Layout, Rect, ScrollArea, Ui, UiBuilder, vec2};
use voxwing_authoring::analysis::problems::{Kind, Problem};
use voxwing_authoring::document::{Document, editing};

use crate::editor::actions::Action;
use crate::editor::icons::Icon;
use crate::editor::menus::Menus;
use crate::editor::navigation::NavigationUi;
use crate::editor::theme::{Palette, ROW_HEIGHT};
use crate::editor::viewport::Viewport;
use crate::editor::widgets;

pub fn show(
    ui: &mut Ui,
    problems: &[Problem],
    document: &mut Document,
    navigation: &mut NavigationUi,
    viewport: &mut Viewport,
    menus: &mut Menus,
) {
    ui.horizontal(|ui| {
        menus.button(ui, Action::ToggleTraps);
        ui.separator();
        navigation.leak_buttons(ui, document, viewport);
    });
    let count = problems.len() + navigation.leak_count(document);
    if count == 0 {
        return widgets::empty_state(ui, "No problems found");
    }
    ui.spacing_mut().item_spacing.y = 2.0;
    ScrollArea::vertical().auto_shrink(false).show_rows(ui, ROW_HEIGHT, count, |ui, rows| {
        for index in rows {
            match problems.get(index) {
                Some(problem) => row(ui, problem, document, menus),
                None => navigation.leak_row(ui, index - problems.len(), document, viewport),
            }
        }
    });
}

fn row(ui: &mut Ui, problem: &Problem, document: &mut Document, menus: &mut Menus) {
    let palette = Palette::of(ui.ctx());
    let name = problem.culprit.and_then(|id| document.name_of(id)).unwrap_or("Level").to_owned();
    let selected = problem.culprit.is_some_and(|id| document.selection().contains(id));
    let row = widgets::list_row(ui, &format!("{name}: {}", problem.message), selected);
    let (icon, colour) = match problem.kind.is_error() {
        true => (Icon::Error, palette.error),
        false => (Icon::Warning, palette.warning),
    };
    widgets::paint_icon(ui, row.rect.left_center() + vec2(13.0, 0.0), icon, colour);

    let remedy = match problem.kind {
        Kind::NoVolume => Some(Action::AddVolume),
        Kind::MissingMesh => Some(Action::Relink),
        _ => None,
    };
    let builder = UiBuilder::new().max_rect(row.rect).layout(Layout::right_to_left(Align::Center));
    let mut right = ui.new_child(builder);
    let remedy = remedy.filter(|action| right.button(action.label()).clicked());
    // With several volumes, only the designer knows which should grow.
    let only_volume = document.volumes().ids().next().filter(|_| document.volumes().len() == 1);
    if let (Kind::RouteEndOutside | Kind::OutsideVolumes, Some(volume)) =
        (problem.kind, only_volume)
        && right
            .button("Fit to the level")
            .on_hover_text("Fit the volume round everything")
            .clicked()
    {
        editing::fit_volume_to_level(document, volume);
    }
    let column = |left: f32, right: f32| Rect::from_x_y_ranges(left..=right, row.rect.y_range());
    let (left, middle) = (row.rect.left() + 28.0, row.rect.left() + 240.0);
    widgets::paint_text(ui, column(left, middle - 8.0), &name, palette.text_strong);
    widgets::paint_text(
        ui,
        column(middle, right.min_rect().left() - 8.0),
        &problem.message,
        palette.text,
    );

    let row = row.on_hover_text(&problem.message);
    if let Some(id) = problem.culprit.filter(|_| row.clicked() || remedy.is_some()) {
        document.select(id);
    }
    if let Some(action) = remedy.or(row.double_clicked().then_some(Action::FrameSelection)) {
        menus.choose(action);
    }
}
