//! The overlays, checked against the octree that they show.

use std::collections::HashSet;
use std::sync::Arc;

use glam::{DVec3, UVec3};
use voxwing_runtime::geometry::Ray;
use voxwing_runtime::svo::{NodeState, Octree};
use voxwing_runtime::{Navigation, Resolution};

use super::*;
use crate::document::{Document, ObjectId};
use crate::jobs::{BakeJob, BakeState};
use crate::level::{Level, Object, ShapeSpec, Volume};
use crate::picture::{Camera, Figure, Section, palette};

fn finish(job: &mut BakeJob, document: &Document) -> Navigation {
    job.generate(document);
    while matches!(job.state(), BakeState::Baking { .. }) {
        std::thread::yield_now();
        job.update(document);
    }
    job.bake().unwrap().navigation.clone()
}

pub fn bake(document: &Document) -> Navigation {
    crate::baking::bake_now(document, &Default::default()).unwrap()
}

/// A turned, flat volume far from the origin, with a small ball, a large one and a solid slab.
fn scene(layers: u8) -> (Document, Focus) {
    let center = DVec3::new(1e5, 0.0, -1e5);
    let place = |name: &str, shape, offset| Object {
        position: center + offset,
        ..Object::new(name, shape)
    };
    let volume = Volume::new("main", center, DVec3::new(32.0, 12.0, 25.0));
    let document = Document::from_level(Level {
        volumes: vec![Volume {
            rotation: DVec3::Y * 25.0,
            resolution: Resolution::Layers(layers),
            ..volume
        }],
        objects: vec![
            place("small", ShapeSpec::Sphere { radius: 0.8 }, DVec3::new(8.0, 0.0, 0.0)),
            place("large", ShapeSpec::Sphere { radius: 4.0 }, DVec3::new(1.0, 0.0, 3.0)),
            place("slab", ShapeSpec::Box { size: DVec3::new(20.0, 30.0, 50.0) }, DVec3::X * -14.0),
        ],
        ..Level::default()
    });
    let mut camera = Camera { scene: document.bounds(), ..Camera::default() };
    camera.pose = camera.framing(&document.bounds());
    (document, Focus { camera, point: center, section: Section::default(), route: Vec::new() })
}

fn only(navigation: &Navigation, switches: Switches, focus: &Focus) -> Figure {
    Builder::default().build(navigation, &switches, focus).shown.remove(0)
}

fn triangles(overlay: &Figure) -> impl Iterator<Item = [DVec3; 3]> {
    overlay.drawings.iter().flat_map(|(drawing, _)| drawing.triangles().map(|(corners, _)| corners))
}

/// The volume inside the overlay's surface, in voxels, by the divergence theorem.
fn enclosed_voxels(overlay: &Figure, octree: &Octree) -> f64 {
    let local =
        triangles(overlay).map(|corners| corners.map(|corner| octree.grid().to_local(corner)));
    local.map(|[a, b, c]| a.dot(b.cross(c)) / 6.0).sum()
}

#[test]
fn the_blocked_surface_encloses_exactly_the_blocked_voxels_or_when_coarse_more() {
    for (layers, detail) in [(1, Detail::Normal), (6, Detail::Highest), (8, Detail::Normal)] {
        let (document, focus) = scene(layers);
        let navigation = bake(&document);
        let octree = &navigation.octrees()[0];
        let overlay =
            only(&navigation, Switches { blocked: true, detail, ..Switches::default() }, &focus);
        let share = enclosed_voxels(&overlay, octree) / octree.stats().blocked_voxels as f64;
        assert_eq!(overlay.is_reduced, layers == 8);
        // With one layer the volume ends part of the way through a voxel, where faces are clipped.
        let possible = [(1, 0.8..1.0001), (6, 0.99999..1.00001), (8, 1.0..1.1)];
        assert!(
            possible.iter().any(|(it, range)| *it == layers && range.contains(&share)),
            "{layers}: {share}"
        );
    }
}

