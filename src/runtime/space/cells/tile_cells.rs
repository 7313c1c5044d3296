//! The cells of one tile, which depend on nothing outside it.

use std::sync::{Arc, LazyLock};

use glam::{UVec3, Vec3A};

use super::boxes::{self, Block};
use super::classes::for_each_class;
use super::lists::Lists;
use super::{CellBox, Detours, Skin, touching};
use crate::limits::{ALLOCATION_BYTES, Budget, Excess};
use crate::space::zones::Stencil;
use crate::svo::{Rows, VoxelBox};

/// A cell that is this many voxels across, every way, is *large*. Most are small: they fill the steps
/// of slanted walls, and matter to a path only near its ends or in a narrow gap.
const LARGE: u32 = 3;

static WHOLE_SKIN: LazyLock<Arc<Skin>> = LazyLock::new(|| Arc::new(Skin::whole()));

/// Cells that are connected within their tile, and are in the same zones.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Region {
    pub voxels: u64,
    pub zones: Box<[u16]>,
    pub detours: Detours,
}

/// A tile's free boxes, the largest about first.
#[derive(Debug)]
pub(crate) struct TileCells {
    pub boxes: Box<[CellBox]>,
    pub region_of: Box<[u32]>,
    pub skin: Arc<Skin>,
    /// Two lists for each cell: the large cells that it shares a face with, then the small.
    neighbours: Lists<u32>,
    /// What it took from its [`Budget`].
    pub steps: usize,
}

/// A run of cells that are in the same zones.
struct Class {
    end: usize,
    zones: Vec<u16>,
}

impl TileCells {
    /// Of a free tile that is wholly inside some zones, and touches no other.
    pub fn whole(bounds: VoxelBox, zones: Box<[u16]>) -> (Self, Vec<Region>) {
        let cells = Self {
            boxes: [bounds.into()].into(),
            region_of: [0].into(),
            skin: WHOLE_SKIN.clone(),
            neighbours: Lists::from_pairs(2, std::iter::empty()),
            steps: 0,
        };
        (cells, vec![Region { voxels: bounds.voxel_count(), zones, ..Region::default() }])
    }

    /// Of the chunk at `bounds`, which `stencils` reach. The regions' detours are not yet measured.
    pub fn new(
        mut rows: Rows,
        bounds: VoxelBox,
        stencils: &[Stencil],
        budget: &Budget,
    ) -> Result<(Self, Vec<Region>), Excess> {
        rows.block_padding(bounds.size());
        let (mut blocks, mut classes) = (Vec::new(), Vec::new());
        let steps = for_each_class(rows, &bounds, stencils, budget, |rows, zones| {
            boxes::divide(rows, &mut blocks);
            classes.push(Class { end: blocks.len(), zones });
        })?;
        // Faces are matched plane by plane, eight at a time.
        let matching = blocks.len().saturating_pow(2) / 512;
        budget.work(matching)?;

        let is_small: Vec<bool> = blocks.iter().map(|it| it.size().min_element() < LARGE).collect();
        let entry = |cell: u32, other: u32| (2 * cell + u32::from(is_small[other as usize]), other);
        let pairs = touching::pairs(&blocks);
        let entries = pairs.iter().flat_map(|&(a, b)| [entry(a, b), entry(b, a)]);
        let neighbours = Lists::from_pairs(2 * blocks.len(), entries);
        let (region_of, regions) = regions(&blocks, &neighbours, &classes);
        let skin = Arc::new(Skin::new(&blocks, &neighbours, &region_of, bounds));
        let place = |corner: [u8; 3]| bounds.min.as_vec3a() + Vec3A::from(corner.map(f32::from));
        let boxes = blocks.iter().map(|it| CellBox { min: place(it.min), max: place(it.max) });
        let steps = steps + matching;
        Ok((Self { boxes: boxes.collect(), region_of, skin, neighbours, steps }, regions))
    }

    /// The cells of this tile that share a face with one of its cells, the large ones first.
    #[inline]
    pub fn neighbours(&self, cell: u32) -> &[u32] {
        self.neighbours.get_two(2 * cell as usize)
    }

    /// The same, as the large and the small.
    #[inline]
    pub fn neighbours_by_size(&self, cell: u32) -> [&[u32]; 2] {
        [self.neighbours.get(2 * cell as usize), self.neighbours.get(2 * cell as usize + 1)]
    }

    /// The cell that holds a voxel, if any does. Large cells come first, so the scan is usually short.
    pub fn cell_at(&self, voxel: UVec3) -> Option<u32> {
        let voxel = voxel.as_vec3a();
        let holds = |cell: &CellBox| (cell.min.cmple(voxel) & voxel.cmplt(cell.max)).all();
        self.boxes.iter().position(holds).map(|cell| cell as u32)
    }

    pub fn memory_bytes(&self) -> usize {
        let cells = size_of_val(&*self.boxes) + size_of_val(&*self.region_of);
        let lists = self.neighbours.memory_bytes() + self.skin.memory_bytes();
        size_of::<Self>() + cells + lists + 10 * ALLOCATION_BYTES
    }
}

/// Floods each class into its connected parts. Returns the region of each cell, and the regions.
fn regions(
    blocks: &[Block],
    neighbours: &Lists<u32>,
    classes: &[Class],
) -> (Box<[u32]>, Vec<Region>) {
    const UNSEEN: u32 = u32::MAX;
    let (mut region_of, mut regions) = (vec![UNSEEN; blocks.len()], Vec::new());
    let mut waiting = Vec::new();
    for first in 0..blocks.len() {
        if region_of[first] != UNSEEN {
            continue;
        }
        let class = &classes[classes.partition_point(|class| class.end <= first)];
        let (region, mut voxels) = (regions.len() as u32, 0);
        region_of[first] = region;
        waiting.push(first);
        while let Some(cell) = waiting.pop() {
            voxels += u64::from(blocks[cell].size().element_product());
            for next in neighbours.get_two(2 * cell).iter().map(|&next| next as usize) {
                // Earlier classes are done, so an unseen cell before this one's end is in it.
                if region_of[next] == UNSEEN && next < class.end {
                    region_of[next] = region;
                    waiting.push(next);
                }
            }
        }
        regions.push(Region { voxels, zones: class.zones[..].into(), ..Region::default() });
    }
    (region_of.into(), regions)
}
