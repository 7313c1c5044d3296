//! All that there is to say about one node, and its picture in the level.

use std::sync::Arc;

use glam::{DAffine3, DVec3, UVec3};
use voxwing_runtime::Navigation;
use voxwing_runtime::geometry::Aabb;
use voxwing_runtime::svo::{Grid, Link, NodeState, Octree, VoxelBox};

use super::nodes::{COARSER_LINK_COLOR, LINK_COLOR, center_of, outline_boxes};
use super::pyramid::BLOCKED_COLOR;
use super::{Color, Drawing, unit_cube_onto};

/// Names a node by where it is, which, unlike a link, still means something after a rebake: the
/// node of this layer that holds the voxel or, if the octree stops sooner, the deepest that does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct NodeAddress {
    /// An index into the navigation's octrees.
    pub octree: usize,
    pub voxel: UVec3,
    pub layer: u8,
}

/// A node that another links to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Relative {
    pub link: Link,
    pub address: NodeAddress,
    pub state: NodeState,
}

#[derive(Clone, Debug)]
pub struct NodeReport {
    pub volume: String,
    pub node: Relative,
    pub morton: u64,
    /// The world box round the node's part of the volume.
    pub bounds: Aabb,
    /// The side of the whole node, in metres.
    pub side: f64,
    pub parent: Option<Relative>,
    pub first_child: Option<Relative>,
    /// Toward +X, -X, +Y, -Y, +Z and -Z.
    pub neighbours: [Option<Relative>; 6],
    /// Bit `x + 4y + 16z` is set where that voxel is blocked.
    pub leaf: Option<u64>,
    /// The node's box, and an arrow to each neighbour.
    pub outline: Arc<Drawing>,
    /// The neighbours' boxes, and a leaf's blocked voxels.
    pub surroundings: Arc<Drawing>,
}

impl NodeReport {
    /// `None` if the address is outside this navigation.
    pub(super) fn new(navigation: &Navigation, address: NodeAddress) -> Option<Self> {
        let octree = navigation.octrees().get(address.octree)?;
        let (layers, grid) = (octree.layers(), octree.grid());
        let ancestors = std::iter::successors(layers.node_at(address.voxel), |&link| {
            layers.node(link).parent()
        });
        let link =
            ancestors.into_iter().find(|link| link.layer() >= address.layer.min(grid.layers()))?;
        let relative = |link: Link| Relative {
            link,
            address: NodeAddress { voxel: layers.bounds(link).min, layer: link.layer(), ..address },
            state: layers.node(link).state(),
        };
        let node = layers.node(link);
        let (outline, surroundings) = draw(octree, link);
        Some(Self {
            volume: octree.name().to_owned(),
            node: relative(link),
            morton: node.morton(),
            bounds: layers.bounds(link).to_aabb().transformed(&to_world(grid)),
            side: grid.voxel_size() * f64::from(4_u32 << link.layer()),
            parent: node.parent().map(relative),
            first_child: node.first_child().map(relative),
            neighbours: node.neighbours().map(|neighbour| neighbour.map(relative)),
            leaf: layers.leaf(link),
            outline: Arc::new(outline),
            surroundings: Arc::new(surroundings),
        })
    }
}

fn draw(octree: &Octree, link: Link) -> (Drawing, Drawing) {
    let (layers, grid) = (octree.layers(), octree.grid());
    let (mut outline, mut surroundings) = (Drawing::default(), Drawing::default());
    let bounds = layers.bounds(link);
    for neighbour in layers.node(link).neighbours().into_iter().flatten() {
        let color = if neighbour.layer() > link.layer() { COARSER_LINK_COLOR } else { LINK_COLOR };
        outline.arrow(center_of(layers, grid, link), center_of(layers, grid, neighbour), color);
        outline_boxes(
            [layers.bounds(neighbour)].into_iter(),
            grid,
            color.alpha(0.5),
            &mut surroundings,
        );
    }
    outline_boxes([bounds].into_iter(), grid, Color::YELLOW, &mut outline);

    let leaf = layers.leaf(link).unwrap_or(0);
    for bit in (0..64).filter(|bit| leaf >> bit & 1 == 1) {
        let min = bounds.min + UVec3::new(bit % 4, bit / 4 % 4, bit / 16);
        let cube = unit_cube_onto(&VoxelBox { min, max: min + 1 }.to_aabb().grown(-0.06));
        surroundings.filled_box(&(to_world(grid) * cube), BLOCKED_COLOR);
    }
    (outline, surroundings)
}

fn to_world(grid: &Grid) -> DAffine3 {
    DAffine3::from_scale_rotation_translation(
        DVec3::splat(grid.voxel_size()),
        grid.rotation(),
        grid.to_world(DVec3::ZERO),
    )
}
