//! The parts of claims that are more than one line: the later legs of dashes, and circuits.

use std::ops::Range;

use super::body::Body;
use super::segment::Segment;
use crate::geometry::Aabb;

#[derive(Default)]
pub(super) struct Legs {
    /// Each as a body that claims it.
    pub bodies: Vec<Body>,
    /// Those of one flier, and the box round them.
    groups: Vec<(Aabb, Range<usize>)>,
}

impl Legs {
    pub fn clear(&mut self) {
        self.bodies.clear();
        self.groups.clear();
    }

    pub fn add(&mut self, owner: Body, legs: impl Iterator<Item = Segment>) {
        let first = self.bodies.len();
        self.bodies.extend(legs.map(|claim| Body { claim, ..owner }));
        if self.bodies.len() > first {
            let ends = self.bodies[first..].iter().flat_map(|leg| [leg.claim.from, leg.claim.to]);
            self.groups
                .push((Aabb::from_points(ends).grown(owner.radius), first..self.bodies.len()));
        }
    }

    /// At least those that a body's next claim could reach.
    pub fn near(&self, body: &Body) -> impl Iterator<Item = &Body> {
        let reach = Aabb::new(body.middle() - body.reach, body.middle() + body.reach);
        let groups = self.groups.iter().filter(move |(bounds, _)| bounds.overlaps(&reach));
        groups.flat_map(|(_, legs)| &self.bodies[legs.clone()])
    }
}
