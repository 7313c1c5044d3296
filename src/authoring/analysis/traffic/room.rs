//! How much room a flier has at a point, by sounding the baked space with rays.

use std::f64::consts::PI;

use glam::DVec3;
use voxwing_runtime::Navigation;

/// How many level diameters are sounded.
const BEARINGS: usize = 8;
/// In radii: a wall that is farther than this does not narrow the way.
const RANGE: f64 = 10.0;

/// The cross-section of the free space at a point.
#[derive(Clone, Copy, Debug)]
pub(super) struct Room {
    pub center: DVec3,
    /// Unit vectors across it.
    pub across: [DVec3; 2],
    /// Its size along those, in metres, for the flier's whole body.
    pub size: [f64; 2],
}

/// The baked space, as one agent feels it.
pub(super) struct Sounder<'a> {
    pub navigation: &'a Navigation,
    pub agent: usize,
    pub radius: f64,
}

impl Sounder<'_> {
    /// The room at a point of a way that runs `along`. `None` if that is deep in a wall, as it may be
    /// for a flier that has been jostled out of sight of its next corner.
    ///
    /// The section is not square to the way, which often crosses a door at a slant. One side is the
    /// shortest level diameter. The other is upright in a door, and level in a shaft.
    pub fn room_at(&self, point: DVec3, along: DVec3) -> Option<Room> {
        let mut point = self.navigation.nearest_free(self.agent, point, 2.0 * self.radius)?;
        // A way grazes the edges that it turns round, and there the voxels are a flight of notches.
        let right = along.cross(DVec3::Y).normalize_or(DVec3::X);
        for aside in [right.cross(along), right] {
            point = self.diameter(point, aside, 2.0).middle;
        }
        let level: [Diameter; BEARINGS] = std::array::from_fn(|bearing| {
            let (sine, cosine) = (PI * bearing as f64 / BEARINGS as f64).sin_cos();
            self.diameter(point, DVec3::new(cosine, 0.0, sine), RANGE)
        });
        let shortest = (0..BEARINGS).min_by(|&a, &b| level[a].length.total_cmp(&level[b].length));
        let shortest = shortest.unwrap_or(0);
        let (first, square) = (level[shortest], level[(shortest + BEARINGS / 2) % BEARINGS]);
        let [upright, square] =
            [DVec3::Y, square.along].map(|it| self.diameter(first.middle, it, RANGE));
        // In a door that is askew of the voxels, even the diameter along it may be short.
        let is_shaft = square.length < upright.length * if along.y.abs() > 0.5 { 1.0 } else { 0.4 };
        let second = if is_shaft { square } else { upright };
        (first.length > 0.0 && second.length > 0.0).then(|| Room {
            center: second.middle,
            across: [first.along, second.along],
            size: [first, second].map(|side| side.length + 2.0 * self.radius),
        })
    }

    /// It reaches at most `radii` each way.
    fn diameter(&self, point: DVec3, along: DVec3, radii: f64) -> Diameter {
        let [from, to] = [-radii, radii].map(|reach| {
            let end = point + along * reach * self.radius;
            self.navigation.raycast(self.agent, point, end).unwrap_or(end)
        });
        Diameter { along, length: from.distance(to), middle: from.midpoint(to) }
    }
}

impl Room {
    pub fn area(&self) -> f64 {
        self.size[0] * self.size[1]
    }

    /// The direction that leads through it.
    pub fn normal(&self) -> DVec3 {
        self.across[0].cross(self.across[1])
    }
}

/// The free stretch of a line through a point.
#[derive(Clone, Copy)]
struct Diameter {
    along: DVec3,
    length: f64,
    middle: DVec3,
}
