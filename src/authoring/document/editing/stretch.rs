//! Resizing the selection by dragging one face of the box round it.
//!
//! The selection is parted just inside the dragged face. Whatever lies beyond the parting moves, and
//! whatever crosses it grows. So a lone box changes its size, and a room gets longer while its
//! walls keep their thickness and what stands in it stays put. A door keeps its size: it goes with
//! a wall that moves, and stays in one that grows.

use glam::DVec3;
use voxwing_runtime::geometry::Ray;

use super::grab::settled;
use super::{Catch, Freedom, Grab, Guide, MIN_SCALE, MIN_SIZE, Magnet, Motion, Snap};
use crate::document::{Document, Face, ItemId, ObjectId, OrientedBox};
use crate::level::{Object, ShapeSpec};

/// An item, and the stretch that it takes up along the dragged face's normal.
#[derive(Clone, Copy)]
struct Piece {
    id: ItemId,
    own: OrientedBox,
    low: f64,
    high: f64,
    /// Which of its own axes lies along the normal. One that lies askew cannot grow.
    axis: Option<usize>,
}

impl Piece {
    fn new(document: &Document, id: ItemId, normal: DVec3) -> Option<Self> {
        let own = OrientedBox::of(document, id)?;
        let (middle, extent) = (own.center.dot(normal), own.extent(normal));
        let is_point = matches!(id, ItemId::Seed(_) | ItemId::Squad(_) | ItemId::Player(_));
        let axis = own.axis_along(normal).filter(|_| !is_point);
        Some(Self { id, own, low: middle - extent, high: middle + extent, axis })
    }

    fn length(&self) -> f64 {
        self.high - self.low
    }

    /// Whether growing would make it thicker, as a wall or a pillar, and not longer.
    fn is_thin(&self) -> bool {
        let size = self.own.size;
        self.length() < size.max_element() / 4.0 && self.length() < size.min_element() + MIN_SIZE
    }
}

/// The first place, coming in from the dragged face, at which nothing thin is crossed. If there is
/// none, the middle.
fn parting(pieces: &[Piece], middle: f64) -> f64 {
    let mut ends: Vec<f64> = pieces.iter().flat_map(|piece| [piece.low, piece.high]).collect();
    ends.sort_by(|a, b| b.total_cmp(a));
    let gaps = ends.array_windows().filter(|[high, low]| high - low > MIN_SIZE);
    let mut places = gaps.map(|[high, low]| high.midpoint(*low)).take(64);
    let is_clear =
        |place: &f64| !pieces.iter().any(|it| it.is_thin() && (it.low..it.high).contains(place));
    // A hair off the middle, so that pieces which meet exactly there fall on one side.
    places.find(is_clear).unwrap_or(middle + MIN_SIZE / 4.0)
}

pub struct Stretch {
    pub face: Face,
    /// The dragged face, as a box with no thickness.
    plate: OrientedBox,
    normal: DVec3,
    /// Where the face was taken hold of.
    grip: DVec3,
    /// How far the face may be pushed in before something has no size left.
    slack: f64,
    moved: Grab,
    /// Doors in walls that grow, each with how far the wall can shrink before it must give way.
    pushed: Vec<(Grab, f64)>,
    grown: Vec<(Piece, usize, Option<Object>)>,
}

impl Stretch {
    /// Takes hold of `face` of `around`, the selection's box, at the point `grip`.
    pub fn new(document: &Document, around: &OrientedBox, face: Face, grip: DVec3) -> Self {
        let normal = around.normal(face);
        let is_free = |id: &ItemId| match *id {
            ItemId::Object(id) => document.get(id).is_some_and(|object| !object.locked),
            _ => true,
        };
        let piece = |id: ItemId| Piece::new(document, id, normal);
        let is_opening =
            |it: &Piece| matches!(it.id, ItemId::Object(id) if document.is_opening(id));
        let selected = document.selection().iter().filter(is_free).filter_map(piece);
        let (mut openings, mut pieces): (Vec<_>, Vec<_>) = selected.partition(is_opening);
        if pieces.is_empty() {
            // Openings that are resized by themselves are boxes like any other.
            pieces = std::mem::take(&mut openings);
        }
        let parting = parting(&pieces, around.center.dot(normal));
        let crosses = |it: &Piece| it.axis.is_some() && (it.low..it.high).contains(&parting);
        let (mut grown, mut moved): (Vec<Piece>, Vec<Piece>) =
            pieces.iter().partition(|it| crosses(it));
        moved.retain(|piece| piece.low.midpoint(piece.high) > parting);
        let mut slack = grown.iter().map(Piece::length).fold(around.size[face.axis], f64::min);

        let holes = |piece: &Piece| match piece.id {
            ItemId::Object(id) => document.openings_in(id).map(ItemId::from).collect(),
            _ => Vec::new(),
        };
        openings.extend(pieces.iter().flat_map(holes).filter(is_free).filter_map(piece));
        openings.sort_by_key(|opening| opening.id);
        openings.dedup_by_key(|opening| opening.id);
        let (mut riding, mut pushed, mut deepened) = (Vec::new(), Vec::new(), Vec::new());
        for opening in openings {
            let is_holed = |wall: &&Piece| holes(wall).contains(&opening.id);
            let stands_on =
                |floor: &Piece| normal.y < -0.9 && (floor.low - opening.high).abs() < MIN_SIZE;
            let wall = grown.iter().find(is_holed);
            if moved.iter().any(|it| is_holed(&it) || stands_on(it)) {
                riding.push(opening.id);
            } else if wall.is_some_and(|wall| wall.is_thin() && opening.axis.is_some()) {
                deepened.push(opening);
            } else if let Some(wall) = wall {
                // A wall may run past the walls at its ends. Its door must stay between those.
                let end = moved.iter().map(|it| it.low).fold(wall.high, f64::min);
                let at_start =
                    pieces.iter().filter(|it| it.is_thin() && it.low < wall.low + MIN_SIZE);
                let start = at_start.map(|it| it.high).fold(wall.low, f64::max);
                slack = slack.min(end - start - opening.length() + MIN_SIZE);
                pushed.push((Grab::of(document, [opening.id]), (end - opening.high).max(0.0)));
            }
        }
        grown.extend(deepened);

        let start = |piece: Piece| match piece.id {
            ItemId::Object(id) => Some((piece, piece.axis?, document.get(id).cloned())),
            _ => Some((piece, piece.axis?, None)),
        };
        let size = around.size * (1.0 - DVec3::AXES[face.axis]);
        Self {
            face,
            plate: OrientedBox { center: around.face_center(face), size, ..*around },
            normal,
            grip,
            slack,
            moved: Grab::of(document, moved.iter().map(|piece| piece.id).chain(riding)),
            pushed,
            grown: grown.into_iter().filter_map(start).collect(),
        }
    }

