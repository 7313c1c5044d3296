//! The level that stands in for the source of a `.svo` file while that is inspected.

use voxwing_runtime::geometry::degrees_from_rotation;
use voxwing_runtime::{Navigation, Resolution};

use crate::level::{Agent, Expect, Level, Player, Route, Seed, Squad, Volume, Zone};

/// The bake's agents, volumes, zones, seeds, routes and squads. A bake does not keep the objects that it was made from.
pub fn level_of(navigation: &Navigation) -> Level {
    let agents = navigation.agents().iter().enumerate().map(|(index, agent)| {
        let manifest = navigation.manifest();
        Agent::new(&agent.name, agent.radius)
            .handling(manifest.limits_of(index), manifest.taste_of(index))
    });
    let heeding = |zone| {
        let all = navigation.agents().iter().enumerate();
        let heeding = all.filter(|&(index, _)| navigation.zone_applies(zone, index));
        let names = Vec::from_iter(heeding.map(|(_, agent)| agent.name.clone()));
        (names.len() < navigation.agents().len()).then_some(names)
    };
    let octrees = navigation.octrees().iter().filter(|octree| octree.agent() == 0);
    let volumes = octrees.map(|octree| {
        let grid = octree.grid();
        Volume {
            rotation: degrees_from_rotation(grid.rotation()),
            resolution: Resolution::VoxelSize(grid.voxel_size()),
            ..Volume::new(octree.name(), grid.center(), grid.size())
        }
    });
    let zones = navigation.zones().iter().map(|zone| Zone {
        rotation: degrees_from_rotation(zone.rotation),
        agents: heeding(zone),
        ..Zone::new(&zone.name, zone.center, zone.size, zone.effect)
    });
    let seeds = (1..).zip(navigation.seeds()).map(|(n, &at)| Seed::new(format!("seed {n}"), at));
    let routes = navigation.manifest().routes.iter().filter_map(|it| route_of(navigation, it));
    let agent_name = |index: usize| navigation.agents().get(index).map(|it| it.name.clone());
    let squads = navigation.manifest().squads.iter();
    let players = navigation.manifest().player.iter();
    Level {
        agents: agents.collect(),
        volumes: volumes.collect(),
        zones: zones.collect(),
        seeds: seeds.collect(),
        inside_only: navigation.octrees().iter().any(|octree| octree.has_void()),
        routes: routes.collect(),
        squads: squads.map(|it| Squad::from_runtime(it, agent_name(it.agent))).collect(),
        players: Vec::from_iter(
            players.map(|it| Player { radius: it.radius, ..Player::new("player", it.position) }),
        ),
        ..Level::default()
    }
}

fn route_of(navigation: &Navigation, stored: &voxwing_runtime::Route) -> Option<Route> {
    let looped = stored.points.len() > 2 && stored.points.first() == stored.points.last();
    let [from, via @ .., to] = &stored.points[..stored.points.len() - usize::from(looped)] else {
        return None;
    };
    let [from_heading, to_heading] =
        navigation.manifest().headings.get(&stored.name).copied().unwrap_or_default();
    Some(Route {
        from_heading,
        to_heading,
        agent: navigation.agents().get(stored.agent).map(|agent| agent.name.clone()),
        via: via.to_vec(),
        looped,
        expect: if stored.expect_reachable { Expect::Reachable } else { Expect::Unreachable },
        ..Route::new(&stored.name, *from, *to)
    })
}
