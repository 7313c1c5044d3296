//! The space between two parallel planes, and where a row of voxels crosses it.

use glam::DVec3;

use super::Rows;

/// A closed interval along a row; empty if `low > high`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Interval {
    pub low: f64,
    pub high: f64,
}

impl Interval {
    pub const EMPTY: Self = Self { low: f64::INFINITY, high: f64::NEG_INFINITY };

    #[inline]
    pub fn around(middle: f64, half: f64) -> Self {
        Self { low: middle - half, high: middle + half }
    }

    #[inline]
    pub fn and(self, other: Self) -> Self {
        Self { low: larger(self.low, other.low), high: smaller(self.high, other.high) }
    }

    /// The least interval that holds both.
    #[inline]
    pub fn hull(self, other: Self) -> Self {
        if other.low > other.high {
            return self;
        }
        Self { low: smaller(self.low, other.low), high: larger(self.high, other.high) }
    }

    /// The whole numbers from 0 to 63 that lie in the interval.
    #[inline]
    pub fn voxels(self) -> std::ops::Range<u32> {
        // Casting rounds down, so the low end is rounded up by counting from the far side.
        let count = |length: f64| smaller(larger(length, 0.0), 64.0) as i32 as u32;
        64 - count(64.0 - self.low)..count(self.high + 1.0)
    }

    /// [`voxels`](Self::voxels) as the bits of a row.
    #[inline]
    pub fn bits(self) -> u64 {
        let voxels = self.voxels();
        Rows::span(voxels.start, voxels.end)
    }
}

// `f64::max` and `min` spend two more instructions on NaN, which cannot occur here.
#[inline]
fn larger(a: f64, b: f64) -> f64 {
    if a > b { a } else { b }
}

#[inline]
fn smaller(a: f64, b: f64) -> f64 {
    if a < b { a } else { b }
}

/// The points with `low ≤ normal · point ≤ high`, solved for the first coordinate.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Band {
    at_origin: Interval,
    slopes: [f64; 2],
}

impl Band {
    /// `normal` is a unit vector, or zero for a band that holds everything.
    pub fn new(normal: DVec3, extent: Interval) -> Self {
        // A band along the rows is tilted by far less than the rasteriser's tolerance. Each row
        // then crosses it far outside the chunk, and it needs no case of its own.
        let scale = if normal.x.abs() < 1e-12 { 1e12 } else { normal.x.recip() };
        let (a, b) = (extent.low * scale, extent.high * scale);
        Self {
            at_origin: Interval { low: smaller(a, b), high: larger(a, b) },
            slopes: [normal.y * scale, normal.z * scale],
        }
    }

    /// The part of the row through `(0, y, z)` that is in the band.
    #[inline]
    pub fn on_row(&self, y: f64, z: f64) -> Interval {
        let shift = self.slopes[0] * y + self.slopes[1] * z;
        Interval { low: self.at_origin.low - shift, high: self.at_origin.high - shift }
    }
}
