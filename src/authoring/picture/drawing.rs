//! Plain coloured lines and triangles in world space: all that an overlay is made of.

use std::f64::consts::TAU;

use glam::{DAffine3, DMat3, DVec3};
use voxwing_runtime::geometry::Aabb;

use super::Color;

/// How a drawing meets the things in front of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Depth {
    /// Hidden behind walls, and cut by the section plane.
    Tested,
    /// Faint behind walls, and on the side that the section cuts away.
    XRay,
    /// In full view through walls, but cut by the section plane.
    OnTop,
}

/// How a whole drawing is shown.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Style {
    pub depth: Depth,
    /// In points. Lines wider than 1 cost about three times as much.
    pub line_width: f32,
    /// Hides triangles that are seen clockwise.
    pub one_sided: bool,
    /// Fades lines with distance, so that a dense lattice does not turn to fog.
    pub faded: bool,
    /// Scales the opacity of lines and of translucent faces.
    pub opacity: f32,
}

impl Style {
    pub const DEPTH_TESTED: Self = Self::new(Depth::Tested);
    pub const X_RAY: Self = Self::new(Depth::XRay);
    pub const ON_TOP: Self = Self::new(Depth::OnTop);

    const fn new(depth: Depth) -> Self {
        Self { depth, line_width: 1.0, one_sided: false, faded: false, opacity: 1.0 }
    }

    pub const fn width(self, line_width: f32) -> Self {
        Self { line_width, ..self }
    }

    pub const fn one_sided(self) -> Self {
        Self { one_sided: true, ..self }
    }

    pub const fn faded(self) -> Self {
        Self { faded: true, ..self }
    }
}

/// Vertices in the form that a graphics card takes: two to a line, or three to a triangle.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Vertices {
    /// Metres from [`Drawing::origin`].
    pub positions: Vec<[f32; 3]>,
    pub colors: Vec<[u8; 4]>,
}

/// A list of lines and triangles. Build it once, share it in an `Arc`, and replace it on a change.
///
/// Points are kept as `f32` offsets from the first one, so a drawing 100 km from the world's
/// origin is as exact as one beside it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Drawing {
    origin: Option<DVec3>,
    to_cells: Option<DMat3>,
    lines: Vertices,
    opaque: Vertices,
    translucent: Vertices,
}

impl Drawing {
    /// An empty drawing whose opaque faces will be ruled into cubes, one with a corner at `origin`.
    pub(crate) fn ruled(origin: DVec3, to_cells: DMat3) -> Self {
        Self { origin: Some(origin), to_cells: Some(to_cells), ..Self::default() }
    }

    /// In a ruled drawing, carries an offset from the origin to a count of cubes along each axis.
    pub fn to_cells(&self) -> Option<DMat3> {
        self.to_cells
    }

    pub fn origin(&self) -> DVec3 {
        self.origin.unwrap_or_default()
    }

    pub fn line_vertices(&self) -> &Vertices {
        &self.lines
    }

    pub fn opaque_vertices(&self) -> &Vertices {
        &self.opaque
    }

    pub fn translucent_vertices(&self) -> &Vertices {
        &self.translucent
    }

    pub fn line_count(&self) -> usize {
        self.lines.positions.len() / 2
    }

    pub fn triangle_count(&self) -> usize {
        (self.opaque.positions.len() + self.translucent.positions.len()) / 3
    }

    pub fn is_empty(&self) -> bool {
        self.line_count() + self.triangle_count() == 0
    }

    /// The lines, back in world space.
    pub fn lines(&self) -> impl Iterator<Item = ([DVec3; 2], Color)> {
        self.primitives(&self.lines)
    }

    /// The triangles, back in world space.
    pub fn triangles(&self) -> impl Iterator<Item = ([DVec3; 3], Color)> {
        self.primitives(&self.opaque).chain(self.primitives(&self.translucent))
    }

