//! What the importers share: gathering polygons into named parts.

use std::collections::HashMap;

use earcut::Earcut;
use glam::{DAffine3, DVec3};

use super::{Format, Model, Part, PartKind, Result, Spawn};
use crate::error::quoted;
use crate::{FileError, limits};

/// A model under construction.
#[derive(Default)]
pub(super) struct Builder {
    parts: Vec<Part>,
    by_name: HashMap<String, usize>,
    names: UniqueNames,
    triangles: usize,
    pub spawns: Vec<Spawn>,
}

/// Which part to add to.
#[derive(Clone, Copy)]
pub(super) struct PartIndex(usize);

impl Builder {
    /// The part called `name`, begun now if there is none.
    pub fn part(&mut self, name: &str, kind: PartKind, class: &str) -> PartIndex {
        if let Some(&index) = self.by_name.get(name) {
            return PartIndex(index);
        }
        self.by_name.insert(name.to_owned(), self.parts.len());
        self.new_part(name, kind, class)
    }

    /// A part of its own, numbered if `name` is taken.
    pub fn new_part(&mut self, name: &str, kind: PartKind, class: &str) -> PartIndex {
        let (name, class) = (self.names.claim(name), class.to_owned());
        self.parts.push(Part { name, kind, class, vertices: Vec::new(), indices: Vec::new() });
        PartIndex(self.parts.len() - 1)
    }

    /// Adds triangles whose corners index `vertices`. Only the vertices that they use are kept.
    pub fn add(
        &mut self,
        part: PartIndex,
        vertices: &[DVec3],
        triangles: &[[u32; 3]],
    ) -> Result<()> {
        self.add_placed(part, vertices, triangles, DAffine3::IDENTITY)
    }

    /// As [`Self::add`], moved by `placement`. Mirrored triangles are turned to face out again.
    pub fn add_placed(
        &mut self,
        part: PartIndex,
        vertices: &[DVec3],
        triangles: &[[u32; 3]],
        placement: DAffine3,
    ) -> Result<()> {
        let mirrored = placement.matrix3.determinant() < 0.0;
        self.triangles = limits::TRIANGLES.check(self.triangles + triangles.len())?;
        limits::PARTS.check(self.parts.len())?;
        let part = &mut self.parts[part.0];
        let mut renumbering = Renumbering::new(vertices.len(), triangles.len());
        for triangle in triangles {
            let mut corners = [0; 3];
            for (corner, &index) in corners.iter_mut().zip(triangle) {
                let new_index = renumbering.slot(index as usize).ok_or_else(|| {
                    let cause =
                        format!("a triangle uses vertex {index} of only {}", vertices.len());
                    FileError::new(cause, DAMAGED)
                })?;
                if *new_index == UNUSED {
                    *new_index = part.vertices.len() as u32;
                    let vertex = placement.transform_point3(vertices[index as usize]);
                    part.vertices.push(finite(vertex, &part.name)?);
                }
                *corner = *new_index;
            }
            if mirrored {
                corners.swap(1, 2);
            }
            part.indices.push(corners);
        }
        Ok(())
    }

    pub fn finish(mut self, format: Format) -> Result<Model> {
        self.parts.retain(|part| !part.indices.is_empty());
        if self.parts.is_empty() {
            return Err(FileError::new(
                format!("there are no triangles in this file, read as {}", format.label()),
                "Export it with faces; points and lines are no obstacles",
            ));
        }
        let by_name = self.parts.iter().map(|part| part.name.clone()).zip(0..).collect();
        Ok(Model { format, parts: self.parts, by_name, spawns: self.spawns, voxels: None })
    }
}

/// The remedy for a file that contradicts itself.
pub(super) const DAMAGED: &str = "The file is damaged or cut short; export it again";

fn finite(vertex: DVec3, part: &str) -> Result<DVec3> {
    if vertex.is_finite() {
        return Ok(vertex);
    }
    let cause = format!("part {} has a vertex that is not a finite number", quoted(part));
    Err(FileError::new(cause, "Remove it in the program that made the file"))
}

const UNUSED: u32 = u32::MAX;

/// Old vertex numbers to new. A table is quickest, but a few triangles among a whole file's
/// vertices must not pay for one.
enum Renumbering {
    Table(Vec<u32>),
    Map { vertices: usize, slots: HashMap<usize, u32> },
}

impl Renumbering {
    fn new(vertices: usize, triangles: usize) -> Self {
        if vertices <= 64 * triangles {
            Self::Table(vec![UNUSED; vertices])
        } else {
            Self::Map { vertices, slots: HashMap::new() }
        }
    }

