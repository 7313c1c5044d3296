//! A cube of 32³ cells, and its exposed faces merged into rectangles.

use glam::UVec3;

pub(super) const SIDE: u32 = 32;

/// `[z][y]` is a row along X, with a bit set for each full cell.
#[derive(Clone, Default, PartialEq)]
pub(super) struct Cells(pub [[u32; SIDE as usize]; SIDE as usize]);

/// A rectangle between cell corners, flat along `axis`, that faces up or down that axis.
#[derive(Clone, Copy, Debug)]
pub(super) struct Face {
    pub min: UVec3,
    pub max: UVec3,
    pub axis: usize,
    pub faces_up: bool,
}

impl Cells {
    pub fn fill(&mut self, min: UVec3, max: UVec3) {
        let row = ((1_u64 << max.x) - (1 << min.x)) as u32;
        for z in min.z..max.z {
            (min.y..max.y).for_each(|y| self.0[z as usize][y as usize] |= row);
        }
    }

    /// Adds another cube at half its size, in the corner given by three zeros and ones. A cell is
    /// full if any of its eight is.
    pub fn add_halved(&mut self, other: &Self, corner: UVec3) {
        let offset = corner * (SIDE / 2);
        for (z, plane) in other.0.iter().enumerate() {
            for (y, &row) in plane.iter().enumerate() {
                self.0[offset.z as usize + z / 2][offset.y as usize + y / 2] |=
                    halve(row) << offset.x;
            }
        }
    }

    /// Every face between a full cell and an empty one. Beyond the cube counts as empty, so the
    /// surface is closed and leaves no crack beside a neighbour drawn in other detail.
    pub fn faces(&self) -> Vec<Face> {
        let mut faces = Vec::new();
        // For each axis, planes across it: the axis of their rows, then the axis of their bits.
        let (mut across_x, mut across_y) = (Self::default(), Self::default());
        for (z, plane) in self.0.iter().enumerate() {
            for (y, &row) in plane.iter().enumerate() {
                across_y.0[y][z] = row;
                let mut rest = row;
                while rest != 0 {
                    across_x.0[rest.trailing_zeros() as usize][z] |= 1 << y;
                    rest &= rest - 1;
                }
            }
        }
        across_x.collect_faces([0, 2, 1], &mut faces);
        across_y.collect_faces([1, 2, 0], &mut faces);
        self.collect_faces([2, 1, 0], &mut faces);
        faces
    }

    fn collect_faces(&self, [axis, row_axis, bit_axis]: [usize; 3], faces: &mut Vec<Face>) {
        let plane = |index: u32| self.0.get(index as usize).copied().unwrap_or_default();
        for level in 0..=SIDE {
            let (below, above) = (plane(level.wrapping_sub(1)), plane(level));
            for (full, empty, faces_up) in [(below, above, true), (above, below, false)] {
                let exposed: [u32; SIDE as usize] =
                    std::array::from_fn(|row| full[row] & !empty[row]);
                merge_rectangles(exposed, |bits, rows| {
                    let (mut min, mut max) = (UVec3::splat(level), UVec3::splat(level));
                    [min[bit_axis], max[bit_axis]] = bits;
                    [min[row_axis], max[row_axis]] = rows;
                    faces.push(Face { min, max, axis, faces_up });
                });
            }
        }
    }
}

/// Covers the set bits with rectangles: each run of bits is grown down through the rows that have
/// it too. `emit` gets the range of bits and the range of rows.
pub(super) fn merge_rectangles<const ROWS: usize>(
    mut rows: [u32; ROWS],
    mut emit: impl FnMut([u32; 2], [u32; 2]),
) {
    for first in 0..ROWS {
        while rows[first] != 0 {
            let start = rows[first].trailing_zeros();
            let width = (rows[first] >> start).trailing_ones();
            let run = (u32::MAX >> (32 - width)) << start;
            let height = rows[first..].iter().take_while(|&&row| row & run == run).count();
            rows[first..first + height].iter_mut().for_each(|row| *row &= !run);
            emit([start, start + width], [first as u32, (first + height) as u32]);
        }
    }
}

/// Joins each pair of bits into one, and packs them into the low half.
fn halve(row: u32) -> u32 {
    let mut bits = (row | row >> 1) & 0x5555_5555;
    bits = (bits | bits >> 1) & 0x3333_3333;
    bits = (bits | bits >> 2) & 0x0f0f_0f0f;
    bits = (bits | bits >> 4) & 0x00ff_00ff;
    (bits | bits >> 8) & 0xffff
}

#[cfg(test)]
mod tests {
    use glam::IVec3;

    use super::*;

    fn is_full(cells: &Cells, cell: IVec3) -> bool {
        cell.min_element() >= 0
            && cell.max_element() < 32
            && cells.0[cell.z as usize][cell.y as usize] >> cell.x & 1 == 1
    }

    fn all_cells(min: UVec3, max: UVec3) -> impl Iterator<Item = IVec3> {
        (min.z..max.z).flat_map(move |z| {
            (min.y..max.y)
                .flat_map(move |y| (min.x..max.x).map(move |x| UVec3::new(x, y, z).as_ivec3()))
        })
    }

    fn random_boxes(seed: u64) -> Cells {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut cells = Cells::default();
        for _ in 0..12 {
            let [a, b] = [0; 2].map(|_| UVec3::from([0; 3].map(|_| random.u32(0..=SIDE))));
            cells.fill(a.min(b), a.max(b));
        }
        cells
    }

    #[test]
    fn merged_faces_cover_each_exposed_cell_face_once() {
        for cells in (0..8).map(random_boxes) {
            let mut merged = Vec::new();
            for face in cells.faces() {
                let inward = IVec3::AXES[face.axis] * i32::from(face.faces_up);
                let under = all_cells(face.min, face.max + UVec3::AXES[face.axis]);
                merged.extend(
                    under.map(|cell| ((cell - inward).to_array(), face.axis, face.faces_up)),
                );
            }
            let mut plain = Vec::new();
            for cell in
                all_cells(UVec3::ZERO, UVec3::splat(SIDE)).filter(|&cell| is_full(&cells, cell))
            {
                for (axis, step) in (0..3).flat_map(|axis| [(axis, 1), (axis, -1)]) {
                    if !is_full(&cells, cell + IVec3::AXES[axis] * step) {
                        plain.push((cell.to_array(), axis, step == 1));
                    }
                }
            }
            merged.sort_unstable();
            plain.sort_unstable();
            assert!(!plain.is_empty() && merged == plain);
        }
    }

    #[test]
    fn a_halved_cell_is_full_if_any_of_its_eight_is() {
        let (fine, mut coarse) = (random_boxes(9), Cells::default());
        coarse.add_halved(&fine, UVec3::new(1, 0, 1));
        for cell in all_cells(UVec3::ZERO, UVec3::splat(SIDE)) {
            let first = (cell - IVec3::new(16, 0, 16)) * 2;
            let any =
                all_cells(UVec3::ZERO, UVec3::splat(2)).any(|step| is_full(&fine, first + step));
            assert_eq!(is_full(&coarse, cell), any);
        }
    }
}
