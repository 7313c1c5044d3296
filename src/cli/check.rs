//! `voxwing check`: a level's routes and squads as tests.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use serde::Serialize;
use voxwing_authoring::analysis::check::{Committed, Report, RouteCheck, SquadCheck};
use voxwing_authoring::document::open::{self, Kind};
use voxwing_authoring::files::{atomic, paths};
use voxwing_authoring::flight::warn_of_snags;
use voxwing_runtime::Progress;

use super::diff::DiffJson;
use super::explain::NoPathJson;
use super::jams::VerdictJson;
use super::output::{self, Output, printable};
use super::subject::{Subject, in_file};
use super::{Answer, progress};

#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
pub struct Arguments {
    /// Also fail if this bake is not what the level gives now
    #[arg(long, value_name = "FILE.svo")]
    svo: Option<PathBuf>,
    /// Also write the results as JUnit XML
    #[arg(long, value_name = "FILE.xml")]
    junit: Option<PathBuf>,
    /// Also fail if the level has fewer routes than this
    #[arg(long, value_name = "N", default_value_t = 0)]
    min_routes: usize,
    /// Print JSON, for scripts
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    subject: Subject,
}

pub fn run(arguments: &Arguments, out: &mut Output) -> Result<Answer> {
    let report = match &arguments.junit {
        Some(junit) => check_into_junit(arguments, junit),
        None => check(arguments),
    }?;
    if arguments.json { out.json(&ReportJson::of(&report)) } else { print(&report, out) }?;
    Ok(if report.is_ok() { Answer::Done } else { Answer::Negative })
}

/// However this run ends, a build server must not find an earlier run's passes in `junit`.
fn check_into_junit(arguments: &Arguments, junit: &Path) -> Result<Report> {
    let level = &arguments.subject.file;
    if Kind::of(junit).is_some() || paths::same_file(junit, level) {
        bail!(in_file(
            junit,
            "that is the name of a level, a model or a bake. Give --junit a name ending in .xml."
        ));
    }
    let write = |xml: String| atomic::write(junit, xml.as_bytes());
    if junit.is_file() {
        write(Report::junit_for_error(level, "the check was stopped before it finished"))?;
    }
    let report = check(arguments);
    write(match &report {
        Ok(report) => report.to_junit(level),
        Err(error) => Report::junit_for_error(level, &format!("{error:#}")),
    })?;
    report
}

fn check(arguments: &Arguments) -> Result<Report> {
    let Arguments { subject, svo, min_routes, .. } = arguments;
    let document = subject.open()?;
    let navigation = subject.bake(&document)?;
    let mut report = progress::with_spinner("Checking", || {
        Report::new(&document, &navigation, &Progress::default())
    })
    .map_err(|cause| in_file(&subject.file, &cause))?;
    warn_of_snags(&mut report, &document, &navigation);
    report.committed = svo.as_ref().map(|file| {
        let stored = open::load_baked(file).map_err(|error| error.to_string());
        Committed::new(file.display().to_string(), stored, &navigation)
    });
    report.min_routes = *min_routes;
    if report.routes.is_empty() && report.squads.is_empty() && *min_routes == 0 {
        output::warning(
            "the level has no routes. Add some in the editor; `--min-routes 1` makes this a failure.",
        );
    }
    Ok(report)
}

fn print(report: &Report, out: &mut Output) -> io::Result<()> {
    let mut entry = |mark: &str, line: String, details: Vec<String>| {
        writeln!(out, "{mark:<6}{}", printable(&line))?;
        details.iter().try_for_each(|detail| writeln!(out, "        {}", printable(detail)))
    };
    let mark = |is_ok| if is_ok { "ok" } else { "FAIL" };
    for check in &report.routes {
        entry(
            mark(check.is_ok()),
            format!("\"{}\": {}", check.route.name, check.summary()),
            check.details(),
        )?;
    }
    for check in &report.squads {
        let line = format!("squad \"{}\": {}", check.name, check.summary());
        entry(mark(check.is_ok()), line, check.details())?;
    }
    for problem in &report.problems {
        entry(if problem.is_error { "FAIL" } else { "warn" }, problem.line(), Vec::new())?;
    }
    if let Some(committed) = &report.committed {
        let line = format!("{}: {}", committed.file, committed.summary());
        entry(mark(committed.is_current()), line, committed.details())?;
    }
    writeln!(out, "{}", printable(&report.verdict()))
}

#[derive(Serialize)]
struct ReportJson<'a> {
    ok: bool,
    routes: Vec<RouteJson<'a>>,
    squads: Vec<SquadJson<'a>>,
    problems: Vec<ProblemJson<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    svo: Option<CommittedJson<'a>>,
}

#[derive(Serialize)]
struct RouteJson<'a> {
    name: &'a str,
    ok: bool,
    status: &'a str,
    summary: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    length: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    clearance: Option<f64>,
    #[serde(flatten)]
    no_path: Option<NoPathJson<'a>>,
}

#[derive(Serialize)]
struct SquadJson<'a> {
    name: &'a str,
    ok: bool,
    summary: String,
    details: Vec<String>,
    #[serde(flatten)]
    verdict: Option<VerdictJson<'a>>,
    #[serde(flatten)]
    no_path: Option<NoPathJson<'a>>,
}

#[derive(Serialize)]
struct ProblemJson<'a> {
    severity: &'a str,
    item: Option<&'a str>,
    message: &'a str,
}

#[derive(Serialize)]
struct CommittedJson<'a> {
    file: &'a str,
    up_to_date: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    diff: Option<DiffJson<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<&'a String>,
}

impl<'a> ReportJson<'a> {
    fn of(report: &'a Report) -> Self {
        let route = |check: &'a RouteCheck| RouteJson {
            name: &check.route.name,
            ok: check.is_ok(),
            status: check.status(),
            summary: check.summary(),
            length: check.length(),
            clearance: check.audit.as_ref().map(|audit| audit.clearance),
            no_path: check.no_path.as_ref().map(NoPathJson::of),
        };
        let squad = |check: &'a SquadCheck| SquadJson {
            name: &check.name,
            ok: check.is_ok(),
            summary: check.summary(),
            details: check.details(),
            verdict: check.verdict.as_ref().ok().map(VerdictJson::of),
            no_path: check.no_path.as_ref().map(NoPathJson::of),
        };
        let problems = report.problems.iter().map(|problem| ProblemJson {
            severity: if problem.is_error { "error" } else { "warning" },
            item: problem.item.as_deref(),
            message: &problem.message,
        });
        let svo = report.committed.as_ref().map(|committed| CommittedJson {
            file: &committed.file,
            up_to_date: committed.is_current(),
            diff: committed.diff.as_ref().ok().map(DiffJson::of),
            error: committed.diff.as_ref().err(),
        });
        let routes = report.routes.iter().map(route).collect();
        let squads = report.squads.iter().map(squad).collect();
        Self { ok: report.is_ok(), routes, squads, problems: problems.collect(), svo }
    }
}
