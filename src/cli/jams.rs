//! Bottlenecks and squads' verdicts, as `simulate` and `check` give them in JSON.

use serde::Serialize;
use voxwing_authoring::analysis::traffic::{Bottleneck, Obstruction, Standing, Verdict};

#[derive(Serialize)]
pub struct BottleneckJson<'a> {
    cause: &'a str,
    place: [f64; 3],
    #[serde(skip_serializing_if = "Option::is_none")]
    size: Option<[f64; 2]>,
    names: Vec<&'a str>,
    /// Fliers a second.
    flow: f64,
    /// Seconds, summed over the `fliers` who waited.
    waited: f64,
    fliers: usize,
    message: String,
    remedy: String,
}

impl<'a> BottleneckJson<'a> {
    pub fn of(bottleneck: &'a Bottleneck) -> Self {
        let culprits = || bottleneck.culprits.iter().map(|culprit| &*culprit.name).collect();
        let (cause, size, names) = match &bottleneck.obstruction {
            Obstruction::Gap { size } => ("gap", Some(*size), culprits()),
            Obstruction::Movers(names) => ("mover", None, names.iter().map(|it| &**it).collect()),
            Obstruction::Crowding => ("crowding", None, Vec::new()),
        };
        let Bottleneck { place, flow, waited, fliers, .. } = *bottleneck;
        let (message, remedy) = (bottleneck.summary(), bottleneck.advice());
        Self { cause, place: place.into(), size, names, flow, waited, fliers, message, remedy }
    }
}

#[derive(Serialize)]
pub struct VerdictJson<'a> {
    status: &'a str,
    fliers: usize,
    arrived: usize,
    /// From its start to the last arrival.
    seconds: Option<f64>,
    arrive_within: Option<f64>,
    /// Places in the squad, from 0.
    late: &'a [usize],
    waited_for: Vec<BottleneckJson<'a>>,
}

impl<'a> VerdictJson<'a> {
    pub fn of(verdict: &'a Verdict) -> Self {
        Self {
            status: match verdict.standing {
                Standing::NotStarted => "not_started",
                Standing::UnderWay => "under_way",
                Standing::Arrived => "arrived",
                Standing::Late => "late",
            },
            fliers: verdict.fliers,
            arrived: verdict.times.len(),
            seconds: verdict.last_arrival(),
            arrive_within: verdict.deadline,
            late: &verdict.late,
            waited_for: verdict.delays.iter().map(|(it, _)| BottleneckJson::of(it)).collect(),
        }
    }
}
