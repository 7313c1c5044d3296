//! Why is there no path?
//!
//! The question is put to the level itself, by baking it again with one thing changed:
//!
//! 1. [`ends`]: is either end outside, in a wall, behind the walls or in forbidden space?
//! 2. [`rules`]: would the two be joined without a zone or "inside only", or are their volumes apart?
//! 3. [`gap`]: would a smaller agent get through? Its path is then pushed away from the true
//!    geometry by [`widen`], until it is caught in the narrowest place.
//! 4. [`wall`]: if not even a point gets through, which walls part the two islands?
//!
//! Where a ball has a path and a craft has none, [`craft`] asks the search instead.

mod craft;
mod ends;
mod gap;
mod probe;
mod rules;
#[cfg(test)]
mod tests;
mod viewpoint;
mod wall;
mod widen;
mod words;

use glam::DVec3;
use voxwing_runtime::{Navigation, PathError, Progress};

use super::routes::{Answer, End, Failure, agent_index};
use crate::document::{Document, ItemId, VolumeId};
pub use craft::{Rule, Unflyable};
pub use gap::with_layers;
use probe::{Probe, Trial};

const CANCELLED: &str = "the explanation was cancelled";

/// Everything that keeps an agent from flying between two points.
#[derive(Clone, Debug)]
pub struct NoPath {
    pub ends: [DVec3; 2],
    /// An index into the bake's agents.
    pub agent: usize,
    pub radius: f64,
    /// The islands of the two ends, where they are free.
    pub islands: [Option<u32>; 2],
    /// At least one, and the likeliest first.
    pub findings: Vec<Finding>,
}

/// One obstacle to the flight.
#[derive(Clone, Debug)]
pub struct Finding {
    pub cause: Cause,
    /// Where to look.
    pub place: DVec3,
    /// Where to look from: on the start's side, with nothing in between.
    pub eye: DVec3,
    /// The way that the agent would fly there, as a unit vector.
    pub heading: DVec3,
    /// The objects, zones or volumes at fault.
    pub culprits: Vec<Culprit>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Culprit {
    pub id: ItemId,
    pub name: String,
}

#[derive(Clone, Debug)]
pub enum Cause {
    /// An end is this far from the nearest volume.
    Outside {
        end: End,
        distance: f64,
    },
    /// An end is this far from geometry, or inside it. With more than the agent's radius, it is in
    /// a voxel of which only another part is too near.
    Blocked {
        end: End,
        clearance: Option<f64>,
    },
    /// An end is behind one-sided walls, and the other is not.
    Behind {
        end: End,
    },
    /// An end is in a no-fly zone or a shut gate, or too near one.
    InZone {
        end: End,
    },
    /// An end is in space that no seed can reach.
    Unseeded {
        end: End,
    },
    /// An end, or else the only way between them, is in space that "inside only" drops.
    Void {
        end: Option<End>,
    },
    /// Opening these gates, or removing these no-fly zones, would join the ends.
    Shut {
        gates_only: bool,
    },
    /// The ends are in volumes that are not joined, and come no nearer than this.
    VolumesApart {
        distance: f64,
    },
    Gap(Gap),
    /// There is no opening at all. This is one of the walls.
    Wall {
        kind: WallKind,
        thickness: f64,
    },
    /// A ball could pass, and a craft cannot.
    Unflyable(Unflyable),
}

/// The narrowest place on the widest way between two islands.
#[derive(Clone, Debug)]
pub struct Gap {
    /// Of the largest ball that passes, measured on the source geometry.
    pub radius: f64,
    /// Where that ball touches.
    pub contacts: Vec<DVec3>,
    /// Whether it also presses against a face of the volume.
    pub is_at_edge: bool,
    /// The ball's track from one island to the other.
    pub way: Vec<DVec3>,
    /// The volume that it is in.
    pub volume: Option<VolumeId>,
    pub voxel_size: f64,
    /// For a gap that is wide enough and only closed by voxels: a layer count that opens it.
    pub opens_at: Option<u8>,
}

/// Why a wall was chosen from all those between two islands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WallKind {
    /// It is the least out of the way.
    Nearest,
    /// It is the smallest object that could be a door.
    Smallest,
    Thinnest,
}

impl NoPath {
    /// The names of the objects and zones that close the way, each once.
    pub fn blockers(&self) -> Vec<&str> {
        let mut names = Vec::new();
        for culprit in self.findings.iter().flat_map(|finding| &finding.culprits) {
            if !matches!(culprit.id, ItemId::Volume(_)) && !names.contains(&&*culprit.name) {
                names.push(&culprit.name);
            }
        }
        names
    }

