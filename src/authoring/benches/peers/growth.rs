//! Time and memory at ten times the usual size of a level.

use fastrand::Rng;
use glam::DVec3;
use voxwing_runtime::geometry::Shape;
use voxwing_runtime::{Baker, Navigation, Resolution, Volume};

use crate::levels::{MeshLevel, bake, obstacle, vector};
use crate::memory::peak_bytes;
use crate::timing::{Table, best};

fn rows(table: &mut Table, work: &str, runs: [&dyn Fn() -> Navigation; 2]) {
    table.cost(work, runs.map(|run| best(3, run)));
    table.memory(runs.map(peak_bytes));
}

/// Crates at a fixed density, so ten times as many fill ten times the ground.
fn crates(count: u32) -> Navigation {
    let (mut baker, mut random) = (Baker::default(), Rng::with_seed(1));
    let side = 4.0 * f64::from(count).sqrt();
    let (size, resolution) = (DVec3::new(side, 16.0, side), Resolution::VoxelSize(0.5));
    let rotation = glam::DQuat::IDENTITY;
    baker.set_volumes(vec![Volume {
        name: "yard".into(),
        center: size / 2.0,
        size,
        rotation,
        resolution,
    }]);
    for id in 0..count {
        let shape = Shape::Box { size: 0.5 + vector(&mut random) };
        baker.set_obstacle(id, obstacle(shape, vector(&mut random) * size));
    }
    bake(&mut baker)
}

pub fn tenfold(table: &mut Table) {
    rows(table, "Bake 100,000 objects, against 10,000", [&|| crates(100_000), &|| crates(10_000)]);
    let [large, usual] = [2_000_000, 200_000].map(|triangles| MeshLevel::ruins(triangles / 12));
    let baked = |level: &MeshLevel| bake(&mut level.baker(8, 0.0));
    rows(
        table,
        "Bake 2 million triangles, against 200,000",
        [&|| baked(&large), &|| baked(&usual)],
    );
}
