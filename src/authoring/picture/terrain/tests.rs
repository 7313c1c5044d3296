use glam::{DVec2, UVec2, Vec3};
use voxwing_runtime::geometry::Triangle;

use super::quadtree::{UNSEEN, grid};
use super::*;
use crate::picture::Pose;

const SIZE: DVec3 = DVec3::new(900.0, 100.0, 600.0);

/// On a grid that is no power of two, so that patches are cut short at two edges.
fn terrain(height: impl Fn(UVec2) -> f32) -> Terrain {
    let field = Heightfield::new(301, grid(UVec2::new(301, 202)).map(height).collect(), DVec2::ONE);
    let (id, transform) = (ObjectId::from_index(0), DAffine3::from_scale(SIZE));
    Terrain { id, field: Arc::new(field.unwrap()), transform }
}

fn hills(at: UVec2) -> f32 {
    0.5 + 0.2 * (at.x as f32 / 40.0).sin() * (at.y as f32 / 31.0).cos()
}

fn seen_from(eye: DVec3) -> Camera {
    Camera { pose: Pose::looking(eye, DVec3::ZERO), ..Camera::default() }
}

/// In metres, without the skirts.
fn ground(patches: &[Patch]) -> Vec<Triangle> {
    let triangles = patches.iter().flat_map(|Patch { surface, .. }| {
        let place = |position| (surface.origin + Vec3::from(position).as_dvec3()) * SIZE;
        surface.positions.as_chunks().0.iter().map(move |corners| Triangle(corners.map(place)))
    });
    triangles.filter(|triangle| triangle.normal().y.abs() > 1e-9).collect()
}

#[test]
fn patches_cover_the_ground_once_and_lie_off_it_by_less_than_shows() {
    let (terrain, mut builder) = (terrain(hills), TerrainBuilder::default());
    let mut counts = Vec::new();
    for eye in [DVec3::new(-400.0, 60.0, 250.0), DVec3::new(0.0, 9000.0, 1.0)] {
        let camera = seen_from(eye);
        let triangles = ground(&builder.build(vec![terrain.clone()], &camera)[0].1);
        let area: f64 = triangles.iter().map(|it| it.area() * it.normal().y).sum();
        assert!((area / (SIZE.x * SIZE.z) - 1.0).abs() < 1e-5, "{area}");
        for Triangle([a, b, c]) in &triangles {
            let middle = (a + b + c) / 3.0;
            let off = terrain.altitude(middle).unwrap();
            assert!(off < UNSEEN * eye.distance(middle) + 1e-4, "{off} m at {middle}");
        }
        counts.push(triangles.len());
    }
    assert!(counts[1] < counts[0] / 10 && counts[0] < 300 * 201, "{counts:?}");
}

#[test]
fn a_spire_of_one_sample_on_a_plain_shows_from_afar() {
    let terrain = terrain(|at| f32::from(at == UVec2::new(77, 133)));
    let camera = seen_from(DVec3::new(0.0, 500.0, 5000.0));
    let triangles = ground(&TerrainBuilder::default().build(vec![terrain], &camera)[0].1);
    assert_eq!(Aabb::from_points(triangles.iter().flat_map(|it| it.0)).max.y, SIZE.y);
    assert!(triangles.len() < 30_000, "the plain stays coarse, not {}", triangles.len());
}

#[test]
fn turning_the_camera_builds_nothing() {
    let (terrain, mut builder) = (terrain(hills), TerrainBuilder::default());
    let mut camera = seen_from(DVec3::new(100.0, 70.0, 50.0));
    let before = builder.build(vec![terrain.clone()], &camera).remove(0).1;
    camera.look(2.0, 0.3);
    let after = builder.build(vec![terrain], &camera).remove(0).1;
    assert!(before.len() > 4 && before.len() == after.len());
    assert!(before.iter().zip(&after).all(|(a, b)| Arc::ptr_eq(&a.surface, &b.surface)));
}
