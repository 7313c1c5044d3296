//! Opening any file that Voxwing knows: a level, a model or a bake.

use std::path::Path;

use voxwing_runtime::{FormatError, Navigation};

use crate::FileError;
use crate::document::assets::Assets;
use crate::files::streaming::not_baked;
use crate::files::{paths, text};
use crate::import::{self, Format};
use crate::level::{Level, MeshSpec};

/// What a file turned out to hold.
pub enum Opened {
    /// Its meshes are loaded, or have failed; [`Assets::collider`] tells which.
    Level(Level),
    /// Imported and in the cache, with default options. See [`crate::document::wrap`].
    Model(MeshSpec),
    Baked(Navigation),
}

/// The kinds of file, which the extension tells apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Level,
    Model(Format),
    Baked,
}

impl Kind {
    pub fn of(path: &Path) -> Option<Self> {
        match path.extension()?.to_str()?.to_ascii_lowercase().as_str() {
            "ron" => Some(Self::Level),
            "svo" => Some(Self::Baked),
            _ => Format::of(path).map(Self::Model),
        }
    }
}

/// Reads `path` and all that it needs. This can take seconds, so call it on a worker.
pub fn open(path: &Path, assets: &Assets) -> Result<Opened, FileError> {
    // What is cached may be from before the designer exported again.
    assets.reload_changed();
    let level = match Kind::of(path) {
        Some(Kind::Baked) => return load_baked(path).map(Opened::Baked),
        Some(Kind::Model(_)) => {
            let mesh = MeshSpec::new(paths::absolute(path));
            assets.model(&mesh.path)?;
            return Ok(Opened::Model(mesh));
        }
        Some(Kind::Level) => Level::load(path)?,
        // Such as `level.svo.bytes` for Unity, `level.ron.txt` from Notepad, or `level.bak`.
        None => {
            let bytes = text::read_bytes(path)?;
            match Navigation::from_bytes(&bytes) {
                Err(FormatError::NotSvo) if looks_like_a_level(&bytes) => Level::load(path)?,
                Err(FormatError::NotSvo) => return Err(import::unknown_format().in_file(path)),
                baked => return baked.map(Opened::Baked).map_err(|it| not_baked(&it, path)),
            }
        }
    };
    assets.load_all(&level);
    Ok(Opened::Level(level))
}

fn looks_like_a_level(bytes: &[u8]) -> bool {
    text::decode_leniently(&bytes[..bytes.len().min(4096)]).contains("Level(")
}

/// Reads a `.svo` file.
pub fn load_baked(path: &Path) -> Result<Navigation, FileError> {
    Navigation::from_bytes(&text::read_bytes(path)?).map_err(|error| not_baked(&error, path))
}
