//! A 64³ piece of the octree, packed: the unit of baking, sharing and storing.
//!
//! A leaf is 4 × 4 × 4 voxels in one word. The same trick is used twice more: a *brick* is
//! 4 × 4 × 4 leaves and a chunk is 4 × 4 × 4 bricks, each described by two words of [`Masks`]. Only
//! mixed children are stored, in bit order, so a child is found by counting the bits below its own.
//! Each step covers two layers of the octree; the layer between is an octant of the masks.

use glam::UVec3;

use super::{NodeCounts, NodeState, Rows};
use crate::limits::ALLOCATION_BYTES;

/// The bits of the 2 × 2 × 2 children in a block's first octant.
///
/// Child `(x, y, z)` is bit `x + 4y + 16z`, so a word is four slices of 4 × 4 bits. The first octant
/// is the same corner of the first two:
///
/// ```text
///        z = 0          z = 1
///      .  .  .  .     .  .  .  .
///      .  .  .  .     .  .  .  .        bits 0, 1, 4 and 5 are 0x0033,
///  y   4  5  .  .    20 21  .  .        and again 16 bits up
///      0  1  .  .    16 17  .  .
///       x
/// ```
///
/// Any other octant is this one shifted up by the bit of its own first child.
const OCTANT: u64 = 0x0033_0033;
const BRICK_SIDE: u32 = 16;
const LEAF_SIDE: u32 = 4;

/// Written in binary, a child's bit is `zz_yy_xx`. Keeping only the high digit of each coordinate
/// rounds it down to an even number, which gives the first child of its octant.
const FIRST_OF_OCTANT: u32 = 0b10_10_10;

/// The states of 4 × 4 × 4 children, at bit `x + 4y + 16z`. A child in neither mask is free, or is
/// outside the volume.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Masks {
    pub mixed: u64,
    pub blocked: u64,
}

impl Masks {
    /// The state of the children in `part` together. All of `part` must be inside the volume.
    fn state(self, part: u64) -> NodeState {
        match (self.mixed & part, self.blocked & part) {
            (0, 0) => NodeState::Free,
            (0, blocked) if blocked == part => NodeState::Blocked,
            _ => NodeState::Mixed,
        }
    }

    /// For a uniform child `side` voxels wide: that if it is free, and double if its octant is.
    #[inline(always)]
    fn free_side(self, bit: u32, side: u32) -> Option<u32> {
        let octant_is_free = (self.mixed | self.blocked) & OCTANT << (bit & FIRST_OF_OCTANT) == 0;
        (self.blocked >> bit & 1 == 0).then_some(side << u32::from(octant_is_free))
    }

    fn record(&mut self, bit: u32, state: NodeState) {
        self.mixed |= u64::from(state == NodeState::Mixed) << bit;
        self.blocked |= u64::from(state == NodeState::Blocked) << bit;
    }

    /// Whether these can be the masks of a mixed block of which `inside` is in the volume.
    fn is_valid(self, inside: u64) -> bool {
        let disjoint = self.mixed & self.blocked == 0;
        disjoint
            && (self.mixed | self.blocked) & !inside == 0
            && self.state(inside) == NodeState::Mixed
    }

    /// How many of the block's eight octants are mixed.
    fn mixed_octants(self, inside: u64) -> u64 {
        let octants = [0, 2, 8, 10, 32, 34, 40, 42].map(|shift| OCTANT << shift & inside);
        octants.into_iter().filter(|&part| self.state(part) == NodeState::Mixed).count() as u64
    }
}

/// 64 × 64 × 64 voxels, some blocked and some free: a node of layer 4 and all below it.
#[derive(Debug, PartialEq, Eq)]
pub struct Chunk {
    /// The part that is inside the volume. Bits beyond it are clear.
    size: UVec3,
    masks: Masks,
    bricks: Box<[Masks]>,
    /// For each brick, the index of its first leaf.
    first_leaves: Box<[u16]>,
    leaves: Box<[u64]>,
}

