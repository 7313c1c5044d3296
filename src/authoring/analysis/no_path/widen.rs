//! Pushes a path away from the true geometry, until its narrowest place can get no wider.
//!
//! Each corner is *lifted*: moved across the path to where it has most room. The best clearance in
//! a plane across a passage is no less than the passage's, since every way through crosses that
//! plane; the least clearance along the path is no more. So where a segment is tighter than its
//! ends, it gains a corner there, and the two figures meet at the narrowest place.
//!
//! In one round a corner moves by at most half the path's clearance, so it never jumps a wall.

use glam::{DMat2, DVec2, DVec3};

use super::probe::Probe;

const ROUNDS: usize = 64;
/// As a share of the radius.
const PRECISION: f64 = 5e-4;
/// A round is content with this much more room than the path had.
const GROWTH: f64 = 1.3;
/// How often one segment may be halved in a round.
const DEPTH: u32 = 8;

/// A path, and the ball that just fits through its narrowest place.
#[derive(Clone)]
pub struct Way {
    pub points: Vec<DVec3>,
    pub center: DVec3,
    pub heading: DVec3,
    radius: f64,
}

impl Way {
    fn measure(probe: &Probe, points: Vec<DVec3>) -> Self {
        let tightest = probe.geometry.tightest(&points, f64::INFINITY);
        let (index, center, radius) =
            tightest.map_or((0, points[0], 0.0), |(index, it)| (index, it.from, it.distance));
        // Corners crowd at the narrowest place, so a single segment there may point anywhere.
        let is_away = |point: &&DVec3| point.distance(center) > radius / 2.0;
        let before = points[..=index].iter().rfind(is_away).unwrap_or(&points[0]);
        let after = points[index + 1..].iter().find(is_away).or(points.last()).unwrap_or(before);
        Self { center, heading: after - before, radius, points }
    }

    pub fn radius(&self) -> f64 {
        self.radius
    }
}

/// `points` are two or more.
pub fn widen(probe: &Probe, points: Vec<DVec3>) -> Way {
    let mut way = Way::measure(probe, points);
    let (mut best, mut idle_rounds) = (way.clone(), 0);
    for _ in 0..ROUNDS {
        if way.radius == 0.0 || idle_rounds == 3 {
            break;
        }
        way = Way::measure(probe, Round { probe, radius: way.radius }.run(&way.points));
        idle_rounds =
            if way.radius > best.radius * (1.0 + PRECISION) { 0 } else { idle_rounds + 1 };
        if way.radius >= best.radius {
            best = way.clone();
        }
    }
    best
}

struct Round<'a, 'level> {
    probe: &'a Probe<'level>,
    /// The path's least clearance when the round began.
    radius: f64,
}

impl Round<'_, '_> {
    fn run(&self, points: &[DVec3]) -> Vec<DVec3> {
        let (stride, last) = (self.radius / 2.0, points.len() - 1);
        let lifted = points.iter().enumerate().map(|(index, &point)| match index % last {
            // An end is somewhere in its island, and may go any way that gives it room.
            0 => DVec3::AXES.iter().fold(point, |end, &axis| self.lift(end, axis, stride / 3.0)),
            _ => self.lift(point, points[index + 1] - points[index - 1], stride),
        });
        let corners = self.thinned(lifted.collect());
        let mut refined = vec![corners[0]];
        corners.array_windows().for_each(|&segment| self.refine(segment, DEPTH, &mut refined));
        refined
    }

    /// Without the corners that a roomy straight line within one volume can do without.
    fn thinned(&self, points: Vec<DVec3>) -> Vec<DVec3> {
        let mut kept: Vec<DVec3> = Vec::new();
        for point in points {
            if let [.., before, _] = kept[..]
                && self.probe.nearest_volume(before).0 == self.probe.nearest_volume(point).0
                && self.probe.geometry.nearest([before, point], GROWTH * self.radius).is_none()
            {
                kept.pop();
            }
            kept.push(point);
        }
        kept
    }

