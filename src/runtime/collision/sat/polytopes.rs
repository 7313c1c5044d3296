//! SAT for any convex shapes with flat faces: hulls, and the triangles of meshes.

use glam::DVec3;

use super::points::{behind_plane, between_edges, clip};
use super::{Axis, Interval, PARALLEL, Source};
use crate::collision::Contact;
use crate::geometry::{ConvexHull, Transform, Triangle};

/// A convex shape as vertices, faces and edges, already placed.
pub(in crate::collision) struct Polytope {
    vertices: Vec<DVec3>,
    faces: Vec<Face>,
    /// The corners of all faces, one face after another.
    corners: Vec<DVec3>,
    edges: Vec<Edge>,
}

struct Face {
    normal: DVec3,
    /// The polytope's own shadow on the normal.
    shadow: Interval,
    corners: std::ops::Range<usize>,
}

struct Edge {
    ends: [DVec3; 2],
    direction: DVec3,
    /// From the edge into each of the two faces that meet there.
    wings: [DVec3; 2],
}

impl Polytope {
    pub fn hull(hull: &ConvexHull, transform: &Transform) -> Self {
        let affine = transform.affine();
        let place =
            |index: &u32| affine.transform_point3(hull.surface().vertices()[*index as usize]);
        let mut polytope =
            Self::new((0..hull.surface().vertices().len() as u32).map(|i| place(&i)));
        for face in &hull.faces {
            polytope
                .add_face(transform.normal_to_world(face.normal), face.corners.iter().map(place));
        }
        for edge in &hull.edges {
            let inside = edge.faces.map(|face| middle(polytope.face_corners(face as usize)));
            polytope.add_edge(edge.ends.each_ref().map(place), inside);
        }
        polytope
    }

    /// A triangle counts as a prism of no height. Its three sides part triangles in one plane.
    pub fn triangle(triangle: Triangle) -> Self {
        let ([a, b, c], normal) = (triangle.0, triangle.normal());
        let mut polytope = Self::new(triangle.0);
        polytope.add_face(normal, [a, b, c]);
        polytope.add_face(-normal, [c, b, a]);
        for (from, to, opposite) in [(a, b, c), (b, c, a), (c, a, b)] {
            polytope.add_face((to - from).cross(normal).normalize_or(DVec3::Y), [from, to]);
            polytope.add_edge([from, to], [opposite; 2]);
        }
        polytope
    }

    fn new(vertices: impl IntoIterator<Item = DVec3>) -> Self {
        Self {
            vertices: vertices.into_iter().collect(),
            faces: Vec::with_capacity(6),
            corners: Vec::with_capacity(24),
            edges: Vec::new(),
        }
    }

    fn add_face(&mut self, normal: DVec3, corners: impl IntoIterator<Item = DVec3>) {
        let start = self.corners.len();
        self.corners.extend(corners);
        let corners = start..self.corners.len();
        self.faces.push(Face { normal, shadow: self.shadow(normal), corners });
    }

    fn add_edge(&mut self, ends: [DVec3; 2], inside_faces: [DVec3; 2]) {
        let direction = (ends[1] - ends[0]).normalize_or_zero();
        self.edges.push(Edge { ends, direction, wings: inside_faces.map(|point| point - ends[0]) });
    }

    pub fn vertices(&self) -> &[DVec3] {
        &self.vertices
    }

    fn face_corners(&self, face: usize) -> &[DVec3] {
        &self.corners[self.faces[face].corners.clone()]
    }

    fn shadow(&self, direction: DVec3) -> Interval {
        Interval::around(self.vertices.iter().map(|vertex| vertex.dot(direction)))
    }

    /// The faces of `self`, the faces of `other`, and then the pairs of edges that could touch.
    pub fn axes<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = Axis> + 'a {
        let own = self.faces.iter().enumerate().map(|(index, face)| Axis {
            source: Source::FaceOfA(index),
            direction: face.normal,
            a: face.shadow,
            b: other.shadow(face.normal),
        });
        let others = other.faces.iter().enumerate().map(|(index, face)| Axis {
            source: Source::FaceOfB(index),
            direction: -face.normal,
            a: self.shadow(-face.normal),
            b: face.shadow.reversed(),
        });
        let crosses = self.edges.iter().enumerate().flat_map(move |(first, a)| {
            other.edges.iter().enumerate().filter_map(move |(second, b)| {
                let direction = a.axis_against(b)?;
                let (a, b) = (self.shadow(direction), other.shadow(direction));
                Some(Axis { source: Source::Edges(first, second), direction, a, b })
            })
        });
        own.chain(others).chain(crosses)
    }

    pub fn contact(&self, other: &Self) -> Option<Contact> {
        let axis = Axis::shallowest(self.axes(other))?;
        let points = match axis.source {
            Source::FaceOfA(face) => self.points_behind(face, other),
            Source::FaceOfB(face) => other.points_behind(face, self),
            Source::Edges(a, b) => vec![between_edges(self.edges[a].ends, other.edges[b].ends)],
            Source::Search => Vec::new(),
        };
        Some(Contact::new(axis.direction, axis.push(), points))
    }

    fn points_behind(&self, reference: usize, other: &Self) -> Vec<DVec3> {
        let Face { normal, shadow, .. } = self.faces[reference];
        let by_height = |a: &DVec3, b: &DVec3| a.dot(normal).total_cmp(&b.dot(normal));
        let deepest = other.vertices.iter().copied().min_by(by_height).unwrap_or_default();
        // On an irregular hull, the face that looks most directly at the reference may be elsewhere.
        let incident = (0..other.faces.len())
            .filter(|&face| other.face_corners(face).contains(&deepest))
            .min_by(|&a, &b| by_height(&other.faces[a].normal, &other.faces[b].normal));
        let mut polygon = incident.map_or(vec![deepest], |face| other.face_corners(face).to_vec());

        let outline = self.face_corners(reference);
        let center = middle(outline);
        for (index, &from) in outline.iter().enumerate() {
            let side =
                (outline[(index + 1) % outline.len()] - from).cross(normal).normalize_or_zero();
            // Mirroring reverses the order of the corners, so the centre says which way is out.
            let outward = if side.dot(center - from) > 0.0 { -side } else { side };
            let whole = std::mem::take(&mut polygon);
            clip(&whole, |point| outward.dot(point - from), |point| polygon.push(point));
        }
        behind_plane(&polygon, normal, shadow.max, || deepest)
    }
}

impl Edge {
    /// The axis square to both edges, if they could touch across it: both faces at this edge must
    /// fall away behind it, and both faces at the other must fall away ahead. Few pairs pass.
    fn axis_against(&self, other: &Self) -> Option<DVec3> {
        let cross = self.direction.cross(other.direction);
        let faces_off = |axis: &DVec3| {
            self.wings.iter().all(|wing| wing.dot(*axis) <= 0.0)
                && other.wings.iter().all(|wing| wing.dot(*axis) >= 0.0)
        };
        let axis = [cross, -cross].into_iter().find(faces_off)?;
        (axis.length_squared() > PARALLEL).then(|| axis.normalize())
    }
}

fn middle(points: &[DVec3]) -> DVec3 {
    points.iter().sum::<DVec3>() / points.len() as f64
}
