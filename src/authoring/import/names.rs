//! The names of parts: keeping them short and distinct, and reading what engines read in them.

use std::collections::HashMap;

use super::PartKind;

/// Names are cut to this many bytes, since a thousand nodes may all borrow one.
const LONGEST: usize = 256;

pub(super) fn shortened(name: &str) -> &str {
    &name[..name.floor_char_boundary(LONGEST)]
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

/// What an engine makes of a mesh because of its name. A later kind blocks more.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Collides {
    #[default]
    Unsaid,
    AsTriangles,
    /// Godot takes the convex hull, which closes any doorway in the mesh.
    AsHull,
}

impl Collides {
    /// By Unreal's prefixes, such as `UCX_`, and Godot's suffixes, such as `-colonly`.
    pub fn by_name(name: &str) -> Self {
        const UNREAL: [&str; 5] = ["ucx_", "ubx_", "ucp_", "usp_", "mcdcx_"];
        let name = name.to_lowercase();
        let has_any = |suffixes: &[&str]| suffixes.iter().any(|suffix| has_suffix(&name, suffix));
        if has_any(&["convcol", "convcolonly", "rigid"]) {
            Self::AsHull
        } else if has_any(&["col", "colonly"]) || UNREAL.iter().any(|it| name.starts_with(it)) {
            Self::AsTriangles
        } else {
            Self::Unsaid
        }
    }

    pub fn kind(self) -> PartKind {
        if self == Self::Unsaid { PartKind::Visible } else { PartKind::Collision }
    }
}

/// Godot's test, `_teststr` in its scene importer: the suffix follows `$` anywhere, or `-` or `_`
/// at the end. A copy's number is dropped first, with the characters that Godot turns into `_`.
fn has_suffix(name: &str, suffix: &str) -> bool {
    let is_numbering = |c: char| c.is_ascii_digit() || c <= ' ' || "_.:@/\"%".contains(c);
    let stem = name.trim_end_matches(is_numbering).strip_suffix(suffix);
    // Blender's OBJ export may add the mesh's name to the object's, as in `Wall-col_Cube`.
    let is_first_word = |rest: &str| rest.split(['.', '_', ' ']).next() == Some(suffix);
    stem.is_some_and(|stem| stem.ends_with(['-', '_', '.']))
        || name.split('$').skip(1).any(|rest| rest.starts_with(suffix))
        || name.split('-').skip(1).any(is_first_word)
}
