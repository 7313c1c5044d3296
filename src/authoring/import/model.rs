//! What an importer found in a file, and the shape that options make of it.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use glam::{DAffine3, DMat3, DVec3};
use voxwing_runtime::geometry::{Aabb, Instance, Shape, VoxelMap};

use super::assemble::assemble;
use super::{Exporter, Format, Heightmap, ImportOptions, Result};
use crate::FileError;
use crate::files::error::{quoted, suggest};
use crate::files::limits::MAX_MAGNITUDE;

/// An imported file, in its own axes and units.
#[derive(Debug)]
pub struct Model {
    pub(super) format: Format,
    /// Uniquely named, and none empty.
    pub(super) parts: Vec<Part>,
    pub(super) by_name: HashMap<String, usize>,
    pub(super) spawns: Vec<Spawn>,
    pub(super) voxels: Option<Arc<VoxelMap>>,
    pub(super) heightmap: Option<Heightmap>,
    pub(super) warnings: Vec<FileError>,
    pub(super) exporter: Option<Exporter>,
}

/// A named piece of a model: a scene's node, an OBJ object or group, an STL solid, a map's entity.
#[derive(Clone, Debug)]
pub struct Part {
    pub name: String,
    pub kind: PartKind,
    /// The class of a map's entity, such as `func_door`; empty for all that is fixed in the world.
    pub class: String,
    /// That of a map's lift, train or fan.
    pub motion: Option<Box<PartMotion>>,
    pub(super) instances: Vec<Instance>,
}

/// How a part moves, in its file's axes and units.
#[derive(Clone, Debug, Default)]
pub struct PartMotion {
    /// Degrees a second.
    pub spin: DVec3,
    pub pivot: DVec3,
    /// Its track, if it has one: offsets from where it was built, each with the seconds that it waits.
    pub stops: Vec<(DVec3, f64)>,
    pub speed: f64,
    pub looped: bool,
    pub head_start: f64,
}

/// What a part's name, class or texture says that it is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum PartKind {
    Visible,
    /// Named as a collision mesh by Unreal's or Godot's conventions.
    Collision,
    /// A physics shape, such as Godot's `CollisionShape3D`, which is no mesh of the scene.
    Collider,
    /// Blocks, but is not meant to be seen: a map's clip and sky brushes.
    Invisible,
    /// No obstacle unless asked for: a map's triggers, liquids, doors and lifts.
    Passable,
}

/// A place where a map starts a player or a monster.
#[derive(Clone, Debug, PartialEq)]
pub struct Spawn {
    /// Unique within the model.
    pub name: String,
    /// Such as `info_player_start`.
    pub class: String,
    pub position: DVec3,
}

impl PartKind {
    pub fn is_for_collision(self) -> bool {
        matches!(self, Self::Collision | Self::Collider)
    }
}

impl Spawn {
    pub fn is_player(&self) -> bool {
        self.class.starts_with("info_player")
    }
}

impl Part {
    /// Whether this is plain, fixed geometry, rather than a map's entity or special brushes.
    pub fn is_world(&self) -> bool {
        self.kind == PartKind::Visible && self.class.is_empty()
    }

    pub fn triangle_count(&self) -> usize {
        self.instances.iter().map(|instance| instance.mesh.indices().len()).sum()
    }

    /// The part's triangles, in the file's axes and units.
    pub fn triangles(&self) -> impl Iterator<Item = [DVec3; 3]> {
        self.instances.iter().flat_map(|Instance { mesh, place, .. }| {
            mesh.triangles().map(|triangle| triangle.transformed(place).0)
        })
    }

    /// A box around the part after `to_metres`.
    pub fn bounds(&self, to_metres: DMat3) -> Aabb {
        let each = self.instances.iter().map(Instance::bounds);
        each.fold(Aabb::EMPTY, |all, one| all.union(&one))
            .transformed(&DAffine3::from_mat3(to_metres))
    }
}

impl Model {
    pub(super) fn empty(format: Format) -> Self {
        let (parts, by_name, spawns, voxels, heightmap, warnings, exporter) = Default::default();
        Self { format, parts, by_name, spawns, voxels, heightmap, warnings, exporter }
    }

    /// All that may block in the game, and was not read or was guessed at.
    pub fn unread(&self) -> &[FileError] {
        &self.warnings
    }

