//! Connected components: which parts of the free space have a way between them.

use std::cmp::Reverse;

/// The island of a part that has no size.
pub(super) const NO_ISLAND: u32 = u32::MAX;

/// The island of each part, from their sizes and the pairs that share a face. Islands are numbered
/// by size, the largest first.
pub(super) fn islands(sizes: &[u64], openings: impl Iterator<Item = (u32, u32)>) -> Vec<u32> {
    let mut sets = DisjointSets::new(sizes.len());
    openings.for_each(|(a, b)| sets.join(a, b));
    let (mut set_of, count) = sets.numbered();
    let mut totals = vec![0_u64; count];
    for (&set, &size) in set_of.iter().zip(sizes) {
        totals[set as usize] = totals[set as usize].saturating_add(size);
    }
    let mut by_size: Vec<usize> = (0..count).filter(|&set| totals[set] > 0).collect();
    by_size.sort_by_key(|&set| Reverse(totals[set]));
    let mut numbers = vec![NO_ISLAND; count];
    (0..).zip(&by_size).for_each(|(number, &set)| numbers[set] = number);
    set_of.iter_mut().for_each(|set| *set = numbers[*set as usize]);
    set_of
}

/// Union-find with path halving (Tarjan and van Leeuwen, 1984). A set's root is its lowest member,
/// so the result does not depend on the order of joins.
pub(crate) struct DisjointSets(Vec<u32>);

impl DisjointSets {
    pub fn new(count: usize) -> Self {
        Self((0..count as u32).collect())
    }

    /// Adds a set of one, and returns its member.
    pub fn add(&mut self) -> u32 {
        self.0.push(self.0.len() as u32);
        self.0.len() as u32 - 1
    }

    #[inline]
    fn root(&mut self, mut member: u32) -> u32 {
        while self.0[member as usize] != member {
            self.0[member as usize] = self.0[self.0[member as usize] as usize];
            member = self.0[member as usize];
        }
        member
    }

    #[inline]
    pub fn join(&mut self, a: u32, b: u32) {
        let (a, b) = (self.root(a), self.root(b));
        self.0[a.max(b) as usize] = a.min(b);
    }

    /// The set of each member, with sets numbered in the order of their first members, and their count.
    pub fn numbered(self) -> (Vec<u32>, usize) {
        let (mut set_of, mut count) = (self.0, 0);
        for member in 0..set_of.len() {
            let parent = set_of[member] as usize;
            debug_assert!(parent <= member, "a parent is lower, and so is numbered already");
            set_of[member] = if parent == member { count } else { set_of[parent] };
            count += u32::from(parent == member);
        }
        (set_of, count as usize)
    }
}
