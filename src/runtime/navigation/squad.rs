//! What a level says of its encounters: the squads, and the player whom they wait for.

use glam::DVec3;

use super::handling::{is_in_range, is_length};
use super::manifest::Route;
use crate::geometry::Transform;

/// Fliers of one agent that share an order. They hold where they spawn until the squad starts.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Squad {
    /// What the designer, the game and other squads call it.
    pub name: String,
    /// An index into [`Navigation::agents`](super::Navigation::agents).
    pub agent: usize,
    /// How many, up to [`Squad::MOST_MEMBERS`].
    pub count: usize,
    /// The point round which they spawn.
    pub position: DVec3,
    /// What they do once started.
    pub order: SquadOrder,
    /// Whether only the first takes the order, and the rest keep a wedge behind it.
    pub in_formation: bool,
    /// When that is.
    pub start: Start,
}

/// A squad's order. Routes and squads go by their names, and lengths are in metres.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum SquadOrder {
    /// Stay.
    #[default]
    Hold,
    /// Gather at a point.
    GoTo(DVec3),
    /// Fly a route once.
    Follow(String),
    /// Fly a route round and round.
    Patrol(String),
    /// Stay within this distance of a target.
    Chase(Target, f64),
    /// Stay beyond this distance of a target.
    Flee(Target, f64),
    /// Roam within this distance of the spawn place.
    Wander(f64),
    /// Keep a wedge behind a leader.
    Escort(Target),
}

/// Whom an order is about.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Target {
    /// With no player, the squad holds.
    Player,
    /// Chasers and those who flee share out its members. An escort follows its first.
    Squad(String),
}

/// When a squad takes its order. Whatever this says, the game can start it sooner by name.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Start {
    /// So many seconds after the squads were spawned.
    After(f64),
    /// When the player touches a box: the unit cube about the origin, carried by this.
    PlayerEnters(Transform),
    /// When any body touches such a box, but for those of squads that have not started.
    AnyEnters(Transform),
    /// Only when the game says.
    Called,
}

/// Where the player begins.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Player {
    /// In metres.
    pub position: DVec3,
    /// That of the ball which fliers avoid.
    pub radius: f64,
}

impl SquadOrder {
    pub(crate) fn target(&self) -> Option<&Target> {
        match self {
            Self::Chase(target, _) | Self::Flee(target, _) | Self::Escort(target) => Some(target),
            _ => None,
        }
    }
}

impl Player {
    /// A ball at a point.
    pub fn new(position: impl Into<[f64; 3]>, radius: f64) -> Self {
        Self { position: position.into().into(), radius }
    }

    pub(crate) fn is_valid(&self) -> bool {
        is_in_range(self.position) && is_length(self.radius)
    }
}

impl Squad {
    /// The most in one squad.
    pub const MOST_MEMBERS: usize = 1 << 20;

    /// One that starts at once, and holds.
    pub fn new(
        name: impl Into<String>,
        agent: usize,
        count: usize,
        position: impl Into<[f64; 3]>,
    ) -> Self {
        let (name, position) = (name.into(), position.into().into());
        let (order, start) = (SquadOrder::Hold, Start::After(0.0));
        Self { name, agent, count, position, order, in_formation: false, start }
    }

    /// A name that leads nowhere is allowed, and makes the squad hold.
    pub(crate) fn is_valid(&self, agents: usize) -> bool {
        let is_order_valid = match self.order {
            SquadOrder::GoTo(goal) => is_in_range(goal),
            SquadOrder::Chase(_, length)
            | SquadOrder::Flee(_, length)
            | SquadOrder::Wander(length) => is_length(length),
            _ => true,
        };
        let is_start_valid = match self.start {
            Start::After(seconds) => is_length(seconds),
            Start::PlayerEnters(it) | Start::AnyEnters(it) => {
                is_in_range(it.position)
                    && it.scale.to_array().into_iter().all(is_length)
                    && it.rotation.is_normalized()
            }
            Start::Called => true,
        };
        self.agent < agents
            && self.count <= Self::MOST_MEMBERS
            && is_in_range(self.position)
            && is_order_valid
            && is_start_valid
    }

    /// The points of the route that it follows or patrols, if there is one that can be flown.
    pub(crate) fn route<'a>(&self, routes: &'a [Route]) -> Option<&'a [DVec3]> {
        let (SquadOrder::Follow(name) | SquadOrder::Patrol(name)) = &self.order else {
            return None;
        };
        let points = &routes.iter().find(|route| route.name == *name)?.points[..];
        (!points.is_empty() && points.iter().copied().all(is_in_range)).then_some(points)
    }
}
