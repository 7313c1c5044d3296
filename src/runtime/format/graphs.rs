//! The section that holds one agent's regions, portals and joins.
//!
//! All of it can be derived from the voxels, and is whenever a whole file is loaded. It is stored so
//! that a streamed file can be opened, and say what can be reached, before any tile is read.

use std::sync::Arc;

use glam::{DVec3, UVec3, Vec3A};

use super::bytes::{Reader, Writer};
use crate::cache::Cache;
use crate::limits::Budget;
use crate::navigation::Assembly;
use crate::space::{
    Airspace, CellBox, Detours, Graph, Join, Layout, Outline, Portal, Refusal, Region, Spot,
    Stencil, Zone, ZoneBox,
};
use crate::svo::{Octree, VoxelBox, Voxels};

/// Raised whenever the same voxels would give other cells, regions or ports. A file with another
/// revision is still whole, but must be loaded and not streamed.
pub(super) const REVISION: u32 = 1;

pub(super) fn write(space: &Airspace) -> Vec<u8> {
    let mut stream = Vec::new();
    for graph in space.layout.volumes.iter().map(|member| &member.graph) {
        (0..graph.nodes.len() as u32).for_each(|tile| write_outline(graph, tile, &mut stream));
    }
    let joins = space.layout.joins.iter().filter(|join| join.from.volume < join.to.volume);
    stream.varint(joins.clone().count() as u64);
    for join in joins {
        for (spot, opening) in [join.from, join.to].iter().zip(join.openings) {
            spot.address().into_iter().for_each(|number| stream.varint(number.into()));
            let corners = [opening.min, opening.max].map(|corner| corner.as_dvec3());
            [spot.point, corners[0], corners[1]]
                .iter()
                .for_each(|it| stream.floats(&it.to_array()));
        }
    }
    stream.extend(space.seeded.iter().map(|&is_seeded| u8::from(is_seeded)));
    let mut payload = Vec::new();
    payload.u32(REVISION as usize);
    payload.compressed(&stream);
    payload
}

fn write_outline(graph: &Graph, number: u32, stream: &mut Vec<u8>) {
    let tile = graph.tile(number);
    stream.varint(tile.cell_count.into());
    stream.varint(tile.regions.len() as u64);
    for Region { voxels, zones, detours } in &tile.regions {
        stream.varint(*voxels);
        stream.varint(zones.len() as u64);
        zones.iter().for_each(|&zone| stream.varint(zone.into()));
        stream.varint(detours.0.len() as u64);
        stream.extend(&detours.0);
    }
    stream.varint(graph.portals(number).len() as u64);
    for (portal, target) in graph.portals(number) {
        // Neighbours have numbers close together, so the difference is small, and compresses well.
        stream.varint(u64::from(target.abs_diff(number)) << 1 | u64::from(target < number));
        stream.extend([portal.side, portal.ports[0], portal.ports[1]]);
        let opening = portal.opening().voxels();
        let place = [opening.min - tile.recipe.bounds.min, opening.size()].map(|it| it.to_array());
        portal.regions.iter().chain(place.as_flattened()).for_each(|&it| stream.varint(it.into()));
    }
}

/// Makes navigation from the stored sections, with no voxel read.
pub(super) struct FromIndex<'a> {
    /// The compressed stream of each agent that is yet to be assembled, the last first.
    pub sections: Vec<Reader<'a>>,
    pub cache: Arc<Cache>,
    /// The stream of the agent in hand, and how much of it has been read.
    pub current: Option<(Vec<u8>, usize)>,
}

impl FromIndex<'_> {
    fn read<T>(
        &mut self,
        read: impl FnOnce(&mut Reader) -> Result<T, Refusal>,
    ) -> Result<T, Refusal> {
        if self.current.is_none() {
            let stream = self.sections.pop().and_then(|mut section| section.compressed().ok());
            self.current = stream.map(|stream| (stream, 0));
        }
        let (stream, done) = self.current.as_mut().ok_or(Refusal::Unread)?;
        let mut reader = Reader { rest: &stream[*done..], offset: *done };
        read(&mut reader).inspect(|_| *done = reader.offset)
    }
}

