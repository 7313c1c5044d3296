//! Resizing the selection by dragging one face of the box round it.
//!
//! The selection is cut in two halfway to the opposite face. Whatever lies wholly on the dragged
//! side moves, and whatever crosses the cut grows. So a lone box changes its size, and a room gets
//! longer while its walls keep their thickness and its doors their width.

use glam::DVec3;
use voxwing_runtime::geometry::Ray;

use super::grab::settled;
use super::{Face, Grab, Guide, MIN_SCALE, MIN_SIZE, Motion, OrientedBox, Snap};
use crate::document::{Document, ItemId, ObjectId};
use crate::level::{Object, ShapeSpec};

pub struct Stretch {
    pub face: Face,
    normal: DVec3,
    /// Where the face was taken hold of.
    grip: DVec3,
    /// How far the face may be pushed in before something has no size left.
    slack: f64,
    moved: Grab,
    objects: Vec<(ObjectId, Object, OrientedBox, usize)>,
    /// Volumes and zones, each with its centre and size.
    boxes: Vec<(ItemId, [DVec3; 2], usize)>,
}

impl Stretch {
    /// Takes hold of `face` of `around`, the selection's box, at the point `grip`.
    pub fn new(document: &Document, around: &OrientedBox, face: Face, grip: DVec3) -> Self {
        let normal = around.normal(face);
        // A hair off the middle, so that pieces which meet exactly there fall on one side.
        let cut = around.center.dot(normal) + MIN_SIZE / 4.0;
        let (mut moved, mut objects, mut boxes) = (Vec::new(), Vec::new(), Vec::new());
        let mut slack = around.size[face.axis];
        for id in document.selection().iter() {
            let Some(own) = OrientedBox::of(document, id) else { continue };
            let middle = own.center.dot(normal);
            let length = own.bounds_in(around.rotation).size()[face.axis];
            let axis = own.axis_along(normal).filter(|_| (middle - cut).abs() < length / 2.0);
            match (id, axis) {
                (ItemId::Object(id), Some(axis)) => {
                    let object = document.get(id).filter(|object| !object.locked);
                    objects.extend(object.map(|object| (id, object.clone(), own, axis)));
                }
                (ItemId::Volume(id), Some(axis)) => {
                    boxes
                        .extend(document.get(id).map(|it| (id.into(), [it.center, it.size], axis)));
                }
                (ItemId::Zone(id), Some(axis)) => {
                    boxes
                        .extend(document.get(id).map(|it| (id.into(), [it.center, it.size], axis)));
                }
                _ => {
                    moved.extend((middle > cut).then_some(id));
                    continue;
                }
            }
            slack = slack.min(length);
        }
        Self { face, normal, grip, slack, moved: Grab::of(document, moved), objects, boxes }
    }

    /// Moves the face to where `ray` points.
    pub fn drag(&self, document: &mut Document, ray: &Ray, snap: &Snap) {
        let guide = Guide::Line { origin: self.grip, direction: self.normal };
        if let Some(point) = guide.point_at(ray) {
            let least = ((MIN_SIZE - self.slack) / snap.metres).ceil().min(0.0) * snap.metres;
            self.apply(document, snap.length((point - self.grip).dot(self.normal)).max(least));
        }
    }

    /// Moves the face outward by `distance` from where it began.
    pub fn apply(&self, document: &mut Document, distance: f64) {
        let distance = distance.max((MIN_SIZE - self.slack).min(0.0));
        let shift = self.normal * distance;
        document.edit("Resize", |document| {
            self.moved.apply(document, &Motion::Move(shift));
            for &(id, [center, size], axis) in &self.boxes {
                let size = settled(size, size + DVec3::AXES[axis] * distance);
                let placed = (settled(center, center + shift / 2.0), size);
                match id {
                    ItemId::Volume(id) => document.update(id, |it| (it.center, it.size) = placed),
                    ItemId::Zone(id) => document.update(id, |it| (it.center, it.size) = placed),
                    _ => {}
                }
            }
            for (id, start, own, axis) in &self.objects {
                let growth = distance / own.size[*axis];
                let factors = DVec3::ONE + DVec3::AXES[*axis] * growth;
                // A mesh's origin need not be its middle, and moves with the stretch.
                let off_center = (start.position - own.center).project_onto_normalized(self.normal);
                let position = start.position + shift / 2.0 + off_center * growth;
                document.update(*id, |object| {
                    object.position = settled(start.position, position);
                    match start.shape {
                        ShapeSpec::Box { size } => {
                            object.shape = ShapeSpec::Box { size: settled(size, size * factors) };
                        }
                        _ => {
                            let scale = (start.scale * factors).abs().max(DVec3::splat(MIN_SCALE));
                            object.scale = settled(start.scale, scale.copysign(start.scale));
                        }
                    }
                });
            }
        });
    }
}
