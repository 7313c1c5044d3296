//! Flies a craft's path in advance, a piece at a time, until it comes to a place where it can circle.

use std::f64::consts::PI;

use glam::DVec3;

use super::airframe::{Airframe, RING};
use super::circuit::{Circuit, Pose, pieces_of};
use crate::crowd::body::Body;
use crate::crowd::corridor::Corridor;
use crate::crowd::cruise::OpenAir;
use crate::crowd::flier::Flier;
use crate::crowd::segment::{Segment, right_of, ring};
use crate::crowd::sweep::Movers;
use crate::geometry::Aabb;
use crate::space::View;

/// The longest lead-in, in pieces: some 45 turning radii.
pub(super) const MOST_PIECES: usize = 256;
/// How many pieces ahead on its path it aims.
const LEAD: f64 = 2.5;

/// All that a circuit must keep clear of.
pub(super) struct Rehearsal<'a> {
    pub fliers: &'a [Flier],
    pub bodies: &'a [Body],
    /// Round the claim of each, with its radius.
    pub bounds: &'a [Aabb],
    /// The later legs of dashes.
    pub legs: &'a [Body],
    pub movers: &'a Movers,
    pub space: View<'a>,
    /// The craft's own.
    pub index: usize,
    pub airframe: Airframe,
    pub margin: f64,
}

