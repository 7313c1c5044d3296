//! A monkey at the editor: seeded random commands, clicks, drags, keys and typing. Nothing may
//! panic, on any thread, and the level must stay one that can be saved and opened again.
//!
//! A seed fixes the dice, but not when a bake finishes, so a failure also prints the last moves.

use std::collections::{HashSet, VecDeque};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, Once};
use std::time::Instant;
use std::{env, fs, panic, thread};

use eframe::egui::{
    Event, Key, Modifiers, MouseWheelSource, MouseWheelUnit, PointerButton, Pos2, Rect, Role,
    TouchPhase, vec2,
};
use egui_kittest::kittest::{NodeT, Queryable};
use fastrand::Rng;
use voxwing::editor::actions::Action;
use voxwing_authoring::document::{Id, Revision, editing};
use voxwing_authoring::jobs::BakeState;
use voxwing_authoring::level::Level;

use crate::driver::Editor;
use voxwing_runtime::collision::inspect::InspectTree;

const LEVEL: &str = r#"Level(
    version: 1,
    agents: [(name: "drone", radius: 0.3)],
    volumes: [(name: "main", center: (0, 4, 0), size: (16, 8, 16), layers: 4)],
    objects: [
        (name: "floor", shape: Box(size: (16, 1, 16))),
        (name: "wall", shape: Box(size: (1, 8, 12)), position: (0, 4, -2)),
        (name: "rock", shape: Sphere(radius: 1.5), position: (4, 1, 3)),
        (name: "tent", shape: Mesh(path: "tent.obj"), position: (-5, 0.5, 3)),
    ],
    routes: [(name: "across", from: (-6, 3, -4), to: (6, 3, -4))],
    squads: [(name: "wasps", count: 6, position: (-5, 4, -5), order: Chase(distance: 2))],
    players: [(name: "player", position: (5, 4, -5))],
)"#;
const MESH: &str =
    "o tent\nv 0 0 0\nv 2 0 0\nv 0 0 2\nv 0 2 0\nf 1 2 3\nf 1 4 2\nf 1 3 4\nf 2 4 3\n";
/// What is typed into a file dialog, whatever it asks for. All lie in the monkey's own folder.
const FILES: &[&str] = &["a.ron", "a.ron", "b.ron", "a.svo", "a.glb", "tent.obj", "absent/c.ron"];
#[rustfmt::skip]
const WORDS: &[&str] = &[
    "0", "1", "2", "3", "5", "12", "-1", "0.5", "90", "1e-9", "1e-4", "1e6", "1e9", "-1e9", "1e300",
    "1/0", "NaN", "8 - 0.25", "", " ", "wall", "drone", "塔 \"ı\" \\", "a\tb",
];
#[rustfmt::skip]
const KEYS: &[Key] = &[
    Key::Escape, Key::Escape, Key::Enter, Key::Enter, Key::Tab, Key::Space, Key::Delete,
    Key::ArrowUp, Key::ArrowDown, Key::ArrowLeft, Key::W, Key::Z, Key::D, Key::F5, Key::P,
];
const MODIFIERS: [Modifiers; 3] = [Modifiers::SHIFT, Modifiers::COMMAND, Modifiers::ALT];
/// Selecting all and duplicating doubles the level, so it is begun again at this size.
const MOST_OBJECTS: usize = 200;

/// Workers catch their panics and carry on, so only a hook sees them all.
static PANICS: Mutex<Vec<String>> = Mutex::new(Vec::new());

fn record_panics() {
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let report = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            // Another test's failed assertion is not the monkey's finding.
            if !info.location().is_some_and(|place| place.file().starts_with("tests")) {
                PANICS.lock().unwrap().push(info.to_string());
            }
            report(info);
        }));
    });
}

struct Monkey {
    editor: Editor,
    random: Rng,
    folder: PathBuf,
    /// The commands still to come. Dealing them from a deck, not by dice, leaves none out.
    deck: Vec<Action>,
    clipboard: String,
    checked: Revision,
    last_moves: VecDeque<String>,
    done: HashSet<Action>,
    saw_baking: bool,
    saw_baked: bool,
}

