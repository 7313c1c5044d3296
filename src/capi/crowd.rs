//! Fliers.

use std::ffi::c_void;
use std::mem::MaybeUninit;

use voxwing_runtime::crowd::{self as runtime, CrowdError, EventKind, FlierId};
use voxwing_runtime::glam::DVec3;

use crate::arguments::{self, Growable, fill, invalid, make, required};
use crate::navigation::Navigation;
use crate::space::{Converter, Vec3};
use crate::status::{Outcome, Status, guard};

/// Fliers that touch neither the level nor each other, for one thread at a time. Each is known by a
/// number that is never 0. A call that is refused leaves the crowd as it was.
pub struct Crowd {
    crowd: runtime::Crowd,
    space: Converter,
    events: Vec<Event>,
}

/// The crowd moves it.
pub const VOXWING_BODY_FLIER: u32 = 0;
/// The game's physics moves it. Place it before each step; its velocity is then the one wanted.
pub const VOXWING_BODY_PHYSICS: u32 = 1;
/// It takes no orders, as the player does not. Fliers avoid it, and can chase or flee it.
pub const VOXWING_BODY_AVOIDED: u32 = 2;

/// What to add to a crowd. A flier has the radius and the limits of its agent.
#[repr(C)]
pub struct Spawn {
    pub struct_size: u32,
    /// One of the `VOXWING_BODY_` values.
    pub body: u32,
    pub agent: u32,
    /// Leave it 0.
    pub flags: u32,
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

/// A flier as it now is.
#[repr(C)]
pub struct Flier {
    pub struct_size: u32,
    /// How many points are left of its path, with its goal.
    pub corners: u32,
    pub position: Vec3,
    pub velocity: Vec3,
    /// Unit vectors through its nose and its top, banked into turns.
    pub forward: Vec3,
    pub up: Vec3,
}

/// It is at its goal, or among those gathered round it.
pub const VOXWING_EVENT_ARRIVED: u32 = 1;
/// No path leads to its goal, and it flies as near as it can; or its target was removed.
pub const VOXWING_EVENT_UNREACHABLE: u32 = 2;
/// It has begun to wait: for its turn, for a mover, or for another flier.
pub const VOXWING_EVENT_WAITING: u32 = 3;
/// Its path was cut or lost, and it has a new one.
pub const VOXWING_EVENT_REPLANNED: u32 = 4;
/// It was in blocked space and has been moved out, or a new wall has stopped it short.
pub const VOXWING_EVENT_PUSHED_OUT: u32 = 5;
/// A mover has hit it.
pub const VOXWING_EVENT_STRUCK: u32 = 6;

/// Something that happened in the last step.
#[repr(C)]
pub struct Event {
    pub flier: u64,
    /// One of the `VOXWING_EVENT_` values. Pass over any that you do not know.
    pub kind: u32,
}

// SAFETY: it is numbers, with no padding.
unsafe impl Growable for Spawn {}
// SAFETY: it is numbers and a raw pointer, with no padding.
unsafe impl Growable for Order {}
// SAFETY: it is numbers, with no padding.
unsafe impl Growable for Flier {}

fn refusal(error: CrowdError) -> Status {
    if error == CrowdError::Damaged { Status::ErrorFile.because(error) } else { invalid(error) }
}

fn unknown(field: &str, value: u32) -> Status {
    Status::ErrorUnsupported.because(format_args!("`{field}` is {value}, which this release lacks"))
}

/// The whole body of a function that changes a crowd.
fn change(
    crowd: Option<&mut Crowd>,
    body: impl FnOnce(&mut runtime::Crowd, Converter) -> Outcome,
) -> Status {
    guard(|| required(crowd, "crowd").and_then(|it| body(&mut it.crowd, it.space)))
}

/// Makes a crowd in the navigation as it now is, with its movers. It is empty if `saved` is null, and
/// otherwise goes on from those bytes of `voxwing_crowd_save`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn voxwing_crowd_new(
    navigation: Option<&Navigation>,
    saved: *const c_void,
    size: usize,
    crowd: Option<&mut MaybeUninit<*mut Crowd>>,
) -> Status {
    make(crowd, "crowd", || {
        let navigation = required(navigation, "navigation")?;
        // SAFETY: the header's rules for pointers.
        let bytes = unsafe { arguments::array(saved.cast::<u8>(), size, "saved") }?;
        let crowd = match saved.is_null() {
            true => runtime::Crowd::new(&navigation.read()),
            false => runtime::Crowd::from_bytes(bytes, &navigation.read()).map_err(refusal)?,
        };
        Ok(Crowd { crowd, space: navigation.space, events: Vec::new() })
    })
}

