//! An editor to test, and the moves that a designer makes.

use std::ops::{Deref, DerefMut};
use std::path::Path;
use std::time::{Duration, Instant};

use eframe::egui::{Event, Key, Modifiers, PointerButton, Pos2, Role, vec2};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use glam::DVec3;
use voxwing::editor::App;
use voxwing::editor::actions::Action;
use voxwing_authoring::files::folders::Folders;
use voxwing_authoring::level::Object;

pub struct Editor {
    pub window: Harness<'static, App>,
}

impl Deref for Editor {
    type Target = App;

    fn deref(&self) -> &App {
        self.window.state()
    }
}

impl DerefMut for Editor {
    fn deref_mut(&mut self) -> &mut App {
        self.window.state_mut()
    }
}

impl Editor {
    /// As `voxwing [FILE]`, keeping its own files under `home`.
    pub fn start(home: &Path, file: Option<&Path>) -> Self {
        let builder =
            Harness::builder().with_size([1280.0, 720.0]).with_step_dt(0.05).allow_missing_glyphs();
        let window = builder.build_eframe(|creation| {
            App::new(&creation.egui_ctx, Folders::under(home), file.map(Path::to_owned))
        });
        let mut editor = Self { window };
        editor.settings.own_file_dialog = true;
        editor.finish_work();
        editor
    }

    pub fn empty(home: &Path) -> Self {
        let mut editor = Self::start(home, None);
        editor.command(Key::N);
        editor.window.run_steps(12);
        editor
    }

    /// Runs frames until `done`, which other threads bring about.
    #[track_caller]
    pub fn wait_until(&mut self, what: &str, done: impl Fn(&Self) -> bool) {
        let start = Instant::now();
        while !done(self) {
            assert!(start.elapsed() < Duration::from_secs(60), "gave up waiting for {what}");
            std::thread::sleep(Duration::from_millis(10));
            self.window.step();
        }
        self.window.run_steps(2);
    }

    pub fn finish_work(&mut self) {
        self.wait_until("the disk", |editor| editor.files.activity().is_none());
    }

    pub fn shows(&self, text: &str) -> bool {
        self.window.query_all_by_label_contains(text).next().is_some()
    }

    #[track_caller]
    pub fn wait_for_text(&mut self, text: &str) {
        self.wait_until(text, |editor| editor.shows(text));
    }

    pub fn act(&mut self, action: Action) {
        self.perform(action);
        self.window.run_steps(2);
    }

    pub fn press(&mut self, key: Key) {
        self.press_with(Modifiers::NONE, key);
    }

    pub fn command(&mut self, key: Key) {
        self.press_with(Modifiers::COMMAND, key);
    }

    pub fn press_with(&mut self, modifiers: Modifiers, key: Key) {
        self.window.key_press_modifiers(modifiers, key);
        self.window.run_steps(3);
    }

    /// Types into the field that has the keyboard, and presses Enter.
    pub fn enter(&mut self, text: &str) {
        self.window.event(Event::Text(text.to_owned()));
        self.window.run_steps(2);
        self.press(Key::Enter);
    }

    #[track_caller]
    pub fn click(&mut self, label: &str) {
        self.click_with(Modifiers::NONE, label);
    }

    #[track_caller]
    pub fn click_with(&mut self, modifiers: Modifiers, label: &str) {
        // Long enough after the last click not to be a double one.
        self.window.run_steps(8);
        self.window.get_by_role_and_label(Role::Button, label).click_modifiers(modifiers);
        self.window.run_steps(3);
    }

    #[track_caller]
    pub fn fill_in(&mut self, field: &str, text: &str) {
        self.type_in(field, text);
        self.press(Key::Enter);
    }

    /// Leaves the field with the keyboard.
    #[track_caller]
    pub fn type_in(&mut self, field: &str, text: &str) {
        self.window.get_by_label(field).focus();
        self.window.run_steps(2);
        self.command(Key::A);
        self.window.event(Event::Text(text.to_owned()));
        self.window.run_steps(2);
    }

    /// Types a path into the file dialog that is open.
    pub fn choose_file(&mut self, path: &Path) {
        self.fill_in("File name", path.to_str().unwrap());
        self.wait_until("the dialog to close", |editor| !editor.shows("File name"));
        self.finish_work();
    }

    /// Where a point of the level is on the screen.
    pub fn at(&self, point: DVec3) -> Pos2 {
        let rect = self.viewport_rect();
        let place = self.viewport.camera().project(point).unwrap().as_vec2();
        rect.center() + vec2(place.x, -place.y) * rect.size() / 2.0
    }

    pub fn point_to(&mut self, pos: Pos2) {
        self.window.hover_at(pos);
        self.window.run_steps(2);
    }

    pub fn mouse(&mut self, pos: Pos2, pressed: bool) {
        self.point_to(pos);
        let (button, modifiers) = (PointerButton::Primary, Modifiers::NONE);
        self.window.event(Event::PointerButton { pos, button, pressed, modifiers });
        self.window.run_steps(2);
    }

    pub fn click_at(&mut self, pos: Pos2) {
        self.window.run_steps(8);
        self.mouse(pos, true);
        self.mouse(pos, false);
    }

    /// Leaves the button down.
    pub fn hold(&mut self, from: Pos2, to: Pos2) {
        self.mouse(from, true);
        (1..=4).for_each(|step| self.point_to(from.lerp(to, step as f32 / 4.0)));
    }

    pub fn drag(&mut self, from: Pos2, to: Pos2) {
        self.hold(from, to);
        self.mouse(to, false);
    }

    /// Adds a 2 m box, standing on `ground`.
    pub fn add_box(&mut self, ground: DVec3) {
        self.point_to(self.at(ground));
        self.press_with(Modifiers::SHIFT, Key::B);
    }

    #[track_caller]
    pub fn object(&self, name: &str) -> &Object {
        self.document.get(self.document.objects().find(name).unwrap()).unwrap()
    }

    pub fn selected(&self) -> Vec<&str> {
        self.document.selection().iter().filter_map(|id| self.document.name_of(id)).collect()
    }

    pub fn text(&self) -> String {
        self.document.to_level().to_text(Path::new(""))
    }
}
