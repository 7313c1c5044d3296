//! What a brush is filled with, by the rules of its game's compiler.
//!
//! | Game | A face's contents come from | Checked against |
//! |---|---|---|
//! | Quake | its texture's name | `Brush_GetContents` in ericw-tools |
//! | Quake 2 | the flags after its texture | `ParseBrush` in qbsp3 |
//! | Quake 3 | the `surfaceparm`s of its shader | `infoParms` in q3map |
//!
//! Compilers disagree about a brush whose faces differ, so if any face blocks, the brush does. But a
//! brush with a hint face is a hint, as in ericw-tools, and is warned of if it also looks like a wall.

use std::path::Path;

use super::shaders::Shaders;
use super::syntax::{Entity, Face};
use crate::import::Fetch;

/// In rising order of precedence, where the faces of one brush differ.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Contents {
    /// Quake's undrawn face, which leaves the choice to the others.
    Skip,
    /// Neither drawn nor solid.
    Nothing,
    /// Drawn and not solid, as fog and foliage are.
    Mist,
    Liquid,
    /// Quake's `*` textures, which are liquid in the world and solid in any other entity.
    WorldLiquid,
    /// Solid, like any texture, unless its entity's class makes it a trigger.
    Trigger,
    Clip,
    Sky,
    Solid,
    /// A splitting plane for the compiler. The brush has no substance.
    Hint,
}

pub enum Game {
    /// Quake and Quake 2, whose faces show which they are.
    Classic,
    Quake3(Shaders),
}

impl Game {
    /// Quake 3's faces look like Quake 2's, but its compiler ignores their flags.
    pub fn of(text: &str, entities: &[Entity], path: &Path, fetch: Fetch) -> Self {
        let header = || text.lines().take_while(|line| line.starts_with("//"));
        let says = |game| header().any(|line| line.to_lowercase().replace(' ', "").contains(game));
        let is_shader = |face: &Face| {
            let folder =
                face.texture.trim_start_matches("textures/").split('/').next().unwrap_or("");
            face.texture.contains('/') && ["common", "liquids"].contains(&&*folder.to_lowercase())
        };
        let shows_quake3 = |entity: &Entity| {
            !entity.patches.is_empty()
                || entity.brushes.iter().any(|it| it.is_primitive || it.faces.iter().any(is_shader))
        };
        match says(":quake3") || (!says(":quake2") && entities.iter().any(shows_quake3)) {
            true => Self::Quake3(Shaders::beside(path, fetch)),
            false => Self::Classic,
        }
    }

    pub fn contents_of_brush(&self, faces: &[Face]) -> Contents {
        let each = || faces.iter().map(|face| self.contents_of(face.texture, face.flags));
        match each().max() {
            // Nothing but undrawn faces: an invisible wall.
            None | Some(Contents::Skip) => Contents::Clip,
            // Quake's skip is solid, so with `origin` it makes a brush that no compiler agrees on.
            Some(Contents::Nothing) if each().any(|it| it == Contents::Skip) => Contents::Clip,
            Some(contents) => contents,
        }
    }

    /// Whether a brush that is left out as a hint has a face with an ordinary texture.
    pub fn is_walled_hint(&self, faces: &[Face]) -> bool {
        self.contents_of_brush(faces) == Contents::Hint
            && faces.iter().any(|it| self.contents_of(it.texture, it.flags) == Contents::Solid)
    }

    pub fn contents_of(&self, texture: &str, flags: Option<[u32; 2]>) -> Contents {
        let texture = texture.to_ascii_lowercase();
        match (self, flags) {
            (Self::Quake3(shaders), _) => shaders.contents_of(&texture),
            (Self::Classic, Some(flags)) => by_flags(flags, by_name(&texture)),
            (Self::Classic, None) => by_name(&texture),
        }
    }
}

fn by_name(texture: &str) -> Contents {
    let (folder, name) = texture.rsplit_once('/').unwrap_or(("", texture));
    // Quake 2 keeps its tools in each unit's folder, such as `e1u1`, and func_godot in `special`.
    let is_unit = matches!(folder.as_bytes(), [b'e', b'1'..=b'9', b'u', b'1'..=b'9']);
    let is_tool = is_unit || matches!(folder, "" | "special" | "common" | "tools");
    match name {
        "clip" | "playerclip" | "monsterclip" | "clip_mon" => Contents::Clip,
        "trigger" | "aaatrigger" => Contents::Trigger,
        "skip" | "null" | "nodraw" | "caulk" if is_tool => Contents::Skip,
        "hint" if is_tool => Contents::Hint,
        "hintskip" | "origin" | "areaportal" if is_tool => Contents::Nothing,
        _ if name.starts_with('*') => Contents::WorldLiquid,
        _ if name.starts_with('!') => Contents::Liquid,
        _ if name.starts_with("sky") => Contents::Sky,
        _ => Contents::Solid,
    }
}

/// Flags override the texture, whose name then only says what kind of wall a solid one is.
fn by_flags([contents, surface]: [u32; 2], named: Contents) -> Contents {
    const SOLID_OR_WINDOW: u32 = 0x1 | 0x2;
    const AUX_OR_MIST: u32 = 0x4 | 0x40;
    const LAVA_SLIME_OR_WATER: u32 = 0x8 | 0x10 | 0x20;
    const PLAYER_OR_MONSTER_CLIP: u32 = 0x1_0000 | 0x2_0000;
    const ORIGIN: u32 = 0x100_0000;
    const SURFACE_HINT: u32 = 0x100;
    const SURFACE_SKIP: u32 = 0x200;
    let has = |flags: u32| contents & flags != 0;
    let wall = Some(named).filter(|it| (Contents::Trigger..=Contents::Solid).contains(it));
    if surface & SURFACE_HINT != 0 {
        Contents::Hint
    } else if surface & SURFACE_SKIP != 0 || has(ORIGIN) {
        Contents::Nothing
    } else if has(PLAYER_OR_MONSTER_CLIP) && !has(SOLID_OR_WINDOW) {
        Contents::Clip
    } else if has(LAVA_SLIME_OR_WATER) && !has(SOLID_OR_WINDOW) {
        Contents::Liquid
    } else if has(AUX_OR_MIST) && !has(SOLID_OR_WINDOW) {
        Contents::Mist
    } else {
        wall.unwrap_or(if named == Contents::Skip { Contents::Clip } else { Contents::Solid })
    }
}