    fn slot(&mut self, index: usize) -> Option<&mut u32> {
        match self {
            Self::Table(slots) => slots.get_mut(index),
            Self::Map { vertices, slots } => {
                (index < *vertices).then(|| slots.entry(index).or_insert(UNUSED))
            }
        }
    }
}

/// Hands out `name`, then `name 2`, `name 3` and so on.
#[derive(Default)]
pub(crate) struct UniqueNames {
    /// Each name given out, with the last number tried for it.
    taken: HashMap<String, usize>,
}

impl UniqueNames {
    pub fn claim(&mut self, name: &str) -> String {
        let mut candidate = name.to_owned();
        let mut number = self.taken.get(name).copied().unwrap_or(1);
        while self.taken.contains_key(&candidate) {
            number += 1;
            candidate = format!("{name} {number}");
        }
        self.taken.insert(candidate.clone(), 1);
        self.taken.insert(name.to_owned(), number);
        candidate
    }
}

/// Tells a collision mesh by its name: Unreal's prefixes, such as `UCX_`, and Godot's suffixes,
/// such as `-colonly`.
pub(super) fn kind_by_name(name: &str) -> PartKind {
    const PREFIXES: [&str; 5] = ["ucx_", "ubx_", "ucp_", "usp_", "mcdcx_"];
    const SUFFIXES: [&str; 4] = ["col", "convcol", "colonly", "convcolonly"];
    let name = name.to_lowercase();
    // Blender numbers copies as `.001`, and its OBJ export may add the mesh's name after `_`.
    let after_dash =
        name.split(['-', '$']).skip(1).filter_map(|rest| rest.split(['.', '_', ' ']).next());
    let stem = name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
    let mut suffixes = after_dash.chain(stem.rsplit_once('_').map(|(_, last)| last));
    if PREFIXES.iter().any(|prefix| name.starts_with(prefix))
        || suffixes.any(|s| SUFFIXES.contains(&s))
    {
        PartKind::Collision
    } else {
        PartKind::Visible
    }
}

/// Appends triangles that cover the polygon whose corners index `vertices`, wound as it is.
pub(super) fn triangulate(vertices: &[DVec3], corners: &[u32], out: &mut Vec<[u32; 3]>) {
    if let &[a, b, c] = corners {
        return out.push([a, b, c]);
    }
    let count = corners.len();
    // Measured from the first corner, so that a polygon far from the origin keeps its digits.
    let at = |i: usize| vertices[corners[i % count] as usize] - vertices[corners[0] as usize];
    let normal: DVec3 = (1..count).map(|i| at(i).cross(at(i + 1))).sum();
    // A fan is exact when none of its triangles is flipped, which is so for most polygons.
    let fan_is_exact = (1..count - 1).all(|i| at(i).cross(at(i + 1)).dot(normal) >= 0.0);
    let mut ears: Vec<usize> = Vec::new();
    if let Some(normal) = normal.try_normalize().filter(|_| !fan_is_exact) {
        let (u, v) = normal.any_orthonormal_pair();
        Earcut::new().earcut((0..count).map(|i| [at(i).dot(u), at(i).dot(v)]), &[], &mut ears);
    }
    if ears.is_empty() {
        return out.extend((1..count - 1).map(|i| [corners[0], corners[i], corners[i + 1]]));
    }
    out.extend(ears.as_chunks::<3>().0.iter().map(|&[a, b, c]| {
        let flipped = (at(b) - at(a)).cross(at(c) - at(a)).dot(normal) < 0.0;
        if flipped { [a, c, b] } else { [a, b, c] }.map(|i| corners[i])
    }));
}

/// A coordinate in a text format. A decimal comma is taken too, as exporters under some locales
/// write one, and in these formats commas separate nothing.
pub(super) fn coordinate(word: Option<&str>) -> Result<f64> {
    let word =
        word.ok_or_else(|| FileError::new("a point has fewer than three numbers", DAMAGED))?;
    let number = word.parse::<f64>().or_else(|_| word.replacen(',', ".", 1).parse());
    number.ok().filter(|number| number.is_finite()).ok_or_else(|| {
        FileError::new(
            format!("{} is not a finite number", quoted(word)),
            "Correct it, or export the file again",
        )
    })
}

/// The next three words as a point.
pub(super) fn point<'a>(words: &mut impl Iterator<Item = &'a str>) -> Result<DVec3> {
    Ok(DVec3::new(coordinate(words.next())?, coordinate(words.next())?, coordinate(words.next())?))
}
