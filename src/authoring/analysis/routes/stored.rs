//! What a bake alone can say of its flights, without a search.

use glam::DVec3;
use voxwing_runtime::{Effect, Navigation};

/// A sentence for each agent that can fly nowhere, and each route that goes against its expectation.
pub fn surprises(navigation: &Navigation) -> Vec<String> {
    let mut found = Vec::new();
    for (index, agent) in navigation.agents().iter().enumerate() {
        let mut octrees = navigation.octrees().iter().filter(|it| it.agent() == index);
        if octrees.all(|octree| octree.stats().islands == 0) {
            found.push(format!(
                "the agent \"{}\" has no free space. Use more layers, or a smaller radius.",
                agent.name
            ));
        }
    }
    for route in &navigation.manifest().routes {
        let is_open = joins(navigation, route.agent, &route.points);
        if is_open != route.expect_reachable {
            let state =
                if is_open { "has a path, but is meant to have none" } else { "has no path" };
            found.push(format!("the route \"{}\" {state}. `voxwing check` says more.", route.name));
        }
    }
    found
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
