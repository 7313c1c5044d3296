//! A* over the octree's neighbour links: the search as Brewer describes it, written to be read.
//!
//! It visits *cubes*: free nodes of any layer, and the free voxels of leaves. It is the textbook's
//! A* (Hart, Nilsson and Raphael, 1968) but for one thing. A node can be kilometres wide, so it is
//! visited at the point where the path enters it, and not at its centre.
//!
//! [`cell_search`](super::cell_search) is the same idea over far fewer and larger boxes, and is tested
//! against this.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap};

use glam::{DVec3, IVec3, UVec3};

use super::PathError;
use crate::space::{Airspace, Spot};
use crate::svo::{Layers, Link, NodeState, VoxelBox};

/// The order of a node's links.
const SIDES: [IVec3; 6] = [IVec3::X, IVec3::NEG_X, IVec3::Y, IVec3::NEG_Y, IVec3::Z, IVec3::NEG_Z];

/// A free node, or a free voxel of a leaf.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Cube {
    pub volume: u32,
    pub link: Link,
}

/// The best known way into a cube.
#[derive(Clone, Copy)]
pub(super) struct Visit {
    pub cube: Cube,
    pub voxels: VoxelBox,
    /// Where it is entered, in metres.
    pub point: DVec3,
    /// The index of the join by which it is entered, if that is from another volume.
    pub join: Option<u32>,
    pub parent: Option<usize>,
    cost: f64,
    is_closed: bool,
}

/// A search that can be paused.
#[derive(Default)]
pub(super) struct LinkSearch {
    pub visits: Vec<Visit>,
    visit_of: HashMap<Cube, usize>,
    /// Visits by their cost plus heuristic. Positive floats sort as their bits do.
    open: BinaryHeap<Reverse<(u64, usize)>>,
    /// Visits in the order in which they were closed. The goal's is the last.
    pub closed: Vec<usize>,
    /// The joins that leave each cube, by index.
    joins: HashMap<Cube, Vec<u32>>,
    goal: Option<Cube>,
    goal_point: DVec3,
}

impl LinkSearch {
    pub fn new(space: &Airspace, [start, goal]: &[Spot; 2]) -> Result<Self, PathError> {
        space.linked().ok_or(PathError::NoLinks)?;
        let mut search = Self {
            goal: cube_at(space, goal),
            goal_point: space.layout.world(goal),
            ..Self::default()
        };
        for (index, join) in (0..).zip(&space.layout.joins) {
            if let Some(cube) = cube_at(space, &join.from) {
                search.joins.entry(cube).or_default().push(index);
            }
        }
        let cube = cube_at(space, start).ok_or(PathError::Unreachable)?;
        search.offer(space, cube, space.layout.world(start), 0.0, None, None);
        Ok(search)
    }

    /// Goes on until the goal's cube is closed, or `budget` more cubes are.
    pub fn advance(&mut self, space: &Airspace, budget: &mut u32) -> Result<(), PathError> {
        while let Some(&Reverse((_, current))) = self.open.peek() {
            if self.visits[current].is_closed {
                self.open.pop();
                continue;
            }
            *budget = budget.checked_sub(1).ok_or(PathError::BudgetSpent)?;
            self.visits[current].is_closed = true;
            self.closed.push(current);
            if Some(self.visits[current].cube) == self.goal {
                return Ok(());
            }
            self.follow_links(space, current);
            self.follow_joins(space, current);
        }
        Err(PathError::Unreachable)
    }

    fn follow_links(&mut self, space: &Airspace, current: usize) {
        let Visit { cube: Cube { volume, link }, voxels, point, cost, .. } = self.visits[current];
        let (layers, grid) = (layers_of(space, volume), space.layout.grid(volume));
        for link in neighbours(layers, link) {
            let shared_face = grid.clip(&voxels.within(&voxels_of(layers, link)));
            let [from, to] = [point, self.goal_point].map(|point| grid.to_local(point));
            let entry = grid.to_world(shared_face.crossing(from, to));
            let cost = cost + space.cost(point, entry);
            self.offer(space, Cube { volume, link }, entry, cost, Some(current), None);
        }
    }

