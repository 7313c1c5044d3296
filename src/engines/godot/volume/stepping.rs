//! What a volume does at each physics step.

use godot::prelude::*;

use super::VoxwingVolume3D;
use crate::flight::{self, Flight, Scene};
use crate::frame::Frame;
use crate::obstacle::{ObstacleKind, VoxwingObstacle3D};
use crate::{engine, scene};

impl VoxwingVolume3D {
    pub(super) fn step(&mut self, seconds: f64) {
        self.refresh();
        // As when `Engine.time_scale` is 0.
        if seconds <= 0.0 {
            return;
        }
        let (volume, frame) = (self.node(), Frame::of(&self.base()));
        let obstacles = scene::group::<VoxwingObstacle3D>(&volume, scene::OBSTACLES);
        let of_kind =
            |kind| Vec::from_iter(obstacles.iter().filter(|it| it.bind().kind == kind).cloned());

        let carved = of_kind(ObstacleKind::Carved);
        let carved =
            Vec::from_iter(carved.iter().filter_map(|it| scene::parent_3d(it.upcast_ref())));
        match self.airspace.carve(&carved, &frame) {
            Ok(true) => engine::emit_later(&volume, vslice!["navigation_changed"]),
            Ok(false) => {}
            Err(error) => {
                engine::error(&volume, format_args!("Obstacles were not carved: {error}."))
            }
        }
        if self.flight.as_mut().is_none_or(|flight| !flight.follow(&self.airspace)) {
            self.end_flight();
            self.flight = Flight::new(&self.airspace);
        }
        let (Some(flight), Some(navigation)) = (&mut self.flight, &self.airspace.navigation) else {
            return;
        };
        // Only one volume may drive a mover.
        let mut moving = of_kind(ObstacleKind::Moving);
        if !moving.is_empty() && scene::group::<Node>(&volume, scene::VOLUMES).len() > 1 {
            moving.retain(|obstacle| flight::holds(navigation, &frame, obstacle.upcast_ref()));
        }
        let scene = Scene {
            volume,
            frame,
            navigation,
            balls: &of_kind(ObstacleKind::Ball),
            moving: &moving,
            player: self.player_link.0,
            squad_scenes: &self.squad_scenes,
            search_budget: self.search_budget,
        };
        flight.step(&scene, seconds);
    }

    pub(super) fn end_flight(&mut self) {
        if let Some(flight) = self.flight.take() {
            flight.end(self.base().instance_id());
        }
    }
}
