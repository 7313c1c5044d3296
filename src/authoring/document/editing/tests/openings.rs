use std::fmt::Write;

use voxwing_runtime::collision::contact;
use voxwing_runtime::geometry::Shape;
use voxwing_runtime::{Progress, Query, Searcher};

use super::*;
use crate::baking::bake_now;
use crate::document::assets::Assets;
use crate::level::{MeshSpec, Role};

fn is_solid_at(document: &Document, point: DVec3) -> bool {
    let mut colliders = document.world().iter();
    colliders
        .any(|(index, it)| it.is_solid_at(point, document.is_solid(ObjectId::from_index(index))))
}

/// Clicks with the doorway tool along a ray.
fn cut_door(document: &mut Document, from: DVec3, toward: DVec3) -> ObjectId {
    let (wall, hit) = document.world().raycast(&Ray::new(from, toward), |_, _| true).unwrap();
    let surface = Surface { point: hit.point, normal: hit.normal };
    Doorway::at(document, ObjectId::from_index(wall), &surface, &GRID).unwrap().cut(document)
}

fn write_obj(path: &Path, triangles: impl Iterator<Item = [DVec3; 3]>) -> ShapeSpec {
    let mut text = String::new();
    for corners in triangles {
        corners.iter().for_each(|it| writeln!(text, "v {} {} {}", it.x, it.y, it.z).unwrap());
        text += "f -3 -2 -1\n";
    }
    std::fs::write(path, text).unwrap();
    ShapeSpec::Mesh(MeshSpec::new(path))
}

#[test]
fn a_turned_opening_two_metres_square_passes_radius_0_6_and_not_1_05() {
    let folder = tempfile::tempdir().unwrap();
    let slab = Shape::Box { size: dvec3(0.5, 12.0, 12.0) }.surface().into_owned();
    let mesh = write_obj(&folder.path().join("wall.obj"), slab.triangles().map(|it| it.0));
    let text = |rotation| {
        format!(
            r#"Level(version: 1,
                agents: [(name: "small", radius: 0.6), (name: "large", radius: 1.05)],
                volumes: [(name: "main", size: (8, 8, 8), layers: 4)],
                objects: [
                    (name: "wall", shape: Box(size: (0.5, 12, 12))),
                    (name: "door", shape: Box(size: (3, 2, 2)), position: (0, 0.3, -0.4),
                        rotation: {rotation}, navigation: Opening),
                ])"#
        )
    };
    let walls = [(None, Role::Shell), (Some(&mesh), Role::Shell), (Some(&mesh), Role::Solid)];
    for (rotation, (shape, role)) in
        ["(30, 0, 0)", "(0, 30, 0)"].into_iter().flat_map(|it| walls.map(|wall| (it, wall)))
    {
        let mut level = Level::parse(&text(rotation), folder.path()).unwrap();
        level.objects[0].navigation = role;
        shape.into_iter().for_each(|shape| level.objects[0].shape = shape.clone());
        let mut document = Document::new(level, None, Assets::default());
        let passes = |document: &Document| {
            let navigation = bake_now(document, &Progress::default()).unwrap();
            [0, 1].map(|agent| {
                let mut query = Query::new(dvec3(-2.5, 2.0, 2.0), dvec3(2.5, 2.0, 2.0));
                query.agent = agent;
                Searcher::default().find_path(&navigation, &query).is_ok()
            })
        };
        // Turned about Y in a wall 0.5 m thick, the clear width is 2 / cos 30 - 0.5 tan 30 = 2.02 m.
        assert_eq!(passes(&document), [true, false], "{rotation} {shape:?} {role:?}");
        document.remove(ObjectId::from_index(1));
        assert_eq!(passes(&document), [false, false]);
    }
}

