//! A volume, and the grid of voxels that it stands for.

use glam::{DAffine3, DQuat, DVec3, UVec3};

use super::VoxelBox;
use crate::geometry::{Aabb, Ray};
use crate::tolerances::ROUNDING;

/// How finely a volume is divided.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Resolution {
    /// Node layers from 0 to this, at most 15. The longest side has `2^(layers + 2)` voxels.
    Layers(u8),
    /// The side of a voxel in metres, met exactly: the root cube grows and the flyable box stays.
    VoxelSize(f64),
}

/// A box in which agents may fly.
#[derive(Clone, Debug, PartialEq)]
pub struct Volume {
    /// What the designer calls it.
    pub name: String,
    /// In metres.
    pub center: DVec3,
    /// In metres, along the volume's own axes.
    pub size: DVec3,
    /// About the centre.
    pub rotation: DQuat,
    /// How finely it is divided.
    pub resolution: Resolution,
}

/// Why a [`Volume`] has no grid.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum GridError {
    /// A number is not finite, or a size is out of range.
    #[error("its centre and rotation must be finite, and each side between 1e-6 and 1e9 m")]
    Shape,
    /// More than [`Grid::MAX_LAYERS`].
    #[error("it has {0} layers; use 0 to {max}", max = Grid::MAX_LAYERS)]
    Layers(u8),
    /// The voxel size needs more than [`Grid::MAX_LAYERS`], or is not a length.
    #[error("a voxel size of {asked} m is out of range; use {smallest} m or more, up to 1e9")]
    VoxelSize {
        /// The size asked for, in metres.
        asked: f64,
        /// The smallest that this volume can have, in metres.
        smallest: f64,
    },
}

/// Where a volume's voxels lie. Voxels are cubes, counted from the volume's minimum corner.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Grid {
    center: DVec3,
    size: DVec3,
    rotation: DQuat,
    layers: u8,
    voxel_size: f64,
    extent: DVec3,
    dimensions: UVec3,
}

impl Grid {
    /// The highest layer count: 131,072 voxels a side.
    pub const MAX_LAYERS: u8 = 15;

    /// The grid of a volume.
    pub fn new(volume: &Volume) -> Result<Self, GridError> {
        if !is_valid_box(volume.center, volume.size, volume.rotation) {
            return Err(GridError::Shape);
        }
        let longest = volume.size.max_element();
        let (layers, voxel_size) = match volume.resolution {
            Resolution::Layers(layers) if layers > Self::MAX_LAYERS => {
                return Err(GridError::Layers(layers));
            }
            Resolution::Layers(layers) => (layers, longest / root_side(layers)),
            Resolution::VoxelSize(asked) => {
                let covers = |&layers: &u8| longest / asked <= root_side(layers) + ROUNDING / 2.0;
                let layers =
                    (0..=Self::MAX_LAYERS).find(covers).filter(|_| asked > 0.0 && asked <= 1e9);
                let smallest = longest / root_side(Self::MAX_LAYERS);
                (layers.ok_or(GridError::VoxelSize { asked, smallest })?, asked)
            }
        };
        let extent = volume.size / voxel_size;
        // Normalising twice can change the last bit, and a loaded file must get the same grid.
        let is_unit = (volume.rotation.length_squared() - 1.0).abs() < 1e-14;
        Ok(Self {
            center: volume.center,
            size: volume.size,
            rotation: if is_unit { volume.rotation } else { volume.rotation.normalize() },
            layers,
            voxel_size,
            extent,
            dimensions: (extent - ROUNDING).ceil().as_uvec3().max(UVec3::ONE),
        })
    }

    /// The root's layer.
    pub fn layers(&self) -> u8 {
        self.layers
    }

    /// The side of a voxel, in metres.
    pub fn voxel_size(&self) -> f64 {
        self.voxel_size
    }

    /// Voxels along each axis, counting a last one that the volume only partly covers.
    pub fn dimensions(&self) -> UVec3 {
        self.dimensions
    }

    /// The volume's size in voxels, fractions included.
    pub fn extent(&self) -> DVec3 {
        self.extent
    }

    /// The volume's centre, in metres.
    pub fn center(&self) -> DVec3 {
        self.center
    }

    /// The volume's size, in metres.
    pub fn size(&self) -> DVec3 {
        self.size
    }

    /// The volume's rotation.
    pub fn rotation(&self) -> DQuat {
        self.rotation
    }

