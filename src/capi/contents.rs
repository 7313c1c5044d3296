//! What a bake holds: its agents, volumes, zones and routes.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use voxwing_runtime::svo::Grid;
use voxwing_runtime::{self as runtime, Effect, Resolution};

use crate::arguments::{self, Growable, fill, required};
use crate::navigation::{Navigation, item};
use crate::space::{Converter, Quat, Space, Vec3};
use crate::status::{Outcome, Status, guard};

/// How much a navigation holds. Each kind of thing is numbered from 0.
#[repr(C)]
pub struct Info {
    pub struct_size: u32,
    pub agent_count: u32,
    pub volume_count: u32,
    pub zone_count: u32,
    pub route_count: u32,
    /// Always 0.
    pub reserved: u32,
    pub memory_bytes: u64,
    /// The space of the numbers in the files from which the level was made, which need not be
    /// your engine's: Unity's and Unreal's exporters convert to the file's own space. To line the
    /// bake up with your world, load with your engine's `VOXWING_PRESET_`.
    pub source_space: Space,
}

/// Something that flies, taken to be a ball.
#[repr(C)]
pub struct Agent {
    pub struct_size: u32,
    pub name: *const c_char,
    /// How far its paths keep from all geometry.
    pub radius: f64,
}

/// A box in which agents may fly.
#[repr(C)]
pub struct Volume {
    pub struct_size: u32,
    pub name: *const c_char,
    pub center: Vec3,
    /// Along its own axes.
    pub size: Vec3,
    /// About the centre.
    pub rotation: Quat,
    /// The side of a voxel: at least 1/131,072 of the longest side.
    pub voxel_size: f64,
}

/// No part of an agent may enter.
pub const VOXWING_ZONE_NO_FLY: u32 = 0;
/// Distance flown inside is multiplied by the zone's `cost`.
pub const VOXWING_ZONE_COST: u32 = 1;
/// A gate that lets agents pass.
pub const VOXWING_ZONE_OPEN_GATE: u32 = 2;
/// A gate that is a no-fly zone until it is opened.
pub const VOXWING_ZONE_SHUT_GATE: u32 = 3;

/// A box with a rule for flight.
#[repr(C)]
pub struct Zone {
    pub struct_size: u32,
    /// A `VOXWING_ZONE_`.
    pub kind: u32,
    pub name: *const c_char,
    pub center: Vec3,
    /// Along its own axes.
    pub size: Vec3,
    /// About the centre.
    pub rotation: Quat,
    /// For `VOXWING_ZONE_COST`, from 0.01 to 1,000. Otherwise unused.
    pub cost: f64,
}

/// A flight that the designer named. Fly them when the game starts, to check that the bake lines up.
#[repr(C)]
pub struct Route {
    pub struct_size: u32,
    pub agent: u32,
    /// Its start, any waypoints and its goal; see `voxwing_get_route_point`.
    pub point_count: u32,
    /// 1 if the designer means it to be flyable, 0 if to be shut off.
    pub expect_reachable: u32,
    pub name: *const c_char,
}

// SAFETY: it is numbers, and ends in no padding.
unsafe impl Growable for Info {}
// SAFETY: it is numbers and a raw pointer, and ends in no padding.
unsafe impl Growable for Agent {}
// SAFETY: as for `Agent`.
unsafe impl Growable for Volume {}
// SAFETY: as for `Agent`.
unsafe impl Growable for Zone {}
// SAFETY: as for `Agent`.
unsafe impl Growable for Route {}

/// The whole body of a function that describes one thing.
///
/// # Safety
/// As for [`fill`].
unsafe fn describe<T: Growable>(
    navigation: Option<&Navigation>,
    (theirs, name): (*mut T, &str),
    answer: impl FnOnce(&Navigation, &runtime::Navigation) -> Outcome<T>,
) -> Status {
    guard(|| {
        let navigation = required(navigation, "navigation")?;
        // SAFETY: the caller's promise.
        unsafe { fill(theirs, name, || answer(navigation, &navigation.read())) }
    })
}

