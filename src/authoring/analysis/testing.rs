//! Small levels for the tests of the analyses.

use glam::{DVec3, dvec3};
use voxwing_runtime::{Navigation, Progress};

use crate::baking::bake_now;
use crate::document::Document;
use crate::level::{Agent, Level, Object, Resolution, Route, ShapeSpec, Volume};

pub const WEST: DVec3 = dvec3(-5.0, 3.0, -3.0);
pub const EAST: DVec3 = dvec3(5.0, 3.0, -3.0);

pub fn block(name: &str, min: DVec3, max: DVec3) -> Object {
    Object { position: min.midpoint(max), ..Object::new(name, ShapeSpec::Box { size: max - min }) }
}

/// A hall of 16 × 8 × 16 m with voxels of 0.25 m, cut at x = 0 by a wall with slots from floor to
/// ceiling, each given by its middle in Z and its width. The wall's pieces are "wall 0" and so on.
pub fn two_rooms(radius: f64, slots: &[(f64, f64)]) -> Level {
    let sides =
        slots.iter().flat_map(|(middle, width)| [middle - width / 2.0, middle + width / 2.0]);
    let edges: Vec<f64> = [-12.0].into_iter().chain(sides).chain([12.0]).collect();
    let piece = |(index, z): (usize, &[f64])| {
        block(&format!("wall {index}"), dvec3(-0.3, -4.0, z[0]), dvec3(0.3, 12.0, z[1]))
    };
    let hall = Volume::new("hall", DVec3::Y * 4.0, dvec3(16.0, 8.0, 16.0));
    Level {
        agents: vec![Agent::new("drone", radius)],
        volumes: vec![Volume { resolution: Resolution::Layers(4), ..hall }],
        objects: edges.chunks(2).enumerate().map(piece).collect(),
        routes: vec![Route::new("across", WEST, EAST)],
        ..Level::default()
    }
}

pub fn baked(level: Level) -> (Document, Navigation) {
    let document = Document::from_level(level);
    let navigation = bake_now(&document, &Progress::default()).unwrap();
    (document, navigation)
}

pub fn random_point(random: &mut fastrand::Rng, reach: f64) -> DVec3 {
    DVec3::from_array([(); 3].map(|()| (random.f64() * 2.0 - 1.0) * reach))
}

/// Every kind of primitive, turned, and scaled unevenly or mirrored.
pub fn random_objects(random: &mut fastrand::Rng, count: usize) -> Vec<Object> {
    let object = |index| {
        let shape = match index % 4 {
            0 => ShapeSpec::Box { size: random_point(random, 3.0).abs() + 0.1 },
            1 => ShapeSpec::Sphere { radius: 0.3 + random.f64() },
            2 => {
                ShapeSpec::Capsule { radius: 0.2 + random.f64(), height: 4.0 * random.f64() + 0.1 }
            }
            _ => ShapeSpec::Hull { points: (0..8).map(|_| random_point(random, 2.0)).collect() },
        };
        let scale = random_point(random, 1.2);
        Object {
            position: random_point(random, 6.0),
            rotation: random_point(random, 180.0),
            scale: scale + scale.signum() * 0.4,
            ..Object::new(format!("object {index}"), shape)
        }
    };
    (0..count).map(object).collect()
}
