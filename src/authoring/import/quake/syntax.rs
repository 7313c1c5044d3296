//! The text of a `.map` file, in the standard, Valve 220, Quake 2 and Quake 3 forms.

use glam::DVec3;

use crate::FileError;
use crate::files::error::quoted;
use crate::files::limits;
use crate::import::Result;
use crate::import::builder::DAMAGED;
use crate::import::numbers::Coordinates;

#[derive(Default)]
pub struct Entity<'a> {
    pub line: usize,
    properties: Vec<(&'a str, &'a str)>,
    pub brushes: Vec<Brush<'a>>,
    pub patches: Vec<Patch<'a>>,
    /// The line and keyword of each block of another kind, such as `terrainDef`.
    pub unread: Vec<(usize, &'a str)>,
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
    /// Written as a Quake 3 brush primitive, `brushDef`.
    pub is_primitive: bool,
}

pub struct Face<'a> {
    /// Three points of the plane, clockwise seen from outside.
    pub points: [DVec3; 3],
    pub texture: &'a str,
    /// Quake 2's content and surface flags.
    pub flags: Option<[u32; 2]>,
}

/// A curved sheet.
pub struct Patch<'a> {
    pub line: usize,
    pub texture: &'a str,
    /// An odd number, each with the same odd number of control points, and at least three.
    pub columns: Vec<Vec<DVec3>>,
}

pub fn entities(text: &str) -> Result<Vec<Entity<'_>>> {
    limits::BLOCKS.check_bytes(text, b'{')?;
    limits::ROWS.check_bytes(text, b'\n')?;
    let mut scanner = Scanner { rest: text, line: 1, coordinates: Coordinates::default() };
    let mut entities = Vec::new();
    while scanner.peek().is_some() {
        entities.push(scanner.entity().map_err(|error| error.at_line(scanner.line))?);
    }
    scanner.coordinates.finish()?;
    Ok(entities)
}

