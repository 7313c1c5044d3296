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
pub fn objects_under(node: NodeView<'_>) -> Vec<ObjectId> {
    let (mut objects, mut stack) = (Vec::new(), vec![node]);
    while let Some(node) = stack.pop() {
        objects.extend(node.leaf().map(|(id, _)| ObjectId::from_index(id)));
        stack.extend(node.children().into_iter().flatten().rev());
    }
    objects
}
