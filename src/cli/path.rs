//! `voxwing path`: one flight, or a file of them, through a `.svo`.

use std::io::{self, IsTerminal, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Instant;

use anyhow::{Context, Result, bail};
use glam::DVec3;
use rayon::prelude::*;
use serde::Serialize;
use voxwing_authoring::error::{quoted, suggest};
use voxwing_authoring::open::{self, Kind};
use voxwing_authoring::queries::{self, Ends};
use voxwing_authoring::{FileError, limits};
use voxwing_runtime::{Navigation, PathError, Query, Searcher};

use super::output::{self, Output, number};
use super::{Answer, progress, values};

/// Queries for each thread between two printings, which bounds the memory that answers take.
const BATCH: usize = 256;

#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
pub struct Arguments {
    /// A baked file
    #[arg(value_name = "FILE.svo")]
    file: PathBuf,
    /// Where the flight starts
    #[arg(long, value_name = "X,Y,Z", value_parser = values::point, allow_hyphen_values = true)]
    #[arg(requires = "to", required_unless_present = "queries")]
    from: Option<DVec3>,
    /// Where it ends
    #[arg(long, value_name = "X,Y,Z", value_parser = values::point, allow_hyphen_values = true, requires = "from")]
    to: Option<DVec3>,
    /// A .3dscen, or rows of six numbers; - reads standard input
    #[arg(long, value_name = "FILE", conflicts_with_all = ["from", "to"])]
    queries: Option<PathBuf>,
    /// The agent that flies [default: the first]
    #[arg(long, value_name = "NAME")]
    agent: Option<String>,
    /// Give the flight curve, sampled as a polyline
    #[arg(long)]
    smooth: bool,
    /// Let a blocked end move this far to free space
    #[arg(long, value_name = "METRES", value_parser = values::length)]
    snap: Option<f64>,
    /// Give up a search after this many steps
    #[arg(long, value_name = "N")]
    budget: Option<u32>,
    /// Threads to use
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = values::threads())]
    threads: u16,
    /// Print a line of JSON for each query, for scripts
    #[arg(long)]
    json: bool,
}

pub fn run(arguments: &Arguments, out: &mut Output) -> Result<Answer> {
    super::use_threads(arguments.threads)?;
    if matches!(Kind::of(&arguments.file), Some(Kind::Level | Kind::Model(_))) {
        let file = arguments.file.display();
        bail!(
            "{file}: paths are found in a baked file. Make one with `voxwing bake {file} -o OUT.svo`."
        );
    }
    let navigation = progress::with_spinner("Reading", || open::load_baked(&arguments.file))?;
    let agent = agent_index(&navigation, arguments.agent.as_deref())
        .map_err(|error| error.in_file(&arguments.file))?;
    let finder = Finder { navigation: &navigation, agent, arguments };

    if let Some(file) = &arguments.queries {
        let queries = read_queries(file)?;
        if queries.is_empty() {
            output::warning(format_args!("{}: there are no queries in it", file.display()));
        }
        finder.answer_all(&queries, out)?;
        return Ok(Answer::Done);
    }
    let (from, to) =
        arguments.from.zip(arguments.to).context("give --from and --to, or --queries")?;
    let flight = finder.answer(&mut Searcher::default(), [from, to]);
    flight.print(arguments.json, out)?;
    for point in flight.points.iter().filter(|_| !arguments.json) {
        writeln!(out, "  {}", output::point(DVec3::from_array(*point)))?;
    }
    Ok(if flight.failure.is_none() { Answer::Done } else { Answer::Negative })
}

fn agent_index(navigation: &Navigation, name: Option<&str>) -> Result<usize, FileError> {
    let Some(name) = name else { return Ok(0) };
    navigation.agent_index(name).ok_or_else(|| {
        let known = navigation.agents().iter().map(|agent| agent.name.as_str());
        FileError::new(
            format!("it was not baked for an agent {}", quoted(name)),
            suggest(name, known),
        )
    })
}

fn read_queries(file: &Path) -> Result<Vec<Ends>> {
    if file != Path::new("-") {
        return Ok(queries::load(file)?);
    }
    let mut bytes = Vec::new();
    let mut input = io::stdin().take(limits::FILE_BYTES.most as u64 + 1);
    input.read_to_end(&mut bytes).context("standard input cannot be read")?;
    limits::FILE_BYTES.check(bytes.len())?;
    Ok(queries::parse(&bytes, false).map_err(|error| error.in_file(Path::new("standard input")))?)
}

struct Finder<'a> {
    navigation: &'a Navigation,
    agent: usize,
    arguments: &'a Arguments,
}

impl Finder<'_> {
    fn answer(&self, searcher: &mut Searcher, [from, to]: Ends) -> Flight {
        let mut query = Query::new(from, to);
        query.agent = self.agent;
        query.smooth = self.arguments.smooth;
        query.snap = self.arguments.snap.unwrap_or(0.0);
        query.budget = self.arguments.budget;
        let started = Instant::now();
        let outcome = searcher.find_path(self.navigation, &query);
        let micros = started.elapsed().as_nanos() as f64 / 1e3;
        match outcome {
            Ok(path) => {
                let points = path.points().iter().map(DVec3::to_array).collect();
                Flight {
                    status: "found",
                    micros,
                    length: Some(path.length()),
                    points,
                    failure: None,
                }
            }
            Err(error) => Flight {
                status: error.code(),
                micros,
                length: None,
                points: Vec::new(),
                failure: Some(error),
            },
        }
    }

    /// Prints a line for each query, in order.
    fn answer_all(&self, queries: &[Ends], out: &mut Output) -> io::Result<()> {
        let mut searchers: Vec<Searcher> =
            (0..self.arguments.threads).map(|_| Searcher::default()).collect();
        let done = AtomicUsize::new(0);
        let mut work = || {
            for batch in queries.chunks(BATCH * searchers.len()) {
                let shares =
                    batch.par_chunks(batch.len().div_ceil(searchers.len())).zip(&mut searchers);
                let flights = shares.flat_map_iter(|(share, searcher)| {
                    share.iter().map(|&ends| self.answer(searcher, ends))
                });
                for flight in flights.collect::<Vec<_>>() {
                    flight.print(self.arguments.json, out)?;
                }
                done.fetch_add(batch.len(), Ordering::Relaxed);
                if out.is_closed() {
                    break;
                }
            }
            Ok(())
        };
        // On a terminal the answers themselves show the progress, and a bar would garble them.
        if io::stdout().is_terminal() {
            return work();
        }
        let fraction = || done.load(Ordering::Relaxed) as f32 / queries.len() as f32;
        progress::with_bar("Finding paths", fraction, work)
    }
}

/// The answer to one query.
#[derive(Serialize)]
struct Flight {
    status: &'static str,
    micros: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    length: Option<f64>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    points: Vec<[f64; 3]>,
    #[serde(skip)]
    failure: Option<PathError>,
}

impl Flight {
    fn print(&self, json: bool, out: &mut Output) -> io::Result<()> {
        if json {
            return out.json(self);
        }
        if let Some(failure) = &self.failure {
            return writeln!(out, "{}: {failure}", self.status);
        }
        let (length, points) =
            (number(self.length.unwrap_or(0.0)), output::count(self.points.len(), "point"));
        writeln!(out, "found: {length} m through {points}, in {:.0} µs", self.micros)
    }
}
