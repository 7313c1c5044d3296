//! Joins regions into islands.

use std::cmp::Reverse;

/// Parts of the free space with no way between them, numbered by size, the largest first.
#[derive(Debug, Default)]
pub(crate) struct Islands {
    pub of_region: Vec<u32>,
    pub count: u32,
}

impl Islands {
    /// The island of a region that has no size.
    pub const NONE: u32 = u32::MAX;

    /// From the size of each region, and the pairs of regions that share a face.
    pub fn new(region_voxels: &[u64], openings: impl Iterator<Item = (u32, u32)>) -> Self {
        let mut sets = DisjointSets::new(region_voxels.len());
        openings.for_each(|(a, b)| sets.join(a, b));
        let roots: Vec<u32> =
            (0..region_voxels.len() as u32).map(|region| sets.root(region)).collect();

        let mut sizes = vec![0; roots.len()];
        roots.iter().zip(region_voxels).for_each(|(&root, voxels)| sizes[root as usize] += voxels);
        let mut by_size: Vec<usize> = (0..sizes.len()).filter(|&root| sizes[root] > 0).collect();
        by_size.sort_by_key(|&root| Reverse(sizes[root]));
        let mut numbers = vec![Self::NONE; roots.len()];
        (0..).zip(&by_size).for_each(|(number, &root)| numbers[root] = number);
        Self {
            of_region: roots.iter().map(|&root| numbers[root as usize]).collect(),
            count: by_size.len() as u32,
        }
    }
}

/// Union-find. A set's root is its lowest member, so the result does not depend on the order of joins.
struct DisjointSets(Vec<u32>);

impl DisjointSets {
    fn new(count: usize) -> Self {
        Self((0..count as u32).collect())
    }

    fn root(&mut self, mut member: u32) -> u32 {
        while self.0[member as usize] != member {
            self.0[member as usize] = self.0[self.0[member as usize] as usize];
            member = self.0[member as usize];
        }
        member
    }

    fn join(&mut self, a: u32, b: u32) {
        let (a, b) = (self.root(a), self.root(b));
        self.0[a.max(b) as usize] = a.min(b);
    }
}
