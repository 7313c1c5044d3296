//! Actions as widgets. Panels show them through [`Menus`], which knows what can be done just now
//! and collects what is chosen, so a panel needs no hold on the rest of the application.

use eframe::egui::{Atom, AtomExt, Button, Response, Ui, Vec2, vec2};

use super::actions::{Action, Category};
use super::icons::Icon;
use super::theme::{ICON_SIZE, Palette};
use super::widgets;

#[derive(Clone, Copy, Debug, Default)]
pub struct ActionState {
    pub enabled: bool,
    /// For a switch or a tool, whether it is on.
    pub on: bool,
}

#[derive(Default)]
pub struct Menus {
    /// In the order of [`Action::ALL`].
    pub(super) states: Vec<ActionState>,
    chosen: Vec<Action>,
}

impl Menus {
    pub fn state(&self, action: Action) -> ActionState {
        self.states.get(action as usize).copied().unwrap_or_default()
    }

    /// Has the action done at the end of this frame.
    pub fn choose(&mut self, action: Action) {
        self.chosen.push(action);
    }

    pub(super) fn take_chosen(&mut self) -> Vec<Action> {
        std::mem::take(&mut self.chosen)
    }

    /// A row of a menu. Returns whether it was chosen.
    pub fn item(&mut self, ui: &mut Ui, action: Action) -> bool {
        self.item_labelled(ui, action, action.label())
    }

    pub fn item_labelled(&mut self, ui: &mut Ui, action: Action, label: &str) -> bool {
        let (state, palette) = (self.state(action), Palette::of(ui.ctx()));
        let button =
            Button::new((icon_space(), label)).shortcut_text(action.shortcut_text(ui.ctx()));
        let response = ui.add_enabled(state.enabled, button).accessible_name(label);
        let (icon, colour) = match (state.on, state.enabled) {
            (true, _) => (Some(Icon::Check), palette.accent),
            (false, true) => (action.icon(), palette.text_weak),
            (false, false) => (action.icon(), palette.text_weak.gamma_multiply(0.5)),
        };
        if let Some(icon) = icon {
            let center = response.rect.left_center()
                + vec2(ui.spacing().button_padding.x + ICON_SIZE / 2.0, 0.0);
            widgets::paint_icon(ui, center, icon, colour);
        }
        self.offer(response.on_hover_text(action.help()), action)
    }

    pub fn items(&mut self, ui: &mut Ui, actions: &[Action]) {
        for &action in actions {
            self.item(ui, action);
        }
    }

    /// Every action of a category, with separators between the runs.
    pub fn category(&mut self, ui: &mut Ui, category: Category) {
        self.runs(ui, category, 0);
    }

    /// The rest of a menu whose first run has been laid out by hand.
    pub fn later_runs(&mut self, ui: &mut Ui, category: Category) {
        self.runs(ui, category, 1);
    }

    fn runs(&mut self, ui: &mut Ui, category: Category, first: usize) {
        let runs = Action::RUNS.iter().filter(|run| run.category == category);
        let mut follows_submenu = false;
        for (index, run) in runs.enumerate().skip(first) {
            if index > 0 && !(follows_submenu && run.submenu.is_some()) {
                ui.separator();
            }
            match run.submenu {
                Some(name) => submenu(ui, name, |ui| self.items(ui, run.actions)),
                None => self.items(ui, run.actions),
            }
            follows_submenu = run.submenu.is_some();
        }
    }

    /// A word in a bar, lit while its action is on.
    pub fn switch(&mut self, ui: &mut Ui, action: Action) {
        self.switch_labelled(ui, action, action.label());
    }

    pub fn switch_labelled(&mut self, ui: &mut Ui, action: Action, label: &str) {
        let state = self.state(action);
        let response = ui.add_enabled(state.enabled, Button::selectable(state.on, label));
        self.offer(with_tooltip(response, action), action);
    }

    /// A toolbar button.
    pub fn icon_button(&mut self, ui: &mut Ui, action: Action, icon: Icon) {
        let state = self.state(action);
        let button = |ui: &mut Ui| widgets::icon_button(ui, icon, action.label(), state.on);
        let response = ui.add_enabled_ui(state.enabled, button).inner;
        self.offer(with_tooltip(response, action), action);
    }

    /// An ordinary button, for a panel.
    pub fn button(&mut self, ui: &mut Ui, action: Action) {
        self.button_labelled(ui, action, action.label());
    }

    pub fn button_labelled(&mut self, ui: &mut Ui, action: Action, label: &str) {
        let response = ui.add_enabled(self.state(action).enabled, Button::new(label));
        self.offer(with_tooltip(response, action), action);
    }

    fn offer(&mut self, response: Response, action: Action) -> bool {
        if response.clicked() {
            self.choose(action);
        }
        response.clicked()
    }
}

/// A submenu whose label lines up with those of the items round it.
pub fn submenu(ui: &mut Ui, label: &str, contents: impl FnOnce(&mut Ui)) {
    ui.menu_button((icon_space(), label), contents);
}

fn icon_space() -> Atom<'static> {
    Atom::default().atom_size(Vec2::new(ICON_SIZE + 4.0, ICON_SIZE))
}

fn with_tooltip(response: Response, action: Action) -> Response {
    let tooltip = |ui: &mut Ui| {
        ui.horizontal(|ui| {
            ui.strong(action.label());
            ui.weak(action.shortcut_text(ui.ctx()));
        });
        ui.label(action.help());
    };
    response.on_hover_ui(tooltip).on_disabled_hover_ui(tooltip)
}
