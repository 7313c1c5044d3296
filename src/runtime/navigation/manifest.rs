//! What a baked file says of the level that it came from.

use std::collections::BTreeMap;

use glam::{DMat3, DVec3};

use super::squad::{Player, Squad};
use super::{Limits, Mover, Taste};

/// A flight that the designer named.
#[derive(Clone, Debug, PartialEq)]
pub struct Route {
    /// What the designer calls it.
    pub name: String,
    /// An index into [`Navigation::agents`](super::Navigation::agents).
    pub agent: usize,
    /// The start, any waypoints and the goal, in metres. A loop ends at its start.
    pub points: Vec<DVec3>,
    /// Whether the designer means it to be flyable, or to be shut off.
    pub expect_reachable: bool,
}

impl Route {
    pub(crate) fn is_valid(&self, agents: usize) -> bool {
        self.agent < agents && self.points.iter().all(|point| point.is_finite())
    }
}

/// Facts that play no part in the bake. Start from `Manifest::default()`.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Manifest {
    /// The level's routes.
    pub routes: Vec<Route>,
    /// Carries a point from the axes and units of the level's source files into metres with Y up.
    pub from_source: DMat3,
    /// How each agent may move, by its index. One that is not listed has the usual limits.
    pub limits: Vec<Limits>,
    /// What each agent prefers, by its index. One that is not listed prefers only a short way.
    pub tastes: Vec<Taste>,
    /// By a route's name: the directions in which a craft is to leave its start and reach its goal.
    pub headings: BTreeMap<String, [Option<DVec3>; 2]>,
    /// The obstacles that move, and so are not baked.
    pub movers: Vec<Mover>,
    /// The encounters, which [`Crowd::spawn_squads`](crate::crowd::Crowd::spawn_squads) plays.
    pub squads: Vec<Squad>,
    /// Where the player begins, if the level says.
    pub player: Option<Player>,
}

impl Manifest {
    /// How an agent may move.
    pub fn limits_of(&self, agent: usize) -> Limits {
        self.limits.get(agent).copied().unwrap_or_default()
    }

    /// What an agent prefers.
    pub fn taste_of(&self, agent: usize) -> Taste {
        self.tastes.get(agent).copied().unwrap_or_default()
    }
}
