//! `voxwing check` and `voxwing diff`.

use glam::dvec3;
use serde_json::json;
use voxwing::samples::SAMPLES;
use voxwing_authoring::level::{Level, ShapeSpec};

use crate::program::{Folder, TWO_ROOMS, number};

fn with_routes(routes: &str) -> String {
    TWO_ROOMS.replace("    objects: [", &format!("    routes: [{routes}],\n    objects: ["))
}

const ACROSS: &str = "from: (-5, 4, -5), to: (5, 4, -5)";

#[test]
fn every_sample_passes() {
    for sample in SAMPLES {
        let folder = Folder::with("a.ron", sample.text);
        let level = sample.unpack(&folder.path("")).unwrap();
        let report = folder.json("check a.ron");
        assert_eq!(report["ok"], true, "{}", sample.name);
        assert_eq!(report["routes"].as_array().unwrap().len(), level.routes.len());
    }
}

/// The reactor, with the hangar's only door narrowed from 3.5 m by lengthening the wall beside it.
fn reactor_with_a_door_of(width: f64) -> Level {
    let mut level = SAMPLES.iter().find(|sample| sample.name == "Reactor").unwrap().level();
    let wall = level.objects.iter_mut().find(|object| object.name == "hangar wall").unwrap();
    let (start, end) = (6.25, 17.0 - width);
    wall.shape = ShapeSpec::Box { size: dvec3(0.5, 4.0, end - start) };
    wall.position.z = (start + end) / 2.0;
    level
}

#[test]
fn narrowing_a_door_of_a_sample_names_its_walls_and_the_radius_that_fits() {
    for (width, failing) in [(1.5, vec![1]), (0.5, vec![0, 1])] {
        let folder = Folder::new();
        reactor_with_a_door_of(width).save(&folder.path("a.ron")).unwrap();
        let report = folder.run("check a.ron --json").exits(1).json();
        assert_eq!(report["ok"], false);
        for (index, route) in report["routes"].as_array().unwrap().iter().enumerate() {
            assert_eq!(route["ok"], !failing.contains(&index), "{route}");
            if failing.contains(&index) {
                assert_eq!(route["status"], "unreachable");
                assert_eq!(route["blockers"], json!(["hangar wall", "hangar wall 2"]));
                assert!((number(&route["largest_radius"]) - width / 2.0).abs() < 0.01, "{route}");
            } else {
                assert!(route.get("blockers").is_none() && route.get("largest_radius").is_none());
            }
        }
    }
}

