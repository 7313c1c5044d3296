//! Hollowing a box into a room. Its six walls stay plain boxes, which the other tools can work on.

use glam::DVec3;
use voxwing_runtime::geometry::Aabb;

use super::groups::GroupNames;
use super::{MIN_SIZE, tidy};
use crate::document::groups::join;
use crate::document::{Document, OrientedBox};
use crate::level::{Object, Role, ShapeSpec};

/// By axis, and from low to high. Those that come first run past the later ones.
const WALLS: [(usize, [&str; 2]); 3] =
    [(1, ["floor", "ceiling"]), (0, ["west wall", "east wall"]), (2, ["north wall", "south wall"])];

fn walls(mut left: Aabb, thickness: f64) -> Vec<(&'static str, Aabb)> {
    let mut walls = Vec::new();
    for (axis, [low_name, high_name]) in WALLS {
        let (mut low, mut high) = (left, left);
        left.min[axis] += thickness;
        left.max[axis] -= thickness;
        (low.max[axis], high.min[axis]) = (left.min[axis], left.max[axis]);
        walls.extend([(low_name, low), (high_name, high)]);
    }
    walls
}

/// Turns each selected box into a group of a floor, a ceiling and four walls of `thickness`, inside
/// its outline, and selects those. Returns how many boxes were large enough.
pub fn hollow(document: &mut Document, thickness: f64) -> usize {
    let is_hollowable = |object: &&Object| {
        matches!(object.shape, ShapeSpec::Box { .. })
            && !object.locked
            && object.navigation != Role::Opening
    };
    let boxes = document.selection().objects().filter_map(|id| {
        let object = document.get(id).filter(is_hollowable)?.clone();
        let own = OrientedBox::of(document, id)?;
        (own.size.min_element() >= 2.0 * thickness + MIN_SIZE).then_some((id, object, own))
    });
    let (boxes, mut names) = (boxes.collect::<Vec<_>>(), GroupNames::of(document));
    let rooms = boxes.len();
    document.edit("Hollow", |document| {
        for (id, mut object, own) in boxes {
            let room = names.claim("room");
            let walls = walls(own.bounds_in(own.rotation), thickness).into_iter();
            for (index, (name, bounds)) in walls.enumerate() {
                let wall = Object {
                    name: format!("{room} {name}"),
                    shape: ShapeSpec::Box { size: bounds.size().map(tidy) },
                    position: (own.rotation * bounds.center()).map(tidy),
                    scale: DVec3::ONE,
                    group: join(&object.group, &room),
                    // The floor takes the box's id and its comments.
                    comments: std::mem::take(&mut object.comments),
                    ..object.clone()
                };
                if index == 0 {
                    document.update(id, |floor| *floor = wall);
                } else {
                    let id = document.insert(wall);
                    document.extend_selection([id]);
                }
            }
        }
    });
    rooms
}
