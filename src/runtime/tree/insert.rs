//! Adding a leaf where it costs least.

use glam::DVec3;

use super::node::{Bounds, Node, Slot};
use super::{AabbTree, Proxy};
use crate::primitives::Aabb;

impl AabbTree {
    /// Adds a box, which queries will report as `id`.
    pub fn insert(&mut self, bounds: Aabb, id: u32) -> Proxy {
        let proxy = self.add_entry(bounds, id);
        let leaf = Node::leaf(self.fattened(&bounds, DVec3::ZERO), proxy);
        self.attach(leaf);
        proxy
    }

    /// Links in the leaf of an entry that has none. A new branch takes the place of the best
    /// sibling, with that sibling and the leaf as its children.
    pub(super) fn attach(&mut self, leaf: Node) {
        if self.len() == 1 {
            return self.place(Slot::ROOT, leaf);
        }
        let sibling = self.best_sibling(leaf.bounds());
        let pair = self.allocate_pair();
        let [left, right] = Slot::both_of(pair);
        self.place(left, self.pairs[sibling]);
        self.place(right, leaf);
        self.place(sibling, self.branch_over(pair));
        self.improve(sibling);
        self.repair_from(self.parent(sibling));
    }

    /// Pairing the new box `B` with a node `S` raises the tree's cost by
    ///
    /// ```text
    /// area(S ∪ B)  +  the sum, over the ancestors A of S, of  area(A ∪ B) - area(A)
    /// ```
    ///
    /// that is, the new branch and the growth that it inherits. Anywhere below `S`, the growth of
    /// `S` is inherited too, and the new branch is no smaller than `B`. That gives a floor for a
    /// whole subtree. We follow the child with the lower floor until it cannot beat the best so far.
    fn best_sibling(&self, new: Bounds) -> Slot {
        let new_area = new.area();
        let mut node = &self.pairs[Slot::ROOT];
        let mut best = (node.bounds().union(new).area(), Slot::ROOT);
        let mut inherited = best.0 - node.bounds().area();
        while !node.is_leaf() {
            let [left, right] = node.children().map(|slot| {
                let child = &self.pairs[slot];
                let cost = inherited + child.bounds().union(new).area();
                if cost <= best.0 {
                    best = (cost, slot);
                }
                let growth = cost - child.bounds().area();
                (if child.is_leaf() { f32::INFINITY } else { growth }, child)
            });
            // Both children may contain the box already. Then the nearer is the better guess.
            let distance = |child: &Node| child.bounds().center().distance_squared(new.center());
            let go_left =
                left.0 < right.0 || (left.0 == right.0 && distance(left.1) < distance(right.1));
            (inherited, node) = if go_left { left } else { right };
            if inherited + new_area > best.0 {
                break;
            }
        }
        best.1
    }

    /// Refits and rotates from a branch upward, for as long as that changes anything.
    pub(super) fn repair_from(&mut self, mut branch: Slot) {
        while branch != Slot::NONE {
            let before = self.pairs[branch];
            self.improve(branch);
            let after = &self.pairs[branch];
            if after.height() == before.height() && after.bounds() == before.bounds() {
                break;
            }
            branch = self.parent(branch);
        }
    }
}
