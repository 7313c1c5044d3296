//! The caller's axes and units, and the way between them and the file's.

use std::mem::MaybeUninit;

use voxwing_runtime::geometry::Transform;
use voxwing_runtime::glam::{DMat3, DQuat, DVec3};

use crate::arguments::{invalid, required};
use crate::status::{Outcome, Status, guard};

/// A point, or a size along three axes.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Vec3 {
    pub x: f64,
    pub y: f64,
    pub z: f64,
}

/// A rotation, with the numbers that your engine's own quaternion holds. All zero means none.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Quat {
    pub x: f64,
    pub y: f64,
    pub z: f64,
    pub w: f64,
}

/// Your axes and units: where one unit along your X, Y and Z lands in the file, which is in metres,
/// Y up, right-handed. Each must lie along a different axis of the file, and all be equally long.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Space {
    pub x: Vec3,
    pub y: Vec3,
    pub z: Vec3,
}

/// The file's own space, which is also that of glTF and Godot.
pub const VOXWING_PRESET_GLTF: u32 = 0;
/// Metres, Z up, right-handed: (x, y, z) is (x, z, -y) in the file.
pub const VOXWING_PRESET_BLENDER: u32 = 1;
/// Metres, Y up, left-handed: (x, y, z) is (-x, y, z) in the file.
pub const VOXWING_PRESET_UNITY: u32 = 2;
/// Centimetres, Z up, left-handed: (x, y, z) is (x, z, y) / 100 in the file.
pub const VOXWING_PRESET_UNREAL: u32 = 3;
/// As Blender, at 32 units to the metre.
pub const VOXWING_PRESET_QUAKE: u32 = 4;

/// The space of a `VOXWING_PRESET_`. Choose your engine's, however the level was exported.
#[unsafe(no_mangle)]
pub extern "C" fn voxwing_preset_space(
    preset: u32,
    space: Option<&mut MaybeUninit<Space>>,
) -> Status {
    guard(|| {
        let [x, y, z] = DVec3::AXES;
        let matrix = match preset {
            VOXWING_PRESET_GLTF => DMat3::IDENTITY,
            VOXWING_PRESET_BLENDER => DMat3::from_cols(x, -z, y),
            VOXWING_PRESET_UNITY => DMat3::from_cols(-x, y, z),
            VOXWING_PRESET_UNREAL => DMat3::from_cols(x, z, y) * 0.01,
            VOXWING_PRESET_QUAKE => DMat3::from_cols(x, -z, y) / 32.0,
            _ => {
                let reason = format_args!("preset {preset} is unknown to this release");
                return Err(Status::ErrorUnsupported.because(reason));
            }
        };
        required(space, "space")?.write(matrix.into());
        Ok(())
    })
}

impl From<Vec3> for DVec3 {
    fn from(Vec3 { x, y, z }: Vec3) -> Self {
        Self { x, y, z }
    }
}

impl From<DVec3> for Vec3 {
    fn from(vector: DVec3) -> Self {
        // Adding zero turns the -0 of a flipped axis into 0.
        let DVec3 { x, y, z } = vector + 0.0;
        Self { x, y, z }
    }
}

impl From<DMat3> for Space {
    fn from(matrix: DMat3) -> Self {
        Self { x: matrix.x_axis.into(), y: matrix.y_axis.into(), z: matrix.z_axis.into() }
    }
}

impl Quat {
    fn normalized(self) -> DQuat {
        let rotation = DQuat::from_xyzw(self.x, self.y, self.z, self.w);
        let length = rotation.length();
        if length == 0.0 { DQuat::IDENTITY } else { rotation / length }
    }
}

/// A [`Space`] that has been checked. `*_in` goes to the file's space, and `*_out` to the caller's.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Converter {
    /// Only 0, 1 and -1, so it rounds nothing and its transpose is its inverse.
    axes: DMat3,
    /// Metres in the caller's unit.
    unit: f64,
}

impl Converter {
    pub fn new(space: Option<&Space>) -> Outcome<Self> {
        let Some(space) = space else { return Ok(Self { axes: DMat3::IDENTITY, unit: 1.0 }) };
        let columns = [space.x, space.y, space.z].map(DVec3::from);
        let unit = columns[0].abs().max_element();
        let [x, y, z] = columns.map(|column| column / unit);
        let is_axis = |column: &DVec3| DVec3::AXES.contains(&column.abs());
        let are_distinct = x.abs() + y.abs() + z.abs() == DVec3::ONE;
        if (1e-9..=1e9).contains(&unit) && [x, y, z].iter().all(is_axis) && are_distinct {
            return Ok(Self { axes: DMat3::from_cols(x, y, z), unit });
        }
        Err(invalid(
            "the space's x, y and z must each lie along a different axis, and be equally long",
        ))
    }

