use fastrand::Rng;
use glam::{DAffine3, DQuat, UVec3, dvec3};
use voxwing_runtime::geometry::{Aabb, Instance, Ray};

use super::*;

fn random_point(rng: &mut Rng, reach: f64) -> DVec3 {
    (dvec3(rng.f64(), rng.f64(), rng.f64()) * 2.0 - 1.0) * reach
}

/// Carries the unit cube onto a random box. Those on the grid share faces, edges and corners.
fn random_box(rng: &mut Rng, on_grid: bool) -> DAffine3 {
    let (center, size) = (random_point(rng, 1.5), random_point(rng, 1.5) + 2.5);
    let rotation = DQuat::from_scaled_axis(random_point(rng, 2.0));
    match on_grid {
        true => {
            DAffine3::from_translation((center * 2.0).round() / 2.0)
                * DAffine3::from_scale(size.round())
        }
        false => DAffine3::from_scale_rotation_translation(size, rotation, center),
    }
}

fn hole(cube: &DAffine3) -> Hole {
    let (size, rotation, center) = cube.to_scale_rotation_translation();
    Hole::new(center, rotation, size, &DAffine3::IDENTITY)
}

fn holds(cube: &DAffine3, point: DVec3) -> bool {
    cube.inverse().transform_point3(point).abs().max_element() < 0.5
}

/// Loose triangles of several boxes, each triangle reversed if `flip` says so.
fn mesh_of(boxes: &[DAffine3], mut flip: impl FnMut() -> bool) -> Shape {
    let cube = Shape::Box { size: DVec3::ONE }.surface().into_owned();
    let placed = boxes.iter().flat_map(|place| cube.triangles().map(|it| it.transformed(place)));
    let vertices: Vec<DVec3> = placed.flat_map(|triangle| triangle.0).collect();
    let corners = |at: u32| if flip() { [at, at + 2, at + 1] } else { [at, at + 1, at + 2] };
    let indices = (0..vertices.len() as u32).step_by(3).map(corners).collect();
    Shape::Mesh(Arc::new(TriangleMesh::new(vertices, indices).unwrap()))
}

fn left_of(shape: &Shape, solid: bool, boxes: &[DAffine3]) -> Option<Shape> {
    match cut(shape, solid, &boxes.iter().map(hole).collect::<Vec<_>>()).0 {
        Remains::Whole => Some(shape.clone()),
        Remains::Part(shape) => Some(shape),
        Remains::Nothing => None,
    }
}

#[test]
fn a_solid_stays_closed_and_loses_exactly_what_is_in_the_holes() {
    for seed in 0..320 {
        let mut rng = Rng::with_seed(seed);
        let on_grid = seed % 2 == 0;
        let mut boxes = |most| -> Vec<_> {
            (0..rng.usize(1..=most)).map(|_| random_box(&mut rng, on_grid)).collect()
        };
        let (brushes, holes) = (boxes(4), boxes(3));
        let shape = match seed / 2 % 8 {
            0 => Shape::Box { size: dvec3(6.0, 4.0, 1.0) },
            1 => mesh_of(&brushes, || true),
            2 => mesh_of(&brushes[..1], || rng.bool()),
            3 => {
                let voxels = (0..20).map(|_| UVec3::from([0; 3].map(|_| rng.u32(..3))));
                Shape::Voxels(Arc::new(VoxelMap::new(UVec3::splat(3), voxels.collect())))
            }
            4 => {
                let both = two_sided(&mesh_of(&brushes[..1], || false).surface());
                Shape::Mesh(Arc::new(both.unwrap()))
            }
            5 => {
                let cube = Arc::new(Shape::Box { size: DVec3::ONE }.surface().into_owned());
                let instances = brushes.iter().map(|&place| Instance::new(cube.clone(), place));
                Shape::Compound(Arc::new(Compound::new(instances.collect()).unwrap()))
            }
            _ => mesh_of(&brushes, || false),
        };
        let left = left_of(&shape, true, &holes);
        let is_near = |cube: &DAffine3, point: DVec3| {
            (cube.inverse().transform_point3(point).abs().max_element() - 0.5).abs() < 1e-3
        };
        for _ in 0..150 {
            let point = random_point(&mut rng, 3.5);
            let expected = shape.contains(point) && !holes.iter().any(|it| holds(it, point));
            let found = left.as_ref().is_some_and(|left| left.contains(point));
            assert!(found == expected || holes.iter().any(|it| is_near(it, point)), "seed {seed}");
        }
        // Triangles that cancel each other would leave that test content, and block a flight.
        for triangle in left.iter().flat_map(|it| it.surface().triangles().collect::<Vec<_>>()) {
            let middle = triangle.0.iter().sum::<DVec3>() / 3.0;
            let around = Aabb::from_center_size(middle, dvec3(2e-3, 3e-3, 5e-3)).corners();
            let is_on_solid = around.iter().any(|&point| shape.contains(point))
                || shape
                    .surface()
                    .triangles()
                    .any(|it| it.closest_point(middle).distance(middle) < 1e-3);
            let is_in_hole = holes.iter().any(|it| holds(it, middle) && !is_near(it, middle));
            assert!(is_on_solid && !is_in_hole, "seed {seed}: {triangle:?}");
        }
    }
}

