//! The section that holds one volume for one agent.

use glam::DQuat;

use super::FormatError;
use super::bytes::{Reader, Writer};
use super::voxels;
use crate::limits::{Allowance, Excess};
use crate::navigation::Baked;
use crate::svo::{Cube, Grid, Octree, Resolution, Volume};

/// What comes before the voxels: enough to decide whether to load them.
pub(super) struct Head {
    pub name: String,
    pub agent: usize,
    grid: Grid,
}

pub(super) fn write(octree: &Octree) -> Vec<u8> {
    let (mut payload, grid) = (Vec::new(), octree.grid());
    payload.counted(octree.name().as_bytes());
    payload.u32(octree.agent());
    payload.floats(&grid.center().to_array());
    payload.floats(&grid.size().to_array());
    payload.floats(&grid.rotation().to_array());
    payload.floats(&[grid.voxel_size()]);
    payload.u32(grid.layers().into());
    voxels::write([&octree.geometry.tree], &mut payload);
    payload.u32(octree.has_void().into());
    if octree.has_void() {
        voxels::write([&octree.interior.tree], &mut payload);
    }
    payload
}

/// Takes from `allowance` just what reading `part` back from a file would.
pub(crate) fn check_unpacked(part: &Baked, allowance: &mut Allowance) -> Result<(), Excess> {
    voxels::check_unpacked(&part.geometry, allowance)?;
    if part.interior == part.geometry {
        return Ok(());
    }
    voxels::check_unpacked(&part.interior, allowance)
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
    allowance: &mut Allowance,
) -> Result<Baked, FormatError> {
    let geometry = voxels::read(&mut reader, &grid, allowance)?;
    if geometry.node_counts(Cube::top(&grid).layer).fullness() > 1.0 {
        return Err(reader.invalid("a layer has more nodes than a link can index"));
    }
    let has_void = reader.u32()? != 0;
    let interior =
        if has_void { voxels::read(&mut reader, &grid, allowance)? } else { geometry.clone() };
    if has_void && interior.union(&geometry, &grid, Cube::top(&grid)) != interior {
        return Err(reader.invalid("its interior frees a voxel that its geometry blocks"));
    }
    Ok(Baked { name, agent, grid, geometry, interior })
}
