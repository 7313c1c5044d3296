//! Work on another thread, so that the window never waits for the disk or a dialog.

use std::panic::{self, AssertUnwindSafe};
use std::sync::mpsc::{self, Receiver};

use eframe::egui;
use voxwing_authoring::FileError;
use voxwing_authoring::jobs::panic_text;

/// A place for one piece of work at a time. Starting another abandons the result of the first.
pub struct Task<T> {
    result: Option<Receiver<Result<T, FileError>>>,
}

impl<T> Default for Task<T> {
    fn default() -> Self {
        Self { result: None }
    }
}

impl<T: Send + 'static> Task<T> {
    /// Runs `work`, and wakes the window when it is done. A panic in it comes back as an error.
    pub fn start(
        &mut self,
        context: &egui::Context,
        work: impl FnOnce() -> Result<T, FileError> + Send + 'static,
    ) {
        let (sender, receiver) = mpsc::channel();
        let context = context.clone();
        std::thread::spawn(move || {
            let result = panic::catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
                let cause = format!("Voxwing failed internally: {}", panic_text(&*panic));
                Err(FileError::new(cause, "The open level is unharmed. Please report this"))
            });
            if sender.send(result).is_ok() {
                context.request_repaint();
            }
        });
        self.result = Some(receiver);
    }

    pub fn is_running(&self) -> bool {
        self.result.is_some()
    }

    pub fn abandon(&mut self) {
        self.result = None;
    }

    /// The result, once, when it is ready.
    pub fn take(&mut self) -> Option<Result<T, FileError>> {
        let result = self.result.as_ref()?.try_recv().ok()?;
        self.result = None;
        Some(result)
    }
}
