//! Obstacles whose motion is known for all time, which fliers time their way past.

use std::ffi::c_char;

use voxwing_runtime::crowd::{self as runtime, Track};
use voxwing_runtime::geometry::{Collider, Shape, Transform};
use voxwing_runtime::glam::DVec3;

use super::{Crowd, change, refusal};
use crate::arguments::{self, Growable, fill, known_flags, required};
use crate::navigation::item;
use crate::space::{Quat, Vec3};
use crate::status::{Status, guard};

/// It goes straight on from its track's last point to the first, and does not turn back.
pub const VOXWING_MOVER_LOOPED: u32 = 1;

/// A box that spins, runs along a track, or both, by the crowd's clock.
#[repr(C)]
pub struct Mover {
    pub struct_size: u32,
    /// Any of the `VOXWING_MOVER_` flags.
    pub flags: u32,
    /// May be null.
    pub name: *const c_char,
    /// These three give the box at rest.
    pub center: Vec3,
    pub size: Vec3,
    pub rotation: Quat,
    /// The point that it spins about.
    pub pivot: Vec3,
    /// Its axis times its degrees a second, in the sense in which your quaternions turn.
    pub spin: Vec3,
    /// It is shifted by each point's offset from the first, there and back. May be null.
    pub track: *const Vec3,
    /// The seconds for which it stands at each of those points. Null: none.
    pub waits: *const f64,
    pub point_count: usize,
    /// Along the track, in your units a second.
    pub speed: f64,
    /// How many seconds it has already run at time 0.
    pub ahead: f64,
}

/// A mover at the crowd's time.
#[repr(C)]
pub struct MoverState {
    pub struct_size: u32,
    /// It lasts until the crowd is freed.
    pub name: *const c_char,
    /// These three give its box.
    pub center: Vec3,
    pub size: Vec3,
    pub rotation: Quat,
    /// To pose its model, turn that from where it rests by `turn`, about the world's origin, and then
    /// move it by `shift`.
    pub turn: Quat,
    pub shift: Vec3,
}

// SAFETY: it is numbers and raw pointers, and ends in no padding.
unsafe impl Growable for Mover {}
// SAFETY: as for `Mover`.
unsafe impl Growable for MoverState {}

/// Adds a mover of the game's own, with the next index. A flier that is in its way gets out if it can.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn voxwing_crowd_add_mover(
    crowd: Option<&mut Crowd>,
    mover: *const Mover,
) -> Status {
    change(crowd, |crowd, space| {
        // SAFETY: the header's rules for pointers.
        let (mover, name, points, waits) = unsafe {
            let mover = arguments::read(mover, "mover")?;
            let name = arguments::text(mover.name, "mover->name")?.unwrap_or_default();
            let points = arguments::array(mover.track, mover.point_count, "mover->track")?;
            let wait_count = if mover.waits.is_null() { 0 } else { points.len() };
            let waits = arguments::array(mover.waits, wait_count, "mover->waits")?;
            (mover, name, points, waits)
        };
        let is_looped = known_flags(mover.flags, VOXWING_MOVER_LOOPED)? != 0;
        let (position, rotation) =
            (space.point_in(mover.center), space.rotation_in(mover.rotation));
        let rest = Transform { position, rotation, scale: DVec3::ONE };
        let collider = Collider::new(Shape::Box { size: space.size_in(mover.size) }, rest);
        let mut made = runtime::Mover::new(name, &collider)
            .spinning(space.point_in(mover.pivot), space.axis_in(mover.spin));
        if !points.is_empty() {
            let points = points.iter().map(|&point| space.point_in(point));
            let track = Track::new(points, space.length_in(mover.speed));
            let track = track.waiting(waits.iter().copied()).ahead_by(mover.ahead);
            made = made.along(if is_looped { track.looped() } else { track });
        }
        crowd.set_movers([crowd.movers(), &[made]].concat()).map_err(refusal)
    })
}

/// Removes a mover, the level's or the game's. Those after it move down by one.
#[unsafe(no_mangle)]
pub extern "C" fn voxwing_crowd_remove_mover(crowd: Option<&mut Crowd>, index: u32) -> Status {
    change(crowd, |crowd, _| {
        let mut movers = crowd.movers().to_vec();
        item(&movers, index, "mover")?;
        movers.remove(index as usize);
        crowd.set_movers(movers).map_err(refusal)
    })
}

/// Describes a mover. The level's come first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn voxwing_crowd_get_mover(
    crowd: Option<&Crowd>,
    index: u32,
    state: *mut MoverState,
) -> Status {
    let answer = || {
        let Crowd { crowd, space, names, .. } = required(crowd, "crowd")?;
        let mover = item(crowd.movers(), index, "mover")?;
        let now = mover.box_at(crowd.time());
        let motion = mover.carry(Transform::IDENTITY, crowd.time());
        Ok(MoverState {
            struct_size: 0,
            name: names.lend(mover.name()),
            center: space.point_out(now.position),
            size: space.size_out(now.scale),
            rotation: space.rotation_out(now.rotation),
            turn: space.rotation_out(motion.rotation),
            shift: space.point_out(motion.position),
        })
    };
    // SAFETY: the header's rules for pointers.
    guard(|| unsafe { fill(state, "state", answer) })
}
