use glam::{DVec3, dvec3};
use voxwing_runtime::Effect;
use voxwing_runtime::geometry::{degrees_from_rotation, rotation_from_degrees};

use super::*;
use crate::analysis::testing::{EAST, WEST, baked, block, random_point, two_rooms};
use crate::level::{Level, MeshSpec, Object, Resolution, Seed, ShapeSpec, Volume, Zone};

fn why_between(level: Level, ends: [DVec3; 2]) -> Option<NoPath> {
    let (document, navigation) = baked(level);
    explain(&document, &navigation, 0, ends, &Progress::default()).unwrap()
}

fn why(level: Level) -> NoPath {
    why_between(level, [WEST, EAST]).unwrap()
}

fn codes(no_path: &NoPath) -> Vec<&'static str> {
    no_path.findings.iter().map(|finding| finding.cause.code()).collect()
}

#[track_caller]
fn gap_of(no_path: &NoPath) -> &Gap {
    match &no_path.findings[0].cause {
        Cause::Gap(gap) => gap,
        _ => panic!("{:?}", no_path.lines()),
    }
}

#[track_caller]
fn assert_radius(no_path: &NoPath, radius: f64) {
    let found = no_path.largest_radius();
    assert!(found <= radius + 1e-9 && found > 0.99 * radius, "{radius}: {:?}", no_path.lines());
}

fn across_the_door(name: &str, x: f64, effect: Effect) -> Zone {
    Zone::new(name, dvec3(x, 4.0, 0.0), dvec3(0.2, 20.0, 20.0), effect)
}

#[test]
fn the_widest_door_is_named_and_not_the_nearest() {
    let no_path = why(two_rooms(1.0, &[(-3.0, 0.6), (0.0, 1.0), (5.0, 1.7)]));
    assert_eq!(no_path.blockers(), ["wall 2", "wall 3"]);
    assert_radius(&no_path, 0.85);
    assert!(
        (no_path.findings[0].place.z - 5.0).abs() < 0.02 && gap_of(&no_path).opens_at.is_none()
    );
    assert!(why_between(two_rooms(0.4, &[(0.0, 2.0)]), [WEST, EAST]).is_none());
}

#[test]
fn of_two_doors_in_a_row_the_narrower_is_named() {
    let mut level = two_rooms(0.8, &[(0.0, 1.4)]);
    level.objects.push(block("left", dvec3(3.0, -1.0, -9.0), dvec3(3.1, 9.0, 4.0)));
    level.objects.push(block("right", dvec3(3.0, -1.0, 5.1), dvec3(3.1, 9.0, 9.0)));
    let no_path = why(level);
    assert_eq!(no_path.blockers(), ["left", "right"]);
    assert_radius(&no_path, 0.55);
}

#[test]
fn a_door_is_measured_exactly_however_the_level_is_turned_and_wherever_it_is() {
    for seed in 0..12 {
        let random = &mut fastrand::Rng::with_seed(seed);
        let width = 0.05 + 1.5 * random.f64();
        let mut level = two_rooms(0.8, &[(6.0 * random.f64() - 3.0, width)]);
        let turn = rotation_from_degrees(random_point(random, 180.0));
        let offset = random_point(random, 1e5);
        // The walls are turned a little against the voxels, too.
        let skew = rotation_from_degrees(random_point(random, 12.0));
        for object in &mut level.objects {
            object.position = offset + turn * skew * object.position;
            object.rotation = degrees_from_rotation(turn * skew);
        }
        let hall = &mut level.volumes[0];
        (hall.center, hall.rotation) = (offset + turn * hall.center, degrees_from_rotation(turn));
        let no_path = why_between(level, [WEST, EAST].map(|end| offset + turn * end)).unwrap();
        assert_eq!(no_path.blockers(), ["wall 0", "wall 1"], "seed {seed}: {:?}", no_path.lines());
        assert_radius(&no_path, width / 2.0);
    }
}

#[test]
fn a_ball_is_caught_between_three_round_things() {
    let mut level = two_rooms(1.2, &[]);
    level.volumes[0].size = dvec3(16.0, 5.0, 5.0);
    let ball = |index: u32| {
        let (sine, cosine) = (f64::from(index) * 120.0 + 10.0).to_radians().sin_cos();
        let shape = ShapeSpec::Sphere { radius: 3.4 };
        Object {
            position: dvec3(0.0, 4.0 + 4.0 * sine, 4.0 * cosine),
            ..Object::new(format!("{index}"), shape)
        }
    };
    level.objects = (0..3).map(ball).collect();
    let no_path = why_between(level, [dvec3(-7.0, 3.0, 1.0), dvec3(7.0, 5.0, 1.0)]).unwrap();
    assert_eq!(no_path.blockers(), ["0", "1", "2"]);
    assert_radius(&no_path, 0.6);
}

