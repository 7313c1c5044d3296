//! The ruler: the distance between two points, which stays in sight until the next is begun.

use eframe::egui::{Align2, vec2};
use glam::DVec3;
use voxwing_authoring::document::Document;

use super::chain::{Answer, Controller, Easel, Gesture, Stage};
use super::{Aim, Tool, paint};
use crate::editor::theme::Palette;
use crate::editor::widgets::short_number;

const HINT: &str = "Click two points to measure between them  ·  Esc: leave the tool";

fn begin(document: &Document, aim: &Aim) -> Answer {
    Answer::begin(Measuring { ends: [aim.point(document); 2], is_finished: false })
}

pub struct Ruler;

impl Controller for Ruler {
    fn serves(&self, tool: Tool) -> bool {
        tool == Tool::Ruler
    }

    fn hint(&self, _: Tool) -> Option<&'static str> {
        Some(HINT)
    }

    fn hover(&self, _: &Stage, _: &Document, _: &Aim) -> Option<&'static str> {
        Some(HINT)
    }

    fn click(&self, _: &Stage, document: &mut Document, aim: &Aim) -> Answer {
        begin(document, aim)
    }

    fn drag(&self, _: &Stage, document: &mut Document, aim: &Aim) -> Answer {
        begin(document, aim)
    }

    fn paint(&self, easel: Easel) {
        let Easel { stage, document, aim, .. } = easel;
        if let Some(aim) = aim {
            paint::dot(stage.view, aim.point(document));
        }
    }
}

struct Measuring {
    ends: [DVec3; 2],
    is_finished: bool,
}

impl Gesture for Measuring {
    fn hint(&self) -> &'static str {
        match self.is_finished {
            false => "Click the other end  ·  Esc: cancel",
            true => "Click to measure again  ·  Esc: clear",
        }
    }

    fn waits_for_click(&self) -> bool {
        true
    }

    fn follow(&mut self, _: &Stage, document: &mut Document, aim: &Aim) {
        if !self.is_finished {
            self.ends[1] = aim.point(document);
        }
    }

    fn drag(&self, _: &Stage, document: &mut Document, aim: &Aim) -> Answer {
        if self.is_finished { begin(document, aim) } else { Answer::Pass }
    }

    fn end(self: Box<Self>, _: &Stage, document: &mut Document, aim: Option<&Aim>) -> Answer {
        match aim.filter(|_| self.is_finished) {
            Some(aim) => begin(document, aim),
            None => Answer::begin(Self { is_finished: true, ..*self }),
        }
    }

    fn paint(&self, easel: Easel) -> Option<String> {
        let Easel { stage, document, aim, .. } = easel;
        let (view, [from, to]) = (stage.view, self.ends);
        let (a, b) = (view.to_screen(from)?, view.to_screen(to)?);
        let palette = Palette::of(&view.response.ctx);
        view.painter.line_segment([a, b], (4.0, palette.chrome.gamma_multiply(0.6)));
        view.painter.line_segment([a, b], (2.0, palette.accent));
        let next = aim.map(|aim| aim.point(document));
        self.ends.into_iter().chain(next).for_each(|point| paint::dot(view, point));
        let (length, parts) =
            (short_number(from.distance(to), 3), paint::components((to - from).abs()));
        view.tag(
            a.lerp(b, 0.5) - vec2(0.0, 14.0),
            Align2::CENTER_BOTTOM,
            format!("{length} m\n{parts}"),
        );
        None
    }
}
