//! Every kind of shape, at odd angles, in two volumes that overlap.

use std::error::Error;
use std::sync::Arc;

use voxwing_runtime::geometry::{
    Collider, ConvexHull, Heightfield, Shape, Transform, TriangleMesh, rotation_from_degrees,
};
use voxwing_runtime::glam::{DVec2, DVec3};
use voxwing_runtime::{
    Agent, Baker, Effect, Navigation, Obstacle, Progress, Resolution, Volume, Zone,
};

/// In free air, above all obstacles.
pub const HOME: DVec3 = DVec3::new(0.0, 13.0, 0.0);

/// A point within `reach` of the origin along each axis.
fn scatter(random: &mut fastrand::Rng, reach: f64) -> DVec3 {
    DVec3::ZERO.map(|_| (random.f64() * 2.0 - 1.0) * reach)
}

pub fn bake() -> Result<Navigation, Box<dyn Error>> {
    let random = &mut fastrand::Rng::with_seed(7);
    let mut baker = Baker::default();
    baker.set_agents(vec![
        Agent { name: "drone".into(), radius: 0.3 },
        Agent { name: "hauler".into(), radius: 1.1 },
    ]);
    let volume = |name: &str, x, yaw, voxel_size| Volume {
        name: name.into(),
        center: DVec3::new(x, 6.0, 0.0),
        size: DVec3::new(30.0, 18.0, 24.0),
        rotation: rotation_from_degrees(DVec3::Y * yaw),
        resolution: Resolution::VoxelSize(voxel_size),
    };
    baker.set_volumes(vec![volume("west", -8.0, 0.0, 0.25), volume("east", 12.0, 23.0, 0.4)]);
    let zone = |name: &str, x, effect| Zone {
        name: name.into(),
        center: DVec3::new(x, 5.0, 1.0),
        size: DVec3::splat(7.0),
        rotation: rotation_from_degrees(DVec3::new(10.0, 35.0, 0.0)),
        effect,
    };
    baker.set_zones(vec![zone("fog", -9.0, Effect::Cost(3.0)), zone("mast", 9.0, Effect::NoFly)]);

    let heights = (0..17 * 17).map(|_| random.f32() * 2.0).collect();
    let ground = Shape::Heightfield(Arc::new(Heightfield::new(17, heights, DVec2::splat(70.0))?));
    let collider = Collider::new(ground, Transform::from_position(DVec3::Y * -2.0));
    baker.set_obstacle(0, Obstacle { collider, solid: true });
    for id in 1..=60 {
        let points: Vec<_> = (0..12).map(|_| scatter(random, 2.0)).collect();
        let shape = match id % 5 {
            0 => Shape::Box { size: DVec3::new(6.0, 0.4, 3.0) },
            1 => Shape::Sphere { radius: 1.3 },
            2 => Shape::Capsule { radius: 0.6, height: 6.0 },
            3 => Shape::Hull(Arc::new(ConvexHull::new(&points)?)),
            _ => Shape::Mesh(Arc::new(TriangleMesh::new(points, vec![[0, 1, 2], [2, 3, 4]])?)),
        };
        let transform = Transform {
            position: scatter(random, 1.0) * DVec3::new(22.0, 4.0, 11.0) + DVec3::Y * 4.0,
            rotation: rotation_from_degrees(scatter(random, 180.0)),
            scale: DVec3::ONE + scatter(random, 0.2),
        };
        baker.set_obstacle(id, Obstacle { collider: Collider::new(shape, transform), solid: true });
    }
    Ok(baker.bake(&Progress::default())?)
}
