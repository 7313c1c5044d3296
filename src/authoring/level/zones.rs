//! Zones and seeds: the rules that say which of the free space may be flown.

use std::ops::RangeInclusive;

use glam::DVec3;
use serde::{Deserialize, Serialize};
use voxwing_runtime::Effect;
use voxwing_runtime::geometry::{Aabb, Transform, rotation_from_degrees};

use super::Comments;
use super::numbers::{any, is_default, positive};
use super::written::effect;

/// What a metre in a zone may count as.
pub const COSTS: RangeInclusive<f64> = 0.01..=1000.0;

/// A box in which flight is forbidden, costs more, or can be shut off by the game.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Zone {
    pub name: String,
    #[serde(default, skip_serializing_if = "is_default", with = "any")]
    pub center: DVec3,
    #[serde(with = "positive")]
    pub size: DVec3,
    /// Degrees.
    #[serde(default, skip_serializing_if = "is_default", with = "any")]
    pub rotation: DVec3,
    /// Written even at its default: it is what the zone is for.
    #[serde(default = "effect::no_fly", with = "effect")]
    pub effect: Effect,
    /// The agents that must heed it; `None` means all.
    #[serde(default, skip_serializing_if = "is_default")]
    pub agents: Option<Vec<String>>,
    #[serde(skip)]
    pub comments: Comments,
}

impl Zone {
    /// An unrotated zone.
    pub fn new(name: impl Into<String>, center: DVec3, size: DVec3, effect: Effect) -> Self {
        let (rotation, comments) = (DVec3::ZERO, Comments::default());
        Self { name: name.into(), center, size, rotation, effect, agents: None, comments }
    }

    /// Carries the unit cube about the origin onto the zone.
    pub fn transform(&self) -> Transform {
        let rotation = rotation_from_degrees(self.rotation);
        Transform { position: self.center, rotation, scale: self.size }
    }

    /// The world box around the zone.
    pub fn bounds(&self) -> Aabb {
        Aabb::new(DVec3::splat(-0.5), DVec3::splat(0.5)).transformed(&self.transform().affine())
    }

    /// Whether it is open, if it is a gate.
    pub fn gate(&self) -> Option<bool> {
        match self.effect {
            Effect::Gate { open } => Some(open),
            _ => None,
        }
    }

    pub fn to_runtime(&self) -> voxwing_runtime::Zone {
        voxwing_runtime::Zone {
            name: self.name.clone(),
            center: self.center,
            size: self.size,
            rotation: rotation_from_degrees(self.rotation),
            effect: self.effect,
        }
    }
}

/// A point in the space that matters. A level with seeds keeps only what can be reached from one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Seed {
    pub name: String,
    #[serde(default, skip_serializing_if = "is_default", with = "any")]
    pub position: DVec3,
    #[serde(skip)]
    pub comments: Comments,
}

impl Seed {
    pub fn new(name: impl Into<String>, position: DVec3) -> Self {
        Self { name: name.into(), position, comments: Comments::default() }
    }
}
