//! One volume's crowd, and the stages of its step.

use std::cell::{Ref, RefCell};
use std::rc::Rc;
use std::time::{Duration, Instant};

use godot::classes::PackedScene;
use godot::prelude::*;
use voxwing_runtime::crowd::{Crowd, CrowdError, Event};
use voxwing_runtime::{Manifest, Navigation, Place};

use crate::agent::VoxwingAgent3D;
use crate::airspace::Airspace;
use crate::bodies::Bodies;
use crate::frame::Frame;
use crate::members::Members;
use crate::movers::Movers;
use crate::obstacle::VoxwingObstacle3D;
use crate::squads::Squads;
use crate::{engine, scene};

/// What a step is given.
pub struct Scene<'a> {
    pub volume: Gd<Node3D>,
    pub frame: Frame,
    pub navigation: &'a Navigation,
    pub balls: &'a [Gd<VoxwingObstacle3D>],
    pub moving: &'a [Gd<VoxwingObstacle3D>],
    pub player: Option<InstanceId>,
    pub squad_scenes: &'a Array<Option<Gd<PackedScene>>>,
    pub search_budget: u32,
}

/// Whether a node that names no volume belongs to the one with this navigation.
pub fn holds(navigation: &Navigation, frame: &Frame, node: &Node3D) -> bool {
    navigation.locate(0, frame.local(node.get_global_position())) != Place::Outside
}

pub struct Flight {
    /// Agents look into it between steps.
    crowd: Rc<RefCell<Crowd>>,
    /// These three are the airspace's, as the crowd last took it.
    source: Option<(InstanceId, u64)>,
    revision: u64,
    manifest: Manifest,
    members: Members,
    bodies: Bodies,
    movers: Movers,
    /// `None` until they are spawned.
    squads: Option<Squads>,
    /// Agents that could not be seated. They try again with the next navigation.
    refused: Vec<Gd<VoxwingAgent3D>>,
    events: Vec<Event>,
    /// How long the crowd's own part of the last step took.
    pub crowd_time: Duration,
}

impl Flight {
    pub fn new(airspace: &Airspace) -> Option<Self> {
        let navigation = airspace.navigation.as_ref()?;
        Some(Self {
            crowd: Rc::new(RefCell::new(Crowd::new(navigation))),
            source: airspace.source,
            revision: airspace.revision,
            manifest: navigation.manifest().clone(),
            members: Members::default(),
            bodies: Bodies::default(),
            movers: Movers::default(),
            squads: None,
            refused: Vec::new(),
            events: Vec::new(),
            crowd_time: Duration::ZERO,
        })
    }

    pub fn crowd(&self) -> Ref<'_, Crowd> {
        self.crowd.borrow()
    }

    /// Takes the navigation after a gate, a carving or a reload. False if it cannot: there is none,
    /// or its agents or its squads have changed.
    pub fn follow(&mut self, airspace: &Airspace) -> bool {
        let Some(navigation) = &airspace.navigation else { return false };
        if std::mem::replace(&mut self.source, airspace.source) != airspace.source {
            let Manifest { squads, routes, .. } = navigation.manifest();
            let old = std::mem::replace(&mut self.manifest, navigation.manifest().clone());
            if self.squads.is_some() && (old.squads != *squads || old.routes != *routes) {
                return false;
            }
            self.movers.release();
            self.members.forget_routes();
            self.retry_refused();
        }
        std::mem::replace(&mut self.revision, airspace.revision) == airspace.revision
            || self.crowd.borrow_mut().set_navigation(navigation).is_ok()
    }

    pub fn start_squad(&mut self, name: &str) -> Result<(), CrowdError> {
        self.crowd.borrow_mut().trigger(name)
    }

    pub fn step(&mut self, scene: &Scene, seconds: f64) {
        self.seat_waiting_agents(scene);
        let (Scene { volume, frame, navigation, .. }, shared) = (scene, self.crowd.clone());
        let crowd = &mut *shared.borrow_mut();
        self.movers.follow(scene.moving, volume, navigation, crowd);
        self.bodies.want_all(scene.balls, crowd, frame);
        self.follow_squads(scene, crowd);
        self.members.read(
            (crowd, volume.instance_id()),
            &mut self.bodies,
            navigation,
            frame,
            seconds,
        );
        self.bodies.sweep(crowd, frame, seconds);
        crowd.set_search_budget(scene.search_budget);

        let start = Instant::now();
        self.events.clear();
        match crowd.step(seconds) {
            Ok(events) => self.events.extend(events),
            Err(error) => engine::error(volume, error),
        }
        self.crowd_time = start.elapsed();

        self.members.write(crowd, frame);
        self.members.announce(&self.events);
        self.movers.pose(crowd.time(), frame);
    }

    fn seat_waiting_agents(&mut self, scene: &Scene) {
        let (volume, frame) = (&scene.volume, &scene.frame);
        let waiting = scene::group::<VoxwingAgent3D>(volume, scene::WAITING_AGENTS);
        let is_alone =
            !waiting.is_empty() && scene::group::<Node>(volume, scene::VOLUMES).len() == 1;
        for mut agent in waiting.into_iter().filter(|agent| agent.can_process()) {
            let parent = scene::parent_3d(agent.upcast_ref());
            let is_inside =
                parent.as_ref().is_none_or(|parent| holds(scene.navigation, frame, parent));
            let named = agent.bind().volume_link.get();
            if !named.map_or(is_inside || is_alone, |named| named == *volume) {
                continue;
            }
            agent.remove_from_group(scene::WAITING_AGENTS);
            let spawned = self.squads.as_mut().and_then(|it| it.take_flier(agent.instance_id()));
            let seat = (&self.crowd, volume.instance_id());
            let node = parent.map_or(agent.clone().upcast::<Node>(), Gd::upcast);
            if let Err(error) =
                self.members.add(agent.clone(), spawned, seat, scene.navigation, frame)
            {
                engine::error(&node, error);
                self.refused.push(agent);
            } else if !is_inside {
                engine::warning(&node, "It starts outside the navigation. Move it inside.");
            }
        }
    }

    fn follow_squads(&mut self, scene: &Scene, crowd: &mut Crowd) {
        let Scene { volume, frame, navigation, .. } = scene;
        if navigation.manifest().squads.is_empty() || scene.squad_scenes.is_empty() {
            return;
        }
        let player = scene.player.and_then(|node| {
            self.members.flier_of(node).or_else(|| self.bodies.want(node, crowd, frame))
        });
        let scenes = || Vec::from_iter(scene.squad_scenes.iter_shared().flatten());
        if self.squads.is_none() && !scenes().is_empty() {
            if let Err(error) = crowd.spawn_squads(player) {
                engine::error(volume, format_args!("The squads were not spawned: {error}."));
            }
            self.squads = Some(Squads::embody(crowd, &scenes(), volume, player));
        }
        if let Some(squads) = &mut self.squads {
            squads.follow(crowd, volume, player);
        }
    }

    fn retry_refused(&mut self) {
        for mut agent in self.refused.drain(..).filter(Gd::is_instance_valid) {
            if agent.bind().seat.is_none() {
                agent.bind_mut().wait_for_volume();
            }
        }
    }

    /// Leaves the scene as it was found, with its agents ready for another crowd.
    pub fn end(mut self, volume: InstanceId) {
        self.movers.release();
        self.retry_refused();
        self.members.dismiss(volume);
        self.squads.into_iter().for_each(Squads::free);
    }
}
