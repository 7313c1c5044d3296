//! Whether a squad arrived in time and, if not, who was late, where they waited and what would help.

use std::collections::BTreeMap;

use voxwing_runtime::crowd::{Crowd, FlierId, LiveSquad};

use super::{Bottleneck, Obstruction, Traffic};
use crate::analysis::snag::Snag;
use crate::analysis::wording::short_number;
use crate::document::Document;

/// How many places of waiting are named.
const MOST_DELAYS: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Standing {
    NotStarted,
    /// Some are on their way, and not yet late.
    UnderWay,
    /// All have arrived, and in time if a time is expected.
    Arrived,
    Late,
}

/// How one squad stands, at a moment of its flight. Times are seconds from its start.
#[derive(Clone, Debug)]
pub struct Verdict {
    pub name: String,
    pub standing: Standing,
    /// When all should have arrived.
    pub deadline: Option<f64>,
    pub fliers: usize,
    /// When each arrived that has, the earliest first.
    pub times: Vec<f64>,
    /// The places in the squad, from 0, of those who are late.
    pub late: Vec<usize>,
    /// That of one who cannot get there.
    pub snag: Option<Snag>,
    /// What the late ones waited for, each with their mean wait, the longest first.
    pub delays: Vec<(Bottleneck, f64)>,
    elapsed: f64,
}

impl Traffic {
    /// One for each of the crowd's squads whose order leads somewhere. `document` gives the
    /// expectations and the names of objects.
    pub fn verdicts(&self, crowd: &Crowd, document: &Document) -> Vec<Verdict> {
        let verdict = |live: &LiveSquad| {
            let squad = document.get(document.squads().find(live.name())?)?;
            squad
                .order
                .can_arrive()
                .then(|| self.verdict(crowd, live, squad.arrive_within, document))
        };
        crowd.squads().iter().filter_map(verdict).collect()
    }

    fn verdict(
        &self,
        crowd: &Crowd,
        squad: &LiveSquad,
        deadline: Option<f64>,
        document: &Document,
    ) -> Verdict {
        let members = squad.members();
        let elapsed = squad.started_at().map_or(0.0, |started| crowd.time() - started);
        let mut times = Vec::from_iter(members.iter().filter_map(|&id| self.arrivals.of(id)));
        times.sort_by(f64::total_cmp);
        let is_late = |id| deadline.is_some_and(|it| self.arrivals.of(id).unwrap_or(elapsed) > it);
        let late = Vec::from_iter((0..members.len()).filter(|&place| is_late(members[place])));
        let standing = match squad.started_at() {
            None => Standing::NotStarted,
            Some(_) if !late.is_empty() => Standing::Late,
            Some(_) if times.len() == members.len() => Standing::Arrived,
            Some(_) => Standing::UnderWay,
        };
        let absent = members.iter().filter(|&&id| self.arrivals.of(id).is_none());
        let snag = absent.filter_map(|&id| crowd.flier(id).ok()).find_map(Snag::of);
        Verdict {
            name: squad.name().to_owned(),
            standing,
            deadline,
            fliers: members.len(),
            times,
            snag,
            delays: self
                .delays(&Vec::from_iter(late.iter().map(|&place| members[place])), document),
            late,
            elapsed,
        }
    }

    fn delays(&self, fliers: &[FlierId], document: &Document) -> Vec<(Bottleneck, f64)> {
        let mut means = BTreeMap::<usize, f64>::new();
        for (&site, seconds) in
            fliers.iter().filter_map(|id| self.logs.get(id)).flat_map(|it| &it.waited)
        {
            *means.entry(site).or_default() += seconds / fliers.len() as f64;
        }
        let mut means = Vec::from_iter(means);
        means.sort_by(|a, b| b.1.total_cmp(&a.1));
        let least = means.first().map_or(0.0, |(_, worst)| (worst / 5.0).max(0.2));
        let named = means.into_iter().take(MOST_DELAYS).filter(|&(_, mean)| mean >= least);
        named.map(|(site, mean)| (self.bottleneck(site, document), mean)).collect()
    }
}

fn seconds(time: f64) -> String {
    format!("{} s", short_number(time, 1))
}

impl Verdict {
    /// When the last arrived, once all have.
    pub fn last_arrival(&self) -> Option<f64> {
        self.times.last().copied().filter(|_| self.times.len() == self.fliers)
    }

    /// The outcome, in a line.
    pub fn summary(&self) -> String {
        let (fliers, arrived) = (self.fliers, self.times.len());
        let allowed = self.deadline.map(seconds).unwrap_or_default();
        let last = self.last_arrival().map(seconds);
        match (self.standing, last) {
            (Standing::NotStarted, _) => "has not started".to_owned(),
            (Standing::Late, last) => {
                let end = match last {
                    Some(last) => format!("the last took {last}"),
                    None => format!("{} had not after {}", fliers - arrived, seconds(self.elapsed)),
                };
                format!("{} of {fliers} arrived within {allowed}; {end}", fliers - self.late.len())
            }
            (_, Some(last)) if self.deadline.is_some() => {
                format!("{fliers} of {fliers} arrived in {last}, of {allowed} allowed")
            }
            (_, Some(last)) => format!("{fliers} of {fliers} arrived in {last}"),
            (_, None) => format!("{arrived} of {fliers} arrived after {}", seconds(self.elapsed)),
        }
    }

    /// Why it is late and what would help, a line at a time.
    pub fn details(&self) -> Vec<String> {
        let Some(deadline) = self.deadline.filter(|_| self.standing == Standing::Late) else {
            return Vec::new();
        };
        if let Some(snag) = self.snag {
            return vec![snag.to_string()];
        }
        let mut lines = Vec::new();
        for (bottleneck, mean) in &self.delays {
            lines.push(format!(
                "Those who were late waited {} each for {}.",
                seconds(*mean),
                bottleneck.subject()
            ));
            lines.push(format!("  {}", bottleneck.summary()));
            lines.push(format!("  {}", bottleneck.advice()));
        }
        let in_time = self.fliers - self.late.len();
        let mut options = Vec::new();
        match (self.times.first(), self.delays.first()) {
            (Some(&first), Some((worst, _))) if first < deadline => {
                let needed = (self.fliers - 1) as f64 / (deadline - first);
                if worst.obstruction != Obstruction::Crowding && needed > worst.flow {
                    lines.push(format!(
                        "To be in time, about {} a second must pass.",
                        short_number(needed, 1)
                    ));
                }
            }
            (Some(&first), _) if first >= deadline => {
                lines.push(format!("Even the first took {}.", seconds(first)));
            }
            _ => {}
        }
        if self.delays.is_empty() {
            lines.push("They hardly waited: the way is too long for their speed.".to_owned());
            options.extend(["start nearer".to_owned(), "use a faster agent".to_owned()]);
        } else if in_time > 0 {
            options.push(format!("send about {in_time}"));
        }
        options.extend(self.last_arrival().map(|last| format!("allow {}", seconds(last.ceil()))));
        lines
            .extend((!options.is_empty()).then(|| format!("You could {}.", options.join(", or "))));
        lines
    }
}
