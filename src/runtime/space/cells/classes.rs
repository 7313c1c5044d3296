//! Sorts a chunk's free voxels by the zones that they are in.

use crate::limits::{Budget, Excess, STEPS_FOR_CHUNK, STEPS_FOR_ROWS};
use crate::space::zones::Stencil;
use crate::svo::{Rows, VoxelBox};

/// Visits each set of free voxels that are in just the same zones: as rows in which all other
/// voxels are blocked, and as the indices of those zones. Voxels that are ceded to a finer volume
/// are in no set. Returns the steps that it took.
pub(super) fn for_each_class(
    mut rows: Rows,
    bounds: &VoxelBox,
    stencils: &[Stencil],
    budget: &Budget,
    mut visit: impl FnMut(Rows, Vec<u16>),
) -> Result<usize, Excess> {
    let mut steps = 0;
    let mut work = |more| {
        steps += more;
        budget.work(more)
    };
    work(stencils.len() * STEPS_FOR_CHUNK)?;
    let mut drawn = Vec::new();
    for stencil in stencils {
        match stencil.zone {
            Some(zone) => drawn.push((zone, stencil.rows(bounds))),
            None => {
                work((bounds.size().y * bounds.size().z) as usize)?;
                rows.block_all(&stencil.rows(bounds));
            }
        }
    }
    let mut waiting = vec![(rows, Vec::new(), 0)];
    while let Some((mut rows, zones, first)) = waiting.pop() {
        work(STEPS_FOR_CHUNK + (drawn.len() - first) * STEPS_FOR_ROWS)?;
        for (index, (zone, its_rows)) in drawn.iter().enumerate().skip(first) {
            if let Some(inside) = rows.split_off(its_rows) {
                waiting.push((inside, [&zones[..], &[*zone]].concat(), index + 1));
            }
        }
        visit(rows, zones);
    }
    Ok(steps)
}
