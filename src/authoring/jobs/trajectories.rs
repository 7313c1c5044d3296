//! Flies each route that has a path, as its answer and its agent change.

use std::collections::BTreeMap;
use std::sync::Arc;

use voxwing_runtime::Manifest;

use super::worker::{Wake, Worker, fault};
use super::{Bake, RouteJob};
use crate::analysis::routes::Answer;
use crate::document::{Document, Revision, RouteId};
use crate::flight::Trajectory;

/// An answer, and how its agent flies it.
#[derive(Clone)]
pub struct Flown {
    pub answer: Arc<Answer>,
    pub trajectory: Arc<Trajectory>,
}

type Order = (RouteId, Arc<Answer>);
type Request = (Arc<Bake>, Manifest, Vec<Order>);

pub struct TrajectoryJob {
    worker: Worker<Request, Vec<(RouteId, Flown)>>,
    flown: BTreeMap<RouteId, Flown>,
    /// The revisions of the answers and of the document that were last looked at.
    seen: (u64, Revision),
    /// The limits and the movers that they were flown with.
    manifest: Manifest,
    unreported: Option<String>,
}

impl TrajectoryJob {
    pub fn new(wake: Wake) -> Self {
        let worker = Worker::spawn("trajectories", wake, work);
        let (flown, seen, manifest, unreported) = Default::default();
        Self { worker, flown, seen, manifest, unreported }
    }

    /// Collects finished work and starts the next. Call it once a frame; it never waits.
    pub fn update(&mut self, document: &Document, bake: &Arc<Bake>, routes: &RouteJob) {
        match self.worker.poll() {
            Some(Ok(flown)) => self.flown.extend(flown),
            Some(Err(cause)) => self.unreported = Some(fault("Flying the routes", &cause)),
            None => {}
        }
        let now = (routes.revision(), document.revision());
        if self.worker.is_busy() || std::mem::replace(&mut self.seen, now) == now {
            return;
        }
        let with_path = |id| routes.answer(id).filter(|answer| answer.flight().is_some());
        self.flown.retain(|&id, _| document.get(id).and(with_path(id)).is_some());
        if document.routes().is_empty() {
            return;
        }
        let mut manifest = bake.manifest(document);
        (manifest.routes, manifest.squads, manifest.player) = Default::default();
        let is_alike = std::mem::replace(&mut self.manifest, manifest) == self.manifest;
        let orders = document.routes().ids().filter_map(|id| {
            let answer = with_path(id)?;
            let is_flown = self.flown.get(&id).is_some_and(|it| Arc::ptr_eq(&it.answer, answer));
            (!is_flown || !is_alike).then(|| (id, Arc::clone(answer)))
        });
        let orders: Vec<_> = orders.collect();
        if !orders.is_empty() {
            self.worker.submit((Arc::clone(bake), self.manifest.clone(), orders));
        }
    }

    /// The newest flight of a route, which may be of the answer before last.
    pub fn of(&self, id: RouteId) -> Option<&Flown> {
        self.flown.get(&id)
    }

    pub fn is_busy(&self) -> bool {
        self.worker.is_busy()
    }

    pub fn take_error(&mut self) -> Option<String> {
        self.unreported.take()
    }
}

fn work(_: &mut (), (bake, manifest, orders): Request) -> Vec<(RouteId, Flown)> {
    let mut navigation = bake.navigation.clone();
    navigation.set_manifest(manifest);
    let fly = |(id, answer): Order| {
        let trajectory = Arc::new(Trajectory::of(&navigation, &answer)?);
        Some((id, Flown { answer, trajectory }))
    };
    orders.into_iter().filter_map(fly).collect()
}
