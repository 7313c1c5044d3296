use std::path::Path;
use std::sync::Arc;

use glam::{DAffine3, DVec3, dvec3};
use voxwing_runtime::geometry::{Instance, Shape, TriangleMesh};
use voxwing_runtime::{Place, Progress};

use crate::analysis::blocked::examine;
use crate::baking::{bake_now, manifest_of};
use crate::document::editing::{self, Grab, Motion};
use crate::document::{Document, ObjectId};
use crate::level::{Level, Role};

const WORKS: &str = r#"Level(version: 1,
    volumes: [(name: "hall", size: (32, 32, 32), layers: 5)],
    objects: [
        (name: "blade", shape: Box(size: (0.2, 4, 1)), position: (0, 3, 0), navigation: Moving, group: "fan"),
        (name: "hub", shape: Box(size: (1, 1, 1)), navigation: Moving, group: "fan", spin: (90, 0, 0)),
        (name: "lift", shape: Box(size: (2, 0.2, 2)), position: (8, 0, 0), navigation: Moving,
            track: (points: [(0, 6, 0), (4, 6, 0)], waits: [1, 2])),
    ])"#;

fn works() -> (Document, [ObjectId; 3]) {
    let document = Document::from_level(Level::parse(WORKS, Path::new("")).unwrap());
    let ids = ["blade", "hub", "lift"].map(|name| document.objects().find(name).unwrap());
    (document, ids)
}

#[track_caller]
fn assert_at(document: &Document, id: ObjectId, time: f64, wanted: DVec3) {
    let found = document.pose_at(id, time).unwrap().position;
    assert!(found.distance(wanted) < 1e-9, "{found} at {time}");
}

#[test]
fn a_lift_keeps_its_timetable() {
    let (document, [.., lift]) = works();
    let times = [(0.5, 8.0, 0.0), (2.0, 8.0, 2.0), (5.0, 8.0, 6.0), (8.0, 12.0, 6.0)];
    for (time, x, y) in times.into_iter().chain([(11.0, 8.0, 6.0), (14.0, 8.0, 2.0)]) {
        assert_at(&document, lift, time, dvec3(x, y, 0.0));
        assert_at(&document, lift, time + 15.0, dvec3(x, y, 0.0));
    }
}

#[test]
fn a_group_moves_as_one_through_turning_copying_and_undoing() {
    let (mut document, [blade, hub, _]) = works();
    assert_at(&document, blade, 1.0, DVec3::Z * 3.0);
    document.edit("Spin", |it| it.update(hub, |hub| hub.pivot = DVec3::Y));
    assert_at(&document, blade, 1.0, dvec3(0.0, 1.0, 2.0));
    document.undo();

    let turn = Motion::Turn { pivot: DVec3::ZERO, axis: DVec3::Y, degrees: 90.0 };
    Grab::of(&document, [blade, hub]).apply(&mut document, &turn);
    assert_at(&document, blade, 1.0, DVec3::X * 3.0);

    document.select(blade);
    document.toggle_selected(hub);
    editing::duplicate(&mut document);
    let copies = Vec::from_iter(document.selection().objects());
    assert_eq!(document.driver_of(copies[0]), Some(copies[1]));
}

#[test]
fn a_swept_object_is_baked_explained_and_not_timed() {
    let (mut document, [blade, _, lift]) = works();
    let places = [dvec3(0.0, -3.0, 2.0), dvec3(10.0, 6.0, 0.0), dvec3(11.0, 2.0, 0.0)];
    let free = |document: &Document| {
        let navigation = bake_now(document, &Progress::default()).unwrap();
        (places.map(|place| navigation.locate(0, place) == Place::Free), navigation)
    };
    assert_eq!(free(&document).0, [true; 3]);
    document.edit("Block", |document| {
        [blade, lift].map(|id| document.update(id, |it| it.navigation = Role::Swept))
    });
    let (are_free, navigation) = free(&document);
    assert_eq!(are_free, [false, false, true]);
    assert_eq!(examine(&document, &navigation, 0, places[0]).unwrap().suspect.unwrap().id, blade);
    assert_eq!(Vec::from_iter(manifest_of(&document).movers.iter().map(|it| it.name())), ["hub"]);

    let before = document.sweep_of(lift).cloned();
    document.edit("Rename", |document| document.update(lift, |it| it.name = "hoist".into()));
    assert!(document.sweep_of(lift).cloned() == before, "a new name needs no new bake");
}

#[test]
fn each_blade_of_one_mesh_gets_a_box_that_fits_it() {
    let blade = Arc::new(Shape::Box { size: dvec3(4.0, 1.0, 0.2) }.surface().into_owned());
    let blades = [0.3, 2.4, 4.5].map(|angle| {
        let place = DAffine3::from_rotation_z(angle) * DAffine3::from_translation(DVec3::X * 3.0);
        Instance::new(blade.clone(), place)
    });
    let fan = Shape::Mesh(Arc::new(TriangleMesh::joined(blades.iter()).unwrap()));
    let boxes = super::boxes::round(&fan, DVec3::splat(2.0));
    assert_eq!(boxes.len(), 3);
    for fitted in boxes {
        assert!((fitted.scale.element_product() - 6.4).abs() < 1e-6, "{fitted:?}");
        assert!((fitted.position.length() - 6.0).abs() < 1e-9);
    }
}
