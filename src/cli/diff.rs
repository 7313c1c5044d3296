//! `voxwing diff`: what changed between two bakes.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use serde::Serialize;
use serde_json::{Value, json};
use voxwing_authoring::analysis::diff::{self, AgentDiff, Diff, Outcome, Regrouping, RouteChange};
use voxwing_authoring::document::open::{self, Kind};
use voxwing_runtime::Navigation;
use voxwing_runtime::geometry::Aabb;

use super::output::{Output, printable};
use super::subject::in_file;
use super::{Answer, progress};

#[derive(clap::Args)]
pub struct Arguments {
    /// The earlier bake
    #[arg(value_name = "OLD.svo")]
    old: PathBuf,
    /// The later bake
    #[arg(value_name = "NEW.svo")]
    new: PathBuf,
    /// Print JSON, for scripts
    #[arg(long)]
    json: bool,
}

pub fn run(arguments: &Arguments, out: &mut Output) -> Result<Answer> {
    let (old, new) = (load(&arguments.old)?, load(&arguments.new)?);
    let diff = progress::with_spinner("Comparing", || diff::compare(&old, &new));
    if arguments.json {
        out.json(&DiffJson::of(&diff))?;
    } else if diff.is_same {
        writeln!(out, "The two bakes are the same.")?;
    } else {
        diff.lines().iter().try_for_each(|line| writeln!(out, "{}", printable(line)))?;
    }
    Ok(if diff.is_same { Answer::Done } else { Answer::Negative })
}

/// Any name will do, as version control hands over its copies under names of its own.
fn load(file: &Path) -> Result<Navigation> {
    if matches!(Kind::of(file), Some(Kind::Level | Kind::Model(_))) {
        bail!(in_file(
            file,
            "this is not a bake. Bake it first, or use `voxwing check LEVEL --svo OLD.svo`."
        ));
    }
    Ok(progress::with_spinner("Reading", || open::load_baked(file))?)
}

#[derive(Serialize)]
pub struct DiffJson<'a> {
    same: bool,
    settings: &'a [String],
    agents: Vec<Value>,
    routes: Vec<Value>,
}

impl<'a> DiffJson<'a> {
    pub fn of(diff: &'a Diff) -> Self {
        let (agents, routes) = (diff.agents.iter().map(agent), diff.routes.iter().map(route));
        Self {
            same: diff.is_same,
            settings: &diff.settings,
            agents: agents.collect(),
            routes: routes.collect(),
        }
    }
}

fn space(volume: f64, bounds: &Aabb) -> Value {
    let corners = || json!({ "min": bounds.min.to_array(), "max": bounds.max.to_array() });
    json!({ "volume": volume, "bounds": (volume > 0.0).then(corners) })
}

fn agent(agent: &AgentDiff) -> Value {
    let islands = |regroupings: &[Regrouping]| {
        let one = |it: &Regrouping| json!({ "parts": it.parts, "smallest": space(it.smallest_volume, &it.smallest_bounds) });
        Vec::from_iter(regroupings.iter().map(one))
    };
    json!({
        "name": agent.name,
        "exact": agent.is_exact,
        "gained": space(agent.gained.volume, &agent.gained.bounds),
        "lost": space(agent.lost.volume, &agent.lost.bounds),
        "joined": islands(&agent.joined),
        "split": islands(&agent.split),
    })
}

fn route(change: &RouteChange) -> Value {
    let outcome = |outcome: &Outcome| match outcome {
        Ok(flight) => json!({ "status": "found", "length": flight.length() }),
        Err(error) => json!({ "status": error.code() }),
    };
    json!({
        "name": change.name,
        "change": change.fate.code(),
        "old": change.old.as_ref().map(outcome),
        "new": change.new.as_ref().map(outcome),
    })
}
