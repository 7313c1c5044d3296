//! Finds each body's neighbours, in a hashed grid that is sorted afresh at every step.
//!
//! A cell is as wide as the longest reach between two bodies, so the neighbours are in the 27 cells
//! round one. Cells that follow each other along X have buckets that do too, which makes those nine
//! runs of one array. When everything moves, this costs less than mending a tree.

use std::ops::Range;

use glam::{DVec3, IVec3};

use super::avoid::MOST_HEEDED;
use super::body::Body;
use super::flier::Control;

#[derive(Clone, Copy, Default)]
struct Entry {
    middle: DVec3,
    reach: f64,
    cell: IVec3,
    body: u32,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Neighbour {
    pub body: u32,
    /// From 0 to 1, which is out of reach.
    remoteness: f32,
}

#[derive(Default)]
pub(super) struct Grid {
    cell_size: f64,
    /// Where each bucket starts in `entries`; a power of two of them, and then the end.
    starts: Vec<u32>,
    entries: Vec<Entry>,
}

impl Grid {
    /// A counting sort.
    pub fn rebuild(&mut self, bodies: &[Body]) {
        let present = || bodies.iter().filter(|body| body.control != Control::Vacant);
        self.cell_size = 2.0 * present().map(|body| body.reach).fold(1e-6, f64::max);
        self.starts.clear();
        self.starts.resize((4 * bodies.len()).next_power_of_two().max(4) + 1, 0);
        for body in present() {
            let bucket = self.bucket(self.cell(body.middle()));
            self.starts[bucket] += 1;
        }
        let mut total = 0;
        for start in &mut self.starts {
            total += *start;
            *start = total;
        }
        self.entries.resize(total as usize, Entry::default());
        for body in present() {
            let (middle, cell) = (body.middle(), self.cell(body.middle()));
            let bucket = self.bucket(cell);
            self.starts[bucket] -= 1;
            self.entries[self.starts[bucket] as usize] =
                Entry { middle, reach: body.reach, cell, body: body.id.index };
        }
    }

    /// Every other body within reach. Those that are steered round, the nearest, come first.
    pub fn find<'a>(&self, body: &Body, found: &'a mut Vec<Neighbour>) -> &'a [Neighbour] {
        let (middle, home) = (body.middle(), self.cell(body.middle()));
        let mut count = 0;
        for row in 0..9 {
            let first = home + IVec3::new(-1, row % 3 - 1, row / 3 - 1);
            for run in self.three_buckets(self.bucket(first)) {
                if found.len() < count + run.len() {
                    found.resize(count + run.len(), Neighbour::default());
                }
                // Each is written, and kept only if it counts: no processor could predict a branch here.
                for entry in &self.entries[run] {
                    let square = entry.middle.distance_squared(middle);
                    let remoteness = square / (entry.reach + body.reach).powi(2);
                    found[count] = Neighbour { body: entry.body, remoteness: remoteness as f32 };
                    // Other rows may share these buckets, and must not be listed twice.
                    let is_in_row = (entry.cell.y == first.y) & (entry.cell.z == first.z);
                    count +=
                        usize::from((remoteness < 1.0) & is_in_row & (entry.body != body.id.index));
                }
            }
        }
        let found = &mut found[..count];
        if count > MOST_HEEDED {
            found.select_nth_unstable_by_key(MOST_HEEDED, |it| (it.remoteness.to_bits(), it.body));
        }
        found
    }

    /// Their entries. The second run is empty unless they wrap round the table's end.
    fn three_buckets(&self, first: usize) -> [Range<usize>; 2] {
        let (count, start) = (self.starts.len() - 1, |bucket| self.starts[bucket] as usize);
        [start(first)..start((first + 3).min(count)), 0..start((first + 3).saturating_sub(count))]
    }

    fn cell(&self, point: DVec3) -> IVec3 {
        // Counted from far off, so that the cast rounds down.
        (point / self.cell_size + 1e9).clamp(DVec3::ONE, DVec3::splat(2e9)).as_ivec3()
    }

    fn bucket(&self, cell: IVec3) -> usize {
        let row = cell.y.wrapping_mul(73_856_093) ^ cell.z.wrapping_mul(19_349_663);
        row.wrapping_add(cell.x) as usize & (self.starts.len() - 2)
    }
}
