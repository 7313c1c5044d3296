//! The spawn points that a level's maps bring with them.

use std::collections::HashSet;

use glam::DVec3;

use super::model_of;
use crate::document::Document;
use crate::import::Spawn;

/// Every spawn point, in the world, the players' first.
///
/// A map is many objects. Its points go with the first of them, which is its world.
pub fn spawns(document: &Document) -> Vec<Spawn> {
    let (mut spawns, mut seen) = (Vec::new(), HashSet::new());
    for (_, object) in document.objects().iter() {
        let Some(mesh) = object.mesh() else { continue };
        let is_world = seen.insert(&mesh.path) || mesh.options.only.is_empty();
        if let Some(model) = is_world.then(|| model_of(document, object)).flatten() {
            let place = object.transform().affine();
            spawns.extend(
                (model.spawns(&mesh.options)).map(|spawn| Spawn {
                    position: place.transform_point3(spawn.position),
                    ..spawn
                }),
            );
        }
    }
    spawns.sort_by_key(|spawn| (spawn.class != "info_player_start", !spawn.is_player()));
    spawns
}

/// The spawn point that a route's end was put at. Finding free space may have moved it a little.
pub fn spawn_near(spawns: &[Spawn], point: DVec3) -> Option<&Spawn> {
    const METRES: f64 = 1.5;
    let distance = |spawn: &Spawn| spawn.position.distance(point);
    let nearest = spawns.iter().min_by(|a, b| distance(a).total_cmp(&distance(b)));
    nearest.filter(|spawn| distance(spawn) <= METRES)
}
