//! The section plane, which cuts away one side of the level to show its interior.

use glam::DVec3;
use serde::{Deserialize, Serialize};
use voxwing_runtime::geometry::Aabb;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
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

    /// Moves the plane, if need be, until all within `margin` metres of a point stays.
    pub fn reveal(&mut self, point: DVec3, margin: f64) {
        if self.hides(point + self.normal() * margin) {
            self.position = (point + self.normal() * margin)[self.axis];
        }
    }

    /// Whether it can be used: a section read from a file may hold anything.
    pub fn is_valid(&self) -> bool {
        self.axis < 3 && self.position.is_finite()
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn revealing_a_point_moves_the_plane_only_if_it_hides_it() {
        for (flipped, hidden, moved_to) in [(false, 7.0, 8.0), (true, -3.0, -4.0)] {
            let mut section = Section { enabled: true, position: 2.0, flipped, axis: 1 };
            section.reveal(DVec3::Y * (4.0 - hidden), 1.0);
            assert_eq!(section.position, 2.0);
            section.reveal(DVec3::Y * hidden, 1.0);
            assert_eq!(section.position, moved_to);
        }
    }
}
