//! The nearest wall and the line of sight, against the source geometry.

use fastrand::Rng;
use glam::{DVec3, dvec3};
use voxwing_runtime::geometry::{Ray, Shape, Transform, rotation_from_degrees};
use voxwing_runtime::{Agent, Effect, Navigation, Progress, Zone};

use crate::scene::{Scene, vector};

/// The true offset from a point to the nearest of a scene's boxes.
fn offset_to_boxes(scene: &Scene, point: DVec3) -> DVec3 {
    let offsets = scene.obstacles.iter().map(|it| {
        let Transform { position, rotation, scale } = it.collider.transform;
        let local = rotation.conjugate() * (point - position);
        rotation * (local.clamp(-scale / 2.0, scale / 2.0) - local)
    });
    offsets.min_by(|a, b| a.length().total_cmp(&b.length())).unwrap()
}

fn streamed(file: Vec<u8>) -> Navigation {
    let head = file.clone();
    let read = move |request: voxwing_runtime::Request| {
        let range = request.range();
        request.supply(&file[range.start as usize..range.end as usize]);
    };
    Navigation::stream(&head, 0, read).unwrap()
}

#[test]
fn walls_are_never_missed_and_at_most_two_voxels_too_thick() {
    let (mut seen, mut hidden, mut in_the_band) = (0, 0, 0);
    for seed in 0..16 {
        let random = &mut Rng::with_seed(seed);
        let mut scene = Scene::new(vector(random, 26.0, 30.0), 5);
        scene.volume.rotation = rotation_from_degrees(vector(random, -180.0, 180.0));
        scene.radius = [0.0, 0.1, 0.6, 2.0][seed as usize % 4];
        // One box has no corner that a ball cannot enter.
        let is_exact = seed < 8 || scene.radius == 0.0;
        for _ in 0..if seed < 8 { 1 } else { 6 } {
            let (position, scale) = (vector(random, -3.0, 3.0), vector(random, 0.01, 5.0));
            let rotation = rotation_from_degrees(vector(random, -180.0, 180.0));
            scene = scene
                .with(Shape::Box { size: DVec3::ONE }, Transform { position, rotation, scale });
        }
        let baked = scene.bake();
        let (stream, error) =
            (streamed(baked.to_bytes()), 2.0 * baked.octrees()[0].grid().voxel_size());
        for _ in 0..150 {
            let [from, to] = [(); 2].map(|()| vector(random, -6.0, 6.0));
            let (wall, truth) =
                (baked.nearest_wall(from, 50.0).unwrap(), offset_to_boxes(&scene, from));
            assert_eq!(stream.nearest_wall(from, 50.0), Some(wall));
            assert!(wall.distance <= truth.length() + 1e-6, "seed {seed}: {wall:?}, {truth}");
            if is_exact && wall.distance > 0.0 {
                assert!(wall.distance >= truth.length() - error, "seed {seed}: {wall:?}, {truth}");
                let beyond = truth.length() - scene.radius;
                let is_aimed = wall.direction.dot(truth.normalize()) >= 1.0 - error / beyond;
                assert!(is_aimed || beyond < error || seed >= 8, "seed {seed}: {wall:?}, {truth}");
                assert!(truth.length() < error || wall.direction.dot(truth) > 0.0 || seed >= 8);
                assert_eq!(baked.nearest_wall(from, 0.99 * wall.distance), None);
                in_the_band += usize::from(truth.length() < scene.radius);
            }

            let (stop, ray) = (baked.first_wall(from, to), Ray::new(from, (to - from).normalize()));
            assert_eq!(stream.first_wall(from, to), stop);
            let clear = from.distance(stop.unwrap_or(to));
            let mut hits =
                scene.obstacles.iter().map(|it| it.collider.raycast(&ray, clear, |_| true));
            assert!(clear == 0.0 || hits.all(|hit| hit.is_none()), "seed {seed}: through a wall");
            let gap = stop.map_or(0.0, |stop| offset_to_boxes(&scene, stop).length());
            assert!(gap <= error || !is_exact, "seed {seed}: stopped {gap} from a wall");
            *(if stop.is_some() { &mut hidden } else { &mut seen }) += 1;
        }
    }
    assert!(seen > 300 && hidden > 300 && in_the_band > 30, "{seen}, {hidden}, {in_the_band}");
}

#[test]
fn sight_passes_a_slit_if_an_agent_of_no_radius_is_baked_and_stops_at_a_shut_gate() {
    let mut scene = Scene::new([16.0; 3], 5);
    scene = scene
        .with_box([1.0, 20.0, 10.0], [0.0, 0.0, 5.3])
        .with_box([1.0, 20.0, 10.0], [0.0, 0.0, -5.3]);
    let (west, east, mut baker) = (DVec3::X * -20.0, DVec3::X * 1e300, scene.baker());
    let agents = [2.0, 0.0].map(|radius| Agent { name: radius.to_string(), radius });
    baker.set_agents(agents[..1].into());
    assert!(baker.bake(&Progress::default()).unwrap().first_wall(west, east).is_some());

    let (size, rotation) = (dvec3(2.0, 4.0, 4.0), Default::default());
    let zone =
        |x, effect| Zone { name: format!("{x}"), center: DVec3::X * x, size, rotation, effect };
    baker.set_zones(vec![zone(-4.0, Effect::NoFly), zone(4.0, Effect::Gate { open: true })]);
    baker.set_agents(agents.into());
    let mut navigation = baker.bake(&Progress::default()).unwrap();
    assert_eq!(navigation.first_wall(west, east), None);
    navigation.set_gate("4", false);
    assert!(navigation.first_wall(west, east).unwrap().distance(DVec3::X * 3.0) < 0.01);
    let wall = navigation.nearest_wall([7.0, 0.0, 0.0], f64::INFINITY).unwrap();
    assert_eq!((wall.distance, wall.direction), (2.0, DVec3::NEG_X));

    assert_eq!(navigation.first_wall(west, DVec3::NAN), Some(west));
    assert_eq!(navigation.first_wall([7.0; 3], [7.0; 3]), None);
    for (point, reach) in [(west, 99.0), (DVec3::NAN, 99.0), (DVec3::ZERO, f64::NAN)] {
        assert_eq!(navigation.nearest_wall(point, reach), None);
    }
}
