//! The payloads that tell how each agent flies: its limits, its taste, and its routes' headings.

use std::collections::BTreeMap;

use glam::DVec3;

use super::FormatError;
use super::bytes::{Reader, Writer};
use crate::navigation::{Limits, Taste};

type Headings = BTreeMap<String, [Option<DVec3>; 2]>;

/// In place of both heights of a band, for an agent that has none.
const NO_BAND: [f64; 2] = [-1.0; 2];

pub(super) fn write_limits(limits: &[Limits]) -> Vec<u8> {
    let mut payload = Vec::new();
    payload.list(limits, |payload, it| {
        payload.floats(&[it.speed, it.acceleration, it.turn_rate]);
        payload.floats(&[it.min_speed, it.turn_radius, it.max_climb]);
    });
    payload
}

pub(super) fn read_limits(mut reader: Reader) -> Result<Vec<Limits>, FormatError> {
    reader.list(|reader| {
        let [speed, acceleration, turn_rate, min_speed, turn_radius, max_climb] =
            reader.floats()?;
        let limits = Limits { speed, acceleration, turn_rate, min_speed, turn_radius, max_climb };
        limits.check().map(|()| limits).map_err(|fault| reader.invalid(fault))
    })
}

pub(super) fn write_tastes(tastes: &[Taste]) -> Vec<u8> {
    let mut payload = Vec::new();
    payload.list(tastes, |payload, it| {
        payload.floats(&it.height.unwrap_or(NO_BAND));
        payload.floats(&[it.clearance, it.climb_cost]);
    });
    payload
}

pub(super) fn read_tastes(mut reader: Reader) -> Result<Vec<Taste>, FormatError> {
    reader.list(|reader| {
        let height = Some(reader.floats()?).filter(|band| *band != NO_BAND);
        let taste = Taste { height, clearance: reader.float()?, climb_cost: reader.float()? };
        taste.check().map(|()| taste).map_err(|fault| reader.invalid(fault))
    })
}

pub(super) fn write_headings(headings: &Headings) -> Vec<u8> {
    let mut payload = Vec::new();
    payload.list(&Vec::from_iter(headings), |payload, (route, ends)| {
        payload.counted(route.as_bytes());
        ends.iter().for_each(|end| payload.floats(&end.unwrap_or_default().to_array()));
    });
    payload
}

pub(super) fn read_headings(mut reader: Reader) -> Result<Headings, FormatError> {
    let headings = reader.list(|reader| {
        let (route, ends) = (reader.text()?, [reader.point()?, reader.point()?]);
        Ok((route, ends.map(|end| Some(end).filter(|end| *end != DVec3::ZERO))))
    })?;
    Ok(headings.into_iter().collect())
}
