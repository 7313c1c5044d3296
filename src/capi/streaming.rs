//! Large worlds: files that are read a tile at a time, and files that are joined.

use std::ffi::{c_char, c_void};
use std::mem::MaybeUninit;
use std::sync::PoisonError;

use voxwing_runtime::{self as runtime, JoinError};

use crate::arguments::{self, Growable, invalid, make, required};
use crate::navigation::{Navigation, not_loaded};
use crate::space::{Converter, Space};
use crate::status::{Status, guard};
use crate::threads;

/// How many of a file's first bytes `voxwing_head_size` needs.
pub const VOXWING_PREFIX_SIZE: usize = 40;
const _: () = assert!(VOXWING_PREFIX_SIZE == runtime::Navigation::PREFIX_LENGTH);

/// Bytes of a streamed file that a query needs. Answer each once, which frees it: at once, or later
/// and from any thread, even after its navigation is freed.
pub struct Request(runtime::Request);

/// How to stream a file.
#[repr(C)]
pub struct StreamOptions {
    pub struct_size: u32,
    /// How many threads unpack the index. 0: one for each core.
    pub threads: u32,
    /// As in `VoxwingLoadOptions`.
    pub space: *const Space,
    /// The tiles used longest ago are dropped to keep the navigation within this many bytes. The
    /// index stays, and so do the tiles of a search that is under way. 0: no limit.
    pub budget: usize,
    /// Asks for `size` bytes, at most 64 KiB, from `offset` in the file. It is called on the thread
    /// of whatever needs them, perhaps on several at once. It must not change or free the navigation.
    pub read: Option<
        unsafe extern "C" fn(user: *mut c_void, request: *mut Request, offset: u64, size: usize),
    >,
    /// May be null. It is called once, on any thread, when `read` will not be called again: that is
    /// when all that was made from the navigation is freed too, or if the file is refused.
    pub release: Option<unsafe extern "C" fn(user: *mut c_void)>,
    /// Is passed to both, and is the one pointer of yours that the library keeps.
    pub user: *mut c_void,
}

// SAFETY: it is integers and pointers that may be null, with no padding.
unsafe impl Growable for StreamOptions {}

/// The caller's end of a stream, which is released when the last tile that could ask is gone.
struct Source(StreamOptions);

// SAFETY: the header says that the callbacks are called on any thread.
unsafe impl Send for Source {}
// SAFETY: and on several at once.
unsafe impl Sync for Source {}

impl Source {
    fn ask(&self, request: runtime::Request) {
        let Some(read) = self.0.read else { return };
        let range = request.range();
        let request = Box::into_raw(Box::new(Request(request)));
        // SAFETY: the caller's function, with the caller's pointer, before it is released.
        unsafe { read(self.0.user, request, range.start, (range.end - range.start) as usize) };
    }
}

impl Drop for Source {
    fn drop(&mut self) {
        if let Some(release) = self.0.release {
            // SAFETY: the caller's function, with the caller's pointer, once.
            unsafe { release(self.0.user) };
        }
    }
}

/// From a file's first `VOXWING_PREFIX_SIZE` bytes, how many `voxwing_navigation_stream` needs. 0
/// means all of them: the file is of version 1, which has no index, and is then loaded whole.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn voxwing_head_size(
    prefix: *const c_void,
    size: usize,
    head_size: Option<&mut MaybeUninit<u64>>,
) -> Status {
    guard(|| {
        // SAFETY: the header's rules for pointers.
        let prefix = unsafe { arguments::array(prefix.cast::<u8>(), size, "prefix") }?;
        let head_size = required(head_size, "head_size")?;
        head_size.write(runtime::Navigation::head_length(prefix).map_err(not_loaded)?.unwrap_or(0));
        Ok(())
    })
}

/// Opens a file by its head, which you may free afterwards. Tiles are asked for as queries need them.
/// A search for which one has not come pauses with `VOXWING_WAITING`. The other queries take such a
/// tile for a wall, and `voxwing_locate` calls it `VOXWING_PLACE_UNKNOWN`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn voxwing_navigation_stream(
    head: *const c_void,
    size: usize,
    options: *const StreamOptions,
    navigation: Option<&mut MaybeUninit<*mut Navigation>>,
) -> Status {
    make(navigation, "navigation", || {
        // SAFETY: the header's rules for pointers.
        let source = Source(unsafe { arguments::read(options, "options") }?);
        // SAFETY: the same.
        let head = unsafe { arguments::array(head.cast::<u8>(), size, "head") }?;
        // SAFETY: the same.
        let space = Converter::new(unsafe { source.0.space.as_ref() })?;
        required(source.0.read, "options->read")?;
        let StreamOptions { threads, budget, .. } = source.0;
        let budget = if budget == 0 { usize::MAX } else { budget };
        let open = move || runtime::Navigation::stream(head, budget, move |it| source.ask(it));
        Ok(Navigation::new(threads::run_on(threads, open)?.map_err(not_loaded)?, space))
    })
}

/// Answers a request with its bytes, which are unpacked on this thread. If they are not the right
/// ones, this gives `VOXWING_ERROR_TILE`, and so do the searches that need them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn voxwing_request_supply(
    request: Option<Box<Request>>,
    bytes: *const c_void,
    size: usize,
) -> Status {
    guard(|| {
        let Request(request) = *required(request, "request")?;
        // SAFETY: the header's rules for pointers.
        let bytes = unsafe { arguments::array(bytes.cast::<u8>(), size, "bytes") }?;
        let checked = request.check(bytes);
        request.supply(bytes);
        checked.map_err(|error| Status::ErrorTile.because(error))
    })
}

/// Answers a request with why its bytes cannot be had; `reason` may be null. The searches that need
/// them give `VOXWING_ERROR_TILE`, and later ones ask again.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn voxwing_request_fail(
    request: Option<Box<Request>>,
    reason: *const c_char,
) -> Status {
    guard(|| {
        let Request(request) = *required(request, "request")?;
        // SAFETY: the header's rules for pointers.
        request
            .fail(unsafe { arguments::text(reason, "reason") }?.unwrap_or("no reason was given"));
        Ok(())
    })
}

/// Some navigations as one, joined wherever their volumes touch or overlap, in the first one's space.
/// Agents are matched by name. The parts are unchanged, share their memory with it, and may be freed.
/// After `VOXWING_WAITING`, answer the requests and call it again.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn voxwing_navigation_join(
    parts: *const *const Navigation,
    count: usize,
    threads: u32,
    joined: Option<&mut MaybeUninit<*mut Navigation>>,
) -> Status {
    make(joined, "joined", || {
        // SAFETY: the header's rules for pointers, and a reference that may be null is a pointer.
        let parts =
            unsafe { arguments::array(parts.cast::<Option<&Navigation>>(), count, "parts") }?;
        let parts = parts.iter().map(|&part| required(part, "a part"));
        let parts = parts.collect::<Result<Vec<_>, _>>()?;
        let first = parts.first().ok_or_else(|| invalid("there is nothing to join"))?;
        let baked: Vec<_> = parts.iter().map(|part| part.read().clone()).collect();
        let outcome = threads::run_on(threads, || baked[0].join(&baked[1..]))?;
        *first.waiting_join.lock().unwrap_or_else(PoisonError::into_inner) =
            outcome.as_ref().err().cloned();
        outcome.map(|whole| Navigation::new(whole, first.space)).map_err(|error| {
            let status = match error {
                JoinError::Waiting(_) => Status::Waiting,
                JoinError::Tile(_) => Status::ErrorTile,
                _ => Status::ErrorFile,
            };
            status.because(error)
        })
    })
}
