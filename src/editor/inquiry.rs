//! A question that is answered on another thread, and again whenever it changes.

use std::sync::Arc;

use eframe::egui::Context;
use voxwing_runtime::Progress;

use super::task::Task;

pub struct Inquiry<Question, Answer> {
    task: Task<Result<Answer, String>>,
    running: Option<(Question, Cancelling)>,
    answered: Option<(Question, Result<Answer, String>)>,
}

/// Stops the work when nobody waits for it any more.
struct Cancelling(Arc<Progress>);

impl Drop for Cancelling {
    fn drop(&mut self) {
        self.0.cancel();
    }
}

impl<Question, Answer> Default for Inquiry<Question, Answer> {
    fn default() -> Self {
        Self { task: Task::default(), running: None, answered: None }
    }
}

impl<Question: PartialEq, Answer: Send + 'static> Inquiry<Question, Answer> {
    /// Returns whether [`Self::last`] answers this question. If not, `prepare` gathers what the
    /// work needs, once any earlier work has given up: there is never more than one thread.
    pub fn ask<Work>(
        &mut self,
        context: &Context,
        question: Question,
        prepare: impl FnOnce() -> Work,
    ) -> bool
    where
        Work: FnOnce(&Progress) -> Result<Answer, String> + Send + 'static,
    {
        if let Some(outcome) = self.task.take()
            && let Some((asked, progress)) = self.running.take()
            && !progress.0.is_cancelled()
        {
            self.answered = Some((asked, outcome.map_err(|panic| panic.to_string()).flatten()));
        }
        let is_answered = self.answered.as_ref().is_some_and(|(asked, _)| *asked == question);
        match &self.running {
            Some((asked, progress)) if *asked != question => progress.0.cancel(),
            None if !is_answered => {
                let (work, progress) = (prepare(), Arc::new(Progress::default()));
                self.running = Some((question, Cancelling(Arc::clone(&progress))));
                self.task.start(context, move || Ok(work(&progress)));
            }
            _ => {}
        }
        is_answered
    }

    /// The newest answer, which may be to an earlier question.
    pub fn last(&self) -> Option<&Result<Answer, String>> {
        self.answered.as_ref().map(|(_, answer)| answer)
    }
}

/// Shared data, such as a bake, as part of a question: equal only to itself.
pub struct Same<T>(pub Arc<T>);

impl<T> PartialEq for Same<T> {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}