    fn primitives<const N: usize>(
        &self,
        vertices: &Vertices,
    ) -> impl Iterator<Item = ([DVec3; N], Color)> {
        let to_world = |offset: [f32; 3]| self.origin() + DVec3::from(offset.map(f64::from));
        let corners = vertices.positions.as_chunks::<N>().0.iter();
        corners
            .zip(vertices.colors.iter().step_by(N))
            .map(move |(corners, color)| (corners.map(to_world), Color(*color)))
    }

    fn offset(&mut self, point: DVec3) -> [f32; 3] {
        (point - *self.origin.get_or_insert(point)).as_vec3().to_array()
    }

    pub fn line(&mut self, from: DVec3, to: DVec3, color: Color) {
        self.gradient_line(from, to, [color; 2]);
    }

    /// A line whose colour changes from one end to the other.
    pub fn gradient_line(&mut self, from: DVec3, to: DVec3, colors: [Color; 2]) {
        let ends = [self.offset(from), self.offset(to)];
        self.lines.positions.extend(ends);
        self.lines.colors.extend([colors[0].0, colors[1].0]);
    }

    pub fn polyline(&mut self, points: &[DVec3], color: Color) {
        for pair in points.windows(2) {
            self.line(pair[0], pair[1], color);
        }
    }

    /// A line broken into a number of dashes, which begins and ends with one.
    pub fn dashed_line(&mut self, from: DVec3, to: DVec3, dashes: u32, color: Color) {
        let at = |step: u32| from.lerp(to, f64::from(step) / f64::from(2 * dashes - 1));
        for dash in 0..dashes {
            self.line(at(2 * dash), at(2 * dash + 1), color);
        }
    }

    /// The twelve edges of an axis-aligned box.
    pub fn aabb(&mut self, bounds: &Aabb, color: Color) {
        self.oriented_box(&unit_cube_onto(bounds), color);
    }

    /// The twelve edges of the cube from -0.5 to 0.5, placed by `cube`.
    pub fn oriented_box(&mut self, cube: &DAffine3, color: Color) {
        let corners = cube_corners(cube);
        for corner in 0..8 {
            for axis_bit in [1, 2, 4] {
                if corner & axis_bit == 0 {
                    self.line(corners[corner], corners[corner | axis_bit], color);
                }
            }
        }
    }

    /// The same edges, each broken into dashes.
    pub fn dashed_box(&mut self, cube: &DAffine3, color: Color) {
        let mut edges = Self::default();
        edges.oriented_box(cube, color);
        edges.lines().for_each(|([from, to], _)| self.dashed_line(from, to, 6, color));
    }

    /// The six shaded faces of the cube from -0.5 to 0.5, placed by `cube`.
    pub fn filled_box(&mut self, cube: &DAffine3, color: Color) {
        const FACES: [[usize; 4]; 6] =
            [[1, 3, 7, 5], [0, 4, 6, 2], [2, 6, 7, 3], [0, 1, 5, 4], [4, 5, 7, 6], [0, 2, 3, 1]];
        let corners = cube_corners(cube);
        for face in FACES {
            let [a, b, c, d] = face.map(|corner| corners[corner]);
            self.quad([a, b, c, d], shade(color, (b - a).cross(c - a)));
        }
    }

    /// A line with a four-barbed head at `to`.
    pub fn arrow(&mut self, from: DVec3, to: DVec3, color: Color) {
        self.line(from, to, color);
        let Some(direction) = (to - from).try_normalize() else {
            return;
        };
        let head = from.distance(to) * 0.2;
        let (side, up) = direction.any_orthonormal_pair();
        for barb in [side, -side, up, -up] {
            self.line(to, to + (barb * 0.4 - direction) * head, color);
        }
    }

    /// A solid arrowhead, from the middle of its base to its tip.
    pub fn cone(&mut self, base: DVec3, tip: DVec3, color: Color) {
        const SIDES: u32 = 10;
        let (side, up) = (tip - base).normalize_or(DVec3::Y).any_orthonormal_pair();
        let rim = |step: u32| {
            let (sine, cosine) = (TAU * f64::from(step) / f64::from(SIDES)).sin_cos();
            base + (side * cosine + up * sine) * base.distance(tip) * 0.36
        };
        for step in 0..SIDES {
            self.triangle([rim(step), rim(step + 1), tip], color);
            self.triangle([rim(step + 1), rim(step), base], color.darkened(0.7));
        }
    }