    pub fn length_in(&self, length: f64) -> f64 {
        length * self.unit
    }

    pub fn length_out(&self, metres: f64) -> f64 {
        metres / self.unit
    }

    pub fn point_in(&self, point: Vec3) -> DVec3 {
        self.axes * DVec3::from(point) * self.unit
    }

    pub fn point_out(&self, point: DVec3) -> Vec3 {
        (self.axes.transpose() * point / self.unit).into()
    }

    /// As `point_out`, but a point that is `asked` comes back without the rounding of a round trip.
    pub fn point_out_or(&self, point: DVec3, asked: Vec3) -> Vec3 {
        if self.point_in(asked) == point { asked } else { self.point_out(point) }
    }

    /// A unit vector, or zero.
    pub fn direction_out(&self, direction: DVec3) -> Vec3 {
        (self.axes.transpose() * direction.normalize_or_zero()).into()
    }

    /// An axis of rotation, which a mirror turns round.
    pub fn axis_in(&self, axis: Vec3) -> DVec3 {
        self.turn() * DVec3::from(axis)
    }

    pub fn size_in(&self, size: Vec3) -> DVec3 {
        self.axes.abs() * DVec3::from(size) * self.unit
    }

    pub fn size_out(&self, size: DVec3) -> Vec3 {
        (self.axes.abs().transpose() * size / self.unit).into()
    }

    pub fn rotation_in(&self, rotation: Quat) -> DQuat {
        let rotation = rotation.normalized();
        let axis = self.turn() * rotation.xyz();
        DQuat::from_xyzw(axis.x, axis.y, axis.z, rotation.w)
    }

    pub fn rotation_out(&self, rotation: DQuat) -> Quat {
        let Vec3 { x, y, z } = (self.turn().transpose() * rotation.xyz()).into();
        Quat { x, y, z, w: rotation.w }
    }

    /// Places a shape that is still in the caller's axes and units, so that a mesh is never copied.
    pub fn transform_in(&self, position: Vec3, rotation: Quat, scale: DVec3) -> Transform {
        Transform {
            position: self.point_in(position),
            rotation: DQuat::from_mat3(&self.turn()) * rotation.normalized(),
            scale: scale * (self.unit * self.axes.determinant()),
        }
    }

    /// The axes as a rotation. Where they mirror, they are this rotation times -1.
    fn turn(&self) -> DMat3 {
        self.axes * self.axes.determinant()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// All 48 ways to lay three axes, in centimetres.
    fn every_space() -> impl Iterator<Item = DMat3> {
        let orders = [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]];
        orders.into_iter().flat_map(|order| {
            (0..8).map(move |signs| {
                let sign = |column: usize| if signs >> column & 1 == 1 { -0.01 } else { 0.01 };
                let [x, y, z] = [0, 1, 2].map(|column| DVec3::AXES[order[column]] * sign(column));
                DMat3::from_cols(x, y, z)
            })
        })
    }

    #[test]
    fn placing_then_converting_is_converting_then_placing() {
        let (position, scale) = (DVec3::new(300.0, -70.0, 20.0), DVec3::new(2.0, -3.0, 5.0));
        let (corner, rotation) =
            (DVec3::new(10.0, 20.0, 40.0), Quat { x: 1.0, y: 2.0, z: 3.0, w: 4.0 });
        let turned = rotation.normalized();
        let close = |a: DVec3, b: DVec3| assert!(a.distance(b) < 1e-9, "{a} is not {b}");
        for matrix in every_space() {
            let space = Converter::new(Some(&matrix.into())).unwrap();
            let transform = space.transform_in(position.into(), rotation, scale).affine();
            close(
                transform.transform_point3(corner),
                matrix * (position + turned * (scale * corner)),
            );
            close(space.rotation_in(rotation) * (matrix * corner), matrix * (turned * corner));
            close(space.size_in(corner.into()), (matrix * corner).abs());

            close(space.point_out(matrix * position).into(), position);
            close(space.size_out(space.size_in(corner.into())).into(), corner);
            close(
                space.rotation_out(space.rotation_in(rotation)).normalized() * corner,
                turned * corner,
            );
        }
    }

    #[test]
    fn a_space_that_would_bend_or_flatten_the_level_is_refused() {
        let [x, y, z] = DVec3::AXES;
        let flat = [[x, x, z], [DVec3::ZERO; 3], [x, y, DVec3::NAN]];
        for [x, y, z] in flat.into_iter().chain([[x, y * 2.0, z], [x + y, y - x, z]]) {
            assert!(Converter::new(Some(&DMat3::from_cols(x, y, z).into())).is_err());
        }
    }
}
