//! How far the leaves, nodes and links that are shown reach out from the one being looked at.

use glam::DVec3;
use voxwing_runtime::geometry::{Aabb, Ray};

use super::focus::Lens;
use super::{Focus, NodeReport, Slice, Switches};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Reach {
    /// The node and its family, and no others.
    #[default]
    Node,
    /// All within so many metres of it.
    Radius(f64),
    /// Others of its layer.
    Layer,
    /// Those on the slice, or else on the section plane, or else level with it. They are drawn
    /// flat, as the quadtree that the plane cuts from the octree.
    Plane,
    /// Those that the selected route flies through.
    Route,
    Everything,
}

/// A reach in one octree's voxel space.
pub(super) enum Scope {
    Radius(f64),
    Layer(u8),
    Plane { axis: usize, position: f64 },
    Route(Vec<DVec3>),
    Everything,
}

impl Scope {
    /// `None` if no others are to be shown.
    pub fn new(
        switches: &Switches,
        focus: &Focus,
        lens: &Lens,
        subject: Option<&NodeReport>,
    ) -> Option<Self> {
        let grid = &lens.grid;
        Some(match switches.reach {
            Reach::Node => return None,
            Reach::Radius(metres) => Self::Radius(metres / grid.voxel_size()),
            Reach::Layer => Self::Layer(subject?.node.link.layer()),
            Reach::Plane => {
                let (section, slice) = (focus.section, switches.slice);
                // What lies in the section plane itself is cut away with the rest.
                let kept =
                    section.position - section.normal()[section.axis] * grid.voxel_size() / 4.0;
                let plane = match () {
                    _ if slice.enabled => slice,
                    _ if section.enabled => Slice { axis: section.axis, position: kept, ..slice },
                    _ => Slice { axis: 1, position: subject?.node.center.y, ..slice },
                };
                let (axis, position) = plane.in_grid(grid);
                Self::Plane { axis, position }
            }
            Reach::Route => Self::Route(focus.route.iter().map(|&it| grid.to_local(it)).collect()),
            Reach::Everything => Self::Everything,
        })
    }

    /// Whether a box, `distance` from the subject, is in reach or may hold a node that is.
    pub fn takes(&self, bounds: &Aabb, distance: f64) -> bool {
        match self {
            Self::Radius(radius) => distance <= *radius,
            Self::Plane { axis, position } => {
                (bounds.min[*axis]..bounds.max[*axis]).contains(position)
            }
            Self::Route(points) => points.array_windows().any(|&[from, to]| {
                Ray { origin: from, direction: to - from }.enters(bounds, 1.0).is_some()
            }),
            Self::Layer(_) | Self::Everything => true,
        }
    }

    /// Whether its nodes lie side by side in the picture, and not one behind another.
    pub fn is_thin(&self) -> bool {
        matches!(self, Self::Plane { .. } | Self::Route(_))
    }

    /// Presses a point onto the plane, if this is one.
    pub fn flattened(&self, mut point: DVec3) -> DVec3 {
        if let Self::Plane { axis, position } = *self {
            point[axis] = position;
        }
        point
    }
}
