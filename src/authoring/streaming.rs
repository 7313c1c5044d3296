//! Streams a `.svo` file from disk, as a game does.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use voxwing_runtime::{FormatError, Navigation, Request};

use crate::{FileError, limits};

/// Opens a file by its head, and reads each tile when a query asks for it. `budget` is in bytes.
pub fn stream_baked(path: &Path, budget: usize) -> Result<Navigation, FileError> {
    let unreadable = |error| FileError::reading(path, &error);
    let refused = |error| not_baked(&error, path);
    let mut file = File::open(path).map_err(unreadable)?;
    let prefix = read(&mut file, 0..Navigation::PREFIX_LENGTH as u64).map_err(unreadable)?;
    let whole = file.metadata().map_err(unreadable)?.len();
    let length = Navigation::head_length(&prefix).map_err(refused)?.unwrap_or(whole).min(whole);
    let stated = length.try_into().unwrap_or(usize::MAX);
    limits::FILE_BYTES.check(stated).map_err(|error| error.in_file(path))?;
    let head = read(&mut file, 0..length).map_err(unreadable)?;

    let file = Mutex::new(file);
    let answer = move |request: Request| {
        let range = request.range();
        let bytes = read(&mut file.lock().unwrap_or_else(PoisonError::into_inner), range.clone());
        match bytes {
            Ok(bytes) if bytes.len() as u64 == range.end - range.start => request.supply(&bytes),
            Ok(_) => request.fail("the file ends too soon"),
            Err(error) => request.fail(error),
        }
    };
    Navigation::stream(&head, budget, answer).map_err(refused)
}

pub(crate) fn not_baked(error: &FormatError, path: &Path) -> FileError {
    FileError::new(error.to_string(), "Make a new one with Export or `voxwing bake`").in_file(path)
}

/// As much of a range as the file has.
fn read(file: &mut File, range: Range<u64>) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity((range.end - range.start) as usize);
    file.seek(SeekFrom::Start(range.start))?;
    file.take(range.end - range.start).read_to_end(&mut bytes)?;
    Ok(bytes)
}
