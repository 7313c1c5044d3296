//! Copy, paste and duplicate. What is copied is a small level, so its text is an ordinary level
//! file, which another window or a text editor can take.

use std::collections::{HashMap, HashSet};

use super::grab::riders;
use super::groups::{GroupNames, partly_selected};
use super::items::forget_lost_agents;
use super::{Grab, Motion, Snap, Surface, rest_on};
use crate::document::groups::{ancestors, join, leaf};
use crate::document::{Document, ItemId, ObjectId, OrientedBox};
use crate::level::{Level, Object, Order};

/// The selection as a level, with the openings in it and the agents and routes that it names. Only
/// whole groups come along.
pub fn copy(document: &Document) -> Level {
    let Copies { mut level, homes } = Copies::of(document);
    for object in &mut level.objects {
        let whole = ancestors(&object.group).filter(|group| !homes.contains(*group));
        object.group = whole.fold(String::new(), |path, group| join(&path, leaf(group)));
    }
    // A level cannot name a squad that it lacks.
    let copied: HashSet<_> = level.squads.iter().map(|squad| squad.name.clone()).collect();
    for squad in &mut level.squads {
        if squad.order.squad_mut().is_some_and(|name| !copied.contains(name)) {
            squad.order = Order::Hold;
        }
    }
    level
}

/// Adds a level's items, in new groups, and selects them. An agent that only came along is added
/// only if the document has none of its name, and a route only if it has no such route.
pub fn paste(document: &mut Document, level: Level) {
    document.edit("Paste", |document| {
        let added = Copies { level, homes: HashSet::new() }.add(document);
        document.select_many(added);
    });
}

/// As [`paste`], and rests what was pasted on `surface`.
pub fn paste_on(document: &mut Document, level: Level, surface: &Surface, snap: &Snap) {
    document.edit("Paste", |document| {
        paste(document, level);
        if let Some(body) = OrientedBox::of_selection(document) {
            let offset = rest_on(document, &body, surface, snap).offset;
            Grab::selection(document).apply(document, &Motion::Move(offset));
        }
    });
}

/// Copies the selection in place and selects the copies. The copy of a whole group is a new
/// group beside it; copies of some of its members join it.
pub fn duplicate(document: &mut Document) {
    document.edit("Duplicate", |document| {
        let added = Copies::of(document).add(document);
        document.select_many(added);
    });
}

/// Another of an object, upright, loose and free to move: what the shelf hands out.
pub fn another(document: &Document, id: ObjectId) -> Option<Level> {
    let old = document.get(id)?;
    let Object { scale, navigation, color, .. } = *old;
    let new = Object { scale, navigation, color, ..Object::new(&old.name, old.shape.clone()) };
    Some(Level { objects: vec![new], ..Level::default() })
}

fn names_agent(level: &Level, agent: &String) -> bool {
    let of_squads = level.squads.iter().map(|squad| &squad.agent);
    let flown = level.routes.iter().map(|route| &route.agent).chain(of_squads).flatten();
    let of_zones = level.zones.iter().flat_map(|zone| zone.agents.iter().flatten());
    flown.chain(of_zones).any(|it| it == agent)
}

fn is_flown(level: &Level, route: &String) -> bool {
    level.squads.iter().any(|squad| squad.order.route() == Some(route))
}

/// Items to add, as often as is wanted.
pub(super) struct Copies {
    level: Level,
    /// The groups that the copies join. All others are made anew.
    homes: HashSet<String>,
}

impl Copies {
    pub fn of(document: &Document) -> Self {
        let selection = document.selection();
        let objects = selection.objects().chain(riders(
            document,
            |id| selection.contains(id),
            selection.objects(),
        ));
        let mut level = Level {
            volumes: selection.volumes().filter_map(|id| document.get(id).cloned()).collect(),
            objects: objects.filter_map(|id| document.get(id).cloned()).collect(),
            zones: selection.zones().filter_map(|id| document.get(id).cloned()).collect(),
            seeds: selection.seeds().filter_map(|id| document.get(id).cloned()).collect(),
            squads: selection.squads().filter_map(|id| document.get(id).cloned()).collect(),
            players: selection.players().filter_map(|id| document.get(id).cloned()).collect(),
            ..Level::default()
        };
        let routes = document.routes().iter();
        let routes =
            routes.filter(|(id, it)| selection.contains(*id) || is_flown(&level, &it.name));
        level.routes = routes.map(|(_, route)| route.clone()).collect();
        let agents = document.agents().iter();
        let agents = agents
            .filter(|(id, agent)| selection.contains(*id) || names_agent(&level, &agent.name));
        level.agents = agents.map(|(_, agent)| agent.clone()).collect();
        Self { level, homes: partly_selected(document).into_iter().map(str::to_owned).collect() }
    }

