//! The octree's debug view: which node it is about, and how far it reaches from there.
//!
//! The node follows the pointer and the selection until a click pins it.

use std::sync::Arc;

use eframe::egui::{CursorIcon, Pos2, Ui};
use glam::DVec3;
use voxwing_authoring::document::Document;
use voxwing_authoring::jobs::{Bake, OverlayJob, Wake};
use voxwing_authoring::picture::overlay::{
    Builder, Focus, NodeAddress, NodeReport, Reach, Switches, pick_node,
};
use voxwing_runtime::Navigation;

use super::routes::Routes;
use crate::editor::fields::{self, DISTANCE};
use crate::editor::viewport::{View, Viewport};

/// How near to an arrow's tip a click follows the link, in points.
const TIP_REACH: f32 = 12.0;

pub(super) struct Nodes {
    pub job: OverlayJob,
    pub pinned: Option<NodeAddress>,
    /// The Octree page is showing in this frame.
    pub is_in_front: bool,
    pub has_picked: bool,
    /// Whether the view was drawn in the last frame.
    is_shown: bool,
    /// The finest node at the pointer or at the selection, whichever moved last.
    pointed: Option<NodeAddress>,
    pointer: Option<Pos2>,
    selection: u64,
}

impl Nodes {
    pub fn new(wake: Wake) -> Self {
        Self {
            job: OverlayJob::new(wake, Builder::structure),
            pinned: None,
            is_in_front: false,
            has_picked: false,
            is_shown: false,
            pointed: None,
            pointer: None,
            selection: 0,
        }
    }

    /// Forgets the node, as when its agent is no longer the one shown.
    pub fn let_go(&mut self) {
        (self.pinned, self.pointed) = (None, None);
    }

    pub fn subject(&self) -> Option<&NodeReport> {
        self.job.overlays().subject.as_ref()
    }

