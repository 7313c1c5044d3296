use std::collections::BTreeMap;
use std::path::Path;

use fastrand::Rng;
use glam::{DQuat, DVec3, dvec3};
use voxwing_runtime::geometry::{Aabb, Ray};

use super::*;
use crate::document::{Document, ItemId, ObjectId, Revision};
use crate::level::{Agent, Bookmark, Level, Object, Route, ShapeSpec, samples};

const GRID: Snap = Snap { metres: 0.5, degrees: 15.0, factor: 0.25 };

fn add_box(document: &mut Document, center: DVec3, size: DVec3) -> ObjectId {
    add_primitive(document, Primitive::Box, &Aabb::from_center_size(center, size), 0.0);
    document.selection().objects().next().unwrap()
}

fn is_solid_at(document: &Document, point: DVec3) -> bool {
    document.world().iter().any(|(_, collider)| collider.contains(point))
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
    match rng.u8(..24) {
        0..=2 => {
            use Primitive::{Box, Capsule, Ramp, Room, Sphere};
            let primitive = rng.choice([Box, Sphere, Capsule, Ramp, Room]).unwrap();
            let bounds = primitive.bounds_on(&Surface { point, normal: axis }, &GRID);
            add_primitive(document, primitive, &bounds, 0.25);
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
        10 => drop(group(document)),
        11 => ungroup(document),
        12 => set_hidden(document, &objects, rng.bool()),
        13 => set_locked(document, &objects, rng.u8(..4) == 0),
        14 => {
            if let Some(id) = document.selection().primary() {
                rename(document, id, rng.choice(["box", "壁 \"2\"", "agent", " "]).unwrap());
            }
        }
        15 => drop(hollow(document, 0.25)),
        16 => drop(carve(document)),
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
        }
        assert!(
            self.objects.iter().map(|(id, object)| (*id, object)).eq(document.objects().iter())
        );
        assert_eq!(document.world().len(), document.objects().len());
        for (id, object) in document.objects().iter() {
            assert!(document.collider(id) == document.assets().collider(object).ok().as_ref());
        }
        assert!(document.selection().iter().all(|id| document.name_of(id).is_some()));
    }
}

#[test]
fn any_sequence_of_edits_undone_gives_back_the_same_file() {
    for seed in 0..30 {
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
fn carving_removes_the_cutter_and_nothing_else() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..50 {
        let mut document = Document::default();
        let mut any_box = |document: &mut Document| {
            add_box(document, random_point(&mut rng, 1.0), random_point(&mut rng, 1.0) + 3.1)
        };
        let (wall, door) = (any_box(&mut document), any_box(&mut document));
        document.update(door, |door| door.rotation.y = 90.0);
        let turn = Motion::Turn { pivot: DVec3::ZERO, axis: DVec3::Y, degrees: 30.0 };
        Grab::of(&document, [wall, door]).apply(&mut document, &turn);
        let [solid, hole] = [wall, door].map(|id| document.collider(id).unwrap().clone());
        assert_eq!(carve(&mut document), Carving { cut: 1, skipped: 0 });
        for _ in 0..100 {
            let point = random_point(&mut rng, 3.0);
            assert_eq!(
                is_solid_at(&document, point),
                solid.contains(point) && !hole.contains(point)
            );
        }
    }
}

#[test]
fn a_doorway_goes_through_both_walls_and_spares_the_floor() {
    for (degrees, second_room) in [(0.0, 8.0), (30.0, 8.0), (200.0, 7.5)] {
        let mut document = Document::default();
        for x in [0.0, second_room] {
            let room = Aabb::new(dvec3(x, 0.0, 0.0), dvec3(x + 8.0, 4.0, 8.0));
            add_primitive(&mut document, Primitive::Room, &room, 0.25);
        }
        let turn = Motion::Turn { pivot: DVec3::ZERO, axis: DVec3::Y, degrees };
        Grab::of(&document, document.objects().ids()).apply(&mut document, &turn);
        let turned = |x, y, z| DQuat::from_rotation_y(degrees.to_radians()) * dvec3(x, y, z);

        let sight = Ray::new(turned(4.0, 1.0, 4.1), turned(1.0, 0.0, 0.0));
        let (wall, hit) = document.world().raycast(&sight, |_, _| true).unwrap();
        let surface = Surface { point: hit.point, normal: turned(-1.0, 0.0, 0.0) };
        Doorway::at(&document, ObjectId::from_index(wall), &surface, &GRID)
            .unwrap()
            .cut(&mut document);
        for x in [7.6, 7.9, 8.1] {
            let is_wall = [7.75, second_room].iter().any(|&from| (from..from + 0.25).contains(&x));
            let solid = |y, z| is_solid_at(&document, turned(x, y, z));
            assert!(!solid(0.3, 3.1) && !solid(2.7, 4.9) && solid(0.2, 4.0), "{degrees} {x}");
            assert_eq!([solid(2.8, 4.0), solid(1.0, 2.9), solid(1.0, 5.1)], [is_wall; 3]);
        }
        assert!(is_solid_at(&document, turned(0.1, 1.0, 4.0)), "the outer wall is whole");
    }
}

#[test]
fn a_stretched_room_keeps_its_walls_whole_and_thin() {
    let mut document = Document::default();
    add_primitive(
        &mut document,
        Primitive::Room,
        &Aabb::new(DVec3::ZERO, dvec3(8.0, 4.0, 8.0)),
        0.25,
    );
    let around = OrientedBox::of_selection(&document).unwrap();
    let stretch =
        Stretch::new(&document, &around, Face { axis: 0, positive: true }, dvec3(8.0, 2.0, 4.0));
    stretch.drag(&mut document, &Ray::new(dvec3(12.1, 20.0, 4.0), DVec3::NEG_Y), &GRID);

    let mut expected = Document::default();
    add_primitive(
        &mut expected,
        Primitive::Room,
        &Aabb::new(DVec3::ZERO, dvec3(12.0, 4.0, 8.0)),
        0.25,
    );
    assert_eq!(text(&document), text(&expected));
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
fn a_copy_of_a_whole_group_is_a_new_group() {
    let mut document = Document::default();
    add_primitive(&mut document, Primitive::Room, &Aabb::new(DVec3::ZERO, DVec3::splat(4.0)), 0.25);
    duplicate(&mut document);
    let floor = document.objects().find("room 2 floor").unwrap();
    document.select(floor);
    duplicate(&mut document);
    assert_eq!(["room", "room 2"].map(|group| members_of(&document, group).len()), [6, 7]);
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
