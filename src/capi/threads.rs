//! Threads that last for one call or one crowd, so that an engine can limit them and unload the library.

use rayon::{ThreadPool, ThreadPoolBuildError, ThreadPoolBuilder};

use crate::status::{Outcome, Status};

/// More than this is a field left unset, and starting them would take the machine down.
const MOST: u32 = 1024;

/// Runs `work` with this many threads for its parallel parts; 0 means one for each core, and 1 the
/// caller's own. Every call into the runtime that has parallel parts must go through here, or
/// rayon would start its global pool, which never ends.
pub(crate) fn run_on<T: Send>(count: u32, work: impl FnOnce() -> T + Send) -> Outcome<T> {
    match Pool::start(count)? {
        Some(pool) => Ok(pool.run(work)),
        None => run_here(work),
    }
}

/// Threads that have ended once it is dropped.
pub(crate) struct Pool {
    /// Declared before the threads, so that they are told to end before they are waited for.
    pool: ThreadPool,
    _threads: Joined,
}

impl Pool {
    /// `None` if the count comes to one, which is the caller's own thread.
    pub fn start(count: u32) -> Outcome<Option<Self>> {
        if count > MOST {
            let reason = format_args!("{count} threads were asked for; use 0 to {MOST}");
            return Err(Status::ErrorArgument.because(reason));
        }
        let has_one_core = || std::thread::available_parallelism().map_or(true, |it| it.get() == 1);
        if count == 1 || (count == 0 && has_one_core()) {
            return Ok(None);
        }
        let mut threads = Joined(Vec::new());
        let builder =
            ThreadPoolBuilder::new().num_threads(count as usize).spawn_handler(|worker| {
                let thread = std::thread::Builder::new().name("voxwing".into());
                threads.0.push(thread.spawn(|| worker.run())?);
                Ok(())
            });
        Ok(Some(Self { pool: builder.build().map_err(not_started)?, _threads: threads }))
    }

    pub fn run<T: Send>(&self, work: impl FnOnce() -> T + Send) -> T {
        self.pool.install(work)
    }
}

/// Starts no thread, so it also works where there are none, as on wasm.
fn run_here<T>(work: impl FnOnce() -> T) -> Outcome<T> {
    if rayon::current_thread_index().is_none() {
        // This makes the calling thread the one worker of a pool of its own. Rayon cannot undo
        // that, so the pool's few kilobytes stay, and serve the thread's later calls.
        let pool = ThreadPoolBuilder::new().num_threads(1).use_current_thread().build();
        std::mem::forget(pool.map_err(not_started)?);
    }
    Ok(work())
}

fn not_started(error: ThreadPoolBuildError) -> Status {
    Status::ErrorSystem.because(format_args!("a thread could not be started: {error}"))
}

/// A pool only tells its threads to end. This waits until they have.
struct Joined(Vec<std::thread::JoinHandle<()>>);

impl Drop for Joined {
    fn drop(&mut self) {
        for thread in self.0.drain(..) {
            let _ = thread.join();
        }
    }
}

#[cfg(test)]
mod tests {
    use std::thread;

    use super::run_on;

    #[test]
    fn one_thread_is_the_callers_own_and_more_can_follow() {
        let workers = |count| run_on(count, || rayon::broadcast(|_| thread::current().id()));
        let caller = thread::current().id();
        for _ in 0..2 {
            assert_eq!(workers(1), Ok(vec![caller]));
            let three = workers(3).unwrap();
            assert!(three.len() == 3 && !three.contains(&caller));
        }
    }
}
