//! The Changes page: the level as it is now against its last export, or any other bake.

use std::path::PathBuf;

use eframe::egui::{Color32, Label, RichText, ScrollArea, Ui, vec2};
use voxwing_authoring::analysis::diff::{self, Diff, RouteFate};
use voxwing_authoring::analysis::pictures::changes::{self, GAINED, LOST, OLD_ROUTE};
use voxwing_authoring::analysis::pictures::reasons::Picture;
use voxwing_authoring::baking::manifest_of;
use voxwing_authoring::document::open::load_baked;
use voxwing_authoring::document::{Document, Revision};
use voxwing_authoring::jobs::{Bake, BakeState};
use voxwing_runtime::Navigation;
use voxwing_runtime::geometry::Aabb;

use super::{draw_picture, failure, require_bake};
use crate::editor::actions::Action;
use crate::editor::icons::Icon;
use crate::editor::inquiry::{Inquiry, Same};
use crate::editor::menus::Menus;
use crate::editor::navigation::NavigationUi;
use crate::editor::theme::Palette;
use crate::editor::viewport::Viewport;
use crate::editor::widgets::{empty_state, list_row, paint_icon, paint_text};

#[derive(Default)]
pub struct ChangesTab {
    /// `None` means the file beside the level that has its name.
    baseline: Option<Baseline>,
    /// How many baselines there have been, since a file can change under one name.
    baselines: u64,
    agent: usize,
    is_shown: bool,
    inquiry: Inquiry<(Same<Bake>, Revision, u64), Option<Compared>>,
}

#[derive(Clone)]
enum Baseline {
    File(PathBuf),
    Marked(Navigation),
}

struct Compared {
    /// What the level is compared with.
    against: String,
    diff: Diff,
    /// One for each agent.
    pictures: Vec<Picture>,
}

impl ChangesTab {
    pub fn compare_with(&mut self, file: PathBuf) {
        self.set_baseline(Baseline::File(file));
    }

    fn set_baseline(&mut self, baseline: Baseline) {
        self.baseline = Some(baseline);
        self.baselines += 1;
    }

    pub fn show(
        &mut self,
        ui: &mut Ui,
        document: &Document,
        navigation: &mut NavigationUi,
        viewport: &mut Viewport,
        menus: &mut Menus,
    ) {
        // Under Live a bake is always on its way, and the last comparison is better than a flicker.
        let is_waiting = navigation.is_live() && navigation.is_baking();
        self.is_shown = is_waiting;
        if !is_waiting {
            let Some(bake) = require_bake(ui, document, navigation) else { return };
            let is_from_file = navigation.state() == BakeState::FromFile;
            self.inquiry.ask(
                ui.ctx(),
                (Same(bake.clone()), document.revision(), self.baselines),
                || {
                    let now = as_exported(&bake.navigation, document, is_from_file);
                    let (baseline, level) =
                        (self.baseline.clone(), document.path().map(PathBuf::from));
                    move |_: &_| compare(baseline, level, &now)
                },
            );
            self.is_shown = true;
        }
        ui.horizontal(|ui| self.buttons(ui, document, navigation, menus));
        match self.inquiry.last() {
            Some(Ok(Some(compared))) if compared.diff.is_same => {
                empty_state(ui, "Nothing has changed.")
            }
            Some(Ok(Some(compared))) => list(ui, &compared.diff, self.agent, viewport),
            Some(Ok(None)) => {
                empty_state(ui, "There is no export to compare with yet. Export, or press Mark.")
            }
            Some(Err(cause)) => failure(ui, cause),
            None => empty_state(ui, "Comparing…"),
        }
    }

