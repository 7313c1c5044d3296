//! Loading and saving level files.

use std::path::Path;

use super::{Level, read, write};
use crate::FileError;
use crate::files::{atomic, paths, text};

impl Level {
    /// Reads the text of a level file. Its mesh paths are taken from `folder`.
    pub fn parse(text: &str, folder: &Path) -> Result<Self, FileError> {
        read::level(&text::decode(text.as_bytes())?, folder)
    }

    /// The text of a level file that will lie in `folder`. With an empty `folder` mesh paths stay
    /// absolute, as the clipboard and autosaves need.
    pub fn to_text(&self, folder: &Path) -> String {
        write::level(self, folder)
    }

    /// Reads a level file. Its meshes are not touched, so a missing one is no error here.
    pub fn load(path: &Path) -> Result<Self, FileError> {
        let bytes = text::read_bytes(path)?;
        text::decode(&bytes)
            .and_then(|text| read::level(&text, &paths::folder_of(path)))
            .map_err(|error| error.in_file(path))
    }

    /// Writes a level file atomically. A level that would not open again, say for two objects of
    /// one name, is refused rather than written over a good file.
    pub fn save(&self, path: &Path) -> Result<(), FileError> {
        let folder = paths::folder_of(path);
        let text = self.to_text(&folder);
        if let Err(error) = read::level(&text, &folder) {
            let cause = format!("the level was not saved, because {}", error.cause);
            return Err(FileError::new(cause, error.remedy).in_file(path));
        }
        atomic::write(path, text.as_bytes())
    }
}
