//! Heightmaps, in a level and on their own.

use glam::dvec3;

use crate::program::{Folder, number, vector};

/// 513 samples a side: a plain at a tenth of the full height, and a wall one sample thin along
/// column 301, which no coarser picture of the terrain would show.
fn walled_plain() -> Vec<u8> {
    let sample = |index: usize| if index % 513 == 301 { 39_321_u16 } else { 6_554 };
    (0..513 * 513).flat_map(|index| sample(index).to_le_bytes()).collect()
}

/// The plain is at y = 5 and the wall's top at y = 30, along x = 111.25.
fn folder() -> Folder {
    let level = r#"Level(version: 1, agents: [(name: "a", radius: 0.5)],
        volumes: [(name: "v", center: (100, 16, 0), size: (64, 64, 32), layers: 4)],
        objects: [(name: "land", shape: Heightmap(path: "a.r16", size: (128, 50, 64)), position: (100, 0, 0))],
        routes: [(name: "over", from: (100, 8, 0), to: (125, 8, 0))])"#;
    let folder = Folder::with("a.ron", level);
    folder.write("a.r16", walled_plain());
    folder
}

#[test]
fn terrain_is_solid_below_and_its_thinnest_ridge_is_flown_over() {
    let folder = folder();
    let info = folder.json("info a.ron");
    assert_eq!(info["triangles"], 2 * 512 * 512);
    assert!(vector(&info["bounds"]["min"]).distance(dvec3(36.0, 5.0, -32.0)) < 1e-2);
    assert!(vector(&info["bounds"]["max"]).distance(dvec3(164.0, 30.0, 32.0)) < 1e-2);

    let route = &folder.json("check a.ron")["routes"][0];
    assert!((51.0..58.0).contains(&number(&route["length"])), "{route}");
    assert!((0.5..2.5).contains(&number(&route["clearance"])), "{route}");
    folder.json("bake a.ron -o out.svo");
    assert_eq!(folder.status("--from 100,-12,0 --to 100,8,0"), "start_blocked");
}

#[test]
fn a_blocked_voxel_is_put_down_to_the_terrain() {
    for point in ["111.3,25,0", "100,-10,0"] {
        let said = folder().run(&format!("explain a.ron --voxel {point}")).out;
        assert!(said.contains("\"land\""), "{said}");
    }
}

#[test]
fn a_bare_heightmap_takes_a_size_and_nothing_else() {
    let folder = folder();
    assert_eq!(vector(&folder.json("info a.r16")["size"]), dvec3(512.0, 64.0, 512.0));
    let baked = folder.json("bake a.r16 --terrain-size 64,20,32 --layers 4 -o out.svo");
    assert_eq!(baked["volumes"][0]["voxel_size"], 1.0);
    folder.run("info a.r16 --up z").refuses(&["a.r16", "--terrain-size"]);
    folder.write("b.ron", crate::program::level_with(r#"shape: Mesh(path: "a.r16")"#));
    folder.run("bake b.ron -o out.svo").refuses(&["a.r16", "Heightmap(path:"]);
}

#[test]
fn an_opening_in_terrain_is_warned_of_and_cuts_nothing() {
    let folder = folder();
    let level = std::fs::read_to_string(folder.path("a.ron")).unwrap();
    // In the plain, deep below it, and through the thin wall; then in the air above the plain.
    for (position, is_sunk) in
        [("100, 5, 0", true), ("100, -10, 0", true), ("111, 20, 0", true), ("100, 20, 0", false)]
    {
        let opening = format!(
            r#"objects: [(name: "cave", shape: Box(size: (8, 8, 8)), position: ({position}), navigation: Opening), "#
        );
        folder.write("a.ron", level.replace("objects: [", &opening));
        let said = folder.run("bake a.ron -o out.svo").exits(0).err;
        let fault = if is_sunk { "cannot cut a heightmap, so `land`" } else { "cuts nothing" };
        assert!(said.contains("cave") && said.contains(fault), "{position}: {said}");
        assert_eq!(folder.status("--from 100,3,0 --to 100,8,0"), "start_blocked");
    }
}
