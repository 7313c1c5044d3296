//! Baking from the world's meshes.

use bevy::asset::RenderAssetUsages;
use bevy::mesh::PrimitiveTopology;
use bevy::prelude::*;
use bevy_voxwing::runtime::{Effect, Place};
use bevy_voxwing::*;

use crate::game::{EAST, Game, WEST, at, door, hangar};

const SKY: Volume = Volume { size: Vec3::splat(32.0), voxel_size: 0.5 };

fn shown(game: &mut Game, mesh: impl Into<Mesh>) -> Mesh3d {
    Mesh3d(game.world_mut().resource_mut::<Assets<Mesh>>().add(mesh))
}

#[test]
fn meshes_block_where_they_are_drawn_and_are_baked_again_when_they_change() {
    let mut game = Game::new();
    game.spawn(SKY);
    let cube = shown(&mut game, Cuboid::from_length(4.0));
    // Under a stretched parent, the turned cube is sheared into a diamond 17 m long.
    let parent = game.spawn((Obstacle::Solid, Transform::from_scale(Vec3::new(3.0, 1.0, 1.0))));
    let turned = Transform::from_rotation(Quat::from_rotation_y(45f32.to_radians()));
    game.spawn((cube.clone(), turned, ChildOf(parent)));
    let room = game.spawn((Obstacle::Shell, cube.clone(), at(Vec3::Y * 10.0)));
    game.spawn((cube.clone(), at(Vec3::Y * -10.0)));
    game.wait_for(|game| game.heard().changes > 0);
    let places = |game: &Game, points: [[f32; 3]; 3]| points.map(|it| game.place(it.into()));
    use Place::{Blocked, Free};
    assert_eq!(
        places(&game, [[0.0; 3], [7.5, 0.0, 0.0], [6.0, 0.0, 2.5]]),
        [Blocked, Blocked, Free]
    );
    let column = [[0.0, 10.0, 0.0], [0.0, 12.0, 0.0], [0.0, -10.0, 0.0]];
    assert_eq!(places(&game, column), [Free, Blocked, Free]);

    (0..10).for_each(|_| game.update());
    assert_eq!((game.heard().changes, game.world().resource::<Baking>().progress()), (1, None));
    game.insert(room, at(Vec3::Y * -12.0));
    game.wait_for(|game| places(game, column) == [Free, Free, Blocked]);
    let mut meshes = game.world_mut().resource_mut::<Assets<Mesh>>();
    meshes.insert(&cube.0, Cuboid::from_length(1.0).into()).unwrap();
    game.wait_for(|game| game.place(Vec3::X * 7.5) == Free);
    assert_eq!(game.place(Vec3::ZERO), Blocked);
    game.world_mut().despawn(parent);
    game.wait_for(|game| game.place(Vec3::ZERO) == Free);
    assert!(game.heard().errors.is_empty());
}

#[test]
fn a_strip_without_indices_blocks_and_seeds_drop_the_far_side() {
    let mut game = Game::new();
    game.spawn(SKY);
    let corners =
        vec![[0.0, -20.0, -20.0], [0.0, 20.0, -20.0], [0.0, -20.0, 20.0], [0.0, 20.0, 20.0]];
    let strip = Mesh::new(PrimitiveTopology::TriangleStrip, RenderAssetUsages::all());
    let wall = shown(&mut game, strip.with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, corners));
    game.spawn((Obstacle::Solid, wall));
    game.insert_resource(BakeSettings { seeds: vec![WEST], ..default() });
    game.wait_for(|game| game.heard().changes > 0);
    assert_eq!([game.place(WEST), game.place(EAST)], [Place::Free, Place::Forbidden]);
}

#[test]
fn obstacles_and_zones_lie_over_a_file() {
    let mut game = Game::with(&hangar());
    let ball = shown(&mut game, Sphere::new(1.0));
    game.spawn((Obstacle::Solid, ball, at(EAST)));
    let effect = Effect::Gate { open: false };
    game.spawn((Zone::new("door", Vec3::splat(2.0), effect), at(WEST)));
    game.wait_for(|game| game.place(EAST) == Place::Blocked);
    assert_eq!([game.place(WEST), game.place(Vec3::Y)], [Place::Forbidden, Place::Blocked]);
    game.spawn(door(true));
    game.update();
    assert_eq!(game.place(WEST), Place::Free);

    let mut net = Zone::new("net", Vec3::splat(2.0), Effect::NoFly);
    let entity = game.spawn((net.clone(), at(WEST)));
    game.wait_for(|game| game.place(WEST) == Place::Forbidden);
    net.agents = Some(vec!["barge".into()]);
    game.insert(entity, net);
    game.wait_for(|game| game.place(WEST) == Place::Free);
}

#[test]
fn what_cannot_be_baked_is_reported_once_and_the_last_bake_stays() {
    let mut game = Game::new();
    let sky = game.spawn((SKY, Name::new("sky")));
    let lines = Mesh::new(PrimitiveTopology::LineList, RenderAssetUsages::all());
    let lines = lines.with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, vec![[0.0f32; 3]; 2]);
    let lines = shown(&mut game, lines);
    let wire = game.spawn((Obstacle::Solid, lines));
    game.wait_for(|game| game.heard().changes > 0);
    game.insert(sky, Volume { voxel_size: f32::NAN, ..SKY });
    game.wait_for(|game| game.heard().errors.len() > 1);
    (0..10).for_each(|_| game.update());
    let [mesh, volume] = &game.heard().errors[..] else { panic!("{:?}", game.heard().errors) };
    assert!(mesh.entity == Some(wire) && volume.cause.contains("sky"), "{mesh}; {volume}");
    assert_eq!(game.place(WEST), Place::Free);
}
