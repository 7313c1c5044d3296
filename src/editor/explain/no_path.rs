//! Beside the list of routes: a card for each thing that stops one, and the place in the viewport.

use eframe::egui::{Align, Label, Layout, RichText, ScrollArea, Ui, UiBuilder, vec2};
use voxwing_authoring::analysis::no_path::{self, Cause, Finding, NoPath, Rule};
use voxwing_authoring::analysis::pictures::reasons::{
    self, AGENT, BALL, CULPRIT, FITS, ISLANDS, Picture,
};
use voxwing_authoring::analysis::routes::{Answer, Question};
use voxwing_authoring::document::{Document, Revision, RouteId};
use voxwing_authoring::jobs::Bake;
use voxwing_authoring::level::Volume;
use voxwing_runtime::Searcher;

use super::{draw_picture, failure, headline, require_bake, require_objects};
use crate::editor::icons::Icon;
use crate::editor::inquiry::{Inquiry, Same};
use crate::editor::navigation::NavigationUi;
use crate::editor::theme::{Palette, RADIUS};
use crate::editor::viewport::{Pose, Viewport};
use crate::editor::widgets::{empty_state, icon_button, pane};

#[derive(Default)]
pub struct NoPathCard {
    is_open: bool,
    /// Stays chosen while the designer selects the walls at fault.
    route: Option<RouteId>,
    finding: usize,
    /// Whether the camera goes to the finding as soon as there is one.
    will_fly: bool,
    is_shown: bool,
    inquiry: Inquiry<(Same<Bake>, Revision, RouteId), Option<Explained>>,
}

struct Explained {
    no_path: NoPath,
    /// One for each finding.
    pictures: Vec<Picture>,
}

impl NoPathCard {
    /// Opens it, and has the camera fly to what it finds.
    pub fn open(&mut self) {
        (self.is_open, self.will_fly) = (true, true);
    }

    pub fn is_open(&self) -> bool {
        self.is_open
    }

    pub fn show(
        &mut self,
        ui: &mut Ui,
        document: &mut Document,
        navigation: &mut NavigationUi,
        viewport: &mut Viewport,
    ) {
        let (palette, rect) = (Palette::of(ui.ctx()), ui.max_rect());
        let rect = rect.with_max_y(rect.bottom() - 4.0);
        ui.painter().rect_filled(rect, RADIUS, palette.sunken);
        let (inside, edge) = rect.shrink(5.0).split_left_right_at_x(rect.right() - 34.0);
        let mut edge = ui.new_child(UiBuilder::new().max_rect(edge));
        if icon_button(&mut edge, Icon::Close, "Close the explanation", false).clicked() {
            self.is_open = false;
            ui.ctx().request_repaint();
        }
        let mut inside = pane(ui, "finding", inside.shrink2(vec2(5.0, 1.0)));
        self.contents(&mut inside, document, navigation, viewport);
    }

