//! Grows a tree of poses from each end until one manoeuvre joins the two.
//!
//! The hard part of a flight is mostly at an end, in a pocket that must be left just so. Each tree
//! solves its own. And a tree that runs out of moves proves, at once, that its end is a trap.
//!
//! The guide may itself be the trouble, as in a canyon that bends too tightly. So once the search has
//! gone on for a while, every other move heads for a random point in place of a beacon.

use glam::DVec3;

use super::air::Air;
use super::arc::{Arc, Heading, Pose};
use super::shortcut;
use super::steering::{Craft, Manoeuvre};
use super::tree::{Growth, Tree};
use crate::geometry::Aabb;
use crate::navigation::Limits;
use crate::plan::PathError;
use crate::space::{SplitMix, View};

/// The search gives up after trying this many moves, which bounds its time.
const MOST_TRIED: u32 = 24_000;
/// After this many it begins to explore.
const GUIDED_TRIES: u32 = 1_500;
/// One move takes about as long as this many steps of the search over cells.
const BUDGET_PER_MOVE: u32 = 8;
/// A path that costs at most this many times what the guide promised ends the search at once.
const GOOD_ENOUGH: f64 = 1.08;
/// After a dearer one, so many more moves are tried; the second, where zones or a taste raise the stakes.
const PATIENCE: [u32; 2] = [32, 800];
/// The dearer the path the more there is to gain, so the first grows with the square of its excess, this far.
const MOST_EXCESS: f64 = 4.0;
/// A long search leaves a crooked path, which is ironed once more for each so many moves.
const TRIES_PER_IRONING: u32 = 300;
const MOST_IRONINGS: u32 = 4;
/// The radians that the shortest move turns through at the craft's limit.
const STEP_ANGLE: f64 = 0.5;

/// The cheapest path so far: a node of each tree, and the way from the start's to the goal's.
struct Meeting {
    nodes: [u32; 2],
    way: Manoeuvre,
    cost: f64,
}

/// A search that can be paused, and its scratch memory.
#[derive(Default)]
pub(in crate::plan) struct CraftSearch {
    craft: Craft,
    step: f64,
    keeps_to_guide: bool,
    /// From the start, and from the goal.
    trees: [Tree; 2],
    /// The corners of the boxes round the guide, and round the volumes.
    bounds: [[DVec3; 2]; 2],
    tried: u32,
    /// The value of `tried` at which it ends.
    deadline: u32,
    meeting: Option<Meeting>,
    arcs: Vec<Arc>,
    spare: Vec<Arc>,
}

impl CraftSearch {
    /// `guide` is the ball's path, which `keeps_to_guide` if it follows a taste.
    pub fn begin(
        &mut self,
        space: View,
        limits: &Limits,
        guide: &[DVec3],
        headings: [Option<DVec3>; 2],
        keeps_to_guide: bool,
    ) {
        let voxel = space.layout.grid(0).voxel_size();
        self.craft = Craft::new(limits, voxel / 4.0);
        self.step = (STEP_ANGLE * self.craft.radius).max(voxel);
        self.keeps_to_guide = keeps_to_guide;
        let bounds = [Aabb::from_points(guide.iter().copied()), space.layout.bounds()];
        self.bounds = bounds.map(|it| [it.min, it.max]);
        let air = self.air(space);
        let pose = |point, heading: Option<DVec3>| Pose {
            point,
            heading: heading.map(|it| air.craft.within_climb(Heading::of(it))),
        };
        let (start, goal) =
            (pose(guide[0], headings[0]), pose(guide[guide.len() - 1], headings[1]));
        self.trees[0].plant(start, guide.iter().rev().copied(), &air);
        self.trees[1].plant(goal.reversed(), guide.iter().copied(), &air);
        (self.tried, self.deadline, self.meeting) = (0, MOST_TRIED, None);
        if guide.len() == 2
            && let Some((way, cost)) = air.connect_best(start, goal, f64::INFINITY)
        {
            self.keep(Meeting { nodes: [0, 0], way, cost }, &air);
        }
    }

