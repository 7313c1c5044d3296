//! The Contacts page: every contact in a list, and for one pair, how the answer was found.

mod axes;
mod flat;
mod list;
mod overlay;

use std::sync::Arc;

use eframe::egui::{Context, Ui};
use voxwing_authoring::document::Document;
use voxwing_authoring::jobs::Wake;
use voxwing_authoring::lab::pair::Inspection;
use voxwing_authoring::lab::{Contacts, Pair};
use voxwing_authoring::picture::palette::{GAP, OVERLAP, TOUCH};

use super::Request;
use super::paint::{pane, take_rest};
use crate::editor::theme::Palette;
use crate::editor::viewport::{View, Viewport};
use crate::editor::widgets::empty_state;
use overlay::Overlay;

/// Between the tab's three parts, in points.
const SPACING: f32 = 14.0;

pub struct ContactsUi {
    pub is_pinned: bool,
    /// Set by the tab, and taken when the viewport is drawn later in the frame.
    is_in_front: bool,
    contacts: Contacts,
    inspection: Inspection,
    /// The axis under the pointer, which the viewport shows in place of the deciding one.
    hovered_axis: Option<usize>,
    overlay: Overlay,
}

impl ContactsUi {
    pub fn new(context: &Context) -> Self {
        let context = context.clone();
        let wake: Wake = Arc::new(move || context.request_repaint());
        Self {
            is_pinned: false,
            is_in_front: false,
            contacts: Contacts::new(Arc::clone(&wake)),
            inspection: Inspection::new(wake),
            hovered_axis: None,
            overlay: Overlay::default(),
        }
    }

    pub fn tab(&mut self, ui: &mut Ui, stage: &Document, may_edit: bool) -> Option<Request> {
        self.is_in_front = true;
        self.contacts.update(stage);
        self.inspection.update(stage, &self.contacts);
        let study = self.inspection.study().cloned();

        let whole = take_rest(ui);
        let edge = whole.left() + (whole.width() * 0.23).min(300.0);
        let hairline = Palette::of(ui.ctx()).hairline();
        ui.painter().vline(edge + SPACING / 2.0, whole.y_range(), hairline);
        let (pair, left) = (study.as_ref().map(|study| study.pair), whole.with_max_x(edge));
        let request = list::show(&mut pane(ui, "list", left), stage, &self.contacts, pair);

        let rest = whole.with_min_x(edge + SPACING);
        self.hovered_axis = None;
        let Some(study) = study else {
            let help =
                "Choose a contact, or select any two objects, to see every axis that is tested.";
            empty_state(&mut pane(ui, "pair", rest), help);
            return request;
        };
        let edge = rest.right() - (rest.width() * 0.27).min(320.0);
        let projection = &mut self.inspection.projection;
        flat::show(&mut pane(ui, "flat", rest.with_min_x(edge)), &study.flat, projection);
        let middle = &mut pane(ui, "pair", rest.with_max_x(edge - SPACING));
        let pushes = axes::heading(middle, stage, &study, may_edit);
        self.hovered_axis = axes::show(middle, &study);
        request.or(pushes.then_some(Request::PushApart(study.pair)))
    }

    pub fn select(&mut self, pair: Pair, document: &mut Document) {
        self.inspection.select(pair, document, &self.contacts);
    }

    pub fn draw(&mut self, viewport: &mut Viewport, view: &View, stage: &Document) {
        let is_in_front = std::mem::take(&mut self.is_in_front);
        if !is_in_front && !self.is_pinned {
            return;
        }
        // A tool may have moved something since the tab was drawn.
        self.contacts.update(stage);
        self.inspection.update(stage, &self.contacts);
        let (study, axis) = (self.inspection.study(), self.hovered_axis.filter(|_| is_in_front));
        self.overlay.draw(viewport, view, stage, &self.contacts, study, axis);
    }
}
