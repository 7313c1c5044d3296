//! The balls that the game moves: obstacles, the player, and whatever else is chased.

use godot::prelude::*;
use voxwing_runtime::crowd::{Crowd, FlierId, Spawn};
use voxwing_runtime::glam::DVec3;

use crate::frame::Frame;
use crate::obstacle::VoxwingObstacle3D;
use crate::scene;

/// That of a target with no obstacle of its own, in metres.
const USUAL_RADIUS: f64 = 0.5;
/// A ball that seems faster, in metres a second, was teleported.
const FASTEST: f64 = 300.0;

struct Ball {
    /// The node at its centre.
    node: InstanceId,
    /// The node that orders name it by: an obstacle's parent.
    owner: InstanceId,
    id: FlierId,
    /// Whether anything has asked for it since the last sweep.
    is_wanted: bool,
}

#[derive(Default)]
pub struct Bodies(Vec<Ball>);

impl Bodies {
    /// Has a ball for each of these obstacles.
    pub fn want_all(
        &mut self,
        obstacles: &[Gd<VoxwingObstacle3D>],
        crowd: &mut Crowd,
        frame: &Frame,
    ) {
        for obstacle in obstacles {
            let (node, radius) = (obstacle.instance_id(), obstacle.bind().radius);
            let fits = |id| crowd.flier(id).is_ok_and(|it| it.radius() == radius);
            match self.0.iter_mut().find(|ball| ball.node == node && fits(ball.id)) {
                Some(ball) => ball.is_wanted = true,
                None => {
                    let owner = obstacle.get_parent().map_or(node, |parent| parent.instance_id());
                    self.add(node, owner, radius, crowd, frame);
                }
            }
        }
    }

    /// The ball of a node, made if need be. `None` if the node is not in the tree.
    pub fn want(&mut self, node: InstanceId, crowd: &mut Crowd, frame: &Frame) -> Option<FlierId> {
        // An obstacle's ball comes before one that was made for want of it.
        let is_its_obstacle =
            |ball: &Ball| ball.owner == node && ball.node != node && ball.is_wanted;
        let index = self.0.iter().position(is_its_obstacle);
        let Some(index) = index.or_else(|| self.0.iter().position(|ball| ball.node == node)) else {
            return self.add(node, node, USUAL_RADIUS, crowd, frame);
        };
        self.0[index].is_wanted = true;
        Some(self.0[index].id)
    }

    fn add(
        &mut self,
        node: InstanceId,
        owner: InstanceId,
        radius: f64,
        crowd: &mut Crowd,
        frame: &Frame,
    ) -> Option<FlierId> {
        let position = frame.local(scene::live(Some(node))?.get_global_position());
        let id = crowd.add(Spawn::avoided(radius, position)).ok()?;
        self.0.push(Ball { node, owner, id, is_wanted: true });
        Some(id)
    }

    /// Tells the crowd where each ball is, and removes those that have gone or that nothing wants.
    pub fn sweep(&mut self, crowd: &mut Crowd, frame: &Frame, seconds: f64) {
        self.0.retain_mut(|ball| {
            let is_wanted = std::mem::take(&mut ball.is_wanted);
            let node = scene::live(Some(ball.node)).filter(|_| is_wanted);
            let (Some(node), Ok(flier)) = (node, crowd.flier(ball.id)) else {
                crowd.remove(ball.id).ok();
                return false;
            };
            let position = frame.local(node.get_global_position());
            let velocity =
                Some((position - flier.position()) / seconds).filter(|it| it.length() < FASTEST);
            // A position that is not a number leaves it where it was.
            crowd.place(ball.id, position, velocity.unwrap_or(DVec3::ZERO)).ok();
            true
        });
    }
}
