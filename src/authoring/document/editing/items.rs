//! Edits that move nothing: deleting, naming, hiding, locking and relinking.

use std::path::Path;

use super::grab::riders;
use crate::document::{AgentId, Document, ItemId, ObjectId};
use crate::level::{Agent, Object, Route};

/// Removes the selection, and the openings that cut nothing else.
pub fn delete(document: &mut Document) {
    let selection = document.selection();
    let riders = riders(document, |id| selection.contains(id), selection.objects());
    let ids: Vec<_> = selection.iter().chain(riders.into_iter().map(Into::into)).collect();
    document.edit("Delete", |document| ids.into_iter().for_each(|id| remove(document, id)));
}

/// Routes of a deleted agent fall back on the first agent.
pub(super) fn remove(document: &mut Document, id: ItemId) {
    match id {
        ItemId::Agent(id) => change_agent(document, id, |document| document.remove(id)),
        ItemId::Volume(id) => document.remove(id),
        ItemId::Object(id) => document.remove(id),
        ItemId::Zone(id) => document.remove(id),
        ItemId::Seed(id) => document.remove(id),
        ItemId::Route(id) => document.remove(id),
    }
}

/// Renames an item, unless the name is blank. Routes follow their agent, and openings their walls.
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
        ItemId::Route(id) => document.update(id, |it| it.name = name),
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

/// Routes name their agent, so they must hear of what `change` does to it.
fn change_agent(document: &mut Document, id: AgentId, change: impl FnOnce(&mut Document)) {
    let old = document.name_of(id).map(str::to_owned);
    change(document);
    let new = document.name_of(id).map(str::to_owned);
    for route in document.routes().ids().collect::<Vec<_>>() {
        document.update(route, |route| {
            if route.agent.is_some() && route.agent == old {
                route.agent.clone_from(&new);
            }
        });
    }
}

/// A level without agents has one called "default", which a route may name. It is gone once the
/// level has an agent, and a level whose route names no agent of its own cannot be saved.
pub(super) fn forget_lost_agents(document: &mut Document) {
    let is_lost = |route: &Route| match &route.agent {
        Some(name) if document.agents().is_empty() => *name != Agent::default().name,
        Some(name) => document.agents().find(name).is_none(),
        None => false,
    };
    let lost = document.routes().iter().filter(|(_, route)| is_lost(route));
    for id in lost.map(|(id, _)| id).collect::<Vec<_>>() {
        document.update(id, |route| route.agent = None);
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
