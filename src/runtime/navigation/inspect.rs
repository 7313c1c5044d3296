//! The insides of a bake, for Voxwing's own editor. None of this is a promise to games.

use glam::DVec3;

use super::Navigation;
use crate::space::Reader;
use crate::svo::{Octree, VoxelBox};

/// A search cell as the zones and gates now leave it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CellView {
    /// Its voxels.
    pub voxels: VoxelBox,
    /// As [`Navigation::island_at`] numbers them; `None` where flight is forbidden.
    pub island: Option<u32>,
    /// What a metre in it counts as.
    pub factor: f32,
}

#[doc(hidden)]
impl Navigation {
    /// The seed points that it was baked with.
    pub fn seeds(&self) -> &[DVec3] {
        &self.rules.seeds
    }

    /// The cells of one of its octrees, clipped to a box of voxels.
    pub fn cells(&self, octree: &Octree, within: &VoxelBox) -> Vec<CellView> {
        let Some(space) = self.airspace(octree.agent()) else { return Vec::new() };
        let Some(volume) = space.layout.index_of(octree) else { return Vec::new() };
        let mut views = Vec::new();
        space.layout.graph(volume).for_each_cell_in(
            within,
            &Reader::default(),
            |tile, cells, cell| {
                let area = space.layout.area(volume, tile, cells.region_of[cell as usize]);
                views.push(CellView {
                    voxels: cells.boxes[cell as usize].voxels().within(within),
                    island: space.island_of_area(area),
                    factor: space.factor_of_area(area),
                });
            },
        );
        views
    }

    /// The ends of each link between an agent's volumes, in metres.
    pub fn joins(&self, agent: usize) -> Vec<[DVec3; 2]> {
        let Some(layout) = self.airspace(agent).map(|space| &space.layout) else {
            return Vec::new();
        };
        let one_way = layout.joins.iter().filter(|join| join.from.volume < join.to.volume);
        one_way.map(|join| [layout.world(&join.from), layout.world(&join.to)]).collect()
    }
}
