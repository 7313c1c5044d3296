//! Grouping and ungrouping, and the units in which a selection moves.

use std::collections::{BTreeMap, HashSet};

use crate::document::groups::{SEPARATOR, ancestors, is_within, join, leaf, parent};
use crate::document::{Document, ItemId, ObjectId, stem_of};
use crate::level::Object;

/// A part of the selection that moves as one: a whole group, or one other item.
pub(super) struct Unit {
    pub group: Option<String>,
    /// Sorted.
    pub items: Vec<ItemId>,
}

fn group_of(document: &Document, id: ItemId) -> &str {
    match id {
        ItemId::Object(id) => document.get(id).map_or("", |object| &object.group),
        _ => "",
    }
}

/// The groups of which the selection leaves out a part. What a click could not have selected with
/// the rest, being hidden or locked, does not count.
pub(super) fn partly_selected(document: &Document) -> HashSet<&str> {
    let selection = document.selection();
    let counts = |id| selection.len() == 1 || document.is_pickable(id) && !document.is_opening(id);
    let left_out =
        document.objects().iter().filter(|&(id, _)| !selection.contains(id) && counts(id));
    let paths: HashSet<&str> = left_out.map(|(_, object)| object.group.as_str()).collect();
    paths.into_iter().flat_map(ancestors).collect()
}

/// The selection as the outermost whole groups, of those not in `opened`, and loose items.
fn units_but(document: &Document, opened: &HashSet<&str>) -> Vec<Unit> {
    let mut groups: BTreeMap<&str, Vec<ItemId>> = BTreeMap::new();
    let mut units = Vec::new();
    for id in document.selection().iter() {
        match ancestors(group_of(document, id)).find(|group| !opened.contains(group)) {
            Some(group) => groups.entry(group).or_default().push(id),
            None => units.push(Unit { group: None, items: vec![id] }),
        }
    }
    let groups = groups.into_iter();
    units.extend(groups.map(|(group, items)| Unit { group: Some(group.to_owned()), items }));
    units
}

pub(super) fn units(document: &Document) -> Vec<Unit> {
    units_but(document, &partly_selected(document))
}

pub(crate) fn selected_units(document: &Document) -> Vec<Vec<ItemId>> {
    units(document).into_iter().map(|unit| unit.items).collect()
}

/// The units to set in order. If the selection is one group, they are the things in it.
pub(super) fn several_units(document: &Document) -> Vec<Vec<ItemId>> {
    let mut opened = partly_selected(document);
    let path = document.selection().primary().map_or("", |id| group_of(document, id));
    let mut units = units_but(document, &opened);
    for group in ancestors(path) {
        if units.len() == 1 && opened.insert(group) {
            units = units_but(document, &opened);
        }
    }
    units.into_iter().map(|unit| unit.items).collect()
}

/// Every object within a group, however deep.
pub fn members_of(document: &Document, group: &str) -> Vec<ObjectId> {
    let members = document.objects().iter().filter(|(_, object)| is_within(&object.group, group));
    members.map(|(id, _)| id).collect()
}

/// What a click on an object selects, the object last. The first click takes its outermost group,
/// and each further one goes a level in. An opening is always taken alone.
pub fn clicked(document: &Document, id: ObjectId) -> Vec<ObjectId> {
    let selection = document.selection();
    let mut is_going_in = false;
    for group in ancestors(group_of(document, id.into())).filter(|_| !document.is_opening(id)) {
        let mut members = members_of(document, group);
        members.retain(|&member| document.is_pickable(member));
        let walls = || members.iter().filter(|&&member| !document.is_opening(member));
        if is_going_in || !walls().any(|&member| selection.contains(member)) {
            members.push(id);
            return members;
        }
        is_going_in = walls().all(|&member| selection.contains(member));
    }
    vec![id]
}

/// The names that groups have, at any depth.
pub(super) struct GroupNames(HashSet<String>);

impl GroupNames {
    pub fn of(document: &Document) -> Self {
        let paths: HashSet<&str> = document.objects().iter().map(|(_, it)| &*it.group).collect();
        Self(paths.into_iter().flat_map(|path| path.split(SEPARATOR)).map(str::to_owned).collect())
    }

    /// Takes `wanted`, or else its stem with the lowest free number.
    pub fn claim(&mut self, wanted: &str) -> String {
        let numbered = (2u64..).map(|number| format!("{} {number}", stem_of(wanted)));
        let mut names = [wanted.to_owned()].into_iter().chain(numbered);
        names.find(|name| self.0.insert(name.clone())).unwrap_or_default()
    }
}

