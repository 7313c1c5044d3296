//! What each overlay adds to a frame while the camera orbits: `cargo bench --bench overlays`.
//!
//! It draws dungeon.obj at 8 layers, or the first sample level where that file is absent, with the
//! editor's renderer and no window. Set `LIBGL_ALWAYS_SOFTWARE=1` on a machine with a graphics card.

use std::f64::consts::TAU;
use std::path::Path;
use std::time::Instant;

use anyhow::Result;
use voxwing::editor::viewport::render::{Headless, Still};
use voxwing::samples::SAMPLES;
use voxwing_authoring::baking::bake_now;
use voxwing_authoring::document::Document;
use voxwing_authoring::document::assets::Assets;
use voxwing_authoring::document::wrap::{Fit, level_around};
use voxwing_authoring::level::{MeshSpec, Resolution};
use voxwing_authoring::picture::overlay::{
    NodeAddress, Overlays, Reach, Slice, SliceColoring, Switches,
};
use voxwing_runtime::{Navigation, Progress};

const SIZE: [u32; 2] = [1280, 720];
const FRAMES: u32 = 24;

fn main() -> Result<()> {
    let (name, document) = level()?;
    let navigation = bake_now(&document, &Progress::default()).map_err(anyhow::Error::msg)?;
    let mut headless = Headless::new()?;
    println!("{name} at 8 layers, {} x {}, on {}\n", SIZE[0], SIZE[1], headless.driver());
    println!("| Overlay | View | Primitives | Build | Frame | No overlay | Ratio |");
    println!("|---|---|--:|--:|--:|--:|--:|");
    let x_ray = ("X-ray", Switches::default());
    for (overlay, switches) in overlays(&document).into_iter().chain([x_ray]) {
        for (view, zoom) in [("whole", 1.0), ("close", 0.3)] {
            let mut still = Still::new(&document, SIZE);
            still.camera.pose.distance *= zoom;
            let Orbit { primitives, build, with, without } =
                orbit(&mut headless, &mut still, &navigation, &switches)?;
            let (ratio, [build, with, without]) =
                (with / without, [build, with, without].map(milliseconds));
            println!(
                "| {overlay} | {view} | {primitives} | {build} | {with} | {without} | {ratio:.2} |"
            );
        }
    }
    Ok(())
}

fn level() -> Result<(&'static str, Document)> {
    let dungeon = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/data/levels/dungeon.obj");
    let assets = Assets::default();
    let (name, mut level) = match dungeon.exists() {
        true => ("dungeon.obj", level_around(&MeshSpec::new(dungeon), &assets, Fit::Bounds, 0.0)?),
        false => (SAMPLES[0].name, SAMPLES[0].level()),
    };
    level.volumes.iter_mut().for_each(|volume| volume.resolution = Resolution::Layers(8));
    Ok((name, Document::new(level, None, assets)))
}

fn overlays(document: &Document) -> [(&'static str, Switches); 9] {
    let none = Switches::default();
    let position = Slice::first_height(document);
    let slice = |coloring| Slice { enabled: true, axis: 1, position, coloring };
    let structure = |reach| Switches { nodes: true, links: true, reach, ..none };
    [
        ("Slice by island", Switches { slice: slice(SliceColoring::Island), ..none }),
        ("Slice by layer", Switches { slice: slice(SliceColoring::Layer), ..none }),
        ("Blocked voxels", Switches { blocked: true, ..none }),
        ("One node", structure(Reach::Node)),
        ("Nodes and links within 5 m", structure(Reach::Radius(5.0))),
        ("Nodes and links on a plane", structure(Reach::Plane)),
        ("All leaves", Switches { leaves: true, reach: Reach::Everything, ..none }),
        ("All nodes", Switches { links: false, ..structure(Reach::Everything) }),
        ("All nodes and links", structure(Reach::Everything)),
    ]
}

/// The most primitives in a frame, and median times in seconds.
struct Orbit {
    primitives: usize,
    /// Of the overlay, which the editor leaves to a worker.
    build: f64,
    with: f64,
    without: f64,
}

/// One turn round the level. The overlay is built afresh for every frame, so each frame also pays
/// for its upload. Frames with and without take turns, so that a busy spell falls on both. With
/// no switch on, it is X-ray that is measured.
fn orbit(
    headless: &mut Headless,
    still: &mut Still,
    navigation: &Navigation,
    switches: &Switches,
) -> Result<Orbit> {
    let (mut primitives, mut times) = (0, [const { Vec::new() }; 3]);
    for _ in 0..FRAMES {
        still.camera.pose.yaw += TAU / f64::from(FRAMES);
        let start = Instant::now();
        let middle = NodeAddress::at(navigation, 0, still.focus().point);
        let subject = middle.filter(|_| switches.show_structure());
        let subject = subject.map(|it| it.readable(navigation, &still.camera));
        let overlays = still.overlays(navigation, &Switches { subject, ..*switches });
        times[0].push(start.elapsed().as_secs_f64());
        primitives = primitives.max(overlays.figures().map(|it| it.primitive_count()).sum());
        let turns = [(&overlays, switches.show_nothing()), (&Overlays::default(), false)];
        for ((overlays, x_ray), times) in turns.into_iter().zip(&mut times[1..]) {
            still.x_ray = x_ray;
            let start = Instant::now();
            headless.draw(&still.frame(overlays), SIZE)?;
            times.push(start.elapsed().as_secs_f64());
        }
    }
    let [build, with, without] = times.map(|mut times| {
        times.sort_by(f64::total_cmp);
        times[times.len() / 2]
    });
    Ok(Orbit { primitives, build, with, without })
}

fn milliseconds(seconds: f64) -> String {
    format!("{:.1} ms", seconds * 1e3)
}