impl Chunk {
    /// Voxels along each side.
    pub const SIDE: u32 = 64;
    pub(crate) const LAYER: u8 = 4;

    /// Packs the part of `rows` within `size`, or says that it is all free or all blocked.
    pub(crate) fn pack(rows: &Rows, size: UVec3) -> Result<Self, NodeState> {
        // For each column of leaves along X: the bits set in any of its 16 rows.
        let mut any = [[0u64; 16]; 16];
        for (z, plane) in rows.0.iter().enumerate() {
            for (any, four) in any[z / 4].iter_mut().zip(plane.as_chunks::<4>().0) {
                *any |= four[0] | four[1] | four[2] | four[3];
            }
        }
        let (mut masks, mut bricks, mut leaves) = (Masks::default(), Vec::new(), Vec::new());
        let bricks_inside = inside_mask(size, BRICK_SIDE);
        for brick_bit in set_bits(bricks_inside) {
            let corner = offset(brick_bit) * BRICK_SIDE;
            let leaves_inside = inside_mask(size - corner, LEAF_SIDE);
            let mut brick = Masks::default();
            for leaf_bit in set_bits(occupied_leaves(&any, corner) & leaves_inside) {
                let at = corner + offset(leaf_bit) * LEAF_SIDE;
                let inside = inside_mask(size - at, 1);
                let leaf = gather_leaf(rows, at) & inside;
                let state = Masks { mixed: 0, blocked: leaf }.state(inside);
                brick.record(leaf_bit, state);
                if state == NodeState::Mixed {
                    leaves.push(leaf);
                }
            }
            let state = brick.state(leaves_inside);
            masks.record(brick_bit, state);
            if state == NodeState::Mixed {
                bricks.push(brick);
            }
        }
        match masks.state(bricks_inside) {
            NodeState::Mixed => Ok(Self::assemble(size, masks, bricks, leaves)),
            uniform => Err(uniform),
        }
    }

    /// Rebuilds a chunk from its [`parts`](Self::parts). `None` if the sources run dry, or give
    /// anything that [`pack`](Self::pack) would not have.
    pub(super) fn from_parts(
        size: UVec3,
        mut next_masks: impl FnMut() -> Option<Masks>,
        mut next_leaf: impl FnMut() -> Option<u64>,
    ) -> Option<Self> {
        let masks = next_masks().filter(|masks| masks.is_valid(inside_mask(size, BRICK_SIDE)))?;
        let (mut bricks, mut leaves) = (Vec::new(), Vec::new());
        for brick_bit in set_bits(masks.mixed) {
            let room = size - offset(brick_bit) * BRICK_SIDE;
            let brick =
                next_masks().filter(|brick| brick.is_valid(inside_mask(room, LEAF_SIDE)))?;
            for leaf_bit in set_bits(brick.mixed) {
                let inside = inside_mask(room - offset(leaf_bit) * LEAF_SIDE, 1);
                leaves.push(
                    next_leaf().filter(|&blocked| Masks { mixed: 0, blocked }.is_valid(inside))?,
                );
            }
            bricks.push(brick);
        }
        Some(Self::assemble(size, masks, bricks, leaves))
    }

    fn assemble(size: UVec3, masks: Masks, bricks: Vec<Masks>, leaves: Vec<u64>) -> Self {
        let first_leaves = bricks.iter().scan(0, |next, brick| {
            Some(std::mem::replace(next, *next + brick.mixed.count_ones() as u16))
        });
        Self {
            size,
            masks,
            first_leaves: first_leaves.collect(),
            bricks: bricks.into(),
            leaves: leaves.into(),
        }
    }

    /// The chunk's masks followed by its mixed bricks', and its mixed leaves.
    pub(crate) fn parts(&self) -> (impl Iterator<Item = &Masks>, &[u64]) {
        (std::iter::once(&self.masks).chain(&self.bricks), &self.leaves)
    }

