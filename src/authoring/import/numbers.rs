//! Coordinates in the text formats.
//!
//! Commas separate nothing there, and exporters under some locales write one for the decimal
//! point. But a spreadsheet writes `1,200` for twelve hundred, and only the rest of the file can
//! tell the two apart.

use glam::DVec3;

use super::Result;
use super::builder::DAMAGED;
use crate::FileError;
use crate::files::error::quoted;

/// Reads the coordinates of one file, and notes how they were written.
#[derive(Default)]
pub(super) struct Coordinates {
    /// The first that might have a thousands separator, with its line.
    doubtful: Option<(usize, String)>,
    has_decimal_point: bool,
    has_decimal_comma: bool,
    has_whole_number: bool,
}

impl Coordinates {
    pub fn number(&mut self, word: Option<&str>, line: usize) -> Result<f64> {
        let word =
            word.ok_or_else(|| FileError::new("a point has fewer than three numbers", DAMAGED))?;
        let number = match word.split_once(',') {
            Some((whole, fraction)) => {
                let whole = whole.trim_start_matches(['-', '+']);
                if fraction.len() == 3 && (1..=3).contains(&whole.len()) && !whole.starts_with('0')
                {
                    self.doubtful.get_or_insert_with(|| (line, word.to_owned()));
                } else {
                    self.has_decimal_comma = true;
                }
                word.replacen(',', ".", 1).parse::<f64>()
            }
            None if word.contains('.') => {
                self.has_decimal_point = true;
                word.parse()
            }
            None => {
                self.has_whole_number = true;
                word.parse()
            }
        };
        number.ok().filter(|number| number.is_finite()).ok_or_else(|| {
            FileError::new(
                format!("{} is not a finite number", quoted(word)),
                "Correct it, or export the file again",
            )
        })
    }

    /// The next three words as a point.
    pub fn point<'a>(
        &mut self,
        words: &mut impl Iterator<Item = &'a str>,
        line: usize,
    ) -> Result<DVec3> {
        let mut next = || self.number(words.next(), line);
        Ok(DVec3::new(next()?, next()?, next()?))
    }

    /// Refuses a number such as `1,200`, unless the file's other numbers show what its comma is.
    pub fn finish(self) -> Result<()> {
        let commas_are_decimal =
            !self.has_decimal_point && (self.has_decimal_comma || !self.has_whole_number);
        let Some((line, word)) = self.doubtful.filter(|_| !commas_are_decimal) else {
            return Ok(());
        };
        let [large, small] = ["", "."].map(|mark| word.replace(',', mark));
        let cause = format!("{} could mean {large} or {small}", quoted(&word));
        Err(FileError::new(cause, "Write numbers with a decimal point and no commas").at_line(line))
    }
}