#[test]
fn a_doorway_goes_through_both_walls_and_spares_the_floor() {
    for (degrees, second_room) in [(0.0, 8.0), (30.0, 8.0), (200.0, 7.5)] {
        let mut document = Document::default();
        for x in [0.0, second_room] {
            add_room(&mut document, dvec3(x, 0.0, 0.0), dvec3(x + 8.0, 4.0, 8.0));
        }
        let turn = Motion::Turn { pivot: DVec3::ZERO, axis: DVec3::Y, degrees };
        Grab::of(&document, document.objects().ids()).apply(&mut document, &turn);
        let turned = |x, y, z| DQuat::from_rotation_y(degrees.to_radians()) * dvec3(x, y, z);
        let door = cut_door(&mut document, turned(4.0, 1.0, 4.1), turned(1.0, 0.0, 0.0));
        assert_eq!(document.cut_by(door).len(), 2, "{degrees}");
        document.select_many(members_of(&document, &document.get(door).unwrap().group.clone()));
        let size = OrientedBox::of_selection(&document).unwrap().size;
        assert!(size.abs_diff_eq(dvec3(8.0, 4.0, 8.0), 1e-5), "the door is no part of its size");
        for x in [7.6, 7.9, 8.1] {
            let is_wall = [7.75, second_room].iter().any(|&from| (from..from + 0.25).contains(&x));
            let solid = |y, z| is_solid_at(&document, turned(x, y, z));
            assert!(!solid(0.3, 3.1) && !solid(2.7, 4.9) && solid(0.2, 4.0), "{degrees} {x}");
            assert_eq!([solid(2.8, 4.0), solid(1.0, 2.9), solid(1.0, 5.1)], [is_wall; 3]);
        }
    }
}

#[test]
fn a_resized_room_is_whole_and_its_doors_keep_their_size() {
    let room_with_doors = |min: DVec3, max: DVec3, along: f64| {
        let mut document = Document::default();
        add_room(&mut document, min, max);
        cut_door(&mut document, dvec3(1.0, min.y + 1.0, 4.0), DVec3::X);
        cut_door(&mut document, dvec3(along, min.y + 1.0, 1.0), DVec3::Z);
        document
    };
    let (low, high) = (DVec3::ZERO, dvec3(8.0, 4.0, 8.0));
    for (axis, positive, distance, expected) in [
        (0, true, 4.0, room_with_doors(low, high.with_x(12.0), 5.0)),
        (0, true, -3.0, room_with_doors(low, high.with_x(5.0), 4.0)),
        (0, false, 2.0, room_with_doors(low.with_x(-2.0), high, 5.0)),
        (1, true, 3.0, room_with_doors(low, high.with_y(7.0), 5.0)),
        (1, false, 1.0, room_with_doors(low.with_y(-1.0), high, 5.0)),
    ] {
        for selects_doors in [false, true] {
            let mut document = room_with_doors(low, high, 5.0);
            let mut ids = members_of(&document, "room");
            ids.retain(|&id| selects_doors || !document.is_opening(id));
            document.select_many(ids.into_iter().rev());
            let around = OrientedBox::of_selection(&document).unwrap();
            Stretch::new(&document, &around, Face { axis, positive }, low)
                .apply(&mut document, distance);
            assert_eq!(text(&document), text(&expected), "{axis} {positive} {distance}");
        }
    }
}

#[test]
fn a_dragged_door_turns_to_each_wall_and_only_those_are_cut_again() {
    let mut document = Document::default();
    add_room(&mut document, DVec3::ZERO, dvec3(8.0, 4.0, 8.0));
    let eye = dvec3(4.0, 1.0, 4.0);
    cut_door(&mut document, eye, DVec3::NEG_X);
    let door = cut_door(&mut document, eye, DVec3::X);
    let (before, start) = (text(&document), document.revision());
    let mut drag = DoorDrag::new(&document, door, &Ray::new(eye, DVec3::X), &|_| true).unwrap();
    let snap = Snap { reach: 0.1, ..GRID };
    drag.drag(&mut document, &Ray::new(eye, dvec3(1.0, 0.2, -4.0)), &snap, &|_| true);
    let changed = document.changes_since(start).objects;
    let names: Vec<_> = changed.iter().filter_map(|&id| document.name_of(id)).collect();
    assert_eq!(names, ["room east wall", "room north wall", "door 2"]);
    let space = document.bounds_of(door).unwrap();
    assert_eq!(
        [space.min, space.max].map(|it| it.map(tidy)),
        [dvec3(4.0, 0.25, 0.0), dvec3(6.0, 2.75, 0.25)]
    );
    assert!(is_solid_at(&document, dvec3(7.9, 1.0, 4.0)));
    drag.drag(&mut document, &Ray::new(eye, DVec3::X), &snap, &|_| true);
    assert_eq!(text(&document), before);
}

