//! Voxwing's flight navigation in Bevy: fliers that touch neither the level nor each other.
//!
//! ```no_run
//! use bevy::prelude::*;
//! use bevy_voxwing::{Avoided, Flier, Order, Region, VoxwingPlugin};
//!
//! fn setup(mut commands: Commands, assets: Res<AssetServer>) {
//!     commands.spawn(Region(assets.load("level.svo")));
//!     let player = commands.spawn((Avoided { radius: 0.5 }, Transform::from_xyz(9.0, 2.0, 0.0))).id();
//!     commands.spawn((Flier::new("drone"), Order::Chase(player, 3.0), Transform::from_xyz(-9.0, 2.0, 0.0)));
//! }
//!
//! App::new().add_plugins((DefaultPlugins, VoxwingPlugin::default())).add_systems(Startup, setup).run();
//! ```
//!
//! | To | Use |
//! |---|---|
//! | Load, stream, join and reload exported files | [`Region`], [`SvoSettings`] |
//! | Bake from the world's meshes, or add them to a file | [`Volume`], [`Obstacle`], [`Zone`], [`BakeSettings`], [`Baking`] |
//! | Fly | [`Flier`], [`Order`], [`Avoided`], [`FlierEvent`] |
//! | Play the designer's encounter | [`Squads`], [`LevelMover`] |
//! | Change the level as the game runs | [`Gate`], [`MovingObstacle`] |
//! | Steer by yourself | [`FindPath`], [`Airspace`] |
//! | See why | [`VoxwingGizmoPlugin`], [`ShowVoxels`], [`VoxwingError`] |

#![warn(missing_docs)]

mod airspace;
mod asset;
mod bake;
mod convert;
mod error;
mod fliers;
mod gizmos;
mod movers;
mod paths;
mod poses;
mod scene;
mod squads;

use bevy::ecs::schedule::{InternedScheduleLabel, ScheduleLabel};
use bevy::prelude::*;

pub use voxwing_runtime as runtime;

pub use airspace::{Airspace, AirspaceChanged, Gate};
pub use asset::{Svo, SvoSettings};
pub use bake::Baking;
pub use convert::{to_bevy, to_runtime};
pub use error::VoxwingError;
pub use fliers::{Avoided, Flier, FlierEvent, FlierVelocity, Order};
pub use gizmos::{ShowVoxels, VoxwingGizmoPlugin, VoxwingGizmos};
pub use movers::{LevelMover, MovingObstacle};
pub use paths::{FindPath, FlightPath};
pub use scene::{BakeSettings, Obstacle, Region, Volume, Zone};
pub use squads::{SquadMember, Squads};

/// Add it after Bevy's `AssetPlugin`. It needs no window and no renderer.
pub struct VoxwingPlugin {
    schedule: InternedScheduleLabel,
}

impl VoxwingPlugin {
    /// Steps the crowd in this schedule: `FixedUpdate` beside physics, or for a run that repeats.
    pub fn in_schedule(schedule: impl ScheduleLabel) -> Self {
        Self { schedule: schedule.intern() }
    }
}

impl Default for VoxwingPlugin {
    /// Steps the crowd once a frame, in `Update`.
    fn default() -> Self {
        Self::in_schedule(Update)
    }
}

/// The plug-in's systems, for ordering yours.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum VoxwingSystems {
    /// Reads gates and orders, steps the crowd and writes transforms, in the plug-in's schedule.
    Fly,
    /// Starts and ends bakes, in `PostUpdate`, once transforms are propagated.
    Bake,
}

impl Plugin for VoxwingPlugin {
    fn build(&self, app: &mut App) {
        let fly = (
            airspace::set_gates,
            movers::set_movers,
            fliers::dismiss,
            fliers::enrol,
            squads::muster,
            fliers::give_orders,
            fliers::step,
            movers::carry,
            paths::find_paths,
        );
        let fly = (squads::disband, fly.chain().run_if(resource_exists::<Airspace>));
        let bake =
            (scene::gather_regions, scene::gather_boxes, scene::gather_obstacles, bake::bake);
        app.init_asset::<Svo>()
            .init_asset_loader::<asset::SvoLoader>()
            .init_resource::<BakeSettings>()
            .init_resource::<Baking>()
            .init_resource::<scene::Gathered>()
            .add_message::<VoxwingError>()
            .register_type::<(Region, Volume, Obstacle, Gate, LevelMover)>()
            .register_type::<(Flier, FlierVelocity, Order, Avoided, Squads, SquadMember)>()
            .configure_sets(PostUpdate, VoxwingSystems::Bake.after(TransformSystems::Propagate))
            .add_systems(self.schedule, fly.chain().in_set(VoxwingSystems::Fly))
            .add_systems(PostUpdate, bake.chain().in_set(VoxwingSystems::Bake));
    }
}
