//! The open level: its items under stable ids, the selection, undo, and the collision world.
//!
//! Every change passes through [`Document::insert`], [`Document::update`] or [`Document::remove`],
//! which keep the undo history, the change log and the collision world in step. None of them
//! costs more in a large level than in a small one.
//!
//! [`open`] and [`wrap`] make a level of a file, [`assets`] and [`cutting`] give its objects their
//! shapes, and [`editing`] holds what the tools do to it.

pub mod assets;
mod autosave;
mod changes;
pub mod cutting;
pub mod editing;
mod fork;
pub mod groups;
mod history;
mod ids;
pub mod meshes;
mod movers;
pub mod open;
mod openings;
mod oriented_box;
pub mod outline;
mod scene;
mod selection;
mod stand_in;
mod table;
#[cfg(test)]
mod tests;
mod watch;
pub mod wrap;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use assets::Assets;
pub use autosave::{Autosave, Recovery};
use changes::ChangeLog;
pub use changes::{Changes, Revision};
pub use history::State;
use history::{History, Swap};
pub use ids::{
    AgentId, Id, ItemId, ObjectId, PlayerId, RouteId, SeedId, SquadId, VolumeId, ZoneId,
};
pub use openings::{Cut, Cutting};
pub use oriented_box::{Face, OrientedBox};
use scene::Scene;
pub use selection::Selection;
use table::Tables;
pub(crate) use table::stem_of;
pub use table::{Item, Table};
pub use watch::{FileWatch, Stamp};

use crate::level::{
    Agent, Bookmark, Level, LevelComments, Object, Player, Route, Seed, Squad, Volume, Zone,
};

pub struct Document {
    tables: Tables,
    inside_only: bool,
    bookmarks: Vec<Bookmark>,
    comments: LevelComments,
    path: Option<PathBuf>,
    is_stand_in: bool,
    scene: Scene,
    selection: Selection,
    history: History,
    log: ChangeLog,
}

impl Default for Document {
    fn default() -> Self {
        Self::new(Level::default(), None, Assets::default())
    }
}

impl Document {
    /// Reads any mesh that `assets` lacks, so make large documents on a worker.
    pub fn new(level: Level, path: Option<PathBuf>, assets: Assets) -> Self {
        let tables = Tables {
            agents: Table::new(level.agents),
            volumes: Table::new(level.volumes),
            objects: Table::new(level.objects),
            zones: Table::new(level.zones),
            seeds: Table::new(level.seeds),
            routes: Table::new(level.routes),
            squads: Table::new(level.squads),
            players: Table::new(level.players),
        };
        let mut document = Self {
            scene: Scene::new(&tables.objects, assets),
            tables,
            inside_only: level.inside_only,
            bookmarks: level.bookmarks,
            comments: level.comments,
            path,
            is_stand_in: false,
            selection: Selection::default(),
            history: History::new(),
            log: ChangeLog::new(),
        };
        document.settle();
        document
    }

    /// A document with no file.
    pub fn from_level(level: Level) -> Self {
        Self::new(level, None, Assets::default())
    }

    /// The level's file, if it has been saved.
    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    pub fn set_path(&mut self, path: PathBuf) {
        self.path = Some(path);
    }

    pub fn agents(&self) -> &Table<Agent> {
        &self.tables.agents
    }

    pub fn volumes(&self) -> &Table<Volume> {
        &self.tables.volumes
    }

    pub fn objects(&self) -> &Table<Object> {
        &self.tables.objects
    }

    pub fn zones(&self) -> &Table<Zone> {
        &self.tables.zones
    }

    pub fn seeds(&self) -> &Table<Seed> {
        &self.tables.seeds
    }

    /// Whether the bake drops the void round an interior.
    pub fn inside_only(&self) -> bool {
        self.inside_only
    }

    pub fn routes(&self) -> &Table<Route> {
        &self.tables.routes
    }

    pub fn squads(&self) -> &Table<Squad> {
        &self.tables.squads
    }

    pub fn players(&self) -> &Table<Player> {
        &self.tables.players
    }

    /// The player's start that is used: the first.
    pub fn player(&self) -> Option<&Player> {
        self.players().iter().next().map(|(_, player)| player)
    }

    pub fn bookmarks(&self) -> &[Bookmark] {
        &self.bookmarks
    }

    pub fn get<T: Item>(&self, id: Id<T>) -> Option<&T> {
        T::table(&self.tables).get(id)
    }

    /// `None` if the item does not exist at present.
    pub fn name_of(&self, id: impl Into<ItemId>) -> Option<&str> {
        match id.into() {
            ItemId::Agent(id) => self.get(id).map(Item::name),
            ItemId::Volume(id) => self.get(id).map(Item::name),
            ItemId::Object(id) => self.get(id).map(Item::name),
            ItemId::Zone(id) => self.get(id).map(Item::name),
            ItemId::Seed(id) => self.get(id).map(Item::name),
            ItemId::Route(id) => self.get(id).map(Item::name),
            ItemId::Squad(id) => self.get(id).map(Item::name),
            ItemId::Player(id) => self.get(id).map(Item::name),
        }
    }