/// The group that a unit lies in; `None` for an item that is no object.
fn home_of<'a>(document: &'a Document, unit: &'a Unit) -> Option<&'a str> {
    match (&unit.group, unit.items[0]) {
        (Some(group), _) => Some(parent(group)),
        (None, id @ ItemId::Object(_)) => Some(group_of(document, id)),
        (None, _) => None,
    }
}

/// Puts the selected objects and groups in a new group, within the one that holds them all.
pub fn group(document: &mut Document) {
    group_as(document, "group");
}

pub(super) fn group_as(document: &mut Document, name: &str) {
    let units = units(document);
    let homes: Vec<&str> = units.iter().filter_map(|unit| home_of(document, unit)).collect();
    let holds_all = |group: &&str| homes.iter().all(|home| is_within(home, group));
    let common = homes.first().and_then(|home| ancestors(home).filter(holds_all).last());
    let name = GroupNames::of(document).claim(&name.replace(SEPARATOR, " "));
    let group = join(common.unwrap_or_default(), &name);
    move_to_group(document, &group);
}

/// Dissolves each selected group, but not the groups in it. Other objects go up a level.
pub fn ungroup(document: &mut Document) {
    document.edit("Ungroup", |document| {
        for unit in units(document) {
            let Some(home) = home_of(document, &unit).map(str::to_owned) else { continue };
            let Some(group) = &unit.group else {
                rehome(document, &unit, parent(&home));
                continue;
            };
            let (mut inner, mut loose) = (Vec::new(), Vec::new());
            for id in members_of(document, group) {
                match ancestors(group_of(document, id.into())).find(|it| it.len() > group.len()) {
                    Some(child) if inner.iter().any(|known| known == child) => {}
                    Some(child) => inner.push(child.to_owned()),
                    None => loose.push(id),
                }
            }
            loose.into_iter().for_each(|id| document.update(id, |it| it.group.clone_from(&home)));
            inner.iter().for_each(|child| move_group(document, child, &home));
        }
    });
}

/// Moves the selected objects and groups into the group of this path; if it is empty, out of all.
pub fn move_to_group(document: &mut Document, target: &str) {
    document.edit("Group", |document| {
        units(document).iter().for_each(|unit| rehome(document, unit, target));
    });
}

fn rehome(document: &mut Document, unit: &Unit, target: &str) {
    match (&unit.group, unit.items[0]) {
        (Some(group), _) if is_within(target, group) || parent(group) == target => {}
        (Some(group), _) => move_group(document, group, target),
        (None, ItemId::Object(id)) => document.update(id, |it| target.clone_into(&mut it.group)),
        (None, _) => {}
    }
}

/// A group that meets one of its own name there gets a number, and stays itself.
fn move_group(document: &mut Document, group: &str, target: &str) {
    let mut path = join(target, leaf(group));
    if document.objects().iter().any(|(_, object)| is_within(&object.group, &path)) {
        path = join(target, &GroupNames::of(document).claim(leaf(group)));
    }
    repath(document, group, &path);
}

fn repath(document: &mut Document, old: &str, new: &str) {
    for id in members_of(document, old) {
        document.update(id, |object| object.group.replace_range(..old.len(), new));
    }
}

/// The innermost group that holds all these objects; empty if none does.
pub fn common_group<'a>(objects: impl Iterator<Item = &'a Object>) -> String {
    let narrow = |common: &'a str, path| ancestors(common).filter(|it| is_within(path, it)).last();
    let paths = objects.map(|object| object.group.as_str());
    paths.reduce(|common, path| narrow(common, path).unwrap_or("")).unwrap_or("").to_owned()
}

/// Puts a typed path in place of the selected objects' [`common_group`]. Groups within that stay.
pub fn set_group(document: &mut Document, path: &str) {
    let ids: Vec<_> = document.selection().objects().collect();
    let old = common_group(ids.iter().filter_map(|&id| document.get(id)));
    let names =
        |path: &str| path.split(SEPARATOR).map(|it| it.trim().to_owned()).collect::<Vec<_>>();
    document.edit("Group", |document| {
        for id in ids {
            document.update(id, |object| {
                let all = [names(path), names(&object.group[old.len()..])].concat();
                let named = all.iter().filter(|name| !name.is_empty());
                object.group = named.fold(String::new(), |path, name| join(&path, name));
            });
        }
    });
}

/// Gives the group of this path another name. Taking that of one beside it merges the two.
pub fn rename_group(document: &mut Document, path: &str, name: &str) {
    if !name.trim().is_empty() {
        let new = join(parent(path), name.trim());
        document.edit("Rename", |document| repath(document, path, &new));
    }
}
