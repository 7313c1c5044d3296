//! The agents in a crowd: what each asks of it before a step, and is told after.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use godot::prelude::*;
use voxwing_runtime::Navigation;
use voxwing_runtime::crowd::{Crowd, CrowdError, Event, EventKind, FlierId, Limits, Spawn};
use voxwing_runtime::glam::{DMat3, DVec3};

use crate::agent::{Seat, VoxwingAgent3D};
use crate::bodies::Bodies;
use crate::frame::{Frame, affine, vector};
use crate::orders::Orders;
use crate::{engine, resource, scene};

struct Member {
    agent: Gd<VoxwingAgent3D>,
    /// The agent's parent.
    body: Gd<Node3D>,
    id: FlierId,
    /// Its index among the navigation's agents.
    kind: usize,
    limits: Limits,
    orders: Orders,
    /// What the crowd made of all that it was last told.
    outcome: Result<(), CrowdError>,
    /// Where the body was left. If it is elsewhere, the game has moved it.
    left_at: Vector3,
    /// These three are as they were before this step.
    basis: Basis,
    moves: bool,
    rotates: bool,
}

#[derive(Default)]
pub struct Members {
    list: Vec<Member>,
    /// By the agent, and by its parent.
    by_node: HashMap<InstanceId, FlierId>,
    agents: HashMap<FlierId, Gd<VoxwingAgent3D>>,
}

impl Members {
    /// Seats an agent: as a new flier, or as one that a squad has spawned.
    pub fn add(
        &mut self,
        mut agent: Gd<VoxwingAgent3D>,
        spawned: Option<FlierId>,
        (shared, volume): (&Rc<RefCell<Crowd>>, InstanceId),
        navigation: &Navigation,
        frame: &Frame,
    ) -> Result<(), String> {
        let body =
            scene::parent_3d(agent.upcast_ref()).ok_or("An agent's parent must be a Node3D.")?;
        let Transform3D { basis, origin } = body.get_global_transform();
        let (mut crowd, mut it) = (shared.borrow_mut(), agent.bind_mut());
        let (home, moves, rotates) = (frame.local(origin), it.move_parent, it.rotate_parent);
        let (id, kind) = match spawned {
            Some(id) => (id, crowd.flier(id).ok().and_then(|it| it.agent()).unwrap_or_default()),
            None => {
                let kind = resource::agent_index(navigation, &it.agent_name.to_string())?;
                let spawn =
                    if moves { Spawn::flier(kind, home) } else { Spawn::physics_body(kind, home) };
                (crowd.add(spawn).map_err(|error| error.to_string())?, kind)
            }
        };
        it.seat = Some(Seat { crowd: Rc::downgrade(shared), volume, id });
        let (limits, mut orders) = (navigation.manifest().limits_of(kind), Orders::new(home));
        if spawned.is_some() {
            // The squad's order stands until the agent's changes.
            orders.news(&it, navigation, frame, |_| None);
        }
        drop(it);
        self.by_node.extend([(agent.instance_id(), id), (body.instance_id(), id)]);
        self.agents.insert(id, agent.clone());
        self.list.push(Member {
            agent,
            body,
            id,
            kind,
            limits,
            orders,
            outcome: Ok(()),
            left_at: origin,
            basis,
            moves,
            rotates,
        });
        Ok(())
    }

    pub fn flier_of(&self, node: InstanceId) -> Option<FlierId> {
        self.by_node.get(&node).copied()
    }

    pub fn forget_routes(&mut self) {
        self.list.iter_mut().for_each(|member| member.orders.forget_route());
    }