    /// The voxels, unpacked. Those outside the volume are clear.
    pub fn rows(&self) -> Rows {
        let mut rows = Rows::free();
        let block =
            |rows: &mut Rows, min: UVec3, side: u32| rows.block(min, (min + side).min(self.size));
        for bit in set_bits(self.masks.blocked) {
            block(&mut rows, offset(bit) * BRICK_SIDE, BRICK_SIDE);
        }
        let mut leaves = self.leaves.iter();
        for (corner, brick) in self.mixed_bricks() {
            for bit in set_bits(brick.blocked) {
                block(&mut rows, corner + offset(bit) * LEAF_SIDE, LEAF_SIDE);
            }
            for (bit, &leaf) in set_bits(brick.mixed).zip(&mut leaves) {
                scatter_leaf(&mut rows, corner + offset(bit) * LEAF_SIDE, leaf);
            }
        }
        rows
    }

    /// The side of the largest free cube of the octree that holds `voxel`; `None` if it is blocked.
    /// Here and below, only a position's place within its chunk matters.
    #[inline(always)]
    pub(crate) fn free_side(&self, voxel: UVec3) -> Option<u32> {
        let bit = bit_at(voxel / BRICK_SIDE);
        if self.masks.mixed >> bit & 1 == 0 {
            return self.masks.free_side(bit, BRICK_SIDE);
        }
        let index = rank(self.masks.mixed, bit);
        let (brick, bit) = (self.bricks[index], bit_at(voxel / LEAF_SIDE));
        if brick.mixed >> bit & 1 == 0 {
            return brick.free_side(bit, LEAF_SIDE);
        }
        let leaf = self.leaves[usize::from(self.first_leaves[index]) + rank(brick.mixed, bit)];
        Masks { mixed: 0, blocked: leaf }.free_side(bit_at(voxel), 1)
    }

    pub(crate) fn blocked_count(&self) -> u64 {
        let whole = |masks: &Masks, corner: UVec3, side: u32| -> u64 {
            let room = |bit| (self.size - corner - offset(bit) * side).min(UVec3::splat(side));
            set_bits(masks.blocked).map(|bit| u64::from(room(bit).element_product())).sum()
        };
        let in_bricks = self.mixed_bricks().map(|(corner, brick)| whole(brick, corner, LEAF_SIDE));
        let in_leaves = self.leaves.iter().map(|leaf| u64::from(leaf.count_ones()));
        whole(&self.masks, UVec3::ZERO, BRICK_SIDE) + in_bricks.chain(in_leaves).sum::<u64>()
    }

    /// The state of the node of `layer` (0 to 4) whose first voxel is `corner`, and its leaf if it
    /// has one. The corner must be inside the volume.
    pub(crate) fn node(&self, layer: u8, corner: UVec3) -> (NodeState, u64) {
        let corner = corner % Self::SIDE;
        let bit = bit_at(corner / BRICK_SIDE);
        match layer {
            Self::LAYER => return (NodeState::Mixed, 0),
            3 => {
                return (self.masks.state(OCTANT << bit & inside_mask(self.size, BRICK_SIDE)), 0);
            }
            _ if layer == 2 || self.masks.mixed >> bit & 1 == 0 => {
                return (self.masks.state(1 << bit), 0);
            }
            _ => {}
        }
        let index = rank(self.masks.mixed, bit);
        let (brick, bit) = (self.bricks[index], bit_at(corner / LEAF_SIDE));
        if layer == 1 {
            let room = self.size - corner / BRICK_SIDE * BRICK_SIDE;
            return (brick.state(OCTANT << bit & inside_mask(room, LEAF_SIDE)), 0);
        }
        match brick.state(1 << bit) {
            NodeState::Mixed => (
                NodeState::Mixed,
                self.leaves[usize::from(self.first_leaves[index]) + rank(brick.mixed, bit)],
            ),
            uniform => (uniform, 0),
        }
    }

