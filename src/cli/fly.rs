//! `voxwing fly`: a level's routes, each flown by one flier of a crowd.

use std::io::{self, Write};

use anyhow::{Result, bail};
use serde::Serialize;
use voxwing_authoring::analysis::routes::{self, Failure, Question, Verdict};
use voxwing_authoring::analysis::snag::Snag;
use voxwing_authoring::document::Document;
use voxwing_authoring::files::error::{quoted, suggest};
use voxwing_authoring::flight::{Clearances, Sample, Trajectory};
use voxwing_authoring::level::Route;
use voxwing_runtime::{PathError, Searcher};

use super::Answer;
use super::output::{self, Output, number, printable};
use super::subject::{Subject, in_file};

const MOST_SAMPLES: f64 = 1e6;

#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
pub struct Arguments {
    /// Fly this route and no other; may be repeated
    #[arg(long, value_name = "NAME")]
    route: Vec<String>,
    /// Also print where the agent is every so many seconds
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    samples: Option<f64>,
    /// Print JSON, for scripts
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    subject: Subject,
}

fn seconds(text: &str) -> Result<f64, &'static str> {
    let seconds = text.parse().ok().filter(|it: &f64| it.is_finite() && *it > 0.0);
    seconds.ok_or("give a number of seconds above 0, such as 0.1")
}

#[derive(Serialize)]
struct Report<'a> {
    routes: Vec<RouteJson<'a>>,
}

#[derive(Serialize)]
struct RouteJson<'a> {
    name: &'a str,
    status: &'static str,
    #[serde(skip)]
    failure: Option<&'static str>,
    #[serde(flatten)]
    flight: Option<FlightJson<'a>>,
}

#[derive(Serialize)]
struct FlightJson<'a> {
    seconds: f64,
    length: f64,
    top_speed: f64,
    least_clearance: Option<f64>,
    nearest_object: Option<&'a str>,
    arrivals: Vec<f64>,
    complete: bool,
    #[serde(skip)]
    snag: Option<Snag>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    samples: Vec<SampleJson>,
}

#[derive(Serialize)]
struct SampleJson {
    time: f64,
    position: [f64; 3],
    heading: [f64; 3],
    speed: f64,
    /// In degrees.
    bank: f64,
    clearance: Option<f64>,
}

pub fn run(arguments: &Arguments, out: &mut Output) -> Result<Answer> {
    let document = arguments.subject.open()?;
    let chosen = choose(arguments, &document)?;
    let navigation = arguments.subject.bake(&document)?;
    let (mut searcher, mut outcome) = (Searcher::default(), Answer::Done);
    let mut report = Report { routes: Vec::new() };
    for route in chosen {
        let answer = routes::Answer::new(&mut searcher, &navigation, Question::of(route));
        if answer.verdict(route) == Verdict::Fails {
            outcome = Answer::Negative;
        }
        let flight = Trajectory::of(&navigation, &answer);
        if flight.as_ref().is_some_and(|flight| !flight.is_complete()) {
            outcome = Answer::Negative;
        }
        let flight = flight.map(|it| describe(&it, route, &document, arguments.samples));
        report.routes.push(RouteJson {
            name: &route.name,
            status: match &answer.outcome {
                Ok(_) => "found",
                Err(Failure::Path(error)) => error.code(),
                Err(Failure::UnknownAgent(_)) => PathError::UnknownAgent.code(),
            },
            failure: answer.outcome.as_ref().err().map(Failure::summary),
            flight: flight.transpose()?,
        });
    }
    match arguments.json {
        true => out.json(&report)?,
        false => report.routes.iter().try_for_each(|route| route.print(out))?,
    }
    Ok(outcome)
}

fn choose<'a>(arguments: &Arguments, document: &'a Document) -> Result<Vec<&'a Route>> {
    let all = || document.routes().iter().map(|(_, route)| route);
    let file = &arguments.subject.file;
    if document.routes().is_empty() {
        bail!(in_file(file, "there are no routes to fly. Add some in the editor, with Shift+R."));
    }
    let named = |name: &String| {
        all().find(|route| route.name == *name).ok_or_else(|| {
            let remedy = suggest(name, all().map(|route| route.name.as_str()));
            in_file(file, &format!("there is no route {}. {remedy}", quoted(name)))
        })
    };
    match arguments.route.is_empty() {
        true => Ok(all().collect()),
        false => arguments.route.iter().map(named).collect(),
    }
}

fn describe<'a>(
    flight: &Trajectory,
    route: &Route,
    document: &'a Document,
    step: Option<f64>,
) -> Result<FlightJson<'a>> {
    if step.is_some_and(|step| flight.duration() / step > MOST_SAMPLES) {
        bail!(
            "{} takes {} s, which is more than a million samples. Give --samples a longer step.",
            quoted(&route.name),
            number(flight.duration())
        );
    }
    let clearances = Clearances::of(document);
    let pinch = clearances.least(flight);
    let sample = |it: Sample| SampleJson {
        time: it.time,
        position: it.position.into(),
        heading: it.heading().into(),
        speed: it.speed,
        bank: it.bank().to_degrees(),
        clearance: clearances.at(it.position).map(|touch| touch.distance),
    };
    Ok(FlightJson {
        seconds: flight.duration(),
        length: flight.curve().length(),
        top_speed: flight.top_speed(),
        least_clearance: pinch.map(|pinch| pinch.touch.distance),
        nearest_object: pinch.and_then(|pinch| document.name_of(pinch.touch.item)),
        arrivals: flight.arrivals().to_vec(),
        complete: flight.is_complete(),
        snag: flight.snag(),
        samples: step.into_iter().flat_map(|step| flight.every(step)).map(sample).collect(),
    })
}

impl RouteJson<'_> {
    fn print(&self, out: &mut Output) -> io::Result<()> {
        write!(out, "\"{}\": {}", printable(self.name), self.failure.unwrap_or_default())?;
        let Some(flight) = &self.flight else { return writeln!(out) };
        if !flight.complete {
            write!(out, "stuck on the way after ")?;
        }
        let FlightJson { seconds, length, top_speed, .. } = flight;
        write!(out, "{seconds:.2} s, {length:.2} m, top speed {top_speed:.2} m/s")?;
        if let Some((least, object)) = flight.least_clearance.zip(flight.nearest_object) {
            write!(out, ", least clearance {} m at \"{}\"", number(least), printable(object))?;
        }
        writeln!(out)?;
        flight.snag.iter().try_for_each(|snag| writeln!(out, "  {snag}"))?;
        for SampleJson { time, position, speed, bank, clearance, .. } in &flight.samples {
            write!(out, "{time:9.3} s {speed:7.2} m/s  bank {bank:3.0}°")?;
            if let Some(clearance) = clearance {
                write!(out, "  clearance {clearance:6.2} m")?;
            }
            writeln!(out, "  {}", output::point((*position).into()))?;
        }
        Ok(())
    }
}
