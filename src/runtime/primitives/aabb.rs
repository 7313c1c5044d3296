//! The axis-aligned bounding box.

use glam::{BVec3, DAffine3, DVec3};

/// A box whose sides are parallel to the axes. Its faces belong to it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Aabb {
    /// The corner with the least coordinates.
    pub min: DVec3,
    /// The corner with the greatest coordinates.
    pub max: DVec3,
}

impl Aabb {
    /// The box that holds nothing: its union with any box is that box.
    pub const EMPTY: Self = Self::new(DVec3::INFINITY, DVec3::NEG_INFINITY);

    /// The box between two corners.
    #[inline]
    pub const fn new(min: DVec3, max: DVec3) -> Self {
        Self { min, max }
    }

    /// The box of a given full size around a point.
    #[inline]
    pub fn from_center_size(center: DVec3, size: DVec3) -> Self {
        Self::new(center - size * 0.5, center + size * 0.5)
    }

    /// The least box around the points; [`Aabb::EMPTY`] if there are none.
    #[inline]
    pub fn from_points(points: impl IntoIterator<Item = DVec3>) -> Self {
        points.into_iter().fold(Self::EMPTY, |bounds, point| {
            Self::new(bounds.min.min(point), bounds.max.max(point))
        })
    }

    /// Whether the box holds no point at all. A flat box is not empty.
    #[inline]
    pub fn is_empty(&self) -> bool {
        !self.min.cmple(self.max).all()
    }

    /// The least box around both.
    #[inline]
    pub fn union(&self, other: &Self) -> Self {
        Self::new(self.min.min(other.min), self.max.max(other.max))
    }

    /// The box with every face moved outward by `margin`.
    #[inline]
    pub fn grown(&self, margin: f64) -> Self {
        Self::new(self.min - margin, self.max + margin)
    }

    /// The middle of the box.
    #[inline]
    pub fn center(&self) -> DVec3 {
        (self.min + self.max) * 0.5
    }

    /// The lengths of the sides.
    #[inline]
    pub fn size(&self) -> DVec3 {
        self.max - self.min
    }

    /// Whether the boxes share a point.
    #[inline]
    pub fn overlaps(&self, other: &Self) -> bool {
        (self.min.cmple(other.max) & other.min.cmple(self.max)).all()
    }

    /// Whether the point is inside or on a face.
    #[inline]
    pub fn contains_point(&self, point: DVec3) -> bool {
        (self.min.cmple(point) & point.cmple(self.max)).all()
    }

    /// The point of the box that is nearest to `point`.
    #[inline]
    pub fn closest_point(&self, point: DVec3) -> DVec3 {
        point.max(self.min).min(self.max)
    }

    /// About the best point at which to pass through the box on the way from `from` to `to`: the
    /// one nearest to where the straight line is as far from each end, in proportion, as the box.
    pub(crate) fn crossing(&self, from: DVec3, to: DVec3) -> DVec3 {
        let [before, after] = [from, to].map(|end| end.distance(self.closest_point(end)));
        self.closest_point(from.lerp(to, before / (before + after + 1e-12)))
    }

    /// The eight corners. Bits 0, 1 and 2 of the index choose `max` for x, y and z.
    pub fn corners(&self) -> [DVec3; 8] {
        std::array::from_fn(|index| {
            let high = BVec3::new(index & 1 != 0, index & 2 != 0, index & 4 != 0);
            DVec3::select(high, self.max, self.min)
        })
    }

    /// The least axis-aligned box around this one after it has been transformed.
    pub fn transformed(&self, transform: &DAffine3) -> Self {
        if self.is_empty() {
            return Self::EMPTY;
        }
        let mut result = Self::new(transform.translation, transform.translation);
        for axis in 0..3 {
            let column = transform.matrix3.col(axis);
            let (low, high) = (column * self.min[axis], column * self.max[axis]);
            result.min += low.min(high);
            result.max += low.max(high);
        }
        result
    }
}
