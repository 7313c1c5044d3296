//! Dragging the selection by its body: over the surfaces under the pointer.

use glam::DVec3;
use voxwing_runtime::geometry::{Ray, RayHit};

use super::{Freedom, Guide, Magnet, Pull, Snap, Surface};
use crate::document::{Document, ObjectId, OrientedBox};

/// Which surfaces the viewer can see, and so point at.
pub type Shows<'a> = &'a dyn Fn(&RayHit) -> bool;

/// A body counts as resting on what is this near, in metres.
const RESTING: f64 = 0.02;

/// The way off a surface: straight up from a slope, and square off a wall or a ceiling.
fn way_off(normal: DVec3) -> DVec3 {
    if normal.y > 0.5 { DVec3::Y } else { normal }
}

/// How far a body's centre is from a surface that it rests on, along [`way_off`].
fn lift(body: &OrientedBox, normal: DVec3) -> f64 {
    body.extent(normal) / normal.dot(way_off(normal))
}

/// The offset that rests `body`, the selection's box, on a place of a surface.
pub fn rest_on(document: &Document, body: &OrientedBox, surface: &Surface, snap: &Snap) -> Pull {
    let Surface { point, normal } = *surface;
    let raw = point + way_off(normal) * lift(body, normal) - body.center;
    let gridded = Surface { point: raw, normal }.snapped(snap);
    let magnet = Magnet { is_hard: true, ..Magnet::new(document, snap.reach) };
    magnet.pull(body, raw, gridded, Freedom::across(normal))
}

pub struct Slide {
    body: OrientedBox,
    /// The middle of the side on which the body rests, or else of its underside.
    foot: DVec3,
    /// The normal of what it rests on, and how deep it is sunk into that.
    support: Option<(DVec3, f64)>,
    /// What hid the foot when the drag began. Resting on that would be a leap.
    veils: Vec<ObjectId>,
}

impl Slide {
    /// `body` is the selection's box. `sight` gives the viewer's ray through a point.
    pub fn new(
        document: &Document,
        body: OrientedBox,
        sight: impl Fn(DVec3) -> Option<Ray>,
    ) -> Self {
        let sideways =
            [DVec3::X, DVec3::NEG_X, DVec3::Z, DVec3::NEG_Z].map(|it| body.rotation * it);
        let mut ways = [DVec3::NEG_Y].into_iter().chain(sideways).chain([DVec3::Y]);
        let touched = ways.find_map(|way| {
            let hit =
                first_surface(document, &Ray::new(body.center, way), |_, hit| !hit.back_face)?;
            let sunk = lift(&body, hit.normal) - hit.point.distance(body.center);
            let is_flat = way_off(hit.normal).dot(way) < -0.99;
            (is_flat && sunk > -RESTING).then_some((hit, sunk))
        });
        let underside = body.center - DVec3::Y * body.extent(DVec3::Y);
        let (foot, support) = match touched {
            // What touches only a wall, with its underside on the ground, stands on the ground.
            _ if underside.y.abs() < RESTING => (underside, Some((DVec3::Y, 0.0))),
            Some((surface, sunk)) => (surface.point, Some((surface.normal, sunk))),
            None => (underside, None),
        };
        let mut veils = Vec::new();
        if let Some(ray) = sight(foot) {
            first_surface(document, &ray, |id, hit| {
                let is_before = (foot - hit.point).dot(ray.direction.normalize()) > RESTING;
                veils.extend(is_before.then_some(id));
                !is_before
            });
        }
        Self { body, foot, support, veils }
    }

    /// For a body that is nowhere yet. Its foot goes to the pointer.
    pub fn loose(body: OrientedBox) -> Self {
        Self { body, foot: DVec3::ZERO, support: None, veils: Vec::new() }
    }

    /// The point that the rays of [`Self::follow`] lead, the pointer keeping its distance from it.
    pub fn foot(&self) -> DVec3 {
        self.foot
    }

    /// Whether it rests on anything. A thing that floats was put at its height on purpose.
    pub fn is_resting(&self) -> bool {
        self.support.is_some()
    }

    pub fn follow(
        &self,
        document: &Document,
        ray: &Ray,
        snap: &Snap,
        shows: Shows,
    ) -> Option<Pull> {
        let is_veil = |id, hit: &RayHit| {
            // A level that is one mesh both hides the foot and bears it.
            let is_floor = self.support.is_some_and(|(normal, _)| normal.dot(hit.normal) > 0.5);
            let is_level = (hit.point - self.foot).dot(hit.normal).abs() < RESTING;
            self.veils.contains(&id) && !(is_floor && is_level)
        };
        let seen = first_surface(document, ray, |id, hit| shows(hit) && !is_veil(id, hit));
        let mut surface = seen.or_else(|| self.open_ground(ray))?;
        if let Some((normal, sunk)) = self.support.filter(|it| it.0.dot(surface.normal) > 0.999) {
            surface.point -= way_off(normal) * sunk;
        }
        Some(rest_on(document, &self.body, &surface, snap))
    }

    /// The ground; or, for something far above that, its own level.
    fn open_ground(&self, ray: &Ray) -> Option<Surface> {
        let is_near = self.foot.y.abs() < ray.origin.distance(self.foot) / 2.0;
        let (origin, normal) = (if is_near { DVec3::ZERO } else { self.foot }, DVec3::Y);
        Guide::Plane { origin, normal }.point_at(ray).map(|point| Surface { point, normal })
    }
}

/// Of the objects that are visible and not selected. Its normal faces the ray.
fn first_surface(
    document: &Document,
    ray: &Ray,
    mut accept: impl FnMut(ObjectId, &RayHit) -> bool,
) -> Option<Surface> {
    let (_, hit) = document.world().raycast(ray, |index, hit| {
        let id = ObjectId::from_index(index);
        document.is_visible(id) && !document.selection().contains(id) && accept(id, hit)
    })?;
    Some(Surface { point: hit.point, normal: if hit.back_face { -hit.normal } else { hit.normal } })
}
