//! `voxwing explain`: why there is no path, or why a voxel is blocked.

use std::io::Write;
use std::time::Instant;

use anyhow::{Result, bail};
use glam::DVec3;
use serde::Serialize;
use serde_json::json;
use voxwing_authoring::analysis::no_path::{self, Cause, Finding, NoPath, Unflyable};
use voxwing_authoring::analysis::routes::{self, Failure, Question, Verdict};
use voxwing_authoring::analysis::{blocked, wording};
use voxwing_authoring::document::Document;
use voxwing_authoring::files::error::{quoted, suggest};
use voxwing_runtime::{Navigation, Progress, Searcher};

use super::output::{self, Output, count, printable};
use super::subject::{Subject, in_file};
use super::{Answer, progress, values};

#[derive(clap::Args)]
#[command(allow_negative_numbers = true, group = clap::ArgGroup::new("question").required(true))]
pub struct Arguments {
    /// Why this route of the level has no path
    #[arg(long, value_name = "NAME", group = "question", conflicts_with = "agent")]
    route: Option<String>,
    /// Why there is no path from here
    #[arg(long, value_name = "X,Y,Z", group = "question", requires = "to", allow_hyphen_values = true, value_parser = values::point)]
    from: Option<DVec3>,
    /// To here
    #[arg(long, value_name = "X,Y,Z", requires = "from", conflicts_with_all = ["route", "voxel"], allow_hyphen_values = true, value_parser = values::point)]
    to: Option<DVec3>,
    /// Why the voxel that holds this point is blocked
    #[arg(long, value_name = "X,Y,Z", group = "question", allow_hyphen_values = true, value_parser = values::point)]
    voxel: Option<DVec3>,
    /// The agent [default: the first]
    #[arg(long, value_name = "NAME", conflicts_with = "radius")]
    agent: Option<String>,
    /// Print JSON, for scripts
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    subject: Subject,
}

pub fn run(arguments: &Arguments, out: &mut Output) -> Result<Answer> {
    let Arguments { subject, agent, .. } = arguments;
    let document = subject.open()?;
    let unknown = |kind: &str, name: &str, known: Vec<&str>| {
        in_file(
            &subject.file,
            &format!("there is no {kind} {}. {}", quoted(name), suggest(name, known)),
        )
    };
    let question = match &arguments.route {
        Some(name) => match document.routes().find(name).and_then(|id| document.get(id)) {
            Some(route) => Question::of(route),
            None => bail!(unknown(
                "route",
                name,
                document.routes().iter().map(|it| &*it.1.name).collect()
            )),
        },
        None => Question {
            points: arguments.from.into_iter().chain(arguments.to).collect(),
            agent: agent.clone(),
            ..Question::default()
        },
    };
    let navigation = subject.bake(&document)?;
    let Ok(index) = routes::agent_index(&navigation, agent.as_deref()) else {
        let known = navigation.agents().iter().map(|agent| &*agent.name).collect();
        bail!(unknown("agent", agent.as_deref().unwrap_or_default(), known));
    };
    match arguments.voxel {
        Some(point) => voxel(arguments, &document, &navigation, index, point, out),
        None => flight(arguments, &document, &navigation, question, out),
    }
}

fn flight(
    arguments: &Arguments,
    document: &Document,
    navigation: &Navigation,
    question: Question,
    out: &mut Output,
) -> Result<Answer> {
    let answer = routes::Answer::new(&mut Searcher::default(), navigation, question);
    let route = arguments.route.as_ref().and_then(|name| document.routes().find(name));
    let verdict = route.and_then(|id| document.get(id)).map(|route| answer.verdict(route));
    let expected = verdict == Some(Verdict::StaysShut);
    let started = Instant::now();
    let explain = || no_path::explain_route(document, navigation, &answer, &Progress::default());
    let no_path = progress::with_spinner("Explaining", explain)
        .map_err(|it| in_file(&arguments.subject.file, &it))?;
    let millis = started.elapsed().as_secs_f64() * 1e3;
    match (&answer.outcome, &no_path, arguments.json) {
        (Ok(flight), _, true) => {
            out.json(&json!({ "status": "found", "length": flight.length() }))?
        }
        (Ok(flight), _, false) => {
            writeln!(out, "There is a path, {} long.", wording::metres(flight.length()))?
        }
        (Err(Failure::Path(error)), Some(no_path), true) => out.json(&FailureJson {
            status: error.code(),
            expected,
            millis,
            no_path: NoPathJson::of(no_path),
        })?,
        (Err(_), Some(no_path), _) if expected => {
            writeln!(out, "The route is unreachable, as expected. This is what keeps it so:")?;
            no_path.facts().iter().try_for_each(|line| writeln!(out, "{}", printable(line)))?
        }
        (Err(_), Some(no_path), _) => {
            no_path.lines().iter().try_for_each(|line| writeln!(out, "{}", printable(line)))?
        }
        (Err(failure), None, _) => bail!(in_file(&arguments.subject.file, &failure.to_string())),
    }
    Ok(if answer.outcome.is_ok() || expected { Answer::Done } else { Answer::Negative })
}

