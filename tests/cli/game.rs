//! Gates, waypoints, seeds, "inside only", queries and leaks, from the command line.

use glam::{DVec3, dvec3};
use serde_json::json;

use crate::program::{Folder, TWO_ROOMS, number, obj_box, vector};

const ACROSS: &str = "--from -4,4,0 --to 4,4,0";

/// The two rooms with a shut gate in their door, baked to `out.svo`.
fn gated() -> Folder {
    let rules = r#"version: 1,
        zones: [(name: "door", center: (0, 4, 0), size: (1, 8, 2), effect: Gate(open: false))],
        routes: [(name: "round", agent: "barge", from: (-4, 4, 0), via: [(-4, 4, 3)], to: (-4, 4, -3), loop: true)],"#;
    let folder = Folder::with("a.ron", TWO_ROOMS.replace("version: 1,", rules));
    folder.json("bake a.ron -o out.svo");
    folder
}

/// A 12 m room that faces inward, with or without its roof.
fn room(has_roof: bool) -> Folder {
    let text = obj_box("room", [6.0; 3], [-6.0; 3]);
    let lines: Vec<_> = text.lines().collect();
    let kept = lines.iter().enumerate().filter(|(index, _)| has_roof || *index != lines.len() - 2);
    let folder =
        Folder::with("room.obj", kept.map(|(_, it)| format!("{it}\n")).collect::<String>());
    folder.write(
        "a.ron",
        r#"Level(version: 1, volumes: [(name: "main", size: (32, 32, 32), layers: 5)],
            objects: [(name: "room", shape: Mesh(path: "room.obj"))],
            routes: [(name: "escape", from: (0, 0, 0), to: (9, -3, 0))])"#,
    );
    folder
}

#[test]
fn gates_open_and_shut_for_one_command() {
    let folder = gated();
    assert_eq!(folder.status(ACROSS), "unreachable");
    assert!(folder.run(&format!("path out.svo {ACROSS}")).out.contains("gate `door` is shut"));
    folder.run("path out.svo").refuses(&["--to", "--route", "--queries"]);
    assert_eq!(folder.status(&format!("{ACROSS} --open door")), "found");
    folder.run(&format!("path out.svo {ACROSS} --open dor")).refuses(&["no gate", "door"]);
    folder.run(&format!("path out.svo {ACROSS} --open door --shut door")).refuses(&["both"]);

    let short = folder.run(&format!("path out.svo {ACROSS} --partial --json")).exits(1).json();
    let end = vector(short["points"].as_array().unwrap().last().unwrap());
    assert!(short["partial"] == true && (-1.3..-0.9).contains(&end.x), "{short}");
    assert_eq!(
        folder.json(&format!("path out.svo {ACROSS} --partial --open door"))["partial"],
        false
    );
}

#[test]
fn waypoints_are_flown_in_order_and_a_broken_leg_is_named() {
    let folder = gated();
    let flight = folder.json("path out.svo --from -4,4,0 --via -4,4,3 --via -4,4,-3 --to -4,4,0");
    assert_eq!(number(&flight["length"]), 12.0);
    assert_eq!(folder.json("path out.svo --route round")["points"], flight["points"]);
    folder.run("path out.svo --route rund").refuses(&["no route", "round"]);
    let fails = |flags: &str| {
        let answer = folder.run(&format!("path out.svo --json {flags}")).exits(1).json();
        json!([answer["status"], answer["leg"]])
    };
    assert_eq!(fails(&format!("{ACROSS} --via -4,4,3")), json!(["unreachable", 2]));
    assert_eq!(fails("--from -4,4,0 --via 4,4,0 --to 0,4,5"), json!(["goal_blocked", 2]));
}

