//! "Inside only": the void round an interior is dropped, even where the level leaks.

use glam::DVec3;
use voxwing_runtime::geometry::{Aabb, Transform};
use voxwing_runtime::{Navigation, PathError, Place, Progress};

use crate::scene::{Scene, length, mesh, path};

/// A room whose faces look inward, with no wall at its far end, and a partition across it.
fn leaky_room() -> Scene {
    let corners = Aabb::new(DVec3::new(-12.0, -2.0, -2.0), DVec3::new(12.0, 2.0, 2.0)).corners();
    let mut triangles = Vec::new();
    for [a, b, c, d] in [[0, 2, 6, 4], [0, 1, 5, 4], [2, 3, 7, 6], [0, 1, 3, 2], [4, 5, 7, 6]] {
        let at = |index: u32| corners[index as usize];
        let looks_in = (at(b) - at(a)).cross(at(c) - at(a)).dot(at(a)) < 0.0;
        triangles.extend(if looks_in { [[a, b, c], [a, c, d]] } else { [[a, c, b], [a, d, c]] });
    }
    Scene::new([48.0, 24.0, 24.0], 6)
        .with(mesh(&corners.map(|corner| corner.to_array()), &triangles), Transform::IDENTITY)
        .with_box([0.3, 4.0, 2.5], [-3.0, 0.0, 0.75])
}

#[test]
fn the_void_is_dropped_and_the_rooms_stay_joined() {
    let (scene, room, void) = (leaky_room(), [-10.0, 0.0, 1.0], [-10.0, 8.0, 0.0]);
    let plain = scene.bake();
    assert!(path(&plain, room, void, false).is_ok(), "the level leaks");

    let mut baker = scene.baker();
    baker.set_inside_only(true);
    assert!(baker.is_inside(room.into()) && !baker.is_inside(void.into()));
    let baked = baker.bake(&Progress::default()).expect("it bakes");
    let blocked = |navigation: &Navigation| navigation.octrees()[0].stats().blocked_voxels;
    assert_eq!(blocked(&baked), blocked(&plain), "leaf bits mean geometry and nothing else");
    for navigation in [Navigation::from_bytes(&baked.to_bytes()).expect("it loads"), baked] {
        assert_eq!(navigation.locate(0, void.into()), Place::Forbidden);
        assert_eq!(path(&navigation, room, void, false), Err(PathError::Unreachable));
        let way =
            |navigation| path(navigation, room, [8.0, 0.0, 1.0], false).map(|way| length(&way));
        assert!((way(&navigation).expect("inside") - way(&plain).expect("inside")).abs() < 0.05);
    }
}

#[test]
fn a_local_rebake_gives_the_same_bytes() {
    let moved = leaky_room().with_box([1.0; 3], [5.0, 0.0, 0.0]);
    let (mut baker, mut fresh) = (leaky_room().baker(), moved.baker());
    baker.set_inside_only(true);
    fresh.set_inside_only(true);
    baker.bake(&Progress::default()).expect("it bakes");
    baker.set_obstacle(2, moved.obstacles[2].clone());
    let [again, fresh] = [baker, fresh]
        .map(|mut baker| baker.bake(&Progress::default()).map(|bake| bake.to_bytes()));
    assert!(again.is_ok() && again == fresh);
}
