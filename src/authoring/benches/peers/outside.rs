//! The peers that are programs of their own. Each times itself, and is `None` where it is not at hand.

use std::fmt::Write;
use std::path::Path;
use std::process::Command;

use crate::levels::{VoxelLevel, real};

/// Reads the mesh, then prints the best of three times to find the voxels that its triangles touch.
const OPEN3D: &str = "
import sys, timeit, open3d
mesh = open3d.io.read_triangle_mesh(sys.argv[1])
voxelise = lambda: open3d.geometry.VoxelGrid.create_from_triangle_mesh(mesh, float(sys.argv[2]))
print(min(timeit.repeat(voxelise, number=1, repeat=3)))
";

fn output(command: &mut Command) -> Option<String> {
    let output = command.output().ok().filter(|output| output.status.success())?;
    String::from_utf8(output.stdout).ok()
}

/// The seconds that Open3D's surface voxeliser takes, on one thread. It needs `pip install open3d`.
pub fn open3d(mesh: &Path, voxel_size: f64) -> Option<f64> {
    let mut python = Command::new("python3");
    python.env("OMP_NUM_THREADS", "1").args(["-c", OPEN3D]).arg(mesh).arg(voxel_size.to_string());
    output(&mut python)?.lines().last()?.parse().ok()
}

/// Each query's length and best seconds by weighted A* over an octree's free cubes, in C++. It needs
/// g++, and `../shared/verify/baseline.cpp`.
pub fn weighted_octree_search(level: &VoxelLevel) -> Option<Vec<[f64; 2]>> {
    let folder = tempfile::tempdir().ok()?;
    let (program, map) = (folder.path().join("baseline"), folder.path().join("level"));
    let source = real("../verify/baseline.cpp")?;
    output(Command::new("g++").args(["-std=c++17", "-O3", "-o"]).arg(&program).arg(source))?;

    let words = |voxel: glam::UVec3| format!("{} {} {}", voxel.x, voxel.y, voxel.z);
    let mut voxels = format!("voxel {}\n", words(level.map.size()));
    level.map.voxels().iter().try_for_each(|&voxel| writeln!(voxels, "{}", words(voxel))).ok()?;
    let mut queries = String::from("version 1\nlevel\n");
    for [from, to] in level.queries.iter().map(|ends| ends.map(|end| words(end.as_uvec3()))) {
        writeln!(queries, "{from} {to} 0 0").ok()?;
    }
    std::fs::write(&map, voxels).and(std::fs::write(map.with_extension("3dscen"), queries)).ok()?;

    let answers = output(Command::new(program).arg(map).arg(level.queries.len().to_string()))?;
    let answer = |line: &str| {
        let (length, micros) = line.split_once(' ')?;
        Some([length.parse().ok()?, micros.parse::<f64>().ok()? / 1e6])
    };
    answers.lines().map(answer).collect()
}
