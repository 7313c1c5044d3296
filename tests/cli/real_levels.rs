//! Other people's levels and models, which are not part of the project.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::program::{Folder, number, vector};

fn data(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/data").join(name)
}

#[test]
#[ignore = "needs ../shared/data"]
fn every_model_has_its_known_triangles_bounds_and_area() {
    check_models("", 52);
    check_models("fbx/", 7);
}

fn check_models(folder: &str, count: usize) {
    let table = fs::read_to_string(data(&format!("{folder}expected.tsv"))).unwrap();
    let rows: Vec<Vec<&str>> = table.lines().skip(1).map(|row| row.split('\t').collect()).collect();
    assert_eq!(rows.len(), count);
    for row in rows {
        let known: Vec<f64> = row[1..].iter().map(|cell| cell.parse().unwrap()).collect();
        let info = Folder::new().json_on("info", &data(&format!("{folder}{}", row[0])), "");
        let corners = ["min", "max"].map(|corner| vector(&info["bounds"][corner]).to_array());
        let largest = known[1..7].iter().fold(0.0, |most: f64, it| most.max(it.abs()));
        assert_eq!(number(&info["triangles"]), known[0], "{}", row[0]);
        for (found, known) in corners.concat().iter().zip(&known[1..7]) {
            assert!((found - known).abs() <= 1e-5 * largest, "{}: {}", row[0], info["bounds"]);
        }
        // Where polygons are not flat, their area depends on how they are cut.
        let is_flat = !row[0].ends_with("nav_test.obj") && !row[0].ends_with(".fbx");
        let tolerance = if is_flat { 1e-5 } else { 5e-3 };
        assert!((number(&info["area"]) / known[7] - 1.0).abs() <= tolerance, "{}", row[0]);
    }
}

#[test]
#[ignore = "needs ../shared/data"]
fn the_dungeons_arch_passes_a_radius_of_2_but_not_of_2_3() {
    let folder = Folder::new();
    for (radius, status) in [(2.0, "found"), (2.3, "unreachable")] {
        let flags = format!("-o out.svo --layers 8 --radius {radius}");
        folder.json_on("bake", &data("levels/dungeon.obj"), &flags);
        assert_eq!(folder.status("--from 20,13.5,0 --to 40,13.5,0"), status);
    }
}

#[test]
#[ignore = "needs ../shared/data"]
fn the_dungeons_arch_is_found_to_be_what_stops_a_radius_of_2_5() {
    let folder = Folder::with("dungeon.obj", fs::read(data("levels/dungeon.obj")).unwrap());
    for layers in [6, 8] {
        let ends = "--from 20,13.5,0 --to 40,13.5,0";
        let line = format!("explain dungeon.obj --radius 2.5 --layers {layers} {ends} --json");
        let answer = folder.run(&line).exits(1).json();
        let place = vector(&answer["findings"][0]["place"]);
        assert!((2.2..2.3).contains(&number(&answer["largest_radius"])), "{answer}");
        assert!(place.distance(glam::dvec3(30.0, 12.5, 0.0)) < 2.0, "{answer}");
    }
}

#[test]
#[ignore = "needs ../shared/data"]
fn estimates_of_memory_and_file_size_are_within_a_factor_of_two() {
    for (level, flags) in [
        ("levels/dungeon.obj", "--radius 0"),
        ("levels/zdm2.glb", "--radius 0.4"),
        ("levels/town_model.gltf", "--radius 0.4"),
        ("quake-map/e0m1.map", "--radius 0.4"),
    ] {
        let advice = Folder::new().json_on("advise", &data(level), flags);
        for row in
            advice["rows"].as_array().unwrap().iter().filter(|row| !row["measured"].is_null())
        {
            for figure in ["memory_bytes", "bytes"] {
                let ratio = number(&row["estimate"][figure]) / number(&row["measured"][figure]);
                assert!((0.5..2.0).contains(&ratio), "{level}: {row}");
            }
        }
    }
}

#[test]
#[ignore = "needs ../shared/data"]
fn the_town_is_fitted_without_its_ground() {
    let town = data("levels/town_model.gltf");
    let bake = Folder::new().json_on("bake", &town, "-o out.svo --fit-bulk --radius 0.4");
    let size = vector(&bake["volumes"][0]["size"]);
    assert!((182.0..200.0).contains(&size.x) && (134.0..150.0).contains(&size.z), "{size}");
    assert!(number(&bake["volumes"][0]["voxel_size"]) <= 0.2);
}

