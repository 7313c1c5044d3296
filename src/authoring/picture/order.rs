//! What is too slow to build in a frame, on its way to a worker and back.

use std::collections::HashMap;
use std::sync::Arc;

use voxwing_runtime::geometry::Compound;

use super::batch::OrderedModels;
use super::forest::{Layout, forest_in};
use crate::document::{Document, ObjectId};

/// The surfaces that some objects wait for, to be built on a worker.
pub struct SurfaceOrder {
    pub(super) objects: Vec<ObjectId>,
    pub(super) models: OrderedModels,
    forests: HashMap<usize, Arc<Compound>>,
    pub(super) layouts: Vec<Arc<Layout>>,
}

impl SurfaceOrder {
    pub(super) fn new(document: &Document, objects: Vec<ObjectId>) -> Self {
        let shapes = objects.iter().filter_map(|&id| Some(&document.collider(id)?.shape));
        let models = OrderedModels::new(shapes.clone().filter(|it| forest_in(it).is_none()));
        let forests = shapes.filter_map(forest_in).map(|it| (Arc::as_ptr(it).addr(), it.clone()));
        Self { forests: forests.collect(), objects, models, layouts: Vec::new() }
    }

    pub fn build(mut self) -> Self {
        self.models.build();
        self.layouts = self.forests.values().map(|it| Arc::new(Layout::new(it))).collect();
        self
    }
}
