//! Keeps fans and lifts in the scene where the crowd expects them: the level's, and the scene's own.

use godot::prelude::*;
use voxwing_runtime::Navigation;
use voxwing_runtime::crowd::{Crowd, Mover, Track};
use voxwing_runtime::geometry::Transform;
use voxwing_runtime::glam::DAffine3;

use crate::frame::{Frame, point, transform};
use crate::obstacle::VoxwingObstacle3D;
use crate::scene::{self, Link};
use crate::{colliders, engine};

/// All that an obstacle says of its motion.
#[derive(PartialEq)]
struct Motion {
    obstacle: InstanceId,
    spin: Vector3,
    track: Link,
    speed: f64,
    wait: f64,
    is_loop: bool,
}

impl Motion {
    fn of(obstacle: &Gd<VoxwingObstacle3D>) -> Self {
        let it = obstacle.bind();
        Self {
            obstacle: obstacle.instance_id(),
            spin: it.spin,
            track: it.track_link,
            speed: it.track_speed,
            wait: it.track_wait,
            is_loop: it.track_loop,
        }
    }

    /// One for each of the body's colliders.
    fn movers(
        &self,
        obstacle: &Node3D,
        body: &Gd<Node3D>,
        frame: &Frame,
    ) -> Result<Vec<Mover>, String> {
        let place = frame.place_of(obstacle);
        let spin = place.to_scale_rotation_translation().1 * point(self.spin);
        let track = scene::live(self.track.0).map(|track| {
            let points =
                Vec::from_iter(scene::waypoints(&track).into_iter().map(|it| frame.local(it)));
            let waits = vec![self.wait; points.len()];
            let track = Track::new(points, self.speed).waiting(waits);
            if self.is_loop { track.looped() } else { track }
        });
        let parts = colliders::obstacles(&colliders::of_body(&body.clone().upcast(), frame))?;
        let movers = parts.iter().map(|part| {
            let mover = Mover::new(body.get_name().to_string(), &part.collider)
                .spinning(place.translation, spin);
            track.clone().into_iter().fold(mover, Mover::along)
        });
        Ok(movers.collect())
    }
}

/// A node that shows a mover.
struct Driven {
    node: InstanceId,
    mover: Mover,
    at_rest: DAffine3,
    /// The same, under its parent.
    own_transform: Transform3D,
}

#[derive(Default)]
pub struct Movers {
    /// What `driven` was made from. `None` to have it made again.
    motions: Option<Vec<Motion>>,
    driven: Vec<Driven>,
}

impl Movers {
    /// Gives the crowd its movers, if they have changed.
    pub fn follow(
        &mut self,
        obstacles: &[Gd<VoxwingObstacle3D>],
        volume: &Gd<Node3D>,
        navigation: &Navigation,
        crowd: &mut Crowd,
    ) {
        let motions = Vec::from_iter(obstacles.iter().map(Motion::of));
        if self.motions.as_ref() == Some(&motions) {
            return;
        }
        self.release();
        let (frame, mut movers) = (Frame::of(volume), navigation.manifest().movers.clone());
        if !movers.is_empty() {
            scene::walk(&scene::root_of(volume.clone().upcast()), |node| {
                let name = scene::mover_name(node);
                let mover = movers.iter().find(|mover| Some(mover.name()) == name.as_deref());
                if let (Some(mover), Ok(node)) = (mover, node.clone().try_cast()) {
                    self.drive(&node, mover, &frame);
                }
                mover.is_none()
            });
        }
        for (obstacle, motion) in obstacles.iter().zip(&motions) {
            let Some(body) = scene::parent_3d(obstacle.upcast_ref()) else { continue };
            let own = motion.movers(obstacle.upcast_ref(), &body, &frame).and_then(|own| {
                // A trial, so that one bad obstacle costs the crowd no other.
                crowd.set_movers(own.clone()).map(|()| own).map_err(|error| error.to_string())
            });
            let own = own.inspect_err(|error| engine::error(&body, error)).unwrap_or_default();
            own.first().inspect(|mover| self.drive(&body, mover, &frame));
            movers.extend(own);
        }
        crowd.set_movers(movers).unwrap_or_else(|error| engine::error(volume, error));
        self.motions = Some(motions);
    }

    fn drive(&mut self, node: &Gd<Node3D>, mover: &Mover, frame: &Frame) {
        let (at_rest, own_transform) = (frame.place_of(node), node.get_transform());
        self.driven.push(Driven {
            node: node.instance_id(),
            mover: mover.clone(),
            at_rest,
            own_transform,
        });
    }

    pub fn pose(&self, time: f64, frame: &Frame) {
        for Driven { node, mover, at_rest, .. } in &self.driven {
            if let Some(mut node) = scene::live(Some(*node)) {
                let moved = mover.carry(Transform::IDENTITY, time).affine();
                node.set_global_transform(transform(frame.to_world * moved * *at_rest));
            }
        }
    }

    /// Puts each node back at rest.
    pub fn release(&mut self) {
        self.motions = None;
        for driven in self.driven.drain(..) {
            if let Some(mut node) = Link(Some(driven.node)).get() {
                node.set_transform(driven.own_transform);
            }
        }
    }
}
