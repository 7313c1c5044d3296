//! `voxwing bake`.

use glam::DVec3;

use crate::program::{Folder, TWO_ROOMS, level_with, number, obj_box, vector};

#[test]
fn the_file_gives_back_what_the_bake_reported() {
    let turned = TWO_ROOMS.replace("layers: 4", "rotation: (0, 30, 0), layers: 4");
    let folder = Folder::with("a.ron", turned);
    let (bake, info) = (folder.json("bake a.ron -o out.svo"), folder.json("info out.svo"));
    assert_eq!(bake["volumes"], info["volumes"]);
    assert_eq!(bake["bytes"], folder.read("out.svo").len());
    assert!(number(&bake["millis"]) > 0.0 && number(&info["memory_bytes"]) > 0.0);

    let barge = &info["volumes"][1];
    assert_eq!([&barge["name"], &barge["agent"]], ["main", "barge"]);
    assert_eq!(["radius", "layers", "voxel_size"].map(|it| number(&barge[it])), [1.2, 4.0, 0.25]);
    assert_eq!(vector(&barge["size"]), DVec3::new(16.0, 8.0, 16.0));
    assert!(vector(&barge["rotation"]).abs_diff_eq(DVec3::Y * 30.0, 1e-9));
}

#[test]
fn flags_override_the_level() {
    let folder = Folder::with("a.ron", TWO_ROOMS);
    let bake = folder.json("bake a.ron -o out.svo --voxel-size 0.3 --radius 0.1");
    let [volume] = &bake["volumes"].as_array().unwrap()[..] else { panic!("{bake}") };
    assert_eq!([number(&volume["voxel_size"]), number(&volume["radius"])], [0.3, 0.1]);
    assert_eq!(vector(&volume["size"]), DVec3::new(16.0, 8.0, 16.0));
    assert_eq!(folder.json("bake a.ron -o out.svo --layers 2")["volumes"][0]["voxel_size"], 1.0);
}

#[test]
fn any_thread_count_gives_the_same_file() {
    let folder = Folder::with("a.ron", TWO_ROOMS);
    folder.json("bake a.ron -o one.svo --layers 5 --threads 1");
    folder.json("bake a.ron -o three.svo --layers 5 --threads 3");
    assert!(folder.read("one.svo") == folder.read("three.svo"));
}

#[test]
fn a_voxel_map_keeps_its_size_and_its_voxels() {
    let folder = Folder::with("a.3dmap", "voxel 20 5 7\n0 0 0\n19 4 6\n3 3 3\n");
    let volume = &folder.json("bake a.3dmap -o out.svo")["volumes"][0];
    assert_eq!([number(&volume["voxel_size"]), number(&volume["blocked_voxels"])], [1.0, 3.0]);
    assert_eq!(vector(&volume["size"]), DVec3::new(20.0, 5.0, 7.0));
}

#[test]
fn a_vast_ground_is_pointed_out_and_can_be_left_outside() {
    let house = |i| obj_box("town", [f64::from(i), 0.0, 0.0], [f64::from(i) + 0.5, 5.0, 30.0]);
    let town: String = (0..100).map(house).collect();
    let ground = "v -900 0 -900\nv -900 0 900\nv 900 0 900\nv 900 0 -900\nf -4 -3 -2 -1\n";
    let folder = Folder::with("a.obj", town + ground);
    let whole = folder.run("bake a.obj -o out.svo --json").exits(0);
    assert!(whole.err.contains("--fit-bulk"), "{whole:?}");
    assert_eq!(whole.json()["volumes"][0]["layers"], 6);
    let bulk = vector(&folder.json("bake a.obj -o out.svo --fit-bulk")["volumes"][0]["size"]);
    assert!((99.5..110.0).contains(&bulk.x) && (30.0..40.0).contains(&bulk.z), "{bulk}");
}

#[test]
fn an_ignored_object_is_absent_even_if_its_file_is() {
    let level = level_with(r#"shape: Mesh(path: "gone.obj"), navigation: Ignore"#);
    let bake = Folder::with("a.ron", level).json("bake a.ron -o out.svo");
    assert_eq!(bake["volumes"][0]["blocked_voxels"], 0);
}

#[test]
fn a_bake_that_fails_leaves_the_earlier_file_and_never_replaces_an_input() {
    let folder = Folder::with("a.ron", TWO_ROOMS);
    folder.write("out.svo", "earlier");
    folder.write("bare.ron", "Level(version: 1)");
    folder.run("bake bare.ron -o out.svo").refuses(&["bare.ron", "volume"]);
    folder.run("bake a.ron -o ./a.ron").refuses(&["overwrite an input"]);
    folder.run("bake a.ron -o bare.ron").refuses(&["ending in .svo"]);
    folder.run("bake a.ron -o absent/out.svo").refuses(&["folder does not exist"]);
    assert_eq!(folder.read("out.svo"), b"earlier");
    assert_eq!(folder.read("a.ron"), TWO_ROOMS.as_bytes());
}
