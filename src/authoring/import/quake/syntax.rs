//! The text of a `.map` file, in the standard and Valve 220 forms.

use glam::DVec3;

use crate::error::quoted;
use crate::import::Result;
use crate::import::builder::{DAMAGED, coordinate};
use crate::{FileError, limits};

#[derive(Default)]
pub struct Entity<'a> {
    pub line: usize,
    properties: Vec<(&'a str, &'a str)>,
    pub brushes: Vec<Brush<'a>>,
}

impl<'a> Entity<'a> {
    /// A property's value, or "".
    pub fn get(&self, key: &str) -> &'a str {
        self.properties.iter().rfind(|(name, _)| *name == key).map_or("", |(_, value)| value)
    }
}

/// A convex solid: all that lies behind each face's plane.
pub struct Brush<'a> {
    pub line: usize,
    pub faces: Vec<Face<'a>>,
}

pub struct Face<'a> {
    /// Three points of the plane, clockwise seen from outside.
    pub points: [DVec3; 3],
    pub texture: &'a str,
}

pub fn entities(text: &str) -> Result<Vec<Entity<'_>>> {
    limits::BLOCKS.check_bytes(text, b'{')?;
    limits::ROWS.check_bytes(text, b'\n')?;
    let mut scanner = Scanner { rest: text, line: 1 };
    let mut entities = Vec::new();
    while scanner.peek().is_some() {
        entities.push(scanner.entity().map_err(|error| error.at_line(scanner.line))?);
    }
    Ok(entities)
}

struct Scanner<'a> {
    rest: &'a str,
    line: usize,
}

impl<'a> Scanner<'a> {
    fn take(&mut self, length: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(length);
        self.line += taken.bytes().filter(|&byte| byte == b'\n').count();
        self.rest = rest;
        taken
    }

    fn take_until(&mut self, ends: impl Fn(char) -> bool) -> &'a str {
        self.take(self.rest.find(ends).unwrap_or(self.rest.len()))
    }

    /// The next character after space and comments.
    fn peek(&mut self) -> Option<char> {
        loop {
            self.take_until(|c| !c.is_whitespace());
            if !self.rest.starts_with("//") && !self.rest.starts_with(';') {
                return self.rest.chars().next();
            }
            self.take_until(|c| c == '\n');
        }
    }

    fn eat(&mut self, symbol: char) -> bool {
        let found = self.peek() == Some(symbol);
        self.take(usize::from(found));
        found
    }

    fn expect(&mut self, symbol: char) -> Result<()> {
        if self.eat(symbol) {
            return Ok(());
        }
        Err(match self.take_until(char::is_whitespace) {
            "" => FileError::new("the map ends inside an entity", DAMAGED),
            word if word.starts_with("patchDef")
                || word.starts_with("brushDef")
                || word == "Version" =>
            {
                FileError::new(
                    format!("{} belongs to the maps of Quake 3 and later games", quoted(word)),
                    "Export the map as OBJ, or save it in the Standard or Valve format",
                )
            }
            word => FileError::new(
                format!("expected `{symbol}`, found {}", quoted(word)),
                "Save it as a Quake map in the Standard or Valve format",
            ),
        })
    }

    fn entity(&mut self) -> Result<Entity<'a>> {
        self.expect('{')?;
        let mut entity = Entity { line: self.line, ..Entity::default() };
        while !self.eat('}') {
            if self.eat('{') {
                entity.brushes.push(self.brush()?);
            } else {
                entity.properties.push((self.string()?, self.string()?));
            }
        }
        Ok(entity)
    }

    fn string(&mut self) -> Result<&'a str> {
        self.expect('"')?;
        // `\"` is a quote within the text, unless it ends the line, as a Windows folder does.
        let rest = self.rest;
        let ends_line =
            |at: usize| rest[at + 1..].trim_start_matches([' ', '\t']).starts_with('\n');
        let mut quotes = rest.match_indices('"').map(|(at, _)| at);
        let end = quotes.find(|&at| !rest[..at].ends_with('\\') || ends_line(at));
        let text =
            self.take(end.ok_or_else(|| FileError::new("a quote is never closed", DAMAGED))?);
        self.take(1);
        Ok(text)
    }

    fn brush(&mut self) -> Result<Brush<'a>> {
        let mut brush = Brush { line: self.line, faces: Vec::new() };
        while !self.eat('}') {
            limits::BRUSH_FACES.check(brush.faces.len() + 1)?;
            let points = [self.point()?, self.point()?, self.point()?];
            // A texture's name may hold brackets, as `{fence` does.
            let is_quoted = self.peek() == Some('"');
            let texture =
                if is_quoted { self.string()? } else { self.take_until(char::is_whitespace) };
            brush.faces.push(Face { points, texture });
            // Its alignment differs between the formats, and moves no geometry.
            self.take_until(|c| matches!(c, '(' | '}' | '\n' | '/'));
        }
        Ok(brush)
    }

    fn point(&mut self) -> Result<DVec3> {
        self.expect('(')?;
        let mut number = || {
            self.peek();
            coordinate(
                Some(self.take_until(|c| c.is_whitespace() || c == ')'))
                    .filter(|word| !word.is_empty()),
            )
        };
        let point = DVec3::new(number()?, number()?, number()?);
        self.expect(')')?;
        Ok(point)
    }
}
