//! The tabs under the viewport.

use eframe::egui::{Color32, Frame, Margin, Panel, Ui};
use serde::{Deserialize, Serialize};

use super::problems;
use super::tab_strip::tab_strip;
use crate::editor::App;
use crate::editor::actions::Action;
use crate::editor::theme::{PADDING, Palette};

/// One for all tabs, so that they stay under the pointer. It holds the 15 axes of two boxes.
const FIRST_HEIGHT: f32 = 216.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Tab {
    Routes,
    Flight,
    NoPath,
    Problems,
    Layers,
    Changes,
    Voxel,
    Probe,
    Leaks,
    Octree,
    Contacts,
    Tree,
}

impl Tab {
    pub(super) fn label(self) -> &'static str {
        match self {
            Self::Routes => "Routes",
            Self::Flight => "Flight",
            Self::Problems => "Problems",
            Self::NoPath => "No path",
            Self::Layers => "Layers",
            Self::Changes => "Changes",
            Self::Voxel => "Voxel",
            Self::Probe => "Probe",
            Self::Leaks => "Leaks",
            Self::Octree => "Octree",
            Self::Contacts => "Contacts",
            Self::Tree => "AABB tree",
        }
    }

    pub(super) fn help(self) -> &'static str {
        match self {
            Self::Routes => "Each route's length, or why it fails",
            Self::Flight => "Fly the routes, with their speed and clearance",
            Self::Problems => "What is wrong with the level itself",
            Self::NoPath => "Why a route has no path",
            Self::Leaks => "Where the interior is open to the outside",
            Self::Layers => "What each layer count costs, and which is enough",
            Self::Changes => "What differs from the last export",
            Self::Voxel => "Why one voxel is blocked or free",
            Self::Probe => "The queries that a game can make",
            Self::Octree => "The octree's layers, and one node with its links",
            Self::Contacts => "Overlapping objects, and the axes that SAT tries",
            Self::Tree => "The tree of boxes that finds what is near",
        }
    }

    fn contents(self, ui: &mut Ui, app: &mut App) {
        match self {
            Self::Routes => {
                if app.navigation.routes_tab(ui, &mut app.document, &mut app.viewport) {
                    app.menus.choose(Action::ExplainRoute);
                }
            }
            Self::Flight => {
                app.flight.tab(ui, &mut app.document, &mut app.viewport, &mut app.navigation)
            }
            Self::Problems => problems::show(ui, app),
            Self::NoPath | Self::Layers | Self::Changes | Self::Voxel => app.explain_tab(ui, self),
            Self::Probe => app.navigation.probe_tab(ui, &app.document),
            Self::Leaks => app.navigation.leaks_tab(ui, &app.document, &mut app.viewport),
            Self::Contacts => app.collision.contacts_tab(ui, &mut app.document, &mut app.viewport),
            Self::Tree => app.collision.tree_tab(ui, &mut app.document, &mut app.viewport),
            Self::Octree => app.navigation.octree_tab(ui, &mut app.viewport),
        }
    }

    /// How many things in it need attention, and how badly.
    pub(super) fn badge(self, app: &App, palette: &Palette) -> (usize, Color32) {
        match self {
            Self::Routes => (app.navigation.failed_routes(&app.document), palette.error),
            // A level with nothing in it lacks a volume too, but that is nobody's mistake yet.
            Self::Problems
                if app.document.objects().is_empty()
                    && app.document.routes().is_empty()
                    && app.document.volumes().is_empty() =>
            {
                (0, palette.text)
            }
            Self::Problems => {
                let list = app.problems.list();
                let has_error = list.first().is_some_and(|problem| problem.kind.is_error());
                (list.len(), if has_error { palette.error } else { palette.warning })
            }
            Self::Leaks => (app.navigation.leaving_routes(&app.document), palette.warning),
            _ => (0, palette.text),
        }
    }
}

/// Closed, it keeps its row of tabs, so that their badges stay in sight.
pub fn dock(ui: &mut Ui, app: &mut App) {
    let frame = Frame::new().fill(Palette::of(ui.ctx()).panel);
    if !app.settings.show_dock {
        Panel::bottom("closed dock").frame(frame).show(ui, |ui| tab_strip(ui, app));
        return;
    }
    let tallest = (ui.available_height() * 0.7).max(110.0);
    let panel = Panel::bottom("dock")
        .resizable(true)
        .default_size(FIRST_HEIGHT)
        .size_range(110.0..=tallest);
    panel.frame(frame).show(ui, |ui| {
        ui.take_available_space();
        tab_strip(ui, app);
        Frame::new().inner_margin(Margin::symmetric(PADDING, 2)).show(ui, |ui| {
            let tab = app.settings.tab;
            ui.push_id(tab, |ui| tab.contents(ui, app));
        });
    });
}
