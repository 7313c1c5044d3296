//! The tree against a plain list.

use fastrand::Rng;
use glam::{DVec3, dcamera};

use super::random::{self, FAR};
use crate::collision::{AabbTree, Proxy};
use crate::geometry::{Aabb, Frustum, Ray};
use crate::tree::InspectTree;

fn shifted(bounds: Aabb, offset: DVec3) -> Aabb {
    Aabb::new(bounds.min + offset, bounds.max + offset)
}

fn collect(query: impl FnOnce(&mut dyn FnMut(u32))) -> Vec<u32> {
    let mut ids = Vec::new();
    query(&mut |id| ids.push(id));
    ids.sort_unstable();
    ids
}

/// The list is in order of id.
fn assert_matches(tree: &AabbTree, list: &[(u32, Proxy, Aabb)], rng: &mut Rng, origin: DVec3) {
    tree.validate().unwrap();
    let matching = |test: &dyn Fn(&Aabb) -> bool| -> Vec<u32> {
        list.iter().filter(|item| test(&item.2)).map(|item| item.0).collect()
    };
    let region = shifted(random::aabb(rng, 10.0, 12.0), origin);
    assert_eq!(collect(|visit| tree.query_box(&region, visit)), matching(&|b| b.overlaps(&region)));

    let ray = Ray::new(origin + random::point(rng, 8.0), random::point(rng, 1.4).round());
    let along_ray = collect(|visit| {
        tree.query_ray(&ray, 9.0, |id| {
            visit(id);
            None
        });
    });
    assert_eq!(along_ray, matching(&|b| ray.enters(b, 9.0).is_some()));

    let view = dcamera::rh::view::look_at_mat4(origin + random::point(rng, 15.0), origin, DVec3::Y);
    let lens = dcamera::rh::proj::opengl::perspective(0.6, 1.5, 0.5, 15.0);
    let frustum = Frustum::from_view_projection(lens * view);
    let in_view = collect(|visit| tree.query_frustum(&frustum, visit));
    assert_eq!(in_view, matching(&|b| frustum.may_overlap(b)));

    let mut pairs = Vec::new();
    tree.for_each_pair(|a, b| pairs.push((a.min(b), a.max(b))));
    pairs.sort_unstable();
    let expected: Vec<_> = (list.iter().enumerate())
        .flat_map(|(index, a)| list[index + 1..].iter().map(move |b| (a, b)))
        .filter(|(a, b)| a.2.overlaps(&b.2))
        .map(|(a, b)| (a.0, b.0))
        .collect();
    assert_eq!(pairs, expected);
}

#[test]
fn queries_match_a_list_through_random_edits() {
    for (seed, origin) in [(1, DVec3::ZERO), (2, FAR)] {
        let mut rng = Rng::with_seed(seed);
        let (mut tree, mut list) = (AabbTree::new(), Vec::<(u32, Proxy, Aabb)>::new());
        for id in 0..3000 {
            // The tree grows for a while and then empties, twice.
            let inserts = if id % 1500 < 700 { 6 } else { 1 };
            let roll = rng.u8(..10);
            if list.is_empty() || roll < inserts {
                let bounds = shifted(random::aabb(&mut rng, 10.0, 4.0), origin);
                list.push((id, tree.insert(bounds, id), bounds));
            } else if roll < 8 {
                tree.remove(list.remove(rng.usize(..list.len())).1);
            } else {
                let (index, step) = (rng.usize(..list.len()), random::point(&mut rng, 1.0));
                list[index].2 = shifted(list[index].2, step);
                tree.update(list[index].1, list[index].2, step);
            }
            if list.len() < 20 || id % 10 == 0 {
                assert_matches(&tree, &list, &mut rng, origin);
            }
        }
    }
}

#[test]
fn queries_match_a_list_through_batch_moves() {
    let mut rng = Rng::with_seed(3);
    let mut tree = AabbTree::new();
    let boxes: Vec<_> = (0..900).map(|id| (random::aabb(&mut rng, 10.0, 2.0), id)).collect();
    let proxies = tree.insert_many(boxes.clone());
    let mut list: Vec<_> = boxes.iter().zip(proxies).map(|(b, proxy)| (b.1, proxy, b.0)).collect();
    for frame in 0..60 {
        let (every, speed) = ([1, 2, 50][frame % 3], if frame % 10 == 9 { 5.0 } else { 0.2 });
        tree.update_many(list.iter_mut().step_by(every).map(|(_, proxy, bounds)| {
            let step = random::point(&mut rng, speed);
            *bounds = shifted(*bounds, step);
            (*proxy, *bounds, step * 0.1)
        }));
        tree.remove(list.remove(frame).1);
        assert_matches(&tree, &list, &mut rng, DVec3::ZERO);
    }
    assert!(tree.activity().rebuilds > 0);
}

