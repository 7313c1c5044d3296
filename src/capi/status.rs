//! How a call ends: a status, and a message for people.

use std::cell::RefCell;
use std::ffi::{CStr, c_char};
use std::fmt::Display;
use std::io::Write;
use std::panic::{self, AssertUnwindSafe};

/// How a call ended. Above 0 is a good question whose answer is no; below 0 is an error. A later
/// release may add values of either kind.
#[repr(i32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Ok = 0,
    /// The start is in no volume. Paths are tested for this and the next five, in order.
    StartOutside = 1,
    /// The goal is in no volume.
    GoalOutside = 2,
    /// The start is in or on a blocked voxel.
    StartBlocked = 3,
    /// The goal is in or on a blocked voxel.
    GoalBlocked = 4,
    /// No free space joins the two points, or a zone or a gate forbids it.
    Unreachable = 5,
    /// The search has paused. `voxwing_resume_path` goes on with it.
    BudgetSpent = 6,
    /// A ray was stopped.
    Hit = 7,
    /// There is no such point.
    NoPoint = 8,
    /// A tile of a streamed file has been asked for, and has not come. Go on once it has.
    Waiting = 9,
    /// A ball could pass, but no path was found within the craft's turning radius and climb limit.
    NotFlyable = 10,
    /// `voxwing_progress_cancel` stopped the bake.
    Cancelled = 11,
    /// An argument is null or out of range, or the call makes no sense now.
    ErrorArgument = -1,
    /// The file has no agent, zone, squad or volume of that name.
    ErrorName = -2,
    /// The bytes are not a `.svo` file, or it is damaged, too large or from a later release.
    ErrorFile = -3,
    /// The bake failed.
    ErrorBake = -4,
    /// The buffer is too small.
    ErrorBuffer = -5,
    /// The call uses a field or a value from a later release than this library.
    ErrorUnsupported = -6,
    /// The system could not start a thread.
    ErrorSystem = -7,
    /// A fault in the library. Free the searcher or baker that was in use, and please report it.
    ErrorInternal = -8,
    /// A tile of a streamed file is damaged or missing. What does not need it still works.
    ErrorTile = -9,
}

const NAMES: [(Status, &CStr); 21] = [
    (Status::Ok, c"ok"),
    (Status::StartOutside, c"start_outside"),
    (Status::GoalOutside, c"goal_outside"),
    (Status::StartBlocked, c"start_blocked"),
    (Status::GoalBlocked, c"goal_blocked"),
    (Status::Unreachable, c"unreachable"),
    (Status::BudgetSpent, c"budget_spent"),
    (Status::Hit, c"hit"),
    (Status::NoPoint, c"no_point"),
    (Status::Waiting, c"waiting"),
    (Status::NotFlyable, c"not_flyable"),
    (Status::Cancelled, c"cancelled"),
    (Status::ErrorArgument, c"error_argument"),
    (Status::ErrorName, c"error_name"),
    (Status::ErrorFile, c"error_file"),
    (Status::ErrorBake, c"error_bake"),
    (Status::ErrorBuffer, c"error_buffer"),
    (Status::ErrorUnsupported, c"error_unsupported"),
    (Status::ErrorSystem, c"error_system"),
    (Status::ErrorInternal, c"error_internal"),
    (Status::ErrorTile, c"error_tile"),
];

pub(crate) type Outcome<T = ()> = Result<T, Status>;

const MESSAGE_BYTES: usize = 512;

thread_local! {
    /// An array, so that "no path" allocates nothing, and no destructor is left to run in a library
    /// that has been unloaded.
    static MESSAGE: RefCell<[u8; MESSAGE_BYTES]> = const { RefCell::new([0; MESSAGE_BYTES]) };
}

impl Status {
    /// Leaves `reason` as this thread's message, cut to fit at the end of a character.
    pub(crate) fn because(self, reason: impl Display) -> Self {
        MESSAGE.with_borrow_mut(|message| {
            message.fill(0);
            let _ = write!(&mut message[..MESSAGE_BYTES - 1], "{reason}");
            if let Err(cut) = str::from_utf8(message) {
                message[cut.valid_up_to()] = 0;
            }
        });
        self
    }
}

/// Runs the body of an exported function. A panic must not unwind into C.
pub(crate) fn guard(body: impl FnOnce() -> Outcome) -> Status {
    match panic::catch_unwind(AssertUnwindSafe(body)) {
        Ok(outcome) => outcome.err().unwrap_or(Status::Ok),
        Err(panic) => {
            let text = panic.downcast_ref::<String>().map(String::as_str);
            let text = text.or(panic.downcast_ref::<&str>().copied()).unwrap_or("no message");
            Status::ErrorInternal.because(format_args!("a fault in Voxwing: {text}"))
        }
    }
}

/// The library's release, such as "0.1.0".
#[unsafe(no_mangle)]
pub extern "C" fn voxwing_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

/// A name for logs that never changes, such as "start_blocked"; "unknown" for any other number.
#[unsafe(no_mangle)]
pub extern "C" fn voxwing_status_name(status: i32) -> *const c_char {
    let named = NAMES.iter().find(|(known, _)| *known as i32 == status);
    named.map_or(c"unknown", |(_, name)| name).as_ptr()
}

/// The reason, for people, for the last status other than `VOXWING_OK` on this thread. It is never
/// null. The next such status overwrites it.
#[unsafe(no_mangle)]
pub extern "C" fn voxwing_last_error() -> *const c_char {
    MESSAGE.with_borrow(|message| message.as_ptr().cast())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn last_error() -> String {
        // SAFETY: the message always ends in a zero, and lives as long as the thread.
        unsafe { CStr::from_ptr(voxwing_last_error()) }.to_str().unwrap().to_owned()
    }

    #[test]
    fn a_panic_on_any_thread_of_a_call_becomes_a_status() {
        assert_eq!(guard(|| panic!("cell {}", 7)), Status::ErrorInternal);
        assert_eq!(last_error(), "a fault in Voxwing: cell 7");
        let worker = || rayon::join(|| (), || panic!("in a worker")).0;
        assert_eq!(guard(|| crate::threads::run_on(2, worker)), Status::ErrorInternal);
        assert_eq!(last_error(), "a fault in Voxwing: in a worker");
    }

    #[test]
    fn a_long_message_is_cut_between_characters_and_stays_on_its_thread() {
        Status::ErrorName.because("門".repeat(400));
        assert_eq!(last_error(), "門".repeat(170));
        assert_eq!(std::thread::spawn(last_error).join().unwrap(), "");
    }
}
