//! Loading, reloading, streaming and joining.

use bevy::prelude::*;
use bevy_voxwing::runtime::crowd::EventKind;
use bevy_voxwing::runtime::glam::{DQuat, DVec3};
use bevy_voxwing::runtime::{self, Baker, PathError, Place, Progress, Resolution, Searcher};
use bevy_voxwing::*;

use crate::game::{EAST, Game, WEST, at, door, hangar};

#[test]
fn a_missing_damaged_or_newer_file_is_a_failed_load_that_names_it() {
    let (mut game, file) = (Game::new(), hangar().to_bytes());
    let mut newer = file.clone();
    newer[8] = 99;
    game.export("cut.svo", &file[..file.len() - 1]);
    game.export("newer.svo", &newer);
    game.export("empty.svo", &[]);
    let loads =
        [("gone.svo", None), ("cut.svo", None), ("newer.svo", Some(1)), ("empty.svo", Some(1))];
    for (name, budget) in loads {
        game.load(name, budget);
    }
    game.spawn((Flier::default(), Order::GoTo(EAST), at(WEST)));
    game.wait_for(|game| {
        loads.iter().all(|(name, _)| game.heard().load_failures.iter().any(|it| it.contains(name)))
    });
    assert_eq!(game.place(WEST), Place::Outside);
}

#[test]
fn an_export_reloads_under_the_fliers_and_a_damaged_one_changes_nothing() {
    let mut game = Game::new();
    game.export("level.svo", &hangar().to_bytes());
    game.load("level.svo", None);
    game.wait_for(|game| game.heard().changes > 0);
    game.spawn(door(true));
    let drone = game.spawn((Flier::default(), at(WEST)));
    game.update();
    let id = game.airspace().flier_id(drone);

    let mut baker = Baker::over(&hangar());
    baker.set_obstacle(9, hangar::block(to_runtime(EAST), DVec3::ONE));
    game.export("level.svo", &baker.bake(&Progress::default()).unwrap().to_bytes());
    game.wait_for(|game| game.place(EAST) == Place::Blocked);
    game.export("level.svo", b"not a bake");
    game.wait_for(|game| !game.heard().load_failures.is_empty());

    game.insert(drone, Order::GoTo(EAST + Vec3::Z * 4.0));
    game.fly_until(|game| game.has_heard(drone, EventKind::Arrived));
    assert!(game.position(drone).x > 8.0, "the door stayed open");
    assert_eq!((game.airspace().flier_id(drone), game.place(EAST)), (id, Place::Blocked));
}

#[test]
fn a_streamed_file_gives_the_whole_files_path_and_is_flown() {
    let (mut game, mut level) = (Game::new(), hangar());
    level.set_gate("door", true);
    game.export("level.svo", &level.to_bytes());
    game.load("level.svo", Some(1));
    game.wait_for(|game| game.heard().changes > 0);
    let octree = &game.airspace().navigation().octrees()[0];
    let beside_wall = octree.grid().to_local(DVec3::new(-2.0, 3.0, -5.0)).as_uvec3();
    assert!(
        octree.is_blocked(beside_wall) && !level.octrees()[0].is_blocked(beside_wall),
        "unread"
    );

    let request = FindPath::new(WEST, EAST);
    let asker = game.spawn(request);
    game.wait_for(|game| game.world().get::<FlightPath>(asker).is_some());
    let mut searcher = Searcher::default();
    let expected = searcher.find_path(&level, &request).unwrap().points();
    let expected = FlightPath(Ok(expected.iter().copied().map(to_bevy).collect()));
    assert_eq!(game.world().get::<FlightPath>(asker), Some(&expected));

    let drone = game.spawn((Flier::default(), Order::GoTo(EAST), at(WEST)));
    game.wait_for(|game| game.has_heard(drone, EventKind::Arrived));
    assert!(game.position(drone).distance(EAST) < 0.5);
}

#[test]
fn a_damaged_tile_fails_the_paths_that_need_it() {
    let (mut game, mut file) = (Game::new(), hangar().to_bytes());
    let head = runtime::Navigation::head_length(&file).unwrap().unwrap();
    file[head as usize..].fill(0);
    game.export("level.svo", &file);
    game.load("level.svo", Some(1));
    let asker = game.spawn(FindPath::new(WEST, WEST + Vec3::Z));
    game.wait_for(|game| game.world().get::<FlightPath>(asker).is_some());
    assert_eq!(game.world().get::<FlightPath>(asker).unwrap().0, Err(PathError::TileUnavailable));
}

#[test]
fn regions_are_joined_and_unloaded() {
    let beyond = Vec3::new(22.0, 4.0, 0.0);
    let mut baker = Baker::default();
    baker.set_agents(hangar().agents().to_vec());
    baker.set_volumes(vec![runtime::Volume {
        name: "yard".into(),
        center: DVec3::new(20.0, 4.0, 0.0),
        size: DVec3::splat(8.0),
        rotation: DQuat::IDENTITY,
        resolution: Resolution::VoxelSize(0.5),
    }]);
    let mut game = Game::new();
    game.export("hangar.svo", &hangar().to_bytes());
    game.export("yard.svo", &baker.bake(&Progress::default()).unwrap().to_bytes());
    let regions = [game.load("hangar.svo", Some(1)), game.load("yard.svo", None)];
    game.wait_for(|game| game.place(beyond) == Place::Free && game.place(EAST) == Place::Free);
    let drone = game.spawn((Flier::default(), Order::GoTo(beyond), at(EAST)));
    game.wait_for(|game| game.position(drone).distance(beyond) < 0.5);

    game.world_mut().despawn(regions[0]);
    game.wait_for(|game| game.place(EAST) == Place::Outside);
    assert_eq!(game.place(beyond), Place::Free);
    game.world_mut().despawn(regions[1]);
    game.wait_for(|game| !game.world().contains_resource::<Airspace>());
}
