//! How much longer than the straight line the way between two ports of a region is.
//!
//! The search over regions sees only portals, and takes the way between two as straight. In open air
//! that is true. In a maze it is not, so a winding region keeps a table of what each way adds. These
//! are the intra-edges of HPA* (Botea, Müller and Schaeffer, "Near Optimal Hierarchical
//! Path-Finding", 2004), stored as differences so that most regions need none.

use glam::Vec3A;

use super::skin::Port;
use super::{CellBox, NO_PORT, TileCells};

/// A detour of fewer voxels may come only from where in their ports its ends were put.
const SLIGHT: f32 = 12.0;
/// A detour is stored in a byte, in steps of this many voxels.
const STEP: f32 = 2.0;
/// A region whose ports times its tile's cells are more is noise, and is not measured.
const MOST_WORK: usize = 1 << 17;

/// A byte for each two ports of a region, or nothing if every way through it is about straight.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Detours(pub Box<[u8]>);

impl Detours {
    pub fn measure(cells: &TileCells, region: u32, flood: &mut Flood) -> Self {
        let ports = cells.skin.ports_of(region);
        if ports.len() >= usize::from(NO_PORT) || ports.len() * cells.boxes.len() > MOST_WORK {
            return Self::default();
        }
        let mut table = Vec::new();
        for (number, port) in ports.iter().enumerate().skip(1) {
            let detours = flood.detours(cells, port.cell, port.point, &ports[..number]);
            table.extend(detours.map(|voxels| (voxels / STEP + 0.5) as u8));
        }
        Self(if table.iter().any(|&steps| STEP * f32::from(steps) >= SLIGHT) {
            table.into()
        } else {
            Box::default()
        })
    }

    pub fn is_straight(&self) -> bool {
        self.0.is_empty()
    }

    /// In voxels, between the ports with these numbers.
    #[inline]
    pub fn between(&self, a: u8, b: u8) -> f32 {
        let (low, high) = (usize::from(a.min(b)), usize::from(a.max(b)));
        // Row `high` of the triangle has an entry for each lower port.
        let steps = (low < high).then(|| self.0.get(high * (high - 1) / 2 + low)).flatten();
        steps.map_or(0.0, |&steps| STEP * f32::from(steps))
    }
}

const UNSEEN: u32 = u32::MAX;

/// A breadth-first search of one region, and its scratch memory. The chain with the fewest cells
/// keeps to the large ones, and so is near enough the shortest.
#[derive(Default)]
pub(crate) struct Flood {
    parents: Vec<u32>,
    queue: Vec<u32>,
    /// How many cells of the queue have had their neighbours added.
    done: usize,
    /// The faces along one chain, each with where it is crossed.
    chain: Vec<(CellBox, Vec3A)>,
}

impl Flood {
    /// The detour from a point in a cell to each port of its region, by the ports' numbers.
    pub fn detours_to_ports<'a>(
        &'a mut self,
        cells: &'a TileCells,
        cell: u32,
        point: Vec3A,
    ) -> impl Iterator<Item = f32> + 'a {
        self.detours(cells, cell, point, cells.skin.ports_of(cells.region_of[cell as usize]))
    }

    fn detours<'a>(
        &'a mut self,
        cells: &'a TileCells,
        cell: u32,
        point: Vec3A,
        ports: &'a [Port],
    ) -> impl Iterator<Item = f32> + 'a {
        self.queue.drain(..).for_each(|seen| self.parents[seen as usize] = UNSEEN);
        self.parents.resize(self.parents.len().max(cells.boxes.len()), UNSEEN);
        self.queue.push(cell);
        (self.parents[cell as usize], self.done) = (cell, 0);
        ports.iter().map(move |port| {
            self.reach(cells, port.cell);
            (self.length(cells, port, point) - port.point.distance(point)).max(0.0)
        })
    }

    /// Floods on until it has come to a cell of the region.
    fn reach(&mut self, cells: &TileCells, wanted: u32) {
        let region = cells.region_of[wanted as usize];
        while self.parents[wanted as usize] == UNSEEN {
            let cell = self.queue[self.done];
            self.done += 1;
            for &next in cells.neighbours(cell) {
                if self.parents[next as usize] == UNSEEN && cells.region_of[next as usize] == region
                {
                    self.parents[next as usize] = cell;
                    self.queue.push(next);
                }
            }
        }
    }

    /// Of the way from a port back to where the flood began.
    fn length(&mut self, cells: &TileCells, port: &Port, source: Vec3A) -> f32 {
        self.chain.clear();
        let (mut cell, mut here) = (port.cell as usize, port.point);
        while self.parents[cell] as usize != cell {
            let parent = self.parents[cell] as usize;
            let face = cells.boxes[cell].shared_with(&cells.boxes[parent]);
            (cell, here) = (parent, face.crossing(here, source));
            self.chain.push((face, here));
        }
        // Coming back, each crossing is placed again between its two neighbours.
        let (mut length, mut after) = (0.0, source);
        while let Some((face, _)) = self.chain.pop() {
            let before = self.chain.last().map_or(port.point, |&(_, point)| point);
            let point = face.crossing(before, after);
            (length, after) = (length + point.distance(after), point);
        }
        length + after.distance(port.point)
    }
}
