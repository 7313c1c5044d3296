//! Where the editor keeps its own files, by each system's custom.

use std::path::{Path, PathBuf};

#[derive(Clone, Debug)]
pub struct Folders {
    pub settings: PathBuf,
    /// Autosaves of unsaved work.
    pub recovery: PathBuf,
    /// The files that sample levels refer to, which a level saved from one goes on using.
    pub samples: PathBuf,
}

impl Folders {
    /// The folders of the user who is logged in.
    pub fn of_user() -> Self {
        let own = |base: Option<PathBuf>| base.unwrap_or_else(std::env::temp_dir).join("voxwing");
        Self {
            settings: own(dirs::config_dir()),
            recovery: own(dirs::data_local_dir()).join("recovery"),
            samples: own(dirs::data_local_dir()).join("samples"),
        }
    }

    /// Everything under one folder.
    pub fn under(root: &Path) -> Self {
        Self {
            settings: root.join("settings"),
            recovery: root.join("recovery"),
            samples: root.join("samples"),
        }
    }
}
