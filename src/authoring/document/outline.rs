//! The level as the outliner lists it: sections, groups and items, filtered by name.
//!
//! The list is rebuilt only when an object comes, goes, or changes its name or group, so dragging
//! one costs the same in a level of any size.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::hash::{BuildHasher, RandomState};

use crate::document::groups::{ancestors, is_within, leaf};
use crate::document::meshes::listed_parts;
use crate::document::{Document, Item, ItemId, ObjectId, Revision, Table};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Section {
    Volumes,
    Agents,
    Zones,
    Seeds,
    Routes,
    Squads,
    Players,
    Objects,
    /// The shelf: each mesh file that the level uses.
    Meshes,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Row {
    Section {
        section: Section,
        count: usize,
        open: bool,
    },
    /// `members` are those that pass the filter, however deep they lie.
    Group {
        path: String,
        members: Vec<ObjectId>,
        open: bool,
        depth: usize,
    },
    /// `depth` counts the groups round it.
    Item {
        id: ItemId,
        depth: usize,
    },
    /// A part of the file behind an object, by its index in the model.
    Part {
        id: ObjectId,
        part: usize,
        depth: usize,
    },
    /// A mesh file, by the first of the objects that use it.
    Mesh {
        first: ObjectId,
        uses: usize,
    },
}

impl Row {
    /// What a click on the row selects.
    pub fn items(&self) -> Vec<ItemId> {
        match self {
            Self::Section { .. } | Self::Part { .. } | Self::Mesh { .. } => Vec::new(),
            Self::Group { members, .. } => members.iter().map(|&id| id.into()).collect(),
            Self::Item { id, .. } => vec![*id],
        }
    }

    pub fn name<'a>(&'a self, document: &'a Document) -> &'a str {
        match self {
            Self::Group { path, .. } => leaf(path),
            Self::Item { id, .. } => document.name_of(*id).unwrap_or_default(),
            Self::Mesh { first, .. } => file_name(document, *first).unwrap_or_default(),
            Self::Section { .. } | Self::Part { .. } => "",
        }
    }

    /// How many groups are round it, if it can be selected.
    fn depth(&self) -> Option<usize> {
        match *self {
            Self::Group { depth, .. } | Self::Item { depth, .. } => Some(depth),
            _ => None,
        }
    }
}

fn file_name(document: &Document, id: ObjectId) -> Option<&str> {
    document.get(id)?.mesh()?.path.file_name()?.to_str()
}

/// What an arrow key does in the list.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    Up,
    Down,
    /// Closes the row, or else goes to its group.
    Out,
    /// Opens the row, or else goes to the first in it.
    In,
}

/// Groups deeper than this are listed as one with their ancestor.
const DEEPEST: usize = 32;

#[derive(Default)]
pub struct Outline {
    rows: Vec<Row>,
    words: Vec<String>,
    closed_sections: HashSet<Section>,
    open_groups: HashSet<String>,
    /// Those of them that were opened only to show the selection, and close when it moves on.
    revealed: HashSet<String>,
    open_meshes: HashSet<ObjectId>,
    seen: Revision,
    is_stale: bool,
    /// By slot, a hash of the name, group and mesh that each object had when the rows were made.
    labels: Vec<Option<u64>>,
    counts: [usize; 7],
    hasher: RandomState,
}

impl Outline {
    pub fn rows(&self) -> &[Row] {
        &self.rows
    }

    /// Keeps only the items whose name or group holds each word of `text`, in any letter case.
    pub fn set_filter(&mut self, text: &str) {
        let words: Vec<_> = text.split_whitespace().map(folded).collect();
        self.is_stale |= words != self.words;
        self.words = words;
    }

    /// Whether the group or mesh in this row is open; `None` if it has nothing to show.
    pub fn fold(&self, row: usize, document: &Document) -> Option<bool> {
        match self.rows[row] {
            Row::Group { open, .. } => Some(open),
            Row::Item { id: ItemId::Object(id), .. } => {
                (!listed_parts(document, id).is_empty()).then(|| self.open_meshes.contains(&id))
            }
            _ => None,
        }
    }

