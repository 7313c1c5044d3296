//! When a craft asks for a new circuit, and which ones it tries.

use glam::DVec3;

use super::airframe::Airframe;
use super::circuit::{Circuit, Pose};
use super::rehearsal::Rehearsal;
use crate::crowd::body::Body;
use crate::crowd::corridor::Corridor;
use crate::crowd::cruise::REPLAN_PERIOD;
use crate::crowd::flier::{Control, Flier};
use crate::crowd::pilot::Scene;
use crate::crowd::segment::{right_of, ring};
use crate::crowd::{EventKind, Order};
use crate::geometry::Aabb;
use crate::navigation::Navigation;
use crate::space::{Reader, SplitMix, View};

// Both are in seconds.
/// Between two rehearsals.
const PERIOD: f64 = 0.25;
/// The least that a new circuit follows the path, so that a few rehearsals may fail before it circles.
const LEAD_IN: f64 = 1.0;
/// Laps that it circles before it reports that it cannot get on.
const PATIENCE: f64 = 6.0;

/// Grants circuits, one at a time.
#[derive(Default)]
pub(in crate::crowd) struct Tower {
    bounds: Vec<Aabb>,
    draft: Circuit,
}

impl Tower {
    pub fn serve(
        &mut self,
        fliers: &mut [Flier],
        scene: &Scene,
        navigation: &Navigation,
        reader: &Reader,
    ) {
        self.bounds.clear();
        self.bounds
            .extend(fliers.iter().zip(scene.bodies).map(|(flier, body)| bounds(flier, body)));
        for (index, body) in scene.bodies.iter().enumerate() {
            let flier = &mut fliers[index];
            let can_fly = flier.must_fly() && !flier.is_unsure;
            let Some(space) = navigation.airspace(flier.agent).filter(|_| can_fly) else {
                continue;
            };
            let space = space.read_by(reader);
            if !flier.fly_sortie(body, scene, space) {
                continue;
            }
            let (airframe, mut corridor) = (flier.airframe(), std::mem::take(&mut flier.corridor));
            let margin = airframe.margin(flier.circuit.longest_step);
            let Scene { bodies, legs, movers, .. } = *scene;
            let (bounds_of_all, legs) = (&*self.bounds, &*legs.bodies);
            let rehearsal = Rehearsal {
                fliers,
                bodies,
                bounds: bounds_of_all,
                legs,
                movers,
                space,
                index,
                airframe,
                margin,
            };
            let seed = SplitMix(scene.step << 20 ^ body.id.to_bits());
            let verdict = rehearse(&rehearsal, &mut corridor, seed, &mut self.draft);
            let flier = &mut fliers[index];
            flier.corridor = corridor;
            flier.take_verdict(verdict, margin, &mut self.draft);
            self.bounds[index] = bounds(flier, body);
        }
    }
}

fn bounds(flier: &Flier, body: &Body) -> Aabb {
    match flier.control {
        Control::Vacant => Aabb::EMPTY,
        _ if flier.circuit.poses.is_empty() => {
            Aabb::from_points([body.claim.from, body.claim.to]).grown(body.radius)
        }
        _ => flier.circuit.bounds().grown(body.radius),
    }
}

enum Verdict {
    /// The draft follows its path, at this offset.
    Onward(DVec3),
    /// The draft leads straight to a circle.
    Circle,
    /// The same, but it begins on another course than the craft's.
    Launch,
    Keep,
    /// It has no circuit, and there is none to be had.
    Grounded,
}

fn rehearse(
    rehearsal: &Rehearsal,
    corridor: &mut Corridor,
    mut random: SplitMix,
    draft: &mut Circuit,
) -> Verdict {
    let (flier, airframe) = (&rehearsal.fliers[rehearsal.index], rehearsal.airframe);
    let (circuit, is_on_line) = (&flier.circuit, flier.is_on_circuit());
    let is_open =
        !circuit.poses.is_empty() && (!circuit.is_in_doubt || rehearsal.has_room(circuit.pieces()));
    let speed = flier.velocity.length().clamp(flier.limits.min_speed, flier.limits.speed);
    let start = match flier.velocity.try_normalize() {
        _ if is_on_line => Some(circuit.pose_at(circuit.progress)),
        course => course.map(|course| Pose { position: flier.position, course, speed }),
    };
    let mut circle =
        |start| rehearsal.find(start, &mut Corridor::default(), (DVec3::ZERO, 0.0), draft);
    let is_bound = !flier.traffic.is_settled && !corridor.ahead().is_empty();
    let Some(start) = start else { return launch(flier, airframe, circle) };
    let circles_already = is_open && is_on_line && circuit.is_circling();
    if flier.traffic.is_settled && !circles_already && circle(start) {
        return Verdict::Circle;
    }
    if is_bound {
        // The longer it is held up, the further afield it looks; and mostly up or down, as circles stack.
        let level = 3.0 * (flier.radius + rehearsal.margin);
        let afield = level * (1.0 + 4.0 * flier.traffic.stalled / airframe.lap()).clamp(2.0, 12.0);
        let guesses = [0.15, 0.5, 1.0].map(|share| {
            circuit.offset / 2.0 + random.in_ball() * share * afield * DVec3::new(0.7, 1.5, 0.7)
        });
        let nearer = circuit.offset - circuit.offset.clamp_length_max(level / 2.0);
        let same = Some(circuit.offset).filter(|&it| it != nearer);
        let least = (LEAD_IN * start.speed).max(2.0 * airframe.piece());
        let mut offsets = [nearer].into_iter().chain(same).chain(guesses);
        if let Some(offset) =
            offsets.find(|&it| rehearsal.find(start, corridor, (it, least), draft))
        {
            return Verdict::Onward(offset);
        }
    }
    let mut circle =
        |start| rehearsal.find(start, &mut Corridor::default(), (DVec3::ZERO, 0.0), draft);
    let can_return = flier.control == Control::Physics || flier.astray() < airframe.piece();
    match () {
        // The game may have put a body on it since it was granted.
        () if is_open && is_on_line && rehearsal.is_unclaimed(circuit.ahead()) => Verdict::Keep,
        () if circle(start) => Verdict::Circle,
        () if is_open && can_return => Verdict::Keep,
        () => launch(flier, airframe, circle),
    }
}

