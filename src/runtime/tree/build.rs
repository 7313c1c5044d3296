//! Building a whole tree at once, from the top down.
//!
//! Knowing every box in advance gives a better tree than inserting them one by one, in less time,
//! and lays the nodes out in the order in which queries read them.

use glam::DVec3;

use super::node::{Bounds, Node, Slot};
use super::{AabbTree, Proxy};
use crate::primitives::Aabb;

/// How many slices of a range are tried as its cut.
const BINS: usize = 16;
/// Below this many leaves, weighing the cuts takes longer than it saves.
const FEW_LEAVES: usize = 8;

impl AabbTree {
    /// Adds many boxes with their ids and builds the whole tree afresh. Returns their proxies in order.
    pub fn insert_many(&mut self, boxes: impl IntoIterator<Item = (Aabb, u32)>) -> Vec<Proxy> {
        let mut leaves = self.leaves();
        let proxies = (boxes.into_iter())
            .map(|(bounds, id)| {
                let proxy = self.add_entry(bounds, id);
                leaves.push(Node::leaf(self.fattened(&bounds, DVec3::ZERO), proxy));
                proxy
            })
            .collect();
        self.build(leaves);
        proxies
    }

    pub(super) fn leaves(&self) -> Vec<Node> {
        let slots = self.entries.iter().map(|entry| entry.leaf);
        slots.filter(|&slot| slot != Slot::NONE).map(|slot| self.pairs[slot]).collect()
    }

    pub(super) fn build(&mut self, mut leaves: Vec<Node>) {
        self.pairs.truncate(1);
        self.parents.truncate(1);
        self.free_pairs.clear();
        self.pairs.reserve(leaves.len());
        if !leaves.is_empty() {
            self.build_under(Slot::ROOT, &mut leaves);
        }
        self.settled_area = self.branch_area();
    }

    fn build_under(&mut self, slot: Slot, leaves: &mut [Node]) {
        if let [leaf] = leaves {
            return self.place(slot, *leaf);
        }
        let pair = self.allocate_pair();
        let [left, right] = Slot::both_of(pair);
        let cut = split(leaves);
        self.build_under(left, &mut leaves[..cut]);
        self.build_under(right, &mut leaves[cut..]);
        self.place(slot, self.branch_over(pair));
        self.improve(slot);
    }
}

/// Sorts the leaves into two groups along the axis on which their centres spread most, and returns
/// the size of the first.
fn split(leaves: &mut [Node]) -> usize {
    let count = leaves.len();
    if count == 2 {
        return 1;
    }
    let centers = leaves.iter().fold(Bounds::EMPTY, |all, leaf| {
        let center = leaf.bounds().center();
        all.union(Bounds { min: center, max: center })
    });
    let spread = centers.max - centers.min;
    let axis = spread.max_position();
    let (start, scale) = (centers.min[axis], BINS as f32 / spread[axis]);
    let bin = |leaf: &Node| (((leaf.center_on(axis) - start) * scale) as usize).min(BINS - 1);
    let first_right = if count < FEW_LEAVES { BINS / 2 } else { cheapest_cut(leaves, bin) };

    let mut cut = 0;
    for index in 0..count {
        let goes_left = bin(&leaves[index]) < first_right;
        leaves.swap(cut, index);
        cut += usize::from(goes_left);
    }
    // Halve instead where the cut is very uneven, as for identical boxes, so that the depth is bounded.
    if cut.min(count - cut) * 16 < count {
        cut = count / 2;
        leaves.select_nth_unstable_by(cut, |a, b| a.center_on(axis).total_cmp(&b.center_on(axis)));
    }
    cut
}

/// The first bin of the right side. A side's future cost is estimated as its area times its leaves.
fn cheapest_cut(leaves: &[Node], bin: impl Fn(&Node) -> usize) -> usize {
    let mut bins = [(Bounds::EMPTY, 0_u32); BINS];
    for leaf in leaves {
        let (bounds, count) = &mut bins[bin(leaf)];
        (*bounds, *count) = (bounds.union(leaf.bounds()), *count + 1);
    }
    let mut costs = [0.0; BINS];
    let (mut left, mut right) = ((Bounds::EMPTY, 0), (Bounds::EMPTY, 0));
    for step in 1..BINS {
        let (low, high) = (bins[step - 1], bins[BINS - step]);
        left = (left.0.union(low.0), left.1 + low.1);
        right = (right.0.union(high.0), right.1 + high.1);
        costs[step] += left.0.area() * left.1 as f32;
        costs[BINS - step] += right.0.area() * right.1 as f32;
    }
    (1..BINS).min_by(|&a, &b| costs[a].total_cmp(&costs[b])).unwrap_or(BINS / 2)
}
