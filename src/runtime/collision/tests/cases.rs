//! Pairs whose right answer is known, many of which other libraries have got wrong.

use std::f64::consts::SQRT_2;
use std::sync::Arc;

use glam::{DVec3, UVec3, dvec3};

use super::random::{FAR, as_mesh, moved};
use crate::collision::contact;
use crate::collision::inspect::{Source, explain};
use crate::geometry::{
    Aabb, Collider, ConvexHull, Shape, Transform, TriangleMesh, VoxelMap, rotation_from_degrees,
};

fn place(shape: Shape, position: DVec3, degrees: DVec3) -> Collider {
    let rotation = rotation_from_degrees(degrees);
    Collider::new(shape, Transform { position, rotation, scale: DVec3::ONE })
}

fn cube(position: DVec3, degrees: DVec3) -> Collider {
    place(Shape::Box { size: DVec3::ONE }, position, degrees)
}

#[test]
fn almost_parallel_edges_never_separate_falsely() {
    for exponent in 0..18 {
        let tilt = 10.0_f64.powi(-exponent);
        for base in [DVec3::ZERO, dvec3(17.0, 33.0, -71.0)] {
            let offset = rotation_from_degrees(base) * dvec3(0.9, 0.2, 0.1);
            let found = contact(&cube(DVec3::ZERO, base), &cube(offset, base + tilt)).unwrap();
            assert!((found.depth - 0.1).abs() < 1e-6 + tilt * 0.05, "{tilt}: {found:?}");
            assert!(found.normal.is_normalized() && found.points.iter().all(|p| p.is_finite()));
        }
    }
}

#[test]
fn cubes_face_to_face_touch_with_depth_zero() {
    for origin in [DVec3::ZERO, FAR + 0.1] {
        for degrees in [DVec3::ZERO, dvec3(90.0, 180.0, 0.0), dvec3(10.0, 20.0, 30.0)] {
            let normal = rotation_from_degrees(degrees) * DVec3::X;
            let a = cube(origin, degrees);
            let found = contact(&a, &moved(&a, normal)).unwrap();
            assert_eq!((found.depth, found.points.len()), (0.0, 4));
            assert!(found.normal.abs_diff_eq(normal, 1e-12));
            assert_eq!(contact(&a, &moved(&a, normal * 1.000_001)), None);
        }
    }
}

#[test]
fn crossed_bars_are_separated_by_an_edge_axis_alone() {
    let bar = |size, y, degrees| place(Shape::Box { size }, DVec3::Y * y, degrees);
    let a = bar(dvec3(10.0, 1.0, 1.0), 0.0, DVec3::X * 45.0);
    let b = bar(dvec3(1.0, 1.0, 10.0), 1.5, DVec3::Z * 45.0);
    let report = explain(&a, &b);
    let separating: Vec<_> = report.axes.iter().filter(|axis| axis.separates()).collect();
    assert_eq!((report.contact, report.axes.len(), separating.len()), (None, 15, 1));
    assert_eq!(separating[0].source, Source::Edges(0, 2));
    assert!((separating[0].overlap() - (SQRT_2 - 1.5)).abs() < 1e-12);

    let found = contact(&a, &moved(&b, DVec3::Y * -0.2)).unwrap();
    assert!((found.depth - (SQRT_2 - 1.3)).abs() < 1e-12);
    assert!(found.points.len() == 1 && found.points[0].abs_diff_eq(DVec3::Y * 0.65, 1e-12));
}

#[test]
fn a_scaled_rotated_box_off_its_origin_has_the_right_centre_and_extents() {
    let corners = Aabb::new(dvec3(4.0, 0.0, 0.0), dvec3(6.0, 1.0, 1.0)).corners();
    let shape = Shape::Hull(Arc::new(ConvexHull::new(&corners).unwrap()));
    let mut hull = place(shape, dvec3(0.0, 10.0, 0.0), DVec3::Y * 90.0);
    hull.transform.scale = dvec3(2.0, 3.0, -4.0);
    for collider in [as_mesh(&hull), hull] {
        assert!(collider.bounds().center().abs_diff_eq(dvec3(-2.0, 11.5, -10.0), 1e-12));
        assert!(collider.bounds().size().abs_diff_eq(dvec3(4.0, 3.0, 4.0), 1e-12));
        let found = contact(&collider, &cube(dvec3(-2.0, 13.3, -10.0), DVec3::ZERO)).unwrap();
        assert!((found.depth - 0.2).abs() < 1e-9 && found.normal.abs_diff_eq(DVec3::Y, 1e-9));
    }
}

