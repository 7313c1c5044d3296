//! Reading a level's meshes again when another program changes them.

use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::Duration;

use crate::document::Document;
use crate::document::assets::Assets;

const INTERVAL: Duration = Duration::from_secs(1);

/// Watches every file that a document has read, from a thread of its own, until dropped.
pub struct MeshWatch {
    assets: Assets,
    reloaded: Receiver<PathBuf>,
    _alive: Sender<()>,
}

impl MeshWatch {
    /// Calls `wake` when there is something for [`Self::refresh`] to do.
    pub fn new(document: &Document, wake: impl Fn() + Send + 'static) -> Self {
        let (alive, dropped) = mpsc::channel();
        let (report, reloaded) = mpsc::channel();
        let assets = document.assets().clone();
        std::thread::spawn(move || {
            while dropped.recv_timeout(INTERVAL) == Err(RecvTimeoutError::Timeout) {
                for path in assets.reload_settled() {
                    assets.warm_up();
                    if report.send(path).is_ok() {
                        wake();
                    }
                }
            }
        });
        Self { assets: document.assets().clone(), reloaded, _alive: alive }
    }

    pub fn is_for(&self, document: &Document) -> bool {
        self.assets.is_same(document.assets())
    }

    /// Gives objects their new shapes, and returns the files that some object has read again.
    pub fn refresh(&self, document: &mut Document) -> Vec<PathBuf> {
        let mut paths: Vec<PathBuf> = self.reloaded.try_iter().collect();
        paths.retain(|path| {
            let revision = document.revision();
            document.refresh_shapes(|object| object.shape.path() == Some(path));
            document.revision() != revision
        });
        paths
    }
}
