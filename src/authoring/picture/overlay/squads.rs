//! The pictures of squads and of the player's start, before anything flies.

use std::sync::Arc;

use glam::{DAffine3, DQuat, DVec3};

use super::marks::{cased, drop_line};
use crate::document::Document;
use crate::level::{Order, Squad};
use crate::picture::{Color, Depth, Drawing, Style};

pub const PLAYER_COLOR: Color = Color::WHITE;

/// The colour of the level's `index`th squad, here and in flight. Orange is left to the selection.
pub fn color(index: usize) -> Color {
    const COLORS: [Color; 5] = [
        Color::rgb(255, 110, 150),
        Color::rgb(120, 226, 236),
        Color::rgb(186, 150, 255),
        Color::rgb(184, 232, 96),
        Color::rgb(255, 206, 150),
    ];
    COLORS[index % COLORS.len()]
}

/// Each squad as the ball that it about fills, with a line to what its order names and its
/// trigger's box. What is selected shows through walls.
pub fn drawings(document: &Document) -> Vec<(Arc<Drawing>, Style)> {
    let (mut plain, mut selected) = <(Drawing, Drawing)>::default();
    for (index, (id, squad)) in document.squads().iter().enumerate() {
        let is_selected = document.selection().contains(id);
        let drawing = if is_selected { &mut selected } else { &mut plain };
        draw_squad(drawing, document, squad, color(index), is_selected);
    }
    for (id, player) in document.players().iter() {
        let drawing = if document.selection().contains(id) { &mut selected } else { &mut plain };
        drawing.sphere(player.position, player.radius, PLAYER_COLOR);
        drop_line(drawing, document, player.position, player.radius, PLAYER_COLOR);
    }
    let hidden_by_walls = |(lines, style)| (lines, Style { depth: Depth::Tested, ..style });
    cased(plain, 1.2).map(hidden_by_walls).into_iter().chain(cased(selected, 1.8)).collect()
}

fn draw_squad(
    drawing: &mut Drawing,
    document: &Document,
    squad: &Squad,
    color: Color,
    is_selected: bool,
) {
    let (here, faint) = (squad.position, color.alpha(0.55));
    let radius = document.agent_named(squad.agent.as_deref()).map_or(0.0, |agent| agent.radius);
    let spread = 1.5 * radius.max(0.1) * f64::from(squad.count).cbrt();
    drawing.sphere(here, spread, color);
    drop_line(drawing, document, here, radius, faint);
    if let Order::GoTo(goal) = squad.order {
        drawing.circle(goal, DVec3::Y, spread, color);
        drop_line(drawing, document, goal, radius, faint);
        drawing.dashed_line(here, goal, 24, faint);
    }
    if let Some((center, size)) = squad.start.trigger() {
        let cube = DAffine3::from_scale_rotation_translation(size, DQuat::IDENTITY, center);
        drawing.dashed_box(&cube, color);
    }
    if !is_selected {
        return;
    }
    if let Order::Wander { radius } = squad.order {
        drawing.sphere(here, radius, faint);
    }
    let target = squad.order.target().and_then(|target| match target {
        Some(name) => Some(document.get(document.squads().find(name)?)?.position),
        None => Some(document.player()?.position),
    });
    let trigger = squad.start.trigger().map(|(center, _)| center);
    for point in [target, document.route_of(squad).map(|it| it.from), trigger].into_iter().flatten()
    {
        drawing.dashed_line(here, point, 24, faint);
    }
}