impl Monkey {
    fn new(folder: &Path, seed: u64) -> Self {
        fs::write(folder.join("a.ron"), LEVEL).unwrap();
        fs::write(folder.join("tent.obj"), MESH).unwrap();
        Self {
            editor: Editor::start(folder, Some(&folder.join("a.ron"))),
            random: Rng::with_seed(seed),
            folder: folder.to_owned(),
            deck: Vec::new(),
            clipboard: LEVEL.to_owned(),
            checked: Revision::default(),
            last_moves: VecDeque::new(),
            done: HashSet::new(),
            saw_baking: false,
            saw_baked: false,
        }
    }

    fn make_a_move(&mut self) {
        if self.editor.files.has_dialog() && self.random.bool() {
            return self.answer();
        }
        match self.random.u32(..100) {
            0..42 => self.command(),
            42..46 => self.perform(Action::Undo),
            46..48 => self.perform(Action::Generate),
            48..64 => self.click_a_widget(),
            64..73 => self.click_in_the_level(),
            73..81 => self.drag(),
            81..90 => self.type_in_a_field(),
            90..97 => self.press_a_key(),
            97..99 => self.scroll(),
            _ => self.paste(),
        }
    }

    fn command(&mut self) {
        if self.deck.is_empty() {
            self.deck = Action::ALL.to_vec();
            self.random.shuffle(&mut self.deck);
        }
        let action = self.deck.pop().unwrap();
        // Most commands work on a selection.
        let objects: Vec<_> = self.editor.document.objects().ids().collect();
        if self.editor.document.selection().is_empty() && !objects.is_empty() {
            self.editor.document.select(self.random.choice(objects).unwrap());
        }
        self.perform(action);
    }

    fn perform(&mut self, action: Action) {
        self.note(format!("{action:?}"));
        // No command can be given while a dialog is up.
        while self.editor.files.has_dialog() {
            self.answer();
        }
        if action == Action::Copy {
            self.clipboard = editing::copy(&self.editor.document).to_text(Path::new(""));
        }
        self.editor.settings.own_file_dialog = true;
        self.editor.perform(action);
        self.done.insert(action);
        self.send([]);
        if matches!(action, Action::Palette | Action::Shortcuts) {
            self.press_a_key();
            self.send(stroke(Key::Escape, Modifiers::NONE));
        }
    }

    fn answer(&mut self) {
        let buttons = ["Don't save", "Save", "Replace", "Overwrite", "Cancel", "Open", "Import"];
        match self.widget(|_, label| buttons.contains(&label)) {
            Some(button) if self.random.u32(..4) > 0 => self.click(button.center()),
            _ => self.press_a_key(),
        }
    }

    fn click_a_widget(&mut self) {
        if let Some(widget) = self.widget(|role, _| role != Role::Label) {
            let point = self.point_in(widget);
            self.click(point);
        }
    }

    fn click_in_the_level(&mut self) {
        let point = self.point_in_the_level();
        self.click(point);
    }

    fn click(&mut self, pos: Pos2) {
        let (button, modifiers) = (self.button(), self.modifiers());
        self.note(format!("click {pos} {button:?} {modifiers:?}"));
        let event = |pressed| Event::PointerButton { pos, button, pressed, modifiers };
        self.send([Event::PointerMoved(pos), event(true)]);
        self.send([event(false)]);
    }

    /// From a number, a slider, the selection's gizmo or anywhere, at times with a key midway.
    fn drag(&mut self) {
        let selection = self.editor.document.selection_bounds().map(|bounds| bounds.center());
        let from = match (self.random.u32(..4), selection) {
            (0, _) => self.widget(|role, _| matches!(role, Role::SpinButton | Role::Slider)),
            (1 | 2, Some(point)) if self.editor.viewport.camera().project(point).is_some() => {
                Some(Rect::from_center_size(self.editor.at(point), vec2(90.0, 90.0)))
            }
            _ => None,
        };
        let from = from.filter(Rect::is_finite).unwrap_or(self.editor.viewport_rect());
        let (from, to) = (self.point_in(from), self.point_in_the_level());
        let (button, modifiers) = (self.button(), self.modifiers());
        self.note(format!("drag {from} to {to} {button:?} {modifiers:?}"));
        let event = |pos, pressed| Event::PointerButton { pos, button, pressed, modifiers };
        self.send([Event::PointerMoved(from)]);
        self.send([event(from, true)]);
        self.send([Event::PointerMoved(from.lerp(to, 0.5))]);
        if self.random.u32(..4) == 0 {
            self.press_a_key();
        }
        self.send([Event::PointerMoved(to)]);
        self.send([event(to, false)]);
    }

