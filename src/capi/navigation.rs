//! The handle of a bake: loading, saving and gates.

use std::ffi::{c_char, c_void};
use std::mem::MaybeUninit;
use std::ops::{Deref, DerefMut};
use std::sync::{Mutex, PoisonError, RwLock};

use voxwing_runtime::{self as runtime, FormatError, JoinError};

use crate::arguments::{self, Growable, Names, invalid, make, required};
use crate::space::{Converter, Space};
use crate::status::{Outcome, Status, guard};
use crate::threads;

/// A baked level. Any number of threads may use one at once, in every function but the one that
/// frees it. A change waits for the queries that are under way.
pub struct Navigation {
    current: RwLock<runtime::Navigation>,
    pub(crate) space: Converter,
    pub(crate) names: Names,
    /// A join of it that is waiting, which keeps the tiles that have come so far.
    pub(crate) waiting_join: Mutex<Option<JoinError>>,
}

impl Navigation {
    pub(crate) fn new(baked: runtime::Navigation, space: Converter) -> Self {
        Self {
            current: RwLock::new(baked),
            space,
            names: Names::default(),
            waiting_join: Mutex::default(),
        }
    }

    pub(crate) fn read(&self) -> impl Deref<Target = runtime::Navigation> {
        self.current.read().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn write(&self) -> impl DerefMut<Target = runtime::Navigation> {
        self.current.write().unwrap_or_else(PoisonError::into_inner)
    }

    /// As `read`, if it has this agent.
    pub(crate) fn read_for(&self, agent: u32) -> Outcome<impl Deref<Target = runtime::Navigation>> {
        let baked = self.read();
        item(baked.agents(), agent, "agent")?;
        Ok(baked)
    }
}

pub(crate) fn item<'a, T>(items: &'a [T], index: u32, kind: &str) -> Outcome<&'a T> {
    let count = items.len();
    let missing = || invalid(format_args!("there is no {kind} {index}: the count is {count}"));
    items.get(index as usize).ok_or_else(missing)
}

/// How to load a file.
#[repr(C)]
pub struct LoadOptions {
    pub struct_size: u32,
    /// How many threads build the search data. 0: one for each core.
    pub threads: u32,
    /// The axes and units of every point and length that this navigation takes or gives. Null: the
    /// file's.
    pub space: *const Space,
    /// The name of the one volume to load. Null: all.
    pub volume: *const c_char,
    /// The name of the one agent to load. Null: all. Agents keep their indices, and for one that is
    /// left out every point is outside.
    pub agent: *const c_char,
}

// SAFETY: it is integers and raw pointers, with no padding.
unsafe impl Growable for LoadOptions {}

/// Loads the contents of a `.svo` file, which you may free afterwards. `options` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn voxwing_navigation_load(
    bytes: *const c_void,
    size: usize,
    options: *const LoadOptions,
    navigation: Option<&mut MaybeUninit<*mut Navigation>>,
) -> Status {
    make(navigation, "navigation", || {
        // SAFETY: the header's rules for pointers.
        let file = unsafe { arguments::array(bytes.cast::<u8>(), size, "bytes") }?;
        let (threads, space, volume, agent) = if options.is_null() {
            (0, None, None, None)
        } else {
            // SAFETY: the header's rules for pointers.
            unsafe {
                let options = arguments::read(options, "options")?;
                let volume = arguments::text(options.volume, "options->volume")?;
                let agent = arguments::text(options.agent, "options->agent")?;
                (options.threads, options.space.as_ref(), volume, agent)
            }
        };
        let space = Converter::new(space)?;
        let wanted = |in_volume: &str, for_agent: &str| {
            volume.is_none_or(|name| name == in_volume)
                && agent.is_none_or(|name| name == for_agent)
        };
        let loaded =
            threads::run_on(threads, || runtime::Navigation::from_bytes_where(file, wanted))?;
        Ok(Navigation::new(loaded.map_err(not_loaded)?, space))
    })
}

pub(crate) fn not_loaded(error: FormatError) -> Status {
    let is_name = error == FormatError::NothingWanted;
    let status = if is_name { Status::ErrorName } else { Status::ErrorFile };
    status.because(format_args!("the file cannot be loaded: {error}"))
}

/// A second handle that shares the first one's data but has gates and costs of its own: keep one for
/// each team that holds different keys. Either may be freed first.
#[unsafe(no_mangle)]
pub extern "C" fn voxwing_navigation_clone(
    navigation: Option<&Navigation>,
    clone: Option<&mut MaybeUninit<*mut Navigation>>,
) -> Status {
    make(clone, "clone", || {
        let navigation = required(navigation, "navigation")?;
        Ok(Navigation::new(navigation.read().clone(), navigation.space))
    })
}

/// Writes it as a `.svo` file, with its gates as they stand. `size` is set to the file's size, also
/// when that is more than `capacity`, so ask first with a null `buffer` and a `capacity` of 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn voxwing_navigation_save(
    navigation: Option<&Navigation>,
    buffer: *mut c_void,
    capacity: usize,
    size: Option<&mut MaybeUninit<usize>>,
) -> Status {
    guard(|| {
        let baked = required(navigation, "navigation")?.read().clone();
        let (size, file) = (required(size, "size")?, baked.to_bytes());
        let size = *size.write(file.len());
        if capacity < size {
            let reason = format_args!("the file takes {size} bytes, and the buffer has {capacity}");
            return Err(Status::ErrorBuffer.because(reason));
        }
        let buffer = required(std::ptr::NonNull::new(buffer), "buffer")?;
        // SAFETY: the caller's buffer has room for `capacity` bytes.
        unsafe { file.as_ptr().copy_to_nonoverlapping(buffer.as_ptr().cast(), size) };
        Ok(())
    })
}

/// Frees it. Searchers and bakers that have used it stay valid.
#[unsafe(no_mangle)]
pub extern "C" fn voxwing_navigation_free(navigation: Option<Box<Navigation>>) {
    drop(navigation);
}

/// Opens every gate with this name, or shuts it if `open` is 0. Nothing is baked again, and later
/// queries know at once what can be reached.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn voxwing_set_gate(
    navigation: *mut Navigation,
    name: *const c_char,
    open: i32,
) -> Status {
    guard(|| {
        // SAFETY: the header's rules for pointers.
        let (navigation, name) = unsafe { (navigation.as_ref(), arguments::text(name, "name")?) };
        let name = required(name, "name")?;
        if required(navigation, "navigation")?.write().set_gate(name, open != 0) {
            return Ok(());
        }
        Err(Status::ErrorName.because(format_args!("there is no gate called {name:?}")))
    })
}
