//! The narrow phase: choosing the test that suits a pair of shapes.
//!
//! Every test works relative to the first collider's position, so a pair far from the origin is
//! as exact as one beside it.

use glam::DVec3;

use super::TOUCH;
use super::convex::Convex;
use super::mesh::{self, Part};
use super::sat::{Axis, OrientedBox};
use crate::geometry::{Collider, Triangle};

/// How two shapes, `a` and `b`, overlap. `V` is `DVec2` for polygons.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Contact<V = DVec3> {
    /// The unit direction in which `b` comes free soonest.
    pub normal: V,
    /// How far `b` must move that way, in metres; 0 if the shapes only touch.
    pub depth: f64,
    /// Where they meet: one or more points, each halfway between the two surfaces.
    pub points: Vec<V>,
}

impl<V> Contact<V> {
    /// A contact from an overlap that may be zero but for rounding.
    pub(super) fn new(normal: V, overlap: f64, points: Vec<V>) -> Self {
        Self { normal, depth: if overlap > TOUCH { overlap } else { 0.0 }, points }
    }
}

impl Contact {
    pub(super) fn moved(mut self, offset: DVec3) -> Self {
        self.points.iter_mut().for_each(|point| *point += offset);
        self
    }
}

/// The contact between two colliders, if they overlap or touch.
///
/// A mesh, a voxel map or a heightfield counts as its triangles: the normal and depth are those that free `b` of
/// the deepest one, and a shape wholly inside touches none.
///
/// ```
/// use glam::DVec3;
/// use voxwing_runtime::collision::contact;
/// use voxwing_runtime::geometry::{Collider, Shape, Transform};
///
/// let floor = Collider::new(Shape::Box { size: DVec3::new(9.0, 2.0, 9.0) }, Transform::IDENTITY);
/// let ball = Collider::new(Shape::Sphere { radius: 1.0 }, Transform::from_position(DVec3::Y * 1.75));
/// let found = contact(&floor, &ball).unwrap();
/// assert!(found.normal.abs_diff_eq(DVec3::Y, 1e-9) && (found.depth - 0.25).abs() < 1e-9);
/// ```
pub fn contact(a: &Collider, b: &Collider) -> Option<Contact> {
    if let (Some(a), Some(b)) = (OrientedBox::of(a), OrientedBox::of(b)) {
        return a.contact(&b);
    }
    let origin = a.transform.position;
    let found = match (Part::new(a, origin), Part::new(b, origin)) {
        (Part::Convex(a), Part::Convex(b)) => a.contact(&b),
        (a, b) => mesh::deepest(&a, &b).map(|deepest| deepest.contact),
    };
    found.map(|contact| contact.moved(origin))
}

/// The working behind [`contact`], for an inspector.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Explanation {
    /// The answer.
    pub contact: Option<Contact>,
    /// Every axis that is tested, including those after the first that separates. A round shape
    /// has just the one that its search ends on, and a mesh that touches nothing has none.
    pub axes: Vec<Axis>,
    /// The index of the axis with the least overlap or the widest gap.
    pub decisive: Option<usize>,
    /// The world point from which the axes' intervals are measured.
    pub origin: DVec3,
    /// For `a` and `b`, if it is a mesh: its deepest triangle, to which the axes refer.
    pub triangles: [Option<Triangle>; 2],
}

/// Runs the same tests as [`contact`] without stopping early, and reports every axis.
pub fn explain(a: &Collider, b: &Collider) -> Explanation {
    let origin = a.transform.position;
    let mut triangles = [None; 2];
    let axes = match (OrientedBox::of(a), OrientedBox::of(b)) {
        (Some(a), Some(b)) => a.axes(&b).to_vec(),
        _ => match (Part::new(a, origin), Part::new(b, origin)) {
            (Part::Convex(a), Part::Convex(b)) => a.axes(&b),
            (a, b) => mesh::deepest(&a, &b).map_or_else(Vec::new, |deepest| {
                triangles = deepest.triangles;
                let [first, second] = triangles.map(|triangle| triangle.map(Convex::triangle));
                let pair = first.as_ref().or(a.convex()).zip(second.as_ref().or(b.convex()));
                pair.map_or_else(Vec::new, |(a, b)| a.axes(b))
            }),
        },
    };
    Explanation {
        contact: contact(a, b),
        decisive: Axis::decisive(&axes),
        axes,
        origin,
        triangles: triangles
            .map(|found| found.map(|t| Triangle(t.0.map(|corner| corner + origin)))),
    }
}
