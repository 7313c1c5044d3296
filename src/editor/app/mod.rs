//! The application: it owns one struct for each concern, and runs them in order each frame.

mod commands;
mod dock;
mod files;
mod layout;
mod status_bar;
mod top_bar;
mod view_bar;

use std::path::PathBuf;

use eframe::egui::{self, Event, Key, Rect, Theme, Ui};
use voxwing_authoring::analysis::problems::Problems;
use voxwing_authoring::document::Document;
use voxwing_authoring::files::folders::Folders;
use voxwing_authoring::jobs::BakeState;

use super::actions::Action;
use super::collision::CollisionUi;
use super::dialogs::{CommandPalette, ignore_held_keys, shortcut_sheet};
use super::explain::ExplainUi;
use super::flight::FlightUi;
use super::import::MeshesUi;
use super::menus::Menus;
use super::navigation::NavigationUi;
use super::notices::Notices;
use super::panels::{Inspector, Outliner};
use super::settings::Settings;
use super::tabs::{Page, Tab};
use super::tools::Tools;
use super::viewport::Viewport;
use super::{fields, theme};
use files::Files;

pub struct App {
    pub document: Document,
    pub viewport: Viewport,
    pub navigation: NavigationUi,
    pub flight: FlightUi,
    pub collision: CollisionUi,
    pub tools: Tools,
    pub files: Files,
    pub settings: Settings,
    pub notices: Notices,
    context: egui::Context,
    problems: Problems,
    explain: ExplainUi,
    menus: Menus,
    meshes: MeshesUi,
    outliner: Outliner,
    inspector: Inspector,
    palette: Option<CommandPalette>,
    shows_shortcuts: bool,
    /// The page at which each tab was left.
    last_pages: [Option<Page>; Tab::ALL.len()],
    /// Whether a field had the keyboard, or a menu was open, when the last frame ended. By the time
    /// that a frame sees Escape, egui has already acted on it.
    keyboard_was_taken: bool,
    title: String,
    viewport_rect: Rect,
}

impl App {
    /// Starts to open `file`, or else the first sample.
    pub fn new(context: &egui::Context, folders: Folders, file: Option<PathBuf>) -> Self {
        theme::install(context);
        let settings = Settings::load(&folders.settings);
        let mut viewport = Viewport::default();
        viewport.options = settings.display;
        let mut app = Self {
            document: Document::default(),
            viewport,
            navigation: NavigationUi::new(context.clone()),
            flight: FlightUi::new(context.clone()),
            collision: CollisionUi::new(context.clone()),
            tools: Tools::new(context),
            files: Files::new(context, folders, &settings),
            settings,
            notices: Notices::default(),
            context: context.clone(),
            problems: Problems::default(),
            explain: ExplainUi::default(),
            menus: Menus::default(),
            meshes: MeshesUi::default(),
            outliner: Outliner::default(),
            inspector: Inspector::default(),
            palette: None,
            shows_shortcuts: false,
            last_pages: Default::default(),
            keyboard_was_taken: false,
            title: String::new(),
            viewport_rect: Rect::NOTHING,
        };
        match file {
            Some(file) => app.open(file),
            None => app.open_sample(0),
        }
        app
    }

    /// One frame: take in keys and finished work, lay out the window, then do what was chosen.
    pub fn show(&mut self, ui: &mut Ui) {
        ignore_held_keys(&self.context);
        self.read_keyboard();
        self.tools.chores.update(&mut self.document, &mut self.notices);
        self.navigation.update(&self.document);
        self.poll_files();
        self.meshes.update(&self.context, &mut self.document, &mut self.notices);
        self.report_bake();
        let in_front = self.is_in_front(Page::Flight);
        self.flight.update(&self.document, &mut self.navigation, in_front);
        if let Some(error) = self.flight.take_error() {
            self.notices.error("Could not play", error);
        }
        self.set_stage();
        self.collision.update(&mut self.document);
        if let Some(message) = self.collision.take_message() {
            self.notices.info(message);
        }
        self.problems.update(&self.document);
        self.menus.states = Action::ALL.iter().map(|&action| self.state_of(action)).collect();

        let before = (self.document.state(), self.document.selection().revision());
        if !self.show_import_page(ui) {
            self.lay_out(ui);
        }
        self.show_dialogs();
        fields::show_refusal(&self.context);

        for action in self.menus.take_chosen() {
            self.perform(action);
            ui.ctx().request_repaint();
        }
        // A panel that was drawn before an edit has yet to show it.
        if before != (self.document.state(), self.document.selection().revision()) {
            ui.ctx().request_repaint();
        }
        self.keep_work_safe();
        self.update_window();
    }

    fn set_stage(&mut self) {
        let is_in_front = Tab::Collision.pages().any(|page| self.is_in_front(page));
        self.flight.set_stage(&self.document, is_in_front || self.collision.is_pinned());
    }

    fn report_bake(&mut self) {
        const FAILED: &str = "Could not generate";
        let has_volume = !self.document.volumes().is_empty();
        match self.navigation.take_error() {
            Some(error) if has_volume => self.notices.error(FAILED, error),
            Some(_) => self.ask_for_a_volume(FAILED),
            None if self.navigation.state() == BakeState::UpToDate => {
                self.notices.withdraw_titled(FAILED)
            }
            None => {}
        }
        if has_volume {
            self.notices.withdraw(Action::AddVolume);
        }
    }

