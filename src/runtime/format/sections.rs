//! The file's frame: a head of tagged sections, each with its own checksum, and then the tiles.
//!
//! A reader skips tags that it does not know, so a later release can add sections freely.

use std::cmp::Ordering;

use super::FormatError;
use super::bytes::{Reader, Writer};

pub(super) type Tag = [u8; 4];

/// The high bit and the line ends show at once if the file was handled as text.
const MAGIC: [u8; 8] = *b"\x89SVO\r\n\x1a\n";
/// Raised only for a change that an earlier reader would misread.
const VERSION: u32 = 2;
/// Comes first, and gives the lengths of the head and of the tiles.
const SIZE: Tag = *b"SIZE";
/// The magic, the version and that section.
pub(super) const PREFIX_LENGTH: usize = 8 + 4 + (4 + 4 + 16 + 4);
/// Ends the head, so that one cut between two sections is noticed.
const END: Tag = *b"END ";

pub(super) fn append(file: &mut Vec<u8>, tag: Tag, payload: &[u8]) {
    let start = file.len();
    file.extend(tag);
    file.counted(payload);
    file.extend(crc32fast::hash(&file[start..]).to_le_bytes());
}

/// A file of some appended sections and the tiles that they list.
pub(super) fn finish(mut sections: Vec<u8>, body: &[u8]) -> Vec<u8> {
    append(&mut sections, END, &[]);
    let lengths = [PREFIX_LENGTH + sections.len(), body.len()].map(|it| (it as u64).to_le_bytes());
    let mut prefix = [&MAGIC[..], &VERSION.to_le_bytes()].concat();
    append(&mut prefix, SIZE, lengths.as_flattened());
    [&prefix, &sections, body].concat()
}

/// The length of the head, from a file's first bytes; `None` for version 1, which is all head.
pub(super) fn head_length(file: &[u8]) -> Result<Option<u64>, FormatError> {
    let (version, mut reader) = begin(file)?;
    if version == 1 {
        return Ok(None);
    }
    match next_section(file, &mut reader)? {
        (SIZE, mut lengths) => lengths.u64().map(Some),
        _ => Err(reader.invalid("its first section does not give its size")),
    }
}

/// The version, and a reader at the first section.
fn begin(file: &[u8]) -> Result<(u32, Reader<'_>), FormatError> {
    if file.is_empty() || !file.iter().zip(MAGIC).all(|(&found, wanted)| found == wanted) {
        return Err(FormatError::NotSvo);
    }
    let mut reader = Reader { rest: file, offset: 0 };
    match reader.take(MAGIC.len()).and_then(|_| reader.u32()) {
        Ok(found @ 1..=VERSION) => Ok((found, reader)),
        Ok(found) => Err(FormatError::UnknownVersion { found, known: VERSION }),
        Err(_) => Err(FormatError::CutShort { length: file.len() }),
    }
}

fn next_section<'a>(
    file: &[u8],
    reader: &mut Reader<'a>,
) -> Result<(Tag, Reader<'a>), FormatError> {
    let cut_short = |_| FormatError::CutShort { length: file.len() };
    let start = reader.offset;
    let (tag, rest) = (reader.array().map_err(cut_short)?, reader.counted().map_err(cut_short)?);
    let checksum = crc32fast::hash(&file[start..reader.offset]);
    if reader.u32().map_err(cut_short)? != checksum {
        return Err(FormatError::Checksum { offset: start });
    }
    Ok((tag, Reader { rest, offset: start + 8 }))
}

/// The sections of a head whose every checksum matches.
pub(super) struct Sections<'a> {
    version: u32,
    list: Vec<(Tag, Reader<'a>)>,
    /// Of the head.
    pub length: usize,
}

impl<'a> Sections<'a> {
    pub fn read(file: &'a [u8]) -> Result<Self, FormatError> {
        let ((version, mut reader), mut list) = (begin(file)?, Vec::new());
        loop {
            match next_section(file, &mut reader)? {
                (END, _) => return Ok(Self { version, list, length: reader.offset }),
                section => list.push(section),
            }
        }
    }

    pub fn has_index(&self) -> bool {
        self.version > 1
    }

    /// Checks that a file with this head is as long as the head says.
    pub fn check_whole(&self, file: &[u8]) -> Result<(), FormatError> {
        let mut tiles = 0;
        if self.has_index() {
            let mut lengths = self.one(SIZE)?;
            tiles = lengths.u64().and_then(|_head| lengths.u64())?;
        }
        match ((file.len() - self.length) as u64).cmp(&tiles) {
            Ordering::Less => Err(FormatError::CutShort { length: file.len() }),
            Ordering::Equal => Ok(()),
            Ordering::Greater => Err(self.invalid("bytes follow its end")),
        }
    }

    pub fn tagged(&self, wanted: Tag) -> impl Iterator<Item = Reader<'a>> {
        self.list.iter().filter(move |(tag, _)| *tag == wanted).map(|&(_, payload)| payload)
    }

    pub fn one(&self, tag: Tag) -> Result<Reader<'a>, FormatError> {
        self.tagged(tag).next().ok_or(self.invalid("a section is missing"))
    }

    pub fn invalid(&self, what: &'static str) -> FormatError {
        FormatError::Invalid { offset: self.length, what }
    }
}
