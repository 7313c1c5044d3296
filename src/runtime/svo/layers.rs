//! The octree as flat, Morton-ordered arrays of linked nodes.

use glam::UVec3;

use super::{Cube, Grid, Link, Node, NodeState, Subtree, VoxelBox, morton};

/// One array of nodes for each layer, from 0 (4 voxels a side) to the root.
#[derive(Debug, PartialEq)]
pub struct Layers {
    grid: Grid,
    layers: Vec<Vec<Node>>,
    is_whole: bool,
}

/// A mixed node that is yet to be given its children.
struct Parent<'a> {
    link: Link,
    cube: Cube,
    /// The smallest subtree that holds it.
    tree: &'a Subtree,
}

/// The state of the node at `cube`, which lies in `tree`, and its leaf if it has one.
fn content(grid: &Grid, tree: &Subtree, cube: Cube) -> (NodeState, u64) {
    match tree {
        _ if cube.corner.cmpge(grid.dimensions()).any() => (NodeState::Outside, 0),
        Subtree::Outside => (NodeState::Outside, 0),
        Subtree::Free => (NodeState::Free, 0),
        Subtree::Blocked | Subtree::Stored(_) => (NodeState::Blocked, 0),
        Subtree::Split(_) => (NodeState::Mixed, 0),
        Subtree::Chunk(chunk) => chunk.node(cube.layer, cube.corner),
    }
}

impl Layers {
    /// Builds from the root down, opening the mixed nodes that overlap `region`.
    pub(crate) fn new(grid: &Grid, tree: &Subtree, region: &VoxelBox) -> Self {
        Self::down_to(grid, tree, region, 0)
    }

    /// The same, with no layer finer than `finest`.
    pub(crate) fn down_to(grid: &Grid, tree: &Subtree, region: &VoxelBox, finest: u8) -> Self {
        let layers = vec![Vec::new(); usize::from(grid.layers()) + 1];
        let mut built = Self { grid: *grid, layers, is_whole: true };
        let root = Cube { corner: UVec3::ZERO, layer: grid.layers() };
        let mut parents = Vec::from_iter(built.add(root, tree, 0, Link::NONE));
        for layer in (finest..root.layer).rev() {
            let mixed = parents.len();
            parents.retain(|it| it.cube.clipped(grid).is_some_and(|it| it.overlaps(region)));
            parents.truncate(Link::MAX_NODES as usize / 8);
            built.is_whole &= parents.len() == mixed;
            parents = built.add_children(&parents);
            built.link(layer);
        }
        built.is_whole &= finest == 0 || parents.is_empty();
        built
    }

