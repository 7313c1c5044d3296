//! The debug view: a slice through the free space, the boxes of volumes and zones, and what moves.

use std::f64::consts::TAU;

use godot::classes::ArrayMesh;
use godot::classes::mesh::{ArrayType, PrimitiveType};
use godot::classes::node::InternalMode;
use godot::prelude::*;
use voxwing_runtime::crowd::{Crowd, Mover};
use voxwing_runtime::geometry::Transform;
use voxwing_runtime::glam::{DAffine3, DQuat, DVec3};
use voxwing_runtime::{Effect, Navigation};

use crate::engine::create;
use crate::frame::vector;

/// That of Godot's own navigation.
const FREE: Color = Color::from_rgba(0.5, 1.0, 1.0, 0.3);
const CELL: Color = Color::from_rgba(0.5, 1.0, 1.0, 0.6);
const VOLUME: Color = Color::from_rgb(0.4, 0.6, 1.0);
const OPEN: Color = Color::from_rgb(0.3, 0.9, 0.4);
const SHUT: Color = Color::from_rgb(1.0, 0.25, 0.25);
const COSTLY: Color = Color::from_rgb(0.8, 0.5, 1.0);
const MOVING: Color = Color::from_rgb(1.0, 0.6, 0.1);
pub const UNBAKED: Color = Color::from_rgb(0.85, 0.85, 0.85);
const PATH: Color = Color::from_rgba(1.0, 0.95, 0.3, 0.7);

/// Coloured lines and triangles in a volume's space.
#[derive(Default, PartialEq)]
pub struct Sketch {
    lines: Vec<(DVec3, Color)>,
    triangles: Vec<(DVec3, Color)>,
}

impl Sketch {
    /// The first agent's free space at a height, from 0 at a volume's floor to 1 at its top.
    pub fn of(navigation: &Navigation, height: f64) -> Self {
        let mut sketch = Self::default();
        for octree in navigation.octrees().iter().filter(|octree| octree.agent() == 0) {
            let (grid, mut slice) = (octree.grid(), octree.grid().bounds());
            sketch.outline(grid.center(), grid.size(), grid.rotation(), VOLUME);
            slice.min.y = ((height * f64::from(slice.max.y)) as u32).min(slice.max.y - 1);
            slice.max.y = slice.min.y + 1;
            for cell in navigation.cells(octree, &slice).iter().filter(|it| it.island.is_some()) {
                let bounds = grid.clip(&cell.voxels);
                let (min, max, y) = (bounds.min, bounds.max, bounds.center().y);
                let corners = [(min.x, min.z), (max.x, min.z), (max.x, max.z), (min.x, max.z)];
                let [a, b, c, d] = corners.map(|(x, z)| grid.to_world(DVec3::new(x, y, z)));
                sketch.triangles.extend([a, b, c, a, c, d].map(|corner| (corner, FREE)));
                sketch.polyline([a, b, c, d, a], CELL);
            }
        }
        for zone in navigation.zones() {
            let color = match zone.effect {
                Effect::Gate { open: true } => OPEN,
                Effect::Cost(_) => COSTLY,
                _ => SHUT,
            };
            sketch.outline(zone.center, zone.size, zone.rotation, color);
        }
        sketch
    }

    pub fn crowd(&mut self, crowd: &Crowd) {
        self.movers(crowd.movers(), crowd.time());
        for (_, flier) in crowd.fliers() {
            let way = std::iter::once(flier.position()).chain(flier.corridor().iter().copied());
            self.polyline(way, PATH);
            if flier.agent().is_none() {
                self.ball(flier.position(), flier.radius());
            }
        }
    }

    pub fn movers(&mut self, movers: &[Mover], time: f64) {
        for Transform { position, rotation, scale } in movers.iter().map(|it| it.box_at(time)) {
            self.outline(position, scale, rotation, MOVING);
        }
    }

    pub fn ball(&mut self, center: DVec3, radius: f64) {
        for axis in 0..3 {
            let (across, along) = (DVec3::AXES[axis], DVec3::AXES[(axis + 1) % 3]);
            let turns = (0..=24).map(|step| (TAU * f64::from(step) / 24.0).sin_cos());
            self.polyline(
                turns.map(|(sine, cosine)| center + (across * sine + along * cosine) * radius),
                MOVING,
            );
        }
    }

    pub fn outline(&mut self, center: DVec3, size: DVec3, rotation: DQuat, color: Color) {
        let place = DAffine3::from_scale_rotation_translation(size, rotation, center);
        // A corner's bits are its sides, so an edge joins corners that differ in one bit.
        let corner = |bits: u8| {
            place.transform_point3(DVec3::from(
                [1, 2, 4].map(|bit| f64::from(bits & bit != 0) - 0.5),
            ))
        };
        for (bits, bit) in (0..8).flat_map(|bits| [1, 2, 4].map(|bit| (bits, bit))) {
            if bits & bit == 0 {
                self.polyline([corner(bits), corner(bits | bit)], color);
            }
        }
    }

    fn polyline(&mut self, points: impl IntoIterator<Item = DVec3>, color: Color) {
        let mut last = None;
        for point in points {
            if let Some(last) = last.replace(point) {
                self.lines.extend([(last, color), (point, color)]);
            }
        }
    }
}

/// A mesh under a volume that shows one sketch at a time. It is never saved with the scene.
pub struct Canvas {
    node: Gd<Node3D>,
    mesh: Gd<ArrayMesh>,
}

impl Canvas {
    pub fn under(volume: &Gd<Node3D>) -> Self {
        const ALPHA: i32 = 1;
        const UNSHADED: i32 = 0;
        const BOTH_SIDES: i32 = 2;
        let mut material = create::<Resource>("StandardMaterial3D");
        material.set("transparency", &ALPHA.to_variant());
        material.set("shading_mode", &UNSHADED.to_variant());
        material.set("cull_mode", &BOTH_SIDES.to_variant());
        for flag in ["vertex_color_use_as_albedo", "vertex_color_is_srgb", "disable_fog"] {
            material.set(flag, &true.to_variant());
        }
        let (mut node, mesh) = (create::<Node3D>("MeshInstance3D"), ArrayMesh::new_gd());
        node.set("mesh", &mesh.to_variant());
        node.set("material_override", &material.to_variant());
        node.set("cast_shadow", &0.to_variant());
        volume.clone().add_child_ex(&node).internal(InternalMode::BACK).done();
        Self { node, mesh }
    }

    pub fn show(&mut self, sketch: &Sketch) {
        self.mesh.clear_surfaces();
        let surfaces =
            [(PrimitiveType::LINES, &sketch.lines), (PrimitiveType::TRIANGLES, &sketch.triangles)];
        for (kind, vertices) in surfaces.into_iter().filter(|(_, vertices)| !vertices.is_empty()) {
            let places =
                PackedVector3Array::from_iter(vertices.iter().map(|(place, _)| vector(*place)));
            let colors = PackedColorArray::from_iter(vertices.iter().map(|(_, color)| *color));
            let mut arrays =
                VarArray::from_iter(vec![Variant::nil(); ArrayType::MAX.ord() as usize]);
            arrays.set(ArrayType::VERTEX.ord() as usize, &places.to_variant());
            arrays.set(ArrayType::COLOR.ord() as usize, &colors.to_variant());
            self.mesh.add_surface_from_arrays(kind, &arrays);
        }
    }

    pub fn free(mut self) {
        if self.node.is_instance_valid() {
            self.node.queue_free();
        }
    }
}
