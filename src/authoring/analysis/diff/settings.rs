//! Agents, volumes, zones, seeds, movers and squads, compared by name.

use voxwing_runtime::crowd::{Mover, Squad};
use voxwing_runtime::svo::Grid;
use voxwing_runtime::{Effect, Manifest, Navigation, Volume, Zone};

use crate::analysis::wording::{metres, number};

/// The index of each agent in both bakes. Where each has only one, a new name does not matter.
pub fn paired_agents(old: &Navigation, new: &Navigation) -> Vec<[usize; 2]> {
    if old.agents().len() == 1 && new.agents().len() == 1 {
        return vec![[0, 0]];
    }
    let agents = new.agents().iter().enumerate();
    agents.filter_map(|(index, agent)| Some([old.agent_index(&agent.name)?, index])).collect()
}

pub fn changes(old: &Navigation, new: &Navigation) -> Vec<String> {
    let mut lines = by_name(
        "Agent",
        [old.agents(), new.agents()],
        |it| &it.name,
        |old, new| format!("has a radius of {}, was {}", metres(new.radius), metres(old.radius)),
    );
    lines.extend(by_name("Volume", [&old.volumes(), &new.volumes()], |it| &it.name, volume_change));
    lines.extend(by_name("Zone", [old.zones(), new.zones()], |it| &it.name, zone_change));
    lines.extend(paired_agents(old, new).into_iter().flat_map(|it| handling_changes(old, new, it)));
    let [before, now] = [old, new].map(|it| boxes_by_mover(it.manifest()));
    lines.extend(by_name("Mover", [&before, &now], |it| it[0].name(), |_, _| "has changed".into()));
    if old.manifest().headings != new.manifest().headings {
        lines.push("The routes' headings have changed".into());
    }
    let squads = [old, new].map(|it| &it.manifest().squads[..]);
    lines.extend(by_name("Squad", squads, |it| &it.name, squad_change));
    if old.manifest().player != new.manifest().player {
        lines.push("The player's start has changed".into());
    }
    if old.seeds() != new.seeds() {
        lines.push("The seeds have changed".into());
    }
    if old.manifest().from_source != new.manifest().from_source {
        lines.push("The source's axes or units have changed".into());
    }
    lines
}

fn handling_changes(old: &Navigation, new: &Navigation, [was, is]: [usize; 2]) -> Vec<String> {
    let (before, now) = (old.manifest(), new.manifest());
    let heeds_otherwise = |zone: &Zone| old.zone_applies(zone, was) != new.zone_applies(zone, is);
    let mut kept = new.zones().iter().filter(|it| old.zones().iter().any(|z| z.name == it.name));
    let changes = [
        (before.limits_of(was) != now.limits_of(is), "has other limits"),
        (before.taste_of(was) != now.taste_of(is), "has another taste"),
        (kept.any(heeds_otherwise), "heeds other zones"),
    ];
    let changes = changes.into_iter().filter(|&(differs, _)| differs);
    changes.map(|(_, words)| format!("Agent \"{}\" {words}", new.agents()[is].name)).collect()
}

/// A mover of several pieces has a box for each, one after another.
fn boxes_by_mover(manifest: &Manifest) -> Vec<&[Mover]> {
    manifest.movers.chunk_by(|a, b| a.name() == b.name()).collect()
}

fn by_name<T: PartialEq>(
    kind: &str,
    [old, new]: [&[T]; 2],
    name: fn(&T) -> &str,
    describe: fn(&T, &T) -> String,
) -> Vec<String> {
    let removed = old.iter().filter(|it| new.iter().all(|other| name(other) != name(it)));
    let removed = removed.map(|item| (item, "is gone".to_owned()));
    let changed = new.iter().filter(|item| !old.contains(item)).map(|item| {
        let before = old.iter().find(|other| name(other) == name(item));
        (item, before.map_or("is new".to_owned(), |before| describe(before, item)))
    });
    removed
        .chain(changed)
        .map(|(item, change)| format!("{kind} \"{}\" {change}", name(item)))
        .collect()
}

fn volume_change(old: &Volume, new: &Volume) -> String {
    let resolution = |volume| {
        let grid = Grid::new(volume).ok()?;
        Some(format!("{} layers (voxels of {})", grid.layers(), metres(grid.voxel_size())))
    };
    match (resolution(old), resolution(new)) {
        (Some(before), Some(now))
            if (old.center, old.size, old.rotation) == (new.center, new.size, new.rotation) =>
        {
            format!("has {now}, was {before}")
        }
        _ => "has moved or changed size".into(),
    }
}

fn squad_change(old: &Squad, new: &Squad) -> String {
    let changes = [
        (old.count != new.count, format!("numbers {}, was {}", new.count, old.count)),
        (old.agent != new.agent, "has another agent".into()),
        (old.position != new.position, "has moved".into()),
        (
            old.order != new.order || old.in_formation != new.in_formation,
            "has another order".into(),
        ),
        (old.start != new.start, "starts otherwise".into()),
    ];
    let changes = changes.into_iter().filter_map(|(differs, words)| differs.then_some(words));
    Vec::from_iter(changes).join("; ")
}

fn zone_change(old: &Zone, new: &Zone) -> String {
    let effect = |zone: &Zone| match zone.effect {
        Effect::Gate { open: true } => "an open gate".to_owned(),
        Effect::Gate { open: false } => "a shut gate".to_owned(),
        Effect::Cost(factor) => format!("a cost of {}", number(factor)),
        _ => "no-fly".to_owned(),
    };
    match old.effect == new.effect {
        true => "has moved or changed size".into(),
        false => format!("is {}, was {}", effect(new), effect(old)),
    }
}
