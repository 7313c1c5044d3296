//! Small files that ask for a great deal, under a cap of 4 GB: a result or a refusal, never an abort.

use crate::program::{Folder, level_with};

/// A glTF file with `triangles` that share no vertices, in a few hundred bytes.
fn hollow_claim(triangles: usize) -> String {
    format!(
        r#"{{"asset": {{"version": "2.0"}}, "nodes": [{{"mesh": 0}}],
        "meshes": [{{"primitives": [{{"attributes": {{"POSITION": 0}}}}]}}],
        "accessors": [{{"componentType": 5126, "type": "VEC3", "count": {}}}]}}"#,
        3 * triangles
    )
}

#[test]
#[ignore = "needs 4 GB of memory"]
fn the_largest_model_bakes_and_a_larger_one_is_refused() {
    let folder = Folder::with("a.ron", level_with(r#"shape: Mesh(path: "a.gltf")"#));
    folder.write("a.gltf", hollow_claim(5_000_000));
    folder.run_capped("bake a.ron -o out.svo").exits(0);
    folder.write("a.gltf", hollow_claim(5_000_001));
    folder.run_capped("bake a.ron -o out.svo").refuses(&["triangles", "5000000"]);
}

#[test]
#[ignore = "needs 4 GB of memory"]
fn many_copies_of_a_large_model_are_refused() {
    let copy = |index| format!(r#"(name: "{index}", shape: Mesh(path: "a.gltf")),"#);
    let objects: String = (0..1000).map(copy).collect();
    let level = format!(
        r#"Level(version: 1, volumes: [(name: "v", size: (9, 9, 9))], objects: [{objects}])"#
    );
    let folder = Folder::with("a.ron", level);
    folder.write("a.gltf", hollow_claim(1_000_000));
    folder.run_capped("bake a.ron -o out.svo").refuses(&["16,777,216 triangles"]);
}

#[test]
fn absurd_sizes_give_the_right_answer() {
    let all = 64 * 64 * 64;
    for (object, flags, blocked) in [
        ("shape: Sphere(radius: 1e12), scale: (1e12, 1e12, 1e12)", "", all),
        ("shape: Box(size: (1e12, 1e12, 1e12)), rotation: (1e12, 5, 7)", "", all),
        ("shape: Sphere(radius: 1e-12), position: (0.1, 0.1, 0.1)", "", 1),
        ("shape: Box(size: (1, 1, 1)), position: (1e12, 0, 0)", "", 0),
        ("shape: Box(size: (1, 1, 1))", "--radius 1e12", all),
        ("shape: Box(size: (1, 1, 1))", "--radius 1e6 --layers 12", 1_u64 << 42),
    ] {
        let folder = Folder::with("a.ron", level_with(object));
        let baked = folder.run_capped(&format!("bake a.ron -o out.svo --json {flags}")).exits(0);
        assert_eq!(baked.json()["volumes"][0]["blocked_voxels"], blocked, "{object} {flags}");
        folder.run_capped("info out.svo").exits(0);
    }
}