/// Counts what it holds.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn voxwing_get_info(
    navigation: Option<&Navigation>,
    info: *mut Info,
) -> Status {
    let answer = |_: &Navigation, baked: &runtime::Navigation| {
        Ok(Info {
            struct_size: 0,
            agent_count: baked.agents().len() as u32,
            volume_count: baked.volumes().len() as u32,
            zone_count: baked.zones().len() as u32,
            route_count: baked.manifest().routes.len() as u32,
            reserved: 0,
            memory_bytes: baked.memory_bytes() as u64,
            source_space: baked.manifest().from_source.into(),
        })
    };
    // SAFETY: the header's rules for pointers.
    unsafe { describe(navigation, (info, "info"), answer) }
}

/// The index of the agent with this name, which is what queries take.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn voxwing_find_agent(
    navigation: Option<&Navigation>,
    name: *const c_char,
    index: Option<&mut MaybeUninit<u32>>,
) -> Status {
    guard(|| {
        let (navigation, index) = (required(navigation, "navigation")?, required(index, "index")?);
        // SAFETY: the header's rules for pointers.
        let name = required(unsafe { arguments::text(name, "name") }?, "name")?;
        let missing =
            || Status::ErrorName.because(format_args!("there is no agent called {name:?}"));
        index.write(navigation.read().agent_index(name).ok_or_else(missing)? as u32);
        Ok(())
    })
}

/// Describes an agent.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn voxwing_get_agent(
    navigation: Option<&Navigation>,
    index: u32,
    agent: *mut Agent,
) -> Status {
    let answer = |handle: &Navigation, baked: &runtime::Navigation| {
        let agent = item(baked.agents(), index, "agent")?;
        let radius = handle.space.length_out(agent.radius);
        Ok(Agent { struct_size: 0, name: handle.names.lend(&agent.name), radius })
    };
    // SAFETY: the header's rules for pointers.
    unsafe { describe(navigation, (agent, "agent"), answer) }
}

/// Describes a volume.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn voxwing_get_volume(
    navigation: Option<&Navigation>,
    index: u32,
    volume: *mut Volume,
) -> Status {
    let answer = |handle: &Navigation, baked: &runtime::Navigation| {
        let (space, volumes) = (handle.space, baked.volumes());
        let volume = item(&volumes, index, "volume")?;
        let grid = Grid::new(volume).map_err(|error| Status::ErrorInternal.because(error))?;
        Ok(Volume {
            struct_size: 0,
            name: handle.names.lend(&volume.name),
            center: space.point_out(volume.center),
            size: space.size_out(volume.size),
            rotation: space.rotation_out(volume.rotation),
            voxel_size: space.length_out(grid.voxel_size()),
        })
    };
    // SAFETY: the header's rules for pointers.
    unsafe { describe(navigation, (volume, "volume"), answer) }
}

/// Describes a zone, and a gate as it now stands.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn voxwing_get_zone(
    navigation: Option<&Navigation>,
    index: u32,
    zone: *mut Zone,
) -> Status {
    let answer = |handle: &Navigation, baked: &runtime::Navigation| {
        let (space, zone) = (handle.space, item(baked.zones(), index, "zone")?);
        let (kind, cost) = match zone.effect {
            Effect::NoFly => (VOXWING_ZONE_NO_FLY, 0.0),
            Effect::Cost(cost) => (VOXWING_ZONE_COST, cost),
            Effect::Gate { open: true } => (VOXWING_ZONE_OPEN_GATE, 0.0),
            Effect::Gate { open: false } => (VOXWING_ZONE_SHUT_GATE, 0.0),
            _ => return Err(Status::ErrorUnsupported.because("this kind of zone is unknown here")),
        };
        Ok(Zone {
            struct_size: 0,
            kind,
            name: handle.names.lend(&zone.name),
            center: space.point_out(zone.center),
            size: space.size_out(zone.size),
            rotation: space.rotation_out(zone.rotation),
            cost,
        })
    };
    // SAFETY: the header's rules for pointers.
    unsafe { describe(navigation, (zone, "zone"), answer) }
}

