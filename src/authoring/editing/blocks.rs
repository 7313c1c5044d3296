//! Block-out by subtraction: hollowing a box into a room, and carving a door through a wall.
//!
//! A box with a box taken out of it is at most six boxes, so the results stay plain boxes that the
//! other tools can work on.

use glam::DVec3;
use voxwing_runtime::geometry::Aabb;

use super::items::unused_group_name;
use super::{MIN_SIZE, OrientedBox, tidy};
use crate::document::{Document, ObjectId};
use crate::level::{Object, ShapeSpec};

/// What is left of `solid` outside `hole`, each piece with its axis and side (0 low, 1 high).
/// Pieces on an earlier axis of `order` run past those on a later one.
fn subtract(mut solid: Aabb, hole: &Aabb, order: [usize; 3]) -> Vec<(Aabb, usize, usize)> {
    let mut pieces = Vec::new();
    for axis in order {
        let (mut low, mut high) = (solid, solid);
        solid.min[axis] = solid.min[axis].max(hole.min[axis]);
        solid.max[axis] = solid.max[axis].min(hole.max[axis]);
        low.max[axis] = solid.min[axis];
        high.min[axis] = solid.max[axis];
        pieces.extend([(low, axis, 0), (high, axis, 1)]);
    }
    pieces.retain(|(piece, ..)| piece.size().min_element() >= MIN_SIZE);
    pieces
}

pub(super) fn box_of(document: &Document, id: ObjectId) -> Option<(Object, OrientedBox)> {
    let object = document.get(id).filter(|it| matches!(it.shape, ShapeSpec::Box { .. }))?;
    Some((object.clone(), OrientedBox::of(document, id)?))
}

/// Replaces an object by named boxes, given in its own axes, in one group. The first keeps its
/// id and its comments.
fn replace(
    document: &mut Document,
    (id, mut object): (ObjectId, Object),
    pieces: impl IntoIterator<Item = (String, Aabb)>,
) -> Vec<ObjectId> {
    let rotation = object.transform().rotation;
    let mut ids = Vec::new();
    for (name, bounds) in pieces {
        let piece = Object {
            name,
            shape: ShapeSpec::Box { size: bounds.size().map(tidy) },
            position: (rotation * bounds.center()).map(tidy),
            scale: DVec3::ONE,
            comments: std::mem::take(&mut object.comments),
            ..object.clone()
        };
        if ids.is_empty() {
            document.update(id, |first| *first = piece);
            ids.push(id);
        } else {
            ids.push(document.insert(piece));
        }
    }
    if ids.is_empty() {
        document.remove(id);
    }
    ids
}

/// Turns each selected box into a floor, a ceiling and four walls of `thickness`, inside its
/// outline, and selects those. Returns how many boxes were large enough.
pub fn hollow(document: &mut Document, thickness: f64) -> usize {
    const NAMES: [[&str; 2]; 3] =
        [["west wall", "east wall"], ["floor", "ceiling"], ["north wall", "south wall"]];
    let selected: Vec<_> = document.selection().objects().collect();
    let mut rooms = 0;
    document.edit("Hollow", |document| {
        for id in selected {
            let Some((mut object, own)) = box_of(document, id) else { continue };
            if object.locked || own.size.min_element() < 2.0 * thickness + MIN_SIZE {
                continue;
            }
            if object.group.is_empty() {
                object.group = unused_group_name(document, "room");
            }
            let room = object.group.clone();
            let outside = own.bounds_in(own.rotation);
            let pieces = subtract(outside, &outside.grown(-thickness), [1, 0, 2]).into_iter();
            let pieces =
                pieces.map(|(it, axis, side)| (format!("{room} {}", NAMES[axis][side]), it));
            let ids = replace(document, (id, object), pieces);
            document.extend_selection(ids);
            rooms += 1;
        }
    });
    rooms
}

/// What [`carve`] did.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Carving {
    pub cut: usize,
    /// Objects in the way that are not boxes, or lie askew of the cutter.
    pub skipped: usize,
}

/// Cuts each selected box out of the boxes that it overlaps, and deletes it if it cut any.
/// Hidden and locked objects are left whole.
pub fn carve(document: &mut Document) -> Carving {
    let cutters: Vec<_> = document.selection().objects().collect();
    let mut carving = Carving::default();
    document.edit("Carve", |document| {
        for id in cutters {
            let Some((_, cutter)) = box_of(document, id) else { continue };
            let before = carving.cut;
            let reach = cutter.bounds_in(glam::DQuat::IDENTITY).grown(-MIN_SIZE / 2.0);
            for target in document.objects_in(&reach) {
                if document.is_pickable(target) && !document.selection().contains(target) {
                    cut(document, target, &cutter, &mut carving);
                }
            }
            if carving.cut > before {
                document.remove(id);
            }
        }
    });
    carving
}

/// Whether the box's faces are at right angles to the axes of `rotation`.
pub(super) fn is_square(own: &OrientedBox, rotation: glam::DQuat) -> bool {
    DVec3::AXES.iter().all(|&axis| own.axis_along(rotation * axis).is_some())
}

pub(super) fn cut(
    document: &mut Document,
    id: ObjectId,
    cutter: &OrientedBox,
    carving: &mut Carving,
) {
    let Some((mut object, own)) =
        box_of(document, id).filter(|(_, own)| is_square(own, cutter.rotation))
    else {
        carving.skipped += 1;
        return;
    };
    let (solid, hole) = (own.bounds_in(own.rotation), cutter.bounds_in(own.rotation));
    if !solid.overlaps(&hole.grown(-MIN_SIZE / 2.0)) {
        return;
    }
    // Height last, so that a door gets two jambs and a lintel.
    let pieces = subtract(solid, &hole, [0, 2, 1]);
    if object.group.is_empty() && pieces.len() > 1 {
        object.group = unused_group_name(document, &object.name);
    }
    let name = object.name.clone();
    replace(document, (id, object), pieces.into_iter().map(|(piece, ..)| (name.clone(), piece)));
    carving.cut += 1;
}
