//! Laying the tree out on paper.
//!
//! Only so many nodes fit side by side, so the top of the tree is opened level by level until the
//! width is used up, and what is left stays folded. The cost follows the paper, not the level.

use std::collections::{HashSet, VecDeque};

use super::{NodeId, NodeView, lineage};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct DiagramNode {
    pub id: NodeId,
    /// The index in [`Diagram::nodes`] of the node above.
    pub parent: Option<usize>,
    /// From the left edge, in columns.
    pub column: f32,
    /// Steps below the top of the diagram.
    pub row: u32,
    /// A branch whose children are not shown.
    pub is_folded: bool,
}

#[derive(Debug, Default)]
pub struct Diagram {
    /// Each parent comes before its children.
    pub nodes: Vec<DiagramNode>,
    pub columns: usize,
    pub rows: u32,
}

impl Diagram {
    /// The tree under `top` in about `columns` columns. The way down to each of `wanted` is always
    /// open.
    pub fn new<'a>(top: NodeView<'a>, columns: usize, wanted: &[NodeView<'a>]) -> Self {
        let ancestors = wanted.iter().flat_map(|node| lineage(*node).skip(1));
        let mut open: HashSet<NodeId> = ancestors.map(|node| node.id()).collect();
        let mut queue = VecDeque::from([top]);
        // Opening a branch adds one column.
        while open.len() + 1 < columns
            && let Some(node) = queue.pop_front()
        {
            if let Some(children) = node.children() {
                open.insert(node.id());
                queue.extend(children);
            }
        }
        let mut diagram = Self::default();
        diagram.place(top, None, 0, &open);
        diagram
    }

    /// Each end takes the next column, and a branch stands midway between its children.
    fn place(
        &mut self,
        node: NodeView<'_>,
        parent: Option<usize>,
        row: u32,
        open: &HashSet<NodeId>,
    ) -> f32 {
        let (id, index) = (node.id(), self.nodes.len());
        let children = node.children().filter(|_| open.contains(&id));
        let is_folded = children.is_none() && node.height() > 0;
        self.nodes.push(DiagramNode { id, parent, column: 0.0, row, is_folded });
        self.rows = self.rows.max(row + 1);
        let column = if let Some(children) = children {
            let [left, right] = children.map(|child| self.place(child, Some(index), row + 1, open));
            left.midpoint(right)
        } else {
            self.columns += 1;
            self.columns as f32 - 0.5
        };
        self.nodes[index].column = column;
        column
    }
}
