use glam::{DVec3, dvec3};
use voxwing_runtime::collision::contact;

use super::*;
use crate::analysis::testing::{random_objects, random_point};
use crate::level::{Level, Object, ShapeSpec};

/// Whether a ball touches any object, by the narrow phase, which shares no code with distances.
fn touches(document: &Document, center: DVec3, radius: f64) -> bool {
    let ball = Collider::new(Shape::Sphere { radius }, Transform::from_position(center));
    document.world().iter().any(|(_, collider)| contact(collider, &ball).is_some())
}

#[test]
fn a_ball_of_the_clearance_just_touches_and_no_point_of_a_segment_is_nearer() {
    let mut compared = 0;
    for seed in 0..60 {
        let random = &mut fastrand::Rng::with_seed(seed);
        let level = Level { objects: random_objects(random, 6), ..Level::default() };
        let document = Document::from_level(level);
        let geometry = Geometry::of(&document);
        let segment = [(); 2].map(|()| random_point(random, 9.0));
        if segment.iter().any(|&end| geometry.solid_at(end).is_some()) {
            continue;
        }
        let touch = geometry.nearest(segment, f64::INFINITY).unwrap();
        assert!(pairs::on_segment(segment, touch.from).distance(touch.from) < 1e-9);
        assert!(touches(&document, touch.from, touch.distance + 1e-5), "seed {seed}");
        if touch.distance > 1e-4 {
            let mut along = (0..=200).map(|step| segment[0].lerp(segment[1], step as f64 / 200.0));
            assert!(!along.any(|at| touches(&document, at, touch.distance - 1e-5)), "seed {seed}");
            assert!(geometry.crossings(segment).is_empty());
            compared += 1;
        }
    }
    assert!(compared > 15, "{compared}");
}

#[test]
fn an_ignored_object_is_no_obstacle() {
    let mut document = Document::default();
    let wall = document.insert(Object::new("wall", ShapeSpec::Box { size: DVec3::splat(2.0) }));
    let clearance =
        |document: &Document| Geometry::of(document).clearance(dvec3(4.0, 5.0, 0.0), 9.0);
    assert_eq!(clearance(&document), 5.0);
    document.update(wall, |wall| wall.navigation = crate::level::Role::Ignore);
    assert_eq!(clearance(&document), 9.0);
    assert_eq!(Geometry::of(&document).solid_at(DVec3::ZERO), None);
}

#[test]
fn distances_to_terrain_are_those_to_the_nearest_of_all_its_triangles() {
    let random = &mut fastrand::Rng::with_seed(4);
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.r16");
    std::fs::write(&path, Vec::from_iter((0..2 * 21 * 21).map(|_| random.u8(..)))).unwrap();
    let shape = ShapeSpec::Heightmap { path, size: dvec3(40.0, 4.0, 25.0) };
    let mut document = Document::default();
    let id =
        document.insert(Object { rotation: dvec3(0.0, 30.0, 0.0), ..Object::new("land", shape) });
    let (geometry, land) = (Geometry::of(&document), document.collider(id).unwrap());
    let Shape::Heightfield(field) = &land.shape else { panic!("{land:?}") };
    let mut triangles = Vec::new();
    field
        .for_each_triangle(|_| true, |it| triangles.push(it.transformed(&land.transform.affine())));

    for _ in 0..30 {
        let segment = [(); 2].map(|()| random_point(random, 6.0) + DVec3::Y * 11.0);
        let gap = |segment, triangle| pairs::gap(pairs::segment_triangle(segment, triangle));
        let nearest = triangles.iter().map(|it| gap(segment, it)).fold(f64::INFINITY, f64::min);
        assert!(
            (geometry.nearest(segment, f64::INFINITY).unwrap().distance - nearest).abs() < 1e-9
        );
        let within = triangles.iter().filter(|it| gap([segment[0]; 2], it) <= 7.0);
        assert_eq!(geometry.around(segment[0], 7.0).len(), within.count());
    }
    let beside_the_cliff = land.transform.rotation * dvec3(23.0, -50.0, 0.0);
    assert!((geometry.clearance(beside_the_cliff, 10.0) - 3.0).abs() < 1e-9);
}
