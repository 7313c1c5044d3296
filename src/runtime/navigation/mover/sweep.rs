//! The space that a mover sweeps over all time, as a few convex pieces.
//!
//! ```text
//!    no spin      spin about itself    spin about a far pivot    each, drawn along a leg
//!     +--+              .--.                  _.--._                  +--+........+--+
//!     |  |             ( +  )                [   +  ]                 |  |        |  |
//!     +--+              '--'                  '-..-'                  +--+........+--+
//!    its box         a cylinder          a ring of boxes
//! ```

use std::f64::consts::{PI, TAU};
use std::sync::Arc;

use glam::{DAffine3, DMat3, DQuat, DVec3};

use super::Mover;
use crate::geometry::{Aabb, Collider, Compound, ConvexHull, Instance, Shape, Transform};
use crate::primitives::rotation_about;

/// The boxes of a ring, and the sides of a cylinder that is made a mesh. Either stands out from the
/// true circle by less than 1% of its radius.
const SIDES: u32 = 24;
/// A ring whose hole is a smaller share of its radius is taken as a cylinder.
const LEAST_HOLE: f64 = 0.4;

/// One convex piece: all that a box or a cylinder covers as it slides along a line.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sweep {
    /// Carries the unit cube onto the box at the line's start.
    start: Transform,
    /// Whether it is only the cylinder inside that box, along the box's Y.
    is_round: bool,
    slide: DVec3,
}

impl Mover {
    /// A solid that holds everywhere that it ever is; `None` if it is out of range. Bake that as an
    /// obstacle, and paths go round the mover, where fliers would have timed their way past it.
    pub fn sweep(&self) -> Option<Collider> {
        Self::sweep_of_all(std::slice::from_ref(self))
    }

    /// The same for one or more movers, as one solid.
    pub fn sweep_of_all(movers: &[Self]) -> Option<Collider> {
        let origin = movers.first().filter(|_| movers.iter().all(Self::is_valid))?.center;
        let mut pieces: Vec<Sweep> = Vec::new();
        for piece in movers.iter().flat_map(Self::sweeps) {
            // The blades of a fan all sweep the same space.
            if !pieces.iter().rev().take(2 * SIDES as usize).any(|other| other.is_like(&piece)) {
                pieces.push(piece);
            }
        }
        let instances = pieces.iter().map(|piece| {
            let hull = ConvexHull::new(&piece.corners()).ok()?;
            let place = DAffine3::from_translation(piece.start.position - origin);
            let mut instance = Instance::new(Arc::new(hull.surface().clone()), place);
            instance.solid = true;
            Some(instance)
        });
        let compound = Compound::new(instances.collect::<Option<_>>()?).ok()?;
        let shape = Shape::Compound(Arc::new(compound));
        Some(Collider::new(shape, Transform::from_position(origin)))
    }

    pub(crate) fn sweeps(&self) -> Vec<Sweep> {
        let on_the_spot = self.sweeps_on_the_spot();
        let along_legs = self.track.legs().iter().flat_map(|leg| {
            on_the_spot.iter().map(|&Sweep { start, is_round, .. }| {
                let start = Transform { position: start.position + leg.from, ..start };
                Sweep { start, is_round, slide: leg.to - leg.from }
            })
        });
        if self.track.legs().is_empty() { on_the_spot } else { along_legs.collect() }
    }

    fn sweeps_on_the_spot(&self) -> Vec<Sweep> {
        let (at_rest, slide) = (self.box_at_rest(), DVec3::ZERO);
        let Some(axis) = self.spin.try_normalize() else {
            return vec![Sweep { start: at_rest, is_round: false, slide }];
        };
        // In this frame the pivot is the origin, Y is the axis, and the box lies toward +X.
        let outward = (self.center - self.pivot).reject_from_normalized(axis);
        let outward = outward.try_normalize().filter(|it| it.dot(axis).abs() < 1e-9);
        let outward = outward.unwrap_or_else(|| axis.any_orthonormal_vector());
        let frame = DQuat::from_mat3(&DMat3::from_cols(outward, axis, outward.cross(axis)));
        let arms = unit_cube()
            .corners()
            .map(|it| frame.conjugate() * (at_rest.affine().transform_point3(it) - self.pivot));
        let bounds = Aabb::from_points(arms);
        let outer = arms.iter().map(|arm| arm.with_y(0.0).length()).fold(0.0, f64::max);
        let (hub, height) = (self.pivot + axis * bounds.center().y, bounds.size().y);

        if bounds.min.x <= LEAST_HOLE * outer {
            let scale = DVec3::splat(2.0 * outer).with_y(height);
            let start = Transform { position: hub, rotation: frame, scale };
            return vec![Sweep { start, is_round: true, slide }];
        }
        let (sine, cosine) = libm::sincos(PI / f64::from(SIDES));
        let inner = bounds.min.x * cosine;
        let scale = DVec3::new(outer - inner, height, 2.0 * outer * sine);
        let sectors = steps_round_y().map(|turn| {
            let position = hub + frame * turn * DVec3::X * inner.midpoint(outer);
            let start = Transform { position, rotation: frame * turn, scale };
            Sweep { start, is_round: false, slide }
        });
        sectors.collect()
    }
}

