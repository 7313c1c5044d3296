//! The encounter that the designer made.

use bevy::prelude::*;
use voxwing_runtime::crowd::CrowdError;

use crate::airspace::{Airspace, Body};
use crate::convert::to_bevy;
use crate::error::{Errors, report};
use crate::fliers::Flier;

/// Plays the level's squads: each flier becomes an entity with a [`SquadMember`], to which the game
/// adds a model. Despawn this to end the encounter. An app has at most one.
#[derive(Component, Reflect, Clone, Copy, Debug)]
#[reflect(Component)]
pub struct Squads {
    /// The [`Avoided`](crate::Avoided) entity that they chase and wait for. With `None`, it is a
    /// ball that stands where the level's player starts.
    #[entities]
    pub player: Option<Entity>,
}

/// A [`Flier`] that [`Squads`] spawned. It follows its squad, until it is given an `Order`.
#[derive(Component, Reflect, Clone, Debug)]
#[reflect(Component)]
pub struct SquadMember {
    /// Its squad's name.
    pub squad: String,
}

/// A crowd plays its squads once, so it starts again when they end. Their members go with it.
pub(crate) fn disband(
    mut airspace: Option<ResMut<Airspace>>,
    encounters: Query<Ref<Squads>>,
    members: Query<Entity, With<SquadMember>>,
    mut commands: Commands,
) {
    if let Some(airspace) = &mut airspace
        && let Some(played) = airspace.squads
    {
        if encounters.get(played).is_ok_and(|it| !it.is_changed()) {
            return;
        }
        airspace.restart();
    }
    for member in &members {
        commands.entity(member).try_despawn();
    }
}

pub(crate) fn muster(
    mut airspace: ResMut<Airspace>,
    encounter: Single<(Entity, &Squads)>,
    mut commands: Commands,
    mut errors: Errors,
) {
    let (entity, squads) = *encounter;
    if airspace.squads.is_some() {
        return;
    }
    let spawned = match squads.player.map(|player| airspace.flier_id(player)) {
        Some(None) => Err("its player is gone, or is no Avoided or Flier".to_owned()),
        player => match airspace.crowd.spawn_squads(player.flatten()) {
            Err(CrowdError::Waiting) => return,
            outcome => outcome.map_err(|cause| cause.to_string()),
        },
    };
    airspace.squads = Some(entity);
    if let Err(cause) = spawned {
        return report(&mut errors, entity, cause);
    }
    for squad in airspace.crowd.squads().to_vec() {
        for &id in squad.members() {
            let Ok(flier) = airspace.crowd.flier(id) else { continue };
            let agent = &airspace.navigation().agents()[flier.agent().unwrap_or_default()];
            let position = to_bevy(flier.position());
            let member = commands.spawn((
                SquadMember { squad: squad.name().to_owned() },
                Flier::new(&agent.name),
                Transform::from_translation(position),
            ));
            airspace.enrol(member.id(), Body::new(id, position));
        }
    }
}
