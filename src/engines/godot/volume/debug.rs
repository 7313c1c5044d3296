//! Keeps a volume's debug view up to date.

use godot::prelude::*;
use voxwing_runtime::glam::DQuat;

use super::{DebugDraw, VoxwingVolume3D};
use crate::drawing::{Canvas, Sketch, UNBAKED};
use crate::frame::{Frame, decomposed, point};
use crate::gate::VoxwingGate3D;
use crate::obstacle::{ObstacleKind, VoxwingObstacle3D};
use crate::{engine, resource, scene};

pub struct View {
    /// What changes only with the airspace's revision and the slice's height, which are kept with it.
    still: Canvas,
    still_of: Option<(u64, f64)>,
    moving: Canvas,
    moving_sketch: Sketch,
}

impl VoxwingVolume3D {
    pub(super) fn draw(&mut self) {
        let is_shown = match self.debug_draw {
            DebugDraw::Auto => {
                engine::is_editor() || self.base().get_tree().is_debugging_navigation_hint()
            }
            choice => choice == DebugDraw::Always,
        };
        if !is_shown {
            self.view
                .take()
                .into_iter()
                .flat_map(|view| [view.still, view.moving])
                .for_each(Canvas::free);
            return;
        }
        self.refresh();
        let mut view = self.view.take().unwrap_or_else(|| {
            // Adding a child notifies this node, so it must not be held meanwhile.
            let (node, _released) = (self.node(), self.base_mut());
            let (still, moving) = (Canvas::under(&node), Canvas::under(&node));
            View { still, still_of: None, moving, moving_sketch: Sketch::default() }
        });
        let wanted = (self.airspace.revision, self.debug_slice_height);
        if view.still_of.replace(wanted) != Some(wanted) {
            let navigation = self.airspace.navigation.as_ref();
            view.still.show(
                &navigation.map(|it| Sketch::of(it, self.debug_slice_height)).unwrap_or_default(),
            );
        }
        // The editor redraws only when something changes, and should be left to rest.
        let sketch = self.sketch_of_nodes();
        if sketch != view.moving_sketch {
            view.moving.show(&sketch);
            view.moving_sketch = sketch;
        }
        self.view = Some(view);
    }

    /// The crowd; or in the editor, what will be in it and what is not yet baked.
    fn sketch_of_nodes(&self) -> Sketch {
        let (mut sketch, node, frame) = (Sketch::default(), self.node(), Frame::of(&self.base()));
        if let Some(flight) = &self.flight {
            sketch.crowd(&flight.crowd());
            return sketch;
        }
        let navigation = self.airspace.navigation.as_ref();
        navigation.inspect(|it| sketch.movers(&it.manifest().movers, 0.0));
        for obstacle in scene::group::<VoxwingObstacle3D>(&node, scene::OBSTACLES) {
            if obstacle.bind().kind == ObstacleKind::Ball {
                sketch.ball(frame.local(obstacle.get_global_position()), obstacle.bind().radius);
            }
        }
        let baked = navigation.map(resource::gate_names).unwrap_or_default();
        for gate in scene::group::<VoxwingGate3D>(&node, scene::GATES) {
            let (place, gate) = (decomposed(frame.place_of(gate.upcast_ref())), gate.bind());
            if !baked.contains(&gate.name()) {
                sketch.outline(
                    place.position,
                    point(gate.size) * place.scale,
                    place.rotation,
                    UNBAKED,
                );
            }
        }
        if self.bake_bounds.has_volume() {
            let (center, size) = (point(self.bake_bounds.center()), point(self.bake_bounds.size));
            sketch.outline(center, size, DQuat::IDENTITY, UNBAKED);
        }
        sketch
    }
}
