//! Contacts of random shapes against projections of their corners, and against sampled directions.

use std::sync::Arc;

use fastrand::Rng;
use glam::{DMat3, DQuat, DVec3};

use super::random::{self, FAR, as_mesh, moved, placed};
use crate::collision::convex::Convex;
use crate::collision::inspect::explain;
use crate::collision::mesh::Part;
use crate::collision::sat::{OrientedBox, box_touches_triangle};
use crate::collision::{Contact, contact, gjk};
use crate::geometry::{Collider, ConvexHull, Shape, Transform, Triangle, TriangleMesh};

fn triangles(collider: &Collider) -> Vec<Triangle> {
    let affine = collider.transform.affine();
    collider.shape.surface().triangles().map(|triangle| triangle.transformed(&affine)).collect()
}

/// The least overlap of two convex sets of triangles, over every normal and every pair of edges.
fn brute_overlap(a: &[Triangle], b: &[Triangle]) -> f64 {
    let corners = |all: &[Triangle]| -> Vec<DVec3> { all.iter().flat_map(|t| t.0).collect() };
    let edges = |all: &[Triangle]| -> Vec<DVec3> {
        all.iter().flat_map(|&Triangle([p, q, r])| [q - p, r - q, p - r]).collect()
    };
    let mut axes: Vec<_> = a.iter().chain(b).map(Triangle::normal).collect();
    axes.extend(edges(a).iter().flat_map(|p| edges(b).into_iter().map(|q| p.cross(q))));
    let (a, b) = (corners(a), corners(b));
    let reach =
        |all: &[DVec3], axis: DVec3| all.iter().map(|p| p.dot(axis)).fold(f64::MIN, f64::max);
    (axes.iter().filter(|axis| axis.length() > 1e-7))
        .flat_map(|axis| [axis.normalize(), -axis.normalize()])
        .map(|axis| reach(&a, axis) + reach(&b, -axis))
        .fold(f64::MAX, f64::min)
}

/// How far a convex collider reaches along a unit direction.
fn reach(collider: &Collider, direction: DVec3) -> f64 {
    let across = direction.any_orthonormal_vector();
    let turn =
        DQuat::from_mat3(&DMat3::from_cols(direction, across, direction.cross(across))).inverse();
    let Transform { position, rotation, scale } = collider.transform;
    let transform = Transform { position: turn * position, rotation: turn * rotation, scale };
    Collider::new(collider.shape.clone(), transform).bounds().max.x
}

fn assert_agrees(found: Option<&Contact>, overlap: f64, context: &dyn std::fmt::Debug) {
    match found {
        Some(found) => {
            assert!((found.depth - overlap).abs() < 1e-7, "{found:?} {overlap} {context:?}")
        }
        None => assert!(overlap < -1e-10, "missed an overlap of {overlap}: {context:?}"),
    }
}

/// Moving by the contact frees the pair, and its points are within half the depth of both shapes.
fn assert_sound(a: &Collider, b: &Collider, found: &Contact) {
    assert!(found.normal.is_normalized() && !found.points.is_empty());
    let along_normal = reach(a, found.normal) + reach(b, -found.normal);
    assert!((along_normal - found.depth).abs() < 1e-6, "{found:?} {a:?} {b:?}");
    assert_eq!(contact(a, &moved(b, found.normal * (found.depth + 1e-5))), None, "{a:?} {b:?}");
    for &point in &found.points {
        let radius = found.depth * 0.51 + 1e-4;
        let ball = Collider::new(Shape::Sphere { radius }, Transform::from_position(point));
        assert!(contact(&ball, a).and(contact(&ball, b)).is_some(), "{found:?} {a:?} {b:?}");
    }
}

#[test]
fn boxes_and_hulls_match_brute_force() {
    let mut rng = Rng::with_seed(1);
    let mut hits = 0;
    for round in 0..1500 {
        let kinds = [random::cuboid, random::cuboid, random::hull];
        let (a, b) =
            (placed(&mut rng, kinds[round % 3], 1.5), placed(&mut rng, kinds[round / 3 % 3], 1.5));
        let (found, overlap) = (contact(&a, &b), brute_overlap(&triangles(&a), &triangles(&b)));
        assert_agrees(found.as_ref(), overlap, &(&a, &b));
        assert_agrees(contact(&moved(&a, FAR), &moved(&b, FAR)).as_ref(), overlap, &(&a, &b));
        if let Some((a, b)) = OrientedBox::of(&a).zip(OrientedBox::of(&b)) {
            assert_eq!(a.touches(&b), found.is_some());
        }
        // The search for round shapes must agree with SAT wherever both apply.
        let parts = (Part::new(&a, DVec3::ZERO), Part::new(&b, DVec3::ZERO));
        let searched =
            gjk::approach(parts.0.convex().unwrap(), parts.1.convex().unwrap(), 1e9).unwrap();
        assert!((searched.overlap.max(0.0) - overlap.max(0.0)).abs() < 1e-7, "{a:?} {b:?}");
        if let Some(found) = found {
            assert_sound(&a, &b, &found);
            hits += 1;
        }
    }
    assert!((500..1250).contains(&hits), "{hits} hits");
}

