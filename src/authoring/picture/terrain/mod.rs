//! Terrain at the detail that the eye can see.
//!
//! A heightfield is drawn as *patches* of 32 × 32 squares, which form a quadtree: a patch of level
//! 0 uses every sample, and one of level `n` every 2ⁿ-th, so it covers four of the level below. Each
//! knows its *error*, the most by which it lies off the true surface. Starting from the root, the
//! patch whose error looks largest from the eye gives way to its quarters, until none would show.
//! Where two levels meet, a *skirt* that hangs from each patch's rim hides the crack. The method is
//! Thatcher Ulrich's "chunked level of detail" (SIGGRAPH 2002).

mod ground;
mod quadtree;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use glam::{DAffine3, DVec3, Vec3Swizzles};
use voxwing_runtime::geometry::{Aabb, Heightfield};

use super::{Camera, Surface};
use crate::document::ObjectId;
pub(super) use ground::Grounds;
use quadtree::Quadtree;

/// A heightfield in its place.
#[derive(Clone)]
pub struct Terrain {
    pub id: ObjectId,
    pub field: Arc<Heightfield>,
    pub transform: DAffine3,
}

/// A square part of a heightfield, in the field's own space.
#[derive(Clone)]
pub struct Patch {
    pub surface: Arc<Surface>,
    pub bounds: Aabb,
}

/// For each terrain, patches that cover it once.
pub type Patches = Vec<(Terrain, Vec<Patch>)>;

/// Chooses and builds patches, and keeps those of the last choice.
#[derive(Default)]
pub struct TerrainBuilder {
    trees: Vec<Quadtree>,
}

impl TerrainBuilder {
    /// The choice hangs on where the camera is and not on where it looks, so turning builds
    /// nothing, and hills behind the eye keep their shadows. The first call for a field reads all
    /// its samples.
    pub fn build(&mut self, terrains: Vec<Terrain>, camera: &Camera) -> Patches {
        self.trees.retain(|tree| terrains.iter().any(|it| Arc::ptr_eq(&it.field, &tree.field)));
        let with_patches = |terrain: Terrain| {
            let known = self.trees.iter().position(|it| Arc::ptr_eq(&it.field, &terrain.field));
            let index = known.unwrap_or(self.trees.len());
            self.trees.extend(known.is_none().then(|| Quadtree::new(&terrain.field)));
            let tree = &mut self.trees[index];
            let chosen = tree.choose(&terrain.transform, camera);
            (terrain, chosen.into_iter().map(|node| tree.patch(node)).collect())
        };
        let patches = terrains.into_iter().map(with_patches).collect();
        self.trees.iter_mut().for_each(Quadtree::forget_unused);
        patches
    }
}

impl Terrain {
    /// How far a point is from the ground straight below or above it; `None` beyond the edges.
    fn altitude(&self, point: DVec3) -> Option<f64> {
        let local = self.transform.inverse().transform_point3(point);
        let ground = local.with_y(self.field.height_at(local.xz())?);
        Some(self.transform.transform_point3(ground).distance(point))
    }
}
