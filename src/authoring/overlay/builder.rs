//! Builds every overlay that is switched on, each with its legend.

use std::sync::Arc;

use voxwing_runtime::Navigation;
use voxwing_runtime::svo::Octree;

use super::blocked::Blocked;
use super::focus::Lens;
use super::islands::Seen;
use super::nodes::{COARSER_LINK_COLOR, LEAF_COLOR, LINK_COLOR, Structure, layer_color};
use super::pyramid::BLOCKED_COLOR;
use super::{Color, Drawing, Focus, NodeReport, SliceColoring, Style, Switches, joins, slice};

const LATTICE: Style = Style::DEPTH_TESTED.faded();

#[derive(Default)]
pub struct Overlays {
    pub shown: Vec<Overlay>,
    pub selected: Option<NodeReport>,
}

pub struct Overlay {
    pub title: String,
    pub legend: Vec<(Color, String)>,
    pub drawings: Vec<Arc<Drawing>>,
    pub style: Style,
    /// Whether the budget left out, or coarsened, something in the picture.
    pub is_reduced: bool,
}

impl Overlay {
    pub fn primitive_count(&self) -> usize {
        self.drawings.iter().map(|drawing| drawing.line_count() + drawing.triangle_count()).sum()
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
struct Subject<'a> {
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
        let octrees = navigation.octrees().iter().filter(|octree| octree.agent() == switches.agent);
        let subject = Subject {
            octrees: octrees.map(|octree| (&**octree, focus.on(octree.grid()))).collect(),
            switches,
        };
        let shown = [
            switches.slice.enabled.then(|| subject.slice(navigation)),
            switches.blocked.then(|| subject.blocked(&mut self.blocked)),
            switches.leaves.then(|| subject.leaves()),
            switches.nodes.then(|| subject.nodes()),
            switches.links.then(|| subject.links()),
            switches
                .joins
                .then(|| joins::build(navigation, switches.agent, switches.detail.budget())),
        ];
        Overlays {
            shown: shown.into_iter().flatten().collect(),
            selected: switches.selected.and_then(|address| NodeReport::new(navigation, address)),
        }
    }
}

impl Subject<'_> {
    /// `reduced_title` replaces the title when the budget has run out.
    fn gather(
        &self,
        [title, reduced_title]: [&str; 2],
        style: Style,
        mut build: impl FnMut(&Octree, &Lens, usize) -> Part,
    ) -> Overlay {
        let (mut drawings, mut is_reduced) = (Vec::new(), false);
        for (octree, lens) in &self.octrees {
            let part = build(octree, lens, self.switches.detail.budget() / self.octrees.len());
            drawings.extend(part.drawings);
            is_reduced |= part.is_reduced;
        }
        let title = if is_reduced { reduced_title } else { title }.to_owned();
        Overlay { title, legend: Vec::new(), drawings, style, is_reduced }
    }

    fn slice(&self, navigation: &Navigation) -> Overlay {
        let mut seen = Seen::default();
        let titles = ["Flyable space", "Flyable space (small, far patches left out)"];
        let overlay = self.gather(titles, Style::DEPTH_TESTED, |octree, lens, budget| {
            slice::build(navigation, octree, &self.switches.slice, lens, budget, &mut seen)
        });
        let legend = match self.switches.slice.coloring {
            SliceColoring::Island => seen.legend(),
            SliceColoring::Layer => self.layer_legend(|_| true, true),
        };
        Overlay { legend, ..overlay }
    }

    fn blocked(&self, pyramids: &mut Vec<Blocked>) -> Overlay {
        pyramids.resize_with(self.octrees.len(), Blocked::default);
        let mut pyramids = pyramids.iter_mut();
        let titles = ["Blocked voxels", "Blocked voxels (coarser with distance)"];
        let overlay =
            self.gather(titles, Style::DEPTH_TESTED.one_sided(), |octree, lens, budget| {
                pyramids
                    .next()
                    .map(|pyramid| pyramid.build(octree, lens, budget))
                    .unwrap_or_default()
            });
        Overlay {
            legend: vec![(BLOCKED_COLOR, "geometry within the agent's radius".to_owned())],
            ..overlay
        }
    }

    fn leaves(&self) -> Overlay {
        let overlay = self.gather(
            ["Leaves", "Leaves (nearest the middle of the view)"],
            LATTICE,
            |octree, lens, budget| Structure::new(octree, lens, self.switches).leaves(budget),
        );
        Overlay {
            legend: vec![(LEAF_COLOR, "4 × 4 × 4 voxels, some blocked".to_owned())],
            ..overlay
        }
    }

    fn nodes(&self) -> Overlay {
        let overlay = self.gather(
            ["Nodes by layer", "Nodes by layer (fine ones near the middle)"],
            LATTICE,
            |octree, lens, budget| Structure::new(octree, lens, self.switches).nodes(budget),
        );
        Overlay {
            legend: self.layer_legend(|layer| self.switches.shows_layer(layer), false),
            ..overlay
        }
    }

    fn links(&self) -> Overlay {
        let overlay = self.gather(
            ["Neighbour links", "Neighbour links (fine ones near the middle)"],
            LATTICE,
            |octree, lens, budget| Structure::new(octree, lens, self.switches).links(budget),
        );
        let legend = vec![
            (LINK_COLOR, "same layer".to_owned()),
            (COARSER_LINK_COLOR, "to a coarser layer".to_owned()),
        ];
        Overlay { legend, ..overlay }
    }

    fn layer_legend(
        &self,
        is_shown: impl Fn(u8) -> bool,
        has_voxels: bool,
    ) -> Vec<(Color, String)> {
        let top = self.octrees.first().map_or(0, |(octree, _)| octree.grid().layers());
        let voxels = has_voxels.then(|| (layer_color(None, top), "voxels".to_owned()));
        let layers = (0..=top)
            .filter(|&layer| is_shown(layer))
            .map(|layer| (layer_color(Some(layer), top), layer.to_string()));
        voxels.into_iter().chain(layers).collect()
    }
}
