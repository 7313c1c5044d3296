//! Splits a level's text at its brackets, quotes and comments.
//!
//! `ron` reads the values. This is for what it does not report: where comments lie, on which line
//! an item starts, and what stands next to a mistake. Any text can be split, however damaged.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Space,
    Comment,
    /// Such as `#![enable(implicit_some)]`.
    Attribute,
    /// Text in quotes, raw or not.
    Quoted,
    /// A name or a number.
    Word,
    /// Any other character.
    Symbol,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Token<'a> {
    pub kind: Kind,
    pub text: &'a str,
    /// In bytes.
    pub start: usize,
}

impl Token<'_> {
    pub fn end(self) -> usize {
        self.start + self.text.len()
    }

    /// Whether it is part of the level's value, as spaces, comments and attributes are not.
    pub fn is_data(self) -> bool {
        matches!(self.kind, Kind::Quoted | Kind::Word | Kind::Symbol)
    }

    /// 1 for a bracket that opens, -1 for one that closes.
    pub fn nesting(self) -> isize {
        match self.text {
            "(" | "[" => 1,
            ")" | "]" => -1,
            _ => 0,
        }
    }
}

/// The tokens, which together are the whole of `text`.
pub(super) fn tokens(text: &str) -> impl Iterator<Item = Token<'_>> {
    let mut start = 0;
    std::iter::from_fn(move || {
        let (kind, length) = first_token(&text[start..])?;
        // What is never closed runs to the end.
        let end = length.map_or(text.len(), |length| start + length);
        let token = Token { kind, text: &text[start..end], start };
        start = end;
        Some(token)
    })
}

fn first_token(rest: &str) -> Option<(Kind, Option<usize>)> {
    let in_word = |c: char| c.is_alphanumeric() || matches!(c, '_' | '.' | '+' | '-' | '#');
    let first = rest.chars().next()?;
    Some(match rest.as_bytes() {
        [b'/', b'/', ..] => (Kind::Comment, rest.find('\n')),
        [b'/', b'*', ..] => (Kind::Comment, block_comment_length(rest.as_bytes())),
        [b'#', ..] => (Kind::Attribute, rest.find(']').map(|bracket| bracket + 1)),
        [b'"', ..] => (Kind::Quoted, quoted_length(rest)),
        [b'r', b'"', ..] | [b'r', b'#', b'"' | b'#', ..] => (Kind::Quoted, raw_length(rest)),
        _ if first.is_whitespace() => (Kind::Space, rest.find(|c: char| !c.is_whitespace())),
        _ if in_word(first) => (Kind::Word, rest.find(|c| !in_word(c))),
        _ => (Kind::Symbol, Some(first.len_utf8())),
    })
}

/// These comments nest.
fn block_comment_length(bytes: &[u8]) -> Option<usize> {
    let (mut depth, mut rest) = (1_usize, &bytes[2..]);
    while depth > 0 {
        (depth, rest) = match rest {
            [b'/', b'*', rest @ ..] => (depth + 1, rest),
            [b'*', b'/', rest @ ..] => (depth - 1, rest),
            [_, rest @ ..] => (depth, rest),
            [] => return None,
        };
    }
    Some(bytes.len() - rest.len())
}

fn quoted_length(rest: &str) -> Option<usize> {
    let mut escaped = false;
    let inside = rest.bytes().skip(1).position(|byte| {
        let closes = byte == b'"' && !escaped;
        escaped = byte == b'\\' && !escaped;
        closes
    });
    Some(inside? + 2)
}

/// `r##"…"##` ends with as many marks as it began with.
fn raw_length(rest: &str) -> Option<usize> {
    let (marks, body) = rest[1..].split_once('"')?;
    let closing = format!("\"{marks}");
    Some(rest.len() - body.len() + body.find(&closing)? + closing.len())
}
