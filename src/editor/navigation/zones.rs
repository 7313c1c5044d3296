//! Zones and seeds in the viewport: their boxes, and the badges by which they are clicked.

use std::sync::Arc;

use eframe::egui::{Align2, CursorIcon, FontId, Pos2, Rect, Vec2, vec2};
use glam::DVec3;
use voxwing_authoring::document::editing::{self, OrientedBox};
use voxwing_authoring::document::{Document, ItemId, Revision};
use voxwing_authoring::picture::overlay::zones::{self, SEED_COLOR, zone_color};
use voxwing_authoring::picture::{Color, Drawing, Style};

use crate::editor::icons::icon_of;
use crate::editor::theme::DARK;
use crate::editor::viewport::{View, Viewport, to_color32};

/// In points.
pub(super) const BADGE_RADIUS: f32 = 10.0;
/// Each badge costs a ray, so only so many of those in the picture are shown.
const MOST_BADGES: usize = 128;

pub(super) struct Zones {
    pub are_shown: bool,
    badges: Vec<Badge>,
    hovered: Option<Badge>,
    /// The revisions of the document and the selection that `drawings` show.
    drawn_from: (Revision, u64),
    drawings: Vec<(Arc<Drawing>, Style)>,
}

impl Default for Zones {
    fn default() -> Self {
        let (badges, hovered, drawn_from, drawings) = Default::default();
        Self { are_shown: true, badges, hovered, drawn_from, drawings }
    }
}

#[derive(Clone, Copy)]
struct Badge {
    id: ItemId,
    place: Pos2,
    color: Color,
    is_gate: bool,
}

impl Zones {
    pub fn hint(&self) -> Option<&'static str> {
        self.hovered.filter(|it| it.is_gate).map(|_| "Click: select  ·  Double click: open or shut")
    }

    /// What the badges cover, so that labels can keep clear of them.
    pub fn badge_rects(&self) -> impl Iterator<Item = Rect> {
        self.badges
            .iter()
            .map(|it| Rect::from_center_size(it.place, Vec2::splat(3.0 * BADGE_RADIUS)))
    }

    /// Returns whether a click fell on a badge. A drag is left to the gizmo.
    pub fn interact(&mut self, view: &View, document: &mut Document) -> bool {
        let response = &view.response;
        let pointer = response.hover_pos().filter(|_| !view.navigating && !response.dragged());
        let is_under =
            |it: &&Badge| pointer.is_some_and(|at| at.distance(it.place) <= BADGE_RADIUS);
        self.hovered = self.badges.iter().rfind(is_under).copied();
        let Some(badge) = self.hovered else { return false };
        response.ctx.set_cursor_icon(CursorIcon::PointingHand);
        match badge.id {
            ItemId::Zone(id) if response.double_clicked() => editing::toggle_gates(document, &[id]),
            _ if !response.clicked() => return false,
            id if response.ctx.input(|input| input.modifiers.any()) => document.toggle_selected(id),
            id => document.select(id),
        }
        true
    }

    pub fn draw(&mut self, viewport: &mut Viewport, view: &View, document: &Document) {
        self.badges.clear();
        if !self.are_shown || (document.zones().is_empty() && document.seeds().is_empty()) {
            return;
        }
        let source = (document.revision(), document.selection().revision());
        if std::mem::replace(&mut self.drawn_from, source) != source {
            self.drawings = zones::drawings(document).into();
        }
        self.drawings.iter().for_each(|(drawing, style)| viewport.draw(drawing, *style));
        viewport.legend("Zones", zones::legend(document));
        self.badges = badges(view, document);
        for badge in &self.badges {
            paint_badge(view, document, badge.id, badge.place, badge.color);
        }
    }

    /// Names the badge under the pointer. Call it after all other labels, so that it lies on top.
    pub fn paint_name(&self, view: &View, document: &Document) {
        let Some(badge) = self.hovered else { return };
        let name = document.name_of(badge.id).unwrap_or_default().to_owned();
        let galley = view.painter.layout_no_wrap(name, FontId::proportional(12.0), DARK.text);
        let rect = Align2::LEFT_CENTER
            .anchor_size(badge.place + vec2(BADGE_RADIUS + 10.0, 0.0), galley.size());
        view.painter.rect_filled(rect.expand2(vec2(6.0, 3.0)), 5.0, DARK.chrome);
        view.painter.galley(rect.min, galley, DARK.text);
    }
}

fn badges(view: &View, document: &Document) -> Vec<Badge> {
    let zones = (document.zones().iter())
        .map(|(id, zone)| (id.into(), zone.center, zone_color(zone.effect), zone.gate().is_some()));
    let seeds = document.seeds().iter().map(|(id, it)| (id.into(), it.position, SEED_COLOR, false));
    let in_picture = zones.chain(seeds).filter_map(|(id, point, color, is_gate)| {
        let place = view.to_screen(point).filter(|&place| view.rect.contains(place))?;
        Some((Badge { id, place, color, is_gate }, point))
    });
    let seen =
        in_picture.take(MOST_BADGES).filter(|(it, point)| is_seen(view, document, it, *point));
    let mut placed: Vec<Badge> = Vec::new();
    for (mut badge, _) in seen {
        // One that would hide another steps aside.
        while placed.iter().any(|other| other.place.distance(badge.place) < 2.0 * BADGE_RADIUS) {
            badge.place.x += 2.0;
        }
        placed.push(badge);
    }
    placed
}

/// What stands within a zone, such as a gate's door, does not hide its badge.
fn is_seen(view: &View, document: &Document, badge: &Badge, point: DVec3) -> bool {
    let is_behind_its_own = || {
        let (own, pick) = (OrientedBox::of(document, badge.id)?, view.pick(document, badge.place)?);
        Some(OrientedBox { size: own.size * 1.01, ..own }.contains(pick.point))
    };
    document.selection().contains(badge.id)
        || !view.is_hidden(document, point)
        || is_behind_its_own() == Some(true)
}

/// An item's icon on a round plate.
pub(super) fn paint_badge(view: &View, document: &Document, id: ItemId, place: Pos2, color: Color) {
    let is_selected = document.selection().contains(id);
    let (color, plate) = (to_color32(color), DARK.chrome.gamma_multiply(0.88));
    let rim = if is_selected { (2.0, DARK.selection) } else { (1.0, color) };
    view.painter.circle(place, BADGE_RADIUS, plate, rim);
    let square = Rect::from_center_size(place, Vec2::splat(12.0));
    icon_of(document, id).paint(&view.painter, square, color);
}
