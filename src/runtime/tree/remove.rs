//! Taking a leaf out.

use super::node::{Bounds, Node, Slot};
use super::{AabbTree, Proxy};

impl AabbTree {
    /// Removes a box. The proxy must not be used again, as a later box may be given the same one.
    pub fn remove(&mut self, proxy: Proxy) {
        if let Some(leaf) = self.leaf_of(proxy) {
            self.detach(leaf);
            self.entries[proxy.0 as usize].leaf = Slot::NONE;
            self.free_entries.push(proxy.0);
        }
    }

    /// Unlinks a leaf. Its parent would have one child left, so that child takes the parent's place.
    pub(super) fn detach(&mut self, leaf: Slot) {
        let parent = self.parent(leaf);
        if parent != Slot::NONE {
            self.place(parent, self.pairs[leaf.sibling()]);
            // The search for pairs reads the whole pool, and must find nothing here.
            self.pairs[leaf.pair() as usize].0 = [Node::new(Bounds::EMPTY, 0, 0); 2];
            self.free_pairs.push(leaf.pair());
            self.repair_from(self.parent(parent));
        }
    }
}