    /// Opens or closes the section, group or mesh in this row.
    pub fn toggle(&mut self, row: usize) {
        match &self.rows[row] {
            Row::Section { section, .. } => flip(&mut self.closed_sections, *section),
            Row::Group { path, .. } => {
                self.revealed.remove(path);
                flip(&mut self.open_groups, path.clone());
            }
            Row::Item { id: ItemId::Object(id), .. } => flip(&mut self.open_meshes, *id),
            Row::Item { .. } | Row::Part { .. } | Row::Mesh { .. } => {}
        }
        self.is_stale = true;
    }

    /// The row to select after a step from `row`. `None` if there is none, or if the step only
    /// opened or closed it.
    pub fn step(&mut self, row: usize, step: Step, document: &Document) -> Option<usize> {
        let depth = self.rows.get(row)?.depth().unwrap_or(0);
        let depth_of = |other: usize| self.rows[other].depth();
        match (step, self.fold(row, document)) {
            (Step::Out, Some(true)) | (Step::In, Some(false)) => {
                self.toggle(row);
                None
            }
            (Step::Up, _) => (0..row).rfind(|&other| depth_of(other).is_some()),
            (Step::Down, _) => (row + 1..self.rows.len()).find(|&other| depth_of(other).is_some()),
            (Step::Out, _) => (0..row).rfind(|&other| depth_of(other).is_some_and(|it| it < depth)),
            (Step::In, _) => {
                self.rows.get(row + 1)?.depth().filter(|&next| next > depth).map(|_| row + 1)
            }
        }
    }

    /// The row that stands for the selection: that of the primary item's outermost group that is
    /// all selected, or else its own. The groups and the section round it are opened to show it.
    pub fn reveal_selection(&mut self, document: &Document) -> Option<usize> {
        let selection = document.selection();
        let primary = selection.primary()?;
        for group in self.revealed.drain() {
            self.is_stale |= self.open_groups.remove(&group);
        }
        let (section, group) = match primary {
            ItemId::Volume(_) => (Section::Volumes, ""),
            ItemId::Agent(_) => (Section::Agents, ""),
            ItemId::Zone(_) => (Section::Zones, ""),
            ItemId::Seed(_) => (Section::Seeds, ""),
            ItemId::Route(_) => (Section::Routes, ""),
            ItemId::Squad(_) => (Section::Squads, ""),
            ItemId::Player(_) => (Section::Players, ""),
            ItemId::Object(id) => (Section::Objects, document.get(id)?.group.as_str()),
        };
        self.is_stale |= self.closed_sections.remove(&section);
        self.update(document);
        for outer in ancestors(group) {
            let is_it = |row: &Row| matches!(row, Row::Group { path, .. } if path == outer);
            let Some(row) = self.rows.iter().position(is_it) else { break };
            let is_left_out = |id: &ItemId| match *id {
                ItemId::Object(id) => document.is_pickable(id) || selection.len() == 1,
                _ => true,
            } && !selection.contains(*id);
            if !self.rows[row].items().iter().any(is_left_out) {
                return Some(row);
            }
            if self.open_groups.insert(outer.to_owned()) {
                self.revealed.insert(outer.to_owned());
                self.is_stale = true;
            }
            self.update(document);
        }
        self.rows.iter().position(|row| matches!(row, Row::Item { id, .. } if *id == primary))
    }

