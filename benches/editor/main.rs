//! What the editor costs in large levels, beside what it costs in a small one.
//!
//! The whole application runs with no window: input, tools, document, tree, panels and egui's
//! tessellation are counted, and only OpenGL is not. Run it with `cargo bench --bench editor`.

mod terrain;

use std::hint::black_box;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use eframe::egui::{self, Event, Modifiers, PointerButton, Pos2, RawInput, Rect, vec2};
use glam::{DVec3, dvec3};
use voxwing::editor::App;
use voxwing_authoring::files::folders::Folders;
use voxwing_authoring::level::{Agent, Level, Object, Role, Route, ShapeSpec, Volume};

const DRAG_FRAMES: usize = 400;

/// A town of boxes, spheres and capsules, half of them in groups, with doors, and a crane to drag.
fn town(objects: usize) -> Level {
    let mut rng = fastrand::Rng::with_seed(1);
    let side = (objects as f64).sqrt().round() * 5.0;
    let mut number = |most: f64| (rng.f64() * most * 100.0).round() / 100.0;
    let scattered = (1..objects - objects / 100).map(|index| {
        let shape = match index % 4 {
            0 => ShapeSpec::Sphere { radius: 0.5 + number(1.0) },
            1 => ShapeSpec::Capsule { radius: 0.5, height: 2.0 + number(3.0) },
            _ => ShapeSpec::Box { size: dvec3(number(2.0), number(4.0), number(2.0)) + 1.0 },
        };
        // Nothing near the middle hides the crane.
        let place = dvec3(number(side), number(8.0), number(side));
        let is_near = place.with_y(0.0).distance(dvec3(side, 0.0, side) / 2.0) < 24.0;
        Object {
            position: if is_near { place.with_y(0.0) } else { place },
            rotation: DVec3::Y * number(360.0),
            group: if index % 2 == 0 { format!("block {}", index / 40) } else { String::new() },
            ..Object::new(format!("object {index}"), shape)
        }
    });
    let center = dvec3(side / 2.0, 10.0, side / 2.0);
    // On the ground, so that it slides over what is under the pointer.
    let crane = Object {
        position: center.with_y(4.0),
        ..Object::new("crane", ShapeSpec::Box { size: DVec3::splat(8.0) })
    };
    // Each cuts a building or two, and the crane as it passes.
    let doors = (0..objects / 100).map(|index| Object {
        position: dvec3(
            side * (index as f64 * 0.618).fract(),
            4.0,
            side * (index * 100) as f64 / objects as f64,
        ),
        navigation: Role::Opening,
        ..Object::new(format!("door {index}"), ShapeSpec::Box { size: dvec3(2.0, 3.0, 6.0) })
    });
    Level {
        agents: vec![Agent::new("drone", 0.4)],
        volumes: vec![Volume::new("main", center, dvec3(side + 8.0, 30.0, side + 8.0))],
        objects: scattered.chain(doors).chain([crane]).collect(),
        routes: vec![Route::new("across", DVec3::Y * 20.0, dvec3(side, 20.0, side))],
        ..Level::default()
    }
}

struct Window {
    context: egui::Context,
    app: App,
    frames: u32,
}

impl Window {
    /// Returns once the level is on the screen.
    fn open(home: &Path, file: PathBuf) -> Self {
        let context = egui::Context::default();
        let app = App::new(&context, Folders::under(home), Some(file));
        let mut window = Self { context, app, frames: 0 };
        while window.app.files.activity().is_some() {
            std::thread::sleep(Duration::from_millis(16));
            window.frame(None);
        }
        window
    }

    fn frame(&mut self, event: Option<Event>) -> Duration {
        self.frames += 1;
        let input = RawInput {
            screen_rect: Some(Rect::from_min_size(Pos2::ZERO, vec2(1920.0, 1080.0))),
            time: Some(f64::from(self.frames) / 60.0),
            events: event.into_iter().collect(),
            ..RawInput::default()
        };
        let start = Instant::now();
        let mut output = self.context.run_ui(input, |ui| self.app.show(ui));
        output.textures_delta.clear();
        black_box(self.context.tessellate(output.shapes, output.pixels_per_point));
        start.elapsed()
    }

    /// Drags the crane round and round over the roofs, snapping to them, with the whole town in view.
    /// Returns the time of each
    /// frame in which it moved, sorted, and the processor seconds of a mean frame.
    fn drag(&mut self) -> (Vec<Duration>, f64) {
        let crane = self.app.document.objects().find("crane").expect("the town has a crane");
        self.app.document.select(crane);
        self.app.settings.snap = true;
        for _ in 0..30 {
            self.frame(None);
        }
        let place = |app: &App| app.document.get(crane).expect("it is only moved").position;
        let (rect, camera) = (self.app.viewport_rect(), self.app.viewport.camera());
        let middle = camera.project(place(&self.app)).expect("it is in view").as_vec2();
        let pos = rect.center() + vec2(middle.x, -middle.y) * rect.size() / 2.0;
        let (button, modifiers) = (PointerButton::Primary, Modifiers::NONE);
        self.frame(Some(Event::PointerMoved(pos)));
        self.frame(Some(Event::PointerButton { pos, button, pressed: true, modifiers }));
        let (mut times, used) = (Vec::new(), processor_seconds());
        for step in 0..DRAG_FRAMES {
            let before = place(&self.app);
            let offset = egui::Vec2::angled(step as f32 * 0.07) * 100.0;
            let time = self.frame(Some(Event::PointerMoved(pos + offset)));
            times.extend((place(&self.app) != before).then_some(time));
        }
        assert!(times.len() > DRAG_FRAMES * 9 / 10, "the drag missed the crane");
        times.sort();
        (times, (processor_seconds() - used) / DRAG_FRAMES as f64)
    }
}

/// The processor time of all this program's threads, which other programs do not lengthen as they
/// do the time on the clock. Not a number on systems other than Linux.
fn processor_seconds() -> f64 {
    let status = std::fs::read_to_string("/proc/self/stat").unwrap_or_default();
    let Some((_name, fields)) = status.rsplit_once(") ") else { return f64::NAN };
    let user_and_system = fields.split(' ').skip(11).take(2);
    user_and_system.filter_map(|ticks| ticks.parse::<f64>().ok()).sum::<f64>() / 100.0
}

fn main() {
    let profile = if cfg!(debug_assertions) { "dev" } else { "optimised" };
    println!("The editor at 1920 x 1080, {profile} build");
    println!(" objects |   open      CPU | drag frame: median      p95 mean CPU against 100");
    let mut smallest = None;
    for objects in [100, 10_000, 100_000] {
        let home = tempfile::tempdir().expect("a temporary folder");
        let file = home.path().join("town.ron");
        town(objects).save(&file).expect("the town is a valid level");
        let (start, used) = (Instant::now(), processor_seconds());
        let mut window = Window::open(home.path(), file);
        let (open, open_cpu) = (start.elapsed().as_secs_f64(), processor_seconds() - used);
        assert_eq!(window.app.document.objects().len(), objects);

        let (times, seconds) = window.drag();
        let [median, p95] =
            [50, 95].map(|percent| times[times.len() * percent / 100].as_secs_f64() * 1e3);
        let (cpu, ratio) = (seconds * 1e3, median / *smallest.get_or_insert(median));
        print!("{objects:>8} | {open:>4.2} s {open_cpu:>6.2} s |");
        println!("{median:>16.2} ms {p95:>5.2} ms {cpu:>5.2} ms {ratio:>9.2} x");
    }
    terrain::run();
}
