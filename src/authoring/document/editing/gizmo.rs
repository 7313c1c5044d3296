//! What dragging each handle of the gizmo means.

use glam::{DQuat, DVec3};
use voxwing_runtime::geometry::Ray;

use super::pointer::round_to;
use super::{Freedom, Guide, Magnet, Motion, Pull, Snap};
use crate::document::{Document, OrientedBox};

/// Where the gizmo stands, and how large it is drawn.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Gizmo {
    pub pivot: DVec3,
    pub axes: DQuat,
    /// The length of an arrow and the radius of a ring, in metres.
    pub reach: f64,
}

/// A part of the gizmo. The number is the axis along it or, for planes and rings, normal to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Handle {
    Arrow(usize),
    Plane(usize),
    Ring(usize),
    ScaleAxis(usize),
    ScaleAll,
}

impl Gizmo {
    pub fn axis(&self, index: usize) -> DVec3 {
        self.axes * DVec3::AXES[index % 3]
    }

    /// Starts to drag the selection itself by one of its points. It slides along the ground, unless
    /// that is seen too nearly edge-on.
    pub fn grip_body(self, point: DVec3, ray: &Ray) -> Option<GizmoDrag> {
        let ahead = ray.direction.normalize().abs();
        let normal = if ahead.y > 0.1 { 1 } else { ahead.max_position() };
        Self { pivot: point, axes: DQuat::IDENTITY, ..self }.grip(Handle::Plane(normal), ray)
    }

    /// Starts to drag `handle`, taken hold of along `ray`.
    pub fn grip(self, handle: Handle, ray: &Ray) -> Option<GizmoDrag> {
        /// Below this cosine a ring is seen so nearly edge-on that it is rolled like a wheel.
        const EDGE_ON: f64 = 0.2;
        let origin = self.pivot;
        let ahead = ray.direction.normalize();
        let line = |direction: DVec3| Guide::Line { origin, direction };
        let guide = match handle {
            Handle::Arrow(axis) | Handle::ScaleAxis(axis) => line(self.axis(axis)),
            Handle::Ring(axis) if self.axis(axis).dot(ahead).abs() < EDGE_ON => {
                line(ahead.cross(self.axis(axis)).normalize())
            }
            Handle::Plane(axis) | Handle::Ring(axis) => {
                Guide::Plane { origin, normal: self.axis(axis) }
            }
            // Up and to the right on the screen is larger.
            Handle::ScaleAll => {
                let right = ahead.cross(DVec3::Y).try_normalize().unwrap_or(DVec3::X);
                line((right + right.cross(ahead)).normalize())
            }
        };
        Some(GizmoDrag { gizmo: self, handle, guide, start: guide.point_at(ray)? })
    }
}

#[derive(Clone, Copy, Debug)]
pub struct GizmoDrag {
    pub gizmo: Gizmo,
    pub handle: Handle,
    guide: Guide,
    /// Where the handle was taken hold of.
    pub start: DVec3,
}

impl GizmoDrag {
    /// For an arrow or a plane: how far `body` has moved, once other objects' faces have caught it.
    pub fn pull(
        &self,
        document: &Document,
        body: &OrientedBox,
        ray: &Ray,
        snap: &Snap,
    ) -> Option<Pull> {
        let Motion::Move(gridded) = self.motion(ray, snap)? else { return None };
        let freedom = match self.guide {
            Guide::Line { direction, .. } => Freedom::along(direction),
            Guide::Plane { normal, .. } => Freedom::across(normal),
        };
        let raw = self.guide.point_at(ray)? - self.start;
        Some(Magnet::new(document, snap.reach).pull(body, raw, gridded, freedom))
    }

    /// The whole motion from the start of the drag to where `ray` now points.
    pub fn motion(&self, ray: &Ray, snap: &Snap) -> Option<Motion> {
        let Gizmo { pivot, axes, reach } = self.gizmo;
        let point = self.guide.point_at(ray)?;
        let travel = axes.inverse() * (point - self.start);
        let along = match self.guide {
            Guide::Line { direction, .. } => Some((point - self.start).dot(direction) / reach),
            Guide::Plane { .. } => None,
        };
        let factor = |raw: f64| round_to(raw, snap.factor).max(snap.factor);
        Some(match self.handle {
            Handle::Arrow(_) | Handle::Plane(_) => Motion::Move(axes * snap.point(travel)),
            Handle::Ring(index) => {
                let axis = self.gizmo.axis(index);
                let (from, to) = (self.start - pivot, point - pivot);
                let radians = along.unwrap_or_else(|| from.cross(to).dot(axis).atan2(from.dot(to)));
                Motion::Turn { pivot, axis, degrees: round_to(radians.to_degrees(), snap.degrees) }
            }
            Handle::ScaleAxis(index) => {
                let mut factors = DVec3::ONE;
                factors[index] = factor(1.0 + along?);
                Motion::Scale { pivot, axes, factors }
            }
            Handle::ScaleAll => Motion::Scale {
                pivot,
                axes,
                factors: DVec3::splat(factor(along?.min(20.0).exp2())),
            },
        })
    }
}
