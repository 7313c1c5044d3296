//! Fitting an opening to a wall: when it is made with one stroke, and as it is dragged from wall to
//! wall.
//!
//! Two rooms side by side have two walls between them, and a floor that runs under both. A doorway
//! goes through every wall that stands directly behind the one pointed at, and spares the floor.
//! Walls are taken as they are before any cut, or a door would fall through its own hole.

use glam::{DMat3, DQuat, DVec2, DVec3};
use voxwing_runtime::geometry::{Aabb, Ray, RayHit, degrees_from_rotation};

use super::grab::settled;
use super::slide::Shows;
use super::{Guide, MIN_SIZE, Snap, Surface, tidy};
use crate::document::{Document, ObjectId, OrientedBox};
use crate::level::{Object, Role, ShapeSpec};

/// The sizes, in metres, of openings that are clicked and not dragged out.
const DOOR: DVec2 = DVec2::new(2.0, 2.5);
const WINDOW: DVec2 = DVec2::new(2.0, 2.0);
/// A dragged opening whose sill comes this near to the floor stands on it.
const STEP: f64 = 0.4;
/// Walls this near to each other are gone through as one.
const WIDEST_GAP: f64 = 0.1;
/// What is thicker than this is no wall, unless it is the very solid that was pointed at.
const THICKEST: f64 = 3.0;
/// The depth of an opening in a wall that has no thickness.
const LEAST_DEPTH: f64 = 0.2;

/// A wall as it is seen from one side. In its axes X is to the right, Y is up, and Z is toward the
/// viewer.
#[derive(Clone, Copy, Debug)]
struct Wall {
    id: ObjectId,
    axes: DQuat,
    /// The place pointed at.
    point: DVec3,
    /// As far as the wall goes from there, or else to the floor, the ceiling and the next walls.
    low: DVec2,
    high: DVec2,
}

impl Wall {
    fn at(document: &Document, id: ObjectId, surface: &Surface) -> Option<Self> {
        let (own, normal) = (OrientedBox::of(document, id)?, surface.normal);
        // A hatch lies square to its floor.
        let own_axes = [DVec3::NEG_Z, DVec3::Y].map(|axis| own.rotation * axis);
        let mut ups = [DVec3::Y].into_iter().chain(own_axes);
        let up = ups.find(|up| up.dot(normal).abs() < 0.9)?.reject_from(normal).normalize();
        let axes = DQuat::from_mat3(&DMat3::from_cols(up.cross(normal), up, normal));
        let (bounds, point) = (own.bounds_in(axes), axes.inverse() * surface.point);
        let room = |way: DVec3| {
            let ray = Ray::new(surface.point + normal * 0.05, axes * way);
            // The wall's own curve, or a bump in it, is no end.
            let hit = document.raycast_whole(&ray, |_, hit| hit.normal.dot(ray.direction) < -0.5);
            hit.map_or(f64::INFINITY, |(_, hit)| hit.distance)
        };
        let [before, after] =
            [-1.0, 1.0].map(|it| DVec2::new(room(DVec3::X * it), room(DVec3::Y * it)));
        let low = bounds.min.truncate().max(point.truncate() - before);
        let high = bounds.max.truncate().min(point.truncate() + after);
        Some(Self { id, axes, point, low, high })
    }

    fn is_upright(&self) -> bool {
        is_upright(self.axes * DVec3::Z)
    }

    fn point_at(&self, ray: &Ray) -> Option<DVec2> {
        let plane = Guide::Plane { origin: self.axes * self.point, normal: self.axes * DVec3::Z };
        Some((self.axes.inverse() * plane.point_at(ray)?).truncate())
    }

    /// The lower left corner nearest to `corner` at which an opening of `size` is on the wall.
    fn keep_on(&self, corner: DVec2, size: DVec2) -> DVec2 {
        corner.min(self.high - size).max(self.low)
    }

    /// The box, in the wall's axes, that takes an outline right through.
    fn through(&self, document: &Document, corner: DVec2, size: DVec2) -> Aabb {
        let (mut front, mut back) = (self.point.z, self.point.z);
        for share in [[0.5, 0.5], [0.02, 0.02], [0.98, 0.02], [0.02, 0.98], [0.98, 0.98]] {
            // A curved wall may stand out before the place pointed at, or fall away behind it.
            let lead = size.min_element() / 2.0;
            let start = (corner + size * DVec2::from(share)).extend(self.point.z + lead);
            let ray = Ray::new(self.axes * start, self.axes * DVec3::NEG_Z);
            let wall = document.whole(self.id);
            if let Some(hit) = wall.and_then(|it| it.raycast(&ray, 2.0 * lead, |_| true)) {
                front = front.max(start.z - hit.distance);
                back = back.min(start.z - self.far_side(document, &ray, hit.distance));
            }
        }
        let lacking = if front - back < MIN_SIZE { LEAST_DEPTH / 2.0 } else { 0.0 };
        Aabb::new(corner.extend(back - lacking), (corner + size).extend(front + lacking))
    }

