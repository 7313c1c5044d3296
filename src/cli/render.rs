//! `voxwing render`: a picture of a level, its routes and its octree, with no display.

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result, anyhow, bail, ensure};
use clap::ValueEnum;
use glam::DVec3;
use serde_json::json;
use voxwing_authoring::analysis::routes::agent_index;
use voxwing_authoring::baking;
use voxwing_authoring::document::Document;
use voxwing_authoring::document::assets::Assets;
use voxwing_authoring::document::open::Opened;
use voxwing_authoring::document::wrap::{self, Fit};
use voxwing_authoring::files::atomic;
use voxwing_authoring::files::error::{quoted, suggest};
use voxwing_authoring::level::{Agent, MAX_LAYERS, Resolution};
use voxwing_authoring::picture::overlay::{
    Detail, Overlays, Reach, Slice, SliceColoring, Switches, level_of,
};
use voxwing_authoring::picture::{Pose, Section, Side};
use voxwing_runtime::{Navigation, Progress};

use super::input::{self, ImportFlags};
use super::output::{Output, printable};
use super::{Answer, progress, values};
use crate::editor::viewport::render::{Colors, Headless, Still};

const LARGEST_SIDE: u32 = 8192;

#[derive(clap::Args)]
pub struct Arguments {
    /// A level, a model or a .svo
    input: PathBuf,
    /// The file to write
    #[arg(short, long, value_name = "OUT.png")]
    output: PathBuf,
    /// Width and height in pixels
    #[arg(long, value_name = "WxH", default_value = "1280x720", value_parser = size)]
    size: [u32; 2],
    /// Overlays to draw, with commas between [default: voxels for a .svo, else none]
    #[arg(long, value_name = "NAMES", value_delimiter = ',', ignore_case = true)]
    overlay: Vec<Overlay>,
    /// Where the slice lies, like y=2.5; turns that overlay on
    #[arg(long, value_name = "AXIS=METRES", value_parser = plane)]
    slice: Option<(usize, f64)>,
    /// Cut away all that is beyond a plane, like y=12
    #[arg(long, value_name = "AXIS=METRES", value_parser = plane)]
    section: Option<(usize, f64)>,
    /// top, bottom, front, back, left, right, or the name of one of the level's bookmarks
    #[arg(long, value_name = "NAME")]
    view: Option<String>,
    /// Where the camera is
    #[arg(long, value_name = "X,Y,Z", conflicts_with = "view", allow_hyphen_values = true, value_parser = values::point)]
    eye: Option<DVec3>,
    /// What the camera looks at [default: the middle of the volumes]
    #[arg(long, value_name = "X,Y,Z", requires = "eye", allow_hyphen_values = true, value_parser = values::point)]
    target: Option<DVec3>,
    /// The agent whose octree is drawn [default: the first]
    #[arg(long, value_name = "NAME")]
    agent: Option<String>,
    /// Layers of every volume
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(..=i64::from(MAX_LAYERS)))]
    layers: Option<u8>,
    /// Bake for agents of this radius, in place of the level's
    #[arg(long, value_name = "METRES", allow_negative_numbers = true, value_parser = values::length)]
    radius: Option<f64>,
    /// Leave out the level's routes
    #[arg(long)]
    no_routes: bool,
    /// Draw the far side of one-sided walls
    #[arg(long)]
    back_faces: bool,
    /// Use the light theme's colours
    #[arg(long)]
    light: bool,
    /// Print JSON, for scripts
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    import: ImportFlags,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Overlay {
    /// The flyable space on a plane, coloured by island
    Slice,
    /// The same, coloured by layer
    SliceLayers,
    /// Blocked voxels
    Voxels,
    /// Nodes that hold 4 x 4 x 4 voxels
    Leaves,
    /// Nodes, coloured by layer
    Nodes,
    /// Neighbour links
    Links,
    /// Where paths cross between volumes
    Joins,
}

pub fn run(arguments: &Arguments, out: &mut Output) -> Result<Answer> {
    let Arguments { input, output, size, .. } = arguments;
    ensure!(
        output.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("png")),
        "{}: the picture is a PNG. Give -o a name ending in .png.",
        output.display()
    );
    let (document, from_file) = open(arguments)?;
    let mut switches = switches(arguments, &document);
    switches.blocked |= from_file.is_some() && !switches.show_overlay();
    let mut still = Still::new(&document, *size);
    set_up(&mut still, arguments, &document)?;
    let mut headless = Headless::new()?;

    let has_routes = !arguments.no_routes && !document.routes().is_empty();
    let navigation = match from_file {
        None if has_routes || switches.show_overlay() => {
            Some(bake(&document).with_context(|| input.display().to_string())?)
        }
        from_file => from_file,
    };
    let mut overlays = Overlays::default();
    if let Some(navigation) = &navigation {
        switches.agent = agent_index(navigation, arguments.agent.as_deref()).map_err(|_| {
            let names = navigation.agents().iter().map(|agent| agent.name.as_str());
            let name = arguments.agent.as_deref().unwrap_or_default();
            anyhow!("there is no agent {}. {}", quoted(name), suggest(name, names))
        })?;
        overlays = still.overlays(navigation, &switches);
    }
    let mut frame = still.frame(&overlays);
    if let Some(navigation) = navigation.filter(|_| has_routes) {
        still.add_routes(&mut frame, &navigation);
    }
    let bytes = progress::with_spinner("Drawing", || headless.png(&frame, *size))?;
    atomic::write(output, &bytes)?;

    let titles: Vec<_> = overlays.shown.iter().map(|overlay| &overlay.title).collect();
    let [width, height] = size;
    if arguments.json {
        let bytes = bytes.len();
        out.json(&json!({ "width": width, "height": height, "bytes": bytes, "overlays": titles }))?;
    } else {
        writeln!(out, "{}: {width} x {height}", printable(&output.display().to_string()))?;
        titles.into_iter().try_for_each(|title| out.row("overlay", title))?;
    }
    Ok(Answer::Done)
}

