//! Baking in the game: from its own shapes, or over a loaded file.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use voxwing_runtime::{self as runtime, BakeError, Manifest};

use crate::arguments::{self, invalid, make, required};
use crate::contents::{self, Agent, Volume, Zone};
use crate::craft::{Limits, Taste, limits_in, taste_in};
use crate::navigation::{Navigation, item};
use crate::progress::Progress;
use crate::shape::{Obstacle, obstacle_in};
use crate::space::{Converter, Space, Vec3};
use crate::status::{Outcome, Status, guard};
use crate::threads;

/// Turns obstacles into navigation, for one thread at a time. Keep it between bakes: only the space
/// near what has changed is baked again.
pub struct Baker {
    inner: runtime::Baker,
    space: Converter,
    /// `None` over a finished bake, whose walls are known only for its own volumes and agents.
    setup: Option<Setup>,
}

#[derive(Default)]
struct Setup {
    volumes: Vec<runtime::Volume>,
    agents: Vec<runtime::Agent>,
    zones: Vec<runtime::Zone>,
    manifest: Manifest,
}

impl Baker {
    fn setup(&mut self) -> Outcome<(&mut Setup, &Converter)> {
        let refusal = || invalid("a baker over a navigation takes only obstacles and seeds");
        Ok((self.setup.as_mut().ok_or_else(refusal)?, &self.space))
    }

    fn bake(&mut self, threads: u32, progress: Option<&Progress>) -> Outcome<runtime::Navigation> {
        if let Some(setup) = &self.setup {
            self.inner.set_volumes(setup.volumes.clone());
            self.inner.set_agents(setup.agents.clone());
            self.inner.set_zones(setup.zones.clone());
        }
        let unwatched = runtime::Progress::default();
        let progress = progress.map_or(&unwatched, |progress| &progress.0);
        let baked = threads::run_on(threads, || self.inner.bake(progress))?;
        let mut baked = baked.map_err(|error| match error {
            BakeError::Cancelled => Status::Cancelled.because(error),
            _ => Status::ErrorBake.because(error),
        })?;
        if let Some(setup) = &self.setup {
            baked.set_manifest(setup.manifest.clone());
        }
        Ok(baked)
    }
}

/// An empty baker, which needs a volume. `space` holds for all that it takes and all that it bakes;
/// null means the file's.
#[unsafe(no_mangle)]
pub extern "C" fn voxwing_baker_new(
    space: Option<&Space>,
    baker: Option<&mut MaybeUninit<*mut Baker>>,
) -> Status {
    make(baker, "baker", || {
        let space = Converter::new(space)?;
        Ok(Baker { inner: runtime::Baker::default(), space, setup: Some(Setup::default()) })
    })
}

/// A baker whose obstacles lie over a navigation as it is now, such as a loaded file. It has that
/// navigation's space, volumes, agents, zones and routes, and takes only obstacles and seeds.
#[unsafe(no_mangle)]
pub extern "C" fn voxwing_baker_over(
    navigation: Option<&Navigation>,
    baker: Option<&mut MaybeUninit<*mut Baker>>,
) -> Status {
    make(baker, "baker", || {
        let base = required(navigation, "navigation")?;
        let inner = threads::run_on(1, || runtime::Baker::over(&base.read()))?;
        Ok(Baker { inner, space: base.space, setup: None })
    })
}

/// Frees it. What it has baked stays valid.
#[unsafe(no_mangle)]
pub extern "C" fn voxwing_baker_free(baker: Option<Box<Baker>>) {
    drop(baker);
}

/// Adds a volume. Those that touch or overlap are joined. Its numbers are checked by the bake, as
/// are those of agents, zones and obstacles.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn voxwing_baker_add_volume(
    baker: Option<&mut Baker>,
    volume: *const Volume,
) -> Status {
    guard(|| {
        let (setup, space) = required(baker, "baker")?.setup()?;
        // SAFETY: the header's rules for pointers.
        setup.volumes.push(unsafe { contents::volume_in(volume, space) }?);
        Ok(())
    })
}

/// Adds an agent, with the next index. With none, there is one called "default", of radius 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn voxwing_baker_add_agent(
    baker: Option<&mut Baker>,
    agent: *const Agent,
) -> Status {
    guard(|| {
        let (setup, space) = required(baker, "baker")?.setup()?;
        // SAFETY: the header's rules for pointers.
        setup.agents.push(unsafe { contents::agent_in(agent, space) }?);
        Ok(())
    })
}

/// Adds a zone or a gate.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn voxwing_baker_add_zone(
    baker: Option<&mut Baker>,
    zone: *const Zone,
) -> Status {
    guard(|| {
        let (setup, space) = required(baker, "baker")?.setup()?;
        // SAFETY: the header's rules for pointers.
        setup.zones.push(unsafe { contents::zone_in(zone, space) }?);
        Ok(())
    })
}

/// Says how an agent that has been added flies. Either of `limits` and `taste` may be null, for the
/// usual.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn voxwing_baker_set_craft(
    baker: Option<&mut Baker>,
    agent: u32,
    limits: *const Limits,
    taste: *const Taste,
) -> Status {
    guard(|| {
        let (Setup { agents, manifest, .. }, space) = required(baker, "baker")?.setup()?;
        item(agents, agent, "agent")?;
        // SAFETY: the header's rules for pointers.
        let (limits, taste) = unsafe { (limits_in(limits, space)?, taste_in(taste, space)?) };
        manifest.limits.resize_with(agents.len(), Default::default);
        manifest.tastes.resize_with(agents.len(), Default::default);
        manifest.limits[agent as usize] = limits.unwrap_or_default();
        manifest.tastes[agent as usize] = taste.unwrap_or_default();
        Ok(())
    })
}

