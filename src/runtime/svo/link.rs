//! The 32-bit address of a node or of a voxel in a leaf.

use std::fmt;

/// Four bits of layer, 22 of index into that layer's array, and six of voxel within a leaf, from
/// the highest bit down. It indexes the sparse array: it is not a Morton code.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Link(u32);

impl Link {
    /// The most nodes that a layer can have.
    pub const MAX_NODES: u32 = 1 << 22;
    /// Stored where there is no link. A layer 15 can hold only the root, whose index is 0.
    pub(super) const NONE: Self = Self(u32::MAX);

    /// Packs the three fields.
    ///
    /// # Panics
    /// If one does not fit its bits: an index is never wrapped.
    #[inline]
    pub fn new(layer: u8, index: u32, voxel: u8) -> Self {
        assert!(layer < 16 && index < Self::MAX_NODES && voxel < 64, "a link's field is too large");
        Self(u32::from(layer) << 28 | index << 6 | u32::from(voxel))
    }

    /// The node's layer; 0 is the finest.
    pub fn layer(self) -> u8 {
        (self.0 >> 28) as u8
    }

    /// The node's index in its layer.
    pub fn index(self) -> u32 {
        self.0 >> 6 & (Self::MAX_NODES - 1)
    }

    /// The voxel in the node's leaf, `x + 4y + 16z`. It is 0 in a link to a whole node.
    pub fn voxel(self) -> u8 {
        (self.0 & 63) as u8
    }

    /// The packed value.
    pub fn bits(self) -> u32 {
        self.0
    }

    /// The link to a voxel in this node's leaf.
    pub(crate) fn with_voxel(self, voxel: u8) -> Self {
        Self::new(self.layer(), self.index(), voxel)
    }

    /// From a first child to the sibling in `octant`.
    pub(super) fn sibling(self, octant: usize) -> Self {
        Self(self.0 + ((octant as u32) << 6))
    }

    pub(super) fn existing(self) -> Option<Self> {
        (self != Self::NONE).then_some(self)
    }
}

impl fmt::Debug for Link {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Link({}:{}:{})", self.layer(), self.index(), self.voxel())
    }
}