#[test]
fn no_direction_frees_round_shapes_sooner() {
    let mut rng = Rng::with_seed(2);
    for _ in 0..4000 {
        let (a, b) = (placed(&mut rng, random::convex, 1.2), placed(&mut rng, random::convex, 1.2));
        let overlap_along = |direction: DVec3| reach(&a, direction) + reach(&b, -direction);
        let Some(found) = contact(&a, &b) else {
            let report = explain(&a, &b);
            assert!(
                overlap_along(report.axes[report.decisive.unwrap()].direction) < 0.0,
                "{a:?} {b:?}"
            );
            continue;
        };
        assert_sound(&a, &b, &found);
        for spread in [10.0, 0.3, 0.01].repeat(20) {
            let other = (found.normal + random::point(&mut rng, spread)).normalize();
            assert!(overlap_along(other) > found.depth * 0.99 - 1e-6, "{found:?} {a:?} {b:?}");
        }
        let far = contact(&moved(&a, FAR), &moved(&b, FAR)).unwrap();
        assert!((far.depth - found.depth).abs() < 1e-6 + found.depth * 0.01);
    }
}

#[test]
fn the_explanation_gives_true_shadows_and_the_same_verdict() {
    let mut rng = Rng::with_seed(3);
    for _ in 0..1500 {
        let (a, b) = (placed(&mut rng, random::convex, 1.5), placed(&mut rng, random::convex, 1.5));
        let report = explain(&a, &b);
        for axis in report.axes.iter().filter(|axis| !axis.is_skipped()) {
            let start = report.origin.dot(axis.direction);
            for (collider, shadow) in [(&a, axis.a), (&b, axis.b)] {
                assert!((reach(collider, axis.direction) - start - shadow.max).abs() < 1e-6);
                assert!((reach(collider, -axis.direction) + start + shadow.min).abs() < 1e-6);
            }
        }
        let decisive = report.axes[report.decisive.unwrap()];
        assert_eq!(decisive.separates(), report.contact.is_none());
        if let Some(found) = report.contact {
            assert!((decisive.overlap() - found.depth).abs() < 1e-7);
            assert!(decisive.direction.abs_diff_eq(found.normal, 1e-9));
        }
    }
}

#[test]
fn a_mesh_gives_the_depth_of_its_deepest_triangle() {
    let mut rng = Rng::with_seed(4);
    for round in 0..400 {
        let (a, b) = (placed(&mut rng, random::hull, 1.2), placed(&mut rng, random::cuboid, 1.2));
        let both_are_meshes = round % 2 == 0;
        let (of_a, of_b) = (triangles(&a), triangles(&b));
        let pieces_of_b = of_b.chunks(if both_are_meshes { 1 } else { of_b.len() });
        let deepest =
            (of_a.chunks(1).flat_map(|a| pieces_of_b.clone().map(move |b| brute_overlap(a, b))))
                .fold(f64::MIN, f64::max);
        let (a, b) = (as_mesh(&a), if both_are_meshes { as_mesh(&b) } else { b });
        // Triangles in one plane overlap by 0 on every axis that brute force tries.
        if deepest.abs() > 1e-9 {
            assert_agrees(contact(&a, &b).as_ref(), deepest, &round);
            assert_agrees(contact(&moved(&b, FAR), &moved(&a, FAR)).as_ref(), deepest, &round);
        }
    }
}

#[test]
fn a_sphere_against_a_mesh_matches_the_nearest_point() {
    let mut rng = Rng::with_seed(5);
    for _ in 0..500 {
        let mesh = as_mesh(&placed(&mut rng, random::convex, 1.0));
        let center = random::point(&mut rng, 1.5);
        let ball = Collider::new(Shape::Sphere { radius: 0.8 }, Transform::from_position(center));
        let distances =
            triangles(&mesh).into_iter().map(|t| t.closest_point(center).distance(center));
        assert_agrees(
            contact(&mesh, &ball).as_ref(),
            0.8 - distances.fold(f64::MAX, f64::min),
            &mesh,
        );
    }
}

#[test]
fn a_box_and_a_triangle_match_brute_force() {
    let mut rng = Rng::with_seed(6);
    for round in 0..3000 {
        let cuboid = Collider::new(random::cuboid(&mut rng), Transform::IDENTITY);
        let corners = [(); 3].map(|()| random::point(&mut rng, 3.0));
        let triangle = Triangle(if round % 2 == 0 { corners.map(DVec3::round) } else { corners });
        let touches = box_touches_triangle(DVec3::ZERO, cuboid.bounds().max, &triangle);
        assert_eq!(touches, brute_overlap(&triangles(&cuboid), &[triangle]) >= -1e-12);
        if triangle.area() > 0.0 {
            let mesh = TriangleMesh::new(triangle.0.to_vec(), vec![[0, 1, 2]]).unwrap();
            let mesh = Collider::new(Shape::Mesh(Arc::new(mesh)), Transform::IDENTITY);
            assert_eq!(touches, contact(&cuboid, &mesh).is_some());
        }
    }
}

#[test]
fn a_hull_with_very_many_edges_is_searched() {
    let mut rng = Rng::with_seed(7);
    let points: Vec<_> = (0..3000).map(|_| random::point(&mut rng, 1.0).normalize()).collect();
    let hull = Arc::new(ConvexHull::new(&points).unwrap());
    assert!(matches!(Convex::hull(&hull, &Transform::IDENTITY), Convex::Cloud(_)));
    let a = Collider::new(Shape::Hull(hull), Transform::IDENTITY);
    let b = moved(&a, DVec3::X * 1.5);
    let found = contact(&a, &b).unwrap();
    assert!((found.depth - 0.5).abs() < 0.01);
    assert_sound(&a, &b, &found);
}
