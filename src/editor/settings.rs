//! What the editor remembers between runs, as `settings.json`. The size of the window and of its
//! panels is eframe's to keep, in `window.ron` beside it.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use voxwing_authoring::FileError;
use voxwing_authoring::files::atomic;
use voxwing_authoring::picture::{Pose, Section};

use super::tabs::Page;
use super::viewport;

/// Raise this when a field changes its meaning. Adding or dropping one needs no new version.
const VERSION: u32 = 1;
const FILE_NAME: &str = "settings.json";
const MOST_RECENT_FILES: usize = 10;
const MOST_WHEREABOUTS: usize = 100;

/// The grid steps on offer, in metres.
pub const GRID_STEPS: [f64; 11] = [0.01, 0.05, 0.1, 0.25, 0.5, 1.0, 2.0, 5.0, 10.0, 25.0, 100.0];
/// The angle steps on offer, in degrees.
pub const ANGLE_STEPS: [f64; 6] = [1.0, 5.0, 15.0, 30.0, 45.0, 90.0];

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    version: u32,
    pub light_theme: bool,
    /// Newest first.
    pub recent_files: Vec<PathBuf>,
    pub snap: bool,
    pub grid_metres: f64,
    pub angle_degrees: f64,
    /// The thickness of a new room's walls.
    pub wall_metres: f64,
    pub local_axes: bool,
    pub show_outliner: bool,
    pub show_inspector: bool,
    pub show_dock: bool,
    /// Whether to choose files in the editor's own dialog even where the system has one.
    pub own_file_dialog: bool,
    /// What the bottom panel shows.
    #[serde(rename = "tab")]
    pub page: Page,
    pub display: viewport::Options,
    /// Newest first.
    whereabouts: Vec<Whereabouts>,
}

/// How one level was left. It is this designer's own, so it is not kept in the level's file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Whereabouts {
    pub level: PathBuf,
    pub camera: Pose,
    pub section: Section,
    pub export: Option<PathBuf>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            version: VERSION,
            light_theme: false,
            recent_files: Vec::new(),
            snap: true,
            grid_metres: 0.5,
            angle_degrees: 15.0,
            wall_metres: 0.25,
            local_axes: false,
            show_outliner: true,
            show_inspector: true,
            show_dock: true,
            own_file_dialog: false,
            page: Page::Routes,
            display: viewport::Options::default(),
            whereabouts: Vec::new(),
        }
    }
}

impl Settings {
    /// Reads what it can. A value that makes no sense costs only itself, not the other settings.
    pub fn load(folder: &Path) -> Self {
        let bytes = std::fs::read(folder.join(FILE_NAME)).unwrap_or_default();
        let text = voxwing_authoring::files::text::decode_leniently(&bytes);
        let mut fields: serde_json::Map<_, _> = serde_json::from_str(&text).unwrap_or_default();
        fields.retain(|name, value| Self::deserialize(serde_json::json!({ name: value })).is_ok());
        let mut settings = Self::deserialize(serde_json::Value::Object(fields)).unwrap_or_default();
        settings.version = settings.version.max(VERSION);
        settings.grid_metres = settings.grid_metres.clamp(0.001, 1000.0);
        settings.angle_degrees = settings.angle_degrees.clamp(0.1, 180.0);
        settings.wall_metres = settings.wall_metres.clamp(0.01, 100.0);
        settings.whereabouts.retain(|it| it.camera.is_valid() && it.section.is_valid());
        settings
    }

    /// The settings of a newer Voxwing are left alone, since writing would drop what only it knows.
    pub fn save(&self, folder: &Path) -> Result<(), FileError> {
        if self.version > VERSION {
            return Ok(());
        }
        let path = folder.join(FILE_NAME);
        let bytes =
            std::fs::create_dir_all(folder).and_then(|()| Ok(serde_json::to_vec_pretty(self)?));
        atomic::write(&path, &bytes.map_err(|error| FileError::writing(&path, &error))?)
    }

    pub fn remember_file(&mut self, path: &Path) {
        // JSON cannot hold a path that is not Unicode.
        if path.to_str().is_some() {
            self.recent_files.retain(|recent| recent != path);
            self.recent_files.insert(0, path.to_owned());
            self.recent_files.truncate(MOST_RECENT_FILES);
        }
    }

    pub fn whereabouts_in(&self, level: &Path) -> Option<&Whereabouts> {
        self.whereabouts.iter().find(|it| it.level == level)
    }

    pub fn remember_whereabouts(&mut self, mut now: Whereabouts) {
        now.export.take_if(|path| path.to_str().is_none());
        if now.level.to_str().is_some() && self.whereabouts.first() != Some(&now) {
            self.whereabouts.retain(|it| it.level != now.level);
            self.whereabouts.insert(0, now);
            self.whereabouts.truncate(MOST_WHEREABOUTS);
        }
    }

    pub fn step_grid(&mut self, coarser: bool) {
        let mut steps = GRID_STEPS.into_iter();
        let next = match coarser {
            true => steps.find(|&step| step > self.grid_metres),
            false => steps.rfind(|&step| step < self.grid_metres),
        };
        self.grid_metres = next.unwrap_or(self.grid_metres);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn settings_come_back_with_their_version() {
        let folder = tempfile::tempdir().unwrap();
        let mut settings = Settings { light_theme: true, ..Settings::default() };
        ["a.ron", "b.ron", "a.ron"].iter().for_each(|it| settings.remember_file(Path::new(it)));
        settings.save(folder.path()).unwrap();
        assert_eq!(Settings::load(folder.path()), settings);
        assert_eq!(settings.recent_files, [Path::new("a.ron"), Path::new("b.ron")]);
        let text = std::fs::read_to_string(folder.path().join(FILE_NAME)).unwrap();
        assert!(text.contains("\"version\": 1"));
    }

    #[test]
    fn every_tab_that_was_once_stored_opens_the_page_that_has_its_work() {
        use Page::*;
        let folder = tempfile::tempdir().unwrap();
        let stored =
            "Routes Flight NoPath Problems Layers Changes Voxel Probe Leaks Octree Contacts Tree";
        let pages = stored.split(' ').map(|name| {
            std::fs::write(folder.path().join(FILE_NAME), format!(r#"{{"tab": "{name}"}}"#))
                .unwrap();
            Settings::load(folder.path()).page
        });
        let expected = [
            Routes, Flight, Routes, Problems, Layers, Changes, Voxel, Probe, Problems, Octree,
            Contacts, Tree,
        ];
        assert_eq!(pages.collect::<Vec<_>>(), expected);
    }

    #[test]
    fn a_newer_file_is_read_as_far_as_possible_and_never_overwritten() {
        let folder = tempfile::tempdir().unwrap();
        let newer = r#"{"version": 9, "light_theme": true, "tab": "Weather", "grid_metres": 0}"#;
        std::fs::write(folder.path().join(FILE_NAME), newer).unwrap();
        let settings = Settings::load(folder.path());
        assert!(
            settings.light_theme && settings.page == Page::Routes && settings.grid_metres > 0.0
        );
        settings.save(folder.path()).unwrap();
        assert_eq!(std::fs::read_to_string(folder.path().join(FILE_NAME)).unwrap(), newer);
    }
}