impl Sweep {
    /// From a point to the nearest of the piece; zero inside it.
    pub fn offset_from(&self, point: DVec3) -> DVec3 {
        let offset_at = |share: f64| self.offset_to_start(point - self.slide * share);
        // The distance to a convex shape falls and then rises along any line, so halving finds the least.
        let is_nearing = |offset: DVec3| offset.dot(self.slide) < 0.0;
        let first = offset_at(0.0);
        if !is_nearing(first) {
            return first;
        }
        let (mut low, mut high, mut nearest) = (0.0, 1.0, offset_at(1.0));
        if is_nearing(nearest) {
            return nearest;
        }
        for _ in 0..48 {
            // Once the offset is square to the line, or zero, no share is nearer.
            if nearest.dot(self.slide).powi(2)
                <= 1e-18 * nearest.length_squared() * self.slide.length_squared()
            {
                break;
            }
            let middle = f64::midpoint(low, high);
            nearest = offset_at(middle);
            *(if is_nearing(nearest) { &mut low } else { &mut high }) = middle;
        }
        nearest
    }

    fn offset_to_start(&self, point: DVec3) -> DVec3 {
        if !self.is_round {
            return offset_to_box(&self.start, point);
        }
        let Transform { position, rotation, scale } = self.start;
        let (local, half) = (rotation.conjugate() * (point - position), scale / 2.0);
        let across = local.with_y(0.0).clamp_length_max(half.x);
        rotation * (across.with_y(local.y.clamp(-half.y, half.y)) - local)
    }

    fn is_like(&self, other: &Self) -> bool {
        let [ours, theirs] = [self, other].map(|Self { start, is_round, slide }| {
            let across = if *is_round { DVec3::ZERO } else { start.rotation * DVec3::X };
            [start.position, start.scale, start.rotation * DVec3::Y, across, *slide]
        });
        ours.iter().zip(theirs).all(|(ours, theirs)| ours.abs_diff_eq(theirs, 1e-9))
    }

    pub fn center(&self) -> DVec3 {
        self.start.position + self.slide / 2.0
    }

    pub fn bounds(&self) -> Aabb {
        let first = unit_cube().transformed(&self.start.affine());
        first.union(&Aabb::new(first.min + self.slide, first.max + self.slide))
    }

    /// Points whose hull holds the piece, measured from the middle of its start.
    fn corners(&self) -> Vec<DVec3> {
        let mut unit = unit_cube().corners().to_vec();
        if self.is_round {
            let rim = DVec3::X * 0.5 / libm::cos(PI / f64::from(SIDES));
            let edge = |turn: DQuat| [-0.5, 0.5].map(|y| (turn * rim).with_y(y));
            unit = steps_round_y().flat_map(edge).collect();
        }
        // A sheet is given some thickness, since a hull needs it.
        let thinnest = 1e-3 + 1e-5 * (self.start.scale.length() + self.slide.length());
        let size = self.start.scale.max(DVec3::splat(thinnest));
        let first = unit.into_iter().map(|corner| self.start.rotation * (corner * size));
        first.flat_map(|corner| [corner, corner + self.slide]).collect()
    }
}

fn unit_cube() -> Aabb {
    Aabb::from_center_size(DVec3::ZERO, DVec3::ONE)
}

fn steps_round_y() -> impl Iterator<Item = DQuat> {
    (0..SIDES).map(|side| rotation_about(DVec3::Y, TAU * f64::from(side) / f64::from(SIDES)))
}

/// From a point to the nearest of a box.
pub(crate) fn offset_to_box(placed: &Transform, point: DVec3) -> DVec3 {
    let (local, half) =
        (placed.rotation.conjugate() * (point - placed.position), placed.scale / 2.0);
    placed.rotation * (local.clamp(-half, half) - local)
}
