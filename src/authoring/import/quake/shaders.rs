//! Quake 3's shaders, as far as they say what is solid.
//!
//! Like q3map, this reads the scripts that the game folder's `scripts/shaderlist.txt` names. The
//! stock ones are packed away in most installations, so their names are known here.

use std::collections::HashMap;
use std::path::Path;

use super::contents::Contents;
use crate::files::{paths, text};
use crate::import::Fetch;

/// The most scripts that are read, far above any real list.
const MOST_SCRIPTS: usize = 4096;

/// By lower-case name, without `textures/`.
#[derive(Default)]
pub struct Shaders(HashMap<String, Contents>);

impl Shaders {
    /// A script that cannot be read leaves its shaders solid, which is the safe mistake.
    pub fn beside(map: &Path, fetch: Fetch) -> Self {
        let is_maps = |it: &&Path| it.file_name().is_some_and(|it| it.eq_ignore_ascii_case("maps"));
        let game = map.ancestors().find(is_maps).unwrap_or(map).parent().unwrap_or(Path::new(""));
        let mut read = |name: &str| {
            let bytes = fetch(&paths::resolve(&game.join("scripts"), name)).unwrap_or_default();
            text::decode_leniently(&bytes).to_ascii_lowercase()
        };
        let mut shaders = Self::default();
        for script in words(&read("shaderlist.txt")).take(MOST_SCRIPTS) {
            shaders.add_script(&read(&format!("{script}.shader")));
        }
        shaders
    }

    /// A script is a list of `name { parameters { stage } ... }`. A name's first shader counts.
    fn add_script(&mut self, script: &str) {
        let (mut depth, mut name, mut parameters) = (0_usize, "", Vec::new());
        let mut words = words(script);
        while let Some(word) = words.next() {
            match (word, depth) {
                ("{", _) => depth += 1,
                ("}", 1) => {
                    let contents = by_parameters(&std::mem::take(&mut parameters));
                    self.0.entry(name.trim_start_matches("textures/").into()).or_insert(contents);
                    depth = 0;
                }
                ("}", _) => depth = depth.saturating_sub(1),
                ("surfaceparm", 1) => parameters.extend(words.next()),
                (_, 0) => name = word,
                _ => {}
            }
        }
    }

    pub fn contents_of(&self, shader: &str) -> Contents {
        let shader = shader.trim_start_matches("textures/");
        self.0.get(shader).copied().unwrap_or_else(|| stock(shader))
    }

    /// Whether a shader lies among the liquids, and blocks only for want of its script.
    pub fn is_doubtful(&self, shader: &str) -> bool {
        let shader = shader.to_ascii_lowercase();
        shader.starts_with("liquids/")
            && !self.0.contains_key(&shader)
            && stock(&shader) == Contents::Solid
    }
}

fn words(script: &str) -> impl Iterator<Item = &str> {
    script.lines().flat_map(|line| line.split("//").next().unwrap_or("").split_whitespace())
}

fn by_parameters(parameters: &[&str]) -> Contents {
    const NOT_SOLID: [&str; 7] =
        ["nonsolid", "fog", "nodrop", "origin", "areaportal", "clusterportal", "donotenter"];
    let has = |names: &[&str]| names.iter().any(|name| parameters.contains(name));
    if has(&["playerclip", "monsterclip", "botclip"]) {
        Contents::Clip
    } else if has(&["water", "slime", "lava"]) {
        Contents::Liquid
    } else if has(&NOT_SOLID) {
        if has(&["nodraw"]) { Contents::Nothing } else { Contents::Mist }
    } else if has(&["sky"]) {
        Contents::Sky
    } else if has(&["nodraw"]) {
        Contents::Clip
    } else {
        Contents::Solid
    }
}

fn stock(shader: &str) -> Contents {
    let (folder, name) = shader.rsplit_once('/').unwrap_or(("", shader));
    // Variants add a number, as in `lavahell_750`.
    let family =
        name.split(|c: char| c.is_ascii_digit()).next().unwrap_or("").trim_end_matches('_');
    match (folder, name, family) {
        ("common", "hint", _) => Contents::Hint,
        ("common", "trigger", _) => Contents::Trigger,
        ("common", "watercaulk" | "slimecaulk" | "lavacaulk", _) => Contents::Liquid,
        (
            "common",
            "skip" | "hintskip" | "origin" | "nodraw" | "nodrawnonsolid" | "nodrop" | "areaportal"
            | "clusterportal" | "antiportal" | "donotenter" | "lightgrid",
            _,
        ) => Contents::Nothing,
        ("common", "caulk" | "slick" | "cushion" | "invisible", _) => Contents::Clip,
        ("common", ..) if name.contains("clip") => Contents::Clip,
        (
            "liquids",
            _,
            "water" | "clear_calm" | "clear_ripple" | "calm_pool" | "calm_poollight"
            | "ripplewater" | "flatripplewater" | "slime" | "lava" | "lavahell" | "flatlavahell"
            | "protolava",
        ) => Contents::Liquid,
        _ if folder == "skies" || name.starts_with("sky") => Contents::Sky,
        _ => Contents::Solid,
    }
}
