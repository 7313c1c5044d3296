//! Zones: boxes in which flight is forbidden, costs more, or can be shut off while a game runs.
//!
//! A zone changes no voxel. It cuts the search cells along its faces ([`stencil`]), so that each
//! cell is wholly in it or wholly out, and straight lines are tested against the box itself.

mod stencil;

use glam::{DQuat, DVec3};

pub(crate) use stencil::Stencil;

use crate::geometry::Aabb;
use crate::svo::{is_valid_box, span_within};

/// What a [`Zone`] does to flight.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Effect {
    /// No part of an agent may enter.
    NoFly,
    /// Each metre flown inside counts as this many, from 0.01 to 1,000. Overlaps multiply.
    Cost(f64),
    /// A no-fly zone while it is shut. See [`Navigation::set_gate`](crate::Navigation::set_gate).
    Gate {
        /// Whether agents may pass.
        open: bool,
    },
}

impl Effect {
    pub(crate) fn is_valid(self) -> bool {
        !matches!(self, Self::Cost(factor) if !(0.01..=1e3).contains(&factor))
    }

    pub(crate) fn is_shut(self) -> bool {
        matches!(self, Self::NoFly | Self::Gate { open: false })
    }

    /// Whether it is shut, or could be.
    pub(crate) fn is_barrier(self) -> bool {
        !matches!(self, Self::Cost(_))
    }
}

/// A box with a rule for flight. It holds for every agent, unless the
/// [baker is told otherwise](crate::Baker::set_zone_agents).
#[derive(Clone, Debug, PartialEq)]
pub struct Zone {
    /// What the designer calls it.
    pub name: String,
    /// In metres.
    pub center: DVec3,
    /// In metres, along the zone's own axes.
    pub size: DVec3,
    /// About the centre.
    pub rotation: DQuat,
    /// What it does.
    pub effect: Effect,
}

impl Zone {
    /// The most zones that one bake may have.
    pub(crate) const MOST: usize = 4096;

    pub(crate) fn is_valid(&self) -> bool {
        self.effect.is_valid() && is_valid_box(self.center, self.size, self.rotation)
    }

    /// Where the centre of an agent of `radius` is under this zone's rule.
    pub(crate) fn for_agent(&self, radius: f64) -> ZoneBox {
        let margin = if self.effect.is_barrier() { radius } else { 0.0 };
        let (rotation, half) = (self.rotation.normalize(), self.size / 2.0 + margin);
        let corners = Aabb::new(-half, half).corners();
        let bounds = Aabb::from_points(corners.map(|corner| self.center + rotation * corner));
        ZoneBox { center: self.center, rotation, half, bounds, effect: self.effect }
    }
}

/// A zone as one agent meets it, in metres.
#[derive(Clone, Debug)]
pub(crate) struct ZoneBox {
    center: DVec3,
    rotation: DQuat,
    half: DVec3,
    pub bounds: Aabb,
    pub effect: Effect,
}

impl ZoneBox {
    /// The longest straight line in it.
    pub fn diameter(&self) -> f64 {
        2.0 * self.half.length()
    }

    /// The part of a segment that is in the box, as fractions of its length.
    pub fn span(&self, from: DVec3, to: DVec3) -> Option<[f64; 2]> {
        if !self.bounds.overlaps(&Aabb::new(from.min(to), from.max(to))) {
            return None;
        }
        let local = |point| self.rotation.conjugate() * (point - self.center);
        span_within(local(from), local(to), &Aabb::new(-self.half, self.half))
    }
}
