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
fn many_copies_of_a_large_model_share_it_and_block_what_one_does() {
    let copy = |index| format!(r#"(name: "{index}", shape: Mesh(path: "a.gltf")),"#);
    let folder = Folder::with("a.gltf", hollow_claim(1_000_000));
    let [one, many] = [1, 1000].map(|count| {
        let objects: String = (0..count).map(copy).collect();
        let volumes = r#"[(name: "v", size: (9, 9, 9))]"#;
        folder
            .write("a.ron", format!("Level(version: 1, volumes: {volumes}, objects: [{objects}])"));
        let baked = folder.run_capped("bake a.ron -o out.svo --json").exits(0).json();
        baked["volumes"][0]["blocked_voxels"].as_u64().unwrap()
    });
    assert!(one > 0 && many == one, "{one} and {many}");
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

#[test]
fn contacts_with_a_needle_are_found_in_good_time() {
    let level = r#"Level(version: 1, objects: [
        (name: "a", shape: Capsule(radius: 0.99, height: 5.96), position: (-4.52, 1.33, -3.49),
            rotation: (-84.72, -33.26, 83.46), scale: (1.7, 0.45, 1.88)),
        (name: "b", shape: Capsule(radius: 0.73, height: 1.38), position: (-1.87, -1.53, 1.12),
            rotation: (-27.03, 22.34, 67.26), scale: (-1.67, 0.42, 1.54)),
        (name: "needle", shape: Capsule(radius: 0.53, height: 0.69), position: (-3.46, -1.3, 2),
            rotation: (16.36, 59.07, 85.61), scale: (-0.47, 1.46, -1e12)),
    ])"#;
    let found = Folder::with("a.ron", level).run_capped("contacts a.ron --json").exits(0).json();
    assert!(found["contacts"].as_array().unwrap().iter().all(|it| it["depth"].is_f64()));
}

#[test]
fn a_heap_of_copies_has_too_many_contacts_to_list_and_one_is_named() {
    let copy = |index| format!(r#"(name: "crate {index}", shape: Box(size: (1, 1, 1))),"#);
    let level = |count| {
        format!("Level(version: 1, objects: [{}])", String::from_iter((0..count).map(copy)))
    };
    let folder = Folder::with("a.ron", level(2100));
    folder.run_capped("contacts a.ron").refuses(&["a.ron", "`crate ", "meets 2099", "Delete"]);
    folder.write("a.ron", level(30));
    assert!(folder.run("contacts a.ron").exits(0).out.contains("435 contacts"));
}
