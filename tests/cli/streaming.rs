//! Files that are streamed or joined, and the choices of a search.

use crate::program::{Folder, number, vector};

/// A street of four tiles about `x`, with a wall across most of it in the first and in the last.
fn street(x: i32) -> String {
    let [west, east] = [x - 100, x + 100];
    format!(
        r#"Level(version: 1,
        volumes: [(name: "{x}", center: ({x}, 0, 0), size: (256, 16, 32), voxel_size: 1)],
        objects: [
            (name: "west", shape: Box(size: (0.2, 20, 24)), position: ({west}, 0, -6)),
            (name: "east", shape: Box(size: (0.2, 20, 20)), position: ({east}, 0, 7)),
        ],
        zones: [(name: "smoke {x}", center: ({x}, 0, 0), size: (10, 40, 40), effect: Cost(3))])"#
    )
}

fn baked() -> Folder {
    let folder = Folder::with("a.ron", street(0));
    folder.json("bake a.ron -o a.svo");
    folder
}

const ALONG: &str = "--from -120,0,0 --to 120,0,0";

#[test]
fn every_search_and_a_stream_find_the_way_and_its_cost() {
    let folder = baked();
    let whole = folder.json(&format!("path a.svo {ALONG}"));
    let surcharge = number(&whole["cost"]) - number(&whole["length"]);
    assert!((19.0..26.0).contains(&surcharge), "10 m that count three times: {whole}");
    assert_eq!(folder.json(&format!("path a.svo {ALONG} --memory 1"))["points"], whole["points"]);
    for search in ["quickest", "links"] {
        let other = folder.json(&format!("path a.svo {ALONG} --search {search}"));
        assert!(
            (0.98..1.05).contains(&(number(&other["cost"]) / number(&whole["cost"]))),
            "{other}"
        );
    }
}

#[test]
fn a_hint_tells_which_side_of_a_wall_a_start_is_on() {
    let folder = baked();
    for side in [-1.0, 1.0] {
        let hint = format!("--snap 3 --hint {},0,-6", -100.0 + 4.0 * side);
        let found = folder.json(&format!("path a.svo --from -100,0,-6 --to 0,0,0 {hint}"));
        assert_eq!((vector(&found["points"][0]).x + 100.0).signum(), side, "{found}");
    }
}

#[test]
fn threads_that_need_the_same_tile_all_get_it() {
    let folder = baked();
    folder.write("same.txt", "-120 0 0 120 0 0\n".repeat(16));
    for _ in 0..10 {
        let run = folder.run("path a.svo --queries same.txt --memory 1 --threads 8 --json");
        assert!(run.json_lines().iter().all(|it| it["status"] == "found"), "{run:?}");
        run.exits(0);
    }
}

#[test]
fn a_file_beside_another_carries_its_paths_on() {
    let folder = baked();
    folder.write("b.ron", street(256));
    folder.json("bake b.ron -o b.svo");
    let across = "--from -120,0,0 --to 380,0,0";
    assert_eq!(
        folder.run(&format!("path a.svo {across} --json")).exits(1).json()["status"],
        "goal_outside"
    );
    for memory in ["", "--memory 2"] {
        let found = folder.json(&format!("path a.svo --beside b.svo {across} {memory}"));
        assert!((500.0..515.0).contains(&number(&found["length"])), "{found}");
        folder.run(&format!("query a.svo reachable --beside b.svo {across} {memory}")).exits(0);
    }
}

#[test]
fn a_damaged_tile_is_an_error_for_what_needs_it_and_for_nothing_else() {
    let folder = baked();
    let mut file = folder.read("a.svo");
    // The last tile is the eastern one.
    *file.last_mut().unwrap() ^= 1;
    folder.write("a.svo", file);
    folder.run(&format!("path a.svo {ALONG} --memory 1")).refuses(&["a.svo", "damaged"]);
    folder
        .run("query a.svo raycast --from 20,0,-10 --to 120,0,-10 --memory 1")
        .refuses(&["a.svo", "damaged"]);
    folder.run("query a.svo raycast --from 20,0,10 --to -120,0,10 --memory 1").exits(0);

    let queries = "-120 0 0 120 0 0\n-120 0 0 -80 0 0\n";
    let answers = folder.run_with_input("path a.svo --queries - --memory 1 --json", queries);
    let answers = answers.exits(0).json_lines();
    assert_eq!([&answers[0]["status"], &answers[1]["status"]], ["tile_unavailable", "found"]);
    assert!(answers[0]["reason"].as_str().unwrap().contains("damaged"));
}
