//! Taking arguments from C and handing results back.

use std::collections::BTreeMap;
use std::ffi::{CStr, CString, c_char};
use std::mem::MaybeUninit;
use std::sync::{Mutex, PoisonError};
use std::{ptr, slice};

use crate::status::{Outcome, Status, guard};

pub(crate) fn invalid(reason: impl std::fmt::Display) -> Status {
    Status::ErrorArgument.because(reason)
}

fn null(name: &str) -> Status {
    invalid(format_args!("`{name}` is null"))
}

pub(crate) fn required<T>(argument: Option<T>, name: &str) -> Outcome<T> {
    argument.ok_or_else(|| null(name))
}

/// Refuses flags that this release does not know.
pub(crate) fn known_flags(flags: u32, known: u32) -> Outcome<u32> {
    match flags & !known {
        0 => Ok(flags),
        unknown => Err(Status::ErrorUnsupported
            .because(format_args!("the flags {unknown:#x} are unknown to this release"))),
    }
}

/// The whole body of a function that makes a handle. After a failure the handle is null.
pub(crate) fn make<T>(
    handle: Option<&mut MaybeUninit<*mut T>>,
    name: &str,
    body: impl FnOnce() -> Outcome<T>,
) -> Status {
    guard(|| {
        let handle = required(handle, name)?.write(ptr::null_mut());
        *handle = Box::into_raw(Box::new(body()?));
        Ok(())
    })
}

/// The whole body of a function that lends a list. After a failure the list is null and empty.
pub(crate) fn lend_list<'a, T: 'a>(
    (first, name): (Option<&mut MaybeUninit<*const T>>, &str),
    count: Option<&mut MaybeUninit<usize>>,
    body: impl FnOnce() -> Outcome<&'a Vec<T>>,
) -> Status {
    guard(|| {
        let (first, count) = (first.map(|it| it.write(ptr::null())), count.map(|it| it.write(0)));
        let (first, count, list) = (required(first, name)?, required(count, "count")?, body()?);
        (*first, *count) = (list.as_ptr(), list.len());
        Ok(())
    })
}

/// The names that a handle has handed out. None is ever removed.
#[derive(Default)]
pub(crate) struct Names(Mutex<BTreeMap<String, CString>>);

impl Names {
    /// A name that C can keep for as long as the handle. A zero within it becomes U+FFFD.
    pub fn lend(&self, name: &str) -> *const c_char {
        let mut names = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if !names.contains_key(name) {
            let terminated = CString::new(name.replace('\0', "\u{fffd}")).unwrap_or_default();
            names.insert(name.to_owned(), terminated);
        }
        names[name].as_ptr()
    }
}

/// # Safety
/// `text` is null, or ends in a zero and outlives `'a`.
pub(crate) unsafe fn text<'a>(text: *const c_char, name: &str) -> Outcome<Option<&'a str>> {
    if text.is_null() {
        return Ok(None);
    }
    // SAFETY: the caller's promise.
    let text = unsafe { CStr::from_ptr(text) }.to_str();
    text.map(Some).map_err(|_| invalid(format_args!("`{name}` is not UTF-8")))
}

/// # Safety
/// `first` is null, or points to `count` items that outlive `'a`.
pub(crate) unsafe fn array<'a, T>(first: *const T, count: usize, name: &str) -> Outcome<&'a [T]> {
    match count {
        0 => Ok(&[]),
        _ if first.is_null() => Err(null(name)),
        _ if !first.is_aligned() => Err(invalid(format_args!("`{name}` is not aligned"))),
        _ if count > isize::MAX as usize / size_of::<T>() => {
            Err(invalid(format_args!("`{name}` cannot have {count} items")))
        }
        // SAFETY: the caller's promise, and the checks above.
        _ => Ok(unsafe { slice::from_raw_parts(first, count) }),
    }
}

/// A struct to which a later release may append fields.
///
/// # Safety
/// It is `repr(C)`, begins with its size as a `u32`, and is valid whatever its bytes. It ends in no
/// padding, which an old caller would leave unset where a new field has come to be.
pub(crate) unsafe trait Growable: Sized {
    /// Its size in the first release. Whoever appends a field writes the old size here.
    const FIRST_SIZE: usize = size_of::<Self>();
}

/// More than this is a field left unset, and reading so far would be a crash.
const LARGEST_STRUCT: usize = 1024;

