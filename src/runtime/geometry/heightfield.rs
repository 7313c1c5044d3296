//! Terrain: a grid of heights, solid below.
//!
//! A large field has tens of millions of triangles, so none is stored. Each square of four samples
//! is two triangles, made when they are asked for. A quadtree of the lowest and highest sample in
//! each block of squares does for the field what an AABB tree does for a mesh (Tevs, Ihrke and
//! Seidel, "Maximum Mipmaps for Fast, Accurate, and Scalable Dynamic Height Field Rendering", 2008).

use std::cell::Cell;
use std::fmt;
use std::sync::OnceLock;

use glam::{DVec2, DVec3, UVec2, Vec3Swizzles};

use super::{Aabb, GeometryError, Ray, RayHit, Triangle, TriangleMesh};

/// Squares along the side of the quadtree's smallest blocks.
const BLOCK: u32 = 4;
/// The most squares along a side of the [outline](Heightfield::outline).
const OUTLINE_SQUARES: u32 = 128;

/// A surface with one height at each point of a rectangle, which is centred on the origin in X and
/// Z. All that is below the surface is solid.
///
/// ```
/// use voxwing_runtime::geometry::Heightfield;
/// use voxwing_runtime::glam::DVec2;
///
/// // Two rows of two samples, over 10 m by 10 m: a slope that rises toward +X.
/// let slope = Heightfield::new(2, vec![0.0, 4.0, 0.0, 4.0], DVec2::splat(10.0))?;
/// assert_eq!(slope.height_at(DVec2::new(2.5, 0.0)), Some(3.0));
/// # Ok::<(), voxwing_runtime::geometry::GeometryError>(())
/// ```
#[derive(Clone)]
pub struct Heightfield {
    samples: UVec2,
    size: DVec2,
    spacing: DVec2,
    heights: Vec<f32>,
    /// The quadtree, finest level first: the lowest and highest sample of each block, row by row.
    ranges: Vec<Vec<[f32; 2]>>,
    outline: OnceLock<TriangleMesh>,
}

impl Heightfield {
    /// From heights in metres, in rows of `columns`. The first row is at -Z and the first column at
    /// -X. `size` is the distance from the first to the last, in X and in Z.
    ///
    /// # Errors
    /// If the heights are not two or more whole rows of two or more, or a number is not finite.
    pub fn new(columns: u32, heights: Vec<f32>, size: DVec2) -> Result<Self, GeometryError> {
        let rows = heights.len() / columns.max(1) as usize;
        let is_grid = columns >= 2 && rows >= 2 && rows * columns as usize == heights.len();
        // A hit numbers its triangle in 32 bits.
        if !(is_grid && heights.len() < 1 << 31 && size.is_finite() && size.min_element() > 0.0) {
            return Err(GeometryError::NotAGrid);
        }
        if let Some(index) = heights.iter().position(|height| !height.is_finite()) {
            return Err(GeometryError::NotFinite { index });
        }
        let samples = UVec2::new(columns, rows as u32);
        let spacing = size / (samples - 1).as_dvec2();
        let mut field =
            Self { samples, size, spacing, heights, ranges: Vec::new(), outline: OnceLock::new() };
        while field.ranges.last().is_none_or(|level| level.len() > 1) {
            let level = field.ranges.len();
            let ranges = grid(UVec2::ZERO, field.blocks(level)).map(|at| field.measure(level, at));
            field.ranges.push(ranges.collect());
        }
        Ok(field)
    }

    /// The number of columns and of rows.
    pub fn samples(&self) -> UVec2 {
        self.samples
    }

    /// A sample as a point of the surface. A column or row past the last counts as the last.
    #[inline]
    pub fn vertex(&self, sample: UVec2) -> DVec3 {
        let sample = sample.min(self.squares());
        let place = self.place(sample);
        DVec3::new(place.x, self.height(sample).into(), place.y)
    }

    /// The least box around the surface.
    pub fn bounds(&self) -> Aabb {
        self.block_bounds(self.ranges.len() - 1, UVec2::ZERO)
    }

    /// The height of the surface at an X and Z; `None` beyond its edges.
    pub fn height_at(&self, place: DVec2) -> Option<f64> {
        if !place.abs().cmple(self.size / 2.0).all() {
            return None;
        }
        let at = (place / self.size + 0.5) * self.squares().as_dvec2();
        let square = at.as_uvec2().min(self.squares() - 1);
        let within = at - square.as_dvec2();
        let off_diagonal = if within.x > within.y { UVec2::X } else { UVec2::Y };
        let [first, middle, last] =
            [square, square + off_diagonal, square + 1].map(|at| f64::from(self.height(at)));
        Some(
            first
                + (middle - first) * within.max_element()
                + (last - middle) * within.min_element(),
        )
    }

    /// Visits triangles of the surface, which face up. `enter` is shown a box around each group of
    /// them, large groups first, and those that it turns down are skipped.
    pub fn for_each_triangle(
        &self,
        mut enter: impl FnMut(&Aabb) -> bool,
        mut visit: impl FnMut(Triangle),
    ) {
        self.descend(self.ranges.len() - 1, UVec2::ZERO, &mut enter, &mut |_, it| visit(it));
    }

