//! Where regions meet: across the side of a tile, or at a zone's border within one.

use glam::Vec3A;

use super::cells::{CellBox, NO_PORT, Skin, TileCells};
use crate::svo::{Chunk, VoxelBox};

/// A way out of one region into another. The tile that it leads to is kept beside it, since that
/// tile's number changes with every rebake and the portal does not.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Portal {
    /// The least box around all the faces that the two share.
    corners: [[f32; 3]; 2],
    /// The region that it leaves and the one that it enters, each counted within its tile.
    pub regions: [u32; 2],
    /// The number of its port in each.
    pub ports: [u8; 2],
    /// The side of the tile that it is on, or [`Self::WITHIN`].
    pub side: u8,
}

impl Portal {
    /// The side of a portal between two regions of one tile.
    pub const WITHIN: u8 = 6;

    pub fn new(opening: CellBox, regions: [u32; 2], ports: [u8; 2], side: u8) -> Self {
        Self { corners: [opening.min.into(), opening.max.into()], regions, ports, side }
    }

    #[inline]
    pub fn opening(&self) -> CellBox {
        CellBox { min: self.corners[0].into(), max: self.corners[1].into() }
    }

    /// The portals at the borders of zones within a tile.
    pub(super) fn within(cells: &TileCells) -> Vec<Self> {
        let mut pieces = Vec::new();
        for (cell, (bounds, &region)) in (0..).zip(cells.boxes.iter().zip(&cells.region_of)) {
            for other in cells.neighbours(cell).iter().map(|&other| other as usize) {
                if cells.region_of[other] != region {
                    let face = bounds.shared_with(&cells.boxes[other]);
                    add(&mut pieces, [region, cells.region_of[other]], face);
                }
            }
        }
        merged(pieces)
            .map(|(regions, it)| Self::new(it, regions, [NO_PORT; 2], Self::WITHIN))
            .collect()
    }

    /// The portals from one tile into another that lies on its `side`.
    pub(super) fn across(
        [ours, theirs]: [&Skin; 2],
        bounds: [VoxelBox; 2],
        side: usize,
    ) -> impl Iterator<Item = Self> {
        let shared = CellBox::from(bounds[0]).shared_with(&bounds[1].into());
        let mut pieces = Vec::new();
        if (shared.max - shared.min).cmpgt(Vec3A::splat(Chunk::SIDE as f32)).any() {
            // Both are larger than a chunk, so each is a single cell.
            pieces.push(([0, 0], shared));
        } else {
            ours.for_each_face(side, |face, port| {
                theirs.for_each_overlap(side ^ 1, face, |their_face, _, their_port| {
                    let piece = face.shared_with(their_face, side / 2, shared.min);
                    add(&mut pieces, [port, their_port], piece.shared_with(&shared));
                });
            });
        }
        merged(pieces).map(move |([a, b], opening)| {
            let ports = [ours.port(a), theirs.port(b)];
            Self::new(opening, ports.map(|it| it.region), ports.map(|it| it.number), side as u8)
        })
    }
}

/// The side of a tile on which another lies, if they share a face.
pub(super) fn side_toward(ours: &VoxelBox, theirs: &VoxelBox) -> Option<usize> {
    let (below, above) =
        (theirs.max.cmpeq(ours.min).bitmask(), theirs.min.cmpeq(ours.max).bitmask());
    let axis = (below | above).trailing_zeros() as usize;
    ((below | above).count_ones() == 1).then_some(2 * axis + usize::from(above != 0))
}

/// A part of the portal between two things.
type Piece = ([u32; 2], CellBox);

/// Most pieces are of the same portal as the one before.
fn add(pieces: &mut Vec<Piece>, pair: [u32; 2], piece: CellBox) {
    match pieces.last_mut() {
        Some((last, whole)) if *last == pair => *whole = whole.union(&piece),
        _ => pieces.push((pair, piece)),
    }
}

/// One piece for each pair, in order.
fn merged(mut pieces: Vec<Piece>) -> impl Iterator<Item = Piece> {
    pieces.sort_unstable_by_key(|&(pair, _)| pair);
    let mut wholes = Vec::new();
    pieces.into_iter().for_each(|(pair, piece)| add(&mut wholes, pair, piece));
    wholes.into_iter()
}
