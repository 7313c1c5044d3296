//! Finding every pair of boxes that overlap.

use super::AabbTree;
use super::node::Slot;

impl AabbTree {
    /// Visits the ids of every two boxes that overlap, once for each pair.
    pub fn for_each_pair(&self, mut visit: impl FnMut(u32, u32)) {
        let mut branches = vec![Slot::ROOT];
        let mut pending = Vec::new();
        while let Some(slot) = branches.pop() {
            let node = &self.pairs[slot];
            if self.is_empty() || node.is_leaf() {
                continue;
            }
            branches.extend(node.children());
            pending.push(node.children());
            while let Some([first, second]) = pending.pop() {
                let (a, b) = (&self.pairs[first], &self.pairs[second]);
                if !a.bounds().overlaps(b.bounds()) {
                    continue;
                }
                if a.height > b.height {
                    pending.extend(a.children().map(|child| [child, second]));
                } else if !b.is_leaf() {
                    pending.extend(b.children().map(|child| [first, child]));
                } else {
                    let (a, b) = (
                        &self.entries[a.link as usize],
                        &self.entries[b.link as usize],
                    );
                    if a.tight.overlaps(&b.tight) {
                        visit(a.id, b.id);
                    }
                }
            }
        }
    }
}
