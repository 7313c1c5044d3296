//! SAT for two oriented boxes, on 15 axes: 3 faces of each, and 3 x 3 pairs of edges.
//!
//! A box's shadow is symmetric about that of its centre, so no corners are projected: the boxes
//! overlap on an axis if their centres are no farther apart than their two *reaches* together. In
//! the frame of `a`, whose own axes are then x, y and z, the 15 fall into five groups of three, and
//! each group is a few vector operations on the matrix that holds the axes of `b`.

use glam::{DMat3, DQuat, DVec3, Vec3Swizzles};

use super::axis::Least;
use super::points::{behind_plane, between_edges, clip};
use super::{Axis, Interval, PARALLEL, Source};
use crate::collision::{Contact, TOUCH};
use crate::geometry::{Collider, Shape};

/// A box that may be rotated.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct OrientedBox {
    /// Its middle.
    pub center: DVec3,
    /// A unit quaternion.
    pub rotation: DQuat,
    /// Half of each side's length; not negative.
    pub half_size: DVec3,
}

impl OrientedBox {
    /// The collider as an oriented box, if its shape is a box.
    #[inline]
    pub fn of(collider: &Collider) -> Option<Self> {
        let (Shape::Box { size }, transform) = (&collider.shape, &collider.transform) else {
            return None;
        };
        Some(Self {
            center: transform.position,
            rotation: transform.rotation,
            half_size: (*size * transform.scale).abs() * 0.5,
        })
    }

    /// Whether the boxes overlap or touch.
    pub fn touches(&self, other: &Self) -> bool {
        Pair::new(self, other).touching_groups().is_some()
    }

    /// The contact of the boxes, if they overlap or touch.
    pub fn contact(&self, other: &Self) -> Option<Contact> {
        let pair = Pair::new(self, other);
        let mut least = Least::new();
        for (group, shadows) in pair.touching_groups()?.iter().enumerate() {
            let overlaps = shadows.overlaps() * pair.inverse_lengths(group);
            for lane in 0..3 {
                least.offer(overlaps[lane], group * 3 + lane);
            }
        }
        let index = least.choice.filter(|_| least.overlap >= -TOUCH)?;
        let normal = pair.direction(index);
        let mut points = match source(index) {
            Source::FaceOfA(face) => pair.points_behind(face, normal),
            Source::FaceOfB(face) => pair.points_behind_b(face, normal),
            Source::Edges(a, b) => vec![pair.edge_point(a, b, normal)],
            Source::Search => Vec::new(),
        };
        let to_world = DMat3::from_quat(self.rotation);
        points.iter_mut().for_each(|point| *point = self.center + to_world * *point);
        Some(Contact::new(to_world * normal, least.overlap, points))
    }

    /// All 15 axes, with the shadows measured from this box's centre.
    pub(crate) fn axes(&self, other: &Self) -> [Axis; 15] {
        let pair = Pair::new(self, other);
        let groups =
            [pair.faces_of_a(), pair.faces_of_b(), pair.edges(0), pair.edges(1), pair.edges(2)];
        std::array::from_fn(|index| {
            let (shadows, lane) = (&groups[index / 3], index % 3);
            let scale = pair.inverse_lengths(index / 3)[lane];
            let (scale, direction) =
                if scale.is_nan() { (0.0, DVec3::ZERO) } else { (scale, pair.direction(index)) };
            let around = |center: f64, reach: f64| Interval {
                min: (center - reach) * scale,
                max: (center + reach) * scale,
            };
            Axis {
                source: source(index),
                direction: self.rotation * direction,
                a: around(0.0, shadows.reach_a[lane]),
                b: around(shadows.distance[lane].abs(), shadows.reach_b[lane]),
            }
        })
    }
}

#[inline]
fn source(index: usize) -> Source {
    match (index / 3, index % 3) {
        (0, face) => Source::FaceOfA(face),
        (1, face) => Source::FaceOfB(face),
        (group, edge) => Source::Edges(edge, group - 2),
    }
}

/// Two boxes in the frame of `a`.
struct Pair {
    half_a: DVec3,
    half_b: DVec3,
    /// The centre of `b`.
    offset: DVec3,
    /// The axes of `b`, as columns.
    turn: DMat3,
}

/// Three axes at once, one in each lane. An edge axis is not yet scaled to unit length.
struct Shadows {
    distance: DVec3,
    reach_a: DVec3,
    reach_b: DVec3,
}

impl Shadows {
    #[inline]
    fn overlaps(&self) -> DVec3 {
        self.reach_a + self.reach_b - self.distance.abs()
    }
}

impl Pair {
    #[inline(always)]
    fn new(a: &OrientedBox, b: &OrientedBox) -> Self {
        let to_a = a.rotation.conjugate();
        Self {
            half_a: a.half_size,
            half_b: b.half_size,
            offset: to_a * (b.center - a.center),
            turn: DMat3::from_quat(to_a * b.rotation),
        }
    }

    #[inline(always)]
    fn faces_of_a(&self) -> Shadows {
        Shadows {
            distance: self.offset,
            reach_a: self.half_a,
            reach_b: self.turn.abs() * self.half_b,
        }
    }

