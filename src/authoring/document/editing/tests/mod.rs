mod groups;
mod openings;
mod placing;
mod squads;

use std::collections::BTreeMap;
use std::path::Path;

use fastrand::Rng;
use glam::{DQuat, DVec3, dvec3};
use voxwing_runtime::geometry::{Aabb, Collider, Ray};

use super::*;
use crate::document::{Document, ItemId, ObjectId, Revision};
use crate::level::{Agent, Bookmark, Level, Object, Route, ShapeSpec, samples};

const GRID: Snap = Snap { metres: 0.5, degrees: 15.0, factor: 0.25, reach: 0.0 };

fn add_box(document: &mut Document, center: DVec3, size: DVec3) -> ObjectId {
    let space = OrientedBox { center, rotation: DQuat::IDENTITY, size };
    add_primitive(document, Primitive::Box, &space, 0.0);
    document.selection().objects().next().unwrap()
}

fn add_room(document: &mut Document, min: DVec3, max: DVec3) {
    let space = OrientedBox::from_bounds(&Aabb::new(min, max), DQuat::IDENTITY);
    add_primitive(document, Primitive::Room, &space, 0.25);
}

fn drop_to_surface(document: &mut Document) {
    assert!(Dropping::new(document).run().apply(document));
}

fn text(document: &Document) -> String {
    document.to_level().to_text(Path::new(""))
}

fn random_point(rng: &mut Rng, reach: f64) -> DVec3 {
    (dvec3(rng.f64(), rng.f64(), rng.f64()) * 2.0 - 1.0) * reach
}

fn select_at_random(document: &mut Document, rng: &mut Rng) {
    let mut all: Vec<ItemId> = document.objects().ids().map(Into::into).collect();
    all.extend(document.volumes().ids().map(ItemId::from));
    all.extend(document.routes().ids().map(ItemId::from));
    all.extend(document.agents().ids().map(ItemId::from));
    rng.shuffle(&mut all);
    all.truncate(rng.usize(1..6));
    document.select_many(all);
}

fn edit_at_random(document: &mut Document, rng: &mut Rng) {
    if rng.bool() {
        select_at_random(document, rng);
    }
    let objects: Vec<_> = document.selection().objects().collect();
    let (point, axis) = (random_point(rng, 6.0), random_point(rng, 1.0).normalize());
    let moved =
        |document: &mut Document, motion| Grab::selection(document).apply(document, &motion);
    match rng.u8(..27) {
        0..=2 => {
            use Primitive::*;
            let primitive =
                rng.choice([Box, Sphere, Capsule, Cylinder, Ramp, Stairs, Room, Opening]).unwrap();
            let space = primitive.space_on(document, &Surface { point, normal: axis }, &GRID, axis);
            add_primitive(document, primitive, &space, 0.25);
        }
        3 => delete(document),
        4 => duplicate(document),
        5 => paste(
            document,
            Level::parse(&copy(document).to_text(Path::new("")), Path::new("")).unwrap(),
        ),
        6 => nudge(document, point),
        7 => moved(document, Motion::Turn { pivot: point, axis, degrees: rng.f64() * 360.0 }),
        8 => moved(
            document,
            Motion::Scale { pivot: point, axes: DQuat::IDENTITY, factors: axis.abs() * 2.0 },
        ),
        9 => {
            if let Some(around) = OrientedBox::of_selection(document) {
                let face = Face::all().nth(rng.usize(..6)).unwrap();
                Stretch::new(document, &around, face, point).apply(document, point.x);
            }
        }
        10 => group(document),
        11 => ungroup(document),
        12 => set_hidden(document, &objects, rng.bool()),
        13 => set_locked(document, &objects, rng.u8(..4) == 0),
        14 => {
            if let Some(id) = document.selection().primary() {
                rename(document, id, rng.choice(["box", "壁 \"2\"", "agent", " "]).unwrap());
            }
        }
        15 => drop(hollow(document, 0.25)),
        16 => drop(toggle_openings(document)),
        17 => drop_to_surface(document),
        18 => drop(fit_volume(document)),
        19 => add_agent(document),
        20 => snap_to_grid(document, &GRID),
        21 => document.set_bookmark(Bookmark::new(rng.u8(1..3).to_string(), point, axis)),
        22 => {
            let surface = Surface { point, normal: axis };
            if let Some(doorway) =
                objects.first().and_then(|&id| Doorway::at(document, id, &surface, &GRID))
            {
                doorway.cut(document);
            }
        }
        23 | 24 => {
            use Arrangement::*;
            let arrangement = rng.choice([AlignLow, AlignMiddle, Distribute, Mirror]).unwrap();
            arrange(document, arrangement, rng.usize(..3));
        }
        25 => document.edit("Array", |document| {
            let pattern = rng.choice([Pattern::Row, Pattern::Ring]).unwrap();
            if let Some(mut array) = Array::new(document, pattern) {
                [4, 2].into_iter().for_each(|count| array.lay_out(document, count, point, axis));
                array.finish(document);
            }
        }),
        _ => {
            let agent = document.agents().iter().last().map(|(_, agent)| agent.name.clone());
            document.insert(Route { agent, ..Route::new("route", point, -point) });
        }
    }
}

