//! Sorts a chunk's free voxels by the zones that they are in.

use glam::UVec3;

use crate::svo::Rows;
use crate::zones::Stencil;

/// Visits each set of free voxels that are in just the same zones: as rows in which all other
/// voxels are blocked, and as the indices of those zones.
pub(super) fn for_each_class(
    rows: Rows,
    corner: UVec3,
    stencils: &[Stencil],
    mut visit: impl FnMut(Rows, Vec<u16>),
) {
    let drawn: Vec<Rows> = stencils.iter().map(|stencil| stencil.rows(corner)).collect();
    let mut waiting = vec![(rows, Vec::new(), 0)];
    while let Some((mut rows, zones, first)) = waiting.pop() {
        for (index, zone) in drawn.iter().enumerate().skip(first) {
            if let Some(inside) = rows.split_off(zone) {
                waiting.push((inside, [&zones[..], &[stencils[index].zone]].concat(), index + 1));
            }
        }
        visit(rows, zones);
    }
}