    /// From voxel space to the world.
    pub fn to_world(&self, local: DVec3) -> DVec3 {
        self.center + self.rotation * ((local - self.extent / 2.0) * self.voxel_size)
    }

    /// From the world to voxel space.
    pub fn to_local(&self, world: DVec3) -> DVec3 {
        self.rotation.conjugate() * (world - self.center) / self.voxel_size + self.extent / 2.0
    }

    /// The point in voxel space, if it is inside the volume or on its faces.
    pub(crate) fn enter(&self, world: DVec3) -> Option<DVec3> {
        let local = self.to_local(world);
        self.holds(&Aabb::new(local, local)).then(|| local.clamp(DVec3::ZERO, self.extent))
    }

    /// Whether a box in voxel space is inside the volume.
    pub(crate) fn holds(&self, local: &Aabb) -> bool {
        (local.min.cmpge(DVec3::splat(-ROUNDING)) & local.max.cmple(self.extent + ROUNDING)).all()
    }

    /// The part of a segment in the world that is inside the volume, as fractions of its length.
    pub(crate) fn span(&self, from: DVec3, to: DVec3) -> Option<[f64; 2]> {
        let whole = Aabb::new(DVec3::ZERO, self.extent).grown(ROUNDING);
        span_within(self.to_local(from), self.to_local(to), &whole)
    }

    /// The space that some voxels fill, without what sticks out of the volume.
    pub fn clip(&self, voxels: &VoxelBox) -> Aabb {
        Aabb::new(voxels.min.as_dvec3(), voxels.max.as_dvec3().min(self.extent))
    }

    /// From another grid's voxel space to this one's.
    pub(crate) fn local_from_local(&self, other: &Self) -> DAffine3 {
        let scale = DVec3::splat(other.voxel_size);
        let about_center =
            DAffine3::from_scale_rotation_translation(scale, other.rotation, other.center);
        self.local_from_object(&about_center) * DAffine3::from_translation(-other.extent / 2.0)
    }

    /// A volume that has this very grid.
    pub(crate) fn to_volume(self, name: &str) -> Volume {
        let Self { center, size, rotation, voxel_size, .. } = self;
        Volume {
            name: name.into(),
            center,
            size,
            rotation,
            resolution: Resolution::VoxelSize(voxel_size),
        }
    }

    /// From an object's own space to voxel space. The two positions are subtracted before anything
    /// is multiplied, so a level far from the origin loses no precision.
    pub(crate) fn local_from_object(&self, object: &DAffine3) -> DAffine3 {
        let turn = DAffine3::from_quat(self.rotation.conjugate()).matrix3;
        DAffine3 {
            matrix3: turn * object.matrix3 / self.voxel_size,
            translation: self.to_local(object.translation),
        }
    }

    /// The world bounds of a box in voxel space.
    pub(crate) fn world_bounds(&self, local: &Aabb) -> Aabb {
        Aabb::from_points(local.corners().map(|corner| self.to_world(corner)))
    }

    /// The bounds in voxel space of a box in the world.
    pub(crate) fn local_bounds(&self, world: &Aabb) -> Aabb {
        Aabb::from_points(world.corners().map(|corner| self.to_local(corner)))
    }

    /// All of the volume's voxels.
    pub fn bounds(&self) -> VoxelBox {
        VoxelBox { min: UVec3::ZERO, max: self.dimensions }
    }

    /// The voxel that holds a point of the volume.
    pub(crate) fn voxel_at(&self, local: DVec3) -> UVec3 {
        local.as_uvec3().min(self.dimensions - 1)
    }
}

/// The root cube's side, in voxels.
fn root_side(layers: u8) -> f64 {
    f64::from(4u32 << layers)
}

/// Whether these numbers can be those of a volume or a zone.
pub(crate) fn is_valid_box(center: DVec3, size: DVec3, rotation: DQuat) -> bool {
    size.to_array().iter().all(|side| (1e-6..=1e9).contains(side))
        && (0.25..4.0).contains(&rotation.length_squared())
        && center.abs().cmple(DVec3::splat(1e12)).all()
}

/// The part of a segment that is in a box, as fractions of its length.
pub(crate) fn span_within(from: DVec3, to: DVec3, space: &Aabb) -> Option<[f64; 2]> {
    if space.contains_point(from) && space.contains_point(to) {
        return Some([0.0, 1.0]);
    }
    let enters = Ray::new(from, to - from).enters(space, 1.0)?;
    let leaves = 1.0 - Ray::new(to, from - to).enters(space, 1.0)?;
    Some([enters, leaves])
}