#[test]
fn a_wall_may_be_too_near_the_top_of_the_volume() {
    let mut level = two_rooms(1.0, &[]);
    level.objects = vec![block("dam", dvec3(-1.0, -1.0, -9.0), dvec3(1.0, 7.3, 9.0))];
    let no_path = why(level);
    assert_radius(&no_path, 0.7);
    assert!(gap_of(&no_path).is_at_edge && no_path.blockers() == ["dam"]);
}

#[test]
fn the_layer_count_that_is_said_to_open_a_gap_is_the_lowest_that_does() {
    for (radius, middle, width) in
        [(0.4, 0.0, 1.0), (0.4, 0.31, 0.9), (0.0, 1.07, 0.12), (0.3, 2.2, 0.85)]
    {
        let level = |layers| {
            let mut level = two_rooms(radius, &[(middle, width)]);
            level.volumes[0].resolution = Resolution::Layers(layers);
            level
        };
        let no_path = why(level(3));
        assert_radius(&no_path, width / 2.0);
        let lowest = (4..=8).find(|&layers| baked(level(layers)).1.is_reachable(0, WEST, EAST));
        assert_eq!(gap_of(&no_path).opens_at, Some(lowest.unwrap()), "{width}");
    }
}

#[test]
fn a_sealed_room_names_the_wall_in_the_way_and_the_slab_in_its_door() {
    let mut level = two_rooms(0.4, &[(5.0, 2.0)]);
    level.objects.push(block("slab", dvec3(-0.4, -1.0, 3.9), dvec3(0.4, 9.0, 6.1)));
    let no_path = why(level);
    assert_eq!((no_path.blockers(), no_path.largest_radius()), (vec!["wall 0", "slab"], 0.0));
    let Cause::Wall { thickness, .. } = no_path.findings[0].cause else { panic!() };
    assert!((thickness - 0.6).abs() < 1e-6 && (no_path.findings[0].place.x + 0.3).abs() < 1e-6);
}

#[test]
fn a_thick_plug_on_the_straight_line_comes_before_a_thinner_wall_beside_it() {
    let mut level = two_rooms(0.4, &[(-3.0, 2.0)]);
    level.objects.push(block("plug", dvec3(-1.5, -1.0, -4.1), dvec3(1.5, 9.0, -1.9)));
    let no_path = why(level);
    assert_eq!(no_path.blockers()[0], "plug");
    assert!(matches!(no_path.findings[1].cause, Cause::Wall { kind: WallKind::Thinnest, .. }));
}

#[test]
fn a_slit_that_is_too_small_for_the_voxels_is_not_called_a_wall() {
    let mut level = two_rooms(1.0, &[(2.125, 0.1)]);
    // It is askew, so that no straight line along an axis goes through.
    for object in &mut level.objects {
        object.rotation.y = 20.0;
        object.position = rotation_from_degrees(object.rotation) * object.position;
    }
    assert_radius(&why(level), 0.05);
}

#[test]
fn a_door_as_wide_as_the_agent_is_not_said_to_fit() {
    assert_eq!(why(two_rooms(0.5, &[(0.0, 1.0)])).lines()[0], "The gap has no room to spare");
}

#[test]
fn shut_zones_are_named_and_harmless_ones_are_not() {
    let mut level = two_rooms(0.4, &[(0.0, 3.0)]);
    level.zones.push(Zone::new("corner", dvec3(-7.0, 1.0, 7.0), DVec3::ONE, Effect::NoFly));
    level.zones.push(across_the_door("door", 0.0, Effect::Gate { open: false }));
    let no_path = why(level.clone());
    assert_eq!((codes(&no_path), no_path.blockers()), (vec!["gate_shut"], vec!["door"]));

    level.zones.push(across_the_door("laser", 2.5, Effect::NoFly));
    let no_path = why(level.clone());
    assert_eq!((codes(&no_path), no_path.blockers()), (vec!["no_fly_zone"], vec!["laser", "door"]));
    let no_path = why_between(level, [WEST, dvec3(-7.0, 1.0, 7.0)]).unwrap();
    assert_eq!((codes(&no_path), no_path.blockers()), (vec!["end_in_zone"], vec!["corner"]));
}