    fn follow_joins(&mut self, space: &Airspace, current: usize) {
        let Visit { cube, point, cost, .. } = self.visits[current];
        for index in self.joins.remove(&cube).unwrap_or_default() {
            let join = &space.layout.joins[index as usize];
            let [exit, entry] = [join.from, join.to].map(|spot| space.layout.world(&spot));
            if let Some(cube) = cube_at(space, &join.to) {
                let cost = cost + space.cost(point, exit) + space.cost(exit, entry);
                self.offer(space, cube, entry, cost, Some(current), Some(index));
            }
        }
    }

    /// Opens a way into a cube, unless one as good is known.
    fn offer(
        &mut self,
        space: &Airspace,
        cube: Cube,
        point: DVec3,
        cost: f64,
        parent: Option<usize>,
        join: Option<u32>,
    ) {
        let heuristic = |point: DVec3| f64::from(space.cheapest) * point.distance(self.goal_point);
        let estimate = cost + heuristic(point);
        let voxels = voxels_of(layers_of(space, cube.volume), cube.link);
        let visit = Visit { cube, voxels, point, join, parent, cost, is_closed: false };
        let index = *self.visit_of.entry(cube).or_insert(self.visits.len());
        match self.visits.get_mut(index) {
            Some(old) if old.is_closed || old.cost + heuristic(old.point) <= estimate => return,
            Some(old) => *old = visit,
            None => self.visits.push(visit),
        }
        self.open.push(Reverse((estimate.to_bits(), index)));
    }

    /// The visits from the goal's back to the start's.
    pub fn trail(&self) -> impl Iterator<Item = &Visit> {
        let last = self.closed.last().map(|&index| &self.visits[index]);
        std::iter::successors(last, |visit| Some(&self.visits[visit.parent?]))
    }
}

/// The free cubes that share a face with one.
fn neighbours(layers: &Layers, cube: Link) -> Vec<Link> {
    let (node, mut found) = (layers.node(cube), Vec::new());
    let (own, is_voxel) = (voxels_of(layers, cube), layers.leaf(cube).is_some());
    for (side, link) in SIDES.into_iter().zip(node.neighbours()) {
        let beyond = own.beyond(side);
        // A voxel's neighbour is in its own leaf, unless the voxel is on the leaf's face.
        let stays_in_leaf = is_voxel && layers.bounds(cube).overlaps(&beyond);
        if let Some(link) = if stays_in_leaf { Some(cube.with_voxel(0)) } else { link } {
            add_free_cubes(layers, link, &beyond, &mut found);
        }
    }
    found
}

/// A link leads to a node at least as large as the one that it leaves. If that is mixed, the true
/// neighbours are the free cubes in it that lie along the shared face.
fn add_free_cubes(layers: &Layers, link: Link, face: &VoxelBox, found: &mut Vec<Link>) {
    let (node, bounds) = (layers.node(link), layers.bounds(link));
    if !bounds.overlaps(face) {
        return;
    }
    if node.state() == NodeState::Free {
        found.push(link);
    } else if let Some(leaf) = layers.leaf(link) {
        let bits = bounds.within(face).voxels().map(bit_in_leaf);
        found.extend(bits.filter(|bit| leaf >> bit & 1 == 0).map(|bit| link.with_voxel(bit)));
    } else {
        node.children().for_each(|child| add_free_cubes(layers, child, face, found));
    }
}

/// The cube that holds a spot, if that is free.
fn cube_at(space: &Airspace, spot: &Spot) -> Option<Cube> {
    let (layers, mut found) = (layers_of(space, spot.volume), Vec::new());
    let voxel = space.layout.grid(spot.volume).voxel_at(spot.point);
    add_free_cubes(layers, layers.root(), &VoxelBox { min: voxel, max: voxel + 1 }, &mut found);
    found.pop().map(|link| Cube { volume: spot.volume, link })
}

fn layers_of(space: &Airspace, volume: u32) -> &Layers {
    &space.linked().expect("a search begins only where there are links")[volume as usize]
}

fn voxels_of(layers: &Layers, cube: Link) -> VoxelBox {
    let (node, bit) = (layers.bounds(cube), u32::from(cube.voxel()));
    if layers.leaf(cube).is_none() {
        return node;
    }
    let min = node.min + UVec3::new(bit % 4, bit / 4 % 4, bit / 16);
    VoxelBox { min, max: min + 1 }
}

fn bit_in_leaf(voxel: UVec3) -> u8 {
    (voxel % 4).dot(UVec3::new(1, 4, 16)) as u8
}
