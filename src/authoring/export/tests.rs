use std::fs;
use std::path::Path;

use glam::{DVec3, IVec3};
use voxwing_runtime::inspect::{Content, InspectOctree, Tile};
use voxwing_runtime::svo::Octree;
use voxwing_runtime::{Navigation, Progress};

use super::*;
use crate::baking::bake_now;
use crate::document::Document;
use crate::document::assets::Assets;
use crate::level::Level;

/// A turned volume far from the origin, with a ball across a seam and a slab that fills whole tiles.
const LEVEL: &str = r#"Level(
    version: 1,
    volumes: [(name: "main", center: (100000, 0, 0), size: (32, 9, 17), rotation: (0, 25, 0), layers: 5)],
    objects: [
        (name: "ball", shape: Sphere(radius: 3), position: (100008, 0, -3)),
        (name: "slab", shape: Box(size: (40, 40, 40)), position: (99981.8, 0, 8.5), rotation: (0, 25, 0)),
    ],
    routes: [
        (name: "over \"it\"", from: (100004, 0, -2), to: (100012, 0, -4)),
        (name: "into it", from: (100004, 0, -2), to: (100008, 0, -3)),
    ],
)"#;

fn baked(level: &str) -> Navigation {
    let level = Level::parse(level, Path::new("")).unwrap();
    bake_now(&Document::from_level(level), &Progress::default()).unwrap()
}

/// Every voxel face between blocked and not, counted one by one.
fn exposed_faces(octree: &Octree) -> usize {
    let size = octree.grid().dimensions().as_ivec3();
    let is_blocked = |voxel: IVec3| {
        voxel.min_element() >= 0 && voxel.cmplt(size).all() && octree.is_blocked(voxel.as_uvec3())
    };
    let voxels = (0..size.element_product())
        .map(|index| IVec3::new(index % size.x, index / size.x % size.y, index / size.x / size.y));
    let steps = IVec3::AXES.into_iter().flat_map(|axis| [axis, -axis]);
    let around = |voxel| steps.clone().filter(|step| !is_blocked(voxel + step)).count();
    voxels.filter(|voxel| is_blocked(*voxel)).map(around).sum()
}

#[test]
fn the_importer_reads_back_the_very_surface_of_the_voxels() {
    let (navigation, folder) = (baked(LEVEL), tempfile::tempdir().unwrap());
    let path = folder.path().join("voxels.glb");
    let written = write_voxels(&navigation, &path).unwrap();
    let model = Assets::default().model(&path).unwrap();
    let octree = &navigation.octrees()[0];
    let is_solid = |tile: &Tile| *tile.content() == Content::Blocked;
    assert!(octree.tiles().iter().any(is_solid));

    let (mut area, mut volume, mut count) = (0.0, 0.0, 0);
    for corners in model.part("main for default").unwrap().triangles() {
        let [a, b, c] = corners.map(|corner| octree.grid().to_local(corner));
        area += (b - a).cross(c - a).length() / 2.0;
        volume += a.dot(b.cross(c)) / 6.0;
        count += 1;
    }
    assert_eq!(count, written.triangles);
    assert_eq!(area.round() as usize, exposed_faces(octree), "no face is missing or inside");
    assert_eq!(volume.round() as u64, octree.stats().blocked_voxels, "every face looks outward");
    assert!(count < exposed_faces(octree) / 2, "faces are merged");
}

#[test]
fn routes_are_lines_and_a_broken_one_says_why() {
    let (navigation, folder) = (baked(LEVEL), tempfile::tempdir().unwrap());
    let path = folder.path().join("voxels.glb");
    assert_eq!(write_voxels(&navigation, &path).unwrap().routes, 2);
    let file = gltf::Gltf::from_slice(&fs::read(&path).unwrap()).unwrap();
    let nodes: Vec<_> = file.nodes().collect();
    let names: Vec<_> = nodes.iter().filter_map(gltf::Node::name).collect();
    assert_eq!(names, ["main for default", "over \"it\"", "into it (goal_blocked)"]);

    let line = nodes[1].mesh().unwrap().primitives().next().unwrap();
    assert_eq!(line.mode(), gltf::mesh::Mode::Lines);
    let view = line.get(&gltf::Semantic::Positions).unwrap().view().unwrap();
    let bytes = &file.blob.as_ref().unwrap()[view.offset()..][..view.length()];
    let numbers: Vec<f64> =
        bytes.as_chunks().0.iter().map(|word| f32::from_le_bytes(*word).into()).collect();
    let points: Vec<_> = numbers.chunks(3).map(DVec3::from_slice).collect();
    assert_eq!(nodes[1].transform().decomposed().0, [100_004.0, 0.0, -2.0]);
    assert_eq!([points[0], points[points.len() - 1]], [DVec3::ZERO, DVec3::new(8.0, 0.0, -2.0)]);
    assert!(points.iter().all(|point| point.distance(DVec3::new(4.0, 0.0, -1.0)) > 3.0));
}

