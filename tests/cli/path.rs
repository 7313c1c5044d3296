//! `voxwing path`.

use glam::DVec3;
use serde_json::Value;

use crate::program::{Folder, TWO_ROOMS, number, vector};

const ACROSS: &str = "--from -5,4,-5 --to 5,4,-5";

fn baked() -> Folder {
    let folder = Folder::with("a.ron", TWO_ROOMS);
    folder.json("bake a.ron -o out.svo");
    folder
}

fn points(flight: &Value) -> Vec<DVec3> {
    flight["points"].as_array().unwrap().iter().map(vector).collect()
}

#[test]
fn a_flight_goes_through_the_door_from_end_to_end() {
    let folder = baked();
    for flag in ["", "--smooth"] {
        let flight = folder.json(&format!("path out.svo {ACROSS} {flag}"));
        let points = points(&flight);
        let ends = [points[0], points[points.len() - 1]];
        assert_eq!(ends, [DVec3::new(-5.0, 4.0, -5.0), DVec3::new(5.0, 4.0, -5.0)]);
        let length: f64 = points.windows(2).map(|leg| leg[0].distance(leg[1])).sum();
        assert!((number(&flight["length"]) - length).abs() < 1e-6);
        // Round the door's edge with no clearance is 13.04 m.
        assert!((13.04..15.5).contains(&length), "{flight}");
    }
}

#[test]
fn each_way_of_failing_has_its_status() {
    let folder = baked();
    for (flags, status) in [
        ("--from -9,4,0 --to 9,4,0", "start_outside"),
        ("--from 0,4,4 --to 9,4,0", "goal_outside"),
        ("--from 0,4,4 --to 0,4,-4", "start_blocked"),
        ("--from -5,4,0 --to 0,4,-4", "goal_blocked"),
        ("--from -5,4,0 --to 0.6,4,-4 --snap 1", "found"),
        (&format!("{ACROSS} --agent barge"), "unreachable"),
        (&format!("{ACROSS} --budget 0"), "budget_spent"),
    ] {
        assert_eq!(folder.status(flags), status, "{flags}");
    }
    folder.run(&format!("path out.svo {ACROSS} --agent barg")).refuses(&["`barge`?"]);
}

#[test]
fn queries_are_answered_in_order_on_any_number_of_threads() {
    let folder = baked();
    let goal = |row: usize| DVec3::new(row as f64 / 128.0 + 3.0, 4.0, -5.0);
    let rows: String = (0..700).map(|row| format!("-5 4 -5 {} 4 -5\n", goal(row).x)).collect();
    folder.write("rows.txt", &rows);
    for run in [
        folder.run("path out.svo --queries rows.txt --json"),
        folder.run_with_input("path out.svo --queries - --json --threads 2", &rows),
    ] {
        let flights = run.exits(0).json_lines();
        assert_eq!(flights.len(), 700);
        for (row, flight) in flights.iter().enumerate() {
            match goal(row).x {
                ..8.0 => assert_eq!(points(flight).last(), Some(&goal(row))),
                8.005.. => assert_eq!(flight["status"], "goal_outside"),
                _ => {}
            }
        }
    }
}

#[test]
fn a_scenario_flies_between_the_centres_of_voxels() {
    let folder = Folder::with("a.3dmap", "voxel 8 8 8\n7 7 7\n");
    folder.write("a.3dscen", "version 1\na.3dmap\n0 0 0 3 0 4 5.243 1.000\n");
    folder.json("bake a.3dmap -o out.svo");
    let flight = folder.json("path out.svo --queries a.3dscen");
    assert_eq!(points(&flight), [DVec3::splat(0.5), DVec3::new(3.5, 0.5, 4.5)]);
}

#[test]
fn a_bad_row_stops_the_run_before_any_answer() {
    let folder = baked();
    folder.write("rows.csv", "-5,4,0,5,4,0\n-5,4,0,5,4\n");
    folder.run("path out.svo --queries rows.csv").refuses(&["rows.csv:2:", "six values"]);
}
