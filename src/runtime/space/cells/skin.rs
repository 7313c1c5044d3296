//! The faces of a tile's cells on its six sides: −X, +X, −Y, +Y, −Z and +Z.
//!
//! Faces that adjoin on one side, and are of one region, make a *port*: an opening in the tile, such
//! as the mouth of a tunnel. Where two tiles' ports overlap, there is a portal.

use std::cmp::Reverse;

use glam::Vec3A;

use super::boxes::Block;
use super::faces::{Face, Planes};
use super::lists::Lists;
use crate::svo::{Chunk, VoxelBox, set_bits};

/// The number of a port past the 255th of its region, and of a way in that is no port.
pub(crate) const NO_PORT: u8 = u8::MAX;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Port {
    pub region: u32,
    /// Its place among its region's ports.
    pub number: u8,
    /// The cell with its largest face.
    pub(super) cell: u32,
    /// The middle of that face, in voxel space.
    pub(super) point: Vec3A,
}

#[derive(Debug)]
pub(crate) struct Skin {
    /// By side. Each face has its cell and its port.
    faces: Planes<(u32, u32)>,
    /// Sorted by region.
    ports: Box<[Port]>,
}

impl Skin {
    /// Of a tile that is one cell. Each face is as wide as any chunk that it may meet.
    pub(super) fn whole() -> Self {
        let (block, point) = (Block { min: [0; 3], max: [Chunk::SIDE as u8; 3] }, Vec3A::ZERO);
        let faces = Planes::new(6, (0..6).map(|side| (side, Face::of(&block, side / 2), (0, 0))));
        Self { faces, ports: [Port { region: 0, number: NO_PORT, cell: 0, point }].into() }
    }

    /// `neighbours` has two lists for each cell.
    pub(super) fn new(
        blocks: &[Block],
        neighbours: &Lists<u32>,
        region_of: &[u32],
        bounds: VoxelBox,
    ) -> Self {
        let size = bounds.size().to_array().map(|side| side as u8);
        // For each cell, a bit for each side on which it has a face that is in no port yet.
        let mut waiting: Vec<u8> = blocks.iter().map(|block| sides_of(block, size)).collect();
        let mut outer: Vec<u32> = (0..blocks.len() as u32).collect();
        outer.retain(|&cell| waiting[cell as usize] != 0);
        outer.sort_by_key(|&cell| region_of[cell as usize]);
        let (mut faces, mut ports) = (Vec::new(), Vec::<Port>::new());
        for first in outer {
            for side in set_bits(waiting[first as usize].into()).map(|side| side as usize) {
                let (region, start, port) = (region_of[first as usize], faces.len(), ports.len());
                let face = |cell: u32| {
                    (side, Face::of(&blocks[cell as usize], side / 2), (cell, port as u32))
                };
                waiting[first as usize] &= !(1 << side);
                faces.push(face(first));
                let mut next = start;
                while let Some(&(.., (cell, _))) = faces.get(next) {
                    for &other in neighbours.get_two(2 * cell as usize) {
                        let sides = &mut waiting[other as usize];
                        if *sides >> side & 1 == 1 && region_of[other as usize] == region {
                            *sides &= !(1 << side);
                            faces.push(face(other));
                        }
                    }
                    next += 1;
                }
                let largest = faces[start..].iter().min_by_key(|(_, face, _)| Reverse(face.area()));
                let cell = largest.map_or(first, |&(.., (cell, _))| cell);
                let point = bounds.min.as_vec3a() + middle_of_face(&blocks[cell as usize], side);
                let before = ports.last().filter(|before| before.region == region);
                let number = before.map_or(0, |before| before.number.saturating_add(1));
                ports.push(Port { region, number, cell, point });
            }
        }
        Self { faces: Planes::new(6, faces.iter().copied()), ports: ports.into() }
    }

    /// Visits each face on a side that overlaps `face`, with its cell and its port.
    #[inline]
    pub fn for_each_overlap(&self, side: usize, face: Face, mut visit: impl FnMut(Face, u32, u32)) {
        self.faces.for_each_overlap(side, face, |face, (cell, port)| visit(face, cell, port));
    }

    /// Visits each face on a side, with its port.
    pub fn for_each_face(&self, side: usize, mut visit: impl FnMut(Face, u32)) {
        let all = Face::of(&Block { min: [0; 3], max: [Chunk::SIDE as u8; 3] }, 0);
        self.for_each_overlap(side, all, |face, _, port| visit(face, port));
    }

    #[inline]
    pub fn port(&self, index: u32) -> &Port {
        &self.ports[index as usize]
    }

    pub(super) fn ports_of(&self, region: u32) -> &[Port] {
        let ports = &self.ports[self.ports.partition_point(|port| port.region < region)..];
        &ports[..ports.partition_point(|port| port.region == region)]
    }

    pub(super) fn memory_bytes(&self) -> usize {
        size_of::<Self>() + self.faces.memory_bytes() + size_of_val(&*self.ports)
    }
}

/// A bit for each side of its tile that a box touches.
fn sides_of(block: &Block, size: [u8; 3]) -> u8 {
    (0..3).fold(0, |sides, axis| {
        let (low, high) = (block.min[axis] == 0, block.max[axis] == size[axis]);
        sides | (u8::from(low) | u8::from(high) << 1) << (2 * axis)
    })
}

fn middle_of_face(block: &Block, side: usize) -> Vec3A {
    let corners = [block.min, block.max].map(|corner| Vec3A::from(corner.map(f32::from)));
    let mut middle = corners[0].midpoint(corners[1]);
    middle[side / 2] = corners[side % 2][side / 2];
    middle
}