#[test]
fn height_stays_logarithmic_in_awkward_orders() {
    fn cube(x: f64, size: f64) -> Aabb {
        Aabb::from_center_size(DVec3::X * x, DVec3::splat(size))
    }
    type Order = fn(f64) -> Aabb;
    let orders: [(&str, Order); 6] = [
        ("sorted", |i| cube(i * 2.0, 1.0)),
        ("identical", |_| cube(0.0, 1.0)),
        ("nested outward", |i| cube(0.0, 1.0 + i)),
        ("nested inward", |i| cube(0.0, 10_001.0 - i)),
        ("two far clusters", |i| cube(i % 2.0 * 1e5 + i * 0.01, 1.0)),
        ("ever farther apart", |i| cube(1.003_f64.powf(i), 1.0)),
    ];
    for (name, order) in orders {
        let boxes = (0..10_000).map(|id| (order(f64::from(id)), id));
        let (mut one_by_one, mut at_once) = (AabbTree::new(), AabbTree::new());
        boxes.clone().for_each(|(bounds, id)| _ = one_by_one.insert(bounds, id));
        at_once.insert_many(boxes);
        for tree in [one_by_one, at_once] {
            tree.validate().unwrap();
            assert!(tree.height() <= 34, "{name}: height {}", tree.height());
            let everything = Aabb::new(DVec3::NEG_INFINITY, DVec3::INFINITY);
            assert_eq!(collect(|visit| tree.query_box(&everything, visit)).len(), 10_000);
        }
    }
}

#[test]
fn queries_stay_cheap_after_many_updates() {
    for in_batches in [false, true] {
        let mut rng = Rng::with_seed(4);
        let mut bodies: Vec<_> = (0..1000)
            .map(|_| (random::aabb(&mut rng, 40.0, 2.0), random::point(&mut rng, 0.5)))
            .collect();
        let mut tree = AabbTree::new();
        let proxies = tree.insert_many(bodies.iter().map(|body| body.0).zip(0..));
        for _ in 0..200 {
            let moves = bodies.iter_mut().zip(&proxies).map(|((bounds, step), &proxy)| {
                let is_leaving = (bounds.center() * step.signum()).cmpgt(DVec3::splat(40.0));
                *step = DVec3::select(is_leaving, -*step, *step);
                *bounds = shifted(*bounds, *step);
                (proxy, *bounds, *step)
            });
            if in_batches {
                tree.update_many(moves);
            } else {
                moves.for_each(|(proxy, bounds, step)| _ = tree.update(proxy, bounds, step));
            }
        }
        let mut fresh = AabbTree::new();
        fresh.insert_many(bodies.iter().map(|body| body.0).zip(0..));
        let tests = |tree: &AabbTree| {
            let mut count = 0.0;
            for (bounds, _) in &bodies {
                tree.traverse(|node| {
                    count += 1.0;
                    node.bounds().overlaps(bounds)
                });
            }
            count
        };
        let ratio = tests(&tree) / tests(&fresh);
        assert!(ratio < 1.5, "{ratio} times the tests of a fresh tree");
    }
}

#[test]
fn a_box_moves_freely_inside_its_fattened_box() {
    let at = |x| Aabb::from_center_size(DVec3::X * x, DVec3::ONE);
    let mut tree = AabbTree::new();
    let proxy = tree.insert(at(0.0), 0);
    assert!(!tree.update(proxy, at(0.05), DVec3::ZERO), "within the margin");
    assert!(tree.update(proxy, at(1.0), DVec3::X));
    assert!(!tree.update(proxy, at(4.0), DVec3::X), "within the room left for its velocity");
    assert!(tree.update(proxy, at(0.5), DVec3::X), "no room was left behind it");
    assert_eq!(tree.activity().reinsertions, 2);
}

#[test]
fn boxes_that_are_not_finite_do_not_hide_the_others() {
    let mut rng = Rng::with_seed(5);
    let odd = [f64::NAN, f64::INFINITY, f64::NEG_INFINITY, 1e300];
    let boxes: Vec<_> = (0..200_u32)
        .map(|id| match id % 5 {
            0 => (
                Aabb::new(DVec3::splat(odd[rng.usize(..4)]), DVec3::splat(odd[rng.usize(..4)])),
                id,
            ),
            _ => (random::aabb(&mut rng, 10.0, 3.0), id),
        })
        .collect();
    let (mut one_by_one, mut at_once) = (AabbTree::new(), AabbTree::new());
    boxes.iter().for_each(|&(bounds, id)| _ = one_by_one.insert(bounds, id));
    at_once.insert_many(boxes.clone());
    for tree in [one_by_one, at_once] {
        for (bounds, id) in boxes.iter().filter(|(_, id)| id % 5 != 0) {
            assert!(collect(|visit| tree.query_box(bounds, visit)).contains(id));
        }
    }
}
