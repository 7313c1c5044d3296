//! The bottom panel: the page in front, and beside it the other pages of its tab.

use eframe::egui::{Frame, Margin, Panel, Role, Ui, WidgetInfo};

use super::App;
use crate::editor::panels::problems;
use crate::editor::tabs::{Page, Tab};
use crate::editor::theme::{PADDING, Palette};
use crate::editor::widgets;

/// In points. A tall window gives the panel more, up to what its fullest page needs.
const FIRST_HEIGHTS: [f32; 2] = [156.0, 200.0];
const SHARE_OF_WINDOW: f32 = 0.19;
const LEAST_HEIGHT: f32 = 96.0;
const PAGE_LIST_WIDTH: f32 = 88.0;
/// The share of the Routes tab that an explanation takes.
const EXPLANATION_SHARE: f32 = 0.66;

impl App {
    pub fn show_page(&mut self, page: Page) {
        let left = std::mem::replace(&mut self.settings.page, page);
        self.last_pages[left.tab() as usize] = Some(left);
        self.settings.show_dock = true;
    }

    /// Brings a tab forward, at the page where it was left. The one in front closes the panel.
    pub(super) fn toggle_tab(&mut self, tab: Tab) {
        if self.settings.page.tab() == tab {
            self.settings.show_dock ^= true;
        } else if let Some(page) = self.last_pages[tab as usize].or(tab.pages().next()) {
            self.show_page(page);
        }
    }

    pub(super) fn is_in_front(&self, page: Page) -> bool {
        self.settings.show_dock && self.settings.page == page
    }
}

pub fn dock(ui: &mut Ui, app: &mut App) {
    if !app.settings.show_dock {
        return;
    }
    let [low, high] = FIRST_HEIGHTS;
    let first = (SHARE_OF_WINDOW * ui.ctx().content_rect().height()).clamp(low, high);
    let heights = LEAST_HEIGHT..=(ui.available_height() * 0.7).max(LEAST_HEIGHT);
    let panel = Panel::bottom("pages").resizable(true).default_size(first).size_range(heights);
    panel.frame(Frame::new().fill(Palette::of(ui.ctx()).panel)).show(ui, |ui| {
        ui.take_available_space();
        if app.settings.page.tab().pages().count() > 1 {
            let list = Panel::left("page list").resizable(false).exact_size(PAGE_LIST_WIDTH);
            list.frame(Frame::new().inner_margin(4)).show(ui, |ui| page_list(ui, app));
        }
        let margin = Margin { bottom: 0, ..Margin::symmetric(PADDING, 4) };
        let page = app.settings.page;
        let mut inside = widgets::pane(ui, page.label(), ui.available_rect_before_wrap() - margin);
        contents(&mut inside, app, page);
    });
}

fn page_list(ui: &mut Ui, app: &mut App) {
    let palette = Palette::of(ui.ctx());
    ui.spacing_mut().item_spacing.y = 1.0;
    for page in app.settings.page.tab().pages() {
        let is_shown = page == app.settings.page;
        let row = widgets::list_row(ui, page.label(), is_shown);
        row.widget_info(|| WidgetInfo::selected(Role::Tab, true, is_shown, page.label()));
        let colour = if is_shown { palette.text_strong } else { palette.text };
        widgets::paint_text(ui, row.rect.with_min_x(row.rect.left() + 7.0), page.label(), colour);
        if row.on_hover_text(page.action().help()).clicked() {
            app.menus.choose(page.action());
        }
    }
}

fn contents(ui: &mut Ui, app: &mut App, page: Page) {
    let App { document, viewport, navigation, flight, collision, explain, menus, .. } = app;
    match page {
        Page::Routes => {
            let mut list = ui.max_rect();
            if explain.no_path.is_open() {
                let card;
                (list, card) = list.split_left_right_at_fraction(1.0 - EXPLANATION_SHARE);
                list.max.x -= f32::from(PADDING);
                explain.why_no_path(
                    &mut widgets::pane(ui, "why", card),
                    document,
                    navigation,
                    viewport,
                );
            }
            navigation.routes_tab(&mut widgets::pane(ui, "list", list), document, viewport, menus);
        }
        Page::Flight => flight.tab(ui, document, viewport, navigation, menus),
        Page::Problems => {
            problems::show(ui, app.problems.list(), document, navigation, viewport, menus)
        }
        Page::Layers => explain.layers_page(ui, document, navigation),
        Page::Changes => explain.changes_page(ui, document, navigation, viewport, menus),
        Page::Octree => navigation.octree_tab(ui, viewport),
        Page::Voxel => explain.voxel_page(ui, document, navigation, viewport),
        Page::Probe => navigation.probe_tab(ui, document),
        Page::Contacts | Page::Tree => {
            let stage = flight.stage(document);
            let request = match page {
                Page::Contacts => collision.contacts_tab(ui, stage, !flight.is_running()),
                _ => collision.tree_tab(ui, stage, viewport, |ui| flight.transport_ui(ui, menus)),
            };
            collision.grant(request, document, viewport);
        }
    }
}
