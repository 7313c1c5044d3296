//! The geometry behind a level's objects: each file read once, each shape built once.
//!
//! Shapes are shared by `Arc`, and the baker and the renderer compare them by pointer. So moving an
//! object must give back the very same shape, which is what this cache is for.

mod primitives;
#[cfg(test)]
mod tests;

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, SystemTime};

use glam::DVec3;
use rayon::prelude::*;
use voxwing_runtime::geometry::{Collider, ConvexHull, Shape};

use crate::FileError;
use crate::files::error::quoted;
use crate::files::paths;
use crate::import::{self, ImportOptions, Model};
use crate::level::{Level, MeshSpec, Object, ShapeSpec};

type Loaded<T> = Result<T, FileError>;

/// A cache of imported models and the shapes made from them. Clones share it.
///
/// Failures are remembered too, so asking again for a missing mesh does not touch the disk.
#[derive(Clone, Default)]
pub struct Assets(Arc<Mutex<Cache>>);

#[derive(Default)]
struct Cache {
    files: HashMap<PathBuf, Arc<Source>>,
    hulls: HashMap<Vec<[u64; 3]>, Arc<ConvexHull>>,
}

/// One reading of a file.
struct Source {
    model: Loaded<Arc<Model>>,
    /// Every file that the reading looked at, as it was just before.
    stamps: Vec<(PathBuf, Stamp)>,
    shapes: Mutex<HashMap<ImportOptions, Loaded<Shape>>>,
}

/// A file's time and size; `None` if it is missing.
type Stamp = Option<(SystemTime, u64)>;

fn stamp(path: &Path) -> Stamp {
    let metadata = paths::find_in_any_case(path).metadata().ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}

/// No lock is held during work that could panic, so a poisoned one guards sound data.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Source {
    fn read(path: &Path) -> Arc<Self> {
        let mut stamps = Vec::new();
        let model = import::read_with(path, &mut |file| {
            stamps.push((file.to_owned(), stamp(file)));
            crate::files::text::read_bytes(&paths::find_in_any_case(file))
        });
        Arc::new(Self { model: model.map(Arc::new), stamps, shapes: Mutex::default() })
    }

    fn shape(&self, options: &ImportOptions) -> Loaded<Shape> {
        if let Some(shape) = lock(&self.shapes).get(options) {
            return shape.clone();
        }
        let shape = self.model.clone().and_then(|model| model.shape(options));
        lock(&self.shapes).entry(options.clone()).or_insert(shape).clone()
    }

    fn is_stale(&self) -> bool {
        self.stamps.iter().any(|(path, earlier)| stamp(path) != *earlier)
    }

    fn is_settled(&self) -> bool {
        const QUIET: Duration = Duration::from_millis(500);
        let mut stamps = self.stamps.iter().filter_map(|(path, _)| stamp(path));
        !stamps.any(|(written, _)| written.elapsed().is_ok_and(|age| age < QUIET))
    }
}

impl Assets {
    /// The object's shape in its place. This reads the disk only for a mesh not yet asked for.
    pub fn collider(&self, object: &Object) -> Loaded<Collider> {
        let shape = match &object.shape {
            &ShapeSpec::Box { size } => Shape::Box { size },
            &ShapeSpec::Sphere { radius } => Shape::Sphere { radius },
            &ShapeSpec::Capsule { radius, height } => Shape::Capsule { radius, height },
            ShapeSpec::Cylinder { .. } => primitives::cylinder(),
            ShapeSpec::Ramp { .. } => primitives::ramp(),
            ShapeSpec::Stairs { size, steps } => {
                primitives::stairs(steps.unwrap_or_else(|| crate::level::steps_for(size.y)))
            }
            ShapeSpec::Hull { points } => Shape::Hull(self.hull(&object.name, points)?),
            ShapeSpec::Mesh(mesh) => self.mesh_shape(mesh)?,
            ShapeSpec::Heightmap { path, .. } => self.terrain(path)?,
        };
        Ok(Collider { shape, transform: object.shape_transform() })
    }

    /// The chosen parts of a file, in metres with Y up.
    pub fn mesh_shape(&self, mesh: &MeshSpec) -> Loaded<Shape> {
        self.source(&mesh.path).shape(&mesh.options).map_err(|error| error.in_file(&mesh.path))
    }

    fn terrain(&self, path: &Path) -> Loaded<Shape> {
        let field = self.model(path)?.heightmap().map(|heightmap| Arc::clone(&heightmap.field));
        field.map(Shape::Heightfield).ok_or_else(|| {
            let remedy = "Give a .png, .r16 or .exr file, or write it as `Mesh(path: ...)`";
            FileError::new("this is a model, not a heightmap", remedy).in_file(path)
        })
    }

    /// A file as imported, reading it if need be.
    pub fn model(&self, path: &Path) -> Loaded<Arc<Model>> {
        self.source(path).model.clone()
    }

    /// A file as imported, if that has been done and went well. This never touches the disk.
    pub fn loaded_model(&self, path: &Path) -> Option<Arc<Model>> {
        lock(&self.0).files.get(path)?.model.clone().ok()
    }

