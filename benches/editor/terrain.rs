//! What the worker spends on the patches of 8 km of terrain, with 4,097 samples a side.

use std::sync::Arc;
use std::time::Instant;

use glam::{DAffine3, DVec2, dvec3};
use voxwing_authoring::document::ObjectId;
use voxwing_authoring::picture::{Camera, Pose, Terrain, TerrainBuilder};
use voxwing_runtime::geometry::Heightfield;

const SAMPLES: u32 = 4097;
const STEPS: u32 = 200;

pub fn run() {
    let height = |index: u32| {
        let (x, z) = ((index % SAMPLES) as f32, (index / SAMPLES) as f32);
        let waves = [(150.0, 0.25), (55.0, 0.12), (17.0, 0.04), (4.4, 0.008)];
        0.5 + waves
            .map(|(wave, share)| share * (x / wave).sin() * (z / wave).cos())
            .iter()
            .sum::<f32>()
    };
    let field = Heightfield::new(SAMPLES, (0..SAMPLES * SAMPLES).map(height).collect(), DVec2::ONE);
    let terrain = Terrain {
        id: ObjectId::from_index(0),
        field: Arc::new(field.expect("the heights are a grid")),
        transform: DAffine3::from_scale(dvec3(8192.0, 400.0, 8192.0)),
    };
    let mut builder = TerrainBuilder::default();
    let mut build = |step: u32| {
        let eye = dvec3(10.0 * f64::from(step), 380.0, 0.0);
        let camera =
            Camera { pose: Pose::looking(eye, dvec3(4000.0, 0.0, 0.0)), ..Camera::default() };
        builder.build(vec![terrain.clone()], &camera).remove(0).1
    };
    let start = Instant::now();
    // Held as the scene would hold them, so that the builder keeps them.
    let mut shown = build(0);
    let (first, start) = (start.elapsed(), Instant::now());
    (1..=STEPS).for_each(|step| shown = build(step));
    let triangles: usize = shown.iter().map(|patch| patch.surface.positions.len() / 3).sum();
    println!("Terrain of {SAMPLES} x {SAMPLES}: {triangles} triangles all round the eye");
    println!("first patches {first:.1?}; then {:.1?} for each 10 m flown", start.elapsed() / STEPS);
}