#[test]
fn each_route_is_held_to_its_expectation_and_its_limit() {
    let routes = format!(
        r#"(name: "flies", {ACROSS}, max_length: 16),
           (name: "too long", {ACROSS}, max_length: 12),
           (name: "shut", agent: "barge", {ACROSS}, expect: Unreachable),
           (name: "<open> & \"wrong\"", {ACROSS}, expect: Unreachable),
           (name: "in a wall", from: (0, 4, -5), to: (5, 4, 0), expect: Unreachable)"#
    );
    let folder = Folder::with("a.ron", with_routes(&routes));
    let report = folder.run("check a.ron --json --junit out.xml").exits(1).json();
    let routes = report["routes"].as_array().unwrap();
    let outcomes: Vec<_> =
        routes.iter().map(|route| json!([route["ok"], route["status"]])).collect();
    let expected = json!([
        [true, "found"],
        [false, "found"],
        [true, "unreachable"],
        [false, "found"],
        [false, "start_blocked"]
    ]);
    assert_eq!(json!(outcomes), expected);
    assert!(
        (0.4..0.7).contains(&number(&routes[0]["clearance"]))
            && number(&routes[0]["length"]) > 14.0
    );
    assert_eq!(report["problems"][0]["item"], "in a wall");

    let xml = String::from_utf8(folder.read("out.xml")).unwrap();
    assert!(
        xml.contains(r#"tests="6" failures="4""#) && xml.matches("<failure ").count() == 4,
        "{xml}"
    );
    assert!(xml.contains("name=\"&lt;open&gt; &amp; &quot;wrong&quot;\""), "{xml}");
    assert!(folder.run("check a.ron").exits(1).out.contains("over its limit of 12 m"));
    folder.run("check a.ron --junit a.ron").refuses(&["a.ron", ".xml"]);
    folder.run("check missing.ron").refuses(&["missing.ron"]);
}

#[test]
fn a_level_that_cannot_be_checked_replaces_the_last_passing_junit_file() {
    let folder = Folder::with("keep.v2.ron", with_routes(&format!(r#"(name: "a", {ACROSS})"#)));
    let xml = || String::from_utf8(folder.read("out.xml")).unwrap();
    folder.run("check ./keep.v2.ron --junit out.xml").exits(0);
    assert!(xml().contains(r#"errors="0""#) && xml().contains(r#"classname="keep_v2""#));
    folder.run("check gone.ron --junit out.xml").refuses(&["gone.ron"]);
    assert!(xml().contains(r#"tests="1" failures="0" errors="1""#), "{}", xml());
    assert!(xml().contains(r#"<error message="gone.ron: there is no such file"#), "{}", xml());
}

#[test]
fn a_committed_bake_goes_out_of_date_and_the_diff_says_how() {
    let level = with_routes(&format!(r#"(name: "across", {ACROSS})"#));
    let folder = Folder::with("a.ron", &level);
    folder.json("bake a.ron -o old.svo");
    assert_eq!(folder.json("check a.ron --svo old.svo")["svo"]["up_to_date"], true);
    assert_eq!(folder.json("diff old.svo old.svo")["same"], true);

    folder.write("a.ron", level.replace("(0, 4, 4.5)", "(0, 4, 4.25)"));
    let report = folder.run("check a.ron --svo old.svo --json").exits(1).json();
    assert_eq!(
        json!([report["routes"][0]["ok"], report["svo"]["up_to_date"]]),
        json!([true, false])
    );
    assert!(
        folder.run("check a.ron --svo old.svo").out.ends_with("Failed: old.svo is out of date\n")
    );
    assert!(folder.run("check a.ron --svo gone.svo").exits(1).out.contains("cannot be read"));

    folder.write(
        "a.ron",
        level.replace("(1, 8, 7)), position: (0, 4, 4.5)", "(1, 8, 11)), position: (0, 4, 4.5)"),
    );
    folder.json("bake a.ron -o new.svo");
    let diff = folder.run("diff old.svo new.svo --json").exits(1).json();
    assert_eq!(
        json!([diff["routes"][0]["change"], diff["agents"][0]["split"][0]["parts"]]),
        json!(["broke", 2])
    );
    assert!(number(&diff["agents"][0]["lost"]["volume"]) > 10.0);
    assert!(folder.run("diff new.svo old.svo").exits(1).out.contains("2 islands join"));
    folder.run("diff old.svo a.ron").refuses(&["a.ron", "not a bake"]);
}

#[test]
fn a_door_that_is_a_little_wider_than_the_vent_is_named_first() {
    let mut level = SAMPLES.iter().find(|sample| sample.name == "Reactor").unwrap().level();
    let wall = level.objects.iter_mut().find(|object| object.name == "spine wall").unwrap();
    (wall.shape, wall.position.x) = (ShapeSpec::Box { size: dvec3(18.9, 4.0, 0.5) }, -14.05);
    let folder = Folder::new();
    level.save(&folder.path("a.ron")).unwrap();
    let route = &folder.run("check a.ron --json").exits(1).json()["routes"][1];
    assert_eq!(route["findings"][0]["names"], json!(["spine wall", "spine wall 2"]), "{route}");
    assert!((number(&route["largest_radius"]) - 0.8).abs() < 0.01, "{route}");
    assert!((number(&route["findings"][1]["radius"]) - 0.75).abs() < 0.01, "{route}");
}

#[test]
fn a_level_without_routes_is_not_said_to_pass() {
    let folder = Folder::with("a.ron", TWO_ROOMS);
    assert!(folder.run("check a.ron").exits(0).out.starts_with("No flight was tested"));
    let strict = folder.run("check a.ron --min-routes 1 --junit out.xml --json").exits(1);
    assert_eq!(strict.json()["ok"], false);
    assert!(String::from_utf8(folder.read("out.xml")).unwrap().contains(r#"failures="1""#));
}

#[test]
fn bake_and_explain_know_what_a_route_is_meant_to_do() {
    let routes = format!(
        r#"(name: "across", {ACROSS}), (name: "shut", agent: "barge", {ACROSS}, expect: Unreachable)"#
    );
    let folder = Folder::with("a.ron", with_routes(&routes));
    assert_eq!(folder.run("bake a.ron -o a.svo").exits(0).err, "");
    let huge = folder.run("bake a.ron -o a.svo --radius 20").exits(0).err;
    assert!(huge.contains("no free space") && huge.contains("\"across\" has no path"), "{huge}");
    let shut = folder.run("explain a.ron --route shut").exits(0).out;
    assert!(shut.contains("as expected") && !shut.contains("Widen"), "{shut}");
}
