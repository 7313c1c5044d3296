//! A volume's buttons and warnings.

use godot::prelude::*;

use super::VoxwingVolume3D;
use crate::baking::{Bake, Settings, Survey};
use crate::resource::VoxwingNavigation;
use crate::{engine, sending};

const SCALED: &str =
    "It is scaled, so radii and speeds are not in metres. Set its scale, and its parents', to 1.";

impl VoxwingVolume3D {
    pub(super) fn survey(&self) -> Result<Survey, String> {
        if !self.base().is_inside_tree() {
            return Err("Add it to the scene tree first.".into());
        }
        let settings = Settings {
            bounds: self.bake_bounds.abs(),
            voxel_size: self.bake_voxel_size,
            agent_radius: self.bake_agent_radius,
            collision_mask: self.bake_collision_mask,
            takes_meshes: self.bake_meshes,
        };
        Survey::of(&self.node(), &settings)
    }

    pub(super) fn press_bake(&mut self) {
        self.start_bake();
    }

    pub(super) fn press_send(&mut self) {
        let level = self.send_to_voxwing();
        if !level.is_empty()
            && let Err(error) = sending::open(&level, &mut self.voxwing)
        {
            engine::error(&self.base(), error);
        }
    }

    /// It replaces any that is under way.
    pub(super) fn start_bake(&mut self) {
        self.airspace.follow(self.navigation.as_ref());
        self.bake = None;
        match self.survey() {
            Ok(survey) => self.bake = Some(Bake::start(survey, self.airspace.navigation.as_ref())),
            Err(error) => self.announce_bake(Err(error)),
        }
    }

    /// Waits for the bake, if there is one.
    pub(super) fn finish_bake(&mut self) {
        let Some(bake) = self.bake.take() else { return };
        let outcome = bake.finish().and_then(|navigation| {
            let volume = self.node();
            let resource = self.navigation.insert(VoxwingNavigation::holding(navigation));
            if engine::is_editor() { sending::store(resource, &volume) } else { Ok(()) }
        });
        self.node().call_deferred("notify_property_list_changed", &[]);
        self.announce_bake(outcome);
    }

    fn announce_bake(&self, outcome: Result<(), String>) {
        let succeeded = outcome.inspect_err(|error| engine::error(&self.base(), error)).is_ok();
        engine::emit_later(&self.node(), vslice!["bake_finished", succeeded]);
    }

    fn is_scaled(&self) -> bool {
        self.base().is_inside_tree()
            && (self.base().get_global_basis().get_scale() - Vector3::ONE).length() > 1e-3
    }

    pub(super) fn warn_if_scaled(&self) {
        if self.is_scaled() {
            engine::warning(&self.base(), SCALED);
        }
    }

    pub(super) fn faults(&self) -> Vec<String> {
        let navigation = self.navigation.as_ref().and_then(|it| it.bind().navigation().cloned());
        let has_squads = navigation.as_ref().is_some_and(|it| !it.manifest().squads.is_empty());
        let has_scenes = self.squad_scenes.iter_shared().any(|scene| scene.is_some());
        let faults = [
            (
                navigation.is_none(),
                "It has no navigation. Drop a .svo file from Voxwing on Navigation, or press Bake Colliders.",
            ),
            (self.is_scaled(), SCALED),
            (
                navigation.is_some() && has_scenes && !has_squads,
                "The navigation has no squads for Squad Scenes to show. Add them in Voxwing, and export again.",
            ),
            (
                has_squads && has_scenes && self.get_player().is_none(),
                "The squads have no one to chase or wait for. Choose a Player.",
            ),
        ];
        faults.into_iter().filter(|(holds, _)| *holds).map(|(_, fault)| fault.into()).collect()
    }
}
