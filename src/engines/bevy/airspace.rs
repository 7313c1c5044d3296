//! The one navigation and the one crowd of an app.

use std::collections::{BTreeMap, HashMap};

use bevy::prelude::*;
use voxwing_runtime::crowd::{Crowd, FlierId};
use voxwing_runtime::{Effect, Manifest, Navigation};

use crate::error::{Errors, report};

/// Every [`Region`](crate::Region) and [`Volume`](crate::Volume) as one, and all that flies there.
/// The resource exists once the first of them is ready, and until the last is gone.
#[derive(Resource)]
pub struct Airspace {
    navigation: Navigation,
    pub(crate) crowd: Crowd,
    /// `None` for an entity that the crowd refused, so that it is reported once.
    pub(crate) bodies: BTreeMap<Entity, Option<Body>>,
    entities: HashMap<u64, Entity>,
    /// Whether the gates, and the movers, have yet to be set in this navigation.
    are_gates_due: bool,
    pub(crate) are_movers_due: bool,
    /// The [`Squads`](crate::Squads) entity that this crowd has played, or failed to.
    pub(crate) squads: Option<Entity>,
}

/// An entity's place in the crowd.
#[derive(Clone, Copy)]
pub(crate) struct Body {
    pub id: FlierId,
    /// Its `Transform::translation` after the last step. If that differs, the game has moved it.
    pub translation: Vec3,
    /// The handle of the target, if any, of the `Order` that it was last given, if any.
    pub given: Option<Option<FlierId>>,
    pub is_physics_body: bool,
}

impl Body {
    pub fn new(id: FlierId, translation: Vec3) -> Self {
        Self { id, translation, given: None, is_physics_body: false }
    }
}

/// Triggered when a load, a reload or a bake has made, changed or removed the [`Airspace`].
#[derive(Event, Clone, Copy, Debug)]
pub struct AirspaceChanged;

/// Opens or shuts the gates of a name. Nothing is baked, and only fliers whose way is cut replan.
#[derive(Component, Reflect, Clone, Debug, Default)]
#[reflect(Component)]
pub struct Gate {
    /// That of a gate in a region, or of a [`Zone`](crate::Zone).
    pub name: String,
    /// Whether fliers may pass.
    pub open: bool,
}

impl Airspace {
    /// For the queries that search nothing. See [`to_runtime`](crate::to_runtime).
    pub fn navigation(&self) -> &Navigation {
        &self.navigation
    }

    /// For what the components do not show, such as whom a flier waits for.
    pub fn crowd(&self) -> &Crowd {
        &self.crowd
    }

    /// For its settings, and to start a squad by name. Add and remove fliers as entities. It is
    /// made anew when [`Squads`](crate::Squads) end, or a reload changes the agents or the squads.
    pub fn crowd_mut(&mut self) -> &mut Crowd {
        &mut self.crowd
    }

    /// An entity's handle in the crowd.
    pub fn flier_id(&self, entity: Entity) -> Option<FlierId> {
        Some(self.bodies.get(&entity)?.as_ref()?.id)
    }

    /// The inverse of [`flier_id`](Self::flier_id).
    pub fn entity(&self, flier: FlierId) -> Option<Entity> {
        self.entities.get(&flier.to_bits()).copied()
    }

    pub(crate) fn new(navigation: Navigation) -> Self {
        Self {
            crowd: Crowd::new(&navigation),
            navigation,
            bodies: BTreeMap::new(),
            entities: HashMap::new(),
            are_gates_due: true,
            are_movers_due: true,
            squads: None,
        }
    }

    /// Fliers fly on, unless what they were made from has changed: then the crowd starts again.
    pub(crate) fn replace(&mut self, mut navigation: Navigation) {
        navigation.copy_gates(&self.navigation);
        let (old, new) = (self.navigation.manifest(), navigation.manifest());
        let handling = |level: &Manifest, agent| (level.limits_of(agent), level.taste_of(agent));
        let is_same_cast = navigation.agents().starts_with(self.navigation.agents())
            && (0..self.navigation.agents().len()).all(|it| handling(old, it) == handling(new, it))
            && (self.squads.is_none() || is_same_encounter(old, new));
        if is_same_cast && self.crowd.set_navigation(&navigation).is_ok() {
            self.bodies.retain(|_, body| body.is_some());
            (self.navigation, self.are_gates_due, self.are_movers_due) = (navigation, true, true);
        } else {
            *self = Self::new(navigation);
        }
    }

    pub(crate) fn restart(&mut self) {
        *self = Self::new(self.navigation.clone());
    }

    pub(crate) fn enrol(&mut self, entity: Entity, body: Body) {
        self.bodies.insert(entity, Some(body));
        self.entities.insert(body.id.to_bits(), entity);
    }

    pub(crate) fn dismiss(&mut self, entity: Entity) {
        if let Some(Some(Body { id, .. })) = self.bodies.remove(&entity) {
            self.entities.remove(&id.to_bits());
            // The game may have removed it already.
            self.crowd.remove(id).ok();
        }
    }
}

fn is_same_encounter(old: &Manifest, new: &Manifest) -> bool {
    old.squads == new.squads && old.routes == new.routes
}

pub(crate) fn set_gates(
    mut airspace: ResMut<Airspace>,
    gates: Query<(Entity, Ref<Gate>)>,
    mut errors: Errors,
) {
    let Airspace { navigation, crowd, are_gates_due, .. } = &mut *airspace;
    let are_all_due = std::mem::take(are_gates_due);
    let mut has_swung = false;
    for (entity, gate) in gates.iter().filter(|(_, gate)| are_all_due || gate.is_changed()) {
        let swung = Effect::Gate { open: !gate.open };
        has_swung |= navigation.zones().iter().any(|it| it.name == gate.name && it.effect == swung);
        // After a load it may be in a region that has yet to come, so only an edit is reported.
        if !navigation.set_gate(&gate.name, gate.open) && gate.is_changed() {
            let cause = format_args!("the airspace has no gate called {:?}", gate.name);
            report(&mut errors, entity, cause);
        }
    }
    if has_swung && let Err(cause) = crowd.set_navigation(navigation) {
        report(&mut errors, None, cause);
    }
}