    /// Appends all of a segment but its start, with corners wherever it is tighter than its ends.
    fn refine(&self, segment @ [from, to]: [DVec3; 2], depth: u32, points: &mut Vec<DVec3>) {
        let geometry = &self.probe.geometry;
        let wanted = geometry.clearance(from, geometry.clearance(to, GROWTH * self.radius));
        match geometry.nearest(segment, wanted * (1.0 - PRECISION)) {
            Some(touch) if depth > 0 => {
                let corner = self.lift(touch.from, to - from, self.radius / 2.0);
                self.refine([from, corner], depth - 1, points);
                self.refine([corner, to], depth - 1, points);
            }
            _ => points.push(to),
        }
    }

    /// The roomiest point within `stride` of `origin`, in the plane across `heading`.
    ///
    /// Clearance has creases, on which following its gradient sticks. So this is Kelley's cutting
    /// planes: each surface met becomes a [`Slope`], and the next try is the summit under them all.
    fn lift(&self, origin: DVec3, heading: DVec3, stride: f64) -> DVec3 {
        const STEEP: f64 = 1e4;
        let enough = 1.1 * GROWTH * self.radius;
        let (u, v) = heading.normalize_or(DVec3::X).any_orthonormal_pair();
        let slope = |foot: DVec3, uphill: DVec3| Slope {
            height: uphill.dot(origin - foot),
            gradient: DVec2::new(uphill.dot(u), uphill.dot(v)),
        };
        let (mut slopes, mut best, mut wanted) = (Vec::new(), (origin, 0.0), origin);
        for _ in 0..7 {
            let point = self.probe.nearest_volume(wanted).1;
            let Some(touch) = self.probe.geometry.nearest([point; 2], enough) else { return point };
            if touch.distance > best.1 {
                best = (point, touch.distance);
            }
            slopes.push(slope(touch.point, (point - touch.point).normalize_or_zero()));
            // The face of a volume is a cliff.
            if let Some(inward) = (point - wanted).try_normalize() {
                slopes.push(slope(point - inward * enough / STEEP, inward * STEEP));
            }
            let (offset, promised) = summit(&slopes, stride);
            if promised <= best.1 * (1.0 + PRECISION / 8.0) {
                break;
            }
            wanted = origin + u * offset.x + v * offset.y;
        }
        best.0
    }
}

/// The distance to one face, taken as linear over the plane. The true one is never less.
struct Slope {
    height: f64,
    gradient: DVec2,
}

/// The highest point within `reach` of the origin under all the slopes, and its height. It is on
/// the rim under one or two of them, or where three meet; of a level ridge, the nearest point.
fn summit(slopes: &[Slope], reach: f64) -> (DVec2, f64) {
    let mut points = vec![DVec2::ZERO];
    for (index, a) in slopes.iter().enumerate() {
        points.push(a.gradient.normalize_or_zero() * reach);
        for (other, b) in slopes[..index].iter().enumerate() {
            let (across, rise) = (a.gradient - b.gradient, b.height - a.height);
            let foot = across * rise / across.length_squared();
            let along = across.perp().normalize() * (reach * reach - foot.length_squared()).sqrt();
            points.extend([foot, foot + along, foot - along]);
            for c in &slopes[..other] {
                let creases = DMat2::from_cols(across, a.gradient - c.gradient).transpose();
                points.push(creases.inverse() * DVec2::new(rise, c.height - a.height));
            }
        }
    }
    let height = |point: DVec2| {
        slopes.iter().map(|it| it.height + it.gradient.dot(point)).fold(f64::INFINITY, f64::min)
    };
    // Parallel slopes give points that are not numbers, which this drops too.
    let within = points.into_iter().filter(|point| point.length() <= reach * (1.0 + 1e-9));
    let worth = |&(point, height): &(DVec2, f64)| height - 1e-6 * point.length();
    let candidates = within.map(|point| (point, height(point)));
    candidates.max_by(|a, b| worth(a).total_cmp(&worth(b))).unwrap_or_default()
}
