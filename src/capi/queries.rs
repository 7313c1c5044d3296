//! The queries that search nothing, and so need no searcher.

use std::mem::MaybeUninit;

use voxwing_runtime as runtime;

use crate::arguments::{invalid, required};
use crate::navigation::Navigation;
use crate::space::{Converter, Vec3};
use crate::status::{Outcome, Status, guard};

/// What is at a point, for one agent.
#[repr(i32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    /// In no volume.
    Outside = 0,
    /// In or on a blocked voxel.
    Blocked = 1,
    /// Clear of geometry, but in a shut zone, or in space that the designer dropped.
    Forbidden = 2,
    /// The agent can be there.
    Free = 3,
    /// In a tile of a streamed file that has not come, or cannot be had.
    Unknown = 4,
}

/// Whether an agent can be at a point.
#[unsafe(no_mangle)]
pub extern "C" fn voxwing_locate(
    navigation: Option<&Navigation>,
    agent: u32,
    point: Vec3,
    place: Option<&mut MaybeUninit<Place>>,
) -> Status {
    guard(|| {
        let (navigation, place) = (required(navigation, "navigation")?, required(place, "place")?);
        let point = navigation.space.point_in(point);
        place.write(match navigation.read_for(agent)?.locate(agent as usize, point) {
            runtime::Place::Outside => Place::Outside,
            runtime::Place::Blocked => Place::Blocked,
            runtime::Place::Free => Place::Free,
            runtime::Place::Unknown => Place::Unknown,
            _ => Place::Forbidden,
        });
        Ok(())
    })
}

/// The island of a point, or `VOXWING_NO_POINT` if that is not free. A path joins two points just
/// when they have the same island. The largest is 0. Gates and bakes change the numbers.
#[unsafe(no_mangle)]
pub extern "C" fn voxwing_island_at(
    navigation: Option<&Navigation>,
    agent: u32,
    point: Vec3,
    island: Option<&mut MaybeUninit<u32>>,
) -> Status {
    guard(|| {
        let (navigation, island) =
            (required(navigation, "navigation")?, required(island, "island")?);
        let point = navigation.space.point_in(point);
        let found = navigation.read_for(agent)?.island_at(agent as usize, point);
        island.write(found.ok_or_else(|| Status::NoPoint.because("the point is not free"))?);
        Ok(())
    })
}

/// `VOXWING_OK` if a path joins two points, or else `VOXWING_UNREACHABLE`. Nothing is searched.
#[unsafe(no_mangle)]
pub extern "C" fn voxwing_check_reachable(
    navigation: Option<&Navigation>,
    agent: u32,
    from: Vec3,
    to: Vec3,
) -> Status {
    guard(|| {
        let navigation = required(navigation, "navigation")?;
        let [from, to] = [from, to].map(|point| navigation.space.point_in(point));
        if navigation.read_for(agent)?.is_reachable(agent as usize, from, to) {
            return Ok(());
        }
        Err(Status::Unreachable.because(runtime::PathError::Unreachable))
    })
}

/// The point itself if it is free, or else the nearest that is; `VOXWING_NO_POINT` if none is within
/// `max_distance`. Voxels do not tell which side of a thin wall a point was on, so keep that small.
#[unsafe(no_mangle)]
pub extern "C" fn voxwing_nearest_free(
    navigation: Option<&Navigation>,
    agent: u32,
    point: Vec3,
    max_distance: f64,
    nearest: Option<&mut MaybeUninit<Vec3>>,
) -> Status {
    guard(|| {
        let (navigation, nearest) =
            (required(navigation, "navigation")?, required(nearest, "nearest")?);
        let (space, baked) = (navigation.space, navigation.read_for(agent)?);
        let found = baked.nearest_free(
            agent as usize,
            space.point_in(point),
            space.length_in(max_distance),
        );
        let found = found.ok_or_else(|| Status::NoPoint.because("no free point is near enough"))?;
        nearest.write(space.point_out_or(found, point));
        Ok(())
    })
}

/// Flies straight at `to`. `VOXWING_OK` if the agent gets there; `VOXWING_HIT` if it touches a
/// blocked voxel, a shut zone or the edge of the volumes. Either way `stop` is where it ends, unless
/// `stop` is null.
#[unsafe(no_mangle)]
pub extern "C" fn voxwing_raycast(
    navigation: Option<&Navigation>,
    agent: u32,
    from: Vec3,
    to: Vec3,
    stop: Option<&mut MaybeUninit<Vec3>>,
) -> Status {
    guard(|| {
        let navigation = required(navigation, "navigation")?;
        let (space, baked) = (navigation.space, navigation.read_for(agent)?);
        let hit = baked.raycast(agent as usize, space.point_in(from), space.point_in(to));
        if let Some(stop) = stop {
            stop.write(hit.map_or(to, |hit| space.point_out_or(hit, from)));
        }
        hit.map_or(Ok(()), |_| Err(Status::Hit.because("the straight line is not clear")))
    })
}

