//! Joins the renderer to egui. With no OpenGL, as in tests, the callback is simply never run.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use eframe::egui::{self, Align2, FontId, Painter, Rect, layers::ShapeIdx};
use eframe::egui_glow::CallbackFn;

use super::render::{Frame, Renderer};

/// `None` until the first frame is painted.
type State = Option<Result<Renderer, String>>;

#[derive(Default)]
pub(super) struct Canvas(Arc<Mutex<State>>);

impl Canvas {
    pub fn paint(&self, painter: &Painter, slot: ShapeIdx, rect: Rect, frame: Frame) {
        if let Some(Err(cause)) = &*lock(&self.0) {
            let text = format!(
                "The level cannot be drawn. Voxwing needs OpenGL 3.3; try a newer graphics driver.\n\n{cause}"
            );
            let color = painter.ctx().global_style().visuals.error_fg_color;
            painter.text(
                rect.center(),
                Align2::CENTER_CENTER,
                text,
                FontId::proportional(14.0),
                color,
            );
            return;
        }
        let state = Arc::clone(&self.0);
        let callback = CallbackFn::new(move |info, painter| {
            let start = || Renderer::new(Arc::clone(painter.gl()));
            if let Ok(renderer) = lock(&state).get_or_insert_with(start) {
                let area = info.viewport_in_pixels();
                let size = [area.width_px, area.height_px].map(|pixels| pixels.max(1) as u32);
                renderer.render(&frame, size);
                renderer.present([area.left_px, area.from_bottom_px]);
            }
        });
        painter.set(slot, egui::PaintCallback { rect, callback: Arc::new(callback) });
    }

    pub fn release(&self) {
        *lock(&self.0) = None;
    }
}

fn lock(state: &Mutex<State>) -> MutexGuard<'_, State> {
    state.lock().unwrap_or_else(PoisonError::into_inner)
}
