//! Squads and the player's start in the viewport: their pictures, and the handles by which they,
//! their goals and their triggers are clicked and dragged.

use std::sync::Arc;

use eframe::egui::{Align2, CursorIcon, FontId, PointerButton, Pos2, Rect, Vec2, vec2};
use glam::DVec3;
use voxwing_authoring::analysis::routes::{End, EndDrag, Grip, Stop, to_millimetres};
use voxwing_authoring::document::{Document, ItemId, Revision};
use voxwing_authoring::level::{Route, Spot};
use voxwing_authoring::picture::overlay::squads::{self, PLAYER_COLOR};
use voxwing_authoring::picture::{Color, Drawing, Style};
use voxwing_runtime::Navigation;

use super::handles::{self, Look};
use super::route_tool::aim;
use super::zones::{BADGE_RADIUS, paint_badge};
use crate::editor::viewport::{Plate, View, Viewport, to_color32};

/// Each handle costs a ray, so only so many of those in the picture are shown.
const MOST_HANDLES: usize = 128;

#[derive(Default)]
pub(super) struct Squads {
    pub are_hidden: bool,
    /// Those of the last frame.
    handles: Vec<Handle>,
    hovered: Option<(Handle, Grip)>,
    drag: Option<(Handle, Grip, EndDrag)>,
    /// The revisions of the document and the selection that `drawings` show.
    drawn_from: (Revision, u64),
    drawings: Vec<(Arc<Drawing>, Style)>,
}

#[derive(Clone, Copy)]
struct Handle {
    id: ItemId,
    spot: Spot,
    point: DVec3,
    place: Pos2,
    color: Color,
    /// Whether it has an arrow for its height. A squad itself has the gizmo for that.
    has_stalk: bool,
}

impl Squads {
    pub fn hint(&self) -> Option<&'static str> {
        Some(match self.drag.map(|(_, grip, _)| grip).or(self.hovered.map(|(_, grip)| grip))? {
            Grip::Body => "Drag: move at this height  ·  Shift+drag: over surfaces",
            Grip::Height => "Drag: raise or lower",
        })
    }

    pub fn is_dragging(&self) -> bool {
        self.drag.is_some()
    }

    /// Returns whether there was a drag to give up.
    pub fn cancel(&mut self, document: &mut Document) -> bool {
        self.drag.take().map(|_| document.cancel()).is_some()
    }

    /// Returns whether it took the pointer. `navigation` is the bake, if that is up to date.
    pub fn interact(
        &mut self,
        view: &View,
        document: &mut Document,
        navigation: Option<&Navigation>,
    ) -> bool {
        let (response, context) = (&view.response, &view.response.ctx);
        let pointer = response.interact_pointer_pos().or(response.hover_pos());
        let pointer = pointer.filter(|_| !view.navigating);
        self.drag.take_if(|_| !document.in_transaction());
        if let Some((handle, grip, drag)) = self.drag {
            let over_surfaces = grip == Grip::Body && context.input(|input| input.modifiers.shift);
            let point = pointer.and_then(|pointer| match over_surfaces {
                true => {
                    Some(aim(view, document, navigation, &flight_of(document, handle), pointer))
                }
                false => drag.point(&view.ray(pointer)),
            });
            point.inspect(|&point| handle.put(document, to_millimetres(point)));
            if !response.dragged() {
                document.commit();
                self.drag = None;
            }
            return true;
        }
        let pressed_at =
            pointer.map(|it| context.input(|i| i.pointer.press_origin()).unwrap_or(it));
        self.hovered = pressed_at.and_then(|at| self.handle_at(view, at));
        let Some(((handle, grip), pressed_at)) = self.hovered.zip(pressed_at) else { return false };
        context.set_cursor_icon(CursorIcon::Grab);
        if response.clicked() && context.input(|input| input.modifiers.any()) {
            document.toggle_selected(handle.id);
        } else if response.clicked() {
            document.select(handle.id);
        } else if response.drag_started_by(PointerButton::Primary)
            && !document.is_stand_in()
            && let Some(drag) = EndDrag::new(handle.point, grip, &view.ray(pressed_at))
        {
            document.select(handle.id);
            document.begin("Move");
            self.drag = Some((handle, grip, drag));
            context.request_repaint();
        }
        true
    }

    fn handle_at(&self, view: &View, pointer: Pos2) -> Option<(Handle, Grip)> {
        let is_near = |place: Pos2| place.distance(pointer) <= BADGE_RADIUS;
        self.handles.iter().rev().find_map(|&handle| {
            let tip = handles::stalk_tip(view, handle.point).filter(|_| handle.has_stalk);
            let by_tip = || tip.is_some_and(is_near).then_some((handle, Grip::Height));
            is_near(handle.place).then_some((handle, Grip::Body)).or_else(by_tip)
        })
    }

    pub fn draw(&mut self, viewport: &mut Viewport, view: &View, document: &Document) {
        self.handles.clear();
        if self.are_hidden || (document.squads().is_empty() && document.players().is_empty()) {
            return;
        }
        let source = (document.revision(), document.selection().revision());
        if std::mem::replace(&mut self.drawn_from, source) != source {
            self.drawings = squads::drawings(document);
        }
        self.drawings.iter().for_each(|(drawing, style)| viewport.draw(drawing, *style));
        self.handles = handles_in(view, document);
        for handle in &self.handles {
            let is_it = |(lit, _): &(Handle, Grip)| (lit.id, lit.spot) == (handle.id, handle.spot);
            let lit = self.hovered.filter(is_it).map(|(_, grip)| grip);
            handle.paint(view, document, lit);
            viewport.keep_clear(Rect::from_center_size(handle.place, Vec2::splat(24.0)));
            if lit.is_some() || document.selection().contains(handle.id) {
                viewport.label(handle.label(view, document));
            }
        }
    }
}

