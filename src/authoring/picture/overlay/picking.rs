//! What a click on the overlays means.

use glam::{DVec3, UVec3};
use voxwing_runtime::Navigation;
use voxwing_runtime::geometry::{Aabb, Ray};
use voxwing_runtime::svo::{Grid, Octree};

use super::{NodeAddress, Switches};
use crate::picture::Section;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct VoxelHit {
    pub point: DVec3,
    /// Of the face by which the ray went in.
    pub normal: DVec3,
}

/// Where a ray of unit length first enters a blocked voxel of one agent that the section shows.
pub fn first_blocked_voxel(
    navigation: &Navigation,
    agent: usize,
    ray: &Ray,
    section: &Section,
) -> Option<VoxelHit> {
    let octrees = navigation.octrees().iter().filter(|octree| octree.agent() == agent);
    let hits = octrees.filter_map(|octree| march(octree, ray, section));
    hits.min_by(|a, b| a.point.distance(ray.origin).total_cmp(&b.point.distance(ray.origin)))
}

/// Steps from voxel to voxel, which for one ray a click is quick enough at any size.
fn march(octree: &Octree, ray: &Ray, section: &Section) -> Option<VoxelHit> {
    let grid = octree.grid();
    let local = to_local(grid, ray);
    let mut distance = local.enters(&Aabb::new(DVec3::ZERO, grid.extent()), f64::INFINITY)?;
    let last = (grid.dimensions() - 1).as_dvec3();
    let mut voxel = local.at(distance).floor().clamp(DVec3::ZERO, last);
    let (step, mut axis) = (local.direction.signum(), local.direction.abs().max_position());
    while voxel.cmpge(DVec3::ZERO).all() && voxel.cmple(last).all() {
        let point = grid.to_world(local.at(distance));
        if octree.is_blocked(voxel.as_uvec3()) && !section.hides(point) {
            return Some(VoxelHit {
                point,
                normal: grid.rotation() * DVec3::AXES[axis] * -step[axis],
            });
        }
        let exits = (voxel + step.max(DVec3::ZERO) - local.origin) / local.direction;
        let exits = DVec3::select(local.direction.cmpeq(DVec3::ZERO), DVec3::INFINITY, exits);
        (axis, distance) = (exits.min_position(), exits.min_element());
        voxel[axis] += step[axis];
    }
    None
}

/// The node that a click along `ray` is meant for: on the slice, or else at the first thing seen.
/// `surface` is where the ray meets an object.
pub fn pick_node(
    navigation: &Navigation,
    switches: &Switches,
    ray: &Ray,
    section: &Section,
    surface: Option<DVec3>,
) -> Option<NodeAddress> {
    let voxel =
        || first_blocked_voxel(navigation, switches.agent, ray, section).map(|hit| hit.point);
    let solid = if switches.blocked { voxel().or(surface) } else { surface.or_else(voxel) };

    let octrees = navigation
        .octrees()
        .iter()
        .enumerate()
        .filter(|(_, octree)| octree.agent() == switches.agent);
    let candidates = octrees.flat_map(|(index, octree)| {
        let (grid, local) = (octree.grid(), to_local(octree.grid(), ray));
        let (axis, position) = switches.slice.in_grid(grid);
        let to_slice = (position - local.origin[axis]) / local.direction[axis];
        let on_slice = voxel_at(grid, &local, to_slice).filter(|&voxel| {
            switches.slice.enabled
                && !octree.is_blocked(voxel)
                && !section.hides(grid.to_world(local.at(to_slice)))
        });
        let to_solid =
            solid.map_or(f64::NAN, |point| point.distance(ray.origin) / grid.voxel_size());
        // A hair past the face is in the blocked voxel; a floor on the volume's face has only before.
        let on_solid =
            voxel_at(grid, &local, to_solid + 1e-3).or(voxel_at(grid, &local, to_solid - 1e-3));
        let on_solid = on_solid.map(|voxel| skin_before(octree, &local, to_solid).unwrap_or(voxel));
        [(to_slice, on_slice), (to_solid, on_solid)].into_iter().filter_map(
            move |(distance, voxel)| {
                Some((
                    distance * grid.voxel_size(),
                    NodeAddress { octree: index, voxel: voxel?, layer: 0 },
                ))
            },
        )
    });
    candidates.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, address)| address)
}

/// An agent's radius buries a surface in blocked voxels. This is the outermost of them on the way
/// back along a ray from `distance`, where the leaves are.
fn skin_before(octree: &Octree, local: &Ray, distance: f64) -> Option<UVec3> {
    let back = (0..).map(|steps| distance - 1e-3 - 0.5 * f64::from(steps));
    let voxels = back.map_while(|distance| voxel_at(octree.grid(), local, distance));
    voxels.take_while(|&voxel| octree.is_blocked(voxel)).last()
}

/// A point in the voxel that a click is meant for. Unlike a node, that may be a blocked one on the
/// slice.
pub fn pick_voxel(
    navigation: &Navigation,
    switches: &Switches,
    ray: &Ray,
    section: &Section,
    surface: Option<DVec3>,
) -> Option<DVec3> {
    let center =
        |grid: &Grid, voxel: UVec3| grid.to_world((voxel.as_dvec3() + 0.5).min(grid.extent()));
    let seen = pick_node(navigation, switches, ray, section, surface)
        .map(|node| center(navigation.octrees()[node.octree].grid(), node.voxel));
    let grids = navigation.octrees().iter().map(|octree| octree.grid());
    let on_slice = grids.filter(|_| switches.slice.enabled).filter_map(|grid| {
        let (local, (axis, position)) = (to_local(grid, ray), switches.slice.in_grid(grid));
        let voxel =
            voxel_at(grid, &local, (position - local.origin[axis]) / local.direction[axis])?;
        Some(center(grid, voxel)).filter(|&point| !section.hides(point))
    });
    on_slice.chain(seen).min_by(|a, b| a.distance(ray.origin).total_cmp(&b.distance(ray.origin)))
}

fn to_local(grid: &Grid, ray: &Ray) -> Ray {
    Ray { origin: grid.to_local(ray.origin), direction: grid.rotation().inverse() * ray.direction }
}

fn voxel_at(grid: &Grid, local: &Ray, distance: f64) -> Option<UVec3> {
    let point = local.at(distance);
    (distance >= 0.0 && point.cmpge(DVec3::ZERO).all() && point.cmplt(grid.extent()).all())
        .then(|| point.as_uvec3())
}
