//! Noticing that another program has changed a level's file.
//!
//! Looking once a second works alike on every system and on network drives, and also when the file
//! is replaced by a rename, as version control and most editors do.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, SystemTime};

const INTERVAL: Duration = Duration::from_secs(1);

/// A file's time and size at one moment, or its absence.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Stamp(Option<(Option<SystemTime>, u64)>);

impl Stamp {
    pub fn of(path: &Path) -> Self {
        Self(path.metadata().ok().map(|file| (file.modified().ok(), file.len())))
    }

    pub fn exists(self) -> bool {
        self.0.is_some()
    }

    /// Whether the file was last written no later than `time`.
    pub fn is_before(self, time: SystemTime) -> bool {
        matches!(self.0, Some((Some(written), _)) if written <= time)
    }
}

/// Watches one file, from a thread of its own, until dropped.
pub struct FileWatch {
    changes: Receiver<Stamp>,
    _alive: Sender<()>,
}

impl FileWatch {
    /// Calls `wake` whenever the file differs from how it last was, starting with `known`.
    pub fn new(path: PathBuf, mut known: Stamp, wake: impl Fn() + Send + 'static) -> Self {
        let (alive, dropped) = mpsc::channel();
        let (report, changes) = mpsc::channel();
        std::thread::spawn(move || {
            while dropped.recv_timeout(INTERVAL) == Err(RecvTimeoutError::Timeout) {
                let now = Stamp::of(&path);
                if std::mem::replace(&mut known, now) != now && report.send(now).is_ok() {
                    wake();
                }
            }
        });
        Self { changes, _alive: alive }
    }

    /// The file's new stamp, if it has changed since the last call.
    pub fn take_change(&self) -> Option<Stamp> {
        self.changes.try_iter().last()
    }
}
