//! Drones chase you through a door and a fan, in a level that is baked from the world's meshes.
//!
//!     cargo run --release -p bevy_voxwing --features window --example chase
//!
//! WASD, Q and E fly. Space opens and shuts the door. G shows the drones' ways, and V the voxels.

use bevy::core_pipeline::tonemapping::Tonemapping;
use bevy::prelude::*;
use bevy_voxwing::runtime::{Agent, Effect};
use bevy_voxwing::*;

const PLAYER_SPEED: f32 = 10.0;

#[derive(Component)]
struct Player;

fn main() {
    let agents = vec![Agent { name: "drone".into(), radius: 0.3 }];
    App::new()
        .add_plugins((DefaultPlugins, VoxwingPlugin::default(), VoxwingGizmoPlugin))
        .insert_resource(BakeSettings { agents, ..default() })
        .add_systems(Startup, (build_level, release_drones))
        .add_systems(Update, (fly_player, work_door, show_gizmos).before(VoxwingSystems::Fly))
        .run();
}

fn build_level(
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
) {
    let eye = Transform::from_xyz(20.0, 24.0, 28.0).looking_at(Vec3::ZERO, Vec3::Y);
    commands.spawn((Camera3d::default(), Tonemapping::AcesFitted, eye));
    let sun = Transform::from_xyz(2.0, 5.0, 1.0).looking_at(Vec3::ZERO, Vec3::Y);
    commands.spawn((DirectionalLight { illuminance: 5000.0, ..default() }, sun));

    let volume = Volume { size: Vec3::new(40.0, 8.0, 24.0), voxel_size: 0.25 };
    commands.spawn((volume, Transform::from_xyz(0.0, 4.0, 0.0)));
    let mut block = |center: [f32; 3], size: [f32; 3], color: Color| {
        let mesh = Mesh3d(meshes.add(Cuboid::from_size(size.into())));
        (mesh, MeshMaterial3d(materials.add(color)), Transform::from_translation(center.into()))
    };
    // The floor, and a wall with a door at z = 6 and a fan at z = -6.
    let walls = [
        ([0.0, -0.25, 0.0], [40.0, 0.5, 24.0]),
        ([0.0, 4.0, 10.0], [0.5, 8.0, 4.0]),
        ([0.0, 4.0, 0.5], [0.5, 8.0, 7.0]),
        ([0.0, 4.0, -10.5], [0.5, 8.0, 3.0]),
        ([0.0, 6.0, 6.0], [0.5, 4.0, 4.0]),
        ([0.0, 7.5, -6.0], [0.5, 1.0, 6.0]),
        ([0.0, 0.5, -6.0], [0.5, 1.0, 6.0]),
    ];
    for (center, size) in walls {
        commands.spawn((block(center, size, Color::srgb(0.5, 0.53, 0.6)), Obstacle::Solid));
    }
    let size = [0.3, 4.0, 4.0];
    commands.spawn((
        block([0.0, 2.0, 6.0], size, Color::srgb(0.8, 0.2, 0.2)),
        Zone::new("door", size.into(), Effect::Gate { open: true }),
        Gate { name: "door".into(), open: true },
    ));
    let size = [0.3, 5.6, 0.8];
    commands.spawn((
        block([0.0, 4.0, -6.0], size, Color::srgb(0.6, 0.4, 0.9)),
        MovingObstacle { size: size.into(), spin: Vec3::X * 30.0, track: None },
    ));
}

fn release_drones(
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
) {
    let ball = Mesh3d(meshes.add(Sphere::new(0.6)));
    let look = (ball, MeshMaterial3d(materials.add(Color::srgb(0.2, 0.9, 0.5))));
    let start = Transform::from_xyz(12.0, 3.0, 0.0);
    let player = commands.spawn((Player, Avoided { radius: 0.6 }, look, start)).id();

    let dart = Mesh::from(Cone::new(0.2, 0.45));
    let dart = Mesh3d(meshes.add(dart.rotated_by(Quat::from_rotation_arc(Vec3::Y, Vec3::NEG_Z))));
    let look = (dart, MeshMaterial3d(materials.add(Color::srgb(1.0, 0.55, 0.1))));
    for number in 0..100 {
        let place = IVec3::new(number / 25, number / 5 % 5, number % 5).as_vec3() * 1.2;
        let start = Transform::from_translation(place + Vec3::new(-17.0, 1.5, -4.0));
        commands.spawn((Flier::new("drone"), Order::Chase(player, 3.0), look.clone(), start));
    }
}

fn fly_player(
    keys: Res<ButtonInput<KeyCode>>,
    time: Res<Time>,
    airspace: If<Res<Airspace>>,
    mut player: Single<&mut Transform, With<Player>>,
) {
    use KeyCode::{KeyA, KeyD, KeyE, KeyQ, KeyS, KeyW};
    let axis = |less, more| f32::from(keys.pressed(more)) - f32::from(keys.pressed(less));
    let course = Vec3::new(axis(KeyA, KeyD), axis(KeyQ, KeyE), axis(KeyW, KeyS));
    let next = player.translation + course.normalize_or_zero() * PLAYER_SPEED * time.delta_secs();
    let [from, to] = [player.translation, next].map(to_runtime);
    if airspace.navigation().raycast(0, from, to).is_none() {
        player.translation = next;
    }
}

fn work_door(keys: Res<ButtonInput<KeyCode>>, door: Single<(&mut Gate, &mut Visibility)>) {
    let (mut gate, mut visibility) = door.into_inner();
    if keys.just_pressed(KeyCode::Space) {
        gate.open = !gate.open;
    }
    visibility.set_if_neq(if gate.open { Visibility::Hidden } else { Visibility::Visible });
}

fn show_gizmos(
    keys: Res<ButtonInput<KeyCode>>,
    player: Single<(Entity, Has<ShowVoxels>), With<Player>>,
    mut store: ResMut<GizmoConfigStore>,
    mut commands: Commands,
) {
    store.config_mut::<VoxwingGizmos>().1.paths ^= keys.just_pressed(KeyCode::KeyG);
    if keys.just_pressed(KeyCode::KeyV) {
        match *player {
            (player, true) => commands.entity(player).remove::<ShowVoxels>(),
            (player, false) => commands.entity(player).insert(ShowVoxels::default()),
        };
    }
}
