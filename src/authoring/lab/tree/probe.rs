//! A query that the designer drags about, and the trace that it leaves in the tree.

use std::collections::HashMap;

use glam::dcamera::rh::{proj::opengl, view::look_at_mat4};
use glam::{DMat4, DVec3};
use voxwing_runtime::collision::AabbTree;
use voxwing_runtime::collision::inspect::InspectTree;
use voxwing_runtime::geometry::{Aabb, Frustum, Ray};

use super::NodeId;
use crate::picture::{Color, Drawing, unit_cube_onto};

const FIELD_OF_VIEW_DEGREES: f64 = 30.0;
const ASPECT: f64 = 1.5;
const MOST_BOXES: usize = 1500;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ProbeKind {
    Box,
    Ray,
    Frustum,
}

impl ProbeKind {
    pub const ALL: [Self; 3] = [Self::Box, Self::Ray, Self::Frustum];

    pub fn name(self) -> &'static str {
        match self {
            Self::Box => "Box",
            Self::Ray => "Ray",
            Self::Frustum => "Frustum",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Probe {
    pub kind: ProbeKind,
    /// A box's centre and corner; a ray's start and end; a frustum's eye and the middle of its end.
    pub handles: [DVec3; 2],
}

/// What a query made of a node that it tested.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// A branch that it overlaps, whose children were tested next.
    Opened,
    /// A node that it misses. Nothing under it was looked at.
    Rejected,
    /// A leaf whose fattened box it overlaps, but not the object's own.
    NearMiss,
    Hit,
}

impl Verdict {
    pub const ALL: [Self; 4] = [Self::Opened, Self::Rejected, Self::NearMiss, Self::Hit];

    pub fn name(self) -> &'static str {
        match self {
            Self::Opened => "opened",
            Self::Rejected => "rejected",
            Self::NearMiss => "near miss",
            Self::Hit => "hit",
        }
    }

    pub fn color(self) -> Color {
        match self {
            Self::Opened => Color::SKY,
            Self::Rejected => Color::RED,
            Self::NearMiss => Color::YELLOW,
            Self::Hit => Color::GREEN,
        }
    }
}

/// The nodes that a query visited.
#[derive(Default)]
pub struct Trace {
    verdicts: HashMap<NodeId, Verdict>,
    counts: [usize; Verdict::ALL.len()],
    /// Their boxes, up to a budget.
    pub drawing: Drawing,
}

impl Trace {
    /// `None` for a node that the query never reached.
    pub fn verdict(&self, node: NodeId) -> Option<Verdict> {
        self.verdicts.get(&node).copied()
    }

    pub fn count(&self, verdict: Verdict) -> usize {
        self.counts[verdict as usize]
    }

    /// The box tests that it took: one for each node, and a second for each leaf that passed.
    /// Brute force takes one for each object.
    pub fn tests(&self) -> usize {
        self.verdicts.len() + self.count(Verdict::NearMiss) + self.count(Verdict::Hit)
    }
}

impl Probe {
    pub const COLOR: Color = Color::PURPLE;

    /// A probe round `center` that suits a picture `span` metres high, lying along `across`.
    pub fn new(kind: ProbeKind, center: DVec3, across: DVec3, span: f64) -> Self {
        let handles = match kind {
            // The corner must not be in line with the centre, or one handle would hide the other.
            ProbeKind::Box => [center, center + across.signum().with_y(1.0) * span * 0.09],
            _ => [center - across * span * 0.35, center + across * span * 0.25],
        };
        Self { kind, handles }
    }

    /// Moves one handle. A box's centre takes the corner along.
    pub fn drag(&mut self, handle: usize, to: DVec3) {
        if (self.kind, handle) == (ProbeKind::Box, 0) {
            self.handles[1] += to - self.handles[0];
        }
        self.handles[handle] = to;
    }

    /// The test that the query puts to each box.
    pub fn test(&self) -> impl Fn(&Aabb) -> bool {
        let (kind, [from, to]) = (self.kind, self.handles);
        let (region, ray) = (self.region(), Ray::new(from, to - from));
        let frustum = Frustum::from_view_projection(self.view_projection());
        move |bounds| match kind {
            ProbeKind::Box => region.overlaps(bounds),
            ProbeKind::Ray => ray.enters(bounds, 1.0).is_some(),
            ProbeKind::Frustum => frustum.may_overlap(bounds),
        }
    }

    /// Runs the query by the tree's own walk.
    pub fn trace(&self, tree: &AabbTree) -> Trace {
        let (meets, mut trace) = (self.test(), Trace::default());
        tree.traverse(|node| {
            let (verdict, bounds) = match node.leaf() {
                _ if !meets(&node.bounds()) => (Verdict::Rejected, node.bounds()),
                None => (Verdict::Opened, node.bounds()),
                Some((_, tight)) if meets(&tight) => (Verdict::Hit, node.bounds()),
                Some(_) => (Verdict::NearMiss, node.bounds()),
            };
            trace.verdicts.insert(node.id(), verdict);
            trace.counts[verdict as usize] += 1;
            if trace.verdicts.len() <= MOST_BOXES {
                let opacity = if verdict == Verdict::Opened { 0.45 } else { 1.0 };
                trace.drawing.aabb(&bounds, verdict.color().alpha(opacity));
                if verdict == Verdict::Hit {
                    trace.drawing.filled_box(&unit_cube_onto(&bounds), verdict.color().alpha(0.22));
                }
            }
            verdict != Verdict::Rejected
        });
        trace
    }

    /// The probe itself.
    pub fn draw(&self) -> Drawing {
        let (mut drawing, [from, to]) = (Drawing::default(), self.handles);
        let glass = Self::COLOR.alpha(0.08);
        match self.kind {
            ProbeKind::Box => {
                drawing.aabb(&self.region(), Self::COLOR);
                drawing.filled_box(&unit_cube_onto(&self.region()), glass);
            }
            ProbeKind::Ray => drawing.line(from, to, Self::COLOR),
            ProbeKind::Frustum => {
                let to_world = self.view_projection().inverse();
                let corners = [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)]
                    .map(|(x, y)| to_world.project_point3(DVec3::new(x, y, 1.0)));
                for (index, &corner) in corners.iter().enumerate() {
                    let next = corners[(index + 1) % 4];
                    drawing.polyline(&[from, corner, next], Self::COLOR);
                    drawing.triangle([from, corner, next], glass);
                }
            }
        }
        drawing
    }

    fn region(&self) -> Aabb {
        let [center, corner] = self.handles;
        Aabb::from_center_size(center, (corner - center).abs() * 2.0)
    }

    fn view_projection(&self) -> DMat4 {
        let [eye, end] = self.handles;
        let (ahead, far) = ((end - eye).normalize_or(DVec3::X), eye.distance(end).max(0.01));
        let up = if ahead.y.abs() > 0.999 { DVec3::Z } else { DVec3::Y };
        opengl::perspective(FIELD_OF_VIEW_DEGREES.to_radians(), ASPECT, far * 1e-3, far)
            * look_at_mat4(eye, eye + ahead, up)
    }
}
