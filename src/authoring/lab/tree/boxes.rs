//! The tree's boxes as lines in the level.

use std::collections::VecDeque;

use voxwing_runtime::collision::AabbTree;
use voxwing_runtime::collision::inspect::InspectTree;

use super::NodeView;
use super::ancestry::set_off;
use crate::picture::{Color, Drawing, Figure, Mark, Style, palette, unit_cube_onto};

/// More boxes than this are fog to the eye, and slow to build on every frame of a drag.
const MOST_BOXES: usize = 1500;
const TIGHT: Color = Color::WHITE;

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

/// The whole tree from the root down, for as long as the budget lasts.
pub fn whole_tree(tree: &AabbTree, filter: BoxFilter) -> Figure {
    let mut drawing = Drawing::default();
    let mut queue = VecDeque::from_iter(tree.root().map(|root| (root, 0)));
    while drawing.line_count() < MOST_BOXES * 12
        && let Some((node, depth)) = queue.pop_front()
    {
        let color = palette::depth(depth, tree.height());
        if let Some((_, tight)) = node.leaf() {
            if filter.fattened {
                drawing.aabb(&node.bounds(), color);
            }
            if filter.tight {
                drawing.aabb(&tight, TIGHT);
            }
        } else if filter.branches && filter.depth.is_none_or(|wanted| wanted == depth) {
            drawing.aabb(&set_off(node), color);
        }
        if filter.depth != Some(depth) {
            queue.extend(node.children().into_iter().flatten().map(|child| (child, depth + 1)));
        }
    }

    let mut figure = Figure { is_reduced: !queue.is_empty(), ..Figure::debug("AABB tree") };
    if figure.is_reduced {
        figure.caption = "There are too many boxes, so the deepest are left out.".to_owned();
    }
    let depths = 0..=filter.depth.unwrap_or(tree.height());
    let colors = depths.map(|depth| (palette::depth(depth, tree.height()), depth));
    figure.key(Mark::Scale(colors.collect()), "depth");
    if filter.tight {
        figure.key(Mark::Outline(TIGHT), "tight");
    }
    figure.draw(drawing, Style::X_RAY.width(if filter.depth.is_some() { 2.0 } else { 1.0 }));
    figure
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
