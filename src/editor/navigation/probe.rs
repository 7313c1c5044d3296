//! The Probe page: a game's queries, asked by placing two points in the viewport.

use std::sync::Arc;

use eframe::egui::{Align2, CursorIcon, FontId, Pos2, Ui};
use glam::DVec3;
use voxwing_authoring::analysis::pictures::route::place_color;
use voxwing_authoring::analysis::probe::{Finding, Kind, Probe};
use voxwing_authoring::analysis::routes::{EndDrag, Grip};
use voxwing_authoring::document::Document;
use voxwing_authoring::jobs::{Bake, BakeState};
use voxwing_authoring::level::Route;
use voxwing_authoring::picture::overlay::marks::drop_line;
use voxwing_authoring::picture::{Color, Drawing, Style};

use super::NavigationUi;
use super::labels::duration_text;
use super::route_tool::aim;
use crate::editor::fields::{self, PLACE, Quantity};
use crate::editor::icons::Icon;
use crate::editor::task::Task;
use crate::editor::theme::{DARK, Palette};
use crate::editor::viewport::{View, Viewport, to_color32};
use crate::editor::widgets::{empty_state, icon};

const NAMES: [&str; 2] = ["A", "B"];
/// In points.
const RADIUS: f32 = 9.0;
const FIRST_BUDGET: u32 = 20;
const BUDGET: Quantity = Quantity::new(1.0..=1e6, 1.0, " cells a frame");

#[derive(Default)]
pub(super) struct Probing {
    /// `None` until the tab is first opened.
    probe: Option<Probe>,
    /// The tab is showing in this frame, so clicks are meant for it.
    is_showing: bool,
    was_showing: bool,
    /// The point that a click moves.
    active: usize,
    drag: Option<EndDrag>,
    asked: Option<(Probe, Arc<Bake>)>,
    task: Task<Finding>,
    finding: Finding,
    drawing: Arc<Drawing>,
}

fn words(kind: Kind) -> (&'static str, &'static str) {
    match kind {
        Kind::Nearest => ("Nearest free", "The free point nearest to A"),
        Kind::Raycast => ("Raycast", "Where a straight flight from A to B must stop"),
        Kind::Reachable => ("Reachable", "Whether any path joins A and B. Nothing is searched"),
        Kind::Random => ("Random", "Random points that can be reached from A"),
        Kind::Partial => {
            ("Partial path", "The path to B, or to the nearest point that can be reached")
        }
        Kind::Budgeted => ("Budgeted", "How many frames a search takes with a budget for each"),
    }
}

impl NavigationUi {
    pub fn probe_tab(&mut self, ui: &mut Ui, document: &Document) {
        let Some(bake) = self.job.bake().cloned() else {
            empty_state(ui, "The probe asks a bake what a game would. Press Generate first.");
            return;
        };
        let is_stale = self.state() == BakeState::OutOfDate;
        let probing = &mut self.probe;
        probing.is_showing = true;
        let probe = probing.probe.get_or_insert_with(|| first_probe(document));
        probe.agent = self.overlays.switches.agent;
        ui.add_space(4.0);
        ui.horizontal_wrapped(|ui| {
            for kind in Kind::ALL {
                ui.selectable_value(&mut probe.kind, kind, words(kind).0)
                    .on_hover_text(words(kind).1);
            }
            if probe.kind == Kind::Random && ui.button("Draw again").clicked() {
                probe.seed += 1;
            }
            if probe.kind == Kind::Budgeted {
                fields::whole(ui, &mut probe.budget, &BUDGET, 140.0).accessible_name("Budget");
            }
        });
        probing.active = probing.active.min(probe.kind.point_count() - 1);
        ui.horizontal_wrapped(|ui| {
            for (index, name) in NAMES.into_iter().enumerate().take(probe.kind.point_count()) {
                ui.selectable_value(&mut probing.active, index, format!("Place {name}"))
                    .on_hover_text("A click in the viewport moves this point");
                for (axis, letter) in ["X", "Y", "Z"].into_iter().enumerate() {
                    let field = fields::bare(ui, &mut probe.points[index][axis], &PLACE, 72.0);
                    field.accessible_name(format!("{name} {letter}"));
                }
                ui.add_space(10.0);
            }
        });
        ui.add_space(4.0);
        ui.horizontal_wrapped(|ui| {
            let (palette, finding) = (Palette::of(ui.ctx()), &probing.finding);
            match finding.is_yes {
                true => icon(ui, Icon::Check, palette.good),
                false => icon(ui, Icon::Warning, palette.warning),
            }
            ui.strong(&finding.text);
            let agent = bake.navigation.agents().get(probe.agent).map_or("", |it| &it.name);
            let source = if is_stale { ", from an earlier bake" } else { "" };
            ui.weak(format!("for {agent}, in {}{source}", duration_text(finding.duration)));
        });
    }
}

