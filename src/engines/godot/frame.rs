//! Between Godot's world, in `f32`, and a volume's own space, in `f64`. Axes and units agree.

use godot::prelude::*;
use voxwing_runtime::geometry::Transform;
use voxwing_runtime::glam::{DAffine3, DMat3, DVec3};

pub fn point(vector: Vector3) -> DVec3 {
    DVec3::new(vector.x.into(), vector.y.into(), vector.z.into())
}

pub fn vector(point: DVec3) -> Vector3 {
    Vector3::new(point.x as real, point.y as real, point.z as real)
}

pub fn affine(Transform3D { basis, origin }: Transform3D) -> DAffine3 {
    let [x, y, z] = basis.to_cols().map(point);
    DAffine3::from_cols(x, y, z, point(origin))
}

pub fn transform(place: DAffine3) -> Transform3D {
    let DMat3 { x_axis, y_axis, z_axis } = place.matrix3;
    let basis = Basis::from_cols(vector(x_axis), vector(y_axis), vector(z_axis));
    Transform3D { basis, origin: vector(place.translation) }
}

/// The nearest scale, rotation and position.
pub fn decomposed(place: DAffine3) -> Transform {
    let (scale, rotation, position) = place.to_scale_rotation_translation();
    Transform { position, rotation: rotation.normalize(), scale }
}

/// Where a volume stands.
#[derive(Clone, Copy, Default)]
pub struct Frame {
    pub to_world: DAffine3,
    pub to_local: DAffine3,
}

impl Frame {
    pub fn of(volume: &Node3D) -> Self {
        let is_placed = volume.is_inside_tree();
        let to_world =
            affine(if is_placed { volume.get_global_transform() } else { volume.get_transform() });
        Self { to_world, to_local: to_world.inverse() }
    }

    pub fn local(&self, world: Vector3) -> DVec3 {
        self.to_local.transform_point3(point(world))
    }

    pub fn world(&self, local: DVec3) -> Vector3 {
        vector(self.to_world.transform_point3(local))
    }

    pub fn world_direction(&self, local: DVec3) -> Vector3 {
        vector(self.to_world.transform_vector3(local))
    }

    pub fn place_of(&self, node: &Node3D) -> DAffine3 {
        self.to_local * affine(node.get_global_transform())
    }
}
