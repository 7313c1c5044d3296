//! Moving boxes.
//!
//! A leaf holds a *fattened* box: the object's own, grown by a margin and stretched the way it is
//! going. While the object stays inside that, the tree does not change at all.

use glam::DVec3;

use super::node::{Bounds, Node, Slot};
use super::{AabbTree, Proxy};
use crate::primitives::Aabb;

/// How many steps of its present motion a fattened box has room for.
const STEPS_AHEAD: f64 = 4.0;
/// A fattened box with this many times the area of a fresh one is renewed. Otherwise an object that
/// has stopped or shrunk would draw needless queries for ever.
const STALE_AREA: f32 = 4.0;
/// Once one box in this many moves, a sweep of the whole tree is quicker than their reinsertions.
const SWEEP_SHARE: usize = 8;
/// A smaller tree is quick either way.
const LEAST_SWEPT: usize = 512;
/// The growth of the branches' area at which a swept tree is built afresh.
const WORN: f32 = 1.3;

impl AabbTree {
    /// Gives a proxy a new box. `displacement` is how far it is expected to move by the next update,
    /// or zero. Returns whether its leaf had to be reinserted.
    pub fn update(&mut self, proxy: Proxy, bounds: Aabb, displacement: DVec3) -> bool {
        let Some(leaf) = self.leaf_of(proxy) else {
            return false;
        };
        self.entries[proxy.0 as usize].tight = bounds;
        let (old, fresh) = (self.pairs[leaf].bounds(), self.fattened(&bounds, displacement));
        if old.contains(Bounds::around(&bounds)) && old.area() <= STALE_AREA * fresh.area() {
            return false;
        }
        self.detach(leaf);
        self.attach(Node::leaf(fresh, proxy));
        self.activity.reinsertions += 1;
        true
    }

    /// [`update`](Self::update) for many proxies, and much quicker where a large share of them move.
    ///
    /// Then the leaves stay where they are in the tree, and one sweep refits and rotates all the
    /// branches. That slowly wears the tree, so it is built afresh once its cost has risen too far.
    pub fn update_many(&mut self, moves: impl ExactSizeIterator<Item = (Proxy, Aabb, DVec3)>) {
        if moves.len() < self.len() / SWEEP_SHARE || self.len() < LEAST_SWEPT {
            for (proxy, bounds, displacement) in moves {
                self.update(proxy, bounds, displacement);
            }
            return;
        }
        // The sweep visits every branch whether or not a leaf has changed, so fattening would save
        // nothing here, and would make every query slower.
        for (proxy, bounds, _) in moves {
            if let Some(leaf) = self.leaf_of(proxy) {
                self.entries[proxy.0 as usize].tight = bounds;
                self.pairs[leaf] = Node::leaf(Bounds::around(&bounds), proxy);
            }
        }
        self.sweep(Slot::ROOT);
        let area = self.branch_area();
        self.settled_area = self.settled_area.min(area);
        if area > self.settled_area * WORN {
            self.build(self.leaves());
            self.activity.rebuilds += 1;
        }
    }

    /// Refits and rotates every branch, children first.
    fn sweep(&mut self, branch: Slot) {
        for child in self.pairs[branch].children() {
            if !self.pairs[child].is_leaf() {
                self.sweep(child);
            }
        }
        self.improve(branch);
    }

    #[inline]
    pub(super) fn fattened(&self, tight: &Aabb, displacement: DVec3) -> Bounds {
        let ahead = displacement * STEPS_AHEAD;
        Bounds::around(&Aabb::new(
            tight.min - self.margin + ahead.min(DVec3::ZERO),
            tight.max + self.margin + ahead.max(DVec3::ZERO),
        ))
    }
}
