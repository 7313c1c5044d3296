//! Writing a file so that a crash or a full disk leaves the earlier one whole.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;
use std::time::Duration;

use crate::FileError;

/// Replaces the file at `path` by `bytes`, all at once or not at all.
///
/// The bytes go to a file beside it, reach the disk, and then take its name. A symbolic link is
/// followed, permissions are kept, and a read-only file (as version control leaves one that is not
/// checked out) is refused.
pub fn write(path: &Path, bytes: &[u8]) -> Result<(), FileError> {
    replace(path, |file| file.write_all(bytes)).map_err(|error| FileError::writing(path, &error))
}

fn replace(path: &Path, fill: impl FnOnce(&mut File) -> io::Result<()>) -> io::Result<()> {
    let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    let earlier = fs::metadata(&path).ok();
    match &earlier {
        Some(earlier) if earlier.is_dir() => return Err(io::Error::other("it is a folder")),
        // Renaming onto a device or a pipe would replace it.
        Some(earlier) if !earlier.is_file() => {
            return fill(&mut File::options().write(true).open(&path)?);
        }
        Some(earlier) if earlier.permissions().readonly() => {
            return Err(io::Error::other("it is read-only"));
        }
        _ => {}
    }
    let folder = path.parent().unwrap_or(Path::new("."));
    // Created in the ordinary way, since a temporary file's own permissions are private.
    let mut draft = tempfile::Builder::new()
        .prefix(".voxwing-")
        .suffix(".tmp")
        .make_in(folder, |draft| File::create_new(draft))?;
    fill(draft.as_file_mut())?;
    if let Some(earlier) = earlier {
        // Some network and FAT volumes have no permissions to set, which is no reason to fail.
        let _ = draft.as_file().set_permissions(earlier.permissions());
    }
    draft.as_file().sync_all()?;
    // Closed first, since Windows renames an open file only by leave of all who have it open.
    let mut draft = draft.into_temp_path();
    patiently(is_held, std::thread::sleep, || fs::rename(&draft, &path))?;
    draft.disable_cleanup(true);
    // This makes the new name durable. Windows cannot open a folder, and does not need to.
    let _ = File::open(folder).and_then(|folder| folder.sync_all());
    Ok(())
}

/// Whether another program has the file open. On Windows that stops a rename, and virus scanners,
/// indexers and sync clients open every new file for a moment.
fn is_held(error: &io::Error) -> bool {
    const ACCESS_DENIED: i32 = 5;
    const SHARING_VIOLATION: i32 = 32;
    const LOCK_VIOLATION: i32 = 33;
    cfg!(windows)
        && matches!(error.raw_os_error(), Some(ACCESS_DENIED | SHARING_VIOLATION | LOCK_VIOLATION))
}

/// Tries `act` again while the file is held, after pauses that double and add up to four seconds.
fn patiently(
    is_held: impl Fn(&io::Error) -> bool,
    mut pause: impl FnMut(Duration),
    mut act: impl FnMut() -> io::Result<()>,
) -> io::Result<()> {
    let mut pauses = (0..12).map(|doublings| Duration::from_millis(1 << doublings));
    loop {
        match act() {
            Err(error) if is_held(&error) => match pauses.next() {
                Some(duration) => pause(duration),
                None => return Err(io::Error::new(io::ErrorKind::ResourceBusy, error)),
            },
            outcome => return outcome,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_that_is_held_for_a_moment_is_waited_for() {
        let save = |held_for: Duration, fault: io::ErrorKind| {
            let clock = std::cell::Cell::new(Duration::ZERO);
            let outcome = patiently(
                |error| error.kind() == io::ErrorKind::PermissionDenied,
                |pause| clock.set(clock.get() + pause),
                || if clock.get() < held_for { Err(fault.into()) } else { Ok(()) },
            );
            (outcome.map_err(|error| FileError::writing(Path::new("a"), &error)), clock.get())
        };
        let (outcome, waited) = save(Duration::from_millis(900), io::ErrorKind::PermissionDenied);
        assert!(outcome.is_ok() && waited < Duration::from_millis(1800));
        let (outcome, waited) = save(Duration::MAX, io::ErrorKind::PermissionDenied);
        assert!(outcome.unwrap_err().cause.contains("another program") && waited.as_secs() == 4);
        let (outcome, waited) = save(Duration::MAX, io::ErrorKind::StorageFull);
        assert!(outcome.is_err() && waited.is_zero(), "other faults do not pass with time");
    }

    #[test]
    fn a_write_that_fails_midway_leaves_the_earlier_file_and_no_litter() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("level.ron");
        write(&path, b"earlier").unwrap();
        let failure = replace(&path, |file| {
            file.write_all(b"half of the")?;
            assert_eq!(fs::read(&path).unwrap(), b"earlier", "a crash now would lose nothing");
            Err(io::ErrorKind::StorageFull.into())
        });
        assert!(FileError::writing(&path, &failure.unwrap_err()).cause.contains("disk is full"));
        assert_eq!(fs::read(&path).unwrap(), b"earlier");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }

    #[test]
    fn a_read_only_file_and_a_missing_folder_are_refused() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("level.ron");
        write(&path, b"earlier").unwrap();
        let mut permissions = fs::metadata(&path).unwrap().permissions();
        permissions.set_readonly(true);
        fs::set_permissions(&path, permissions).unwrap();
        assert!(write(&path, b"later").unwrap_err().cause.contains("read-only"));
        let nowhere = folder.path().join("absent/level.ron");
        assert!(write(&nowhere, b"").unwrap_err().cause.contains("folder does not exist"));
    }

    #[cfg(unix)]
    #[test]
    fn links_and_permissions_survive() {
        use std::os::unix::fs::{PermissionsExt, symlink};
        let folder = tempfile::tempdir().unwrap();
        let (real, link) = (folder.path().join("real"), folder.path().join("link"));
        fs::write(&real, "earlier").unwrap();
        fs::set_permissions(&real, fs::Permissions::from_mode(0o664)).unwrap();
        symlink(&real, &link).unwrap();
        write(&link, b"later").unwrap();
        assert!(link.is_symlink());
        assert_eq!(fs::read(&real).unwrap(), b"later");
        assert_eq!(fs::metadata(&real).unwrap().permissions().mode() & 0o777, 0o664);
    }
}