    /// Three short lines through a point, reaching `radius` metres from it.
    pub fn cross(&mut self, center: DVec3, radius: f64, color: Color) {
        for axis in DVec3::AXES {
            self.line(center - axis * radius, center + axis * radius, color);
        }
    }

    pub fn circle(&mut self, center: DVec3, normal: DVec3, radius: f64, color: Color) {
        const SEGMENTS: usize = 40;
        let (side, up) = normal.normalize_or(DVec3::Y).any_orthonormal_pair();
        let points: [DVec3; SEGMENTS + 1] = std::array::from_fn(|step| {
            let (sine, cosine) = (TAU * step as f64 / SEGMENTS as f64).sin_cos();
            center + (side * cosine + up * sine) * radius
        });
        self.polyline(&points, color);
    }

    /// A sphere as three great circles.
    pub fn sphere(&mut self, center: DVec3, radius: f64, color: Color) {
        for axis in DVec3::AXES {
            self.circle(center, axis, radius, color);
        }
    }

    pub fn triangle(&mut self, corners: [DVec3; 3], color: Color) {
        let offsets = [self.offset(corners[0]), self.offset(corners[1]), self.offset(corners[2])];
        let vertices = if color.is_opaque() { &mut self.opaque } else { &mut self.translucent };
        vertices.positions.extend(offsets);
        vertices.colors.extend([color.0; 3]);
    }

    /// A triangle darkened by the way that it faces, so that solids read as solids.
    pub fn shaded_triangle(&mut self, [a, b, c]: [DVec3; 3], color: Color) {
        self.triangle([a, b, c], shade(color, (b - a).cross(c - a)));
    }

    /// Four corners in order round a convex outline.
    pub fn quad(&mut self, [a, b, c, d]: [DVec3; 4], color: Color) {
        self.triangle([a, b, c], color);
        self.triangle([a, c, d], color);
    }
}

/// The transform that lays the cube from -0.5 to 0.5 over `bounds`.
pub fn unit_cube_onto(bounds: &Aabb) -> DAffine3 {
    DAffine3::from_translation(bounds.center()) * DAffine3::from_scale(bounds.size())
}

/// Bits 0, 1 and 2 of a corner's index say whether it is on the high side in X, Y and Z.
fn cube_corners(cube: &DAffine3) -> [DVec3; 8] {
    std::array::from_fn(|corner| {
        let side = |bit: usize| (corner >> bit & 1) as f64 - 0.5;
        cube.transform_point3(DVec3::new(side(0), side(1), side(2)))
    })
}

/// A fixed light from above, slanted so that no two faces of a box look alike.
pub(crate) fn shade(color: Color, normal: DVec3) -> Color {
    let light = normal.normalize_or_zero().dot(DVec3::new(0.42, 0.89, 0.18));
    color.darkened((0.66 + 0.34 * light) as f32)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_box_far_from_the_origin_keeps_its_millimetres() {
        let min = DVec3::splat(100_000.001);
        let mut drawing = Drawing::default();
        drawing.aabb(&Aabb::new(min, min + DVec3::new(0.001, 0.002, 0.003)), Color::SKY);
        let length: f64 = drawing.lines().map(|([from, to], _)| from.distance(to)).sum();
        assert_eq!(drawing.line_count(), 12);
        assert!((length - 4.0 * 0.006).abs() < 1e-8, "{length}");
    }

    #[test]
    fn a_filled_box_faces_outward() {
        let mut drawing = Drawing::default();
        drawing.filled_box(&DAffine3::IDENTITY, Color::SKY);
        assert_eq!(drawing.triangle_count(), 12);
        assert!(drawing.triangles().all(|([a, b, c], _)| (b - a).cross(c - a).dot(a) > 0.0));
    }
}
