//! Shapes against their own definitions, on seeded random input.

use fastrand::Rng;
use glam::{DVec3, UVec3, dvec3};

use super::*;
use crate::collision::tests::random::{self, FAR};

fn volume(mesh: &TriangleMesh) -> f64 {
    mesh.triangles().map(|Triangle([a, b, c])| a.dot(b.cross(c)) / 6.0).sum()
}

#[test]
fn degrees_survive_a_round_trip_even_when_pointing_straight_up() {
    let mut rng = Rng::with_seed(1);
    for round in 0..2000 {
        let degrees = random::point(&mut rng, 180.0);
        let degrees = if round % 2 == 0 { (degrees / 45.0).round() * 45.0 } else { degrees };
        let rotation = rotation_from_degrees(degrees);
        let again = rotation_from_degrees(degrees_from_rotation(rotation));
        assert!(rotation.dot(again).abs() > 1.0 - 1e-12, "{degrees}");
    }
    let turned = rotation_from_degrees(dvec3(90.0, 90.0, 0.0)) * DVec3::Y;
    assert!(turned.abs_diff_eq(DVec3::X, 1e-12), "x turns before y");
}

#[test]
fn no_point_of_a_triangle_is_nearer_than_the_closest() {
    let mut rng = Rng::with_seed(2);
    for round in 0..900 {
        let [a, b, c, point] = [(); 4].map(|()| random::point(&mut rng, 2.0));
        let [a, b, c] = [[a, b, c], [a, b, a.lerp(b, 1.7)], [a, a, a]][round % 3];
        let grid = (0..=30).flat_map(|u| (0..=30 - u).map(move |v| (f64::from(u), f64::from(v))));
        let samples = grid.map(|(u, v)| a + ((b - a) * u + (c - a) * v) / 30.0);
        let closest = Triangle([a, b, c]).closest_point(point);
        assert!(samples.clone().any(|sample| sample.distance(closest) < 0.3));
        assert!(samples.into_iter().all(|p| p.distance(point) >= closest.distance(point) - 1e-9));
    }
}

#[test]
fn a_hull_is_closed_and_holds_all_its_points() {
    let mut rng = Rng::with_seed(3);
    for round in 0..300 {
        let place = random::transform(&mut rng, 50.0).affine();
        let points = (0..rng.usize(20..150)).map(|_| random::point(&mut rng, 2.0));
        // Points on a rotated grid lie in common planes, but for rounding.
        let points = points.map(|point| if round % 2 == 0 { point.round() } else { point });
        let points: Vec<_> = points.map(|point| place.transform_point3(point)).collect();
        let hull = ConvexHull::new(&points).unwrap();
        assert!(hull.surface().is_closed() && volume(hull.surface()) > 0.0);
        assert!(points.iter().all(|&point| hull.contains(point)));
        let probe = place.transform_point3(random::point(&mut rng, 2.0));
        assert_eq!(hull.contains(probe), hull.surface().contains(probe));
    }
}

#[test]
fn a_cube_has_six_faces_and_flat_points_have_no_hull() {
    let corners = Aabb::new(FAR, FAR + 1.0).corners();
    let hull = ConvexHull::new(&corners).unwrap();
    assert_eq!((hull.faces.len(), hull.edges.len()), (6, 12));
    for count in 0..=4 {
        assert_eq!(ConvexHull::new(&corners[..count]).unwrap_err(), GeometryError::Flat);
    }
    let error = ConvexHull::new(&[DVec3::ZERO, DVec3::NAN]).unwrap_err();
    assert_eq!(error, GeometryError::NotFinite { index: 1 });
}

#[test]
fn a_mesh_is_closed_across_split_vertices_but_not_with_a_hole() {
    let cube = Shape::Box { size: DVec3::ONE };
    let vertices: Vec<_> = cube.surface().triangles().flat_map(|triangle| triangle.0).collect();
    let first = |count: u32| {
        TriangleMesh::new(
            vertices.clone(),
            (0..count).map(|i| [3 * i, 3 * i + 1, 3 * i + 2]).collect(),
        )
    };
    assert!(first(12).unwrap().is_closed());
    assert!(!first(11).unwrap().is_closed() && !first(0).unwrap().is_closed());
    assert_eq!(first(13).unwrap_err(), GeometryError::NoSuchVertex { index: 36, count: 36 });
}

#[test]
fn the_surface_of_voxels_encloses_exactly_them() {
    let mut rng = Rng::with_seed(4);
    let voxels = (0..200).map(|_| UVec3::new(rng.u32(..6), rng.u32(..6), rng.u32(..6))).collect();
    let map = VoxelMap::new(UVec3::splat(6), voxels);
    assert!((volume(map.surface()) - map.voxels().len() as f64).abs() < 1e-9);
    for _ in 0..500 {
        let center = random::point(&mut rng, 4.0).round() + 2.5;
        assert_eq!(map.surface().contains(center), map.contains(center));
    }
    let block = (0..27).map(|i| UVec3::new(i % 3, i / 3 % 3, i / 9)).collect();
    assert_eq!(VoxelMap::new(UVec3::splat(3), block).surface().indices().len(), 12);
}

#[test]
fn rays_hit_where_inside_turns_to_outside() {
    let mut rng = Rng::with_seed(5);
    let mut hits = 0;
    for round in 0..3000 {
        let origin = if round % 3 == 0 { FAR } else { DVec3::ZERO };
        let solid = random::moved(&random::placed(&mut rng, random::convex, 0.5), origin);
        let collider = if round % 5 == 0 { random::as_mesh(&solid) } else { solid };
        let start = random::point(&mut rng, 3.0);
        let ray = Ray::new(origin + start, (random::point(&mut rng, 1.0) - start).normalize());
        let Some(hit) = collider.raycast(&ray, f64::INFINITY, |_| true) else {
            assert!((0..80).all(|step| !collider.contains(ray.at(f64::from(step) * 0.1))));
            continue;
        };
        hits += 1;
        assert_eq!(hit.back_face, collider.contains(ray.origin));
        assert_eq!(hit.back_face, hit.normal.dot(ray.direction) > 0.0);
        assert!(collider.contains(hit.point - hit.normal * 1e-6));
        assert!(!collider.contains(hit.point + hit.normal * 1e-6));
        assert!(collider.bounds().grown(1e-9).contains_point(hit.point));
    }
    assert!(hits > 1000);
}

#[test]
fn a_ray_along_a_face_enters_the_box() {
    let cube = Aabb::new(DVec3::ZERO, DVec3::ONE);
    assert_eq!(Ray::new(dvec3(-2.0, 1.0, 0.0), DVec3::X).enters(&cube, 9.0), Some(2.0));
    assert_eq!(Ray::new(dvec3(-2.0, 1.001, 0.0), DVec3::X).enters(&cube, 9.0), None);
    assert_eq!(Ray::new(dvec3(-2.0, 0.5, 0.5), DVec3::X).enters(&cube, 1.9), None);
}

#[test]
fn drawn_surfaces_are_closed_and_face_outward() {
    let ball = 4.0 / 3.0 * std::f64::consts::PI;
    for (shape, expected) in [
        (Shape::Box { size: dvec3(1.0, 2.0, 3.0) }, 6.0),
        (Shape::Sphere { radius: 1.0 }, ball),
        (Shape::Capsule { radius: 1.0, height: 1.0 }, ball),
        (Shape::Capsule { radius: 1.0, height: 5.0 }, ball + 3.0 * std::f64::consts::PI),
    ] {
        assert!(shape.surface().is_closed());
        assert!((volume(&shape.surface()) / expected - 1.0).abs() < 0.02, "{shape:?}");
    }
}
