//! Making the guard's invariant true again, after the game has moved a flier or changed the level.

use glam::DVec3;

use super::EventKind;
use super::flier::{Control, Flier};
use super::segment::Segment;
use crate::geometry::Aabb;
use crate::space::{Place, Spot, View};
use crate::tolerances::STANDOFF;

/// What came of a recovery.
pub(super) enum Footing {
    Free,
    /// It cannot be moved just now, and should fly at this velocity.
    Stranded(DVec3),
}

/// Where in its cell a flier may be, in voxel space.
pub(super) fn room_of(spot: &Spot, space: View) -> Option<Aabb> {
    let cells = space.layout.graph(spot.volume).cells(spot.tile, space.reader)?;
    Some(cells.boxes[spot.cell as usize].room(space.layout.grid(spot.volume)))
}

impl Flier {
    pub(super) fn recover(&mut self, space: View, dt: f64) -> Footing {
        self.open_air.radius = 0.0;
        match space.enter(self.position) {
            Ok(_) => {}
            Err(place) if place == Place::Unknown || space.reader.take_trouble().is_some() => {
                return Footing::Stranded(DVec3::ZERO);
            }
            Err(_) => {
                let Some(refuge) = self.nearest_on_its_side(space) else {
                    return Footing::Stranded(DVec3::ZERO);
                };
                self.events.note(EventKind::PushedOut);
                if self.control == Control::Physics {
                    let out = (refuge - self.position) / dt;
                    return Footing::Stranded(out.clamp_length_max(self.limits.speed));
                }
                (self.position, self.velocity, self.dash) = (refuge, DVec3::ZERO, None);
                self.circuit.poses.clear();
            }
        }
        let is_cut = |leg: Segment| !space.is_clear(leg.from, leg.to);
        let is_stopped =
            self.velocity == DVec3::ZERO && self.dash.is_some() && is_cut(self.claim());
        self.dash.take_if(|dash| is_stopped || dash.later_legs().any(is_cut));
        if self.control == Control::Crowd
            && !self.must_fly()
            && self.velocity != DVec3::ZERO
            && let Some(along) = space.first_stop(self.position, self.claim().to)
        {
            // Braking distance goes with the square of speed.
            (self.velocity, self.dash) = (self.velocity * (0.9 * along).sqrt(), None);
            self.events.note(EventKind::PushedOut);
        }
        self.is_unsure = false;
        // A craft sees for itself whether it has been moved off its circuit.
        if !self.must_fly() {
            self.traffic.next_look = 0.0;
        }
        Footing::Free
    }

    /// The nearest free point. If the flier was free near by, it must be in sight from there.
    fn nearest_on_its_side(&self, space: View) -> Option<DVec3> {
        let (here, before) = (self.position, self.last_free);
        let pushed = here.distance(before);
        let beside = (pushed < self.foresight() && space.enter(before).is_ok()).then(|| {
            let is_in_sight = |point| space.is_clear(before, point);
            space.nearest_free(here, pushed, None, is_in_sight).unwrap_or(before)
        });
        beside.or_else(|| space.nearest_free(here, f64::INFINITY, None, |_| true))
    }

    /// A flier can brake to rest so near a wall that every line from it counts as touching. This is
    /// the velocity that takes it into the room of its cell, which is convex, and so safe.
    pub(super) fn unpinch(&self, space: View, dt: f64) -> Option<DVec3> {
        let spot = space.enter(self.position).ok()?;
        let grid = space.layout.grid(spot.volume);
        let inside = room_of(&spot, space)?.closest_point(spot.point);
        let is_pinched = inside.distance(spot.point) > STANDOFF / 2.0;
        let half_way = (grid.to_world(inside) - self.position) / (2.0 * dt);
        let gentle = (self.limits.acceleration * dt / 2.0).min(self.limits.speed);
        is_pinched.then(|| half_way.clamp_length_max(gentle))
    }
}
