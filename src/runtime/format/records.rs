//! The payloads of the small sections. A reader ignores bytes after the fields that it knows.

use std::collections::{BTreeMap, BTreeSet};

use glam::{DMat3, DQuat, DVec3};

use super::FormatError;
use super::bytes::{Reader, Writer};
use crate::navigation::{Agent, Manifest, Route};
use crate::space::{Effect, Zone};

const NO_FLY: u32 = 0;
const COST: u32 = 1;
const GATE: u32 = 2;

pub(super) fn write_agents(agents: &[Agent]) -> Vec<u8> {
    let mut payload = Vec::new();
    payload.list(agents, |payload, agent| {
        payload.counted(agent.name.as_bytes());
        payload.floats(&[agent.radius]);
    });
    payload
}

pub(super) fn read_agents(mut reader: Reader) -> Result<Vec<Agent>, FormatError> {
    let agents =
        reader.list(|reader| Ok(Agent { name: reader.text()?, radius: reader.float()? }))?;
    if agents.is_empty() || !agents.iter().all(Agent::is_valid) {
        return Err(reader.invalid("it needs agents, each with a radius of 0 or more"));
    }
    Ok(agents)
}

pub(super) fn write_zones(zones: &[Zone]) -> Vec<u8> {
    let mut payload = Vec::new();
    payload.list(zones, |payload, zone| {
        let (kind, value) = match zone.effect {
            Effect::NoFly => (NO_FLY, 0.0),
            Effect::Cost(factor) => (COST, factor),
            Effect::Gate { open } => (GATE, f64::from(open)),
        };
        payload.counted(zone.name.as_bytes());
        payload.floats(&zone.center.to_array());
        payload.floats(&zone.size.to_array());
        payload.floats(&zone.rotation.to_array());
        payload.u32(kind as usize);
        payload.floats(&[value]);
    });
    payload
}

pub(super) fn read_zones(mut reader: Reader) -> Result<Vec<Zone>, FormatError> {
    let zones = reader.list(|reader| {
        Ok(Zone {
            name: reader.text()?,
            center: reader.point()?,
            size: reader.point()?,
            rotation: DQuat::from_array(reader.floats()?),
            effect: match (reader.u32()?, reader.float()?) {
                (NO_FLY, _) => Effect::NoFly,
                (COST, factor) => Effect::Cost(factor),
                (GATE, open) => Effect::Gate { open: open != 0.0 },
                _ => return Err(reader.invalid("a zone is of an unknown kind")),
            },
        })
    })?;
    if zones.len() > Zone::MOST || !zones.iter().all(Zone::is_valid) {
        return Err(reader.invalid("it has more than 4,096 zones, or one that is out of range"));
    }
    Ok(zones)
}

pub(super) fn write_zone_agents(zones: &BTreeMap<String, BTreeSet<String>>) -> Vec<u8> {
    let mut payload = Vec::new();
    payload.list(&Vec::from_iter(zones), |payload, (zone, agents)| {
        payload.counted(zone.as_bytes());
        payload.list(&Vec::from_iter(*agents), |payload, agent| payload.counted(agent.as_bytes()));
    });
    payload
}

pub(super) fn read_zone_agents(
    mut reader: Reader,
) -> Result<BTreeMap<String, BTreeSet<String>>, FormatError> {
    let zones = reader.list(|it| Ok((it.text()?, it.list(Reader::text)?.into_iter().collect())))?;
    Ok(zones.into_iter().collect())
}

pub(super) fn write_points(points: &[DVec3]) -> Vec<u8> {
    let mut payload = Vec::new();
    payload.list(points, |payload, point| payload.floats(&point.to_array()));
    payload
}

pub(super) fn read_points(reader: &mut Reader) -> Result<Vec<DVec3>, FormatError> {
    reader.list(Reader::point)
}

pub(super) fn write_manifest(manifest: &Manifest) -> Vec<u8> {
    let mut payload = Vec::new();
    payload.floats(&manifest.from_source.to_cols_array());
    payload.list(&manifest.routes, |payload, route| {
        payload.counted(route.name.as_bytes());
        payload.u32(route.agent);
        payload.u32(route.expect_reachable.into());
        payload.extend(write_points(&route.points));
    });
    payload
}

pub(super) fn read_manifest(mut reader: Reader) -> Result<Manifest, FormatError> {
    let from_source = DMat3::from_cols_array(&reader.floats()?);
    let routes = reader.list(|reader| {
        Ok(Route {
            name: reader.text()?,
            agent: reader.u32()? as usize,
            expect_reachable: reader.u32()? != 0,
            points: read_points(reader)?,
        })
    })?;
    Ok(Manifest { routes, from_source, ..Manifest::default() })
}
