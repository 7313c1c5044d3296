//! The octree as flat, Morton-ordered arrays of linked nodes.

use glam::UVec3;
use rayon::prelude::*;

use super::{Cube, Grid, Link, Node, NodeState, Subtree, VoxelBox, morton};

/// One array of nodes for each layer, from 0 (4 voxels a side) to the root.
#[derive(Debug, PartialEq)]
pub struct Layers {
    grid: Grid,
    layers: Vec<Vec<Node>>,
    leaves: Vec<u64>,
}

/// A mixed node, and what is known of its eight children before they are made.
struct Family<'a> {
    /// The parent's index in its layer.
    parent: u32,
    tree: &'a Subtree,
    cube: Cube,
    states: [NodeState; 8],
}

impl<'a> Family<'a> {
    fn new(grid: &Grid, parent: u32, tree: &'a Subtree, cube: Cube) -> Self {
        let states =
            std::array::from_fn(|octant| content(grid, tree.child(octant), cube.child(octant)).0);
        Self { parent, tree, cube, states }
    }

    fn mixed_octants(&self) -> impl Iterator<Item = usize> {
        (0..8).filter(|&octant| self.states[octant] == NodeState::Mixed)
    }
}

/// The state of the node at `cube`, which lies in `tree`, and its leaf if it has one.
#[inline]
fn content(grid: &Grid, tree: &Subtree, cube: Cube) -> (NodeState, u64) {
    match tree {
        _ if cube.corner.cmpge(grid.dimensions()).any() => (NodeState::Outside, 0),
        Subtree::Outside => (NodeState::Outside, 0),
        Subtree::Free => (NodeState::Free, 0),
        Subtree::Blocked => (NodeState::Blocked, 0),
        Subtree::Split(_) => (NodeState::Mixed, 0),
        Subtree::Chunk(chunk) => chunk.node(cube.layer, cube.corner),
    }
}

/// The nodes of one layer, linked, from the families of the layer above.
///
/// No search is needed: a node's neighbour is its mirror image on that axis, either among its own
/// siblings or among the children of its parent's neighbour. Where that has no children, it is
/// itself the coarser neighbour.
fn children(layer: u8, parents: &[Node], families: &[Family]) -> Vec<Node> {
    let enterable = |family: usize, octant: usize| match families[family].states[octant] {
        NodeState::Free | NodeState::Mixed => Link::new(layer, (8 * family + octant) as u32, 0),
        _ => Link::NONE,
    };
    // The children of the layer's mixed nodes, or their leaves, come in the order of those nodes.
    let mixed_before: Vec<u32> = (families.iter())
        .scan(0, |sum, family| {
            Some(std::mem::replace(sum, *sum + family.mixed_octants().count() as u32))
        })
        .collect();
    let eights =
        families.par_iter().zip(mixed_before).enumerate().map(|(index, (family, mut rank))| {
            let parent = &parents[family.parent as usize];
            let cousins = parent.neighbours.map(|beside| {
                let uncle =
                    (beside.layer() == layer + 1).then(|| &parents[beside.index() as usize])?;
                Some(uncle.first_child()?.index() as usize / 8)
            });
            std::array::from_fn(|octant| {
                let state = family.states[octant];
                let mut node = Node::new(morton::child(parent.morton, octant), state, layer, rank);
                rank += u32::from(state == NodeState::Mixed);
                node.parent = Link::new(layer + 1, family.parent, 0);
                for side in (0..6).filter(|_| state != NodeState::Outside) {
                    let (axis_bit, toward_plus) = (1 << (side / 2), side % 2 == 0);
                    let is_sibling = (octant & axis_bit == 0) == toward_plus;
                    node.neighbours[side] =
                        match if is_sibling { Some(index) } else { cousins[side] } {
                            Some(family) => enterable(family, octant ^ axis_bit),
                            None => parent.neighbours[side],
                        };
                }
                node
            })
        });
    eights.collect::<Vec<[Node; 8]>>().into_flattened()
}

impl Layers {
    /// Builds from the root down. Children come in their parents' order, eight at a time, and that
    /// is Morton order.
    pub(super) fn new(grid: &Grid, tree: &Subtree) -> Self {
        let root = Cube { corner: UVec3::ZERO, layer: grid.layers() };
        let state = content(grid, tree, root).0;
        let mut layers = vec![vec![Node::new(0, state, root.layer, 0)]];
        let mut mixed = if state == NodeState::Mixed { vec![(0, tree, root)] } else { Vec::new() };
        for layer in (0..root.layer).rev() {
            let family = |&(parent, tree, cube)| Family::new(grid, parent, tree, cube);
            let families: Vec<Family> = mixed.par_iter().map(family).collect();
            layers.push(children(layer, &layers[layers.len() - 1], &families));
            mixed.clear();
            for (first, family) in (0..).step_by(8).zip(&families) {
                mixed.extend(family.mixed_octants().map(|octant| {
                    (first + octant as u32, family.tree.child(octant), family.cube.child(octant))
                }));
            }
        }
        layers.reverse();
        let leaves = mixed.par_iter().map(|&(_, tree, cube)| content(grid, tree, cube).1).collect();
        Self { grid: *grid, layers, leaves }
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
        (link.layer() == 0 && node.state == NodeState::Mixed)
            .then(|| self.leaves[node.leaf as usize])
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

    pub(super) fn memory_bytes(&self) -> usize {
        self.layers.iter().map(|nodes| size_of_val(&**nodes)).sum::<usize>()
            + size_of_val(&*self.leaves)
    }
}
