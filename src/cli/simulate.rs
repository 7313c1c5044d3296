//! `voxwing simulate`: a crowd, flown by the code that a game runs.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Context, Result, bail};
use glam::DVec3;
use serde::Serialize;
use voxwing_authoring::files::queries;
use voxwing_runtime::Navigation;
use voxwing_runtime::crowd::{Crowd, EventKind, Order, Spawn};

use super::baked::agent_index;
use super::output::{self, Output, number};
use super::subject::{Subject, in_file};
use super::{Answer, values};

const MOST_STEPS: f64 = 1e7;
/// In metres: how near its goal a flier with no radius must come.
const LEAST_TOLERANCE: f64 = 1e-3;

#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
#[command(mut_arg("file", |file| file.help("A level, a model or a .svo")))]
pub struct Arguments {
    /// Rows of six numbers: a flier starts at each start, bound for that goal [default: one for each route]
    #[arg(long, value_name = "FILE")]
    flights: Option<PathBuf>,
    /// The agent that flies [default: the first, or each route's]
    #[arg(long, value_name = "NAME")]
    agent: Option<String>,
    /// The length of a step [default: 1/60]
    #[arg(long, value_name = "SECONDS", value_parser = values::positive_length)]
    step: Option<f64>,
    /// Give up after this long
    #[arg(long, value_name = "SECONDS", default_value_t = 120.0, value_parser = values::length)]
    seconds: f64,
    /// Threads to use; the flight is the same on any number
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = values::threads())]
    threads: u16,
    /// Write every flier's position at every step
    #[arg(long, value_name = "OUT.csv")]
    trace: Option<PathBuf>,
    /// Print JSON, for scripts
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    subject: Subject,
}

#[derive(Default, Serialize)]
struct Report {
    fliers: usize,
    arrived: usize,
    seconds: f64,
    step_micros: Micros,
    searches: u64,
    /// These three count events.
    unreachable: usize,
    pushed_out: usize,
    struck: usize,
}

#[derive(Default, Serialize)]
struct Micros {
    mean: f64,
    p99: f64,
    max: f64,
}

impl Micros {
    fn of(mut steps: Vec<f64>) -> Self {
        steps.sort_by(f64::total_cmp);
        let Some(&max) = steps.last() else { return Self::default() };
        let mean = steps.iter().sum::<f64>() / steps.len() as f64;
        Self { mean, p99: steps[steps.len() * 99 / 100], max }
    }
}

/// One flier's agent, and its points from the start to the goal.
struct Flight {
    agent: usize,
    points: Vec<DVec3>,
}

pub fn run(arguments: &Arguments, out: &mut Output) -> Result<Answer> {
    let dt = arguments.step.unwrap_or(1.0 / 60.0);
    let steps = (arguments.seconds / dt - 1e-9).ceil();
    if steps > MOST_STEPS {
        bail!("that is more than ten million steps. Give a longer --step, or fewer --seconds.");
    }
    super::use_threads(arguments.threads)?;
    let navigation = arguments.subject.navigation()?;
    let flights = flights(arguments, &navigation)?;
    let mut crowd = Crowd::new(&navigation);
    crowd.set_parallel(arguments.threads > 1);
    for Flight { agent, points } in &flights {
        let flier = crowd.add(Spawn::flier(*agent, points[0]))?;
        crowd.order(flier, Order::Follow(points[1..].into()))?;
    }

    let mut trace = arguments.trace.as_deref().map(Trace::create).transpose()?;
    let (mut report, mut micros) = (Report::default(), Vec::new());
    // A loop ends where it starts, so being there is not enough.
    let mut has_set_out = Vec::from_iter(flights.iter().map(|flight| flight.points.len() == 2));
    loop {
        report.seconds = micros.len() as f64 * dt;
        trace.iter_mut().try_for_each(|trace| trace.write(&crowd, report.seconds))?;
        report.arrived = 0;
        for (((_, flier), flight), has_set_out) in
            crowd.fliers().zip(&flights).zip(&mut has_set_out)
        {
            let left = flier.position().distance(flight.points[flight.points.len() - 1]);
            // The margin covers the rounding of a trace.
            let is_there = left <= (0.99 * flier.radius()).max(LEAST_TOLERANCE);
            *has_set_out |= !is_there;
            report.arrived += usize::from(is_there && *has_set_out);
        }
        if report.arrived == flights.len() || micros.len() as f64 >= steps {
            break;
        }
        let started = Instant::now();
        let events = crowd.step(dt)?;
        micros.push(started.elapsed().as_secs_f64() * 1e6);
        let count = |kind| events.iter().filter(|event| event.kind == kind).count();
        report.unreachable += count(EventKind::Unreachable);
        report.pushed_out += count(EventKind::PushedOut);
        report.struck += count(EventKind::Struck);
    }
    trace.map(Trace::finish).transpose()?;

    (report.fliers, report.searches) = (flights.len(), crowd.searches());
    report.step_micros = Micros::of(micros);
    match arguments.json {
        true => out.json(&report)?,
        false => report.print(out)?,
    }
    Ok(if report.arrived == report.fliers { Answer::Done } else { Answer::Negative })
}