    fn type_in_a_field(&mut self) {
        if let Some(field) =
            self.widget(|role, _| matches!(role, Role::SpinButton | Role::TextInput))
        {
            self.click(field.center());
        }
        let word = *self.random.choice(WORDS).unwrap();
        self.note(format!("type {word:?}"));
        if self.editor.window.ctx.text_edit_focused() {
            self.send(stroke(Key::A, Modifiers::COMMAND));
        }
        self.send([Event::Text(word.to_owned())]);
        if self.random.u32(..5) > 0 {
            self.send(stroke(Key::Enter, Modifiers::NONE));
        }
    }

    fn press_a_key(&mut self) {
        let keys = if self.random.bool() { KEYS } else { Key::ALL };
        let (key, modifiers) = (*self.random.choice(keys).unwrap(), self.modifiers());
        self.note(format!("press {key:?} {modifiers:?}"));
        self.send(stroke(key, modifiers));
    }

    fn scroll(&mut self) {
        let point = self.point_in(self.editor.window.ctx.content_rect());
        let (delta, modifiers) = (vec2(0.0, self.random.i16(-30..30).into()), self.modifiers());
        self.note(format!("scroll {delta} at {point} {modifiers:?}"));
        let (unit, phase, source) =
            (MouseWheelUnit::Line, TouchPhase::Move, MouseWheelSource::Wheel);
        self.send([
            Event::PointerMoved(point),
            Event::MouseWheel { unit, delta, phase, source, modifiers },
        ]);
    }

    fn paste(&mut self) {
        self.note("paste".to_owned());
        self.send([Event::Paste(self.clipboard.clone())]);
    }

    /// Runs a frame. All input passes here, and none reaches a file dialog, in which a stray click
    /// could lead out of the monkey's folder.
    fn send(&mut self, events: impl IntoIterator<Item = Event>) {
        self.editor.settings.own_file_dialog = true;
        if self.editor.files.is_browsing() {
            self.choose_a_file();
        }
        self.editor.window.input_mut().events.extend(events);
        self.editor.window.step();
    }

    fn choose_a_file(&mut self) {
        let name = *self.random.choice(FILES).unwrap();
        self.note(format!("choose {name}"));
        let path = self.folder.join(name).to_str().unwrap().to_owned();
        self.editor.window.run_steps(2);
        self.editor.type_in("File name", &path);
        if self.editor.window.get_by_label("File name").value() == Some(path) {
            self.editor.press(Key::Enter);
        }
        while self.editor.files.is_browsing() {
            self.editor.press(Key::Escape);
        }
    }

    /// One of the widgets on the screen whose role and label are `wanted`.
    fn widget(&mut self, wanted: impl Fn(Role, &str) -> bool) -> Option<Rect> {
        let all = self.editor.window.query_all_by(|node| {
            let is_control =
                node.children().next().is_none() || node.role() != Role::GenericContainer;
            is_control && node.bounding_box().is_some() && node.role() != Role::TextRun
        });
        let found = all.filter(|widget| {
            let node = widget.accesskit_node();
            wanted(node.role(), &node.label().unwrap_or_default())
        });
        let rects: Vec<Rect> = found.map(|widget| widget.rect()).collect();
        self.random.choice(rects).filter(Rect::is_finite)
    }

    fn point_in(&mut self, rect: Rect) -> Pos2 {
        rect.lerp_inside(vec2(self.random.f32(), self.random.f32()))
    }

