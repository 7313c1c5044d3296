//! Aligning, distributing and mirroring the selection along the world's axes.

use glam::DVec3;
use voxwing_runtime::geometry::Aabb;

use super::groups::several_units;
use super::{Grab, Motion};
use crate::document::Document;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arrangement {
    /// Brings the low sides, the middles or the high sides level with those of the whole.
    AlignLow,
    AlignMiddle,
    AlignHigh,
    /// Leaves equal gaps between the first and the last.
    Distribute,
    /// Reflects the whole in its middle.
    Mirror,
}

impl Arrangement {
    pub const ALL: [Self; 5] =
        [Self::AlignLow, Self::AlignMiddle, Self::AlignHigh, Self::Distribute, Self::Mirror];
}

pub fn arrange(document: &mut Document, arrangement: Arrangement, axis: usize) {
    let Some(whole) = document.selection_bounds() else { return };
    let with_bounds = |unit: Vec<_>| {
        Some((document.bounds_of_all(unit.iter().copied())?, Grab::of(document, unit)))
    };
    let mut units: Vec<(Aabb, Grab)> =
        several_units(document).into_iter().filter_map(with_bounds).collect();
    units.sort_by(|a, b| a.0.center()[axis].total_cmp(&b.0.center()[axis]));
    let filled: f64 = units.iter().map(|(bounds, _)| bounds.size()[axis]).sum();
    let gap = (whole.size()[axis] - filled) / (units.len().max(2) - 1) as f64;
    let mut next = whole.min[axis];

    let label = match arrangement {
        Arrangement::Distribute => "Distribute",
        Arrangement::Mirror => "Mirror",
        _ => "Align",
    };
    document.edit(label, |document| {
        if arrangement == Arrangement::Mirror {
            let motion = Motion::Mirror { pivot: whole.center(), axis };
            return Grab::selection(document).apply(document, &motion);
        }
        for (bounds, grab) in &units {
            let distance = match arrangement {
                Arrangement::AlignLow => whole.min[axis] - bounds.min[axis],
                Arrangement::AlignHigh => whole.max[axis] - bounds.max[axis],
                Arrangement::Distribute => next - bounds.min[axis],
                _ => whole.center()[axis] - bounds.center()[axis],
            };
            next += bounds.size()[axis] + gap;
            grab.apply(document, &Motion::Move(DVec3::AXES[axis] * distance));
        }
    });
}
