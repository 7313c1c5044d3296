//! Words over the level. They are placed last in a frame, each where it covers no control, no
//! handle and no label before it.

use std::sync::Arc;

use eframe::egui::{Align2, Color32, FontId, Galley, Pos2, Rect, Stroke, Vec2, vec2};
use voxwing_authoring::picture::Label;

use super::{View, to_color32};
use crate::editor::theme::DARK;

const PADDING: Vec2 = vec2(6.0, 2.5);
/// How far from its point a label is tried, in points. Past the first, a line leads back.
const GAPS: [f32; 3] = [6.0, 24.0, 46.0];
/// A thing that looks smaller than this many points would be lost under its label.
const LEAST_NAMED: f64 = 22.0;
const SIDES: [Align2; 8] = [
    Align2::LEFT_BOTTOM,
    Align2::RIGHT_BOTTOM,
    Align2::LEFT_TOP,
    Align2::RIGHT_TOP,
    Align2::LEFT_CENTER,
    Align2::RIGHT_CENTER,
    Align2::CENTER_BOTTOM,
    Align2::CENTER_TOP,
];

/// Text on a plate, with the places where it may go, the best first.
pub struct Plate {
    galley: Arc<Galley>,
    places: Vec<Rect>,
    /// What it names, if a line should lead there.
    point: Option<(Pos2, Color32)>,
}

impl Plate {
    /// `places` is told the plate's size.
    pub fn new(galley: Arc<Galley>, places: impl FnOnce(Vec2) -> Vec<Rect>) -> Self {
        Self { places: places(galley.size() + 2.0 * PADDING), galley, point: None }
    }

    /// Beside a point of the level, and if it can, on the side away from `middle`. `None` if the
    /// point is out of sight, or what it names looks too small.
    pub(super) fn beside(view: &View, label: &Label, middle: Pos2) -> Option<Self> {
        if label.size < LEAST_NAMED * view.metres_per_point(label.at) {
            return None;
        }
        let is_seen =
            |at: &Pos2| view.rect.contains(*at) && !view.visibility.section.hides(label.at);
        let (at, color) = (view.to_screen(label.at).filter(is_seen)?, to_color32(label.color));
        let galley =
            view.painter.layout_no_wrap(label.text.clone(), FontId::proportional(12.0), color);
        let mut sides = SIDES;
        let inwardness = |side: &Align2| side.to_sign().normalized().dot(at - middle);
        sides.sort_by(|a, b| inwardness(a).total_cmp(&inwardness(b)));
        let places = |size| {
            let ring = |gap: f32| sides.map(|it| it.anchor_size(at - it.to_sign() * gap, size));
            GAPS.into_iter().flat_map(ring).collect()
        };
        Some(Self { point: Some((at, color)), ..Self::new(galley, places) })
    }
}

/// Returns where the plates went. They are dark in either theme, because their colours are light.
pub(super) fn paint(view: &View, plates: Vec<Plate>, mut taken: Vec<Rect>) -> Vec<Rect> {
    let first = taken.len();
    for Plate { galley, places, point } in plates {
        let is_free = |rect: &Rect| {
            view.rect.contains_rect(*rect) && !taken.iter().any(|other| other.intersects(*rect))
        };
        let Some(rect) = places.into_iter().find(is_free) else { continue };
        if let Some((at, color)) = point {
            view.painter.line_segment([at, rect.clamp(at)], Stroke::new(1.0, color));
        }
        view.painter.rect_filled(rect, 4.0, DARK.chrome.gamma_multiply(0.88));
        view.painter.galley(rect.min + PADDING, galley, Color32::WHITE);
        taken.push(rect);
    }
    taken.split_off(first)
}
