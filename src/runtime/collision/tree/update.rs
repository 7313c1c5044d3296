//! Moving boxes.
//!
//! A leaf holds a *fattened* box: the object's own, grown by a margin and stretched the way it is
//! going. While the object stays inside that, the tree does not change at all.

use glam::DVec3;

use super::node::{Bounds, Node, Slot};
use super::{AabbTree, Proxy};
use crate::geometry::Aabb;

/// How many steps of its present motion a fattened box has room for.
const STEPS_AHEAD: f64 = 4.0;
/// A fattened box with this many times the area of a fresh one is renewed. Otherwise an object that
/// has stopped or shrunk would draw needless queries for ever.
const STALE_AREA: f32 = 4.0;
/// Reinserting one leaf takes about as long as sweeping this many.
const SWEEP_SHARE: usize = 32;
/// The growth of the branches' area at which a swept tree is built afresh.
const WORN: f32 = 1.3;

impl AabbTree {
    /// Gives a proxy a new box. `displacement` is how far it is expected to move by the next update,
    /// or zero. Returns whether its leaf had to be reinserted.
    pub fn update(&mut self, proxy: Proxy, bounds: Aabb, displacement: DVec3) -> bool {
        let renewed = self.record_move(proxy, &bounds, displacement);
        renewed.inspect(|&leaf| self.reinsert(leaf)).is_some()
    }

    /// [`update`](Self::update) for many proxies, and much quicker where a large share of them move.
    ///
    /// Then the leaves stay where they are in the tree, and one sweep refits and rotates all the
    /// branches. That slowly wears the tree, so it is built afresh once its cost has risen too far.
    pub fn update_many(&mut self, moves: impl IntoIterator<Item = (Proxy, Aabb, DVec3)>) {
        let mut moves = moves.into_iter();
        let is_few =
            |count: usize, len: usize| count <= len / SWEEP_SHARE || len < SWEEP_SHARE * 16;
        let expected = moves.size_hint().0;
        let mut renewed =
            if is_few(expected / STEPS_AHEAD as usize, self.len()) { 0 } else { expected };
        while is_few(renewed, self.len()) {
            let Some((proxy, bounds, displacement)) = moves.next() else {
                return;
            };
            renewed += usize::from(self.update(proxy, bounds, displacement));
        }
        for (proxy, bounds, displacement) in moves {
            if let Some(leaf) = self.record_move(proxy, &bounds, displacement) {
                self.pairs[self.entries[leaf.link as usize].leaf] = leaf;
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

    /// Stores the tight box, and returns a new leaf if the old one no longer suits.
    #[inline]
    fn record_move(&mut self, proxy: Proxy, bounds: &Aabb, displacement: DVec3) -> Option<Node> {
        let old = self.pairs[self.leaf_of(proxy)?].bounds();
        self.entries[proxy.0 as usize].tight = *bounds;
        let fresh = self.fattened(bounds, displacement);
        let suits =
            old.contains(Bounds::around(bounds)) & (old.area() <= STALE_AREA * fresh.area());
        self.activity.reinsertions += u64::from(!suits);
        (!suits).then(|| Node::leaf(fresh, proxy))
    }

    fn reinsert(&mut self, leaf: Node) {
        self.detach(self.entries[leaf.link as usize].leaf);
        self.attach(leaf);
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
