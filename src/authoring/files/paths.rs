//! Paths that one file gives for another, which must survive a move between folders and systems.

use std::ffi::OsStr;
use std::fs;
use std::path::{Component, Path, PathBuf};

/// The absolute path of `file`, with the links among its folders resolved where they exist, so
/// that `..` can be applied to it as text.
pub fn absolute(file: &Path) -> PathBuf {
    let file = std::path::absolute(file).unwrap_or_else(|_| file.to_owned());
    // On Windows `..` is textual anyway, and a canonical path has a prefix that people never use.
    let real = (file.parent().zip(file.file_name()))
        .filter(|_| !cfg!(windows))
        .and_then(|(folder, name)| Some(fs::canonicalize(folder).ok()?.join(name)));
    real.unwrap_or(file)
}

/// The absolute folder that holds `file`.
pub fn folder_of(file: &Path) -> PathBuf {
    absolute(file).parent().map(Path::to_owned).unwrap_or_default()
}

/// Whether both paths lead to one existing file.
pub fn same_file(a: &Path, b: &Path) -> bool {
    matches!((fs::canonicalize(a), fs::canonicalize(b)), (Ok(a), Ok(b)) if a == b)
}

/// The path that a file in `folder` means by `written`, which may use either kind of slash.
pub(crate) fn resolve(folder: &Path, written: &str) -> PathBuf {
    let mut path = PathBuf::new();
    for component in folder.join(written.replace('\\', "/")).components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir if path.file_name().is_some() => drop(path.pop()),
            _ => path.push(component),
        }
    }
    path
}

/// How a file in `folder` should refer to `path`: relatively, with forward slashes. It stays as it
/// is where the two share no root, as on different Windows drives.
pub(crate) fn relative(folder: &Path, path: &Path) -> String {
    let shared = folder.components().zip(path.components()).take_while(|(a, b)| a == b).count();
    if shared == 0 {
        return path.to_string_lossy().replace('\\', "/");
    }
    let up = folder.components().skip(shared).map(|_| "..".into());
    let down = path.components().skip(shared).map(|part| part.as_os_str().to_string_lossy());
    up.chain(down).collect::<Vec<_>>().join("/")
}

/// `path`, or if there is no such file, one that differs only in letter case. Levels made on
/// Windows and macOS often rely on that.
pub(crate) fn find_in_any_case(path: &Path) -> PathBuf {
    if path.exists() {
        return path.to_owned();
    }
    let folded = |name: &OsStr| name.to_string_lossy().to_lowercase();
    let step = |folder: PathBuf, name: &OsStr| {
        let exact = folder.join(name);
        if exact.exists() {
            return Some(exact);
        }
        let entries = fs::read_dir(folder).ok()?.flatten();
        entries.filter(|entry| folded(&entry.file_name()) == folded(name)).map(|e| e.path()).min()
    };
    path.iter().try_fold(PathBuf::from("."), step).unwrap_or_else(|| path.to_owned())
}
