//! Baking: against parry's voxeliser, and against ourselves as the work grows.

use glam::DVec3;
use parry3d::transformation::voxelization::{FillMode, VoxelSet};
use voxwing_authoring::assets::Assets;
use voxwing_authoring::atomic;
use voxwing_authoring::level::MeshSpec;
use voxwing_runtime::geometry::Shape;
use voxwing_runtime::{Baker, Navigation, Query, Searcher};

use crate::levels::{MeshLevel, bake, obstacle};
use crate::memory::{peak_bytes, size};
use crate::timing::{Table, best, on_threads, race};

/// The octree with its search cells, islands and links.
fn bake_linked(mut baker: Baker) -> Navigation {
    let navigation = bake(&mut baker);
    navigation.octrees()[0].layers();
    navigation
}

/// What `voxwing bake` does: read, bake, compress and write.
fn whole_command(level: &MeshLevel, folder: &std::path::Path) {
    let mut baker = level.baker(8, 0.0);
    if let Some(file) = &level.file {
        let shape = Assets::default().mesh_shape(&MeshSpec::new(file)).expect("it imports");
        baker.set_obstacle(0, obstacle(shape, DVec3::ZERO));
    }
    atomic::write(&folder.join("out.svo"), &bake(&mut baker).to_bytes()).expect("it is written");
}

pub fn against_parry(table: &mut Table) {
    let level = MeshLevel::dungeon();
    let narrow = |vertex: &DVec3| vertex.as_vec3().to_array().into();
    let points: Vec<_> = level.mesh.vertices().iter().map(narrow).collect();
    let parry =
        || VoxelSet::voxelize(&points, level.mesh.indices(), 1024, FillMode::SurfaceOnly, false);
    let ours = || bake_linked(level.baker(8, 0.0));
    let folder = tempfile::tempdir().expect("a temporary folder");
    let (mut times, mut memory) = ([f64::INFINITY; 3], 0);
    for _ in 0..3 {
        times[0] = times[0].min(best(5, ours));
        times[1] = times[1].min(best(5, || whole_command(&level, folder.path())));
        memory = peak_bytes(|| times[2] = times[2].min(best(1, parry)));
    }
    let work = format!("Bake {}, 8 layers, with links and islands", level.name);
    table.faster(&work, [times[0], times[2]], 100.0);
    table.faster("The whole `bake` command", [times[1], times[2]], 40.0);
    let bytes = peak_bytes(ours);
    let ratio = format!("{:.0}", memory as f64 / bytes as f64);
    table.row(
        ["Its peak memory", &size(bytes), &size(memory), &ratio, "under 100 MB"],
        bytes < 100_000_000,
    );
}

pub fn as_work_grows(table: &mut Table) {
    let level = MeshLevel::dungeon();
    let baked = |layers, radius| bake_linked(level.baker(layers, radius));
    let usual = || baked(8, 0.0);
    let two = (0..6).map(|_| [on_threads(2, || best(3, usual)), best(3, usual)]);
    let two = two.fold([f64::INFINITY; 2], |a, b| [a[0].min(b[0]), a[1].min(b[1])]);
    table.faster("That bake on two threads, against one", two, 1.6);
    table.within("With a radius of 4 voxels, against none", race(7, || baked(8, 4.0), usual), 5.0);
    table.within("At 10 layers, against 8", [best(3, || baked(10, 0.0)), best(7, usual)], 20.0);
    let [fine, coarse] = [10, 8].map(|layers| peak_bytes(|| baked(layers, 0.0)));
    let ratio = fine as f64 / coarse as f64;
    let cells =
        ["Its peak memory", &size(fine), &size(coarse), &format!("{ratio:.1}"), "at most 20 times"];
    table.row(cells, ratio <= 20.0);

    let (mut baker, mut searcher, mut step) = (level.baker(8, 0.0), Searcher::default(), 0.0);
    bake(&mut baker);
    let [from, to] = level.route;
    let mut nudge = || {
        step += 0.01;
        let place = from.midpoint(to) + DVec3::Z * step;
        baker.set_obstacle(1, obstacle(Shape::Box { size: DVec3::splat(2.0) }, place));
        let navigation = bake(&mut baker);
        searcher.find_path(&navigation, &Query::new(from, to)).expect("it goes round").length()
    };
    let times = [best(30, &mut nudge), best(7, usual)];
    table.faster("Move a 2 m box, rebake and route, against a full bake", times, 5.0);
}