    /// Moves the face to where `ray` points. Returns the face of another object that caught it.
    pub fn drag(&self, document: &mut Document, ray: &Ray, snap: &Snap) -> Vec<Catch> {
        let (normal, guide) =
            (self.normal, Guide::Line { origin: self.grip, direction: self.normal });
        let Some(raw) = guide.point_at(ray).map(|point| point - self.grip) else {
            return Vec::new();
        };
        let gridded = normal * snap.length(raw.dot(normal));
        let magnet = Magnet::new(document, snap.reach);
        let pull = magnet.pull(&self.plate, raw, gridded, Freedom::along(normal));
        let least = ((MIN_SIZE - self.slack) / snap.metres).ceil().min(0.0) * snap.metres;
        let distance = pull.offset.dot(normal);
        self.apply(document, distance.max(least));
        if distance < least { Vec::new() } else { pull.catches }
    }

    /// Moves the face outward by `distance` from where it began.
    pub fn apply(&self, document: &mut Document, distance: f64) {
        let distance = distance.max((MIN_SIZE - self.slack).min(0.0));
        let shift = self.normal * distance;
        document.edit("Resize", |document| {
            self.moved.apply(document, &Motion::Move(shift));
            for (door, room) in &self.pushed {
                door.apply(document, &Motion::Move(self.normal * (distance + room).min(0.0)));
            }
            for (Piece { id, own, .. }, axis, start) in &self.grown {
                let size = settled(own.size, own.size + DVec3::AXES[*axis] * distance);
                let placed = (settled(own.center, own.center + shift / 2.0), size);
                match (*id, start) {
                    (ItemId::Volume(id), _) => {
                        document.update(id, |it| (it.center, it.size) = placed)
                    }
                    (ItemId::Zone(id), _) => {
                        document.update(id, |it| (it.center, it.size) = placed)
                    }
                    (ItemId::Object(id), Some(start)) => {
                        self.grow(document, id, start, own, *axis, distance)
                    }
                    _ => {}
                }
            }
        });
    }

    fn grow(
        &self,
        document: &mut Document,
        id: ObjectId,
        start: &Object,
        own: &OrientedBox,
        axis: usize,
        distance: f64,
    ) {
        // A sheet has no thickness to multiply.
        let growth = if own.size[axis] > 0.0 { distance / own.size[axis] } else { 0.0 };
        let factors = DVec3::ONE + DVec3::AXES[axis] * growth;
        // A mesh's origin need not be its middle, and moves with the stretch.
        let off_center = (start.position - own.center).project_onto_normalized(self.normal);
        let position = start.position + self.normal * distance / 2.0 + off_center * growth;
        let mut new = Object { position: settled(start.position, position), ..start.clone() };
        match &mut new.shape {
            ShapeSpec::Box { size } | ShapeSpec::Ramp { size } | ShapeSpec::Stairs { size, .. } => {
                *size = settled(*size, *size * factors);
            }
            ShapeSpec::Cylinder { height, .. } if axis == 1 => {
                *height = settled(DVec3::splat(*height), *height * factors).y;
            }
            _ => {
                let scale = (start.scale * factors).abs().max(DVec3::splat(MIN_SCALE));
                new.scale = settled(start.scale, scale.copysign(start.scale));
            }
        }
        document.update(id, |object| *object = new);
    }
}
