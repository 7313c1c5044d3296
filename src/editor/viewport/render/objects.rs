//! Draws the level's objects, one instanced call to a batch.

use std::sync::Arc;

use three_d::core::{
    Context, CoreError, Cull, DepthTest, InstanceBuffer, Program, RenderStates, Vec2, VertexBuffer,
};
use voxwing_authoring::picture::{Batch, Surface};

use super::Colors;
use super::cache::Cache;
use super::pass::{Pass, blended, rgba, shader};
use super::shadows::Shadows;

/// The opacity of faces, then of their outlines.
const SOLID: [f32; 2] = [1.0, 1.0];
const GLASS: [f32; 2] = [0.11, 0.6];
/// The selection, where something else is in front of it.
const BEHIND_WALLS: [f32; 2] = [0.14, 0.75];
const FLIERS_BEHIND_WALLS: [f32; 2] = [0.3, 0.3];

pub(super) struct Objects {
    lit: Program,
    depth_only: Program,
    shadows: Shadows,
    buffers: Buffers,
}

#[derive(Default)]
struct Buffers {
    surfaces: Cache<Surface, SurfaceBuffers>,
    instances: Cache<Batch, [InstanceBuffer<[f32; 4]>; 4]>,
}

struct SurfaceBuffers {
    positions: VertexBuffer<[f32; 3]>,
    normals: VertexBuffer<[f32; 4]>,
}

impl Objects {
    pub fn new(context: &Context) -> Result<Self, CoreError> {
        Ok(Self {
            lit: shader!(context, "object.vert", "object.frag")?,
            depth_only: shader!(context, "shadow.vert", "shadow.frag")?,
            shadows: Shadows::new(context),
            buffers: Buffers::default(),
        })
    }

    /// Faces hidden from the sun's side cast no shadow, so a one-sided roof lets the light in.
    pub fn cast_shadows(&mut self, pass: &Pass) {
        self.shadows.update(pass, &self.depth_only, |pass| {
            for batch in pass.frame.casters.iter().flat_map(|casters| casters.iter()) {
                self.buffers.draw(pass, &self.depth_only, batch, RenderStates::default());
            }
        });
    }

    /// The selection comes last. Until then the depths are those of other objects alone, so its
    /// hidden parts are those that they hide, and not those that it hides itself.
    pub fn draw_solid(&mut self, pass: &Pass) {
        if !pass.frame.x_ray {
            self.draw(pass, false, SOLID, RenderStates::default());
            self.draw(pass, true, BEHIND_WALLS, blended(DepthTest::Greater));
        }
        self.draw(pass, true, SOLID, RenderStates::default());
    }

    /// Glass is so faint that the order of its faces does not show.
    pub fn draw_glass(&mut self, pass: &Pass) {
        if pass.frame.x_ray {
            self.draw(pass, false, GLASS, blended(DepthTest::Less));
        }
    }

    /// They are never dimmed, and have more light than the level, to stand out from it.
    pub fn draw_fliers(&mut self, pass: &Pass) {
        let Some(fliers) = &pass.frame.fliers else { return };
        self.light(pass, false);
        let program = &self.lit;
        for (name, value) in
            [("exposure", 1.15_f32), ("dimming", 0.0), ("mirrored", 0.0), ("capped", 0.0)]
        {
            program.use_uniform(name, value);
        }
        let parts =
            [(FLIERS_BEHIND_WALLS, blended(DepthTest::Greater)), (SOLID, RenderStates::default())];
        for (opacity, states) in parts {
            program.use_uniform("opacity", Vec2::from(opacity));
            self.buffers.draw(pass, program, fliers, states);
        }
    }

    fn light(&self, pass: &Pass, selected: bool) {
        let (frame, program) = (pass.frame, &self.lit);
        pass.prepare(program, true);
        program.use_uniform("eyeHeight", pass.eye.y as f32);
        program.use_uniform("exposure", frame.colors.exposure);
        program.use_uniform("dimming", f32::from(frame.colors.is_dimmed));
        let is_on_dark = frame.colors.is_dimmed || frame.x_ray && frame.colors != Colors::LIGHT;
        program.use_uniform("edgeBrightness", if is_on_dark { 1.5_f32 } else { 0.5 });
        program.use_uniform("haze", rgba(frame.colors.horizon));
        program.use_uniform("edgeStrength", f32::from(frame.edges));
        self.shadows.bind(pass, program);
        program.use_uniform("selection", rgba(frame.colors.selection.alpha(selected.into())));
    }

    fn draw(&mut self, pass: &Pass, selected: bool, opacity: [f32; 2], states: RenderStates) {
        self.light(pass, selected);
        let program = &self.lit;
        program.use_uniform("opacity", Vec2::from(opacity));
        for batch in pass.frame.batches.iter().filter(|batch| batch.look.selected == selected) {
            program.use_uniform("mirrored", f32::from(batch.look.mirrored));
            program.use_uniform("capped", f32::from(is_capped(pass, batch)));
            self.buffers.draw(pass, program, batch, states);
        }
    }

    pub fn forget_unused(&mut self) {
        self.buffers.instances.forget_unused();
        self.buffers.surfaces.forget_unused();
    }
}

/// Where the section opens a solid, its inside is painted flat, which reads as the cut face.
fn is_capped(pass: &Pass, batch: &Batch) -> bool {
    batch.look.solid && pass.frame.visibility.section.enabled
}

impl Buffers {
    fn draw(&mut self, pass: &Pass, program: &Program, batch: &Arc<Batch>, states: RenderStates) {
        let surface = self.surfaces.get(&batch.surface, || SurfaceBuffers {
            positions: VertexBuffer::new_with_data(pass.context, &batch.surface.positions),
            normals: VertexBuffer::new_with_data(pass.context, &batch.surface.normals),
        });
        let upload = |row: &Vec<[f32; 4]>| InstanceBuffer::new_with_data(pass.context, row);
        let rows = self.instances.get(batch, || batch.rows.each_ref().map(upload));

        program.use_uniform("origin", pass.offset_from_eye(batch.origin));
        program.use_vertex_attribute("position", &surface.positions);
        if program.requires_attribute("normalAndEdges") {
            program.use_vertex_attribute("normalAndEdges", &surface.normals);
        }
        for (name, row) in ["row0", "row1", "row2", "paint"].into_iter().zip(rows) {
            if program.requires_attribute(name) {
                program.use_instance_attribute(name, row);
            }
        }
        let shows_backs = pass.frame.visibility.back_faces || is_capped(pass, batch);
        let cull = match (shows_backs, batch.look.mirrored) {
            (true, _) => Cull::None,
            (false, false) => Cull::Back,
            (false, true) => Cull::Front,
        };
        let states = RenderStates { cull, ..states };
        let (vertices, instances) = (surface.positions.count(), rows[0].count());
        program.draw_arrays_instanced(states, pass.viewport, vertices, instances);
    }
}
