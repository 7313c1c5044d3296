//! The payloads of the sections. A reader ignores bytes after the fields that it knows.

use glam::{DQuat, DVec3};

use super::bytes::{Reader, Writer};
use super::{FormatError, voxels};
use crate::Agent;
use crate::svo::{Grid, Octree, Resolution, Volume};

pub(super) fn write_agents(agents: &[Agent]) -> Vec<u8> {
    let mut payload = Vec::new();
    payload.u32(agents.len());
    for agent in agents {
        payload.counted(agent.name.as_bytes());
        payload.floats(&[agent.radius]);
    }
    payload
}

pub(super) fn read_agents(mut reader: Reader) -> Result<Vec<Agent>, FormatError> {
    let mut agents = Vec::new();
    for _ in 0..reader.u32()? {
        agents.push(Agent { name: reader.text()?, radius: reader.floats::<1>()?[0] });
    }
    if agents.is_empty() || !agents.iter().all(Agent::is_valid) {
        return Err(reader.invalid("it needs agents, each with a radius of 0 or more"));
    }
    Ok(agents)
}

pub(super) fn write_octree(octree: &Octree) -> Vec<u8> {
    let (mut payload, grid) = (Vec::new(), octree.grid());
    payload.counted(octree.name().as_bytes());
    payload.u32(octree.agent());
    payload.floats(&grid.center().to_array());
    payload.floats(&grid.size().to_array());
    payload.floats(&grid.rotation().to_array());
    payload.floats(&[grid.voxel_size()]);
    payload.u32(grid.layers().into());
    voxels::write(&octree.tree, &mut payload);
    payload
}

pub(super) fn read_octree(mut reader: Reader, agents: usize) -> Result<Octree, FormatError> {
    let name = reader.text()?;
    let agent = reader.u32()? as usize;
    if agent >= agents {
        return Err(reader.invalid("a volume is baked for an agent that is not listed"));
    }
    let volume = Volume {
        name,
        center: DVec3::from_array(reader.floats()?),
        size: DVec3::from_array(reader.floats()?),
        rotation: DQuat::from_array(reader.floats()?),
        resolution: Resolution::VoxelSize(reader.floats::<1>()?[0]),
    };
    let layers = reader.u32()?;
    let grid = Grid::new(&volume).ok().filter(|grid| u32::from(grid.layers()) == layers);
    let grid =
        grid.ok_or(reader.invalid("a volume's size, voxel size and layer count do not agree"))?;
    let tree = voxels::read(&mut reader, &grid)?;
    Ok(Octree::new(volume.name, agent, grid, tree, None))
}
