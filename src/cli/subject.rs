//! The level that `check`, `explain` and `advise` are asked about.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail};
use voxwing_authoring::assets::Assets;
use voxwing_authoring::baking::bake_now;
use voxwing_authoring::document::Document;
use voxwing_authoring::level::{Agent, Level, MAX_LAYERS, Resolution, Role};
use voxwing_authoring::open::Opened;
use voxwing_authoring::wrap::{self, Fit};
use voxwing_runtime::{Navigation, Progress};

use super::input::{self, ImportFlags};
use super::{progress, values};

/// As for `bake`, so that a question can be put about the very file that it wrote.
#[derive(clap::Args)]
pub struct Subject {
    /// A level, or a model to wrap in a volume
    #[arg(value_name = "LEVEL")]
    pub file: PathBuf,
    /// Layers of every volume, in place of the level's
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(..=i64::from(MAX_LAYERS)))]
    layers: Option<u8>,
    /// The side of a voxel in every volume, in place of the level's
    #[arg(long, value_name = "METRES", conflicts_with = "layers", value_parser = values::positive_length)]
    voxel_size: Option<f64>,
    /// One agent of this radius flies every route, in place of the level's agents
    #[arg(long, value_name = "METRES", value_parser = values::length)]
    radius: Option<f64>,
    #[command(flatten)]
    import: ImportFlags,
}

impl Subject {
    pub fn open(&self) -> Result<Document> {
        let assets = Assets::default();
        let mut level = match input::open(&self.file, self.import.options(), &assets)? {
            Opened::Level(level) => level,
            Opened::Model(mesh) => {
                wrap::level_around(&mesh, &assets, Fit::Bounds, self.radius.unwrap_or(0.0))?
            }
            Opened::Baked(_) => bail!(
                "{}: a bake does not hold the objects that it came from. Give its level or model.",
                self.file.display()
            ),
        };
        self.apply(&mut level);
        let baked = level.objects.iter().filter(|object| object.navigation != Role::Ignore);
        input::colliders(&self.file, baked, &assets)?;
        Ok(Document::new(level, None, assets))
    }

    fn apply(&self, level: &mut Level) {
        if let Some(radius) = self.radius {
            level.agents = vec![Agent { radius, ..Agent::default() }];
            level.routes.iter_mut().for_each(|route| route.agent = None);
        }
        let resolution =
            self.layers.map(Resolution::Layers).or(self.voxel_size.map(Resolution::VoxelSize));
        for volume in &mut level.volumes {
            volume.resolution = resolution.unwrap_or(volume.resolution);
        }
    }

    pub fn bake(&self, document: &Document) -> Result<Navigation> {
        let progress = Progress::default();
        progress::with_bar("Baking", || progress.fraction(), || bake_now(document, &progress))
            .map_err(|cause| in_file(&self.file, &cause))
    }
}

pub fn in_file(file: &Path, cause: &str) -> anyhow::Error {
    anyhow!("{}: {cause}", file.display())
}
