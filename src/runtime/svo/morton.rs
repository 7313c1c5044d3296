//! Morton codes: a position's coordinates with their bits interleaved, X lowest.
//!
//! Each group of three bits picks an octant, so a child's code is its parent's followed by its
//! octant, and sorting by code puts the eight children of a node side by side.

use glam::UVec3;

/// The code of one of a node's children.
pub(super) fn child(parent: u64, octant: usize) -> u64 {
    parent << 3 | octant as u64
}

/// The code of a position, counted in nodes. Only the low 16 bits of each coordinate count.
pub fn encode(position: UVec3) -> u64 {
    let octant = |bit: u32| (position >> bit & 1).dot(UVec3::new(1, 2, 4)) as usize;
    (0..16).rev().map(octant).fold(0, child)
}

/// The position, counted in nodes, that a code stands for.
pub fn decode(code: u64) -> UVec3 {
    UVec3::new(every_third_bit(code), every_third_bit(code >> 1), every_third_bit(code >> 2))
}

/// Gathers bits 0, 3, 6 and so on, closing the gaps between ever larger groups.
fn every_third_bit(code: u64) -> u32 {
    let mut bits = code & 0x1249_2492_4924_9249;
    bits = (bits | bits >> 2) & 0x10C3_0C30_C30C_30C3;
    bits = (bits | bits >> 4) & 0x100F_00F0_0F00_F00F;
    bits = (bits | bits >> 8) & 0x001F_0000_FF00_00FF;
    (bits | bits >> 16) as u32 & 0xFFFF
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_chain_of_octants_decodes_to_its_position() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..200 {
            let (mut code, mut position) = (0, UVec3::ZERO);
            for _ in 0..12 {
                let octant = random.u32(..8);
                code = child(code, octant as usize);
                position = position * 2 + UVec3::new(octant & 1, octant >> 1 & 1, octant >> 2);
                assert_eq!((decode(code), encode(position)), (position, code));
            }
        }
    }
}