    /// How far along `ray`, which meets this wall at `near`, it is out of all the walls there.
    fn far_side(&self, document: &Document, ray: &Ray, near: f64) -> f64 {
        let is_solid = document.is_solid(self.id);
        let (mut far, mut crossings) = (near, Vec::new());
        let own = document.whole(self.id).filter(|_| is_solid);
        let is_exit = |hit: &RayHit| hit.back_face && hit.distance > near;
        if let Some(exit) = own.and_then(|it| it.raycast(ray, f64::INFINITY, is_exit)) {
            far = exit.distance;
        }
        let limit = far + 2.0 * THICKEST;
        document.raycast_whole(ray, |_, hit| {
            crossings.push((hit.distance, hit.back_face));
            hit.distance > limit
        });
        // Where one wall ends and the next begins, the ending comes first.
        let order =
            |&(distance, is_exit): &(f64, bool)| distance - f64::from(u8::from(is_exit)) * 1e-6;
        crossings.retain(|&(distance, _)| distance > near - 1e-7);
        crossings.sort_by(|a, b| order(a).total_cmp(&order(b)));
        for (distance, is_exit) in crossings {
            if distance > far + if is_exit { THICKEST } else { WIDEST_GAP } {
                break;
            } else if is_exit {
                far = far.max(distance);
            }
        }
        far
    }
}

fn is_upright(normal: DVec3) -> bool {
    normal.y.abs() < 0.7
}

/// An outline on a wall, for an opening that is yet to be made.
#[derive(Clone, Copy, Debug)]
pub struct Doorway {
    wall: Wall,
    /// Where the outline was begun.
    first: DVec2,
    corner: DVec2,
    size: DVec2,
}

impl Doorway {
    /// A door at the foot of the object `wall`; or a window or a hatch, if `surface` is too high
    /// for one or lies flat.
    pub fn at(document: &Document, wall: ObjectId, surface: &Surface, snap: &Snap) -> Option<Self> {
        let wall = Wall::at(document, wall, surface)?;
        let first = Self::snapped(&wall, wall.point.truncate(), snap);
        let is_door = wall.is_upright() && wall.point.y <= wall.low.y + DOOR.y;
        let size = if is_door { DOOR } else { WINDOW }.min(wall.high - wall.low);
        let corner = first - size / 2.0;
        let corner = wall.keep_on(if is_door { corner.with_y(wall.low.y) } else { corner }, size);
        (size.min_element() >= MIN_SIZE).then_some(Self { wall, first, corner, size })
    }

    /// On the grid, or on an end of the wall if that is as near.
    fn snapped(wall: &Wall, point: DVec2, snap: &Snap) -> DVec2 {
        let reach = DVec2::splat(snap.reach.max(snap.metres / 2.0));
        let gridded = point.map(|metres| snap.length(metres));
        let gridded = DVec2::select((point - wall.low).cmplt(reach), wall.low, gridded);
        DVec2::select((wall.high - point).cmplt(reach), wall.high, gridded)
    }

    /// Draws the outline from where it was begun to where `ray` points, once that encloses something.
    pub fn drag(&mut self, ray: &Ray, snap: &Snap) {
        if let Some(point) = self.wall.point_at(ray) {
            let second = Self::snapped(&self.wall, point, snap);
            if (second - self.first).abs().min_element() >= MIN_SIZE {
                (self.corner, self.size) = (self.first.min(second), (second - self.first).abs());
            }
        }
    }

    /// The space that the opening would clear. Its sides are its width, height and depth.
    pub fn space(&self, document: &Document) -> OrientedBox {
        OrientedBox::from_bounds(
            &self.wall.through(document, self.corner, self.size),
            self.wall.axes,
        )
    }

    /// Adds the opening, to the group of its wall, and selects it.
    pub fn cut(&self, document: &mut Document) -> ObjectId {
        let space = self.space(document);
        let name = match self.wall.is_upright() {
            true if self.corner.y <= self.wall.low.y + MIN_SIZE => "door",
            true => "window",
            false => "hatch",
        };
        let opening = Object {
            position: space.center.map(tidy),
            rotation: degrees_from_rotation(space.rotation).map(tidy),
            navigation: Role::Opening,
            group: document.get(self.wall.id).map(|it| it.group.clone()).unwrap_or_default(),
            ..Object::new(name, ShapeSpec::Box { size: space.size.map(tidy) })
        };
        document.edit(&format!("Cut {name}"), |document| {
            let id = document.insert(opening);
            document.select(id);
            id
        })
    }
}

/// An opening on its way over the walls. It keeps its width and height, and takes the direction and
/// the depth of each wall.
pub struct DoorDrag {
    id: ObjectId,
    start: Object,
    first_wall: Wall,
    wall: Wall,
    /// The opening in the axes of the wall where it began.
    own: OrientedBox,
    /// From the pointer to the lower left corner.
    grip: DVec2,
}

