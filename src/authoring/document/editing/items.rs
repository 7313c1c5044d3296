//! Edits that move nothing: deleting, naming, hiding, locking and relinking.

use std::collections::HashSet;
use std::path::Path;

use super::grab::riders;
use crate::document::{AgentId, Document, ItemId, ObjectId};
use crate::level::{Agent, Object, Order};

/// Removes the selection, and the openings that cut nothing else.
pub fn delete(document: &mut Document) {
    let selection = document.selection();
    let riders = riders(document, |id| selection.contains(id), selection.objects());
    let ids: Vec<_> = selection.iter().chain(riders.into_iter().map(Into::into)).collect();
    document.edit("Delete", |document| ids.into_iter().for_each(|id| remove(document, id)));
}

/// What a deleted agent flew falls back on the first agent, and a squad whose order names
/// what is deleted holds.
pub(super) fn remove(document: &mut Document, id: ItemId) {
    match id {
        ItemId::Agent(id) => change_agent(document, id, |document| document.remove(id)),
        ItemId::Volume(id) => document.remove(id),
        ItemId::Object(id) => document.remove(id),
        ItemId::Zone(id) => document.remove(id),
        ItemId::Seed(id) => document.remove(id),
        ItemId::Route(id) => {
            change_named(document, id, Order::route_mut, |document| document.remove(id))
        }
        ItemId::Squad(id) => {
            change_named(document, id, Order::squad_mut, |document| document.remove(id))
        }
        ItemId::Player(id) => document.remove(id),
    }
}

/// Renames an item, unless the name is blank. Whatever names it follows.
pub fn rename(document: &mut Document, id: ItemId, name: &str) {
    let name = name.trim().to_owned();
    if name.is_empty() {
        return;
    }
    document.edit("Rename", |document| match id {
        ItemId::Agent(id) => {
            change_agent(document, id, |document| document.update(id, |it| it.name = name));
        }
        ItemId::Volume(id) => document.update(id, |it| it.name = name),
        ItemId::Object(id) => rename_object(document, id, name),
        ItemId::Zone(id) => document.update(id, |it| it.name = name),
        ItemId::Seed(id) => document.update(id, |it| it.name = name),
        ItemId::Route(id) => {
            change_named(document, id, Order::route_mut, |document| {
                document.update(id, |it| it.name = name)
            });
        }
        ItemId::Squad(id) => {
            change_named(document, id, Order::squad_mut, |document| {
                document.update(id, |it| it.name = name)
            });
        }
        ItemId::Player(id) => document.update(id, |it| it.name = name),
    });
}

fn rename_object(document: &mut Document, id: ObjectId, name: String) {
    let Some(old) = document.name_of(id).map(str::to_owned) else { return };
    document.update(id, |object| object.name = name);
    let new = document.name_of(id).unwrap_or_default().to_owned();
    for opening in objects_where(document, |object| object.cuts.contains(&old)) {
        document.update(opening, |opening| {
            opening.cuts.iter_mut().filter(|name| **name == old).for_each(|it| it.clone_from(&new));
        });
    }
}

/// Routes, squads and zones name their agents, so they must hear of what `change` does to it.
fn change_agent(document: &mut Document, id: AgentId, change: impl FnOnce(&mut Document)) {
    let old = document.name_of(id).map(str::to_owned);
    change(document);
    let new = document.name_of(id).map(str::to_owned);
    for_each_agent_name(document, |agent| {
        if agent.is_some() && *agent == old {
            agent.clone_from(&new);
        }
    });
}

/// Orders name routes and squads, so they must hear of what `change` does to one. `named` finds
/// that name in an order.
fn change_named(
    document: &mut Document,
    id: impl Into<ItemId> + Copy,
    named: fn(&mut Order) -> Option<&mut String>,
    change: impl FnOnce(&mut Document),
) {
    let old = document.name_of(id).map(str::to_owned);
    change(document);
    let new = document.name_of(id).map(str::to_owned);
    for squad in document.squads().ids().collect::<Vec<_>>() {
        document.update(squad, |squad| {
            match (named(&mut squad.order).filter(|name| Some(&**name) == old.as_ref()), &new) {
                (Some(name), Some(new)) => name.clone_from(new),
                (Some(_), None) => squad.order = Order::Hold,
                (None, _) => {}
            }
        });
    }
}

/// A level without agents has one called "default", which a route or a squad may name. It is gone
/// once the level has an agent, and a level that names an agent which it lacks cannot be saved.
pub(super) fn forget_lost_agents(document: &mut Document) {
    let mut known: HashSet<_> = document.agents().iter().map(|(_, it)| it.name.clone()).collect();
    if known.is_empty() {
        known.insert(Agent::default().name);
    }
    for_each_agent_name(document, |agent| _ = agent.take_if(|name| !known.contains(name)));
}

fn for_each_agent_name(document: &mut Document, change: impl Fn(&mut Option<String>)) {
    for id in document.routes().ids().collect::<Vec<_>>() {
        document.update(id, |route| change(&mut route.agent));
    }
    for id in document.squads().ids().collect::<Vec<_>>() {
        document.update(id, |squad| change(&mut squad.agent));
    }
    for id in document.zones().ids().collect::<Vec<_>>() {
        document.update(id, |zone| {
            let changed = |name| {
                let mut name = Some(name);
                change(&mut name);
                name
            };
            zone.agents =
                zone.agents.take().map(|all| all.into_iter().filter_map(changed).collect());
        });
    }
}

fn update_all(
    document: &mut Document,
    label: &str,
    ids: &[ObjectId],
    change: impl Fn(&mut Object),
) {
    document.edit(label, |document| ids.iter().for_each(|&id| document.update(id, &change)));
}

pub fn set_hidden(document: &mut Document, ids: &[ObjectId], hidden: bool) {
    update_all(document, if hidden { "Hide" } else { "Show" }, ids, |it| it.hidden = hidden);
}

pub fn set_locked(document: &mut Document, ids: &[ObjectId], locked: bool) {
    update_all(document, if locked { "Lock" } else { "Unlock" }, ids, |it| it.locked = locked);
}

/// Points every object that uses the mesh file `old` at `new`. Returns how many there were.
pub fn relink(document: &mut Document, old: &Path, new: &Path) -> usize {
    let uses_old = |object: &Object| object.shape.path() == Some(old);
    let ids = objects_where(document, uses_old);
    update_all(document, "Relink", &ids, |object| {
        if let Some(path) = object.shape.path_mut() {
            *path = new.to_owned();
        }
    });
    // The file may have come back under the same name, which changes nothing in the level.
    document.refresh_shapes(|object| object.shape.path() == Some(new));
    ids.len()
}

fn objects_where(document: &Document, wanted: impl Fn(&Object) -> bool) -> Vec<ObjectId> {
    document.objects().iter().filter(|(_, object)| wanted(object)).map(|(id, _)| id).collect()
}