impl Rehearsal<'_> {
    /// Looks for a circuit that follows a corridor at an offset for at least `least` metres. With an
    /// empty corridor, and past the end of one, it flies straight on.
    pub fn find(
        &self,
        start: Pose,
        corridor: &mut Corridor,
        (offset, least): (DVec3, f64),
        draft: &mut Circuit,
    ) -> bool {
        let (first_corner, piece) = (corridor.next, self.airframe.piece());
        let (mut pose, mut is_past) = (start, false);
        let mut next_try = ((least / piece).ceil() as usize).min(MOST_PIECES / 2);
        draft.poses.clear();
        let is_found = loop {
            let count = draft.poses.len();
            draft.poses.push(pose);
            if count == next_try {
                next_try += 2 + count / 8;
                let side = self.side_of(pose, corridor.ahead().first());
                if [side, -side].into_iter().any(|side| self.close(side, draft)) {
                    break true;
                }
            }
            corridor.pass_corners(pose.position - offset);
            if let &[end] = corridor.ahead() {
                let to_end = end + offset - pose.position;
                is_past |= to_end.length() < LEAD * piece && to_end.dot(pose.course) < piece;
            }
            let next = match corridor.point_ahead(pose.position - offset, LEAD * piece) {
                Some(aim) if !is_past => self.pursue(pose, aim + offset, corridor),
                _ => self.next(pose, [0.0, -pitch_of(pose.course)], pose.speed),
            };
            if count == MOST_PIECES || !self.is_clear(&[pose, next]) {
                break false;
            }
            pose = next;
        };
        corridor.next = first_corner;
        is_found
    }

    /// 1 for right, and -1 for left.
    fn side_of(&self, pose: Pose, point: Option<&DVec3>) -> f64 {
        let is_left = |point: &DVec3| {
            (point - pose.position).dot(right_of(pose.course)) < -self.airframe.piece()
        };
        if point.is_some_and(is_left) { -1.0 } else { 1.0 }
    }

    /// Pure pursuit: a piece of the arc that leads to the aim.
    fn pursue(&self, pose: Pose, aim: DVec3, corridor: &Corridor) -> Pose {
        let Airframe { radius, .. } = self.airframe;
        let (toward, distance) =
            (self.off_walls(aim, pose.course) - pose.position).normalize_and_length();
        let right = right_of(pose.course);
        let bearing = libm::atan2(toward.dot(right), toward.dot(DVec3::Y.cross(right)));
        let gain = (2.0 * self.airframe.piece() / distance).clamp(0.4, 1.0);
        // It could only orbit a goal that lies within its turn, so it flies out and comes round again.
        let is_within_turn = matches!(*corridor.ahead(), [end]
            if end.distance(pose.position) < 1.9 * radius * toward.dot(right).abs());
        let yaw = if is_within_turn { 0.0 } else { gain * bearing };

        let sight = self.airframe.slowing_distance() + radius;
        let bends = corridor.bends(pose.position, radius).take_while(|it| it.distance < sight);
        let speeds = bends
            .map(|it| self.airframe.speed_before((it.distance - radius / 2.0).max(0.0), it.radius));
        let own_turn = self.airframe.piece() / (gain * bearing).abs().max(1e-9);
        let speed = speeds.fold(self.airframe.speed_before(0.0, own_turn), f64::min);
        self.next(pose, [yaw, gain * (pitch_of(toward) - pitch_of(pose.course))], speed)
    }

    /// A path may graze a wall, and a circuit needs room.
    fn off_walls(&self, aim: DVec3, course: DVec3) -> DVec3 {
        let room = 4.0 * self.margin + self.airframe.piece() / 3.0;
        let [right, _, _, down, ..] = ring(course, right_of(course));
        let free = |side: DVec3| self.space.first_stop(aim, aim + side * room).unwrap_or(1.0);
        aim + [right, down]
            .map(|side| side * room * (free(side) - free(-side)))
            .iter()
            .sum::<DVec3>()
    }

    /// The pose a piece further on, as near as the airframe allows to a turn right and up, and a speed.
    fn next(&self, pose: Pose, [yaw, rise]: [f64; 2], speed: f64) -> Pose {
        let speed = self.airframe.speed_toward(pose.speed, speed);
        let (most, steepest) =
            (self.airframe.turn_at(speed.max(pose.speed)), self.airframe.steepest);
        let pitch = pitch_of(pose.course);
        let rise =
            ((pitch + rise).clamp(-steepest, steepest) - pitch).clamp(-0.7 * most, 0.7 * most);
        let spare = (most * most - rise * rise).sqrt();
        let right = right_of(pose.course);
        let ((aside, ahead), (up, level)) =
            (libm::sincos(yaw.clamp(-spare, spare)), libm::sincos(pitch + rise));
        let course = (DVec3::Y.cross(right) * ahead + right * aside) * level + DVec3::Y * up;
        let chord = (pose.course + course).normalize() * self.airframe.piece();
        Pose { position: pose.position + chord, course, speed }
    }

    /// Ends a draft with a circle to one side, if that is clear. It levels off and slows as it turns in.
    fn close(&self, side: f64, draft: &mut Circuit) -> bool {
        let (lead_in, speed) = (draft.poses.len(), self.airframe.circling_speed);
        let turn = |pose: Pose| self.next(pose, [side * PI, -pitch_of(pose.course)], speed);
        let mut pose = draft.poses[lead_in - 1];
        while (pose.speed != speed || pose.course.y.abs() > 1e-12)
            && draft.poses.len() < 2 * MOST_PIECES
        {
            pose = turn(pose);
            draft.poses.push(pose);
        }
        draft.ring = draft.poses.len() - 1;
        draft
            .poses
            .extend(std::iter::successors(Some(turn(pose)), |&it| Some(turn(it))).take(RING - 1));
        draft.poses.push(pose);
        let is_clear = pose.speed == speed && self.is_clear(&draft.poses[lead_in - 1..]);
        if !is_clear {
            draft.poses.truncate(lead_in);
        }
        is_clear
    }

    /// The tests that most often fail come first.
    fn is_clear(&self, poses: &[Pose]) -> bool {
        pieces_of(poses).all(|piece| self.space.is_clear(piece.from, piece.to))
            && self.is_unclaimed(poses)
            && self.has_room(pieces_of(poses))
    }

    /// Whether pieces are clear of walls and sweeps by the margin.
    pub fn has_room(&self, mut pieces: impl Iterator<Item = Segment>) -> bool {
        // A voxel's corner that pokes between two of eight lines stays more than half as far out.
        let (spread, mut air) = (2.0 * self.margin, OpenAir::default());
        let reach = self.fliers[self.index].radius + self.margin + self.airframe.piece() / 4.0;
        pieces.all(|Segment { from, to }| {
            if !air.holds(from, to) {
                air = OpenAir::round(from, self.space);
                air.radius = (air.radius - self.margin).max(0.0);
            }
            let along = (to - from).normalize_or(DVec3::X);
            let sides = ring(along, right_of(along)).into_iter().chain([DVec3::ZERO]);
            let mut lines = sides.map(|side| [from, to].map(|end| end + side * spread));
            (air.holds(from, to) || lines.all(|[from, to]| self.space.is_clear(from, to)))
                && ![0.25, 0.75].iter().any(|&share| self.movers.sweep(from.lerp(to, share), reach))
        })
    }

    /// Whether no other body, and no other circuit, is in the way.
    pub fn is_unclaimed(&self, poses: &[Pose]) -> bool {
        let reach = self.fliers[self.index].radius + self.margin;
        let bounds = Aabb::from_points(poses.iter().map(|pose| pose.position)).grown(reach);
        let meets = |theirs: Segment, radius: f64| {
            let near = Aabb::from_points([theirs.from, theirs.to]).grown(radius);
            let touches = |ours: Segment| {
                let [ours, theirs] = ours.closest_points(&theirs);
                ours.distance(theirs) < reach + radius
            };
            let is_near = |ours: &Segment| {
                near.overlaps(&Aabb::from_points([ours.from, ours.to]).grown(reach))
            };
            near.overlaps(&bounds) && pieces_of(poses).filter(is_near).any(touches)
        };
        let is_in_the_way = |other: usize| {
            let (body, circuit) = (&self.bodies[other], &self.fliers[other].circuit);
            meets(body.claim, body.radius)
                || circuit.pieces().any(|piece| meets(piece, body.radius + circuit.margin))
        };
        let near = self.bounds.iter().enumerate().filter(|it| it.1.overlaps(&bounds));
        !near.map(|(other, _)| other).filter(|&other| other != self.index).any(is_in_the_way)
            && !self.legs.iter().any(|leg| meets(leg.claim, leg.radius))
    }
}

fn pitch_of(course: DVec3) -> f64 {
    libm::asin(course.y.clamp(-1.0, 1.0))
}