#[test]
fn a_ray_meets_a_cut_shell_where_it_met_the_whole_one_outside_the_hole() {
    let hits = |shape: &Shape, ray: &Ray| {
        let mut points = Vec::new();
        let collider = voxwing_runtime::geometry::Collider::new(shape.clone(), Default::default());
        collider.raycast(ray, 100.0, |hit| {
            points.push(hit.point);
            false
        });
        points
    };
    let mut rng = Rng::with_seed(3);
    for _ in 0..60 {
        let [a, b, opening] = [0; 3].map(|_| random_box(&mut rng, false));
        let shape = mesh_of(&[a, b], || false);
        let left = left_of(&shape, false, &[opening]).unwrap();
        for _ in 0..20 {
            let ray = Ray::new(random_point(&mut rng, 2.0), random_point(&mut rng, 1.0));
            let expected = hits(&shape, &ray).into_iter().filter(|&it| !holds(&opening, it));
            assert_eq!(hits(&left, &ray).len(), expected.count());
        }
    }
}

#[test]
fn a_flush_door_opens_its_wall_and_leaves_the_floor_alone() {
    let place = |min, max| {
        let bounds = Aabb::new(min, max);
        DAffine3::from_translation(bounds.center()) * DAffine3::from_scale(bounds.size())
    };
    let floor = place(dvec3(-4.0, -1.0, 0.0), dvec3(4.0, 0.0, 8.0));
    let wall = place(dvec3(-4.0, 0.0, 0.0), dvec3(4.0, 4.0, 0.25));
    let door = place(dvec3(-1.0, 0.0, 0.0), dvec3(1.0, 2.0, 0.25));
    for solid in [false, true] {
        assert_eq!(cut(&mesh_of(&[floor], || false), solid, &[hole(&door)]).1, [false]);
        let left = left_of(&mesh_of(&[floor, wall], || false), solid, &[door]).unwrap();
        let left = voxwing_runtime::geometry::Collider::new(left, Default::default());
        let seen = |from, along| left.raycast(&Ray::new(from, along), 9.0, |_| true);
        assert_eq!(seen(dvec3(0.3, 1.0, 3.0), DVec3::NEG_Z), None);
        assert!(seen(dvec3(0.3, 1.0, 0.1), DVec3::NEG_Y).unwrap().point.y.abs() < 1e-3);
    }
}

#[test]
fn what_is_left_of_a_ball_holds_all_of_the_ball_outside_the_hole() {
    let mut rng = Rng::with_seed(4);
    let tunnel = DAffine3::from_scale(dvec3(1.0, 1.0, 9.0));
    let left = left_of(&Shape::Sphere { radius: 2.0 }, true, &[tunnel]).unwrap();
    for _ in 0..300 {
        let point = random_point(&mut rng, 1.0).normalize() * 2.0;
        assert_eq!(left.contains(point), !holds(&tunnel, point), "{point}");
    }
}

#[test]
#[ignore = "reads ../shared/data"]
fn the_brushes_of_a_real_map_stay_solid_round_any_hole() {
    let file = concat!(env!("CARGO_MANIFEST_DIR"), "/../../../shared/data/quake-map/e0m1.map");
    let shape = crate::document::assets::Assets::default()
        .mesh_shape(&crate::level::MeshSpec::new(file))
        .unwrap();
    let (mut rng, surface) = (Rng::with_seed(5), shape.surface());
    for round in 0..24 {
        let at = surface.triangle(rng.u32(..surface.indices().len() as u32)).0[0];
        let holes =
            [0; 2].map(|_| DAffine3::from_translation(at) * random_box(&mut rng, round % 2 == 0));
        let left = left_of(&shape, true, &holes).unwrap();
        assert_eq!(left.is_closed(), shape.is_closed(), "round {round}");
        for point in (0..200).map(|_| at + random_point(&mut rng, 4.0)) {
            let expected = shape.contains(point) && !holes.iter().any(|it| holds(it, point));
            assert_eq!(left.contains(point), expected, "round {round}: {point}");
        }
    }
}
