//! Watching and cancelling a bake from another thread.

use std::mem::MaybeUninit;

use voxwing_runtime as runtime;

use crate::arguments::make;
use crate::status::Status;

/// How far one bake has come, and a way to stop it. Any thread may use it while that bake runs. Make
/// a new one for each bake, and free it once that has returned.
pub struct Progress(pub(crate) runtime::Progress);

/// Makes one, at 0.
#[unsafe(no_mangle)]
pub extern "C" fn voxwing_progress_new(
    progress: Option<&mut MaybeUninit<*mut Progress>>,
) -> Status {
    make(progress, "progress", || Ok(Progress(runtime::Progress::default())))
}

/// Frees it.
#[unsafe(no_mangle)]
pub extern "C" fn voxwing_progress_free(progress: Option<Box<Progress>>) {
    drop(progress);
}

/// From 0 to 1. It is 0 if `progress` is null.
#[unsafe(no_mangle)]
pub extern "C" fn voxwing_progress_fraction(progress: Option<&Progress>) -> f64 {
    progress.map_or(0.0, |progress| progress.0.fraction().into())
}

/// Makes its bake end soon with `VOXWING_CANCELLED`, which leaves the baker as it was. It does nothing
/// if `progress` is null.
#[unsafe(no_mangle)]
pub extern "C" fn voxwing_progress_cancel(progress: Option<&Progress>) {
    progress.inspect(|progress| progress.0.cancel());
}
