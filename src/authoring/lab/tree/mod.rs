//! The AABB tree made visible: one object's ancestors, all its boxes, its shape,
//! its health, and the path of a query.

mod ancestry;
mod boxes;
mod diagram;
mod health;
mod probe;

pub use ancestry::{Ancestry, Reinsertion};
pub use boxes::{BoxFilter, draw_node, whole_tree};
pub use diagram::{Diagram, DiagramNode};
pub use health::{Health, Sample};
pub use probe::{Probe, ProbeKind, Trace, Verdict};
pub use voxwing_runtime::collision::inspect::{NodeId, NodeView};

use crate::document::ObjectId;

/// A node and then each of its ancestors, up to the root.
pub fn lineage(node: NodeView<'_>) -> impl Iterator<Item = NodeView<'_>> {
    std::iter::successors(Some(node), NodeView::parent)
}

/// The objects under a node, from left to right.
pub fn objects_under(node: NodeView<'_>) -> impl Iterator<Item = ObjectId> {
    let mut stack = vec![node];
    let nodes = std::iter::from_fn(move || {
        stack.pop().inspect(|node| stack.extend(node.children().into_iter().flatten().rev()))
    });
    nodes.filter_map(|node| node.leaf()).map(|(id, _)| ObjectId::from_index(id))
}
