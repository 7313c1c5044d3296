//! One press of Enter or Escape answers one thing.
//!
//! Closing a page often brings up a question at once. Its key must not answer that too: whether in
//! the same frame, by being held down, or by a second press made before the question could be read.

use eframe::egui::{Context, Event, Id, Key, Modifiers};

/// How long a question is on the screen before Enter answers it.
const SECONDS_TO_NOTICE: f32 = 0.2;
/// The most that one frame counts for: keys pressed during a stall were meant for what came before.
const LONGEST_FRAME: f32 = 0.1;

/// Call it before anything reads the frame's keys.
pub fn ignore_held_keys(context: &Context) {
    let is_held = |event: &Event| {
        matches!(event, Event::Key { key: Key::Enter | Key::Escape, repeat: true, .. })
    };
    context.input_mut(|input| input.events.retain(|event| !is_held(event)));
}

/// Returns whether `key` was pressed, and hides the press from all that is drawn later.
pub fn take_key(context: &Context, key: Key) -> bool {
    context.input_mut(|input| input.consume_key(Modifiers::NONE, key))
}

/// Whether a dialog lies over the window, so that the keys are its own.
pub fn is_under_a_dialog(context: &Context) -> bool {
    context.memory(|memory| memory.top_modal_layer().is_some())
}

/// How long a question has been on the screen without a break.
#[derive(Clone, Copy, Default)]
pub(super) struct Exposure {
    seconds: f32,
    last_pass: u64,
}

impl Exposure {
    /// Call it in each pass that draws the question. Returns whether it can have been noticed.
    pub fn is_long_enough(context: &Context, question: Id) -> bool {
        let pass = context.cumulative_pass_nr();
        let step = context.input(|input| input.stable_dt).min(LONGEST_FRAME);
        let before = context.data(|data| data.get_temp::<Self>(question));
        let seconds =
            before.filter(|it| it.last_pass + 1 == pass).map_or(0.0, |it| it.seconds + step);
        context.data_mut(|data| _ = data.insert_temp(question, Self { seconds, last_pass: pass }));
        if seconds < SECONDS_TO_NOTICE {
            context.request_repaint();
        }
        seconds >= SECONDS_TO_NOTICE
    }

    /// The next question may have the same title.
    pub fn end(context: &Context, question: Id) {
        context.data_mut(|data| data.remove::<Self>(question));
    }
}
