//! What an entity's class and keys say: whether it exists in the game, and whether it blocks.
//!
//! Classes are matched whole. One that only resembles a passable class blocks.

use std::collections::{HashMap, HashSet};

use glam::{DAffine3, DMat3, DVec3};
use voxwing_runtime::geometry::rotation_from_degrees;

use super::syntax::Entity;

/// Not solid, or moves out of the way.
const PASSABLE: [&str; 14] = [
    "func_illusionary",
    "func_illusionary_visblocker",
    "func_detail_illusionary",
    "func_water",
    "func_ladder",
    "func_areaportal",
    "func_door",
    "func_door_secret",
    "func_door_rotating",
    "func_plat",
    "func_plat2",
    "func_platrot",
    "func_new_plat",
    "func_train",
];

/// What follows `trigger_` in the classes of id's games.
const TRIGGERS: [&str; 14] = [
    "once",
    "multiple",
    "push",
    "teleport",
    "hurt",
    "changelevel",
    "secret",
    "counter",
    "relay",
    "monsterjump",
    "setskill",
    "onlyregistered",
    "gravity",
    "always",
];

/// Beginnings of the classes of point entities that have no body, or one that moves or is taken.
const BODILESS: [&str; 27] = [
    "worldspawn",
    "func_group",
    "func_timer",
    "info_",
    "light",
    "item_",
    "weapon_",
    "ammo_",
    "holdable_",
    "key_",
    "team_",
    "monster_",
    "trigger_",
    "target_",
    "path_",
    "point_",
    "ambient_",
    "env_",
    "trap_",
    "shooter_",
    "event_",
    "air_bubbles",
    "misc_teleport",
    "misc_portal_",
    "misc_fireball",
    "misc_noisemaker",
    "_",
];

impl Entity<'_> {
    /// In lower case, as compilers match it.
    pub fn class(&self) -> String {
        self.get("classname").to_ascii_lowercase()
    }

    pub fn name(&self) -> String {
        match (self.get("_tb_name"), self.get("classname"), self.get("targetname")) {
            ("", "", _) => "entity".to_owned(),
            ("", class, "") => class.to_owned(),
            ("", class, target) => format!("{class} {target}"),
            (name, ..) => name.to_owned(),
        }
    }

    pub fn is_spawn(&self) -> bool {
        const CLASSES: [&str; 3] = ["info_player_", "info_teleport_destination", "monster_"];
        !self.get("origin").is_empty() && CLASSES.iter().any(|it| self.class().starts_with(it))
    }

    /// The file that a point entity draws or places, or "".
    pub fn model(&self) -> &str {
        const KEYS: [&str; 7] =
            ["model", "model2", "mdl", "_external_map", "file", "scene", "prefab"];
        KEYS.map(|key| self.get(key)).into_iter().find(|it| !it.is_empty()).unwrap_or("")
    }

    /// Whether it may block with a body that is not in the map.
    pub fn may_be_a_prop(&self) -> bool {
        let class = self.class();
        let is_bodiless = BODILESS.iter().any(|start| class.starts_with(start));
        let moves = ["monster_", "item_", "weapon_"].iter().any(|start| class.starts_with(start));
        // A number after `*` is one of the map's own entities.
        let has_model = !self.model().is_empty() && !self.model().starts_with('*');
        self.is_point() && if has_model { !moves } else { !is_bodiless && !class.is_empty() }
    }

    pub fn is_point(&self) -> bool {
        self.brushes.is_empty() && self.patches.is_empty()
    }

    /// Whether, as one of `class`, it is no lasting obstacle: it is not solid, it moves out of the
    /// way, or a single-player game leaves it out.
    pub fn is_passable(&self, class: &str, is_textured_as_trigger: bool) -> bool {
        // A trigger with health is solid, so that it can be shot.
        let is_trigger = class.strip_prefix("trigger_").is_some_and(|kind| {
            (TRIGGERS.contains(&kind) || is_textured_as_trigger) && self.numbers("health")[0] <= 0.0
        });
        PASSABLE.contains(&class)
            || is_trigger
            || (!is_compiled_into_world(class) && self.is_deathmatch_only())
    }

    pub fn is_deathmatch_only(&self) -> bool {
        /// "Not on easy", "not on normal" and "not on hard" together.
        const DEATHMATCH_ONLY: u32 = 256 | 512 | 1024;
        self.flags() & DEATHMATCH_ONLY == DEATHMATCH_ONLY
    }

    pub fn flags(&self) -> u32 {
        self.get("spawnflags").parse().unwrap_or(0)
    }

    /// Where a `misc_external_map` puts its map: scaled, turned by pitch, yaw and roll, and moved.
    /// This follows `ProcessExternalMapEntity` in ericw-tools.
    pub fn external_place(&self) -> DAffine3 {
        let mut angles = self.numbers("_external_map_angles");
        if angles == DVec3::ZERO {
            angles.y = self.numbers("_external_map_angle").x;
        }
        let [pitch, yaw, roll] = angles.to_array();
        let about = |axis: DVec3, degrees| DMat3::from_quat(rotation_from_degrees(axis * degrees));
        let turn = about(DVec3::Z, yaw) * about(DVec3::Y, pitch) * about(DVec3::X, roll);
        let scale = match self.numbers("_external_map_scale") {
            each if self.get("_external_map_scale").split_whitespace().count() >= 3 => each,
            DVec3 { x: 0.0, .. } => DVec3::ONE,
            DVec3 { x, .. } => DVec3::splat(x),
        };
        DAffine3::from_mat3_translation(turn * DMat3::from_diagonal(scale), self.numbers("origin"))
    }

    /// Up to three numbers. As in the compilers, what is missing or no number is 0.
    pub fn numbers(&self, key: &str) -> DVec3 {
        let mut numbers = self.get(key).split_whitespace().map(|word| word.parse().unwrap_or(0.0));
        DVec3::from([0; 3].map(|_| numbers.next().unwrap_or(0.0)))
    }
}