struct Scanner<'a> {
    rest: &'a str,
    line: usize,
    coordinates: Coordinates,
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
            "Version" => FileError::new(
                "this is a map of Doom 3 or a later game",
                "Export it as OBJ, or save it in a format of Quake 3",
            ),
            word => FileError::new(
                format!("expected `{symbol}`, found {}", quoted(word)),
                "Save it as a map of Quake, Quake 2 or Quake 3",
            ),
        })
    }

    fn entity(&mut self) -> Result<Entity<'a>> {
        self.expect('{')?;
        let mut entity = Entity { line: self.line, ..Entity::default() };
        while !self.eat('}') {
            if self.eat('{') {
                self.block(&mut entity)?;
            } else {
                entity.properties.push((self.string()?, self.string()?));
            }
        }
        Ok(entity)
    }

    /// A quoted text. `\"` may be a quote within it, or end a Windows folder. It is taken as the
    /// end only if the file goes on from there as it must after a value.
    fn string(&mut self) -> Result<&'a str> {
        self.expect('"')?;
        let rest = self.rest;
        let ends_value = |at: usize| {
            let Some(after) = rest[at + 1..].trim_start_matches([' ', '\t']).strip_prefix('\n')
            else {
                return false;
            };
            let next = after.trim_start();
            let line = next.split('\n').next().unwrap_or("").trim_end();
            let is_property = line.starts_with('"') && line.matches('"').count() >= 3;
            is_property || matches!(line, "{" | "}" | "") || line.starts_with("//")
        };
        let mut quotes = rest.match_indices('"').map(|(at, _)| at);
        let end = quotes.find(|&at| {
            let backslashes = rest[..at].bytes().rev().take_while(|&byte| byte == b'\\').count();
            backslashes % 2 == 0 || ends_value(at)
        });
        let text =
            self.take(end.ok_or_else(|| FileError::new("a quote is never closed", DAMAGED))?);
        self.take(1);
        Ok(text)
    }

    /// A texture's name may hold brackets, as `{fence` does.
    fn word(&mut self) -> Result<&'a str> {
        if self.peek() == Some('"') {
            self.string()
        } else {
            Ok(self.take_until(char::is_whitespace))
        }
    }

    /// What follows a `{` within an entity: a brush's faces, or a keyword and another block.
    fn block(&mut self, entity: &mut Entity<'a>) -> Result<()> {
        let line = self.line;
        if !self.peek().is_some_and(char::is_alphabetic) {
            entity.brushes.push(self.brush(line, false)?);
            return Ok(());
        }
        let keyword = self.take_until(|c| !c.is_alphanumeric());
        self.expect('{')?;
        match keyword {
            "brushDef" => entity.brushes.push(self.brush(line, true)?),
            "patchDef2" | "patchDef3" => entity.patches.push(self.patch(line)?),
            _ => {
                entity.unread.push((line, keyword));
                self.skip_block()?;
            }
        }
        self.expect('}')
    }

    /// Skips to the end of the block that is open.
    fn skip_block(&mut self) -> Result<()> {
        let mut depth = 1_usize;
        while depth > 0 {
            match self.peek() {
                None | Some('}') => {
                    self.expect('}')?;
                    depth -= 1;
                }
                _ if self.eat('{') => depth += 1,
                _ => _ = self.word()?,
            }
        }
        Ok(())
    }

    fn brush(&mut self, line: usize, is_primitive: bool) -> Result<Brush<'a>> {
        let mut faces = Vec::new();
        while !self.eat('}') {
            // Radiant keeps notes of its own among a primitive's faces.
            if is_primitive && self.peek() == Some('"') {
                self.string()?;
                continue;
            }
            limits::BRUSH_FACES.check(faces.len() + 1)?;
            let points = [self.point()?, self.point()?, self.point()?];
            if is_primitive {
                // Its texture's matrix.
                self.list(Self::numbers)?;
            }
            let texture = self.word()?;
            let flags = flags(self.take_until(|c| matches!(c, '(' | '}' | '\n' | '/')));
            faces.push(Face { points, texture, flags });
        }
        Ok(Brush { line, faces, is_primitive })
    }

    fn patch(&mut self, line: usize) -> Result<Patch<'a>> {
        let texture = self.word()?;
        let size = self.numbers()?;
        let columns = self.list(|scanner| scanner.list(Self::point))?;
        self.skip_block()?;
        let fits = |count: usize, side| {
            count >= 3 && count % 2 == 1 && size.get(side) == Some(&(count as f64))
        };
        if !fits(columns.len(), 0) || !columns.iter().all(|column| fits(column.len(), 1)) {
            let cause = "a patch's points are not a grid of its stated size, odd along each side";
            return Err(FileError::new(cause, "Rebuild or delete that patch in the map's editor"));
        }
        Ok(Patch { line, texture, columns })
    }

    /// Items between round brackets.
    fn list<T>(&mut self, mut item: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        self.expect('(')?;
        let mut items = Vec::new();
        while !self.eat(')') {
            limits::ITEMS.check(items.len())?;
            items.push(item(self)?);
        }
        Ok(items)
    }

    fn numbers(&mut self) -> Result<Vec<f64>> {
        self.list(|scanner| {
            let word = scanner.take_until(|c| c.is_whitespace() || c == ')');
            scanner.coordinates.number(Some(word).filter(|word| !word.is_empty()), scanner.line)
        })
    }

    /// A patch's points go on with texture coordinates.
    fn point(&mut self) -> Result<DVec3> {
        let numbers = self.numbers()?;
        let too_few = || FileError::new("a point has fewer than three numbers", DAMAGED);
        numbers.first_chunk().map(|&xyz| DVec3::from_array(xyz)).ok_or_else(too_few)
    }
}

/// The flags after a face's alignment, which ends with two scales and moves no geometry.
fn flags(after_texture: &str) -> Option<[u32; 2]> {
    // Valve's alignment has two bracketed axes in place of the standard two offsets.
    let (rest, alignment) =
        after_texture.rsplit_once(']').map_or((after_texture, 5), |it| (it.1, 3));
    let mut numbers = rest.split_whitespace().skip(alignment).map(|word| word.parse::<i64>().ok());
    Some([numbers.next()?? as u32, numbers.next()?? as u32])
}
