//! Gives each member of a level's squads a scene of its own.

use std::collections::HashMap;

use godot::classes::PackedScene;
use godot::classes::node::ProcessMode;
use godot::prelude::*;
use voxwing_runtime::crowd::{Crowd, FlierId};

use crate::agent::VoxwingAgent3D;
use crate::engine;
use crate::frame::vector;
use crate::scene::Link;

#[derive(Default)]
pub struct Squads {
    /// The root of each member's scene.
    nodes: Vec<InstanceId>,
    /// The flier of each agent that has not yet entered the tree.
    unseated: HashMap<InstanceId, FlierId>,
    /// For each squad, whether its start has been announced.
    has_started: Vec<bool>,
    /// The level's own player, until the scene has one.
    stand_in: Option<FlierId>,
}

impl Squads {
    /// Instances a scene for each of a crowd's members: the one for its agent, or else the last.
    pub fn embody(
        crowd: &mut Crowd,
        scenes: &[Gd<PackedScene>],
        volume: &Gd<Node3D>,
        player: Option<FlierId>,
    ) -> Self {
        let mut squads = Self { has_started: vec![false; crowd.squads().len()], ..Self::default() };
        squads.stand_in = crowd.player().filter(|_| player.is_none());
        for squad in crowd.squads() {
            for (number, &id) in (1..).zip(squad.members()) {
                let Ok(flier) = crowd.flier(id) else { continue };
                let scene = scenes.get(flier.agent().unwrap_or_default()).or(scenes.last());
                let mut node = instance_of(scene);
                node.set_name(&format!("{} {number}", squad.name()));
                node.set_position(vector(flier.position()));
                let mut agent = agent_of(&mut node);
                agent.bind_mut().volume_link = Link(Some(volume.instance_id()));
                agent.bind_mut().move_parent = true;
                squads.unseated.insert(agent.instance_id(), id);
                squads.nodes.push(node.instance_id());
                volume.clone().call_deferred("add_child", vslice![node]);
                engine::emit_later(volume, vslice!["squad_member_spawned", squad.name(), node]);
            }
        }
        squads
    }

    /// The flier that was spawned for an agent, the first time that it is asked.
    pub fn take_flier(&mut self, agent: InstanceId) -> Option<FlierId> {
        self.unseated.remove(&agent)
    }

    /// Turns them to a new player, announces starts, and removes the fliers of members that were freed before they flew.
    pub fn follow(&mut self, crowd: &mut Crowd, volume: &Gd<Node3D>, player: Option<FlierId>) {
        if let Some(player) = player.filter(|&it| Some(it) != crowd.player())
            && crowd.set_player(player).is_ok()
            && let Some(stand_in) = self.stand_in.take()
        {
            crowd.remove(stand_in).ok();
        }
        for (_, id) in self.unseated.extract_if(|agent, _| !agent.lookup_validity()) {
            crowd.remove(id).ok();
        }
        for (squad, has_started) in crowd.squads().iter().zip(&mut self.has_started) {
            if squad.started_at().is_some() && !std::mem::replace(has_started, true) {
                engine::emit_later(volume, vslice!["squad_started", squad.name()]);
            }
        }
    }

    pub fn free(self) {
        for mut node in self.nodes.into_iter().filter_map(|id| Link(Some(id)).get()) {
            // Or the next crowd would seat it for its last frame.
            node.set_process_mode(ProcessMode::DISABLED);
            node.queue_free();
        }
    }
}

/// A scene whose root is not a `Node3D` is put under one.
fn instance_of(scene: Option<&Gd<PackedScene>>) -> Gd<Node3D> {
    match scene.and_then(|scene| scene.instantiate()).map(Gd::try_cast) {
        Some(Ok(node)) => node,
        other => {
            let mut node = Node3D::new_alloc();
            other.and_then(Result::err).inspect(|root| node.add_child(root));
            node
        }
    }
}

/// Its own, or else a new one.
fn agent_of(node: &mut Gd<Node3D>) -> Gd<VoxwingAgent3D> {
    let own = node.get_children().iter_shared().find_map(|child| child.try_cast().ok());
    own.unwrap_or_else(|| {
        let agent = VoxwingAgent3D::new_alloc();
        node.add_child_ex(&agent).force_readable_name(true).done();
        agent
    })
}
