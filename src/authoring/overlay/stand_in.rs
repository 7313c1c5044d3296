//! The level that stands in for the source of a `.svo` file while that is inspected.

use voxwing_runtime::geometry::degrees_from_rotation;
use voxwing_runtime::{Navigation, Resolution};

use crate::level::{Agent, Level, Volume};

/// The bake's agents and volumes. A bake does not keep the objects that it was made from.
pub fn level_of(navigation: &Navigation) -> Level {
    let agents = navigation.agents().iter().map(|agent| Agent::new(&agent.name, agent.radius));
    let octrees = navigation.octrees().iter().filter(|octree| octree.agent() == 0);
    let volumes = octrees.map(|octree| {
        let grid = octree.grid();
        Volume {
            rotation: degrees_from_rotation(grid.rotation()),
            resolution: Resolution::VoxelSize(grid.voxel_size()),
            ..Volume::new(octree.name(), grid.center(), grid.size())
        }
    });
    Level { agents: agents.collect(), volumes: volumes.collect(), ..Level::default() }
}
