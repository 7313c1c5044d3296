//! Where a level's items lie in its text, and which comments belong to each.
//!
//! This follows the brackets and judges nothing. For a text that `ron` refuses, it is not used.

use std::collections::HashMap;
use std::iter::Peekable;

use super::comments::FieldComments;
use super::tokens::{Kind, Token, tokens};
use super::{Comments, LevelComments};
use crate::FileError;
use crate::files::limits;

#[derive(Default)]
pub(super) struct Outline<'a> {
    pub comments: LevelComments,
    /// The items of each of the level's lists, in order.
    pub lists: HashMap<&'a str, Vec<Entry>>,
}

pub(super) struct Entry {
    /// In bytes.
    pub start: usize,
    pub comments: Comments,
}

impl<'a> Outline<'a> {
    /// Fails only for a list too long to hold, before memory is spent on its values.
    pub fn of(text: &'a str) -> Result<Self, FileError> {
        let walk = &mut Walk { tokens: tokens(text).peekable(), passed: Vec::new() };
        let mut outline = Self::default();
        walk.peek();
        outline.comments.header = walk.take().into_iter().skip_while(String::is_empty).collect();
        while walk.next().is_some_and(|token| token.text != "(") {}

        while let Some(name) = walk.next().filter(|token| token.text != ")") {
            let (name, above) = (name.text.trim_start_matches("r#"), walk.take());
            let mut field = FieldComments::default();
            walk.next();
            if walk.next().is_some_and(|value| value.text == "[") {
                outline.lists.insert(name, walk.entries()?);
                field.closing = walk.take_closing();
            }
            field.around = walk.finish_element(above);
            if field != FieldComments::default() {
                outline.comments.fields.insert(name.to_owned(), field);
            }
        }
        outline.comments.closing = walk.take_closing();
        walk.peek();
        outline.comments.footer = walk.take_closing();
        Ok(outline)
    }
}

struct Walk<'a, I: Iterator<Item = Token<'a>>> {
    tokens: Peekable<I>,
    /// The comments that have no owner yet, with an empty string for each run of blank lines.
    passed: Vec<String>,
}

impl<'a, I: Iterator<Item = Token<'a>>> Walk<'a, I> {
    /// The next token of data, once the comments before it are passed.
    fn peek(&mut self) -> Option<Token<'a>> {
        while let Some(token) = self.tokens.next_if(|token| !token.is_data()) {
            match token.kind {
                Kind::Comment => self.passed.push(token.text.trim_end().to_owned()),
                Kind::Space if token.text.len() > 1 && token.text.matches('\n').count() > 1 => {
                    self.passed.push(String::new());
                }
                _ => {}
            }
        }
        self.tokens.peek().copied()
    }

    fn next(&mut self) -> Option<Token<'a>> {
        self.peek();
        self.tokens.next()
    }

    fn take(&mut self) -> Vec<String> {
        self.passed.dedup_by(|a, b| a.is_empty() && b.is_empty());
        std::mem::take(&mut self.passed)
    }

    fn take_closing(&mut self) -> Vec<String> {
        let mut comments = self.take();
        comments.pop_if(|last| last.is_empty());
        comments
    }

    /// The rest of a list, with its `]`.
    fn entries(&mut self) -> Result<Vec<Entry>, FileError> {
        let mut entries = Vec::new();
        while let Some(first) = self.peek().filter(|token| token.text != "]") {
            limits::ITEMS.check(entries.len() + 1)?;
            let above = self.take();
            self.pass_item()?;
            entries.push(Entry { start: first.start, comments: self.finish_element(above) });
        }
        self.next();
        Ok(entries)
    }

    /// Passes the bracket that closes the next one to open.
    fn pass_item(&mut self) -> Result<(), FileError> {
        // The lists within an item are of points and of names.
        let (mut depth, mut points_and_names) = (0, 0);
        while let Some(token) = self.next() {
            depth += token.nesting();
            if depth <= 0 && token.nesting() < 0 {
                break;
            }
            points_and_names += usize::from(token.text == "(" || token.kind == Kind::Quoted);
        }
        limits::ITEMS.check(points_and_names).map(drop)
    }

    /// Passes the comma after a field or an item, and gives it its comments: those `above` it, those
    /// passed within it, and those on the rest of its line.
    fn finish_element(&mut self, mut above: Vec<String>) -> Comments {
        above.extend(self.passed.drain(..).filter(|comment| !comment.is_empty()));
        let mut beside = self.comments_on_this_line();
        if self.peek().is_some_and(|token| token.text == ",") {
            self.next();
            beside.extend(self.comments_on_this_line());
        }
        // Only the last on a line can be a `//` comment.
        above.extend(beside.drain(..beside.len().saturating_sub(1)));
        Comments { above, beside }
    }

    fn comments_on_this_line(&mut self) -> Vec<String> {
        let next = || {
            self.tokens.next_if(|token| token.kind == Kind::Space && !token.text.contains('\n'));
            let comment = self.tokens.next_if(|token| token.kind == Kind::Comment)?;
            Some(comment.text.trim_end().to_owned())
        };
        std::iter::from_fn(next).collect()
    }
}