    /// Tells the crowd of each agent's place, limits and order, and removes those that have left.
    pub fn read(
        &mut self,
        (crowd, volume): (&mut Crowd, InstanceId),
        bodies: &mut Bodies,
        navigation: &Navigation,
        frame: &Frame,
        seconds: f64,
    ) {
        let Self { list, by_node, agents } = self;
        // Most chase whom the one before chases.
        let mut last_target = None;
        list.retain_mut(|member| {
            let is_seated = |seat: &Seat| seat.id == member.id && seat.volume == volume;
            let agent = member.agent.is_instance_valid().then(|| member.agent.bind());
            let Some(agent) = agent.filter(|agent| agent.seat.as_ref().is_some_and(is_seated))
            else {
                for node in
                    [member.agent.instance_id_unchecked(), member.body.instance_id_unchecked()]
                {
                    // It may have been seated anew.
                    if by_node.get(&node) == Some(&member.id) {
                        by_node.remove(&node);
                    }
                }
                agents.remove(&member.id);
                crowd.remove(member.id).ok();
                return false;
            };
            let Transform3D { basis, origin } = member.body.get_global_transform();
            (member.basis, member.rotates) = (basis, agent.rotate_parent);
            let mut outcome = Ok(());
            // Under a parent that is turned or scaled, a position comes back rounded.
            let rounding = 1e-4 + 2e-6 * origin.length();
            if !member.moves || origin.distance_to(member.left_at) > rounding {
                let velocity = match crowd.flier(member.id) {
                    Ok(flier) if member.moves => flier.velocity(),
                    _ => (frame.local(origin) - frame.local(member.left_at)) / seconds,
                };
                outcome = crowd.place(
                    member.id,
                    frame.local(origin),
                    velocity.clamp_length_max(member.limits.speed),
                );
                member.left_at = origin;
            }
            let limits = agent.limits(navigation.manifest().limits_of(member.kind));
            if std::mem::replace(&mut member.limits, limits) != limits {
                outcome = outcome.and(crowd.set_limits(member.id, limits));
            }
            let body_of = |node| match last_target {
                Some((last, id)) if last == node => id,
                _ => {
                    let id =
                        by_node.get(&node).copied().or_else(|| bodies.want(node, crowd, frame));
                    last_target.insert((node, id)).1
                }
            };
            if let Some(order) = member.orders.news(&agent, navigation, frame, body_of) {
                outcome = outcome.and(crowd.order(member.id, order));
            }
            // A NaN equals nothing, so it is news at every step.
            if std::mem::replace(&mut member.outcome, outcome) != outcome {
                outcome.unwrap_or_else(|error| engine::error(&member.body, error));
            }
            true
        });
    }

    /// Moves each body to its flier, or tells it its velocity.
    pub fn write(&mut self, crowd: &Crowd, frame: &Frame) {
        for member in &mut self.list {
            let Ok(flier) = crowd.flier(member.id) else { continue };
            if member.rotates {
                let axes = frame.to_world.matrix3 * DMat3::from_quat(flier.orientation());
                let old = affine(Transform3D::new(member.basis, Vector3::ZERO)).matrix3;
                let axis = |index| {
                    vector(
                        axes.col(index).normalize_or(DVec3::AXES[index]) * old.col(index).length(),
                    )
                };
                member.basis = Basis::from_cols(axis(0), axis(1), axis(2));
            }
            if member.moves {
                member.left_at = frame.world(flier.position());
            } else {
                let velocity = frame.world_direction(flier.velocity());
                engine::emit_later(&member.agent, vslice!["velocity_computed", velocity]);
            }
            if member.moves || member.rotates {
                member.body.set_global_transform(Transform3D::new(member.basis, member.left_at));
            }
        }
    }

    pub fn announce(&self, events: &[Event]) {
        for event in events {
            let signal = match event.kind {
                EventKind::Arrived => "target_reached",
                EventKind::Unreachable => "target_unreachable",
                EventKind::Waiting => "waiting",
                EventKind::Replanned => "path_changed",
                EventKind::PushedOut => "pushed_out",
                EventKind::Struck => "struck",
                _ => continue,
            };
            self.agents
                .get(&event.flier)
                .inspect(|agent| engine::emit_later(agent, vslice![signal]));
        }
    }

    /// Has each agent that is still seated here ask for a volume again.
    pub fn dismiss(self, volume: InstanceId) {
        for mut agent in self.list.into_iter().map(|it| it.agent).filter(Gd::is_instance_valid) {
            let mut agent = agent.bind_mut();
            if agent.seat.as_ref().is_some_and(|seat| seat.volume == volume) {
                agent.wait_for_volume();
            }
        }
    }
}
