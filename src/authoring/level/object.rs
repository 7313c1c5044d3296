//! Objects: the obstacles and scenery of a level.

use std::path::{Path, PathBuf};

use glam::DVec3;
use serde::{Deserialize, Serialize};
use voxwing_runtime::Obstacle;
use voxwing_runtime::geometry::{Collider, Transform, rotation_from_degrees};

use super::numbers::{any, is_default, not_zero};
use super::written::{Shape, color, text_or_none};
use super::{Comments, Track};
use crate::import::ImportOptions;

/// A shape placed in the level: scaled, then rotated, then moved.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Object {
    pub name: String,
    pub shape: ShapeSpec,
    #[serde(default, skip_serializing_if = "is_default", with = "any")]
    pub position: DVec3,
    /// Degrees.
    #[serde(default, skip_serializing_if = "is_default", with = "any")]
    pub rotation: DVec3,
    /// Never zero on any axis; a negative factor mirrors.
    #[serde(default = "unscaled", skip_serializing_if = "is_unscaled", with = "not_zero")]
    pub scale: DVec3,
    #[serde(default, skip_serializing_if = "is_default")]
    pub navigation: Role,
    /// For an opening, the names of the only objects that it cuts. With none, it cuts all.
    #[serde(default, skip_serializing_if = "is_default")]
    pub cuts: Vec<String>,
    /// The path of its group, such as "hangar/east room"; empty for none.
    #[serde(default, skip_serializing_if = "is_default", deserialize_with = "text_or_none")]
    pub group: String,
    /// sRGB; `None` leaves the choice to the theme.
    #[serde(default, skip_serializing_if = "is_default", with = "color")]
    pub color: Option<[u8; 3]>,
    /// Not drawn and not picked, but baked as ever.
    #[serde(default, skip_serializing_if = "is_default")]
    pub hidden: bool,
    /// Safe from being picked or moved in the viewport.
    #[serde(default, skip_serializing_if = "is_default")]
    pub locked: bool,
    /// Metres a second, while playing.
    #[serde(default, skip_serializing_if = "is_default", with = "any")]
    pub velocity: DVec3,
    /// Degrees a second about each world axis: while playing, and always if it is `Moving`.
    #[serde(default, skip_serializing_if = "is_default", with = "any")]
    pub spin: DVec3,
    /// What a moving object turns about, as an offset from its position along the world's axes.
    #[serde(default, skip_serializing_if = "is_default", with = "any")]
    pub pivot: DVec3,
    #[serde(default, skip_serializing_if = "is_default")]
    pub track: Option<Track>,
    #[serde(skip)]
    pub comments: Comments,
}

fn unscaled() -> DVec3 {
    DVec3::ONE
}

fn is_unscaled(scale: &DVec3) -> bool {
    *scale == unscaled()
}

impl Object {
    /// An object at the origin with every other field at its default.
    pub fn new(name: impl Into<String>, shape: ShapeSpec) -> Self {
        Self {
            name: name.into(),
            shape,
            position: DVec3::ZERO,
            rotation: DVec3::ZERO,
            scale: DVec3::ONE,
            navigation: Role::Shell,
            cuts: Vec::new(),
            group: String::new(),
            hidden: false,
            locked: false,
            velocity: DVec3::ZERO,
            spin: DVec3::ZERO,
            pivot: DVec3::ZERO,
            track: None,
            color: None,
            comments: Comments::default(),
        }
    }

    pub fn transform(&self) -> Transform {
        let rotation = rotation_from_degrees(self.rotation);
        Transform { position: self.position, rotation, scale: self.scale }
    }

    /// The transform of its collider. Cylinders, ramps, stairs and terrain are made one metre in size.
    pub fn shape_transform(&self) -> Transform {
        let size = match self.shape {
            ShapeSpec::Cylinder { radius, height } => DVec3::splat(2.0 * radius).with_y(height),
            ShapeSpec::Ramp { size }
            | ShapeSpec::Stairs { size, .. }
            | ShapeSpec::Heightmap { size, .. } => size,
            _ => DVec3::ONE,
        };
        Transform { scale: self.scale * size, ..self.transform() }
    }

    /// Whether its inside blocks too. Only an imported mesh can be a mere shell.
    pub fn is_solid(&self) -> bool {
        self.mesh().is_none() || self.navigation == Role::Solid
    }

    /// Whether it has a spin or a track of its own.
    pub fn has_motion(&self) -> bool {
        self.spin != DVec3::ZERO || self.track.is_some()
    }

