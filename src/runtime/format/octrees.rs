//! The section that holds one volume for one agent.

use glam::DQuat;

use super::FormatError;
use super::bytes::{Reader, Writer};
use super::trees::{self, Body};
use crate::limits::{Allowance, Excess};
use crate::svo::{Cube, Grid, Octree, Resolution, Volume, Voxels};

/// What comes before the voxels: enough to decide whether to load them.
pub(super) struct Head {
    pub name: String,
    pub agent: usize,
    grid: Grid,
}

pub(super) fn write(octree: &Octree, body: &mut Vec<u8>) -> Vec<u8> {
    let (mut payload, grid) = (Vec::new(), octree.grid());
    payload.counted(octree.name().as_bytes());
    payload.u32(octree.agent());
    payload.floats(&grid.center().to_array());
    payload.floats(&grid.size().to_array());
    payload.floats(&grid.rotation().to_array());
    payload.floats(&[grid.voxel_size()]);
    payload.u32(grid.layers().into());
    trees::write(&octree.voxels.geometry, &mut payload, body);
    payload.u32(octree.has_void().into());
    if octree.has_void() {
        trees::write(&octree.voxels.interior, &mut payload, body);
    }
    payload
}

/// Takes from `allowance` just what reading `part` back from a file would.
pub(crate) fn charge(part: &Voxels, allowance: &mut Allowance) -> Result<(), Excess> {
    trees::charge(&part.geometry, allowance)?;
    if part.interior == part.geometry {
        return Ok(());
    }
    trees::charge(&part.interior, allowance)
}

pub(super) fn read_head(reader: &mut Reader, agents: usize) -> Result<Head, FormatError> {
    let name = reader.text()?;
    let agent = reader.u32()? as usize;
    if agent >= agents {
        return Err(reader.invalid("a volume is baked for an agent that is not listed"));
    }
    let volume = Volume {
        name,
        center: reader.point()?,
        size: reader.point()?,
        rotation: DQuat::from_array(reader.floats()?),
        resolution: Resolution::VoxelSize(reader.float()?),
    };
    let layers = reader.u32()?;
    let grid = Grid::new(&volume).ok().filter(|grid| u32::from(grid.layers()) == layers);
    let grid =
        grid.ok_or(reader.invalid("a volume's size, voxel size and layer count do not agree"))?;
    Ok(Head { name: volume.name, agent, grid })
}

pub(super) fn read_voxels(
    Head { name, agent, grid }: Head,
    mut reader: Reader,
    body: &Body,
    allowance: &mut Allowance,
) -> Result<Voxels, FormatError> {
    let geometry = trees::read(&mut reader, &grid, body, allowance)?;
    let has_void = reader.u32()? != 0;
    let interior =
        if has_void { trees::read(&mut reader, &grid, body, allowance)? } else { geometry.clone() };
    let can_compare = has_void && !matches!(body, Body::Elsewhere(..));
    if can_compare && interior.union(&geometry, &grid, Cube::top(&grid)) != interior {
        return Err(reader.invalid("its interior frees a voxel that its geometry blocks"));
    }
    Ok(Voxels { name, agent, grid, geometry, interior })
}