    fn contents(
        &mut self,
        ui: &mut Ui,
        document: &mut Document,
        navigation: &mut NavigationUi,
        viewport: &mut Viewport,
    ) {
        self.is_shown = false;
        if !require_objects(ui, navigation) {
            return;
        }
        let Some(bake) = require_bake(ui, document, navigation) else { return };
        let Some((id, question)) =
            self.choose_route(document, &navigation.pathless_routes(document))
        else {
            return empty_state(ui, "Every route has a path.");
        };
        if document.in_transaction() {
            return empty_state(ui, "Let go to see why there is no path.");
        }
        self.is_shown =
            self.inquiry.ask(ui.ctx(), (Same(bake.clone()), document.revision(), id), || {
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
            _ => return empty_state(ui, "Looking for what is in the way…"),
        };
        self.finding = self.finding.min(no_path.findings.len().saturating_sub(1));
        let Some(finding) = no_path.findings.get(self.finding) else { return };
        let remedies = |ui: &mut Ui| {
            if matches!(finding.cause, Cause::Blocked { .. }) {
                navigation.free_ends_button(ui, document, id);
            }
        };
        match card(ui, no_path, self.finding, remedies) {
            Some(Choice::Show) => self.will_fly = true,
            Some(Choice::Next) => {
                (self.finding, self.will_fly) = ((self.finding + 1) % no_path.findings.len(), true);
            }
            Some(Choice::Select) => document.select_many(finding.culprits.iter().map(|it| it.id)),
            Some(Choice::UseLayers(layers)) => {
                use_layers(document, finding, layers);
                navigation.generate(document);
            }
            Some(Choice::Ease) => ease(document, finding, no_path.agent, id),
            None => {}
        }
        if let Some(finding) =
            no_path.findings.get(self.finding).filter(|_| std::mem::take(&mut self.will_fly))
        {
            viewport.visit(Pose::looking(finding.eye, finding.place));
        }
    }

    /// The selected route if it has no path, or else the last one asked about, or the first.
    fn choose_route(
        &mut self,
        document: &Document,
        pathless: &[RouteId],
    ) -> Option<(RouteId, Question)> {
        let wishes = document.selection().routes().chain(self.route);
        let chosen = wishes.chain(pathless.iter().copied()).find(|id| pathless.contains(id))?;
        if self.route.replace(chosen) != Some(chosen) {
            self.finding = 0;
        }
        let route = document.get(chosen)?;
        Some((chosen, Question::of(route).flown_by(document.agent_of(route))))
    }

    pub fn draw(&self, viewport: &mut Viewport) {
        let Some(Ok(Some(explained))) = self.inquiry.last().filter(|_| self.is_shown) else {
            return;
        };
        let Some(finding) = explained.no_path.findings.get(self.finding) else { return };
        draw_picture(viewport, &explained.pictures[self.finding]);
        if matches!(finding.cause, Cause::Unflyable(_)) {
            let keys = [
                (AGENT, "its limit"),
                (FITS, "what passes"),
                (BALL, "a ball's way"),
                (CULPRIT, "in the way"),
            ];
            return viewport.legend("Not flyable", keys);
        }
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
    Next,
    Select,
    UseLayers(u8),
    Ease,
}

/// The finding at `index`. `remedies` adds its buttons to the card's own.
fn card(
    ui: &mut Ui,
    no_path: &NoPath,
    index: usize,
    remedies: impl FnOnce(&mut Ui),
) -> Option<Choice> {
    let (palette, radius) = (Palette::of(ui.ctx()), no_path.radius);
    let (finding, count) = (&no_path.findings[index], no_path.findings.len());
    let mut choice = None;
    let mut offer = |ui: &mut Ui, name: &str, help: &str, it| {
        if ui.button(name).on_hover_text(help).clicked() {
            choice = Some(it);
        }
    };
    let row = vec2(ui.available_width(), 22.0);
    ui.allocate_ui_with_layout(row, Layout::right_to_left(Align::Center), |ui| {
        if count > 1 {
            let name = format!("{} of {count} ›", index + 1);
            offer(ui, &name, "Go on to the next thing in the way", Choice::Next);
        }
        offer(ui, "Show me", "Fly the camera there", Choice::Show);
        if !finding.culprits.is_empty() {
            offer(ui, "Select", "Select what is in the way", Choice::Select);
        }
        if let Cause::Gap(no_path::Gap { opens_at: Some(layers), .. }) = finding.cause {
            let name = format!("Use {layers} layers");
            offer(ui, &name, "Change the volume and generate", Choice::UseLayers(layers));
        }
        match &finding.cause {
            Cause::Unflyable(it) if matches!(it.rule, Rule::Heading(_)) => {
                offer(ui, "Any heading", "Let the craft face any way there", Choice::Ease);
            }
            Cause::Unflyable(it) => {
                offer(ui, "Change agent", &format!("Give it {}", it.easing()), Choice::Ease);
            }
            _ => {}
        }
        remedies(ui);
        ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
            headline(ui, finding.headline(radius), palette.text_strong);
        });
    });
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        ui.add(Label::new(finding.statement(radius)).wrap());
        ui.add(Label::new(RichText::new(finding.remedy(radius)).color(palette.accent)).wrap());
    });
    choice
}

/// Makes the change with which the craft passes. `agent` is its index.
fn ease(document: &mut Document, finding: &Finding, agent: usize, route: RouteId) {
    let Cause::Unflyable(unflyable) = &finding.cause else { return };
    let agent = document.agents().ids().nth(agent);
    document.edit("Make flyable", |document| unflyable.ease(document, agent, route));
}

fn use_layers(document: &mut Document, finding: &Finding, layers: u8) {
    if let Cause::Gap(no_path::Gap { volume: Some(id), .. }) = finding.cause {
        let set = |volume: &mut Volume| {
            volume.resolution = no_path::with_layers(&volume.to_runtime(), layers);
        };
        document.edit("Set resolution", |document| document.update(id, set));
    }
}