    /// Why the model, read with `options`, may not be what blocks in the game.
    pub fn warnings(&self, options: &ImportOptions) -> impl Iterator<Item = FileError> {
        self.misalignment(options).into_iter().chain(self.warnings.iter().cloned())
    }

    pub fn format(&self) -> Format {
        self.format
    }

    /// In the file's order. A voxel map or a heightmap has none.
    pub fn parts(&self) -> &[Part] {
        &self.parts
    }

    pub fn part(&self, name: &str) -> Option<&Part> {
        self.by_name.get(name).map(|&index| &self.parts[index])
    }

    /// The parts that `options` [include](ImportOptions::includes), in the file's order. Names are
    /// looked up, since each of a map's thousands of objects asks for one of as many parts.
    pub fn chosen(&self, options: &ImportOptions) -> Vec<&Part> {
        let indices = |names: &[String]| -> BTreeSet<usize> {
            names.iter().filter_map(|name| self.by_name.get(name).copied()).collect()
        };
        let offered: Vec<usize> = match options.only.is_empty() {
            true => (0..self.parts.len()).filter(|&i| options.offers(&self.parts[i])).collect(),
            false => indices(&options.only).into_iter().collect(),
        };
        let left_out = indices(&options.leave_out);
        offered.into_iter().filter(|i| !left_out.contains(i)).map(|i| &self.parts[i]).collect()
    }

    /// The voxels, if this is a voxel map.
    pub fn voxels(&self) -> Option<&Arc<VoxelMap>> {
        self.voxels.as_ref()
    }

    /// The terrain, if this is a heightmap.
    pub fn heightmap(&self) -> Option<&Heightmap> {
        self.heightmap.as_ref()
    }

    pub fn has_collision_parts(&self) -> bool {
        self.parts.iter().any(|part| part.kind.is_for_collision())
    }

    /// The spawn points, in metres with Y up.
    pub fn spawns(&self, options: &ImportOptions) -> impl Iterator<Item = Spawn> {
        let to_metres = options.to_metres(self.format);
        self.spawns
            .iter()
            .map(move |spawn| Spawn { position: to_metres * spawn.position, ..spawn.clone() })
    }

    /// The parts that `options` choose, as one shape in metres with Y up.
    pub fn shape(&self, options: &ImportOptions) -> Result<Shape> {
        if self.heightmap.is_some() {
            let remedy = "Write it as `Heightmap(path: ..., size: (x, y, z))`";
            return Err(FileError::new("this is a heightmap, not a mesh", remedy));
        }
        if let Some(voxels) = &self.voxels {
            if options.to_metres(self.format) != DMat3::IDENTITY {
                return Err(FileError::new(
                    "a voxel map has no axes or units to choose",
                    "Scale or rotate its object in a level instead",
                ));
            }
            return Ok(Shape::Voxels(voxels.clone()));
        }
        // A part that was renamed in the file must not silently stop blocking.
        self.check_part_names(&options.only)?;
        let chosen = self.chosen(options);
        if chosen.is_empty() {
            return Err(self.nothing_chosen(options));
        }
        let instances = chosen.iter().flat_map(|part| &part.instances);
        let shape = assemble(instances, options.to_metres(self.format)).ok();
        let is_near = |corner: DVec3| corner.abs().max_element() <= MAX_MAGNITUDE;
        shape.filter(|shape| shape.local_bounds().corners().into_iter().all(is_near)).ok_or_else(
            || {
                let cause =
                    format!("the model reaches more than {MAX_MAGNITUDE:e} m from its origin");
                FileError::new(cause, "Check its units, and look for a stray vertex")
            },
        )
    }

    /// Complains of the first of `names` that is no part's.
    pub fn check_part_names(&self, names: &[String]) -> Result<()> {
        let known = || self.parts.iter().map(|part| part.name.as_str());
        match names.iter().find(|name| self.part(name).is_none()) {
            None => Ok(()),
            Some(name) => Err(FileError::new(
                format!("there is no part {}", quoted(name)),
                suggest(name, known()),
            )),
        }
    }

    fn nothing_chosen(&self, options: &ImportOptions) -> FileError {
        if options.collision_only && !self.has_collision_parts() {
            return FileError::new(
                "no part is named as a collision mesh",
                "Turn \"collision only\" off, or name some like `UCX_Wall` or `Wall-colonly`",
            );
        }
        FileError::new("every part is left out", "Include at least one")
    }
}
