//! A pull reader for RON's syntax.
//!
//! The `ron` crate drops comments, and cannot give the line of a value that parses but makes no
//! sense. Designers need both, so levels are read here; tests hold this reader to that crate.
//! The caller's code drives the descent, so a file cannot choose how deep it goes.

use glam::DVec3;

use super::spelling::{block_comment_length, closing_quote, rarely_spelt_number, unescape};
use super::{Comments, MAX_MAGNITUDE};
use crate::error::{quoted, suggest};
use crate::{FileError, text};

pub(super) type Result<T> = std::result::Result<T, FileError>;

/// A position in a text, and the comments passed since they were last taken.
pub(super) struct Reader<'a> {
    text: &'a str,
    offset: usize,
    comments: Vec<String>,
}

impl<'a> Reader<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, offset: 0, comments: Vec::new() }
    }

    pub fn error_at(&self, offset: usize, cause: String, remedy: impl Into<String>) -> FileError {
        FileError::new(cause, remedy).at_line(self.line_at(offset))
    }

    pub fn line_at(&self, offset: usize) -> usize {
        text::line_at(self.text, offset)
    }

    /// The error for finding something other than `expected` next.
    pub fn unexpected(&mut self, expected: &str, remedy: &str) -> FileError {
        let start = self.start();
        let Some(next) = self.rest().chars().next() else {
            let cause = format!("the file ends where {expected} should come");
            let remedy = "Close every bracket, or restore the file if it was cut short";
            return self.error_at(self.text.trim_end().len(), cause, remedy);
        };
        let found = match self.peek_word() {
            _ if self.rest().starts_with("/*") => "a comment that is never closed".to_owned(),
            "" => quoted(&next.to_string()),
            word => quoted(word),
        };
        self.error_at(start, format!("expected {expected}, found {found}"), remedy)
    }

    fn rest(&self) -> &'a str {
        &self.text[self.offset..]
    }

    fn byte(&self) -> Option<u8> {
        self.text.as_bytes().get(self.offset).copied()
    }

    /// Passes space and comments, and gives the offset of what comes next.
    pub fn start(&mut self) -> usize {
        let mut line_ends = 0;
        loop {
            match self.byte() {
                Some(b' ' | b'\t') => self.offset += 1,
                Some(b'\n') => {
                    self.offset += 1;
                    line_ends += 1;
                    if line_ends == 2 {
                        self.comments.push(String::new());
                    }
                }
                Some(b'/') => {
                    let Some(comment) = self.comment() else { break };
                    self.comments.push(comment);
                    line_ends = 0;
                }
                Some(b'!'..=b'~') | None => break,
                // Such as the wide space of a Japanese keyboard.
                Some(_) => match self.rest().chars().next().filter(|c| c.is_whitespace()) {
                    Some(space) => self.offset += space.len_utf8(),
                    None => break,
                },
            }
        }
        self.offset
    }

    /// The comment that starts here, if one does.
    fn comment(&mut self) -> Option<String> {
        let rest = self.rest();
        let length = if rest.starts_with("//") {
            rest.find('\n').unwrap_or(rest.len())
        } else {
            block_comment_length(rest.as_bytes())?
        };
        self.offset += length;
        Some(rest[..length].trim_end().to_owned())
    }

    /// The comments passed so far, with an empty string for each run of blank lines.
    pub fn take_comments(&mut self) -> Vec<String> {
        self.comments.dedup_by(|a, b| a.is_empty() && b.is_empty());
        std::mem::take(&mut self.comments)
    }

    /// Consumes `symbol` if it comes next.
    pub fn eat(&mut self, symbol: u8) -> bool {
        self.start();
        let found = self.byte() == Some(symbol);
        self.offset += usize::from(found);
        found
    }

    pub fn at_end(&mut self) -> bool {
        self.start() == self.text.len()
    }

    /// Consumes `symbol`; `form` shows what is being read, for the error.
    pub fn expect(&mut self, symbol: u8, form: &str) -> Result<()> {
        if self.eat(symbol) {
            return Ok(());
        }
        Err(self.unexpected(&format!("`{}`", symbol as char), &format!("Write it as `{form}`")))
    }

    /// Passes the comma after an element, which the last before `close` may lack.
    pub fn separator(&mut self, close: u8) -> Result<()> {
        if self.eat(b',') || self.byte() == Some(close) {
            return Ok(());
        }
        let expected = format!("`,` or `{}`", close as char);
        Err(self.unexpected(&expected, "Look for a missing comma or bracket just before this"))
    }

    /// As [`Self::separator`], and gives the element its comments: those `above` it, those passed
    /// within it, and those on the rest of its line.
    pub fn separator_and_comments(
        &mut self,
        close: u8,
        mut above: Vec<String>,
    ) -> Result<Comments> {
        above.extend(self.comments.drain(..).filter(|comment| !comment.is_empty()));
        let mut beside = self.comments_on_this_line();
        self.separator(close)?;
        beside.extend(self.comments_on_this_line());
        // Only the last on a line can be a `//` comment.
        above.extend(beside.drain(..beside.len().saturating_sub(1)));
        Ok(Comments { above, beside })
    }

    fn comments_on_this_line(&mut self) -> Vec<String> {
        let next = || {
            while matches!(self.byte(), Some(b' ' | b'\t')) {
                self.offset += 1;
            }
            self.comment()
        };
        std::iter::from_fn(next).collect()
    }

    /// The name or number that comes next, or "".
    pub fn peek_word(&mut self) -> &'a str {
        self.start();
        let rest = self.rest();
        let in_word =
            |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'.' | b'+' | b'-');
        &rest[..rest.bytes().position(|byte| !in_word(byte)).unwrap_or(rest.len())]
    }

    /// Consumes `word` if it comes next.
    pub fn eat_word(&mut self, word: &str) -> bool {
        let found = self.peek_word() == word;
        self.offset += if found { word.len() } else { 0 };
        found
    }

    /// Reads one of `names` and gives its index; `kind` says what they are names of.
    pub fn name_among(&mut self, kind: &str, names: &[&str]) -> Result<usize> {
        let word = self.peek_word();
        if let Some(index) = names.iter().position(|name| *name == word) {
            self.offset += word.len();
            return Ok(index);
        }
        let remedy = suggest(word, names.iter().copied());
        if word.is_empty() {
            return Err(self.unexpected(&format!("{kind}, without quotes"), &remedy));
        }
        Err(self.error_at(self.offset, format!("{} is not {kind}", quoted(word)), remedy))
    }

    /// Reads a field's name and its colon. `seen` has a bit for each of `names` read so far.
    pub fn field(&mut self, record: &Record, seen: &mut u32) -> Result<&'static str> {
        let start = self.start();
        let index = self.name_among(record.field_of, record.fields)?;
        let name = record.fields[index];
        if *seen & (1 << index) != 0 {
            return Err(self.error_at(start, format!("`{name}` is given twice"), "Remove one"));
        }
        *seen |= 1 << index;
        self.expect(b':', "field: value")?;
        Ok(name)
    }

    /// Complains of a field that the record which began at `start` needs and has not `seen`.
    pub fn check_required(&self, record: &Record, seen: u32, start: usize) -> Result<()> {
        let Some(name) = record.fields[..record.required].get(seen.trailing_ones() as usize) else {
            return Ok(());
        };
        let cause = format!("`{name}` is missing");
        Err(self.error_at(start, cause, format!("Add it, as in `{}`", record.example)))
    }

    /// Reads `(name: value, ...)`, calling `value` with each field's name.
    pub fn record(
        &mut self,
        record: &Record,
        mut value: impl FnMut(&mut Self, &'static str) -> Result<()>,
    ) -> Result<()> {
        let start = self.start();
        self.expect(b'(', record.example)?;
        let mut seen = 0;
        while !self.eat(b')') {
            let name = self.field(record, &mut seen)?;
            value(self, name)?;
            self.separator(b')')?;
        }
        self.check_required(record, seen, start)
    }

    pub fn list<T>(&mut self, mut element: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        self.expect(b'[', "[first, second]")?;
        let mut elements = Vec::new();
        while !self.eat(b']') {
            crate::limits::ITEMS.check(elements.len() + 1)?;
            elements.push(element(self)?);
            self.separator(b']')?;
        }
        Ok(elements)
    }

    /// A bare value, `Some(value)` or `None`.
    pub fn optional<T>(&mut self, value: impl FnOnce(&mut Self) -> Result<T>) -> Result<Option<T>> {
        if self.eat_word("None") {
            return Ok(None);
        }
        if !self.eat_word("Some") {
            return value(self).map(Some);
        }
        self.expect(b'(', "Some(value)")?;
        let value = value(self)?;
        self.eat(b',');
        self.expect(b')', "Some(value)")?;
        Ok(Some(value))
    }

    /// Passes any `#![enable(...)]` lines, which other RON tools write.
    pub fn skip_attributes(&mut self) {
        while self.eat(b'#') {
            self.offset += self.rest().find(']').map_or(0, |end| end + 1);
        }
    }

    pub fn boolean(&mut self) -> Result<bool> {
        Ok(self.name_among("`true` or `false`", &["false", "true"])? == 1)
    }

    /// A finite number of sensible size.
    pub fn number(&mut self) -> Result<f64> {
        let word = self.peek_word();
        let Some(value) = word.parse().ok().or_else(|| rarely_spelt_number(word)) else {
            return Err(self.unexpected("a number", "Write it like `2` or `-0.5`, with no unit"));
        };
        if f64::abs(value) <= MAX_MAGNITUDE {
            self.offset += word.len();
            return Ok(value);
        }
        let fault = if value.is_finite() { "too large" } else { "not a finite number" };
        let remedy = format!("Give a number between -{MAX_MAGNITUDE:e} and {MAX_MAGNITUDE:e}");
        Err(self.error_at(self.offset, format!("{} is {fault}", quoted(word)), remedy))
    }

    /// `(x, y, z)`.
    pub fn vector(&mut self) -> Result<DVec3> {
        const FORM: &str = "(x, y, z)";
        self.expect(b'(', FORM)?;
        let x = self.number()?;
        self.expect(b',', FORM)?;
        let y = self.number()?;
        self.expect(b',', FORM)?;
        let z = self.number()?;
        self.eat(b',');
        self.expect(b')', FORM)?;
        Ok(DVec3::new(x, y, z))
    }

    /// Text in quotes, with its escapes applied.
    pub fn string(&mut self) -> Result<String> {
        let start = self.start();
        let (written, raw) = self.quoted_text()?;
        if raw {
            return Ok(written.to_owned());
        }
        unescape(written).ok_or_else(|| {
            let cause = format!("{} has an unknown escape", quoted(written));
            self.error_at(start, cause, r"Write a backslash as `\\`")
        })
    }

    /// A path in quotes. One pasted from Windows has single backslashes, which as escapes would
    /// turn `meshes\rock.glb` into a carriage return; those are taken as written.
    pub fn path(&mut self) -> Result<String> {
        let start = self.start();
        let (written, raw) = self.quoted_text()?;
        let is_path = |path: &String| !path.is_empty() && !path.contains(char::is_control);
        let unescaped = if raw { None } else { unescape(written).filter(is_path) };
        unescaped.or_else(|| Some(written.to_owned()).filter(is_path)).ok_or_else(|| {
            let cause = format!("{} is not a path", quoted(written));
            self.error_at(start, cause, "Write it like \"meshes/rock.glb\"")
        })
    }

    /// What lies between the quotes, and whether they were raw ones.
    fn quoted_text(&mut self) -> Result<(&'a str, bool)> {
        let (start, rest) = (self.start(), self.rest());
        let fence =
            rest.strip_prefix('r').map(|after| after.bytes().take_while(|&b| b == b'#').count());
        let opening = fence.map_or(0, |hashes| hashes + 1);
        let Some(body) = rest[opening..].strip_prefix('"') else {
            return Err(self.unexpected("text in quotes", "Put straight double quotes around it"));
        };
        let length = match fence {
            Some(_) => body.find(&format!("\"{}", &rest[1..opening])),
            None => closing_quote(body),
        };
        let length = length.ok_or_else(|| {
            self.error_at(start, "a quote is never closed".to_owned(), "Add the closing `\"`")
        })?;
        self.offset += opening + 1 + length + 1 + fence.unwrap_or(0);
        Ok((&body[..length], fence.is_some()))
    }
}

/// The fields that one kind of record may have.
pub(super) struct Record {
    /// Completes "`x` is not ...".
    pub field_of: &'static str,
    pub fields: &'static [&'static str],
    /// How many of the first `fields` must be given.
    pub required: usize,
    pub example: &'static str,
}
