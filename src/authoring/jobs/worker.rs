//! A thread that answers the newest request, and survives a panic.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, channel};

/// Called on a worker when it has a reply, so that a sleeping window comes to fetch it.
pub type Wake = Arc<dyn Fn() + Send + Sync>;

/// A reply, or why there is none.
type Outcome<Reply> = Result<Reply, String>;

/// Work in progress is finished, never abandoned for a newer request, so replies keep coming
/// however fast requests do. The thread ends when this is dropped.
pub(crate) struct Worker<Request, Reply> {
    requests: Sender<(u64, Request)>,
    replies: Receiver<(u64, Outcome<Reply>)>,
    /// The numbers of the last request made and of the last one answered.
    asked: u64,
    answered: u64,
}

impl<Request: Send + 'static, Reply: Send + 'static> Worker<Request, Reply> {
    /// `State` lasts from one request to the next, and starts afresh after a panic.
    pub fn spawn<State: Default + 'static>(
        name: &str,
        wake: Wake,
        work: fn(&mut State, Request) -> Reply,
    ) -> Self {
        let (requests, inbox) = channel();
        let (outbox, replies) = channel();
        let serve = move || {
            let mut state = State::default();
            while let Ok(oldest) = inbox.recv() {
                let (number, request) = inbox.try_iter().last().unwrap_or(oldest);
                let outcome = catch_unwind(AssertUnwindSafe(|| work(&mut state, request)));
                if outcome.is_err() {
                    state = State::default();
                }
                if outbox
                    .send((number, outcome.map_err(|panic| panic_text(&*panic).to_owned())))
                    .is_ok()
                {
                    wake();
                }
            }
        };
        // If the system refuses the thread, the channels close, and `poll` reports that.
        drop(std::thread::Builder::new().name(name.to_owned()).spawn(serve));
        Self { requests, replies, asked: 0, answered: 0 }
    }

    pub fn submit(&mut self, request: Request) {
        self.asked += 1;
        drop(self.requests.send((self.asked, request)));
    }

    /// The newest reply since the last call.
    pub fn poll(&mut self) -> Option<Outcome<Reply>> {
        use std::sync::mpsc::TryRecvError::{Disconnected, Empty};
        let mut newest = None;
        while self.is_busy() {
            let (number, outcome) = match self.replies.try_recv() {
                Ok(reply) => reply,
                Err(Empty) => break,
                Err(Disconnected) => {
                    (self.asked, Err("its thread could not be started".to_owned()))
                }
            };
            self.answered = number;
            newest = Some(outcome);
        }
        newest
    }

    pub fn is_busy(&self) -> bool {
        self.answered < self.asked
    }
}

/// What a caught panic said.
pub fn panic_text(panic: &(dyn Any + Send)) -> &str {
    let text = panic.downcast_ref::<String>().map(String::as_str);
    text.or(panic.downcast_ref::<&str>().copied()).unwrap_or("no cause was given")
}

/// What to tell the designer when a worker has panicked during `task`.
pub(super) fn fault(task: &str, cause: &str) -> String {
    format!(
        "{task} stopped on a fault in Voxwing: {cause}. The level is untouched; please report this."
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_is_reported_and_the_next_request_starts_afresh() {
        let (woken, wakes) = channel();
        let wake = Arc::new(move || woken.send(()).unwrap());
        let mut worker = Worker::spawn("sum", wake, |total: &mut i32, addend: i32| {
            *total += addend;
            assert!(*total < 10, "too much: {total}");
            *total
        });
        let mut ask = |addend| {
            worker.submit(addend);
            wakes.recv().unwrap();
            worker.poll().unwrap()
        };
        assert_eq!(ask(4), Ok(4));
        assert_eq!(ask(7), Err("too much: 11".to_owned()));
        assert_eq!(ask(2), Ok(2));
    }
}
