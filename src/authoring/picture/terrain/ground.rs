//! The terrains of a scene: which objects they are, and batches for the patches that they were given.
//!
//! Patches are in the heightfield's own space, so moving or resizing terrain shows at once, and
//! only its detail follows later.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use glam::DVec3;
use voxwing_runtime::geometry::{Frustum, Shape};

use super::{Patch, Patches, Terrain};
use crate::document::{Document, ObjectId};
use crate::picture::batch::appearance;
use crate::picture::{Batch, Color, Look};

#[derive(Default)]
pub struct Grounds {
    by_object: BTreeMap<ObjectId, Ground>,
    /// The same `Arc` for as long as none of them changes.
    pub terrains: Arc<[Terrain]>,
}

struct Ground {
    terrain: Terrain,
    color: Color,
    look: Look,
    patches: Vec<(Patch, Arc<Batch>)>,
}

impl Grounds {
    /// Reads an object again. Returns whether it is terrain, and so is drawn from here.
    pub fn replace(&mut self, document: &Document, id: ObjectId) -> bool {
        let (old, new) = (self.by_object.remove(&id), Ground::of(document, id));
        let (was_terrain, is_terrain) = (old.is_some(), new.is_some());
        if let Some(mut new) = new {
            if let Some(old) = old.filter(|old| new.shows(&old.terrain)) {
                new.set_patches(old.patches.into_iter().map(|(patch, _)| patch));
            }
            self.by_object.insert(id, new);
        }
        if was_terrain || is_terrain {
            self.terrains = self.by_object.values().map(|it| it.terrain.clone()).collect();
        }
        is_terrain
    }

    pub fn set_patches(&mut self, all: Patches) {
        for (terrain, patches) in all {
            if let Some(ground) =
                self.by_object.get_mut(&terrain.id).filter(|it| it.shows(&terrain))
            {
                ground.set_patches(patches);
            }
        }
    }

    /// Those that may be in a frustum, or with none, all.
    pub fn batches<'a>(&'a self, within: Option<&'a Frustum>) -> impl Iterator<Item = Arc<Batch>> {
        self.by_object.values().flat_map(move |Ground { terrain, patches, .. }| {
            let may_show = move |patch: &Patch| {
                within
                    .is_none_or(|it| it.may_overlap(&patch.bounds.transformed(&terrain.transform)))
            };
            patches.iter().filter(move |(patch, _)| may_show(patch)).map(|(_, it)| Arc::clone(it))
        })
    }

    pub fn altitude(&self, point: DVec3) -> f64 {
        self.terrains.iter().filter_map(|it| it.altitude(point)).fold(f64::INFINITY, f64::min)
    }
}

impl Ground {
    fn of(document: &Document, id: ObjectId) -> Option<Self> {
        let collider = document.collider(id)?;
        let Shape::Heightfield(field) = &collider.shape else { return None };
        let (color, look) = appearance(document, id)?;
        let terrain =
            Terrain { id, field: Arc::clone(field), transform: collider.transform.affine() };
        Some(Self { terrain, color, look, patches: Vec::new() })
    }

    fn shows(&self, terrain: &Terrain) -> bool {
        Arc::ptr_eq(&self.terrain.field, &terrain.field)
    }

    /// A patch that stays keeps its batch, and with it its place on the graphics card.
    fn set_patches(&mut self, patches: impl IntoIterator<Item = Patch>) {
        let old = self.patches.drain(..).map(|(patch, batch)| (Arc::as_ptr(&patch.surface), batch));
        let mut old: HashMap<_, _> = old.collect();
        let with_batch = |patch: Patch| {
            let batch = old.remove(&Arc::as_ptr(&patch.surface)).unwrap_or_else(|| {
                let (surface, transform) = (Arc::clone(&patch.surface), &self.terrain.transform);
                let origin = transform.transform_point3(surface.origin);
                let mut batch =
                    Batch { surface, origin, rows: Default::default(), look: self.look };
                batch.push(transform, self.color);
                Arc::new(batch)
            });
            (patch, batch)
        };
        self.patches = patches.into_iter().map(with_batch).collect();
    }
}