/// From where it is, on any level course; toward its goal if it can.
fn launch(flier: &Flier, airframe: Airframe, mut circle: impl FnMut(Pose) -> bool) -> Verdict {
    let first = (flier.errand.goal - flier.position).normalize_or(flier.heading);
    let (position, speed) = (flier.position, airframe.circling_speed);
    let courses = ring(DVec3::Y, DVec3::Y.cross(right_of(first)).normalize_or(DVec3::X));
    match courses.into_iter().any(|course| circle(Pose { position, course, speed })) {
        true => Verdict::Launch,
        false => Verdict::Grounded,
    }
}

impl Flier {
    pub(in crate::crowd) fn must_fly(&self) -> bool {
        self.limits.min_speed > 0.0 && self.is_steered()
    }

    pub(in crate::crowd) fn airframe(&self) -> Airframe {
        Airframe::new(self.limits, self.radius)
    }

    /// How far it is from its place on its circuit.
    fn astray(&self) -> f64 {
        self.circuit.pose_at(self.circuit.progress).position.distance(self.position)
    }

    /// It is, unless the game has moved it, or a step was much longer than those before.
    fn is_on_circuit(&self) -> bool {
        !self.circuit.poses.is_empty()
            && self.velocity != DVec3::ZERO
            && self.astray() <= self.circuit.margin
    }

    /// Follows its order and its path, and says whether it is time for a rehearsal.
    fn fly_sortie(&mut self, body: &Body, scene: &Scene, space: View) -> bool {
        let (dt, airframe, here) = (scene.dt, self.airframe(), self.position);
        self.circuit.longest_step = dt.max(self.circuit.longest_step * (1.0 - dt / 10.0));
        (self.errand.rest, self.last_free) = (self.errand.rest - dt, here);
        self.corridor.age += dt;
        self.heed_order(body.id, scene.bodies, space, scene.step);
        self.corridor.pass_corners(here - self.circuit.offset);
        self.note_arrival(airframe, body, scene, space);

        let traffic = &mut self.traffic;
        let is_circling = self.circuit.poses.is_empty() || self.circuit.is_circling();
        let is_waiting =
            !traffic.is_settled && traffic.stalled > 0.0 && (is_circling || traffic.is_waiting);
        if is_waiting && !traffic.is_waiting {
            self.events.note(EventKind::Waiting);
        }
        (traffic.is_waiting, traffic.next_look) = (is_waiting, traffic.next_look - dt);
        // It may get a little way on from each circle, so it is held up until it has had a clear run.
        self.circuit.upset = (self.circuit.upset - dt / airframe.lap()).max(0.0);
        traffic.stalled = if self.circuit.upset > 0.0 { traffic.stalled + dt } else { 0.0 };
        // There may be a flyable path from another point of its circle.
        self.corridor.is_stale |=
            self.corridor.is_partial && self.corridor.age > 1.3 * airframe.lap();
        let is_lost = !self.circuit.poses.is_empty()
            && self.control == Control::Crowd
            && !self.is_on_circuit();
        let is_due = self.traffic.next_look <= 0.0 || self.circuit.is_in_doubt || is_lost;
        if is_due && !self.traffic.is_settled {
            self.mind_path(airframe, space);
        }
        is_due
    }

