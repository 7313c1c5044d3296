//! One triangle against the six planes of a hole, by Sutherland and Hodgman's method: each plane
//! takes a piece off, and hands the rest to the next.

use glam::DVec3;
use voxwing_runtime::geometry::Triangle;

use super::hole::{Hole, Plane};
use super::seams::{Edge, Polygon, edges_of};

#[derive(Default)]
pub(super) struct Clipped {
    /// Empty if the triangle passes by the hole.
    pub inside: Polygon,
    pub outside: Vec<Polygon>,
    /// The edge that each plane left, by the plane's number. It runs as in the piece inside.
    pub rims: Vec<(usize, Edge)>,
    /// Each edge that a plane crossed, and where.
    pub splits: Vec<(Edge, DVec3)>,
}

impl Clipped {
    pub fn new(triangle: &Triangle, hole: &Hole) -> Self {
        let mut clipped = Self::default();
        let corners_inside =
            |plane: &Plane| triangle.0.iter().filter(|&&it| plane.has_inside(it)).count();
        // Most triangles of a large mesh end here, with nothing allocated.
        if hole.planes.iter().map(corners_inside).find(|&count| count < 3) == Some(0) {
            return clipped;
        }
        clipped.inside = triangle.0.to_vec();
        for (face, plane) in hole.planes.iter().enumerate() {
            clipped.take_off(face, plane);
        }
        clipped
    }

    fn take_off(&mut self, face: usize, plane: &Plane) {
        let (mut inside, mut outside) = (Vec::new(), Vec::new());
        let (mut exit, mut entry) = (None, None);
        for edge @ [from, to] in edges_of(&self.inside) {
            let starts_inside = plane.has_inside(from);
            if starts_inside { &mut inside } else { &mut outside }.push(from);
            if starts_inside != plane.has_inside(to) {
                let point = plane.crossing(edge);
                inside.push(point);
                outside.push(point);
                self.splits.push((edge, point));
                *(if starts_inside { &mut exit } else { &mut entry }) = Some(point);
            }
        }
        self.rims.extend(exit.zip(entry).map(|(exit, entry)| (face, [exit, entry])));
        self.outside.extend((!outside.is_empty()).then_some(outside));
        self.inside = inside;
    }
}
