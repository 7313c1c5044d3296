//! A collider's surface in its own frame: moved and turned with it, but in metres, since an uneven
//! scale would distort distances.

use std::borrow::Cow;
use std::sync::LazyLock;

use glam::DVec3;
use voxwing_runtime::geometry::{Aabb, Collider, Shape, Transform, Triangle, TriangleMesh};

use super::pairs::Round;

static UNIT_CUBE: LazyLock<TriangleMesh> =
    LazyLock::new(|| Shape::Box { size: DVec3::ONE }.surface().into_owned());

#[expect(clippy::large_enum_variant, reason = "one lives on the stack for one query")]
pub enum Surface<'a> {
    Faces(Faces<'a>),
    Round(Round),
}

pub struct Faces<'a> {
    pub mesh: Cow<'a, TriangleMesh>,
    scale: DVec3,
}

impl<'a> Surface<'a> {
    pub fn of(collider: &'a Collider) -> Self {
        let scale = collider.transform.scale;
        let faces = |mesh, scale| Self::Faces(Faces { mesh, scale });
        match &collider.shape {
            Shape::Box { size } => faces(Cow::Borrowed(&*UNIT_CUBE), scale * *size),
            round @ (Shape::Sphere { .. } | Shape::Capsule { .. }) => {
                let half = round.local_bounds().max;
                Self::Round(Round {
                    radii: (scale.abs() * half.x).max(DVec3::splat(1e-9)),
                    half_length: scale.y.abs() * (half.y - half.x),
                })
            }
            other => faces(other.surface(), scale),
        }
    }
}

impl Faces<'_> {
    pub fn triangle(&self, index: u32) -> Triangle {
        Triangle(self.mesh.triangle(index).0.map(|corner| corner * self.scale))
    }

    /// A box of the mesh's tree, in the frame.
    pub fn scaled(&self, bounds: &Aabb) -> Aabb {
        let (a, b) = (bounds.min * self.scale, bounds.max * self.scale);
        Aabb::new(a.min(b), a.max(b))
    }
}

pub fn into_frame(transform: &Transform, world: DVec3) -> DVec3 {
    transform.rotation.conjugate() * (world - transform.position)
}

pub fn out_of_frame(transform: &Transform, local: DVec3) -> DVec3 {
    transform.position + transform.rotation * local
}
