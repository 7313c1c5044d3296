//! Keeping the order of events on a slow frame.
//!
//! egui gives a frame all the events since the last, and tells widgets only where the pointer ended
//! up. A click followed by a move would land where the pointer went afterwards; so would a key that
//! acts at the pointer. So a frame takes events only for as long as their order cannot matter, and
//! the rest wait for the next. Dear ImGui calls this trickling.

use std::collections::VecDeque;

use eframe::egui::{Context, Event, Plugin, RawInput};

#[derive(Default)]
pub struct InOrder {
    waiting: VecDeque<Event>,
}

/// How many of `events`, from the first, one frame can take.
fn share_of_a_frame(events: &VecDeque<Event>) -> usize {
    let (mut has_moved, mut has_button, mut has_key) = (false, false, false);
    let must_wait = |event: &Event| match event {
        Event::PointerMoved(_) | Event::PointerGone => {
            has_moved = true;
            has_button || has_key
        }
        // What is held down at the end of the frame is taken to have been held for the click.
        Event::ModifiersChanged(_) => has_button || has_key,
        Event::PointerButton { .. } => {
            has_button = true;
            false
        }
        // Keys are acted on before the pointer is read. One that is held only repeats itself.
        Event::Key { pressed: true, repeat: false, .. } | Event::Paste(_) => {
            has_key = true;
            has_moved || has_button
        }
        _ => false,
    };
    events.iter().position(must_wait).unwrap_or(events.len())
}

impl Plugin for InOrder {
    fn debug_name(&self) -> &'static str {
        "Events in order"
    }

    fn input_hook(&mut self, _: &Context, input: &mut RawInput) {
        self.waiting.extend(input.events.drain(..));
        input.events = self.waiting.drain(..share_of_a_frame(&self.waiting)).collect();
    }

    fn on_end_pass(&mut self, ui: &mut eframe::egui::Ui) {
        if !self.waiting.is_empty() {
            ui.ctx().request_repaint();
        }
    }
}
