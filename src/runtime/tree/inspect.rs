//! A read-only view of the nodes, for tools that draw or measure the tree.

use super::node::Slot;
use super::{AabbTree, Proxy};
use crate::primitives::Aabb;

/// Running totals of the work that the tree has done to stay in shape.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Activity {
    /// Leaves that were given a new fattened box, because the old one no longer suited them.
    pub reinsertions: u64,
    /// Swaps of a node with its sibling's child.
    pub rotations: u64,
    /// Times that the tree was built afresh, because many moves at once had worn it.
    pub rebuilds: u64,
}

/// Names a node for as long as it is in the tree, wherever rotations move it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum NodeId {
    /// The leaf of the box with this id.
    Leaf(u32),
    /// A branch. Once it is gone, a new branch may be given its number.
    Branch(u32),
}

/// One node of a tree.
#[derive(Clone, Copy)]
pub struct NodeView<'a> {
    tree: &'a AabbTree,
    slot: Slot,
}

/// The nodes of an [`AabbTree`], and its upkeep.
pub trait InspectTree {
    /// The top node, unless the tree is empty.
    fn root(&self) -> Option<NodeView<'_>>;
    /// Walks down from the root, into each node for which `enter` returns true.
    fn traverse<'a>(&'a self, enter: impl FnMut(NodeView<'a>) -> bool);
    /// The work done since the tree was made.
    fn activity(&self) -> Activity;
    /// Checks every link, box and height, and describes the first rule that is broken.
    fn validate(&self) -> Result<(), String>;
}

impl InspectTree for AabbTree {
    fn root(&self) -> Option<NodeView<'_>> {
        AabbTree::root(self)
    }

    fn traverse<'a>(&'a self, enter: impl FnMut(NodeView<'a>) -> bool) {
        AabbTree::traverse(self, enter);
    }

    fn activity(&self) -> Activity {
        self.activity
    }

    fn validate(&self) -> Result<(), String> {
        AabbTree::validate(self)
    }
}

impl AabbTree {
    /// The top node, unless the tree is empty.
    pub(crate) fn root(&self) -> Option<NodeView<'_>> {
        (!self.is_empty()).then(|| self.view(Slot::ROOT))
    }

    /// The steps from the root to the deepest leaf.
    pub fn height(&self) -> u32 {
        self.root().map_or(0, |root| root.height())
    }

    /// The surface area of all branches over that of the root: about how many branches a ray
    /// through the whole scene has to open. Lower is better. This reads every node.
    pub fn cost(&self) -> f64 {
        let total = self.branch_area();
        if total > 0.0 { f64::from(total / self.pairs[Slot::ROOT].bounds().area()) } else { 0.0 }
    }

    pub(super) fn branch_area(&self) -> f32 {
        let nodes = self.pairs.iter().flat_map(|pair| &pair.0);
        nodes
            .filter(|node| !node.is_leaf())
            .map(|node| f64::from(node.bounds().area()))
            .sum::<f64>() as f32
    }

    pub(crate) fn view_of_leaf(&self, proxy: Proxy) -> Option<NodeView<'_>> {
        self.leaf_of(proxy).map(|slot| self.view(slot))
    }

    pub(crate) fn view_of_branch(&self, number: u32) -> Option<NodeView<'_>> {
        let slot = *self.parents.get(number as usize).filter(|&&slot| slot != Slot::NONE)?;
        // A freed pair still names its last parent.
        Some(self.view(slot)).filter(|node| node.id() == NodeId::Branch(number))
    }

    pub(super) fn view(&self, slot: Slot) -> NodeView<'_> {
        NodeView { tree: self, slot }
    }
}

impl NodeView<'_> {
    /// What to ask for to find this node again after the tree has changed.
    pub fn id(&self) -> NodeId {
        let branch = || NodeId::Branch(self.tree.pairs[self.slot].link());
        self.leaf().map_or_else(branch, |(id, _)| NodeId::Leaf(id))
    }

    /// The box that queries test: fattened, for a leaf.
    pub fn bounds(&self) -> Aabb {
        self.tree.pairs[self.slot].bounds().to_aabb()
    }

    /// The steps down to the deepest leaf below; 0 for a leaf.
    pub fn height(&self) -> u32 {
        self.tree.pairs[self.slot].height()
    }

    /// The branch above, unless this is the root.
    pub fn parent(&self) -> Option<Self> {
        let slot = self.tree.parent(self.slot);
        (slot != Slot::NONE).then_some(Self { slot, ..*self })
    }

    /// The children, if this is a branch.
    pub fn children(&self) -> Option<[Self; 2]> {
        let node = &self.tree.pairs[self.slot];
        (!node.is_leaf()).then(|| node.children().map(|slot| Self { slot, ..*self }))
    }

    /// The object's id and its own, tight box, if this is a leaf.
    pub fn leaf(&self) -> Option<(u32, Aabb)> {
        let node = &self.tree.pairs[self.slot];
        let entry = node.is_leaf().then(|| &self.tree.entries[node.link() as usize])?;
        Some((entry.id, entry.tight))
    }
}
