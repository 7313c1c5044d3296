//! STL, as text or binary. Each `solid` of a text file is a part.

use glam::{DVec3, Vec3};

use super::builder::{Builder, DAMAGED, triangulate};
use super::names::Collides;
use super::numbers::Coordinates;
use super::{Format, Model, PartKind, Result};
use crate::FileError;
use crate::files::{limits, text};

/// 80 bytes of anything, then the triangle count.
const HEADER_BYTES: usize = 84;
/// A normal, three corners and two spare bytes.
const TRIANGLE_BYTES: usize = 50;

pub(super) fn read(bytes: &[u8]) -> Result<Model> {
    // A binary header may begin with "solid" too, so look as far as the first triangle: text has
    // no control characters, and every count within our limit has one as its top byte.
    let start = text::decode_leniently(&bytes[..bytes.len().min(HEADER_BYTES + TRIANGLE_BYTES)]);
    let is_text = !start.contains(|c: char| c.is_ascii_control() && !c.is_whitespace());
    if is_text { read_text(&text::decode_leniently(bytes)) } else { read_binary(bytes) }
}

fn read_binary(bytes: &[u8]) -> Result<Model> {
    let Some((&[.., a, b, c, d], body)) = bytes.split_first_chunk::<HEADER_BYTES>() else {
        return Err(FileError::new("the file is shorter than an STL header", DAMAGED));
    };
    let (records, _) = body.as_chunks::<TRIANGLE_BYTES>();
    let count = match u32::from_le_bytes([a, b, c, d]) as usize {
        // Exporters that stream never come back to fill the count in.
        0 => records.len(),
        count => count,
    };
    let records = records.get(..count).ok_or_else(|| {
        FileError::new(
            format!("the file promises {count} triangles and holds {}", records.len()),
            DAMAGED,
        )
    })?;
    limits::TRIANGLES.check(count)?;
    let corners = |record: &[u8; TRIANGLE_BYTES]| {
        let (numbers, _) = record.as_chunks::<4>();
        [3, 6, 9].map(|first| {
            Vec3::from_array([0, 1, 2].map(|axis| f32::from_le_bytes(numbers[first + axis])))
        })
    };
    let vertices: Vec<DVec3> = records.iter().flat_map(corners).map(Vec3::as_dvec3).collect();
    let triangles: Vec<[u32; 3]> =
        (0..count as u32).map(|i| [3 * i, 3 * i + 1, 3 * i + 2]).collect();
    let mut builder = Builder::default();
    builder.add_part("solid", PartKind::Visible, &vertices, &triangles)?;
    builder.finish(Format::Stl)
}

/// The solid being read.
#[derive(Default)]
struct Solid<'a> {
    name: &'a str,
    vertices: Vec<DVec3>,
    triangles: Vec<[u32; 3]>,
    /// The corners of the facet being read.
    corners: Vec<u32>,
}

impl Solid<'_> {
    fn statement(
        &mut self,
        (number, line): (usize, &str),
        coordinates: &mut Coordinates,
    ) -> Result<()> {
        let mut words = line.split_whitespace();
        while let Some(word) = words.next() {
            if word.eq_ignore_ascii_case("vertex") {
                self.corners.push(limits::VERTICES.check(self.vertices.len())? as u32);
                self.vertices.push(coordinates.point(&mut words, number)?);
            } else if word.eq_ignore_ascii_case("endloop") {
                if limits::POLYGON_CORNERS.check(self.corners.len())? < 3 {
                    return Err(FileError::new("a facet has fewer than three vertices", DAMAGED));
                }
                triangulate(&self.vertices, &self.corners, &mut self.triangles);
                self.corners.clear();
            }
        }
        Ok(())
    }

    fn finish(self, builder: &mut Builder) -> Result<()> {
        if !self.corners.is_empty() {
            return Err(FileError::new("a facet is never ended", DAMAGED));
        }
        if self.triangles.is_empty() {
            return Ok(());
        }
        let name = if self.name.is_empty() { "solid" } else { self.name };
        builder.add_part(name, Collides::by_name(name).kind(), &self.vertices, &self.triangles)
    }
}

fn read_text(text: &str) -> Result<Model> {
    let mut builder = Builder::default();
    let (mut solid, mut coordinates) = (Solid::default(), Coordinates::default());
    for (number, line) in text::numbered_lines(text) {
        let line = line.trim();
        let (keyword, name) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        if keyword.eq_ignore_ascii_case("solid") || keyword.eq_ignore_ascii_case("endsolid") {
            std::mem::replace(&mut solid, Solid { name: name.trim(), ..Solid::default() })
                .finish(&mut builder)
        } else {
            solid.statement((number, line), &mut coordinates)
        }
        .map_err(|error| error.at_line(number))?;
    }
    coordinates.finish()?;
    solid.finish(&mut builder)?;
    builder.finish(Format::Stl)
}