impl Assembly for FromIndex<'_> {
    fn volume(
        &mut self,
        voxels: Voxels,
        _: f64,
        stencils: Vec<Stencil>,
        budget: &Budget,
    ) -> Result<(Arc<Octree>, Arc<Graph>), Refusal> {
        let (cache, mut numbers) = (self.cache.clone(), 0..);
        let graph = self.read(|reader| {
            let next = |bounds: &VoxelBox| read_outline(reader, numbers.next()?, bounds);
            Graph::from_outlines(&voxels, stencils, cache, budget, next)
        })?;
        Ok(graph.with_octree(voxels))
    }

    fn join(&mut self, layout: &mut Layout, _: &[ZoneBox], budget: &Budget) -> Result<(), Refusal> {
        let joins =
            self.read(|reader| list(reader, |it| read_join(it, layout)).ok_or(Refusal::Unread))?;
        budget.keep(3 * size_of_val(&*joins))?;
        layout.set_joins(&joins);
        Ok(())
    }

    fn seeded(
        &mut self,
        layout: &Arc<Layout>,
        _: f64,
        _: &[Zone],
        _: &[DVec3],
        _: &Budget,
    ) -> Result<Arc<[bool]>, Refusal> {
        let seeded = self.read(|reader| {
            let flags = reader.take(layout.area_count as usize).or(Err(Refusal::Unread))?;
            Ok(flags.iter().map(|&flag| flag != 0).collect())
        });
        self.current = None;
        seeded
    }
}

fn read_outline(reader: &mut Reader, number: u32, bounds: &VoxelBox) -> Option<Outline> {
    let cell_count = reader.varint()?;
    let regions = list(reader, |reader| {
        let voxels = reader.varint().filter(|&voxels| voxels <= bounds.voxel_count())?;
        let zones = list(reader, Reader::varint)?.into();
        let length = reader.varint()?;
        Some(Region { voxels, zones, detours: Detours(reader.take(length).ok()?.into()) })
    })?;
    let portals = list(reader, |reader| {
        let step: u32 = reader.varint()?;
        let target = if step & 1 == 1 {
            number.checked_sub(step >> 1)
        } else {
            number.checked_add(step >> 1)
        }?;
        let [side, ports @ ..] = reader.array::<3>().ok()?;
        let regions = [reader.varint()?, reader.varint()?];
        let mut triple = || Some(UVec3::new(reader.varint()?, reader.varint()?, reader.varint()?));
        let min = bounds.min.checked_add(triple()?)?;
        let opening = VoxelBox { min, max: min.checked_add(triple()?)? };
        bounds
            .encloses(&opening)
            .then(|| (Portal::new(opening.into(), regions, ports, side), target))
    })?;
    Some(Outline { cell_count, regions, portals })
}

fn read_join(reader: &mut Reader, layout: &Layout) -> Option<Join> {
    let mut end = || {
        let mut number = || reader.varint::<u32>();
        let [volume, tile, region, cell] = [number()?, number()?, number()?, number()?];
        let member = layout.volumes.get(volume as usize)?;
        let its = &member.graph.nodes.get(tile as usize)?.tile;
        let space = its.recipe.bounds.to_aabb().grown(1.0);
        let mut point = || reader.point().ok().filter(|&point: &DVec3| space.contains_point(point));
        let (point, corners): (_, [Vec3A; 2]) =
            (point()?, [point()?.as_vec3a(), point()?.as_vec3a()]);
        let (spot, opening) = (
            Spot { volume, tile, region, cell, point },
            CellBox { min: corners[0], max: corners[1] },
        );
        ((region as usize) < its.regions.len() && cell < its.cell_count).then_some((spot, opening))
    };
    let [(from, ours), (to, theirs)] = [end()?, end()?];
    (from.volume < to.volume).then_some(Join { from, to, openings: [ours, theirs] })
}

/// Items that follow their count. Memory is taken as they are read, not on the count's word.
fn list<'a, T>(
    reader: &mut Reader<'a>,
    mut item: impl FnMut(&mut Reader<'a>) -> Option<T>,
) -> Option<Vec<T>> {
    /// A tile has no more of anything, nor a file more joins, within the limits.
    const MOST: u32 = 1 << 22;
    (0..reader.varint().filter(|&count| count <= MOST)?).map(|_| item(reader)).collect()
}
