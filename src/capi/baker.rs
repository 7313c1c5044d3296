//! Baking in the game: from its own shapes, or over a loaded file.

use std::mem::MaybeUninit;

use voxwing_runtime::geometry::Collider;
use voxwing_runtime::glam::DVec3;
use voxwing_runtime::{self as runtime, Progress};

use crate::arguments::{self, Growable, invalid, known_flags, make, required};
use crate::contents::{self, Agent, Volume, Zone};
use crate::navigation::Navigation;
use crate::shape::Shape;
use crate::space::{Converter, Quat, Space, Vec3};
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
}

impl Baker {
    fn setup(&mut self) -> Outcome<(&mut Setup, &Converter)> {
        let refusal = || invalid("a baker over a navigation takes only obstacles");
        Ok((self.setup.as_mut().ok_or_else(refusal)?, &self.space))
    }

    fn bake(&mut self, threads: u32) -> Outcome<runtime::Navigation> {
        if let Some(setup) = &self.setup {
            self.inner.set_volumes(setup.volumes.clone());
            self.inner.set_agents(setup.agents.clone());
            self.inner.set_zones(setup.zones.clone());
        }
        let baked = threads::run_on(threads, || self.inner.bake(&Progress::default()))?;
        baked.map_err(|error| Status::ErrorBake.because(error))
    }
}

/// A closed mesh is blocked inside too. An open mesh is always a shell, and other shapes are always
/// solid.
pub const VOXWING_OBSTACLE_SOLID: u32 = 1;

/// A shape and where it stands: scale, then rotation, then position.
#[repr(C)]
pub struct Obstacle {
    pub struct_size: u32,
    /// Any of the `VOXWING_OBSTACLE_` flags.
    pub flags: u32,
    pub shape: *const Shape,
    pub position: Vec3,
    pub rotation: Quat,
    /// A negative factor mirrors. All zero means (1, 1, 1).
    pub scale: Vec3,
}

// SAFETY: it is numbers and a raw pointer, and ends in no padding.
unsafe impl Growable for Obstacle {}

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
/// navigation's space, volumes, agents, zones and routes, and takes only obstacles.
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
        let obstacle = unsafe { arguments::read(obstacle, "obstacle") }?;
        // SAFETY: the same.
        let Shape(shape) = required(unsafe { obstacle.shape.as_ref() }, "obstacle->shape")?;
        let solid = known_flags(obstacle.flags, VOXWING_OBSTACLE_SOLID)? != 0;
        let scale = DVec3::from(obstacle.scale);
        let scale = if scale == DVec3::ZERO { DVec3::ONE } else { scale };
        let transform = baker.space.transform_in(obstacle.position, obstacle.rotation, scale);
        let collider = Collider::new(shape.clone(), transform);
        baker.inner.set_obstacle(id, runtime::Obstacle { collider, solid });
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
    make(navigation, "navigation", || {
        let baker = required(baker, "baker")?;
        Ok(Navigation::new(baker.bake(threads)?, baker.space))
    })
}

/// Bakes, then puts the result into `navigation`, whose gates stay as they stand. Other threads may
/// query it all the while: they get the old bake until the new one is whole, and keep it on an error.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn voxwing_baker_update(
    baker: Option<&mut Baker>,
    threads: u32,
    navigation: *mut Navigation,
) -> Status {
    guard(|| {
        // SAFETY: the header's rules for pointers.
        let navigation = required(unsafe { navigation.as_ref() }, "navigation")?;
        let mut baked = required(baker, "baker")?.bake(threads)?;
        let mut current = navigation.write();
        baked.copy_gates(&current);
        // The old bake is freed after the lock is, so that no query waits for that.
        std::mem::swap(&mut *current, &mut baked);
        Ok(())
    })
}
