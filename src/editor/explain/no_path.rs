//! The No path tab: a card for each thing that stops a route, and the place in the viewport.

use eframe::egui::{
    Align, Button, ComboBox, Frame, Label, Layout, RichText, ScrollArea, Stroke, TextWrapMode, Ui,
    vec2,
};
use voxwing_authoring::analysis::no_path::{self, Cause, Finding, NoPath};
use voxwing_authoring::analysis::routes::{Answer, Question};
use voxwing_authoring::document::{Document, Revision, RouteId};
use voxwing_authoring::level::Volume;
use voxwing_authoring::overlay::reasons::{self, AGENT, CULPRIT, FITS, ISLANDS, Picture};
use voxwing_runtime::Searcher;

use super::inquiry::{Inquiry, TheBake};
use super::{draw_picture, failure, headline, require_bake};
use crate::editor::navigation::NavigationUi;
use crate::editor::theme::{Palette, RADIUS};
use crate::editor::viewport::{Pose, Viewport};
use crate::editor::widgets::empty_state;

#[derive(Default)]
pub struct NoPathTab {
    /// Stays chosen while the designer selects the walls at fault.
    route: Option<RouteId>,
    finding: usize,
    /// Whether the camera goes to the finding as soon as there is one.
    pub will_fly: bool,
    is_shown: bool,
    inquiry: Inquiry<(TheBake, Revision, RouteId), Option<Explained>>,
}

struct Explained {
    no_path: NoPath,
    /// One for each finding.
    pictures: Vec<Picture>,
}

impl NoPathTab {
    pub fn show(
        &mut self,
        ui: &mut Ui,
        document: &mut Document,
        navigation: &mut NavigationUi,
        viewport: &mut Viewport,
    ) {
        self.is_shown = false;
        let Some(bake) = require_bake(ui, document, navigation) else { return };
        let Some((id, question)) =
            self.choose_route(ui, document, &navigation.pathless_routes(document))
        else {
            return empty_state(
                ui,
                "Every route has a path. When one has none, this tab says why.",
            );
        };
        if document.in_transaction() {
            return empty_state(ui, "Let go to see why there is no path.");
        }
        self.is_shown =
            self.inquiry.ask(ui.ctx(), (TheBake(bake.clone()), document.revision(), id), || {
                let document = document.fork();
                move |progress: &_| {
                    let answer = Answer::new(&mut Searcher::default(), &bake.navigation, question);
                    let found =
                        no_path::explain_route(&document, &bake.navigation, &answer, progress)?;
                    Ok(found.map(|no_path| {
                        let picture =
                            |it| reasons::of_finding(&document, &bake.navigation, &no_path, it);
                        Explained {
                            pictures: no_path.findings.iter().map(picture).collect(),
                            no_path,
                        }
                    }))
                }
            });
        let no_path = match self.inquiry.last().filter(|_| self.is_shown) {
            Some(Ok(Some(explained))) => &explained.no_path,
            Some(Err(cause)) => return failure(ui, cause),
            _ => return empty_state(ui, "Looking for the widest way…"),
        };
        self.finding = self.finding.min(no_path.findings.len().saturating_sub(1));
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            if let Some(index) = choose_finding(ui, no_path, self.finding) {
                (self.finding, self.will_fly) = (index, true);
            }
            let Some(finding) = no_path.findings.get(self.finding) else { return };
            let remedies = |ui: &mut Ui| {
                if matches!(finding.cause, Cause::Blocked { .. }) {
                    navigation.free_ends_button(ui, document, id);
                }
            };
            match card(ui, finding, no_path.radius, remedies) {
                Some(Choice::Show) => self.will_fly = true,
                Some(Choice::Select) => {
                    document.select_many(finding.culprits.iter().map(|it| it.id))
                }
                Some(Choice::UseLayers(layers)) => {
                    use_layers(document, finding, layers);
                    navigation.generate(document);
                }
                None => {}
            }
        });
        if let Some(finding) =
            no_path.findings.get(self.finding).filter(|_| std::mem::take(&mut self.will_fly))
        {
            viewport.set_pose(Pose::looking(finding.eye, finding.place));
        }
    }

    /// The selected route if it has no path, or else the last one asked about, or the first.
    fn choose_route(
        &mut self,
        ui: &mut Ui,
        document: &mut Document,
        pathless: &[RouteId],
    ) -> Option<(RouteId, Question)> {
        let wishes = document.selection().routes().chain(self.route);
        let chosen = wishes.chain(pathless.iter().copied()).find(|id| pathless.contains(id))?;
        if self.route.replace(chosen) != Some(chosen) {
            self.finding = 0;
        }
        let name = |id| document.name_of(id).unwrap_or_default();
        let mut wanted = chosen;
        ui.horizontal(|ui| {
            ui.weak("Why has");
            let list =
                ComboBox::from_id_salt("route").width(240.0).truncate().selected_text(name(chosen));
            ui.name_inputs("Route", |ui| {
                list.show_ui(ui, |ui| {
                    pathless
                        .iter()
                        .for_each(|&id| _ = ui.selectable_value(&mut wanted, id, name(id)))
                })
            });
            ui.weak("no path?");
        });
        if wanted != chosen {
            document.select(wanted);
        }
        Some((chosen, Question::of(document.get(chosen)?)))
    }

    pub fn draw(&self, viewport: &mut Viewport) {
        let Some(Ok(Some(explained))) = self.inquiry.last().filter(|_| self.is_shown) else {
            return;
        };
        let Some(finding) = explained.no_path.findings.get(self.finding) else { return };
        draw_picture(viewport, &explained.pictures[self.finding]);
        let place =
            if matches!(finding.cause, Cause::Gap(_)) { "largest that fits" } else { "the place" };
        let islands = [(ISLANDS[0], "start's island"), (ISLANDS[1], "goal's island")];
        viewport.legend(
            "No path",
            islands.into_iter().chain([(CULPRIT, "in the way"), (FITS, place), (AGENT, "agent")]),
        );
    }
}

