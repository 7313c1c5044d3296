//! Copies of unsaved work, and getting them back after a crash.
//!
//! Each running editor keeps `NAME.ron` in the recovery folder and holds a lock on `NAME.lock`. The
//! system releases the lock however the process ends, so a copy whose lock is free has lost its
//! editor. The copy is an ordinary level, whose first line is a comment naming the original.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::JoinHandle;
use std::time::SystemTime;

use super::Snapshot;
use super::changes::unique_number;
use crate::FileError;
use crate::files::{atomic, text};
use crate::level::Level;

const HEADER: &str = "// Unsaved changes to ";

enum Request {
    Store(Box<Snapshot>, String, Option<PathBuf>),
    Clear,
    Adopt(Recovery),
}

/// Writes this editor's copy on a thread of its own. Dropping it waits for the last write.
pub struct Autosave {
    requests: Option<Sender<Request>>,
    failures: Receiver<FileError>,
    worker: Option<JoinHandle<()>>,
}

impl Autosave {
    pub fn new(folder: &Path) -> Self {
        let started = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_millis();
        let name = format!("{started}-{}-{}.ron", std::process::id(), unique_number());
        let mut copy = OwnCopy { file: folder.join(name), lock: None };
        let (requests, inbox) = mpsc::channel();
        let (report, failures) = mpsc::channel();
        let worker = std::thread::spawn(move || {
            while let Ok(first) = inbox.recv() {
                let mut waiting = std::iter::once(first).chain(inbox.try_iter()).peekable();
                while let Some(request) = waiting.next() {
                    let overtaken = matches!(request, Request::Store(..))
                        && matches!(waiting.peek(), Some(Request::Store(..)));
                    if !overtaken && let Err(error) = copy.serve(request) {
                        let _ = report.send(error);
                    }
                }
            }
        });
        Self { requests: Some(requests), failures, worker: Some(worker) }
    }

    /// Replaces the copy. `name` is what the window calls the level, and `original` its own file, if it has one.
    pub fn store(&self, snapshot: Snapshot, name: String, original: Option<PathBuf>) {
        self.send(Request::Store(Box::new(snapshot), name, original));
    }

    /// Removes the copy, once the work is saved or given up.
    pub fn clear(&self) {
        self.send(Request::Clear);
    }

    /// Makes a recovered copy this editor's own, so that the work is on disk throughout.
    pub fn adopt(&self, recovery: Recovery) {
        self.send(Request::Adopt(recovery));
    }

    pub fn take_failure(&self) -> Option<FileError> {
        // While this lives, only a panic ends the thread.
        let has_died = self.worker.as_ref().is_some_and(JoinHandle::is_finished);
        let fault = || FileError::new("it stopped on a fault in Voxwing", "Save, and start again");
        self.failures.try_iter().last().or_else(|| has_died.then(fault))
    }

    fn send(&self, request: Request) {
        if let Some(requests) = &self.requests {
            let _ = requests.send(request);
        }
    }
}

impl Drop for Autosave {
    fn drop(&mut self) {
        self.requests = None;
        if let Some(worker) = self.worker.take() {
            let _ = worker.join();
        }
    }
}

struct OwnCopy {
    file: PathBuf,
    lock: Option<File>,
}

impl OwnCopy {
    fn serve(&mut self, request: Request) -> Result<(), FileError> {
        match request {
            Request::Store(snapshot, name, original) => {
                self.claim()?;
                let about =
                    serde_json::json!([name, original.as_deref().map(Path::to_string_lossy)]);
                let level = snapshot.into_level().to_text(Path::new(""));
                atomic::write(&self.file, format!("{HEADER}{about}\n{level}").as_bytes())
            }
            Request::Clear => {
                if let Some(lock) = self.lock.take() {
                    remove(&self.file, lock);
                }
                Ok(())
            }
            Request::Adopt(recovery) => {
                self.claim()?;
                let renamed = fs::rename(&recovery.file, &self.file);
                renamed.map_err(|error| FileError::writing(&self.file, &error))?;
                recovery.discard();
                Ok(())
            }
        }
    }

