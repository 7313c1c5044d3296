//! `voxwing path`: one flight, or a file of them, through a `.svo`.

use std::io::{self, IsTerminal, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Instant;

use anyhow::{Context, Result, bail};
use glam::DVec3;
use rayon::prelude::*;
use serde::Serialize;
use voxwing_authoring::FileError;
use voxwing_authoring::analysis::routes::{BrokenLeg, Legs, gate_in_the_way};
use voxwing_authoring::files::error::{quoted, suggest};
use voxwing_authoring::files::limits;
use voxwing_authoring::files::queries::{self, Ends};
use voxwing_runtime::{Navigation, PathError, Query, Route, Search, Searcher};

use super::baked::FlightFlags;
use super::craft::CraftFlags;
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
    #[arg(requires = "to")]
    from: Option<DVec3>,
    /// Where it ends
    #[arg(long, value_name = "X,Y,Z", value_parser = values::point, allow_hyphen_values = true, requires = "from")]
    to: Option<DVec3>,
    /// A waypoint between the two; may be repeated
    #[arg(long, value_name = "X,Y,Z", value_parser = values::point, allow_hyphen_values = true, requires = "from", conflicts_with_all = ["route", "queries"])]
    via: Vec<DVec3>,
    /// One of the level's routes, which the file carries
    #[arg(long, value_name = "NAME", conflicts_with_all = ["from", "to", "queries"])]
    route: Option<String>,
    /// A .3dscen, or rows of six numbers; - reads standard input
    #[arg(long, value_name = "FILE", conflicts_with_all = ["from", "to"])]
    queries: Option<PathBuf>,
    #[command(flatten)]
    flight: FlightFlags,
    #[command(flatten)]
    craft: CraftFlags,
    /// If the goal cannot be reached, fly to the nearest point that can
    #[arg(long)]
    partial: bool,
    /// Give the flight curve, sampled as a polyline
    #[arg(long)]
    smooth: bool,
    /// Let a blocked end move this far to free space
    #[arg(long, value_name = "METRES", value_parser = values::length)]
    snap: Option<f64>,
    /// For --snap: where the agent last was in free space, which tells the start's side of a wall
    #[arg(long, value_name = "X,Y,Z", value_parser = values::point, allow_hyphen_values = true, requires = "snap", conflicts_with = "queries")]
    hint: Option<DVec3>,
    /// Which search finds the path
    #[arg(long, value_enum, default_value_t = SearchName::Shortest)]
    search: SearchName,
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

#[derive(Clone, Copy, clap::ValueEnum)]
enum SearchName {
    /// Nearly always within 2% of the shortest path
    Shortest,
    /// Two or three times sooner, for a path about 1% longer
    Quickest,
    /// Plain A* over the octree's neighbour links
    Links,
}

pub fn run(arguments: &Arguments, out: &mut Output) -> Result<Answer> {
    super::use_threads(arguments.threads)?;
    let (navigation, mut agent) = arguments.flight.load(&arguments.file)?;
    let stored = arguments.route.as_deref().map(|name| stored_route(&navigation, name));
    let stored = stored.transpose().map_err(|error| error.in_file(&arguments.file))?;
    if let Some(route) = stored.filter(|_| arguments.flight.agent.is_none()) {
        agent = route.agent;
    }
    let mut query = arguments.query(agent);
    if let Some(headings) = stored.and_then(|it| navigation.manifest().headings.get(&it.name)) {
        [query.from_heading, query.to_heading] = *headings;
    }
    arguments.craft.apply(navigation.manifest(), &mut query);
    let finder = Finder { navigation: &navigation, query, arguments };

    if let Some(file) = &arguments.queries {
        let queries = read_queries(file)?;
        if queries.is_empty() {
            output::warning(format_args!("{}: there are no queries in it", file.display()));
        }
        finder.answer_all(&queries, out)?;
        return Ok(Answer::Done);
    }
    let points = match (stored, arguments.from.zip(arguments.to)) {
        (Some(route), _) => route.points.clone(),
        (None, Some((from, to))) => [&[from], &arguments.via[..], &[to]].concat(),
        (None, None) => bail!("give --from and --to, --route or --queries"),
    };
    let flight = finder.answer(&mut Searcher::default(), &points);
    if let Some(reason) = &flight.reason {
        // This names the right one of several files.
        arguments.flight.check_tiles()?;
        bail!("{}: {reason}", arguments.file.display());
    }
    flight.print(arguments.json, out)?;
    if !arguments.json
        && flight.failure == Some(PathError::Unreachable)
        && let Some(gate) = gate_in_the_way(&navigation, agent, &points)
    {
        writeln!(out, "  The gate {} is shut; with --open there is a path.", quoted(gate))?;
    }
    for point in flight.points.iter().filter(|_| !arguments.json) {
        writeln!(out, "  {}", output::point(DVec3::from_array(*point)))?;
    }
    let arrives = flight.failure.is_none() && flight.partial != Some(true);
    Ok(if arrives { Answer::Done } else { Answer::Negative })
}

fn stored_route<'a>(navigation: &'a Navigation, name: &str) -> Result<&'a Route, FileError> {
    let routes = &navigation.manifest().routes;
    routes.iter().find(|route| route.name == name).ok_or_else(|| {
        let remedy = match routes.is_empty() {
            true => "It has no routes at all: give --from and --to".to_owned(),
            false => suggest(name, routes.iter().map(|route| route.name.as_str())),
        };
        FileError::new(format!("it has no route {}", quoted(name)), remedy)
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

impl Arguments {
    /// A query that lacks only its ends.
    fn query(&self, agent: usize) -> Query {
        let mut query = Query::new(DVec3::ZERO, DVec3::ZERO);
        query.partial = self.partial;
        query.agent = agent;
        query.smooth = self.smooth;
        query.snap = self.snap.unwrap_or(0.0);
        query.from_hint = self.hint;
        query.search = match self.search {
            SearchName::Shortest => Search::Shortest,
            SearchName::Quickest => Search::Quickest,
            SearchName::Links => Search::Links,
        };
        query.budget = self.budget;
        query
    }
}

struct Finder<'a> {
    navigation: &'a Navigation,
    query: Query,
    arguments: &'a Arguments,
}

impl Finder<'_> {
    fn answer(&self, searcher: &mut Searcher, stops: &[DVec3]) -> Flight {
        let query = self.query;
        let started = Instant::now();
        let outcome = loop {
            match Legs::find(searcher, self.navigation, query, stops) {
                // Another thread is reading a tile that it needs.
                Err(BrokenLeg { error: PathError::Waiting, .. }) => std::thread::yield_now(),
                outcome => break outcome,
            }
        };
        let micros = started.elapsed().as_nanos() as f64 / 1e3;
        match outcome {
            Ok(legs) => {
                let points = legs.joined();
                Flight {
                    status: "found",
                    micros,
                    length: Some(points.windows(2).map(|pair| pair[0].distance(pair[1])).sum()),
                    cost: Some(legs.cost),
                    points: points.iter().map(DVec3::to_array).collect(),
                    partial: query.partial.then_some(legs.is_partial),
                    ..Flight::default()
                }
            }
            Err(BrokenLeg { leg, error }) => Flight {
                status: error.code(),
                micros,
                leg: (stops.len() > 2).then_some(leg + 1),
                failure: Some(error),
                reason: searcher.tile_error().map(ToString::to_string),
                ..Flight::default()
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
                    share.iter().map(|ends| self.answer(searcher, ends))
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
#[derive(Default, Serialize)]
struct Flight {
    status: &'static str,
    micros: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    length: Option<f64>,
    /// The length, with each metre in a cost zone counted as that zone says.
    #[serde(skip_serializing_if = "Option::is_none")]
    cost: Option<f64>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    points: Vec<[f64; 3]>,
    /// With `--partial`: whether it stops short of the goal.
    #[serde(skip_serializing_if = "Option::is_none")]
    partial: Option<bool>,
    /// With waypoints: the leg that has no path, counted from 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    leg: Option<usize>,
    /// With `--memory`: what is wrong with the tile that it needs.
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<String>,
    #[serde(skip)]
    failure: Option<PathError>,
}

impl Flight {
    fn print(&self, json: bool, out: &mut Output) -> io::Result<()> {
        if json {
            return out.json(self);
        }
        if let Some(failure) = &self.failure {
            let leg = self.leg.map(|leg| format!(" on leg {leg}")).unwrap_or_default();
            let reason = self.reason.clone().unwrap_or_else(|| failure.to_string());
            return writeln!(out, "{}{leg}: {reason}", self.status);
        }
        let (length, points) =
            (number(self.length.unwrap_or(0.0)), output::count(self.points.len(), "point"));
        let short = if self.partial == Some(true) { ", but short of the goal" } else { "" };
        writeln!(out, "found{short}: {length} m through {points}, in {:.0} µs", self.micros)
    }
}
