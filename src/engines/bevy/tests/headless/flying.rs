//! Fliers, squads, movers and gizmos.

use bevy::prelude::*;
use bevy_voxwing::runtime::crowd::{
    Crowd, EventKind, Limits, Mover, Squad, SquadOrder, Target, Track,
};
use bevy_voxwing::runtime::glam::DVec3;
use bevy_voxwing::runtime::{Navigation, PathError};
use bevy_voxwing::*;

use crate::game::{EAST, Game, WEST, at, door, hangar};

const RADIUS: f32 = 0.4;
/// What `f32` rounds away.
const SLACK: f32 = 1e-4;

fn gap_to_box(point: Vec3, center: Vec3, rotation: Quat, size: Vec3) -> f32 {
    ((rotation.inverse() * (point - center)).abs() - size / 2.0).max(Vec3::ZERO).length()
}

#[test]
fn drones_chase_the_player_through_a_door_and_past_a_fan_and_touch_nothing() {
    let mut game = Game::with(&hangar());
    let gate = game.spawn(door(false));
    let blade =
        MovingObstacle { size: Vec3::new(0.3, 6.0, 0.5), spin: Vec3::X * 30.0, track: None };
    let fan = game.spawn((blade.clone(), at(Vec3::new(4.0, 4.0, 3.0))));
    let player = game.spawn((Avoided { radius: 0.5 }, at(EAST)));
    let starts = (0..30).map(|it| WEST + IVec3::new(it / 5, 0, it % 5).as_vec3());
    let drones: Vec<_> = starts
        .map(|it| game.spawn((Flier::new("drone"), Order::Chase(player, 2.0), at(it))))
        .collect();
    game.fly_until(|game| game.has_heard(drones[0], EventKind::Unreachable));

    game.insert(gate, door(true));
    game.fly_until(|game| {
        let points: Vec<_> = drones.iter().map(|&drone| game.position(drone)).collect();
        let fan = game.world().get::<Transform>(fan).unwrap();
        for (index, &point) in points.iter().enumerate() {
            let wall = |z, long| {
                gap_to_box(point, Vec3::new(0.0, 4.0, z), Quat::IDENTITY, Vec3::new(0.5, 8.0, long))
            };
            let to_fan = gap_to_box(point, fan.translation, fan.rotation, blade.size);
            assert!(wall(-3.0, 10.0).min(wall(7.0, 2.0)).min(to_fan) > RADIUS - SLACK, "{point}");
            assert!(points[..index].iter().all(|it| it.distance(point) > 2.0 * RADIUS - SLACK));
        }
        points.iter().all(|point| point.x > 1.0 && point.distance(EAST) < 6.0)
    });
    assert_ne!(game.world().get::<Transform>(fan).unwrap().rotation, Quat::IDENTITY);
    assert!(game.heard().errors.is_empty());
}

#[test]
fn a_flier_under_a_parent_faces_its_way_and_can_be_slowed_and_teleported() {
    let mut game = Game::with(&hangar());
    let carrier = at(WEST).with_rotation(Quat::from_rotation_y(1.0)).with_scale(Vec3::splat(2.0));
    let (carrier, goal) = (game.spawn(carrier), WEST + Vec3::Z * 11.0);
    let drone = game.spawn((Flier::default(), Order::GoTo(goal), ChildOf(carrier)));
    game.fly_until(|game| game.position(drone).z > WEST.z + 8.0);
    let pose = game.world().get::<GlobalTransform>(drone).unwrap();
    assert!(pose.forward().z > 0.9 && (pose.scale().x - 2.0).abs() < SLACK);
    assert!(game.world().get::<FlierVelocity>(drone).unwrap().z > 1.0);

    let id = game.airspace().flier_id(drone);
    game.insert(drone, Flier { limits: Some(Limits::new(1.0, 10.0)), ..default() });
    game.update();
    let speed = game.world().get::<FlierVelocity>(drone).unwrap().length();
    assert!((0.9..1.001).contains(&speed) && game.airspace().flier_id(drone) == id, "{speed}");

    game.world_mut().entity_mut(drone).remove::<(ChildOf, Order)>().insert(at(EAST));
    (0..60).for_each(|_| game.update());
    assert!(game.position(drone).distance(EAST) < 0.1, "with no order it holds");
}

#[test]
fn a_physics_body_is_only_told_its_velocity() {
    let mut game = Game::with(&hangar());
    game.spawn(door(true));
    let body =
        game.spawn((Flier { is_physics_body: true, ..default() }, Order::GoTo(EAST), at(WEST)));
    (0..5).for_each(|_| game.update());
    assert_eq!(game.position(body), WEST);
    game.add_systems(PreUpdate, |body: Single<(&mut Transform, &FlierVelocity)>| {
        let (mut transform, velocity) = body.into_inner();
        transform.translation += velocity.0 / 30.0;
    });
    game.fly_until(|game| game.position(body).distance(EAST) < RADIUS);
}

