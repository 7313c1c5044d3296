//! The pictures of zones and seeds.

use std::sync::Arc;

use glam::DVec3;

use super::marks::drop_line;
use crate::document::Document;
use crate::level::Effect;
use crate::picture::{Color, Drawing, Style};

pub const SEED_COLOR: Color = Color::WHITE;

/// Every look that a zone can have, with its words for the legend.
const LOOKS: [(Color, &str); 5] = [
    (Color::RED, "no-fly"),
    (Color::YELLOW, "costly"),
    (Color::BLUE, "preferred"),
    (Color::GREEN, "open gate"),
    (Color::PURPLE, "shut gate"),
];

pub fn zone_color(effect: Effect) -> Color {
    let look = match effect {
        Effect::Cost(1.0..) => 1,
        Effect::Cost(_) => 2,
        Effect::Gate { open: true } => 3,
        Effect::Gate { open: false } => 4,
        _ => 0,
    };
    LOOKS[look].0
}

/// The looks that this level uses.
pub fn legend(document: &Document) -> Vec<(Color, &'static str)> {
    let is_used = |color| document.zones().iter().any(|(_, it)| zone_color(it.effect) == color);
    let seeds = (!document.seeds().is_empty()).then_some((SEED_COLOR, "seed"));
    LOOKS.into_iter().filter(|(color, _)| is_used(*color)).chain(seeds).collect()
}

/// Each zone as a tinted box, the denser the harder it is to pass, and each seed over its floor.
pub fn drawings(document: &Document) -> [(Arc<Drawing>, Style); 3] {
    let (mut fills, mut edges, mut selected) = <(Drawing, Drawing, Drawing)>::default();
    for (id, zone) in document.zones().iter() {
        let (cube, color) = (zone.transform().affine(), zone_color(zone.effect));
        let opacity = match zone.effect {
            Effect::Gate { open: false } => 0.55,
            Effect::Gate { open: true } | Effect::Cost(_) => 0.13,
            _ => 0.2,
        };
        fills.filled_box(&cube, color.alpha(opacity));
        match document.selection().contains(id) {
            true => selected.oriented_box(&cube, Color::ORANGE),
            false => edges.oriented_box(&cube, color),
        }
        if zone.gate() == Some(false) {
            // Bars, across its two longest sides, so that it reads as shut without its colour.
            let thinnest = zone.size.min_position();
            let [along, across] = [1, 2].map(|step| DVec3::AXES[(thinnest + step) % 3]);
            for share in [-0.3, -0.1, 0.1, 0.3] {
                for (a, b) in [(along, across), (across, along)] {
                    let [from, to] =
                        [-0.5, 0.5].map(|end| cube.transform_point3(a * end + b * share));
                    edges.line(from, to, color);
                }
            }
        }
    }
    for (_, seed) in document.seeds().iter() {
        drop_line(&mut edges, document, seed.position, 0.5, SEED_COLOR);
    }
    [
        (Arc::new(fills), Style::DEPTH_TESTED.one_sided()),
        (Arc::new(edges), Style::DEPTH_TESTED.width(1.5)),
        (Arc::new(selected), Style::X_RAY.width(2.0)),
    ]
}
