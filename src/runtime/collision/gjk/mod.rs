//! Contacts for round shapes, which have too many axes to list.
//!
//! Two convex shapes overlap exactly when their *difference*, the set of all `a - b`, holds the
//! origin. That set is never built: its farthest point in any direction is the farthest point of
//! `a` less the nearest of `b`, and two searches need nothing else. If the origin is outside, GJK
//! (here) walks a simplex toward it to find the distance. If it is inside, `epa` grows that simplex
//! outward to find the nearest way out.

mod epa;
mod simplex;

use glam::DVec3;

use super::convex::Convex;
use simplex::{Simplex, Vertex};

/// Flat shapes need a handful of steps; curved ones gain precision with each.
const MAX_STEPS: usize = 96;
/// A search ends when its bounds agree to this fraction of the shapes' size.
const PRECISION: f64 = 1e-12;
/// Cores nearer than this fraction of their size give no trustworthy direction between them.
const TOO_NEAR: f64 = 1e-8;

/// How two shapes lie along the direction in which they are farthest from colliding.
pub(super) struct Approach {
    /// A unit vector from `a` toward `b`.
    pub normal: DVec3,
    /// Negative for a gap.
    pub overlap: f64,
    /// Halfway between the two surfaces.
    pub point: DVec3,
}

/// The difference of two cores.
struct Difference<'a> {
    a: &'a Convex,
    b: &'a Convex,
}

impl Difference<'_> {
    fn support(&self, direction: DVec3) -> Vertex {
        let on_a = self.a.support(direction);
        Vertex { point: on_a - self.b.support(-direction), on_a }
    }
}

/// Gives up as soon as the shapes are known to be more than `max_gap` apart.
pub(super) fn approach(a: &Convex, b: &Convex, max_gap: f64) -> Option<Approach> {
    let difference = Difference { a, b };
    let radii = a.radius() + b.radius();
    let mut simplex = Simplex::new(difference.support(DVec3::Y));
    let mut nearest = simplex.reduce();
    let mut size = nearest.point.length();
    // The direction that has shown the widest gap so far, and that gap.
    let mut widest = (DVec3::Y, f64::NEG_INFINITY);
    for _ in 0..MAX_STEPS {
        let distance = nearest.point.length();
        if simplex.is_full() || distance <= size * TOO_NEAR {
            let (normal, deepest) = epa::way_out(&difference, simplex, size);
            (widest, nearest) = ((normal, -difference.support(normal).point.dot(normal)), deepest);
            break;
        }
        let direction = simplex.toward_origin(nearest.point);
        let vertex = difference.support(direction);
        let gap = -vertex.point.dot(direction);
        if gap - radii > max_gap {
            return None;
        }
        if gap > widest.1 {
            widest = (direction, gap);
        }
        size = size.max(vertex.point.length());
        if distance - widest.1 <= size * PRECISION || !simplex.add(vertex) {
            break;
        }
        nearest = simplex.reduce();
    }
    let (normal, gap) = widest;
    let between_cores = nearest.on_a - nearest.point * 0.5;
    let point = between_cores + normal * (a.radius() - b.radius()) * 0.5;
    point.is_finite().then_some(Approach { normal, overlap: radii - gap, point })
}
