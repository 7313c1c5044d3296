//! Who flies, and when they are done: the level's squads, or one flier for each flight.

use anyhow::{Result, bail};
use glam::DVec3;
use voxwing_authoring::analysis::traffic::{Arrivals, crowd_of};
use voxwing_authoring::document::Document;
use voxwing_authoring::files::error::{quoted, suggest};
use voxwing_authoring::files::queries;
use voxwing_authoring::level::{Order as SquadOrder, Start};
use voxwing_runtime::Navigation;
use voxwing_runtime::crowd::{Crowd, Order, Spawn};

use super::Arguments;
use crate::cli::baked::agent_index;
use crate::cli::subject::in_file;

/// In metres: how near its goal a flier with no radius must come.
const LEAST_TOLERANCE: f64 = 1e-3;

pub enum Cast {
    /// In the order of the fliers.
    Flights(Vec<Flight>),
    Squads,
}

pub struct Flight {
    agent: usize,
    /// From the start to the goal.
    points: Vec<DVec3>,
    /// A loop ends where it starts, so being there is not enough.
    has_set_out: bool,
}

impl Flight {
    fn new(agent: usize, points: Vec<DVec3>) -> Self {
        Self { agent, has_set_out: points.len() == 2, points }
    }
}

/// How far the fliers have come.
#[derive(Default)]
pub struct Tally {
    /// Those who have somewhere to arrive, and have set out or are sure to.
    pub awaited: usize,
    pub arrived: usize,
    /// Whether some have an order that never ends, such as a patrol.
    pub goes_on: bool,
}

impl Cast {
    pub fn spawn(arguments: &Arguments, navigation: &Navigation) -> Result<(Self, Crowd)> {
        let (level, squads) = (&arguments.subject.file, &navigation.manifest().squads);
        let names = || squads.iter().map(|squad| &*squad.name);
        if let Some(name) = arguments.trigger.iter().find(|name| names().all(|it| it != *name)) {
            let remedy = if squads.is_empty() { "Add it.".into() } else { suggest(name, names()) };
            bail!(in_file(level, &format!("there is no squad {}. {remedy}", quoted(name))));
        }
        if arguments.flights.is_some() || squads.is_empty() {
            let (flights, mut crowd) = (flights(arguments, navigation)?, Crowd::new(navigation));
            for Flight { agent, points, .. } in &flights {
                let flier = crowd.add(Spawn::flier(*agent, points[0]))?;
                crowd.order(flier, Order::Follow(points[1..].into()))?;
            }
            return Ok((Self::Flights(flights), crowd));
        }
        if arguments.agent.is_some() {
            bail!(in_file(level, "its squads have their own agents. Leave out --agent."));
        }
        let mut crowd = crowd_of(navigation).map_err(|cause| in_file(level, &cause))?;
        arguments.trigger.iter().try_for_each(|name| crowd.trigger(name))?;
        Ok((Self::Squads, crowd))
    }

    /// Call it at every step.
    pub fn tally(&mut self, crowd: &Crowd, arrivals: &Arrivals, document: &Document) -> Tally {
        match self {
            Self::Flights(flights) => tally_flights(crowd, flights),
            Self::Squads => tally_squads(crowd, arrivals, document),
        }
    }
}

fn tally_flights(crowd: &Crowd, flights: &mut [Flight]) -> Tally {
    let mut tally = Tally { awaited: flights.len(), ..Tally::default() };
    for ((_, flier), flight) in crowd.fliers().zip(flights) {
        let left = flier.position().distance(flight.points[flight.points.len() - 1]);
        // The margin covers the rounding of a trace.
        let is_there = match flier.limits().min_speed > 0.0 {
            // It flies by its goal, and cannot stay there.
            true => flier.has_arrived(),
            false => left <= (0.99 * flier.radius()).max(LEAST_TOLERANCE),
        };
        flight.has_set_out |= !is_there;
        tally.arrived += usize::from(is_there && flight.has_set_out);
    }
    tally
}

fn tally_squads(crowd: &Crowd, arrivals: &Arrivals, document: &Document) -> Tally {
    // Triggers are tested in a step, so none is known to be idle before the first.
    let mut tally = Tally { goes_on: crowd.time() == 0.0, ..Tally::default() };
    for (live, (_, squad)) in crowd.squads().iter().zip(document.squads().iter()) {
        if live.started_at().is_none() && !matches!(squad.start, Start::AtOnce | Start::After(_)) {
            continue;
        }
        if squad.order.can_arrive() {
            tally.awaited += live.members().len();
            tally.arrived += live.members().iter().filter_map(|&id| arrivals.of(id)).count();
        } else {
            tally.goes_on |= squad.order != SquadOrder::Hold;
        }
    }
    tally
}

fn flights(arguments: &Arguments, navigation: &Navigation) -> Result<Vec<Flight>> {
    let level = &arguments.subject.file;
    let agent = arguments.agent.as_deref().map(|name| agent_index(navigation.agents(), Some(name)));
    let agent = agent.transpose().map_err(|error| error.in_file(level))?;
    let Some(file) = &arguments.flights else {
        let routes = navigation.manifest().routes.iter();
        let flights: Vec<_> = (routes.filter(|it| it.expect_reachable && it.points.len() > 1))
            .map(|it| Flight::new(agent.unwrap_or(it.agent), it.points.clone()))
            .collect();
        if flights.is_empty() {
            bail!(in_file(
                level,
                "there are no squads or routes to fly. Add some, or give --flights."
            ));
        }
        return Ok(flights);
    };
    let ends = queries::load(file)?;
    if ends.is_empty() {
        bail!(in_file(file, "there are no flights in it. Write each as a start and a goal."));
    }
    Ok(ends.iter().map(|ends| Flight::new(agent.unwrap_or(0), ends.into())).collect())
}
