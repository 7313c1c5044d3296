//! One flier: adding it, ordering it and reading it.

use std::mem::MaybeUninit;

use voxwing_runtime::crowd::{self as runtime, FlierId};
use voxwing_runtime::glam::DVec3;

use super::{Crowd, change, refusal};
use crate::arguments::{self, Growable, fill, lend_list, required};
use crate::craft::{Limits, limits_in};
use crate::space::Vec3;
use crate::status::{Status, guard};

/// The crowd moves it.
pub const VOXWING_BODY_FLIER: u32 = 0;
/// The game's physics moves it. Place it before each step; its velocity is then the one wanted.
pub const VOXWING_BODY_PHYSICS: u32 = 1;
/// It takes no orders, as the player does not. Fliers avoid it, and can chase or flee it.
pub const VOXWING_BODY_AVOIDED: u32 = 2;

/// What to add to a crowd. A flier has the radius of its agent.
#[repr(C)]
pub struct Spawn {
    pub struct_size: u32,
    /// One of the `VOXWING_BODY_` values.
    pub body: u32,
    pub agent: u32,
    /// Leave it 0.
    pub flags: u32,
    /// Null: the agent's.
    pub limits: *const Limits,
    pub position: Vec3,
    /// Of a body that is only avoided.
    pub radius: f64,
}

/// Stop, and stay there.
pub const VOXWING_ORDER_HOLD: u32 = 0;
/// Fly to `point`.
pub const VOXWING_ORDER_GO_TO: u32 = 1;
/// Fly by each of `points`, and stay at the last.
pub const VOXWING_ORDER_FOLLOW: u32 = 2;
/// Fly by each of `points`, round and round.
pub const VOXWING_ORDER_PATROL: u32 = 3;
/// Stay within `distance` of `target`.
pub const VOXWING_ORDER_CHASE: u32 = 4;
/// Stay `distance` away from `target`.
pub const VOXWING_ORDER_FLEE: u32 = 5;
/// Fly between random points within `distance` of `point`.
pub const VOXWING_ORDER_WANDER: u32 = 6;
/// Keep `point.x` to the right of `target`, `point.y` above it and `point.z` behind it.
pub const VOXWING_ORDER_FORMATION: u32 = 7;

/// What a flier is to do.
#[repr(C)]
pub struct Order {
    pub struct_size: u32,
    /// One of the `VOXWING_ORDER_` values, which says what other fields count.
    pub kind: u32,
    pub target: u64,
    pub point: Vec3,
    pub distance: f64,
    pub points: *const Vec3,
    pub point_count: usize,
}

/// It has reached the goal of its order, or it holds.
pub const VOXWING_FLIER_ARRIVED: u32 = 1;
/// No path leads to its goal.
pub const VOXWING_FLIER_CUT_OFF: u32 = 2;
/// Other fliers or a mover keep it from its way.
pub const VOXWING_FLIER_HELD_UP: u32 = 4;

/// A flier as it now is.
#[repr(C)]
pub struct Flier {
    pub struct_size: u32,
    /// Any of the `VOXWING_FLIER_` flags.
    pub flags: u32,
    /// -1 if it is only avoided.
    pub agent: i32,
    /// -1 if it is in none.
    pub squad: i32,
    pub position: Vec3,
    pub velocity: Vec3,
    /// Unit vectors through its nose and its top, banked into turns.
    pub forward: Vec3,
    pub up: Vec3,
    pub radius: f64,
    /// How many points of its route it has flown by, counting every round of a patrol.
    pub points_passed: u64,
}

/// Nothing holds it up.
pub const VOXWING_WAIT_NONE: u32 = 0;
/// Its squad has not started.
pub const VOXWING_WAIT_START: u32 = 1;
/// It has no path yet.
pub const VOXWING_WAIT_PATH: u32 = 2;
/// Its turn at a place where two cannot pass.
pub const VOXWING_WAIT_TURN: u32 = 3;
/// A gap in the motion of the mover whose index is `other`.
pub const VOXWING_WAIT_MOVER: u32 = 4;
/// The body `other`, which it makes way for or is stuck behind.
pub const VOXWING_WAIT_FLIER: u32 = 5;

// SAFETY: it is numbers and a raw pointer, and ends in no padding.
unsafe impl Growable for Spawn {}
// SAFETY: it is numbers and a raw pointer, with no padding.
unsafe impl Growable for Order {}
// SAFETY: it is numbers, with no padding.
unsafe impl Growable for Flier {}

