//! The 2D test against the 3D test of the same polygons as tall prisms.

use std::f64::consts::TAU;
use std::sync::Arc;

use fastrand::Rng;
use glam::{DVec2, dvec2};

use crate::collision::contact;
use crate::collision::sat::polygon_contact;
use crate::geometry::{Collider, ConvexHull, Shape, Transform};

fn polygon(rng: &mut Rng) -> Vec<DVec2> {
    let mut angles: Vec<f64> = (0..rng.usize(3..8)).map(|_| rng.f64() * TAU).collect();
    angles.sort_by(f64::total_cmp);
    let center = dvec2(rng.f64(), rng.f64()) * 2.0;
    let radii = dvec2(if rng.bool() { 1.0 } else { -1.0 }, 0.3 + rng.f64());
    angles.into_iter().map(|angle| center + DVec2::from_angle(angle) * radii).collect()
}

fn prism(polygon: &[DVec2]) -> Collider {
    let points: Vec<_> = polygon.iter().flat_map(|p| [p.extend(-9.0), p.extend(9.0)]).collect();
    Collider::new(Shape::Hull(Arc::new(ConvexHull::new(&points).unwrap())), Transform::IDENTITY)
}

#[test]
fn polygons_match_their_prisms() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..1000 {
        let (a, b) = (polygon(&mut rng), polygon(&mut rng));
        let (flat, tall) = (polygon_contact(&a, &b), contact(&prism(&a), &prism(&b)));
        assert_eq!(flat.is_some(), tall.is_some());
        if let Some((flat, tall)) = flat.zip(tall) {
            assert!((flat.depth - tall.depth).abs() < 1e-7);
            assert!(flat.normal.abs_diff_eq(tall.normal.truncate(), 1e-6));
            let is_known = |p: &DVec2| tall.points.iter().any(|q| q.truncate().distance(*p) < 1e-6);
            assert!(!flat.points.is_empty() && flat.points.iter().all(is_known));
        }
    }
}

#[test]
fn squares_side_by_side_touch_along_the_shared_part() {
    let square =
        |at: DVec2| [DVec2::ZERO, DVec2::X, DVec2::ONE, DVec2::Y].map(|corner| corner + at);
    let found = polygon_contact(&square(DVec2::ZERO), &square(dvec2(1.0, 0.5))).unwrap();
    assert_eq!((found.depth, found.normal), (0.0, DVec2::X));
    assert_eq!(found.points, [dvec2(1.0, 1.0), dvec2(1.0, 0.5)]);
}