#[test]
fn a_gate_that_alone_opens_the_way_comes_before_a_narrow_door() {
    let mut level = two_rooms(0.6, &[(-4.0, 1.0), (4.0, 3.0)]);
    let size = dvec3(0.2, 20.0, 4.0);
    level.zones.push(Zone::new("gate", dvec3(0.0, 4.0, 4.0), size, Effect::Gate { open: false }));
    let no_path = why(level);
    assert_eq!(no_path.blockers(), ["gate", "wall 0", "wall 1"]);
    assert_radius(&no_path, 0.5);
}

#[test]
fn a_room_that_the_seeds_dropped_is_explained_by_its_door() {
    let mut level = two_rooms(0.6, &[(0.0, 1.0)]);
    level.seeds.push(Seed::new("spawn", WEST));
    let no_path = why(level);
    assert_eq!(codes(&no_path), ["gap", "end_not_seeded"]);
    assert_radius(&no_path, 0.5);
}

#[test]
fn an_end_that_sees_no_wall_is_not_inside() {
    let no_path = why(Level { inside_only: true, objects: Vec::new(), ..two_rooms(0.4, &[]) });
    assert_eq!(codes(&no_path), ["not_inside"; 2]);
}

#[test]
fn an_end_behind_the_walls_is_told_so_before_any_wall_is_blamed() {
    // A room of 12 × 6 × 12 m, with its faces turned inward.
    let corners = (0..8).map(|i| [12 * (i & 1) - 6, 3 * (i & 2) + 1, 3 * (i & 4) - 6]);
    let mut text: String = corners.map(|[x, y, z]| format!("v {x} {y} {z}\n")).collect();
    text += "f 1 2 4 3\nf 5 7 8 6\nf 1 5 6 2\nf 3 4 8 7\nf 1 3 7 5\nf 2 6 8 4\n";
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("room.obj"), text).unwrap();
    let room = Object::new("room", ShapeSpec::Mesh(MeshSpec::new(folder.path().join("room.obj"))));
    let level = Level { objects: vec![room], ..two_rooms(0.4, &[]) };
    let why = |ends| why_between(level.clone(), ends).unwrap();

    let (void, against_the_wall) = (dvec3(-7.2, 4.0, 0.0), dvec3(-6.2, 4.0, 0.0));
    assert_eq!(why([void, EAST]).lines()[0], "The start is in the void behind the walls");
    assert_eq!(why([EAST, void]).lines()[0], "The goal is in the void behind the walls");
    assert_eq!(codes(&why([against_the_wall, EAST]))[..2], ["end_in_void", "end_blocked"]);
    assert_eq!(codes(&why([dvec3(-5.8, 4.0, 0.0), EAST])), ["end_blocked"]);
}

#[test]
fn volumes_that_do_not_touch_are_named_with_the_distance() {
    let half = |name, x| Volume::new(name, dvec3(x, 4.0, 0.0), dvec3(7.0, 8.0, 16.0));
    let level = Level {
        volumes: vec![half("west", -4.0), half("east", 4.0)],
        ..two_rooms(0.4, &[(0.0, 3.0)])
    };
    let no_path = why(level);
    assert!(
        matches!(no_path.findings[0].cause, Cause::VolumesApart { distance } if (distance - 1.0).abs() < 1e-9)
    );
    assert!(no_path.lines()[1].contains("\"west\" and \"east\"") && no_path.blockers().is_empty());
}

#[test]
fn a_bad_end_is_explained_and_so_is_the_door_behind_it() {
    let from = |start, door| why_between(two_rooms(0.6, &[(0.0, door)]), [start, EAST]).unwrap();
    let inside = from(dvec3(0.0, 3.0, -5.0), 3.0);
    assert_eq!((codes(&inside), inside.blockers()), (vec!["end_blocked"], vec!["wall 0"]));
    assert_eq!(codes(&from(dvec3(-20.0, 3.0, 0.0), 3.0)), ["end_outside"]);
    assert_radius(&from(dvec3(-0.8, 3.0, -5.0), 3.0), 0.5);
    let both = from(dvec3(-0.8, 3.0, -5.0), 0.7);
    assert_eq!(codes(&both), ["end_blocked", "gap"]);
    assert_radius(&both, 0.35);
}
