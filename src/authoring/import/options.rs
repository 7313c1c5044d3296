//! How to read a model: its axes, its units, and which of its parts count.

use std::hash::{Hash, Hasher};

use glam::{DMat3, DVec3};
use serde::{Deserialize, Serialize};

use super::{Format, Model, Part, PartKind};

/// The choices made when importing a file. The default takes the file as its format intends.
#[derive(Clone, Debug, Default)]
pub struct ImportOptions {
    /// `None` means the format's own: Quake for `.map`, else glTF.
    pub preset: Option<Preset>,
    /// Overrides the preset's up axis.
    pub up: Option<UpAxis>,
    /// Metres in one unit of the file; overrides the preset's.
    pub unit: Option<f64>,
    /// If any are named, these parts and no others.
    pub only: Vec<String>,
    /// Parts to drop.
    pub leave_out: Vec<String>,
    /// Use only the collision meshes, as named by Unreal's and Godot's conventions.
    pub collision_only: bool,
    /// For a bare heightmap, which takes no other option: the `size` that its object will have.
    pub size: Option<DVec3>,
}

impl ImportOptions {
    /// The preset in force for a file of this format.
    pub fn preset_for(&self, format: Format) -> Preset {
        self.preset.unwrap_or(if format == Format::QuakeMap { Preset::Quake } else { Preset::Gltf })
    }

    /// The file's axis that points up.
    pub fn up_for(&self, format: Format) -> UpAxis {
        self.up.unwrap_or(self.preset_for(format).up())
    }

    /// Metres in one unit of the file.
    pub fn unit_for(&self, format: Format) -> f64 {
        self.unit.unwrap_or(self.preset_for(format).unit())
    }

    /// Takes a preset's axes and unit. Like the other setters it leaves a default unstated, so that
    /// a level's file says only what matters.
    pub fn set_preset(&mut self, format: Format, preset: Preset) {
        (self.preset, self.up, self.unit) = (None, None, None);
        self.preset = (preset != self.preset_for(format)).then_some(preset);
    }

    pub fn set_up(&mut self, format: Format, up: UpAxis) {
        self.up = (up != self.preset_for(format).up()).then_some(up);
    }

    pub fn set_unit(&mut self, format: Format, unit: f64) {
        self.unit = (unit != self.preset_for(format).unit()).then_some(unit);
    }

    /// Carries the file's coordinates to metres, Y up, right-handed.
    pub fn to_metres(&self, format: Format) -> DMat3 {
        let (x, y, z) = (DVec3::X, DVec3::Y, DVec3::Z);
        let preset = self.preset_for(format);
        let axes = match (self.up_for(format), preset.is_left_handed()) {
            (UpAxis::Z, _) if preset == Preset::FuncGodot => DMat3::from_cols(z, x, y),
            (UpAxis::Y, false) => DMat3::IDENTITY,
            (UpAxis::Y, true) => DMat3::from_cols(-x, y, z),
            (UpAxis::Z, false) => DMat3::from_cols(x, -z, y),
            (UpAxis::Z, true) => DMat3::from_cols(x, z, y),
        };
        axes * self.unit_for(format)
    }

    /// Whether `part` belongs to the imported shape.
    pub fn includes(&self, part: &Part) -> bool {
        !self.leave_out.contains(&part.name) && self.offers(part)
    }

    /// Whether `part` would belong, were nothing left out.
    pub(crate) fn offers(&self, part: &Part) -> bool {
        if !self.only.is_empty() {
            self.only.contains(&part.name)
        } else if self.collision_only {
            part.kind.is_for_collision()
        } else {
            part.kind != PartKind::Passable
        }
    }

    /// Takes `part` of `model` in, or leaves it out.
    pub fn set_included(&mut self, model: &Model, part: &Part, included: bool) {
        self.leave_out.retain(|name| *name != part.name);
        match (included, self.offers(part)) {
            (false, true) => self.leave_out.push(part.name.clone()),
            (true, false) => {
                let chosen = model.chosen(self).into_iter().chain([part]);
                self.only = chosen.map(|part| part.name.clone()).collect();
                self.leave_out.clear();
            }
            _ => {}
        }
    }

    /// Every field, with the unit as bits so that options can be the key of a cache.
    fn key(&self) -> impl Eq + Hash + '_ {
        let unit = self.unit.map(f64::to_bits);
        let size = self.size.map(|size| size.to_array().map(f64::to_bits));
        (self.preset, self.up, unit, &self.only, &self.leave_out, self.collision_only, size)
    }
}

impl PartialEq for ImportOptions {
    fn eq(&self, other: &Self) -> bool {
        self.key() == other.key()
    }
}

impl Eq for ImportOptions {}

impl Hash for ImportOptions {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.key().hash(state);
    }
}

/// The axes and units of the numbers in a file. Unity and Unreal mean those engines' raw
/// coordinates, which their exporters do not write.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Preset {
    Gltf,
    Blender,
    Unity,
    Unreal,
    Quake,
    /// A map as Godot's func_godot loads it, a quarter turn from Quake.
    FuncGodot,
}

impl Preset {
    pub const ALL: [Self; 6] =
        [Self::Gltf, Self::Blender, Self::Unity, Self::Unreal, Self::Quake, Self::FuncGodot];

    /// The name in a level file.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Gltf => "Gltf",
            Self::Blender => "Blender",
            Self::Unity => "Unity",
            Self::Unreal => "Unreal",
            Self::Quake => "Quake",
            Self::FuncGodot => "FuncGodot",
        }
    }

    /// The name for people.
    pub fn label(self) -> &'static str {
        match self {
            Self::Gltf => "glTF, as exported",
            Self::Blender => "Blender, Z up",
            Self::Unity => "Unity, raw coordinates",
            Self::Unreal => "Unreal, raw coordinates",
            Self::Quake => "Quake",
            Self::FuncGodot => "Quake, in func_godot",
        }
    }

    pub fn up(self) -> UpAxis {
        match self {
            Self::Gltf | Self::Unity => UpAxis::Y,
            Self::Blender | Self::Unreal | Self::Quake | Self::FuncGodot => UpAxis::Z,
        }
    }

    /// Metres in one unit.
    pub fn unit(self) -> f64 {
        match self {
            Self::Gltf | Self::Blender | Self::Unity => 1.0,
            Self::Unreal => 0.01,
            Self::Quake | Self::FuncGodot => 1.0 / 32.0,
        }
    }

    pub fn is_left_handed(self) -> bool {
        matches!(self, Self::Unity | Self::Unreal)
    }
}

/// The axis of a file that points up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum UpAxis {
    Y,
    Z,
}
