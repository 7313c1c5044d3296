//! What a step reports.

use super::FlierId;

/// Something that happened to a flier in the last step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Event {
    /// To whom.
    pub flier: FlierId,
    /// What.
    pub kind: EventKind,
}

/// What can happen to a flier.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum EventKind {
    /// It is at its goal, or among those gathered round it. A patrol reports each of its points.
    Arrived,
    /// No path leads to its goal, and it flies as near as it can; or its target was removed.
    Unreachable,
    /// It has begun to wait: for its turn, for a mover, or for another flier.
    Waiting,
    /// Its path was cut or lost, and it has a new one.
    Replanned,
    /// It was in blocked space and has been moved out, or a new wall has stopped it short.
    PushedOut,
    /// A mover has hit it. That needs it to have been put in the mover's way.
    Struck,
}

/// One flier's events, which it notes on its own thread.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Pending(pub u8);

impl Pending {
    pub fn note(&mut self, kind: EventKind) {
        self.0 |= 1 << kind as u8;
    }

    pub fn take(&mut self) -> impl Iterator<Item = EventKind> + use<> {
        use EventKind::*;
        let bits = std::mem::take(&mut self.0);
        let in_order = [PushedOut, Struck, Replanned, Unreachable, Waiting, Arrived];
        in_order.into_iter().filter(move |&kind| bits & 1 << kind as u8 != 0)
    }
}
