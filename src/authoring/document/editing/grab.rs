//! Moving, turning, scaling and mirroring the selection.
//!
//! A grab remembers where everything began and applies the whole motion so far to that, so a long
//! drag gathers no error and dragging back to the start changes nothing.

use std::collections::{BTreeMap, BTreeSet};

use glam::{DQuat, DVec3};
use voxwing_runtime::geometry::{degrees_from_rotation, rotation_from_degrees};

use super::{MIN_SIZE, Snap, tidy};
use crate::document::{Document, ItemId, ObjectId};
use crate::level::{MAX_MAGNITUDE, Object};

/// One rigid or scaling motion of the world.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Motion {
    Move(DVec3),
    Turn {
        pivot: DVec3,
        axis: DVec3,
        degrees: f64,
    },
    /// By `factors` along the axes of `axes`.
    Scale {
        pivot: DVec3,
        axes: DQuat,
        factors: DVec3,
    },
    /// In the plane through `pivot` that is normal to one of the world's axes.
    Mirror {
        pivot: DVec3,
        axis: usize,
    },
}

impl Motion {
    fn point(&self, point: DVec3) -> DVec3 {
        let moved = match *self {
            Self::Move(offset) => point + offset,
            Self::Turn { pivot, axis, degrees } => {
                pivot + DQuat::from_axis_angle(axis, degrees.to_radians()) * (point - pivot)
            }
            Self::Scale { pivot, axes, factors } => {
                pivot + axes * (factors * (axes.inverse() * (point - pivot)))
            }
            Self::Mirror { pivot, axis } => pivot + (point - pivot) * reflection(axis),
        };
        settled(point, moved)
    }

    fn rotation(&self, start: DVec3) -> DVec3 {
        match *self {
            Self::Turn { axis, degrees, .. } if degrees != 0.0 => {
                let turn = DQuat::from_axis_angle(axis, degrees.to_radians());
                degrees_from_rotation(turn * rotation_from_degrees(start)).map(tidy)
            }
            // In a mirror, turns about the two axes that lie in the glass run the other way.
            Self::Mirror { axis, .. } => start * -reflection(axis) + 0.0,
            _ => start,
        }
    }

    /// A spin, a pivot and a track are along the world's axes, and turn with their object. Only the
    /// pivot is scaled: a wider lift should rise no higher.
    fn carry_motion(&self, object: &mut Object, start: &[DVec3]) {
        let &[position, _, _, spin, pivot, ref points @ ..] = start else { return };
        let offset = |it: DVec3| settled(it, self.point(position + it) - self.point(position));
        let turned = |it: DVec3| if matches!(self, Self::Scale { .. }) { it } else { offset(it) };
        let handedness = if matches!(self, Self::Mirror { .. }) { -1.0 } else { 1.0 };
        (object.spin, object.pivot) = (turned(spin) * handedness + 0.0, offset(pivot));
        if let Some(track) = &mut object.track {
            track.points = points.iter().copied().map(turned).collect();
        }
    }

    /// An item turned askew of the axes cannot be sheared, so each of its own axes grows by as
    /// much as the motion lengthens it.
    fn scale(&self, start: DVec3, rotation: DVec3) -> DVec3 {
        let Self::Scale { axes, factors, .. } = *self else {
            return start;
        };
        let into_axes = axes.inverse() * rotation_from_degrees(rotation);
        let growth = DVec3::AXES.map(|axis| (factors * (into_axes * axis)).length());
        let least = start.abs().min(DVec3::splat(MIN_SIZE));
        settled(start, (start.abs() * DVec3::from(growth)).max(least).copysign(start))
    }
}

/// Factors that reverse one axis.
fn reflection(axis: usize) -> DVec3 {
    1.0 - 2.0 * DVec3::AXES[axis]
}

/// The free openings, besides those that `is_taken`, which cut some of `objects` and nothing that is
/// left behind. A door goes where its wall goes.
pub(super) fn riders(
    document: &Document,
    is_taken: impl Fn(ObjectId) -> bool,
    objects: impl Iterator<Item = ObjectId>,
) -> BTreeSet<ObjectId> {
    let mut openings: BTreeSet<_> = objects.flat_map(|id| document.openings_in(id)).collect();
    openings.retain(|&opening| {
        !is_taken(opening)
            && document.get(opening).is_some_and(|opening| !opening.locked)
            && document.cut_by(opening).into_iter().all(&is_taken)
    });
    openings
}

/// `new`, tidied and kept within what a level file allows. Whatever has not really changed keeps
/// every digit of `old`.
pub(super) fn settled(old: DVec3, new: DVec3) -> DVec3 {
    let tidied = new.map(|value| tidy(value).clamp(-MAX_MAGNITUDE, MAX_MAGNITUDE));
    DVec3::select((new - old).abs().cmpgt(DVec3::splat(1e-6)), tidied, old)
}