    /// The radius of the largest agent that the geometry lets through; 0 if there is none.
    pub fn largest_radius(&self) -> f64 {
        let gaps = self.findings.iter().filter_map(|finding| match &finding.cause {
            Cause::Gap(gap) => Some(gap.radius),
            _ => None,
        });
        let widest = gaps.reduce(f64::max);
        let has_gap = widest.is_some();
        let limits = self.findings.iter().filter_map(|finding| match &finding.cause {
            Cause::Gap(_) => widest,
            Cause::Blocked { clearance, .. } => Some(clearance.unwrap_or(0.0)),
            // No larger one was tried.
            Cause::Unflyable(_) => Some(self.radius),
            // It says why the way is shut, and the other findings say how tightly.
            Cause::Behind { .. } => None,
            // These close other ways than the gap's, or follow from it.
            Cause::Shut { .. } | Cause::Void { end: None } | Cause::Unseeded { .. } if has_gap => {
                None
            }
            _ => Some(0.0),
        });
        limits.reduce(f64::min).unwrap_or(0.0)
    }
}

/// Explains the leg on which a route fails, or gives `None` for a route that flies.
pub fn explain_route(
    document: &Document,
    navigation: &Navigation,
    answer: &Answer,
    progress: &Progress,
) -> Result<Option<NoPath>, String> {
    let question = &answer.question;
    let agent = agent_index(navigation, question.agent.as_deref()).map_err(|it| it.to_string())?;
    let [from, to, ..] = question.points[answer.failed_leg..] else { return Ok(None) };
    if !matches!(answer.outcome, Err(Failure::Path(PathError::NotFlyable))) {
        return explain(document, navigation, agent, [from, to], progress);
    }
    let mut findings = craft::examine(document, navigation, answer, agent, progress);
    if progress.is_cancelled() {
        return Err(CANCELLED.to_owned());
    }
    let radius = navigation.agents()[agent].radius;
    for finding in &mut findings {
        finding.eye = viewpoint::choose(document, finding, 3.0 * radius);
    }
    let no_path = NoPath { ends: [from, to], agent, radius, islands: [None; 2], findings };
    Ok(Some(no_path).filter(|it| !it.findings.is_empty()))
}

/// `navigation` must be the document's bake. `None` if there is a path.
pub fn explain(
    document: &Document,
    navigation: &Navigation,
    agent: usize,
    ends: [DVec3; 2],
    progress: &Progress,
) -> Result<Option<NoPath>, String> {
    if navigation.is_reachable(agent, ends[0], ends[1]) {
        return Ok(None);
    }
    let radius = navigation.agents().get(agent).ok_or("there is no such agent")?.radius;
    let mut probe = Probe::new(document, radius, progress)?;
    let given = Trial { navigation: navigation.clone(), agent };
    // A room that a narrow door cuts off from the seeds is dropped, and the door is the answer.
    let unseeded =
        if navigation.seeds().is_empty() { given.clone() } else { probe.bake(|_| {})? };

    let (mut findings, free_ends) = ends::examine(&probe, &unseeded, ends);
    if let Some(ends) = free_ends.filter(|&ends| !unseeded.joins(ends)) {
        findings.extend(between(&mut probe, &unseeded, ends)?);
    }
    findings.extend(ends::unseeded(&probe, &given, &unseeded, ends));
    if progress.is_cancelled() {
        return Err(CANCELLED.to_owned());
    }
    for finding in &mut findings {
        finding.eye = viewpoint::choose(document, finding, probe.scale());
    }
    let islands = ends.map(|end| given.island_at(end));
    Ok(Some(NoPath { ends, agent, radius, islands, findings }))
}

/// What parts two free points.
fn between(probe: &mut Probe, trial: &Trial, ends: [DVec3; 2]) -> Result<Vec<Finding>, String> {
    if let Some(apart) = rules::volumes_apart(probe, ends)? {
        return Ok(vec![apart]);
    }
    let mut findings = rules::shut_zones(probe, ends)?;
    findings.extend(rules::void(probe, trial, ends)?);
    let ways = match gap::widest_ways(probe, trial, ends) {
        gap::Outcome::Ways(ways) => ways,
        gap::Outcome::Sealed(_) if !findings.is_empty() => return Ok(findings),
        gap::Outcome::Sealed(finest) => match wall::find(probe, &finest, ends) {
            wall::Outcome::Walls(walls) => return Ok(walls),
            wall::Outcome::Crack(crack) => vec![widen::widen(probe, crack.to_vec())],
        },
    };
    for way in ways {
        let gap = gap::describe(probe, &way);
        let is_told = |known: &Finding| match known.cause {
            Cause::Gap(_) => gap.culprits.iter().all(|it| known.culprits.contains(it)),
            _ => gap.culprits.iter().any(|it| known.culprits.contains(it)),
        };
        if !findings.iter().any(is_told) {
            findings.push(gap);
        }
    }
    // A zone leads, as one switch opens the way. A gap that nearly serves is a likelier slip than
    // a way through the void, and a crack is not.
    findings.sort_by_key(|finding| match &finding.cause {
        Cause::Shut { .. } => 0,
        Cause::Gap(gap) if gap.radius >= probe.radius / 2.0 => 1,
        Cause::Gap(_) => 3,
        _ => 2,
    });
    Ok(findings)
}
