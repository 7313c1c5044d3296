//! Makes a volume's graph: from its voxels, keeping what an earlier graph knows, or from a file.

use std::sync::Arc;

use glam::UVec3;
use rayon::prelude::*;

use super::{Areas, Graph, Node};
use crate::cache::Cache;
use crate::limits::{Budget, Excess};
use crate::progress::Progress;
use crate::space::cells::{Detours, Flood, Region, Skin};
use crate::space::partition::{Partition, Uncut};
use crate::space::portals::{Portal, side_toward};
use crate::space::reader::Reader;
use crate::space::tile::{Recipe, Tile};
use crate::space::zones::Stencil;
use crate::svo::{Subtree, VoxelBox, Voxels};

/// Why voxels were not made into a graph.
#[derive(Debug)]
pub(crate) enum Refusal {
    /// The faces of the zones cross too many chunks of this volume.
    Zones {
        volume: String,
    },
    Excess(Excess),
    /// A tile could not be read, and the [`Reader`] says why; or a file's index makes no sense.
    Unread,
    Cancelled,
}

impl From<Excess> for Refusal {
    fn from(excess: Excess) -> Self {
        Self::Excess(excess)
    }
}

/// What a file's index says of a tile.
pub(crate) struct Outline {
    pub cell_count: u32,
    pub regions: Vec<Region>,
    /// Each with the tile that it leads to.
    pub portals: Vec<(Portal, u32)>,
}

/// A tile on its way into a graph.
struct Draft {
    tile: Arc<Tile>,
    origin: Origin,
}

enum Origin {
    /// Its number in the earlier graph.
    Kept(u32),
    /// Its skin, which is held until its neighbours are done, and the portals within it.
    New(Arc<Skin>, Vec<Portal>),
}

/// The number, in the new graph, of a tile that is gone.
const GONE: u32 = u32::MAX;

impl Graph {
    /// Keeps each tile of `previous`, a graph on the same grid, whose recipe is unchanged, and the
    /// portals between those.
    pub fn new(
        voxels: &Voxels,
        stencils: Vec<Stencil>,
        previous: Option<&Self>,
        cache: Arc<Cache>,
        reader: &Reader,
        budget: &Budget,
        progress: &Progress,
    ) -> Result<Self, Refusal> {
        let before = budget.spent();
        let (mut kept, mut recipes) = (Vec::new(), Vec::new());
        let partition = cut(voxels, &stencils, budget, |bounds, tree, stencils| {
            let same = previous.and_then(|graph| graph.same_tile(bounds, tree, stencils));
            kept.push(same);
            recipes.extend(same.is_none().then(|| recipe(bounds, tree, stencils)));
        })?;
        let made = on_all_cores(recipes, |recipe| match progress.is_cancelled() {
            true => Err(Refusal::Cancelled),
            false => Draft::new(recipe, &cache, reader, budget),
        })?;

        // What is kept is charged as if it were made again.
        let (mut steps, mut bytes) = (0, 0);
        let mut renumbered = vec![GONE; previous.map_or(0, |graph| graph.nodes.len())];
        let (mut made, mut drafts) = (made.into_iter(), Vec::with_capacity(kept.len()));
        for (number, old) in (0..).zip(kept) {
            drafts.extend(match old.zip(previous) {
                Some((old, graph)) => {
                    renumbered[old as usize] = number;
                    let tile = graph.nodes[old as usize].tile.clone();
                    (steps, bytes) = (steps + tile.steps, bytes + tile.memory_bytes);
                    Some(Draft { tile, origin: Origin::Kept(old) })
                }
                None => made.next(),
            });
        }

        let linker = Linker { partition: &partition, drafts: &drafts, previous, renumbered };
        let mut relinked = on_all_cores(linker.disturbed(), |tile| {
            let portals = linker.portals(tile, &cache, reader).ok_or(Refusal::Unread)?;
            budget.keep(portals.len() * size_of::<(Portal, u32)>())?;
            Ok((tile, portals))
        })?
        .into_iter()
        .peekable();
        let (renumbered, mut nodes) = (linker.renumbered, Nodes::default());
        nodes.list.reserve_exact(drafts.len());
        nodes
            .targets
            .reserve(previous.map_or(0, |graph| graph.targets.len() + graph.targets.len() / 16));
        for (number, Draft { tile, origin }) in (0..).zip(drafts) {
            match (relinked.next_if(|(tile, _)| *tile == number), origin, previous) {
                (Some((_, portals)), ..) => nodes.push_new(tile, &portals),
                (None, Origin::Kept(old), Some(graph)) => {
                    let targets = graph.portals(old).map(|(_, it)| renumbered[it as usize]);
                    bytes += targets.len() * size_of::<(Portal, u32)>();
                    nodes.push(tile, graph.nodes[old as usize].portals.clone(), targets);
                }
                _ => unreachable!("a new tile is always disturbed"),
            }
        }
        budget.work(steps).and(budget.keep(bytes))?;
        let cost = std::array::from_fn(|kind| budget.spent()[kind] - before[kind]);
        Ok(nodes.finish(stencils, partition, cache, cost))
    }