#[test]
fn a_local_edit_keeps_the_meshes_of_other_chunks() {
    let (mut document, focus) = scene(6);
    let switches = Switches { blocked: true, detail: Detail::Highest, ..Switches::default() };
    let (mut job, mut builder) = (BakeJob::new(Arc::new(|| ())), Builder::default());
    let before = builder.build(&finish(&mut job, &document), &switches, &focus).shown.remove(0);
    document.edit("Move", |document| {
        document.update(ObjectId::from_index(0), |ball| ball.position.y += 1.0)
    });
    let navigation = finish(&mut job, &document);
    let after = builder.build(&navigation, &switches, &focus).shown.remove(0);

    let old: HashSet<_> = before.drawings.iter().map(|(it, _)| Arc::as_ptr(it)).collect();
    let new =
        after.drawings.iter().filter(|(drawing, _)| !old.contains(&Arc::as_ptr(drawing))).count();
    assert!(new > 0 && new < after.drawings.len() / 2, "{new} of {}", after.drawings.len());
    assert!(triangles(&after).eq(triangles(&only(&navigation, switches, &focus))));
}

#[test]
fn a_slice_covers_the_free_voxels_of_its_plane_and_no_others() {
    let (document, focus) = scene(5);
    let navigation = bake(&document);
    let (octree, grid) = (&navigation.octrees()[0], navigation.octrees()[0].grid());
    for (axis, coloring) in
        (0..3).flat_map(|axis| [(axis, SliceColoring::Island), (axis, SliceColoring::Layer)])
    {
        let slice = Slice { enabled: true, axis, position: focus.point[axis] + 1.1, coloring };
        let overlay = only(&navigation, Switches { slice, ..Switches::default() }, &focus);
        let mut covered = HashSet::new();
        for [first, _, opposite] in triangles(&overlay).step_by(2) {
            let [min, max] = [grid.to_local(first) + 0.01, grid.to_local(opposite) - 0.01]
                .map(|corner| corner.as_uvec3());
            assert!(voxels(min, max + 1).all(|voxel| covered.insert(voxel)));
        }
        let (mut min, mut max) = (UVec3::ZERO, grid.dimensions());
        min[axis] = slice.in_grid(grid).1 as u32;
        max[axis] = min[axis] + 1;
        let free: HashSet<_> =
            voxels(min, max).filter(|&voxel| !octree.is_blocked(voxel)).collect();
        assert!(!free.is_empty() && covered == free, "{axis} {coloring:?}");
    }
}

fn voxels(min: UVec3, max: UVec3) -> impl Iterator<Item = UVec3> {
    (min.z..max.z).flat_map(move |z| {
        (min.y..max.y).flat_map(move |y| (min.x..max.x).map(move |x| UVec3::new(x, y, z)))
    })
}

#[test]
fn no_overlay_passes_its_budget_and_each_says_when_it_is_reduced() {
    let slice = Slice { enabled: true, coloring: SliceColoring::Layer, ..Slice::default() };
    let switches = Switches {
        slice,
        blocked: true,
        leaves: true,
        nodes: true,
        links: true,
        reach: Reach::Everything,
        ..Switches::default()
    };
    for layers in [3, 8] {
        let (document, focus) = scene(layers);
        let overlays = Builder::default().build(&bake(&document), &switches, &focus).shown;
        assert_eq!(
            overlays.iter().filter(|overlay| overlay.is_reduced).count(),
            if layers == 3 { 0 } else { 4 }
        );
        for overlay in overlays {
            assert!(
                (1..=switches.detail.budget()).contains(&overlay.primitive_count()),
                "{}",
                overlay.title
            );
        }
    }
}

#[test]
fn merged_leaf_outlines_are_as_long_as_the_distinct_edges_of_the_leaves() {
    let (document, focus) = scene(5);
    let navigation = bake(&document);
    let (layers, grid) = (navigation.octrees()[0].layers(), navigation.octrees()[0].grid());
    let mut edges = HashSet::new();
    for corner in voxels(UVec3::ZERO, grid.dimensions() / 4)
        .filter(|&it| layers.leaf(layers.node_at(it * 4).unwrap()).is_some())
    {
        for (axis, step) in (0..3).flat_map(|axis| {
            voxels(UVec3::ZERO, 2 - UVec3::AXES[axis]).map(move |step| (axis, step))
        }) {
            edges.insert((axis, corner + step));
        }
    }
    let overlay = only(
        &navigation,
        Switches { leaves: true, reach: Reach::Everything, ..Switches::default() },
        &focus,
    );
    let length: f64 = overlay.drawings[0].0.lines().map(|([from, to], _)| from.distance(to)).sum();
    assert!((length / grid.voxel_size() / 4.0 - edges.len() as f64).abs() < 0.1);
    assert!(overlay.primitive_count() < edges.len() / 2);
}

