use std::sync::Arc;

use glam::DVec3;
use voxwing_runtime::Resolution;

use super::*;
use crate::document::{Document, ObjectId};
use crate::level::{Agent, Effect, Level, MeshSpec, Object, Role, Route, ShapeSpec, Volume, Zone};

const WALL: ObjectId = ObjectId::from_index(0);

/// A 16 m cube, with a route along X and a wall, wide enough to cut it in two, lying outside.
fn document() -> Document {
    let wall = Object::new("wall", ShapeSpec::Box { size: DVec3::new(1.0, 20.0, 20.0) });
    Document::from_level(Level {
        volumes: vec![Volume {
            resolution: Resolution::Layers(3),
            ..Volume::new("main", DVec3::ZERO, DVec3::splat(16.0))
        }],
        objects: vec![Object { position: DVec3::Z * 30.0, ..wall }],
        routes: vec![Route::new("across", DVec3::X * -6.0, DVec3::X * 6.0)],
        ..Level::default()
    })
}

fn move_wall(document: &mut Document, z: f64) {
    document.edit("Move", |document| document.update(WALL, |wall| wall.position.z = z));
}

fn settle(job: &mut BakeJob, document: &Document) -> BakeState {
    loop {
        job.update(document);
        match job.state() {
            BakeState::Baking { .. } => std::thread::yield_now(),
            state => return state,
        }
    }
}

fn route_length(routes: &mut RouteJob, job: &BakeJob, document: &Document) -> Option<f64> {
    routes.update(document, job.bake().unwrap());
    while routes.is_busy() {
        std::thread::yield_now();
        routes.update(document, job.bake().unwrap());
    }
    let answer = routes.answer(document.routes().ids().next().unwrap()).unwrap();
    answer.flight().map(|flight| flight.length())
}

fn jobs() -> (BakeJob, RouteJob) {
    (BakeJob::new(Arc::new(|| ())), RouteJob::new(Arc::new(|| ())))
}

#[test]
fn only_an_edit_that_changes_the_bake_puts_it_out_of_date() {
    let (mut document, (mut job, _)) = (document(), jobs());
    assert_eq!(settle(&mut job, &document), BakeState::NeverBaked);
    job.generate(&document);
    assert_eq!(settle(&mut job, &document), BakeState::UpToDate);
    document.edit("Hide", |document| document.update(WALL, |wall| wall.hidden = true));
    assert_eq!(settle(&mut job, &document), BakeState::UpToDate);
    move_wall(&mut document, 0.0);
    assert_eq!(settle(&mut job, &document), BakeState::OutOfDate);
    document.undo();
    assert_eq!(settle(&mut job, &document), BakeState::UpToDate);
}

#[test]
fn live_bakes_keep_arriving_during_an_endless_drag_and_end_on_the_last_edit() {
    let (mut document, (mut job, mut routes)) = (document(), jobs());
    job.live = true;
    let mut arrived: Vec<Arc<Bake>> = Vec::new();
    for step in (0..200).cycle() {
        move_wall(&mut document, f64::from(step) * 0.1);
        job.update(&document);
        arrived.extend(job.bake().cloned());
        arrived.dedup_by(|a, b| Arc::ptr_eq(a, b));
        if arrived.len() == 5 {
            break;
        }
    }
    for (z, possible) in [(0.0, None), (8.0, Some(12.5..14.5)), (30.0, Some(11.99..12.01))] {
        move_wall(&mut document, z);
        assert_eq!(settle(&mut job, &document), BakeState::UpToDate);
        let length = route_length(&mut routes, &job, &document);
        assert_eq!(length.is_some(), possible.is_some());
        assert!(
            length.zip(possible).is_none_or(|(length, possible)| possible.contains(&length)),
            "{length:?}"
        );
    }
}

#[test]
fn a_moved_route_is_answered_without_a_bake() {
    let (mut document, (mut job, mut routes)) = (document(), jobs());
    job.generate(&document);
    settle(&mut job, &document);
    let id = document.routes().ids().next().unwrap();
    document.edit("Move", |document| document.update(id, |route| route.to.x = 1.0));
    assert_eq!(settle(&mut job, &document), BakeState::UpToDate);
    assert!((route_length(&mut routes, &job, &document).unwrap() - 7.0).abs() < 1e-6);
}

#[test]
fn edits_told_to_a_cancelled_bake_reach_the_next_one() {
    let (mut document, (mut job, mut routes)) = (document(), jobs());
    move_wall(&mut document, 0.0);
    job.generate(&document);
    job.cancel();
    settle(&mut job, &document);
    job.generate(&document);
    assert_eq!(settle(&mut job, &document), BakeState::UpToDate);
    assert_eq!(route_length(&mut routes, &job, &document), None);
    assert_eq!(job.take_error(), None);
}

#[test]
fn a_level_that_cannot_be_baked_says_why_once() {
    let (mut job, _) = jobs();
    let empty = Document::default();
    job.generate(&empty);
    assert!(matches!(settle(&mut job, &empty), BakeState::Failed(_)));
    assert!(job.take_error().unwrap().contains("volume"));
    assert_eq!(job.take_error(), None);

    let mut document = document();
    let lost = Object::new("keep", ShapeSpec::Mesh(MeshSpec::new("/no/such/keep.obj")));
    let id = document.edit("Add", |document| document.insert(lost));
    job.generate(&document);
    assert!(job.take_error().unwrap().contains("\"keep\""));
    document
        .edit("Ignore", |document| document.update(id, |object| object.navigation = Role::Ignore));
    job.generate(&document);
    assert_eq!(settle(&mut job, &document), BakeState::UpToDate);
}

