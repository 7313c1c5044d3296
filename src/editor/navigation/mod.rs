//! Navigation in the window: Generate and Live, the octree's overlays, zones, routes, squads, leaks and
//! the probe.
//!
//! The work is done by `voxwing_authoring::jobs`, on threads of its own. This module asks for it,
//! and shows whatever has arrived.

mod baking;
mod craft;
mod handles;
mod knobs;
mod labels;
mod leaks;
mod movers;
mod nodes;
mod octree_tab;
mod overlays;
mod probe;
mod route_tool;
mod routes;
mod routes_tab;
mod squads;
mod zones;

use std::sync::Arc;

use eframe::egui::{Context, Key, Pos2};
use glam::DVec3;
use voxwing_authoring::analysis::routes::Verdict;
use voxwing_authoring::document::{Document, RouteId};
use voxwing_authoring::flight::Trajectory;
use voxwing_authoring::jobs::{Bake, BakeJob, BakeState, Flown, Wake};
use voxwing_authoring::picture::overlay::{level_of, pick_voxel};
use voxwing_runtime::Navigation;
use voxwing_runtime::geometry::Aabb;

pub use baking::GENERATE_WIDTH;
use leaks::Leaks;
use overlays::OctreeOverlays;
use probe::Probing;
use route_tool::RouteTool;
use routes::Routes;
use squads::Squads;
use zones::Zones;

use super::dialogs::is_under_a_dialog;
use super::viewport::{View, Viewport};

pub struct NavigationUi {
    context: Context,
    job: BakeJob,
    overlays: OctreeOverlays,
    routes: Routes,
    tool: RouteTool,
    zones: Zones,
    squads: Squads,
    movers: movers::Movers,
    craft: craft::Craft,
    leaks: Leaks,
    probe: Probing,
    refusal: Option<String>,
}

impl NavigationUi {
    pub fn new(context: Context) -> Self {
        let window = context.clone();
        let wake: Wake = Arc::new(move || window.request_repaint());
        Self {
            context,
            job: BakeJob::new(Arc::clone(&wake)),
            overlays: OctreeOverlays::new(Arc::clone(&wake)),
            routes: Routes::new(wake),
            tool: RouteTool::default(),
            zones: Zones::default(),
            squads: Squads::default(),
            movers: Default::default(),
            craft: Default::default(),
            leaks: Leaks::default(),
            probe: Probing::default(),
            refusal: None,
        }
    }

    /// Forgets all about the last level.
    pub fn reset(&mut self) {
        *self = Self::new(self.context.clone());
    }

    /// Shows the contents of a `.svo` file, and returns the document to have open meanwhile.
    pub fn open_baked(&mut self, navigation: Navigation) -> Document {
        self.reset();
        let document = Document::stand_in(level_of(&navigation));
        self.job.open(navigation);
        self.overlays.switches.blocked = true;
        document
    }

    /// Takes in finished work and asks for more. Call it at the start of each frame.
    pub fn update(&mut self, document: &Document) {
        self.job.update(document);
        self.routes.update(document, &self.job);
    }

    /// A failure that the designer has not yet been shown.
    pub fn take_error(&mut self) -> Option<String> {
        let from_baking = self.refusal.take().or_else(|| self.job.take_error());
        from_baking.or_else(|| self.routes.take_error()).or_else(|| self.overlays.take_error())
    }

    /// Lets routes and nodes answer to the pointer. Returns whether they took it.
    pub fn interact(&mut self, view: &View, document: &mut Document) -> bool {
        let escaped = self.context.input(|input| input.key_pressed(Key::Escape));
        if escaped
            && !is_under_a_dialog(&self.context)
            && !self.tool.cancel(document)
            && !self.squads.cancel(document)
        {
            self.overlays.nodes.pinned = None;
        }
        let bake = self.current().cloned();
        let navigation = bake.as_ref().map(|bake| &bake.navigation);
        let probed = self.job.bake().filter(|_| !self.tool.is_placing());
        (!self.tool.is_placing() && self.movers.interact(view, document))
            || (!self.tool.is_placing() && self.craft.interact(view, document))
            || (!self.tool.is_placing() && self.squads.interact(view, document, navigation))
            || (!self.tool.is_placing() && self.zones.interact(view, document))
            || probed.is_some_and(|bake| self.probe.interact(view, document, bake))
            || (self.shows_routes(document)
                && self.tool.interact(view, document, navigation, &self.routes))
            || self.job.bake().is_some_and(|bake| {
                let OctreeOverlays { nodes, switches, .. } = &mut self.overlays;
                nodes.interact(view, document, &bake.navigation, switches)
            })
    }

    pub fn draw(&mut self, viewport: &mut Viewport, view: &View, document: &Document) {
        // A drag in this frame starts its bake now, and not a whole frame later.
        self.update(document);
        if let Some(bake) = self.job.bake() {
            self.overlays.draw(viewport, view, document, bake, &self.routes);
            if self.job.state() == BakeState::OutOfDate && self.has_anything_to_show(document) {
                viewport.warn("Shown from an earlier bake");
            }
        }
        let navigation = self.current().cloned();
        let navigation = navigation.as_ref().map(|bake| &bake.navigation);
        self.zones.draw(viewport, view, document);
        self.craft.draw(viewport, view, document, &self.routes);
        self.movers.draw(viewport, view, document);
        self.squads.draw(viewport, view, document);
        self.draw_leaks(viewport, view, document);
        self.zones.badge_rects().for_each(|badge| viewport.keep_clear(badge));
        self.zones.paint_name(view, document);
        if self.shows_routes(document) {
            self.routes.draw(viewport, document);
            labels::label_routes(viewport, view, document, &self.routes);
            self.tool.draw(viewport, view, document, navigation, &self.routes);
        }
        if let Some(bake) = self.job.bake() {
            self.probe.draw(viewport, view, document, bake);
        }
    }