    /// The mixed nodes of each layer.
    pub(crate) fn node_counts(&self) -> NodeCounts {
        let mut counts = NodeCounts::default();
        counts.mixed[0] = self.leaves.len() as u64;
        for (corner, brick) in self.mixed_bricks() {
            counts.mixed[1] += brick.mixed_octants(inside_mask(self.size - corner, LEAF_SIDE));
        }
        counts.mixed[2] = self.bricks.len() as u64;
        counts.mixed[3] = self.masks.mixed_octants(inside_mask(self.size, BRICK_SIDE));
        counts.mixed[4] = 1;
        counts
    }

    pub(crate) fn memory_bytes(&self) -> usize {
        size_of::<Self>()
            + 4 * ALLOCATION_BYTES
            + size_of_val(&*self.bricks)
            + size_of_val(&*self.first_leaves)
            + size_of_val(&*self.leaves)
    }

    fn mixed_bricks(&self) -> impl Iterator<Item = (UVec3, &Masks)> {
        set_bits(self.masks.mixed).map(|bit| offset(bit) * BRICK_SIDE).zip(&self.bricks)
    }
}

/// The bit of a child in its 4 × 4 × 4 block.
fn bit_at(child: UVec3) -> u32 {
    child.x % 4 + child.y % 4 * 4 + child.z % 4 * 16
}

/// The inverse of [`bit_at`].
pub(crate) fn offset(bit: u32) -> UVec3 {
    UVec3::new(bit % 4, bit / 4 % 4, bit / 16 % 4)
}

/// How many bits of `mask` are set below `bit`.
fn rank(mask: u64, bit: u32) -> usize {
    (mask & !(u64::MAX << bit)).count_ones() as usize
}

/// The indices of a word's set bits, lowest first.
pub(crate) fn set_bits(mut word: u64) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || {
        let bit = word.trailing_zeros();
        word &= word.wrapping_sub(1);
        (bit < 64).then_some(bit)
    })
}

/// The children, each `side` voxels wide, that begin within `room` voxels of their block's corner.
fn inside_mask(room: UVec3, side: u32) -> u64 {
    if room.min_element() >= 4 * side {
        return u64::MAX;
    }
    let [x, y, z] = room.to_array().map(|room| room.div_ceil(side).min(4));
    let along_x = Rows::span(0, x) * 0x1111_1111_1111_1111;
    let along_y = Rows::span(0, 4 * y) * 0x0001_0001_0001_0001;
    along_x & along_y & Rows::span(0, 16 * z)
}

/// The leaves of the brick at `corner` that hold a blocked voxel.
fn occupied_leaves(any: &[[u64; 16]; 16], corner: UVec3) -> u64 {
    let mut occupied = 0;
    for column in 0..16 {
        let bits =
            any[corner.z as usize / 4 + column / 4][corner.y as usize / 4 + column % 4] >> corner.x;
        let nibbles = (bits | bits >> 1 | bits >> 2 | bits >> 3) & 0x1111;
        // The product moves bits 0, 4, 8 and 12 to bits 12 to 15.
        occupied |= ((nibbles * 0x1248) >> 12 & 0xF) << (4 * column);
    }
    occupied
}

fn gather_leaf(rows: &Rows, at: UVec3) -> u64 {
    let (y, z) = (at.y as usize & 60, at.z as usize & 60);
    (0..16)
        .fold(0, |leaf, row| leaf | (rows.0[z + row / 4][y + row % 4] >> at.x & 0xF) << (4 * row))
}

fn scatter_leaf(rows: &mut Rows, at: UVec3, leaf: u64) {
    let (y, z) = (at.y as usize & 60, at.z as usize & 60);
    for row in 0..16 {
        rows.0[z + row / 4][y + row % 4] |= (leaf >> (4 * row) & 0xF) << at.x;
    }
}
