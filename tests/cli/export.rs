//! `export-gltf`, `completions` and `manual`.

use crate::program::{Folder, TWO_ROOMS};

#[test]
fn exported_voxels_open_as_a_model_and_never_replace_a_source() {
    let folder = Folder::with("rooms.ron", TWO_ROOMS);
    folder.json("bake rooms.ron -o rooms.svo");
    let written = folder.json("export-gltf rooms.svo -o voxels.glb");
    let model = folder.json("info voxels.glb");
    assert_eq!(model["triangles"], written["triangles"]);
    assert_eq!(model["bounds"]["max"], serde_json::json!([1.75, 8.0, 8.0]));

    folder.write("rooms.svo.bytes", folder.read("rooms.svo"));
    assert_eq!(folder.json("export-gltf rooms.svo.bytes -o voxels.glb"), written);

    folder.write("rooms.glb", "a source");
    for line in ["rooms.svo -o rooms.glb", "rooms.svo -o voxels.gltf", "rooms.ron -o voxels.glb"] {
        folder.run(&format!("export-gltf {line}")).exits(2);
    }
    assert_eq!(folder.read("rooms.glb"), b"a source");
}

#[test]
fn each_exported_sample_has_the_triangles_and_bounds_of_its_level() {
    for sample in voxwing::samples::SAMPLES {
        let folder = Folder::with("level.ron", sample.text);
        sample.files.iter().for_each(|(name, bytes)| folder.write(name, bytes));
        let written = folder.json("export-gltf level.ron -o level.glb");
        let (level, model) = (folder.json("info level.ron"), folder.json("info level.glb"));
        assert_eq!([&written["triangles"], &model["triangles"]], [&level["triangles"]; 2]);
        for (corner, axis) in ["min", "max"].into_iter().flat_map(|it| [(it, 0), (it, 1), (it, 2)])
        {
            let [ours, read] =
                [&level, &model].map(|it| it["bounds"][corner][axis].as_f64().unwrap());
            // A ball that is turned has no vertex at its very top.
            assert!((ours - read).abs() < 0.01, "{}: {corner} is {read}, not {ours}", sample.name);
        }
    }
}

#[test]
fn completions_and_manual_pages_know_the_flags() {
    let folder = Folder::new();
    for shell in ["bash", "zsh", "fish", "powershell"] {
        assert!(folder.run(&format!("completions {shell}")).exits(0).out.contains("voxel-size"));
    }
    folder.run("manual pages").exits(0);
    assert!(
        String::from_utf8(folder.read("pages/voxwing-bake.1")).unwrap().contains(r"voxel\-size")
    );
}