fn unknown(field: &str, value: u32) -> Status {
    Status::ErrorUnsupported.because(format_args!("`{field}` is {value}, which this release lacks"))
}

/// Adds a body at rest.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn voxwing_crowd_add(
    crowd: Option<&mut Crowd>,
    spawn: *const Spawn,
    flier: Option<&mut MaybeUninit<u64>>,
) -> Status {
    change(crowd, |crowd, space| {
        let flier = required(flier, "flier")?.write(0);
        // SAFETY: the header's rules for pointers.
        let spawn = unsafe { arguments::read(spawn, "spawn") }?;
        arguments::known_flags(spawn.flags, 0)?;
        let (agent, position) = (spawn.agent as usize, space.point_in(spawn.position));
        // SAFETY: the same.
        let limits = unsafe { limits_in(spawn.limits, &space) }?;
        let spawn = match spawn.body {
            VOXWING_BODY_FLIER => runtime::Spawn::flier(agent, position),
            VOXWING_BODY_PHYSICS => runtime::Spawn::physics_body(agent, position),
            VOXWING_BODY_AVOIDED => {
                runtime::Spawn::avoided(space.length_in(spawn.radius), position)
            }
            other => return Err(unknown("spawn->body", other)),
        };
        let spawn = limits.map_or(spawn, |limits| spawn.with_limits(limits));
        *flier = crowd.add(spawn).map_err(refusal)?.to_bits();
        Ok(())
    })
}

/// Removes a body. Those that chase, flee or follow it will hold.
#[unsafe(no_mangle)]
pub extern "C" fn voxwing_crowd_remove(crowd: Option<&mut Crowd>, flier: u64) -> Status {
    change(crowd, |crowd, _| crowd.remove(FlierId::from_bits(flier)).map_err(refusal))
}

/// Replaces a flier's order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn voxwing_crowd_order(
    crowd: Option<&mut Crowd>,
    flier: u64,
    order: *const Order,
) -> Status {
    change(crowd, |crowd, space| {
        // SAFETY: the header's rules for pointers.
        let order = unsafe { arguments::read(order, "order") }?;
        // SAFETY: the header's rules for pointers.
        let points = unsafe { arguments::array(order.points, order.point_count, "order->points") }?;
        let route = points.iter().map(|&point| space.point_in(point));
        let (point, distance) = (space.point_in(order.point), space.length_in(order.distance));
        let target = FlierId::from_bits(order.target);
        let offset = DVec3::from(order.point) * space.length_in(1.0);
        let order = match order.kind {
            VOXWING_ORDER_HOLD => runtime::Order::Hold,
            VOXWING_ORDER_GO_TO => runtime::Order::GoTo(point),
            VOXWING_ORDER_FOLLOW => runtime::Order::Follow(route.collect()),
            VOXWING_ORDER_PATROL => runtime::Order::Patrol(route.collect()),
            VOXWING_ORDER_CHASE => runtime::Order::Chase { target, distance },
            VOXWING_ORDER_FLEE => runtime::Order::Flee { threat: target, distance },
            VOXWING_ORDER_WANDER => runtime::Order::Wander { center: point, radius: distance },
            VOXWING_ORDER_FORMATION => runtime::Order::Formation { leader: target, offset },
            other => return Err(unknown("order->kind", other)),
        };
        crowd.order(FlierId::from_bits(flier), order).map_err(refusal)
    })
}

/// Changes how a flier may move. One that is too fast for the new limits is slowed at once.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn voxwing_crowd_set_limits(
    crowd: Option<&mut Crowd>,
    flier: u64,
    limits: *const Limits,
) -> Status {
    change(crowd, |crowd, space| {
        // SAFETY: the header's rules for pointers.
        let limits = required(unsafe { limits_in(limits, &space) }?, "limits")?;
        crowd.set_limits(FlierId::from_bits(flier), limits).map_err(refusal)
    })
}

/// Says where a body really is, and how it moves: after physics, a push or a teleport.
#[unsafe(no_mangle)]
pub extern "C" fn voxwing_crowd_place(
    crowd: Option<&mut Crowd>,
    flier: u64,
    position: Option<&Vec3>,
    velocity: Option<&Vec3>,
) -> Status {
    change(crowd, |crowd, space| {
        let position = space.point_in(*required(position, "position")?);
        let velocity = space.point_in(*required(velocity, "velocity")?);
        crowd.place(FlierId::from_bits(flier), position, velocity).map_err(refusal)
    })
}

