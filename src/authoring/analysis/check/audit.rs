//! A flight's true clearance, measured on the source geometry along every segment.

use glam::DVec3;

use crate::analysis::clearance::Geometry;
use crate::document::Document;

/// Forgiven, in metres: the rounding of a position far from the origin.
const ROUNDING: f64 = 1e-9;

/// Where a flight comes nearest to an object.
#[derive(Clone, Debug)]
pub struct Audit {
    pub clearance: f64,
    pub place: DVec3,
    pub object: String,
}

impl Audit {
    /// `None` in a level without obstacles.
    pub fn of(document: &Document, points: &[DVec3]) -> Option<Self> {
        let (geometry, start) = (Geometry::of(document), *points.first()?);
        // A flight that crosses no surface is inside a solid everywhere or nowhere.
        let (clearance, place, item) = match geometry.solid_at(start) {
            Some(solid) => (0.0, start, solid.into()),
            None => geometry
                .tightest(points, f64::INFINITY)
                .map(|(_, it)| (it.distance, it.from, it.item))?,
        };
        Some(Self { clearance, place, object: document.name_of(item)?.to_owned() })
    }

    /// Touching counts as too near, even for a radius of 0.
    pub fn keeps(&self, radius: f64) -> bool {
        self.clearance >= (radius - ROUNDING).max(ROUNDING)
    }
}

#[cfg(test)]
mod tests {
    use glam::dvec3;
    use voxwing_runtime::Progress;

    use super::*;
    use crate::analysis::check::Report;
    use crate::analysis::testing::{baked, block, two_rooms};

    #[test]
    fn a_flight_that_grazes_a_wall_which_the_bake_never_saw_fails() {
        let (mut document, navigation) = baked(two_rooms(0.4, &[(-3.0, 4.0)]));
        let report =
            |document: &Document| Report::new(document, &navigation, &Progress::default()).unwrap();
        assert!(report(&document).is_ok());
        assert!((report(&document).routes[0].audit.as_ref().unwrap().clearance - 2.0).abs() < 1e-9);

        document.insert(block("beam", dvec3(2.0, 3.25, -5.0), dvec3(2.01, 4.0, 0.0)));
        let grazing = report(&document);
        let audit = grazing.routes[0].audit.as_ref().unwrap();
        assert!(
            !grazing.is_ok() && audit.object == "beam" && (audit.clearance - 0.25).abs() < 1e-9
        );
    }

    #[test]
    fn a_point_may_neither_pierce_a_wall_nor_fly_inside_one() {
        let document = Document::from_level(two_rooms(0.0, &[]));
        for ends in [[dvec3(-1.0, 1.0, 0.0), dvec3(1.0, 2.0, 0.3)], [DVec3::ZERO, DVec3::Y]] {
            assert!(!Audit::of(&document, &ends).unwrap().keeps(0.0));
        }
    }
}
