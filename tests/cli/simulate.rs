//! `voxwing simulate`.

use crate::program::Folder;

const LEVEL: &str = r#"Level(
    version: 1,
    agents: [(name: "drone", radius: 0.4, speed: 4, acceleration: 8)],
    volumes: [(name: "main", center: (0, 0, 0), size: (16, 8, 8), layers: 4)],
    objects: [(name: "blade", shape: Box(size: (0.3, 12, 1)), navigation: Moving, spin: (40, 0, 0))],
    routes: [(name: "lap", from: (-6, 0, -2), via: [(-6, 3, 2)], to: (-3, 0, 2), loop: true)],
)"#;

fn folder() -> Folder {
    let folder = Folder::with("a.ron", LEVEL);
    folder.write("flights.txt", "-6 2 0 6 2 0\n6 0 0 -6 0 0\n");
    folder
}

#[test]
fn a_level_and_its_export_give_one_trace_that_clears_the_blade() {
    let folder = folder();
    let report = folder.json("simulate a.ron --flights flights.txt --trace level.csv");
    assert_eq!([&report["fliers"], &report["arrived"]], [2, 2]);
    folder.run("bake a.ron -o a.svo").exits(0);
    folder.run("simulate a.svo --flights flights.txt --threads 2 --trace game.csv").exits(0);
    assert_eq!(folder.read("level.csv"), folder.read("game.csv"));

    let trace = String::from_utf8(folder.read("level.csv")).unwrap();
    assert!(trace.starts_with("time,flier,x,y,z\n0.000000,0,-6.000000000,2.000000000,"));
    for row in trace.lines().skip(1) {
        let cells = Vec::from_iter(row.split(',').map(|cell| cell.parse::<f64>().unwrap()));
        let (sine, cosine) = (40.0 * cells[0]).to_radians().sin_cos();
        let outside = [cells[2].abs() - 0.15, (cells[4] * cosine - cells[3] * sine).abs() - 0.5];
        assert!(outside[0].max(0.0).hypot(outside[1].max(0.0)) >= 0.4, "{row}");
    }
}

#[test]
fn routes_fly_by_default_and_running_out_of_time_is_a_negative_answer() {
    let folder = folder();
    assert!(folder.json("simulate a.ron")["seconds"].as_f64().unwrap() > 3.0);
    let report = folder.run("simulate a.ron --seconds 1 --json").exits(1).json();
    assert_eq!([&report["arrived"], &report["seconds"]], [0.0, 1.0]);
    folder.run("simulate a.ron --agent dron").refuses(&["a.ron", "drone"]);
    folder.run("simulate a.ron --step 0").refuses(&["more than 0"]);
    folder.run("simulate a.ron --trace no/such.csv").refuses(&["such.csv"]);
}

#[test]
fn craft_that_cannot_hover_arrive_by_flying_by_and_a_chase_of_no_one_never_does() {
    let level = |more: &str| {
        format!(
            r#"Level(version: 1, agents: [(name: "jet", radius: 0.3, min_speed: 5)],
            volumes: [(name: "sky", size: (100, 20, 100), layers: 3)], {more})"#
        )
    };
    let folder = Folder::with("a.ron", level(""));
    folder.write("flights.txt", "-30 0 20 30 0 20\n-10 0 -20 10 0 -20\n");
    assert_eq!(folder.json("simulate a.ron --flights flights.txt --seconds 20")["arrived"], 2);
    folder.write("a.ron", level(r#"squads: [(name: "pack", order: Chase(distance: 3))]"#));
    let run = folder.run("simulate a.ron --seconds 1 --json").exits(1);
    assert!(run.json()["arrived"] == 0 && run.err.contains("needs the player"));
}

#[test]
fn a_craft_with_a_path_and_no_room_to_circle_is_said_to_be_stuck_and_not_jammed() {
    let level = r#"Level(version: 1,
        agents: [(name: "jet", radius: 1, min_speed: 5, turn_radius: 30)],
        volumes: [(name: "lane", size: (60, 20, 30), layers: 3)],
        routes: [(name: "dash", from: (-20, 0, 0), to: (20, 0, 0))])"#;
    let folder = Folder::with("a.ron", level);
    for (command, status) in [("check", 0), ("fly", 1), ("simulate", 1)] {
        let said = folder.run(&format!("{command} a.ron")).exits(status).out;
        assert!(said.contains("circle over 60 m wide") && !said.contains("crowding"), "{said}");
    }
}

const ENCOUNTER: &str = r#"Level(
    version: 1,
    agents: [(name: "drone", radius: 0.3)],
    volumes: [(name: "main", size: (16, 8, 16), layers: 4)],
    objects: [
        (name: "wall", shape: Box(size: (0.5, 9, 17))),
        (name: "door", shape: Box(size: (2, 1.5, 1.5)), navigation: Opening),
    ],
    squads: [
        (name: "rush <1>", count: 24, position: (-5, 0, 0), order: GoTo((5, 0, 0)), arrive_within: 7),
        (name: "reserve", count: 2, position: (5, 2, 5), order: Chase(distance: 2), start: Called),
    ],
    players: [(name: "player", position: (5, 2, -6))],
)"#;

#[test]
fn squads_play_alike_from_a_level_and_its_export_and_their_jam_is_named() {
    let folder = Folder::with("a.ron", ENCOUNTER);
    let report = folder.json("simulate a.ron --trace level.csv");
    assert_eq!([&report["fliers"], &report["awaited"], &report["arrived"]], [26, 24, 24]);
    assert_eq!(report["squads"][1]["status"], "not_started");
    assert_eq!(report["bottlenecks"][0]["names"][0], "door");
    folder.run("bake a.ron -o a.svo").exits(0);
    assert_eq!(folder.json("info a.svo")["squads"][0]["order"], "go to (5, 0, 0)");
    let exported = folder.json("simulate a.svo --trace game.csv");
    assert_eq!(folder.read("level.csv"), folder.read("game.csv"));
    assert_eq!(exported["bottlenecks"][0]["flow"], report["bottlenecks"][0]["flow"]);

    assert_eq!(folder.json("simulate a.svo --trigger reserve")["arrived"], 26);
    folder.run("simulate a.svo --seconds 1").exits(1);
    folder.run("simulate a.svo --trigger reserv").refuses(&["a.svo", "`reserve`"]);
    folder.write("full.ron", ENCOUNTER.replace("count: 24", "count: 9000"));
    folder.run("simulate full.ron").refuses(&["full.ron", "rush <1>", "lower its count"]);
}

#[test]
fn check_holds_a_squad_to_its_time_and_says_what_made_it_late() {
    let folder = Folder::with("a.ron", ENCOUNTER);
    let report = folder.run("check a.ron --json --junit a.xml").exits(1).json();
    let squad = &report["squads"][0];
    assert_eq!([&squad["status"], &squad["waited_for"][0]["names"][0]], ["late", "door"]);
    let junit = String::from_utf8(folder.read("a.xml")).unwrap();
    assert!(junit.contains("squad rush &lt;1&gt;") && junit.contains("failures=\"1\""), "{junit}");

    folder.write("wide.ron", ENCOUNTER.replace("(2, 1.5, 1.5)", "(2, 7, 7)"));
    assert_eq!(folder.json("check wide.ron")["squads"][0]["status"], "arrived");
    folder.write("shut.ron", ENCOUNTER.replace("(2, 1.5, 1.5)", "(2, 0.5, 0.5)"));
    let report = folder.run("check shut.ron --json").exits(1).json();
    assert_eq!(report["squads"][0]["findings"][0]["cause"], "gap");
}