    /// The agent that flies a route. `None` in a level without agents, whose radius is 0.
    pub fn agent_of(&self, route: &Route) -> Option<&Agent> {
        self.agent_named(route.agent.as_deref())
    }

    /// The agent of that name; with no name, the first.
    pub fn agent_named(&self, name: Option<&str>) -> Option<&Agent> {
        let mut agents = self.agents().iter().map(|(_, agent)| agent);
        agents.find(|agent| name.is_none_or(|name| name == agent.name))
    }

    /// The route that a squad follows or patrols.
    pub fn route_of(&self, squad: &Squad) -> Option<&Route> {
        self.get(self.routes().find(squad.order.route()?)?)
    }

    pub fn is_visible(&self, id: ObjectId) -> bool {
        self.get(id).is_some_and(|object| !object.hidden)
    }

    /// Whether a click in the viewport may select the object.
    pub fn is_pickable(&self, id: ObjectId) -> bool {
        self.get(id).is_some_and(|object| !object.hidden && !object.locked)
    }

    pub fn revision(&self) -> Revision {
        self.log.revision()
    }

    pub fn changes_since(&self, revision: Revision) -> Changes {
        self.log.since(revision)
    }

    /// Adds an item, numbering its name if that is taken.
    pub fn insert<T: Item>(&mut self, mut item: T) -> Id<T> {
        let table = T::table_mut(&mut self.tables);
        item.set_name(table.unique_name(item.name()));
        item.keep_in_range();
        let id = table.reserve_id();
        self.write(id, Some(item));
        id
    }

    /// Changes an item, if it exists. A new name that is taken gets a number.
    pub fn update<T: Item>(&mut self, id: Id<T>, change: impl FnOnce(&mut T)) {
        let table = T::table_mut(&mut self.tables);
        let Some(old) = table.shared(id).cloned() else {
            return;
        };
        let mut new = T::clone(&old);
        change(&mut new);
        new.keep_in_range();
        if new.name() != old.name() {
            new.set_name(table.unique_name(new.name()));
        }
        if new != *old {
            self.write(id, Some(new));
        }
    }

    pub fn remove<T: Item>(&mut self, id: Id<T>) {
        if self.get(id).is_some() {
            self.write(id, None);
        }
    }

    /// The one place where a slot changes. Returns the swap that would change it back.
    fn put<T: Item>(&mut self, id: Id<T>, content: Option<Arc<T>>) -> Swap {
        if content.is_none() {
            self.selection.remove(id.into());
        }
        let old = T::swap(id, T::table_mut(&mut self.tables).replace(id, content));
        if let Swap::Object(id, old) = &old {
            self.scene.follow(*id, old.as_deref(), self.tables.objects.get(*id));
        }
        self.log.record(id.into());
        old
    }

    /// The level as it is now, at the cost of a pointer an item, for a worker to write out.
    pub fn snapshot(&self) -> Snapshot {
        Snapshot {
            agents: self.agents().share_all(),
            volumes: self.volumes().share_all(),
            objects: self.objects().share_all(),
            zones: self.zones().share_all(),
            seeds: self.seeds().share_all(),
            inside_only: self.inside_only,
            routes: self.routes().share_all(),
            squads: self.squads().share_all(),
            players: self.players().share_all(),
            bookmarks: self.bookmarks.clone(),
            comments: self.comments.clone(),
        }
    }

    pub fn to_level(&self) -> Level {
        self.snapshot().into_level()
    }
}

/// A document's contents at one moment.
pub struct Snapshot {
    agents: Vec<Arc<Agent>>,
    volumes: Vec<Arc<Volume>>,
    objects: Vec<Arc<Object>>,
    zones: Vec<Arc<Zone>>,
    seeds: Vec<Arc<Seed>>,
    inside_only: bool,
    routes: Vec<Arc<Route>>,
    squads: Vec<Arc<Squad>>,
    players: Vec<Arc<Player>>,
    bookmarks: Vec<Bookmark>,
    comments: LevelComments,
}

impl Snapshot {
    pub fn into_level(self) -> Level {
        fn owned<T: Clone>(items: Vec<Arc<T>>) -> Vec<T> {
            items.into_iter().map(Arc::unwrap_or_clone).collect()
        }
        Level {
            version: crate::level::Version,
            agents: owned(self.agents),
            volumes: owned(self.volumes),
            objects: owned(self.objects),
            zones: owned(self.zones),
            seeds: owned(self.seeds),
            inside_only: self.inside_only,
            routes: owned(self.routes),
            squads: owned(self.squads),
            players: owned(self.players),
            bookmarks: self.bookmarks,
            comments: self.comments,
        }
    }
}
