//! Finding the boxes in a region or along a ray.
//!
//! Each query keeps a stack of the nodes that it has met but not yet opened.

use super::node::{Bounds, Node, Slot};
use super::{AabbTree, Entry, NodeView};
use crate::primitives::{Aabb, Frustum, Ray};

/// Deeper than any tree that the balance rule allows, so queries never allocate.
const STACK_SIZE: usize = 128;

struct Stack<T> {
    items: [T; STACK_SIZE],
    len: usize,
}

impl<T: Copy + Default> Stack<T> {
    #[inline]
    fn new() -> Self {
        Self { items: [T::default(); STACK_SIZE], len: 0 }
    }

    #[inline]
    fn push(&mut self, item: T) {
        self.items[self.len] = item;
        self.len += 1;
    }

    #[inline]
    fn pop(&mut self) -> Option<T> {
        self.len = self.len.checked_sub(1)?;
        Some(self.items[self.len])
    }
}

impl AabbTree {
    /// Visits the id of every box that overlaps `region`.
    pub fn query_box(&self, region: &Aabb, mut visit: impl FnMut(u32)) {
        let rounded = Bounds::around(region);
        self.walk(
            |_, node| node.bounds().overlaps(rounded),
            |entry| {
                if entry.tight.overlaps(region) {
                    visit(entry.id);
                }
            },
        );
    }

    /// Visits the id of every box that [may overlap](Frustum::may_overlap) the frustum.
    pub fn query_frustum(&self, frustum: &Frustum, mut visit: impl FnMut(u32)) {
        self.walk(
            |_, node| frustum.may_overlap(&node.bounds().to_aabb()),
            |entry| {
                if frustum.may_overlap(&entry.tight) {
                    visit(entry.id);
                }
            },
        );
    }

    /// The walk of every query, with a test of the caller's own: `enter` sees each node that is
    /// reached, and the children of those for which it returns true are reached next.
    pub(crate) fn traverse<'a>(&'a self, mut enter: impl FnMut(NodeView<'a>) -> bool) {
        self.walk(|slot, _| enter(self.view(slot)), |_| {});
    }

    #[inline]
    fn walk(&self, mut enter: impl FnMut(Slot, &Node) -> bool, mut reach: impl FnMut(&Entry)) {
        // Tests a node, and says whether it is a branch to go into.
        let mut opens = |slot: Slot, node: &Node| {
            let is_entered = enter(slot, node);
            if is_entered && node.is_leaf() {
                reach(&self.entries[node.link() as usize]);
            }
            is_entered && !node.is_leaf()
        };
        let root = &self.pairs[Slot::ROOT];
        let mut next = (!self.is_empty() && opens(Slot::ROOT, root)).then(|| root.link());
        let mut stack = Stack::new();
        while let Some(pair) = next {
            let ([left, right], slots) = (&self.pairs[pair as usize].0, Slot::both_of(pair));
            self.prefetch_under(left);
            self.prefetch_under(right);
            next = match (opens(slots[0], left), opens(slots[1], right)) {
                (true, true) => {
                    stack.push(right.link());
                    Some(left.link())
                }
                (true, false) => Some(left.link()),
                (false, true) => Some(right.link()),
                (false, false) => stack.pop(),
            };
        }
    }

    /// Visits the id of every box that the ray enters within `max_distance`, roughly nearest first.
    /// If `visit` returns the distance of a hit, boxes beyond that are skipped.
    pub fn query_ray(
        &self,
        ray: &Ray,
        mut max_distance: f64,
        mut visit: impl FnMut(u32) -> Option<f64>,
    ) {
        let mut stack = Stack::new();
        if !self.is_empty() {
            stack.push((0.0, Slot::ROOT.0));
        }
        while let Some((entry_distance, slot)) = stack.pop() {
            if entry_distance > max_distance {
                continue;
            }
            let node = &self.pairs[Slot(slot)];
            if node.is_leaf() {
                let entry = &self.entries[node.link() as usize];
                if ray.enters(&entry.tight, max_distance).is_some()
                    && let Some(distance) = visit(entry.id)
                {
                    max_distance = max_distance.min(distance);
                }
                continue;
            }
            let mut children = node.children().map(|child| {
                (ray.enters(&self.pairs[child].bounds().to_aabb(), max_distance), child)
            });
            // The nearer child goes on top: a hit in it may spare us the other.
            if children[0].0 < children[1].0 {
                children.swap(0, 1);
            }
            for (distance, child) in children {
                if let Some(distance) = distance {
                    stack.push((distance, child.0));
                }
            }
        }
    }
}
