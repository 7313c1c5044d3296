//! Quake and TrenchBroom's `.map`: brushes sorted by what they do to something that flies.
//!
//! All that the map's compiler would fix into the world shares a few parts, such as `worldspawn`,
//! `clip` and `liquids`. Each other entity with brushes is a part of its own.

mod brush;
mod syntax;
#[cfg(test)]
mod tests;

use std::collections::HashSet;

use self::syntax::{Brush, Entity};
use super::builder::{self, Builder, PartIndex, UniqueNames};
use super::{Format, Model, PartKind, Result, Spawn};
use crate::{FileError, text};

pub(super) fn read(bytes: &[u8]) -> Result<Model> {
    let text = text::decode_leniently(bytes);
    let mut entities = syntax::entities(&text)?;
    drop_omitted_layers(&mut entities);
    let mut builder = Builder::default();
    let mut spawn_names = UniqueNames::default();
    for entity in &entities {
        add_brushes(&mut builder, entity)?;
        if is_spawn(entity) {
            let position = builder::point(&mut entity.get("origin").split_whitespace());
            let position = position.map_err(|error| error.at_line(entity.line))?;
            let (name, class) =
                (spawn_names.claim(&name_of(entity)), entity.get("classname").into());
            builder.spawns.push(Spawn { name, class, position });
        }
    }
    builder.finish(Format::QuakeMap)
}

/// Drops all that lies in a TrenchBroom layer marked "omit from export". Layers and groups come
/// before their members in the file.
fn drop_omitted_layers(entities: &mut Vec<Entity>) {
    let mut omitted_ids = HashSet::new();
    entities.retain(|entity| {
        let in_omitted =
            ["_tb_layer", "_tb_group"].iter().any(|key| omitted_ids.contains(entity.get(key)));
        let omitted = in_omitted || entity.get("_tb_layer_omit_from_export") == "1";
        if omitted && !entity.get("_tb_id").is_empty() {
            omitted_ids.insert(entity.get("_tb_id"));
        }
        !omitted
    });
}

fn is_spawn(entity: &Entity) -> bool {
    const CLASSES: [&str; 3] = ["info_player_", "info_teleport_destination", "monster_"];
    !entity.get("origin").is_empty()
        && CLASSES.iter().any(|class| entity.get("classname").starts_with(class))
}

fn name_of(entity: &Entity) -> String {
    match (entity.get("_tb_name"), entity.get("classname"), entity.get("targetname")) {
        ("", "", _) => "entity".to_owned(),
        ("", class, "") => class.to_owned(),
        ("", class, target) => format!("{class} {target}"),
        (name, ..) => name.to_owned(),
    }
}

fn add_brushes(builder: &mut Builder, entity: &Entity) -> Result<()> {
    let class = entity.get("classname");
    let passable = is_passable(entity);
    let fixed = !passable
        && (matches!(class, "worldspawn" | "func_group") || class.starts_with("func_detail"));
    let kind = if passable { PartKind::Passable } else { PartKind::Visible };
    let mut own_part: Option<PartIndex> = None;
    for brush in &entity.brushes {
        let part = match contents(brush) {
            Contents::Marker => continue,
            Contents::Liquid if !passable => builder.part("liquids", PartKind::Passable, ""),
            Contents::Trigger if !passable => builder.part("triggers", PartKind::Passable, ""),
            Contents::Clip if fixed => builder.part("clip", PartKind::Invisible, ""),
            Contents::Sky if fixed => builder.part("sky", PartKind::Invisible, ""),
            _ if fixed => builder.part(&name_of(entity), kind, ""),
            _ => *own_part.get_or_insert_with(|| builder.new_part(&name_of(entity), kind, class)),
        };
        let (vertices, triangles) = brush::surface(&brush.faces).ok_or_else(|| {
            let remedy = "Open the map in its editor, and rebuild or delete that brush";
            FileError::new("the faces of a brush do not enclose it", remedy).at_line(brush.line)
        })?;
        builder.add(part, &vertices, &triangles)?;
    }
    Ok(())
}

/// Whether an entity is no lasting obstacle: it is not solid, it moves out of the way, or a
/// single-player game leaves it out.
fn is_passable(entity: &Entity) -> bool {
    const CLASSES: [&str; 10] = [
        "trigger_",
        "func_illusionary",
        "func_detail_illusionary",
        "func_water",
        "func_ladder",
        "func_areaportal",
        "func_door",
        "func_plat",
        "func_new_plat",
        "func_train",
    ];
    /// "Not on easy", "not on normal" and "not on hard" together.
    const DEATHMATCH_ONLY: u32 = 256 | 512 | 1024;
    let (class, flags) =
        (entity.get("classname"), entity.get("spawnflags").parse::<u32>().unwrap_or(0));
    CLASSES.iter().any(|passable| class.starts_with(passable))
        || (class != "worldspawn" && flags & DEATHMATCH_ONLY == DEATHMATCH_ONLY)
}

/// What a brush is filled with.
#[derive(Clone, Copy, PartialEq)]
enum Contents {
    Solid,
    Clip,
    Sky,
    Liquid,
    Trigger,
    /// A note to the compiler, with no substance.
    Marker,
}

/// Textures say what a brush is. One with mixed textures is taken as solid, the safe mistake.
fn contents(brush: &Brush) -> Contents {
    let mut of_faces = brush.faces.iter().filter_map(|face| contents_of_texture(face.texture));
    match of_faces.next() {
        // Nothing but undrawn faces: an invisible wall.
        None => Contents::Clip,
        Some(first) if of_faces.all(|other| other == first) => first,
        Some(_) => Contents::Solid,
    }
}

/// `None` for a texture that only marks a face as not drawn.
fn contents_of_texture(texture: &str) -> Option<Contents> {
    let name = texture.rsplit('/').next().unwrap_or(texture).to_ascii_lowercase();
    Some(match name.as_str() {
        "skip" | "null" | "nodraw" | "caulk" => return None,
        "clip" | "playerclip" | "monsterclip" | "clip_mon" => Contents::Clip,
        "hint" | "hintskip" | "origin" | "areaportal" => Contents::Marker,
        "trigger" | "aaatrigger" => Contents::Trigger,
        _ if name.starts_with(['*', '!']) => Contents::Liquid,
        _ if name.starts_with("sky") => Contents::Sky,
        _ => Contents::Solid,
    })
}
