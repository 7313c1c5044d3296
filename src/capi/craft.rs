//! How an agent flies: the limits that it must obey, and the taste that it follows where it can.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use voxwing_runtime as runtime;

use crate::arguments::{self, Growable, fill, invalid, known_flags, required};
use crate::navigation::{Navigation, item};
use crate::space::{Converter, Vec3};
use crate::status::{Outcome, Status, guard};

/// It can neither climb nor dive, whatever `max_climb` says.
pub const VOXWING_LIMITS_LEVEL_FLIGHT: u32 = 1;

/// How an agent may move. With a turning radius, a climb limit or a least speed it is a craft, whose
/// paths are curves that obey them.
#[repr(C)]
pub struct Limits {
    pub struct_size: u32,
    /// Any of the `VOXWING_LIMITS_` flags.
    pub flags: u32,
    /// The most, in your units a second. 0: 8 metres.
    pub speed: f64,
    /// The most, in your units a second squared. 0: 10 metres.
    pub acceleration: f64,
    /// How fast its nose may swing, in degrees a second. 0: 180.
    pub turn_rate: f64,
    /// 0: it can hover.
    pub min_speed: f64,
    /// 0: it can turn on the spot.
    pub turn_radius: f64,
    /// Its steepest climb or dive, in degrees. 0: 90, which is no limit.
    pub max_climb: f64,
}

/// What an agent prefers. No path is refused for it.
#[repr(C)]
pub struct Taste {
    pub struct_size: u32,
    /// Leave it 0.
    pub flags: u32,
    /// The band of height above what is straight below. Both 0: any height.
    pub least_height: f64,
    pub most_height: f64,
    /// The room that it likes between its own surface and the walls.
    pub clearance: f64,
    /// How far it would fly level to save climbing by one unit; at most 1,000.
    pub climb_cost: f64,
}

// SAFETY: it is numbers, with no padding.
unsafe impl Growable for Limits {}
// SAFETY: it is numbers, with no padding.
unsafe impl Growable for Taste {}

/// Describes how an agent flies. Either of `limits` and `taste` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn voxwing_get_craft(
    navigation: Option<&Navigation>,
    agent: u32,
    limits: *mut Limits,
    taste: *mut Taste,
) -> Status {
    guard(|| {
        let navigation = required(navigation, "navigation")?;
        let (space, baked) = (navigation.space, navigation.read_for(agent)?);
        let (manifest, agent) = (baked.manifest(), agent as usize);
        if !limits.is_null() {
            // SAFETY: the header's rules for pointers.
            unsafe {
                fill(limits, "limits", || Ok(limits_out(manifest.limits_of(agent), &space)))
            }?;
        }
        if !taste.is_null() {
            // SAFETY: the same.
            unsafe { fill(taste, "taste", || Ok(taste_out(manifest.taste_of(agent), &space))) }?;
        }
        Ok(())
    })
}

/// The directions in which a craft is to leave a route's start and reach its goal: unit vectors, or
/// all zero where any will do.
#[unsafe(no_mangle)]
pub extern "C" fn voxwing_get_route_headings(
    navigation: Option<&Navigation>,
    route: u32,
    from_heading: Option<&mut MaybeUninit<Vec3>>,
    to_heading: Option<&mut MaybeUninit<Vec3>>,
) -> Status {
    guard(|| {
        let navigation = required(navigation, "navigation")?;
        let ends = [required(from_heading, "from_heading")?, required(to_heading, "to_heading")?];
        let baked = navigation.read();
        let name = &item(&baked.manifest().routes, route, "route")?.name;
        let headings = baked.manifest().headings.get(name).copied().unwrap_or_default();
        for (end, heading) in ends.into_iter().zip(headings) {
            end.write(navigation.space.direction_out(heading.unwrap_or_default()));
        }
        Ok(())
    })
}

/// Sets `applies` to 1 if an agent must heed a zone, and to 0 if the zone is for others only.
#[unsafe(no_mangle)]
pub extern "C" fn voxwing_zone_applies(
    navigation: Option<&Navigation>,
    zone: u32,
    agent: u32,
    applies: Option<&mut MaybeUninit<u32>>,
) -> Status {
    guard(|| {
        let baked = required(navigation, "navigation")?.read_for(agent)?;
        let answer = baked.zone_applies(item(baked.zones(), zone, "zone")?, agent as usize);
        required(applies, "applies")?.write(answer.into());
        Ok(())
    })
}

