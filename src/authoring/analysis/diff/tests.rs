use glam::{DVec3, UVec3, dvec3};
use voxwing_runtime::Effect;

use super::*;
use crate::analysis::testing::{baked, block, random_objects, two_rooms};
use crate::level::{Level, Object, Resolution, Role, Zone};

fn diff(old: Level, new: Level) -> Diff {
    compare(&baked(old).1, &baked(new).1)
}

fn fates(diff: &Diff) -> Vec<RouteFate> {
    diff.routes.iter().map(|change| change.fate).collect()
}

#[test]
fn space_gained_and_lost_is_what_counting_every_voxel_gives() {
    for seed in 0..4 {
        let random = &mut fastrand::Rng::with_seed(seed);
        let objects = random_objects(random, 12);
        let [old, new] = [&objects[..8], &objects[4..]].map(|objects| {
            let mut level = Level { objects: objects.to_vec(), ..two_rooms(0.2, &[]) };
            level.volumes[0].resolution = Resolution::Layers(5);
            level.volumes[0].center = DVec3::ZERO;
            baked(level).1
        });
        let mut counts = [0; 2];
        for index in 0..128 * 64 * 128 {
            let voxel = UVec3::new(index % 128, index / 128 % 64, index / 128 / 64);
            let [was, is] = [&old, &new].map(|bake| bake.octrees()[0].is_blocked(voxel));
            counts[usize::from(is)] += u64::from(was != is);
        }
        let agent = &compare(&old, &new).agents[0];
        for (changed, count) in [&agent.gained, &agent.lost].into_iter().zip(counts) {
            let boxes = changed.patches.iter().flat_map(|patch| &patch.boxes);
            assert_eq!(boxes.map(|it| it.voxel_count()).sum::<u64>(), count);
            assert!(count > 0 && (changed.volume - count as f64 / 512.0).abs() < 1e-9);
        }
    }
}

#[test]
fn shutting_a_door_splits_an_island_and_breaks_the_route() {
    let open = two_rooms(0.4, &[(0.0, 2.0)]);
    assert!(diff(open.clone(), open.clone()).is_same);
    let (mut walled, mut gated) = (open.clone(), open.clone());
    walled.objects.push(block("door", dvec3(-0.1, -1.0, -2.0), dvec3(0.1, 9.0, 2.0)));
    gated.zones.push(Zone::new(
        "gate",
        dvec3(0.0, 4.0, 0.0),
        dvec3(0.2, 9.0, 4.0),
        Effect::Gate { open: false },
    ));
    for shut in [walled, gated] {
        let (closing, opening) = (diff(open.clone(), shut.clone()), diff(shut, open.clone()));
        assert_eq!(
            (fates(&closing), fates(&opening)),
            (vec![RouteFate::Broke], vec![RouteFate::Mended])
        );
        let (closing, opening) = (&closing.agents[0], &opening.agents[0]);
        assert_eq!([closing.split.len(), closing.joined.len(), opening.joined[0].parts], [1, 0, 2]);
        assert_eq!((closing.gained.volume, closing.lost.volume), (0.0, opening.gained.volume));
    }
}

#[test]
fn a_door_moved_away_makes_the_route_longer() {
    let (near, far) = (two_rooms(0.4, &[(-3.0, 2.0)]), two_rooms(0.4, &[(5.0, 2.0)]));
    let longer = diff(near.clone(), far.clone());
    assert_eq!(
        (fates(&longer), fates(&diff(far, near))),
        (vec![RouteFate::Longer], vec![RouteFate::Shorter])
    );
    assert!(longer.agents[0].split.is_empty() && longer.agents[0].joined.is_empty());
}

#[test]
fn a_faster_agent_and_a_faster_fan_are_named() {
    let mut old = two_rooms(0.4, &[]);
    let fan = block("fan", dvec3(3.0, 1.0, 1.0), dvec3(4.0, 2.0, 2.0));
    old.objects.push(Object { navigation: Role::Moving, spin: DVec3::X, ..fan });
    let mut new = old.clone();
    new.agents[0].speed *= 2.0;
    new.objects.last_mut().unwrap().spin *= 2.0;
    let limits = format!("Agent \"{}\" has other limits", old.agents[0].name);
    assert_eq!(diff(old, new).settings, [&*limits, "Mover \"fan\" has changed"]);
}

#[test]
fn another_layer_count_is_compared_by_sampling() {
    let (old, mut new) = (two_rooms(0.0, &[]), two_rooms(0.0, &[]));
    new.volumes[0].resolution = Resolution::Layers(6);
    let diff = diff(old, new);
    // The wall takes 0.5 m on each side of its middle in the one, and 0.3125 m in the other.
    let (agent, expected) = (&diff.agents[0], 2.0 * 0.1875 * 8.0 * 16.0);
    assert!(!agent.is_exact && (agent.gained.volume / expected - 1.0).abs() < 0.05);
    assert!(agent.lost.volume == 0.0 && diff.settings[0].contains("has 6 layers"));
}
