//! The `.map` of Quake, Quake 2, Quake 3 and TrenchBroom: brushes and patches, sorted by what they
//! do to something that flies.
//!
//! All that the map's compiler would fix into the world shares a few parts, such as `worldspawn`,
//! `clip` and `liquids`. Each other entity with brushes is a part of its own.

mod brush;
mod contents;
mod entities;
mod motion;
mod patch;
mod shaders;
mod syntax;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use glam::DAffine3;
use voxwing_runtime::geometry::{Aabb, TriangleMesh};

use self::brush::Enclosed;
use self::contents::{Contents, Game};
use self::entities::{drop_omitted_layers, is_compiled_into_world};
use self::syntax::Entity;
use super::builder::{Builder, PartIndex, Soup};
use super::names::UniqueNames;
use super::numbers::Coordinates;
use super::{Exporter, Fetch, Format, Model, PartKind, Result, Spawn};
use crate::FileError;
use crate::files::error::quoted;
use crate::files::{paths, text};

const MODEL_IT: &str = "If it blocks, put a clip brush round it, or add its model to the level";

pub(super) fn read(bytes: &[u8], path: &Path, fetch: Fetch) -> Result<Model> {
    let text = text::decode_leniently(bytes);
    let entities = entities_of(&text)?;
    let game = Game::of(&text, &entities, path, fetch);
    let mut builder = Builder::default();
    // Godot keeps such a file beside each one that it imports.
    builder.exporter = fetch(&path.with_added_extension("import")).ok().map(|_| Exporter::Godot);
    let mut reader = Reader { builder, game, path, fetch, externals: HashMap::new() };
    let mut spawn_names = UniqueNames::default();
    let corners = motion::Corners::of(&entities);
    for entity in &entities {
        if entity.class() == "misc_external_map" {
            reader.add_external(entity)?;
        }
        let meshes = reader.meshes_of(std::slice::from_ref(entity), path)?;
        let own_part = reader.add(
            entity,
            (&entity.name(), entity.get("classname")),
            &meshes,
            DAffine3::IDENTITY,
        )?;
        if let Some(part) = own_part {
            let bounds = meshes.iter().fold(Aabb::EMPTY, |all, it| all.union(&it.mesh.bounds()));
            reader.builder.set_motion(part, motion::of(entity, &bounds, &reader.game, &corners));
        }
        if entity.is_spawn() {
            let words = &mut entity.get("origin").split_whitespace();
            let position = Coordinates::default().point(words, entity.line);
            let position = position.map_err(|error| error.at_line(entity.line))?;
            let (name, class) = (spawn_names.claim(&entity.name()), entity.get("classname").into());
            reader.builder.spawns.push(Spawn { name, class, position });
        }
    }
    reader.warn_of_props(entities.iter().filter(|it| it.class() != "misc_external_map"), path);
    reader.warn_of_doubtful_shaders(&entities);
    reader.builder.finish(Format::QuakeMap)
}

fn entities_of(text: &str) -> Result<Vec<Entity<'_>>> {
    let mut entities = syntax::entities(text)?;
    drop_omitted_layers(&mut entities);
    Ok(entities)
}

/// All of an entity's brushes, or all of its patches, that have the same contents.
struct Sorted {
    contents: Contents,
    mesh: Arc<TriangleMesh>,
    /// Brushes are solids, and patches are sheets.
    solid: bool,
}

struct Reader<'a> {
    builder: Builder,
    game: Game,
    path: &'a Path,
    fetch: Fetch<'a>,
    /// Each external map is read once, however often it is placed.
    externals: HashMap<PathBuf, Result<Rc<[Sorted]>>>,
}

