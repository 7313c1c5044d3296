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

/// A cube of the octree, with its links.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Node {
    pub(super) morton: u64,
    pub(super) parent: Link,
    pub(super) first_child: Link,
    pub(super) neighbours: [Link; 6],
    /// Index of the node's leaf, for a mixed node of layer 0.
    pub(super) leaf: u32,
    pub(super) state: NodeState,
}

impl Node {
    /// With no parent and no neighbours yet. `rank` counts the mixed nodes before it in its layer.
    #[inline]
    pub(super) fn new(morton: u64, state: NodeState, layer: u8, rank: u32) -> Self {
        let has_children = state == NodeState::Mixed && layer > 0;
        let first_child = if has_children { Link::new(layer - 1, 8 * rank, 0) } else { Link::NONE };
        Self {
            morton,
            parent: Link::NONE,
            first_child,
            neighbours: [Link::NONE; 6],
            leaf: rank,
            state,
        }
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

    /// The first of eight adjacent children. `None` for a uniform node, and in layer 0.
    pub fn first_child(&self) -> Option<Link> {
        self.first_child.existing()
    }

    /// Toward +X, −X, +Y, −Y, +Z and −Z: the node of the same layer, or else the coarser one that
    /// covers that side. `None` toward the outside and toward a wholly blocked node.
    pub fn neighbours(&self) -> [Option<Link>; 6] {
        self.neighbours.map(Link::existing)
    }
}
