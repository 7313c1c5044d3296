//! Wavefront OBJ: vertices and faces, with objects and groups as parts.

use std::borrow::Cow;
use std::collections::HashMap;

use glam::DVec3;

use super::builder::{Builder, DAMAGED, triangulate};
use super::names::{Collides, shortened};
use super::numbers::Coordinates;
use super::{Exporter, Format, Model, PartKind, Result};
use crate::FileError;
use crate::files::error::quoted;
use crate::files::{limits, text};

/// Faces wait for the end of the file, because a few exporters write them before their vertices.
struct Face {
    line: usize,
    part: usize,
    /// Where its corners end in [`Parser::corners`].
    end: usize,
}

#[derive(Default)]
struct Parser {
    builder: Builder,
    coordinates: Coordinates,
    vertices: Vec<DVec3>,
    corners: Vec<u32>,
    faces: Vec<Face>,
    object: String,
    group: String,
    /// The part that faces go to, once one has come since the last `o` or `g`.
    current: Option<usize>,
    parts: Vec<(String, PartKind)>,
    part_by_name: HashMap<String, usize>,
}

pub(super) fn read(bytes: &[u8]) -> Result<Model> {
    let text = text::decode_leniently(bytes);
    let mut parser = Parser::default();
    let mut heading = text.lines().take_while(|line| line.starts_with('#') || line.is_empty());
    parser.builder.exporter = heading.find_map(Exporter::named_in);
    for (line, statement) in statements(&text) {
        parser.statement(line, &statement).map_err(|error| error.at_line(line))?;
    }
    parser.finish()
}

/// Lines, with those that end in a backslash joined to the next.
fn statements(text: &str) -> impl Iterator<Item = (usize, Cow<'_, str>)> {
    let mut lines = text::numbered_lines(text);
    std::iter::from_fn(move || {
        let (number, line) = lines.next()?;
        let mut statement = Cow::Borrowed(line.trim());
        // A comment or a material's name may end in a Windows folder, which continues nothing.
        let may_continue = !statement.starts_with(['#', 'm', 'u']);
        while may_continue && statement.ends_with('\\') {
            let joined = statement.to_mut();
            joined.pop();
            joined.extend([" ", lines.next().map_or("", |(_, line)| line.trim())]);
        }
        Some((number, statement))
    })
}

impl Parser {
    fn statement(&mut self, line: usize, statement: &str) -> Result<()> {
        limits::VERTICES.check(self.vertices.len())?;
        limits::PARTS.check(self.parts.len())?;
        let (keyword, rest) = statement.split_once(char::is_whitespace).unwrap_or((statement, ""));
        let mut words = rest.split('#').next().unwrap_or("").split_whitespace();
        match keyword {
            "v" | "V" => self.vertices.push(self.coordinates.point(&mut words, line)?),
            "f" | "F" | "fo" => self.face(line, words)?,
            "o" => {
                (self.object, self.group, self.current) =
                    (shortened(rest.trim()).into(), String::new(), None)
            }
            "g" => (self.group, self.current) = (rest.trim().into(), None),
            "call" => {
                let cause = format!("it takes in {}, which is not read", quoted(rest.trim()));
                self.builder
                    .warn(FileError::new(cause, "Add that file to the level").at_line(line));
            }
            // Skipping a surface would leave a hole in a wall with no word said.
            "surf" | "bsp" | "bzp" | "cdp" => {
                return Err(FileError::new(
                    "the file holds a free-form (NURBS) surface",
                    "Export it as a polygon mesh",
                ));
            }
            _ if keyword.starts_with(['v', 'f']) && keyword[1..].starts_with([',', ';']) => {
                return Err(FileError::new(
                    format!("the values of {} are not separated by spaces", quoted(statement)),
                    "Save the file from a text editor or a 3D program, not as CSV",
                ));
            }
            _ => {}
        }
        Ok(())
    }

    fn face<'a>(&mut self, line: usize, words: impl Iterator<Item = &'a str>) -> Result<()> {
        let start = self.corners.len();
        for word in words.take(limits::POLYGON_CORNERS.most + 1) {
            let index = match word.split('/').next().unwrap_or("").parse::<i64>() {
                Ok(from_start @ 1..) => u32::try_from(from_start - 1).ok(),
                Ok(from_end @ ..=-1) => u32::try_from(self.vertices.len() as i64 + from_end).ok(),
                _ => None,
            };
            self.corners.push(index.ok_or_else(|| {
                FileError::new(
                    format!("{} names no vertex; they count from 1", quoted(word)),
                    DAMAGED,
                )
            })?);
        }
        if limits::POLYGON_CORNERS.check(self.corners.len() - start)? < 3 {
            // Some exporters write stray edges as faces.
            self.corners.truncate(start);
            return Ok(());
        }
        let part = self.current_part();
        self.faces.push(Face { line, part, end: self.corners.len() });
        limits::TRIANGLES.check(self.corners.len() - 2 * self.faces.len())?;
        Ok(())
    }

    fn current_part(&mut self) -> usize {
        *self.current.get_or_insert_with(|| {
            let name = match (self.object.as_str(), self.group.as_str()) {
                ("", "") => "default".to_owned(),
                (name, "") | ("", name) => name.to_owned(),
                (object, group) if object == group => object.to_owned(),
                (object, group) => format!("{object}/{group}"),
            };
            let kind = Collides::by_name(&self.object).max(Collides::by_name(&self.group)).kind();
            *self.part_by_name.entry(name.clone()).or_insert_with(|| {
                self.parts.push((name, kind));
                self.parts.len() - 1
            })
        })
    }

    fn finish(mut self) -> Result<Model> {
        self.coordinates.finish()?;
        let mut triangles = vec![Vec::new(); self.parts.len()];
        let mut start = 0;
        for face in &self.faces {
            let corners = &self.corners[std::mem::replace(&mut start, face.end)..face.end];
            let count = self.vertices.len();
            if let Some(&index) = corners.iter().find(|&&index| index as usize >= count) {
                let cause = format!("a face uses vertex {} of only {count}", u64::from(index) + 1);
                return Err(FileError::new(cause, DAMAGED).at_line(face.line));
            }
            triangulate(&self.vertices, corners, &mut triangles[face.part]);
        }
        for ((name, kind), triangles) in self.parts.iter().zip(triangles) {
            self.builder.add_part(name, *kind, &self.vertices, &triangles)?;
        }
        self.builder.finish(Format::Obj)
    }
}
