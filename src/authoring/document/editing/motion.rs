//! Giving objects their motion.

use glam::DVec3;

use super::groups::{common_group, group_as};
use super::tidy;
use crate::document::{Document, ObjectId};
use crate::level::{Object, Role, Track};

/// The one object whose motion all the selected ones take, if there is such a one.
pub fn common_driver(document: &Document) -> Option<ObjectId> {
    let mut drivers = document.selection().objects().map(|id| document.driver_of(id));
    let first = drivers.next()??;
    drivers.all(|driver| driver == Some(first)).then_some(first)
}

/// Makes a group of the selected objects that moves as the first of them with a motion does. If
/// none has one, it will turn about their middle.
pub fn move_as_one(document: &mut Document) {
    let ids = Vec::from_iter(document.selection().objects());
    let leader = ids.iter().copied().find(|&id| document.get(id).is_some_and(Object::has_motion));
    let Some((driver, bounds)) = leader.or(ids.first().copied()).zip(document.selection_bounds())
    else {
        return;
    };
    document.edit("Move as one", |document| {
        group_as(document, "mover");
        let group = common_group(ids.iter().filter_map(|&id| document.get(id)));
        for id in ids {
            document.update(id, |object| {
                if !object.navigation.moves() {
                    object.navigation = Role::Moving;
                }
                if id != driver {
                    (object.spin, object.pivot, object.track) = (DVec3::ZERO, DVec3::ZERO, None);
                    return;
                }
                object.group.clone_from(&group);
                if leader.is_none() {
                    object.pivot = (bounds.center() - object.position).map(tidy);
                }
            });
        }
    });
}

/// Gives an object a track that rises, or carries its track on as the last leg went.
pub fn extend_track(object: &mut Object) {
    /// Metres.
    const FIRST_RISE: f64 = 4.0;
    let track = object.track.get_or_insert_with(|| Track::new(Vec::new()));
    let next = match Vec::from_iter(track.stops())[..] {
        [.., before, last] => last + (last - before),
        _ => DVec3::Y * FIRST_RISE,
    };
    track.points.push(next);
}

/// Takes away the last point, and with the only one the track.
pub fn shorten_track(object: &mut Object) {
    object.track.take_if(|track| {
        track.points.pop();
        track.waits.truncate(track.points.len() + 1);
        track.points.is_empty()
    });
}
