//! Where the walls themselves are, told from voxels that were baked for an agent with a radius.
//!
//! A free voxel proves that no geometry is within that radius of it. So the bake is undone by
//! growing the free space by the radius again, and what that does not reach is taken as wall:
//!
//! ```text
//!    #### wall      ####::::|              Undone, a wall is at most two voxels too thick. What
//!    :::: blocked   ####::::| free         is lost is each corner and slit that the agent's
//!                   ####<-r-|              ball cannot enter, and with a radius of 0, nothing.
//! ```

use glam::DVec3;

use super::{LARGEST, Navigation, is_in_range, offset_to_box};
use crate::geometry::{Aabb, Transform};
use crate::space::{Effect, Nearest, Reader, Zone};
use crate::svo::{Grid, NodeState, Octree};

/// In voxels. A line is looked at again this far beyond the part that is known to be clear.
const STRIDE: f64 = 1e-6;
/// In voxels: how far beyond the radius a bake may block.
const ROUNDING: f64 = 2.0;

/// The wall that is [nearest](Navigation::nearest_wall) to a point.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Wall {
    /// In metres; 0 in a wall.
    pub distance: f64,
    /// A unit vector toward it; zero deep in a wall. It is found from voxels, so within a few of
    /// those of the smallest agent's radius it leans to a volume's axes.
    pub direction: DVec3,
}

/// One volume, as baked for the smallest agent.
struct Evidence<'a> {
    octree: &'a Octree,
    /// In voxels.
    radius: f64,
}

impl Navigation {
    /// The nearest geometry or shut gate within `max_distance` metres, whatever the agents' radii.
    /// `None` too if the point is outside the volumes, where nothing is known.
    ///
    /// The distance is never too long. It is at most two voxels too short, of the coarsest volume
    /// near; but less sure in a corner or slit that the smallest agent cannot enter, which counts
    /// as wall. Bake an agent of radius 0 to have those too. So does a streamed tile until it has
    /// come; [`locate`](Self::locate) calls that `Unknown`.
    pub fn nearest_wall(&self, point: impl Into<[f64; 3]>, max_distance: f64) -> Option<Wall> {
        let (point, reader) = (DVec3::from(point.into()), Reader::default());
        let is_inside = self.evidence().any(|it| it.grid().enter(point).is_some());
        let reach = Some(max_distance).filter(|&it| it >= 0.0 && is_inside)?.min(LARGEST);
        let walls = self.evidence().filter_map(|it| it.nearest_wall(point, reach, &reader));
        let gates = self.shut_gates().map(|&Zone { center, rotation, size, .. }| {
            let gate = Transform { position: center, rotation: rotation.normalize(), scale: size };
            let offset = offset_to_box(&gate, point);
            Wall { distance: offset.length(), direction: offset.normalize_or_zero() }
        });
        let near = walls.chain(gates).filter(|wall| wall.distance <= reach);
        near.min_by(|a, b| a.distance.total_cmp(&b.distance))
    }

    /// Where a thin ray first meets geometry or a shut gate, whatever the agents' radii; `None` if
    /// there is a line of sight. Walls are as [`nearest_wall`](Self::nearest_wall) knows them: a
    /// ray never passes through one, and may be stopped by one that it passes within two voxels.
    /// So may a streamed tile that has not come. Outside the volumes, only gates stop it.
    /// An end that is not finite sees nothing.
    ///
    /// ```
    /// # use voxwing_runtime::{glam::DVec3, *};
    /// # mod hangar { include!(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/game_loop/hangar.rs")); }
    /// # let navigation = Navigation::from_bytes(&hangar::exported()?)?;
    /// let (guard, player) = ([-9.0, 3.0, -6.0], [-4.0, 3.0, 6.0]);
    /// let can_see = navigation.first_wall(guard, player).is_none();
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn first_wall(&self, from: impl Into<[f64; 3]>, to: impl Into<[f64; 3]>) -> Option<DVec3> {
        let (from, to) = (DVec3::from(from.into()), DVec3::from(to.into()));
        if !(is_in_range(from) && to.is_finite()) {
            return Some(from);
        }
        // An end far beyond the volumes would take the precision from the part that matters.
        let grids = self.evidence().map(|it| *it.grid());
        let reach = grids.map(|grid| grid.center().distance(from) + grid.size().length());
        let excess = (to - from).abs().max_element() / reach.fold(0.0, f64::max);
        let to = if excess > 1.0 { from + (to - from) / excess } else { to };

        let gates = self.shut_gates().filter_map(|it| Some(it.for_agent(0.0).span(from, to)?[0]));
        let gate = gates.reduce(f64::min);
        let wall = self.first_unproved(from, to, gate.unwrap_or(1.0));
        wall.or(gate).map(|along| from.lerp(to, along))
    }

