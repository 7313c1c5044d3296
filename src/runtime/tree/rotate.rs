//! Rotations: local swaps that lower the cost and bound the height.
//!
//! ```text
//!        branch                    branch
//!        /    \                    /    \
//!    uncle    inner      ->    nephew   inner
//!             /   \                     /   \
//!        nephew   other             uncle   other
//! ```
//!
//! The same leaves stay under `branch`, so only the box of `inner` changes. Each branch has up to
//! four such swaps to choose from.

use super::AabbTree;
use super::node::Slot;

/// How much the heights of siblings may differ.
///
/// Area alone would let nested or identical boxes grow into a list, while strict balance would
/// force distant boxes together. With this slack, a tree of height `h` has at least
/// `N(h) = N(h - 1) + N(h - 5)` leaves, so its height stays under `2.5 log2 n + 1`.
pub(super) const MAX_IMBALANCE: u32 = 4;

impl AabbTree {
    /// Refits a branch whose children are sound, and rotates it if that helps.
    #[inline]
    pub(super) fn improve(&mut self, branch: Slot) {
        if !self.balance(branch)
            && let Some((uncle, nephew)) = self.best_rotation(branch)
        {
            self.swap(uncle, nephew);
            self.refit(uncle.sibling());
            self.refit(branch);
        }
    }

    /// Refits a branch, and if one side is too tall, lifts that side's taller child and sinks the
    /// short side in its place. Returns whether it had to.
    #[inline]
    pub(super) fn balance(&mut self, branch: Slot) -> bool {
        let [left, right] = self.pairs[branch].children();
        let is_lopsided =
            self.pairs[left].height().abs_diff(self.pairs[right].height()) > MAX_IMBALANCE;
        if is_lopsided {
            self.sink_short_side(branch);
        }
        self.refit(branch);
        is_lopsided
    }

    #[cold]
    fn sink_short_side(&mut self, branch: Slot) {
        let inner = self.taller_child(branch);
        self.swap(inner.sibling(), self.taller_child(inner));
        // The short side may be too short for its new sibling as well.
        self.balance(inner);
    }

    fn taller_child(&self, branch: Slot) -> Slot {
        let [left, right] = self.pairs[branch].children();
        if self.pairs[left].height() >= self.pairs[right].height() { left } else { right }
    }

    /// The uncle and nephew whose swap saves the most area and keeps the balance.
    #[inline]
    fn best_rotation(&self, branch: Slot) -> Option<(Slot, Slot)> {
        let (mut best, mut best_saving) = (None, 0.0);
        for uncle_slot in self.pairs[branch].children() {
            let (uncle, inner) = (&self.pairs[uncle_slot], &self.pairs[uncle_slot.sibling()]);
            if inner.is_leaf() {
                continue;
            }
            let area = inner.bounds().area();
            for nephew_slot in inner.children() {
                let (nephew, other) =
                    (&self.pairs[nephew_slot], &self.pairs[nephew_slot.sibling()]);
                let saving = area - uncle.bounds().union(other.bounds()).area();
                if saving > best_saving
                    && uncle.height().abs_diff(other.height()) <= MAX_IMBALANCE
                    && nephew.height().abs_diff(uncle.height().max(other.height()) + 1)
                        <= MAX_IMBALANCE
                {
                    (best, best_saving) = (Some((uncle_slot, nephew_slot)), saving);
                }
            }
        }
        best
    }

    fn swap(&mut self, a: Slot, b: Slot) {
        let (node_a, node_b) = (self.pairs[a], self.pairs[b]);
        self.place(a, node_b);
        self.place(b, node_a);
        self.activity.rotations += 1;
    }
}
