//! The rules that hold between any two operations.

use super::AabbTree;
use super::node::{Bounds, Slot};
use super::rotate::MAX_IMBALANCE;

impl AabbTree {
    /// Checks every link, box and height. For tests: it reads the whole tree.
    ///
    /// # Errors
    /// Describes the first rule that is broken.
    pub(crate) fn validate(&self) -> Result<(), String> {
        let mut pending = Vec::from_iter((!self.is_empty()).then_some(Slot::ROOT));
        let (mut leaves, mut branches) = (0, 0);
        while let Some(slot) = pending.pop() {
            if let Some(rule) = self.broken_rule(slot) {
                return Err(format!("node {}: {rule}", slot.0));
            }
            if self.pairs[slot].is_leaf() {
                leaves += 1;
            } else {
                branches += 1;
                pending.extend(self.pairs[slot].children());
            }
        }
        if leaves != self.len() {
            return Err(format!("{leaves} leaves for {} boxes", self.len()));
        }
        if 1 + branches + self.free_pairs.len() != self.pairs.len() {
            return Err("some nodes are neither in the tree nor free".to_owned());
        }
        Ok(())
    }

    fn broken_rule(&self, slot: Slot) -> Option<&'static str> {
        let first_broken = |rules: &[(bool, &'static str)]| {
            rules.iter().find(|(holds, _)| !holds).map(|(_, fault)| *fault)
        };
        let node = &self.pairs[slot];
        if node.is_leaf() {
            let entry = &self.entries[node.link() as usize];
            return first_broken(&[
                (entry.leaf == slot, "its entry points elsewhere"),
                (node.bounds().contains(Bounds::around(&entry.tight)), "its object sticks out"),
            ]);
        }
        let fitted = self.branch_over(node.link());
        let [left, right] = node.children();
        let imbalance = self.pairs[left].height().abs_diff(self.pairs[right].height());
        first_broken(&[
            (self.parent(left) == slot, "its children have another parent"),
            (node.bounds() == fitted.bounds(), "its box does not fit its children"),
            (node.height() == fitted.height(), "its height is wrong"),
            (imbalance <= MAX_IMBALANCE, "one side is too tall"),
        ])
    }
}
