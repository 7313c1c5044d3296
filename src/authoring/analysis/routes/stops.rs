//! The points that a route must pass: its ends and its waypoints.

use glam::DVec3;

use super::End;
use super::ends::to_millimetres;
use crate::level::Route;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    End(End),
    /// An index into [`Route::via`].
    Via(usize),
}

impl Stop {
    /// Each with its place, in the order of flight.
    pub fn all(route: &Route) -> impl Iterator<Item = (Self, DVec3)> {
        let [start, goal] = End::BOTH.map(|end| (Self::End(end), end.of(route)));
        let via = route.via.iter().enumerate().map(|(index, &point)| (Self::Via(index), point));
        [start].into_iter().chain(via).chain([goal])
    }

    pub fn of(self, route: &Route) -> Option<DVec3> {
        Self::all(route).find_map(|(stop, point)| (stop == self).then_some(point))
    }

    pub fn set(self, route: &mut Route, point: DVec3) {
        match self {
            Self::End(end) => end.set(route, point),
            Self::Via(index) if index < route.via.len() => route.via[index] = to_millimetres(point),
            Self::Via(_) => {}
        }
    }

    /// Splits a leg at `point`. On a loop's way back, that becomes the goal, and the old goal a
    /// waypoint.
    pub fn insert(route: &mut Route, leg: usize, point: DVec3) -> Self {
        let stop = if leg <= route.via.len() { Self::Via(leg) } else { Self::End(End::Goal) };
        route.via.insert(leg.min(route.via.len()), route.to);
        stop.set(route, point);
        stop
    }

    /// Splits the leg whose straight line `point` lengthens least.
    pub fn insert_nearest(route: &mut Route, point: DVec3) -> Self {
        let detour = |[a, b]: &[DVec3; 2]| a.distance(point) + b.distance(point) - a.distance(*b);
        let points = route.points();
        let detours = points.array_windows().map(detour).enumerate();
        let leg = detours.min_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |(leg, _)| leg);
        Self::insert(route, leg, point)
    }

    /// A route keeps two stops.
    pub fn can_go(self, route: &Route) -> bool {
        !route.via.is_empty() && self.of(route).is_some()
    }

    /// The waypoint next to an end takes its place.
    pub fn remove(self, route: &mut Route) {
        match self {
            _ if !self.can_go(route) => {}
            Self::Via(index) => _ = route.via.remove(index),
            Self::End(End::Start) => route.from = route.via.remove(0),
            Self::End(End::Goal) => route.to = route.via.remove(route.via.len() - 1),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stop_goes_into_any_leg_of_a_loop_and_comes_out_again() {
        let route =
            Route { via: vec![DVec3::X], looped: true, ..Route::new("lap", DVec3::ZERO, DVec3::Z) };
        for leg in 0..3 {
            let (mut changed, mut points) = (route.clone(), route.points());
            let point = points[leg].midpoint(points[leg + 1]) + DVec3::Y * 0.125;
            let stop = Stop::insert_nearest(&mut changed, point);
            points.insert(leg + 1, point);
            assert_eq!((changed.points(), stop.of(&changed)), (points, Some(point)));
            stop.remove(&mut changed);
            assert_eq!(changed, route);
        }
    }
}
