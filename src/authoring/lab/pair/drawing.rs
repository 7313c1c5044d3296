//! One axis of a pair, drawn in the level.

use glam::DVec3;
use voxwing_runtime::collision::inspect::{Axis, Interval};
use voxwing_runtime::geometry::Aabb;

use super::Study;
use crate::lab::wire;
use crate::picture::palette::{GAP, GHOST, OTHER, SUBJECT};
use crate::picture::{Color, Drawing, Figure, Mark, Style, length_text};

/// The colours of A and B.
pub const COLORS: [Color; 2] = [OTHER, SUBJECT];
const AXIS: Color = Color::WHITE;

/// The parts are apart so that each can have its own width of line.
#[derive(Default)]
pub struct AxisDrawing {
    /// Both shapes, the guides from them to their shadows, and the plane between them or the place
    /// where B would be free.
    pub fine: Drawing,
    /// The two shadows, and the face or edge of each shape that meets the other on this axis.
    pub bold: Drawing,
    /// A coat of its colour over each shape. Selected objects would otherwise look alike.
    pub coats: Drawing,
    /// From the end of A's shadow to the start of B's: the gap, or the overlap.
    pub measure: Option<[DVec3; 2]>,
    /// The middle of each shadow, and the tip of the axis.
    marks: Option<[DVec3; 3]>,
}

impl AxisDrawing {
    /// `toward_eye` only chooses the side of the pair on which the shadows are laid.
    pub fn new(study: &Study, axis: Option<&Axis>, toward_eye: DVec3) -> Self {
        let mut drawing = Self::default();
        for (wire, color) in study.wires.iter().zip(COLORS) {
            wire.iter().for_each(|&[from, to]| drawing.fine.line(from, to, color));
        }
        for (side, color) in COLORS.into_iter().enumerate() {
            for corners in
                wire::coat(&study.request.colliders[side], study.explanation.triangles[side])
            {
                drawing.coats.shaded_triangle(corners, color.darkened(0.8).alpha(0.8));
            }
        }
        if let Some(axis) = axis.filter(|axis| !axis.is_skipped()) {
            drawing.add_axis(study, axis, toward_eye);
        }
        drawing
    }

    /// With its words. `names` are those of A and B.
    pub fn into_figure(self, study: &Study, axis: Option<&Axis>, names: [&str; 2]) -> Figure {
        let mut figure = Figure::debug("Separating axis test");
        if let Some(((axis, [from, to]), [a, b, tip])) = axis.zip(self.measure).zip(self.marks) {
            let length = if axis.overlap().abs() < 1e-9 { 0.0 } else { axis.overlap().abs() };
            let (word, color) = if axis.separates() { ("gap", GAP) } else { ("overlap", AXIS) };
            figure.label(from.midpoint(to), format!("{word} {}", length_text(length)), color);
            figure.label(tip, format!("axis {}", study.label(axis)), AXIS);
            figure.label(a, "A's shadow", COLORS[0]);
            figure.label(b, "B's shadow", COLORS[1]);
            figure.caption = caption(study, axis).to_owned();
            figure.key(Mark::Arrow(AXIS), "axis");
            if axis.separates() {
                figure.key(Mark::Fill(GAP), "separating plane");
            } else if axis.overlap() > 1e-6 {
                figure.key(Mark::Dashes(GHOST), "B, pushed out");
            }
        }
        for (side, letter) in ["A", "B"].into_iter().enumerate() {
            figure.key(Mark::Fill(COLORS[side]), format!("{letter}: {}", names[side]));
        }
        figure.draw(self.coats, Style::DEPTH_TESTED.one_sided());
        figure.draw(self.fine, Style::X_RAY.width(1.5));
        figure.draw(self.bold, Style::ON_TOP.width(4.0));
        figure
    }