fn flights(arguments: &Arguments, navigation: &Navigation) -> Result<Vec<Flight>> {
    let level = &arguments.subject.file;
    let agent = arguments.agent.as_deref().map(|name| agent_index(navigation.agents(), Some(name)));
    let agent = agent.transpose().map_err(|error| error.in_file(level))?;
    let Some(file) = &arguments.flights else {
        let routes = navigation.manifest().routes.iter();
        let flights: Vec<_> = (routes.filter(|it| it.expect_reachable && it.points.len() > 1))
            .map(|it| Flight { agent: agent.unwrap_or(it.agent), points: it.points.clone() })
            .collect();
        if flights.is_empty() {
            bail!(in_file(level, "there are no routes to fly. Add some, or give --flights."));
        }
        return Ok(flights);
    };
    let ends = queries::load(file)?;
    if ends.is_empty() {
        bail!(in_file(file, "there are no flights in it. Write each as a start and a goal."));
    }
    Ok(ends.iter().map(|ends| Flight { agent: agent.unwrap_or(0), points: ends.into() }).collect())
}

struct Trace<'a> {
    path: &'a Path,
    file: BufWriter<File>,
}

impl<'a> Trace<'a> {
    fn create(path: &'a Path) -> Result<Self> {
        let file = File::create(path).and_then(|mut file| {
            writeln!(file, "time,flier,x,y,z")?;
            Ok(BufWriter::new(file))
        });
        Ok(Self { path, file: file.with_context(|| Self::failure(path))? })
    }

    fn write(&mut self, crowd: &Crowd, time: f64) -> Result<()> {
        let written = crowd.fliers().enumerate().try_for_each(|(index, (_, flier))| {
            let DVec3 { x, y, z } = flier.position();
            writeln!(self.file, "{time:.6},{index},{x:.9},{y:.9},{z:.9}")
        });
        written.with_context(|| Self::failure(self.path))
    }

    fn finish(mut self) -> Result<()> {
        self.file.flush().with_context(|| Self::failure(self.path))
    }

    fn failure(path: &Path) -> String {
        format!("{}: the trace cannot be written", path.display())
    }
}

impl Report {
    fn print(&self, out: &mut Output) -> io::Result<()> {
        let Self { arrived, step_micros: Micros { mean, max, .. }, .. } = self;
        let (fliers, seconds) = (output::count(self.fliers, "flier"), number(self.seconds));
        writeln!(out, "{arrived} of {fliers} arrived in {seconds} s")?;
        writeln!(out, "A step took {mean:.0} µs on average, and at most {max:.0} µs")?;
        let troubles = [
            (self.unreachable, "Goals that could not be reached"),
            (self.pushed_out, "Moved out of blocked space"),
            (self.struck, "Struck by a mover"),
        ];
        let mut troubles = troubles.into_iter().filter(|&(count, _)| count > 0);
        troubles.try_for_each(|(count, what)| writeln!(out, "{what}: {count}"))
    }
}