/// Sets the cost, from 0.01 to 1,000, of every cost zone with this name. Nothing is baked again. For
/// queries with costs of their own, as under Detour's filters, set them in a clone.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn voxwing_set_zone_cost(
    navigation: *mut Navigation,
    name: *const c_char,
    cost: f64,
) -> Status {
    guard(|| {
        // SAFETY: the header's rules for pointers.
        let (navigation, name) = unsafe { (navigation.as_ref(), arguments::text(name, "name")?) };
        let (navigation, name) = (required(navigation, "navigation")?, required(name, "name")?);
        if !(0.01..=1e3).contains(&cost) {
            return Err(invalid(format_args!("`cost` is {cost}; use 0.01 to 1,000")));
        }
        let mut baked = navigation.write();
        if !baked.set_zone_cost(name, cost) {
            let reason = format_args!("there is no cost zone called {name:?}");
            return Err(Status::ErrorName.because(reason));
        }
        Ok(())
    })
}

/// `None` for a null pointer.
///
/// # Safety
/// The header's rules for pointers.
pub(crate) unsafe fn limits_in(
    theirs: *const Limits,
    space: &Converter,
) -> Outcome<Option<runtime::Limits>> {
    // SAFETY: the caller's promise.
    let Some(theirs) = (unsafe { arguments::read_optional(theirs, "limits") })? else {
        return Ok(None);
    };
    let mut limits = runtime::Limits::default();
    for (ours, given) in [
        (&mut limits.speed, space.length_in(theirs.speed)),
        (&mut limits.acceleration, space.length_in(theirs.acceleration)),
        (&mut limits.turn_rate, theirs.turn_rate),
        (&mut limits.min_speed, space.length_in(theirs.min_speed)),
        (&mut limits.turn_radius, space.length_in(theirs.turn_radius)),
        (&mut limits.max_climb, theirs.max_climb),
    ] {
        if given != 0.0 {
            *ours = given;
        }
    }
    if known_flags(theirs.flags, VOXWING_LIMITS_LEVEL_FLIGHT)? != 0 {
        limits.max_climb = 0.0;
    }
    limits.check().map_err(invalid)?;
    Ok(Some(limits))
}

/// `None` for a null pointer.
///
/// # Safety
/// The header's rules for pointers.
pub(crate) unsafe fn taste_in(
    theirs: *const Taste,
    space: &Converter,
) -> Outcome<Option<runtime::Taste>> {
    // SAFETY: the caller's promise.
    let Some(theirs) = (unsafe { arguments::read_optional(theirs, "taste") })? else {
        return Ok(None);
    };
    known_flags(theirs.flags, 0)?;
    let band = [theirs.least_height, theirs.most_height].map(|height| space.length_in(height));
    let mut taste = runtime::Taste::default();
    taste.height = (band != [0.0; 2]).then_some(band);
    taste.clearance = space.length_in(theirs.clearance);
    taste.climb_cost = theirs.climb_cost;
    taste.check().map_err(invalid)?;
    Ok(Some(taste))
}

fn limits_out(limits: runtime::Limits, space: &Converter) -> Limits {
    Limits {
        struct_size: 0,
        flags: if limits.max_climb == 0.0 { VOXWING_LIMITS_LEVEL_FLIGHT } else { 0 },
        speed: space.length_out(limits.speed),
        acceleration: space.length_out(limits.acceleration),
        turn_rate: limits.turn_rate,
        min_speed: space.length_out(limits.min_speed),
        turn_radius: space.length_out(limits.turn_radius),
        max_climb: limits.max_climb,
    }
}

fn taste_out(taste: runtime::Taste, space: &Converter) -> Taste {
    let [least_height, most_height] =
        taste.height.unwrap_or_default().map(|it| space.length_out(it));
    let (clearance, climb_cost) = (space.length_out(taste.clearance), taste.climb_cost);
    Taste { struct_size: 0, flags: 0, least_height, most_height, clearance, climb_cost }
}