/// The input as a document with the flags applied and, if it is a `.svo`, its navigation.
fn open(arguments: &Arguments) -> Result<(Document, Option<Navigation>)> {
    let assets = Assets::default();
    let mut level = match input::open(&arguments.input, arguments.import.options(), &assets)? {
        Opened::Level(level) => level,
        Opened::Model(mesh) => {
            wrap::level_around(&mesh, &assets, Fit::Bounds, arguments.radius.unwrap_or(0.0))?
        }
        Opened::Baked(_) if arguments.layers.is_some() || arguments.radius.is_some() => bail!(
            "{}: this is already a bake, so --layers and --radius cannot apply. Give its level.",
            arguments.input.display()
        ),
        Opened::Baked(navigation) => {
            return Ok((Document::from_level(level_of(&navigation)), Some(navigation)));
        }
    };
    input::colliders(&arguments.input, &level.objects, &assets)?;
    if let Some(radius) = arguments.radius {
        level.agents.resize_with(level.agents.len().max(1), Agent::default);
        level.agents.iter_mut().for_each(|agent| agent.radius = radius);
    }
    for volume in &mut level.volumes {
        volume.resolution = arguments.layers.map_or(volume.resolution, Resolution::Layers);
    }
    Ok((Document::new(level, None, assets), None))
}

fn bake(document: &Document) -> Result<Navigation> {
    let progress = Progress::default();
    let work = || baking::bake_now(document, &progress);
    progress::with_bar("Baking", || progress.fraction(), work).map_err(anyhow::Error::msg)
}

fn switches(arguments: &Arguments, document: &Document) -> Switches {
    let has = |overlay| arguments.overlay.contains(&overlay);
    let (axis, position) = arguments.slice.unwrap_or((1, Slice::first_height(document)));
    let by_layer = has(Overlay::SliceLayers);
    let has_slice = has(Overlay::Slice) || by_layer || arguments.slice.is_some();
    Switches {
        reach: if has_slice { Reach::Plane } else { Reach::Everything },
        slice: Slice {
            enabled: has_slice,
            axis,
            position,
            coloring: if by_layer { SliceColoring::Layer } else { SliceColoring::Island },
        },
        blocked: has(Overlay::Voxels),
        leaves: has(Overlay::Leaves),
        nodes: has(Overlay::Nodes),
        links: has(Overlay::Links),
        joins: has(Overlay::Joins),
        // Surfaces gain from a large budget, while a lattice would turn to fog.
        detail: if has(Overlay::Voxels) { Detail::High } else { Detail::Normal },
        ..Switches::default()
    }
}

/// Places the camera and the section, and chooses the colours.
fn set_up(still: &mut Still, arguments: &Arguments, document: &Document) -> Result<()> {
    still.colors = if arguments.light { Colors::LIGHT } else { Colors::DARK };
    still.visibility.back_faces = arguments.back_faces;
    if let Some((axis, position)) = arguments.section {
        still.visibility.section = Section { enabled: true, axis, position, flipped: false };
    }
    if let Some(eye) = arguments.eye {
        still.camera.pose = Pose::looking(eye, arguments.target.unwrap_or(still.camera.pivot()));
    }
    let Some(name) = &arguments.view else {
        return Ok(());
    };
    let bookmarks = document.bookmarks();
    if let Some(bookmark) = bookmarks.iter().find(|bookmark| bookmark.name == *name) {
        still.camera.pose = Pose::looking(bookmark.eye, bookmark.target);
    } else if let Some(side) = Side::ALL.into_iter().find(|it| it.name().eq_ignore_ascii_case(name))
    {
        still.camera.pose = still.camera.pose.seen_from(side);
        still.frame_level();
    } else {
        let sides = Side::ALL.map(|side| side.name().to_lowercase());
        let names = sides.iter().chain(bookmarks.iter().map(|bookmark| &bookmark.name));
        bail!("there is no view {}. {}", quoted(name), suggest(name, names.map(String::as_str)));
    }
    Ok(())
}

fn size(text: &str) -> Result<[u32; 2], String> {
    let side = |text: &str| text.trim().parse().ok().filter(|it| (1..=LARGEST_SIDE).contains(it));
    let sides = text.split_once(['x', 'X', '×']).and_then(|(a, b)| Some([side(a)?, side(b)?]));
    sides.ok_or_else(|| format!("write it like 1280x720, each side from 1 to {LARGEST_SIDE}"))
}

fn plane(text: &str) -> Result<(usize, f64), String> {
    let parsed = text.split_once('=').and_then(|(axis, metres)| {
        let axis = ["x", "y", "z"].iter().position(|it| it.eq_ignore_ascii_case(axis.trim()))?;
        Some((axis, metres.trim().parse().ok().filter(|metres: &f64| metres.is_finite())?))
    });
    parsed.ok_or_else(|| "a plane is an axis and a place on it, like y=2.5".to_owned())
}
