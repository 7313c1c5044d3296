//! One frame's view of the level: what tools need to turn the pointer into places and back.

use eframe::egui::{Align2, FontId, Painter, Pos2, Rect, Response, pos2, vec2};
use glam::{DVec2, DVec3};
use voxwing_authoring::document::Document;
use voxwing_authoring::picture::{Camera, Pick, Visibility};
use voxwing_runtime::geometry::{Frustum, Ray};

use crate::editor::theme::{Palette, RADIUS};

/// Made by [`super::Viewport::begin`], and good for that frame.
pub struct View {
    pub response: Response,
    pub rect: Rect,
    /// Paints in two dimensions over the level, clipped to the viewport.
    pub painter: Painter,
    pub camera: Camera,
    pub visibility: Visibility,
    /// The camera has the mouse and the letter keys, so tools should leave them alone.
    pub navigating: bool,
}

impl View {
    pub fn ray(&self, position: Pos2) -> Ray {
        self.camera.ray(self.to_ndc(position))
    }

    /// The ray under the pointer, while that is over the viewport or dragging from it.
    pub fn cursor_ray(&self) -> Option<Ray> {
        let position = self.response.interact_pointer_pos().or(self.response.hover_pos())?;
        Some(self.ray(position))
    }

    /// Where a point appears, unless it is behind the camera.
    pub fn to_screen(&self, point: DVec3) -> Option<Pos2> {
        let ndc = self.camera.project(point)?.as_vec2();
        let (center, half) = (self.rect.center(), self.rect.size() / 2.0);
        Some(pos2(center.x + ndc.x * half.x, center.y - ndc.y * half.y))
    }

    /// The length that appears one point long at the depth of `point`.
    pub fn metres_per_point(&self, point: DVec3) -> f64 {
        self.camera.height_at(point) / f64::from(self.rect.height().max(1.0))
    }

    /// All that appears inside a rectangle of the screen.
    pub fn frustum(&self, part: Rect) -> Frustum {
        self.camera.frustum(self.to_ndc(part.left_bottom()), self.to_ndc(part.right_top()))
    }

    /// The surface that is seen at a place on the screen.
    pub fn pick(&self, document: &Document, position: Pos2) -> Option<Pick> {
        self.visibility.pick(document, &self.ray(position))
    }

    /// Whether a surface is seen in front of a point.
    pub fn is_hidden(&self, document: &Document, point: DVec3) -> bool {
        let seen = self.to_screen(point).and_then(|position| self.pick(document, position));
        seen.is_some_and(|pick| self.camera.depth_of(pick.point) < self.camera.depth_of(point))
    }

    /// The point seen at a place on the screen; where there is no object, a point on the ground
    /// or in the air.
    pub fn point_under(&self, document: &Document, position: Pos2) -> DVec3 {
        let in_the_open = || self.camera.open_point(&self.ray(position));
        self.pick(document, position).map_or_else(in_the_open, |pick| pick.point)
    }

    /// Text on a plate, kept inside the viewport.
    pub fn tag(&self, at: Pos2, anchor: Align2, text: String) {
        let palette = Palette::of(&self.response.ctx);
        let width = self.rect.width() - 32.0;
        let galley =
            self.painter.layout(text, FontId::proportional(13.0), palette.text_strong, width);
        let padding = vec2(8.0, 4.0);
        let plate = anchor.anchor_size(at, galley.size() + 2.0 * padding);
        let corner = plate.min.min(self.rect.max - plate.size()).max(self.rect.min);
        self.painter.rect_filled(
            plate.translate(corner - plate.min),
            RADIUS,
            palette.chrome.gamma_multiply(0.9),
        );
        self.painter.galley(corner + padding, galley, palette.text_strong);
    }

    fn to_ndc(&self, position: Pos2) -> DVec2 {
        let offset =
            (position - self.rect.center()) / (self.rect.size() / 2.0).max([1.0, 1.0].into());
        DVec2::new(offset.x.into(), (-offset.y).into())
    }
}

/// From a place on the screen to the nearest point of a polyline there.
pub fn distance_to_line(point: Pos2, line: &[Pos2]) -> f32 {
    let to_segment = |ends: &[Pos2]| {
        let along = ends[1] - ends[0];
        let share = (point - ends[0]).dot(along) / along.length_sq().max(1e-6);
        point.distance(ends[0] + along * share.clamp(0.0, 1.0))
    };
    line.windows(2).map(to_segment).fold(f32::INFINITY, f32::min)
}
