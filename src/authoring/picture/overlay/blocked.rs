//! The overlay of blocked voxels: the finest blocks of the pyramid that fit in the budget.

use std::collections::BinaryHeap;
use std::rc::Rc;
use std::sync::Arc;

use voxwing_runtime::svo::{Grid, Octree};

use super::builder::Part;
use super::focus::{Lens, Ranked};
use super::pyramid::Block;

/// How much less a block matters when it is out of the picture.
const UNSEEN_WEIGHT: f64 = 0.01;

/// One octree's pyramid, kept from bake to bake.
#[derive(Default)]
pub(super) struct Blocked {
    grid: Option<Grid>,
    root: Option<Rc<Block>>,
}

impl Blocked {
    /// Starts from the whole volume as one block, and keeps splitting the block whose cells look
    /// largest. Coarse cells err toward blocked, so a wall is never missing.
    pub fn build(&mut self, octree: &Octree, lens: &Lens, budget: usize) -> Part {
        let grid = octree.grid();
        self.root = Block::root(octree, self.root.as_ref().filter(|_| self.grid == Some(*grid)));
        self.grid = Some(*grid);

        let cost = |block: &Block| block.drawing(grid).triangle_count();
        let rank = |block: &Block| {
            let bounds = block.bounds(grid);
            lens.apparent_size(block.cell_size().into(), &bounds)
                * if lens.sees(&bounds) { 1.0 } else { UNSEEN_WEIGHT }
        };
        let mut part = Part::default();
        let mut open: BinaryHeap<_> = self.root.iter().map(|root| Ranked(0.0, &**root)).collect();
        let mut spent = self.root.as_deref().map_or(0, cost);
        // Trying a split means meshing its children, so stop once a few have not fitted.
        let mut misses_left = 6;
        while let Some(Ranked(_, block)) = open.pop() {
            if !block.is_exact() && misses_left > 0 {
                let after = spent - cost(block)
                    + block.children().iter().map(|child| cost(child)).sum::<usize>();
                if after <= budget {
                    spent = after;
                    open.extend(block.children().iter().map(|child| Ranked(rank(child), &**child)));
                    continue;
                }
                misses_left -= 1;
            }
            part.is_reduced |= !block.is_exact() && lens.sees(&block.bounds(grid));
            part.drawings.push(Arc::clone(block.drawing(grid)));
        }
        part
    }
}
