//! Adding volumes, and fitting them round what they should hold.

use glam::{DQuat, DVec3, dvec3};
use voxwing_runtime::geometry::Aabb;

use super::{Snap, tidy};
use crate::document::{Document, ObjectId, OrientedBox, VolumeId};
use crate::level::Volume;

/// The selected objects, or else all of them.
fn selected_or_all(document: &Document) -> Vec<ObjectId> {
    let selected: Vec<_> = document.selection().objects().collect();
    if selected.is_empty() { document.objects().ids().collect() } else { selected }
}

/// The space for a volume, in the axes of `rotation`: round `objects` and `points`, with a little air.
fn space_to_cover(
    document: &Document,
    objects: &[ObjectId],
    points: &[DVec3],
    rotation: DQuat,
) -> Option<OrientedBox> {
    let boxes = objects.iter().filter_map(|&id| OrientedBox::of(document, id));
    let points = points.iter().map(|&point| Aabb::from_points([rotation.inverse() * point]));
    let each = boxes.map(|own| own.bounds_in(rotation)).chain(points);
    let bounds = each.reduce(|all, one| all.union(&one))?;
    let step = Snap::free(bounds.size().max_element().max(0.1) / 10.0);
    let rounded = Aabb::new(step.point(bounds.min), step.point(bounds.max));
    Some(OrientedBox::from_bounds(&rounded.grown(step.metres), rotation))
}

/// Adds a volume and selects it. The first goes round the whole level, whatever happens to be
/// selected; a further one goes round the selected objects, if there are any.
pub fn add_volume(document: &mut Document) -> VolumeId {
    let objects = match document.volumes().is_empty() {
        true => document.objects().ids().collect(),
        false => selected_or_all(document),
    };
    add_volume_round(document, &objects)
}

fn add_volume_round(document: &mut Document, objects: &[ObjectId]) -> VolumeId {
    let (center, size) = match space_to_cover(document, objects, &[], DQuat::IDENTITY) {
        Some(space) => (space.center.map(tidy), space.size.map(tidy)),
        None => (dvec3(0.0, 8.0, 0.0), dvec3(32.0, 16.0, 32.0)),
    };
    document.edit("Add volume", |document| {
        let id = document.insert(Volume::new("volume", center, size));
        document.select(id);
        id
    })
}

/// Fits the selected volume, or else the nearest, round the selected objects, or else round them
/// all. Adds a volume if there is none. `None` if there are no objects.
pub fn fit_volume(document: &mut Document) -> Option<VolumeId> {
    let objects = selected_or_all(document);
    let middle = space_to_cover(document, &objects, &[], DQuat::IDENTITY)?.center;
    let distance = |volume: &Volume| volume.center.distance(middle);
    let nearest = document.volumes().iter().min_by(|a, b| distance(a.1).total_cmp(&distance(b.1)));
    let chosen = document.selection().volumes().next().or(nearest.map(|(id, _)| id));
    let Some(id) = chosen else {
        return Some(add_volume_round(document, &objects));
    };
    fit_round(document, id, &objects, &[]);
    Some(id)
}

/// Fits a volume round every object, zone, seed, route and squad.
pub fn fit_volume_to_level(document: &mut Document, id: VolumeId) {
    let objects: Vec<_> = document.objects().ids().collect();
    let routes = document.routes().iter().flat_map(|(_, route)| route.points());
    let zones = document.zones().iter().map(|(_, zone)| zone.center);
    let seeds = document.seeds().iter().map(|(_, seed)| seed.position);
    let squads = document.squads().iter().flat_map(|(_, it)| it.spots().map(|(_, point)| point));
    let points: Vec<_> = routes.chain(zones).chain(seeds).chain(squads).collect();
    fit_round(document, id, &objects, &points);
}

fn fit_round(document: &mut Document, id: VolumeId, objects: &[ObjectId], points: &[DVec3]) {
    let rotation = document.get(id).map(|volume| volume.transform().rotation);
    if let Some(space) = rotation.and_then(|it| space_to_cover(document, objects, points, it)) {
        let place = (space.center.map(tidy), space.size.map(tidy));
        document.edit("Fit volume", |document| {
            document.update(id, |it| (it.center, it.size) = place);
        });
    }
}