    /// Appends a node to its layer, and returns it if it is mixed.
    fn add<'a>(
        &mut self,
        cube: Cube,
        tree: &'a Subtree,
        morton: u64,
        parent: Link,
    ) -> Option<Parent<'a>> {
        let (state, leaf) = content(&self.grid, tree, cube);
        let nodes = &mut self.layers[usize::from(cube.layer)];
        let link = Link::new(cube.layer, nodes.len() as u32, 0);
        nodes.push(Node::new(morton, state, parent, leaf));
        (state == NodeState::Mixed).then_some(Parent { link, cube, tree })
    }

    /// Gives each parent its children, and returns those that are mixed. Children come in their
    /// parents' order, eight at a time, and that is Morton order.
    fn add_children<'a>(&mut self, parents: &[Parent<'a>]) -> Vec<Parent<'a>> {
        let mut mixed = Vec::new();
        for (first, &Parent { link, cube, tree }) in (0..).step_by(8).zip(parents) {
            let parent = &mut self.layers[usize::from(link.layer())][link.index() as usize];
            parent.first_child = Link::new(cube.layer - 1, first, 0);
            let code = parent.morton;
            for octant in 0..8 {
                let code = morton::child(code, octant);
                mixed.extend(self.add(cube.child(octant), tree.child(octant), code, link));
            }
        }
        mixed
    }

    /// Links the nodes of a layer, once the layer above is linked.
    fn link(&mut self, layer: u8) {
        for index in 0..self.nodes(layer).len() {
            let node = self.nodes(layer)[index];
            if node.state != NodeState::Outside {
                let neighbours = std::array::from_fn(|side| self.neighbour(&node, side));
                self.layers[usize::from(layer)][index].neighbours =
                    neighbours.map(|link| link.unwrap_or(Link::NONE));
            }
        }
    }

    /// The node beside one, toward +X, −X, +Y, −Y, +Z or −Z.
    ///
    /// No search is needed. The neighbour is the node's mirror image on that axis, and only its
    /// parent is in question:
    ///
    /// ```text
    ///     parent     parent's neighbour
    ///   +---+---+    +---+---+
    ///   | 0 > 1 >    > 0 | 1 |      Toward +X, octant 0 finds octant 1 of its own parent,
    ///   +---+---+    +---+---+      and octant 1 finds octant 0 of its parent's neighbour.
    /// ```
    fn neighbour(&self, node: &Node, side: usize) -> Option<Link> {
        let (octant, axis_bit) = (node.morton as usize % 8, 1 << (side / 2));
        let (is_lower_half, is_upward) = (octant & axis_bit == 0, side.is_multiple_of(2));
        let its_parent = if is_lower_half == is_upward {
            node.parent
        } else {
            self.node(node.parent).neighbours()[side]?
        };
        let Some(first_child) = self.node(its_parent).first_child() else {
            // Nothing there is as fine as this node, so the link is to the coarser one.
            return Some(its_parent);
        };
        debug_assert_eq!(its_parent.layer(), node.parent.layer(), "a coarser link ends the tree");
        let mirrored = first_child.sibling(octant ^ axis_bit);
        matches!(self.node(mirrored).state, NodeState::Free | NodeState::Mixed).then_some(mirrored)
    }

    /// Whether every mixed node above layer 0 has its children. One is left closed if it is outside
    /// the region that was asked for, or if a layer would have more nodes than a link can index.
    pub fn is_whole(&self) -> bool {
        self.is_whole
    }

    /// The nodes of a layer, in Morton order; none for a layer above the root's.
    pub fn nodes(&self, layer: u8) -> &[Node] {
        self.layers.get(usize::from(layer)).map_or(&[], Vec::as_slice)
    }

    /// The one node of the top layer.
    pub fn root(&self) -> Link {
        Link::new(self.grid.layers(), 0, 0)
    }

    /// The node that a link points to.
    ///
    /// # Panics
    /// If the link is from another bake and is out of range here.
    pub fn node(&self, link: Link) -> &Node {
        &self.nodes(link.layer())[link.index() as usize]
    }

    /// The 4 × 4 × 4 voxels of a mixed node of layer 0, with bit `x + 4y + 16z` set where blocked.
    pub fn leaf(&self, link: Link) -> Option<u64> {
        let node = self.node(link);
        (link.layer() == 0 && node.state == NodeState::Mixed).then_some(node.leaf)
    }

    /// A node's voxels, clipped to the volume: none for a node that is outside.
    pub fn bounds(&self, link: Link) -> VoxelBox {
        let corner = morton::decode(self.node(link).morton) * (4 << link.layer());
        let clipped = Cube { corner, layer: link.layer() }.clipped(&self.grid);
        clipped.unwrap_or(VoxelBox { min: corner, max: corner })
    }

    /// The deepest node that holds a voxel; `None` outside the volume.
    pub fn node_at(&self, voxel: UVec3) -> Option<Link> {
        let mut link = self.grid.bounds().contains(voxel).then(|| self.root())?;
        while let Some(first) = self.node(link).first_child() {
            link = first.sibling(Cube::octant(link.layer(), voxel));
        }
        Some(link)
    }

    pub(crate) fn memory_bytes(&self) -> usize {
        self.layers.iter().map(|nodes| size_of_val(&**nodes)).sum()
    }
}
