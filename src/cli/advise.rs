//! `voxwing advise`: what each layer count costs, and the lowest at which every route passes.

use std::io::{self, Write};

use anyhow::Result;
use serde_json::{Value, json};
use voxwing_authoring::analysis::advice::{self, Advice, Cost, Row};
use voxwing_authoring::analysis::wording::{bytes, seconds};
use voxwing_authoring::files::error::{quoted, suggest};
use voxwing_runtime::Progress;

use super::output::{Output, number, printable};
use super::subject::{Subject, in_file};
use super::{Answer, progress};

#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
pub struct Arguments {
    /// Vary this volume alone [default: all at once]
    #[arg(long, value_name = "NAME")]
    volume: Option<String>,
    /// Print JSON, for scripts
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    subject: Subject,
}

pub fn run(arguments: &Arguments, out: &mut Output) -> Result<Answer> {
    let (file, document) = (&arguments.subject.file, arguments.subject.open()?);
    let find = |name: &String| {
        document.volumes().find(name).ok_or_else(|| {
            let remedy = suggest(name, document.volumes().iter().map(|(_, volume)| &*volume.name));
            in_file(file, &format!("there is no volume {}. {remedy}", quoted(name)))
        })
    };
    let only = arguments.volume.as_ref().map(find).transpose()?;
    let advice = progress::with_spinner("Trying layer counts", || {
        advice::advise(&document, only, &Progress::default(), |_| {})
    })
    .map_err(|cause| in_file(file, &cause))?;
    if arguments.json {
        let rows: Vec<_> = advice.rows.iter().map(row_json).collect();
        out.json(
            &json!({ "recommended": advice.recommended, "routes": advice.routes, "rows": rows }),
        )?;
    } else {
        print(&advice, out)?;
    }
    Ok(if advice.recommended.is_some() || advice.routes == 0 {
        Answer::Done
    } else {
        Answer::Negative
    })
}

fn row_json(row: &Row) -> Value {
    let cost = |cost: Cost| json!({ "millis": cost.seconds * 1e3, "memory_bytes": cost.memory_bytes, "bytes": cost.file_bytes });
    json!({
        "layers": row.layers,
        "voxel_size": row.voxel_size,
        "estimate": row.estimate.map(cost),
        "measured": row.trial.as_ref().map(|trial| cost(trial.cost)),
        "failing": row.trial.as_ref().map(|trial| &trial.failing),
        "length": row.trial.as_ref().map(|trial| trial.length()),
    })
}

fn print(advice: &Advice, out: &mut Output) -> io::Result<()> {
    writeln!(out, "layers      voxel      time    memory      file   routes")?;
    for row in &advice.rows {
        let about = if row.trial.is_some() { "" } else { "~" };
        let [time, memory, file] = row.cost().map_or_else(Default::default, |cost| {
            [seconds(cost.seconds), bytes(cost.memory_bytes), bytes(cost.file_bytes)]
                .map(|it| format!("{about}{it}"))
        });
        let (voxel, outcome) = (number(row.voxel_size), printable(&row.outcome(advice.routes)));
        let line =
            format!("{:>6} {voxel:>8} m {time:>9} {memory:>9} {file:>9}   {outcome}", row.layers);
        writeln!(out, "{}", line.trim_end())?;
    }
    writeln!(out, "\n{}", printable(&advice.conclusion()))
}
