//! Where an object stands: scale, then rotation, then position.

use glam::{DAffine3, DMat3, DQuat, DVec3};
use libm::atan2;

use super::rotation_about;

/// Takes a shape from its own space to the world: scale, then rotation, then position.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Transform {
    /// Where the shape's origin goes, in metres.
    pub position: DVec3,
    /// A unit quaternion.
    pub rotation: DQuat,
    /// A factor for each of the shape's own axes. A negative one mirrors.
    pub scale: DVec3,
}

impl Transform {
    /// Leaves every point where it is.
    pub const IDENTITY: Self = Self::from_position(DVec3::ZERO);

    /// A move with no rotation or scale.
    pub const fn from_position(position: DVec3) -> Self {
        Self { position, rotation: DQuat::IDENTITY, scale: DVec3::ONE }
    }

    /// The same transform as a matrix.
    #[inline]
    pub fn affine(&self) -> DAffine3 {
        DAffine3::from_scale_rotation_translation(self.scale, self.rotation, self.position)
    }

    /// The matrix from the world to the shape's own space. A scale of zero, which has no inverse,
    /// counts as very thin.
    pub fn inverse_affine(&self) -> DAffine3 {
        let matrix = DMat3::from_diagonal(self.invertible_scale().recip())
            * DMat3::from_quat(self.rotation.conjugate());
        DAffine3::from_mat3_translation(matrix, -(matrix * self.position))
    }

    /// The world direction of a surface normal, which scales inversely to the surface.
    pub(crate) fn normal_to_world(&self, normal: DVec3) -> DVec3 {
        (self.rotation * (normal / self.invertible_scale())).normalize_or_zero()
    }

    fn invertible_scale(&self) -> DVec3 {
        DVec3::select(self.scale.cmpeq(DVec3::ZERO), DVec3::splat(1e-9), self.scale)
    }
}

impl Default for Transform {
    fn default() -> Self {
        Self::IDENTITY
    }
}

/// The rotation `Ry * Rx * Rz` for angles about x, y and z in degrees.
pub fn rotation_from_degrees(degrees: DVec3) -> DQuat {
    rotation_about(DVec3::Y, degrees.y.to_radians())
        * rotation_about(DVec3::X, degrees.x.to_radians())
        * rotation_about(DVec3::Z, degrees.z.to_radians())
}

/// The inverse of [`rotation_from_degrees`], with x from -90 to 90. Where x is at either end, y and
/// z turn about one axis, and y takes all of the turn.
pub fn degrees_from_rotation(rotation: DQuat) -> DVec3 {
    let matrix = DMat3::from_quat(rotation.normalize());
    let cosine_x = libm::hypot(matrix.z_axis.x, matrix.z_axis.z);
    let x = atan2(-matrix.z_axis.y, cosine_x);
    let (y, z) = if cosine_x > 1e-8 {
        (atan2(matrix.z_axis.x, matrix.z_axis.z), atan2(matrix.x_axis.y, matrix.y_axis.y))
    } else {
        (atan2(-matrix.x_axis.z, matrix.x_axis.x), 0.0)
    };
    // Adding zero turns -0 into 0, which reads better in a file.
    DVec3::new(x, y, z).map(|angle| angle.to_degrees() + 0.0)
}
