//! Reading files, and turning their bytes into text however they were saved.

use std::borrow::Cow;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

use crate::{FileError, limits};

/// The whole of a file, unless it is absurdly large.
pub fn read_bytes(path: &Path) -> Result<Vec<u8>, FileError> {
    let unreadable = |error| FileError::reading(path, &error);
    let within_limit = |size| limits::FILE_BYTES.check(size).map_err(|error| error.in_file(path));
    let file = File::open(path).map_err(unreadable)?;
    let stated = file.metadata().map_err(unreadable)?.len();
    let mut bytes = Vec::with_capacity(within_limit(stated.try_into().unwrap_or(usize::MAX))?);
    // A pipe states no size.
    file.take(limits::FILE_BYTES.most as u64 + 1).read_to_end(&mut bytes).map_err(unreadable)?;
    within_limit(bytes.len())?;
    Ok(bytes)
}

/// UTF-8 or UTF-16 as text whose lines end in `\n`. Other encodings are refused, because a wrong
/// guess at one would be saved back and spoil the user's names for good.
pub fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, FileError> {
    let (encoding, body) = encoding_of(bytes);
    let (text, damaged) = encoding.decode_without_bom_handling(body);
    let text = with_plain_line_ends(text);
    if !damaged {
        return Ok(text);
    }
    let line = line_at(&text, text.find(char::REPLACEMENT_CHARACTER).unwrap_or(0));
    Err(FileError::new("this is not UTF-8 or UTF-16 text", "Save the file as UTF-8").at_line(line))
}

/// As [`decode`], for files that we never write: what is not Unicode is taken as Windows-1252. At
/// worst that garbles a part's name, which must not keep its geometry out.
pub fn decode_leniently(bytes: &[u8]) -> Cow<'_, str> {
    let (encoding, body) = encoding_of(bytes);
    let (text, damaged) = encoding.decode_without_bom_handling(body);
    with_plain_line_ends(if damaged && encoding == UTF_8 {
        WINDOWS_1252.decode_without_bom_handling(body).0
    } else {
        text
    })
}

/// The encoding, and the bytes after any byte-order mark. With no mark, UTF-16 shows by the zero
/// half of its first character, which is ASCII in all our formats.
fn encoding_of(bytes: &[u8]) -> (&'static Encoding, &[u8]) {
    match (Encoding::for_bom(bytes), bytes) {
        (Some((encoding, mark)), _) => (encoding, &bytes[mark..]),
        (None, [1..=255, 0, ..]) => (UTF_16LE, bytes),
        (None, [0, 1..=255, ..]) => (UTF_16BE, bytes),
        (None, _) => (UTF_8, bytes),
    }
}

fn with_plain_line_ends(text: Cow<'_, str>) -> Cow<'_, str> {
    // DOS tools end a file with Ctrl+Z.
    if !text.contains('\r') && !text.ends_with('\x1a') {
        return text;
    }
    text.trim_end_matches('\x1a').replace("\r\n", "\n").replace('\r', "\n").into()
}

/// The line, counted from 1, on which byte `offset` lies.
pub fn line_at(text: &str, offset: usize) -> usize {
    1 + text.bytes().take(offset).filter(|&byte| byte == b'\n').count()
}

/// Each line with its number, counted from 1.
pub fn numbered_lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    (1..).zip(text.lines())
}

#[cfg(test)]
pub(crate) mod tests {
    use super::*;

    /// `text` as various programs would save it.
    pub(crate) fn as_people_save(text: &str) -> Vec<Vec<u8>> {
        let windows = text.replace('\n', "\r\n");
        let marked = format!("\u{feff}{windows}");
        vec![
            text.into(),
            text.trim_end().into(),
            text.replace('\n', "\r").into(),
            marked.clone().into(),
            marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            windows.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            windows.into(),
        ]
    }

    #[test]
    fn every_way_of_saving_gives_the_same_text() {
        let text = "a 塔\n\n탑 ığ\n";
        for bytes in as_people_save(text) {
            assert_eq!(decode(&bytes).unwrap().trim_end(), text.trim_end());
            assert_eq!(decode_leniently(&bytes).trim_end(), text.trim_end());
        }
    }

    #[test]
    fn a_legacy_encoding_is_refused_at_its_line_or_read_leniently() {
        assert_eq!(decode(b"one\ncaf\xe9").unwrap_err().line, Some(2));
        assert_eq!(decode_leniently(b"caf\xe9"), "café");
    }
}