    fn air<'a>(&self, space: View<'a>) -> Air<'a> {
        Air { space, craft: self.craft, step: self.step, keeps_to_guide: self.keeps_to_guide }
    }

    /// Goes on until it has a path, or gives up, or has spent the budget. With `is_partial` the start's
    /// tree grows on though the goal is a trap.
    pub fn advance(
        &mut self,
        space: View,
        is_partial: bool,
        budget: &mut u32,
    ) -> Result<(), PathError> {
        let air = self.air(space);
        while self.tried < self.deadline {
            let side = match self.trees.each_ref().map(Tree::has_moves) {
                [true, true] => self.tried as usize % 2,
                // What is left may still be joined to the tree that has run out.
                [true, false] if is_partial || self.tried < GUIDED_TRIES => 0,
                [false, true] if self.tried < GUIDED_TRIES => 1,
                _ => break,
            };
            *budget = budget.checked_sub(1).ok_or(PathError::BudgetSpent)?;
            let (tree, explores) =
                (&self.trees[side], self.tried >= GUIDED_TRIES && self.tried % 4 >= 2);
            let growth = match explores {
                true => tree.try_toward(self.random_point(), self.tried as usize / 4, &air),
                false => tree.try_next_move(&air),
            };
            let link = growth.as_ref().and_then(|growth| self.link(side, growth, &air));
            // Nothing has changed yet, so a move that lacked a tile is simply tried again.
            if space.reader.is_waiting() {
                return Err(PathError::Waiting);
            }
            *budget = budget.saturating_sub(BUDGET_PER_MOVE - 1);
            self.tried += 1;
            if !explores {
                self.trees[side].drop_next_move();
            }
            let node = growth.map(|growth| self.trees[side].grow(&growth, &air));
            if let Some((node, mut meeting)) = node.zip(link) {
                meeting.nodes[side] = node;
                self.keep(meeting, &air);
            }
        }
        Ok(())
    }

    /// A better path than the best so far, from a new pose to the other tree's root or nearest node.
    fn link(&self, side: usize, growth: &Growth, air: &Air) -> Option<Meeting> {
        let (other, here) = (&self.trees[1 - side], growth.pose);
        let nose = here.heading?.direction();
        let ahead = here.point + nose * air.craft.radius;
        let nearest = Some(other.nearest(ahead, self.tried as usize / 2, air)).filter(|&index| {
            let there = other.nodes[index as usize].pose.point;
            there.distance(here.point) <= 3.0 * air.leeway()
                && air.space.is_clear(here.point, there)
        });
        let root = (growth.beacon == Some(0)).then_some(0);
        root.into_iter().chain(nearest.filter(|&it| Some(it) != root)).find_map(|index| {
            let node = &other.nodes[index as usize];
            let (known, best) = (growth.cost + node.cost, self.meeting.as_ref());
            let most = best.map_or(f64::INFINITY, |best| best.cost) - known;
            let ends = [here, node.pose];
            let (way, cost) = air.connect(ends[side], ends[1 - side].reversed(), most)?;
            Some(Meeting { nodes: [index; 2], way, cost: known + cost })
        })
    }

    fn keep(&mut self, meeting: Meeting, air: &Air) {
        let excess = (meeting.cost / self.trees[0].nodes[0].rest).min(MOST_EXCESS);
        let patience = match air.space.is_plain() {
            _ if excess <= GOOD_ENOUGH => 0,
            true => (f64::from(PATIENCE[0]) * excess * excess) as u32,
            false => PATIENCE[1],
        };
        self.deadline = self.deadline.min(self.tried + patience);
        self.meeting = Some(meeting);
    }

    /// In the volumes' box, and within a reach of the guide that grows as the search goes on.
    fn random_point(&self) -> DVec3 {
        let mut random = SplitMix(self.tried.into());
        let [near, all] = self.bounds.map(|[min, max]| Aabb::new(min, max));
        let growth = 2.0 * f64::from(self.tried) / f64::from(MOST_TRIED);
        let near = near.grown(4.0 * self.craft.radius + near.size().length() * (0.25 + growth));
        let (min, max) = (near.min.max(all.min), near.max.min(all.max));
        min + (max - min) * DVec3::from([(); 3].map(|()| random.fraction()))
    }

    /// Fills `points` with the path; if the trees have not met, with the way to the pose that came nearest.
    pub fn read(&mut self, space: View, points: &mut Vec<DVec3>) {
        let (air, [ahead, behind]) = (self.air(space), &self.trees);
        self.arcs.clear();
        self.arcs.extend(ahead.trail(self.meeting.as_ref().map_or(ahead.front, |it| it.nodes[0])));
        self.arcs.reverse();
        let mut ends = [ahead.nodes[0].pose, ahead.nodes[ahead.front as usize].pose];
        if let Some(Meeting { nodes, way, .. }) = &self.meeting {
            self.arcs.extend(way.iter());
            self.arcs.extend(behind.trail(nodes[1]).map(Arc::reversed));
            ends[1] = behind.nodes[0].pose.reversed();
        }
        shortcut::iron(&air, ends, &mut self.arcs, &mut self.spare);
        for _ in 0..(self.tried / TRIES_PER_IRONING).min(MOST_IRONINGS) {
            shortcut::halve_straights(&air, &mut self.arcs, &mut self.spare);
            shortcut::iron(&air, ends, &mut self.arcs, &mut self.spare);
        }
        points.clear();
        points.push(ends[0].point);
        points.extend(self.arcs.iter().flat_map(Arc::points));
        points.resize(points.len().max(2), ends[0].point);
    }

    pub fn has_met(&self) -> bool {
        self.meeting.is_some()
    }
}