/// Frees it, and its last events.
#[unsafe(no_mangle)]
pub extern "C" fn voxwing_crowd_free(crowd: Option<Box<Crowd>>) {
    drop(crowd);
}

/// Sets `size` to that of the saved crowd, and writes it if `buffer` is not null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn voxwing_crowd_save(
    crowd: Option<&Crowd>,
    buffer: *mut c_void,
    capacity: usize,
    size: Option<&mut MaybeUninit<usize>>,
) -> Status {
    guard(|| {
        let bytes = required(crowd, "crowd")?.crowd.to_bytes();
        let size = *required(size, "size")?.write(bytes.len());
        if buffer.is_null() {
            return Ok(());
        }
        if capacity < size {
            return Err(Status::ErrorBuffer.because(format_args!("the crowd needs {size} bytes")));
        }
        // SAFETY: the header's rules for pointers, and the check above.
        unsafe { buffer.copy_from_nonoverlapping(bytes.as_ptr().cast(), size) };
        Ok(())
    })
}

/// Takes the navigation as it now is. Call it after a gate, a rebake or a join.
#[unsafe(no_mangle)]
pub extern "C" fn voxwing_crowd_set_navigation(
    crowd: Option<&mut Crowd>,
    navigation: Option<&Navigation>,
) -> Status {
    change(crowd, |crowd, _| {
        crowd.set_navigation(&required(navigation, "navigation")?.read()).map_err(refusal)
    })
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
        let spawn = match spawn.body {
            VOXWING_BODY_FLIER => runtime::Spawn::flier(agent, position),
            VOXWING_BODY_PHYSICS => runtime::Spawn::physics_body(agent, position),
            VOXWING_BODY_AVOIDED => {
                runtime::Spawn::avoided(space.length_in(spawn.radius), position)
            }
            other => return Err(unknown("spawn->body", other)),
        };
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

/// Moves every flier on by `seconds`, on this thread. The events belong to the crowd, and last until
/// its next step. `events` and `count` may be null.
#[unsafe(no_mangle)]
pub extern "C" fn voxwing_crowd_step(
    crowd: Option<&mut Crowd>,
    seconds: f64,
    events: Option<&mut MaybeUninit<*const Event>>,
    count: Option<&mut MaybeUninit<usize>>,
) -> Status {
    guard(|| {
        let events = events.map(|events| events.write(std::ptr::null()));
        let count = count.map(|count| count.write(0));
        let Crowd { crowd, events: kept, .. } = required(crowd, "crowd")?;
        let happened = crowd.step(seconds).map_err(refusal)?;
        kept.clear();
        kept.extend(happened.iter().filter_map(|event| {
            let kind = match event.kind {
                EventKind::Arrived => VOXWING_EVENT_ARRIVED,
                EventKind::Unreachable => VOXWING_EVENT_UNREACHABLE,
                EventKind::Waiting => VOXWING_EVENT_WAITING,
                EventKind::Replanned => VOXWING_EVENT_REPLANNED,
                EventKind::PushedOut => VOXWING_EVENT_PUSHED_OUT,
                EventKind::Struck => VOXWING_EVENT_STRUCK,
                _ => return None,
            };
            Some(Event { flier: event.flier.to_bits(), kind })
        }));
        events.into_iter().for_each(|events| *events = kept.as_ptr());
        count.into_iter().for_each(|count| *count = kept.len());
        Ok(())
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
        let direction =
            |axis: DVec3| space.point_out(flier.orientation() * axis * space.length_in(1.0));
        Ok(Flier {
            struct_size: 0,
            corners: flier.corridor().len() as u32,
            position: space.point_out(flier.position()),
            velocity: space.point_out(flier.velocity()),
            forward: direction(DVec3::NEG_Z),
            up: direction(DVec3::Y),
        })
    };
    // SAFETY: the header's rules for pointers.
    guard(|| unsafe { fill(state, "state", answer) })
}