/// A random point that can be reached from `from`, or `VOXWING_NO_POINT` if that is not free. Every
/// part of the space is as likely as any other, and the same `seed` gives the same point.
#[unsafe(no_mangle)]
pub extern "C" fn voxwing_random_reachable(
    navigation: Option<&Navigation>,
    agent: u32,
    from: Vec3,
    seed: u64,
    point: Option<&mut MaybeUninit<Vec3>>,
) -> Status {
    guard(|| {
        let (navigation, point) = (required(navigation, "navigation")?, required(point, "point")?);
        let (space, baked) = (navigation.space, navigation.read_for(agent)?);
        let found = baked.random_reachable(agent as usize, space.point_in(from), seed);
        let found = found.ok_or_else(|| Status::NoPoint.because("the start is not free"))?;
        point.write(space.point_out(found));
        Ok(())
    })
}

/// As `voxwing_random_reachable`, within `radius` of `from` in a straight line. The way there may be
/// longer.
#[unsafe(no_mangle)]
pub extern "C" fn voxwing_random_reachable_within(
    navigation: Option<&Navigation>,
    agent: u32,
    from: Vec3,
    radius: f64,
    seed: u64,
    point: Option<&mut MaybeUninit<Vec3>>,
) -> Status {
    guard(|| {
        let (navigation, point) = (required(navigation, "navigation")?, required(point, "point")?);
        let (space, baked) = (navigation.space, navigation.read_for(agent)?);
        let radius = reach_in(radius, "radius", &space)?;
        let found =
            baked.random_reachable_within(agent as usize, space.point_in(from), radius, seed);
        let found = found.ok_or_else(|| Status::NoPoint.because("the start is not free"))?;
        point.write(space.point_out(found));
        Ok(())
    })
}

/// The nearest geometry or shut gate, whatever the agents' radii; `VOXWING_NO_POINT` if none is within
/// `max_distance`, or the point is outside the volumes. `distance` is never too long, and at most two
/// voxels too short. `direction` is a unit vector toward it, or zero deep in a wall, and may be null.
#[unsafe(no_mangle)]
pub extern "C" fn voxwing_nearest_wall(
    navigation: Option<&Navigation>,
    point: Vec3,
    max_distance: f64,
    distance: Option<&mut MaybeUninit<f64>>,
    direction: Option<&mut MaybeUninit<Vec3>>,
) -> Status {
    guard(|| {
        let (navigation, distance) =
            (required(navigation, "navigation")?, required(distance, "distance")?);
        let space = navigation.space;
        let reach = reach_in(max_distance, "max_distance", &space)?;
        let wall = navigation.read().nearest_wall(space.point_in(point), reach);
        let wall = wall.ok_or_else(|| Status::NoPoint.because("no wall is near enough"))?;
        distance.write(space.length_out(wall.distance));
        if let Some(direction) = direction {
            direction.write(space.direction_out(wall.direction));
        }
        Ok(())
    })
}

/// Line of sight, which no agent's radius fattens. `VOXWING_OK` if it is clear; `VOXWING_HIT` if it meets
/// geometry or a shut gate, as one that passes within two voxels may. Either way `stop` is where it ends,
/// unless `stop` is null.
#[unsafe(no_mangle)]
pub extern "C" fn voxwing_first_wall(
    navigation: Option<&Navigation>,
    from: Vec3,
    to: Vec3,
    stop: Option<&mut MaybeUninit<Vec3>>,
) -> Status {
    guard(|| {
        let navigation = required(navigation, "navigation")?;
        let space = navigation.space;
        let hit = navigation.read().first_wall(space.point_in(from), space.point_in(to));
        if let Some(stop) = stop {
            stop.write(hit.map_or(to, |hit| space.point_out_or(hit, from)));
        }
        hit.map_or(Ok(()), |_| Err(Status::Hit.because("a wall is in the way")))
    })
}

/// A reach may be infinite, for "any".
fn reach_in(length: f64, name: &str, space: &Converter) -> Outcome<f64> {
    if length >= 0.0 {
        return Ok(space.length_in(length).min(1e12));
    }
    Err(invalid(format_args!("`{name}` is {length}; use 0 or more")))
}