#[test]
fn undoing_what_could_not_be_baked_brings_the_last_bake_back() {
    let (mut document, (mut job, mut routes)) = (document(), jobs());
    job.generate(&document);
    settle(&mut job, &document);
    let volume = document.volumes().ids().next().unwrap();
    let lost = Object::new("keep", ShapeSpec::Mesh(MeshSpec::new("/no/such/keep.obj")));
    let edits: [&dyn Fn(&mut Document); 2] =
        [&|it| it.remove(volume), &|it| _ = it.insert(lost.clone())];
    for edit in edits {
        document.edit("Break", |document| {
            document.update(WALL, |wall| wall.position.z = 0.0);
            edit(document);
        });
        job.generate(&document);
        assert!(matches!(settle(&mut job, &document), BakeState::Failed(_)));
        document.undo();
        assert_eq!(settle(&mut job, &document), BakeState::UpToDate);
        // The worker was left with the wall across the route.
        job.generate(&document);
        assert_eq!(settle(&mut job, &document), BakeState::UpToDate);
        assert_eq!(route_length(&mut routes, &job, &document), Some(12.0));
    }
}

#[test]
fn a_route_is_flown_again_when_its_ends_or_its_agent_change() {
    let (mut document, (mut job, mut routes)) = (document(), jobs());
    let mut flights = TrajectoryJob::new(Arc::new(|| ()));
    let agent =
        document.insert(Agent { speed: 2.0, acceleration: 1.0, ..Agent::new("drone", 0.1) });
    let route = document.routes().ids().next().unwrap();
    let mut seconds = |document: &Document| {
        job.generate(document);
        settle(&mut job, document);
        route_length(&mut routes, &job, document);
        flights.update(document, job.bake().unwrap(), &routes);
        while flights.is_busy() {
            flights.update(document, job.bake().unwrap(), &routes);
        }
        flights.of(route).map(|flown| flown.trajectory.duration().floor())
    };
    // Length over speed, speed over acceleration for starting and stopping, and a gentle end.
    assert_eq!(seconds(&document), Some(8.0));
    document.update(agent, |agent| agent.acceleration = 2.0);
    assert_eq!(seconds(&document), Some(7.0));
    document.update(route, |route| route.to.x = 2.0);
    assert_eq!(seconds(&document), Some(5.0));
    move_wall(&mut document, 0.0);
    assert_eq!(seconds(&document), None);
}

fn gate() -> Zone {
    Zone::new("door", DVec3::ZERO, DVec3::new(1.0, 20.0, 20.0), Effect::Gate { open: true })
}

#[test]
fn routes_follow_a_gate_with_no_new_bake() {
    let (mut document, (mut job, mut routes)) = (document(), jobs());
    let gate = document.insert(gate());
    job.generate(&document);
    settle(&mut job, &document);
    assert_eq!(route_length(&mut routes, &job, &document), Some(12.0));
    let octree = Arc::clone(&job.bake().unwrap().navigation.octrees()[0]);

    document.update(gate, |gate| gate.effect = Effect::Gate { open: false });
    assert_eq!(settle(&mut job, &document), BakeState::UpToDate);
    assert_eq!(route_length(&mut routes, &job, &document), None);
    let shut = &job.bake().unwrap().navigation;
    assert!(Arc::ptr_eq(&octree, &shut.octrees()[0]));
    let mut fresh = crate::baking::bake_now(&document, &Default::default()).unwrap();
    fresh.set_manifest(Default::default());
    assert_eq!(shut.to_bytes(), fresh.to_bytes());

    document.undo();
    assert_eq!(settle(&mut job, &document), BakeState::UpToDate);
    assert_eq!(route_length(&mut routes, &job, &document), Some(12.0));
    document.update(gate, |gate| gate.effect = Effect::NoFly);
    assert_eq!(settle(&mut job, &document), BakeState::OutOfDate);
}

#[test]
fn an_export_is_stale_just_while_the_file_would_differ() {
    let mut document = document();
    let (gate, route) = (document.insert(gate()), document.routes().ids().next().unwrap());
    let bytes =
        |it: &Document| crate::baking::bake_now(it, &Default::default()).unwrap().to_bytes();
    let (mut exported, file) = (Exported::of(&document), bytes(&document));
    let edits: [&dyn Fn(&mut Document); 6] = [
        &|it| move_wall(it, 0.0),
        &|it| it.update(WALL, |wall| wall.color = Some([1, 2, 3])),
        &|it| it.update(gate, |gate| gate.effect = Effect::Gate { open: false }),
        &|it| it.update(route, |route| route.looped = true),
        &|it| it.update(route, |route| route.max_length = Some(3.0)),
        &|it| it.set_inside_only(true),
    ];
    for (index, edit) in edits.into_iter().enumerate() {
        edit(&mut document);
        exported.follow(&document);
        assert_eq!(exported.is_current(), bytes(&document) == file, "edit {index}");
        document.undo();
        exported.follow(&document);
        assert!(exported.is_current());
    }
}
