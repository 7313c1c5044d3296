// Stands in for a level exported from the editor, here and in the crate's doc tests.

use std::error::Error;

use voxwing_runtime::geometry::{Collider, Shape, Transform};
use voxwing_runtime::glam::{DQuat, DVec3};
use voxwing_runtime::{Agent, Baker, Effect, Obstacle, Progress, Resolution, Volume, Zone};

pub fn block(position: DVec3, size: DVec3) -> Obstacle {
    let collider = Collider::new(Shape::Box { size }, Transform::from_position(position));
    Obstacle { collider, solid: true }
}

/// A hangar cut in two by a wall, with a shut door from z = 2 to z = 6.
pub fn exported() -> Result<Vec<u8>, Box<dyn Error>> {
    let mut baker = Baker::default();
    baker.set_agents(vec![Agent { name: "drone".into(), radius: 0.4 }]);
    baker.set_volumes(vec![Volume {
        name: "hangar".into(),
        center: DVec3::Y * 4.0,
        size: DVec3::new(32.0, 8.0, 16.0),
        rotation: DQuat::IDENTITY,
        resolution: Resolution::VoxelSize(0.25),
    }]);
    baker.set_obstacle(0, block(DVec3::new(0.0, 4.0, -3.0), DVec3::new(0.5, 8.0, 10.0)));
    baker.set_obstacle(1, block(DVec3::new(0.0, 4.0, 7.0), DVec3::new(0.5, 8.0, 2.0)));
    baker.set_zones(vec![Zone {
        name: "door".into(),
        center: DVec3::new(0.0, 4.0, 4.0),
        size: DVec3::new(0.5, 8.0, 4.0),
        rotation: DQuat::IDENTITY,
        effect: Effect::Gate { open: false },
    }]);
    Ok(baker.bake(&Progress::default())?.to_bytes())
}
