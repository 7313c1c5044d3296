//! Nodes, links, cells and islands, against the voxels themselves.

use std::collections::HashMap;

use fastrand::Rng;
use glam::UVec3;
use voxwing_runtime::Navigation;
use voxwing_runtime::svo::{Layers, Link, NodeState, Octree};

use crate::reference::{SIDES, flood, voxels};
use crate::scene::Scene;

fn random_bakes(seed: u64) -> impl Iterator<Item = Navigation> {
    let mut random = Rng::with_seed(seed);
    (0..24).map(move |round| match round % 2 {
        0 => Scene::random(&mut random, round / 2 % 5).bake(),
        _ => Scene::random_voxels(&mut random).bake(),
    })
}

fn all_links(layers: &Layers) -> impl Iterator<Item = Link> {
    (0..=layers.root().layer()).flat_map(|layer| {
        (0..layers.nodes(layer).len() as u32).map(move |index| Link::new(layer, index, 0))
    })
}

fn state_by_counting(octree: &Octree, link: Link) -> NodeState {
    let bounds = octree.layers().bounds(link);
    match voxels(bounds.min, bounds.max).filter(|&voxel| octree.is_blocked(voxel)).count() as u64 {
        _ if bounds.voxel_count() == 0 => NodeState::Outside,
        0 => NodeState::Free,
        blocked if blocked == bounds.voxel_count() => NodeState::Blocked,
        _ => NodeState::Mixed,
    }
}

#[test]
fn nodes_are_pruned_ordered_and_joined_to_their_children() {
    for navigation in random_bakes(1) {
        let (octree, layers) = (&navigation.octrees()[0], navigation.octrees()[0].layers());
        for layer in 0..=layers.root().layer() {
            assert!(layers.nodes(layer).is_sorted_by(|a, b| a.morton() < b.morton()));
        }
        for link in all_links(layers) {
            let node = layers.node(link);
            assert_eq!(node.state(), state_by_counting(octree, link));
            assert_eq!(
                node.first_child().is_some(),
                node.state() == NodeState::Mixed && link.layer() > 0
            );
            assert_eq!(
                layers.leaf(link).is_some(),
                node.state() == NodeState::Mixed && link.layer() == 0
            );
            for (first, octant) in node
                .first_child()
                .into_iter()
                .flat_map(|first| (0..8).map(move |octant| (first, octant)))
            {
                let child = layers.node(Link::new(first.layer(), first.index() + octant, 0));
                assert_eq!(
                    (child.parent(), child.morton()),
                    (Some(link), node.morton() * 8 + u64::from(octant))
                );
            }
            if let (Some(leaf), bounds) = (layers.leaf(link), layers.bounds(link)) {
                let blocked =
                    voxels(bounds.min, bounds.max).filter(|&voxel| octree.is_blocked(voxel));
                assert_eq!(
                    leaf,
                    blocked.map(|voxel| 1 << (voxel % 4).dot(UVec3::new(1, 4, 16))).sum()
                );
            }
        }
        let leaves = all_links(layers).filter_map(|link| layers.leaf(link)).count();
        assert_eq!(
            (octree.stats().nodes, octree.stats().leaves),
            (all_links(layers).count() as u64, leaves as u64)
        );
    }
}

#[test]
fn links_lead_where_a_search_from_the_root_does() {
    let mut coarser = 0;
    for navigation in random_bakes(2) {
        let layers = navigation.octrees()[0].layers();
        for link in
            all_links(layers).filter(|&link| layers.node(link).state() != NodeState::Outside)
        {
            let expected = SIDES.map(|side| {
                let mut beside = layers.node_at(
                    layers.bounds(link).min.wrapping_add_signed(side * (4 << link.layer())),
                )?;
                while beside.layer() < link.layer() {
                    beside = layers.node(beside).parent()?;
                }
                (layers.node(beside).state() != NodeState::Blocked).then_some(beside)
            });
            assert_eq!(layers.node(link).neighbours(), expected);
            coarser +=
                expected.iter().flatten().filter(|beside| beside.layer() > link.layer()).count();
        }
    }
    assert!(coarser > 100);
}

#[test]
fn cells_cover_the_free_voxels_once_and_islands_match_a_flood() {
    for navigation in random_bakes(3) {
        let octree = &navigation.octrees()[0];
        let mut labels = flood(octree);
        assert_eq!(
            octree.stats().blocked_voxels as u32,
            octree.grid().dimensions().element_product() - labels.len() as u32
        );
        let (mut island_of_label, mut sizes) =
            (HashMap::new(), vec![0; octree.stats().islands as usize]);
        for view in navigation.cells(octree, &octree.grid().bounds()) {
            let (cell, island) = (view.voxels, view.island.expect("there are no zones"));
            let middle = octree.grid().to_world(octree.grid().clip(&cell).center());
            assert_eq!(navigation.island_at(0, middle), Some(island));
            sizes[island as usize] += cell.voxel_count();
            for voxel in voxels(cell.min, cell.max) {
                let label = labels.remove(&voxel).expect("free, and in no other cell");
                assert_eq!(*island_of_label.entry(label).or_insert(island), island);
            }
        }
        assert!(labels.is_empty());
        assert_eq!(island_of_label.len(), sizes.len());
        assert!(sizes.is_sorted_by(|a, b| a >= b) && !sizes.contains(&0));
    }
}

#[test]
fn a_link_packs_its_fields() {
    let link = Link::new(12, Link::MAX_NODES - 1, 5);
    assert_eq!(
        (link.bits(), link.layer(), link.index(), link.voxel()),
        (0xCFFF_FFC5, 12, 0x3F_FFFF, 5)
    );
}
