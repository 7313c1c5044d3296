//! Reading files, and turning their bytes into text however they were saved.

use std::borrow::Cow;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use encoding_rs::UTF_8;

use crate::FileError;
use crate::files::limits;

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

/// Text whose lines end in `\n`, from UTF-8, or from UTF-16 with its byte-order mark. All else is
/// refused, because a wrong guess would be saved back and spoil the user's names for good.
pub fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, FileError> {
    let (text, _, damaged) = UTF_8.decode(bytes);
    let text = with_plain_line_ends(text);
    if !damaged {
        return Ok(text);
    }
    let line = line_at(&text, text.find(char::REPLACEMENT_CHARACTER).unwrap_or(0));
    let cause = "this is neither UTF-8, nor UTF-16 with a byte-order mark";
    Err(FileError::new(cause, "Save the file as UTF-8").at_line(line))
}

/// As [`decode`], for files that we never write: a byte that is not Unicode becomes U+FFFD. At
/// worst that garbles a part's name, which must not keep its geometry out.
pub fn decode_leniently(bytes: &[u8]) -> Cow<'_, str> {
    with_plain_line_ends(UTF_8.decode(bytes).0)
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
        assert_eq!(decode_leniently(b"caf\xe9"), "caf\u{fffd}");
    }
}
