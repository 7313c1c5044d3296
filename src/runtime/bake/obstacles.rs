//! The obstacles of a level, and where they have changed since the last bake.

use std::collections::{BTreeSet, HashMap};

use crate::geometry::{Aabb, Collider, Ray, RayHit, Shape};
use crate::svo::{Chunk, Grid, VoxelBox};
use crate::tree::{AabbTree, Proxy};

/// Past this many changed places, they are merged into one: a bake of it all is then as quick.
const MOST_CHANGES: usize = 1024;
/// How far below a heightfield the ground is solid, in metres: as far as a volume can reach.
const GROUND_DEPTH: f64 = 1e9;

/// Something that agents must keep away from.
#[derive(Clone, Debug, PartialEq)]
pub struct Obstacle {
    /// Its shape and place.
    pub collider: Collider,
    /// Whether a closed mesh is blocked inside too. An open mesh is always a shell, and every
    /// other shape is always solid.
    pub solid: bool,
}

impl Obstacle {
    /// Whether it may have a blocked inside within a box of the world.
    pub(super) fn may_fill(&self, region: &Aabb) -> bool {
        match &self.collider.shape {
            Shape::Mesh(mesh) => self.solid && mesh.is_closed(),
            Shape::Compound(compound) => {
                let (region, mut found) =
                    (region.transformed(&self.collider.transform.inverse_affine()), false);
                compound.for_each_in(&region, |it| {
                    found |= (self.solid || it.solid) && it.mesh.is_closed()
                });
                found
            }
            _ => true,
        }
    }

    /// A box around all that it blocks.
    fn bounds(&self) -> Aabb {
        let Shape::Heightfield(field) = &self.collider.shape else { return self.collider.bounds() };
        let Aabb { min, max } = field.bounds();
        Aabb::new(min.with_y(min.y - GROUND_DEPTH), max)
            .transformed(&self.collider.transform.affine())
    }
}

#[derive(Default)]
pub(super) struct Obstacles {
    by_id: HashMap<u32, (Obstacle, Proxy)>,
    tree: AabbTree,
    /// Those that have no finite bounds, and so no place in the tree.
    pub refused: BTreeSet<u32>,
    /// Where obstacles have come or gone.
    pub changes: Vec<Aabb>,
}

impl Obstacles {
    pub fn set(&mut self, id: u32, obstacle: Obstacle) {
        if self.by_id.get(&id).is_some_and(|(old, _)| *old == obstacle) {
            return;
        }
        self.remove(id);
        let bounds = obstacle.bounds();
        if !obstacle.collider.transform.affine().is_finite()
            || !(bounds.is_empty() || bounds.size().is_finite())
        {
            self.refused.insert(id);
        } else if !bounds.is_empty() {
            self.note_change(bounds);
            self.by_id.insert(id, (obstacle, self.tree.insert(bounds, id)));
        }
    }

    pub fn remove(&mut self, id: u32) {
        self.refused.remove(&id);
        if let Some((obstacle, proxy)) = self.by_id.remove(&id) {
            self.tree.remove(proxy);
            self.note_change(obstacle.bounds());
        }
    }

    fn note_change(&mut self, bounds: Aabb) {
        if self.changes.len() == MOST_CHANGES {
            self.changes =
                vec![self.changes.iter().fold(Aabb::EMPTY, |all, change| all.union(change))];
        }
        self.changes.push(bounds);
    }

    /// The changes, each grown to the whole chunks that it can affect.
    pub fn stale_chunks(&self, grid: &Grid, radius: f64) -> Vec<VoxelBox> {
        let reach = radius / grid.voxel_size() + 2.0;
        let touched = |change| {
            VoxelBox::touched_by(&grid.local_bounds(change).grown(reach), grid.dimensions())
        };
        let last = Chunk::SIDE - 1;
        let whole = |part: VoxelBox| VoxelBox {
            min: part.min & !last,
            max: ((part.max + last) & !last).min(grid.dimensions()),
        };
        self.changes.iter().filter_map(touched).map(whole).collect()
    }

    /// Visits the obstacles whose boxes overlap a region, for as long as `visit` returns true.
    pub fn for_each_in<'a>(&'a self, region: &Aabb, mut visit: impl FnMut(&'a Obstacle) -> bool) {
        let mut goes_on = true;
        self.tree.traverse(|node| {
            let leaf = node.leaf().filter(|(_, bounds)| goes_on && bounds.overlaps(region));
            goes_on &= leaf.is_none_or(|(id, _)| visit(&self.by_id[&id].0));
            goes_on && node.bounds().overlaps(region)
        });
    }

    /// The nearest hit. A front wins over a back in the same place, as on a two-sided wall, so the
    /// answer does not depend on the order in which the tree was built.
    pub fn raycast(&self, ray: &Ray) -> Option<RayHit> {
        const SAME_PLACE: f64 = 1.0 + 1e-9;
        let (mut front, mut back) = (None::<RayHit>, None::<RayHit>);
        let mut limit = f64::INFINITY;
        self.tree.query_ray(ray, limit, |id| {
            let collider = &self.by_id[&id].0.collider;
            let mut hit = collider.raycast(ray, limit, |_| true)?;
            limit = limit.min(hit.distance * SAME_PLACE);
            if hit.back_face {
                hit = collider.raycast(ray, limit, |hit| !hit.back_face).unwrap_or(hit);
            }
            let best = if hit.back_face { &mut back } else { &mut front };
            *best = best.filter(|best| best.distance <= hit.distance).or(Some(hit));
            Some(limit)
        });
        front.filter(|hit| hit.distance <= limit).or(back)
    }
}
