//! Which overlays of the octree are shown, and how.

use glam::DVec3;
use voxwing_runtime::svo::Grid;

use super::{NodeAddress, Reach};
use crate::document::Document;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Switches {
    /// The index of the agent whose octrees are shown.
    pub agent: usize,
    pub slice: Slice,
    pub blocked: bool,
    pub leaves: bool,
    pub nodes: bool,
    pub links: bool,
    pub joins: bool,
    /// Bit `n` hides the nodes and links of layer `n`.
    pub hidden_layers: u16,
    pub reach: Reach,
    pub detail: Detail,
    /// The node that is shown with its family, and from which the others reach out.
    pub subject: Option<NodeAddress>,
}

impl Switches {
    /// Whether any overlay of nodes is on.
    pub fn show_structure(&self) -> bool {
        self.leaves || self.nodes || self.links
    }

    pub fn show_overlay(&self) -> bool {
        self.show_structure() || self.blocked || self.joins || self.slice.enabled
    }

    pub fn show_nothing(&self) -> bool {
        !self.show_overlay() && self.subject.is_none()
    }

    pub fn shows_layer(&self, layer: u8) -> bool {
        self.hidden_layers >> layer & 1 == 0
    }
}

/// A plane through the flyable space.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Slice {
    pub enabled: bool,
    /// The world axis that it lies across: 0 for X, 1 for Y, 2 for Z.
    pub axis: usize,
    /// Where it meets that axis, in metres.
    pub position: f64,
    pub coloring: SliceColoring,
}

impl Default for Slice {
    fn default() -> Self {
        Self { enabled: false, axis: 1, position: 0.0, coloring: SliceColoring::Island }
    }
}

impl Slice {
    /// A height worth starting at: that of the selected route or the first, or else mid-volume.
    pub fn first_height(document: &Document) -> f64 {
        let id = document.selection().routes().next().or(document.routes().ids().next());
        let at_route = id.and_then(|id| document.get(id)).map(|route| route.from.y);
        let middle = || Some(document.bounds_of_all(document.volumes().ids())?.center().y);
        at_route.or_else(middle).unwrap_or_default()
    }

    /// The axis and the coordinate in voxel space. In a tilted volume the slice tilts with the
    /// voxels, about the volume's centre line.
    pub(super) fn in_grid(&self, grid: &Grid) -> (usize, f64) {
        let normal = grid.rotation().inverse() * DVec3::AXES[self.axis];
        let axis = normal.abs().max_position();
        let metres = (self.position - grid.center()[self.axis]) / normal[axis];
        (axis, grid.extent()[axis] / 2.0 + metres / grid.voxel_size())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SliceColoring {
    Island,
    Layer,
}

/// How much each overlay may draw.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Detail {
    /// Light enough for OpenGL in software.
    #[default]
    Normal,
    High,
    Highest,
}

impl Detail {
    pub const ALL: [Self; 3] = [Self::Normal, Self::High, Self::Highest];

    /// The most lines or triangles in any one overlay.
    pub fn budget(self) -> usize {
        match self {
            Self::Normal => 40_000,
            Self::High => 400_000,
            Self::Highest => 3_000_000,
        }
    }

    /// How many nodes of its own size each layer reaches from the subject.
    pub(super) fn reach_in_nodes(self) -> u32 {
        [48, 96, 192][self as usize]
    }

    pub fn name(self) -> &'static str {
        ["Normal", "High", "Highest"][self as usize]
    }
}