/// The size of the caller's version of a struct.
///
/// # Safety
/// `theirs` is null, or points to as many bytes as its first field says.
unsafe fn stated_size<T: Growable>(theirs: *const T, name: &str) -> Outcome<usize> {
    if theirs.is_null() {
        return Err(null(name));
    }
    // SAFETY: the caller's promise.
    let size = unsafe { theirs.cast::<u32>().read_unaligned() } as usize;
    if !(T::FIRST_SIZE..=LARGEST_STRUCT).contains(&size) {
        return Err(invalid(format_args!("`{name}->struct_size` is {size}; set it with sizeof")));
    }
    Ok(size)
}

/// The caller's struct as this release knows it. Fields that the caller lacks are zero, and fields
/// that this release lacks must be.
///
/// # Safety
/// As for [`stated_size`].
pub(crate) unsafe fn read<T: Growable>(theirs: *const T, name: &str) -> Outcome<T> {
    // SAFETY: the caller's promise.
    let size = unsafe { stated_size(theirs, name) }?;
    let (theirs, common) = (theirs.cast::<u8>(), size.min(size_of::<T>()));
    // SAFETY: these bytes are within the stated size.
    let later = unsafe { slice::from_raw_parts(theirs.add(common), size - common) };
    if later.iter().any(|&byte| byte != 0) {
        let reason = format_args!("`{name}` sets a field from a later release; update the library");
        return Err(Status::ErrorUnsupported.because(reason));
    }
    let mut ours = MaybeUninit::<T>::zeroed();
    // SAFETY: both have `common` bytes, and any bytes make a `Growable`.
    unsafe {
        theirs.copy_to_nonoverlapping(ours.as_mut_ptr().cast(), common);
        Ok(ours.assume_init())
    }
}

/// As [`read`], for a pointer that may be null.
///
/// # Safety
/// As for [`stated_size`].
pub(crate) unsafe fn read_optional<T: Growable>(
    theirs: *const T,
    name: &str,
) -> Outcome<Option<T>> {
    // SAFETY: the caller's promise.
    (!theirs.is_null()).then(|| unsafe { read(theirs, name) }).transpose()
}

/// Fills the caller's struct, apart from its size, with what `answer` gives. The struct is checked
/// before `answer` runs. Fields that this release lacks become zero.
///
/// # Safety
/// As for [`stated_size`], and those bytes may be written.
pub(crate) unsafe fn fill<T: Growable>(
    theirs: *mut T,
    name: &str,
    answer: impl FnOnce() -> Outcome<T>,
) -> Outcome {
    // SAFETY: the caller's promise.
    let size = unsafe { stated_size(theirs, name) }?;
    let (theirs, common, head) = (theirs.cast::<u8>(), size.min(size_of::<T>()), size_of::<u32>());
    let ours = answer();
    // SAFETY: both have `common` bytes, and `theirs` has `size`.
    unsafe {
        theirs.add(head).write_bytes(0, size - head);
        let ours = ours?;
        theirs.add(head).copy_from((&raw const ours).cast::<u8>().add(head), common - head);
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A struct that had two fields at first and has three now.
    #[repr(C)]
    #[derive(Debug, PartialEq)]
    struct Grown([u32; 3]);

    // SAFETY: it is three integers.
    unsafe impl Growable for Grown {
        const FIRST_SIZE: usize = 8;
    }

    #[test]
    fn older_and_newer_callers_are_read() {
        // SAFETY: no size below is both accepted and past the array.
        let read = |words: [u32; 4]| unsafe { read(words.as_ptr().cast::<Grown>(), "grown") };
        assert_eq!(read([8, 1, 2, 3]), Ok(Grown([8, 1, 0])));
        assert_eq!(read([12, 1, 2, 3]), Ok(Grown([12, 1, 2])));
        assert_eq!(read([16, 1, 2, 0]), Ok(Grown([16, 1, 2])));
        assert_eq!(read([16, 1, 2, 3]), Err(Status::ErrorUnsupported));
        for unset in [0, 4, 0xcccc_cccc] {
            assert_eq!(read([unset, 1, 2, 3]), Err(Status::ErrorArgument));
        }
    }

    #[test]
    fn older_and_newer_callers_are_filled_up_to_their_size() {
        let filled = |size| {
            let mut words = [size, 9, 9, 9];
            // SAFETY: no size below is past the array.
            unsafe { fill(words.as_mut_ptr().cast(), "grown", || Ok(Grown([0, 1, 2]))) }.unwrap();
            words
        };
        assert_eq!([8, 12, 16].map(filled), [[8, 1, 9, 9], [12, 1, 2, 9], [16, 1, 2, 0]]);
    }
}
