//! Streams a `.svo` file from disk, as a game does.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use voxwing_runtime::{FormatError, Navigation, Request, TileError};

use crate::FileError;
use crate::files::limits;

/// Opens a file by its head, and reads each tile when a query asks for it. `budget` is in bytes.
/// `report` is told of each tile that cannot be had, which only a search would say by itself.
pub fn stream_baked(
    path: &Path,
    budget: usize,
    report: impl Fn(TileError) + Send + Sync + 'static,
) -> Result<Navigation, FileError> {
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
        let reason = match bytes {
            Ok(bytes) if bytes.len() as u64 == range.end - range.start => {
                request.check(&bytes).unwrap_or_else(&report);
                return request.supply(&bytes);
            }
            Ok(_) => "the file ends too soon".to_owned(),
            Err(error) => error.to_string(),
        };
        report(TileError::Missing { offset: range.start, reason: reason.as_str().into() });
        request.fail(reason);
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
