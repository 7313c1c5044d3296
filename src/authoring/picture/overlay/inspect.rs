//! All that there is to say about one node.

use glam::{DVec3, UVec3};
use voxwing_runtime::Navigation;
use voxwing_runtime::geometry::Aabb;
use voxwing_runtime::svo::{Grid, Link, NodeState};

use super::family;
use super::region::{Region, side_of};
use crate::picture::{Camera, Figure};

/// A node that looks smaller than this share of the picture's height cannot be read.
const LEAST_SHARE: f64 = 1.0 / 14.0;

/// Names a node by where it is, which, unlike a link, still means something after a rebake: the
/// node of this layer that holds the voxel or, if the octree stops sooner, the deepest that does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct NodeAddress {
    /// An index into the navigation's octrees.
    pub octree: usize,
    pub voxel: UVec3,
    pub layer: u8,
}

impl NodeAddress {
    /// The finest node at a point, in the finest of an agent's volumes there.
    pub fn at(navigation: &Navigation, agent: usize, point: DVec3) -> Option<Self> {
        let holds = |grid: &Grid| {
            Aabb::new(DVec3::ZERO, grid.extent()).contains_point(grid.to_local(point))
        };
        let (octree, grid) = (navigation.octrees().iter().enumerate())
            .filter(|(_, octree)| octree.agent() == agent && holds(octree.grid()))
            .map(|(index, octree)| (index, octree.grid()))
            .min_by(|a, b| a.1.voxel_size().total_cmp(&b.1.voxel_size()))?;
        let voxel = grid.to_local(point).as_uvec3().min(grid.dimensions() - 1);
        Some(Self { octree, voxel, layer: 0 })
    }

    /// This node or the nearest ancestor that looks large enough to read. So zooming in descends.
    pub fn readable(self, navigation: &Navigation, camera: &Camera) -> Self {
        let Some(grid) = navigation.octrees().get(self.octree).map(|it| it.grid()) else {
            return self;
        };
        let least = LEAST_SHARE * camera.height_at(grid.to_world(self.voxel.as_dvec3()));
        let is_readable = |&layer: &u8| f64::from(side_of(layer)) * grid.voxel_size() >= least;
        self.in_layer((self.layer..grid.layers()).find(is_readable).unwrap_or(grid.layers()))
    }

    /// Every voxel of a node gives the same address.
    pub fn in_layer(self, layer: u8) -> Self {
        Self { voxel: self.voxel / side_of(layer) * side_of(layer), layer, ..self }
    }
}

/// A node that another links to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Relative {
    /// Its index counts the nodes of the inspected region.
    pub link: Link,
    pub address: NodeAddress,
    pub state: NodeState,
    /// In the world.
    pub center: DVec3,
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
    /// Those that are inside the volume, in Morton order.
    pub children: Vec<Relative>,
    /// Toward +X, -X, +Y, -Y, +Z and -Z.
    pub neighbours: [Option<Relative>; 6],
    /// Where the arrow to each neighbour ends.
    pub arrow_tips: [Option<DVec3>; 6],
    /// Bit `x + 4y + 16z` is set where that voxel is blocked.
    pub leaf: Option<u64>,
    pub figure: Figure,
}

impl NodeReport {
    /// `None` if the address is outside this navigation.
    pub(super) fn new(navigation: &Navigation, address: NodeAddress) -> Option<Self> {
        let octree = navigation.octrees().get(address.octree)?;
        let find = |region: &Region| {
            let (layers, layer) = (&region.layers, address.layer.min(region.grid.layers()));
            std::iter::successors(layers.node_at(address.voxel), |&link| layers.node(link).parent())
                .find(|link| link.layer() >= layer)
        };
        // The node may be coarser than its address, and its region follows its own size.
        let place = address.voxel.as_dvec3() + 0.5;
        let layer = find(&Region::around(octree, place, 1, address.layer))?.layer();
        let region = Region::around(octree, place, 4, layer.saturating_sub(1));
        let (link, layers) = (find(&region)?, &region.layers);

        let relative = |link: Link| Relative {
            link,
            address: NodeAddress { voxel: layers.bounds(link).min, layer: link.layer(), ..address },
            state: layers.node(link).state(),
            center: region.center(link),
        };
        let (node, children) = (layers.node(link), layers.node(link).children().map(relative));
        let (figure, arrow_tips) = family::draw(&region, link);
        Some(Self {
            volume: octree.name().to_owned(),
            node: relative(link),
            morton: node.morton(),
            bounds: Aabb::from_center_size(DVec3::ZERO, DVec3::ONE).transformed(&region.cube(link)),
            side: region.grid.voxel_size() * f64::from(side_of(link.layer())),
            parent: node.parent().map(relative),
            children: children.filter(|child| child.state != NodeState::Outside).collect(),
            neighbours: node.neighbours().map(|neighbour| neighbour.map(relative)),
            arrow_tips,
            leaf: layers.leaf(link),
            figure,
        })
    }
}
