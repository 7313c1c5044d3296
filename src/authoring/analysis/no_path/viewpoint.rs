//! Where to put the camera to see a finding.

use glam::{DQuat, DVec3};

use super::{Cause, Finding};
use crate::analysis::clearance::Geometry;

/// From behind and a little aside and above, so that a passage has depth; and otherwise from
/// wherever the view is longest. `scale` is how much should be in the picture.
pub fn choose(geometry: &Geometry, finding: &Finding, scale: f64) -> DVec3 {
    let wanted = match &finding.cause {
        Cause::Gap(gap) => (6.0 * gap.radius).max(1.5 * scale),
        _ => 2.0 * scale,
    };
    let back = -finding.heading;
    let level = back.with_y(0.0).normalize_or(DVec3::Z);
    let turns: [f64; 9] = [20.0, -20.0, 0.0, 45.0, -45.0, 75.0, -75.0, 135.0, 180.0];
    let aside = turns.into_iter().flat_map(|turn| {
        let turned = DQuat::from_rotation_y(turn.to_radians()) * level;
        [0.3, 0.05].map(|rise| (turned + DVec3::Y * (rise + back.y)).normalize())
    });
    let sight = |direction: DVec3| {
        // A wall's place is on its face, and an end's may be inside it.
        let from = finding.place + back * wanted * 1e-3;
        let crossings = geometry.crossings([from, from + direction * wanted / 0.85]);
        let holder = geometry.solid_at(from).map(Into::into);
        let first = crossings.iter().find(|crossing| Some(crossing.item) != holder);
        (direction, first.map_or(wanted, |crossing| 0.85 * crossing.span[0]))
    };
    let longer = |a: (DVec3, f64), b: (DVec3, f64)| if b.1 > 1.3 * a.1 { b } else { a };
    let (direction, distance) =
        aside.chain([back]).map(sight).reduce(longer).unwrap_or((back, wanted));
    finding.place + direction * distance.max(wanted / 8.0)
}