    #[inline(always)]
    fn faces_of_b(&self) -> Shadows {
        let back = self.turn.transpose();
        Shadows {
            distance: back * self.offset,
            reach_a: back.abs() * self.half_a,
            reach_b: self.half_b,
        }
    }

    /// The crosses of x, y and z with one edge of `b`. Each box reaches along such an axis only
    /// with its two other edges.
    #[inline(always)]
    fn edges(&self, edge: usize) -> Shadows {
        let (next, last) = ((edge + 1) % 3, (edge + 2) % 3);
        let spread = self.turn.abs();
        let along = spread.col(edge);
        Shadows {
            distance: self.turn.col(edge).cross(self.offset),
            reach_a: self.half_a.yzx() * along.zxy() + self.half_a.zxy() * along.yzx(),
            reach_b: spread.col(last) * self.half_b[next] + spread.col(next) * self.half_b[last],
        }
    }

    /// The five groups, unless an axis separates. Parallel edges give shadows of next to no length,
    /// which the allowance for touching keeps from ever separating.
    #[inline(always)]
    fn touching_groups(&self) -> Option<[Shadows; 5]> {
        let (a, b) = (self.faces_of_a(), self.faces_of_b());
        if a.overlaps().min(b.overlaps()).min_element() < -TOUCH {
            return None;
        }
        let (x, y, z) = (self.edges(0), self.edges(1), self.edges(2));
        let least = x.overlaps().min(y.overlaps()).min(z.overlaps()).min_element();
        (least >= -TOUCH).then_some([a, b, x, y, z])
    }

    /// What scales a group's axes to unit length: NaN, which is never least, for parallel edges.
    #[inline(always)]
    fn inverse_lengths(&self, group: usize) -> DVec3 {
        let Some(edge) = group.checked_sub(2) else {
            return DVec3::ONE;
        };
        let squares = self.turn.col(edge) * self.turn.col(edge);
        let squared = squares.yzx() + squares.zxy();
        DVec3::select(squared.cmpgt(DVec3::splat(PARALLEL)), squared.sqrt().recip(), DVec3::NAN)
    }

    /// One of the 15 axes as a unit vector toward `b`.
    #[inline]
    fn direction(&self, index: usize) -> DVec3 {
        let axis = match (index / 3, index % 3) {
            (0, face) => DVec3::AXES[face],
            (1, face) => self.turn.col(face),
            (group, edge) => DVec3::AXES[edge].cross(self.turn.col(group - 2)).normalize(),
        };
        axis * 1.0_f64.copysign(axis.dot(self.offset))
    }

    /// The points of `b` behind the face of `a` whose outward normal is `normal`.
    fn points_behind(&self, face: usize, normal: DVec3) -> Vec<DVec3> {
        let facing = self.turn.transpose() * normal;
        let inward = -facing.signum() * self.half_b;
        let incident = facing.abs().max_position();
        let arm =
            |step: usize| self.turn.col((incident + step) % 3) * inward[(incident + step) % 3];
        let (middle, u, v) = (self.offset + arm(0), arm(1), arm(2));

        // Each of the four cuts adds at most one corner.
        let (mut polygon, mut spare) = (&mut [DVec3::ZERO; 8], &mut [DVec3::ZERO; 8]);
        polygon[..4].copy_from_slice(&[
            middle + u + v,
            middle - u + v,
            middle - u - v,
            middle + u - v,
        ]);
        let mut count = 4;
        for side in [(face + 1) % 3, (face + 2) % 3] {
            let (half, reach) = (self.half_a[side], u[side].abs() + v[side].abs());
            for sign in [1.0, -1.0] {
                if sign * middle[side] + reach <= half {
                    continue;
                }
                let (whole, outward) = (&polygon[..count.min(8)], DVec3::AXES[side] * sign);
                count = 0;
                clip(
                    whole,
                    |point| outward.dot(point) - half,
                    |point| {
                        spare[count % 8] = point;
                        count += 1;
                    },
                );
                std::mem::swap(&mut polygon, &mut spare);
            }
        }
        behind_plane(&polygon[..count.min(8)], normal, self.half_a[face], || middle + u + v)
    }

    /// The same for a face of `b`, by trading places.
    fn points_behind_b(&self, face: usize, normal: DVec3) -> Vec<DVec3> {
        let back = self.turn.transpose();
        let traded = Self {
            half_a: self.half_b,
            half_b: self.half_a,
            offset: back * -self.offset,
            turn: back,
        };
        let mut points = traded.points_behind(face, back * -normal);
        points.iter_mut().for_each(|point| *point = self.offset + self.turn * *point);
        points
    }

    /// Of the four parallel edges on each box, those that reach farthest toward the other box meet.
    fn edge_point(&self, edge_a: usize, edge_b: usize, normal: DVec3) -> DVec3 {
        let ends = |corner: DVec3, edge: usize| [corner, corner * (1.0 - 2.0 * DVec3::AXES[edge])];
        let on_a = ends(normal.signum() * self.half_a, edge_a);
        let on_b = ends(-(self.turn.transpose() * normal).signum() * self.half_b, edge_b);
        between_edges(on_a, on_b.map(|end| self.offset + self.turn * end))
    }
}