    fn add_axis(&mut self, study: &Study, axis: &Axis, toward_eye: DVec3) {
        let (origin, direction) = (study.explanation.origin, axis.direction);
        let along = |point: DVec3| (point - origin).dot(direction);
        let bounds = study.wires.each_ref().map(|wire| Aabb::from_points(wire.concat()));
        // A crate on a floor is told at the scale of the crate.
        let [small, large] = match bounds.map(|bounds| bounds.size().length()) {
            [a, b] if a < b => bounds,
            _ => [bounds[1], bounds[0]],
        };
        let size = small.size().length();
        let middle = small.center().midpoint(small.center().clamp(large.min, large.max));
        let aside = direction.cross(toward_eye).try_normalize();
        let aside = aside.unwrap_or_else(|| direction.any_orthonormal_vector());
        // Above the pair, or else to its right: clear of the floor, and steady as the camera moves.
        let aside = aside * aside.dot(DVec3::Y + DVec3::Y.cross(toward_eye) * 0.5).signum();
        let reach = |wire: &[[DVec3; 2]]| {
            Interval::around(wire.as_flattened().iter().map(|end| (*end - middle).dot(aside))).max
        };
        let clearance = reach(&study.wires[0]).max(reach(&study.wires[1])).min(size) + size * 0.12;
        let at = |distance: f64, offset: f64| {
            middle + direction * (distance - along(middle)) + aside * offset
        };

        let sides = [(axis.a, axis.a.max), (axis.b, axis.b.min)];
        for (side, (shadow, meeting)) in sides.into_iter().enumerate() {
            let (wire, color) = (&study.wires[side], COLORS[side]);
            let offset = clearance + size * 0.02 * side as f64;
            self.bold.line(at(shadow.min, offset), at(shadow.max, offset), color);
            for distance in [shadow.min, shadow.max] {
                let foot = at(distance, offset);
                let miss = |end: &DVec3| (along(*end) - distance).abs() + end.distance(foot) * 1e-3;
                let corner = wire.as_flattened().iter().min_by(|a, b| miss(a).total_cmp(&miss(b)));
                if let Some(&corner) = corner {
                    self.fine.dashed_line(corner, foot, 10, color.alpha(0.7));
                }
            }
            let meets = |end: &DVec3| (along(*end) - meeting).abs() < 1e-6;
            for &[from, to] in wire.iter().filter(|ends| ends.iter().all(meets)) {
                self.bold.line(from, to, color);
            }
        }
        let offset = clearance + size * 0.01;
        self.measure = Some([at(axis.a.max, offset), at(axis.b.min, offset)]);

        let span = Interval::around([axis.a.min, axis.a.max, axis.b.min, axis.b.max]);
        let [tail, neck, tip] =
            [span.min - 0.12 * size, span.max + 0.1 * size, span.max + 0.14 * size];
        self.fine.line(at(tail, offset), at(neck, offset), AXIS);
        self.bold.cone(at(neck, offset), at(tip, offset), AXIS);
        let [a, b] = [axis.a, axis.b].map(|shadow| at(shadow.min.midpoint(shadow.max), offset));
        self.marks = Some([a, b, at(tip, offset)]);

        if axis.separates() {
            self.add_plane(at(axis.a.max.midpoint(axis.b.min), 0.0), direction, size * 0.5);
        } else if axis.overlap() > 1e-6 {
            let push = direction * (axis.a.max - axis.b.min);
            for &[from, to] in &study.wires[1] {
                let dashes = (from.distance(to) / size * 16.0).clamp(1.0, 16.0) as u32;
                self.fine.dashed_line(from + push, to + push, dashes, GHOST.alpha(0.75));
            }
        }
    }

    fn add_plane(&mut self, center: DVec3, normal: DVec3, half_side: f64) {
        const CELLS: i32 = 3;
        let u = normal.cross(DVec3::Y).try_normalize().unwrap_or(DVec3::X) * half_side;
        let v = normal.cross(u);
        let corners = [u + v, u - v, -u - v, v - u].map(|corner| center + corner);
        self.fine.quad(corners, GAP.alpha(0.22));
        for step in -CELLS..=CELLS {
            let color = GAP.alpha(if step.abs() == CELLS { 1.0 } else { 0.35 });
            for (across, along) in [(u, v), (v, u)] {
                let middle = center + across * f64::from(step) / f64::from(CELLS);
                self.fine.line(middle - along, middle + along, color);
            }
        }
    }
}

fn caption(study: &Study, axis: &Axis) -> &'static str {
    if axis.separates() {
        "The shadows on this axis do not meet, so a plane fits between the shapes. One such axis \
         proves that they are apart."
    } else if study.explanation.contact.is_none() {
        "The shadows on this axis overlap, which proves nothing: another axis shows a gap."
    } else {
        "The shadows meet on every axis, so the shapes do. The axis of least overlap is the \
         shortest way out."
    }
}