#[test]
fn round_shapes_with_one_centre_still_get_a_way_out() {
    let ball = place(Shape::Sphere { radius: 1.0 }, DVec3::ZERO, DVec3::ZERO);
    let pipe = |degrees| place(Shape::Capsule { radius: 0.5, height: 6.0 }, DVec3::ZERO, degrees);
    let (upright, level) = (pipe(DVec3::ZERO), pipe(DVec3::Z * 90.0));
    let pairs = [
        (&ball, &ball, 2.0),
        (&ball, &upright, 1.5),
        (&upright, &upright, 1.0),
        (&upright, &level, 1.0),
    ];
    for (a, b, depth) in pairs {
        let found = contact(a, b).unwrap();
        assert!((found.depth - depth).abs() < 1e-9 && found.normal.is_normalized(), "{found:?}");
    }
}

#[test]
fn a_capsule_lying_on_a_floor_rests_on_both_ends() {
    let floor = place(Shape::Box { size: dvec3(20.0, 2.0, 20.0) }, DVec3::NEG_Y, DVec3::ZERO);
    let pipe = place(Shape::Capsule { radius: 0.5, height: 6.0 }, DVec3::Y * 0.5, DVec3::Z * 90.0);
    let found = contact(&floor, &pipe).unwrap();
    assert_eq!(found.depth, 0.0);
    for end in [-2.5, 2.5] {
        assert!(found.points.iter().any(|point| point.abs_diff_eq(DVec3::X * end, 1e-6)));
    }
}

#[test]
fn a_flattened_sphere_is_not_treated_as_its_bounding_ball() {
    let mut disc = place(Shape::Sphere { radius: 1.0 }, DVec3::ZERO, DVec3::ZERO);
    disc.transform.scale = dvec3(4.0, -0.5, 4.0);
    assert_eq!(contact(&disc, &cube(DVec3::Y * 1.01, DVec3::ZERO)), None);
    let found = contact(&disc, &cube(DVec3::Y * 0.9, DVec3::ZERO)).unwrap();
    assert!((found.depth - 0.1).abs() < 1e-6 && found.normal.abs_diff_eq(DVec3::Y, 1e-4));
}

#[test]
fn voxels_touch_only_where_they_are_solid() {
    let map = VoxelMap::new(UVec3::splat(5), vec![UVec3::ZERO, UVec3::new(4, 0, 0)]);
    let map = Collider::new(Shape::Voxels(Arc::new(map)), Transform::IDENTITY);
    assert_eq!(contact(&map, &cube(dvec3(2.5, 0.5, 0.5), DVec3::ZERO)), None);
    let found = contact(&map, &cube(dvec3(4.5, 1.4, 0.5), DVec3::ZERO)).unwrap();
    assert!((found.depth - 0.1).abs() < 1e-9 && found.normal.abs_diff_eq(DVec3::Y, 1e-9));
}

#[test]
fn triangles_in_one_plane_touch_only_where_they_meet() {
    let mesh = TriangleMesh::new(vec![DVec3::ZERO, DVec3::X, DVec3::Z], vec![[0, 1, 2]]).unwrap();
    let a = Collider::new(Shape::Mesh(Arc::new(mesh)), Transform::IDENTITY);
    assert_eq!(contact(&a, &moved(&a, dvec3(0.4, 0.0, 0.4))).unwrap().depth, 0.0);
    assert_eq!(contact(&a, &moved(&a, dvec3(0.6, 0.0, 0.6))), None);
}

#[test]
fn shapes_squashed_to_nothing_give_finite_answers() {
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..2000 {
        let [a, b] = [(); 2].map(|()| {
            let mut collider = super::random::placed(&mut rng, super::random::convex, 0.5);
            collider.transform.scale *= super::random::point(&mut rng, 1.4).round();
            collider
        });
        if let Some(found) = explain(&a, &b).contact {
            assert!(found.depth.is_finite() && found.normal.is_normalized(), "{a:?} {b:?}");
            assert!(found.points.iter().all(|point| point.is_finite()), "{a:?} {b:?}");
        }
    }
}
