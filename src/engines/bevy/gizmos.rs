//! Draws the airspace with Bevy's gizmos.

use bevy::color::palettes::tailwind::{
    AMBER_400, GREEN_400, RED_400, SKY_400, SLATE_400, VIOLET_400,
};
use bevy::prelude::*;
use voxwing_runtime::glam::{DQuat, DVec3, IVec3};
use voxwing_runtime::svo::Octree;
use voxwing_runtime::{Effect, geometry};

use crate::airspace::Airspace;
use crate::convert::{to_bevy, to_runtime, transform_to_bevy};
use crate::paths::FlightPath;

/// Draws what [`VoxwingGizmos`] asks for. Add it after Bevy's own plug-ins.
pub struct VoxwingGizmoPlugin;

impl Plugin for VoxwingGizmoPlugin {
    fn build(&self, app: &mut App) {
        let systems = (draw_boxes, draw_paths, draw_voxels).run_if(resource_exists::<Airspace>);
        app.init_gizmo_group::<VoxwingGizmos>()
            .register_type::<ShowVoxels>()
            .add_systems(PostUpdate, systems.after(TransformSystems::Propagate));
    }
}

/// What is drawn. Change it in Bevy's `GizmoConfigStore`.
#[derive(GizmoConfigGroup, Reflect, Clone, Debug)]
pub struct VoxwingGizmos {
    /// Volumes in grey, and movers in violet.
    pub volumes: bool,
    /// Red where shut, green for an open gate, and amber for a cost.
    pub zones: bool,
    /// Each [`FlightPath`], and each flier's way: in blue, or amber while it is held up.
    pub paths: bool,
}

impl Default for VoxwingGizmos {
    fn default() -> Self {
        Self { volumes: true, zones: true, paths: true }
    }
}

/// Draws the blocked voxels near this entity that face free ones, to see that a bake lines up.
#[derive(Component, Reflect, Clone, Copy, Debug, Default)]
#[reflect(Component, Default)]
#[require(Transform)]
pub struct ShowVoxels {
    /// An index into the navigation's agents.
    pub agent: usize,
}

/// How near, in voxels.
const REACH: i32 = 10;

fn cube(position: DVec3, rotation: DQuat, scale: DVec3) -> Transform {
    transform_to_bevy(geometry::Transform { position, rotation, scale })
}

fn draw_boxes(airspace: Res<Airspace>, mut gizmos: Gizmos<VoxwingGizmos>) {
    let (navigation, crowd) = (airspace.navigation(), airspace.crowd());
    if gizmos.config_ext.volumes {
        for volume in navigation.volumes() {
            gizmos.cube(cube(volume.center, volume.rotation, volume.size), SLATE_400);
        }
        for mover in crowd.movers() {
            gizmos.cube(transform_to_bevy(mover.box_at(crowd.time())), VIOLET_400);
        }
    }
    if gizmos.config_ext.zones {
        for zone in navigation.zones() {
            let color = match zone.effect {
                Effect::Gate { open: true } => GREEN_400,
                Effect::Cost(_) => AMBER_400,
                _ => RED_400,
            };
            gizmos.cube(cube(zone.center, zone.rotation, zone.size), color);
        }
    }
}

fn draw_paths(
    airspace: Res<Airspace>,
    paths: Query<&FlightPath>,
    mut gizmos: Gizmos<VoxwingGizmos>,
) {
    if !gizmos.config_ext.paths {
        return;
    }
    for points in paths.iter().filter_map(|path| path.0.as_ref().ok()) {
        gizmos.linestrip(points.iter().copied(), SKY_400);
    }
    for (_, flier) in airspace.crowd().fliers().filter(|(_, it)| !it.corridor().is_empty()) {
        let way = [flier.position()].into_iter().chain(flier.corridor().iter().copied());
        gizmos.linestrip(way.map(to_bevy), if flier.is_held_up() { AMBER_400 } else { SKY_400 });
    }
}

fn draw_voxels(
    airspace: Res<Airspace>,
    viewers: Query<(&ShowVoxels, &GlobalTransform)>,
    mut gizmos: Gizmos<VoxwingGizmos>,
) {
    for (show, transform) in &viewers {
        let octrees = airspace.navigation().octrees().iter();
        for octree in octrees.filter(|octree| octree.agent() == show.agent) {
            let grid = octree.grid();
            let size = DVec3::splat(grid.voxel_size());
            for voxel in skin_near(octree, to_runtime(transform.translation())) {
                let center = grid.to_world(voxel.as_dvec3() + 0.5);
                gizmos.cube(cube(center, grid.rotation(), size), RED_400.with_alpha(0.3));
            }
        }
    }
}

fn skin_near(octree: &Octree, point: DVec3) -> impl Iterator<Item = IVec3> {
    let middle = octree.grid().to_local(point).floor().as_ivec3();
    let low = middle.saturating_sub(IVec3::splat(REACH)).max(IVec3::ZERO);
    let high =
        middle.saturating_add(IVec3::splat(REACH)).min(octree.grid().dimensions().as_ivec3());
    // A negative coordinate wraps to one far outside the volume, which counts as blocked.
    let is_free = |voxel: IVec3| !octree.is_blocked(voxel.as_uvec3());
    (low.z..high.z)
        .flat_map(move |z| (low.y..high.y).map(move |y| (y, z)))
        .flat_map(move |(y, z)| (low.x..high.x).map(move |x| IVec3::new(x, y, z)))
        .filter(move |&voxel| !is_free(voxel))
        .filter(move |&voxel| {
            IVec3::AXES.iter().any(|&it| is_free(voxel + it) || is_free(voxel - it))
        })
}