    /// Visits the triangles of the four cliffs at its edges that reach into `region`.
    pub fn for_each_cliff_triangle(&self, region: &Aabb, mut visit: impl FnMut(Triangle)) {
        let square_at = |corner: DVec3| (corner.xz() / self.size + 0.5) * self.squares().as_dvec2();
        let first = (square_at(region.min) - 1.0).as_uvec2();
        let end = (square_at(region.max) + 2.0).as_uvec2().min(self.samples);
        for (along, across) in [(0, 1), (1, 0)] {
            let edges = [0, self.squares()[across]].into_iter();
            for edge in edges.filter(|edge| (first[across]..end[across]).contains(edge)) {
                for step in first[along]..end[along].min(self.squares()[along]) {
                    let sample = UVec2::AXES[along] * step + UVec2::AXES[across] * edge;
                    let [a, b] = [sample, sample + UVec2::AXES[along]].map(|at| self.vertex(at));
                    let foot = region.min.y.min(a.y).min(b.y);
                    visit(Triangle([a, b, b.with_y(foot)]));
                    visit(Triangle([a, b.with_y(foot), a.with_y(foot)]));
                }
            }
        }
    }

    pub(super) fn contains(&self, point: DVec3) -> bool {
        self.height_at(point.xz()).is_some_and(|height| point.y <= height)
    }

    pub(super) fn raycast(
        &self,
        ray: &Ray,
        max_distance: f64,
        mut accept: impl FnMut(&RayHit) -> bool,
    ) -> Option<RayHit> {
        let (mut nearest, reach) = (None, Cell::new(max_distance));
        let mut enter = |bounds: &Aabb| ray.enters(bounds, reach.get()).is_some();
        self.descend(self.ranges.len() - 1, UVec2::ZERO, &mut enter, &mut |index, triangle| {
            if let Some(hit) = triangle.raycast(ray, reach.get(), index).filter(&mut accept) {
                reach.set(hit.distance);
                nearest = Some(hit);
            }
        });
        nearest
    }

    /// A mesh through evenly spaced samples, small enough to draw whole. The first call builds it.
    pub(super) fn outline(&self) -> &TriangleMesh {
        self.outline.get_or_init(|| {
            let stride = self.squares().max_element().div_ceil(OUTLINE_SQUARES);
            let squares = (self.squares() + stride - 1) / stride;
            let vertices = grid(UVec2::ZERO, squares + 1).map(|at| self.vertex(at * stride));
            let number = |at: UVec2| at.x + at.y * (squares.x + 1);
            let indices = grid(UVec2::ZERO, squares).flat_map(halves).map(|it| it.map(number));
            TriangleMesh::from_valid(vertices.collect(), indices.collect())
        })
    }

    fn descend(
        &self,
        level: usize,
        block: UVec2,
        enter: &mut impl FnMut(&Aabb) -> bool,
        visit: &mut impl FnMut(u32, Triangle),
    ) {
        if !enter(&self.block_bounds(level, block)) {
            return;
        }
        if level > 0 {
            let quarters = self.quarters(level, block);
            return quarters.for_each(|quarter| self.descend(level - 1, quarter, enter, visit));
        }
        for square in grid(block * BLOCK, ((block + 1) * BLOCK).min(self.squares())) {
            let first = 2 * (square.x + square.y * self.squares().x);
            for (index, [a, b, c]) in (first..).zip(halves(square)) {
                visit(index, Triangle([self.vertex(a), self.vertex(b), self.vertex(c)]));
            }
        }
    }

    /// The lowest and highest sample of a block, once the level below is known.
    fn measure(&self, level: usize, block: UVec2) -> [f32; 2] {
        let wider = |a: [f32; 2], b: [f32; 2]| [a[0].min(b[0]), a[1].max(b[1])];
        let nothing = [f32::INFINITY, f32::NEG_INFINITY];
        if level > 0 {
            let quarters = self.quarters(level, block);
            return quarters.map(|quarter| self.range(level - 1, quarter)).fold(nothing, wider);
        }
        let samples = grid(block * BLOCK, ((block + 1) * BLOCK + 1).min(self.samples));
        samples.map(|sample| [self.height(sample); 2]).fold(nothing, wider)
    }

    fn block_bounds(&self, level: usize, block: UVec2) -> Aabb {
        let [min, max] = [block, block + 1]
            .map(|corner| self.place((corner * (BLOCK << level)).min(self.squares())));
        let [low, high] = self.range(level, block).map(f64::from);
        Aabb::new(DVec3::new(min.x, low, min.y), DVec3::new(max.x, high, max.y))
    }

    fn quarters(&self, level: usize, block: UVec2) -> impl Iterator<Item = UVec2> + use<> {
        grid(block * 2, (block * 2 + 2).min(self.blocks(level - 1)))
    }

    fn range(&self, level: usize, block: UVec2) -> [f32; 2] {
        self.ranges[level][(block.x + block.y * self.blocks(level).x) as usize]
    }

    fn blocks(&self, level: usize) -> UVec2 {
        (self.squares() - 1) / (BLOCK << level) + 1
    }

    fn squares(&self) -> UVec2 {
        self.samples - 1
    }

    #[inline]
    fn place(&self, sample: UVec2) -> DVec2 {
        sample.as_dvec2() * self.spacing - self.size * 0.5
    }

    #[inline]
    fn height(&self, sample: UVec2) -> f32 {
        self.heights[(sample.x + sample.y * self.samples.x) as usize]
    }
}

/// The corners of a square's two triangles. They share the diagonal from its first sample to its last.
fn halves(square: UVec2) -> [[UVec2; 3]; 2] {
    [[square, square + 1, square + UVec2::X], [square, square + UVec2::Y, square + 1]]
}

/// The places from `first` up to, and not including, `end`, row by row.
fn grid(first: UVec2, end: UVec2) -> impl Iterator<Item = UVec2> {
    (first.y..end.y).flat_map(move |y| (first.x..end.x).map(move |x| UVec2::new(x, y)))
}

impl fmt::Debug for Heightfield {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        (formatter.debug_struct("Heightfield"))
            .field("samples", &self.samples)
            .field("bounds", &self.bounds())
            .finish_non_exhaustive()
    }
}
