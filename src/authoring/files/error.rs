//! The one kind of error for a file that cannot be read or written.

use std::path::{Path, PathBuf};
use std::{fmt, io};

/// What is wrong with a file, where, and what to do about it.
///
/// It displays as `FILE:LINE: cause. Remedy.`, which editors and build logs turn into a link.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FileError {
    pub path: Option<PathBuf>,
    /// Counted from 1.
    pub line: Option<usize>,
    /// A clause, with no full stop.
    pub cause: String,
    /// A sentence, with no full stop.
    pub remedy: String,
}

impl FileError {
    pub fn new(cause: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self { path: None, line: None, cause: cause.into(), remedy: remedy.into() }
    }

    #[must_use]
    pub fn at_line(self, line: usize) -> Self {
        Self { line: Some(line), ..self }
    }

    /// Names the file, unless the error already names one.
    #[must_use]
    pub fn in_file(mut self, path: &Path) -> Self {
        self.path.get_or_insert_with(|| path.to_owned());
        self
    }

    /// `path` could not be read.
    pub fn reading(path: &Path, error: &io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::NotFound => Self::new("there is no such file", "Check the path"),
            _ if path.is_dir() => Self::new("this is a folder", "Choose a file inside it"),
            _ => Self::new(
                format!("the file cannot be read: {error}"),
                "Check its permissions, and that no other program holds it",
            ),
        }
        .in_file(path)
    }

    /// `path` could not be written.
    pub fn writing(path: &Path, error: &io::Error) -> Self {
        let (cause, remedy) = match error.kind() {
            io::ErrorKind::NotFound => {
                ("its folder does not exist".to_owned(), "Create the folder")
            }
            io::ErrorKind::StorageFull => ("the disk is full".to_owned(), "Make room"),
            io::ErrorKind::QuotaExceeded | io::ErrorKind::FileTooLarge => {
                ("it is larger than this disk or account allows".to_owned(), "Make room")
            }
            io::ErrorKind::ResourceBusy => (
                "another program holds it, or it is protected".to_owned(),
                "Close that program or check its permissions",
            ),
            _ => (error.to_string(), "Check its permissions"),
        };
        Self::new(
            format!("the file cannot be written: {cause}"),
            format!("{remedy}, or choose another place; any earlier file is unchanged"),
        )
        .in_file(path)
    }
}

impl fmt::Display for FileError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.path, self.line) {
            (Some(path), Some(line)) => write!(f, "{}:{line}: ", path.display())?,
            (Some(path), None) => write!(f, "{}: ", path.display())?,
            (None, Some(line)) => write!(f, "line {line}: ")?,
            (None, None) => {}
        }
        let stop = if self.remedy.ends_with('?') { "" } else { "." };
        write!(f, "{}. {}{stop}", self.cause, self.remedy)
    }
}

impl std::error::Error for FileError {}

/// A piece of a file in quotes, cut short and with control characters spelt out, for a message.
pub fn quoted(text: &str) -> String {
    const LONGEST: usize = 60;
    let mut shown = String::from('`');
    for character in text.chars().take(LONGEST) {
        if character.is_control() {
            shown.extend(character.escape_default());
        } else {
            shown.push(character);
        }
    }
    if text.chars().nth(LONGEST).is_some() {
        shown.push('…');
    }
    shown + "`"
}

/// The remedy for a name that is not among `known`: the nearest one, or else a list of them.
pub fn suggest<'a>(wrong: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    const LISTED: usize = 16;
    let known: Vec<&str> = known.into_iter().collect();
    let wrong: String = wrong.chars().take(100).flat_map(char::to_lowercase).collect();
    let likeness = |name: &str| {
        let name: String = name.chars().take(100).flat_map(char::to_lowercase).collect();
        let begins_alike = wrong.len() >= 3 && name.starts_with(&wrong);
        let spelling = strsim::normalized_damerau_levenshtein(&wrong, &name);
        if begins_alike { spelling.max(0.6) } else { spelling }
    };
    let nearest =
        known.iter().map(|name| (likeness(name), name)).max_by(|a, b| a.0.total_cmp(&b.0));
    match nearest {
        Some((likeness, name)) if likeness >= 0.5 => format!("Did you mean {}?", quoted(name)),
        Some(_) => {
            let names: Vec<String> = known.iter().take(LISTED).map(|name| quoted(name)).collect();
            let more = if known.len() > LISTED { " and others" } else { "" };
            format!("Choose from {}{more}", names.join(", "))
        }
        None => "Remove it".to_owned(),
    }
}
