//! Building the patches of terrain that the camera needs.

use std::sync::Arc;

use super::{Wake, Worker};
use crate::picture::{Camera, Patches, Scene, Terrain, TerrainBuilder};

/// Keeps a scene's terrain at the right detail. Until a reply comes, the scene keeps what it has.
pub struct TerrainJob {
    worker: Worker<(Vec<Terrain>, Camera), Patches>,
    asked: Option<(Arc<[Terrain]>, Camera)>,
}

impl TerrainJob {
    pub fn new(wake: Wake) -> Self {
        let build =
            |builder: &mut TerrainBuilder, (terrains, camera)| builder.build(terrains, &camera);
        Self { worker: Worker::spawn("terrain", wake, build), asked: None }
    }

    pub fn update(&mut self, scene: &mut Scene, camera: &Camera) {
        if let Some(Ok(patches)) = self.worker.poll() {
            scene.set_patches(patches);
        }
        let terrains = scene.terrains();
        let is_asked = self.asked.as_ref().is_some_and(|(earlier, from)| {
            Arc::ptr_eq(earlier, &terrains) && (terrains.is_empty() || from.pose == camera.pose)
        });
        if !is_asked {
            self.worker.submit((terrains.to_vec(), *camera));
            self.asked = Some((terrains, *camera));
        }
    }
}