    /// While squads fly, routes would hide them, and so are left out until one is wanted.
    fn shows_routes(&self, document: &Document) -> bool {
        !self.squads.are_hidden
            || self.tool.hint().is_some()
            || document.selection().routes().next().is_some()
    }

    fn has_anything_to_show(&self, document: &Document) -> bool {
        !self.overlays.switches.show_nothing() || !document.routes().is_empty()
    }

    /// What the mouse does just now, if that is this module's affair.
    pub fn hint(&self) -> Option<&'static str> {
        self.tool
            .hint()
            .or(self.zones.hint())
            .or(self.squads.hint())
            .or(self.movers.knobs.hint())
            .or(self.craft.knobs.hint())
            .or(self.probe.hint())
            .or(self.overlays.nodes.hint())
    }

    /// Whether squads are drawn where the level puts them. While they fly they need not be.
    pub fn show_squads(&mut self, are_shown: bool) {
        self.squads.are_hidden = !are_shown;
    }

    /// Whether the next click places an end of a new route.
    pub fn is_placing(&self) -> bool {
        self.tool.is_placing()
    }

    /// Whether Escape has something to back out of here.
    pub fn takes_escape(&self) -> bool {
        self.tool.hint().is_some()
            || self.squads.is_dragging()
            || self.overlays.nodes.pinned.is_some()
    }

    pub fn generate(&mut self, document: &Document) {
        if self.may_bake() {
            self.job.generate(document);
        }
    }

    /// Baking the stand-in for a `.svo` would replace its voxels by empty space.
    fn may_bake(&mut self) -> bool {
        let is_from_file = self.state() == BakeState::FromFile;
        if is_from_file {
            let cause = "A .svo file holds voxels, but not the objects that they came from.";
            self.refusal = Some(format!("{cause} Open its level to bake again."));
        }
        !is_from_file
    }

    pub fn cancel(&mut self) {
        self.job.cancel();
    }

    pub fn state(&self) -> BakeState {
        self.job.state()
    }

    /// The bake, if it is up to date or came from a file.
    pub fn current(&self) -> Option<&Arc<Bake>> {
        let is_current = matches!(self.state(), BakeState::UpToDate | BakeState::FromFile);
        self.job.bake().filter(|_| is_current)
    }

    pub fn is_baking(&self) -> bool {
        matches!(self.state(), BakeState::Baking { .. })
    }

    pub fn is_live(&self) -> bool {
        self.job.live
    }

    pub fn toggle_live(&mut self) {
        self.job.live = !self.job.live && self.may_bake();
        self.context.request_repaint();
    }

    /// The newest bake, up to date or not.
    pub fn latest(&self) -> Option<&Arc<Bake>> {
        self.job.bake()
    }

    /// The routes that have been flown, in the level's order.
    pub fn flown<'a>(
        &'a self,
        document: &'a Document,
    ) -> impl Iterator<Item = (RouteId, &'a Flown)> {
        document.routes().ids().filter_map(|id| Some((id, self.routes.trajectories.of(id)?)))
    }

    /// The selection, with the whole way of each route in it.
    pub fn selection_bounds(&self, document: &Document) -> Option<Aabb> {
        let ends = document.selection_bounds()?;
        let curves = document.selection().routes().filter_map(|id| self.routes.curve(id));
        let points = curves.flat_map(|curve| curve.points()).copied();
        Some(Aabb::from_points(points.chain([ends.min, ends.max])))
    }

    /// Leaves the curves of these routes to Play.
    pub fn show_flown(&mut self, flown: Vec<(RouteId, Arc<Trajectory>)>) {
        self.routes.set_flown(flown);
    }

    /// Starts or ends the mode in which each click gives a route a waypoint.
    pub fn toggle_adding_waypoints(&mut self, document: &mut Document, route: RouteId) {
        if !self.tool.cancel(document) {
            document.select(route);
            self.tool.start_waypoints(route);
        }
    }

    pub fn is_adding_waypoints(&self) -> bool {
        self.tool.is_adding_waypoints()
    }

    /// Deletes the waypoint under the pointer. Returns whether there was one.
    pub fn delete_waypoint(&mut self, document: &mut Document) -> bool {
        self.tool.delete_hovered(document)
    }

    /// Makes the next two clicks a route's start and goal.
    pub fn start_route(&mut self) {
        self.tool.start();
    }

    /// Whether a node has been clicked since the last call.
    pub fn take_picked_node(&mut self) -> bool {
        std::mem::take(&mut self.overlays.nodes.has_picked)
    }

    /// The routes that have no path, those that should have one first.
    pub fn pathless_routes(&self, document: &Document) -> Vec<RouteId> {
        let with = |verdict| self.routes.of(document).filter(move |it| it.verdict == Some(verdict));
        with(Verdict::Fails).chain(with(Verdict::StaysShut)).map(|status| status.id).collect()
    }

    /// The agent whose voxels the overlays show.
    pub fn shown_agent(&self) -> usize {
        self.overlays.switches.agent
    }

    /// The centre of the voxel that a click is meant for: on the slice, or at the first thing seen.
    pub fn voxel_under(&self, view: &View, document: &Document, position: Pos2) -> Option<DVec3> {
        let (navigation, section) = (&self.current()?.navigation, &view.visibility.section);
        let surface = view.pick(document, position).map(|pick| pick.point);
        pick_voxel(navigation, &self.overlays.switches, &view.ray(position), section, surface)
    }

    /// How many routes do not do what is expected of them.
    pub fn failed_routes(&self, document: &Document) -> usize {
        self.routes.of(document).filter(|route| route.is_wrong()).count()
    }
}
