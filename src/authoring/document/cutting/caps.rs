//! Closing a solid round a hole: the jambs, the sill and the lintel of a door.
//!
//! A plane crosses a closed mesh in closed outlines, its *rim*. The cap on one face of the hole is
//! what that rim encloses within the face. Rims may nest, touch and overlap, as those of a map's
//! brushes do, so they are never traced as loops. Both steps here only count edges as they cross
//! them, which gives the winding number: how many solids deep a point lies.

use std::collections::BTreeMap;

use glam::{DVec2, DVec3};

use super::hole::{Hole, Plane};
use super::seams::{Edge, Key, Polygon, Seams, key, ordered};

/// How a count of edges, each with the sign of its direction, tells what is solid.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Inside {
    Winding,
    /// For a mesh whose triangles do not agree on which side is out.
    EvenOdd,
}

impl Inside {
    fn depth(self, count: i32) -> i32 {
        if self == Self::Winding { count } else { count & 1 }
    }
}

/// The polygons of all six caps. Rims that do not close as they run are taken as even or odd.
pub(super) fn fill(
    rims: &[Vec<Edge>; 6],
    hole: &Hole,
    rule: Inside,
    seams: &mut Seams,
) -> Vec<Polygon> {
    let outlines = trim_to_faces(rims, hole, rule);
    if rule == Inside::Winding
        && !outlines.as_ref().is_some_and(|it| it.iter().all(|it| is_loops(it)))
    {
        return fill(rims, hole, Inside::EvenOdd, seams);
    }
    let mut polygons = Vec::new();
    for (face, outline) in outlines.iter().flatten().enumerate() {
        let [u, v] = [1, 2].map(|step| hole.planes[(face / 2 + step) % 3 * 2]);
        // Swept askew, so that the sides of a door do not stand parallel to the sweep line.
        let flatten = |point: DVec3| {
            DVec2::new(libm::cos(0.4137), libm::sin(0.4137))
                .rotate(DVec2::new(u.height(point), v.height(point)))
        };
        polygons.extend(trapezoids(outline, &flatten, rule, seams));
    }
    polygons
}

/// Whether as many edges leave each point as arrive there.
fn is_loops(edges: &[Edge]) -> bool {
    let sorted_ends = |end: usize| {
        let mut keys: Vec<Key> = edges.iter().map(|edge| key(edge[end])).collect();
        keys.sort_unstable();
        keys
    };
    sorted_ends(0) == sorted_ends(1)
}

/// Cuts each rim down to its face of the hole. Where two faces meet inside the solid, that stretch
/// of the box's edge closes both outlines. `None` if by this rule the solid has no outside.
fn trim_to_faces(rims: &[Vec<Edge>; 6], hole: &Hole, rule: Inside) -> Option<[Vec<Edge>; 6]> {
    let mut outlines = rims.clone();
    for face in 0..6 {
        // The triangles that gave this rim were already clipped by the earlier planes.
        for later in (face + 1..6).filter(|later| later / 2 != face / 2) {
            let mut ends = trim(&mut outlines[face], &hole.planes[later]);
            let along = hole.planes[(3 - face / 2 - later / 2) * 2];
            ends.sort_by(|a, b| along.height(a.0).total_cmp(&along.height(b.0)));
            let mut count = 0;
            for &[(from, sign), (to, _)] in ends.array_windows() {
                count += sign;
                let [from, to] = if rule.depth(count) > 0 { [from, to] } else { [to, from] };
                for _ in 0..rule.depth(count).abs() {
                    outlines[face].push([from, to]);
                    outlines[later].push([to, from]);
                }
            }
            if rule.depth(ends.iter().map(|(_, sign)| sign).sum()) != 0 {
                return None;
            }
        }
    }
    Some(outlines)
}

/// Keeps what is inside `plane`. Returns the loose ends: 1 where an edge left, -1 where one came in.
fn trim(edges: &mut Vec<Edge>, plane: &Plane) -> Vec<(DVec3, i32)> {
    let mut ends = Vec::new();
    edges.retain_mut(|edge| {
        let (end, sign) = match edge.map(|point| plane.has_inside(point)) {
            [true, false] => (1, 1),
            [false, true] => (0, -1),
            [is_inside, _] => return is_inside,
        };
        edge[end] = plane.crossing(*edge);
        ends.push((edge[end], sign));
        true
    });
    ends
}

/// An edge of an outline, from left to right.
struct Strand {
    ends: Edge,
    flat: [DVec2; 2],
    /// How many times the outline runs along it rightward, less the times leftward.
    weight: i32,
}

impl Strand {
    fn at(&self, x: f64) -> DVec3 {
        let ([from, to], [left, right]) = (self.ends, self.flat);
        if x == right.x { to } else { from + (to - from) * ((x - left.x) / (right.x - left.x)) }
    }

