//! A dynamic tree of axis-aligned boxes: the broad phase.
//!
//! Each leaf is one object's box, and each branch the box around its two children. A query that
//! misses a branch skips all that is under it, so it tests about `log n` boxes instead of `n`.
//!
//! The chance that a query meets a box grows with the box's surface area, so a good tree is one
//! whose branches have little area in all. That sum is the *cost*, and every choice here tries to
//! lower it. One file tells each part:
//!
//! | File | What it does |
//! |---|---|
//! | `node` | How nodes are stored |
//! | `insert`, `remove` | One leaf at a time |
//! | `update` | Moving objects, and the fattened boxes that make most moves free |
//! | `rotate` | Local swaps that lower the cost and bound the height |
//! | `build` | A whole tree at once |
//! | `query`, `pairs` | Box, ray and frustum queries; all overlapping pairs |
//! | `inspect`, `validate` | Looking inside, for tools and tests |

mod build;
mod insert;
mod inspect;
mod node;
mod pairs;
mod query;
mod remove;
mod rotate;
mod update;
mod validate;

pub use inspect::{Activity, InspectTree, NodeId, NodeView};

use crate::primitives::Aabb;
use node::{Siblings, Slot};

/// Boxes with ids, arranged so that those in a region are found quickly, while they move.
///
/// Queries answer for the boxes exactly as they were given; the fattened boxes are the tree's own affair.
///
/// ```
/// use glam::DVec3;
/// use voxwing_runtime::{collision::AabbTree, geometry::Aabb};
///
/// let cube_at = |x| Aabb::from_center_size(DVec3::X * x, DVec3::ONE);
/// let mut tree = AabbTree::new();
/// let drone = tree.insert(cube_at(0.0), 7);
/// tree.insert(cube_at(20.0), 8);
/// tree.update(drone, cube_at(5.0), DVec3::ZERO);
///
/// let mut found = Vec::new();
/// tree.query_box(&cube_at(4.5), |id| found.push(id));
/// assert_eq!(found, [7]);
/// ```
#[derive(Clone, Debug)]
pub struct AabbTree {
    /// The pool of nodes. The first pair holds only the root.
    pairs: Vec<Siblings>,
    /// The parent of each pair.
    parents: Vec<Slot>,
    free_pairs: Vec<u32>,
    /// The pool of objects, which a `Proxy` indexes.
    entries: Vec<Entry>,
    free_entries: Vec<u32>,
    margin: f64,
    /// The least area that the branches have had in all since the tree was last built whole.
    settled_area: f32,
    activity: Activity,
}

/// The tree's handle to one box, good until that box is removed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Proxy(u32);

/// What the tree knows of one object.
#[derive(Clone, Debug)]
struct Entry {
    tight: Aabb,
    id: u32,
    /// Where its leaf is at present; `Slot::NONE` once it is removed.
    leaf: Slot,
}

impl AabbTree {
    /// An empty tree that fattens boxes by 0.1 m.
    pub fn new() -> Self {
        Self::with_margin(0.1)
    }

    /// An empty tree that fattens boxes by `margin` metres. Use 0 if nothing will move.
    pub fn with_margin(margin: f64) -> Self {
        Self {
            pairs: vec![Siblings::default()],
            parents: vec![Slot::NONE],
            free_pairs: Vec::new(),
            entries: Vec::new(),
            free_entries: Vec::new(),
            margin: margin.max(0.0),
            settled_area: 0.0,
            activity: Activity::default(),
        }
    }

    /// The number of boxes.
    pub fn len(&self) -> usize {
        self.entries.len() - self.free_entries.len()
    }

    /// Whether there are no boxes.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The leaf of a proxy, unless it has been removed.
    fn leaf_of(&self, proxy: Proxy) -> Option<Slot> {
        let leaf = self.entries.get(proxy.0 as usize)?.leaf;
        (leaf != Slot::NONE).then_some(leaf)
    }

    fn add_entry(&mut self, tight: Aabb, id: u32) -> Proxy {
        let entry = Entry { tight, id, leaf: Slot::NONE };
        if let Some(index) = self.free_entries.pop() {
            self.entries[index as usize] = entry;
            return Proxy(index);
        }
        self.entries.push(entry);
        Proxy(self.entries.len() as u32 - 1)
    }
}

impl Default for AabbTree {
    fn default() -> Self {
        Self::new()
    }
}
