//! How nodes are stored.
//!
//! A query spends its time waiting for memory, and it always tests both children of a branch. So
//! a node is packed into 32 bytes, with its box in `f32`, and siblings share one 64-byte cache line.
//! Boxes are rounded outward: far from the origin they are a little looser, but never wrong.

use std::ops::{Index, IndexMut};

use glam::{DVec3, Vec3A, Vec3Swizzles, Vec4};

use super::{AabbTree, Proxy};
use crate::primitives::Aabb;

/// Coordinates are held within this, so that areas stay finite.
const FARTHEST: f32 = 1e17;

/// A box in vector registers.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Bounds {
    pub min: Vec3A,
    pub max: Vec3A,
}

impl Bounds {
    pub const EMPTY: Self = Self { min: Vec3A::INFINITY, max: Vec3A::NEG_INFINITY };

    /// A box that is sure to contain `aabb`.
    #[inline]
    pub fn around(aabb: &Aabb) -> Self {
        let limit = Vec3A::splat(FARTHEST);
        let narrow = |point: DVec3| point.as_vec3a().max(-limit).min(limit);
        let slack = |point: Vec3A| point.abs().max(Vec3A::splat(1e-20)) * f32::EPSILON;
        let (min, max) = (narrow(aabb.min), narrow(aabb.max));
        Self { min: min - slack(min), max: max + slack(max) }
    }

    #[inline]
    pub fn to_aabb(self) -> Aabb {
        Aabb::new(self.min.as_dvec3(), self.max.as_dvec3())
    }

    #[inline]
    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    #[inline]
    pub fn overlaps(self, other: Self) -> bool {
        (self.min.cmple(other.max) & other.min.cmple(self.max)).all()
    }

    #[inline]
    pub fn contains(self, other: Self) -> bool {
        (self.min.cmple(other.min) & other.max.cmple(self.max)).all()
    }

    /// Half the surface area: only comparisons of it matter.
    #[inline]
    pub fn area(self) -> f32 {
        let size = clean(self.max) - clean(self.min);
        size.dot(size.yzx())
    }

    /// Twice the centre: only comparisons of it matter.
    #[inline]
    pub fn center(self) -> Vec3A {
        clean(self.min) + clean(self.max)
    }
}

/// Zeroes the spare lane. Read as a float, the integer there is denormal, which slows arithmetic.
#[inline]
fn clean(corner: Vec3A) -> Vec3A {
    Vec3A::select(glam::BVec3A::new(true, true, true), corner, Vec3A::ZERO)
}

/// A leaf or a branch: the corners of its box, each with the bits of an integer in its fourth lane.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(32))]
pub(super) struct Node {
    min_and_link: Vec4,
    max_and_height: Vec4,
}

impl Node {
    #[inline]
    pub fn new(bounds: Bounds, link: u32, height: u32) -> Self {
        Self {
            min_and_link: bounds.min.extend(f32::from_bits(link)),
            max_and_height: bounds.max.extend(f32::from_bits(height)),
        }
    }

    /// For a leaf, its entry; for a branch, the pair of its children.
    #[inline]
    pub fn link(&self) -> u32 {
        self.min_and_link.w.to_bits()
    }

    /// The steps down to the deepest leaf: 0 for a leaf.
    #[inline]
    pub fn height(&self) -> u32 {
        self.max_and_height.w.to_bits()
    }

    #[inline]
    pub fn leaf(bounds: Bounds, proxy: Proxy) -> Self {
        Self::new(bounds, proxy.0, 0)
    }

    #[inline]
    pub fn is_leaf(&self) -> bool {
        self.height() == 0
    }

    #[inline]
    pub fn bounds(&self) -> Bounds {
        Bounds {
            min: Vec3A::from_vec4(self.min_and_link),
            max: Vec3A::from_vec4(self.max_and_height),
        }
    }

    /// One coordinate of [`Bounds::center`].
    #[inline]
    pub fn center_on(&self, axis: usize) -> f32 {
        self.min_and_link[axis] + self.max_and_height[axis]
    }

    #[inline]
    pub fn children(&self) -> [Slot; 2] {
        Slot::both_of(self.link())
    }
}

/// The two children of one branch.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(64))]
pub(super) struct Siblings(pub [Node; 2]);

/// A place in the pool: twice the pair's index, plus 0 or 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Slot(pub u32);

impl Slot {
    pub const ROOT: Self = Self(0);
    pub const NONE: Self = Self(u32::MAX);

    #[inline]
    pub fn both_of(pair: u32) -> [Self; 2] {
        [Self(pair * 2), Self(pair * 2 + 1)]
    }

    #[inline]
    pub fn pair(self) -> u32 {
        self.0 / 2
    }

    #[inline]
    pub fn sibling(self) -> Self {
        Self(self.0 ^ 1)
    }
}

impl Index<Slot> for Vec<Siblings> {
    type Output = Node;

    #[inline]
    fn index(&self, slot: Slot) -> &Node {
        &self.as_slice()[slot.pair() as usize].0[slot.0 as usize % 2]
    }
}

impl IndexMut<Slot> for Vec<Siblings> {
    #[inline]
    fn index_mut(&mut self, slot: Slot) -> &mut Node {
        &mut self.as_mut_slice()[slot.pair() as usize].0[slot.0 as usize % 2]
    }
}

impl AabbTree {
    /// The parent of a node; `Slot::NONE` for the root.
    #[inline]
    pub(super) fn parent(&self, slot: Slot) -> Slot {
        self.parents[slot.pair() as usize]
    }

    /// Starts to fetch a branch's children, and the pairs after them, which in a tree that was
    /// built whole are their descendants. It makes queries of a large tree about a third quicker.
    #[inline]
    pub(super) fn prefetch_under(&self, node: &Node) {
        const PAIRS: usize = 4;
        let first = if node.is_leaf() { 0 } else { node.link() as usize };
        for pair in first..first + PAIRS {
            prefetch(self.pairs.as_ptr().wrapping_add(pair));
        }
    }

    /// Writes a node, and tells its entry or its children where it now is.
    #[inline]
    pub(super) fn place(&mut self, slot: Slot, node: Node) {
        self.pairs[slot] = node;
        if node.is_leaf() {
            self.entries[node.link() as usize].leaf = slot;
        } else {
            self.parents[node.link() as usize] = slot;
        }
    }

    pub(super) fn allocate_pair(&mut self) -> u32 {
        self.free_pairs.pop().unwrap_or_else(|| {
            self.pairs.push(Siblings::default());
            self.parents.push(Slot::NONE);
            self.pairs.len() as u32 - 1
        })
    }

    /// The branch that fits a pair of children.
    #[inline]
    pub(super) fn branch_over(&self, pair: u32) -> Node {
        let [left, right] = &self.pairs[pair as usize].0;
        Node::new(left.bounds().union(right.bounds()), pair, left.height().max(right.height()) + 1)
    }

    /// Makes a branch's box and height agree with its children's.
    #[inline]
    pub(super) fn refit(&mut self, branch: Slot) {
        self.pairs[branch] = self.branch_over(self.pairs[branch].link());
    }
}

#[cfg(target_arch = "x86_64")]
#[expect(unsafe_code, reason = "the standard library has no portable prefetch")]
#[inline]
fn prefetch(address: *const Siblings) {
    use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
    // SAFETY: every x86-64 processor has SSE, and a prefetch never faults, whatever the address.
    unsafe { _mm_prefetch::<_MM_HINT_T0>(address.cast()) }
}

#[cfg(not(target_arch = "x86_64"))]
fn prefetch(_: *const Siblings) {}
