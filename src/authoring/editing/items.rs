//! Edits that move nothing: deleting, naming, grouping, hiding, locking and relinking.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;

use crate::document::{AgentId, Document, ItemId, ObjectId, stem_of};
use crate::level::{Agent, Object, Route, ShapeSpec};

/// Removes the selection. Routes of a deleted agent fall back on the first agent.
pub fn delete(document: &mut Document) {
    let selected: Vec<_> = document.selection().iter().collect();
    document.edit("Delete", |document| {
        for id in selected {
            match id {
                ItemId::Agent(id) => change_agent(document, id, |document| document.remove(id)),
                ItemId::Volume(id) => document.remove(id),
                ItemId::Object(id) => document.remove(id),
                ItemId::Zone(id) => document.remove(id),
                ItemId::Seed(id) => document.remove(id),
                ItemId::Route(id) => document.remove(id),
            }
        }
    });
}

/// Renames an item, unless the name is blank. Routes follow their agent.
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
        ItemId::Object(id) => document.update(id, |it| it.name = name),
        ItemId::Zone(id) => document.update(id, |it| it.name = name),
        ItemId::Seed(id) => document.update(id, |it| it.name = name),
        ItemId::Route(id) => document.update(id, |it| it.name = name),
    });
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
    let uses_old = |object: &Object| object.mesh().is_some_and(|mesh| mesh.path == old);
    let ids = objects_where(document, uses_old);
    update_all(document, "Relink", &ids, |object| {
        if let ShapeSpec::Mesh(mesh) = &mut object.shape {
            mesh.path = new.to_owned();
        }
    });
    // The file may have come back under the same name, which changes nothing in the level.
    document.refresh_shapes(|object| object.mesh().is_some_and(|mesh| mesh.path == new));
    ids.len()
}

fn objects_where(document: &Document, wanted: impl Fn(&Object) -> bool) -> Vec<ObjectId> {
    document.objects().iter().filter(|(_, object)| wanted(object)).map(|(id, _)| id).collect()
}

/// Puts the selected objects in a new group, and returns its name.
pub fn group(document: &mut Document) -> String {
    let name = unused_group_name(document, "group");
    move_to_group(document, &name);
    name
}

pub fn ungroup(document: &mut Document) {
    move_to_group(document, "");
}

/// Puts the selected objects in the group of this name; with an empty name, in none.
pub fn move_to_group(document: &mut Document, name: &str) {
    let ids: Vec<_> = document.selection().objects().collect();
    let label = if name.is_empty() { "Ungroup" } else { "Group" };
    update_all(document, label, &ids, |object| name.clone_into(&mut object.group));
}

/// Taking another group's name merges the two.
pub fn rename_group(document: &mut Document, old: &str, new: &str) {
    if !new.trim().is_empty() {
        let ids = members_of(document, old);
        update_all(document, "Rename", &ids, |object| object.group = new.trim().to_owned());
    }
}

pub(super) fn group_of(object: &Object) -> Option<&str> {
    (!object.group.is_empty()).then_some(&object.group)
}

pub fn members_of(document: &Document, group: &str) -> Vec<ObjectId> {
    objects_where(document, |object| object.group == group)
}

/// The pickable members of these objects' groups, and then the objects themselves.
pub fn with_groups(document: &Document, ids: &[ObjectId]) -> Vec<ObjectId> {
    let groups: HashSet<&str> = ids.iter().filter_map(|&id| group_of(document.get(id)?)).collect();
    let mut all = objects_where(document, |object| {
        !object.hidden && !object.locked && groups.contains(object.group.as_str())
    });
    all.extend(ids);
    all
}

/// The selection, split into what moves as one: each group, and each other item.
pub(crate) fn selected_units(document: &Document) -> Vec<Vec<ItemId>> {
    let mut groups: BTreeMap<&str, Vec<ItemId>> = BTreeMap::new();
    let mut units = Vec::new();
    for id in document.selection().iter() {
        let group = match id {
            ItemId::Object(id) => document.get(id).and_then(group_of),
            _ => None,
        };
        match group {
            Some(group) => groups.entry(group).or_default().push(id),
            None => units.push(vec![id]),
        }
    }
    units.extend(groups.into_values());
    units
}

pub(super) fn group_names(document: &Document) -> HashSet<String> {
    let names: HashSet<_> = document.objects().iter().filter_map(|(_, it)| group_of(it)).collect();
    names.into_iter().map(str::to_owned).collect()
}

pub(super) fn unused_group_name(document: &Document, wanted: &str) -> String {
    claim_name(&mut group_names(document), wanted)
}

/// Adds to `taken`, and returns, `wanted` or else its stem with the lowest free number.
pub(super) fn claim_name(taken: &mut HashSet<String>, wanted: &str) -> String {
    let mut name = wanted.to_owned();
    for number in 2u64.. {
        if taken.insert(name.clone()) {
            break;
        }
        name = format!("{} {number}", stem_of(wanted));
    }
    name
}