    pub fn update(&mut self, document: &Document) {
        let mut changes = document.changes_since(self.seen);
        self.seen = document.revision();
        if changes.everything {
            self.labels.clear();
            self.open_meshes.clear();
            changes.objects = document.objects().ids().collect();
        }
        for &id in &changes.objects {
            let label =
                document.get(id).map(|it| self.hasher.hash_one((&it.name, &it.group, it.mesh())));
            self.is_stale |= self.open_meshes.contains(&id) && !document.in_transaction();
            let slot = id.index() as usize;
            self.labels.resize(self.labels.len().max(slot + 1), None);
            self.is_stale |= std::mem::replace(&mut self.labels[slot], label) != label;
        }
        // A drag keeps the few other items as they are listed, unless it copies one.
        let counts = [
            document.volumes().len(),
            document.agents().len(),
            document.zones().len(),
            document.seeds().len(),
            document.routes().len(),
            document.squads().len(),
            document.players().len(),
        ];
        let others_changed = changes.settings() || changes.routes || changes.squads;
        self.is_stale |= others_changed && (counts != self.counts || !document.in_transaction());
        self.counts = counts;
        if std::mem::take(&mut self.is_stale) || changes.everything {
            self.rows.clear();
            self.list(Section::Volumes, document.volumes());
            self.list(Section::Agents, document.agents());
            self.list(Section::Zones, document.zones());
            self.list(Section::Seeds, document.seeds());
            self.list(Section::Routes, document.routes());
            self.list(Section::Squads, document.squads());
            self.list(Section::Players, document.players());
            self.list_objects(document);
            self.list_meshes(document);
        }
    }

    fn passes(&self, name: &str, group: &str) -> bool {
        self.words.is_empty() || {
            let text = folded(&format!("{name} {group}"));
            self.words.iter().all(|word| text.contains(word))
        }
    }

    /// Adds a heading, and returns whether its rows should follow. A search looks everywhere.
    fn heading(&mut self, section: Section, count: usize) -> bool {
        let searching = !self.words.is_empty();
        let open = searching || !self.closed_sections.contains(&section);
        if count > 0 || !searching {
            self.rows.push(Row::Section { section, count, open });
        }
        open
    }

    fn list<T: Item>(&mut self, section: Section, table: &Table<T>) {
        let found = table.iter().filter(|(_, item)| self.passes(item.name(), ""));
        let rows: Vec<_> = found.map(|(id, _)| Row::Item { id: id.into(), depth: 0 }).collect();
        // Many levels never have these, and the list is short on a laptop.
        let is_needless = rows.is_empty()
            && matches!(
                section,
                Section::Zones | Section::Seeds | Section::Squads | Section::Players
            );
        if !is_needless && self.heading(section, rows.len()) {
            self.rows.extend(rows);
        }
    }

    fn list_object(&mut self, document: &Document, id: ObjectId, depth: usize) {
        self.rows.push(Row::Item { id: id.into(), depth });
        if self.open_meshes.contains(&id) {
            let parts = listed_parts(document, id).into_iter();
            self.rows.extend(parts.map(|part| Row::Part { id, part, depth }));
        }
    }

    fn list_objects(&mut self, document: &Document) {
        let found = document.objects().iter().filter(|(_, it)| self.passes(&it.name, &it.group));
        let found: Vec<_> = found.map(|(id, object)| (id, object.group.as_str())).collect();
        if self.heading(Section::Objects, found.len()) {
            self.list_within(document, &found, 0);
        }
    }

    /// Lists objects that share `depth` groups. A group stands where its first member does in the file.
    fn list_within(&mut self, document: &Document, objects: &[(ObjectId, &str)], depth: usize) {
        let next_group = |path| ancestors(path).nth(depth).filter(|_| depth < DEEPEST);
        let mut groups: HashMap<&str, Vec<(ObjectId, &str)>> = HashMap::new();
        for &(id, path) in objects {
            if let Some(group) = next_group(path) {
                groups.entry(group).or_default().push((id, path));
            }
        }
        for &(id, path) in objects {
            let Some(group) = next_group(path) else {
                self.list_object(document, id, depth);
                continue;
            };
            if let Some(inside) = groups.remove(group) {
                debug_assert!(inside.iter().all(|(_, path)| is_within(path, group)));
                let open = !self.words.is_empty() || self.open_groups.contains(group);
                let members = inside.iter().map(|(id, _)| *id).collect();
                self.rows.push(Row::Group { path: group.to_owned(), members, open, depth });
                if open {
                    self.list_within(document, &inside, depth + 1);
                }
            }
        }
    }

