//! The level that a bare mesh would become, for the designer to judge before taking it.

use std::path::PathBuf;
use std::sync::Arc;

use glam::DVec3;
use voxwing_runtime::geometry::{Aabb, Ray, RayHit};
use voxwing_runtime::svo::Grid;

use crate::FileError;
use crate::document::assets::Assets;
use crate::document::wrap::{self, Fit};
use crate::document::{Document, ObjectId};
use crate::import::{Format, Model};
use crate::level::{Agent, Level, MeshSpec, Resolution, Role};

/// The height of the person by whom a model's size is judged, in metres.
pub const FIGURE_HEIGHT: f64 = 1.8;

/// What the designer decides about a bare mesh.
#[derive(Clone, Debug, PartialEq)]
pub struct Choices {
    pub mesh: MeshSpec,
    /// Of the level's one agent, in metres.
    pub radius: f64,
    pub fit: Fit,
    /// Whether a closed mesh blocks its inside.
    pub solid: bool,
}

impl Choices {
    pub fn new(mesh: MeshSpec, radius: f64) -> Self {
        Self { mesh, radius, fit: Fit::Bulk, solid: false }
    }
}

/// The outcome of some [`Choices`].
pub struct Draft {
    pub choices: Choices,
    pub model: Arc<Model>,
    pub document: Document,
    /// Round every obstacle, whatever the volume holds.
    pub bounds: Aabb,
    pub triangles: usize,
    /// Whether every obstacle has an inside.
    is_closed: bool,
}

impl Draft {
    /// The first draft of a file, in the axes and units that suit the engine that it came from.
    pub fn proposed(path: PathBuf, radius: f64, assets: &Assets) -> Result<Self, FileError> {
        let options = assets.model(&path)?.proposed_options();
        Self::new(Choices::new(MeshSpec { path, options }, radius), assets)
    }

    /// This visits every triangle, so call it on a worker.
    pub fn new(choices: Choices, assets: &Assets) -> Result<Self, FileError> {
        let model = assets.model(&choices.mesh.path)?;
        assets.drop_unused_shapes(&choices.mesh.path);
        let mut level = wrap::level_around(&choices.mesh, assets, choices.fit, choices.radius)?;
        level.agents = vec![Agent::new("drone", choices.radius)];
        for volume in level.volumes.iter_mut().filter(|_| model.voxels().is_none()) {
            let layers = wrap::layers_for(volume.size.max_element(), choices.radius);
            volume.resolution = Resolution::Layers(layers);
        }
        // A stray drag must not move the whole world.
        level.objects.iter_mut().for_each(|object| object.locked = true);
        let (mut bounds, mut triangles, mut is_closed) = (Aabb::EMPTY, 0, true);
        for object in level.objects.iter_mut().filter(|object| object.navigation != Role::Ignore) {
            let collider = assets.collider(object)?;
            bounds = bounds.union(&collider.bounds());
            let meshes = collider.shape.meshes();
            triangles += meshes.map(|(mesh, _)| mesh.indices().len()).sum::<usize>();
            is_closed &= collider.shape.is_closed();
            if choices.solid && collider.shape.is_closed() && model.voxels().is_none() {
                object.navigation = Role::Solid;
            }
        }
        assets.warm_up();
        let document = Document::new(level, None, assets.clone());
        Ok(Self { choices, model, document, bounds, triangles, is_closed })
    }

    /// Its objects and zones, to be added to `host`. A prop is free to be moved into place. What is
    /// as large as a level, and not small beside the host, stays locked.
    pub fn into_items(self, host: &Document) -> Level {
        /// Metres.
        const SMALLEST_LEVEL: f64 = 20.0;
        let around = host.bounds_of_all(host.objects().ids());
        let least = around.map_or(0.0, |it| it.size().max_element() / 2.0).max(SMALLEST_LEVEL);
        let Level { mut objects, zones, .. } = self.document.to_level();
        objects
            .iter_mut()
            .for_each(|object| object.locked = self.bounds.size().max_element() >= least);
        Level { objects, zones, ..Level::default() }
    }

    /// The longest side, in the file's own units. Never 0.
    pub fn length_in_units(&self) -> f64 {
        let unit = self.choices.mesh.options.unit_for(self.model.format());
        (self.bounds.size().max_element() / unit).max(1e-9)
    }

    /// A map's brushes, voxels and terrain are always solid, and an open mesh never is.
    pub fn can_choose_solid(&self) -> bool {
        self.is_closed
            && !matches!(
                self.model.format(),
                Format::QuakeMap | Format::VoxelMap | Format::Heightmap(_)
            )
    }

    /// Why the unit may be wrong, if it looks so.
    pub fn doubt(&self) -> Option<&'static str> {
        /// Metres. Voxels larger than this and than the agent close a door of ordinary size.
        const COARSE: f64 = 0.5;
        if self.model.voxels().is_some() || self.model.heightmap().is_some() {
            None
        } else if self.grid()?.voxel_size() > COARSE.max(self.choices.radius) {
            Some(
                "Voxels this large close doorways. Check the unit against the figure; if it is right, add layers afterwards.",
            )
        } else {
            (self.bounds.size().max_element() < FIGURE_HEIGHT)
                .then_some("The model is smaller than a person. Check the unit.")
        }
    }

    /// The box of the volume.
    pub fn volume_bounds(&self) -> Aabb {
        self.document.volumes().iter().next().map_or(self.bounds, |(_, volume)| volume.bounds())
    }

    /// The volume's voxels.
    pub fn grid(&self) -> Option<Grid> {
        Grid::new(&self.document.volumes().iter().next()?.1.to_runtime()).ok()
    }

    /// A place for a figure: the level ground nearest the middle that shows to a camera
    /// looking along `forward`, or else beside the volume.
    pub fn standing_place(&self, forward: DVec3) -> DVec3 {
        const STEPS: i32 = 8;
        let bounds = self.volume_bounds();
        let mut offsets: Vec<[i32; 2]> =
            (1 - STEPS..STEPS).flat_map(|x| (1 - STEPS..STEPS).map(move |z| [x, z])).collect();
        offsets.sort_by_key(|[x, z]| x * x + z * z);
        let is_seen = |index, hit: &RayHit| {
            !hit.back_face && self.document.is_visible(ObjectId::from_index(index))
        };
        let ground = offsets.into_iter().find_map(|[x, z]| {
            let share = DVec3::new(x.into(), 0.0, z.into()) / f64::from(2 * STEPS);
            let aim = bounds.center() + share * bounds.size();
            let sight = Ray::new(aim - forward * bounds.size().length(), forward);
            let (_, hit) = self.document.world().raycast(&sight, is_seen)?;
            (hit.normal.y > 0.9 && bounds.contains_point(hit.point)).then_some(hit.point)
        });
        ground.unwrap_or(bounds.max.with_y(bounds.min.y))
    }
}