    pub fn hint(&self) -> Option<&'static str> {
        self.is_shown.then_some(match self.pinned {
            Some(_) => "Click an arrow's tip: follow the link  ·  Esc: let go",
            None => "Click: pin this node  ·  Shift+click: select an object",
        })
    }

    /// Returns whether a click chose a node.
    pub fn interact(
        &mut self,
        view: &View,
        document: &Document,
        navigation: &Navigation,
        switches: &Switches,
    ) -> bool {
        let pointer = view.response.hover_pos().filter(|_| self.is_shown && !view.navigating);
        let Some(pointer) = pointer else { return false };
        if self.pointer.replace(pointer) != Some(pointer) {
            self.pointed =
                node_under(view, document, navigation, switches, pointer).or(self.pointed);
        }
        let linked = self.link_under(view, pointer);
        if linked.is_some() {
            view.response.ctx.set_cursor_icon(CursorIcon::PointingHand);
        }
        if !view.response.clicked() || view.response.ctx.input(|input| input.modifiers.any()) {
            return false;
        }
        let clicked = node_under(view, document, navigation, switches, pointer);
        self.pinned = linked.or(clicked.map(|it| sized(it, view, navigation, switches)));
        self.has_picked = self.pinned.is_some();
        self.has_picked
    }

    /// The neighbour of the pinned node whose arrow ends under the pointer.
    fn link_under(&self, view: &View, pointer: Pos2) -> Option<NodeAddress> {
        let report = self.pinned.and(self.subject())?;
        report.neighbours.iter().zip(report.arrow_tips).find_map(|(neighbour, tip)| {
            let is_near = view.to_screen(tip?)?.distance(pointer) < TIP_REACH;
            neighbour.filter(|_| is_near).map(|it| it.address)
        })
    }

    pub fn draw(
        &mut self,
        viewport: &mut Viewport,
        view: &View,
        document: &Document,
        (bake, routes): (&Arc<Bake>, &Routes),
        switches: &mut Switches,
    ) {
        let is_in_front = std::mem::take(&mut self.is_in_front);
        self.is_shown = is_in_front || switches.show_structure();
        let mut focus = Focus::new(document, view.camera, view.visibility);
        let mut wanted = Switches::default();
        if self.is_shown {
            // A node that the camera has left behind gives way to the one in the middle.
            let is_seen = |it: &NodeReport| {
                view.to_screen(it.node.center)
                    .is_some_and(|at| view.rect.expand(100.0).contains(at))
            };
            if self.pinned.is_none() && self.subject().is_some_and(|it| !is_seen(it)) {
                self.pointed =
                    NodeAddress::at(&bake.navigation, switches.agent, focus.point).or(self.pointed);
            }
            self.follow_selection(document, &bake.navigation, switches.agent, focus.point);
            viewport.card(view, "Octree", |ui| self.reach_ui(ui, switches, document));
            let pointed = self.pointed.map(|it| sized(it, view, &bake.navigation, switches));
            // Links alone would join the centres of nothing to be seen.
            let nodes = switches.nodes || !switches.leaves;
            wanted = Switches { subject: self.pinned.or(pointed), nodes, ..*switches };
        }
        if wanted.reach == Reach::Route {
            let route = document.selection().routes().chain(document.routes().ids()).next();
            focus
                .route
                .extend(route.and_then(|id| routes.curve(id)).iter().flat_map(|it| it.points()));
        }
        self.job.update(bake, &wanted, &focus);
        if self.is_shown {
            self.job.overlays().figures().for_each(|figure| viewport.show(view, figure));
        }
    }

    /// With nothing pointed at or selected yet, the node is the one in the `middle` of the view.
    fn follow_selection(
        &mut self,
        document: &Document,
        navigation: &Navigation,
        agent: usize,
        middle: DVec3,
    ) {
        let (selection, at) = (document.selection(), |it| NodeAddress::at(navigation, agent, it));
        if std::mem::replace(&mut self.selection, selection.revision()) != selection.revision() {
            let start = selection.routes().next().and_then(|id| document.get(id)).map(|it| it.from);
            let top = || document.selection_bounds().map(|it| it.center().with_y(it.max.y));
            self.pointed = start.or_else(top).and_then(at).or(self.pointed);
        }
        let in_a_volume = || at(document.volumes().iter().next()?.1.center);
        self.pointed = self.pointed.or_else(|| at(middle)).or_else(in_a_volume);
    }

    fn reach_ui(&self, ui: &mut Ui, switches: &mut Switches, document: &Document) {
        let near = Reach::Radius(self.subject().map_or(1.0, |report| report.side));
        for (reach, name, help) in [
            (
                Reach::Node,
                "One node",
                "One node, the cubes that hold it, its children and its links",
            ),
            (near, "Radius", "Also all within a distance of it"),
            (Reach::Layer, "Layer", "Also the other nodes of its layer"),
            (
                Reach::Plane,
                "Plane",
                "Also all on the slice, or on the section plane, or level with it",
            ),
            (Reach::Route, "Route", "Also the nodes that the selected route flies through"),
            (Reach::Everything, "All", "Every layer at once: coarse ones far, fine ones near"),
        ] {
            let is_on = std::mem::discriminant(&reach) == std::mem::discriminant(&switches.reach);
            let can_be = reach != Reach::Route || !document.routes().is_empty();
            let button = ui.add_enabled_ui(can_be, |ui| ui.selectable_label(is_on, name)).inner;
            if button.on_hover_text(help).clicked() && !is_on {
                switches.reach = reach;
            }
        }
        if let Reach::Radius(metres) = &mut switches.reach {
            let speed = metres.max(1.0) * 0.01;
            fields::bare(ui, metres, &DISTANCE.at_speed(speed), 64.0).accessible_name("Reach");
        }
    }
}

fn node_under(
    view: &View,
    document: &Document,
    navigation: &Navigation,
    switches: &Switches,
    pointer: Pos2,
) -> Option<NodeAddress> {
    let surface = view.pick(document, pointer).map(|pick| pick.point);
    // A ray into the sky would be marched through every voxel of a world.
    let is_sky = surface.is_none() && !document.is_stand_in() && !switches.slice.enabled;
    let pick =
        || pick_node(navigation, switches, &view.ray(pointer), &view.visibility.section, surface);
    (!is_sky).then(pick)?
}

/// With Leaves on, the node stays the finest however small it looks.
fn sized(
    node: NodeAddress,
    view: &View,
    navigation: &Navigation,
    switches: &Switches,
) -> NodeAddress {
    if switches.leaves { node.in_layer(0) } else { node.readable(navigation, &view.camera) }
}