    fn list_meshes(&mut self, document: &Document) {
        let mut files = BTreeMap::new();
        for (id, object) in document.objects().iter() {
            if let Some(mesh) = object.mesh() {
                files.entry(&mesh.path).or_insert((id, 0)).1 += 1;
            }
        }
        let rows = files.into_values().map(|(first, uses)| Row::Mesh { first, uses });
        let rows: Vec<_> = rows.filter(|row| self.passes(row.name(document), "")).collect();
        if !rows.is_empty() && self.heading(Section::Meshes, rows.len()) {
            self.rows.extend(rows);
        }
    }
}

/// Lower case, with Turkish's dotted and dotless I both taken for a plain one.
fn folded(text: &str) -> String {
    text.replace(['İ', 'ı'], "i").to_lowercase()
}

fn flip<T: Eq + std::hash::Hash>(set: &mut HashSet<T>, value: T) {
    if !set.remove(&value) {
        set.insert(value);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::level::{Object, ShapeSpec};

    fn names(outline: &mut Outline, document: &Document) -> Vec<String> {
        outline.update(document);
        let name = |row: &Row| match row {
            Row::Section { .. } | Row::Part { .. } | Row::Mesh { .. } => None,
            Row::Group { path, .. } => Some(format!("{path}/")),
            Row::Item { id, .. } => document.name_of(*id).map(str::to_owned),
        };
        outline.rows().iter().filter_map(name).collect()
    }

    #[test]
    fn rows_follow_groups_the_selection_and_the_filter() {
        let (mut document, mut outline) = (Document::default(), Outline::default());
        let ids = [("floor", "hall"), ("İskele", ""), ("roof", "hall")].map(|(name, group)| {
            let ball = Object::new(name, ShapeSpec::Sphere { radius: 1.0 });
            document.insert(Object { group: group.into(), ..ball })
        });
        assert_eq!(names(&mut outline, &document), ["hall/", "İskele"]);

        document.select_many([ids[0], ids[2]]);
        let row = outline.reveal_selection(&document).unwrap();
        assert!(matches!(outline.rows()[row], Row::Group { open: false, .. }));
        document.select(ids[2]);
        outline.reveal_selection(&document);
        assert_eq!(names(&mut outline, &document), ["hall/", "floor", "roof", "İskele"]);

        document.select(ids[1]);
        outline.reveal_selection(&document);
        assert_eq!(names(&mut outline, &document), ["hall/", "İskele"]);

        outline.set_filter("iske");
        assert_eq!(names(&mut outline, &document), ["İskele"]);
        document.update(ids[2], |roof| roof.name = "ISKELE roof".into());
        assert_eq!(names(&mut outline, &document), ["İskele", "hall/", "ISKELE roof"]);
    }

    #[test]
    fn groups_nest_and_arrow_keys_walk_them() {
        let (mut document, mut outline) = (Document::default(), Outline::default());
        let ids = ["hangar/bay", "hangar", "hangar 2", "/odd//"].map(|group| {
            let ball = Object::new("ball", ShapeSpec::Sphere { radius: 1.0 });
            document.insert(Object { group: group.into(), ..ball })
        });
        document.select(ids[0]);
        let bay = outline.reveal_selection(&document).unwrap();
        let listed = ["hangar/", "hangar/bay/", "ball 2", "hangar 2/", "/odd/"];
        assert_eq!(names(&mut outline, &document), listed);
        let mut step =
            |row, step| (outline.update(&document), outline.step(row, step, &document)).1;
        assert_eq!([step(bay, Step::In), step(bay, Step::In)], [None, Some(bay + 1)]);
        assert_eq!([step(bay + 2, Step::Out), step(bay - 1, Step::Up)], [Some(bay - 1), None]);
        assert_eq!([step(bay - 1, Step::Out), step(bay - 1, Step::Down)], [None, Some(bay)]);
    }
}
