//! Finding every pair of boxes that overlap.
//!
//! Two leaves have one lowest common ancestor, and lie under its two children. So it is enough to
//! start from each pair of siblings, and wherever two nodes overlap, to try the children of one
//! against the children of the other. No pair comes up twice, and none starts from the root.
//!
//! Whether two boxes overlap is a coin toss to the processor, and a wrong guess costs more than the
//! test. So the work is done in rounds: each writes down all its candidates and counts only those
//! that pass, with no branch on the result.

use super::AabbTree;
use super::node::{Node, Slot};

/// How many nodes' worth of work goes into a round, so that it stays in the cache.
const ROUND: usize = 256;

/// A list that is written before it is known whether the item belongs.
#[derive(Default)]
struct Candidates {
    items: Vec<[u32; 2]>,
    len: usize,
}

impl Candidates {
    fn make_room(&mut self, more: usize) {
        if self.items.len() < self.len + more {
            self.items.resize(self.len + more, [0; 2]);
        }
    }

    #[inline]
    fn push_if(&mut self, wanted: bool, item: [u32; 2]) {
        self.items[self.len] = item;
        self.len += usize::from(wanted);
    }

    /// Moves up to a round of the newest items to `round`.
    fn take_round(&mut self, round: &mut Vec<[u32; 2]>) {
        let start = self.len.saturating_sub(ROUND);
        round.clear();
        round.extend_from_slice(&self.items[start..self.len]);
        self.len = start;
    }
}

/// Overlapping nodes that are still to be looked into, by what they are.
#[derive(Default)]
struct Pending {
    /// The pairs under two branches.
    branches: Candidates,
    /// A leaf's slot, and the pair under a branch.
    mixed: Candidates,
    /// Two entries.
    leaves: Candidates,
}

impl AabbTree {
    /// Visits the ids of every two boxes that overlap, once for each pair.
    pub fn for_each_pair(&self, mut visit: impl FnMut(u32, u32)) {
        let (mut pending, mut round) = (Pending::default(), Vec::new());
        let count = self.pairs.len() as u32;
        // A build puts descendants after their ancestors. Going backward, they are still in the cache.
        for first in (1..count).step_by(ROUND).rev() {
            pending.make_room(ROUND);
            for pair in first..count.min(first + ROUND as u32) {
                let [left, right] = self.with_slots(pair);
                pending.offer(left, right);
            }
            while pending.branches.len + pending.mixed.len + pending.leaves.len > 0 {
                self.open_branches(&mut pending, &mut round);
                self.open_mixed(&mut pending, &mut round);
                for &[a, b] in &pending.leaves.items[..std::mem::take(&mut pending.leaves.len)] {
                    let (a, b) = (&self.entries[a as usize], &self.entries[b as usize]);
                    if a.tight.overlaps(&b.tight) {
                        visit(a.id, b.id);
                    }
                }
            }
        }
    }

    fn open_branches(&self, pending: &mut Pending, round: &mut Vec<[u32; 2]>) {
        pending.branches.take_round(round);
        pending.make_room(4 * round.len());
        for &[first, second] in round.iter() {
            let ([a, b], [c, d]) = (self.with_slots(first), self.with_slots(second));
            pending.offer(a, c);
            pending.offer(a, d);
            pending.offer(b, c);
            pending.offer(b, d);
        }
    }

    fn open_mixed(&self, pending: &mut Pending, round: &mut Vec<[u32; 2]>) {
        while pending.mixed.len > 0 {
            pending.mixed.take_round(round);
            pending.make_room(2 * round.len());
            for &[slot, pair] in round.iter() {
                let leaf = &self.pairs[Slot(slot)];
                for child in &self.pairs[pair as usize].0 {
                    let overlaps = leaf.bounds().overlaps(child.bounds());
                    pending.mixed.push_if(overlaps & !child.is_leaf(), [slot, child.link()]);
                    pending.leaves.push_if(overlaps & child.is_leaf(), [leaf.link(), child.link()]);
                }
            }
        }
    }

    #[inline]
    fn with_slots(&self, pair: u32) -> [(Slot, &Node); 2] {
        let ([left, right], nodes) = (Slot::both_of(pair), &self.pairs[pair as usize].0);
        [(left, &nodes[0]), (right, &nodes[1])]
    }
}

impl Pending {
    fn make_room(&mut self, more: usize) {
        for list in [&mut self.branches, &mut self.mixed, &mut self.leaves] {
            list.make_room(more);
        }
    }

    #[inline(always)]
    fn offer(&mut self, (slot_a, a): (Slot, &Node), (slot_b, b): (Slot, &Node)) {
        let overlaps = a.bounds().overlaps(b.bounds());
        let mixed = std::hint::select_unpredictable(
            a.is_leaf(),
            [slot_a.0, b.link()],
            [slot_b.0, a.link()],
        );
        self.branches.push_if(overlaps & !a.is_leaf() & !b.is_leaf(), [a.link(), b.link()]);
        self.mixed.push_if(overlaps & (a.is_leaf() != b.is_leaf()), mixed);
        self.leaves.push_if(overlaps & a.is_leaf() & b.is_leaf(), [a.link(), b.link()]);
    }
}
