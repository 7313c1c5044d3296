//! `voxwing bake`: from a level or a model to a `.svo`.

use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Result, bail};
use glam::DVec3;
use voxwing_authoring::analysis::leaks::finest_voxel;
use voxwing_authoring::analysis::routes::{Verdict, failing_routes, grounded_agents};
use voxwing_authoring::document::Document;
use voxwing_authoring::document::assets::Assets;
use voxwing_authoring::document::open::Kind;
use voxwing_authoring::files::{atomic, paths};
use voxwing_authoring::level::Seed;
use voxwing_runtime::Navigation;

use super::output::{self, Output};
use super::subject::Subject;
use super::summary::Summary;
use super::{Answer, progress, values};

#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
pub struct Arguments {
    /// The file to write
    #[arg(short, long, value_name = "OUT.svo")]
    output: PathBuf,
    /// Keep only what can be reached from here, in place of the level's seeds; may be repeated
    #[arg(long, value_name = "X,Y,Z", value_parser = values::point, allow_hyphen_values = true)]
    seed: Vec<DVec3>,
    /// Drop the void round an interior: the space that sees mostly the backs of faces
    #[arg(long)]
    inside_only: bool,
    /// Threads to use [default: all cores]
    #[arg(long, value_name = "N", value_parser = values::threads())]
    threads: Option<u16>,
    /// Print JSON, for scripts
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    level: Subject,
}

pub fn run(arguments: &Arguments, out: &mut Output) -> Result<Answer> {
    if let Some(threads) = arguments.threads {
        super::use_threads(threads)?;
    }
    let (input, mut document) = (&arguments.level.file, arguments.level.open()?);
    check_output(&arguments.output, document.assets(), input)?;
    choose_space(arguments, &mut document);

    let started = Instant::now();
    let navigation = arguments.level.bake(&document)?;
    let millis = started.elapsed().as_secs_f64() * 1e3;
    warn_of_idle_seeds(&navigation);
    warn_of_flights(&navigation, &document);

    let bytes = progress::with_spinner("Writing", || navigation.to_bytes());
    atomic::write(&arguments.output, &bytes)?;
    let mut summary = Summary::of(&navigation, bytes.len() as u64);
    summary.millis = Some(millis);
    summary.print(&arguments.output, arguments.json, out)?;
    Ok(Answer::Done)
}

fn choose_space(arguments: &Arguments, document: &mut Document) {
    document.set_inside_only(arguments.inside_only || document.inside_only());
    if !arguments.seed.is_empty() {
        for id in document.seeds().ids().collect::<Vec<_>>() {
            document.remove(id);
        }
    }
    for &position in &arguments.seed {
        document.insert(Seed::new("seed", position));
    }
}

fn warn_of_idle_seeds(navigation: &Navigation) {
    for &seed in navigation.seeds() {
        let is_near_air = navigation.agents().iter().enumerate().any(|(index, agent)| {
            let reach = agent.radius + 2.0 * finest_voxel(navigation);
            navigation.nearest_free(index, seed, reach).is_some()
        });
        if !is_near_air {
            output::warning(format_args!(
                "the seed at {} is not in free space, so it is passed over. Move it into free air.",
                output::point(seed)
            ));
        }
    }
}

/// A slip of the shell's completion must not cost a level or a model.
fn check_output(output: &Path, assets: &Assets, input: &Path) -> Result<()> {
    let is_source = matches!(Kind::of(output), Some(Kind::Level | Kind::Model(_)));
    if paths::same_file(output, input)
        || assets.files().iter().any(|file| paths::same_file(output, file))
    {
        bail!(
            "{}: the output would overwrite an input. Give -o another name, ending in .svo.",
            output.display()
        );
    }
    if is_source {
        bail!(
            "{}: that is the name of a level or a model. Give -o a name ending in .svo.",
            output.display()
        );
    }
    Ok(())
}

fn warn_of_flights(navigation: &Navigation, document: &Document) {
    for agent in grounded_agents(navigation) {
        output::warning(format_args!(
            "the agent \"{}\" has no free space. Use more layers, or a smaller radius.",
            agent.name
        ));
    }
    for (route, verdict) in failing_routes(navigation, document.routes().iter().map(|(_, it)| it)) {
        let state = match verdict {
            Verdict::ShouldBeShut => "has a path, but is meant to have none",
            Verdict::TooLong => "is longer than its limit",
            _ => "has no path",
        };
        let name = &route.name;
        output::warning(format_args!("the route \"{name}\" {state}. `voxwing check` says more."));
    }
}