pub fn is_compiled_into_world(class: &str) -> bool {
    matches!(class, "worldspawn" | "func_group") || class.starts_with("func_detail")
}

/// A TrenchBroom layer or group. The two kinds may share an id.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Holder<'a> {
    DefaultLayer,
    Layer(&'a str),
    Group(&'a str),
}

impl<'a> Holder<'a> {
    /// The holder that an entity stands for, if any.
    fn made_by(entity: &Entity<'a>) -> Option<Self> {
        match entity.get("_tb_type") {
            _ if entity.class() == "worldspawn" => Some(Self::DefaultLayer),
            "_tb_group" => Some(Self::Group(entity.get("_tb_id"))),
            "_tb_layer" => Some(Self::Layer(entity.get("_tb_id"))),
            _ => is_omitted_layer(entity).then(|| Self::Layer(entity.get("_tb_id"))),
        }
    }

    /// The holder that an entity is in. A layer is in itself.
    fn around(entity: &Entity<'a>) -> Self {
        match (Self::made_by(entity), entity.get("_tb_group"), entity.get("_tb_layer")) {
            (Some(layer @ (Self::DefaultLayer | Self::Layer(_))), ..) => layer,
            (_, "", "") => Self::DefaultLayer,
            (_, "", layer) => Self::Layer(layer),
            (_, group, _) => Self::Group(group),
        }
    }
}

fn is_omitted_layer(entity: &Entity) -> bool {
    entity.get("_tb_layer_omit_from_export") == "1" && entity.get("_tb_type") != "_tb_group"
}

/// Drops all that lies in a TrenchBroom layer marked "omit from export", through any groups.
pub fn drop_omitted_layers(entities: &mut Vec<Entity>) {
    let mut groups_in: HashMap<Holder, Vec<Holder>> = HashMap::new();
    for entity in entities.iter() {
        if let Some(group @ Holder::Group(_)) = Holder::made_by(entity) {
            groups_in.entry(Holder::around(entity)).or_default().push(group);
        }
    }
    let layers = entities.iter().filter(|entity| is_omitted_layer(entity));
    let (mut pending, mut omitted): (Vec<_>, _) =
        (layers.map(Holder::around).collect(), HashSet::new());
    while let Some(holder) = pending.pop() {
        omitted.insert(holder);
        pending.extend(groups_in.remove(&holder).unwrap_or_default());
    }
    entities.retain(|entity| !omitted.contains(&Holder::around(entity)));
}