impl DoorDrag {
    /// `None` unless `ray` meets a wall that the opening cuts.
    pub fn new(document: &Document, id: ObjectId, ray: &Ray, shows: Shows) -> Option<Self> {
        let (own, cut) = (OrientedBox::of(document, id)?, document.cut_by(id));
        let is_its_wall = |wall: ObjectId, hit: &RayHit| cut.contains(&wall) && shows(hit);
        let (wall, hit) = document.raycast_whole(ray, is_its_wall)?;
        let wall = Wall::at(document, wall, &facing(&hit))?;
        let into_axes = wall.axes.inverse();
        let grip = (own.bounds_in(wall.axes).min - wall.point).truncate();
        let own = OrientedBox {
            center: into_axes * own.center,
            rotation: into_axes * own.rotation,
            ..own
        };
        Some(Self { id, start: document.get(id)?.clone(), first_wall: wall, wall, own, grip })
    }

    pub fn drag(&mut self, document: &mut Document, ray: &Ray, snap: &Snap, shows: Shows) {
        let outline = self.own.bounds_in(DQuat::IDENTITY);
        let size = outline.size().truncate();
        self.wall = self.wall_under(document, ray, size, shows).unwrap_or(self.wall);
        let Some(pointed) = self.wall.point_at(ray) else { return };
        let (wall, raw) = (self.wall, pointed + self.grip);
        // Along its own wall it moves by whole steps, and so can come back to just where it was.
        let is_home = wall.axes.dot(self.first_wall.axes).abs() > 1.0 - 1e-9;
        let origin = if is_home { outline.min.truncate() } else { -size / 2.0 };
        let mut corner = origin + (raw - origin).map(|metres| snap.length(metres));
        if snap.reach > 0.0 && wall.is_upright() && raw.y < wall.low.y + STEP {
            corner.y = wall.low.y;
        }
        let space = wall.through(document, wall.keep_on(corner, size), size);

        let group = document.get(wall.id).map(|wall| wall.group.clone()).unwrap_or_default();
        let first_group = document.get(self.first_wall.id).map(|wall| &wall.group);
        let mut new = self.start.clone();
        if first_group.is_some_and(|first| *first != group) {
            new.group = group;
        }
        new.position = settled(new.position, wall.axes * space.center());
        if !is_home {
            new.rotation = degrees_from_rotation(wall.axes * self.own.rotation).map(tidy);
        }
        if let (Some(axis), ShapeSpec::Box { size }) =
            (self.own.axis_along(DVec3::Z), &mut new.shape)
        {
            size[axis] = tidy(space.size().z / new.scale[axis].abs());
        }
        document.update(self.id, |opening| *opening = new);
    }

    /// The wall that it is in, and the lengths of that to its left and to its right.
    pub fn whereabouts(&self, document: &Document) -> Option<(ObjectId, [f64; 2])> {
        let own = OrientedBox::of(document, self.id)?.bounds_in(self.wall.axes);
        Some((self.wall.id, [own.min.x - self.wall.low.x, self.wall.high.x - own.max.x]))
    }

    /// The first that could hold the opening: a door passes over pillars, crates and the floor.
    fn wall_under(
        &self,
        document: &Document,
        ray: &Ray,
        size: DVec2,
        shows: Shows,
    ) -> Option<Wall> {
        let could_hold = |id: ObjectId, hit: &RayHit| {
            let names = &self.start.cuts;
            let is_listed = document.get(id).is_some_and(|it| names.contains(&it.name));
            let is_roomy = OrientedBox::of(document, id).is_some_and(|own| {
                let across = DVec3::Y.cross(hit.normal).normalize_or(DVec3::X);
                let sides = [across, hit.normal.cross(across)].map(|way| 2.0 * own.extent(way));
                DVec2::from(sides).cmpge(size - MIN_SIZE).all()
            });
            shows(hit)
                && is_upright(hit.normal) == self.first_wall.is_upright()
                && (names.is_empty() || is_listed)
                && (is_roomy || id == self.first_wall.id)
        };
        let (id, hit) = document.raycast_whole(ray, could_hold)?;
        Wall::at(document, id, &facing(&hit))
    }
}

fn facing(hit: &RayHit) -> Surface {
    Surface { point: hit.point, normal: if hit.back_face { -hit.normal } else { hit.normal } }
}

/// Makes each selected box an opening; or, if all are, boxes again. Returns how many changed.
pub fn toggle_openings(document: &mut Document) -> usize {
    let is_box = |&id: &ObjectId| {
        document.get(id).is_some_and(|object| matches!(object.shape, ShapeSpec::Box { .. }))
    };
    let ids: Vec<_> = document.selection().objects().filter(is_box).collect();
    let (label, role) = match ids.iter().all(|&id| document.is_opening(id)) {
        true => ("Fill opening", Role::default()),
        false => ("Make opening", Role::Opening),
    };
    document.edit(label, |document| {
        ids.iter().for_each(|&id| document.update(id, |object| object.navigation = role));
    });
    ids.len()
}
