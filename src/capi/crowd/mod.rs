//! A crowd as a whole: making, saving and stepping it.

mod fliers;
mod movers;
mod squads;

use std::ffi::c_void;
use std::mem::MaybeUninit;

use voxwing_runtime::crowd::{self as runtime, CrowdError, EventKind, FlierId};

use crate::arguments::{self, Growable, Names, fill, invalid, make, required};
use crate::navigation::Navigation;
use crate::space::{Converter, Vec3};
use crate::status::{Outcome, Status, guard};
use crate::threads::Pool;

/// Fliers that touch neither the level nor each other, for one thread at a time. Each is known by a
/// number that is never 0. A call that is refused leaves the crowd as it was.
pub struct Crowd {
    crowd: runtime::Crowd,
    space: Converter,
    pool: Option<Pool>,
    names: Names,
    /// The lists that it last lent.
    events: Vec<Event>,
    ids: Vec<u64>,
    corridor: Vec<Vec3>,
}

impl Crowd {
    fn new(mut crowd: runtime::Crowd, space: Converter) -> Self {
        crowd.set_parallel(false);
        let (events, ids, corridor) = Default::default();
        Self { crowd, space, pool: None, names: Names::default(), events, ids, corridor }
    }
}

/// What a crowd holds.
#[repr(C)]
pub struct CrowdInfo {
    pub struct_size: u32,
    pub flier_count: u32,
    /// 0 until the squads are spawned.
    pub squad_count: u32,
    pub mover_count: u32,
    /// The body that the squads take for the player, or 0.
    pub player: u64,
    /// The sum of its steps, in seconds.
    pub time: f64,
    /// How many searches it has begun.
    pub searches: u64,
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
unsafe impl Growable for CrowdInfo {}

fn refusal(error: CrowdError) -> Status {
    match error {
        CrowdError::Damaged => Status::ErrorFile.because(error),
        CrowdError::Waiting => Status::Waiting.because(error),
        _ => invalid(error),
    }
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
        Ok(Crowd::new(crowd, navigation.space))
    })
}

/// A second crowd that goes on exactly as the first would, with the same numbers for its fliers.
#[unsafe(no_mangle)]
pub extern "C" fn voxwing_crowd_clone(
    crowd: Option<&Crowd>,
    clone: Option<&mut MaybeUninit<*mut Crowd>>,
) -> Status {
    make(clone, "clone", || {
        required(crowd, "crowd").map(|it| Crowd::new(it.crowd.clone(), it.space))
    })
}

/// Frees it, and all that it has lent.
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

/// Caps the regions and cells that one step may expand in searching; at first 2,048. Fliers that are
/// not served wait, or fly on along their old paths.
#[unsafe(no_mangle)]
pub extern "C" fn voxwing_crowd_set_search_budget(crowd: Option<&mut Crowd>, cells: u32) -> Status {
    change(crowd, |crowd, _| {
        crowd.set_search_budget(cells);
        Ok(())
    })
}

/// Gives it threads for its steps; 0 means one for each core. At first it has 1, the caller's. These
/// are the only threads that outlive a call: they end when it is freed. The flight is the same.
#[unsafe(no_mangle)]
pub extern "C" fn voxwing_crowd_set_threads(crowd: Option<&mut Crowd>, threads: u32) -> Status {
    guard(|| {
        let Crowd { crowd, pool, .. } = required(crowd, "crowd")?;
        *pool = Pool::start(threads)?;
        crowd.set_parallel(pool.is_some());
        Ok(())
    })
}

/// Moves every flier on by `seconds`. The events belong to the crowd, and last until its next step.
/// `events` and `count` may be null.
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
        let Crowd { crowd, pool, events: kept, .. } = required(crowd, "crowd")?;
        let happened = match pool {
            Some(pool) => pool.run(move || crowd.step(seconds)),
            None => crowd.step(seconds),
        };
        let happened = happened.map_err(refusal)?;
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

/// Counts what it holds.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn voxwing_crowd_get_info(
    crowd: Option<&Crowd>,
    info: *mut CrowdInfo,
) -> Status {
    let answer = || {
        let crowd = &required(crowd, "crowd")?.crowd;
        Ok(CrowdInfo {
            struct_size: 0,
            flier_count: crowd.fliers().count() as u32,
            squad_count: crowd.squads().len() as u32,
            mover_count: crowd.movers().len() as u32,
            player: crowd.player().map_or(0, FlierId::to_bits),
            time: crowd.time(),
            searches: crowd.searches(),
        })
    };
    // SAFETY: the header's rules for pointers.
    guard(|| unsafe { fill(info, "info", answer) })
}
