//! Messages over the viewport. Errors stay until they are dismissed; news fades by itself.

use std::time::Duration;

use eframe::egui::{self, Align, Align2, Id, Layout, Rect, RichText, Ui, vec2};

use super::actions::Action;
use super::icons::Icon;
use super::theme::Palette;
use super::widgets;

const NEWS_SECONDS: f64 = 4.0;
/// More would cover the level. The rest wait their turn.
const MOST_SHOWN: usize = 3;
/// In points: the widths of a notice's contents, and the room that it needs beyond them.
const WIDEST: f32 = 460.0;
const NARROWEST: f32 = 280.0;
const MARGINS: f32 = 64.0;

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    News,
    Warning,
    Error,
}

struct Notice {
    kind: Kind,
    title: String,
    detail: String,
    offer: Option<Action>,
    shown_since: Option<f64>,
}

#[derive(Default)]
pub struct Notices {
    notices: Vec<Notice>,
}

impl Notices {
    /// Something failed. `detail` says why, and what to do about it.
    pub fn error(&mut self, title: impl Into<String>, detail: impl ToString) {
        self.push(Kind::Error, title.into(), detail.to_string(), None);
    }

    /// Something needs attention, perhaps with a button that deals with it.
    pub fn warning(
        &mut self,
        title: impl Into<String>,
        detail: impl ToString,
        offer: Option<Action>,
    ) {
        self.push(Kind::Warning, title.into(), detail.to_string(), offer);
    }

    /// Passing news, which replaces earlier news.
    pub fn info(&mut self, text: impl Into<String>) {
        self.notices.retain(|notice| notice.kind != Kind::News);
        self.push(Kind::News, text.into(), String::new(), None);
    }

    pub fn offers(&self, action: Action) -> bool {
        self.notices.iter().any(|notice| notice.offer == Some(action))
    }

    /// Takes down the notices that offer `action`, once there is no more call for it.
    pub fn withdraw(&mut self, action: Action) {
        self.notices.retain(|notice| notice.offer != Some(action));
    }

    /// Takes down the notices whose title begins so, once what failed has worked.
    pub fn withdraw_titled(&mut self, beginning: &str) {
        self.notices.retain(|notice| !notice.title.starts_with(beginning));
    }

    fn push(&mut self, kind: Kind, title: String, detail: String, offer: Option<Action>) {
        self.notices.retain(|notice| notice.title != title || notice.detail != detail);
        self.notices.push(Notice { kind, title, detail, offer, shown_since: None });
    }

    /// Shows the newest notices at the foot of `area`, clear of the legend. Returns the offer taken
    /// up, if any.
    pub fn show(
        &mut self,
        context: &egui::Context,
        area: Rect,
        legend: Option<Rect>,
    ) -> Option<Action> {
        self.expire(context);
        if self.notices.is_empty() {
            return None;
        }
        let area = legend.map_or(area, |legend| clear_of(area, legend));
        let width = (area.width() - MARGINS).clamp(200.0, WIDEST);
        let (mut dismissed, mut taken) = (None, None);
        egui::Area::new(Id::unique("notices"))
            // Below dialogs, whose buttons it would otherwise cover.
            .order(egui::Order::Middle)
            .pivot(Align2::CENTER_BOTTOM)
            .fixed_pos(area.center_bottom() - vec2(0.0, 14.0))
            .interactable(self.notices.iter().any(|notice| notice.kind != Kind::News))
            .show(context, |ui| {
                ui.set_width(width + 24.0);
                let first = self.notices.len().saturating_sub(MOST_SHOWN);
                for (index, notice) in self.notices.iter().enumerate().skip(first) {
                    if ui.push_id(index, |ui| notice.card(ui, width, &mut taken)).inner {
                        dismissed = Some(index);
                    }
                }
            });
        if let Some(index) = dismissed {
            self.notices.remove(index);
        }
        taken
    }

    fn expire(&mut self, context: &egui::Context) {
        let now = context.input(|input| input.time);
        self.notices.retain_mut(|notice| {
            if notice.kind != Kind::News {
                return true;
            }
            let left = *notice.shown_since.get_or_insert(now) + NEWS_SECONDS - now;
            context.request_repaint_after(Duration::from_secs_f64(left.max(0.0)));
            left > 0.0
        });
    }
}

/// The legend is at the lower left. Notices go beside it, or above it if that leaves too little.
fn clear_of(area: Rect, legend: Rect) -> Rect {
    if area.center().x - legend.right() >= (WIDEST + MARGINS) / 2.0 {
        area
    } else if area.right() - legend.right() >= NARROWEST + MARGINS {
        area.with_min_x(legend.right())
    } else {
        area.with_max_y(legend.top() + 6.0)
    }
}

impl Notice {
    /// Returns whether the notice was dismissed.
    fn card(&self, ui: &mut Ui, width: f32, taken: &mut Option<Action>) -> bool {
        let palette = Palette::of(ui.ctx());
        let (icon, colour) = match self.kind {
            Kind::News => (Icon::Info, palette.accent),
            Kind::Warning => (Icon::Warning, palette.warning),
            Kind::Error => (Icon::Error, palette.error),
        };
        let frame = palette.card().inner_margin(vec2(11.0, 8.0));
        let frame = frame.stroke((1.0, colour.gamma_multiply(0.6)));
        let width = match self.kind {
            Kind::News => {
                let font = egui::TextStyle::Body.resolve(ui.style());
                let text = ui.painter().layout_no_wrap(self.title.clone(), font, colour);
                width.min(text.size().x + 26.0)
            }
            _ => width,
        };
        let indent = (ui.available_width() - width) / 2.0 - 12.0;
        let contents = |ui: &mut Ui| {
            ui.set_width(width);
            widgets::icon(ui, icon, colour);
            ui.vertical(|ui| {
                ui.add_space(3.0);
                ui.label(RichText::new(&self.title).color(palette.text_strong));
                self.kind != Kind::News && self.body(ui, taken)
            })
            .inner
        };
        ui.horizontal_top(|ui| {
            ui.add_space(indent.max(0.0));
            frame.show(ui, contents).inner
        })
        .inner
    }

    fn body(&self, ui: &mut Ui, taken: &mut Option<Action>) -> bool {
        egui::ScrollArea::vertical()
            .max_height(140.0)
            .min_scrolled_height(140.0)
            .show(ui, |ui| ui.add(egui::Label::new(&self.detail).selectable(true)));
        let size = vec2(ui.available_width(), 22.0);
        ui.allocate_ui_with_layout(size, Layout::right_to_left(Align::Center), |ui| {
            let dismissed = ui.button("Dismiss").clicked();
            if self.kind == Kind::Error && ui.button("Copy text").clicked() {
                ui.ctx().copy_text(format!("{}\n{}", self.title, self.detail));
            }
            let offer = self.offer.filter(|offer| ui.button(offer.label()).clicked());
            *taken = taken.or(offer);
            dismissed || offer.is_some()
        })
        .inner
    }
}
