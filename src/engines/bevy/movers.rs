//! Obstacles whose motion is known for all time, which fliers time their way past.

use bevy::prelude::*;
use voxwing_runtime::crowd::{Mover, Track};
use voxwing_runtime::geometry::{self, Collider, Shape};

use crate::airspace::Airspace;
use crate::convert::{to_runtime, transform_to_bevy, transform_to_runtime};
use crate::error::{Errors, report};
use crate::poses::Poses;

/// A box that spins or runs along a track. The plug-in moves the entity, from where it was when
/// this was added.
#[derive(Component, Clone, Debug, Default)]
#[require(Transform)]
pub struct MovingObstacle {
    /// In metres, before its transform's scale.
    pub size: Vec3,
    /// Degrees a second about the world's axes, by the right-hand rule.
    pub spin: Vec3,
    /// Its points are offsets from the first.
    pub track: Option<Track>,
}

/// Moves the entity as the level's mover of this name moves. Spawn it where that stands at time 0.
#[derive(Component, Reflect, Clone, Debug)]
#[reflect(Component)]
#[require(Transform)]
pub struct LevelMover(pub String);

/// Where an entity stands at time 0, and the index of the crowd's mover that carries it.
#[derive(Component, Clone, Copy)]
pub(crate) struct Carried {
    rest: geometry::Transform,
    mover: Option<usize>,
}

type Motion = AnyOf<(Ref<'static, MovingObstacle>, Ref<'static, LevelMover>)>;

pub(crate) fn set_movers(
    mut airspace: ResMut<Airspace>,
    moving: Query<(Entity, Motion, Option<&Carried>)>,
    mut removed: RemovedComponents<MovingObstacle>,
    poses: Poses,
    mut commands: Commands,
    mut errors: Errors,
) {
    let is_edited = moving.iter().any(|(_, (own, named), _)| {
        own.is_some_and(|it| it.is_changed()) || named.is_some_and(|it| it.is_changed())
    });
    if !(std::mem::take(&mut airspace.are_movers_due) | is_edited | (removed.read().count() > 0)) {
        return;
    }
    let mut movers = airspace.navigation().manifest().movers.clone();
    for (entity, (own, named), carried) in &moving {
        let rest = carried.map_or_else(|| transform_to_runtime(&poses.world(entity)), |it| it.rest);
        let mut mover = None;
        if let Some(own) = own {
            let made = own.mover(entity, rest);
            // Each is tried alone, so that a bad one is named and the rest still count.
            match airspace.crowd.set_movers(vec![made.clone()]) {
                Ok(()) => {
                    mover = Some(movers.len());
                    movers.push(made);
                }
                Err(cause) => report(&mut errors, entity, cause),
            }
        } else if let Some(name) = named {
            mover = movers.iter().position(|mover| mover.name() == name.0);
            if mover.is_none() && name.is_changed() {
                let cause = format_args!("the airspace has no mover called {:?}", name.0);
                report(&mut errors, entity, cause);
            }
        }
        commands.entity(entity).try_insert(Carried { rest, mover });
    }
    if let Err(cause) = airspace.crowd.set_movers(movers) {
        report(&mut errors, None, cause);
    }
}

impl MovingObstacle {
    fn mover(&self, entity: Entity, rest: geometry::Transform) -> Mover {
        let collider = Collider::new(Shape::Box { size: to_runtime(self.size) }, rest);
        let mover = Mover::new(entity.to_string(), &collider);
        let mover = mover.spinning(rest.position, to_runtime(self.spin));
        self.track.iter().cloned().fold(mover, Mover::along)
    }
}

type IsMoving = Or<(With<MovingObstacle>, With<LevelMover>)>;

pub(crate) fn carry(
    airspace: Res<Airspace>,
    moving: Query<(Entity, &Carried), IsMoving>,
    mut poses: Poses,
) {
    let crowd = airspace.crowd();
    for (entity, carried) in &moving {
        if let Some(mover) = carried.mover.and_then(|index| crowd.movers().get(index)) {
            let pose = transform_to_bevy(mover.carry(carried.rest, crowd.time()));
            poses.set_world(entity, pose.translation, Some(pose.rotation));
        }
    }
}