#[test]
fn a_click_finds_a_leaf_whose_links_can_all_be_followed() {
    let (document, focus) = scene(5);
    let navigation = bake(&document);
    let down = Ray::new(focus.point + DVec3::new(8.0, 30.0, 0.0), DVec3::NEG_Y);
    let hit = first_blocked_voxel(&navigation, 0, &down, &focus.section).unwrap();
    assert!((0.8..1.1).contains(&hit.point.y) && hit.normal.abs_diff_eq(DVec3::Y, 1e-9), "{hit:?}");

    let report = |address| NodeReport::new(&navigation, address).unwrap();
    let leaf =
        report(pick_node(&navigation, &Switches::default(), &down, &focus.section, None).unwrap());
    assert!(leaf.leaf.is_some() && leaf.bounds.grown(1e-6).contains_point(hit.point));
    let parent = report(leaf.parent.unwrap().address);
    assert_eq!(parent.morton, leaf.morton >> 3);
    assert!(parent.children.iter().any(|child| child.address == leaf.node.address));
    for relative in
        leaf.neighbours.into_iter().chain([leaf.parent]).flatten().chain(parent.children)
    {
        let found = report(relative.address).node;
        assert_eq!((found.address, found.state), (relative.address, relative.state));
    }

    let switches = Switches {
        slice: Slice { enabled: true, position: 4.0, ..Slice::default() },
        ..Switches::default()
    };
    let on_slice = report(pick_node(&navigation, &switches, &down, &focus.section, None).unwrap());
    assert_eq!(on_slice.node.state, NodeState::Free);
}

#[test]
fn a_slice_tells_costly_forbidden_and_dropped_space_apart_across_joined_volumes() {
    use super::islands::{DROPPED_COLOR, FORBIDDEN_COLOR};
    use crate::level::{Effect, Seed, Zone};

    let volume = |name, x: f64, layers| Volume {
        resolution: Resolution::Layers(layers),
        ..Volume::new(name, DVec3::X * x, DVec3::splat(16.0))
    };
    let slab =
        |name, x: f64, effect| Zone::new(name, DVec3::X * x, DVec3::new(2.0, 20.0, 20.0), effect);
    let document = Document::from_level(Level {
        volumes: vec![volume("west", -8.0, 3), volume("east", 8.0, 4)],
        zones: vec![slab("smoke", -8.0, Effect::Cost(2.0)), slab("fence", 8.0, Effect::NoFly)],
        seeds: vec![Seed::new("hall", DVec3::X * -2.0)],
        ..Level::default()
    });
    let slice = Slice { enabled: true, position: 0.1, ..Slice::default() };
    let (navigation, focus) = (bake(&document), scene(3).1);
    let overlay = only(&navigation, Switches { slice, ..Switches::default() }, &focus);
    let color_at = |x: f64| {
        let mut all = overlay.drawings.iter().flat_map(|(drawing, _)| drawing.triangles());
        let spans = |corners: &[DVec3; 3]| {
            corners.iter().any(|it| it.x < x) && corners.iter().any(|it| it.x > x)
        };
        all.find(|(corners, _)| spans(corners)).unwrap().1.alpha(1.0)
    };
    let island = crate::picture::Color::category(0);
    let expected = [island, island.darkened(0.45), island, FORBIDDEN_COLOR, DROPPED_COLOR];
    assert_eq!([-12.1, -8.1, 3.1, 8.1, 12.1].map(color_at), expected);
    assert_eq!(overlay.keys.len(), 4);
    let joins = only(&navigation, Switches { joins: true, ..Switches::default() }, &focus);
    assert!(joins.primitive_count() > 0);
    assert!(joins.drawings[0].0.lines().all(|([from, _], _)| from.x.abs() < 1.5));
}

