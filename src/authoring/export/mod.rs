//! A bake as glTF, to be looked at in Blender or beside the level in an engine.
//!
//! Each volume's blocked voxels, for each agent, become one mesh, and each route a line.

mod glb;
#[cfg(test)]
mod tests;

use std::collections::HashMap;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use glam::{DQuat, DVec3, UVec3};
use voxwing_runtime::svo::Octree;
use voxwing_runtime::{Navigation, Query, Route, Searcher};

use crate::FileError;
use crate::analysis::routes::Legs;
use crate::files::{atomic, limits};
use crate::picture::overlay::skin;
#[cfg(test)]
pub(crate) use glb::glb_of;
use glb::{GENERATOR, Glb, Look, Mesh};

/// What was written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize)]
pub struct Written {
    pub bytes: usize,
    pub triangles: usize,
    pub routes: usize,
}

/// Writes a `.glb` file. It replaces only an earlier export: `keep.svo` is often made from `keep.glb`.
pub fn write_gltf(navigation: &Navigation, path: &Path) -> Result<Written, FileError> {
    if is_someone_elses(path) {
        let cause = "this file was not exported by Voxwing, and may be a source of the level";
        return Err(FileError::new(cause, "Choose another name, or delete it first").in_file(path));
    }
    let (mut glb, mut written) = (Glb::default(), Written::default());
    for octree in navigation.octrees() {
        let room = limits::TRIANGLES.most - written.triangles;
        let mesh = voxel_mesh(octree, &navigation.agents()[octree.agent()].name, room);
        let mesh = mesh.map_err(|error| error.in_file(path))?;
        written.triangles += mesh.indices.len() / 3;
        glb.add(mesh);
    }
    let mut searcher = Searcher::default();
    for route in navigation.manifest().routes.iter().filter(|route| route.points.len() > 1) {
        glb.add(route_line(navigation, route, &mut searcher));
        written.routes += 1;
    }
    let bytes = glb.finish();
    atomic::write(path, &bytes)?;
    Ok(Written { bytes: bytes.len(), ..written })
}

fn is_someone_elses(path: &Path) -> bool {
    let mut head = Vec::new();
    let has_data = path.metadata().is_ok_and(|file| file.is_file() && file.len() > 0);
    let mut read_head = || File::open(path)?.take(256).read_to_end(&mut head);
    has_data && (read_head().is_err() || !String::from_utf8_lossy(&head).contains(GENERATOR))
}

/// In the volume's own space, so that a level far from the origin survives `f32`.
fn voxel_mesh(octree: &Octree, agent: &str, most_triangles: usize) -> Result<Mesh, FileError> {
    let grid = octree.grid();
    let (mut positions, mut indices) = (Vec::new(), Vec::new());
    let mut known: HashMap<UVec3, u32> = HashMap::new();
    for corners in skin(octree) {
        if indices.len() / 3 + 2 > most_triangles {
            let most = limits::TRIANGLES.most;
            let cause = format!("the voxels make more than the limit of {most} triangles");
            return Err(FileError::new(cause, "Bake with fewer layers or fewer agents"));
        }
        let [a, b, c, d] = corners.map(|corner| {
            *known.entry(corner).or_insert_with(|| {
                let inside = corner.as_dvec3().min(grid.extent());
                positions.push(inside * grid.voxel_size() - grid.size() / 2.0);
                positions.len() as u32 - 1
            })
        });
        indices.extend([a, b, c, a, c, d]);
    }
    Ok(Mesh {
        name: format!("{} for {agent}", octree.name()),
        look: Look::Voxels,
        origin: grid.center(),
        rotation: grid.rotation(),
        positions,
        indices,
    })
}

/// The flight curve; with no path, straight lines between the route's points.
fn route_line(navigation: &Navigation, route: &Route, searcher: &mut Searcher) -> Mesh {
    let mut query = Query::new(DVec3::ZERO, DVec3::ZERO);
    (query.agent, query.smooth) = (route.agent, true);
    let (name, look, points) = match Legs::find(searcher, navigation, query, &route.points) {
        Ok(legs) => (route.name.clone(), Look::Route, legs.joined()),
        Err(broken) => {
            let name = format!("{} ({})", route.name, broken.error.code());
            (name, Look::BrokenRoute, route.points.clone())
        }
    };
    Mesh {
        name,
        look,
        origin: route.points[0],
        rotation: DQuat::IDENTITY,
        positions: points.iter().map(|point| *point - route.points[0]).collect(),
        indices: (1..points.len() as u32).flat_map(|end| [end - 1, end]).collect(),
    }
}