/// The number of every body: in the order in which they were added, if none has been removed. The
/// list belongs to the crowd, and lasts until this is next called.
#[unsafe(no_mangle)]
pub extern "C" fn voxwing_crowd_fliers(
    crowd: Option<&mut Crowd>,
    fliers: Option<&mut MaybeUninit<*const u64>>,
    count: Option<&mut MaybeUninit<usize>>,
) -> Status {
    lend_list((fliers, "fliers"), count, || {
        let Crowd { crowd, ids, .. } = required(crowd, "crowd")?;
        ids.clear();
        ids.extend(crowd.fliers().map(|(id, _)| id.to_bits()));
        Ok(ids)
    })
}

/// Reads one body.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn voxwing_crowd_flier(
    crowd: Option<&Crowd>,
    flier: u64,
    state: *mut Flier,
) -> Status {
    let answer = || {
        let Crowd { crowd, space, .. } = required(crowd, "crowd")?;
        let flier = crowd.flier(FlierId::from_bits(flier)).map_err(refusal)?;
        let index = |index: Option<usize>| index.map_or(-1, |index| index as i32);
        Ok(Flier {
            struct_size: 0,
            flags: u32::from(flier.has_arrived()) * VOXWING_FLIER_ARRIVED
                + u32::from(flier.is_cut_off()) * VOXWING_FLIER_CUT_OFF
                + u32::from(flier.is_held_up()) * VOXWING_FLIER_HELD_UP,
            agent: index(flier.agent()),
            squad: index(flier.squad()),
            position: space.point_out(flier.position()),
            velocity: space.point_out(flier.velocity()),
            forward: space.direction_out(flier.orientation() * DVec3::NEG_Z),
            up: space.direction_out(flier.orientation() * DVec3::Y),
            radius: space.length_out(flier.radius()),
            points_passed: flier.points_passed(),
        })
    };
    // SAFETY: the header's rules for pointers.
    guard(|| unsafe { fill(state, "state", answer) })
}

/// The corners that a flier has yet to pass, and then its goal; none until it has a path. They belong
/// to the crowd, and last until this is next called.
#[unsafe(no_mangle)]
pub extern "C" fn voxwing_crowd_corridor(
    crowd: Option<&mut Crowd>,
    flier: u64,
    points: Option<&mut MaybeUninit<*const Vec3>>,
    count: Option<&mut MaybeUninit<usize>>,
) -> Status {
    lend_list((points, "points"), count, || {
        let Crowd { crowd, space, corridor, .. } = required(crowd, "crowd")?;
        let flier = crowd.flier(FlierId::from_bits(flier)).map_err(refusal)?;
        corridor.clear();
        corridor.extend(flier.corridor().iter().map(|&point| space.point_out(point)));
        Ok(corridor)
    })
}

/// Sets `kind` to the `VOXWING_WAIT_` that holds a flier up. This may look at every body: to ask of them
/// all, use `VOXWING_FLIER_HELD_UP`.
#[unsafe(no_mangle)]
pub extern "C" fn voxwing_crowd_waits_for(
    crowd: Option<&Crowd>,
    flier: u64,
    kind: Option<&mut MaybeUninit<u32>>,
    other: Option<&mut MaybeUninit<u64>>,
) -> Status {
    guard(|| {
        let (kind, other) = (required(kind, "kind")?.write(0), required(other, "other")?.write(0));
        let wait = required(crowd, "crowd")?.crowd.waits_for(FlierId::from_bits(flier));
        (*kind, *other) = match wait.map_err(refusal)? {
            Some(runtime::Wait::Start) => (VOXWING_WAIT_START, 0),
            Some(runtime::Wait::Path) => (VOXWING_WAIT_PATH, 0),
            Some(runtime::Wait::Turn { .. }) => (VOXWING_WAIT_TURN, 0),
            Some(runtime::Wait::Mover(index)) => (VOXWING_WAIT_MOVER, index as u64),
            Some(runtime::Wait::Flier(id)) => (VOXWING_WAIT_FLIER, id.to_bits()),
            _ => (VOXWING_WAIT_NONE, 0),
        };
        Ok(())
    })
}
