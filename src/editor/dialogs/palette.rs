//! The command palette: any action, found by typing a little of its name.

use eframe::egui::{self, Align2, Frame, Id, Key, Modal, Modifiers, Rect, TextEdit, Ui, vec2};

use crate::editor::actions::Action;
use crate::editor::icons::Icon;
use crate::editor::menus::Menus;
use crate::editor::theme::Palette;
use crate::editor::widgets;

const NAME: &str = "Command palette";
const MOST_ROWS: usize = 12;

#[derive(Default)]
pub struct CommandPalette {
    typed: String,
    highlighted: usize,
}

impl CommandPalette {
    /// Returns whether it stays open.
    pub fn show(&mut self, context: &egui::Context, menus: &mut Menus) -> bool {
        let area = Modal::default_area(Id::unique(NAME)).anchor(Align2::CENTER_TOP, [0.0, 70.0]);
        let modal = super::styled(context, NAME).area(area.accessible_name(NAME));
        let modal = modal.frame(Palette::of(context).card().inner_margin(8)).show(context, |ui| {
            ui.set_width(480.0);
            self.contents(ui, menus)
        });
        modal.inner.inspect(|&action| menus.choose(action)).is_none() && !modal.should_close()
    }

    fn contents(&mut self, ui: &mut Ui, menus: &Menus) -> Option<Action> {
        let [up, down, enter] = [Key::ArrowUp, Key::ArrowDown, Key::Enter]
            .map(|key| ui.input_mut(|input| input.count_and_consume_key(Modifiers::NONE, key)));
        ui.horizontal(|ui| {
            ui.add_space(6.0);
            widgets::icon(ui, Icon::Search, Palette::of(ui.ctx()).accent);
            let field = TextEdit::singleline(&mut self.typed).hint_text("Type a command");
            let field = ui.add(
                field.frame(Frame::NONE.inner_margin(vec2(0.0, 3.0))).desired_width(f32::INFINITY),
            );
            if field.changed() {
                self.highlighted = 0;
            }
            field.accessible_name("Command").request_focus();
        });
        ui.separator();

        let found = matching(&self.typed, |action| menus.state(action).enabled);
        if found.is_empty() {
            ui.weak("  No command has those words");
            return None;
        }
        self.highlighted = (self.highlighted + down + up * (found.len() - 1)) % found.len();
        let first = (self.highlighted + 1).saturating_sub(MOST_ROWS);
        let mut chosen = (enter > 0).then_some(found[self.highlighted]);
        ui.spacing_mut().item_spacing.y = 2.0;
        for (index, &action) in found.iter().enumerate().skip(first).take(MOST_ROWS) {
            if row(ui, action, index == self.highlighted, menus.state(action).enabled) {
                chosen = Some(action);
            }
        }
        ui.separator();
        ui.weak(format!("  {}", found[self.highlighted].help()));
        chosen.filter(|&action| menus.state(action).enabled)
    }
}

/// Returns whether it was clicked.
fn row(ui: &mut Ui, action: Action, highlighted: bool, enabled: bool) -> bool {
    let palette = Palette::of(ui.ctx());
    let row = widgets::list_row(ui, action.label(), highlighted);
    if let Some(icon) = action.icon() {
        widgets::paint_icon(ui, row.rect.left_center() + vec2(14.0, 0.0), icon, palette.text_weak);
    }
    let keys = action.shortcut_text(ui.ctx());
    let end =
        widgets::paint_note(ui, row.rect, &if keys.is_empty() { action.place() } else { keys });
    let text = Rect::from_x_y_ranges(row.rect.left() + 30.0..=end, row.rect.y_range());
    let colour = if enabled { palette.text } else { palette.text_weak.gamma_multiply(0.7) };
    widgets::paint_text(ui, text, action.label(), colour);
    row.clicked()
}

/// The actions that hold every typed word, best first: by the start of the label, by the starts
/// of its words, anywhere in it, and last by the help text.
fn matching(typed: &str, is_enabled: impl Fn(Action) -> bool) -> Vec<Action> {
    let typed = typed.trim().to_lowercase();
    let rank = |action: Action| {
        let label = action.label().to_lowercase();
        let about = format!("{label} {} {}", action.place(), action.help()).to_lowercase();
        let words = || typed.split_whitespace();
        let tests = [
            label.starts_with(&typed),
            words().all(|word| label.split(' ').any(|it| it.starts_with(word))),
            words().all(|word| label.contains(word)),
            words().all(|word| about.contains(word)),
        ];
        Some((!is_enabled(action), tests.iter().position(|&passed| passed)?))
    };
    let actions = Action::ALL.iter().copied().filter(|&action| action != Action::Palette);
    let mut ranked: Vec<_> = actions.filter_map(|action| Some((rank(action)?, action))).collect();
    ranked.sort_by_key(|(rank, _)| *rank);
    ranked.into_iter().map(|(_, action)| action).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn commands_are_found_by_name_before_they_are_by_purpose() {
        let best = |typed| matching(typed, |_| true).first().copied();
        assert_eq!(best("SAVE"), Some(Action::Save));
        assert_eq!(best("sph add"), Some(Action::AddSphere));
        assert_eq!(best("wedge"), Some(Action::AddRamp));
        assert_eq!(best("zzz"), None);
    }

    #[test]
    fn every_tab_page_and_overlay_is_found_by_the_name_that_it_has_on_the_screen() {
        use crate::editor::tabs::Page;
        let finds = |typed: &str, action| {
            matching(typed, |_| true).into_iter().take(MOST_ROWS).any(|it| it == action)
        };
        for page in Page::all() {
            assert!(finds(page.label(), page.action()), "{page:?}");
            assert!(finds(&format!("{} tab", page.tab().label()), page.action()), "{page:?}");
        }
        assert!(finds("overlay", Action::ToggleSlice) && finds("links", Action::ToggleLinks));
    }
}
