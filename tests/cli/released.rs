//! Files of released format versions, which every later release must open whole. The files in
//! `tests/fixtures` are never changed: a new version gets a new folder.

use std::path::{Path, PathBuf};

use glam::DVec3;
use voxwing_authoring::files::streaming::stream_baked;
use voxwing_authoring::level::{ENABLE_LINE, Level};
use voxwing_runtime::crowd::Crowd;
use voxwing_runtime::{Effect, Navigation, Place};

use crate::program::Folder;

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(name)
}

#[test]
fn a_level_of_version_1_opens_whole_and_passes_its_routes() {
    let file = fixture("v1/level.ron");
    let level = Level::load(&file).unwrap();
    let stored = std::fs::read_to_string(&file).unwrap();
    assert_eq!(level.to_text(&fixture("v1")), format!("{ENABLE_LINE}{stored}"));
    let checked = Folder::new().json_on("check", &file, "--min-routes 2");
    assert_eq!(checked["ok"], true);
}

#[test]
fn a_baked_file_of_version_1_opens_whole() {
    let mut baked =
        Navigation::from_bytes(&std::fs::read(fixture("v1/level.svo")).unwrap()).unwrap();
    let agents: Vec<_> = baked.agents().iter().map(|agent| (&*agent.name, agent.radius)).collect();
    assert_eq!(agents, [("drone", 0.3), ("飛行船", 1.5)]);
    let blocked: Vec<_> = baked.octrees().iter().map(|it| it.stats().blocked_voxels).collect();
    assert_eq!(blocked, [28395, 56308, 2888, 7448]);
    let effects: Vec<_> = baked.zones().iter().map(|zone| zone.effect).collect();
    assert_eq!(effects, [Effect::Gate { open: true }, Effect::Cost(3.0), Effect::NoFly]);
    assert_eq!(baked.seeds(), [DVec3::new(-6.0, 3.0, 0.0)]);
    assert_eq!(baked.manifest().from_source * DVec3::Z * 100.0, DVec3::Y);
    assert_eq!(baked.locate(0, DVec3::new(38.0, 3.0, 0.0)), Place::Forbidden, "the void");

    let routes = baked.manifest().routes.clone();
    assert_eq!(routes.iter().map(|route| route.points.len()).collect::<Vec<_>>(), [4, 2]);
    for route in &routes {
        let flies = |leg: &[DVec3]| baked.is_reachable(route.agent, leg[0], leg[1]);
        assert_eq!(route.points.windows(2).all(flies), route.expect_reachable, "{}", route.name);
    }
    assert!(baked.set_gate("gate", false));
    assert!(!baked.is_reachable(0, routes[0].points[0], routes[0].points[2]));
}

#[test]
fn a_level_with_craft_movers_and_squads_opens_whole() {
    let file = fixture("v2/level.ron");
    let stored = std::fs::read_to_string(&file).unwrap();
    assert_eq!(Level::load(&file).unwrap().to_text(&fixture("v2")), stored);
    assert_eq!(Folder::new().json_on("check", &file, "--min-routes 2")["ok"], true);
}

#[test]
fn a_baked_file_of_version_2_opens_whole_and_streams() {
    let file = fixture("v2/level.svo");
    let loaded = Navigation::from_bytes(&std::fs::read(&file).unwrap()).unwrap();
    let streamed = stream_baked(&file, 1 << 20, |error| panic!("{error}")).unwrap();
    for baked in [loaded, streamed] {
        let manifest = baked.manifest();
        let (glider, taste) = (manifest.limits_of(1), manifest.taste_of(0));
        assert_eq!([glider.min_speed, glider.turn_radius, glider.max_climb], [4.0, 3.0, 25.0]);
        assert_eq!((taste.height, taste.clearance, taste.climb_cost), (Some([2.0, 6.0]), 0.5, 2.0));
        assert_eq!(manifest.headings["about turn"], [Some(DVec3::X), Some(-DVec3::X)]);
        let squads = Vec::from_iter(manifest.squads.iter().map(|it| (&*it.name, it.count)));
        assert_eq!(squads, [("rush", 6), ("guards", 2), ("lookout", 1)]);
        let [blade, lift] = &manifest.movers[..] else { panic!("two movers") };
        assert!((blade.box_at(2.25).rotation * DVec3::Y).distance(DVec3::Z) < 1e-9);
        assert!(lift.box_at(4.5).position.distance(DVec3::new(-20.0, 7.0, 12.0)) < 1e-9);

        let ends = &manifest.routes[0].points;
        assert_eq!([0, 1].map(|agent| baked.is_reachable(agent, ends[0], ends[1])), [true, false]);
        assert_eq!(baked.locate(0, DVec3::new(0.0, 6.0, 10.0)), Place::Blocked);
    }
}