    /// It arrives by flying by its goal; or, where others circle there, by coming as near as they let it.
    fn note_arrival(&mut self, airframe: Airframe, body: &Body, scene: &Scene, space: View) {
        let is_pursuit = matches!(self.order, Order::Chase { .. } | Order::Formation { .. });
        let Some(&end) = self.corridor.ahead().last() else {
            self.traffic.is_settled |= self.errand.stage == 0 && !is_pursuit;
            return;
        };
        let stride = self.velocity.length() * scene.dt;
        let near = self.errand.distance.max(2.0 * self.size()) + airframe.piece() + stride;
        let aside = self.circuit.offset.length().min(airframe.radius);
        let is_by = end.distance(self.position) < near + aside
            && self.corridor.length(self.position) < near + 2.0 * airframe.radius
            && space.is_clear(self.position, end);
        if end.distance(self.position) < 6.0 * airframe.radius
            && self.corridor.length(self.position) < 12.0 * airframe.radius
        {
            self.traffic.delay += scene.dt;
        }
        let is_there_before = |theirs: &Body| {
            theirs.is_settled
                && theirs.goal.distance(body.goal) < 2.0 * airframe.radius
                && theirs.position().distance(self.position) < 4.0 * airframe.radius
        };
        let is_crowded_out = self.traffic.delay > airframe.lap()
            && !self.traffic.is_settled
            && !is_pursuit
            && (self.errand.flies_on && self.traffic.delay > 3.0 * airframe.lap()
                || scene.bodies.iter().any(is_there_before));
        if self.traffic.stalled > PATIENCE * airframe.lap() && !is_crowded_out {
            self.errand.report_unreachable(&mut self.events);
            // It gives up a point of a route, and goes on to the next.
            self.traffic.is_settled |= self.errand.flies_on;
        }
        if is_by || is_crowded_out {
            if !is_pursuit && !self.traffic.is_settled {
                (self.traffic.is_settled, self.traffic.next_look) = (true, 0.0);
            }
            if !self.corridor.is_partial && !std::mem::replace(&mut self.errand.has_arrived, true) {
                self.events.note(EventKind::Arrived);
            }
        } else if self.errand.goal.distance(self.corridor.goal) > airframe.radius {
            self.traffic.is_settled = false;
        }
    }

    /// Heads straight for a goal in plain sight, and otherwise keeps its path fresh.
    fn mind_path(&mut self, airframe: Airframe, space: View) {
        let (here, goal) = (self.position, self.errand.goal);
        // It passes over its target, and not through it.
        let is_chase = matches!(self.order, Order::Chase { .. });
        let over = goal + DVec3::Y * 0.8 * self.errand.distance;
        let aim = if is_chase && space.enter(over).is_ok() { over } else { goal };
        let (course, distance) = (aim - here).normalize_and_length();
        let is_near = distance < 4.0 * airframe.radius;
        let is_plain = is_near || !self.has_taste && !space.has_costs();
        let climb = (course.y * distance).abs() - self.circuit.offset.y.abs();
        let is_gentle = climb <= 0.7 * libm::sin(airframe.steepest) * distance;
        let is_held_up = self.traffic.stalled > LEAD_IN && self.circuit.is_circling();
        let has_moved = goal != self.corridor.goal || self.corridor.ahead().is_empty();
        if has_moved && is_plain && is_gentle && !is_held_up && space.is_clear(here, aim) {
            self.corridor.set(&[aim], goal, false);
            (self.errand.hint, self.errand.is_unreachable) = (Some(aim), false);
            return;
        }
        let is_old = self.corridor.age > REPLAN_PERIOD;
        self.corridor.is_stale |= self.corridor.ahead().is_empty()
            || is_old && goal.distance(self.corridor.goal) > 0.25 * distance
            || is_old
                && self.corridor.ahead().len() == 1
                && !is_gentle
                && !self.corridor.is_partial
                && distance > 2.0 * airframe.piece()
            || is_held_up && self.corridor.age > airframe.lap() / 3.0;
    }

    fn take_verdict(&mut self, verdict: Verdict, margin: f64, draft: &mut Circuit) {
        let was_flying = self.velocity != DVec3::ZERO;
        let is_bound = !self.traffic.is_settled && !self.corridor.ahead().is_empty();
        (self.traffic.next_look, self.circuit.is_in_doubt) = (PERIOD, false);
        match verdict {
            Verdict::Onward(offset) => {
                self.circuit.offset = offset;
                // Through a long canyon, there is no call to rehearse it all again so soon.
                let pieces = draft.ring as f64 * self.airframe().piece()
                    - self.airframe().slowing_distance();
                let spare = pieces / self.limits.speed - 3.0 * LEAD_IN;
                if self.order.target().is_none() {
                    self.traffic.next_look += (spare / 2.0).max(0.0);
                }
            }
            Verdict::Launch => {
                let Pose { course, speed, .. } = draft.poses[0];
                (self.velocity, self.heading, self.traffic.next_look) =
                    (course * speed, course, 0.0);
            }
            Verdict::Grounded => self.circuit.poses.clear(),
            Verdict::Circle | Verdict::Keep => {}
        }
        if is_bound && matches!(verdict, Verdict::Keep | Verdict::Grounded) {
            (self.circuit.upset, self.circuit.offset) = (1.5, 0.75 * self.circuit.offset);
        }
        if was_flying && matches!(verdict, Verdict::Launch | Verdict::Grounded) {
            self.events.note(EventKind::PushedOut);
        }
        if !matches!(verdict, Verdict::Keep | Verdict::Grounded) {
            self.circuit.poses.clone_from(&draft.poses);
            (self.circuit.ring, self.circuit.progress, self.circuit.margin) =
                (draft.ring, 0.0, margin);
        }
    }
}
