//! The AABB tree's tab and overlay.

mod diagram;
mod plots;
mod probe;

use eframe::egui::{Slider, Ui};
use voxwing_authoring::document::{Document, ItemId, ObjectId, Revision};
use voxwing_authoring::lab::tree::{Ancestry, BoxFilter, Health, NodeId, draw_node, whole_tree};
use voxwing_authoring::picture::{Camera, Color, Figure, Style};
use voxwing_runtime::collision::inspect::InspectWorld;

use super::Request;
use super::paint::take_rest;
use crate::editor::viewport::{View, Viewport};
use crate::editor::widgets::empty_state;
use diagram::DiagramUi;
use probe::ProbeUi;

/// The colour of the node that is chosen in the diagram.
const CHOSEN: Color = Color::WHITE;

#[derive(Default)]
pub struct TreeUi {
    pub is_pinned: bool,
    /// Set by the tab, and taken when the viewport is drawn later in the frame.
    is_in_front: bool,
    /// Whether every box is shown, in place of the ancestors of one object.
    is_whole: bool,
    ancestry: Ancestry,
    filter: BoxFilter,
    health: Health,
    diagram: DiagramUi,
    probe: ProbeUi,
    boxes: Option<Built<BoxFilter>>,
    node: Option<Built<NodeId>>,
}

/// A figure, with what it was made from.
struct Built<Key> {
    from: (Revision, Key),
    figure: Figure,
}

impl<Key: PartialEq> Built<Key> {
    fn refresh(
        slot: &mut Option<Self>,
        from: (Revision, Key),
        build: impl FnOnce() -> Figure,
    ) -> &Figure {
        slot.take_if(|old| old.from != from);
        &slot.get_or_insert_with(|| Self { from, figure: build() }).figure
    }
}

impl TreeUi {
    pub fn controls(&mut self, ui: &mut Ui, stage: &Document, camera: &Camera) {
        let filter = &mut self.filter;
        ui.add_enabled_ui(!self.probe.is_on(), |ui| {
            self.is_whole |= filter.depth.is_some();
            ui.toggle_value(&mut self.is_whole, "Whole tree")
                .on_hover_text("Show every box, and not only those above one object");
            if !self.is_whole {
                return filter.depth = None;
            }
            ui.toggle_value(&mut filter.branches, "Branches")
                .on_hover_text("The box round each pair of nodes");
            ui.toggle_value(&mut filter.fattened, "Fattened").on_hover_text(
                "Each object's box with room to move. The tree changes only when it gets out",
            );
            ui.toggle_value(&mut filter.tight, "Tight").on_hover_text("Each object's own box");
            let mut is_one = filter.depth.is_some();
            ui.checkbox(&mut is_one, "One depth");
            let height = stage.world().tree().height();
            let mut depth = filter.depth.unwrap_or(height.div_ceil(2)).min(height);
            let slider = Slider::new(&mut depth, 0..=height).show_value(false);
            let slider = ui.name_inputs("Depth", |ui| ui.add(slider));
            ui.label(depth.to_string());
            filter.depth = (is_one || slider.changed()).then_some(depth);
        });
        ui.separator();
        self.probe.controls(ui, camera);
    }

    pub fn tab(&mut self, ui: &mut Ui, stage: &Document) -> Option<Request> {
        self.is_in_front = true;
        self.health.update(stage);
        if stage.world().is_empty() {
            empty_state(ui, "The tree is empty. Each object that you add becomes a leaf.");
            return None;
        }
        let whole = take_rest(ui);
        let (left, right) = whole.split_left_right_at_x(whole.right() - plots::width(whole));
        plots::show(ui, right, &self.health);
        let left = left.with_max_x(left.right() - plots::GAP);
        self.diagram.show(ui, left, stage, self.probe.trace(stage), &mut self.filter)
    }

    pub fn hint(&self) -> Option<&'static str> {
        self.probe.hint()
    }

    pub fn interact(&mut self, view: &View) -> bool {
        self.probe.interact(view, self.is_in_front || self.is_pinned)
    }

    pub fn draw(&mut self, viewport: &mut Viewport, view: &View, stage: &Document) {
        let is_in_front = std::mem::take(&mut self.is_in_front);
        if !is_in_front && !self.is_pinned {
            return;
        }
        let node = self.diagram.focus().filter(|_| is_in_front);
        if let Some(node) = node.and_then(|id| stage.world().node(id)) {
            let from = (stage.revision(), node.id());
            let build = || {
                let mut figure = Figure::default();
                figure.draw(draw_node(node, CHOSEN), Style::X_RAY.width(2.5).one_sided());
                figure
            };
            viewport.show(view, Built::refresh(&mut self.node, from, build));
        }
        if self.probe.is_on() {
            self.probe.draw(viewport, view, stage);
        } else if self.is_whole {
            let (from, tree) = ((stage.revision(), self.filter), stage.world().tree());
            viewport.show(view, Built::refresh(&mut self.boxes, from, || whole_tree(tree, from.1)));
        } else {
            viewport.show(view, self.ancestry.update(stage, subject(view, stage)));
        }
    }
}

/// The object that was selected last, or else the one under the pointer.
fn subject(view: &View, stage: &Document) -> Option<ObjectId> {
    match stage.selection().primary() {
        Some(ItemId::Object(id)) => Some(id),
        _ => Some(view.pick(stage, view.response.hover_pos()?)?.id),
    }
}