enum Choice {
    Show,
    Select,
    UseLayers(u8),
}

/// Names all the findings, where there are several. Returns the one that was clicked.
fn choose_finding(ui: &mut Ui, no_path: &NoPath, shown: usize) -> Option<usize> {
    let count = no_path.findings.len();
    if count < 2 {
        return None;
    }
    let mut clicked = None;
    ui.horizontal_wrapped(|ui| {
        ui.weak(format!("{} of {count}", shown + 1));
        for (index, finding) in no_path.findings.iter().enumerate() {
            let name = format!("{}. {}", index + 1, finding.headline(no_path.radius));
            if ui
                .add(Button::new(name).selected(index == shown).wrap_mode(TextWrapMode::Extend))
                .clicked()
            {
                clicked = Some(index);
            }
        }
    });
    clicked
}

/// `remedies` adds its buttons to the card's own.
fn card(
    ui: &mut Ui,
    finding: &Finding,
    radius: f64,
    remedies: impl FnOnce(&mut Ui),
) -> Option<Choice> {
    let palette = Palette::of(ui.ctx());
    let border = Stroke::new(1.0, palette.border);
    let frame =
        Frame::new().fill(palette.sunken).stroke(border).corner_radius(RADIUS).inner_margin(8);
    let mut choice = None;
    frame.show(ui, |ui| {
        let row = vec2(ui.available_width(), 22.0);
        ui.allocate_ui_with_layout(row, Layout::right_to_left(Align::Center), |ui| {
            if ui.button("Show me").on_hover_text("Fly the camera there").clicked() {
                choice = Some(Choice::Show);
            }
            if !finding.culprits.is_empty()
                && ui.button("Select").on_hover_text("Select what is in the way").clicked()
            {
                choice = Some(Choice::Select);
            }
            if let Cause::Gap(no_path::Gap { opens_at: Some(layers), .. }) = finding.cause
                && ui.button(format!("Use {layers} layers")).clicked()
            {
                choice = Some(Choice::UseLayers(layers));
            }
            remedies(ui);
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                headline(ui, finding.headline(radius), palette.text_strong);
            });
        });
        ui.add(Label::new(finding.statement(radius)).wrap());
        ui.add(Label::new(RichText::new(finding.remedy(radius)).color(palette.accent)).wrap());
    });
    choice
}

fn use_layers(document: &mut Document, finding: &Finding, layers: u8) {
    if let Cause::Gap(no_path::Gap { volume: Some(id), .. }) = finding.cause {
        let set = |volume: &mut Volume| {
            volume.resolution = no_path::with_layers(&volume.to_runtime(), layers);
        };
        document.edit("Set resolution", |document| document.update(id, set));
    }
}
