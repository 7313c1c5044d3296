//! Baking: against Open3D's voxeliser, and against ourselves as the work grows.

use glam::DVec3;
use voxwing_authoring::document::assets::Assets;
use voxwing_authoring::files::atomic;
use voxwing_authoring::level::MeshSpec;
use voxwing_runtime::geometry::Shape;
use voxwing_runtime::{Query, Searcher};

use crate::levels::{MeshLevel, bake, obstacle};
use crate::memory::{peak_bytes, size};
use crate::outside::open3d;
use crate::timing::{Table, best, duration, on_threads, race};

/// What `voxwing bake` does: read, bake, compress and write.
fn whole_command(level: &MeshLevel, folder: &std::path::Path) {
    let mut baker = level.baker(8, 0.0);
    if let Some(file) = &level.file {
        let shape = Assets::default().mesh_shape(&MeshSpec::new(file)).expect("it imports");
        baker.set_obstacle(0, obstacle(shape, DVec3::ZERO));
    }
    atomic::write(&folder.join("out.svo"), &bake(&mut baker).to_bytes()).expect("it is written");
}

pub fn against_open3d(table: &mut Table) {
    let level = MeshLevel::dungeon();
    let ours = || bake(&mut level.baker(8, 0.0));
    let folder = tempfile::tempdir().expect("a temporary folder");
    let (work, voxel_size) =
        (format!("Bake {}, 8 layers", level.name), ours().octrees()[0].grid().voxel_size());
    let times = [best(9, ours), best(9, || whole_command(&level, folder.path()))];
    let peer = level.file.as_deref().and_then(|file| open3d(file, voxel_size));
    for (work, time) in [&work, "The whole `bake` command"].into_iter().zip(times) {
        match peer {
            Some(peer) => table.faster(work, [time, peer]),
            None => table.figure(work, &duration(time)),
        }
    }
    table.figure("Its peak memory", &size(peak_bytes(ours)));
}

pub fn as_work_grows(table: &mut Table) {
    let level = MeshLevel::dungeon();
    let baked = |layers, radius| bake(&mut level.baker(layers, radius));
    let usual = || baked(8, 0.0);
    let two = (0..6).map(|_| [on_threads(2, || best(3, usual)), best(3, usual)]);
    let two = two.fold([f64::INFINITY; 2], |a, b| [a[0].min(b[0]), a[1].min(b[1])]);
    table.cost("That bake on two threads, against one", two);
    table.cost("With a radius of 4 voxels, against none", race(7, || baked(8, 4.0), usual));
    table.cost("At 10 layers, against 8", [best(3, || baked(10, 0.0)), best(7, usual)]);
    table.memory([10, 8].map(|layers| peak_bytes(|| baked(layers, 0.0))));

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
    table.cost("Move a 2 m box, rebake and route, against a full bake", times);
}
