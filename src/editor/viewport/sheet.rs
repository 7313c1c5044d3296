//! All that is handed to the viewport in one frame, to be shown over the level.

use std::sync::Arc;

use eframe::egui::{Area, Frame, Id, Margin, Order, Pos2, Rect, Ui, Vec2};
use voxwing_authoring::picture::{Batch, Drawing, Figure, Key, Style};

use super::labels::{self, Plate};
use super::legend::{Group, Legend};
use super::{View, Viewport, view_cube};
use crate::editor::theme::{Palette, ROW_HEIGHT};
use crate::editor::widgets::paint_text;

/// What is left of routes, zones and the like under a debug view.
const DIMMED_OPACITY: f32 = 0.22;
const MARGIN: f32 = 10.0;

#[derive(Default)]
pub(super) struct Sheet {
    /// What is always there, and steps back under a debug view.
    ordinary: Layer,
    /// What the designer has asked to see.
    figures: Layer,
    warnings: Vec<Group>,
    pub is_dimmed: bool,
    pub fliers: Option<Arc<Batch>>,
    /// What labels must not cover.
    taken: Vec<Rect>,
    /// How far down the cards at the top reach.
    cards_bottom: f32,
}

#[derive(Default)]
struct Layer {
    drawings: Vec<(Arc<Drawing>, Style)>,
    legend: Vec<Group>,
    plates: Vec<Plate>,
}

/// Where the words over the level went in the last frame.
#[derive(Clone, Debug, Default)]
pub struct Words {
    pub legend: Option<Rect>,
    pub labels: Vec<Rect>,
    /// The legend's titles, whether or not they found room.
    pub titles: Vec<String>,
}

impl Viewport {
    /// Shows a drawing in this frame. It goes to the graphics card once for each new `Arc`.
    pub fn draw(&mut self, drawing: &Arc<Drawing>, style: Style) {
        if !drawing.is_empty() {
            self.sheet.ordinary.drawings.push((Arc::clone(drawing), style));
        }
    }

    /// Shows fliers in this frame: lit as objects are, and faint behind walls.
    pub fn draw_fliers(&mut self, fliers: Option<Batch>) {
        self.sheet.fliers = fliers.map(Arc::new);
    }

    /// Says, in this frame, what the colours of such drawings mean.
    pub fn legend(&mut self, title: impl Into<String>, keys: impl IntoIterator<Item: Into<Key>>) {
        let keys = keys.into_iter().map(Into::into).collect();
        self.sheet.ordinary.legend.push(Group { title: title.into(), keys, ..Group::default() });
    }

    pub fn label(&mut self, plate: Plate) {
        self.sheet.ordinary.plates.push(plate);
    }

    /// Shows a figure in this frame, with its labels and its part of the legend.
    pub fn show(&mut self, view: &View, figure: &Figure) {
        let (Figure { title, caption, keys, .. }, layer) = (figure, &mut self.sheet.figures);
        self.sheet.is_dimmed |= figure.dims_level;
        layer.drawings.extend(figure.drawings.iter().cloned());
        let is_new = |key: &&Key| !layer.legend.iter().any(|group| group.keys.contains(key));
        let keys: Vec<_> = keys.iter().filter(is_new).cloned().collect();
        if !keys.is_empty() || !caption.is_empty() || figure.is_reduced {
            let (title, caption) = (title.clone(), caption.clone());
            layer.legend.push(Group { title, caption, keys, is_warning: false });
        }
        let middle = figure.middle.and_then(|it| view.to_screen(it)).unwrap_or(view.rect.center());
        layer.plates.extend(figure.labels.iter().filter_map(|it| Plate::beside(view, it, middle)));
    }

    /// Adds a line to the legend that is the last to give way.
    pub fn warn(&mut self, text: &str) {
        let title = text.to_owned();
        self.sheet.warnings.push(Group { title, is_warning: true, ..Group::default() });
    }

    /// Keeps labels off a handle in this frame.
    pub fn keep_clear(&mut self, rect: Rect) {
        self.sheet.taken.push(rect);
    }

    /// A row of controls that floats in the upper left corner, under those shown before it.
    pub fn card(&mut self, view: &View, title: &'static str, controls: impl FnOnce(&mut Ui)) {
        let (context, palette) = (&view.response.ctx, Palette::of(&view.response.ctx));
        let top = (self.sheet.cards_bottom + 6.0).max(view.rect.top() + MARGIN);
        let frame =
            Frame::new().fill(palette.panel).corner_radius(6).inner_margin(Margin::symmetric(9, 4));
        let area = Area::new(Id::unique(title)).order(Order::Middle).fade_in(false);
        let card = area.fixed_pos([view.rect.left() + MARGIN, top]).show(context, |ui| {
            ui.set_clip_rect(view.rect);
            frame.show(ui, |ui| {
                ui.horizontal(|ui| {
                    ui.spacing_mut().item_spacing.x = 3.0;
                    let (_, room) = ui.allocate_space([50.0, ROW_HEIGHT].into());
                    paint_text(ui, room, title, palette.text_strong);
                    controls(ui);
                })
            });
        });
        self.keep_clear(card.response.rect);
        self.sheet.cards_bottom = card.response.rect.bottom();
    }

    pub fn words(&self) -> &Words {
        &self.words
    }
}

impl Sheet {
    pub fn take_drawings(&mut self) -> Vec<(Arc<Drawing>, Style)> {
        let mut drawings = std::mem::take(&mut self.ordinary.drawings);
        if self.is_dimmed {
            drawings.iter_mut().for_each(|(_, style)| style.opacity *= DIMMED_OPACITY);
        }
        drawings.append(&mut self.figures.drawings);
        drawings
    }

    /// Paints the legend, beside the view cube and under the cards, and then the labels.
    pub fn paint_words(self, view: &View, shows_legend: bool) -> Words {
        let ordinary = if self.is_dimmed { Layer::default() } else { self.ordinary };
        let groups = ordinary.legend.into_iter().chain(self.figures.legend);
        let groups: Vec<_> = groups.filter(|_| shows_legend).chain(self.warnings).collect();
        let titles = groups.iter().map(|group| group.title.clone()).collect();

        let (cube, inside) = (view_cube::extent(view), view.rect.shrink(MARGIN));
        let top = (self.cards_bottom + MARGIN).max(inside.top() + inside.height() * 0.45);
        let room = Rect::from_min_max(
            Pos2::new(inside.left(), top),
            Pos2::new(cube.left(), inside.bottom()) - Vec2::X * MARGIN,
        );
        let legend = Legend::fit(&view.painter, groups, room);
        let rect = legend.as_ref().map(|legend| legend.rect);

        let plates = self.figures.plates.into_iter().chain(ordinary.plates).collect();
        let taken = self.taken.into_iter().chain(rect).chain([cube]).collect();
        let labels = labels::paint(view, plates, taken);
        if let Some(legend) = legend {
            legend.paint(&view.painter);
        }
        Words { legend: rect, labels, titles }
    }
}
