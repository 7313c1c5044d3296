//! From an agent's properties to the crowd's order.

use std::sync::Arc;

use godot::prelude::*;
use voxwing_runtime::Navigation;
use voxwing_runtime::crowd::{FlierId, Order};
use voxwing_runtime::glam::DVec3;

use crate::agent::{OrderKind, VoxwingAgent3D};
use crate::frame::{Frame, point};
use crate::scene::{self, Link};
use crate::{engine, resource};

/// What one agent's orders remember from step to step.
pub struct Orders {
    /// Where it began.
    home: DVec3,
    /// A route's points, with the target and the name that they came from.
    route: Option<(Link, GString, Arc<[DVec3]>)>,
    last: Option<(OrderKind, Order)>,
}

impl Orders {
    pub fn new(home: DVec3) -> Self {
        Self { home, route: None, last: None }
    }

    pub fn forget_route(&mut self) {
        self.route = None;
    }

    /// The order that an agent asks for, if that has changed. One whose target has gone stays.
    pub fn news(
        &mut self,
        agent: &VoxwingAgent3D,
        navigation: &Navigation,
        frame: &Frame,
        body_of: impl FnOnce(InstanceId) -> Option<FlierId>,
    ) -> Option<Order> {
        let (target, distance) = (agent.target_link.0, agent.distance);
        let position = || scene::live(target).map(|node| frame.local(node.get_global_position()));
        let order = match (agent.order, target) {
            (OrderKind::Chase, Some(node)) => Order::Chase { target: body_of(node)?, distance },
            (OrderKind::Flee, Some(node)) => Order::Flee { threat: body_of(node)?, distance },
            (OrderKind::Formation, Some(node)) => {
                Order::Formation { leader: body_of(node)?, offset: point(agent.formation_offset) }
            }
            (OrderKind::GoTo, Some(_)) => Order::GoTo(position()?),
            (OrderKind::GoTo, None) => Order::GoTo(frame.local(agent.target_position)),
            (OrderKind::Wander, _) => {
                // Each new centre starts it anew, so that follows the target in strides.
                self.home = position()
                    .filter(|it| it.distance(self.home) > distance / 4.0)
                    .unwrap_or(self.home);
                Order::Wander { center: self.home, radius: distance }
            }
            (OrderKind::Patrol, _) => {
                self.route(agent, navigation, frame).map_or(Order::Hold, Order::Patrol)
            }
            (OrderKind::Follow, _) => {
                self.route(agent, navigation, frame).map_or(Order::Hold, Order::Follow)
            }
            _ => Order::Hold,
        };
        let is_same = self.last.as_ref().is_some_and(|it| it.0 == agent.order && it.1 == order);
        (!is_same).then(|| self.last.insert((agent.order, order)).1.clone())
    }

    fn route(
        &mut self,
        agent: &VoxwingAgent3D,
        navigation: &Navigation,
        frame: &Frame,
    ) -> Option<Arc<[DVec3]>> {
        self.route.take_if(|(link, name, _)| *link != agent.target_link || *name != agent.route);
        let (.., points) = self.route.get_or_insert_with(|| {
            let points = route_of(agent, navigation, frame);
            let points = points.inspect_err(|error| engine::error(&agent.base(), error));
            (agent.target_link, agent.route.clone(), points.unwrap_or_default().into())
        });
        (!points.is_empty()).then(|| points.clone())
    }
}

fn route_of(
    agent: &VoxwingAgent3D,
    navigation: &Navigation,
    frame: &Frame,
) -> Result<Vec<DVec3>, String> {
    if let Some(target) = scene::live(agent.target_link.0) {
        let points =
            Vec::from_iter(scene::waypoints(&target).into_iter().map(|it| frame.local(it)));
        let fault = "The target has no points to fly by. Choose a Path3D, or a parent of markers.";
        return if points.is_empty() { Err(fault.into()) } else { Ok(points) };
    }
    let name = agent.route.to_string();
    let route = navigation.manifest().routes.iter().find(|route| route.name == name);
    let unknown = || engine::no_such("route", &name, &resource::route_names(navigation));
    route.map(|route| route.points.clone()).ok_or_else(unknown)
}
