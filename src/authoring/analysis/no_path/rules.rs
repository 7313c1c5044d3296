//! What parts two points other than geometry: volumes, zones and "inside only".

use glam::DVec3;
use voxwing_runtime::{Baker, Effect, Place, Progress};

use super::probe::{Probe, Trial, clamp_into, sampled};
use super::{Cause, Finding};
use crate::analysis::clearance::{is_shut, pairs};

/// More zones than this that each would do are not worth listing.
const MOST_ALTERNATIVES: usize = 3;

/// The nearest two volumes, if the ends are apart even in a level without objects.
pub fn volumes_apart(probe: &Probe, ends: [DVec3; 2]) -> Result<Option<Finding>, String> {
    let mut empty = Baker::default();
    empty.set_volumes(probe.settings.volumes.clone());
    let navigation = empty.bake(&Progress::default()).map_err(|error| error.to_string())?;
    if navigation.is_reachable(0, ends[0], ends[1]) {
        return Ok(None);
    }
    let joined_to = |end| {
        let grids = probe.grids.iter().enumerate();
        Vec::from_iter(grids.filter(|(_, grid)| navigation.is_reachable(0, end, grid.center())))
    };
    let (ours, theirs) = (joined_to(ends[0]), joined_to(ends[1]));
    let pairs = ours.iter().flat_map(|&(first, a)| {
        theirs.iter().map(move |&(second, b)| {
            let pair =
                pairs::convex_convex(a.center(), |at| clamp_into(a, at), |at| clamp_into(b, at));
            ([first, second], pair)
        })
    });
    let nearest = pairs.min_by(|a, b| pairs::gap(a.1).total_cmp(&pairs::gap(b.1)));
    Ok(nearest.map(|(volumes, [a, b])| {
        let culprits = volumes.into_iter().filter_map(|index| probe.volume_id(index));
        probe.finding(
            Cause::VolumesApart { distance: a.distance(b) },
            a.midpoint(b),
            b - a,
            culprits,
        )
    }))
}

/// Each zone that alone is in the way, or else a least set of them.
///
/// In one trial bake every shut zone is a gate, so that each question after it costs no bake.
pub fn shut_zones(probe: &mut Probe, ends: [DVec3; 2]) -> Result<Vec<Finding>, String> {
    let zones = probe.settings.zones.clone();
    let is_gate = |&index: &usize| zones[index].effect != Effect::NoFly;
    let mut shut: Vec<usize> = (0..zones.len()).filter(|&index| is_shut(&zones[index])).collect();
    if shut.is_empty() {
        return Ok(Vec::new());
    }
    let all_shut = probe.bake(|settings| {
        for (index, zone) in settings.zones.iter_mut().enumerate() {
            zone.name = index.to_string();
            if is_shut(zone) {
                zone.effect = Effect::Gate { open: false };
            }
        }
    })?;
    let set = |trial: &mut Trial, index: usize, open| {
        trial.navigation.set_gate(&index.to_string(), open);
        trial.joins(ends)
    };
    let opening = |zones: &[usize]| {
        let mut trial = all_shut.clone();
        zones.iter().for_each(|&index| _ = set(&mut trial, index, true));
        trial
    };
    let mut open = opening(&shut);
    if !open.joins(ends) {
        return Ok(Vec::new());
    }
    // A gate is meant to open, so gates are offered first and given up last.
    shut.sort_by_key(|index| !is_gate(index));
    let alone = shut.iter().map(|&index| vec![index]).filter(|one| opening(one).joins(ends));
    let mut choices: Vec<_> = alone.take(MOST_ALTERNATIVES).collect();
    if choices.is_empty() {
        let is_needed =
            |&index: &usize| !set(&mut open, index, false) && set(&mut open, index, true);
        choices.push(shut.iter().rev().copied().filter(is_needed).collect());
    }
    let finding = |choice: Vec<usize>| {
        let path = opening(&choice).path(&probe.geometry, ends, 0.0)?;
        let (place, heading) = first_forbidden(probe, &all_shut, &path)?;
        let cause = Cause::Shut { gates_only: choice.iter().all(is_gate) };
        Some(probe.finding(
            cause,
            place,
            heading,
            choice.iter().filter_map(|&it| probe.zone_id(it)),
        ))
    };
    Ok(choices.into_iter().filter_map(finding).collect())
}

/// Where the way leaves the inside, if it is "inside only" that parts the ends.
pub fn void(probe: &mut Probe, trial: &Trial, ends: [DVec3; 2]) -> Result<Option<Finding>, String> {
    if !probe.settings.inside_only {
        return Ok(None);
    }
    let path =
        probe.bake(|settings| settings.inside_only = false)?.path(&probe.geometry, ends, 0.0);
    let leak = path.and_then(|path| first_forbidden(probe, trial, &path));
    Ok(leak.map(|(place, heading)| probe.finding(Cause::Void { end: None }, place, heading, [])))
}

/// The first point of a path at which a trial forbids flight, and the heading there.
fn first_forbidden(probe: &Probe, trial: &Trial, path: &[DVec3]) -> Option<(DVec3, DVec3)> {
    let samples = sampled(path, probe.voxel_size_at(path[0]) / 2.0);
    let first = samples.iter().find(|(_, point)| trial.locate(*point) == Place::Forbidden);
    let &(corner, point) = first.or(samples.get(samples.len() / 2))?;
    Some((point, *path.get(corner + 1)? - path[corner]))
}
