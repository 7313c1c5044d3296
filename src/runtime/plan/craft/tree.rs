//! The poses that have been reached from one end. The goal's tree is flown backward.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use glam::{DVec3, IVec3};

use super::air::Air;
use super::arc::{Arc, Heading, Pose, wrapped};
use super::beacons::Beacons;
use super::moves::{Move, swing};
use super::steering::Manoeuvre;
use crate::plan::frontier::OpenList;

/// How much the heuristic counts for. Shortcuts win most of the length back.
const WEIGHT: f64 = 1.5;
/// Each pose that is in the same room already puts a move back by this many steps. So a search that
/// is stuck backs out and tries a wider approach, before it has tried every pose where it is.
const CROWDING: f64 = 0.25;
/// The side of such a room, in steps.
const ROOM: f64 = 3.0;
/// A search for the nearest node looks at no more than these, spread through the tree.
const MOST_COMPARED: usize = 256;

#[derive(Clone)]
pub(super) struct Node {
    pub pose: Pose,
    /// The heading as a unit vector; zero if there is none.
    nose: DVec3,
    parent: Option<u32>,
    /// The way from the parent.
    arcs: Range<usize>,
    /// From the root.
    pub cost: f64,
    pub beacon: u32,
    /// The heuristic.
    pub rest: f64,
}

/// A clear manoeuvre from a node, which may become one itself.
pub(super) struct Growth {
    pub parent: u32,
    pub way: Manoeuvre,
    pub pose: Pose,
    pub cost: f64,
    /// The beacon that it sees, if any.
    pub beacon: Option<u32>,
    is_long: bool,
}

/// Two poses in one bin count as the same: a cell of space, and a range of yaw and of pitch. The end
/// of a long move has bins of its own, as it is lined up with something.
type Bin = (IVec3, [i8; 2], bool);

#[derive(Default)]
pub(super) struct Tree {
    pub nodes: Vec<Node>,
    arcs: Vec<Arc>,
    pub beacons: Beacons,
    /// Moves are tested for clearance only when their turn comes, which for most it never does.
    moves: Vec<(u32, Move)>,
    open: OpenList,
    taken: HashSet<Bin>,
    crowds: HashMap<IVec3, u32>,
    /// The node with the least still to fly.
    pub front: u32,
}

impl Tree {
    /// `guide` runs from the other end to the root.
    pub fn plant(&mut self, root: Pose, guide: impl Iterator<Item = DVec3>, air: &Air) {
        self.nodes.clear();
        self.arcs.clear();
        self.moves.clear();
        self.open.clear();
        self.taken.clear();
        self.crowds.clear();
        self.front = 0;
        let beacon = self.beacons.lay(guide, air);
        self.add(root, None, 0..0, 0.0, beacon, air);
    }

    pub fn has_moves(&self) -> bool {
        self.open.peek().is_some()
    }

    /// Tries the most promising move, and leaves it in the list.
    pub fn try_next_move(&self, air: &Air) -> Option<Growth> {
        let (parent, it) = self.moves[self.open.peek()?.1 as usize];
        let node = &self.nodes[parent as usize];
        let way = it.manoeuvre(node.pose, self.beacons[node.beacon].point, air)?;
        let way = match it.is_long() {
            true => air.as_far_as_clear(&way)?,
            false => Some(way).filter(|way| self.is_new(way, false, air) && air.is_clear(way))?,
        };
        self.growth(parent, way, it.is_long(), air)
    }

    pub fn drop_next_move(&mut self) {
        self.open.pop();
    }

    /// Flies toward a point from the nearest node, as a rapidly-exploring random tree does (LaValle, 1998).
    pub fn try_toward(&self, point: DVec3, offset: usize, air: &Air) -> Option<Growth> {
        let parent = self.nearest(point, offset, air);
        let pose = self.nodes[parent as usize].pose;
        let course = air.craft.within_climb(Heading::of(point - pose.point));
        let way = air.craft.veer(pose, course, pose.point.distance(point));
        self.growth(parent, air.as_far_as_clear(&way)?, true, air)
    }

