//! How near is near, in voxels. Paths keep their promise because of the order of these.

/// A query's end that is this near a blocked voxel touches it, and so is blocked.
pub(crate) const CONTACT: f64 = 1e-7;

/// What is forgiven when a length is counted or a point lies on a volume's face. It covers the error
/// of positions that were once `f32`. The rasteriser adds as much to every reach, so no wall can
/// hide between two volumes that count as touching.
pub(crate) const ROUNDING: f64 = 1e-4;

/// A line that comes this near a blocked voxel may count as touching it.
pub(crate) const MARGIN: f64 = 1.0 / 256.0;

/// How far a path's corners keep from the faces of cells. Half of it may be spent at a portal, and
/// what is left must still pass the line-of-sight test.
pub(crate) const STANDOFF: f64 = 1.0 / 64.0;

const _: () = assert!(CONTACT < ROUNDING && 2.0 * ROUNDING < MARGIN && MARGIN < STANDOFF / 2.0);
