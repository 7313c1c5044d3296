//! The few values that a level file arranges otherwise than the program does.

use std::path::PathBuf;

use glam::DVec3;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::mistakes::refusal;
use super::numbers::{Number, any, is_default, not_negative, positive};
use super::{
    COSTS, DEFAULT_LAYERS, MAX_LAYERS, MOST_STEPS, MeshSpec, Resolution, ShapeSpec, VERSION,
    Version,
};
use crate::files::error::quoted;
use crate::import::{ImportOptions, Preset, UpAxis};

impl Serialize for Version {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        VERSION.serialize(to)
    }
}

impl<'de> Deserialize<'de> for Version {
    fn deserialize<D: Deserializer<'de>>(reader: D) -> Result<Self, D::Error> {
        let Number(stated) = Number::deserialize(reader)?;
        if stated == f64::from(VERSION) {
            return Ok(Self);
        }
        Err(if stated > f64::from(VERSION) {
            let cause =
                format!("the level has version {stated}, newer than this Voxwing's {VERSION}");
            refusal(&cause, "Update Voxwing to open it")
        } else {
            let remedy = format!("Write `version: {VERSION}`");
            refusal(&format!("there is no version {stated}"), &remedy)
        })
    }
}

/// A volume, whose resolution is one of two fields.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Volume {
    name: String,
    #[serde(default, skip_serializing_if = "is_default", with = "any")]
    center: DVec3,
    #[serde(with = "positive")]
    size: DVec3,
    #[serde(default, skip_serializing_if = "is_default", with = "any")]
    rotation: DVec3,
    #[serde(default, skip_serializing_if = "is_default", deserialize_with = "layers")]
    layers: Option<u8>,
    #[serde(default, skip_serializing_if = "is_default", with = "positive")]
    voxel_size: Option<f64>,
}

fn layers<'de, D: Deserializer<'de>>(reader: D) -> Result<Option<u8>, D::Error> {
    let Some(Number(count)) = Option::deserialize(reader)? else { return Ok(None) };
    (0..=MAX_LAYERS).find(|&layers| f64::from(layers) == count).map(Some).ok_or_else(|| {
        let remedy = format!("Give a whole number from 0 to {MAX_LAYERS}");
        refusal(&format!("a volume cannot have {count} layers"), &remedy)
    })
}

impl Serialize for super::Volume {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let (layers, voxel_size) = match self.resolution {
            Resolution::Layers(layers) => ((layers != DEFAULT_LAYERS).then_some(layers), None),
            Resolution::VoxelSize(size) => (None, Some(size)),
        };
        let Self { center, size, rotation, .. } = *self;
        Volume { name: self.name.clone(), center, size, rotation, layers, voxel_size }.serialize(to)
    }
}

impl<'de> Deserialize<'de> for super::Volume {
    fn deserialize<D: Deserializer<'de>>(reader: D) -> Result<Self, D::Error> {
        let written = Volume::deserialize(reader)?;
        let resolution = match (written.layers, written.voxel_size) {
            (layers, None) => Resolution::Layers(layers.unwrap_or(DEFAULT_LAYERS)),
            (None, Some(size)) => Resolution::VoxelSize(size),
            (Some(_), Some(_)) => {
                let cause = "a volume has both `layers` and `voxel_size`";
                return Err(refusal(cause, "Keep one: each decides the other"));
            }
        };
        let unrotated = Self::new(written.name, written.center, written.size);
        Ok(Self { rotation: written.rotation, resolution, ..unrotated })
    }
}

/// A shape, with a mesh's options beside its path.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) enum Shape {
    Box {
        #[serde(with = "not_negative")]
        size: DVec3,
    },
    Sphere {
        #[serde(with = "not_negative")]
        radius: f64,
    },
    Capsule {
        #[serde(with = "not_negative")]
        radius: f64,
        #[serde(with = "not_negative")]
        height: f64,
    },
    Cylinder {
        #[serde(with = "positive")]
        radius: f64,
        #[serde(with = "positive")]
        height: f64,
    },
    Ramp {
        #[serde(with = "positive")]
        size: DVec3,
    },
    Stairs {
        #[serde(with = "positive")]
        size: DVec3,
        #[serde(default, skip_serializing_if = "is_default", deserialize_with = "steps")]
        steps: Option<u32>,
    },
    Hull {
        #[serde(serialize_with = "any::serialize", deserialize_with = "hull_points")]
        points: Vec<DVec3>,
    },
    Mesh {
        #[serde(deserialize_with = "path")]
        path: PathBuf,
        #[serde(default, skip_serializing_if = "is_default")]
        preset: Option<Preset>,
        #[serde(default, skip_serializing_if = "is_default")]
        up: Option<UpAxis>,
        #[serde(default, skip_serializing_if = "is_default", with = "positive")]
        unit: Option<f64>,
        #[serde(default, skip_serializing_if = "is_default")]
        only: Vec<String>,
        #[serde(default, skip_serializing_if = "is_default")]
        leave_out: Vec<String>,
        #[serde(default, skip_serializing_if = "is_default")]
        collision_only: bool,
    },
    Heightmap {
        #[serde(deserialize_with = "path")]
        path: PathBuf,
        #[serde(with = "positive")]
        size: DVec3,
    },
}

