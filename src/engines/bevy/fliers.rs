//! Entities that fly, and the step of their crowd.

use bevy::prelude::*;
use voxwing_runtime::crowd::{self, EventKind, Limits, Spawn};

use crate::airspace::{Airspace, Body};
use crate::convert::{rotation_to_bevy, to_bevy, to_runtime};
use crate::error::{Errors, report};
use crate::poses::Poses;

/// Flies by its [`Order`], and touches neither the level nor another. Its nose is its forward, -Z.
/// To teleport it, set its `Transform`.
#[derive(Component, Reflect, Clone, Debug, Default)]
#[reflect(Component, Default)]
#[require(Transform, FlierVelocity)]
pub struct Flier {
    /// The name of its agent, which gives its radius and limits. Empty means the first.
    pub agent: String,
    /// Limits of its own, which may change in flight.
    #[reflect(ignore, clone)]
    pub limits: Option<Limits>,
    /// Whether the game's physics moves it. Its `Transform` is then only read, and its
    /// [`FlierVelocity`] is the one wanted.
    pub is_physics_body: bool,
}

impl Flier {
    /// One of the agent with this name.
    pub fn new(agent: impl Into<String>) -> Self {
        Self { agent: agent.into(), ..default() }
    }
}

/// A ball that the game moves, such as the player. Fliers avoid it, and can chase or flee it.
#[derive(Component, Reflect, Clone, Copy, Debug)]
#[reflect(Component)]
#[require(Transform)]
pub struct Avoided {
    /// In metres.
    pub radius: f32,
}

/// In the world, in metres a second. It is written at every step.
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq, Deref)]
#[reflect(Component, Default)]
pub struct FlierVelocity(pub Vec3);

