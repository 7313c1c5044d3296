//! What the importers share: making meshes, and placing them in named parts.

use std::collections::HashMap;
use std::sync::Arc;

use earcut::Earcut;
use glam::{DAffine3, DVec3};
use voxwing_runtime::geometry::{ConvexHull, Instance, TriangleMesh};

use super::names::{UniqueNames, shortened};
use super::{Exporter, Format, Model, Part, PartKind, Result, Spawn};
use crate::FileError;
use crate::files::error::quoted;
use crate::files::limits;

/// The remedy for a file that contradicts itself.
pub(super) const DAMAGED: &str = "The file is damaged or cut short; export it again";
/// Past this many warnings, the rest are counted.
const MOST_WARNINGS: usize = 100;

/// A model under construction.
#[derive(Default)]
pub(super) struct Builder {
    parts: Vec<Part>,
    by_name: HashMap<(String, PartKind), usize>,
    names: UniqueNames,
    /// Each mesh counts once, however often it is placed.
    triangles: usize,
    instances: usize,
    warnings: Vec<FileError>,
    unlisted_warnings: usize,
    pub spawns: Vec<Spawn>,
    pub exporter: Option<Exporter>,
}

/// Which part to add to.
#[derive(Clone, Copy)]
pub(super) struct PartIndex(usize);

impl Builder {
    /// The part of this name and kind, begun now if there is none. A wall never joins a passable
    /// part that happens to share its name.
    pub fn part(&mut self, name: &str, kind: PartKind, class: &str) -> PartIndex {
        if let Some(&index) = self.by_name.get(&(name.to_owned(), kind)) {
            return PartIndex(index);
        }
        self.by_name.insert((name.to_owned(), kind), self.parts.len());
        self.new_part(name, kind, class)
    }

    /// A part of its own, numbered if `name` is taken.
    pub fn new_part(&mut self, name: &str, kind: PartKind, class: &str) -> PartIndex {
        let (name, class) = (self.names.claim(shortened(name)), shortened(class).to_owned());
        self.parts.push(Part { name, kind, class, motion: None, instances: Vec::new() });
        PartIndex(self.parts.len() - 1)
    }

    pub fn set_motion(&mut self, part: PartIndex, motion: Option<super::PartMotion>) {
        self.parts[part.0].motion = motion.map(Box::new);
    }

    /// A mesh, to be placed any number of times. Only the vertices that its triangles use are kept.
    pub fn mesh(
        &mut self,
        name: &str,
        vertices: &[DVec3],
        triangles: &[[u32; 3]],
    ) -> Result<Arc<TriangleMesh>> {
        self.triangles = limits::TRIANGLES.check(self.triangles + triangles.len())?;
        let mut renumbering = Renumbering::new(vertices.len(), triangles.len());
        let (mut kept, mut indices) = (Vec::new(), triangles.to_vec());
        for index in indices.as_flattened_mut() {
            let new_index = renumbering.slot(*index as usize).ok_or_else(|| {
                let cause = format!("a triangle uses vertex {index} of only {}", vertices.len());
                FileError::new(cause, DAMAGED)
            })?;
            if *new_index == UNUSED {
                *new_index = kept.len() as u32;
                kept.push(vertices[*index as usize]);
            }
            *index = *new_index;
        }
        TriangleMesh::new(kept, indices).map(Arc::new).map_err(|_| not_finite(name))
    }

    /// The convex hull of the points as a mesh, unless they are flat.
    pub fn hull(&mut self, name: &str, points: &[DVec3]) -> Result<Option<Arc<TriangleMesh>>> {
        let Ok(hull) = ConvexHull::new(points) else { return Ok(None) };
        self.mesh(name, hull.surface().vertices(), hull.surface().indices()).map(Some)
    }

    /// Adds an instance of a mesh to a part. A `solid` one blocks its inside too.
    pub fn place(
        &mut self,
        part: PartIndex,
        mesh: &Arc<TriangleMesh>,
        place: DAffine3,
        solid: bool,
    ) -> Result<()> {
        limits::PARTS.check(self.parts.len())?;
        self.instances = limits::INSTANCES.check(self.instances + 1)?;
        let part = &mut self.parts[part.0];
        if !place.is_finite() {
            return Err(not_finite(&part.name));
        }
        // A mesh that is squashed flat cannot stay an instance, so each placing is a copy.
        if !place.matrix3.determinant().is_normal() {
            self.triangles = limits::TRIANGLES.check(self.triangles + mesh.indices().len())?;
        }
        if !mesh.indices().is_empty() {
            let mut instance = Instance::new(mesh.clone(), place);
            instance.solid = solid;
            // Most parts have one, and a vector's first growth makes room for four.
            part.instances.reserve_exact(usize::from(part.instances.is_empty()));
            part.instances.push(instance);
        }
        Ok(())
    }

    /// Adds a part of triangles that are used once, as they are.
    pub fn add_part(
        &mut self,
        name: &str,
        kind: PartKind,
        vertices: &[DVec3],
        triangles: &[[u32; 3]],
    ) -> Result<()> {
        let (part, mesh) = (self.new_part(name, kind, ""), self.mesh(name, vertices, triangles)?);
        self.place(part, &mesh, DAffine3::IDENTITY, false)
    }

    /// Tells of something that may block in the game, and was not read or was guessed at.
    pub fn warn(&mut self, warning: FileError) {
        match self.warnings.len() < MOST_WARNINGS {
            true => self.warnings.push(warning),
            false => self.unlisted_warnings += 1,
        }
    }

    pub fn finish(mut self, format: Format) -> Result<Model> {
        self.parts.retain(|part| !part.instances.is_empty());
        if self.parts.is_empty() {
            // What was not read is then the likeliest reason.
            return Err(self.warnings.into_iter().next().unwrap_or_else(|| {
                FileError::new(
                    format!("there are no triangles in this file, read as {}", format.label()),
                    "Export it with faces; points and lines are no obstacles",
                )
            }));
        }
        if self.unlisted_warnings > 0 {
            let cause = format!("{} more things in it were not read", self.unlisted_warnings);
            self.warnings.push(FileError::new(cause, "Mend those listed to see the rest"));
        }
        let Self { parts, spawns, warnings, exporter, .. } = self;
        let by_name = parts.iter().map(|part| part.name.clone()).zip(0..).collect();
        Ok(Model { parts, by_name, spawns, warnings, exporter, ..Model::empty(format) })
    }
}

fn not_finite(part: &str) -> FileError {
    let cause = format!("part {} has a vertex that is not a finite number", quoted(part));
    FileError::new(cause, "Remove it in the program that made the file")
}

/// Triangles gathered from several sources, on their way to one mesh.
#[derive(Default)]
pub(super) struct Soup {
    pub vertices: Vec<DVec3>,
    pub triangles: Vec<[u32; 3]>,
}

impl Soup {
    pub fn append(&mut self, vertices: &[DVec3], triangles: &[[u32; 3]]) -> Result<()> {
        limits::TRIANGLES.check(self.triangles.len() + triangles.len())?;
        if let Some(index) =
            triangles.as_flattened().iter().find(|&&i| i as usize >= vertices.len())
        {
            let cause = format!("a triangle uses vertex {index} of only {}", vertices.len());
            return Err(FileError::new(cause, DAMAGED));
        }
        let first = self.vertices.len() as u32;
        self.vertices.extend(vertices);
        self.triangles.extend(triangles.iter().map(|corners| corners.map(|index| first + index)));
        Ok(())
    }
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
