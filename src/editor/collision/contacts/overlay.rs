//! Contacts in the viewport: points, normals and depths, and one axis of the pair under study.

use std::sync::Arc;

use eframe::egui::{Color32, Stroke};
use glam::DVec3;
use voxwing_authoring::document::Document;
use voxwing_authoring::lab::pair::{AxisDrawing, COLORS, Study};
use voxwing_authoring::lab::{Contacts, Pair};
use voxwing_authoring::overlay::{Color, Drawing, Style};
use voxwing_runtime::collision::Contact;

use super::{GAP, OVERLAP, TOUCH};
use crate::editor::collision::paint::{Tags, arrow, length_text};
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
    fine: Arc<Drawing>,
    bold: Arc<Drawing>,
    coats: Arc<Drawing>,
    measure: Option<[DVec3; 2]>,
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
        let mut tags = Tags::default();
        let mut legend = vec![(OVERLAP, "overlap"), (TOUCH, "touch")];
        if let Some(study) = study {
            self.draw_study(viewport, view, study, hovered_axis, &mut tags);
            legend.extend([(COLORS[0], "A"), (COLORS[1], "B")]);
            legend.extend(match &study.explanation.contact {
                Some(contact) => {
                    (contact.depth > 0.0).then_some((AxisDrawing::FREE, "B, pushed out"))
                }
                None => study.decisive().map(|_| (AxisDrawing::PLANE, "separating plane")),
            });
        }
        viewport.legend("Contacts", legend);

        let selection = stage.selection();
        let own = selection.objects().take(MOST_TAGGED).flat_map(|id| contacts.pairs_of(id));
        let mut own: Vec<Pair> = own.take(MOST_DRAWN).collect();
        own.sort_unstable();
        own.dedup();
        let is_other = |pair: &Pair| own.binary_search(pair).is_err();
        let is_studied =
            |[a, b]: Pair| study.is_some_and(|it| it.pair == [a, b] || it.pair == [b, a]);
        let shown = own
            .iter()
            .copied()
            .chain(contacts.pairs().filter(is_other))
            .take(MOST_LOOKED_AT)
            .filter(|&pair| !is_studied(pair) && pair.iter().all(|&id| stage.is_visible(id)));
        let in_view = shown.filter_map(|pair| contacts.get(pair)).filter(|contact| {
            let at = view.to_screen(contact.points[0]);
            at.is_some_and(|at| view.rect.contains(at))
                && !view.visibility.section.hides(contact.points[0])
        });
        for (rank, contact) in in_view.take(MOST_DRAWN).enumerate() {
            paint_contact(view, contact, 1.0, (rank < MOST_TAGGED).then_some(&mut tags));
        }
    }

    fn draw_study(
        &mut self,
        viewport: &mut Viewport,
        view: &View,
        study: &Arc<Study>,
        hovered_axis: Option<usize>,
        tags: &mut Tags,
    ) {
        let (index, toward_eye) =
            (hovered_axis.or(study.explanation.decisive), -view.camera.forward());
        let axis = index.and_then(|index| study.explanation.axes.get(index));
        self.built.take_if(|old| {
            !Arc::ptr_eq(&old.study, study) || (old.axis, old.toward_eye) != (index, toward_eye)
        });
        let built = self.built.get_or_insert_with(|| {
            let AxisDrawing { fine, bold, coats, measure } =
                AxisDrawing::new(study, axis, toward_eye);
            let [fine, bold, coats] = [fine, bold, coats].map(Arc::new);
            Built { study: Arc::clone(study), axis: index, toward_eye, fine, bold, coats, measure }
        });
        viewport.draw(&built.coats, Style::DEPTH_TESTED.one_sided());
        viewport.draw(&built.fine, Style::X_RAY.width(1.5));
        viewport.draw(&built.bold, Style::ON_TOP.width(4.0));

        if let (Some(axis), Some([from, to])) = (axis, built.measure)
            && let Some(at) = view.to_screen(from.midpoint(to))
        {
            let (word, color) =
                if axis.separates() { ("gap", GAP) } else { ("overlap", Color::WHITE) };
            let length =
                length_text(if axis.overlap().abs() < 1e-9 { 0.0 } else { axis.overlap().abs() });
            tags.add(&view.painter, at, format!("{}: {word} {length}", study.label(axis)), color);
        }
        if let Some(contact) = &study.explanation.contact {
            paint_contact(view, contact, 1.4, None);
        }
    }
}

/// A dot for each point, and from their middle an arrow the way that B comes free.
fn paint_contact(view: &View, contact: &Contact, size: f32, tags: Option<&mut Tags>) {
    let color = if contact.depth > 0.0 { OVERLAP } else { TOUCH };
    let middle = contact.points.iter().sum::<DVec3>() / contact.points.len() as f64;
    let length =
        contact.depth.max(SHORTEST_ARROW * f64::from(size) * view.metres_per_point(middle));
    if let Some((from, to)) =
        view.to_screen(middle).zip(view.to_screen(middle + contact.normal * length))
    {
        if contact.depth > 0.0 || size > 1.0 {
            let rim = Color32::from_black_alpha(150);
            arrow(&view.painter, from, to + (to - from).normalized() * 2.0, 2.0 * size + 1.2, rim);
            arrow(&view.painter, from, to, 2.0 * size, to_color32(color.mix(Color::WHITE, 0.25)));
        }
        if let Some(tags) = tags.filter(|_| contact.depth > 0.0) {
            tags.add(&view.painter, to, length_text(contact.depth), Color::WHITE);
        }
    }
    for at in contact.points.iter().filter_map(|point| view.to_screen(*point)) {
        view.painter.circle(at, 3.0 * size, to_color32(color), Stroke::new(1.2, DARK.chrome));
    }
}