/// What a [`Flier`] is to do, in the world's space. With none, it holds.
///
/// A target is a [`Flier`] or an [`Avoided`]. If it is despawned, the flier holds, and reports
/// [`EventKind::Unreachable`].
#[derive(Component, Reflect, Clone, Debug, Default, PartialEq)]
#[reflect(Component, Default)]
pub enum Order {
    /// Stop, and stay there.
    #[default]
    Hold,
    /// Fly to a point.
    GoTo(Vec3),
    /// Fly by each point in turn, and stay at the last.
    Follow(Vec<Vec3>),
    /// Fly by each point in turn, round and round.
    Patrol(Vec<Vec3>),
    /// Stay within this distance of a target.
    Chase(#[entities] Entity, f32),
    /// Stay beyond this distance of a target.
    Flee(#[entities] Entity, f32),
    /// Fly between random points within this distance of a point.
    Wander(Vec3, f32),
    /// Keep a place: to the right of a leader, above it, and behind it.
    Formation(#[entities] Entity, Vec3),
}

impl Order {
    fn target(&self) -> Option<Entity> {
        match *self {
            Self::Chase(it, _) | Self::Flee(it, _) | Self::Formation(it, _) => Some(it),
            _ => None,
        }
    }

    /// Fails with a target that is not in the crowd.
    fn resolve(&self, airspace: &Airspace) -> Result<crowd::Order, Entity> {
        let id = |entity| airspace.flier_id(entity).ok_or(entity);
        let route = |points: &[Vec3]| points.iter().copied().map(to_runtime).collect();
        Ok(match *self {
            Self::Hold => crowd::Order::Hold,
            Self::GoTo(goal) => crowd::Order::GoTo(to_runtime(goal)),
            Self::Follow(ref points) => crowd::Order::Follow(route(points)),
            Self::Patrol(ref points) => crowd::Order::Patrol(route(points)),
            Self::Chase(it, far) => crowd::Order::Chase { target: id(it)?, distance: far.into() },
            Self::Flee(it, far) => crowd::Order::Flee { threat: id(it)?, distance: far.into() },
            Self::Wander(center, radius) => {
                crowd::Order::Wander { center: to_runtime(center), radius: radius.into() }
            }
            Self::Formation(it, offset) => {
                crowd::Order::Formation { leader: id(it)?, offset: to_runtime(offset) }
            }
        })
    }
}

/// Triggered on a flier when it arrives, waits, replans and so on.
#[derive(EntityEvent, Clone, Copy, Debug)]
pub struct FlierEvent {
    /// The flier.
    pub entity: Entity,
    /// What happened.
    pub kind: EventKind,
}

/// Takes out of the crowd those who have left the world, and those who are edited into another
/// body, which then join afresh.
pub(crate) fn dismiss(
    mut airspace: ResMut<Airspace>,
    bodies: Query<AnyOf<(Ref<Flier>, Ref<Avoided>)>>,
) {
    for entity in airspace.bodies.keys().copied().collect::<Vec<_>>() {
        let stays = match bodies.get(entity) {
            Ok((Some(flier), _)) => {
                !is_edited(&flier) || adjust(entity, &flier, &mut airspace).is_some()
            }
            Ok((_, Some(avoided))) => !is_edited(&avoided),
            _ => false,
        };
        if !stays {
            airspace.dismiss(entity);
        }
    }
}

fn is_edited(component: &impl DetectChanges) -> bool {
    component.is_changed() && !component.is_added()
}

/// Takes an edit in flight, which it can if only the limits have changed.
fn adjust(entity: Entity, flier: &Flier, airspace: &mut Airspace) -> Option<()> {
    let (body, agent) = ((*airspace.bodies.get(&entity)?)?, agent_of(flier, airspace)?);
    let is_same = airspace.crowd.flier(body.id).ok()?.agent() == Some(agent)
        && body.is_physics_body == flier.is_physics_body;
    let limits = flier.limits.unwrap_or(airspace.navigation().manifest().limits_of(agent));
    is_same.then(|| airspace.crowd.set_limits(body.id, limits).ok())?
}

fn agent_of(flier: &Flier, airspace: &Airspace) -> Option<usize> {
    airspace.navigation().agent_index(&flier.agent).or(flier.agent.is_empty().then_some(0))
}

pub(crate) fn enrol(
    mut airspace: ResMut<Airspace>,
    bodies: Query<(Entity, AnyOf<(&Flier, &Avoided)>)>,
    poses: Poses,
    mut errors: Errors,
) {
    for (entity, (flier, avoided)) in &bodies {
        if airspace.bodies.contains_key(&entity) {
            continue;
        }
        let position = poses.world(entity).translation();
        let spawn = match (flier, avoided) {
            (Some(flier), _) => spawn_of(flier, position, &airspace),
            (_, Some(avoided)) => Ok(Spawn::avoided(avoided.radius.into(), position.as_dvec3())),
            (None, None) => continue,
        };
        match spawn.and_then(|spawn| airspace.crowd.add(spawn).map_err(|it| it.to_string())) {
            Ok(id) => {
                let is_physics_body = flier.is_some_and(|flier| flier.is_physics_body);
                let body = Body::new(id, poses.local(entity).translation);
                airspace.enrol(entity, Body { is_physics_body, ..body });
            }
            Err(cause) => {
                airspace.bodies.insert(entity, None);
                report(&mut errors, entity, cause);
            }
        }
    }
}

fn spawn_of(flier: &Flier, position: Vec3, airspace: &Airspace) -> Result<Spawn, String> {
    let agent = agent_of(flier, airspace).ok_or_else(|| {
        let known: Vec<_> = airspace.navigation().agents().iter().map(|it| &it.name).collect();
        format!("there is no agent called {:?}; use one of {known:?}", flier.agent)
    })?;
    let spawn = match flier.is_physics_body {
        true => Spawn::physics_body(agent, position.as_dvec3()),
        false => Spawn::flier(agent, position.as_dvec3()),
    };
    Ok(flier.limits.map_or(spawn, |limits| spawn.with_limits(limits)))
}

pub(crate) fn give_orders(
    mut airspace: ResMut<Airspace>,
    fliers: Query<(Entity, Option<Ref<Order>>), With<Flier>>,
    mut errors: Errors,
) {
    for (entity, order) in &fliers {
        // A target may join late, or afresh under another handle.
        let given = order.as_ref().map(|it| it.target().and_then(|it| airspace.flier_id(it)));
        let Some(Some(body)) = airspace.bodies.get_mut(&entity) else { continue };
        let (id, before) = (body.id, std::mem::replace(&mut body.given, given));
        let resolved = match order {
            Some(order) if order.is_changed() || before.is_none() => order.resolve(&airspace),
            Some(order) if given != before && given != Some(None) => order.resolve(&airspace),
            None if before.is_some() => Ok(crowd::Order::Hold),
            _ => continue,
        };
        match resolved.map(|order| airspace.crowd.order(id, order)) {
            Ok(Ok(())) => {}
            Ok(Err(cause)) => report(&mut errors, entity, cause),
            Err(target) => {
                let cause = format_args!("its target {target} is gone, or is no Flier or Avoided");
                report(&mut errors, entity, cause);
            }
        }
    }
}

pub(crate) fn step(
    mut airspace: ResMut<Airspace>,
    time: Res<Time>,
    mut fliers: Query<(&Flier, &mut FlierVelocity)>,
    mut poses: Poses,
    mut commands: Commands,
    mut errors: Errors,
) {
    let seconds = time.delta_secs_f64();
    if seconds == 0.0 {
        return;
    }
    let Airspace { crowd, bodies, .. } = &mut *airspace;
    for (&entity, body) in bodies.iter() {
        let Some((body, Ok(last))) = body.map(|body| (body, crowd.flier(body.id))) else {
            continue;
        };
        let is_ours = fliers.get(entity).is_ok_and(|(flier, _)| !flier.is_physics_body);
        if is_ours && poses.local(entity).translation == body.translation {
            continue;
        }
        let position = to_runtime(poses.world(entity).translation());
        let velocity = (position - last.position()) * if is_ours { 0.0 } else { 1.0 / seconds };
        if let Err(cause) = crowd.place(body.id, position, velocity) {
            // It is put back where it last was, so this is said once.
            let back = crowd.flier(body.id).map(|flier| to_bevy(flier.position()));
            poses.set_world(entity, back.unwrap_or_default(), None);
            report(&mut errors, entity, cause);
        }
    }
    let events = match crowd.step(seconds) {
        Ok(events) => events.to_vec(),
        Err(cause) => return report(&mut errors, None, cause),
    };
    for (&entity, body) in bodies.iter_mut() {
        let (Some(body), Ok((flier, mut velocity))) = (body, fliers.get_mut(entity)) else {
            continue;
        };
        let Ok(state) = crowd.flier(body.id) else { continue };
        velocity.set_if_neq(FlierVelocity(to_bevy(state.velocity())));
        if !flier.is_physics_body {
            let rotation = rotation_to_bevy(state.orientation());
            poses.set_world(entity, to_bevy(state.position()), Some(rotation));
            body.translation = poses.local(entity).translation;
        }
    }
    for event in events {
        if let Some(entity) = airspace.entity(event.flier) {
            commands.trigger(FlierEvent { entity, kind: event.kind });
        }
    }
}
