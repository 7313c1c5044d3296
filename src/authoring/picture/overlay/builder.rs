//! Builds the figure of every overlay that is switched on.

use std::sync::Arc;

use voxwing_runtime::Navigation;
use voxwing_runtime::svo::Octree;

use super::blocked::Blocked;
use super::family::{SAME_LAYER, TO_COARSER};
use super::focus::Lens;
use super::islands::Seen;
use super::nodes::Lattice;
use super::reach::Scope;
use super::{Focus, NodeReport, Reach, SliceColoring, Switches, joins, slice};
use crate::picture::palette::{self, BLOCKED, COARSER_LINK, LEAF, LINK};
use crate::picture::{Drawing, Figure, Key, Mark, Style};

#[derive(Default)]
pub struct Overlays {
    pub shown: Vec<Figure>,
    pub subject: Option<NodeReport>,
}

impl Overlays {
    pub fn figures(&self) -> impl Iterator<Item = &Figure> {
        self.subject.iter().map(|report| &report.figure).chain(&self.shown)
    }
}

/// One octree's share of an overlay.
#[derive(Default)]
pub(super) struct Part {
    pub drawings: Vec<Arc<Drawing>>,
    pub is_reduced: bool,
}

/// Keep it from one build to the next: it remembers the meshes of unchanged chunks.
#[derive(Default)]
pub struct Builder {
    /// One for each octree shown.
    blocked: Vec<Blocked>,
}

/// The octrees of one agent, which share each overlay's budget.
struct Octrees<'a> {
    octrees: Vec<(&'a Octree, Lens)>,
    switches: &'a Switches,
}

impl Builder {
    pub fn build(
        &mut self,
        navigation: &Navigation,
        switches: &Switches,
        focus: &Focus,
    ) -> Overlays {
        let mut overlays = self.space(navigation, switches, focus);
        let Overlays { shown, subject } = self.structure(navigation, switches, focus);
        overlays.shown.extend(shown);
        Overlays { subject, ..overlays }
    }

    /// What is flyable and what is not: the slice, the blocked voxels and the joins.
    pub fn space(
        &mut self,
        navigation: &Navigation,
        switches: &Switches,
        focus: &Focus,
    ) -> Overlays {
        let octrees = Octrees::new(navigation, switches, focus);
        let shown = [
            switches.slice.enabled.then(|| octrees.slice(navigation)),
            switches.blocked.then(|| octrees.blocked(&mut self.blocked)),
            (switches.joins)
                .then(|| joins::build(navigation, switches.agent, switches.detail.budget())),
        ];
        Overlays { shown: shown.into_iter().flatten().collect(), subject: None }
    }

    /// How that is stored: one node, and the leaves, nodes and links in reach of it.
    pub fn structure(
        &mut self,
        navigation: &Navigation,
        switches: &Switches,
        focus: &Focus,
    ) -> Overlays {
        let grows = switches.reach != Reach::Node;
        let mut subject = switches.subject.and_then(|address| NodeReport::new(navigation, address));
        if let Some(report) = subject.as_mut().filter(|_| grows) {
            report.figure.caption.clear();
        }
        let point = subject.as_ref().map_or(focus.point, |report| report.node.center);
        let octrees = Octrees::new(navigation, switches, &Focus { point, ..focus.clone() });
        let lattice = |titles, build: fn(&Lattice, usize) -> Part| {
            let is_whole = matches!(switches.reach, Reach::Everything | Reach::Layer);
            let style = if is_whole { Style::DEPTH_TESTED.faded() } else { Style::X_RAY };
            let figure = octrees.gather(titles, style, |octree, lens, budget| {
                let scope = Scope::new(switches, focus, lens, subject.as_ref());
                scope.map_or_else(Part::default, |scope| {
                    build(&Lattice { octree, lens, scope: &scope, switches }, budget)
                })
            });
            Figure { dims_level: true, ..figure }
        };

        let mut shown = Vec::new();
        if grows && switches.leaves {
            let titles = ["Leaves", "Leaves (only the nearest)"];
            let mut figure = lattice(titles, |it, budget| it.leaves(budget));
            figure.key(Mark::Outline(LEAF), "4 × 4 × 4 voxels, some blocked");
            shown.push(figure);
        }
        if grows && switches.nodes {
            let titles = ["Nodes by layer", "Nodes by layer (fine ones only near by)"];
            let mut figure = lattice(titles, |it, budget| it.nodes(budget));
            figure.key(Mark::layers(octrees.top(), |layer| switches.shows_layer(layer)), "layer");
            shown.push(figure);
        }
        if grows && switches.links {
            let titles = ["Neighbour links", "Neighbour links (fine ones only close up)"];
            let mut figure = lattice(titles, |it, budget| it.links(budget));
            figure.key(Mark::Arrow(LINK), SAME_LAYER);
            figure.key(Mark::DashedArrow(COARSER_LINK), TO_COARSER);
            shown.push(figure);
        }
        Overlays { shown, subject }
    }
}

impl<'a> Octrees<'a> {
    fn new(navigation: &'a Navigation, switches: &'a Switches, focus: &Focus) -> Self {
        let octrees = navigation.octrees().iter().filter(|octree| octree.agent() == switches.agent);
        Self { octrees: octrees.map(|it| (&**it, focus.on(it.grid()))).collect(), switches }
    }

    fn top(&self) -> u8 {
        self.octrees.first().map_or(0, |(octree, _)| octree.grid().layers())
    }

    /// `reduced_title` replaces the title when the budget has run out.
    fn gather(
        &self,
        [title, reduced_title]: [&str; 2],
        style: Style,
        mut build: impl FnMut(&Octree, &Lens, usize) -> Part,
    ) -> Figure {
        let mut figure = Figure::default();
        for (octree, lens) in &self.octrees {
            let part = build(octree, lens, self.switches.detail.budget() / self.octrees.len());
            figure.drawings.extend(part.drawings.into_iter().map(|drawing| (drawing, style)));
            figure.is_reduced |= part.is_reduced;
        }
        Figure { title: if figure.is_reduced { reduced_title } else { title }.to_owned(), ..figure }
    }

    fn slice(&self, navigation: &Navigation) -> Figure {
        let mut seen = Seen::default();
        let titles = ["Flyable space", "Flyable space (far patches left out)"];
        let mut figure = self.gather(titles, Style::DEPTH_TESTED, |octree, lens, budget| {
            slice::build(navigation, octree, &self.switches.slice, lens, budget, &mut seen)
        });
        match self.switches.slice.coloring {
            SliceColoring::Island => figure.keys.extend(seen.legend().into_iter().map(Key::from)),
            SliceColoring::Layer => {
                figure.key(Mark::Fill(palette::layer(None, self.top())), "voxels");
                figure.key(Mark::layers(self.top(), |_| true), "layer");
            }
        }
        figure
    }

    fn blocked(&self, pyramids: &mut Vec<Blocked>) -> Figure {
        pyramids.resize_with(self.octrees.len(), Blocked::default);
        let mut pyramids = pyramids.iter_mut();
        let titles = ["Blocked voxels", "Blocked voxels (coarser with distance)"];
        let style = Style::DEPTH_TESTED.one_sided();
        let mut figure = self.gather(titles, style, |octree, lens, budget| {
            pyramids.next().map(|pyramid| pyramid.build(octree, lens, budget)).unwrap_or_default()
        });
        figure.key(Mark::Fill(BLOCKED), "geometry within the agent's radius");
        figure
    }
}
