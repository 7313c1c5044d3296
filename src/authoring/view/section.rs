//! The section plane, which cuts away one side of the level to show its interior.

use glam::DVec3;
use voxwing_runtime::geometry::Aabb;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Section {
    pub enabled: bool,
    /// The axis that the plane lies across: 0 for X, 1 for Y, 2 for Z.
    pub axis: usize,
    /// Where the plane meets that axis, in metres.
    pub position: f64,
    /// Cuts away the low side in place of the high one.
    pub flipped: bool,
}

impl Default for Section {
    fn default() -> Self {
        Self { enabled: false, axis: 1, position: 0.0, flipped: false }
    }
}

impl Section {
    /// Switches the plane, and brings it to the middle of `bounds` if it would cut next to nothing.
    pub fn toggle(&mut self, bounds: &Aabb) {
        self.enabled = !self.enabled;
        let (middle, size) = (bounds.center()[self.axis], bounds.size()[self.axis]);
        // Where it starts, at the height of the floor, it would cut everything away.
        let is_unset = self.position == Self::default().position;
        if middle.is_finite() && (is_unset || (self.position - middle).abs() > 0.4 * size) {
            self.position = middle;
        }
    }

    /// Points into the side that is cut away.
    pub fn normal(&self) -> DVec3 {
        DVec3::AXES[self.axis] * if self.flipped { -1.0 } else { 1.0 }
    }

    /// Metres from the plane into the side that is cut away; negative on the side that stays.
    pub fn signed_distance(&self, point: DVec3) -> f64 {
        (point[self.axis] - self.position) * self.normal()[self.axis]
    }

    pub fn hides(&self, point: DVec3) -> bool {
        self.enabled && self.signed_distance(point) > 0.0
    }
}
