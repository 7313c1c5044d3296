//! Makes one navigation of the scene, on a worker. The old one serves until the new one is whole.

use std::collections::BTreeSet;
use std::sync::Arc;

use bevy::prelude::*;
use bevy::tasks::futures::check_ready;
use bevy::tasks::{AsyncComputeTaskPool, Task};
use voxwing_runtime::{BakeError, Baker, JoinError, Navigation, Progress};

use crate::airspace::{Airspace, AirspaceChanged};
use crate::convert::to_runtime;
use crate::error::{Errors, report};
use crate::scene::{Gathered, Scene};

/// The bake that is under way, if one is.
#[derive(Resource, Default)]
pub struct Baking {
    progress: Arc<Progress>,
    task: Option<Task<(Bakers, Outcome)>>,
    /// Here between bakes, and with the task during one.
    bakers: Bakers,
    /// A join that waits for streamed tiles. It holds those that have come.
    waiting: Option<JoinError>,
}

impl Baking {
    /// From 0 to 1; `None` when nothing is being baked.
    pub fn progress(&self) -> Option<f32> {
        self.task.as_ref().map(|_| self.progress.fraction())
    }

    /// Stops it. The airspace stays as it is until the scene next changes.
    pub fn cancel(&self) {
        self.progress.cancel();
    }
}

impl Drop for Baking {
    fn drop(&mut self) {
        self.cancel();
    }
}

#[derive(Debug, thiserror::Error)]
enum Failure {
    #[error("the airspace cannot be baked: {0}")]
    Bake(#[from] BakeError),
    #[error("the regions cannot be joined: {0}")]
    Join(#[from] JoinError),
}

/// `None` if the scene has no region and no volume.
type Outcome = Result<Option<Navigation>, Failure>;

/// Bakers are kept, so that only the space near a change is baked again.
#[derive(Default)]
struct Bakers {
    /// The revision of the regions, and they as one.
    joined: Option<(u64, Navigation)>,
    over_regions: Option<KeptBaker>,
    of_volumes: KeptBaker,
}

#[derive(Default)]
struct KeptBaker {
    baker: Baker,
    /// What it was last given, to take back what the scene has lost.
    obstacles: BTreeSet<u32>,
    limited_zones: Vec<String>,
}

impl KeptBaker {
    fn bake(&mut self, scene: &Scene, progress: &Progress) -> Result<Navigation, BakeError> {
        for &id in self.obstacles.iter().filter(|id| !scene.obstacles.contains_key(id)) {
            self.baker.remove_obstacle(id);
        }
        for (&id, obstacle) in &scene.obstacles {
            self.baker.set_obstacle(id, obstacle.clone());
        }
        self.obstacles = scene.obstacles.keys().copied().collect();
        for zone in &self.limited_zones {
            self.baker.set_zone_agents(zone, None);
        }
        for (zone, agents) in &scene.zone_agents {
            self.baker.set_zone_agents(zone, Some(agents.clone()));
        }
        self.limited_zones = scene.zone_agents.keys().cloned().collect();
        self.baker.bake(progress)
    }
}

impl Bakers {
    fn bake(&mut self, scene: &Scene, progress: &Progress) -> Outcome {
        let regions = self.regions(scene, progress)?;
        if scene.volumes.is_empty() {
            return Ok(regions);
        }
        let (baker, settings) = (&mut self.of_volumes.baker, &scene.settings);
        let inherited = regions.as_ref().filter(|_| settings.agents.is_empty());
        baker.set_agents(inherited.map_or(&settings.agents[..], Navigation::agents).to_vec());
        baker.set_volumes(scene.volumes.clone());
        baker.set_zones(scene.zones.clone());
        baker.set_seeds(settings.seeds.iter().copied().map(to_runtime).collect());
        baker.set_inside_only(settings.inside_only);
        let mut volumes = self.of_volumes.bake(scene, progress)?;
        volumes.set_manifest(settings.manifest.clone());
        Ok(Some(match regions {
            Some(regions) => regions.join([&volumes])?,
            None => volumes,
        }))
    }

    /// The regions as one, with the scene's obstacles and zones over them.
    fn regions(&mut self, scene: &Scene, progress: &Progress) -> Outcome {
        if self.joined.take_if(|(revision, _)| *revision != scene.regions_revision).is_some() {
            self.over_regions = None;
        }
        let (_, joined) = match (&mut self.joined, &scene.regions[..]) {
            (Some(joined), _) => joined,
            (_, []) => return Ok(None),
            (none, [only]) => none.insert((scene.regions_revision, only.clone())),
            (none, [first, rest @ ..]) => none.insert((scene.regions_revision, first.join(rest)?)),
        };
        if scene.obstacles.is_empty() && scene.zones.is_empty() {
            return Ok(Some(joined.clone()));
        }
        let over = || KeptBaker { baker: Baker::over(joined), ..default() };
        let kept = self.over_regions.get_or_insert_with(over);
        kept.baker.set_zones([joined.zones(), &scene.zones].concat());
        Ok(Some(kept.bake(scene, progress)?))
    }
}

/// A change during a bake waits for it to end, so that an obstacle that never rests starves nothing.
pub(crate) fn bake(
    mut baking: ResMut<Baking>,
    mut gathered: ResMut<Gathered>,
    mut airspace: Option<ResMut<Airspace>>,
    mut commands: Commands,
    mut errors: Errors,
) {
    if let Some((bakers, outcome)) = baking.task.as_mut().and_then(check_ready) {
        (baking.bakers, baking.task, baking.waiting) = (bakers, None, None);
        match outcome {
            Ok(Some(navigation)) => {
                match &mut airspace {
                    Some(airspace) => airspace.replace(navigation),
                    None => commands.insert_resource(Airspace::new(navigation)),
                }
                commands.trigger(AirspaceChanged);
            }
            Ok(None) if airspace.is_some() => {
                commands.remove_resource::<Airspace>();
                commands.trigger(AirspaceChanged);
            }
            Ok(None) | Err(Failure::Bake(BakeError::Cancelled)) => {}
            Err(Failure::Join(join @ JoinError::Waiting(_))) => {
                (baking.waiting, gathered.is_new) = (Some(join), true);
            }
            Err(failure) => report(&mut errors, None, failure),
        }
    }
    if baking.task.is_none() && gathered.is_new && !gathered.is_incomplete {
        gathered.is_new = false;
        baking.progress = Arc::default();
        let (scene, progress) = (gathered.scene.clone(), baking.progress.clone());
        let mut bakers = std::mem::take(&mut baking.bakers);
        baking.task = Some(AsyncComputeTaskPool::get().spawn(async move {
            let outcome = bakers.bake(&scene, &progress);
            (bakers, outcome)
        }));
    }
}
