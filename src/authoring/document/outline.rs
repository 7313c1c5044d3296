//! The level as the outliner lists it: sections, groups and items, filtered by name.
//!
//! The list is rebuilt only when an object comes, goes, or changes its name or group, so dragging
//! one costs the same in a level of any size.

use std::collections::{HashMap, HashSet};
use std::hash::{BuildHasher, RandomState};

use super::{Document, Item, ItemId, ObjectId, Revision, Table};
use crate::meshes::listed_parts;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Section {
    Volumes,
    Agents,
    Zones,
    Seeds,
    Routes,
    Objects,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Row {
    Section {
        section: Section,
        count: usize,
        open: bool,
    },
    /// `members` are those that pass the filter.
    Group {
        name: String,
        members: Vec<ObjectId>,
        open: bool,
    },
    Item {
        id: ItemId,
        in_group: bool,
    },
    /// A part of the file behind an object, by its index in the model.
    Part {
        id: ObjectId,
        part: usize,
        in_group: bool,
    },
}

impl Row {
    /// What a click on the row selects.
    pub fn items(&self) -> Vec<ItemId> {
        match self {
            Self::Section { .. } | Self::Part { .. } => Vec::new(),
            Self::Group { members, .. } => members.iter().map(|&id| id.into()).collect(),
            Self::Item { id, .. } => vec![*id],
        }
    }
}

#[derive(Default)]
pub struct Outline {
    rows: Vec<Row>,
    words: Vec<String>,
    closed_sections: HashSet<Section>,
    open_groups: HashSet<String>,
    open_meshes: HashSet<ObjectId>,
    seen: Revision,
    is_stale: bool,
    /// By slot, a hash of the name and group that each object had when the rows were made.
    labels: Vec<Option<u64>>,
    counts: [usize; 5],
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
            Row::Group { name, .. } => flip(&mut self.open_groups, name.clone()),
            Row::Item { id: ItemId::Object(id), .. } => flip(&mut self.open_meshes, *id),
            Row::Item { .. } | Row::Part { .. } => {}
        }
        self.is_stale = true;
    }

    /// The row that stands for the selection: that of its group if it is one whole group, else
    /// that of its primary item, whose group and section are opened to show it.
    pub fn reveal_selection(&mut self, document: &Document) -> Option<usize> {
        let selection = document.selection();
        let primary = selection.primary()?;
        let (section, group) = match primary {
            ItemId::Volume(_) => (Section::Volumes, ""),
            ItemId::Agent(_) => (Section::Agents, ""),
            ItemId::Zone(_) => (Section::Zones, ""),
            ItemId::Seed(_) => (Section::Seeds, ""),
            ItemId::Route(_) => (Section::Routes, ""),
            ItemId::Object(id) => (Section::Objects, document.get(id)?.group.as_str()),
        };
        self.is_stale |= self.closed_sections.remove(&section);
        self.update(document);
        let whole_group = self.rows.iter().position(|row| match row {
            Row::Group { name, members, .. } if name == group => {
                members.iter().all(|&id| selection.contains(id))
            }
            _ => false,
        });
        if whole_group.is_some() {
            return whole_group;
        }
        self.is_stale |= !group.is_empty() && self.open_groups.insert(group.to_owned());
        self.update(document);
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
            let label = document.get(id).map(|it| self.hasher.hash_one((&it.name, &it.group)));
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
        ];
        let others_changed = changes.settings() || changes.routes;
        self.is_stale |= others_changed && (counts != self.counts || !document.in_transaction());
        self.counts = counts;
        if std::mem::take(&mut self.is_stale) || changes.everything {
            self.rows.clear();
            self.list(Section::Volumes, document.volumes());
            self.list(Section::Agents, document.agents());
            self.list(Section::Zones, document.zones());
            self.list(Section::Seeds, document.seeds());
            self.list(Section::Routes, document.routes());
            self.list_objects(document);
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
        let rows: Vec<_> =
            found.map(|(id, _)| Row::Item { id: id.into(), in_group: false }).collect();
        if self.heading(section, rows.len()) {
            self.rows.extend(rows);
        }
    }

    fn list_object(&mut self, document: &Document, id: ObjectId, in_group: bool) {
        self.rows.push(Row::Item { id: id.into(), in_group });
        if self.open_meshes.contains(&id) {
            let parts = listed_parts(document, id).into_iter();
            self.rows.extend(parts.map(|part| Row::Part { id, part, in_group }));
        }
    }

    /// A group stands where its first member does in the file.
    fn list_objects(&mut self, document: &Document) {
        let found = document.objects().iter().filter(|(_, it)| self.passes(&it.name, &it.group));
        let found: Vec<_> = found.collect();
        if !self.heading(Section::Objects, found.len()) {
            return;
        }
        let mut groups: HashMap<&str, Vec<ObjectId>> = HashMap::new();
        for (id, object) in found.iter().filter(|(_, object)| !object.group.is_empty()) {
            groups.entry(&object.group).or_default().push(*id);
        }
        for (id, object) in found {
            if object.group.is_empty() {
                self.list_object(document, id, false);
            } else if let Some(members) = groups.remove(object.group.as_str()) {
                let open = !self.words.is_empty() || self.open_groups.contains(&object.group);
                let shown = if open { members.clone() } else { Vec::new() };
                self.rows.push(Row::Group { name: object.group.clone(), members, open });
                shown.into_iter().for_each(|id| self.list_object(document, id, true));
            }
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
            Row::Section { .. } | Row::Part { .. } => None,
            Row::Group { name, .. } => Some(format!("{name}/")),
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

        outline.set_filter("iske");
        assert_eq!(names(&mut outline, &document), ["İskele"]);
        document.update(ids[2], |roof| roof.name = "ISKELE roof".into());
        assert_eq!(names(&mut outline, &document), ["İskele", "hall/", "ISKELE roof"]);
    }
}
