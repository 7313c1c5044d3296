//! How the tree has fared over the last frames.

use std::collections::VecDeque;

use voxwing_runtime::collision::inspect::{Activity, InspectTree};

use crate::document::{Document, Revision};

/// The tree after one frame, and the work that it did in that frame.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sample {
    pub height: u32,
    /// The area of all branches over that of the root.
    pub cost: f64,
    pub reinsertions: u64,
    pub rotations: u64,
}

#[derive(Default)]
pub struct Health {
    revision: Revision,
    totals: Activity,
    samples: VecDeque<Sample>,
}

impl Health {
    /// How many frames are remembered.
    pub const FRAMES: usize = 120;

    /// Adds a sample if an object has changed. Still frames would only push the others out.
    pub fn update(&mut self, document: &Document) {
        let (changes, tree) = (document.changes_since(self.revision), document.world().tree());
        self.revision = document.revision();
        if changes.everything {
            self.samples.clear();
            self.totals = tree.activity();
        } else if changes.objects.is_empty() {
            return;
        }
        let before = std::mem::replace(&mut self.totals, tree.activity());
        if self.samples.len() == Self::FRAMES {
            self.samples.pop_front();
        }
        self.samples.push_back(Sample {
            height: tree.height(),
            cost: tree.cost(),
            reinsertions: self.totals.reinsertions - before.reinsertions,
            rotations: self.totals.rotations - before.rotations,
        });
    }

    /// Oldest first.
    pub fn samples(&self) -> &VecDeque<Sample> {
        &self.samples
    }
}
