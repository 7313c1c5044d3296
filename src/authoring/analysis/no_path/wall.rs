//! The walls between two islands that have no opening between them.
//!
//! Straight borings go out from the faces of the smaller island's cells. Those that come out in the
//! other island are measured on the source geometry. Only the designer knows which wall is the
//! mistake, so the three likeliest are named.

use glam::DVec3;
use voxwing_runtime::Place;
use voxwing_runtime::geometry::Aabb;
use voxwing_runtime::svo::{Grid, VoxelBox};

use super::probe::{Probe, Trial, sampled};
use super::{Cause, Finding, WallKind};
use crate::analysis::clearance::pairs::{Segment, on_segment};
use crate::document::ItemId;

/// Borings start from this many cells, the nearest to the straight line between the ends.
const MOST_CELLS: usize = 20_000;
/// How far a boring goes, in voxels. A thicker wall is still found on the straight line.
const LONGEST: u32 = 64;
/// A boring that misses everything by this many voxels has found an opening.
const CRACK: f64 = 1e-2;
const MOST_NAMED: usize = 4;

pub enum Outcome {
    Walls(Vec<Finding>),
    /// An opening too small for the voxels.
    Crack(Segment),
}

struct Wall {
    /// Where it is entered from the start's side.
    face: DVec3,
    heading: DVec3,
    thickness: f64,
    /// The length from end to end by way of it.
    detour: f64,
    items: Vec<ItemId>,
}

pub fn find(probe: &Probe, trial: &Trial, ends: [DVec3; 2]) -> Outcome {
    let voxel = probe.voxel_size_at(ends[0]);
    let mut borings = borings(trial, ends);
    let straight = trial.between_islands(&ends, voxel / 4.0);
    let straight = [straight[0], straight[straight.len() - 1]];
    // A straight line through other rooms crosses walls that no one would remove together.
    let mut between =
        sampled(&straight, voxel / 2.0).into_iter().filter_map(|(_, at)| trial.island_at(at));
    if borings.is_empty()
        || between.all(|it| ends.map(|end| trial.island_at(end)).contains(&Some(it)))
    {
        borings.push(straight);
    }
    let (mut walls, mut cracks) = (Vec::new(), Vec::new());
    for boring in borings {
        match measure(probe, boring, ends) {
            Some(wall) => walls.push(wall),
            None => {
                cracks.extend(probe.geometry.nearest(boring, voxel).map(|it| (boring, it.distance)))
            }
        }
    }
    let is_through_rock = |boring: &Segment| {
        let places = sampled(boring, voxel / 2.0).into_iter().map(|(_, at)| trial.locate(at));
        places.into_iter().all(|place| matches!(place, Place::Free | Place::Blocked))
    };
    cracks.retain(|(boring, room)| *room > CRACK * voxel && is_through_rock(boring));
    if let Some((crack, _)) = cracks.into_iter().max_by(|a, b| a.1.total_cmp(&b.1)) {
        return Outcome::Crack(crack);
    }
    let mut findings = likeliest(probe, &walls);
    if findings.is_empty() {
        let cause = Cause::Wall { kind: WallKind::Nearest, thickness: 0.0 };
        findings.push(probe.finding(cause, straight[0], ends[1] - ends[0], []));
    }
    Outcome::Walls(findings)
}

fn measure(probe: &Probe, boring @ [from, to]: Segment, ends: [DVec3; 2]) -> Option<Wall> {
    let (crossings, heading) = (probe.geometry.crossings(boring), (to - from).normalize_or_zero());
    let enters = crossings.first()?.span[0];
    let leaves = crossings.iter().map(|it| it.span[1]).fold(enters, f64::max);
    Some(Wall {
        face: from + heading * enters,
        heading,
        thickness: leaves - enters,
        detour: ends[0].distance(from) + from.distance(to) + to.distance(ends[1]),
        items: crossings.iter().map(|it| it.item).take(MOST_NAMED).collect(),
    })
}

