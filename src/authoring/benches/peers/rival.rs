//! The usual quick search on an octree, as a peer: A* from centre to centre of the free cubes, with
//! its heuristic doubled and its neighbours listed beforehand, then pulled taut on a dense bit grid.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap};

use glam::{DVec3, IVec3, Vec3A};
use voxwing_runtime::geometry::VoxelMap;

#[derive(Clone, Copy)]
struct Cube {
    min: IVec3,
    max: IVec3,
}

#[derive(Clone, Copy, Default)]
struct Node {
    centre: Vec3A,
    cost: f32,
    parent: u32,
    /// The query that last reached it, doubled, and one more once it is closed.
    stamp: u32,
}

#[derive(Default)]
pub struct Rival {
    size: IVec3,
    bits: Vec<u64>,
    cubes: Vec<Cube>,
    by_place: HashMap<(IVec3, u32), u32>,
    starts: Vec<u32>,
    neighbours: Vec<u32>,
    nodes: Vec<Node>,
    open: BinaryHeap<Reverse<(u32, u32)>>,
    stamp: u32,
    voxels: Vec<IVec3>,
}

impl Rival {
    pub fn new(map: &VoxelMap) -> Self {
        let size = map.size().as_ivec3();
        let bits = vec![0; (size.element_product() as usize).div_ceil(64)];
        let mut rival = Self { size, bits, ..Self::default() };
        let blocked: Vec<IVec3> = map.voxels().iter().map(|voxel| voxel.as_ivec3()).collect();
        for &voxel in &blocked {
            let bit = rival.bit(voxel);
            rival.bits[bit / 64] |= 1 << (bit % 64);
        }
        rival.divide(IVec3::ZERO, map.size().max_element().next_power_of_two().ilog2(), blocked);
        rival.connect();
        let centre = |cube: &Cube| (cube.min + cube.max).as_vec3a() / 2.0;
        rival.nodes = rival
            .cubes
            .iter()
            .map(|cube| Node { centre: centre(cube), ..Node::default() })
            .collect();
        rival
    }

    fn bit(&self, voxel: IVec3) -> usize {
        (voxel.x + self.size.x * (voxel.y + self.size.y * voxel.z)) as usize
    }

    fn divide(&mut self, min: IVec3, level: u32, blocked: Vec<IVec3>) {
        if min.cmpge(self.size).any() {
            return;
        }
        if blocked.is_empty() {
            self.by_place.insert((min, level), self.cubes.len() as u32);
            self.cubes.push(Cube { min, max: (min + (1 << level)).min(self.size) - 1 });
        } else if level > 0 {
            for octant in (0..8).map(|n| IVec3::new(n & 1, n >> 1 & 1, n >> 2)) {
                let inside = blocked.iter().copied().filter(|&at| at >> (level - 1) & 1 == octant);
                self.divide(min + (octant << (level - 1)), level - 1, inside.collect());
            }
        }
    }

    fn cube_at(&self, voxel: IVec3) -> Option<u32> {
        (0..15).find_map(|level| self.by_place.get(&(voxel >> level << level, level)).copied())
    }

    /// Each cube finds the neighbours of its own size or more, which tells them of it too.
    fn connect(&mut self) {
        let mut pairs = Vec::new();
        for (index, cube) in (0u32..).zip(&self.cubes) {
            let beyond =
                |axis: IVec3| [cube.min - axis, cube.min + axis * (cube.max - cube.min + 1)];
            let inside = |voxel: &IVec3| voxel.min_element() >= 0 && voxel.cmplt(self.size).all();
            let others = IVec3::AXES.into_iter().flat_map(beyond).filter(inside);
            for other in others.filter_map(|voxel| self.cube_at(voxel)) {
                pairs.extend([(index, other), (other, index)]);
            }
        }
        pairs.sort_unstable();
        pairs.dedup();
        let start = |cube: u32| pairs.partition_point(|&(from, _)| from < cube) as u32;
        self.starts = (0..=self.cubes.len() as u32).map(start).collect();
        self.neighbours = pairs.into_iter().map(|(_, to)| to).collect();
    }

    /// The length of its path between the centres of two voxels that are joined.
    pub fn path_length(&mut self, [from, to]: [DVec3; 2]) -> f64 {
        let (from, to) = (from.as_ivec3(), to.as_ivec3());
        if self.is_clear(from, to) {
            return (to - from).as_dvec3().length();
        }
        let [start, goal] = [from, to].map(|end| self.cube_at(end).expect("a free end"));
        self.search(start, goal, to.as_vec3a());
        self.voxels.clear();
        self.voxels.push(to);
        let mut at = goal;
        while at != start {
            let parent = self.nodes[at as usize].parent;
            let (here, next) = (self.cubes[at as usize], self.cubes[parent as usize]);
            let entry = self.voxels[self.voxels.len() - 1].clamp(next.min, next.max);
            self.voxels.extend([entry.clamp(here.min, here.max), entry]);
            at = parent;
        }
        self.voxels.push(from);
        let (mut length, mut corner) = (0.0, to);
        for pair in self.voxels.windows(2) {
            if !self.is_clear(corner, pair[1]) {
                length += (pair[0] - corner).as_dvec3().length();
                corner = pair[0];
            }
        }
        length + (from - corner).as_dvec3().length()
    }

    fn search(&mut self, start: u32, goal: u32, target: Vec3A) {
        self.stamp += 2;
        self.open.clear();
        self.open.push(Reverse((0, start)));
        (self.nodes[start as usize].cost, self.nodes[start as usize].stamp) = (0.0, self.stamp);
        while let Some(Reverse((_, at))) = self.open.pop().filter(|entry| entry.0.1 != goal) {
            let here = self.nodes[at as usize];
            if here.stamp > self.stamp {
                continue;
            }
            self.nodes[at as usize].stamp += 1;
            let range = self.starts[at as usize] as usize..self.starts[at as usize + 1] as usize;
            for &index in &self.neighbours[range] {
                let next = &mut self.nodes[index as usize];
                let cost = here.cost + here.centre.distance(next.centre);
                if next.stamp < self.stamp || next.stamp == self.stamp && cost < next.cost {
                    (next.cost, next.parent, next.stamp) = (cost, at, self.stamp);
                    let rank = cost + 2.0 * next.centre.distance(target);
                    self.open.push(Reverse((rank.to_bits(), index)));
                }
            }
        }
    }

    /// Walks from voxel to voxel. A line through an edge passes one of the two voxels beside it.
    fn is_clear(&self, from: IVec3, to: IVec3) -> bool {
        let (steps, signs) = ((to - from).abs(), (to - from).signum());
        let strides = [signs.x, signs.y * self.size.x, signs.z * self.size.x * self.size.y];
        let gaps = steps.as_dvec3().recip().to_array();
        let (mut bit, mut crossings) = (self.bit(from), gaps.map(|gap| gap / 2.0));
        (0..steps.element_sum()).all(|_| {
            let nearer = usize::from(crossings[1] < crossings[0]);
            let axis = if crossings[2] < crossings[nearer] { 2 } else { nearer };
            crossings[axis] += gaps[axis];
            bit = bit.wrapping_add_signed(strides[axis] as isize);
            self.bits[bit / 64] >> (bit % 64) & 1 == 0
        })
    }
}
