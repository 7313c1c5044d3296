//! What a bake takes.

use glam::{DQuat, DVec3};

use crate::geometry::Collider;

/// Something that flies.
#[derive(Clone, Debug, PartialEq)]
pub struct Agent {
    pub name: String,
    pub radius: f64,
}

/// How finely a volume is divided.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Resolution {
    Layers(u8),
    VoxelSize(f64),
}

/// A box in which agents may fly.
#[derive(Clone, Debug, PartialEq)]
pub struct Volume {
    pub name: String,
    pub center: DVec3,
    pub size: DVec3,
    pub rotation: DQuat,
    pub resolution: Resolution,
}

/// Something to fly round.
#[derive(Clone, Debug, PartialEq)]
pub struct Obstacle {
    pub collider: Collider,
    pub solid: bool,
}