/// The selection as it was when a drag began. Locked objects stay behind, and doors come along.
pub struct Grab {
    /// Position, rotation and scale or size; for what has none of those, its points.
    starts: BTreeMap<ItemId, Vec<DVec3>>,
}

impl Grab {
    pub fn selection(document: &Document) -> Self {
        Self::of(document, document.selection().iter())
    }

    pub fn of(document: &Document, ids: impl IntoIterator<Item = impl Into<ItemId>>) -> Self {
        let start_of = |id: ItemId| match id {
            ItemId::Agent(_) => None,
            ItemId::Volume(id) => document.get(id).map(|it| vec![it.center, it.rotation, it.size]),
            ItemId::Zone(id) => document.get(id).map(|it| vec![it.center, it.rotation, it.size]),
            ItemId::Seed(id) => document.get(id).map(|it| vec![it.position]),
            ItemId::Squad(id) => document.get(id).map(|it| it.spots().map(|(_, at)| at).collect()),
            ItemId::Player(id) => document.get(id).map(|it| vec![it.position]),
            ItemId::Object(id) => {
                let object = document.get(id).filter(|object| !object.locked)?;
                let Object { position, rotation, scale, spin, pivot, track, .. } = object;
                let points = track.iter().flat_map(|track| &track.points);
                Some(
                    [position, rotation, scale, spin, pivot]
                        .into_iter()
                        .chain(points)
                        .copied()
                        .collect(),
                )
            }
            ItemId::Route(id) => {
                document.get(id).map(|it| [&[it.from, it.to], &it.via[..]].concat())
            }
        };
        let with_start = |id: ItemId| Some((id, start_of(id)?));
        let mut starts: BTreeMap<_, _> =
            ids.into_iter().map(Into::into).filter_map(with_start).collect();
        let objects = starts.keys().filter_map(|id| match *id {
            ItemId::Object(id) => Some(id),
            _ => None,
        });
        let riders = riders(document, |id| starts.contains_key(&id.into()), objects);
        starts.extend(riders.into_iter().map(Into::into).filter_map(with_start));
        Self { starts }
    }

    /// Puts everything where `motion` carries it from its start.
    pub fn apply(&self, document: &mut Document, motion: &Motion) {
        let placed = |start: &[DVec3]| {
            let (position, rotation, scale) = (start[0], start[1], start[2]);
            (motion.point(position), motion.rotation(rotation), motion.scale(scale, rotation))
        };
        // A squad that is moved by itself keeps its goal and its trigger where they are.
        let is_actor = |id: &ItemId| matches!(id, ItemId::Squad(_) | ItemId::Player(_));
        let spots = if self.starts.keys().all(is_actor) { 1 } else { usize::MAX };
        document.edit("Move", |document| {
            for (id, start) in &self.starts {
                match *id {
                    ItemId::Agent(_) => {}
                    ItemId::Volume(id) => {
                        document.update(id, |it| (it.center, it.rotation, it.size) = placed(start));
                    }
                    ItemId::Zone(id) => {
                        document.update(id, |it| (it.center, it.rotation, it.size) = placed(start));
                    }
                    ItemId::Seed(id) => {
                        document.update(id, |it| it.position = motion.point(start[0]))
                    }
                    ItemId::Squad(id) => document.update(id, |it| {
                        for ((spot, _), &point) in it.spots().zip(start).take(spots) {
                            it.set_spot(spot, motion.point(point));
                        }
                    }),
                    ItemId::Player(id) => {
                        document.update(id, |it| it.position = motion.point(start[0]))
                    }
                    ItemId::Object(id) => document.update(id, |it| {
                        (it.position, it.rotation, it.scale) = placed(start);
                        if it.navigation.moves() {
                            motion.carry_motion(it, start);
                        }
                        if let Motion::Mirror { axis, .. } = *motion
                            && !it.shape.is_symmetric(axis)
                        {
                            it.scale *= reflection(axis);
                        }
                    }),
                    ItemId::Route(id) => document.update(id, |it| {
                        (it.from, it.to) = (motion.point(start[0]), motion.point(start[1]));
                        it.via = start[2..].iter().map(|&point| motion.point(point)).collect();
                    }),
                }
            }
        });
    }
}

pub fn nudge(document: &mut Document, offset: DVec3) {
    Grab::selection(document).apply(document, &Motion::Move(offset));
}

/// Moves each selected item, or group as one, so that its lowest corner lies on the grid.
pub fn snap_to_grid(document: &mut Document, snap: &Snap) {
    document.edit("Snap to grid", |document| {
        for unit in super::selected_units(document) {
            if let Some(bounds) = document.bounds_of_all(unit.iter().copied()) {
                let offset = snap.point(bounds.min) - bounds.min;
                Grab::of(document, unit).apply(document, &Motion::Move(offset));
            }
        }
    });
}