#[test]
fn a_bake_carries_the_zones_routes_and_source_axes_of_its_level() {
    let folder = gated();
    let (level, baked) = (folder.json("info a.ron"), folder.json("info out.svo"));
    for field in ["zones", "seeds", "routes", "source_axes"] {
        assert_eq!(level[field], baked[field], "{field}");
    }
    assert_eq!(
        json!([baked["zones"][0]["effect"], baked["zones"][0]["open"]]),
        json!(["gate", false])
    );
    assert_eq!(baked["routes"][0]["agent"], "barge");
    assert_eq!(folder.json("bake a.ron -o r.svo --radius 1")["routes"][0]["agent"], "default");

    folder.write("box.obj", obj_box("box", [0.0; 3], [100.0; 3]));
    folder.json("bake box.obj -o box.svo --preset unreal --layers 2");
    let axes = &folder.json("info box.svo")["source_axes"];
    assert_eq!(json!([axes["up"], axes["unit"], axes["left_handed"]]), json!(["Z", 0.01, true]));
}

#[test]
fn queries_answer_as_a_game_would() {
    let folder = gated();
    let ask = |line: &str, status| {
        folder.run(&format!("query out.svo {line} --json")).exits(status).json()
    };
    let nearest = ask("nearest --from -0.1,4,5", 0);
    assert!(nearest["from"] == "blocked" && (-1.3..-0.9).contains(&vector(&nearest["point"]).x));
    assert!(ask("nearest --from -0.1,4,5 --within 0.5", 1)["point"].is_null());
    assert!((2.7..=3.1).contains(&number(&ask(&format!("raycast {ACROSS}"), 1)["distance"])));
    assert_eq!(ask(&format!("raycast {ACROSS} --open door"), 0)["hit"], false);
    assert_eq!(ask(&format!("reachable {ACROSS}"), 1)["reachable"], false);
    ask(&format!("reachable {ACROSS} --open door"), 0);
    ask(&format!("reachable {ACROSS} --open door --agent barge"), 1);

    let random = |flags: &str| -> Vec<DVec3> {
        let answer = ask(&format!("random --from -4,4,0 --count 40 {flags}"), 0);
        answer["points"].as_array().unwrap().iter().map(vector).collect()
    };
    assert!(random("").len() == 40 && random("").iter().all(|point| point.x < 0.0));
    assert!(random("--open door").iter().any(|point| point.x > 1.0));
    assert!(random("--seed 1") == random("--seed 1") && random("--seed 1") != random(""));
    assert_eq!(ask("random --from 0,4,0", 1)["from"], "forbidden");
}

#[test]
fn a_seed_drops_a_sealed_outside_and_inside_only_a_leaking_one() {
    let outside = "--from 9,-3,0 --to 12,-3,0";
    for (has_roof, flags, status) in [
        (true, "", "found"),
        (true, "--seed -1,0,0", "unreachable"),
        (false, "--seed -1,0,0", "found"),
        (false, "--inside-only", "unreachable"),
    ] {
        let folder = room(has_roof);
        folder.json(&format!("bake a.ron -o out.svo {flags}"));
        assert_eq!(folder.status(outside), status, "{has_roof} {flags}");
        assert_eq!(folder.status("--from -3,-3,0 --to 3,0,0"), "found");
    }
    let idle = room(true).run("bake a.ron -o out.svo --seed 99,0,0").exits(0);
    assert!(idle.err.contains("passed over"), "{idle:?}");
}

#[test]
fn leaks_finds_the_missing_roof_and_the_route_through_it() {
    assert_eq!(room(true).json("leaks a.ron")["sealed"], true);
    let folder = room(false);
    let report = folder.run("leaks a.ron --json").exits(1).json();
    assert_eq!(report["routes"][0]["name"], "escape");
    for exit in [&report["leaks"][0], &report["routes"][0]] {
        assert!(
            vector(&exit["at"]).y > 5.0 && vector(&exit["at"]).abs().max_element() < 16.0,
            "{exit}"
        );
    }
    assert_eq!(
        vector(&folder.run("leaks a.ron --from 1,2,-3 --json").json()["start"]),
        dvec3(1.0, 2.0, -3.0)
    );
    folder.run("leaks a.ron --from 9,-3,0").refuses(&["a.ron", "not in free space inside"]);
}
