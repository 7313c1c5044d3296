//! The flight preview's long work: a swarm's paths, and a route's search laid open.

use std::sync::Arc;

use voxwing_runtime::{Navigation, Searcher};

use super::Bake;
use super::worker::{Wake, Worker, fault};
use crate::analysis::routes::Question;
use crate::flight::{Release, Replays, Swarm};

pub type SwarmJob = SearchJob<Release, Swarm>;
pub type ReplayJob = SearchJob<(Question, bool), Replays>;

type Search<Order, Found> = fn(&mut Searcher, &Navigation, &Order) -> Found;
type Request<Order, Found> = (Search<Order, Found>, Arc<Bake>, Order);

/// Keeps the result of a search in step with its order and with the bake.
pub struct SearchJob<Order, Found> {
    worker: Worker<Request<Order, Found>, Found>,
    search: Search<Order, Found>,
    asked: Option<(Arc<Bake>, Order)>,
    found: Option<Arc<Found>>,
    unreported: Option<String>,
}

impl<Order: Clone + PartialEq + Send + 'static, Found: Send + 'static> SearchJob<Order, Found> {
    pub fn new(wake: Wake, search: Search<Order, Found>) -> Self {
        let work = |searcher: &mut Searcher, request: Request<Order, Found>| {
            let (search, bake, order) = request;
            search(searcher, &bake.navigation, &order)
        };
        let worker = Worker::spawn("flights", wake, work);
        Self { worker, search, asked: None, found: None, unreported: None }
    }

    /// Call it once a frame. The last result stays until the next comes, or until none is wanted.
    pub fn update(&mut self, wanted: Option<(&Arc<Bake>, &Order)>) {
        match self.worker.poll() {
            Some(Ok(found)) if self.asked.is_some() => self.found = Some(Arc::new(found)),
            Some(Err(cause)) => self.unreported = Some(fault("The flight preview", &cause)),
            _ => {}
        }
        let Some((bake, order)) = wanted else {
            (self.asked, self.found) = (None, None);
            return;
        };
        let is_same = |asked: &(_, Order)| Arc::ptr_eq(&asked.0, bake) && asked.1 == *order;
        if !self.asked.as_ref().is_some_and(is_same) && !self.worker.is_busy() {
            self.asked = Some((Arc::clone(bake), order.clone()));
            self.worker.submit((self.search, Arc::clone(bake), order.clone()));
        }
    }

    pub fn found(&self) -> Option<&Arc<Found>> {
        self.found.as_ref()
    }

    pub fn take_error(&mut self) -> Option<String> {
        self.unreported.take()
    }
}
