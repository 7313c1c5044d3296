//! Snapping to faces, edges and corners.
//!
//! Only faces attract. Each that catches takes one direction from those in which the drag is free,
//! so two make an edge and three a corner. The grid rules what is left.

use glam::{DAffine3, DMat3, DQuat, DVec3};
use voxwing_runtime::collision::inspect::InspectTree;
use voxwing_runtime::geometry::{Aabb, Shape, TriangleMesh};

use super::MIN_SIZE;
use crate::document::{Document, Face, ObjectId, OrientedBox};
use crate::level::ShapeSpec;

/// At most so many objects, and triangles of each, are looked at in a frame.
const MOST_NEIGHBOURS: usize = 64;
const MOST_TRIANGLES: usize = 512;

/// The directions in which a drag may go, as the projection onto them.
#[derive(Clone, Copy, Debug)]
pub struct Freedom(DMat3);

impl Freedom {
    pub fn along(direction: DVec3) -> Self {
        Self(DMat3::from_cols_array_2d(&direction.to_array().map(|it| (direction * it).into())))
    }

    pub fn across(normal: DVec3) -> Self {
        Self(DMat3::IDENTITY - Self::along(normal).0)
    }
}

/// A face that has caught the dragged box.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Catch {
    pub id: ObjectId,
    /// From the box toward the face, or out through the side that is level with it.
    pub toward: DVec3,
    /// Whether the box lies against the face, and not beside it.
    pub is_contact: bool,
}

/// Where a drag has come to.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Pull {
    pub offset: DVec3,
    pub catches: Vec<Catch>,
}

/// The faces of all that is visible and not selected.
pub struct Magnet<'a> {
    pub document: &'a Document,
    /// How near, in metres, a face must be. At 0 none catches.
    pub reach: f64,
    /// Whether a larger box that the body has run into puts it out again, however far that is.
    pub is_hard: bool,
    /// Whether the selection attracts too, as it does when something else is being placed.
    pub includes_selection: bool,
}

/// A catch that could be, and how far the body must move toward the face for it.
type Offer = (Catch, f64);

impl<'a> Magnet<'a> {
    pub fn new(document: &'a Document, reach: f64) -> Self {
        Self { document, reach, is_hard: false, includes_selection: false }
    }

    /// The offset for `body`, which the pointer would move by `raw` and the grid by `gridded`.
    pub fn pull(&self, body: &OrientedBox, raw: DVec3, gridded: DVec3, freedom: Freedom) -> Pull {
        let mut offers = Vec::new();
        if self.reach > 0.0 {
            let body = OrientedBox { center: body.center + raw, ..*body };
            self.neighbours(&body).into_iter().for_each(|id| self.ask(id, &body, &mut offers));
        }
        // Being put out of a wall comes first. Of equal gaps, a contact is the likelier wish.
        let rank = |(catch, gap): &Offer| match gap.abs() > self.reach {
            true => -1.0,
            false => gap.abs() + if catch.is_contact { 0.0 } else { 1e-6 },
        };
        offers.sort_by(|a, b| rank(a).total_cmp(&rank(b)));

        let (mut free, mut pull) = (freedom.0, Pull { offset: gridded, catches: Vec::new() });
        for (catch, gap) in offers {
            let way = free * catch.toward;
            // A face that the drag nearly runs along would fling the body far to meet it.
            if way.length() > 0.3 {
                let short = gap + catch.toward.dot(raw - pull.offset);
                pull.offset += way * short / way.length_squared();
                free -= Freedom::along(way.normalize()).0;
                pull.catches.push(catch);
            }
        }
        pull
    }

    /// A point on a surface, as [`Self::pull`] moves a body.
    pub fn pull_point(&self, raw: DVec3, gridded: DVec3, freedom: Freedom) -> DVec3 {
        let speck = OrientedBox { center: raw, rotation: DQuat::IDENTITY, size: DVec3::ZERO };
        raw + self.pull(&speck, DVec3::ZERO, gridded - raw, freedom).offset
    }

    fn neighbours(&self, body: &OrientedBox) -> Vec<ObjectId> {
        let document = self.document;
        let mut ids = document.objects_in(&body.bounds_in(DQuat::IDENTITY).grown(self.reach));
        ids.retain(|&id| {
            document.is_visible(id)
                && (self.includes_selection || !document.selection().contains(id))
        });
        if ids.len() > MOST_NEIGHBOURS {
            let size = |id: &ObjectId| document.bounds_of(*id).map_or(0.0, |it| it.size().length());
            ids.select_nth_unstable_by(MOST_NEIGHBOURS, |a, b| size(b).total_cmp(&size(a)));
            ids.truncate(MOST_NEIGHBOURS);
        }
        ids
    }

