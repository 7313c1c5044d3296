//! Threads that last for one call, so that an engine can limit them and unload the library.

use rayon::ThreadPoolBuilder;

use crate::status::{Outcome, Status};

/// More than this is a field left unset, and starting them would take the machine down.
const MOST: u32 = 1024;

/// Runs `work` with this many threads for its parallel parts; 0 means one for each core.
pub(crate) fn run_on<T: Send>(count: u32, work: impl FnOnce() -> T + Send) -> Outcome<T> {
    if count > MOST {
        let reason = format_args!("{count} threads were asked for; use 0 to {MOST}");
        return Err(Status::ErrorArgument.because(reason));
    }
    // Declared before the pool, so that it is dropped after it, even in a panic.
    let mut threads = Joined(Vec::new());
    let builder = ThreadPoolBuilder::new().num_threads(count as usize).spawn_handler(|worker| {
        threads.0.push(std::thread::Builder::new().name("voxwing".into()).spawn(|| worker.run())?);
        Ok(())
    });
    let pool = builder.build().map_err(|error| {
        Status::ErrorSystem.because(format_args!("a thread could not be started: {error}"))
    })?;
    Ok(pool.install(work))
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