#[test]
#[ignore = "needs ../shared/data"]
fn paths_on_voxel_maps_are_found_and_near_the_grids_optimum() {
    for map in ["Simple", "Complex"] {
        let folder = Folder::new();
        folder.json_on("bake", &data(&format!("warframe/{map}.3dmap")), "-o out.svo");
        let all = fs::read_to_string(data(&format!("warframe/{map}.3dmap.3dscen"))).unwrap();
        let rows: Vec<&str> = all.lines().take(2 + 300).collect();
        folder.write("some.3dscen", rows.join("\n"));
        let flights = folder.run("path out.svo --queries some.3dscen --json").exits(0).json_lines();
        assert_eq!(flights.len(), 300);
        for (row, flight) in rows[2..].iter().zip(flights) {
            let optimum: f64 = row.split_whitespace().nth(6).unwrap().parse().unwrap();
            assert!(number(&flight["length"]) <= 1.2 * optimum, "{map}: {row}");
        }
    }
}

/// Bakes a map, and counts the spawn points of a class that can be reached from the first start.
fn reached(map: &str, start: &str, class: &str) -> (usize, usize) {
    let (folder, map) = (Folder::new(), data(&format!("quake-map/{map}.map")));
    folder.json_on("bake", &map, "-o out.svo --layers 7");
    let info = folder.json_on("info", &map, "");
    let places = |class: &str| -> Vec<String> {
        let is_wanted = |spawn: &&Value| spawn["class"].as_str().unwrap().starts_with(class);
        let spawns = info["spawns"].as_array().unwrap().iter().filter(is_wanted);
        spawns.map(|spawn| spawn["position"].to_string()).collect()
    };
    let start = &places(start)[0];
    let rows: String = places(class).iter().map(|goal| format!("{start} {goal}\n")).collect();
    let flights = folder.run_with_input("path out.svo --queries - --json", &rows).json_lines();
    (flights.iter().filter(|flight| flight["status"] == "found").count(), flights.len())
}

#[test]
#[ignore = "needs ../shared/data"]
fn the_player_reaches_all_but_the_walled_in_monsters() {
    let (found, monsters) = reached("e0m1", "info_player_start", "monster_");
    assert!((50..=52).contains(&found) && monsters == 54, "{found} of {monsters}");
}

#[test]
#[ignore = "needs ../shared/data"]
fn the_other_maps_bake_with_their_starts_in_free_space() {
    let (found, starts) = reached("lqdm5", "info_player_", "info_player_");
    assert!(found > 1 && found == starts, "{found} of {starts}");
    assert_eq!(reached("old-start", "info_player_start", "info_player_start").0, 1);
}

#[test]
#[ignore = "needs ../shared/data"]
fn the_dungeon_leaks_at_its_open_end_and_inside_only_keeps_just_its_rooms() {
    let (folder, dungeon) = (Folder::new(), data("levels/dungeon.obj"));
    fs::copy(&dungeon, folder.path("dungeon.obj")).unwrap();
    let report = folder.run("leaks dungeon.obj --from 20,13.5,0 --json").exits(1).json();
    let leaks = report["leaks"].as_array().unwrap();
    assert!(leaks.iter().all(|leak| vector(&leak["at"]).z < -65.0), "{report}");
    for (flag, over_the_roof) in [("--seed 20,13.5,0", "found"), ("--inside-only", "unreachable")] {
        folder.json_on("bake", &dungeon, &format!("-o out.svo --layers 7 {flag}"));
        assert_eq!(folder.status("--from 20,13.5,0 --to 40,13.5,0"), "found");
        assert_eq!(folder.status("--from 20,13.5,0 --to 20,35,0"), over_the_roof);
    }
}

#[test]
#[ignore = "needs ../shared/data"]
fn a_start_in_the_rock_round_an_arena_is_said_to_be_in_the_void() {
    let folder = Folder::new();
    fs::copy(data("levels/zdm2.glb"), folder.path("zdm2.glb")).unwrap();
    let ends = "--from 23.161,0.011,11.354 --to 34.68,-0.596,14.198";
    let report =
        folder.run(&format!("explain zdm2.glb --radius 0.4 {ends} --json")).exits(1).json();
    assert_eq!(report["findings"][0]["cause"], "end_in_void", "{report}");
}
