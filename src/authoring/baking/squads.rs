//! Squads and the player, between the level's types and the runtime's.

use glam::DQuat;
use voxwing_runtime::crowd::{self, SquadOrder, Target};
use voxwing_runtime::geometry::Transform;

use crate::level::{Order, Player, Squad, Start};

impl Squad {
    /// `agent` is the index of its agent.
    pub fn to_runtime(&self, agent: usize) -> crowd::Squad {
        let target = |squad: Option<String>| squad.map_or(Target::Player, Target::Squad);
        let cube = |position, scale| Transform { position, rotation: DQuat::IDENTITY, scale };
        let mut squad = crowd::Squad::new(&self.name, agent, self.count as usize, self.position);
        squad.in_formation = self.formation;
        squad.order = match self.order.clone() {
            Order::Hold => SquadOrder::Hold,
            Order::GoTo(goal) => SquadOrder::GoTo(goal),
            Order::Follow { route } => SquadOrder::Follow(route),
            Order::Patrol { route } => SquadOrder::Patrol(route),
            Order::Chase { distance, squad } => SquadOrder::Chase(target(squad), distance),
            Order::Flee { distance, squad } => SquadOrder::Flee(target(squad), distance),
            Order::Escort { squad } => SquadOrder::Escort(target(squad)),
            Order::Wander { radius } => SquadOrder::Wander(radius),
        };
        squad.start = match self.start {
            Start::AtOnce => crowd::Start::After(0.0),
            Start::After(seconds) => crowd::Start::After(seconds),
            Start::PlayerEnters { center, size } => crowd::Start::PlayerEnters(cube(center, size)),
            Start::AnyEnters { center, size } => crowd::Start::AnyEnters(cube(center, size)),
            Start::Called => crowd::Start::Called,
        };
        squad
    }

    /// What a baked file keeps of a squad, which is all but its expectation.
    pub fn from_runtime(stored: &crowd::Squad, agent: Option<String>) -> Self {
        let named = |target| if let Target::Squad(name) = target { Some(name) } else { None };
        let order = match stored.order.clone() {
            SquadOrder::GoTo(goal) => Order::GoTo(goal),
            SquadOrder::Follow(route) => Order::Follow { route },
            SquadOrder::Patrol(route) => Order::Patrol { route },
            SquadOrder::Chase(whom, distance) => Order::Chase { distance, squad: named(whom) },
            SquadOrder::Flee(whom, distance) => Order::Flee { distance, squad: named(whom) },
            SquadOrder::Escort(whom) => Order::Escort { squad: named(whom) },
            SquadOrder::Wander(radius) => Order::Wander { radius },
            _ => Order::Hold,
        };
        let start = match stored.start {
            crowd::Start::After(0.0) => Start::AtOnce,
            crowd::Start::After(seconds) => Start::After(seconds),
            crowd::Start::PlayerEnters(it) => {
                Start::PlayerEnters { center: it.position, size: it.scale }
            }
            crowd::Start::AnyEnters(it) => Start::AnyEnters { center: it.position, size: it.scale },
            _ => Start::Called,
        };
        let holding = Self::new(&stored.name, stored.count as u32, stored.position);
        Self { agent, order, start, formation: stored.in_formation, ..holding }
    }
}

impl Player {
    pub fn to_runtime(&self) -> crowd::Player {
        crowd::Player::new(self.position, self.radius)
    }
}
