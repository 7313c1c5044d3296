//! The octree as flat, Morton-ordered arrays of linked nodes.

use glam::UVec3;

use super::{Cube, Grid, Link, Node, NodeCounts, NodeState, Subtree, VoxelBox, morton};

/// One array of nodes for each layer, from 0 (4 voxels a side) to the root.
#[derive(Debug, PartialEq)]
pub struct Layers {
    grid: Grid,
    layers: Vec<Vec<Node>>,
    leaves: Vec<u64>,
}

impl Layers {
    pub(super) fn new(grid: &Grid, tree: &Subtree, counts: &NodeCounts) -> Self {
        let top = grid.layers();
        let mut layers = Self {
            grid: *grid,
            layers: (0..=top)
                .map(|layer| Vec::with_capacity(counts.nodes(layer, top) as usize))
                .collect(),
            leaves: Vec::with_capacity(counts.mixed[0] as usize),
        };
        layers.add(tree, Cube { corner: UVec3::ZERO, layer: top }, 0, Link::NONE);
        (0..top).rev().for_each(|layer| layers.link(layer));
        layers
    }

    /// Appends a node and all below it. Depth-first order is Morton order within each layer, and it
    /// keeps siblings adjacent: what is appended between them goes to lower layers.
    fn add(&mut self, tree: &Subtree, cube: Cube, morton: u64, parent: Link) {
        let (state, leaf) = match tree {
            _ if cube.corner.cmpge(self.grid.dimensions()).any() => (NodeState::Outside, 0),
            Subtree::Outside => (NodeState::Outside, 0),
            Subtree::Free => (NodeState::Free, 0),
            Subtree::Blocked => (NodeState::Blocked, 0),
            Subtree::Split(_) => (NodeState::Mixed, 0),
            Subtree::Chunk(chunk) => chunk.node(cube.layer, cube.corner),
        };
        let link = self.next_link(cube.layer);
        let has_children = state == NodeState::Mixed && cube.layer > 0;
        let first_child = if has_children { self.next_link(cube.layer - 1) } else { Link::NONE };
        self.layers[usize::from(cube.layer)].push(Node {
            morton,
            parent,
            first_child,
            neighbours: [Link::NONE; 6],
            leaf: self.leaves.len() as u32,
            state,
        });
        if has_children {
            for octant in 0..8 {
                self.add(
                    tree.child(octant),
                    cube.child(octant),
                    morton::child(morton, octant),
                    link,
                );
            }
        } else if state == NodeState::Mixed {
            self.leaves.push(leaf);
        }
    }

    fn next_link(&self, layer: u8) -> Link {
        Link::new(layer, self.nodes(layer).len() as u32, 0)
    }

    /// Links a layer, given the one above. No search is needed: a node's neighbour is its mirror
    /// image on that axis, either among its own siblings or among the children of its parent's
    /// neighbour. Where that has no children, it is itself the coarser neighbour.
    fn link(&mut self, layer: u8) {
        let (below, above) = self.layers.split_at_mut(usize::from(layer) + 1);
        let (nodes, parents) = (&mut below[usize::from(layer)], &above[0]);
        let enterable: Vec<bool> = nodes
            .iter()
            .map(|node| matches!(node.state, NodeState::Free | NodeState::Mixed))
            .collect();
        let child = |first: Link, octant: usize| {
            let link = first.sibling(octant);
            if enterable[link.index() as usize] { link } else { Link::NONE }
        };
        let families = parents.iter().filter(|parent| parent.state == NodeState::Mixed);
        for (parent, children) in families.zip(nodes.as_chunks_mut::<8>().0) {
            for (side, &beside) in parent.neighbours.iter().enumerate() {
                let same_layer = beside.layer() == layer + 1;
                let cousins =
                    same_layer.then(|| parents[beside.index() as usize].first_child()).flatten();
                let (axis_bit, toward_plus) = (1 << (side / 2), side % 2 == 0);
                for (octant, node) in children.iter_mut().enumerate() {
                    node.neighbours[side] = if node.state == NodeState::Outside {
                        Link::NONE
                    } else if (octant & axis_bit == 0) == toward_plus {
                        child(parent.first_child, octant ^ axis_bit)
                    } else {
                        cousins.map_or(beside, |first| child(first, octant ^ axis_bit))
                    };
                }
            }
        }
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