/// Lets the zones of one name hold only for the agents with these indices; or for all, if `agents` is
/// null. Add the zones and the agents first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn voxwing_baker_set_zone_agents(
    baker: Option<&mut Baker>,
    zone: *const c_char,
    agents: *const u32,
    count: usize,
) -> Status {
    guard(|| {
        let baker = required(baker, "baker")?;
        // SAFETY: the header's rules for pointers.
        let (zone, indices) =
            unsafe { (arguments::text(zone, "zone")?, arguments::array(agents, count, "agents")?) };
        let (zone, (setup, _)) = (required(zone, "zone")?, baker.setup()?);
        if setup.zones.iter().all(|it| it.name != zone) {
            return Err(Status::ErrorName.because(format_args!("there is no zone called {zone:?}")));
        }
        let name = |&index| item(&setup.agents, index, "agent").map(|agent| agent.name.clone());
        let names = indices.iter().map(name).collect::<Outcome<Vec<_>>>()?;
        baker.inner.set_zone_agents(zone, (!agents.is_null()).then_some(names));
        Ok(())
    })
}

/// Keeps only the space that can be reached from these points, at most 4,096, with every gate open.
/// With none, all is kept.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn voxwing_baker_set_seeds(
    baker: Option<&mut Baker>,
    seeds: *const Vec3,
    count: usize,
) -> Status {
    guard(|| {
        let Baker { inner, space, .. } = required(baker, "baker")?;
        // SAFETY: the header's rules for pointers.
        let seeds = unsafe { arguments::array(seeds, count, "seeds") }?;
        inner.set_seeds(seeds.iter().map(|&seed| space.point_in(seed)).collect());
        Ok(())
    })
}

/// Unless `inside_only` is 0, drops the void round an interior: the space that sees mostly the backs of
/// faces, or nothing. In any axes, the front of a triangle a, b, c is where (b - a) x (c - a) points.
#[unsafe(no_mangle)]
pub extern "C" fn voxwing_baker_set_inside_only(
    baker: Option<&mut Baker>,
    inside_only: i32,
) -> Status {
    guard(|| {
        let baker = required(baker, "baker")?;
        baker.setup()?;
        baker.inner.set_inside_only(inside_only != 0);
        Ok(())
    })
}

/// Adds an obstacle under an id of your choice, or moves or replaces the one that has it. Setting it
/// as it already is causes no work.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn voxwing_baker_set_obstacle(
    baker: Option<&mut Baker>,
    id: u32,
    obstacle: *const Obstacle,
) -> Status {
    guard(|| {
        let baker = required(baker, "baker")?;
        // SAFETY: the header's rules for pointers.
        baker.inner.set_obstacle(id, unsafe { obstacle_in(obstacle, &baker.space) }?);
        Ok(())
    })
}

/// Removes an obstacle, if there is one with this id.
#[unsafe(no_mangle)]
pub extern "C" fn voxwing_baker_remove_obstacle(baker: Option<&mut Baker>, id: u32) -> Status {
    guard(|| {
        required(baker, "baker")?.inner.remove_obstacle(id);
        Ok(())
    })
}

/// Bakes a new navigation on `threads` threads; 0 means one for each core.
#[unsafe(no_mangle)]
pub extern "C" fn voxwing_baker_bake(
    baker: Option<&mut Baker>,
    threads: u32,
    navigation: Option<&mut MaybeUninit<*mut Navigation>>,
) -> Status {
    voxwing_baker_bake_watched(baker, threads, None, navigation)
}

/// As `voxwing_baker_bake`, for another thread to watch or cancel. `progress` may be null.
#[unsafe(no_mangle)]
pub extern "C" fn voxwing_baker_bake_watched(
    baker: Option<&mut Baker>,
    threads: u32,
    progress: Option<&Progress>,
    navigation: Option<&mut MaybeUninit<*mut Navigation>>,
) -> Status {
    make(navigation, "navigation", || {
        let baker = required(baker, "baker")?;
        Ok(Navigation::new(baker.bake(threads, progress)?, baker.space))
    })
}

/// Bakes, then puts the result into `navigation`, whose gates and costs stay as they were set. Other
/// threads may query it all the while: they get the old bake until the new one is whole, and keep it on
/// an error.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn voxwing_baker_update(
    baker: Option<&mut Baker>,
    threads: u32,
    navigation: *mut Navigation,
) -> Status {
    // SAFETY: the header's rules for pointers.
    unsafe { voxwing_baker_update_watched(baker, threads, None, navigation) }
}

/// As `voxwing_baker_update`, for another thread to watch or cancel. `progress` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn voxwing_baker_update_watched(
    baker: Option<&mut Baker>,
    threads: u32,
    progress: Option<&Progress>,
    navigation: *mut Navigation,
) -> Status {
    guard(|| {
        // SAFETY: the header's rules for pointers.
        let navigation = required(unsafe { navigation.as_ref() }, "navigation")?;
        let mut baked = required(baker, "baker")?.bake(threads, progress)?;
        let mut current = navigation.write();
        baked.copy_gates(&current);
        // The old bake is freed after the lock is, so that no query waits for that.
        std::mem::swap(&mut *current, &mut baked);
        Ok(())
    })
}
