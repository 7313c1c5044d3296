//! The program that wrote a file, and whether the chosen axes and units suit it.
//!
//! The Unity and Unreal presets are for those engines' raw coordinates. Their exporters have
//! already made the file Y up and right-handed, so the preset would convert it a second time.

use glam::DMat3;

use super::{Format, ImportOptions, Model, Preset};
use crate::FileError;

/// An engine that a file came from, or is meant for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exporter {
    Unity,
    Unreal,
    Godot,
}

/// Unreal's OBJ exporter turns the axes, and leaves the centimetres.
const UNREAL_OBJ_UNIT: f64 = 0.01;

impl Exporter {
    /// By a glTF file's generator, an FBX's application, or the comment that heads an OBJ.
    pub(super) fn named_in(signature: &str) -> Option<Self> {
        let signature = signature.to_lowercase();
        signature.split(|c: char| !c.is_alphabetic()).find_map(|word| match word {
            "unity" | "unitygltf" | "unigltf" | "gltfast" | "probuilder" => Some(Self::Unity),
            "unreal" | "unrealed" | "unrealengine" => Some(Self::Unreal),
            "godot" => Some(Self::Godot),
            _ => None,
        })
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::Unity => "Unity",
            Self::Unreal => "Unreal",
            Self::Godot => "Godot",
        }
    }
}

impl Model {
    pub fn exporter(&self) -> Option<Exporter> {
        self.exporter
    }

    /// The options that line the file up with its engine.
    pub fn proposed_options(&self) -> ImportOptions {
        let mut options = ImportOptions::default();
        match (self.format, self.exporter) {
            (Format::Obj, Some(Exporter::Unreal)) => options.unit = Some(UNREAL_OBJ_UNIT),
            (Format::QuakeMap, Some(Exporter::Godot)) => options.preset = Some(Preset::FuncGodot),
            _ => {}
        }
        options
    }

    /// Why `options` may leave the model out of line with its engine.
    pub fn misalignment(&self, options: &ImportOptions) -> Option<FileError> {
        let (format, preset) = (self.format, options.preset_for(self.format));
        let (unit, proposed) = (options.unit_for(format), self.proposed_options());
        if format == Format::QuakeMap {
            return (proposed.preset.is_some() && preset == Preset::Quake).then(|| {
                FileError::new(
                    "Godot loads this map, and func_godot turns it a quarter from where the Quake preset does",
                    "Choose the FuncGodot preset",
                )
            });
        }
        let effect = match options.to_metres(format) {
            matrix if matrix.determinant() < 0.0 => Some("mirrors"),
            matrix if matrix != DMat3::IDENTITY * unit => Some("turns"),
            _ => None,
        };
        let converter = match (format, self.exporter) {
            (Format::Fbx, _) => Some("an FBX states its own axes, and is read".to_owned()),
            (_, Some(engine)) => Some(format!("{}'s exporter has already made it", engine.label())),
            // Blender may write a glTF with Z up, but nothing should write one left-handed.
            (Format::Gltf, None) if preset.is_left_handed() => Some("glTF is already".to_owned()),
            _ => None,
        };
        // A designer who only changes the up axis has looked at the model.
        if let Some((effect, converter)) = effect.zip(converter).filter(|_| preset != Preset::Gltf)
        {
            let (name, unit) =
                (preset.name(), proposed.unit.map_or("", |_| ", with a unit of 0.01"));
            return Some(FileError::new(
                format!("the {name} preset {effect} the model: {converter} Y up and right-handed"),
                format!("Choose the Gltf preset{unit}"),
            ));
        }
        (proposed.unit.is_some() && unit == 1.0).then(|| {
            let cause = "Unreal writes an OBJ in centimetres, and it is read as metres";
            FileError::new(cause, "Set its unit to 0.01")
        })
    }
}
