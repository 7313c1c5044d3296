//! The file's frame: a header, then tagged sections, each with its own checksum.
//!
//! A reader skips tags that it does not know, so a later release can add sections freely.

use super::FormatError;
use super::bytes::{Reader, Writer};

pub(super) type Tag = [u8; 4];

/// The high bit and the line ends show at once if the file was handled as text.
const MAGIC: [u8; 8] = *b"\x89SVO\r\n\x1a\n";
/// Raised only for a change that an earlier reader would misread.
const VERSION: u32 = 1;
/// Ends the file, so that one cut between two sections is noticed.
const END: Tag = *b"END ";

pub(super) fn begin() -> Vec<u8> {
    [&MAGIC[..], &VERSION.to_le_bytes()].concat()
}

pub(super) fn append(file: &mut Vec<u8>, tag: Tag, payload: &[u8]) {
    let start = file.len();
    file.extend(tag);
    file.counted(payload);
    file.extend(crc32fast::hash(&file[start..]).to_le_bytes());
}

pub(super) fn finish(mut file: Vec<u8>) -> Vec<u8> {
    append(&mut file, END, &[]);
    file
}

/// The sections of a file whose every checksum matches.
pub(super) struct Sections<'a>(Vec<(Tag, Reader<'a>)>);

impl<'a> Sections<'a> {
    pub fn read(file: &'a [u8]) -> Result<Self, FormatError> {
        let cut_short = |_| FormatError::CutShort { length: file.len() };
        if file.is_empty() || !file.iter().zip(MAGIC).all(|(&found, wanted)| found == wanted) {
            return Err(FormatError::NotSvo);
        }
        let mut reader = Reader { rest: file, offset: 0 };
        reader.take(MAGIC.len()).map_err(cut_short)?;
        let found = reader.u32().map_err(cut_short)?;
        if found != VERSION {
            return Err(FormatError::UnknownVersion { found, known: VERSION });
        }
        let mut sections = Vec::new();
        loop {
            let start = reader.offset;
            let tag = reader.array().map_err(cut_short)?;
            let rest = reader.counted().map_err(cut_short)?;
            let checksum = crc32fast::hash(&file[start..reader.offset]);
            if reader.u32().map_err(cut_short)? != checksum {
                return Err(FormatError::Checksum { offset: start });
            }
            match tag {
                END if reader.rest.is_empty() => return Ok(Self(sections)),
                END => return Err(reader.invalid("bytes follow its end")),
                _ => sections.push((tag, Reader { rest, offset: start + 8 })),
            }
        }
    }

    pub fn tagged(&self, wanted: Tag) -> impl Iterator<Item = Reader<'a>> {
        self.0.iter().filter(move |(tag, _)| *tag == wanted).map(|&(_, payload)| payload)
    }
}
