use std::fmt::Write;

use glam::dvec3;

use super::*;
use crate::baking::{bake_now, baker_for};
use crate::level::{Agent, Level, MeshSpec, Object, Resolution, Seed, ShapeSpec, Volume};

/// A 12 m cube about the origin whose walls face inward, each of 6 by 6 panels, less those that are
/// centred on `holes`.
fn room(folder: &std::path::Path, holes: &[DVec3]) -> Document {
    let mut text = String::new();
    for panel in 0..6 * 36 {
        let (axis, side) = (panel / 72, [-1.0, 1.0][panel / 36 % 2]);
        let [normal, u, v] = [0, 1, 2].map(|step| DVec3::AXES[(axis + step) % 3]);
        let place = |index: usize| (index % 6) as f64 * 2.0 - 5.0;
        let middle = normal * side * 6.0 + u * place(panel) + v * place(panel / 6);
        if !holes.contains(&middle) {
            let v = v * -side;
            for corner in [-u - v, u - v, u + v, v - u].map(|offset| middle + offset) {
                writeln!(text, "v {} {} {}", corner.x, corner.y, corner.z).unwrap();
            }
            text.push_str("f -4 -3 -2 -1\n");
        }
    }
    std::fs::write(folder.join("room.obj"), text).unwrap();
    let volume = Volume::new("main", DVec3::ZERO, DVec3::splat(24.0));
    Document::from_level(Level {
        agents: vec![Agent::new("drone", 0.2), Agent::new("barge", 1.2)],
        volumes: vec![Volume { resolution: Resolution::Layers(5), ..volume }],
        objects: vec![Object::new("room", ShapeSpec::Mesh(MeshSpec::new(folder.join("room.obj"))))],
        ..Level::default()
    })
}

fn trace(document: &Document, agent: usize, start: Option<DVec3>) -> Result<Trace, TraceError> {
    Search::new(document, agent, start).run(&mut baker_for(document).unwrap(), &Progress::default())
}

const HOLES: [DVec3; 2] = [dvec3(6.0, 1.0, 1.0), dvec3(-6.0, -1.0, 3.0)];

#[test]
fn each_hole_is_found_once_for_the_agents_that_fit_through_it() {
    let folder = tempfile::tempdir().unwrap();
    let mut document = room(folder.path(), &HOLES);
    document.insert(Seed::new("hall", DVec3::X));
    document.set_inside_only(true);
    let found = trace(&document, 0, None).unwrap();
    assert_eq!((found.start, found.leaks.len()), (DVec3::X, 2), "{found:?}");
    for (leak, hole) in found.leaks.iter().zip(HOLES) {
        assert!(leak.at.distance(hole) < 1.5, "{leak:?}");
        assert!(leak.eye.abs().max_element() < 6.0, "the camera is in the room");
        assert!(leak.points.last().unwrap().abs().max_element() > 6.0, "the path ends outside");
    }
    assert_eq!(trace(&document, 1, None).unwrap().leaks, []);
}

#[test]
fn a_sealed_room_has_no_leak_and_a_start_in_the_void_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let document = room(folder.path(), &[]);
    let found = trace(&document, 0, None).unwrap();
    assert!(found.leaks.is_empty() && found.start.abs().max_element() < 6.0, "{found:?}");
    assert!(matches!(trace(&document, 0, Some(DVec3::X * 9.0)), Err(TraceError::BadStart)));
}

#[test]
fn a_route_that_flies_round_the_outside_is_caught_and_inside_only_stops_it() {
    let folder = tempfile::tempdir().unwrap();
    let mut document = room(folder.path(), &HOLES);
    let wall = Object::new("wall", ShapeSpec::Box { size: dvec3(0.5, 12.0, 12.0) });
    let (from, to) = (DVec3::X * 3.0, DVec3::X * -3.0);
    let exit = |document: &Document| {
        let navigation = bake_now(document, &Progress::default()).unwrap();
        let mut searcher = Searcher::default();
        let path = searcher.find_path(&navigation, &Query::new(from, to)).ok()?;
        let leak =
            excursion(&baker_for(document).unwrap(), path.points(), finest_voxel(&navigation));
        Some(leak.map(|leak| leak.at.distance(HOLES[0]) < 1.5))
    };
    assert_eq!(exit(&document), Some(None));
    document.insert(wall);
    assert_eq!(exit(&document), Some(Some(true)));
    document.set_inside_only(true);
    assert_eq!(exit(&document), None);
}