    /// The file that this object's shape comes from, if it has one.
    pub fn mesh(&self) -> Option<&MeshSpec> {
        match &self.shape {
            ShapeSpec::Mesh(mesh) => Some(mesh),
            _ => None,
        }
    }

    /// What the bake sees of this object, given its collider: nothing if it is ignored, moves,
    /// or is an opening.
    pub fn obstacle(&self, collider: Collider) -> Option<Obstacle> {
        self.navigation.is_baked().then_some(Obstacle { collider, solid: self.is_solid() })
    }
}

/// A shape as the file describes it. [`crate::document::assets::Assets`] turns it into geometry.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "Shape", into = "Shape")]
pub enum ShapeSpec {
    Box {
        size: DVec3,
    },
    Sphere {
        radius: f64,
    },
    /// Along Y; `height` runs from tip to tip.
    Capsule {
        radius: f64,
        height: f64,
    },
    /// A prism of many sides, along Y.
    Cylinder {
        radius: f64,
        height: f64,
    },
    /// A wedge that rises toward +X.
    Ramp {
        size: DVec3,
    },
    /// They rise toward +X. With no count of `steps`, there are as many as suit the height.
    Stairs {
        size: DVec3,
        steps: Option<u32>,
    },
    /// The convex hull of the points.
    Hull {
        points: Vec<DVec3>,
    },
    Mesh(MeshSpec),
    /// Terrain, solid below, and centred in X and Z. A sample at its full value is `size.y` high.
    Heightmap {
        /// Absolute.
        path: PathBuf,
        size: DVec3,
    },
}

impl ShapeSpec {
    /// The shape's name in the file, such as "Box".
    pub fn kind(&self) -> &'static str {
        match self {
            Self::Box { .. } => "Box",
            Self::Sphere { .. } => "Sphere",
            Self::Capsule { .. } => "Capsule",
            Self::Cylinder { .. } => "Cylinder",
            Self::Ramp { .. } => "Ramp",
            Self::Stairs { .. } => "Stairs",
            Self::Hull { .. } => "Hull",
            Self::Mesh(_) => "Mesh",
            Self::Heightmap { .. } => "Heightmap",
        }
    }

    /// Whether it is its own mirror image along one of its axes.
    pub fn is_symmetric(&self, axis: usize) -> bool {
        match self {
            Self::Box { .. }
            | Self::Sphere { .. }
            | Self::Capsule { .. }
            | Self::Cylinder { .. } => true,
            Self::Ramp { .. } | Self::Stairs { .. } => axis == 2,
            _ => false,
        }
    }

    /// The file that the shape comes from, if it has one.
    pub fn path(&self) -> Option<&Path> {
        match self {
            Self::Mesh(mesh) => Some(&mesh.path),
            Self::Heightmap { path, .. } => Some(path),
            _ => None,
        }
    }

    pub fn path_mut(&mut self) -> Option<&mut PathBuf> {
        match self {
            Self::Mesh(mesh) => Some(&mut mesh.path),
            Self::Heightmap { path, .. } => Some(path),
            _ => None,
        }
    }
}

/// The most steps that stairs may have.
pub const MOST_STEPS: u32 = 256;

/// The steps of stairs that state no count: each about a quarter of a metre high.
pub fn steps_for(height: f64) -> u32 {
    ((height / 0.25).round() as u32).clamp(1, MOST_STEPS)
}

/// Any importable file, and how to read it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct MeshSpec {
    /// Absolute.
    pub path: PathBuf,
    pub options: ImportOptions,
}

impl MeshSpec {
    /// The whole file, in its format's usual axes and units.
    pub fn new(path: impl Into<PathBuf>) -> Self {
        Self { path: path.into(), options: ImportOptions::default() }
    }
}

/// What an object is to the bake. Primitives and hulls are solid unless ignored.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Role {
    /// Only a mesh's triangles block.
    #[default]
    Shell,
    /// A closed mesh's inside blocks too.
    Solid,
    /// Drawn, and absent from the bake.
    Ignore,
    /// A box that removes the geometry of other objects inside it.
    Opening,
    /// Absent from the bake, and avoided by fliers as it moves.
    Moving,
    /// It moves, and all that it sweeps is baked as solid.
    Swept,
}

impl Role {
    pub fn moves(self) -> bool {
        matches!(self, Self::Moving | Self::Swept)
    }

    /// Whether the object's own shape blocks voxels.
    pub fn is_baked(self) -> bool {
        matches!(self, Self::Shell | Self::Solid)
    }
}
