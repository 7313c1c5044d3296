//! Between Bevy's `f32` vectors and the runtime's `f64` ones, which are of another `glam`.
//!
//! The axes and units are the same: metres, Y up, right-handed.

use bevy::prelude::*;
use voxwing_runtime::geometry;
use voxwing_runtime::glam::{DQuat, DVec3};

/// A vector as the runtime takes it.
pub fn to_runtime(vector: Vec3) -> DVec3 {
    vector.as_dvec3().to_array().into()
}

/// A vector that the runtime gave.
pub fn to_bevy(vector: DVec3) -> Vec3 {
    vector.to_array().map(|it| it as f32).into()
}

pub(crate) fn rotation_to_bevy(rotation: DQuat) -> Quat {
    Quat::from_array(rotation.to_array().map(|it| it as f32))
}

pub(crate) fn transform_to_bevy(transform: geometry::Transform) -> Transform {
    Transform {
        translation: to_bevy(transform.position),
        rotation: rotation_to_bevy(transform.rotation),
        scale: to_bevy(transform.scale),
    }
}

/// Any shear is lost.
pub(crate) fn transform_to_runtime(transform: &GlobalTransform) -> geometry::Transform {
    let (scale, rotation, position) = transform.to_scale_rotation_translation();
    let rotation = if rotation.is_finite() { rotation } else { Quat::IDENTITY };
    geometry::Transform {
        position: to_runtime(position),
        rotation: DQuat::from_array(rotation.to_array().map(f64::from)).normalize(),
        scale: to_runtime(scale),
    }
}
