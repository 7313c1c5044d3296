//! A bake as glTF. Each volume's blocked voxels, for each agent, become one mesh, and each route a line.

use std::collections::HashMap;
use std::path::Path;

use glam::{DQuat, DVec3, UVec3};
use serde_json::json;
use voxwing_runtime::svo::Octree;
use voxwing_runtime::{Navigation, Query, Route, Searcher};

use super::Written;
use super::glb::{Glb, LINES, TRIANGLES};
use crate::FileError;
use crate::analysis::routes::Legs;
use crate::files::limits;
use crate::picture::overlay::skin;

struct Look {
    name: &'static str,
    color: [f32; 3],
    mode: u32,
}

const VOXELS: Look = Look { name: "Blocked voxels", color: [0.84, 0.18, 0.11], mode: TRIANGLES };
const ROUTE: Look = Look { name: "Route", color: [0.07, 0.54, 0.88], mode: LINES };
const BROKEN_ROUTE: Look = Look { name: "Route with no path", color: [0.9, 0.6, 0.0], mode: LINES };

struct Mesh {
    name: String,
    look: Look,
    origin: DVec3,
    rotation: DQuat,
    positions: Vec<DVec3>,
    /// Three for each triangle of voxels, or two for each line of a route.
    indices: Vec<u32>,
}

/// Writes a `.glb` file. It replaces only an earlier export: `keep.svo` is often made from `keep.glb`.
pub fn write_voxels(navigation: &Navigation, path: &Path) -> Result<Written, FileError> {
    let (mut glb, mut written) = (Glb::create(path, "Voxwing voxel export")?, Written::default());
    for octree in navigation.octrees() {
        let room = limits::TRIANGLES.most - written.triangles;
        let mesh = voxel_mesh(octree, &navigation.agents()[octree.agent()].name, room);
        let mesh = mesh.map_err(|error| error.in_file(path))?;
        written.triangles += mesh.indices.len() / 3;
        add(&mut glb, mesh);
    }
    let mut searcher = Searcher::default();
    for route in navigation.manifest().routes.iter().filter(|route| route.points.len() > 1) {
        add(&mut glb, route_line(navigation, route, &mut searcher));
        written.routes += 1;
    }
    Ok(Written { bytes: glb.write()?, ..written })
}

/// glTF has no empty mesh, so one becomes a bare node.
fn add(glb: &mut Glb, Mesh { name, look, origin, rotation, positions, indices }: Mesh) {
    let mut node =
        json!({ "name": name, "translation": origin.to_array(), "rotation": rotation.to_array() });
    if !indices.is_empty() {
        let primitive = glb.primitive(look.mode, &positions, &[], &indices);
        let material = glb.material(look.name, look.color, false);
        node["mesh"] = glb.mesh(&name, primitive, material).into();
    }
    glb.node(None, node);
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
        look: VOXELS,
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
        Ok(legs) => (route.name.clone(), ROUTE, legs.joined()),
        Err(broken) => {
            let name = format!("{} ({})", route.name, broken.error.code());
            (name, BROKEN_ROUTE, route.points.clone())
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
