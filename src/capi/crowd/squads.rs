//! The encounter that the designer made.

use std::ffi::c_char;

use voxwing_runtime::crowd::FlierId;

use super::{Crowd, change, refusal};
use crate::arguments::{self, Growable, fill, required};
use crate::navigation::item;
use crate::status::{Status, guard};

/// One of the level's squads, once it is spawned.
#[repr(C)]
pub struct Squad {
    pub struct_size: u32,
    /// How many are left. A flier's `squad` says which they are.
    pub member_count: u32,
    /// It lasts until the crowd is freed.
    pub name: *const c_char,
    /// The crowd's time when it took its order; -1 while it waits to.
    pub started_at: f64,
}

// SAFETY: it is numbers and a raw pointer, and ends in no padding.
unsafe impl Growable for Squad {}

/// Spawns all the level's squads, in order, as `voxwing simulate` does. Each holds until its start
/// comes. `player` is the body that they chase and wait for; with 0, the level's own is added after
/// them, if it has one. After `VOXWING_WAITING`, answer the requests and call it again.
#[unsafe(no_mangle)]
pub extern "C" fn voxwing_crowd_spawn_squads(crowd: Option<&mut Crowd>, player: u64) -> Status {
    let player = (player != 0).then(|| FlierId::from_bits(player));
    change(crowd, |crowd, _| crowd.spawn_squads(player).map_err(refusal))
}

/// Starts the squads of this name now, unless they have started.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn voxwing_crowd_trigger(
    crowd: Option<&mut Crowd>,
    name: *const c_char,
) -> Status {
    change(crowd, |crowd, _| {
        // SAFETY: the header's rules for pointers.
        let name = required(unsafe { arguments::text(name, "name") }?, "name")?;
        let missing = |_| Status::ErrorName.because(format_args!("no squad is called {name:?}"));
        crowd.trigger(name).map_err(missing)
    })
}

/// Describes a squad.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn voxwing_crowd_get_squad(
    crowd: Option<&Crowd>,
    index: u32,
    squad: *mut Squad,
) -> Status {
    let answer = || {
        let Crowd { crowd, names, .. } = required(crowd, "crowd")?;
        let squad = item(crowd.squads(), index, "squad")?;
        Ok(Squad {
            struct_size: 0,
            member_count: squad.members().len() as u32,
            started_at: squad.started_at().unwrap_or(-1.0),
            name: names.lend(squad.name()),
        })
    };
    // SAFETY: the header's rules for pointers.
    guard(|| unsafe { fill(squad, "squad", answer) })
}
