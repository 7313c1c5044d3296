//! Writing results and messages, and the spelling of numbers for people.

use std::fmt::Display;
use std::io::{self, BufWriter, Stdout, Write};

use glam::DVec3;
use serde::Serialize;
use voxwing_authoring::analysis::wording::short_number;

/// Standard output. Once its reader has gone, as `head` does, the rest is dropped without fuss, so
/// that the exit status still gives the answer.
pub struct Output {
    writer: BufWriter<Stdout>,
    closed: bool,
}

impl Output {
    pub fn new(stdout: Stdout) -> Self {
        Self { writer: BufWriter::new(stdout), closed: false }
    }

    /// Whether nobody reads any more, so that long work may stop.
    pub fn is_closed(&self) -> bool {
        self.closed
    }

    /// Writes `value` as one line of JSON.
    pub fn json(&mut self, value: &impl Serialize) -> io::Result<()> {
        serde_json::to_writer(&mut *self, value)?;
        writeln!(self)
    }

    /// Writes one line of a description.
    pub fn row(&mut self, label: &str, value: impl Display) -> io::Result<()> {
        writeln!(self, "  {label:<11}{value}")
    }

    fn attempt(
        &mut self,
        act: impl FnOnce(&mut BufWriter<Stdout>) -> io::Result<()>,
    ) -> io::Result<()> {
        if self.closed {
            return Ok(());
        }
        act(&mut self.writer).or_else(|error| {
            self.closed = error.kind() == io::ErrorKind::BrokenPipe;
            let described =
                || io::Error::new(error.kind(), format!("the result cannot be printed: {error}"));
            if self.closed { Ok(()) } else { Err(described()) }
        })
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.attempt(|writer| writer.write_all(bytes)).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.attempt(Write::flush)
    }
}

pub fn warning(message: impl Display) {
    tell("warning", &message.to_string());
}

pub fn error(message: impl Display) {
    tell("error", &message.to_string());
}

fn tell(kind: &str, message: &str) {
    let lines: Vec<String> = message.lines().map(printable).collect();
    // If standard error is closed too, there is nobody left to tell.
    let _ = writeln!(io::stderr(), "{kind}: {}", lines.join("\n"));
}

/// Text from a file, with control characters spelt out so that a terminal cannot obey them.
pub fn printable(text: &str) -> String {
    let spelt =
        |c: char| if c.is_control() { c.escape_default().to_string() } else { c.to_string() };
    text.chars().map(spelt).collect()
}

/// To the millimetre, or to three digits if smaller, without trailing zeros.
pub fn number(value: f64) -> String {
    let decimals = (2.0 - value.abs().log10().floor()).clamp(3.0, 9.0) as usize;
    short_number(value, decimals)
}

pub fn point(point: DVec3) -> String {
    format!("({})", point.to_array().map(number).join(", "))
}

pub fn size(size: DVec3) -> String {
    format!("{} m", size.to_array().map(number).join(" x "))
}

/// Such as "1 node" or "41,208 nodes".
pub fn count(count: impl TryInto<u64>, noun: &str) -> String {
    let count = count.try_into().unwrap_or(u64::MAX);
    let plural = match (count, noun.strip_suffix('y'), noun.strip_suffix('f')) {
        (1, ..) => noun.to_owned(),
        (_, Some(stem), _) => format!("{stem}ies"),
        (_, _, Some(stem)) => format!("{stem}ves"),
        _ => format!("{noun}s"),
    };
    format!("{} {plural}", indicatif::HumanCount(count))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_short_and_keep_small_values() {
        let spelt = [0.0, -1e-17, 100.0, 0.25, 1234.56789, 0.000_123_456].map(number);
        assert_eq!(spelt, ["0", "0", "100", "0.25", "1234.568", "0.000123"]);
        assert_eq!([count(1, "leaf"), count(2000, "leaf")], ["1 leaf", "2,000 leaves"]);
    }
}