fn handles_in(view: &View, document: &Document) -> Vec<Handle> {
    let of_squads = document.squads().iter().enumerate().flat_map(|(index, (id, squad))| {
        squad
            .spots()
            .map(move |(spot, point)| (ItemId::from(id), spot, point, squads::color(index)))
    });
    let players = document.players().iter();
    let of_players = players.map(|(id, it)| (id.into(), Spot::Position, it.position, PLAYER_COLOR));
    let in_picture = of_squads.chain(of_players).filter_map(|(id, spot, point, color)| {
        let place = view.to_screen(point).filter(|&place| view.rect.contains(place))?;
        let has_stalk = spot != Spot::Position && document.selection().contains(id);
        Some(Handle { id, spot, point, place, color, has_stalk })
    });
    let is_seen =
        |it: &Handle| document.selection().contains(it.id) || !view.is_hidden(document, it.point);
    in_picture.take(MOST_HANDLES).filter(is_seen).collect()
}

/// A route of the handle's agent, by which to find free air for it.
fn flight_of(document: &Document, handle: Handle) -> Route {
    let agent = match handle.id {
        ItemId::Squad(id) => document.get(id).and_then(|squad| squad.agent.clone()),
        _ => None,
    };
    Route { agent, ..Route::new("", handle.point, handle.point) }
}

impl Handle {
    fn put(&self, document: &mut Document, point: DVec3) {
        match self.id {
            ItemId::Squad(id) => document.update(id, |squad| squad.set_spot(self.spot, point)),
            ItemId::Player(id) => document.update(id, |player| player.position = point),
            _ => {}
        }
    }

    fn paint(&self, view: &View, document: &Document, lit: Option<Grip>) {
        if self.has_stalk {
            handles::paint_stalk(view, self.point, lit == Some(Grip::Height));
        }
        let end = match self.spot {
            Spot::Position => return paint_badge(view, document, self.id, self.place, self.color),
            Spot::Goal => End::Goal,
            Spot::Trigger => End::Start,
        };
        let look = if lit == Some(Grip::Body) { Look::Lit } else { Look::Plain };
        handles::paint_stop(view, Stop::End(end), self.point, to_color32(self.color), look);
    }

    fn label(&self, view: &View, document: &Document) -> Plate {
        let name = document.name_of(self.id).unwrap_or_default();
        let count = match self.id {
            ItemId::Squad(id) => document.get(id).map(|squad| squad.count),
            _ => None,
        };
        let text = match (self.spot, count) {
            (Spot::Goal, _) => format!("{name}: goal"),
            (Spot::Trigger, _) => format!("{name}: trigger"),
            (Spot::Position, Some(count)) => format!("{name} × {count}"),
            (Spot::Position, None) => name.to_owned(),
        };
        let (font, color) = (FontId::proportional(12.0), to_color32(self.color));
        let sides = [(Align2::RIGHT_CENTER, -16.0), (Align2::LEFT_CENTER, 16.0)];
        Plate::new(view.painter.layout_no_wrap(text, font, color), |size| {
            sides.map(|(side, gap)| side.anchor_size(self.place + vec2(gap, 0.0), size)).into()
        })
    }
}
