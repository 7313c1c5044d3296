//! How an agent handles, drawn in the level: its tightest turns, its steepest climb, and the band of
//! height that it keeps.

use glam::DVec3;
use voxwing_runtime::geometry::Ray;

use crate::analysis::routes::End;
use crate::analysis::wording::{metres, number};
use crate::document::{Document, ObjectId};
use crate::level::{Agent, Route};
use crate::picture::{Color, Drawing, Figure, Mark, Style};

pub const HANDLING_COLOR: Color = Color::rgb(255, 214, 102);
const BAND_COLOR: Color = Color::SKY;
/// The places along a flight at which the ground is looked for.
const BAND_SAMPLES: usize = 240;

/// Each end with its point and its heading: the one that is asked for, or else the one that is flown.
pub fn ends(route: &Route, flight: &[DVec3]) -> [(End, DVec3, DVec3); 2] {
    let level = |leg: Option<&[DVec3; 2]>| {
        let &[from, to] = leg.unwrap_or(&[DVec3::ZERO; 2]);
        (to - from).with_y(0.0).try_normalize()
    };
    let straight = level(Some(&[route.from, route.to])).unwrap_or(DVec3::X);
    [
        (End::Start, route.from, route.from_heading.or(level(flight.first_chunk()))),
        (End::Goal, route.to, route.to_heading.or(level(flight.last_chunk()))),
    ]
    .map(|(end, point, heading)| (end, point, heading.unwrap_or(straight).normalize_or(straight)))
}

/// The agent's ball at a point, with the circles and the slopes that it cannot get inside.
pub fn add_limits(figure: &mut Figure, agent: &Agent, at: DVec3, heading: DVec3) {
    let (mut lines, turn) = (Drawing::default(), agent.limits().tightest_turn());
    let ahead = heading.with_y(0.0).normalize_or(DVec3::X);
    lines.sphere(at, agent.radius, HANDLING_COLOR);
    if turn > 0.0 {
        let right = ahead.cross(DVec3::Y) * turn;
        for side in [right, -right] {
            lines.circle(at + side, DVec3::Y, turn, HANDLING_COLOR);
            let (rim, head) = (at + side + ahead * turn, side / 12.0);
            lines.cone(rim - head, rim + head, HANDLING_COLOR);
        }
        figure
            .key(Mark::Line(HANDLING_COLOR), format!("Tightest turn: {} in radius", metres(turn)));
    }
    if agent.max_climb < 90.0 {
        let (rise, run) = agent.max_climb.to_radians().sin_cos();
        let length = (1.5 * turn).max(8.0 * agent.radius).max(2.0);
        for up in [DVec3::Y, DVec3::NEG_Y] {
            lines.dashed_line(at, at + (ahead * run + up * rise) * length, 9, HANDLING_COLOR);
        }
        let words = format!("Steepest climb and dive: {}°", number(agent.max_climb));
        figure.key(Mark::Dashes(HANDLING_COLOR), words);
    }
    figure.draw(lines, Style::X_RAY.width(2.0));
}

/// A curtain along a flight, from the lowest to the highest that the agent likes to be.
pub fn add_band(figure: &mut Figure, document: &Document, agent: &Agent, flight: &[DVec3]) {
    let Some([low, high]) = agent.height else { return };
    let (mut curtain, mut edges) = (Drawing::default(), Drawing::default());
    let grounds = Vec::from_iter(along(flight).map(|point| ground_under(document, point)));
    for &[from, to] in grounds.array_windows() {
        let Some((from, to)) = from.zip(to) else { continue };
        let [lower, upper] = [low, high].map(|height| [from, to].map(|it| it + DVec3::Y * height));
        curtain.quad([lower[0], lower[1], upper[1], upper[0]], BAND_COLOR.alpha(0.22));
        edges.line(lower[0], lower[1], BAND_COLOR);
        edges.line(upper[0], upper[1], BAND_COLOR);
    }
    figure.key(
        Mark::Fill(BAND_COLOR),
        format!("{} to {} above the ground", number(low), metres(high)),
    );
    figure.draw(curtain, Style::DEPTH_TESTED);
    figure.draw(edges, Style::DEPTH_TESTED.width(1.5));
}

/// Points evenly along a polyline, its ends among them.
fn along(points: &[DVec3]) -> impl Iterator<Item = DVec3> {
    let legs = points.array_windows::<2>();
    let spacing = legs.clone().map(|[a, b]| a.distance(*b)).sum::<f64>() / BAND_SAMPLES as f64;
    let mut overhang = 0.0;
    let samples = legs.flat_map(move |&[from, to]| {
        let ((course, length), first) = ((to - from).normalize_and_length(), overhang);
        let count = ((length - first) / spacing).ceil().max(0.0);
        overhang += count * spacing - length;
        (0..count as usize).map(move |sample| from + course * (first + sample as f64 * spacing))
    });
    samples.chain(points.last().copied())
}

/// What is straight below a point: geometry, or else the floor of the volumes.
fn ground_under(document: &Document, point: DVec3) -> Option<DVec3> {
    let blocks = |index| {
        document.get(ObjectId::from_index(index)).is_some_and(|it| it.navigation.is_baked())
    };
    let hit = document.world().raycast(&Ray::new(point, DVec3::NEG_Y), |index, _| blocks(index));
    let volumes = document.volumes().iter().map(|(_, volume)| volume.bounds());
    let below = volumes.filter(|bounds| bounds.contains_point(point.with_y(bounds.min.y)));
    let floor = below.map(|bounds| bounds.min.y).reduce(f64::min);
    let height = hit.map(|(_, hit)| hit.point.y).into_iter().chain(floor).reduce(f64::max)?;
    Some(point.with_y(height))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::level::{AgentPreset, Level};

    #[test]
    fn the_band_rides_over_what_is_below() {
        let text = r#"Level(version: 1, volumes: [(name: "air", center: (0, 20, 0), size: (100, 40, 100))],
            objects: [(name: "mesa", shape: Box(size: (20, 20, 20)))])"#;
        let document = Document::from_level(Level::parse(text, "".as_ref()).unwrap());
        let (mut figure, bird) =
            (Figure::default(), AgentPreset::Bird.applied_to(&Agent::default()));
        let flight = [-40.0, -39.9, 3.0, 40.0].map(|x| DVec3::new(x, 18.0, 0.0));
        add_band(&mut figure, &document, &bird, &flight);
        let ends = Vec::from_iter(figure.drawings[1].0.lines().flat_map(|(ends, _)| ends));
        assert!(ends.len() >= 4 * BAND_SAMPLES);
        for end in ends.into_iter().filter(|end| (end.x.abs() - 10.0).abs() > 0.01) {
            let ground = if end.x.abs() < 10.0 { 10.0 } else { 0.0 };
            assert!(
                [5.0, 20.0].iter().any(|height| (end.y - ground - height).abs() < 1e-3),
                "{end}"
            );
        }
    }
}
