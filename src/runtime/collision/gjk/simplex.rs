//! A point, segment, triangle or tetrahedron, and its nearest point to the origin.

use glam::DVec3;

/// A point of the difference `a - b`, which remembers where on `a` it came from.
#[derive(Clone, Copy, Default)]
pub(super) struct Vertex {
    pub point: DVec3,
    pub on_a: DVec3,
}

#[derive(Clone, Copy)]
pub(super) struct Simplex {
    vertices: [Vertex; 4],
    len: usize,
}

impl Simplex {
    pub fn new(vertex: Vertex) -> Self {
        Self { vertices: [vertex; 4], len: 1 }
    }

    pub fn triangle([a, b, c]: [Vertex; 3]) -> Self {
        Self { vertices: [a, b, c, c], len: 3 }
    }

    pub fn vertices(&self) -> &[Vertex] {
        &self.vertices[..self.len]
    }

    pub fn is_full(&self) -> bool {
        self.len == 4
    }

    /// Adds a vertex, unless it is there already.
    pub fn add(&mut self, vertex: Vertex) -> bool {
        let is_new = self.vertices().iter().all(|known| known.point != vertex.point);
        if is_new {
            self.vertices[self.len] = vertex;
            self.len += 1;
        }
        is_new
    }

    /// The unit direction from the nearest point to the origin. A triangle's normal says the same,
    /// and stays exact when that distance is tiny.
    pub fn toward_origin(&self, nearest: DVec3) -> DVec3 {
        let direction = match self.vertices() {
            [a, b, c] => {
                let normal = (b.point - a.point).cross(c.point - a.point);
                normal * -normal.dot(nearest).signum()
            }
            _ => -nearest,
        };
        direction.normalize_or(DVec3::Y)
    }

    /// Returns the point nearest to the origin, and drops the vertices that it does not lie between.
    ///
    /// If the origin's projection has a negative weight for some vertex, it lies beyond the side
    /// opposite that vertex, and the nearest point is on one such side.
    pub fn reduce(&mut self) -> Vertex {
        let weights = self.weights();
        let mut best: Option<(Self, Vertex)> = None;
        // The weights of a flat simplex are not finite, and then every side is tried.
        let is_flat = !weights.iter().all(|weight| weight.is_finite());
        for index in (0..self.len).filter(|&index| is_flat || weights[index] < 0.0) {
            let mut side = *self;
            side.len -= 1;
            side.vertices[index] = side.vertices[side.len];
            let nearest = side.reduce();
            let distance = |vertex: Vertex| vertex.point.length_squared();
            if best.is_none_or(|(_, known)| distance(nearest) < distance(known)) {
                best = Some((side, nearest));
            }
        }
        if let Some((side, nearest)) = best {
            *self = side;
            return nearest;
        }
        let blend = |part: fn(&Vertex) -> DVec3| {
            self.vertices().iter().zip(weights).map(|(vertex, weight)| part(vertex) * weight).sum()
        };
        Vertex { point: blend(|vertex| vertex.point), on_a: blend(|vertex| vertex.on_a) }
    }

    /// The barycentric coordinates of the origin's projection on the simplex's line, plane or space.
    fn weights(&self) -> [f64; 4] {
        let [a, b, c, d] = self.vertices.map(|vertex| vertex.point);
        let (u, v, w) = (b - a, c - a, d - a);
        let [second, third, fourth] = match self.len {
            1 => [0.0; 3],
            2 => [-a.dot(u) / u.length_squared(), 0.0, 0.0],
            3 => {
                let normal = u.cross(v);
                let share = |part: DVec3| part.dot(normal) / normal.length_squared();
                [share(v.cross(a)), share(a.cross(u)), 0.0]
            }
            _ => {
                let volume = u.cross(v).dot(w);
                if volume.abs() <= 1e-13 * u.length() * v.length() * w.length() {
                    return [f64::NAN; 4];
                }
                [v.cross(w), w.cross(u), u.cross(v)].map(|side| -side.dot(a) / volume)
            }
        };
        [1.0 - second - third - fourth, second, third, fourth]
    }
}