fn voxel(
    arguments: &Arguments,
    document: &Document,
    navigation: &Navigation,
    agent: usize,
    point: DVec3,
    out: &mut Output,
) -> Result<Answer> {
    let Some(report) = blocked::examine(document, navigation, agent, point) else {
        let cause = format!(
            "{} is in no volume, so it has no voxel. Give a point inside one.",
            output::point(point)
        );
        bail!(in_file(&arguments.subject.file, &cause));
    };
    let (suspect, work) = (report.suspect.as_ref(), &report.work);
    if arguments.json {
        let axes = suspect.iter().flat_map(|it| &it.axes);
        let axes =
            axes.map(|it| json!({ "direction": it.direction.to_array(), "overlap": it.overlap }));
        out.json(&json!({
            "blocked": report.verdict.is_blocked(),
            "reason": report.verdict.code(),
            "volume": report.volume,
            "voxel": report.voxel.to_array(),
            "center": report.cube.position.to_array(),
            "voxel_size": report.cube.scale.x,
            "object": suspect.map(|it| &it.name),
            "triangle": suspect.and_then(|it| Some(it.triangle?.0)),
            "corners": suspect.and_then(|it| Some(it.triangle?.1.0.map(|corner| corner.to_array()))),
            "distance": suspect.map(|it| it.distance),
            "axes": Vec::from_iter(axes),
            "visited": {
                "nodes": work.nodes.len(),
                "objects": work.objects,
                "mesh_nodes": work.mesh_nodes,
                "triangles": work.triangles,
            },
        }))?;
    } else {
        writeln!(out, "{}\n  {}", printable(&report.headline()), printable(&report.reason()))?;
        let (size, center) =
            (output::number(report.cube.scale.x), output::point(report.cube.position));
        let volume = printable(&report.volume);
        out.row(
            "voxel",
            format_args!("{} of \"{volume}\", {size} m about {center}", report.voxel),
        )?;
        let (nodes, objects) = (count(work.nodes.len(), "node"), count(work.objects, "object"));
        out.row("level tree", format_args!("{nodes} visited, {objects} near"))?;
        let (nodes, triangles) =
            (count(work.mesh_nodes, "node"), count(work.triangles, "triangle"));
        out.row("mesh trees", format_args!("{nodes} visited, {triangles} tested"))?;
    }
    Ok(Answer::Done)
}

#[derive(Serialize)]
struct FailureJson<'a> {
    status: &'a str,
    /// Whether the route is meant to be unreachable.
    expected: bool,
    /// The explanation alone.
    millis: f64,
    #[serde(flatten)]
    no_path: NoPathJson<'a>,
}

#[derive(Serialize)]
pub struct NoPathJson<'a> {
    blockers: Vec<&'a str>,
    largest_radius: f64,
    islands: [Option<u32>; 2],
    findings: Vec<FindingJson<'a>>,
}

#[derive(Serialize)]
struct FindingJson<'a> {
    cause: &'a str,
    place: [f64; 3],
    names: Vec<&'a str>,
    message: String,
    remedy: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    radius: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    opens_at_layers: Option<u8>,
    /// For a craft: the limits with which it would pass.
    #[serde(skip_serializing_if = "Option::is_none")]
    passes_with: Option<serde_json::Value>,
}

impl<'a> NoPathJson<'a> {
    pub fn of(no_path: &'a NoPath) -> Self {
        let finding = |finding: &'a Finding| {
            let gap = if let Cause::Gap(gap) = &finding.cause { Some(gap) } else { None };
            FindingJson {
                cause: finding.cause.code(),
                place: finding.place.to_array(),
                names: finding.culprits.iter().map(|culprit| &*culprit.name).collect(),
                message: format!(
                    "{}. {}",
                    finding.headline(no_path.radius),
                    finding.statement(no_path.radius)
                ),
                remedy: finding.remedy(no_path.radius),
                radius: gap.map(|gap| gap.radius),
                opens_at_layers: gap.and_then(|gap| gap.opens_at),
                passes_with: match &finding.cause {
                    Cause::Unflyable(Unflyable { passing, .. }) => Some(
                        json!({ "turn_radius": passing.turn_radius, "max_climb": passing.max_climb }),
                    ),
                    _ => None,
                },
            }
        };
        Self {
            blockers: no_path.blockers(),
            largest_radius: no_path.largest_radius(),
            islands: no_path.islands,
            findings: no_path.findings.iter().map(finding).collect(),
        }
    }
}
