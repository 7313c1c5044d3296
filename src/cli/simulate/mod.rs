//! `voxwing simulate`: a crowd, flown by the code that a game runs, and where it jams.

mod cast;
mod trace;

use std::io::{self, Write};
use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Result, bail};
use serde::Serialize;
use voxwing_authoring::analysis::problems::{Kind, Problems};
use voxwing_authoring::analysis::snag::Snag;
use voxwing_authoring::analysis::traffic::{Bottleneck, STEP, Standing, Traffic, Verdict};
use voxwing_authoring::document::Document;
use voxwing_authoring::files::error::quoted;
use voxwing_runtime::crowd::EventKind;

use super::jams::{BottleneckJson, VerdictJson};
use super::output::{self, Output, number, printable};
use super::subject::Subject;
use super::{Answer, values};
use cast::Cast;
use trace::Trace;

const MOST_STEPS: f64 = 1e7;
/// How many bottlenecks the text lists. JSON has them all.
const MOST_PRINTED: usize = 5;

#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
#[command(mut_arg("file", |file| file.help("A level, a model or a .svo")))]
pub struct Arguments {
    /// Rows of six numbers: a flier starts at each start, bound for that goal [default: the squads, or else one for each route]
    #[arg(long, value_name = "FILE")]
    flights: Option<PathBuf>,
    /// The agent that flies [default: the first, or each route's]
    #[arg(long, value_name = "NAME")]
    agent: Option<String>,
    /// Start this squad at once, whatever it waits for
    #[arg(long, value_name = "SQUAD", conflicts_with = "flights")]
    trigger: Vec<String>,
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
struct Report<'a> {
    fliers: usize,
    /// Those who have somewhere to arrive.
    awaited: usize,
    arrived: usize,
    seconds: f64,
    step_micros: Micros,
    searches: u64,
    /// These three count events.
    unreachable: usize,
    pushed_out: usize,
    struck: usize,
    squads: Vec<SquadJson<'a>>,
    bottlenecks: Vec<BottleneckJson<'a>>,
    /// That of the first flier who has one.
    #[serde(skip)]
    snag: Option<Snag>,
}

#[derive(Serialize)]
struct SquadJson<'a> {
    name: &'a str,
    #[serde(flatten)]
    verdict: VerdictJson<'a>,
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

pub fn run(arguments: &Arguments, out: &mut Output) -> Result<Answer> {
    let dt = arguments.step.unwrap_or(STEP);
    let steps = (arguments.seconds / dt - 1e-9).ceil();
    if steps > MOST_STEPS {
        bail!("that is more than ten million steps. Give a longer --step, or fewer --seconds.");
    }
    super::use_threads(arguments.threads)?;
    let (document, navigation) = arguments.subject.baked()?;
    if arguments.flights.is_none() {
        warn_of_squads(&document);
    }
    let (mut cast, mut crowd) = Cast::spawn(arguments, &navigation)?;
    crowd.set_parallel(arguments.threads > 1);

    let mut trace = arguments.trace.as_deref().map(Trace::create).transpose()?;
    let (mut report, mut micros) = (Report::default(), Vec::new());
    let mut traffic = Traffic::new(&navigation);
    loop {
        report.seconds = micros.len() as f64 * dt;
        trace.iter_mut().try_for_each(|trace| trace.write(&crowd, report.seconds))?;
        let tally = cast.tally(&crowd, traffic.arrivals(), &document);
        (report.awaited, report.arrived) = (tally.awaited, tally.arrived);
        if (tally.arrived == tally.awaited && !tally.goes_on) || micros.len() as f64 >= steps {
            break;
        }
        let started = Instant::now();
        let events = crowd.step(dt)?;
        micros.push(started.elapsed().as_secs_f64() * 1e6);
        let count = |kind| events.iter().filter(|event| event.kind == kind).count();
        report.unreachable += count(EventKind::Unreachable);
        report.pushed_out += count(EventKind::PushedOut);
        report.struck += count(EventKind::Struck);
        traffic.record(&crowd, dt);
    }
    trace.map(Trace::finish).transpose()?;

    let (verdicts, bottlenecks) =
        (traffic.verdicts(&crowd, &document), traffic.bottlenecks(&document));
    report.fliers = crowd.fliers().filter_map(|(_, flier)| flier.agent()).count();
    (report.searches, report.step_micros) = (crowd.searches(), Micros::of(micros));
    let squads =
        verdicts.iter().map(|it| SquadJson { name: &it.name, verdict: VerdictJson::of(it) });
    report.squads = squads.collect();
    report.bottlenecks = bottlenecks.iter().map(BottleneckJson::of).collect();
    report.snag = crowd.fliers().find_map(|(_, flier)| Snag::of(flier));
    match arguments.json {
        true => out.json(&report)?,
        false => report.print(&verdicts, &bottlenecks, out)?,
    }
    Ok(if report.arrived == report.awaited { Answer::Done } else { Answer::Negative })
}

fn warn_of_squads(document: &Document) {
    let mut problems = Problems::default();
    problems.update(document);
    for problem in problems.list() {
        if matches!(problem.kind, Kind::ImpossibleOrder | Kind::MisplacedActor) {
            let name = problem.culprit.and_then(|id| document.name_of(id)).unwrap_or_default();
            output::warning(format_args!("{}: {}", quoted(name), problem.message));
        }
    }
}

impl Report<'_> {
    fn print(
        &self,
        verdicts: &[Verdict],
        bottlenecks: &[Bottleneck],
        out: &mut Output,
    ) -> io::Result<()> {
        let Self { awaited, arrived, step_micros: Micros { mean, max, .. }, .. } = self;
        let (fliers, seconds) = (output::count(self.fliers, "flier"), number(self.seconds));
        match *awaited {
            0 => writeln!(out, "{fliers} flew for {seconds} s"),
            all if all == self.fliers => {
                writeln!(out, "{arrived} of {fliers} arrived in {seconds} s")
            }
            _ => writeln!(
                out,
                "{fliers} flew for {seconds} s; {arrived} of the {awaited} with a goal arrived"
            ),
        }?;
        for verdict in verdicts {
            let is_idle = verdict.standing == Standing::NotStarted;
            let hint = if is_idle { "; --trigger starts it at once" } else { "" };
            writeln!(out, "  \"{}\": {}{hint}", printable(&verdict.name), verdict.summary())?;
        }
        self.snag.iter().try_for_each(|snag| writeln!(out, "A flier is stuck. {snag}"))?;
        writeln!(out, "A step took {mean:.0} µs on average, and at most {max:.0} µs")?;
        let troubles = [
            (self.unreachable, "Goals that could not be reached"),
            (self.pushed_out, "Moved out of blocked space"),
            (self.struck, "Struck by a mover"),
        ];
        for (count, what) in troubles.into_iter().filter(|&(count, _)| count > 0) {
            writeln!(out, "{what}: {count}")?;
        }
        writeln!(
            out,
            "{}",
            if bottlenecks.is_empty() { "No bottlenecks" } else { "Bottlenecks:" }
        )?;
        bottlenecks.iter().take(MOST_PRINTED).try_for_each(|bottleneck| {
            writeln!(out, "  {}\n    {}", printable(&bottleneck.summary()), bottleneck.advice())
        })
    }
}
