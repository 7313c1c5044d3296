//! Movers, and the space that each sweeps over all time.

use glam::{DQuat, DVec3};

use crate::geometry::{Aabb, Transform};
use crate::navigation::Mover;
use crate::tree::AabbTree;

/// A convex shape round everywhere that a mover ever is.
#[derive(Clone, Copy, Debug)]
pub(super) enum Sweep {
    /// Of one that does not spin.
    Box(Transform),
    Cylinder {
        center: DVec3,
        axis: DVec3,
        half_length: f64,
        radius: f64,
    },
}

impl Sweep {
    fn of(mover: &Mover) -> Self {
        let (start, halfway) = (mover.box_at(0.0), mover.travel / 2.0);
        let Some(axis) = mover.spin.try_normalize() else {
            let scale = start.scale + (start.rotation.conjugate() * mover.travel).abs();
            return Self::Box(Transform { position: start.position + halfway, scale, ..start });
        };
        let (mut low, mut high, mut radius) = (f64::INFINITY, f64::NEG_INFINITY, 0.0_f64);
        for corner in Aabb::from_center_size(DVec3::ZERO, DVec3::ONE).corners() {
            let arm = start.affine().transform_point3(corner) - mover.pivot;
            (low, high) = (low.min(arm.dot(axis)), high.max(arm.dot(axis)));
            radius = radius.max(arm.reject_from_normalized(axis).length());
        }
        Self::Cylinder {
            center: mover.pivot + axis * low.midpoint(high) + halfway,
            axis,
            half_length: (high - low) / 2.0 + halfway.dot(axis).abs(),
            radius: radius + halfway.reject_from_normalized(axis).length(),
        }
    }

    /// From a point to the nearest of the sweep; zero inside it.
    pub fn offset_from(&self, point: DVec3) -> DVec3 {
        match *self {
            Self::Box(ref placed) => offset_to_box(placed, point),
            Self::Cylinder { center, axis, half_length, radius } => {
                let along = (point - center).dot(axis);
                let across = point - center - axis * along;
                axis * (along.clamp(-half_length, half_length) - along)
                    + (across.clamp_length_max(radius) - across)
            }
        }
    }

    pub fn center(&self) -> DVec3 {
        match *self {
            Self::Box(placed) => placed.position,
            Self::Cylinder { center, .. } => center,
        }
    }

    fn bounds(&self) -> Aabb {
        let placed = match *self {
            Self::Box(placed) => placed,
            Self::Cylinder { center, axis, half_length, radius } => Transform {
                position: center,
                rotation: DQuat::from_rotation_arc(DVec3::Y, axis),
                scale: 2.0 * DVec3::new(radius, half_length, radius),
            },
        };
        Aabb::from_center_size(DVec3::ZERO, DVec3::ONE).transformed(&placed.affine())
    }
}

/// From a point to the nearest of a box.
pub(super) fn offset_to_box(placed: &Transform, point: DVec3) -> DVec3 {
    let (local, half) =
        (placed.rotation.conjugate() * (point - placed.position), placed.scale / 2.0);
    placed.rotation * (local.clamp(-half, half) - local)
}

/// A crowd's movers, found by their sweeps.
#[derive(Default)]
pub(super) struct Movers {
    pub list: Vec<Mover>,
    sweeps: Vec<Sweep>,
    tree: AabbTree,
}

impl Movers {
    pub fn new(list: Vec<Mover>) -> Self {
        let (sweeps, mut tree) = (Vec::from_iter(list.iter().map(Sweep::of)), AabbTree::new());
        tree.insert_many(sweeps.iter().map(Sweep::bounds).zip(0..));
        Self { list, sweeps, tree }
    }

    /// Visits at least those whose sweeps are within `reach` of a point.
    pub fn near(&self, point: DVec3, reach: f64, mut visit: impl FnMut(&Mover, &Sweep)) {
        if !self.list.is_empty() {
            self.tree.query_box(&Aabb::new(point - reach, point + reach), |index| {
                visit(&self.list[index as usize], &self.sweeps[index as usize]);
            });
        }
    }

    /// Whether any mover ever comes within `reach` of a point.
    pub fn sweep(&self, point: DVec3, reach: f64) -> bool {
        let mut is_swept = false;
        self.near(point, reach, |_, sweep| is_swept |= sweep.offset_from(point).length() <= reach);
        is_swept
    }

    /// Whether any mover comes within `reach` of a point, within `window` seconds of a time.
    pub fn touch(&self, point: DVec3, reach: f64, time: f64, window: f64) -> bool {
        let mut touches = false;
        self.near(point, reach, |mover, _| {
            let distance = offset_to_box(&mover.box_at(time), point).length();
            touches |= distance <= reach + mover.top_speed() * window;
        });
        touches
    }
}
