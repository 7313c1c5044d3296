//! Questions about the navigation as it stands at this moment, even before the first step.

use godot::prelude::*;
use voxwing_runtime::{Navigation, Query};

use super::VoxwingVolume3D;
use crate::frame::Frame;
use crate::gate::VoxwingGate3D;
use crate::{engine, resource, scene};

/// How many voxels beyond the agent's radius the end of a path may be moved.
const SNAP_VOXELS: f64 = 3.0;

impl VoxwingVolume3D {
    /// Takes in what has become of the resource and of the gates.
    pub(super) fn refresh(&mut self) {
        if self.airspace.follow(self.navigation.as_ref()) {
            engine::emit_later(&self.node(), vslice!["navigation_changed"]);
        }
        for gate in scene::group::<VoxwingGate3D>(&self.node(), scene::GATES) {
            let gate = gate.bind();
            self.set_gate(&gate.name(), gate.open);
        }
    }

    pub(super) fn set_gate(&mut self, name: &str, open: bool) {
        // In the editor the gate has a warning, and among several volumes it may be another's.
        if !self.airspace.set_gate(name, open)
            && !engine::is_editor()
            && scene::group::<Node>(&self.node(), scene::VOLUMES).len() <= 1
        {
            let names =
                Vec::from_iter(self.airspace.navigation.iter().flat_map(resource::gate_names));
            engine::error(&self.base(), engine::no_such("gate", name, &names));
        }
    }

    pub(super) fn ask<T>(
        &mut self,
        agent: &GString,
        question: impl FnOnce(&Navigation, usize, Frame) -> Option<T>,
    ) -> Option<T> {
        self.refresh();
        let navigation = self.airspace.navigation.as_ref();
        let navigation = navigation.ok_or_else(|| "It has no navigation to ask.".to_owned());
        let asked =
            navigation.and_then(|it| Ok((it, resource::agent_index(it, &agent.to_string())?)));
        let (navigation, agent) =
            asked.inspect_err(|error| engine::error(&self.base(), error)).ok()?;
        question(navigation, agent, Frame::of(&self.base()))
    }

    pub(super) fn path(
        &mut self,
        from: Vector3,
        to: Vector3,
        agent: &GString,
    ) -> Option<PackedVector3Array> {
        let (navigation, agent, frame) =
            self.ask(agent, |it, agent, frame| Some((it.clone(), agent, frame)))?;
        let voxel =
            navigation.octrees().iter().map(|it| it.grid().voxel_size()).fold(0.0, f64::max);
        let mut query = Query::new(frame.local(from), frame.local(to));
        (query.agent, query.snap) =
            (agent, navigation.agents()[agent].radius + SNAP_VOXELS * voxel);
        let path = self.searcher.find_path(&navigation, &query).ok()?;
        Some(path.points().iter().map(|&point| frame.world(point)).collect())
    }
}