    /// The x at which two cross, if they do away from their ends.
    fn crossing(&self, other: &Self) -> Option<f64> {
        let (own, theirs) = (self.flat[1] - self.flat[0], other.flat[1] - other.flat[0]);
        let (apart, sine) = (other.flat[0] - self.flat[0], own.perp_dot(theirs));
        let shares = [apart.perp_dot(theirs) / sine, apart.perp_dot(own) / sine];
        let is_askew = sine.abs() > 1e-9 * own.length() * theirs.length();
        (is_askew && shares.iter().all(|share| (1e-9..1.0 - 1e-9).contains(share)))
            .then(|| self.flat[0].x + own.x * shares[0])
    }
}

/// The distinct edges of an outline, in the pieces that other polygons have split them into. Those
/// that run both ways, where two solids touch, cancel.
fn strands(outline: &[Edge], flatten: &dyn Fn(DVec3) -> DVec2, seams: &Seams) -> Vec<Strand> {
    let mut net: BTreeMap<[Key; 2], (Edge, i32)> = BTreeMap::new();
    for &edge in outline {
        let mut chain = seams.points_along(edge);
        chain.push(edge[1]);
        for (piece, is_reversed) in chain.array_windows().map(|&piece| ordered(piece)) {
            net.entry(piece.map(key)).or_insert((piece, 0)).1 += if is_reversed { -1 } else { 1 };
        }
    }
    let strand = |([from, to], weight): (Edge, i32)| {
        let is_rightward = flatten(from).x <= flatten(to).x;
        let (ends, weight) =
            if is_rightward { ([from, to], weight) } else { ([to, from], -weight) };
        Strand { ends, flat: ends.map(flatten), weight }
    };
    net.into_values()
        .filter(|&([from, to], weight)| weight != 0 && from != to)
        .map(strand)
        .collect()
}

/// Fills an outline by trapezoidal decomposition.
///
/// ```text
///      |  _.-|-._  |      A sweep line stops at every corner and crossing. Between two stops the
///      |-'###|###'-|      edges lie one above another, and counting them from below tells which
///      |#####|#####|      of the trapezoids between them are inside.
///      |'--._|_.--'|
/// ```
fn trapezoids(
    outline: &[Edge],
    flatten: &dyn Fn(DVec3) -> DVec2,
    rule: Inside,
    seams: &mut Seams,
) -> Vec<Polygon> {
    let strands = strands(outline, flatten, seams);
    let mut stops: Vec<f64> = strands.iter().flat_map(|it| it.flat.map(|end| end.x)).collect();
    for (index, strand) in strands.iter().enumerate() {
        stops.extend(strands[..index].iter().filter_map(|other| strand.crossing(other)));
    }
    stops.sort_by(f64::total_cmp);
    stops.dedup();

    // Every point on each sweep line, from below. A trapezoid's side takes in all that it passes.
    let sweep_line = |&x: &f64| {
        let met = strands.iter().filter(|it| (it.flat[0].x..=it.flat[1].x).contains(&x));
        let upright = met.clone().filter(|it| it.flat[0].x == it.flat[1].x).map(|it| it.ends[0]);
        let mut points: Vec<DVec3> = met.map(|it| it.at(x)).chain(upright).collect();
        points.sort_by(|&a, &b| flatten(a).y.total_cmp(&flatten(b).y).then(key(a).cmp(&key(b))));
        points.dedup();
        points
    };
    let lines: Vec<Vec<DVec3>> = stops.iter().map(sweep_line).collect();
    let stop_at = |x: f64| stops.partition_point(|&stop| stop < x);
    for strand in &strands {
        let [first, last] = strand.flat.map(|end| stop_at(end.x));
        match first == last {
            true => seams.split(strand.ends, run(&lines[first], strand.ends)),
            false => seams.split(strand.ends, stops[first..last].iter().map(|&x| strand.at(x))),
        }
    }

    let mut polygons = Vec::new();
    for (&[left, right], [left_line, right_line]) in
        stops.array_windows().zip(lines.array_windows())
    {
        let across = strands.iter().filter(|it| it.flat[0].x <= left && right <= it.flat[1].x);
        let mut across: Vec<_> = across.map(|it| (it.at(left), it.at(right), it.weight)).collect();
        let level = |&(left, right, _): &(DVec3, DVec3, i32)| flatten(left).y + flatten(right).y;
        across.sort_by(|a, b| level(a).total_cmp(&level(b)));
        let mut count = 0;
        for &[(low_left, low_right, weight), (high_left, high_right, _)] in across.array_windows() {
            count += weight;
            let mut polygon = run(right_line, [low_right, high_right]);
            polygon.extend(run(left_line, [high_left, low_left]));
            if rule.depth(count) < 0 {
                polygon.reverse();
            }
            polygons
                .extend(std::iter::repeat_n(polygon, rule.depth(count).unsigned_abs() as usize));
        }
    }
    polygons
}

/// The points of a sweep line from one to another, both included.
fn run(line: &[DVec3], ends: Edge) -> Vec<DVec3> {
    match ends.map(|end| line.iter().position(|&point| point == end)) {
        [Some(from), Some(to)] if from <= to => line[from..=to].to_vec(),
        [Some(from), Some(to)] => line[to..=from].iter().rev().copied().collect(),
        _ => ends.to_vec(),
    }
}