/// A copy of the objects that learns of changes only from `changes_since`, as the renderer does.
#[derive(Default)]
struct Mirror {
    seen: Revision,
    objects: BTreeMap<ObjectId, Object>,
    colliders: BTreeMap<ObjectId, Collider>,
}

impl Mirror {
    fn check(&mut self, document: &Document) {
        let changes =
            document.changes_since(std::mem::replace(&mut self.seen, document.revision()));
        let changed =
            if changes.everything { document.objects().ids().collect() } else { changes.objects };
        for id in changed {
            match document.get(id) {
                Some(object) => self.objects.insert(id, object.clone()),
                None => self.objects.remove(&id),
            };
            self.colliders.remove(&id);
            self.colliders.extend(document.collider(id).map(|collider| (id, collider.clone())));
        }
        assert!(
            self.objects.iter().map(|(id, object)| (*id, object)).eq(document.objects().iter())
        );
        // What was cut edit by edit is what reading the level afresh cuts.
        let fresh = Document::from_level(document.to_level());
        for ((id, object), twin) in document.objects().iter().zip(fresh.objects().ids()) {
            assert!(document.whole(id) == document.assets().collider(object).ok().as_ref());
            let area = |it: &Collider| it.shape.surface().area();
            let areas =
                [document.collider(id), fresh.collider(twin)].map(|it| it.map_or(-1.0, area));
            assert!((areas[0] - areas[1]).abs() < 1e-6, "{}: {areas:?}", object.name);
            assert!(self.colliders.get(&id) == document.collider(id), "{}", object.name);
        }
        assert!(document.selection().iter().all(|id| document.name_of(id).is_some()));
    }
}

#[test]
fn any_sequence_of_edits_undone_gives_back_the_same_file() {
    for seed in 0..20 {
        let mut rng = Rng::with_seed(seed);
        let mut level = samples().into_iter().cycle().nth(seed as usize).unwrap();
        level.objects.truncate(rng.usize(..20));
        let mut document = Document::from_level(level);
        let mut mirror = Mirror::default();
        // The reference: the whole file after each step.
        let mut files = vec![text(&document)];
        for _ in 0..60 {
            let before = document.state();
            match rng.u8(..10) {
                0 if document.undo() => drop(files.pop()),
                1 | 2 => {
                    document.begin("Several");
                    (0..3).for_each(|_| edit_at_random(&mut document, &mut rng));
                    if rng.bool() { document.cancel() } else { document.commit() }
                }
                _ => edit_at_random(&mut document, &mut rng),
            }
            if document.state() != before && document.redo_label().is_none() {
                files.push(text(&document));
            }
            assert_eq!(files.last(), Some(&text(&document)), "seed {seed}");
            assert_eq!(Level::parse(&text(&document), Path::new("")).err(), None, "seed {seed}");
            mirror.check(&document);
        }
        for file in files.iter().rev().skip(1) {
            assert!(document.undo());
            assert_eq!(&text(&document), file, "seed {seed}");
        }
        assert!(!document.undo() && !document.is_modified());
        mirror.check(&document);
        for file in &files[1..] {
            assert!(document.redo());
            assert_eq!(&text(&document), file, "seed {seed}");
        }
        mirror.check(&document);
    }
}

