//! The one way from a level to a [`Baker`], and to the [`Navigation`] that a game is given.
//!
//! It starts from a [`Document`]; for a bare [`Level`](crate::level::Level), make one with
//! [`Document::new`]. The baker knows each object by its [`ObjectId::index`].

mod manifest;
mod squads;

use std::collections::BTreeMap;

use glam::DVec3;
use voxwing_runtime::{Agent, Baker, Effect, Navigation, Obstacle, Progress, Volume, Zone};

use crate::document::{Document, ObjectId};
use crate::level::{self, Role};
pub use manifest::manifest_of;

/// All that a baker is told, apart from the obstacles.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Settings {
    pub volumes: Vec<Volume>,
    /// At least one.
    pub agents: Vec<Agent>,
    pub zones: Vec<Zone>,
    /// By a zone's name: the agents that must heed it, if not all.
    pub zone_agents: BTreeMap<String, Vec<String>>,
    pub seeds: Vec<DVec3>,
    pub inside_only: bool,
}

impl Settings {
    pub fn of(document: &Document) -> Self {
        let mut agents: Vec<_> = document.agents().iter().map(|(_, it)| it.to_runtime()).collect();
        if agents.is_empty() {
            agents.push(level::Agent::default().to_runtime());
        }
        Self {
            volumes: document.volumes().iter().map(|(_, volume)| volume.to_runtime()).collect(),
            agents,
            zones: document.zones().iter().map(|(_, zone)| zone.to_runtime()).collect(),
            zone_agents: (document.zones().iter())
                .filter_map(|(_, zone)| Some((zone.name.clone(), zone.agents.clone()?)))
                .collect(),
            seeds: document.seeds().iter().map(|(_, seed)| seed.position).collect(),
            inside_only: document.inside_only(),
        }
    }

    /// The same with every gate open. Settings that differ only in their gates need no new bake.
    pub fn with_gates_open(mut self) -> Self {
        for zone in &mut self.zones {
            if let Effect::Gate { open } = &mut zone.effect {
                *open = true;
            }
        }
        self
    }

    pub fn apply(self, baker: &mut Baker) {
        baker.set_volumes(self.volumes);
        baker.set_agents(self.agents);
        for zone in &self.zones {
            baker.set_zone_agents(&zone.name, self.zone_agents.get(&zone.name).cloned());
        }
        baker.set_zones(self.zones);
        baker.set_seeds(self.seeds);
        baker.set_inside_only(self.inside_only);
    }
}

/// A baker that holds the whole document. To try other radii or resolutions, apply changed
/// [`Settings`] to it. The error says which object has no shape.
pub fn baker_for(document: &Document) -> Result<Baker, String> {
    if let Some(refusal) = missing_obstacle(document) {
        return Err(refusal);
    }
    let mut baker = Baker::default();
    Settings::of(document).apply(&mut baker);
    for id in document.objects().ids() {
        if let Some(obstacle) = obstacle_of(document, id) {
            baker.set_obstacle(id.index(), obstacle);
        }
    }
    Ok(baker)
}

/// Bakes a document on this thread, manifest and all: the very navigation that Export writes.
pub fn bake_now(document: &Document, progress: &Progress) -> Result<Navigation, String> {
    let mut navigation = baker_for(document)?.bake(progress).map_err(|error| error.to_string())?;
    navigation.set_manifest(manifest_of(document));
    Ok(navigation)
}

/// What the bake sees of an object: what the openings leave of it, or all that it sweeps.
pub fn obstacle_of(document: &Document, id: ObjectId) -> Option<Obstacle> {
    if let Some(sweep) = document.sweep_of(id) {
        return Some(Obstacle { collider: sweep.clone(), solid: true });
    }
    let obstacle = document.get(id)?.obstacle(document.collider(id)?.clone())?;
    Some(Obstacle { solid: document.is_solid(id), ..obstacle })
}

/// Baking a placeholder would promise free air where the real mesh has walls.
pub(crate) fn missing_obstacle(document: &Document) -> Option<String> {
    document.all_missing().find_map(|(id, reason)| {
        let object = document.get(id).filter(|object| object.navigation != Role::Ignore)?;
        Some(format!(
            "\"{}\" has no shape: {reason}\nRelink it, delete it, or set its navigation to Ignore.",
            object.name
        ))
    })
}
