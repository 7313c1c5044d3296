//! Encounters: squads of fliers, and the player whom they meet.

use glam::DVec3;
use serde::{Deserialize, Deserializer, Serialize};

use super::Comments;
use super::mistakes::refusal;
use super::numbers::{Number, any, is_default, not_negative, positive};

/// The most fliers in one squad.
pub const MOST_FLIERS: u32 = 100_000;

/// Fliers of one agent that appear together and share an order.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Squad {
    pub name: String,
    /// `None` means the first agent.
    #[serde(default, skip_serializing_if = "is_default")]
    pub agent: Option<String>,
    #[serde(default = "one", deserialize_with = "count")]
    pub count: u32,
    /// They appear in the free space nearest to this.
    #[serde(default, with = "any")]
    pub position: DVec3,
    #[serde(default, skip_serializing_if = "is_default")]
    pub order: Order,
    /// Whether only the first takes the order, and the rest keep a wedge behind it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub formation: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub start: Start,
    /// The seconds from its start in which all should have arrived. `check` tests it.
    #[serde(default, skip_serializing_if = "is_default", with = "positive")]
    pub arrive_within: Option<f64>,
    #[serde(skip)]
    pub comments: Comments,
}

impl Squad {
    /// Fliers of the first agent that hold their places.
    pub fn new(name: impl Into<String>, count: u32, position: DVec3) -> Self {
        Self {
            name: name.into(),
            agent: None,
            count,
            position,
            order: Order::Hold,
            formation: false,
            start: Start::AtOnce,
            arrive_within: None,
            comments: Comments::default(),
        }
    }

    /// Whether its order or its start concerns the player.
    pub fn needs_a_player(&self) -> bool {
        self.order.target() == Some(&None) || matches!(self.start, Start::PlayerEnters { .. })
    }

    /// The points that it has, its position first.
    pub fn spots(&self) -> impl Iterator<Item = (Spot, DVec3)> + use<> {
        let goal = if let Order::GoTo(goal) = self.order { Some(goal) } else { None };
        let trigger = self.start.trigger().map(|(center, _)| center);
        [(Spot::Position, Some(self.position)), (Spot::Goal, goal), (Spot::Trigger, trigger)]
            .into_iter()
            .filter_map(|(spot, point)| Some((spot, point?)))
    }

    /// Moves one of its points, if it has that one.
    pub fn set_spot(&mut self, spot: Spot, point: DVec3) {
        match (spot, &mut self.order, self.start.trigger_mut()) {
            (Spot::Position, ..) => self.position = point,
            (Spot::Goal, Order::GoTo(goal), _) => *goal = point,
            (Spot::Trigger, _, Some((center, _))) => *center = point,
            _ => {}
        }
    }
}

/// One of a squad's points.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spot {
    Position,
    Goal,
    Trigger,
}

/// What a squad does. Lengths are metres.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub enum Order {
    #[default]
    Hold,
    GoTo(#[serde(with = "any")] DVec3),
    /// Flies by the points of a route, once.
    Follow {
        route: String,
    },
    /// The same, round and round.
    Patrol {
        route: String,
    },
    /// Stays this near to another squad or, if it names none, to the player.
    Chase {
        #[serde(with = "not_negative")]
        distance: f64,
        #[serde(default, skip_serializing_if = "is_default")]
        squad: Option<String>,
    },
    /// Stays this far from one of those.
    Flee {
        #[serde(with = "not_negative")]
        distance: f64,
        #[serde(default, skip_serializing_if = "is_default")]
        squad: Option<String>,
    },
    /// Keeps a wedge behind one of those.
    Escort {
        #[serde(default, skip_serializing_if = "is_default")]
        squad: Option<String>,
    },
    /// Roams this far from the squad's position.
    Wander {
        #[serde(with = "positive")]
        radius: f64,
    },
}

impl Order {
    /// The name of the route that it flies.
    pub fn route(&self) -> Option<&String> {
        match self {
            Self::Follow { route } | Self::Patrol { route } => Some(route),
            _ => None,
        }
    }

    pub fn route_mut(&mut self) -> Option<&mut String> {
        match self {
            Self::Follow { route } | Self::Patrol { route } => Some(route),
            _ => None,
        }
    }

    /// Whom it is about, if anyone: the squad of a name, or else the player.
    pub fn target(&self) -> Option<&Option<String>> {
        match self {
            Self::Chase { squad, .. } | Self::Flee { squad, .. } | Self::Escort { squad } => {
                Some(squad)
            }
            _ => None,
        }
    }

    pub fn target_mut(&mut self) -> Option<&mut Option<String>> {
        match self {
            Self::Chase { squad, .. } | Self::Flee { squad, .. } | Self::Escort { squad } => {
                Some(squad)
            }
            _ => None,
        }
    }

    /// The name of the squad that it is about.
    pub fn squad_mut(&mut self) -> Option<&mut String> {
        self.target_mut()?.as_mut()
    }

    /// Whether it leads somewhere, so that a squad can be late.
    pub fn can_arrive(&self) -> bool {
        matches!(self, Self::GoTo(_) | Self::Follow { .. } | Self::Chase { .. })
    }
}

/// When a squad sets out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub enum Start {
    #[default]
    AtOnce,
    /// Seconds.
    After(#[serde(with = "not_negative")] f64),
    /// When the player first touches a box.
    PlayerEnters {
        #[serde(with = "any")]
        center: DVec3,
        #[serde(with = "positive")]
        size: DVec3,
    },
    /// When the player or a flier that has set out does.
    AnyEnters {
        #[serde(with = "any")]
        center: DVec3,
        #[serde(with = "positive")]
        size: DVec3,
    },
    /// Only when the game says.
    Called,
}

impl Start {
    /// The centre and the size of its box.
    pub fn trigger(mut self) -> Option<(DVec3, DVec3)> {
        self.trigger_mut().map(|(center, size)| (*center, *size))
    }

    pub fn trigger_mut(&mut self) -> Option<(&mut DVec3, &mut DVec3)> {
        match self {
            Self::PlayerEnters { center, size } | Self::AnyEnters { center, size } => {
                Some((center, size))
            }
            _ => None,
        }
    }
}

/// Where the player starts. Of several, the first is used.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Player {
    pub name: String,
    #[serde(default, with = "any")]
    pub position: DVec3,
    /// Fliers keep clear of a ball this large.
    #[serde(default = "usual_radius", with = "not_negative")]
    pub radius: f64,
    #[serde(skip)]
    pub comments: Comments,
}

impl Player {
    pub fn new(name: impl Into<String>, position: DVec3) -> Self {
        Self { name: name.into(), position, radius: usual_radius(), comments: Comments::default() }
    }
}

fn usual_radius() -> f64 {
    0.5
}

fn one() -> u32 {
    1
}

fn count<'de, D: Deserializer<'de>>(reader: D) -> Result<u32, D::Error> {
    let Number(count) = Number::deserialize(reader)?;
    if count.fract() == 0.0 && (1.0..=MOST_FLIERS.into()).contains(&count) {
        return Ok(count as u32);
    }
    let remedy = format!("Give a whole number from 1 to {MOST_FLIERS}");
    Err(refusal(&format!("a squad cannot have {count} fliers"), &remedy))
}
