//! A bake on a thread of its own.

use std::sync::Arc;
use std::thread::JoinHandle;

use voxwing_runtime::Progress;

pub struct Job<T> {
    progress: Arc<Progress>,
    thread: Option<JoinHandle<T>>,
}

impl<T: Send + 'static> Job<T> {
    pub fn start(work: impl FnOnce(&Progress) -> T + Send + 'static) -> Self {
        let progress = Arc::new(Progress::default());
        let watched = progress.clone();
        Self { progress, thread: Some(std::thread::spawn(move || work(&watched))) }
    }

    pub fn is_finished(&self) -> bool {
        self.thread.as_ref().is_none_or(JoinHandle::is_finished)
    }

    /// Waits for it. A panic goes on from here, and becomes one of Godot's errors.
    pub fn finish(mut self) -> T {
        let thread = self.thread.take().expect("only this and `drop` take it");
        thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    }
}

/// The thread must not outlive the library, which Godot unloads as it quits.
impl<T> Drop for Job<T> {
    fn drop(&mut self) {
        self.progress.cancel();
        self.thread.take().map(JoinHandle::join);
    }
}
