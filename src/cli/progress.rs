//! A progress bar for work that turns out to be long.

use std::io::{self, IsTerminal};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

/// Work that ends sooner shows no bar.
const PATIENCE: Duration = Duration::from_millis(200);
const FRAME: Duration = Duration::from_millis(80);
const STEPS: u64 = 1000;

/// Runs `work`, showing `fraction` (0 to 1) on standard error if that is a terminal.
pub fn with_bar<T>(label: &str, fraction: impl Fn() -> f32 + Send, work: impl FnOnce() -> T) -> T {
    show("{msg} [{bar:32}] {percent:>3}%  {elapsed}", label, fraction, work)
}

/// Runs `work`, whose length is unknown.
pub fn with_spinner<T>(label: &str, work: impl FnOnce() -> T) -> T {
    show("{msg} {spinner}  {elapsed}", label, || 0.0, work)
}

fn show<T>(
    template: &str,
    label: &str,
    fraction: impl Fn() -> f32 + Send,
    work: impl FnOnce() -> T,
) -> T {
    if !io::stderr().is_terminal() {
        return work();
    }
    thread::scope(|scope| {
        // Dropping the sender, even by a panic, wakes the watcher at once.
        let (_working, finished) = mpsc::channel::<()>();
        scope.spawn(move || {
            let style = ProgressStyle::with_template(template)
                .unwrap_or_else(|_| ProgressStyle::default_bar());
            let bar = ProgressBar::new(STEPS).with_style(style.progress_chars("=> "));
            let mut wait = PATIENCE;
            while finished.recv_timeout(wait) == Err(RecvTimeoutError::Timeout) {
                bar.set_message(label.to_owned());
                bar.set_position((fraction() * STEPS as f32) as u64);
                bar.tick();
                wait = FRAME;
            }
            bar.finish_and_clear();
        });
        work()
    })
}
