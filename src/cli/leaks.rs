//! `voxwing leaks`: where an interior opens into the void, and which routes fly out there.

use std::io::{self, Write};

use anyhow::{Result, anyhow};
use glam::DVec3;
use serde::Serialize;
use voxwing_authoring::analysis::leaks::{Leak, Search, routes_that_leave};
use voxwing_authoring::baking::{Settings, baker_for};
use voxwing_runtime::Progress;

use super::baked::agent_index;
use super::output::{self, Output, count, number, printable};
use super::subject::Subject;
use super::{Answer, progress, values};

#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
pub struct Arguments {
    /// A point inside [default: a seed, a route's start, a spawn point or the roomiest place]
    #[arg(long, value_name = "X,Y,Z", value_parser = values::point, allow_hyphen_values = true)]
    from: Option<DVec3>,
    /// The agent that must not get out [default: the first]
    #[arg(long, value_name = "NAME")]
    agent: Option<String>,
    /// Print JSON, for scripts
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    level: Subject,
}

#[derive(Serialize)]
struct Report {
    sealed: bool,
    start: [f64; 3],
    leaks: Vec<Exit>,
    routes: Vec<Exit>,
}

#[derive(Serialize)]
struct Exit {
    /// The route's, if it is one that leaves here.
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<String>,
    at: [f64; 3],
    distance: f64,
    points: Vec<[f64; 3]>,
}

impl Exit {
    fn new(name: Option<String>, leak: Leak) -> Self {
        let points = leak.points.iter().map(DVec3::to_array).collect();
        Self { name, at: leak.at.into(), distance: leak.distance, points }
    }
}

pub fn run(arguments: &Arguments, out: &mut Output) -> Result<Answer> {
    let (input, document) = (&arguments.level.file, arguments.level.open()?);
    let in_file = |error: String| anyhow!("{}: {error}", input.display());
    let agent = agent_index(&Settings::of(&document).agents, arguments.agent.as_deref())
        .map_err(|error| error.in_file(input))?;
    let mut baker = baker_for(&document).map_err(in_file)?;
    let routes =
        progress::with_spinner("Flying routes", || routes_that_leave(&document, &mut baker))
            .map_err(|error| in_file(error.to_string()))?;
    let search = Search::new(&document, agent, arguments.from);
    let trace = progress::with_spinner("Tracing", || search.run(&mut baker, &Progress::default()))
        .map_err(|error| in_file(error.to_string()))?;
    let report = Report {
        sealed: trace.leaks.is_empty() && routes.is_empty(),
        start: trace.start.into(),
        leaks: trace.leaks.into_iter().map(|leak| Exit::new(None, leak)).collect(),
        routes: routes.into_iter().map(|(name, leak)| Exit::new(Some(name), leak)).collect(),
    };
    if arguments.json {
        out.json(&report)?;
    } else {
        write!(out, "{}: ", printable(&input.to_string_lossy()))?;
        report.print(out)?;
    }
    Ok(if report.sealed { Answer::Done } else { Answer::Negative })
}

impl Report {
    fn print(&self, out: &mut Output) -> io::Result<()> {
        let start = output::point(self.start.into());
        match self.leaks.len() {
            0 => writeln!(out, "no void can be reached from {start}")?,
            leaks => writeln!(out, "{} into the void, traced from {start}", count(leaks, "leak"))?,
        }
        for exit in self.leaks.iter().chain(&self.routes) {
            let place =
                format!("at {}, after {} m", output::point(exit.at.into()), number(exit.distance));
            match &exit.name {
                Some(name) => {
                    out.row("route", format_args!("\"{}\" leaves {place}", printable(name)))?
                }
                None => out.row("leak", place)?,
            }
        }
        Ok(())
    }
}
