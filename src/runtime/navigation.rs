//! The result of a bake: what a game loads and asks.

use std::sync::Arc;

use glam::DVec3;

use crate::svo::Octree;

/// Something that flies, taken to be a ball.
#[derive(Clone, Debug, PartialEq)]
pub struct Agent {
    /// What the designer calls it.
    pub name: String,
    /// How far its paths keep from all geometry, in metres; 0 or more.
    pub radius: f64,
}

impl Agent {
    pub(crate) fn is_valid(&self) -> bool {
        self.radius.is_finite() && self.radius >= 0.0
    }
}

/// What is at a point, for one agent.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    /// In no volume.
    Outside,
    /// In or on a blocked voxel.
    Blocked,
    /// The agent can be there.
    Free,
}

/// Every volume of a level, baked for every agent.
///
/// It never changes, so any number of threads may query it at once, and a clone shares its data.
#[derive(Clone, Debug)]
pub struct Navigation {
    agents: Arc<[Agent]>,
    octrees: Arc<[Arc<Octree>]>,
}

/// A point in the voxel space of an octree.
#[derive(Clone, Copy)]
pub(crate) struct Located<'a> {
    pub octree: &'a Octree,
    pub point: DVec3,
}

impl Located<'_> {
    /// A path may not touch a blocked voxel, so a point on the face of one is blocked too.
    pub fn is_blocked(&self) -> bool {
        self.octree.touches_blocked(self.point, 1e-7)
    }
}

impl Navigation {
    pub(crate) fn new(agents: Vec<Agent>, octrees: Vec<Arc<Octree>>) -> Self {
        Self { agents: agents.into(), octrees: octrees.into() }
    }

    /// The agents that were baked; at least one. A query names one by its index here.
    pub fn agents(&self) -> &[Agent] {
        &self.agents
    }

    /// The index of the agent with this name.
    pub fn agent_index(&self, name: &str) -> Option<usize> {
        self.agents.iter().position(|agent| agent.name == name)
    }

    /// One octree for each volume and agent, the first volume's first.
    pub fn octrees(&self) -> &[Arc<Octree>] {
        &self.octrees
    }

    /// The memory that it holds, apart from the allocator's own.
    pub fn memory_bytes(&self) -> usize {
        self.octrees.iter().map(|octree| octree.memory_bytes()).sum()
    }

    /// Whether an agent can be at a point.
    pub fn locate(&self, agent: usize, point: DVec3) -> Place {
        match self.owner(agent, point) {
            None => Place::Outside,
            Some(located) if located.is_blocked() => Place::Blocked,
            Some(_) => Place::Free,
        }
    }

    /// The point itself if it is free, or else the nearest that is, within `max_distance` metres.
    ///
    /// Voxels do not tell which side of a thin wall a point was on, so keep the distance small.
    pub fn nearest_free(&self, agent: usize, point: DVec3, max_distance: f64) -> Option<DVec3> {
        if self.locate(agent, point) == Place::Free {
            return Some(point);
        }
        let is_free = |candidate| self.locate(agent, candidate) == Place::Free;
        self.octrees_of(agent)
            .filter_map(|octree| crate::path::nearest_free(octree, point, max_distance, is_free))
            .min_by(|a, b| a.distance_squared(point).total_cmp(&b.distance_squared(point)))
    }

    pub(crate) fn octrees_of(&self, agent: usize) -> impl Iterator<Item = &Octree> {
        self.octrees.iter().map(Arc::as_ref).filter(move |octree| octree.agent() == agent)
    }

    /// The volume that a point belongs to: the finest of those that hold it, and then the first.
    pub(crate) fn owner(&self, agent: usize, point: DVec3) -> Option<Located<'_>> {
        self.octrees_of(agent)
            .filter_map(|octree| Some(Located { octree, point: octree.grid().enter(point)? }))
            .min_by(|a, b| a.octree.grid().voxel_size().total_cmp(&b.octree.grid().voxel_size()))
    }
}
