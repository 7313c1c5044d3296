//! Replaces runs of the search's arcs by single manoeuvres, where those are clear and cheaper.

use super::air::Air;
use super::arc::{Arc, Pose};

/// Each run that is tried has this share of the arcs of the one before.
const SHRINK: f64 = 0.7;
/// A manoeuvre has up to three arcs, so only a longer run can be made simpler.
const LEAST_RUN: usize = 3;

/// `ends` are the poses that were asked for, so an end that may have any heading can get a better one.
pub(super) fn iron(air: &Air, ends: [Pose; 2], arcs: &mut Vec<Arc>, spare: &mut Vec<Arc>) {
    // One pass keeps where each shortcut ends, so a second runs backward over those places.
    for ends in [ends, [ends[1].reversed(), ends[0].reversed()]] {
        spare.clear();
        let mut done = 0;
        while done < arcs.len() {
            let from = spare.last().map_or(ends[0], Arc::end);
            done += fly_on(air, from, &arcs[done..], ends[1], spare);
        }
        arcs.clear();
        arcs.extend(spare.iter().rev().map(Arc::reversed));
    }
}

/// Cuts each long straight in two, which gives the next shortcuts a new place to start or end.
pub(super) fn halve_straights(air: &Air, arcs: &mut Vec<Arc>, spare: &mut Vec<Arc>) {
    spare.clone_from(arcs);
    arcs.clear();
    for &arc in &*spare {
        if arc.is_straight() && arc.length > 2.0 * air.step {
            let middle = arc.from.midpoint(arc.to);
            arcs.push(Arc::straight(arc.from, arc.heading, middle));
            arcs.push(Arc::straight(middle, arc.heading, arc.to));
        } else {
            arcs.push(arc);
        }
    }
}

/// Adds to `path` the longest shortcut from `from`, or else the next arc. Returns how many arcs of
/// `rest` that stands for.
fn fly_on(air: &Air, from: Pose, rest: &[Arc], goal: Pose, path: &mut Vec<Arc>) -> usize {
    let shorter = |&count: &usize| Some((count as f64 * SHRINK) as usize);
    for count in std::iter::successors(Some(rest.len()), shorter).take_while(|&it| it >= LEAST_RUN)
    {
        let (run, to) = (&rest[..count], rest.get(count).map_or(goal, Arc::start));
        let is_worth_trying = from.point.distance(to.point) <= 3.0 * air.leeway()
            && air.space.is_clear(from.point, to.point);
        let most = || air.cost(run) - 1e-3 * air.step;
        if let Some((way, _)) =
            is_worth_trying.then(|| air.connect_best(from, to, most())).flatten()
        {
            path.extend(way.iter());
            return count;
        }
    }
    path.push(rest[0]);
    1
}
