//! Keeps an answer for each route as its ends move and as bakes arrive.

use std::sync::Arc;

use voxwing_runtime::Searcher;

use super::Bake;
use super::worker::{Wake, Worker, fault};
use crate::analysis::routes::{Answer, Answers, Question, answer_all, questions_of};
use crate::document::{Document, Revision, RouteId};

type Request = (Arc<Bake>, Vec<(RouteId, Question)>);

pub struct RouteJob {
    worker: Worker<Request, (Arc<Bake>, Answers)>,
    /// The bake that `answers` are from.
    bake: Option<Arc<Bake>>,
    answers: Answers,
    /// How many times `answers` have changed.
    changes: u64,
    revision: Revision,
    has_unasked: bool,
    /// Whether `answers` are still those of the bake before.
    are_stale: bool,
    unreported: Option<String>,
}

impl RouteJob {
    pub fn new(wake: Wake) -> Self {
        let work = |searcher: &mut Searcher, (bake, questions): Request| {
            let answers = answer_all(searcher, &bake.navigation, questions);
            (bake, answers)
        };
        Self {
            worker: Worker::spawn("routes", wake, work),
            bake: None,
            answers: Answers::new(),
            changes: 0,
            revision: Revision::default(),
            has_unasked: false,
            are_stale: false,
            unreported: None,
        }
    }

    /// Collects answers and asks about the routes that have changed. Call it once a frame.
    pub fn update(&mut self, document: &Document, bake: &Arc<Bake>) {
        if !self.bake.as_ref().is_some_and(|ours| Arc::ptr_eq(ours, bake)) {
            self.bake = Some(Arc::clone(bake));
            // Until the new answers come, the old ones stay in sight.
            self.are_stale = bake.answers.is_none();
            if let Some(answers) = &bake.answers {
                self.answers.clone_from(answers);
            }
            self.changes += 1;
            self.has_unasked = true;
        }
        match self.worker.poll() {
            Some(Ok((source, answers))) if Arc::ptr_eq(&source, bake) => {
                self.answers.extend(answers);
                self.changes += 1;
            }
            Some(Err(cause)) => self.unreported = Some(fault("The path search", &cause)),
            _ => {}
        }
        let changes = document.changes_since(self.revision);
        self.has_unasked |= changes.routes || changes.agents;
        self.revision = document.revision();
        if self.has_unasked && !self.worker.is_busy() {
            self.has_unasked = false;
            let mut questions = questions_of(document);
            questions.retain(|(id, question)| {
                self.are_stale || self.answer(*id).is_none_or(|answer| answer.question != *question)
            });
            self.are_stale = false;
            if !questions.is_empty() {
                self.worker.submit((Arc::clone(bake), questions));
            }
        }
    }

    /// The newest answer, which may be for where the route's ends were a moment ago.
    pub fn answer(&self, id: RouteId) -> Option<&Arc<Answer>> {
        self.answers.get(&id)
    }

    /// Differs whenever an answer does.
    pub fn revision(&self) -> u64 {
        self.changes
    }

    pub fn is_busy(&self) -> bool {
        self.worker.is_busy()
    }

    pub fn take_error(&mut self) -> Option<String> {
        self.unreported.take()
    }
}
