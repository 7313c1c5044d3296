//! Keeping the order of events on a slow frame.
//!
//! egui gives a frame all the events since the last, and tells widgets only where the pointer ended
//! up. A click followed by a move would land where the pointer went afterwards; so would a key that
//! acts at the pointer. So a frame takes events only for as long as their order cannot matter, and
//! the rest wait for the next. Dear ImGui calls this trickling.
//!
//! egui also times a press by the frames that report its two ends, so one slow frame between them
//! would turn a click into a long press, which clicks nothing. Here a press is long only once it has
//! lasted several frames too.

use std::collections::VecDeque;

use eframe::egui::{Context, Event, InputOptions, Plugin, RawInput};

/// A press that is seen for no more passes than this is a click, however long they took.
const PASSES_OF_A_CLICK: u32 = 3;

#[derive(Default)]
pub struct InOrder {
    waiting: VecDeque<Event>,
    passes_held: u32,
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
        let is_held = ui.input(|input| input.pointer.any_down());
        self.passes_held = if is_held { self.passes_held.saturating_add(1) } else { 0 };
        let longest_click = match self.passes_held {
            0..=PASSES_OF_A_CLICK => f64::INFINITY,
            _ => InputOptions::default().max_click_duration,
        };
        ui.ctx().options_mut(|options| options.input_options.max_click_duration = longest_click);

        if !self.waiting.is_empty() {
            ui.ctx().request_repaint();
        }
    }
}

#[cfg(test)]
mod tests {
    use eframe::egui::{Modifiers, PointerButton, pos2};

    use super::*;

    /// Whether a press that is released so many frames later, each of so many seconds, is a click.
    fn is_a_click(frames: u32, seconds: f64) -> bool {
        let context = Context::default();
        context.add_plugin(InOrder::default());
        let mut is_clicked = false;
        for frame in 0..=frames {
            let button = Event::PointerButton {
                pos: pos2(10.0, 10.0),
                button: PointerButton::Primary,
                pressed: frame == 0,
                modifiers: Modifiers::NONE,
            };
            let input = RawInput {
                time: Some(f64::from(frame) * seconds),
                events: Vec::from_iter((frame == 0 || frame == frames).then_some(button)),
                ..RawInput::default()
            };
            let mut output = context
                .run_ui(input, |ui| is_clicked |= ui.input(|input| input.pointer.any_click()));
            output.textures_delta.clear();
        }
        is_clicked
    }

    #[test]
    fn a_slow_frame_does_not_lose_a_click() {
        assert!(is_a_click(1, 2.0));
        assert!(is_a_click(6, 0.02));
        assert!(!is_a_click(60, 0.02), "a button that is really held is no click");
    }
}
