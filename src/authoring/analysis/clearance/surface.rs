//! A collider's surface in its own frame: moved and turned with it, but in metres, since an uneven
//! scale would distort distances.

use std::borrow::Cow;
use std::sync::LazyLock;

use glam::{DAffine3, DVec3, Vec3Swizzles};
use voxwing_runtime::geometry::{
    Aabb, Collider, Compound, Heightfield, Instance, Shape, Transform, Triangle, TriangleMesh,
};

use super::pairs::Round;

static UNIT_CUBE: LazyLock<TriangleMesh> =
    LazyLock::new(|| Shape::Box { size: DVec3::ONE }.surface().into_owned());

#[expect(clippy::large_enum_variant, reason = "one lives on the stack for one query")]
pub enum Surface<'a> {
    Faces(Faces<'a>),
    Round(Round),
    Instances(Instances<'a>),
    Ground(Ground<'a>),
}

pub struct Faces<'a> {
    pub mesh: Cow<'a, TriangleMesh>,
    to_frame: DAffine3,
}

pub struct Instances<'a> {
    pub compound: &'a Compound,
    to_frame: DAffine3,
}

pub struct Ground<'a> {
    field: &'a Heightfield,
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
            Shape::Heightfield(field) => {
                Self::Ground(Ground { field, to_frame: DAffine3::from_scale(scale) })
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

impl Ground<'_> {
    /// Visits, in the frame, the triangles of each block whose box is wanted, and those of the
    /// cliffs at its edges that reach into `region`.
    pub fn for_each_triangle(
        &self,
        region: &Aabb,
        mut is_wanted: impl FnMut(&Aabb) -> bool,
        mut visit: impl FnMut(Triangle),
    ) {
        let mut visit = |triangle: Triangle| visit(triangle.transformed(&self.to_frame));
        let enter = |bounds: &Aabb| is_wanted(&bounds.transformed(&self.to_frame));
        self.field.for_each_triangle(enter, &mut visit);
        self.field.for_each_cliff_triangle(&region.transformed(&self.to_frame.inverse()), visit);
    }

    /// A triangle's number: two for each square, row by row.
    pub fn number_of(&self, Triangle([a, b, c]): &Triangle) -> u32 {
        let squares = self.field.samples() - 1;
        let middle = self.to_frame.inverse().transform_point3((a + b + c) / 3.0);
        let at = (middle.xz() / self.field.bounds().size().xz() + 0.5) * squares.as_dvec2();
        let square = at.as_uvec2().min(squares - 1);
        2 * (square.x + square.y * squares.x) + u32::from(at.fract().x < at.fract().y)
    }

    /// The longer side of a square, in metres.
    pub fn spacing(&self) -> f64 {
        let size = self.field.bounds().transformed(&self.to_frame).size();
        (size.xz() / (self.field.samples() - 1).as_dvec2()).max_element()
    }
}

pub fn into_frame(transform: &Transform, world: DVec3) -> DVec3 {
    transform.rotation.conjugate() * (world - transform.position)
}

pub fn out_of_frame(transform: &Transform, local: DVec3) -> DVec3 {
    transform.position + transform.rotation * local
}
