//! How a map's lifts, trains and fans move, by the keys and defaults of id's games.
//!
//! In the game some wait for a player or a trigger. No level can say when that comes, so here all
//! run for ever, and fliers never stop where one might be.

use std::collections::HashMap;

use glam::DVec3;
use voxwing_runtime::crowd::Track;
use voxwing_runtime::geometry::Aabb;

use super::brush::{self, Enclosed};
use super::contents::Game;
use super::syntax::Entity;
use crate::import::PartMotion;

/// Seconds that a lift stands at the top, and that anything stands where it waits for a trigger.
const PAUSE: f64 = 3.0;

/// The map's `path_corner`s, by `targetname`.
pub struct Corners<'a>(HashMap<&'a str, &'a Entity<'a>>);

impl<'a> Corners<'a> {
    pub fn of(entities: &'a [Entity<'a>]) -> Self {
        let corners = entities.iter().rev().filter(|it| it.class() == "path_corner");
        let named = corners.map(|it| (it.get("targetname"), it));
        Self(named.filter(|(name, _)| !name.is_empty()).collect())
    }

    /// Those that a train visits, and whether they make a loop. A way into the loop is left out.
    fn from(&self, mut name: &'a str) -> (Vec<&'a Entity<'a>>, bool) {
        let (mut line, mut places) = (Vec::new(), HashMap::new());
        while let Some(&corner) = self.0.get(name).filter(|_| line.len() < Track::MOST_POINTS) {
            if let Some(place) = places.insert(name, line.len()) {
                return (line.split_off(place), true);
            }
            line.push(corner);
            name = corner.get("target");
        }
        (line, false)
    }
}

/// `bounds` holds the entity's brushes. `None` if it stands still.
pub fn of<'a>(
    entity: &'a Entity<'a>,
    bounds: &Aabb,
    game: &Game,
    corners: &Corners<'a>,
) -> Option<PartMotion> {
    let number_or = |key, usual: f64| {
        Some(entity.numbers(key).x).filter(|it| it.is_normal() && *it > 0.0).unwrap_or(usual)
    };
    let is_triggered = !entity.get("targetname").is_empty();
    let motion = match &*entity.class() {
        _ if entity.is_deathmatch_only() => return None,
        "func_plat" | "func_plat2" => {
            // It is built at the top. Unless a trigger is to send it down, it starts at the bottom.
            let drop = number_or("height", bounds.size().z - number_or("lip", 8.0));
            let speed =
                number_or("speed", if matches!(game, Game::Classic) { 150.0 } else { 200.0 });
            let stops = vec![(DVec3::ZERO, PAUSE), (DVec3::NEG_Z * drop, PAUSE)];
            let head_start = if is_triggered { 0.0 } else { PAUSE + drop / speed };
            (drop > 0.0).then(|| PartMotion {
                stops,
                speed,
                head_start,
                ..PartMotion::default()
            })?
        }
        "func_train" => {
            let (line, looped) = corners.from(entity.get("target"));
            let anchor = origin_of(entity).unwrap_or(bounds.min);
            let stop = |corner: &&Entity| {
                let wait = corner.numbers("wait").x;
                (corner.numbers("origin") - anchor, if wait >= 0.0 { wait } else { PAUSE })
            };
            let (stops, speed) = (line.iter().map(stop).collect(), number_or("speed", 100.0));
            (line.len() > 1).then(|| PartMotion {
                stops,
                speed,
                looped,
                ..PartMotion::default()
            })?
        }
        "func_rotating" => {
            let [starts_on, reversed, about_x, about_y] =
                [1, 2, 4, 8].map(|flag| entity.flags() & flag != 0);
            if matches!(game, Game::Classic) && !starts_on && !is_triggered {
                return None;
            }
            let axis = [(about_x, DVec3::X), (about_y, DVec3::Y)].into_iter().find(|it| it.0);
            let speed = Some(entity.numbers("speed").x).filter(|it| *it != 0.0).unwrap_or(100.0);
            let spin = axis.map_or(DVec3::Z, |it| it.1) * if reversed { -speed } else { speed };
            let pivot = origin_of(entity).unwrap_or(bounds.center());
            PartMotion { spin, pivot, ..PartMotion::default() }
        }
        _ => return None,
    };
    let is_finite = |(stop, wait): &(DVec3, f64)| stop.is_finite() && wait.is_finite();
    ((motion.spin + motion.pivot).is_finite() && motion.stops.iter().all(is_finite))
        .then_some(motion)
}

/// The middle of its origin brush, or else its `origin` key.
fn origin_of(entity: &Entity) -> Option<DVec3> {
    let is_origin = |texture: &str| {
        texture.rsplit('/').next().is_some_and(|it| it.eq_ignore_ascii_case("origin"))
    };
    let marked = entity.brushes.iter().find(|it| it.faces.iter().all(|it| is_origin(it.texture)));
    match marked.map(|brush| brush::enclosed_by(&brush.faces)) {
        Some(Enclosed::Solid(solid)) => Some(solid.surface().bounds().center()),
        _ => Some(entity.numbers("origin")).filter(|origin| *origin != DVec3::ZERO),
    }
}