    /// The first place up to `end`, as a fraction of a line, that is in a volume and that no free
    /// voxel proves to be clear.
    fn first_unproved(&self, from: DVec3, to: DVec3, end: f64) -> Option<f64> {
        let (reader, mut along) = (Reader::default(), 0.0);
        while along <= end {
            let (mut is_inside, mut proved, mut next_volume) = (false, None::<f64>, f64::INFINITY);
            for evidence in self.evidence() {
                match evidence.grid().span(from, to) {
                    Some([enters, _]) if along < enters => next_volume = next_volume.min(enters),
                    Some([_, leaves]) if along <= leaves => {
                        let until = evidence.clear_until([from, to], along, &reader);
                        (is_inside, proved) =
                            (true, until.into_iter().chain(proved).reduce(f64::max));
                    }
                    _ => {}
                }
            }
            match proved {
                None if is_inside => return Some(along),
                _ => along = proved.unwrap_or(next_volume).max(along.next_up()),
            }
        }
        None
    }

    fn evidence(&self) -> impl Iterator<Item = Evidence<'_>> {
        self.octrees.chunk_by(|a, b| a.grid() == b.grid()).filter_map(|of_volume| {
            let each = of_volume.iter().map(|octree| {
                let radius = self.agents()[octree.agent()].radius / octree.grid().voxel_size();
                Evidence { octree, radius }
            });
            each.min_by(|a, b| a.radius.total_cmp(&b.radius))
        })
    }

    /// A gate that only some agents heed is a rule, and no door.
    fn shut_gates(&self) -> impl Iterator<Item = &Zone> {
        let shut = self.zones().iter().filter(|it| it.effect == Effect::Gate { open: false });
        shut.filter(|zone| !self.rules.zone_agents.contains_key(&zone.name))
    }
}

impl Evidence<'_> {
    fn grid(&self) -> &Grid {
        self.octree.grid()
    }

    fn nearest(&self, state: NodeState, at: DVec3, reach: f64, reader: &Reader) -> Option<Aabb> {
        Nearest::find((self.grid(), &self.octree.voxels.geometry), state, at, reach, reader)
    }

    /// From free space, the wall is a radius beyond the nearest blocked voxel. From blocked space,
    /// it is a radius from the nearest free one, the other way.
    fn nearest_wall(&self, point: DVec3, reach: f64, reader: &Reader) -> Option<Wall> {
        let (grid, at) = (self.grid(), self.grid().to_local(point));
        let reach = (reach / grid.voxel_size() - self.radius).max(STRIDE);
        let blocked = self.nearest(NodeState::Blocked, at, reach, reader)?;
        let mut toward = blocked.closest_point(at) - at;
        let mut distance = self.radius + toward.length();
        if toward.length() < STRIDE {
            let free = self.nearest(NodeState::Free, at, self.radius + ROUNDING, reader);
            let away = free.map(|free| free.closest_point(at) - at);
            distance = away.map_or(0.0, |away| (self.radius - away.length()).max(0.0));
            // On the face between the two, only a step into the free one has a direction.
            let inward = free.map(|free| free.grown(-STRIDE / 2.0).closest_point(at));
            toward = inward.map_or(DVec3::ZERO, |inward| at - inward);
        }
        let direction = grid.rotation() * toward.normalize_or_zero();
        Some(Wall { distance: distance * grid.voxel_size(), direction })
    }

    /// How far along a line one free node proves it clear, from `along` on.
    fn clear_until(&self, ends: [DVec3; 2], along: f64, reader: &Reader) -> Option<f64> {
        let [from, to] = ends.map(|end| self.grid().to_local(end));
        let at = from.lerp(to, along);
        // A volume holds what is outside it by a rounding.
        let outside = at.distance(at.clamp(DVec3::ZERO, self.grid().extent()));
        let reach = self.radius.max(outside * (1.0 + STRIDE));
        let free = self.nearest(NodeState::Free, at, reach, reader)?;
        let Some(course) = (to - from).try_normalize() else { return Some(f64::INFINITY) };
        Some(along + (way_out(&free, reach, at, course) + STRIDE) / from.distance(to))
    }
}

/// How far a point that is within `reach` of a box can go along a unit course, and stay so.
///
/// The squared distance is a sum over the axes on which the point is beyond the box. Between two of
/// the box's planes those axes are the same, and the sum is a quadratic.
fn way_out(space: &Aabb, reach: f64, start: DVec3, course: DVec3) -> f64 {
    let [low, high] = [space.min, space.max].map(|corner| (corner - start) / course);
    let mut planes = [low.x, low.y, low.z, high.x, high.y, high.z, f64::INFINITY];
    planes.sort_unstable_by(f64::total_cmp);
    let mut gone = 0.0;
    for plane in planes {
        if plane > gone {
            let [here, within] =
                [gone, gone.midpoint(plane.min(gone + 1.0))].map(|it| start + course * it);
            let is_beyond = within.cmpne(space.closest_point(within));
            let gap = DVec3::select(is_beyond, here - space.closest_point(within), DVec3::ZERO);
            let rate = DVec3::select(is_beyond, course, DVec3::ZERO);
            let (a, b, c) = (rate.dot(rate), gap.dot(rate), gap.dot(gap) - reach * reach);
            let root = ((b * b - a * c).max(0.0).sqrt() - b) / a;
            if a > 0.0 && gone + root <= plane {
                return gone + root.max(0.0);
            }
            gone = plane;
        }
    }
    0.0
}