#[test]
fn a_node_has_an_arrow_into_each_neighbour_and_a_coarser_one_looks_different() {
    let (document, focus) = scene(5);
    let (navigation, mut random) = (bake(&document), fastrand::Rng::with_seed(3));
    let (grid, mut kinds) = (navigation.octrees()[0].grid(), HashSet::new());
    for _ in 0..150 {
        let point = focus.point + DVec3::from([0; 3].map(|_| random.f64() * 11.0 - 5.5));
        let address = NodeAddress::at(&navigation, 0, point).unwrap();
        let report = NodeReport::new(&navigation, address.in_layer(random.u8(..3))).unwrap();
        assert!(report.bounds.contains_point(point));
        let arrows = report.neighbours.into_iter().zip(report.arrow_tips).zip(DIRECTIONS);
        for ((neighbour, tip), name) in arrows {
            let label = report.figure.labels.iter().find(|it| it.text.starts_with(name)).unwrap();
            assert_eq!(neighbour.is_none(), label.text.contains("no link"));
            let Some(Relative { address, .. }) = neighbour else { continue };
            let voxel = grid.to_local(tip.unwrap()).as_uvec3();
            assert_eq!(NodeAddress { voxel, ..address }.in_layer(address.layer), address);
            let is_coarser = address.layer > report.node.address.layer;
            assert_eq!(label.color, if is_coarser { palette::COARSER_LINK } else { palette::LINK });
            kinds.insert(is_coarser);
        }
    }
    assert_eq!(kinds.len(), 2);
}

#[test]
fn each_reach_shows_what_it_names_and_by_default_there_is_only_the_one_node() {
    let (document, mut focus) = scene(5);
    let (navigation, place) = (bake(&document), focus.point + DVec3::new(8.0, 0.8, 0.0));
    focus.route = vec![place + DVec3::Y * 0.5, place + DVec3::new(0.0, 0.5, 4.0)];
    let subject = NodeAddress::at(&navigation, 0, place);
    let build = |reach, hidden_layers| {
        let switches =
            Switches { nodes: true, reach, subject, hidden_layers, ..Switches::default() };
        Builder::default().build(&navigation, &switches, &focus)
    };
    let lines = |reach, hidden_layers| -> Vec<_> {
        let figure = build(reach, hidden_layers).shown.remove(0);
        figure.drawings.iter().flat_map(|(drawing, _)| drawing.lines()).collect()
    };
    let ends = |reach| lines(reach, !1).into_iter().flat_map(|(ends, _)| ends).collect::<Vec<_>>();
    let alone = build(Reach::default(), 0);
    let center = alone.subject.unwrap().node.center;
    assert!(alone.shown.is_empty());

    // A node of layer 0 is 1 m a side here, so its corners are within 1.8 m of any point of it.
    let farthest = |reach| ends(reach).iter().map(|it| it.distance(center)).fold(0.0, f64::max);
    assert!(
        (1.0..2.8).contains(&farthest(Reach::Radius(1.0))) && farthest(Reach::Everything) > 9.0
    );
    let (flat, along) = (ends(Reach::Plane), ends(Reach::Route));
    assert!(!flat.is_empty() && flat.iter().all(|end| (end.y - center.y).abs() < 1e-3));
    assert!(!along.is_empty() && along.iter().all(|end| (end.x - place.x).abs() < 1.8));
    let colors: HashSet<_> = lines(Reach::Layer, 0).iter().map(|it| it.1.alpha(1.0)).collect();
    assert_eq!(colors, HashSet::from([palette::layer(Some(0), 5)]));
}

#[test]
fn a_node_read_from_its_region_is_the_same_as_in_the_whole_octree() {
    let (navigation, mut random) = (bake(&scene(6).0), fastrand::Rng::with_seed(4));
    let (whole, grid) = (navigation.octrees()[0].layers(), navigation.octrees()[0].grid());
    let place = |link: voxwing_runtime::svo::Link| (whole.bounds(link).min, link.layer());
    for _ in 0..300 {
        let voxel = grid.dimensions().map(|side| random.u32(..side));
        let (layer, deepest) = (random.u8(..=6), whole.node_at(voxel));
        let mut lineage = std::iter::successors(deepest, |&link| whole.node(link).parent());
        let link = lineage.find(|link| link.layer() >= layer).unwrap();
        let report = NodeReport::new(&navigation, NodeAddress { octree: 0, voxel, layer }).unwrap();
        let found = |relative: Relative| (relative.address.voxel, relative.address.layer);
        assert_eq!((found(report.node), report.leaf), (place(link), whole.leaf(link)));
        let expected = whole.node(link).neighbours().map(|neighbour| neighbour.map(place));
        assert_eq!(report.neighbours.map(|neighbour| neighbour.map(found)), expected);
        assert_eq!(report.children.is_empty(), whole.node(link).first_child().is_none());
    }
}