    fn ask_for_a_volume(&mut self, title: &str) {
        let detail = "Only the space inside a volume is baked, and this level has none.";
        self.notices.warning(title, detail, Some(Action::AddVolume));
    }

    /// Where the level was drawn in the last frame.
    pub fn viewport_rect(&self) -> Rect {
        self.viewport_rect
    }

    /// Each tool in turn may take the pointer; selection and the gizmo get what is left.
    fn show_viewport(&mut self, ui: &mut Ui) {
        // A panel may have edited the level, or stopped Play.
        self.set_stage();
        self.flight.steer(&mut self.viewport, &self.document);
        let view = self.viewport.begin(ui, self.flight.stage(&self.document));
        self.viewport_rect = view.rect;
        let taken = !self.tools.wants_pointer()
            && (self.explain.interact(&view, &self.document, &self.navigation)
                || self.navigation.interact(&view, &mut self.document)
                || self.collision.interact(&view)
                || self.flight.interact(&view, &mut self.document));
        self.tools.interact(&view, &mut self.document, &self.settings, taken);
        if self.navigation.take_picked_node() {
            self.show_page(Page::Octree);
        }
        self.tools.context_menu(&view, &mut self.document, &mut self.menus);

        self.meshes.draw(&mut self.viewport, &view, &self.document, self.navigation.is_placing());
        self.set_stage();
        self.flight.draw(&mut self.viewport, &view, &self.document, &mut self.menus);
        self.navigation.draw(&mut self.viewport, &view, &self.document);
        self.explain.draw(&mut self.viewport);
        self.explain.traps.draw(ui.ctx(), &mut self.viewport, &self.document, &self.navigation);
        self.collision.draw(&mut self.viewport, &view, self.flight.stage(&self.document));
        if !self.flight.is_piloting() {
            self.tools.draw(&mut self.viewport, &view, &self.document, &self.settings);
        }
        self.viewport.finish(ui, &view, self.flight.stage(&self.document));
        if let Some(action) = self.notices.show(ui.ctx(), view.rect, self.viewport.words().legend) {
            self.menus.choose(action);
        }
    }

    fn show_dialogs(&mut self) {
        self.show_file_dialogs();
        self.palette.take_if(|palette| !palette.show(&self.context, &mut self.menus));
        if self.shows_shortcuts {
            self.shows_shortcuts = shortcut_sheet(&self.context);
        }
    }

    fn read_keyboard(&mut self) {
        let context = self.context.clone();
        if self.palette.is_some() || self.shows_shortcuts || self.files.has_dialog() {
            return;
        }
        let typing = self.keyboard_was_taken || context.text_edit_focused();
        for event in context.input(|input| input.events.clone()) {
            let action = match event {
                Event::Key { key: Key::Escape, pressed: true, .. } if !typing => {
                    self.escape();
                    continue;
                }
                Event::Key { key, .. } if self.flight.is_piloting() && key != Key::P => continue,
                _ if self.document.in_transaction() || self.viewport.is_flying() => continue,
                _ if !typing && self.settings.show_outliner && self.outliner.takes(&event) => {
                    continue;
                }
                Event::Paste(text) if !typing => {
                    // Without its key held it comes from a menu, which has said where.
                    let modifiers = context.input(|input| input.modifiers);
                    if modifiers.command {
                        self.tools.aim_paste(!modifiers.shift);
                    }
                    self.paste(text);
                    continue;
                }
                Event::Copy => Some(Action::Copy),
                Event::Cut => Some(Action::Cut),
                _ => Action::for_event(&event),
            };
            match action {
                Some(action) if typing && action.works_while_typing() => {
                    // The field hands in its value first, so that Ctrl+S saves it.
                    context.memory_mut(egui::Memory::stop_text_input);
                    self.menus.choose(action);
                }
                Some(action) if !typing => self.perform(action),
                _ => {}
            }
        }
    }

    /// Backs out of one thing: a ride, a drag, a tool's mode, Play, and last the selection.
    fn escape(&mut self) {
        if self.collision.is_pushing() {
            return self.collision.stop_pushing();
        }
        if self.flight.leave_ride(&mut self.viewport) {
            return;
        }
        let was_dragging = self.document.in_transaction();
        self.document.cancel();
        let was_busy = self.tools.cancel() || was_dragging || self.navigation.takes_escape();
        if !was_busy && !self.flight.back_out(&mut self.navigation) {
            self.document.clear_selection();
        }
    }

    fn update_window(&mut self) {
        let context = self.context.clone();
        self.keyboard_was_taken = context.text_edit_focused() || context.any_popup_open();
        let theme = if self.settings.light_theme { Theme::Light } else { Theme::Dark };
        if context.options(|options| options.theme_preference) != theme.into() {
            context.set_theme(theme);
            context.request_repaint();
        }
        let mark = if self.document.is_modified() { "*" } else { "" };
        let title = format!("{mark}{} - Voxwing", self.files.name());
        if title != self.title {
            context.send_viewport_cmd(egui::ViewportCommand::Title(title.clone()));
            self.title = title;
        }
    }
}

impl eframe::App for App {
    /// This runs even while the window is minimised, when it can still be asked to close.
    fn logic(&mut self, _: &egui::Context, _: &mut eframe::Frame) {
        self.guard_closing();
    }

    fn ui(&mut self, ui: &mut Ui, window: &mut eframe::Frame) {
        self.files.belong_to(window);
        self.show(ui);
    }

    fn on_exit(&mut self, _: Option<&eframe::glow::Context>) {
        self.viewport.release();
    }
}