#[test]
fn an_empty_bake_is_valid_and_only_an_export_is_replaced() {
    let empty = baked(r#"Level(version: 1, volumes: [(name: "main", size: (8, 8, 8))])"#);
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("keep.glb");
    write_voxels(&baked(LEVEL), &path).unwrap();
    write_voxels(&empty, &path).unwrap();
    assert_eq!(gltf::Gltf::from_slice(&fs::read(&path).unwrap()).unwrap().meshes().len(), 0);

    fs::write(&path, "an artist's week of work").unwrap();
    assert!(write_voxels(&empty, &path).unwrap_err().cause.contains("not a Voxwing voxel export"));
    assert_eq!(fs::read(&path).unwrap(), b"an artist's week of work");
}

const ROOM: &str = r##"Level(
    version: 1,
    objects: [
        (name: "wall \"A\"", shape: Box(size: (8, 4, 0.5)), position: (100000, 2, 0), group: "house/north", color: "#ff0000"),
        (name: "door", shape: Box(size: (2, 3, 9)), position: (100000, 1, 0), navigation: Opening),
        (name: "post", shape: Cylinder(radius: 1, height: 4), position: (100010, 2, 0), group: "house"),
        (name: "post 2", shape: Cylinder(radius: 1, height: 4), position: (100020, 2, 0), rotation: (0, 30, 0)),
        (name: "ramp", shape: Ramp(size: (2, 2, 2)), position: (100030, 1, 0), scale: (-1, 1, 1), navigation: Ignore),
        (name: "blade", shape: Box(size: (1, 1, 1)), position: (100040, 1, 0), navigation: Moving, spin: (40, 0, 0)),
    ],
)"##;

fn exported_level(level: &str, folder: &Path) -> (Written, gltf::Gltf) {
    let document = Document::from_level(Level::parse(level, folder).unwrap());
    let written = write_level(&document, &folder.join("level.glb")).unwrap();
    (written, gltf::Gltf::open(folder.join("level.glb")).unwrap())
}

#[test]
fn a_level_keeps_its_names_groups_and_instances_with_its_openings_cut() {
    let folder = tempfile::tempdir().unwrap();
    let (written, file) = exported_level(ROOM, folder.path());
    assert_eq!(written.objects, 5);
    let named = |name| file.nodes().find(|node| node.name() == Some(name));
    let children = |name| Vec::from_iter(named(name).unwrap().children().flat_map(|it| it.name()));
    assert_eq!(children("house"), ["north", "post"]);
    assert_eq!(children("north"), ["wall \"A\""]);
    assert!(named("door").is_none());
    let mesh_of = |name| named(name).unwrap().mesh().unwrap().index();
    assert_eq!(mesh_of("post"), mesh_of("post 2"));
    assert_eq!((children("post").len(), children("ramp").len()), (1, 0), "what blocks collides");

    let model = Assets::default().model(&folder.path().join("level.glb")).unwrap();
    let volume_of = |name, x: f64| -> f64 {
        let triangles = model.part(name).unwrap().triangles();
        let near = triangles.map(|corners| corners.map(|corner| corner - DVec3::X * x));
        near.map(|[a, b, c]| a.dot(b.cross(c)) / 6.0).sum()
    };
    assert!((volume_of("wall \"A\"", 1e5) - (8.0 * 4.0 - 2.0 * 2.5) * 0.5).abs() < 1e-3);
    assert!((volume_of("ramp", 100_030.0) - 4.0).abs() < 1e-4, "a mirrored shape faces outward");
    let text =
        String::from_utf8_lossy(&fs::read(folder.path().join("level.glb")).unwrap()).to_string();
    assert_eq!(text.matches("voxwing_mover").count(), 1);
    assert!(text.contains(r#"{"voxwing_mover":"blade"}"#));
}

#[test]
fn a_level_is_not_written_over_its_own_source_or_without_a_wall() {
    let folder = tempfile::tempdir().unwrap();
    exported_level(ROOM, folder.path());
    let made_of = |file| {
        let text =
            format!(r#"Level(version: 1, objects: [(name: "a", shape: Mesh(path: "{file}"))])"#);
        let document = Document::from_level(Level::parse(&text, folder.path()).unwrap());
        write_level(&document, &folder.path().join("level.glb")).unwrap_err().cause
    };
    assert!(made_of("level.glb").contains("is made from this file"));
    assert!(made_of("gone.glb").contains("has no shape"));
}