/// At the ends of the selected route or the first, or else across the volumes.
fn first_probe(document: &Document) -> Probe {
    let id = document.selection().routes().next().or(document.routes().ids().next());
    let of_route = id.and_then(|id| document.get(id)).map(|route| [route.from, route.to]);
    let across = || {
        let bounds = document.bounds_of_all(document.volumes().ids())?;
        Some([-0.25, 0.25].map(|share| bounds.center() + DVec3::X * share * bounds.size()))
    };
    Probe {
        points: of_route.or_else(across).unwrap_or_default(),
        budget: FIRST_BUDGET,
        ..Probe::default()
    }
}

impl Probing {
    pub fn hint(&self) -> Option<&'static str> {
        self.was_showing.then_some(
            "Click: place the point  ·  Drag a point: move it  ·  Shift+drag it: raise or lower",
        )
    }

    /// Returns whether it took the pointer. A click with Shift or Ctrl still selects.
    pub fn interact(&mut self, view: &View, document: &Document, bake: &Bake) -> bool {
        let response = &view.response;
        let pointer = response.interact_pointer_pos().or(response.hover_pos());
        let pointer = pointer.filter(|_| self.is_showing && !view.navigating);
        self.drag.take_if(|_| !response.dragged());
        let Some((probe, pointer)) = self.probe.as_mut().zip(pointer) else { return false };
        let (modifiers, origin) =
            response.ctx.input(|it| (it.modifiers, it.pointer.press_origin()));
        let origin: Pos2 = origin.unwrap_or(pointer);
        let is_held = |&index: &usize| {
            view.to_screen(probe.points[index]).is_some_and(|at| at.distance(origin) <= RADIUS)
        };
        if let Some(drag) = self.drag {
            let point = &mut probe.points[self.active];
            *point = drag.point(&view.ray(pointer)).unwrap_or(*point);
        } else if let Some(index) = (0..probe.kind.point_count()).find(is_held) {
            response.ctx.set_cursor_icon(CursorIcon::Grab);
            if response.drag_started() || response.clicked() {
                let grip = if modifiers.shift { Grip::Height } else { Grip::Body };
                self.active = index;
                self.drag = EndDrag::new(probe.points[index], grip, &view.ray(origin));
            }
        } else if response.clicked() && modifiers.is_none() {
            let agent = bake.navigation.agents().get(probe.agent).map(|it| it.name.clone());
            let route = Route { agent, ..Route::new("", DVec3::ZERO, DVec3::ZERO) };
            probe.points[self.active] = match view.pick(document, pointer) {
                // In free air, the nearest free point would be the point itself.
                Some(pick) if probe.kind == Kind::Nearest => pick.point,
                _ => aim(view, document, Some(&bake.navigation), &route, pointer),
            };
            self.active = (self.active + 1) % probe.kind.point_count();
        } else {
            return false;
        }
        true
    }

    pub fn draw(
        &mut self,
        viewport: &mut Viewport,
        view: &View,
        document: &Document,
        bake: &Arc<Bake>,
    ) {
        self.was_showing = std::mem::take(&mut self.is_showing);
        let Some(probe) = self.probe.filter(|_| self.was_showing) else { return };
        self.ask(view, document, probe, bake);
        viewport.draw(&self.drawing, Style::X_RAY.width(2.5));
        for mark in self.finding.marks.iter().filter_map(|&mark| view.to_screen(mark)) {
            view.painter.circle(mark, 3.5, to_color32(Color::YELLOW), (1.0, DARK.chrome));
        }
        for (name, point) in NAMES.into_iter().zip(probe.points).take(probe.kind.point_count()) {
            let Some(center) = view.to_screen(point) else { continue };
            let fill = to_color32(place_color(bake.navigation.locate(probe.agent, point)));
            view.painter.circle(center, RADIUS, fill, (1.5, DARK.chrome));
            view.painter.text(
                center,
                Align2::CENTER_CENTER,
                name,
                FontId::proportional(12.0),
                DARK.chrome,
            );
        }
    }

    /// Collects the answer, and asks again if the probe or the bake has changed meanwhile.
    fn ask(&mut self, view: &View, document: &Document, probe: Probe, bake: &Arc<Bake>) {
        let context = &view.response.ctx;
        if let Some(outcome) = self.task.take() {
            let fault = |error: voxwing_authoring::FileError| Finding {
                text: error.to_string(),
                ..Finding::default()
            };
            self.finding = outcome.unwrap_or_else(fault);
            self.drawing = Arc::new(picture(document, &probe, &self.finding));
            context.request_repaint();
        }
        let is_asked =
            self.asked.as_ref().is_some_and(|it| it.0 == probe && Arc::ptr_eq(&it.1, bake));
        if !is_asked && !self.task.is_running() {
            let (_, bake) = self.asked.insert((probe, Arc::clone(bake))).clone();
            self.task.start(context, move || Ok(probe.run(&bake.navigation)));
        }
    }
}

fn picture(document: &Document, probe: &Probe, finding: &Finding) -> Drawing {
    let mut drawing = Drawing::default();
    drawing.polyline(&finding.line, Color::YELLOW);
    if let Some([from, to]) = finding.gap {
        drawing.dashed_line(from, to, 12, if finding.is_yes { Color::YELLOW } else { Color::RED });
    }
    for &point in &probe.points[..probe.kind.point_count()] {
        drop_line(&mut drawing, document, point, 0.0, Color::GREY);
    }
    drawing
}
