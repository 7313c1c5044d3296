//! Copy, paste and duplicate. What is copied is a small level, so its text is an ordinary level
//! file, which another window or a text editor can take.

use std::collections::{HashMap, HashSet};

use super::items::{claim_name, forget_lost_agents, group_names, group_of};
use crate::document::{Document, ItemId};
use crate::level::Level;

/// The selection as a level, with the agents that its routes name.
pub fn copy(document: &Document) -> Level {
    let selection = document.selection();
    let mut level = Level {
        volumes: selection.volumes().filter_map(|id| document.get(id).cloned()).collect(),
        objects: selection.objects().filter_map(|id| document.get(id).cloned()).collect(),
        zones: selection.zones().filter_map(|id| document.get(id).cloned()).collect(),
        seeds: selection.seeds().filter_map(|id| document.get(id).cloned()).collect(),
        routes: selection.routes().filter_map(|id| document.get(id).cloned()).collect(),
        ..Level::default()
    };
    let flies = |name: &String| level.routes.iter().any(|route| route.agent.as_ref() == Some(name));
    let agents = document.agents().iter();
    let agents = agents.filter(|(id, agent)| selection.contains(*id) || flies(&agent.name));
    level.agents = agents.map(|(_, agent)| agent.clone()).collect();
    level
}

/// Adds a level's items, in new groups, and selects them. An agent that only came along with a
/// route is added only if the document has none of its name.
pub fn paste(document: &mut Document, level: Level) {
    add(document, "Paste", level, &HashSet::new());
}

/// Copies the selection in place and selects the copies. The copy of a whole group is a new
/// group; copies of some of its members join it.
pub fn duplicate(document: &mut Document) {
    let unselected =
        document.objects().iter().filter(|(id, _)| !document.selection().contains(*id));
    let partial: HashSet<_> = unselected.filter_map(|(_, object)| group_of(object)).collect();
    let partial = partial.into_iter().map(str::to_owned).collect();
    add(document, "Duplicate", copy(document), &partial);
}

fn add(document: &mut Document, label: &str, level: Level, groups_to_join: &HashSet<String>) {
    let mut taken = group_names(document);
    let mut renamed = HashMap::new();
    let mut added: Vec<ItemId> = Vec::new();
    document.edit(label, |document| {
        for agent in level.agents {
            let came_along = level.routes.iter().any(|it| it.agent.as_ref() == Some(&agent.name));
            if !came_along || document.agents().find(&agent.name).is_none() {
                added.push(document.insert(agent).into());
            }
        }
        added.extend(level.routes.into_iter().map(|it| ItemId::from(document.insert(it))));
        added.extend(level.volumes.into_iter().map(|it| ItemId::from(document.insert(it))));
        added.extend(level.zones.into_iter().map(|it| ItemId::from(document.insert(it))));
        added.extend(level.seeds.into_iter().map(|it| ItemId::from(document.insert(it))));
        for mut object in level.objects {
            if !object.group.is_empty() && !groups_to_join.contains(&object.group) {
                let old = std::mem::take(&mut object.group);
                let new =
                    renamed.entry(old.clone()).or_insert_with(|| claim_name(&mut taken, &old));
                // "room floor" in "room" becomes "room 2 floor" in "room 2".
                if let Some(rest) = object.name.strip_prefix(&format!("{old} "))
                    && rest.parse::<u32>().is_err()
                {
                    object.name = format!("{new} {rest}");
                }
                object.group.clone_from(new);
            }
            added.push(document.insert(object).into());
        }
        forget_lost_agents(document);
        document.select_many(added);
    });
}
