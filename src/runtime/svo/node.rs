//! One node of the linked octree.

use super::Link;

/// What a node holds. Only its voxels inside the volume count.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NodeState {
    /// No voxel is blocked. It has no children.
    Free,
    /// Every voxel is blocked. It has no children, and nothing links to it.
    Blocked,
    /// It has eight children or, in layer 0, a leaf.
    Mixed,
    /// Padding of the root cube, there only to keep its seven siblings adjacent. It has no links.
    Outside,
}

/// A cube of the octree, with its links. One of layer `n` is `4 << n` voxels a side.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Node {
    pub(super) morton: u64,
    pub(super) parent: Link,
    pub(super) first_child: Link,
    pub(super) neighbours: [Link; 6],
    /// The voxels of a mixed node of layer 0.
    pub(super) leaf: u64,
    pub(super) state: NodeState,
}

impl Node {
    /// With no children and no neighbours yet.
    pub(super) fn new(morton: u64, state: NodeState, parent: Link, leaf: u64) -> Self {
        Self { morton, parent, first_child: Link::NONE, neighbours: [Link::NONE; 6], leaf, state }
    }

    /// The node's position in its layer, with the bits of X, Y and Z interleaved, X lowest.
    pub fn morton(&self) -> u64 {
        self.morton
    }

    /// What it holds.
    pub fn state(&self) -> NodeState {
        self.state
    }

    /// `None` for the root.
    pub fn parent(&self) -> Option<Link> {
        self.parent.existing()
    }

    /// The first of eight adjacent children. `None` for a uniform node, in layer 0, and for a mixed
    /// node that its [`Layers`](super::Layers) leave closed.
    pub fn first_child(&self) -> Option<Link> {
        self.first_child.existing()
    }

    /// The eight children or none, in Morton order: bits 0, 1 and 2 of a child's place choose the
    /// upper half in X, Y and Z.
    pub fn children(&self) -> impl Iterator<Item = Link> + use<> {
        self.first_child().into_iter().flat_map(|first| (0..8).map(move |at| first.sibling(at)))
    }

    /// Toward +X, −X, +Y, −Y, +Z and −Z: the node of the same layer, or else the coarser one that
    /// covers that side. `None` toward the outside and toward a wholly blocked node.
    pub fn neighbours(&self) -> [Option<Link>; 6] {
        self.neighbours.map(Link::existing)
    }
}
