//! What is wrong with the ends themselves.

use glam::DVec3;
use voxwing_runtime::{Place, Zone};

use super::probe::{Probe, Trial};
use super::{Cause, Finding};
use crate::analysis::clearance::{Geometry, is_shut};
use crate::analysis::routes::End;

/// The faults of the ends, in the order of a query's statuses. With them come the nearest free
/// points on the ends' own sides of the walls, from which the rest of the way can be judged.
pub fn examine(
    probe: &Probe,
    trial: &Trial,
    ends: [DVec3; 2],
) -> (Vec<Finding>, Option<[DVec3; 2]>) {
    let mut findings = Vec::from_iter(behind(probe, trial, ends));
    for place in [Place::Outside, Place::Blocked, Place::Forbidden] {
        let there = End::BOTH.into_iter().zip(ends).filter(|&(_, at)| trial.locate(at) == place);
        findings.extend(there.map(|(end, point)| match place {
            Place::Outside => outside(probe, end, point),
            Place::Blocked => blocked(probe, end, point),
            _ => forbidden(probe, end, point),
        }));
    }
    let [from, to] = ends.map(|end| match trial.locate(end) {
        Place::Free => Some(end),
        Place::Blocked if probe.geometry.solid_at(end).is_none() => {
            let reach = 2.0 * (probe.radius + probe.voxel_size_at(end));
            let free = trial.navigation.nearest_free(trial.agent, end, reach);
            free.filter(|&free| probe.geometry.crossings([end, free]).is_empty())
        }
        _ => None,
    });
    (findings, from.zip(to).map(Into::into))
}

/// The ends that only the seeds forbid.
pub fn unseeded(probe: &Probe, given: &Trial, unseeded: &Trial, ends: [DVec3; 2]) -> Vec<Finding> {
    let is_dropped = |at| given.locate(at) != Place::Free && unseeded.locate(at) == Place::Free;
    let dropped = End::BOTH.into_iter().zip(ends).filter(|&(_, point)| is_dropped(point));
    dropped
        .map(|(end, at)| probe.finding(Cause::Unseeded { end }, at, ends[1] - ends[0], []))
        .collect()
}

/// An end that was put behind the scenes by mistake. It leads, as the gaps and walls that follow
/// are only those between the void and the rooms, and nobody wants them opened.
fn behind(probe: &Probe, trial: &Trial, ends: [DVec3; 2]) -> Option<Finding> {
    let (end, point) = match ends.map(|end| probe.is_behind(end)) {
        [true, false] => (End::Start, ends[0]),
        [false, true] => (End::Goal, ends[1]),
        _ => return None,
    };
    let objects = Geometry::of(probe.document);
    let is_in_the_air = matches!(trial.locate(point), Place::Free | Place::Blocked)
        && objects.solid_at(point).is_none();
    let wall = objects.nearest([point; 2], f64::INFINITY).filter(|_| is_in_the_air)?;
    Some(probe.finding(Cause::Behind { end }, point, wall.point - point, [wall.item]))
}

fn outside(probe: &Probe, end: End, point: DVec3) -> Finding {
    let (volume, inside) = probe.nearest_volume(point);
    let cause = Cause::Outside { end, distance: inside.distance(point) };
    probe.finding(cause, point, inside - point, probe.volume_id(volume))
}

fn blocked(probe: &Probe, end: End, point: DVec3) -> Finding {
    let objects = Geometry::of(probe.document);
    let nearest = objects.nearest([point; 2], f64::INFINITY);
    let to_surface = nearest.map_or(DVec3::NEG_Y, |touch| touch.point - point);
    let (clearance, heading, culprit) = match objects.solid_at(point) {
        Some(solid) => (None, -to_surface, Some(solid.into())),
        None => (nearest.map(|it| it.distance), to_surface, nearest.map(|it| it.item)),
    };
    probe.finding(Cause::Blocked { end, clearance }, point, heading, culprit)
}

fn forbidden(probe: &Probe, end: End, point: DVec3) -> Finding {
    // A zone is grown as a box by the agent's radius, and takes every voxel that it then touches.
    let beyond = |zone: &Zone| {
        ((zone.rotation.conjugate() * (point - zone.center)).abs() - zone.size / 2.0).max_element()
    };
    let reach = probe.radius + 2.0 * probe.voxel_size_at(point);
    let shut = probe.settings.zones.iter().enumerate().filter(|(_, zone)| is_shut(zone));
    match shut.min_by(|a, b| beyond(a.1).total_cmp(&beyond(b.1))) {
        Some((index, zone)) if beyond(zone) <= reach => {
            probe.finding(Cause::InZone { end }, point, zone.center - point, probe.zone_id(index))
        }
        _ => probe.finding(Cause::Void { end: Some(end) }, point, DVec3::X, []),
    }
}
