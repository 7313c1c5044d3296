//! Levels of detail: simpler stand-ins for a mesh that is small in the picture.

use std::collections::HashMap;
use std::sync::Arc;

use meshopt::SimplifyOptions;
use voxwing_runtime::geometry::{Shape, TriangleMesh};

use super::Surface;

/// For each level after the first, how far it may stray from the mesh, as a share of its size.
const ERRORS: [f64; 3] = [0.01, 0.04, 0.2];
/// How far a stand-in may stray, as a share of the picture's height: a pixel or two.
const TOLERANCE: f64 = 0.0015;
/// A mesh that keeps more triangles than this at the last level, as leaves do, becomes its box.
const MOST_AT_LAST_LEVEL: usize = 48;

/// 0 is the mesh itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Level(usize);

impl Level {
    pub const FULL: Self = Self(0);
    pub const LAST: Self = Self(ERRORS.len());

    /// For a mesh that spans this share of the picture's height.
    pub fn at(share: f64) -> Self {
        Self(ERRORS.iter().take_while(|&error| error * share <= TOLERANCE).count())
    }
}

/// A mesh's surface at each level.
pub(super) struct Details(Vec<Arc<Surface>>);

impl Details {
    /// A mesh that is not repeated is the ground or a building: dear to simplify, for little gain.
    pub fn new(mesh: &Arc<TriangleMesh>, is_repeated: bool) -> Self {
        let full = Surface::of(&Shape::Mesh(mesh.clone()));
        let levels = (1..=Level::LAST.0).filter(|_| is_repeated);
        let stand_ins = levels.map(|level| stand_in(mesh, Level(level)).without_creases());
        Self([full].into_iter().chain(stand_ins).map(Arc::new).collect())
    }

    pub fn is_full_only(&self) -> bool {
        self.0.len() == 1
    }

    pub fn surface(&self, level: Level) -> &Arc<Surface> {
        &self.0[level.0]
    }
}

fn stand_in(mesh: &TriangleMesh, level: Level) -> Surface {
    let most = if level == Level::LAST { MOST_AT_LAST_LEVEL } else { usize::MAX };
    let simpler = simplified(mesh, ERRORS[level.0 - 1]);
    match simpler.filter(|mesh| (1..=most).contains(&mesh.indices().len())) {
        Some(mesh) => Surface::of(&Shape::Mesh(Arc::new(mesh))),
        None => {
            let around = Surface::of(&Shape::Box { size: mesh.bounds().size() });
            Surface { origin: mesh.bounds().center(), ..around }
        }
    }
}

/// Collapses edges for as long as the surface strays by less than `error` (Garland and Heckbert).
fn simplified(mesh: &TriangleMesh, error: f64) -> Option<TriangleMesh> {
    /// Fewer would be no shape at all.
    const FEWEST_TRIANGLES: usize = 12;
    let center = mesh.bounds().center();
    let points: Vec<[f32; 3]> =
        mesh.vertices().iter().map(|&it| (it - center).as_vec3().into()).collect();
    // Files repeat a vertex along each seam, which the simplifier would take care to keep.
    let mut first_at = HashMap::new();
    let mut weld =
        |index: u32| *first_at.entry(points[index as usize].map(f32::to_bits)).or_insert(index);
    let indices: Vec<u32> =
        mesh.indices().as_flattened().iter().map(|&index| weld(index)).collect();
    let (target, options) = (indices.len().min(3 * FEWEST_TRIANGLES), SimplifyOptions::Sparse);
    let kept = meshopt::simplify_decoder(&indices, &points, target, error as f32, options, None);
    TriangleMesh::new(mesh.vertices().to_vec(), kept.as_chunks().0.to_vec()).ok()
}
