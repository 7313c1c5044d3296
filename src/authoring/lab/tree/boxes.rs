//! The tree's boxes as lines in the level.

use std::collections::VecDeque;

use voxwing_runtime::collision::AabbTree;

use super::NodeView;
use crate::overlay::{Color, Drawing, unit_cube_onto};

/// More boxes than this are fog to the eye, and slow to build on every frame of a drag.
const MOST_BOXES: usize = 1500;

/// Which boxes are drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BoxFilter {
    /// One depth alone, where the root is 0, with the leaves that end above it: a cut through
    /// the tree that holds every object once. `None` for all depths.
    pub depth: Option<u32>,
    pub branches: bool,
    /// The boxes that the leaves hold, with their room to move.
    pub fattened: bool,
    /// The objects' own boxes.
    pub tight: bool,
}

impl Default for BoxFilter {
    fn default() -> Self {
        Self { depth: None, branches: true, fattened: true, tight: false }
    }
}

#[derive(Default)]
pub struct TreeBoxes {
    pub drawing: Drawing,
    /// Whether the deepest boxes were left out to keep to the budget.
    pub is_cut_short: bool,
}

impl TreeBoxes {
    pub const TIGHT: Color = Color::PURPLE;

    pub fn new(tree: &AabbTree, filter: BoxFilter) -> Self {
        let mut drawing = Drawing::default();
        let mut queue = VecDeque::from_iter(tree.root().map(|root| (root, 0)));
        while drawing.line_count() < MOST_BOXES * 12
            && let Some((node, depth)) = queue.pop_front()
        {
            let color = depth_color(depth, tree.height());
            if let Some((_, tight)) = node.leaf() {
                if filter.fattened {
                    drawing.aabb(&node.bounds(), color);
                }
                if filter.tight {
                    drawing.aabb(&tight, Self::TIGHT);
                }
            } else if filter.branches && filter.depth.is_none_or(|wanted| wanted == depth) {
                // Outer boxes share faces with inner ones. A sliver more for each level of height
                // lets both colours be seen.
                let sliver = node.bounds().size().max_element() * 4e-4 * f64::from(node.height());
                drawing.aabb(&node.bounds().grown(sliver), color);
            }
            if filter.depth != Some(depth) {
                queue.extend(node.children().into_iter().flatten().map(|child| (child, depth + 1)));
            }
        }
        Self { drawing, is_cut_short: !queue.is_empty() }
    }
}

/// The colour of a depth in a tree of some height.
pub fn depth_color(depth: u32, height: u32) -> Color {
    Color::ramp(depth as f32 / height.max(1) as f32)
}

/// One node standing out: its box, and the own box of each object under it.
pub fn draw_node(node: NodeView<'_>, color: Color) -> Drawing {
    let mut drawing = Drawing::default();
    drawing.aabb(&node.bounds(), color);
    let mut stack = vec![node];
    while drawing.triangle_count() < MOST_BOXES * 12
        && let Some(node) = stack.pop()
    {
        if let Some((_, tight)) = node.leaf() {
            // Clear of the object's own faces, with which it would flicker.
            let shell = tight.grown(tight.size().min_element() * 0.01 + 0.005);
            drawing.filled_box(&unit_cube_onto(&shell), color.alpha(0.3));
        }
        stack.extend(node.children().into_iter().flatten());
    }
    drawing
}
