//! Threads that last for one call, so that an engine can limit them and unload the library.

use rayon::{ThreadPoolBuildError, ThreadPoolBuilder};

use crate::status::{Outcome, Status};

/// More than this is a field left unset, and starting them would take the machine down.
const MOST: u32 = 1024;

/// Runs `work` with this many threads for its parallel parts; 0 means one for each core, and 1 the
/// caller's own. Every call into the runtime that has parallel parts must go through here, or
/// rayon would start its global pool, which never ends.
pub(crate) fn run_on<T: Send>(count: u32, work: impl FnOnce() -> T + Send) -> Outcome<T> {
    if count > MOST {
        let reason = format_args!("{count} threads were asked for; use 0 to {MOST}");
        return Err(Status::ErrorArgument.because(reason));
    }
    let has_one_core = || std::thread::available_parallelism().map_or(true, |it| it.get() == 1);
    if count == 1 || (count == 0 && has_one_core()) {
        return run_here(work);
    }
    // Declared before the pool, so that it is dropped after it, even in a panic.
    let mut threads = Joined(Vec::new());
    let builder = ThreadPoolBuilder::new().num_threads(count as usize).spawn_handler(|worker| {
        threads.0.push(std::thread::Builder::new().name("voxwing".into()).spawn(|| worker.run())?);
        Ok(())
    });
    Ok(builder.build().map_err(not_started)?.install(work))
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