    fn ask(&self, id: ObjectId, body: &OrientedBox, offers: &mut Vec<Offer>) {
        let Some((object, whole)) = self.document.get(id).zip(self.document.whole(id)) else {
            return;
        };
        let placement = whole.transform.affine();
        let is_round = matches!(
            object.shape,
            ShapeSpec::Cylinder { .. } | ShapeSpec::Sphere { .. } | ShapeSpec::Capsule { .. }
        );
        match &whole.shape {
            // However it is turned, it shows no side by which to tell.
            _ if is_round => {
                let around = OrientedBox::from_bounds(&whole.bounds(), DQuat::IDENTITY);
                self.ask_box(id, &around, false, body, offers);
            }
            Shape::Hull(hull) => self.ask_mesh(id, hull.surface(), &placement, body, offers),
            Shape::Mesh(mesh) => self.ask_mesh(id, mesh, &placement, body, offers),
            Shape::Compound(compound) => {
                let mut near = Vec::new();
                compound.for_each_in(&self.region(body, &placement), |it| near.push(it));
                for instance in near.into_iter().take(MOST_NEIGHBOURS) {
                    self.ask_mesh(id, &instance.mesh, &(placement * instance.place), body, offers);
                }
            }
            Shape::Box { .. } => {
                if let Some(own) = OrientedBox::of(self.document, id) {
                    self.ask_box(id, &own, self.is_hard, body, offers);
                }
            }
            // Terrain and voxels have more faces than anyone means to point at.
            _ => {}
        }
    }

    /// All that is within reach of the body, in the space of something with this placement.
    fn region(&self, body: &OrientedBox, placement: &DAffine3) -> Aabb {
        let around = OrientedBox { size: body.size + 2.0 * self.reach, ..*body };
        let unit = Aabb::from_center_size(DVec3::ZERO, DVec3::ONE);
        unit.transformed(&(placement.inverse() * around.affine()))
    }

    /// Offers a face with the outward `normal`, through `point`.
    fn offer(&self, id: ObjectId, face: [DVec3; 2], body: &OrientedBox, offers: &mut Vec<Offer>) {
        let [point, normal] = face;
        let (height, extent) = (normal.dot(body.center - point), body.extent(normal));
        let against = (Catch { id, toward: -normal, is_contact: true }, height - extent);
        let beside = (Catch { id, toward: normal, is_contact: false }, -height - extent);
        let both = [against].into_iter().chain(is_square(body, normal).then_some(beside));
        offers.extend(both.filter(|(_, gap)| gap.abs() <= self.reach));
    }

    fn ask_box(
        &self,
        id: ObjectId,
        own: &OrientedBox,
        is_hard: bool,
        body: &OrientedBox,
        offers: &mut Vec<Offer>,
    ) {
        let (theirs, ours) = (own.bounds_in(own.rotation), body.bounds_in(own.rotation));
        if !theirs.overlaps(&ours.grown(self.reach)) {
            return;
        }
        for face in Face::all() {
            self.offer(id, [own.face_center(face), own.normal(face)], body, offers);
        }
        let is_larger = own.size.max_element() >= body.size.max_element() - MIN_SIZE;
        if is_hard && is_larger && theirs.overlaps(&ours.grown(-MIN_SIZE)) {
            let ways_out = Face::all().filter_map(|face| {
                let normal = own.normal(face);
                let height = normal.dot(body.center - own.face_center(face));
                let catch = Catch { id, toward: -normal, is_contact: true };
                (height > -MIN_SIZE).then(|| (catch, height - body.extent(normal)))
            });
            offers.extend(ways_out.max_by(|a, b| a.1.total_cmp(&b.1)));
        }
    }

    /// Only triangles that are square to the body attract, or rough ground would shake it.
    fn ask_mesh(
        &self,
        id: ObjectId,
        mesh: &TriangleMesh,
        placement: &DAffine3,
        body: &OrientedBox,
        offers: &mut Vec<Offer>,
    ) {
        let region = self.region(body, placement);
        let (mirror, mut seen) = (placement.matrix3.determinant().signum(), 0);
        mesh.tree().traverse(|node| {
            let is_near = seen < MOST_TRIANGLES && node.bounds().overlaps(&region);
            if let Some((index, _)) = node.leaf().filter(|_| is_near) {
                seen += 1;
                let triangle = mesh.triangle(index).transformed(placement);
                let normal = triangle.normal() * mirror;
                let is_point = body.size == DVec3::ZERO;
                if is_square(body, normal) || is_point && normal != DVec3::ZERO {
                    self.offer(id, [triangle.0[0], normal], body, offers);
                }
            }
            is_near
        });
    }
}

/// Whether the box has a side at right angles to `normal`, within what a file's rounding leaves.
fn is_square(body: &OrientedBox, normal: DVec3) -> bool {
    (body.rotation.inverse() * normal).abs().max_element() > 1.0 - 1e-6
}