impl Reader<'_> {
    fn meshes_of(&mut self, entities: &[Entity], file: &Path) -> Result<Vec<Sorted>> {
        let mut soups: Vec<((Contents, bool), Soup)> = Vec::new();
        let mut add = |key, vertices: &[_], triangles: &[_]| {
            let index = soups.iter().position(|(other, _)| *other == key).unwrap_or(soups.len());
            soups.extend((index == soups.len()).then(|| (key, Soup::default())));
            soups[index].1.append(vertices, triangles)
        };
        let has_substance = |contents| !matches!(contents, Contents::Nothing | Contents::Hint);
        let mut warn = |line, cause: &str, remedy| {
            self.builder.warn(FileError::new(cause, remedy).at_line(line).in_file(file));
        };
        for brush in entities.iter().flat_map(|entity| &entity.brushes) {
            const REBUILD: &str = "Open the map in its editor, and rebuild or delete that brush";
            let contents = self.game.contents_of_brush(&brush.faces);
            let solid = match has_substance(contents).then(|| brush::enclosed_by(&brush.faces)) {
                None if self.game.is_walled_hint(&brush.faces) => {
                    let cause = "a brush has both a hint face and a wall's texture, and is left out as a hint";
                    warn(brush.line, cause, "If it is a wall, give that face another texture");
                    continue;
                }
                None => continue,
                Some(Enclosed::Solid(solid)) => solid,
                Some(Enclosed::Unbounded(Some(guess))) => {
                    let cause = "the faces of a brush do not enclose it, so its extent is a guess";
                    warn(brush.line, cause, REBUILD);
                    guess
                }
                Some(Enclosed::Unbounded(None) | Enclosed::Nothing) => {
                    warn(
                        brush.line,
                        "the faces of a brush enclose nothing, so it is left out",
                        REBUILD,
                    );
                    continue;
                }
            };
            add((contents, true), solid.surface().vertices(), solid.surface().indices())?;
        }
        for patch in entities.iter().flat_map(|entity| &entity.patches) {
            let contents = self.game.contents_of(patch.texture, None);
            if has_substance(contents) {
                let surface = patch::triangles(patch).map_err(|error| error.at_line(patch.line))?;
                add((contents, false), &surface.vertices, &surface.triangles)?;
            }
        }
        for &(line, kind) in entities.iter().flat_map(|entity| &entity.unread) {
            warn(
                line,
                &format!("a {} is not read", quoted(kind)),
                "Turn it into brushes or patches",
            );
        }
        let finish = |((contents, solid), soup): ((Contents, bool), Soup)| {
            let mesh = self.builder.mesh("map", &soup.vertices, &soup.triangles)?;
            Ok(Sorted { contents, mesh, solid })
        };
        soups.into_iter().map(finish).collect()
    }

    /// Shares out an entity's meshes among the parts. Levels name those, so the names must last.
    /// Returns the part that is the entity's alone, if it has one.
    fn add(
        &mut self,
        entity: &Entity,
        (name, class): (&str, &str),
        meshes: &[Sorted],
        place: DAffine3,
    ) -> Result<Option<PartIndex>> {
        let (builder, folded) = (&mut self.builder, class.to_ascii_lowercase());
        let is_textured_as_trigger = meshes.iter().all(|it| it.contents == Contents::Trigger);
        let passable = entity.is_passable(&folded, is_textured_as_trigger);
        let fixed = !passable && is_compiled_into_world(&folded);
        let kind = if passable { PartKind::Passable } else { PartKind::Visible };
        let mut own_part = None;
        for Sorted { contents, mesh, solid } in meshes {
            let part = match contents {
                Contents::WorldLiquid if !passable && !fixed => {
                    builder.part("solid liquids", kind, "")
                }
                Contents::Liquid | Contents::WorldLiquid if !passable => {
                    builder.part("liquids", PartKind::Passable, "")
                }
                Contents::Mist if !passable => builder.part("not solid", PartKind::Passable, ""),
                Contents::Trigger if !passable && !folded.starts_with("trigger_") => {
                    builder.part("triggers", PartKind::Invisible, "")
                }
                Contents::Clip if fixed => builder.part("clip", PartKind::Invisible, ""),
                Contents::Sky if fixed => builder.part("sky", PartKind::Invisible, ""),
                _ if fixed => builder.part(name, kind, ""),
                _ => *own_part.get_or_insert_with(|| builder.new_part(name, kind, class)),
            };
            builder.place(part, mesh, place, *solid).map_err(|error| error.at_line(entity.line))?;
        }
        Ok(own_part)
    }

    /// The compiler gives a `misc_external_map` every brush of another map, and a new class.
    fn add_external(&mut self, entity: &Entity) -> Result<()> {
        let (written, class) = (entity.get("_external_map"), entity.get("_external_map_classname"));
        // The path is from where the compiler is run, which is the map's folder or one above it.
        let folders = self.path.ancestors().skip(1).take(3);
        let mut tries = folders.map(|folder| self.external(&paths::resolve(folder, written)));
        let first = tries.next().unwrap_or_else(|| Err(FileError::new("it has no folder", "")));
        match first.or_else(|error| tries.find_map(Result::ok).ok_or(error)) {
            Ok(meshes) => {
                let name = format!("{class} {}", written.rsplit(['/', '\\']).next().unwrap_or(""));
                self.add(entity, (name.trim(), class), &meshes, entity.external_place()).map(drop)
            }
            Err(FileError { cause, line, .. }) => {
                let place = line.map_or(String::new(), |line| format!("on its line {line}, "));
                let cause =
                    format!("the external map {} is not read: {place}{cause}", quoted(written));
                let remedy = "Give its path from this map's folder, and check that it opens";
                self.builder.warn(FileError::new(cause, remedy).at_line(entity.line));
                Ok(())
            }
        }
    }

    fn external(&mut self, file: &Path) -> Result<Rc<[Sorted]>> {
        if !self.externals.contains_key(file) {
            let meshes = self.read_external(file);
            self.externals.insert(file.to_owned(), meshes);
        }
        self.externals[file].clone()
    }

    fn read_external(&mut self, file: &Path) -> Result<Rc<[Sorted]>> {
        let bytes = (self.fetch)(file)?;
        let text = text::decode_leniently(&bytes);
        let entities = entities_of(&text)?;
        let meshes: Rc<[Sorted]> = self.meshes_of(&entities, file)?.into();
        // The compiler follows no external map within another.
        self.warn_of_props(entities.iter(), file);
        Ok(meshes)
    }

    /// One warning for each class and model, at the first of them.
    fn warn_of_props<'e>(&mut self, entities: impl Iterator<Item = &'e Entity<'e>>, file: &Path) {
        let mut kinds = BTreeMap::new();
        for prop in entities.filter(|entity| entity.may_be_a_prop()) {
            kinds.entry((prop.get("classname"), prop.model())).or_insert((prop.line, 0)).1 += 1;
        }
        for ((class, model), (line, count)) in kinds {
            let of =
                if model.is_empty() { String::new() } else { format!(" of {}", quoted(model)) };
            let others =
                if count > 1 { format!(" (and {} more)", count - 1) } else { String::new() };
            let cause =
                format!("a {}{of}{others} may block, and its shape is not read", quoted(class));
            self.builder.warn(FileError::new(cause, MODEL_IT).at_line(line).in_file(file));
        }
    }

    fn warn_of_doubtful_shaders(&mut self, entities: &[Entity]) {
        let Game::Quake3(shaders) = &self.game else { return };
        let mut first_uses = BTreeMap::new();
        for brush in entities.iter().flat_map(|entity| &entity.brushes) {
            for face in brush.faces.iter().filter(|face| shaders.is_doubtful(face.texture)) {
                first_uses.entry(face.texture).or_insert(brush.line);
            }
        }
        for (shader, line) in first_uses {
            let cause = format!("no script defines the shader {}, so it is solid", quoted(shader));
            let remedy = "If it is a liquid, name its script in the game's scripts/shaderlist.txt";
            self.builder.warn(FileError::new(cause, remedy).at_line(line));
        }
    }
}
