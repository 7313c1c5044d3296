//! Line segments, and a few directions.

use glam::DVec3;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Segment {
    pub from: DVec3,
    pub to: DVec3,
}

impl Segment {
    pub fn span(&self) -> DVec3 {
        self.to - self.from
    }

    pub fn closest_point(&self, point: DVec3) -> DVec3 {
        self.from + self.span() * share(self.span(), point - self.from)
    }

    pub fn distance(&self, point: DVec3) -> f64 {
        self.closest_point(point).distance(point)
    }

    /// The point of each that is nearest the other: that of the two whole lines, clamped to one
    /// segment and then the other (Ericson, "Real-Time Collision Detection", 5.1.9).
    pub fn closest_points(&self, other: &Self) -> [DVec3; 2] {
        let across = self.span().cross(other.span());
        let along = match across.length_squared() {
            0.0 => 0.0,
            square => (other.from - self.from).cross(other.span()).dot(across) / square,
        };
        let theirs = other.closest_point(self.from + self.span() * along.clamp(0.0, 1.0));
        let ours = self.closest_point(theirs);
        [ours, other.closest_point(ours)]
    }
}

/// How far along `span` an offset lies, from 0 to 1.
fn share(span: DVec3, offset: DVec3) -> f64 {
    match span.length_squared() {
        0.0 => 0.0,
        square => (offset.dot(span) / square).clamp(0.0, 1.0),
    }
}

/// The unit vector to the right of a heading. Opposite headings have opposite rights, even
/// straight up and down, so two that meet and both keep right will pass.
pub(super) fn right_of(heading: DVec3) -> DVec3 {
    let level = heading.cross(DVec3::Y).try_normalize();
    level.unwrap_or_else(|| heading.cross(DVec3::Z).normalize_or(DVec3::X))
}

/// Eight unit vectors round a unit axis, from `first` to its opposite.
pub(super) fn ring(axis: DVec3, first: DVec3) -> [DVec3; 8] {
    let side = axis.cross(first);
    let [fore, aft] = [side + first, side - first].map(|it| it * std::f64::consts::FRAC_1_SQRT_2);
    [first, fore, -aft, side, -side, aft, -fore, -first]
}