#[test]
fn mistakes_and_despawns_are_reported_once_and_can_be_mended() {
    let mut game = Game::with(&hangar());
    let near = WEST + Vec3::Z * 8.0;
    let (player, rock) = (game.spawn((Avoided { radius: 0.5 }, at(EAST))), game.spawn(at(near)));
    let chaser =
        game.spawn((Flier::default(), Order::Chase(player, 2.0), at(EAST + Vec3::Z * 4.0)));
    let faulty = [
        game.spawn((Flier::new("kite"), at(WEST + Vec3::Y * 3.0))),
        game.spawn((Flier::default(), Order::Chase(rock, 2.0), at(WEST))),
        game.spawn((Flier::default(), Order::GoTo(Vec3::NAN), at(WEST - Vec3::X * 3.0))),
        game.spawn(Gate { name: "hatch".into(), open: true }),
        game.spawn(LevelMover("lift".into())),
        game.spawn(MovingObstacle { spin: Vec3::NAN, ..default() }),
    ];
    game.update();
    game.world_mut().despawn(player);
    game.insert(chaser, at(Vec3::NAN));
    game.fly_until(|game| game.has_heard(chaser, EventKind::Unreachable));
    (0..5).for_each(|_| game.update());
    for entity in faulty.into_iter().chain([chaser]) {
        let about = game.heard().errors.iter().filter(|error| error.entity == Some(entity));
        assert_eq!(about.count(), 1, "{entity}: {:?}", game.heard().errors);
    }
    assert!(game.position(chaser).is_finite());

    game.insert(faulty[0], Flier::new("drone"));
    game.insert(rock, Avoided { radius: 0.5 });
    game.fly_until(|game| game.position(faulty[1]).distance(near) < 2.5);
    assert!(game.airspace().flier_id(faulty[0]).is_some());
}

fn encounter() -> Navigation {
    let mut level = hangar();
    level.set_gate("door", true);
    let mut manifest = level.manifest().clone();
    let mut guards = Squad::new("guards", 0, 6, to_runtime(WEST));
    guards.order = SquadOrder::Chase(Target::Player, 2.0);
    manifest.squads = vec![guards];
    let lift = hangar::block(DVec3::new(12.0, 1.0, 5.0), DVec3::ONE).collider;
    let track = Track::new([DVec3::ZERO, DVec3::Y * 5.0], 1.0);
    manifest.movers = vec![Mover::new("lift", &lift).along(track)];
    level.set_manifest(manifest);
    level
}

#[test]
fn the_levels_squads_fly_exactly_as_in_the_runtime_and_end_with_their_entity() {
    let level = encounter();
    let mut game = Game::with(&level);
    let player = game.spawn((Avoided { radius: 0.5 }, at(EAST)));
    let lift = game.spawn((LevelMover("lift".into()), at(Vec3::new(12.0, 1.0, 5.0))));
    let squads = game.spawn(Squads { player: Some(player) });
    let mut crowd = Crowd::new(&level);
    let target = crowd.add(runtime::crowd::Spawn::avoided(0.5, to_runtime(EAST))).unwrap();
    crowd.spawn_squads(Some(target)).unwrap();
    for _ in 0..90 {
        game.update();
        crowd.place(target, to_runtime(EAST), DVec3::ZERO).unwrap();
        crowd.step(game.world().resource::<Time>().delta_secs_f64()).unwrap();
    }
    for &id in crowd.squads()[0].members() {
        let entity = game.airspace().entity(id).unwrap();
        assert_eq!(game.position(entity), to_bevy(crowd.flier(id).unwrap().position()));
        assert!(game.position(entity).distance(WEST) > 3.0);
        assert_eq!(game.world().get::<SquadMember>(entity).unwrap().squad, "guards");
    }
    let height = crowd.movers()[0].box_at(crowd.time()).position.y as f32;
    assert!(height > 2.0 && (game.position(lift).y - height).abs() < SLACK);

    let members = |game: &mut Game| {
        game.update();
        let world = game.world_mut();
        world.query::<&SquadMember>().iter(world).count()
    };
    game.world_mut().despawn(squads);
    assert_eq!(members(&mut game), 0);
    game.spawn(Squads { player: Some(player) });
    assert_eq!((members(&mut game), members(&mut game)), (6, 6));
}

#[test]
fn a_search_with_a_budget_is_spread_over_frames() {
    let mut game = Game::with(&hangar());
    let shut = game.spawn(FindPath::new(WEST, EAST));
    game.update();
    assert_eq!(game.world().get::<FlightPath>(shut).unwrap().0, Err(PathError::Unreachable));

    game.spawn(door(true));
    let mut request = FindPath::new(WEST, EAST);
    let whole = game.spawn(request);
    request.budget = Some(1);
    let spread = game.spawn(request);
    game.update();
    assert!(game.world().get::<FlightPath>(spread).is_none());
    game.fly_until(|game| game.world().get::<FindPath>(spread).is_none());
    let [whole, spread] = [whole, spread].map(|it| game.world().get::<FlightPath>(it).unwrap());
    assert!(whole.is_ok() && whole == spread);
}

#[test]
fn gizmos_draw_the_way_through_the_door_and_the_voxels_of_the_wall() {
    let mut game = Game::with(&hangar());
    game.spawn(door(true));
    game.spawn((Flier::default(), Order::GoTo(EAST), at(WEST)));
    game.spawn((ShowVoxels::default(), at(Vec3::new(-1.0, 4.0, -4.0))));
    (0..3).for_each(|_| game.update());
    let drawn = game.world().resource::<Assets<GizmoAsset>>().iter().map(|(_, it)| it.buffer());
    let points: Vec<_> = drawn.flat_map(|it| it.strip_positions.iter().copied()).collect();
    assert!(points.contains(&EAST) && points.contains(&Vec3::new(16.0, 8.0, 8.0)));
    let near = points.iter().filter(|it| it.distance(Vec3::new(-1.0, 4.0, -4.0)) < 2.0);
    assert!(near.clone().count() > 100 && near.clone().all(|it| it.x.abs() <= 1.0));
}
