//! Laying out a row or a ring: the pointer gives its end or its centre, and the keys its count.

use std::sync::Arc;

use eframe::egui::{Event, Key};
use glam::DVec3;
use voxwing_authoring::document::editing::{Array, Guide, Pattern};
use voxwing_authoring::document::{Document, OrientedBox};
use voxwing_authoring::picture::{Drawing, Style};

use super::chain::{Answer, Easel, Gesture, Stage};
use super::{Aim, paint};
use crate::editor::widgets::short_number;

pub fn begin(pattern: Pattern, document: &mut Document) -> Option<Box<dyn Gesture>> {
    let mut array = Array::new(document, pattern)?;
    let (label, count) = match pattern {
        Pattern::Row => ("Make a row", 5),
        Pattern::Ring => ("Make a ring", 8),
    };
    let (offset, axis) = (DVec3::X * 6.0 * array.body.extent(DVec3::X) * 2.0, DVec3::Y);
    document.begin(label);
    array.lay_out(document, count, offset, axis);
    Some(Box::new(LayingOut { array, count, typed: None, offset, axis }))
}

struct LayingOut {
    array: Array,
    count: usize,
    /// The digits typed so far, and when the last was.
    typed: Option<(usize, f64)>,
    offset: DVec3,
    axis: DVec3,
}

impl LayingOut {
    /// Digits that follow each other within this many seconds are one number.
    const TYPING: f64 = 1.5;

    fn read_count(&mut self, event: &Event, now: f64) {
        match event {
            Event::Key { key: Key::ArrowUp | Key::ArrowRight, pressed: true, .. } => {
                self.count += 1
            }
            Event::Key { key: Key::ArrowDown | Key::ArrowLeft, pressed: true, .. } => {
                self.count = self.count.saturating_sub(1);
            }
            Event::Text(text) => {
                for digit in text.chars().filter_map(|it| it.to_digit(10)) {
                    let before =
                        self.typed.filter(|&(so_far, at)| so_far < 100 && now - at < Self::TYPING);
                    self.count = before.map_or(0, |(so_far, _)| 10 * so_far) + digit as usize;
                    self.typed = Some((self.count, now));
                }
            }
            _ => {}
        }
    }

    /// The point that the layout hangs from: under the original's middle, where the pointer meets
    /// the floor that it stands on.
    fn foot(&self) -> DVec3 {
        self.array.body.center - self.axis * self.array.body.extent(self.axis)
    }
}

impl Gesture for LayingOut {
    fn hint(&self) -> &'static str {
        match self.array.pattern {
            Pattern::Row => {
                "Click at the last one  ·  Type how many, or Up and Down  ·  Shift: upward  ·  Esc: cancel"
            }
            Pattern::Ring => {
                "Click the ring's centre  ·  Type how many, or Up and Down  ·  Esc: cancel"
            }
        }
    }

    fn waits_for_click(&self) -> bool {
        true
    }

    fn edits(&self) -> bool {
        true
    }

    fn follow(&mut self, stage: &Stage, document: &mut Document, aim: &Aim) {
        let before = (self.array.count(), self.offset, self.axis);
        stage
            .view
            .response
            .ctx
            .input(|it| it.events.iter().for_each(|event| self.read_count(event, it.time)));
        self.axis = stage.view.camera.side().map_or(DVec3::Y, |side| side.normal());
        let guide = match stage.modifiers().shift && self.array.pattern == Pattern::Row {
            true => Guide::Line { origin: self.foot(), direction: DVec3::Y },
            false => Guide::Plane { origin: self.foot(), normal: self.axis },
        };
        if let Some(point) = guide.point_at(&aim.ray) {
            let under = aim.object.and_then(|id| OrientedBox::of(document, id));
            let (raw, snap) = (point - self.foot(), stage.held_snap(aim));
            self.offset = self.array.snapped(raw, self.count, self.axis, &snap, under.as_ref());
        }
        if before != (self.count, self.offset, self.axis) {
            self.array.lay_out(document, self.count, self.offset, self.axis);
            self.count = self.array.count();
        }
    }

    fn end(self: Box<Self>, _: &Stage, document: &mut Document, _: Option<&Aim>) -> Answer {
        self.array.finish(document);
        document.commit();
        Answer::Done
    }

    fn paint(&self, easel: Easel) -> Option<String> {
        let Easel { stage, viewport, .. } = easel;
        let (foot, count, length) = (self.foot(), self.array.count(), self.offset.length());
        let mut guide = Drawing::default();
        guide.line(foot, foot + self.offset, paint::GHOST);
        paint::dot(stage.view, foot + self.offset);
        let text = match self.array.pattern {
            Pattern::Row => format!(
                "{count} in a row, every {} m",
                short_number(length / (count - 1) as f64, 3)
            ),
            Pattern::Ring => {
                guide.circle(foot + self.offset, self.axis, length, paint::GHOST);
                format!("{count} in a ring of radius {} m", short_number(length, 2))
            }
        };
        viewport.draw(&Arc::new(guide), Style::X_RAY.width(2.0));
        Some(text)
    }
}