#[test]
fn gizmo_handles_follow_the_pointer_in_whole_steps() {
    let gizmo = Gizmo { pivot: DVec3::ZERO, axes: DQuat::IDENTITY, reach: 2.0 };
    let down_at = |x: f64, z: f64| Ray::new(dvec3(x, 10.0, z), DVec3::NEG_Y);
    let drag = |handle, x, z| gizmo.grip(handle, &down_at(2.0, 0.0))?.motion(&down_at(x, z), &GRID);
    let pivot = DVec3::ZERO;
    assert_eq!(drag(Handle::Arrow(0), 3.4, 7.0), Some(Motion::Move(dvec3(1.5, 0.0, 0.0))));
    assert_eq!(drag(Handle::Plane(1), 3.4, 7.0), Some(Motion::Move(dvec3(1.5, 0.0, 7.0))));
    assert_eq!(drag(Handle::Arrow(1), 3.4, 7.0), None, "seen end-on");
    assert_eq!(
        drag(Handle::Ring(1), 0.1, -2.0),
        Some(Motion::Turn { pivot, axis: DVec3::Y, degrees: 90.0 })
    );
    let factors = dvec3(2.0, 1.0, 1.0);
    assert_eq!(
        drag(Handle::ScaleAxis(0), 4.1, 0.0),
        Some(Motion::Scale { pivot, axes: gizmo.axes, factors })
    );
}

#[test]
fn dropped_things_rest_on_what_is_really_below() {
    let mut document = Document::default();
    add_box(&mut document, dvec3(3.0, 1.0, 0.0), dvec3(0.2, 2.0, 5.0));
    let plank = add_box(&mut document, dvec3(0.0, 9.0, 0.0), dvec3(10.0, 0.2, 0.5));
    drop_to_surface(&mut document);
    assert_eq!(document.get(plank).unwrap().position, dvec3(0.0, 2.1, 0.0), "across a beam");

    let slope = add_box(&mut document, dvec3(30.0, 0.0, 0.0), DVec3::splat(8.0));
    document.update(slope, |slope| slope.rotation.z = 45.0);
    let ball = Object::new("ball", ShapeSpec::Sphere { radius: 1.0 });
    let ball = document.insert(Object { position: dvec3(33.0, 20.0, 0.0), ..ball });
    let lone = add_box(&mut document, dvec3(-50.0, 7.0, 0.0), DVec3::ONE);
    document.select_many([ball, lone]);
    drop_to_surface(&mut document);
    assert!((document.get(ball).unwrap().position.y - (5.0 * 2f64.sqrt() - 3.0)).abs() < 1e-5);
    assert_eq!(document.get(lone).unwrap().position.y, 0.5, "on the ground");
}

#[test]
fn routes_follow_their_agent_through_renaming_and_deletion() {
    let mut document = Document::default();
    let agent = document.insert(Agent::new("drone", 0.4));
    let route = Route { agent: Some("drone".into()), ..Route::new("patrol", DVec3::X, DVec3::Y) };
    let route = document.insert(route);
    rename(&mut document, agent.into(), "wasp");
    assert_eq!(document.get(route).unwrap().agent.as_deref(), Some("wasp"));
    document.select(agent);
    delete(&mut document);
    assert_eq!(document.get(route).unwrap().agent, None);
}

#[test]
fn a_route_that_names_the_default_agent_can_be_saved_once_there_are_others() {
    let route = Route { agent: Some("default".into()), ..Route::new("patrol", DVec3::X, DVec3::Y) };
    let routes = Level { routes: vec![route], ..Level::default() };
    let agents = Level { agents: vec![Agent::new("drone", 0.4)], ..Level::default() };
    let mut documents = [&routes, &routes, &agents].map(|it| Document::from_level(it.clone()));
    add_agent(&mut documents[0]);
    paste(&mut documents[1], agents);
    paste(&mut documents[2], routes);
    for document in documents {
        let saved = Level::parse(&text(&document), Path::new("")).unwrap();
        assert_eq!(saved.routes[0].agent, None);
    }
}

#[test]
fn a_model_in_small_units_can_be_saved_after_it_is_squashed_flat() {
    let mut document = Document::default();
    let rock = Object::new("rock", ShapeSpec::Sphere { radius: 5000.0 });
    let id = document.insert(Object { scale: dvec3(-0.01, 0.01, 0.01), ..rock });
    document.select(id);
    let around = OrientedBox::of_selection(&document).unwrap();
    let face = Face { axis: 0, positive: true };
    Stretch::new(&document, &around, face, DVec3::ZERO).apply(&mut document, -200.0);
    let saved = Level::parse(&text(&document), Path::new("")).unwrap();
    assert_eq!(saved.objects[0].scale, dvec3(-MIN_SCALE, 0.01, 0.01));
}
