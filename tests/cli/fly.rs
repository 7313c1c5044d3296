//! `voxwing fly`.

use crate::program::{Folder, number, vector};

const LEVEL: &str = r#"Level(
    version: 1,
    agents: [(name: "drone", radius: 0.4, speed: 4, acceleration: 8)],
    volumes: [(name: "main", center: (0, 4, 0), size: (16, 8, 16), layers: 4)],
    objects: [(name: "rock", shape: Sphere(radius: 1), position: (1, 4, 3))],
    routes: [
        (name: "past", from: (-6, 4, 0), to: (6, 4, 0)),
        (name: "lap", from: (-4, 4, -2), via: [(0, 4, -6)], to: (4, 4, -2), loop: true),
        (name: "stuck", from: (-6, 4, 0), to: (1, 4, 3)),
    ],
)"#;

#[test]
fn a_flight_has_its_time_speed_clearance_and_samples() {
    let report = Folder::with("a.ron", LEVEL).json("fly a.ron --route past --samples 0.5");
    let route = &report["routes"][0];
    // Half a second and a metre each to speed up and to stop, 10 m at 4 m/s, and a gentle end.
    assert!((3.5..3.9).contains(&number(&route["seconds"])), "{route}");
    for (name, expected) in [("length", 12.0), ("top_speed", 4.0), ("least_clearance", 2.0)] {
        assert!((number(&route[name]) - expected).abs() < 0.01, "{name} in {route}");
    }
    assert_eq!(route["nearest_object"], "rock");
    assert!((vector(&route["samples"][2]["position"]).x + 3.0).abs() < 0.05);
}

#[test]
fn a_route_without_a_path_is_a_negative_answer_and_the_rest_still_fly() {
    let folder = Folder::with("a.ron", LEVEL);
    let report = folder.run("fly a.ron --json").exits(1).json();
    assert_eq!(report["routes"][1]["arrivals"][2], report["routes"][1]["seconds"]);
    assert_eq!(report["routes"][2]["status"], "goal_blocked");
    assert!(folder.run("fly a.ron").exits(1).out.starts_with("\"past\": 3."));
    folder.run("fly a.ron --route pasd").refuses(&["a.ron", "past"]);
    folder.run("fly a.ron --samples 0").refuses(&["above 0"]);
    folder.run("fly a.ron --samples 1e-9").refuses(&["longer step"]);
}