    /// Reads and builds all that `level` needs, on all cores, and returns the distinct failures.
    /// Call it on a worker; [`Self::collider`] is then instant.
    pub fn load_all(&self, level: &Level) -> Vec<FileError> {
        let files: HashSet<&Path> =
            level.objects.iter().filter_map(|object| object.shape.path()).collect();
        files.par_iter().for_each(|path| drop(self.source(path)));
        let failures = level.objects.par_iter().filter_map(|object| self.collider(object).err());
        let mut failures: Vec<FileError> = failures.collect();
        let mut seen = HashSet::new();
        failures.retain(|failure| seen.insert(failure.to_string()));
        failures
    }

    /// Builds what each mesh would otherwise build when it is first drawn, pointed at or checked,
    /// which for a large one takes seconds. The editor calls it on a worker after any reading.
    pub fn warm_up(&self) {
        let sources: Vec<_> = lock(&self.0).files.values().cloned().collect();
        let mut shapes: Vec<Shape> = Vec::new();
        for source in sources {
            shapes.extend(lock(&source.shapes).values().flatten().cloned());
        }
        // Not on rayon's threads, where it would hold up a live bake.
        for shape in shapes {
            if let Shape::Voxels(_) = shape {
                shape.surface().tree();
            }
            for (mesh, _) in shape.meshes() {
                mesh.tree();
                mesh.is_closed();
            }
        }
    }

    /// Every file that has been read, with those that models refer to.
    pub fn files(&self) -> Vec<PathBuf> {
        let sources: Vec<_> = lock(&self.0).files.values().cloned().collect();
        let stamps = sources.iter().flat_map(|source| &source.stamps);
        stamps.map(|(path, _)| paths::find_in_any_case(path)).collect()
    }

    /// Reads again each file that has changed, gone or come back since it was read, and returns
    /// their paths. Objects that use them then get new colliders. Call it on a worker.
    pub fn reload_changed(&self) -> Vec<PathBuf> {
        self.reload(|_, source| source.is_stale())
    }

    /// As [`Self::reload_changed`], but leaves for later a file that may still be being written.
    pub fn reload_settled(&self) -> Vec<PathBuf> {
        self.reload(|_, source| source.is_stale() && source.is_settled())
    }

    /// As [`Self::reload_changed`], for one file. The others are left for whoever watches them.
    pub fn reload_if_changed(&self, file: &Path) {
        self.reload(|path, source| path == file && source.is_stale());
    }

    /// Whether both are handles to one cache.
    pub fn is_same(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    fn reload(&self, is_due: impl Fn(&Path, &Source) -> bool) -> Vec<PathBuf> {
        let mut sources: Vec<_> = lock(&self.0).files.clone().into_iter().collect();
        sources.retain(|(path, source)| is_due(path, source));
        for (path, stale) in &sources {
            let fresh = Source::read(path);
            let in_use: Vec<ImportOptions> = lock(&stale.shapes).keys().cloned().collect();
            for options in &in_use {
                // Built now so that the UI thread finds it ready. A failure is remembered.
                let _ = fresh.shape(options);
            }
            lock(&self.0).files.insert(path.clone(), fresh);
        }
        sources.into_iter().map(|(path, _)| path).collect()
    }

    /// Frees the shapes of `path` that nothing outside this cache holds, such as those passed
    /// through while a unit was being typed.
    pub fn drop_unused_shapes(&self, path: &Path) {
        let Some(source) = lock(&self.0).files.get(path).cloned() else {
            return;
        };
        lock(&source.shapes).retain(|_, shape| match shape {
            Ok(Shape::Mesh(mesh)) => Arc::strong_count(mesh) > 1,
            Ok(Shape::Compound(compound)) => Arc::strong_count(compound) > 1,
            _ => true,
        });
    }

    fn source(&self, path: &Path) -> Arc<Source> {
        if let Some(source) = lock(&self.0).files.get(path) {
            return source.clone();
        }
        // Read with no lock held. Of two threads that race here, both use the first's reading.
        let source = Source::read(path);
        lock(&self.0).files.entry(path.to_owned()).or_insert(source).clone()
    }

    fn hull(&self, name: &str, points: &[DVec3]) -> Loaded<Arc<ConvexHull>> {
        let key: Vec<[u64; 3]> =
            points.iter().map(|point| point.to_array().map(f64::to_bits)).collect();
        if let Some(hull) = lock(&self.0).hulls.get(&key) {
            return Ok(hull.clone());
        }
        let hull = ConvexHull::new(points).map_err(|error| {
            FileError::new(
                format!("the points of {} make no hull: {error}", quoted(name)),
                "Give four or more points, not all in one plane",
            )
        })?;
        Ok(lock(&self.0).hulls.entry(key).or_insert(Arc::new(hull)).clone())
    }
}

impl std::fmt::Debug for Assets {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_set().entries(lock(&self.0).files.keys()).finish()
    }
}
