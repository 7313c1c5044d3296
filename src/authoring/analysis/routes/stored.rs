//! What a bake alone can say of its flights, without a search.

use glam::DVec3;
use voxwing_runtime::{Agent, Effect, Navigation};

/// The agents that can fly nowhere.
pub fn grounded_agents(navigation: &Navigation) -> impl Iterator<Item = &Agent> {
    let agents = navigation.agents().iter().enumerate();
    let grounded = agents.filter(|&(index, _)| {
        let mut octrees = navigation.octrees().iter().filter(|it| it.agent() == index);
        octrees.all(|octree| octree.stats().islands == 0)
    });
    grounded.map(|(_, agent)| agent)
}

/// The name of a shut gate that alone keeps an agent from flying through `points`.
pub fn gate_in_the_way<'a>(
    navigation: &'a Navigation,
    agent: usize,
    points: &[DVec3],
) -> Option<&'a str> {
    /// Opening a gate numbers the islands again, so only so many are tried.
    const MOST_TRIED: usize = 64;
    if joins(navigation, agent, points) {
        return None;
    }
    let shut = navigation.zones().iter().filter(|it| it.effect == Effect::Gate { open: false });
    shut.take(MOST_TRIED).map(|gate| gate.name.as_str()).find(|name| {
        let mut opened = navigation.clone();
        opened.set_gate(name, true) && joins(&opened, agent, points)
    })
}

fn joins(navigation: &Navigation, agent: usize, points: &[DVec3]) -> bool {
    points.windows(2).all(|leg| navigation.is_reachable(agent, leg[0], leg[1]))
}