    /// Mostly near the middle, where the level is.
    fn point_in_the_level(&mut self) -> Pos2 {
        let scale = if self.random.u32(..4) == 0 { 1.1 } else { 0.5 };
        self.point_in(self.editor.viewport_rect().scale_from_center(scale))
    }

    fn button(&mut self) -> PointerButton {
        let others = [PointerButton::Secondary, PointerButton::Middle];
        others.get(self.random.usize(..12)).copied().unwrap_or(PointerButton::Primary)
    }

    fn modifiers(&mut self) -> Modifiers {
        MODIFIERS.get(self.random.usize(..12)).copied().unwrap_or_default()
    }

    fn note(&mut self, what: String) {
        if self.last_moves.len() == 24 {
            self.last_moves.pop_front();
        }
        self.last_moves.push_back(what);
    }

    fn check(&mut self) {
        let panics = PANICS.lock().unwrap().clone();
        assert!(panics.is_empty(), "a worker panicked: {panics:#?}");
        self.saw_baking |= self.editor.navigation.is_baking();
        self.saw_baked |= self.editor.navigation.state() == BakeState::UpToDate;
        assert!(self.editor.viewport.camera().eye().is_finite(), "the camera is lost");

        let document = &self.editor.document;
        if std::mem::replace(&mut self.checked, document.revision()) == document.revision() {
            return;
        }
        document.world().tree().validate().unwrap();
        assert!(document.objects().ids().all(|id| document.whole(id).is_some()));
        assert!(
            document
                .world()
                .iter()
                .all(|(id, _)| document.objects().get(Id::from_index(id)).is_some())
        );
        assert!(document.selection().iter().all(|id| document.name_of(id).is_some()));
        let (level, text) = (document.to_level(), document.to_level().to_text(&self.folder));
        let read = Level::parse(&text, &self.folder).unwrap_or_else(|it| panic!("{it}\n{text}"));
        assert!(read == level, "it opens as another level:\n{read:?}\n{level:?}");
    }

    /// A level soon becomes empty, vast or absurd, so now and then the monkey is led back.
    fn keep_it_interesting(&mut self) {
        let document = &self.editor.document;
        let is_dull = document.objects().len() > MOST_OBJECTS
            || self.random.u32(..400) == 0
            || (document.volumes().is_empty() && self.random.u32(..20) == 0);
        if is_dull && !self.editor.files.has_dialog() && self.editor.files.activity().is_none() {
            self.note("start again".to_owned());
            fs::write(self.folder.join("fresh.ron"), LEVEL).unwrap();
            let state = self.editor.document.state();
            self.editor.document.set_saved_state(Some(state));
            self.editor.open(self.folder.join("fresh.ron"));
        }
    }
}

impl Drop for Monkey {
    fn drop(&mut self) {
        if thread::panicking() {
            eprintln!("The last moves: {:#?}\nThe level: {}", self.last_moves, self.editor.text());
        }
    }
}

fn stroke(key: Key, modifiers: Modifiers) -> [Event; 2] {
    [true, false].map(|pressed| Event::Key {
        key,
        physical_key: None,
        pressed,
        repeat: false,
        modifiers,
    })
}

/// `VOXWING_MONKEY_SEED` picks another monkey.
fn let_loose(moves: usize, seed: u64) {
    record_panics();
    let seed = env::var("VOXWING_MONKEY_SEED").map_or(seed, |text| text.parse().unwrap());
    let folder = tempfile::tempdir().unwrap();
    let mut monkey = Monkey::new(&folder.path().canonicalize().unwrap(), seed);
    let start = Instant::now();
    for count in 1..=moves {
        monkey.make_a_move();
        monkey.check();
        monkey.keep_it_interesting();
        if count % 1000 == 0 {
            println!("{count} moves in {:.0?}", start.elapsed());
        }
    }
    assert!(Action::ALL.iter().all(|action| monkey.done.contains(action)), "too few moves");
    assert!(monkey.saw_baking && monkey.saw_baked);
}

#[test]
fn every_command_among_random_moves() {
    let_loose(4 * Action::ALL.len(), 1);
}

#[test]
#[ignore = "needs a few minutes"]
fn ten_thousand_random_moves() {
    let_loose(10_000, 2);
}
