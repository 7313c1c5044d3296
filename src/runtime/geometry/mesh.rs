//! A triangle mesh, with its own tree for finding triangles.

use std::fmt;
use std::sync::OnceLock;

use glam::DVec3;

use super::closure::Closure;
use super::{Aabb, GeometryError, Ray, RayHit, Triangle, require_finite};
use crate::tree::AabbTree;

/// Triangles that share a list of vertices. They need not be connected or enclose anything.
#[derive(Clone)]
pub struct TriangleMesh {
    vertices: Vec<DVec3>,
    indices: Vec<[u32; 3]>,
    bounds: Aabb,
    tree: OnceLock<AabbTree>,
    closure: OnceLock<Option<Closure>>,
}

impl TriangleMesh {
    /// A mesh of the given triangles, each three indices into `vertices`.
    ///
    /// # Errors
    /// If a vertex is not finite or an index is out of range.
    pub fn new(vertices: Vec<DVec3>, indices: Vec<[u32; 3]>) -> Result<Self, GeometryError> {
        require_finite(&vertices)?;
        let count = vertices.len();
        match indices.as_flattened().iter().find(|&&index| index as usize >= count) {
            Some(&index) => Err(GeometryError::NoSuchVertex { index, count }),
            None => Ok(Self::from_valid(vertices, indices)),
        }
    }

    pub(super) fn from_valid(vertices: Vec<DVec3>, indices: Vec<[u32; 3]>) -> Self {
        let used = indices.as_flattened().iter().map(|&index| vertices[index as usize]);
        Self {
            bounds: Aabb::from_points(used),
            vertices,
            indices,
            tree: OnceLock::new(),
            closure: OnceLock::new(),
        }
    }

    /// The vertices, as given.
    pub fn vertices(&self) -> &[DVec3] {
        &self.vertices
    }

    /// Three vertex indices for each triangle.
    pub fn indices(&self) -> &[[u32; 3]] {
        &self.indices
    }

    /// One triangle.
    ///
    /// # Panics
    /// If there is no triangle of that index.
    #[inline]
    pub fn triangle(&self, index: u32) -> Triangle {
        let ([a, b, c], vertex) =
            (self.indices[index as usize], |at: u32| self.vertices[at as usize]);
        Triangle([vertex(a), vertex(b), vertex(c)])
    }

    /// Every triangle, in order.
    pub fn triangles(&self) -> impl ExactSizeIterator<Item = Triangle> + Clone + '_ {
        (0..self.indices.len() as u32).map(|index| self.triangle(index))
    }

    /// The least box around the triangles. Vertices that none uses do not count.
    pub fn bounds(&self) -> Aabb {
        self.bounds
    }

    /// The area of all triangles, in square metres.
    pub fn area(&self) -> f64 {
        self.triangles().map(|triangle| triangle.area()).sum()
    }

    /// Whether the mesh has an inside: every edge borders an even number of triangles. Vertices at
    /// the same position count as one, as exporters split them along seams.
    pub fn is_closed(&self) -> bool {
        self.closure().is_some()
    }

    fn closure(&self) -> Option<&Closure> {
        self.closure.get_or_init(|| Closure::of(self)).as_ref()
    }

    /// The tree of the triangles' boxes, with triangle indices as ids. The first call builds it.
    pub fn tree(&self) -> &AabbTree {
        self.tree.get_or_init(|| {
            let mut tree = AabbTree::with_margin(0.0);
            tree.insert_many(self.triangles().map(|triangle| triangle.bounds()).zip(0..));
            tree
        })
    }

    /// Visits triangles. `enter` is shown a box around each group of them, large groups first, and
    /// those that it turns down are skipped.
    pub(crate) fn for_each_triangle(
        &self,
        mut enter: impl FnMut(&Aabb) -> bool,
        mut visit: impl FnMut(Triangle),
    ) {
        /// A mesh with no more triangles is not worth a tree.
        const FEW: usize = 32;
        if self.indices.len() <= FEW {
            return self.triangles().for_each(visit);
        }
        self.tree().traverse(|node| {
            let Some((index, _)) = node.leaf() else { return enter(&node.bounds()) };
            visit(self.triangle(index));
            false
        });
    }

    /// The nearest hit within `max_distance` that `accept` takes, on either side of a triangle.
    pub(crate) fn raycast(
        &self,
        ray: &Ray,
        max_distance: f64,
        mut accept: impl FnMut(&RayHit) -> bool,
    ) -> Option<RayHit> {
        let mut nearest: Option<RayHit> = None;
        self.tree().query_ray(ray, max_distance, |index| {
            let reach = nearest.map_or(max_distance, |hit| hit.distance);
            let hit = self.triangle(index).raycast(ray, reach, index)?;
            accept(&hit).then(|| nearest.insert(hit).distance)
        });
        nearest
    }

    /// Whether a point is inside the mesh, which should be [closed](Self::is_closed). It may face in,
    /// out or both ways. Where its triangles agree on that, pieces may overlap, as a map's brushes
    /// do. A point on the surface may count either way.
    pub fn contains(&self, point: DVec3) -> bool {
        self.closure().unwrap_or(&Closure::default()).contains(self, point)
    }
}

impl fmt::Debug for TriangleMesh {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        (formatter.debug_struct("TriangleMesh"))
            .field("triangles", &self.indices.len())
            .field("bounds", &self.bounds)
            .finish_non_exhaustive()
    }
}