/// That level's squads, saved after two seconds of flight.
#[test]
fn a_saved_crowd_of_version_1_flies_on() {
    let read = |name| std::fs::read(fixture(name)).unwrap();
    let baked = Navigation::from_bytes(&read("v2/level.svo")).unwrap();
    let mut crowd = Crowd::from_bytes(&read("v2/saved.crowd"), &baked).unwrap();
    assert_eq!((crowd.time().round(), crowd.fliers().count()), (2.0, 10));
    crowd.trigger("guards").unwrap();
    (0..1200).for_each(|_| _ = crowd.step(1.0 / 60.0).unwrap());
    let rush = crowd.squads()[0].members();
    assert!(rush.iter().all(|&id| crowd.flier(id).unwrap().has_arrived()));
}

/// A C header's constants, types and functions, each on one line and without comments.
fn declarations(header: &str) -> Vec<String> {
    let (mut found, mut words, mut depth) = (Vec::new(), Vec::new(), 0);
    for line in header.lines().map(|line| line.split("//").next().unwrap().trim()) {
        let is_constant = line.starts_with("#define");
        if line.starts_with("extern")
            || (depth == 0 && line.starts_with(['#', '}']) && !is_constant)
        {
            continue;
        }
        words.extend(line.split_whitespace());
        depth = depth + line.matches('{').count() - line.matches('}').count();
        if depth == 0 && (is_constant || line.ends_with(';')) {
            found.push(std::mem::take(&mut words).join(" "));
        }
    }
    found
}

#[test]
fn the_c_header_keeps_every_released_declaration() {
    let released = declarations(include_str!("../fixtures/v1/voxwing.h"));
    let today = declarations(include_str!("../../src/capi/include/voxwing.h"));
    assert!(released.iter().filter(|it| it.ends_with(");")).count() > 30, "{released:#?}");
    for old in &released {
        let (start, members) = old.split_once('{').unwrap_or((old, ""));
        let members = members.split('}').next().unwrap();
        let is_kept =
            |new: &String| match new.strip_prefix(start).and_then(|it| it.strip_prefix('{')) {
                // An enum may gain values anywhere, and a struct that states its size, at its end.
                Some(body) if start.contains("enum") => {
                    members.trim_end().split_inclusive(',').all(|value| body.contains(value))
                }
                Some(body) if members.contains("struct_size") => body.starts_with(members),
                _ => new == old,
            };
        assert!(today.iter().any(is_kept), "this has changed or gone: {old}");
    }
}

#[cfg(feature = "gui")]
#[test]
fn settings_of_version_1_open_whole() {
    let stored: serde_json::Value =
        serde_json::from_slice(&std::fs::read(fixture("v1/settings.json")).unwrap()).unwrap();
    let loaded = voxwing::editor::settings::Settings::load(&fixture("v1"));
    assert_holds(&serde_json::to_value(loaded).unwrap(), &stored);

    /// Later releases may have more settings.
    fn assert_holds(loaded: &serde_json::Value, stored: &serde_json::Value) {
        match stored.as_object() {
            Some(fields) => fields.iter().for_each(|(name, it)| assert_holds(&loaded[name], it)),
            None => assert_eq!(loaded, stored),
        }
    }
}
