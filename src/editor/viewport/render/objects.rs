//! Draws the level's objects, one instanced call to a batch.

use std::sync::Arc;

use three_d::core::{
    Context, CoreError, Cull, InstanceBuffer, Program, RenderStates, VertexBuffer,
};
use voxwing_authoring::view::{Batch, Surface};

use super::cache::Cache;
use super::pass::{Pass, rgba, shader};

struct SurfaceBuffers {
    positions: VertexBuffer<[f32; 3]>,
    normals: VertexBuffer<[f32; 4]>,
}

pub(super) struct Objects {
    program: Program,
    surfaces: Cache<Surface, SurfaceBuffers>,
    instances: Cache<Batch, [InstanceBuffer<[f32; 4]>; 4]>,
}

impl Objects {
    pub fn new(context: &Context) -> Result<Self, CoreError> {
        let program = shader!(context, "object.vert", "object.frag")?;
        Ok(Self { program, surfaces: Cache::default(), instances: Cache::default() })
    }

    pub fn draw(&mut self, pass: &Pass) {
        let frame = pass.frame;
        pass.prepare(&self.program, true);
        self.program.use_uniform("exposure", frame.colors.exposure);
        self.program.use_uniform("haze", rgba(frame.colors.horizon));
        self.program.use_uniform("edgeStrength", f32::from(frame.edges));
        for batch in frame.batches.iter() {
            self.draw_batch(pass, batch);
        }
    }

    fn draw_batch(&mut self, pass: &Pass, batch: &Arc<Batch>) {
        let Self { program, surfaces, instances } = self;
        let surface = surfaces.get(&batch.surface, || SurfaceBuffers {
            positions: VertexBuffer::new_with_data(pass.context, &batch.surface.positions),
            normals: VertexBuffer::new_with_data(pass.context, &batch.surface.normals),
        });
        let upload = |row: &Vec<[f32; 4]>| InstanceBuffer::new_with_data(pass.context, row);
        let rows = instances.get(batch, || batch.rows.each_ref().map(upload));

        let (look, visibility) = (batch.look, pass.frame.visibility);
        // Where the section opens a solid, its inside is painted flat, which reads as the cut face.
        let is_capped = look.solid && visibility.section.enabled;
        let cull = match (visibility.back_faces || is_capped, look.mirrored) {
            (true, _) => Cull::None,
            (false, false) => Cull::Back,
            (false, true) => Cull::Front,
        };
        program.use_uniform("origin", pass.offset_from_eye(batch.origin));
        program.use_uniform(
            "selection",
            rgba(pass.frame.colors.selection.alpha(look.selected.into())),
        );
        program.use_uniform("mirrored", f32::from(look.mirrored));
        program.use_uniform("capped", f32::from(is_capped));
        program.use_vertex_attribute("position", &surface.positions);
        program.use_vertex_attribute("normalAndEdges", &surface.normals);
        for (name, row) in ["row0", "row1", "row2", "paint"].into_iter().zip(rows) {
            program.use_instance_attribute(name, row);
        }
        let states = RenderStates { cull, ..RenderStates::default() };
        program.draw_arrays_instanced(
            states,
            pass.viewport,
            surface.positions.count(),
            rows[0].count(),
        );
    }

    pub fn forget_unused(&mut self) {
        self.instances.forget_unused();
        self.surfaces.forget_unused();
    }
}
