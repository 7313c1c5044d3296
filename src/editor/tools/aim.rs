//! The pointer in one frame, and what it points at.

use eframe::egui::Pos2;
use glam::DVec3;
use voxwing_authoring::document::editing::{Snap, Surface};
use voxwing_authoring::document::{Document, ObjectId};
use voxwing_runtime::geometry::{Ray, RayHit};

use crate::editor::settings::Settings;
use crate::editor::viewport::View;

/// How near, in points, the faces of other objects attract.
const MAGNET_POINTS: f64 = 8.0;

#[derive(Clone, Copy)]
pub struct Aim {
    pub position: Pos2,
    pub ray: Ray,
    /// The camera's direction.
    pub ahead: DVec3,
    /// On `object`, or else on the ground or in the air.
    pub surface: Surface,
    pub object: Option<ObjectId>,
    /// An opening, free to be picked, through which `surface` is seen.
    pub opening: Option<ObjectId>,
    pub snap: Snap,
}

impl Aim {
    pub fn at(view: &View, document: &Document, settings: &Settings, position: Pos2) -> Self {
        let (ray, pick) = (view.ray(position), view.pick(document, position));
        let surface = match &pick {
            Some(pick) => Surface { point: pick.point, normal: pick.normal },
            None => {
                let normal = view.camera.side().map_or(DVec3::Y, |side| side.normal());
                Surface { point: view.camera.open_point(&ray), normal }
            }
        };
        Self {
            position,
            ray,
            ahead: view.camera.forward(),
            surface,
            object: pick.map(|pick| pick.id),
            opening: opening_at(view, document, position),
            snap: snap_at(view, settings, surface.point),
        }
    }

    /// The point of the surface, on the grid or on an edge.
    pub fn point(&self, document: &Document) -> DVec3 {
        self.surface.caught(document, &self.snap)
    }
}

/// The opening, free to be picked, that is seen at a place on the screen.
pub fn opening_at(view: &View, document: &Document, position: Pos2) -> Option<ObjectId> {
    let counts = |index, hit: &RayHit| {
        !hit.back_face
            && view.visibility.shows(hit)
            && document.is_pickable(ObjectId::from_index(index))
    };
    let (index, hit) = document.openings().raycast(&view.ray(position), counts)?;
    let is_hidden = |point| view.camera.depth_of(point) < view.camera.depth_of(hit.point);
    let hidden = view.pick(document, position).is_some_and(|pick| is_hidden(pick.point));
    (!hidden).then_some(ObjectId::from_index(index))
}

/// Holding Ctrl does the opposite of the snap switch.
pub fn snap_at(view: &View, settings: &Settings, point: DVec3) -> Snap {
    let metres_per_point = view.metres_per_point(point);
    if settings.snap != view.response.ctx.input(|input| input.modifiers.command) {
        let grid = Snap::grid(settings.grid_metres, settings.angle_degrees);
        Snap { reach: MAGNET_POINTS * metres_per_point, ..grid }
    } else {
        Snap::free(metres_per_point)
    }
}
