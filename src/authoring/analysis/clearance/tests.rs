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
    document.update(wall, |wall| wall.navigation = Role::Ignore);
    assert_eq!(clearance(&document), 9.0);
    assert_eq!(Geometry::of(&document).solid_at(DVec3::ZERO), None);
}