impl From<Shape> for ShapeSpec {
    fn from(shape: Shape) -> Self {
        match shape {
            Shape::Box { size } => Self::Box { size },
            Shape::Sphere { radius } => Self::Sphere { radius },
            Shape::Capsule { radius, height } => Self::Capsule { radius, height },
            Shape::Cylinder { radius, height } => Self::Cylinder { radius, height },
            Shape::Ramp { size } => Self::Ramp { size },
            Shape::Stairs { size, steps } => Self::Stairs { size, steps },
            Shape::Hull { points } => Self::Hull { points },
            Shape::Heightmap { path, size } => Self::Heightmap { path, size },
            Shape::Mesh { path, preset, up, unit, only, leave_out, collision_only } => {
                let options =
                    ImportOptions { preset, up, unit, only, leave_out, collision_only, size: None };
                Self::Mesh(MeshSpec { path, options })
            }
        }
    }
}

impl From<ShapeSpec> for Shape {
    fn from(shape: ShapeSpec) -> Self {
        match shape {
            ShapeSpec::Box { size } => Self::Box { size },
            ShapeSpec::Sphere { radius } => Self::Sphere { radius },
            ShapeSpec::Capsule { radius, height } => Self::Capsule { radius, height },
            ShapeSpec::Cylinder { radius, height } => Self::Cylinder { radius, height },
            ShapeSpec::Ramp { size } => Self::Ramp { size },
            ShapeSpec::Stairs { size, steps } => Self::Stairs { size, steps },
            ShapeSpec::Hull { points } => Self::Hull { points },
            ShapeSpec::Heightmap { path, size } => Self::Heightmap { path, size },
            ShapeSpec::Mesh(MeshSpec { path, options }) => {
                let ImportOptions { preset, up, unit, only, leave_out, collision_only, size: _ } =
                    options;
                Self::Mesh { path, preset, up, unit, only, leave_out, collision_only }
            }
        }
    }
}

fn steps<'de, D: Deserializer<'de>>(reader: D) -> Result<Option<u32>, D::Error> {
    let Some(Number(count)) = Option::deserialize(reader)? else { return Ok(None) };
    (1..=MOST_STEPS).find(|&steps| f64::from(steps) == count).map(Some).ok_or_else(|| {
        let remedy = format!("Give a whole number from 1 to {MOST_STEPS}");
        refusal(&format!("stairs cannot have {count} steps"), &remedy)
    })
}

fn hull_points<'de, D: Deserializer<'de>>(reader: D) -> Result<Vec<DVec3>, D::Error> {
    let points: Vec<DVec3> = any::deserialize(reader)?;
    if points.len() < 4 {
        let cause = format!("a hull needs at least 4 points, and this has {}", points.len());
        return Err(refusal(&cause, "Add points, not all in one plane"));
    }
    Ok(points)
}

fn path<'de, D: Deserializer<'de>>(reader: D) -> Result<PathBuf, D::Error> {
    let path = String::deserialize(reader)?;
    if path.is_empty() || path.contains(char::is_control) {
        let cause = format!("{} is not a path", quoted(&path));
        return Err(refusal(&cause, "Write it like \"meshes/rock.glb\""));
    }
    Ok(path.into())
}

/// Text, for which `None` is the same as none.
pub(super) fn text_or_none<'de, D: Deserializer<'de>>(reader: D) -> Result<String, D::Error> {
    Option::deserialize(reader).map(Option::unwrap_or_default)
}

/// `"#c8b090"`.
pub(super) mod color {
    use super::*;

    pub fn serialize<S: Serializer>(color: &Option<[u8; 3]>, to: S) -> Result<S::Ok, S::Error> {
        color.map(|[red, green, blue]| format!("#{red:02x}{green:02x}{blue:02x}")).serialize(to)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(reader: D) -> Result<Option<[u8; 3]>, D::Error> {
        let Some(written) = Option::<String>::deserialize(reader)? else { return Ok(None) };
        let digits = written.strip_prefix('#').unwrap_or(&written);
        let is_hex = digits.len() == 6 && digits.bytes().all(|byte| byte.is_ascii_hexdigit());
        match u32::from_str_radix(digits, 16).map(u32::to_be_bytes) {
            Ok([_, red, green, blue]) if is_hex => Ok(Some([red, green, blue])),
            _ => {
                let cause = format!("{} is not a colour", quoted(&written));
                Err(refusal(&cause, "Write it like \"#c8b090\""))
            }
        }
    }
}

/// A zone's effect, which is the runtime's type, and the runtime does without serde.
pub(super) mod effect {
    use super::*;
    use crate::level;

    #[derive(Serialize, Deserialize)]
    #[serde(deny_unknown_fields)]
    enum Effect {
        NoFly,
        Cost(Number),
        Gate {
            #[serde(default = "open")]
            open: bool,
        },
    }

    fn open() -> bool {
        true
    }

    pub fn no_fly() -> level::Effect {
        level::Effect::NoFly
    }

    pub fn serialize<S: Serializer>(effect: &level::Effect, to: S) -> Result<S::Ok, S::Error> {
        match *effect {
            level::Effect::Cost(factor) => Effect::Cost(Number(factor)),
            level::Effect::Gate { open } => Effect::Gate { open },
            _ => Effect::NoFly,
        }
        .serialize(to)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(reader: D) -> Result<level::Effect, D::Error> {
        match Effect::deserialize(reader)? {
            Effect::NoFly => Ok(level::Effect::NoFly),
            Effect::Gate { open } => Ok(level::Effect::Gate { open }),
            Effect::Cost(Number(factor)) if COSTS.contains(&factor) => {
                Ok(level::Effect::Cost(factor))
            }
            Effect::Cost(Number(factor)) => {
                let (least, most) = COSTS.into_inner();
                let remedy = format!("Give a factor from {least} to {most}, or use `NoFly`");
                Err(refusal(&format!("a zone cannot cost {factor}"), &remedy))
            }
        }
    }
}