    /// From a file's index, with no voxel read. `next` gives each tile's outline in turn.
    pub fn from_outlines(
        voxels: &Voxels,
        stencils: Vec<Stencil>,
        cache: Arc<Cache>,
        budget: &Budget,
        mut next: impl FnMut(&VoxelBox) -> Option<Outline>,
    ) -> Result<Self, Refusal> {
        let (mut nodes, mut is_sound) = (Nodes::default(), true);
        let partition = cut(voxels, &stencils, budget, |bounds, tree, stencils| {
            let Some(Outline { cell_count, regions, portals }) =
                is_sound.then(|| next(&bounds)).flatten()
            else {
                return is_sound = false;
            };
            let tile = Tile::new(recipe(bounds, tree, stencils), regions.into(), cell_count, 0);
            let is_known = |zone: &u16| stencils.iter().any(|it| it.zone == Some(*zone));
            is_sound = tile.regions.iter().all(|region| region.zones.iter().all(is_known))
                && budget.keep(tile.memory_bytes + size_of_val(&*portals)).is_ok();
            nodes.push_new(tile, &portals);
        })?;
        budget.check()?;
        if !(is_sound && nodes.are_sound()) {
            return Err(Refusal::Unread);
        }
        Ok(nodes.finish(stencils, partition, cache, [0; 2]))
    }

    fn same_tile(&self, bounds: VoxelBox, tree: &Subtree, stencils: &[&Stencil]) -> Option<u32> {
        self.partition.tile_at(bounds.min).filter(|&tile| {
            let old = &self.tile(tile).recipe;
            (old.bounds, &old.voxels) == (bounds, tree)
                && old.stencils.iter().eq(stencils.iter().copied())
        })
    }
}

impl Draft {
    fn new(
        recipe: Recipe,
        cache: &Cache,
        reader: &Reader,
        budget: &Budget,
    ) -> Result<Self, Refusal> {
        let made = reader.voxels(&recipe.voxels, |chunk| recipe.cells(chunk, budget));
        let (cells, mut regions) = made.ok_or(Refusal::Unread)??;
        let mut flood = Flood::default();
        for (number, region) in (0..).zip(&mut regions) {
            region.detours = Detours::measure(&cells, number, &mut flood);
        }
        let borders = if recipe.stencils.is_empty() { Vec::new() } else { Portal::within(&cells) };
        let origin = Origin::New(cells.skin.clone(), borders);
        let tile = Tile::new(recipe, regions.into(), cells.boxes.len() as u32, cells.steps);
        budget.keep(tile.memory_bytes)?;
        tile.keep(cells, cache);
        Ok(Self { tile, origin })
    }
}

/// Finds the portals of new tiles, and of the tiles beside them.
struct Linker<'a> {
    partition: &'a Partition,
    drafts: &'a [Draft],
    previous: Option<&'a Graph>,
    /// For each tile of the earlier graph, its number now.
    renumbered: Vec<u32>,
}

impl Linker<'_> {
    /// The tiles whose portals may have changed, in order.
    fn disturbed(&self) -> Vec<u32> {
        let mut tiles = Vec::new();
        for tile in (0..self.drafts.len() as u32).filter(|&tile| self.is_new(tile)) {
            tiles.push(tile);
            if self.previous.is_some() {
                self.for_each_beside(tile, |other, _| tiles.push(other));
            }
        }
        // A tile that is now blocked has no new one in its place.
        for (old, _) in (0..).zip(&self.renumbered).filter(|(_, now)| **now == GONE) {
            let beside = self.previous.iter().flat_map(|graph| graph.portals(old));
            tiles.extend(
                beside.map(|(_, it)| self.renumbered[it as usize]).filter(|&it| it != GONE),
            );
        }
        tiles.sort_unstable();
        tiles.dedup();
        tiles
    }

    /// Each with the tile that it leads to, in an order that does not depend on what was kept.
    fn portals(&self, tile: u32, cache: &Cache, reader: &Reader) -> Option<Vec<(Portal, u32)>> {
        let mut portals: Vec<_> = match &self.drafts[tile as usize].origin {
            Origin::New(_, within) => within.iter().map(|&portal| (portal, tile)).collect(),
            Origin::Kept(old) => (self.previous?.portals(*old))
                .map(|(&portal, target)| (portal, self.renumbered[target as usize]))
                .filter(|&(_, target)| target != GONE)
                .collect(),
        };
        let skin = |tile: u32| match &self.drafts[tile as usize] {
            Draft { origin: Origin::New(skin, _), .. } => Some(skin.clone()),
            Draft { tile, .. } => reader.cells(tile, cache).map(|cells| cells.skin.clone()),
        };
        let mut is_read = true;
        self.for_each_beside(tile, |other, side| {
            if self.is_new(tile) || self.is_new(other) {
                let (Some(ours), Some(theirs)) = (skin(tile), skin(other)) else {
                    return is_read = false;
                };
                let found =
                    Portal::across([&ours, &theirs], [tile, other].map(|it| self.bounds(it)), side);
                portals.extend(found.map(|portal| (portal, other)));
            }
        });
        portals.sort_by_key(|&(portal, target)| (portal.regions[0], target));
        is_read.then_some(portals)
    }

    /// Visits each tile that shares a face with one, and the side that it is on.
    fn for_each_beside(&self, tile: u32, mut visit: impl FnMut(u32, usize)) {
        let bounds = self.bounds(tile);
        let around = VoxelBox { min: bounds.min.saturating_sub(UVec3::ONE), max: bounds.max + 1 };
        self.partition.for_each_in(&around, |other| {
            if let Some(side) = side_toward(&bounds, &self.bounds(other)) {
                visit(other, side);
            }
        });
    }

    fn is_new(&self, tile: u32) -> bool {
        matches!(self.drafts[tile as usize].origin, Origin::New(..))
    }

    fn bounds(&self, tile: u32) -> VoxelBox {
        self.drafts[tile as usize].tile.recipe.bounds
    }
}