#[test]
fn a_door_goes_with_its_wall_and_lets_things_through() {
    let mut document = Document::default();
    let wall = add_box(&mut document, DVec3::Y * 2.0, dvec3(8.0, 4.0, 0.5));
    let door = cut_door(&mut document, dvec3(0.0, 1.0, 5.0), DVec3::NEG_Z);
    document.update(door, |door| door.cuts = vec!["box".to_owned()]);
    rename(&mut document, wall.into(), "wall");
    let shape = document.collider(wall).unwrap().shape.clone();
    document.select(wall);
    nudge(&mut document, DVec3::X * 10.0);
    assert!(document.collider(wall).unwrap().shape == shape, "moved together, it is not cut again");

    let parcel = add_box(&mut document, dvec3(10.0, 1.0, 0.0), DVec3::splat(0.4));
    let [wall_now, parcel_now] = [wall, parcel].map(|id| document.collider(id).unwrap());
    assert_eq!((contact(wall_now, parcel_now), document.cut_by(door)), (None, vec![wall]));
    document.update(door, |door| door.cuts.clear());
    assert!(document.collider(parcel).is_none(), "nothing is left of it");

    document.select_many([wall, parcel]);
    delete(&mut document);
    assert!(document.objects().is_empty());
}

#[test]
fn a_large_mesh_is_cut_off_the_thread_that_edits_and_no_bake_misses_that() {
    let folder = tempfile::tempdir().unwrap();
    let cells = (0..2500).map(|at| dvec3(f64::from(at % 50), f64::from(at / 50), 0.0));
    let (x, y) = (DVec3::X, DVec3::Y);
    let grid = cells.flat_map(|at| [[at, at + x, at + y], [at + x, at + x + y, at + y]]);
    let mut document = Document::default();
    document.insert(Object::new("wall", write_obj(&folder.path().join("wall.obj"), grid)));
    document.insert(crate::level::Volume::new("main", dvec3(9.0, 9.0, 0.0), DVec3::splat(8.0)));
    assert!(document.next_slow_cut().is_none());
    let eye = dvec3(9.0, 9.0, 3.0);
    let window = cut_door(&mut document, eye, DVec3::NEG_Z);
    let mut job = crate::jobs::BakeJob::new(std::sync::Arc::new(|| {}));
    job.generate(&document);
    assert_eq!(job.state(), crate::jobs::BakeState::NeverBaked);

    let earlier = document.next_slow_cut().unwrap().run();
    document.update(window, |window| window.position.x += 2.0);
    document.accept_cut(earlier);
    let is_open = |document: &Document, x| {
        document.world().raycast(&Ray::new(eye.with_x(x), DVec3::NEG_Z), |_, _| true).is_none()
    };
    assert!(document.is_cutting() && is_open(&document, 9.1) && !is_open(&document, 11.1));
    let cut = document.next_slow_cut().unwrap().run();
    document.accept_cut(cut);
    assert!(!document.is_cutting() && !is_open(&document, 9.1) && is_open(&document, 11.1));
    job.update(&document);
    assert_ne!(job.state(), crate::jobs::BakeState::NeverBaked);
}

#[test]
fn a_shrinking_room_pushes_its_door_along_and_never_into_a_corner() {
    for (distance, span) in [(-2.0, [3.0, 5.0]), (-4.0, [1.75, 3.75]), (-7.0, [0.25, 2.25])] {
        let mut document = Document::default();
        add_room(&mut document, DVec3::ZERO, dvec3(8.0, 4.0, 8.0));
        let door = cut_door(&mut document, dvec3(1.0, 1.0, 4.0), DVec3::X);
        document.select_many(members_of(&document, "room").into_iter().rev());
        let around = OrientedBox::of_selection(&document).unwrap();
        let face = Face { axis: 2, positive: true };
        Stretch::new(&document, &around, face, DVec3::ZERO).apply(&mut document, distance);
        let space = document.bounds_of(door).unwrap();
        assert_eq!([space.min.z, space.max.z].map(tidy), span);
        assert_eq!(tidy(document.selection_bounds().unwrap().max.z), (8.0 + distance).max(2.5));
    }
}
