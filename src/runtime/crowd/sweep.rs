//! A crowd's movers. The AABB tree finds those whose sweeps are near a flier, and the separating
//! axis test tells whether one of them meets a piece of its flight.

use glam::{DQuat, DVec3};

use super::segment::Segment;
use crate::collision::sat::OrientedBox;
use crate::geometry::Aabb;
use crate::navigation::{Mover, Sweep, offset_to_box};
use crate::tree::AabbTree;

#[derive(Default)]
pub(super) struct Movers {
    pub list: Vec<Mover>,
    /// The pieces of all sweeps, each with its mover's place in the list.
    pieces: Vec<(usize, Sweep)>,
    tree: AabbTree,
}

impl Movers {
    pub fn new(list: Vec<Mover>) -> Self {
        let pieces = Vec::from_iter(list.iter().enumerate().flat_map(|(index, mover)| {
            mover.sweeps().into_iter().map(move |piece| (index, piece))
        }));
        let mut tree = AabbTree::new();
        tree.insert_many(pieces.iter().map(|(_, piece)| piece.bounds()).zip(0..));
        Self { list, pieces, tree }
    }

    /// Visits at least those pieces of sweeps that are within `reach` of a point.
    pub fn near(&self, point: DVec3, reach: f64, mut visit: impl FnMut(&Mover, &Sweep)) {
        if !self.list.is_empty() {
            self.tree.query_box(&Aabb::new(point - reach, point + reach), |piece| {
                let (index, sweep) = &self.pieces[piece as usize];
                visit(&self.list[*index], sweep);
            });
        }
    }

    fn any_near(&self, point: DVec3, reach: f64, test: impl Fn(&Mover, &Sweep) -> bool) -> bool {
        let mut is_found = false;
        self.near(point, reach, |mover, sweep| is_found = is_found || test(mover, sweep));
        is_found
    }

    /// Whether any mover ever comes within `reach` of a point.
    pub fn sweep(&self, point: DVec3, reach: f64) -> bool {
        self.any_near(point, reach, |_, sweep| sweep.offset_from(point).length() <= reach)
    }

    /// The index of the mover whose sweep is nearest to a point.
    pub fn nearest(&self, point: DVec3) -> Option<usize> {
        let gaps = self.pieces.iter().map(|(index, it)| (*index, it.offset_from(point).length()));
        gaps.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(index, _)| index)
    }

    /// Whether any mover is within `reach` of a point at a time.
    pub fn touch(&self, point: DVec3, reach: f64, time: f64) -> bool {
        self.any_near(point, reach, |mover, _| {
            offset_to_box(&mover.box_at(time), point).length() <= reach
        })
    }

    /// Whether any mover may come within `reach` of a line, within `window` seconds of a time. The
    /// line gets a box round it, and the mover's box grows by as far as it can go in the window.
    pub fn may_cross(&self, line: Segment, reach: f64, time: f64, window: f64) -> bool {
        let (course, length) = line.span().normalize_and_length();
        let flight = OrientedBox {
            center: line.from.midpoint(line.to),
            rotation: DQuat::from_rotation_arc(DVec3::X, course * course.x.signum()),
            half_size: DVec3::X * length / 2.0 + reach,
        };
        self.any_near(flight.center, length / 2.0 + reach, |mover, _| {
            let placed = mover.box_at(time);
            let half_size = placed.scale / 2.0 + mover.top_speed() * window;
            let (center, rotation) = (placed.position, placed.rotation);
            flight.touches(&OrientedBox { center, rotation, half_size })
        })
    }
}
