//! Traces leaks on request, and watches for routes that leave the interior.

use std::collections::BTreeMap;
use std::sync::Arc;

use voxwing_runtime::{Baker, Progress};

use super::inputs::{Differences, Inputs, inform};
use super::worker::{Wake, Worker, fault};
use super::{Bake, RouteJob};
use crate::analysis::leaks::{Leak, Search, Trace, excursion, finest_voxel};
use crate::analysis::routes::Answer;
use crate::baking::missing_obstacle;
use crate::document::{Document, RouteId};

enum Task {
    Trace(Search),
    /// With the side of a voxel.
    Routes(Vec<(RouteId, Arc<Answer>)>, f64),
}

enum Reply {
    Trace(Result<Trace, String>),
    Routes(BTreeMap<RouteId, Leak>),
}

pub struct LeakJob {
    worker: Worker<(Differences, Task), Reply>,
    inputs: Inputs,
    wanted: Option<Search>,
    is_tracing: bool,
    trace: Option<Arc<Result<Trace, String>>>,
    /// The revision of the answers that were last looked at.
    answers: u64,
    exits: BTreeMap<RouteId, Leak>,
}

impl LeakJob {
    pub fn new(wake: Wake) -> Self {
        Self {
            worker: Worker::spawn("leaks", wake, work),
            inputs: Inputs::default(),
            wanted: None,
            is_tracing: false,
            trace: None,
            answers: 0,
            exits: BTreeMap::new(),
        }
    }

    /// Has the next [`Self::update`] start a trace, in place of the last.
    pub fn ask(&mut self, document: &Document, search: Search) {
        self.trace = missing_obstacle(document).map(|refusal| Arc::new(Err(refusal)));
        self.wanted = self.trace.is_none().then_some(search);
    }

    /// Collects finished work and starts the next. Call it once a frame; it never waits.
    pub fn update(&mut self, document: &Document, bake: Option<&Bake>, routes: &RouteJob) {
        if let Some(reply) = self.worker.poll() {
            self.is_tracing = false;
            match reply {
                Ok(Reply::Trace(trace)) => self.trace = Some(Arc::new(trace)),
                Ok(Reply::Routes(exits)) => self.exits = exits,
                Err(cause) => {
                    self.inputs = Inputs::default();
                    self.trace = Some(Arc::new(Err(fault("The search for leaks", &cause))));
                }
            }
        }
        // The worker would skip a request that waits, and with it the obstacles that it brings.
        if self.worker.is_busy() {
            return;
        }
        if let Some(search) = self.wanted.take() {
            self.is_tracing = true;
            self.submit(document, Task::Trace(search));
        } else if let Some(bake) = bake.filter(|_| self.answers != routes.revision()) {
            self.answers = routes.revision();
            let answered = |id| Some((id, Arc::clone(routes.answer(id)?)));
            let answers: Vec<_> = document.routes().ids().filter_map(answered).collect();
            // Only a mesh has backs to be seen.
            if answers.is_empty() || document.objects().iter().all(|(_, it)| it.mesh().is_none()) {
                return self.exits.clear();
            }
            self.submit(document, Task::Routes(answers, finest_voxel(&bake.navigation)));
        }
    }

    fn submit(&mut self, document: &Document, task: Task) {
        self.inputs.follow(document);
        self.worker.submit((self.inputs.tell(document).1, task));
    }

    pub fn is_tracing(&self) -> bool {
        self.is_tracing || self.wanted.is_some()
    }

    /// The last trace, or why it failed.
    pub fn trace(&self) -> Option<&Arc<Result<Trace, String>>> {
        self.trace.as_ref()
    }

    pub fn clear_trace(&mut self) {
        self.trace = None;
    }

    /// Where a route leaves the interior, if it does.
    pub fn exit_of(&self, id: RouteId) -> Option<&Leak> {
        self.exits.get(&id)
    }
}

fn work(baker: &mut Baker, (obstacles, task): (Differences, Task)) -> Reply {
    inform(baker, obstacles);
    match task {
        Task::Trace(search) => {
            Reply::Trace(search.run(baker, &Progress::default()).map_err(|it| it.to_string()))
        }
        Task::Routes(answers, voxel) => {
            let exit = |(id, answer): (RouteId, Arc<Answer>)| {
                Some((id, excursion(baker, answer.flight()?.points(), voxel)?))
            };
            Reply::Routes(answers.into_iter().filter_map(exit).collect())
        }
    }
}
