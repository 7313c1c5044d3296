//! Agents to start from.

use super::Agent;

/// A kind of flier.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AgentPreset {
    Drone,
    Bird,
    Aircraft,
    LargeShip,
}

impl AgentPreset {
    pub const ALL: [Self; 4] = [Self::Drone, Self::Bird, Self::Aircraft, Self::LargeShip];

    pub fn name(self) -> &'static str {
        match self {
            Self::Drone => "Drone",
            Self::Bird => "Bird",
            Self::Aircraft => "Aircraft",
            Self::LargeShip => "Large ship",
        }
    }

    /// An agent of this kind, with the name and the comments of another.
    pub fn applied_to(self, agent: &Agent) -> Agent {
        let plain =
            |radius| Agent { comments: agent.comments.clone(), ..Agent::new(&agent.name, radius) };
        match self {
            Self::Drone => plain(0.4),
            Self::Bird => Agent {
                speed: 12.0,
                acceleration: 16.0,
                turn_rate: 240.0,
                height: Some([5.0, 20.0]),
                ..plain(0.3)
            },
            Self::Aircraft => Agent {
                speed: 30.0,
                min_speed: 18.0,
                acceleration: 30.0,
                turn_rate: 90.0,
                turn_radius: 30.0,
                max_climb: 20.0,
                ..plain(3.0)
            },
            Self::LargeShip => Agent {
                speed: 12.0,
                acceleration: 3.0,
                turn_rate: 20.0,
                turn_radius: 60.0,
                max_climb: 10.0,
                ..plain(10.0)
            },
        }
    }

    /// The one whose values an agent has.
    pub fn of(agent: &Agent) -> Option<Self> {
        Self::ALL.into_iter().find(|preset| preset.applied_to(agent) == *agent)
    }
}
