//! The pair seen from one direction: the polygon test, run on their two outlines.
//!
//! Outlines that are apart prove that the shapes are apart. Outlines that overlap prove nothing, as
//! one shape may be behind the other; that is why three dimensions need more axes.

use glam::{DVec2, DVec3};
use voxwing_runtime::collision::Contact;
use voxwing_runtime::collision::inspect::{Axis, Explanation, polygon_axes};
use voxwing_runtime::collision::sat::polygon_contact;
use voxwing_runtime::geometry::Collider;

use crate::lab::is_mesh;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Projection {
    /// Square to the deciding axis, so that a gap along it is seen in full.
    #[default]
    Best,
    Top,
    Front,
    Side,
}

impl Projection {
    pub const ALL: [Self; 4] = [Self::Best, Self::Top, Self::Front, Self::Side];

    pub fn name(self) -> &'static str {
        match self {
            Self::Best => "Best",
            Self::Top => "Top",
            Self::Front => "Front",
            Self::Side => "Side",
        }
    }
}

/// In metres from A's position, with Y up.
pub struct Flat {
    /// Convex and anticlockwise. That of a mesh is its deepest triangle, or else empty.
    pub outlines: [Vec<DVec2>; 2],
    pub axes: Vec<Axis<DVec2>>,
    /// An index into `axes`.
    pub decisive: Option<usize>,
    pub contact: Option<Contact<DVec2>>,
}

impl Flat {
    pub(super) fn new(colliders: &[Collider; 2], found: &Explanation, how: Projection) -> Self {
        let ahead = match (how, found.decisive) {
            (Projection::Top, _) => DVec3::NEG_Y,
            (Projection::Side, _) => DVec3::NEG_X,
            (Projection::Front, _) | (Projection::Best, None) => DVec3::NEG_Z,
            (Projection::Best, Some(index)) => {
                square_to(found.axes[index].direction, &colliders[0])
            }
        };
        let right = ahead.cross(DVec3::Y).try_normalize().unwrap_or(DVec3::X);
        let up = right.cross(ahead);
        let flatten = |point: DVec3| {
            DVec2::new((point - found.origin).dot(right), (point - found.origin).dot(up))
        };
        let outlines = [0, 1].map(|side| {
            let (collider, affine) = (&colliders[side], colliders[side].transform.affine());
            convex_outline(match found.triangles[side] {
                Some(triangle) => triangle.0.map(flatten).to_vec(),
                None if is_mesh(collider) => Vec::new(),
                None => (collider.shape.surface().vertices().iter())
                    .map(|vertex| flatten(affine.transform_point3(*vertex)))
                    .collect(),
            })
        });
        let [a, b] = &outlines;
        if a.is_empty() || b.is_empty() {
            return Self { outlines, axes: Vec::new(), decisive: None, contact: None };
        }
        let axes: Vec<_> = polygon_axes(a, b).collect();
        Self { decisive: Axis::decisive(&axes), axes, contact: polygon_contact(a, b), outlines }
    }

    /// The point of a line that runs along `axis` beside the outlines, on which their shadows can
    /// be laid, and the direction away from them.
    pub fn baseline(&self, axis: &Axis<DVec2>) -> (DVec2, DVec2) {
        let across = axis.direction.perp();
        let aside = across * across.dot(DVec2::new(1.0, 0.5)).signum();
        let (min, max) = self.near_part();
        let corners = self.outlines.iter().flatten().map(|corner| corner.max(min).min(max));
        (aside * corners.map(|corner| corner.dot(aside)).fold(f64::MIN, f64::max), aside)
    }

    /// The corners of what to show: the outlines, and where their shadows meet.
    pub fn window(&self) -> (DVec2, DVec2) {
        let (mut min, mut max) = self.near_part();
        if let Some(axis) = self.decisive.map(|index| &self.axes[index]) {
            let start = self.baseline(axis).0;
            for end in [axis.a.max, axis.b.min].map(|along| start + axis.direction * along) {
                (min, max) = (min.min(end), max.max(end));
            }
        }
        (min, max)
    }

    /// A box round both outlines, but of a floor's only what is near the crate's.
    fn near_part(&self) -> (DVec2, DVec2) {
        let mut boxes = self.outlines.each_ref().map(|outline| {
            let empty = (DVec2::INFINITY, DVec2::NEG_INFINITY);
            outline.iter().fold(empty, |(min, max), corner| (min.min(*corner), max.max(*corner)))
        });
        boxes.sort_by(|a, b| a.0.distance(a.1).total_cmp(&b.0.distance(b.1)));
        let [(min, max), (far_min, far_max)] = boxes;
        let nearest = min.midpoint(max).max(far_min).min(far_max);
        let reach = min.distance(max) * 1.2;
        (min.min(far_min.max(nearest - reach)), max.max(far_max.min(nearest + reach)))
    }
}

/// Of the directions square to `axis`, one along A's own axes if there is such, since A then has
/// its simplest outline.
fn square_to(axis: DVec3, a: &Collider) -> DVec3 {
    let own = [DVec3::NEG_Z, DVec3::NEG_X, DVec3::NEG_Y].map(|own| a.transform.rotation * own);
    let slant = |own: &DVec3| (own.dot(axis).abs() * 1e6) as u32;
    own.into_iter().min_by_key(slant).unwrap_or(DVec3::NEG_Z).reject_from(axis).normalize()
}

/// Andrew's monotone chain: sweep right for the lower half and back for the upper, dropping each
/// corner at which the chain fails to turn left.
fn convex_outline(mut points: Vec<DVec2>) -> Vec<DVec2> {
    // Corners that lie behind each other must become one, or rounding would make a side of them.
    points.iter_mut().for_each(|point| *point = (*point * 1e10).round() / 1e10 + 0.0);
    points.sort_unstable_by(|a, b| a.x.total_cmp(&b.x).then(a.y.total_cmp(&b.y)));
    let mut outline: Vec<DVec2> = Vec::new();
    for _ in 0..2 {
        let start = outline.len();
        for &point in &points {
            while let [.., before, last] = outline[start..]
                && (last - before).perp_dot(point - before) <= 1e-8 * before.distance(point)
            {
                outline.pop();
            }
            outline.push(point);
        }
        outline.pop();
        points.reverse();
    }
    outline
}
