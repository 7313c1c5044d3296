//! Many colliders in one tree.

use std::collections::HashMap;

use glam::DVec3;

use super::{AabbTree, Contact, Proxy, TOUCH, contact};
use crate::geometry::{Aabb, Collider, Frustum, Ray, RayHit};
use crate::tree::{NodeId, NodeView};

/// Colliders under ids of the caller's choosing, with a tree of their boxes kept in step.
#[derive(Clone, Debug, Default)]
pub struct World {
    tree: AabbTree,
    bodies: HashMap<u32, Body>,
}

#[derive(Clone, Debug)]
struct Body {
    collider: Collider,
    proxy: Proxy,
}

impl World {
    /// An empty world.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a collider, or replaces the one with that id.
    pub fn set(&mut self, id: u32, collider: Collider) {
        self.set_moving(id, collider, DVec3::ZERO);
    }

    /// As [`set`](Self::set), for a collider that is expected to move by `displacement` in each of
    /// the next steps. The tree leaves it room in that direction.
    pub fn set_moving(&mut self, id: u32, collider: Collider, displacement: DVec3) {
        let bounds = padded_bounds(&collider);
        if let Some(body) = self.bodies.get_mut(&id) {
            self.tree.update(body.proxy, bounds, displacement);
            body.collider = collider;
        } else {
            let proxy = self.tree.insert(bounds, id);
            self.bodies.insert(id, Body { collider, proxy });
        }
    }

    /// Takes a collider out.
    pub fn remove(&mut self, id: u32) -> Option<Collider> {
        let body = self.bodies.remove(&id)?;
        self.tree.remove(body.proxy);
        Some(body.collider)
    }

    /// The collider with that id.
    pub fn get(&self, id: u32) -> Option<&Collider> {
        self.bodies.get(&id).map(|body| &body.collider)
    }

    /// Every collider with its id, in no particular order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (u32, &Collider)> {
        self.bodies.iter().map(|(&id, body)| (id, &body.collider))
    }

    /// The number of colliders.
    pub fn len(&self) -> usize {
        self.bodies.len()
    }

    /// Whether there are no colliders.
    pub fn is_empty(&self) -> bool {
        self.bodies.is_empty()
    }

    /// The tree of the colliders' boxes, under the same ids.
    pub fn tree(&self) -> &AabbTree {
        &self.tree
    }

    /// The nearest hit that `accept` takes, with the id of its collider. It is offered back faces too.
    pub fn raycast(
        &self,
        ray: &Ray,
        mut accept: impl FnMut(u32, &RayHit) -> bool,
    ) -> Option<(u32, RayHit)> {
        let mut nearest: Option<(u32, RayHit)> = None;
        self.tree.query_ray(ray, f64::INFINITY, |id| {
            let reach = nearest.map_or(f64::INFINITY, |(_, hit)| hit.distance);
            let hit = self.get(id)?.raycast(ray, reach, |hit| accept(id, hit))?;
            nearest = Some((id, hit));
            Some(hit.distance)
        });
        nearest
    }

    /// Every contact as `(a, b, contact)`, with `a < b`, sorted by `a` and then `b`.
    pub fn contacts(&self) -> Vec<(u32, u32, Contact)> {
        let mut pairs = Vec::new();
        self.tree.for_each_pair(|a, b| pairs.push((a.min(b), a.max(b))));
        pairs.sort_unstable();
        let test = |(a, b)| Some((a, b, contact(self.get(a)?, self.get(b)?)?));
        pairs.into_iter().filter_map(test).collect()
    }

    /// Visits every other collider whose box overlaps this one's: those that it might touch.
    pub fn for_each_neighbour(&self, id: u32, mut visit: impl FnMut(u32)) {
        if let Some(collider) = self.get(id) {
            self.tree.query_box(&padded_bounds(collider), |other| {
                if other != id {
                    visit(other);
                }
            });
        }
    }

    /// Visits the id of every collider whose box may be in the frustum.
    pub fn in_frustum(&self, frustum: &Frustum, visit: impl FnMut(u32)) {
        self.tree.query_frustum(frustum, visit);
    }
}

/// Finds the nodes of a [`World`] again after it has changed.
pub trait InspectWorld {
    /// A node of its tree, if it is still there.
    fn node(&self, id: NodeId) -> Option<NodeView<'_>>;
}

impl InspectWorld for World {
    fn node(&self, id: NodeId) -> Option<NodeView<'_>> {
        match id {
            NodeId::Leaf(id) => self.tree.view_of_leaf(self.bodies.get(&id)?.proxy),
            NodeId::Branch(number) => self.tree.view_of_branch(number),
        }
    }
}

impl FromIterator<(u32, Collider)> for World {
    /// Builds the tree in one go, which is quicker than one by one and gives a better tree. Of
    /// colliders with the same id, the last stays.
    fn from_iter<I: IntoIterator<Item = (u32, Collider)>>(colliders: I) -> Self {
        let mut colliders: Vec<_> = colliders.into_iter().collect();
        colliders.reverse();
        colliders.sort_by_key(|(id, _)| *id);
        colliders.dedup_by_key(|(id, _)| *id);
        let mut tree = AabbTree::new();
        let proxies =
            tree.insert_many(colliders.iter().map(|(id, collider)| (padded_bounds(collider), *id)));
        let bodies = (colliders.into_iter().zip(proxies))
            .map(|((id, collider), proxy)| (id, Body { collider, proxy }))
            .collect();
        Self { tree, bodies }
    }
}

/// Shapes that touch have boxes that rounding may have parted.
fn padded_bounds(collider: &Collider) -> Aabb {
    collider.bounds().grown(TOUCH)
}