/// A graph's tiles, as they are numbered.
#[derive(Default)]
struct Nodes {
    list: Vec<Node>,
    targets: Vec<u32>,
    regions: u32,
}

impl Nodes {
    fn push(
        &mut self,
        tile: Arc<Tile>,
        portals: Arc<[Portal]>,
        targets: impl Iterator<Item = u32>,
    ) {
        let (first_portal, first_region) = (self.targets.len() as u32, self.regions);
        self.targets.extend(targets);
        self.regions += tile.regions.len() as u32;
        let is_whole = tile.is_whole;
        self.list.push(Node { tile, portals, first_portal, first_region, is_whole });
    }

    fn push_new(&mut self, tile: Arc<Tile>, portals: &[(Portal, u32)]) {
        let targets = portals.iter().map(|&(_, target)| target);
        self.push(tile, portals.iter().map(|&(portal, _)| portal).collect(), targets);
    }

    /// Whether every portal joins two regions that there are, of tiles that lie as it says.
    fn are_sound(&self) -> bool {
        self.list.iter().all(|node| {
            let targets = &self.targets[node.first_portal as usize..];
            let leads_somewhere = |(portal, &target): (&Portal, &u32)| {
                let Some(other) = self.list.get(target as usize) else { return false };
                let (ours, theirs) = (&node.tile, &other.tile);
                let side = side_toward(&ours.recipe.bounds, &theirs.recipe.bounds);
                let side = side.or(Arc::ptr_eq(ours, theirs).then_some(Portal::WITHIN.into()));
                side == Some(portal.side.into())
                    && (portal.regions[0] as usize) < ours.regions.len()
                    && (portal.regions[1] as usize) < theirs.regions.len()
            };
            node.portals.iter().zip(targets).all(leads_somewhere)
        })
    }

    fn finish(
        self,
        stencils: Vec<Stencil>,
        partition: Partition,
        cache: Arc<Cache>,
        cost: [usize; 2],
    ) -> Graph {
        debug_assert!(self.are_sound());
        let areas =
            Areas::new(&self.list, &self.targets, stencils.iter().any(|it| it.zone.is_some()));
        Graph { stencils, partition, nodes: self.list, targets: self.targets, areas, cache, cost }
    }
}

fn cut(
    voxels: &Voxels,
    stencils: &[Stencil],
    budget: &Budget,
    visit: impl FnMut(VoxelBox, &Subtree, &[&Stencil]),
) -> Result<Partition, Refusal> {
    Partition::new(&voxels.grid, &voxels.interior, stencils, budget, visit).map_err(|why| match why
    {
        Uncut::Zones => Refusal::Zones { volume: voxels.name.clone() },
        Uncut::Excess(excess) => Refusal::Excess(excess),
    })
}

fn recipe(bounds: VoxelBox, tree: &Subtree, stencils: &[&Stencil]) -> Recipe {
    Recipe { bounds, voxels: tree.clone(), stencils: stencils.iter().copied().cloned().collect() }
}

/// Maps some items in order. A tile that must be waited for stops no other, so that all are asked
/// for at once; any other refusal stops the work.
fn on_all_cores<T: Send, U: Send>(
    items: Vec<T>,
    work: impl Fn(T) -> Result<U, Refusal> + Sync,
) -> Result<Vec<U>, Refusal> {
    let outcomes = items.into_par_iter().map(|item| match work(item) {
        Err(Refusal::Unread) => Ok(None),
        outcome => outcome.map(Some),
    });
    let done: Vec<Option<U>> = outcomes.collect::<Result<_, _>>()?;
    done.into_iter().collect::<Option<_>>().ok_or(Refusal::Unread)
}
