//! Where to put the camera to see a finding.

use glam::{DQuat, DVec3};
use voxwing_runtime::geometry::Ray;

use super::{Cause, Finding};
use crate::document::Document;
use crate::picture::Visibility;

/// In degrees, and the better first.
const TURNS: [f64; 9] = [20.0, -20.0, 0.0, 45.0, -45.0, 75.0, -75.0, 135.0, 180.0];
const RISES: [f64; 3] = [35.0, 20.0, 8.0];

/// From behind, above and a little aside, so that a passage has depth and both islands show; and
/// otherwise from wherever the view is longest. `scale` is how much should be in the picture.
pub fn choose(document: &Document, finding: &Finding, scale: f64) -> DVec3 {
    let wanted = match &finding.cause {
        Cause::Gap(gap) => (7.0 * gap.radius).max(2.0 * scale),
        Cause::Unflyable(it) => {
            (4.0 * it.limits.turn_radius).max(2.0 * it.chord().length()).max(3.0 * scale)
        }
        _ => 3.0 * scale,
    };
    let back = -finding.heading;
    let level = back.with_y(0.0).normalize_or(DVec3::Z);
    let aside = RISES.into_iter().flat_map(|rise| {
        let raised = (level + DVec3::Y * rise.to_radians().tan()).normalize();
        TURNS.map(|turn| DQuat::from_rotation_y(turn.to_radians()) * raised)
    });
    let sight = |direction| (direction, sight(document, finding.place, direction, wanted));
    let longer = |a: (DVec3, f64), b: (DVec3, f64)| if b.1 > 1.3 * a.1 { b } else { a };
    let (direction, distance) =
        aside.chain([back]).map(sight).reduce(longer).unwrap_or((back, wanted));
    finding.place + direction * distance
}

/// How far the eye can draw back with the place still in view. Hidden objects and back faces, such
/// as a roof seen from above, are not drawn and so hide nothing.
fn sight(document: &Document, place: DVec3, direction: DVec3, wanted: f64) -> f64 {
    let (mut distance, nearest) = (wanted, wanted / 8.0);
    while distance > nearest
        && let Some(seen) = Visibility::default()
            .pick(document, &Ray::new(place + direction * distance, -direction))
        && (seen.point - place).dot(direction) > wanted * 1e-3
    {
        distance = 0.7 * (seen.point - place).dot(direction);
    }
    distance.max(nearest)
}