    fn buttons(
        &mut self,
        ui: &mut Ui,
        document: &Document,
        navigation: &NavigationUi,
        menus: &mut Menus,
    ) {
        let mark =
            ui.button("Mark").on_hover_text("From now on, compare with the level as it is now");
        if let Some(bake) = navigation.current().filter(|_| mark.clicked()) {
            let is_from_file = navigation.state() == BakeState::FromFile;
            self.set_baseline(Baseline::Marked(as_exported(
                &bake.navigation,
                document,
                is_from_file,
            )));
            ui.ctx().request_repaint();
        }
        menus.button_labelled(ui, Action::CompareWith, "Compare with…");
        let Some(Ok(Some(Compared { against, diff, .. }))) = self.inquiry.last() else { return };
        self.agent = self.agent.min(diff.agents.len().saturating_sub(1));
        if diff.agents.len() > 1 {
            ui.separator();
            for (index, agent) in diff.agents.iter().enumerate() {
                ui.selectable_value(&mut self.agent, index, &agent.name);
            }
        }
        ui.separator();
        ui.add(Label::new(RichText::new(format!("Since {against}")).weak()).truncate());
    }

    pub fn draw(&self, viewport: &mut Viewport) {
        if let Some(Ok(Some(compared))) = self.inquiry.last().filter(|_| self.is_shown)
            && let Some(picture) = compared.pictures.get(self.agent)
        {
            draw_picture(viewport, picture);
            viewport.legend(
                "Changes",
                [(GAINED, "space gained"), (LOST, "space lost"), (OLD_ROUTE, "route before")],
            );
        }
    }
}

fn as_exported(bake: &Navigation, document: &Document, is_from_file: bool) -> Navigation {
    let mut navigation = bake.clone();
    if !is_from_file {
        navigation.set_manifest(manifest_of(document));
    }
    navigation
}

/// `None` if there is nothing to compare with.
fn compare(
    baseline: Option<Baseline>,
    level: Option<PathBuf>,
    now: &Navigation,
) -> Result<Option<Compared>, String> {
    let beside =
        || level.map(|it| it.with_extension("svo")).filter(|it| it.exists()).map(Baseline::File);
    let (against, old) = match baseline.or_else(beside) {
        None => return Ok(None),
        Some(Baseline::Marked(navigation)) => ("the mark".to_owned(), navigation),
        Some(Baseline::File(file)) => {
            let name = file.file_name().unwrap_or_default().to_string_lossy().into_owned();
            (name, load_baked(&file).map_err(|error| error.to_string())?)
        }
    };
    let diff = diff::compare(&old, now);
    let pictures = (0..diff.agents.len()).map(|agent| changes::of_diff(&diff, agent)).collect();
    Ok(Some(Compared { against, diff, pictures }))
}

fn list(ui: &mut Ui, diff: &Diff, agent: usize, viewport: &mut Viewport) {
    let palette = Palette::of(ui.ctx());
    let routes = diff.routes.iter().map(|change| {
        let (icon, color) = match change.fate {
            RouteFate::Broke => (Icon::Error, palette.error),
            RouteFate::Longer => (Icon::Warning, palette.warning),
            RouteFate::Shorter | RouteFate::Mended => (Icon::Check, palette.good),
            _ => (Icon::Route, palette.text),
        };
        (icon, color, format!("\"{}\" {}", change.name, change.describe()), Some(change.bounds))
    });
    let space = diff.agents.get(agent).into_iter().flat_map(|agent| {
        let row = |(fact, bounds)| {
            (Icon::Volume, palette.text, format!("\"{}\": {fact}", agent.name), Some(bounds))
        };
        agent.facts().into_iter().map(row)
    });
    let settings = diff.settings.iter().map(|line| (Icon::Info, palette.text, line.clone(), None));
    let rows: Vec<(Icon, Color32, String, Option<Aabb>)> =
        routes.chain(space).chain(settings).collect();
    if rows.is_empty() {
        return empty_state(ui, "Nothing has changed for this agent.");
    }
    ui.spacing_mut().item_spacing.y = 1.0;
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        for (icon, color, text, bounds) in rows {
            let row = list_row(ui, &text, false);
            paint_icon(ui, row.rect.left_center() + vec2(14.0, 0.0), icon, color);
            paint_text(ui, row.rect.with_min_x(row.rect.left() + 30.0), &text, color);
            if let Some(bounds) = bounds.filter(|_| row.clicked()) {
                viewport.frame(&bounds);
            }
        }
    });
}