/// Describes a route.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn voxwing_get_route(
    navigation: Option<&Navigation>,
    index: u32,
    route: *mut Route,
) -> Status {
    let answer = |handle: &Navigation, baked: &runtime::Navigation| {
        let route = item(&baked.manifest().routes, index, "route")?;
        Ok(Route {
            struct_size: 0,
            agent: route.agent as u32,
            point_count: route.points.len() as u32,
            expect_reachable: route.expect_reachable.into(),
            name: handle.names.lend(&route.name),
        })
    };
    // SAFETY: the header's rules for pointers.
    unsafe { describe(navigation, (route, "route"), answer) }
}

/// One of a route's points. A loop ends at its start.
#[unsafe(no_mangle)]
pub extern "C" fn voxwing_get_route_point(
    navigation: Option<&Navigation>,
    route: u32,
    index: u32,
    point: Option<&mut MaybeUninit<Vec3>>,
) -> Status {
    guard(|| {
        let (navigation, point) = (required(navigation, "navigation")?, required(point, "point")?);
        let baked = navigation.read();
        let points = &item(&baked.manifest().routes, route, "route")?.points;
        point.write(navigation.space.point_out(*item(points, index, "point")?));
        Ok(())
    })
}

/// # Safety
/// As for [`arguments::text`].
unsafe fn name_in(name: *const c_char) -> Outcome<String> {
    // SAFETY: the caller's promise.
    Ok(unsafe { arguments::text(name, "name") }?.unwrap_or_default().to_owned())
}

/// # Safety
/// The header's rules for pointers.
pub(crate) unsafe fn agent_in(agent: *const Agent, space: &Converter) -> Outcome<runtime::Agent> {
    // SAFETY: the caller's promise.
    let agent = unsafe { arguments::read(agent, "agent") }?;
    // SAFETY: the same.
    let name = unsafe { name_in(agent.name) }?;
    Ok(runtime::Agent { name, radius: space.length_in(agent.radius) })
}

/// # Safety
/// The header's rules for pointers.
pub(crate) unsafe fn volume_in(
    volume: *const Volume,
    space: &Converter,
) -> Outcome<runtime::Volume> {
    // SAFETY: the caller's promise.
    let volume = unsafe { arguments::read(volume, "volume") }?;
    Ok(runtime::Volume {
        // SAFETY: the same.
        name: unsafe { name_in(volume.name) }?,
        center: space.point_in(volume.center),
        size: space.size_in(volume.size),
        rotation: space.rotation_in(volume.rotation),
        resolution: Resolution::VoxelSize(space.length_in(volume.voxel_size)),
    })
}

/// # Safety
/// The header's rules for pointers.
pub(crate) unsafe fn zone_in(zone: *const Zone, space: &Converter) -> Outcome<runtime::Zone> {
    // SAFETY: the caller's promise.
    let zone = unsafe { arguments::read(zone, "zone") }?;
    let effect = match zone.kind {
        VOXWING_ZONE_NO_FLY => Effect::NoFly,
        VOXWING_ZONE_COST => Effect::Cost(zone.cost),
        VOXWING_ZONE_OPEN_GATE => Effect::Gate { open: true },
        VOXWING_ZONE_SHUT_GATE => Effect::Gate { open: false },
        kind => {
            let reason = format_args!("zones of kind {kind} are unknown to this release");
            return Err(Status::ErrorUnsupported.because(reason));
        }
    };
    Ok(runtime::Zone {
        // SAFETY: the same.
        name: unsafe { name_in(zone.name) }?,
        center: space.point_in(zone.center),
        size: space.size_in(zone.size),
        rotation: space.rotation_in(zone.rotation),
        effect,
    })
}
