//! Merges a volume's regions into *areas*: connected space that is in the same zones.
//!
//! A gate treats all of an area alike, so opening one numbers only the areas again, and there are
//! far fewer of those than of regions.

use super::Node;
use crate::space::islands::{DisjointSets, islands};

#[derive(Debug)]
pub(crate) struct Area {
    pub voxels: u64,
    pub zones: Box<[u16]>,
}

#[derive(Debug)]
pub(crate) struct Areas {
    /// By the regions' numbers.
    pub of_region: Vec<u32>,
    pub list: Vec<Area>,
    /// The pairs of areas that share a face, which they do at a zone's border.
    pub borders: Vec<(u32, u32)>,
}

impl Areas {
    pub(super) fn new(nodes: &[Node], targets: &[u32], has_zones: bool) -> Self {
        let count = nodes.last().map_or(0, |it| it.first_region as usize + it.tile.regions.len());
        let (mut sets, mut borders) = (DisjointSets::new(count), Vec::new());
        for node in nodes {
            for (portal, &target) in node.portals.iter().zip(&targets[node.first_portal as usize..])
            {
                let ([from, to], other) = (portal.regions, &nodes[target as usize]);
                let pair = (node.first_region + from, other.first_region + to);
                // Each portal is listed from both of its sides.
                if pair.0 < pair.1 {
                    continue;
                }
                let regions =
                    || (&node.tile.regions[from as usize], &other.tile.regions[to as usize]);
                if has_zones && regions().0.zones != regions().1.zones {
                    borders.push(pair);
                } else {
                    sets.join(pair.0, pair.1);
                }
            }
        }
        let (of_region, count) = sets.numbered();
        let mut list = Vec::with_capacity(count);
        for (region, &area) in nodes.iter().flat_map(|node| &node.tile.regions).zip(&of_region) {
            match list.get_mut(area as usize) {
                Some(Area { voxels, .. }) => *voxels += region.voxels,
                None => list.push(Area { voxels: region.voxels, zones: region.zones.clone() }),
            }
        }
        for (a, b) in &mut borders {
            (*a, *b) = (of_region[*a as usize], of_region[*b as usize]);
        }
        borders.sort_unstable();
        borders.dedup();
        Self { of_region, list, borders }
    }

    /// How many parts there are with no way between them, whatever the zones.
    pub fn island_count(&self) -> u32 {
        if self.borders.is_empty() {
            return self.list.len() as u32;
        }
        let islands = islands(&vec![1; self.list.len()], self.borders.iter().copied());
        islands.into_iter().max().map_or(0, |last| last + 1)
    }

    pub(super) fn memory_bytes(&self) -> usize {
        size_of_val(&*self.of_region) + size_of_val(&*self.list) + size_of_val(&*self.borders)
    }
}