/// One of each kind, unless an earlier one has the same objects or is as good.
fn likeliest(probe: &Probe, walls: &[Wall]) -> Vec<Finding> {
    // The face of a lone object that is large enough to have been the agent's door.
    let door_area = |wall: &Wall| match wall.items[..] {
        [ItemId::Object(id)] => probe.document.collider(id).and_then(|collider| {
            let size = collider.shape.local_bounds().size() * collider.transform.scale.abs();
            let mut sides = size.to_array();
            sides.sort_by(f64::total_cmp);
            (sides[1] > 2.0 * probe.radius).then_some(sides[1] * sides[2])
        }),
        _ => None,
    };
    let mut chosen: Vec<(WallKind, &Wall)> = Vec::new();
    for kind in [WallKind::Nearest, WallKind::Smallest, WallKind::Thinnest] {
        let rank = |wall: &Wall| match kind {
            WallKind::Nearest => wall.detour,
            WallKind::Smallest => door_area(wall).unwrap_or(f64::INFINITY),
            WallKind::Thinnest => (wall.thickness * 1e3).round(),
        };
        let order =
            |a: &&Wall, b: &&Wall| rank(a).total_cmp(&rank(b)).then(a.detour.total_cmp(&b.detour));
        if let Some(wall) = walls.iter().min_by(order)
            && chosen.iter().all(|(_, known)| known.items != wall.items && rank(wall) < rank(known))
        {
            chosen.push((kind, wall));
        }
    }
    let finding = |(kind, wall): (WallKind, &Wall)| {
        let cause = Cause::Wall { kind, thickness: wall.thickness };
        probe.finding(cause, wall.face, wall.heading, wall.items.iter().copied())
    };
    chosen.into_iter().map(finding).collect()
}

/// Segments from the start's island to the goal's, with no free space between.
fn borings(trial: &Trial, ends: [DVec3; 2]) -> Vec<Segment> {
    let islands = ends.map(|end| trial.island_at(end));
    let mut cells: [Vec<(&Grid, VoxelBox)>; 2] = Default::default();
    for octree in trial.navigation.octrees().iter().filter(|it| it.agent() == trial.agent) {
        let whole = VoxelBox { min: glam::UVec3::ZERO, max: octree.grid().dimensions() };
        for cell in trial.navigation.cells(octree, &whole) {
            if let Some(side) = islands.iter().position(|&island| island == cell.island) {
                cells[side].push((octree.grid(), cell.voxels));
            }
        }
    }
    let side = usize::from(cells[1].len() < cells[0].len());
    let (cells, far) = (&mut cells[side], 1 - side);
    cells.sort_by_cached_key(|(grid, voxels)| {
        let center = grid.to_world(voxels.to_aabb().center());
        on_segment(ends, center).distance(center).to_bits()
    });
    let mut borings = Vec::new();
    for (grid, voxels) in cells.iter().take(MOST_CELLS) {
        let centres = Aabb::new(voxels.min.as_dvec3() + 0.5, voxels.max.as_dvec3() - 0.5);
        let middle = centres.center().floor() + 0.5;
        let toward = grid.to_local(ends[far]).floor() + 0.5;
        for outward in DVec3::AXES.into_iter().flat_map(|axis| [axis, -axis]) {
            let on_face = |at: DVec3| (at + outward * 1e9).clamp(centres.min, centres.max);
            let mut starts = vec![on_face(middle), on_face(toward)];
            starts.dedup();
            for mut boring in starts.into_iter().filter_map(|at| bore(trial, grid, at, outward)) {
                if trial.island_at(boring[1]) == islands[far] {
                    boring.rotate_left(side);
                    borings.push(boring);
                }
            }
        }
    }
    borings
}

/// From a voxel's centre to the next free one.
fn bore(trial: &Trial, grid: &Grid, from: DVec3, step: DVec3) -> Option<Segment> {
    let points = (1..=LONGEST).map(|steps| grid.to_world(from + step * f64::from(steps)));
    let mut places = points.map(|point| (point, trial.locate(point)));
    let (to, place) = places.find(|(_, place)| matches!(place, Place::Free | Place::Outside))?;
    (place == Place::Free).then(|| [grid.to_world(from), to])
}
