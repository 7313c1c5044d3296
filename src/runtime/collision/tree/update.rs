//! Moving boxes.
//!
//! A leaf holds a *fattened* box: the object's own, grown by a margin and stretched the way it is
//! going. While the object stays inside that, the tree does not change at all.

use glam::DVec3;

use super::node::{Bounds, Node};
use super::{AabbTree, Proxy};
use crate::geometry::Aabb;

/// How many steps of its present motion a fattened box has room for.
const STEPS_AHEAD: f64 = 4.0;
/// A fattened box with this many times the area of a fresh one is renewed. Otherwise an object that
/// has stopped or shrunk would draw needless queries for ever.
const STALE_AREA: f32 = 4.0;

impl AabbTree {
    /// Gives a proxy a new box. `displacement` is how far it is expected to move by the next update,
    /// or zero. Returns whether its leaf had to be reinserted.
    pub fn update(&mut self, proxy: Proxy, bounds: Aabb, displacement: DVec3) -> bool {
        let Some(leaf) = self.leaf_of(proxy) else {
            return false;
        };
        self.entries[proxy.0 as usize].tight = bounds;
        let (old, fresh) = (
            self.pairs[leaf].bounds(),
            self.fattened(&bounds, displacement),
        );
        if old.contains(Bounds::around(&bounds)) && old.area() <= STALE_AREA * fresh.area() {
            return false;
        }
        self.detach(leaf);
        self.attach(Node::leaf(fresh, proxy));
        self.activity.reinsertions += 1;
        true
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