    /// About the node that is best placed to fly to a point: the one whose nose, a turning radius
    /// long, ends nearest to it. Another `offset` looks at others in a large tree.
    pub fn nearest(&self, point: DVec3, offset: usize, air: &Air) -> u32 {
        let (count, stride) = (self.nodes.len(), self.nodes.len().div_ceil(MOST_COMPARED));
        let some = (offset % stride..count).step_by(stride).chain(count.saturating_sub(16)..count);
        let mut nearest = (f64::INFINITY, 0);
        for (index, node) in some.map(|index| (index as u32, &self.nodes[index])) {
            let gap = (node.pose.point + node.nose * air.craft.radius).distance_squared(point);
            if gap < nearest.0 {
                nearest = (gap, index);
            }
        }
        nearest.1
    }

    fn is_new(&self, way: &Manoeuvre, is_long: bool, air: &Air) -> bool {
        way.last().is_some_and(|last| !self.taken.contains(&self.bin(last, is_long, air)))
    }

    fn growth(&self, parent: u32, way: Manoeuvre, is_long: bool, air: &Air) -> Option<Growth> {
        let (node, pose) = (&self.nodes[parent as usize], way.last()?.end());
        self.is_new(&way, is_long, air).then(|| {
            let beacon = self.beacons.sight(pose.point, node.beacon, air);
            Growth { parent, way, pose, cost: node.cost + air.cost(&way), beacon, is_long }
        })
    }

    fn bin(&self, arc: &Arc, is_long: bool, air: &Air) -> Bin {
        let (heading, width) = (arc.last_heading(), swing(air) / 2.0);
        let pitch = heading.pitch / width.min(air.craft.steepest / 2.0 + 1e-9);
        let angles = [wrapped(heading.yaw) / width, pitch].map(|it| it.round() as i8);
        (self.cell(arc.to, air.step / 2.0), angles, is_long)
    }

    /// Counted from the root, so that a level far from the origin is searched as one near it.
    fn cell(&self, point: DVec3, side: f64) -> IVec3 {
        let root = self.nodes.first().map_or(point, |root| root.pose.point);
        ((point - root) / side).round().as_ivec3()
    }

    /// Makes it a node, and returns that.
    pub fn grow(&mut self, growth: &Growth, air: &Air) -> u32 {
        let parent = &self.nodes[growth.parent as usize];
        let beacon = growth.beacon.unwrap_or_else(|| {
            let last_seen = self.beacons[parent.beacon];
            self.beacons.add(last_seen.before(parent.beacon, parent.pose.point, air))
        });
        let bin = growth.way.last().map(|last| self.bin(last, growth.is_long, air));
        self.taken.extend(bin);
        let first = self.arcs.len();
        self.arcs.extend(growth.way.iter());
        self.add(growth.pose, Some(growth.parent), first..self.arcs.len(), growth.cost, beacon, air)
    }

    fn add(
        &mut self,
        pose: Pose,
        parent: Option<u32>,
        arcs: Range<usize>,
        cost: f64,
        beacon: u32,
        air: &Air,
    ) -> u32 {
        let (index, target) = (self.nodes.len() as u32, self.beacons[beacon]);
        let nose = pose.heading.map_or(DVec3::ZERO, |it| it.direction());
        let rest = target.cost_from(pose.point, air);
        self.nodes.push(Node { pose, nose, parent, arcs, cost, beacon, rest });
        if rest < self.nodes[self.front as usize].rest {
            self.front = index;
        }
        let crowd = self.crowds.entry(self.cell(pose.point, ROOM * air.step)).or_default();
        let delay = CROWDING * air.step * f64::from(std::mem::replace(crowd, *crowd + 1));
        for it in Move::all(pose, target.point, air) {
            let Some(outlook) = it.outlook(pose, nose, target.point, air) else { continue };
            let rest = target.cost_facing(outlook.point, outlook.nose, air);
            let flown = outlook.length * air.rate(pose.point, outlook.point);
            let rank = cost + flown + WEIGHT * rest + delay;
            self.open.push(rank as f32, self.moves.len() as u32);
            self.moves.push((index, it));
        }
        index
    }

    /// The arcs from a node back to the root, each still facing away from the root.
    pub fn trail(&self, node: u32) -> impl Iterator<Item = &Arc> {
        let parent = |node: &&Node| Some(&self.nodes[node.parent? as usize]);
        let nodes = std::iter::successors(Some(&self.nodes[node as usize]), parent);
        nodes.flat_map(|node| self.arcs[node.arcs.clone()].iter().rev())
    }
}
