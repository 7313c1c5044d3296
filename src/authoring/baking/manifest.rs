//! What a baked file says of its level: the routes, the squads, what moves, and the axes and units of the source.

use glam::DMat3;
use voxwing_runtime::Manifest;
use voxwing_runtime::crowd::Mover;

use crate::document::Document;
use crate::import::Format;
use crate::level::{Agent, Expect, Player, Role, Route};

pub fn manifest_of(document: &Document) -> Manifest {
    let agent_index = |name: &Option<String>| {
        let mut agents = document.agents().iter();
        agents.position(|(_, agent)| name.as_ref() == Some(&agent.name)).unwrap_or(0)
    };
    let stored = |route: &Route| voxwing_runtime::Route {
        name: route.name.clone(),
        agent: agent_index(&route.agent),
        points: route.points(),
        expect_reachable: route.expect == Expect::Reachable,
    };
    let mut manifest = Manifest::default();
    manifest.routes = document.routes().iter().map(|(_, route)| stored(route)).collect();
    let squads = document.squads().iter();
    manifest.squads = squads.map(|(_, it)| it.to_runtime(agent_index(&it.agent))).collect();
    manifest.player = document.player().map(Player::to_runtime);
    manifest.from_source = source_axes(document).unwrap_or(DMat3::IDENTITY);
    manifest.limits = of_each(document, Agent::limits);
    manifest.tastes = of_each(document, Agent::taste);
    manifest.headings = (document.routes().iter())
        .map(|(_, route)| (route.name.clone(), [route.from_heading, route.to_heading]))
        .filter(|(_, headings)| *headings != [None; 2])
        .collect();
    manifest.movers = movers(document);
    manifest
}

/// One value for each agent; none if all are the usual one, so that the file need not list them.
fn of_each<T: Default + PartialEq>(document: &Document, value: fn(&Agent) -> T) -> Vec<T> {
    let all = Vec::from_iter(document.agents().iter().map(|(_, agent)| value(agent)));
    if all.iter().all(|it| *it == T::default()) { Vec::new() } else { all }
}

fn movers(document: &Document) -> Vec<Mover> {
    let moving = document.moving().filter_map(|id| Some((id, document.get(id)?)));
    let timed = moving.filter(|(_, object)| object.navigation == Role::Moving);
    let movers = timed.flat_map(|(id, object)| {
        document.movers_of(id).iter().map(|mover| mover.clone().named(&object.name))
    });
    movers.collect()
}

/// Those of the baked mesh with the most triangles, which is the level where others are props.
fn source_axes(document: &Document) -> Option<DMat3> {
    let baked = document.objects().iter().filter(|(_, object)| object.navigation.is_baked());
    let meshes = baked.filter_map(|(id, object)| {
        let meshes = document.collider(id)?.shape.meshes();
        let triangles: usize = meshes.map(|(mesh, _)| mesh.indices().len()).sum();
        Some((triangles, object.mesh().filter(|_| triangles > 0)?))
    });
    let (_, mesh) = meshes.min_by_key(|(count, _)| std::cmp::Reverse(*count))?;
    Some(mesh.options.to_metres(Format::of(&mesh.path)?))
}
