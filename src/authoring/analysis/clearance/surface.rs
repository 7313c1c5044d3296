//! A collider's surface in its own frame: moved and turned with it, but in metres, since an uneven
//! scale would distort distances.

use std::borrow::Cow;
use std::sync::LazyLock;

use glam::{DAffine3, DVec3};
use voxwing_runtime::geometry::{
    Aabb, Collider, Compound, Instance, Shape, Transform, Triangle, TriangleMesh,
};

use super::pairs::Round;

static UNIT_CUBE: LazyLock<TriangleMesh> =
    LazyLock::new(|| Shape::Box { size: DVec3::ONE }.surface().into_owned());

#[expect(clippy::large_enum_variant, reason = "one lives on the stack for one query")]
pub enum Surface<'a> {
    Faces(Faces<'a>),
    Round(Round),
    Instances(Instances<'a>),
}

pub struct Faces<'a> {
    pub mesh: Cow<'a, TriangleMesh>,
    to_frame: DAffine3,
}

pub struct Instances<'a> {
    pub compound: &'a Compound,
    to_frame: DAffine3,
}

impl<'a> Surface<'a> {
    pub fn of(collider: &'a Collider) -> Self {
        let scale = collider.transform.scale;
        let faces =
            |mesh, scale| Self::Faces(Faces { mesh, to_frame: DAffine3::from_scale(scale) });
        match &collider.shape {
            Shape::Box { size } => faces(Cow::Borrowed(&*UNIT_CUBE), scale * *size),
            round @ (Shape::Sphere { .. } | Shape::Capsule { .. }) => {
                let half = round.local_bounds().max;
                Self::Round(Round {
                    radii: (scale.abs() * half.x).max(DVec3::splat(1e-9)),
                    half_length: scale.y.abs() * (half.y - half.x),
                })
            }
            Shape::Compound(compound) => {
                Self::Instances(Instances { compound, to_frame: DAffine3::from_scale(scale) })
            }
            other => faces(other.surface(), scale),
        }
    }
}

impl Faces<'_> {
    pub fn triangle(&self, index: u32) -> Triangle {
        self.mesh.triangle(index).transformed(&self.to_frame)
    }

    /// A box of the mesh's tree, in the frame.
    pub fn scaled(&self, bounds: &Aabb) -> Aabb {
        bounds.transformed(&self.to_frame)
    }
}

impl<'a> Instances<'a> {
    pub fn faces(&self, index: u32) -> Faces<'a> {
        let Instance { mesh, place, .. } = &self.compound.instances()[index as usize];
        Faces { mesh: Cow::Borrowed(mesh), to_frame: self.to_frame * *place }
    }

    /// A box of the compound's tree, in the frame.
    pub fn scaled(&self, bounds: &Aabb) -> Aabb {
        bounds.transformed(&self.to_frame)
    }
}

pub fn into_frame(transform: &Transform, world: DVec3) -> DVec3 {
    transform.rotation.conjugate() * (world - transform.position)
}

pub fn out_of_frame(transform: &Transform, local: DVec3) -> DVec3 {
    transform.position + transform.rotation * local
}
