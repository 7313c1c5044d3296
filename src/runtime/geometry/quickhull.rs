//! The triangles of a convex hull, by Quickhull.
//!
//! Start from a tetrahedron. Take a face that has points above it and the farthest of those points,
//! remove every face which that point can see, and close the hole with a fan of faces to it. Repeat
//! until no point is outside.
//!
//! Level geometry is full of points that lie in one plane, and there rounding makes "can see"
//! contradict itself and tears the surface. So points are snapped to a very fine integer grid, on
//! which the test is exact.

use std::collections::HashMap;

use glam::DVec3;

use super::Aabb;

/// Grid steps along the longest side. A determinant of three differences then fits an `i128`.
const GRID_STEPS: f64 = (1_u64 << 40) as f64;
/// Points that are all within this many steps of one plane differ from it only by rounding.
const FLAT_STEPS: f64 = 16.0;

type Point = [i128; 3];

/// A triangle of the hull, anticlockwise from outside.
pub(super) struct Facet {
    pub corners: [u32; 3],
    /// Outward and of unit length; right even for a sliver.
    pub normal: DVec3,
}

struct Face {
    corners: [u32; 3],
    normal: Point,
    /// The points above this face that no other face has claimed.
    outside: Vec<u32>,
    removed: bool,
}

struct Builder {
    points: Vec<Point>,
    faces: Vec<Face>,
    /// The face to the left of each directed edge.
    face_of_edge: HashMap<(u32, u32), usize>,
}

/// The hull of finite points, or none if they lie in one plane.
pub(super) fn facets(points: &[DVec3]) -> Option<Vec<Facet>> {
    let bounds = Aabb::from_points(points.iter().copied());
    let scale = GRID_STEPS / bounds.size().max_element();
    let snap =
        |point: &DVec3| ((*point - bounds.min) * scale).round().to_array().map(|x| x as i128);
    let mut builder = Builder {
        points: points.iter().map(snap).collect(),
        faces: Vec::new(),
        face_of_edge: HashMap::new(),
    };
    builder.start()?;
    let mut next = 0;
    while next < builder.faces.len() {
        builder.grow_past(next);
        next += 1;
    }
    let kept = builder.faces.iter().filter(|face| !face.removed);
    let facet = |face: &Face| Facet {
        corners: face.corners,
        normal: to_float(face.normal).normalize_or_zero(),
    };
    Some(kept.map(facet).collect())
}

impl Builder {
    /// Makes the first tetrahedron, of points that are far apart.
    fn start(&mut self) -> Option<()> {
        let all = 0..self.points.len() as u32;
        let point = |index: u32| self.points[index as usize];
        let a = all.clone().min_by_key(|&index| point(index))?;
        let from_a = |index: u32| subtract(point(index), point(a));
        let b = all.clone().max_by_key(|&index| dot(from_a(index), from_a(index)))?;
        let normal_with = |index: u32| cross(from_a(b), from_a(index));
        let c = (all.clone())
            .max_by_key(|&index| normal_with(index).iter().map(|x| x.abs()).sum::<i128>())?;
        let height = |index: u32| dot(normal_with(c), from_a(index));
        let d = all.clone().max_by_key(|&index| height(index).abs())?;
        if height(d).abs() as f64 <= FLAT_STEPS * to_float(normal_with(c)).length() {
            return None;
        }
        let (b, c) = if height(d) > 0 { (c, b) } else { (b, c) };
        self.add_faces([[a, b, c], [b, a, d], [c, b, d], [a, c, d]], all.collect());
        Some(())
    }

    /// Extends the hull to the farthest point above a face, if there is one.
    fn grow_past(&mut self, first: usize) {
        let outside = self.faces[first].outside.iter().copied();
        let Some(apex) = outside.max_by_key(|&point| self.height(first, point)) else {
            return;
        };
        let (mut fan, mut orphans, mut pending) = (Vec::new(), Vec::new(), vec![first]);
        self.faces[first].removed = true;
        while let Some(face) = pending.pop() {
            orphans.append(&mut self.faces[face].outside);
            for (from, to) in edges(self.faces[face].corners) {
                let neighbour = self.face_of_edge[&(to, from)];
                if self.height(neighbour, apex) <= 0 {
                    fan.push([from, to, apex]);
                } else if !std::mem::replace(&mut self.faces[neighbour].removed, true) {
                    pending.push(neighbour);
                }
            }
        }
        self.add_faces(fan, orphans);
    }

    /// Adds faces, and gives each of the points to the first of them that it is above.
    fn add_faces(&mut self, faces: impl IntoIterator<Item = [u32; 3]>, points: Vec<u32>) {
        let first = self.faces.len();
        for corners in faces {
            let [a, b, c] = corners.map(|index| self.points[index as usize]);
            self.face_of_edge.extend(edges(corners).map(|edge| (edge, self.faces.len())));
            self.faces.push(Face {
                corners,
                normal: cross(subtract(b, a), subtract(c, a)),
                outside: Vec::new(),
                removed: false,
            });
        }
        for point in points {
            if let Some(face) = (first..self.faces.len()).find(|&face| self.height(face, point) > 0)
            {
                self.faces[face].outside.push(point);
            }
        }
    }

    /// How far a point is above a face, times twice the face's area.
    fn height(&self, face: usize, point: u32) -> i128 {
        let face = &self.faces[face];
        let corner = self.points[face.corners[0] as usize];
        dot(face.normal, subtract(self.points[point as usize], corner))
    }
}

pub(super) fn edges([a, b, c]: [u32; 3]) -> [(u32, u32); 3] {
    [(a, b), (b, c), (c, a)]
}

fn subtract(a: Point, b: Point) -> Point {
    [a[0] - b[0], a[1] - b[1], a[2] - b[2]]
}

fn dot(a: Point, b: Point) -> i128 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

fn cross(a: Point, b: Point) -> Point {
    [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]]
}

fn to_float(point: Point) -> DVec3 {
    DVec3::from_array(point.map(|x| x as f64))
}