    pub fn add(&self, document: &mut Document) -> Vec<ItemId> {
        let level = self.level.clone();
        let mut added: Vec<ItemId> = Vec::new();
        for agent in level.agents {
            let came_along = names_agent(&self.level, &agent.name);
            if !came_along || document.agents().find(&agent.name).is_none() {
                added.push(document.insert(agent).into());
            }
        }
        added.extend(self.add_routes_and_squads(document));
        added.extend(level.players.into_iter().map(|it| ItemId::from(document.insert(it))));
        added.extend(level.volumes.into_iter().map(|it| ItemId::from(document.insert(it))));
        added.extend(level.zones.into_iter().map(|it| ItemId::from(document.insert(it))));
        added.extend(level.seeds.into_iter().map(|it| ItemId::from(document.insert(it))));
        added.extend(self.add_objects(document, level.objects).into_iter().map(ItemId::from));
        forget_lost_agents(document);
        added
    }

    /// An order that names a route or a squad names its copy, if that got one.
    fn add_routes_and_squads(&self, document: &mut Document) -> Vec<ItemId> {
        let (mut routes, mut squads) = (HashMap::new(), HashMap::new());
        let mut added = Vec::new();
        for route in &self.level.routes {
            let is_there = || document.routes().iter().any(|(_, own)| own == route);
            if !(is_flown(&self.level, &route.name) && is_there()) {
                let id = document.insert(route.clone());
                routes.extend(document.name_of(id).map(|new| (&route.name, new.to_owned())));
                added.push(id.into());
            }
        }
        let ids = Vec::from_iter(self.level.squads.iter().map(|it| document.insert(it.clone())));
        for (squad, &id) in self.level.squads.iter().zip(&ids) {
            squads.extend(document.name_of(id).map(|new| (&squad.name, new.to_owned())));
        }
        let follow = |name: Option<&mut String>, copies: &HashMap<&String, String>| {
            if let Some((new, name)) = name.and_then(|name| Some((copies.get(name)?, name))) {
                name.clone_from(new);
            }
        };
        for &id in &ids {
            document.update(id, |squad| {
                follow(squad.order.route_mut(), &routes);
                follow(squad.order.squad_mut(), &squads);
            });
        }
        added.into_iter().chain(ids.into_iter().map(Into::into)).collect()
    }

    fn add_objects(&self, document: &mut Document, objects: Vec<Object>) -> Vec<ObjectId> {
        let mut taken = None;
        let mut groups: HashMap<String, String> = HashMap::new();
        let mut copy_of: HashMap<String, ObjectId> = HashMap::new();
        let mut ids = Vec::new();
        for mut object in objects {
            let (old_name, old_path) = (object.name.clone(), std::mem::take(&mut object.group));
            for group in ancestors(&old_path) {
                let mut renamed = || {
                    let taken = taken.get_or_insert_with(|| GroupNames::of(document));
                    join(&object.group, &taken.claim(leaf(group)))
                };
                object.group = match self.homes.contains(group) {
                    true => group.to_owned(),
                    false => groups.entry(group.to_owned()).or_insert_with(&mut renamed).clone(),
                };
            }
            // "room floor" in "room" becomes "room 2 floor" in "room 2".
            if let Some(rest) = old_name.strip_prefix(&format!("{} ", leaf(&old_path)))
                && !old_path.is_empty()
                && rest.parse::<u32>().is_err()
            {
                object.name = format!("{} {rest}", leaf(&object.group));
            }
            ids.push(*copy_of.entry(old_name).insert_entry(document.insert(object)).get());
        }
        // An opening that names its walls cuts their copies.
        for &id in &ids {
            let renamed = |name: &String| {
                let copy = copy_of.get(name).and_then(|&copy| document.name_of(copy));
                copy.unwrap_or(name).to_owned()
            };
            let cuts = document.get(id).into_iter().flat_map(|it| &it.cuts).map(renamed).collect();
            document.update(id, |object| object.cuts = cuts);
        }
        ids
    }
}
