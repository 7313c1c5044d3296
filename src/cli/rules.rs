//! The zones, seeds, routes, squads and source axes of a level or a bake, as `info` and `bake` print them.

use std::io;

use glam::{DMat3, DVec3};
use serde::Serialize;
use voxwing_authoring::analysis::wording;
use voxwing_authoring::level::Squad;
use voxwing_runtime::geometry::degrees_from_rotation;
use voxwing_runtime::{Agent, Effect, Manifest, Route, Zone};

use super::output::{self, Output, count, number, printable};

#[derive(Serialize)]
pub struct Rules {
    zones: Vec<ZoneInfo>,
    seeds: Vec<[f64; 3]>,
    inside_only: bool,
    routes: Vec<RouteInfo>,
    squads: Vec<SquadInfo>,
    /// Where the player starts.
    player: Option<[f64; 3]>,
    source_axes: SourceAxes,
}

#[derive(Serialize)]
struct SquadInfo {
    name: String,
    agent: String,
    count: u32,
    position: [f64; 3],
    /// In words.
    order: String,
}

#[derive(Serialize)]
struct ZoneInfo {
    name: String,
    center: [f64; 3],
    size: [f64; 3],
    /// Degrees.
    rotation: [f64; 3],
    effect: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    cost: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    open: Option<bool>,
}

#[derive(Serialize)]
struct RouteInfo {
    name: String,
    agent: String,
    points: Vec<[f64; 3]>,
    expect: &'static str,
}

#[derive(Serialize)]
struct SourceAxes {
    up: &'static str,
    /// Metres.
    unit: f64,
    left_handed: bool,
    /// Where the source's X, Y and Z end up: the columns of the matrix.
    to_metres: [[f64; 3]; 3],
}

impl Rules {
    pub fn new(
        agents: &[Agent],
        zones: &[Zone],
        seeds: &[DVec3],
        inside_only: bool,
        manifest: &Manifest,
    ) -> Self {
        Self {
            zones: zones.iter().map(ZoneInfo::of).collect(),
            seeds: seeds.iter().map(DVec3::to_array).collect(),
            inside_only,
            routes: manifest.routes.iter().map(|route| RouteInfo::of(route, agents)).collect(),
            squads: manifest.squads.iter().map(|squad| SquadInfo::of(squad, agents)).collect(),
            player: manifest.player.map(|player| player.position.into()),
            source_axes: SourceAxes::of(manifest.from_source),
        }
    }

    pub fn print(&self, out: &mut Output) -> io::Result<()> {
        let SourceAxes { up, unit, left_handed, .. } = self.source_axes;
        let hand = if left_handed { "left" } else { "right" };
        out.row("source", format_args!("{up} up, {hand}-handed, {} m to a unit", number(unit)))?;
        if self.inside_only {
            out.row("keeps", "the inside only")?;
        }
        for &seed in &self.seeds {
            out.row("seed", output::point(seed.into()))?;
        }
        self.zones.iter().try_for_each(|zone| zone.print(out))?;
        self.routes.iter().try_for_each(|route| route.print(out))?;
        self.squads.iter().try_for_each(|squad| squad.print(out))?;
        self.player.iter().try_for_each(|&start| out.row("player", output::point(start.into())))
    }
}

impl SquadInfo {
    fn of(stored: &voxwing_runtime::crowd::Squad, agents: &[Agent]) -> Self {
        let squad = Squad::from_runtime(stored, None);
        Self {
            agent: agents.get(stored.agent).map(|agent| agent.name.clone()).unwrap_or_default(),
            count: squad.count,
            position: squad.position.into(),
            order: wording::order(&squad),
            name: squad.name,
        }
    }

    fn print(&self, out: &mut Output) -> io::Result<()> {
        let Self { name, agent, count, position, order } = self;
        let place = output::point((*position).into());
        out.row(
            "squad",
            printable(&format!("\"{name}\", {count} of \"{agent}\" at {place}: {order}")),
        )
    }
}

impl ZoneInfo {
    fn of(zone: &Zone) -> Self {
        let (effect, cost, open) = match zone.effect {
            Effect::Cost(factor) => ("cost", Some(factor), None),
            Effect::Gate { open } => ("gate", None, Some(open)),
            _ => ("no_fly", None, None),
        };
        Self {
            name: zone.name.clone(),
            center: zone.center.into(),
            size: zone.size.into(),
            rotation: degrees_from_rotation(zone.rotation).into(),
            effect,
            cost,
            open,
        }
    }

    fn print(&self, out: &mut Output) -> io::Result<()> {
        let effect = match (self.cost, self.open) {
            (Some(factor), _) => format!("costs {} times", number(factor)),
            (_, Some(true)) => "an open gate".to_owned(),
            (_, Some(false)) => "a shut gate".to_owned(),
            _ => "no-fly".to_owned(),
        };
        let (size, center) = (output::size(self.size.into()), output::point(self.center.into()));
        out.row(
            "zone",
            format_args!("\"{}\", {effect}, {size} about {center}", printable(&self.name)),
        )
    }
}

impl RouteInfo {
    fn of(route: &Route, agents: &[Agent]) -> Self {
        Self {
            name: route.name.clone(),
            agent: agents.get(route.agent).map(|agent| agent.name.clone()).unwrap_or_default(),
            points: route.points.iter().map(DVec3::to_array).collect(),
            expect: if route.expect_reachable { "reachable" } else { "unreachable" },
        }
    }

    fn print(&self, out: &mut Output) -> io::Result<()> {
        let (name, agent, expect) = (printable(&self.name), printable(&self.agent), self.expect);
        let legs = count(self.points.len().saturating_sub(1), "leg");
        out.row("route", format_args!("\"{name}\" for \"{agent}\", {legs}, meant to be {expect}"))
    }
}

impl SourceAxes {
    fn of(matrix: DMat3) -> Self {
        Self {
            up: ["X", "Y", "Z"][matrix.row(1).abs().max_position()],
            unit: matrix.x_axis.length(),
            left_handed: matrix.determinant() < 0.0,
            to_metres: matrix.to_cols_array_2d().map(|axis| axis.map(|value| value + 0.0)),
        }
    }
}
