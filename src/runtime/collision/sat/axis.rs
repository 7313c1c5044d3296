//! One axis with both shadows on it, and the rule for choosing among axes.

use glam::DVec3;

use crate::collision::TOUCH;

/// A shape's shadow on an axis, in metres along it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Interval {
    /// Where it begins.
    pub min: f64,
    /// Where it ends.
    pub max: f64,
}

impl Interval {
    /// The least interval that holds all the values.
    #[inline]
    pub fn around(values: impl IntoIterator<Item = f64>) -> Self {
        let empty = Self { min: f64::INFINITY, max: f64::NEG_INFINITY };
        (values.into_iter())
            .fold(empty, |all, value| Self { min: all.min.min(value), max: all.max.max(value) })
    }

    /// The same shadow on the opposite direction.
    pub(super) fn reversed(self) -> Self {
        Self { min: -self.max, max: -self.min }
    }
}

/// Why an axis is tried. A box numbers its faces and edges 0, 1 and 2 for its own x, y and z.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    /// It is the normal of this face of `a`; in 2D, of this side.
    FaceOfA(usize),
    /// The same for `b`.
    FaceOfB(usize),
    /// It is square to this edge of `a` and this edge of `b`.
    Edges(usize, usize),
    /// A search found it, as round shapes have no list of axes.
    Search,
}

/// A direction, and the shadows of both shapes on it. `V` is `DVec2` for polygons.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Axis<V = DVec3> {
    /// Why it is tried.
    pub source: Source,
    /// A unit vector, the way that `b` would be pushed; zero where parallel edges give no axis.
    pub direction: V,
    /// The shadow of `a`.
    pub a: Interval,
    /// The shadow of `b`.
    pub b: Interval,
}

impl<V: Default + PartialEq> Axis<V> {
    /// Whether the axis is left out because its edges are parallel.
    pub fn is_skipped(&self) -> bool {
        self.direction == V::default()
    }

    /// How far `b` must move along the axis, either way, to come free. Negative for a gap.
    pub fn overlap(&self) -> f64 {
        self.push().min(self.b.max - self.a.min)
    }

    /// Whether there is a gap between the shadows, which proves that the shapes are apart.
    pub fn separates(&self) -> bool {
        self.overlap() < -TOUCH
    }

    /// The index of the axis that decides the test: that of least overlap, or of the widest gap.
    pub fn decisive(axes: &[Self]) -> Option<usize> {
        let mut least = Least::new();
        for (index, axis) in axes.iter().enumerate().filter(|(_, axis)| !axis.is_skipped()) {
            least.offer(axis.push(), index);
        }
        least.choice
    }

    /// How far `b` must move in the axis's own direction.
    pub(super) fn push(&self) -> f64 {
        self.a.max - self.b.min
    }

    /// The decisive axis, unless one separates; then the rest are not even computed.
    pub(super) fn shallowest(axes: impl Iterator<Item = Self>) -> Option<Self> {
        let mut least = Least::new();
        for axis in axes {
            if axis.separates() {
                return None;
            }
            least.offer(axis.push(), axis);
        }
        least.choice
    }
}

/// Keeps the candidate with the least overlap. Ties go to the earlier one, and faces come first: two
/// stacked boxes have edge axes in the same direction, but only the face gives all four corners.
pub(super) struct Least<T> {
    pub overlap: f64,
    pub choice: Option<T>,
}

impl<T> Least<T> {
    #[inline]
    pub fn new() -> Self {
        Self { overlap: f64::INFINITY, choice: None }
    }

    #[inline]
    pub fn offer(&mut self, overlap: f64, candidate: T) {
        if overlap < self.overlap - TOUCH {
            (self.overlap, self.choice) = (overlap, Some(candidate));
        }
    }
}