    fn claim(&mut self) -> Result<(), FileError> {
        if self.lock.is_none() {
            let folder = self.file.parent().map_or(Ok(()), fs::create_dir_all);
            let lock = folder.and_then(|()| lock_for(&self.file));
            self.lock = Some(lock.map_err(|error| FileError::writing(&self.file, &error))?);
        }
        Ok(())
    }
}

/// Fails if another editor holds the lock. On a file system without locks it succeeds, since an
/// autosave that is offered too eagerly is better than none.
fn lock_for(copy: &Path) -> std::io::Result<File> {
    let lock = File::options()
        .create(true)
        .write(true)
        .truncate(false)
        .open(copy.with_extension("lock"))?;
    match lock.try_lock() {
        Err(held @ fs::TryLockError::WouldBlock) => Err(held.into()),
        _ => Ok(lock),
    }
}

fn remove(copy: &Path, lock: File) {
    // What cannot be removed is offered again at the next start, which does no harm.
    let _ = fs::remove_file(copy);
    drop(lock);
    let _ = fs::remove_file(copy.with_extension("lock"));
}

/// Unsaved work left by an editor that is no longer running. While this value lives, no other
/// editor offers the same work; dropping it leaves the work for another time.
pub struct Recovery {
    file: PathBuf,
    lock: File,
    /// What the window called the level.
    pub name: String,
    /// The file that the work was on, if it had one.
    pub original: Option<PathBuf>,
    pub written: SystemTime,
}

impl Recovery {
    /// All that can be recovered from `folder`, oldest first.
    pub fn find(folder: &Path) -> Vec<Self> {
        let files = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
        let copies = files.filter(|file| file.extension().is_some_and(|it| it == "ron"));
        let mut found: Vec<_> = copies.filter_map(Self::claim).collect();
        found.sort_by_key(|recovery| recovery.written);
        found
    }

    fn claim(file: PathBuf) -> Option<Self> {
        use std::io::BufRead;
        let lock = lock_for(&file).ok()?;
        let header = std::io::BufReader::new(File::open(&file).ok()?).lines().next()?.ok()?;
        let (name, original) = serde_json::from_str(header.strip_prefix(HEADER)?).ok()?;
        let written = file.metadata().ok()?.modified().ok()?;
        Some(Self { file, lock, name, original, written })
    }

    pub fn load(&self) -> Result<Level, FileError> {
        let bytes = text::read_bytes(&self.file)?;
        let text = String::from_utf8_lossy(&bytes);
        let (_header, level) = text.split_once('\n').unwrap_or_default();
        Level::parse(level, Path::new("")).map_err(|error| error.in_file(&self.file))
    }

    pub fn discard(self) {
        remove(&self.file, self.lock);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::document::Document;
    use crate::level::samples;

    #[test]
    fn work_is_offered_to_one_editor_and_only_once_its_own_has_gone() {
        let folder = tempfile::tempdir().unwrap();
        let document = Document::from_level(samples().remove(0));
        let original = Some(PathBuf::from("/levels/城 \"one\"\n.ron"));
        let mut running = OwnCopy { file: folder.path().join("first.ron"), lock: None };
        running
            .serve(Request::Store(document.snapshot().into(), "城".into(), original.clone()))
            .unwrap();
        assert!(Recovery::find(folder.path()).is_empty());

        drop(running);
        let recovery = Recovery::find(folder.path()).pop().unwrap();
        assert!(Recovery::find(folder.path()).is_empty());
        assert_eq!((recovery.name.as_str(), &recovery.original), ("城", &original));

        // An editor that recovers the work and dies at once still loses nothing.
        Autosave::new(folder.path()).adopt(recovery);
        let recovery = Recovery::find(folder.path()).pop().unwrap();
        assert_eq!(recovery.load().unwrap(), document.to_level());

        let last = Autosave::new(folder.path());
        last.adopt(recovery);
        last.clear();
        drop(last);
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
    }
}
