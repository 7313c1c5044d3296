//! Contacts in the viewport: points, normals and depths, and one axis of the pair under study.

use std::sync::Arc;

use eframe::egui::{Color32, Stroke};
use glam::DVec3;
use voxwing_authoring::document::Document;
use voxwing_authoring::lab::pair::{AxisDrawing, Study};
use voxwing_authoring::lab::{Contacts, Pair};
use voxwing_authoring::picture::palette::{OVERLAP, TOUCH};
use voxwing_authoring::picture::{Color, Figure, Mark, length_text};
use voxwing_runtime::collision::Contact;

use crate::editor::collision::paint::arrow;
use crate::editor::theme::DARK;
use crate::editor::viewport::{View, Viewport, to_color32};

/// A block-out has thousands of contacts. The deepest of those in view are drawn.
const MOST_LOOKED_AT: usize = 2000;
const MOST_DRAWN: usize = 100;
const MOST_TAGGED: usize = 12;
/// The length in points of a normal's arrow, where the push itself would look shorter.
const SHORTEST_ARROW: f64 = 26.0;

#[derive(Default)]
pub struct Overlay {
    built: Option<Built>,
}

struct Built {
    study: Arc<Study>,
    axis: Option<usize>,
    toward_eye: DVec3,
    figure: Figure,
}

impl Overlay {
    pub fn draw(
        &mut self,
        viewport: &mut Viewport,
        view: &View,
        stage: &Document,
        contacts: &Contacts,
        study: Option<&Arc<Study>>,
        hovered_axis: Option<usize>,
    ) {
        if let Some(study) = study {
            viewport.show(view, self.figure_of(view, stage, study, hovered_axis));
            study.explanation.contact.iter().for_each(|it| _ = paint_contact(view, it, 1.4));
        }
        let is_studied =
            |[a, b]: Pair| study.is_some_and(|it| it.pair == [a, b] || it.pair == [b, a]);
        let is_seen = |contact: &Contact| {
            let at = view.to_screen(contact.points[0]);
            at.is_some_and(|at| view.rect.contains(at))
                && !view.visibility.section.hides(contact.points[0])
        };
        let (own, pairs) = contacts.selection_first(stage);
        let shown = pairs
            .take(MOST_LOOKED_AT)
            .enumerate()
            .filter(|&(_, pair)| !is_studied(pair) && pair.iter().all(|&id| stage.is_visible(id)));
        let shown = shown.filter_map(|(rank, pair)| Some((rank, contacts.get(pair)?)));

        let mut figure = Figure::debug("Contacts");
        figure.key(Mark::Dot(OVERLAP), "overlap");
        figure.key(Mark::Dot(TOUCH), "touch");
        let has_subject = stage.selection().objects().next().is_some();
        for (rank, contact) in shown.filter(|(_, contact)| is_seen(contact)).take(MOST_DRAWN) {
            if has_subject && rank >= own {
                paint_aside(view, contact);
                continue;
            }
            let tip = paint_contact(view, contact, 1.0);
            if contact.depth > 0.0 && figure.labels.len() < MOST_TAGGED {
                figure.label(tip, length_text(contact.depth), Color::WHITE);
            }
        }
        viewport.show(view, &figure);
    }

    fn figure_of(
        &mut self,
        view: &View,
        stage: &Document,
        study: &Arc<Study>,
        hovered_axis: Option<usize>,
    ) -> &Figure {
        let (index, toward_eye) =
            (hovered_axis.or(study.explanation.decisive), -view.camera.forward());
        self.built.take_if(|old| {
            !Arc::ptr_eq(&old.study, study) || (old.axis, old.toward_eye) != (index, toward_eye)
        });
        let build = || {
            let axis = index.and_then(|index| study.explanation.axes.get(index));
            let names = study.pair.map(|id| stage.name_of(id).unwrap_or_default());
            let figure = AxisDrawing::new(study, axis, toward_eye).into_figure(study, axis, names);
            Built { study: Arc::clone(study), axis: index, toward_eye, figure }
        };
        &self.built.get_or_insert_with(build).figure
    }
}

fn color_of(contact: &Contact) -> Color {
    if contact.depth > 0.0 { OVERLAP } else { TOUCH }
}

/// A contact that is not the selection's: one faint dot.
fn paint_aside(view: &View, contact: &Contact) {
    if let Some(at) = view.to_screen(contact.points[0]) {
        view.painter.circle_filled(at, 2.5, to_color32(color_of(contact).alpha(0.5)));
    }
}

/// A dot for each point, and from their middle an arrow the way that B comes free. Returns its tip.
fn paint_contact(view: &View, contact: &Contact, size: f32) -> DVec3 {
    let color = color_of(contact);
    let middle = contact.points.iter().sum::<DVec3>() / contact.points.len() as f64;
    let length =
        contact.depth.max(SHORTEST_ARROW * f64::from(size) * view.metres_per_point(middle));
    let tip = middle + contact.normal * length;
    if let Some((from, to)) = view.to_screen(middle).zip(view.to_screen(tip))
        && (contact.depth > 0.0 || size > 1.0)
    {
        let rim = Color32::from_black_alpha(150);
        arrow(&view.painter, from, to + (to - from).normalized() * 2.0, 2.0 * size + 1.2, rim);
        arrow(&view.painter, from, to, 2.0 * size, to_color32(color.mix(Color::WHITE, 0.25)));
    }
    for at in contact.points.iter().filter_map(|point| view.to_screen(*point)) {
        view.painter.circle(at, 3.0 * size, to_color32(color), Stroke::new(1.2, DARK.chrome));
    }
    tip
}
