//! Lays a route's search open, and again whenever the route or the bake changes.

use std::sync::Arc;

use voxwing_runtime::Searcher;

use super::Bake;
use super::worker::{Wake, Worker, fault};
use crate::analysis::routes::Question;
use crate::flight::Replays;

/// A route, and whether the search by links is wanted at any cost.
type Order = (Question, bool);

pub struct ReplayJob {
    worker: Worker<(Arc<Bake>, Order), Replays>,
    asked: Option<(Arc<Bake>, Order)>,
    found: Option<Arc<Replays>>,
    unreported: Option<String>,
}

impl ReplayJob {
    pub fn new(wake: Wake) -> Self {
        let work = |searcher: &mut Searcher, (bake, order): (Arc<Bake>, Order)| {
            Replays::new(searcher, &bake.navigation, &order)
        };
        let worker = Worker::spawn("replays", wake, work);
        Self { worker, asked: None, found: None, unreported: None }
    }

    /// Call it once a frame. The last result stays until the next comes, or until none is wanted.
    pub fn update(&mut self, wanted: Option<(&Arc<Bake>, &Order)>) {
        match self.worker.poll() {
            Some(Ok(found)) if self.asked.is_some() => self.found = Some(Arc::new(found)),
            Some(Err(cause)) => self.unreported = Some(fault("The search's replay", &cause)),
            _ => {}
        }
        let Some((bake, order)) = wanted else {
            (self.asked, self.found) = (None, None);
            return;
        };
        let is_same = |asked: &(_, Order)| Arc::ptr_eq(&asked.0, bake) && asked.1 == *order;
        if !self.asked.as_ref().is_some_and(is_same) && !self.worker.is_busy() {
            self.asked = Some((Arc::clone(bake), order.clone()));
            self.worker.submit((Arc::clone(bake), order.clone()));
        }
    }

    pub fn found(&self) -> Option<&Arc<Replays>> {
        self.found.as_ref()
    }

    pub fn take_error(&mut self) -> Option<String> {
        self.unreported.take()
    }
}
