//! An app with a folder of assets, whose frames last 1/30 s.

use std::time::{Duration, Instant};

use bevy::gizmos::GizmoPlugin;
use bevy::mesh::MeshPlugin;
use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy_voxwing::runtime::crowd::EventKind;
use bevy_voxwing::runtime::{Navigation, Place};
use bevy_voxwing::*;

#[path = "../../../../runtime/examples/game_loop/hangar.rs"]
pub mod hangar;

/// On either side of the hangar's wall.
pub const WEST: Vec3 = Vec3::new(-9.0, 3.0, -5.0);
pub const EAST: Vec3 = Vec3::new(9.0, 3.0, -5.0);

#[derive(Resource, Default)]
pub struct Heard {
    pub events: Vec<(Entity, EventKind)>,
    pub errors: Vec<VoxwingError>,
    pub load_failures: Vec<String>,
    pub changes: usize,
}

#[derive(Deref, DerefMut)]
pub struct Game {
    #[deref]
    app: App,
    folder: tempfile::TempDir,
}

pub fn hangar() -> Navigation {
    Navigation::from_bytes(&hangar::exported().unwrap()).unwrap()
}

impl Game {
    pub fn new() -> Self {
        let (mut app, folder) = (App::new(), tempfile::tempdir().unwrap());
        let assets = AssetPlugin {
            file_path: folder.path().to_str().unwrap().into(),
            watch_for_changes_override: Some(true),
            ..default()
        };
        app.add_plugins((MinimalPlugins, TransformPlugin, assets, MeshPlugin, GizmoPlugin))
            .add_plugins((VoxwingPlugin::default(), VoxwingGizmoPlugin))
            .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs(1) / 30))
            .init_resource::<Heard>()
            .add_systems(Last, listen)
            .add_observer(|_: On<AirspaceChanged>, mut heard: ResMut<Heard>| heard.changes += 1)
            .add_observer(|event: On<FlierEvent>, mut heard: ResMut<Heard>| {
                heard.events.push((event.entity, event.kind));
            });
        app.finish();
        Self { app, folder }
    }

    /// With one region, which is no file, so that the watcher never reloads it.
    pub fn with(level: &Navigation) -> Self {
        let mut game = Self::new();
        let level = game.world_mut().resource_mut::<Assets<Svo>>().add(Svo(level.clone()));
        game.spawn(Region(level));
        game.wait_for(|game| game.heard().changes > 0);
        game
    }

    /// As the editor writes a file: whole, and then under its name.
    pub fn export(&self, name: &str, bytes: &[u8]) {
        let draft = self.folder.path().join(".draft");
        std::fs::write(&draft, bytes).unwrap();
        std::fs::rename(draft, self.folder.path().join(name)).unwrap();
    }

    pub fn load(&mut self, name: &'static str, stream_budget: Option<usize>) -> Entity {
        let loading = self.world().resource::<AssetServer>().load_builder();
        let settings = move |it: &mut SvoSettings| it.stream_budget = stream_budget;
        let file = loading.with_settings(settings).load(name);
        self.spawn(Region(file))
    }

    pub fn spawn(&mut self, bundle: impl Bundle) -> Entity {
        self.world_mut().spawn(bundle).id()
    }

    pub fn insert(&mut self, entity: Entity, bundle: impl Bundle) {
        self.world_mut().entity_mut(entity).insert(bundle);
    }

    /// Runs frames until workers have done something. The limit only keeps a failure from hanging.
    #[track_caller]
    pub fn wait_for(&mut self, is_done: impl Fn(&Self) -> bool) {
        let start = Instant::now();
        while !is_done(self) {
            assert!(start.elapsed().as_secs() < 120, "it never came: {:?}", self.heard().errors);
            self.update();
            std::thread::sleep(Duration::from_millis(5));
        }
    }

    /// Runs at most a minute of the game's time.
    #[track_caller]
    pub fn fly_until(&mut self, mut is_done: impl FnMut(&Self) -> bool) {
        let frame = (0..1800).find(|_| {
            self.update();
            is_done(self)
        });
        assert!(frame.is_some(), "it never came: {:?}", self.heard().errors);
    }

    pub fn heard(&self) -> &Heard {
        self.world().resource()
    }

    pub fn has_heard(&self, entity: Entity, kind: EventKind) -> bool {
        self.heard().events.contains(&(entity, kind))
    }

    pub fn airspace(&self) -> &Airspace {
        self.world().resource()
    }

    pub fn place(&self, point: Vec3) -> Place {
        let airspace = self.world().get_resource::<Airspace>();
        airspace.map_or(Place::Outside, |it| it.navigation().locate(0, to_runtime(point)))
    }

    pub fn position(&self, entity: Entity) -> Vec3 {
        self.world().get::<GlobalTransform>(entity).unwrap().translation()
    }
}

pub fn at(point: Vec3) -> Transform {
    Transform::from_translation(point)
}

pub fn door(open: bool) -> Gate {
    Gate { name: "door".into(), open }
}

fn listen(
    mut errors: MessageReader<VoxwingError>,
    mut failures: MessageReader<bevy::asset::AssetLoadFailedEvent<Svo>>,
    mut heard: ResMut<Heard>,
) {
    heard.errors.extend(errors.read().cloned());
    heard.load_failures.extend(failures.read().map(|failure| failure.error.to_string()));
}
