//! Draws the lines and triangles of overlays.

use std::sync::Arc;

use three_d::context::{self as gl, HasContext};
use three_d::core::{
    Context, CoreError, Cull, DepthTest, Program, RenderStates, Vec2, VertexBuffer,
};
use voxwing_authoring::picture::{Depth, Drawing, Style, Vertices};

use super::cache::Cache;
use super::pass::{Pass, blended, matrix, shader};

/// How strongly the hidden parts of an X-ray drawing show.
const HIDDEN_OPACITY: f32 = 0.42;
/// And its parts beyond the section plane, so that a route over a floor plan can still be followed.
const CUT_AWAY_OPACITY: f32 = 0.55;
/// The share of their distance by which overlays are drawn nearer, to win against the surfaces on
/// which they lie.
const TRIANGLE_LIFT: f32 = 0.0006;
/// The inside of one block of voxels must win against the outside of the next.
const INSIDE_LIFT: f32 = 0.0007;
const LINE_LIFT: f32 = 0.002;

#[derive(Clone, Copy, PartialEq)]
enum Part {
    Opaque,
    /// Opaque too, and ruled into voxels.
    Cells,
    Translucent,
    ThinLines,
    /// OpenGL promises no line wider than a pixel, so each of these becomes two triangles.
    WideLines,
}

struct Buffers {
    positions: VertexBuffer<[f32; 3]>,
    colors: VertexBuffer<[u8; 4]>,
    /// For wide lines: the other end, then which side of the line the vertex is on.
    others: Option<VertexBuffer<[f32; 4]>>,
}

pub(super) struct Drawings {
    plain: Program,
    wide: Program,
    cells: Program,
    /// One for each `Part`.
    caches: [Cache<Drawing, Buffers>; 5],
}

impl Drawings {
    pub fn new(context: &Context) -> Result<Self, CoreError> {
        Ok(Self {
            plain: shader!(context, "overlay.vert", "overlay.frag")?,
            wide: shader!(context, "wide_line.vert", "overlay.frag")?,
            cells: shader!(context, "cells.vert", "cells.frag")?,
            caches: Default::default(),
        })
    }

    pub fn draw_opaque(&mut self, pass: &Pass, depth: Depth) {
        let states = RenderStates { depth_test: DepthTest::LessOrEqual, ..RenderStates::default() };
        self.draw_parts(pass, depth, &[Part::Opaque, Part::Cells], states, 1.0);
        if pass.frame.visibility.section.enabled {
            // Where the section opens the voxels, their insides are painted flat as the cut face.
            self.draw_parts(
                pass,
                depth,
                &[Part::Cells],
                RenderStates { cull: Cull::Front, ..states },
                1.0,
            );
        }
    }

    pub fn draw_blended(&mut self, pass: &Pass, depth: Depth) {
        let parts = [Part::Translucent, Part::ThinLines, Part::WideLines];
        self.draw_parts(pass, depth, &parts, blended(DepthTest::LessOrEqual), 1.0);
    }

    /// The faint parts of X-ray drawings, which lie behind something.
    pub fn draw_hidden_parts(&mut self, pass: &Pass) {
        let parts = [Part::Opaque, Part::Translucent, Part::ThinLines, Part::WideLines];
        self.draw_parts(pass, Depth::XRay, &parts, blended(DepthTest::Greater), HIDDEN_OPACITY);
    }

    pub fn forget_unused(&mut self) {
        self.caches.iter_mut().for_each(Cache::forget_unused);
    }

    fn draw_parts(
        &mut self,
        pass: &Pass,
        depth: Depth,
        parts: &[Part],
        states: RenderStates,
        opacity: f32,
    ) {
        for &part in parts {
            let program = match part {
                Part::WideLines => &self.wide,
                Part::Cells => &self.cells,
                _ => &self.plain,
            };
            let is_line = matches!(part, Part::ThinLines | Part::WideLines);
            pass.prepare(program, true);
            let beyond = if depth == Depth::XRay { CUT_AWAY_OPACITY } else { 0.0 };
            program.use_uniform_if_required("beyondSection", beyond);
            let is_inside = states.cull == Cull::Front;
            let lift = if is_inside { INSIDE_LIFT } else { TRIANGLE_LIFT };
            program.use_uniform("lift", if is_line { LINE_LIFT } else { lift });
            for (drawing, style) in &pass.frame.drawings {
                if style.depth == depth && part.is_in(drawing, style) {
                    let buffers = self.caches[part as usize]
                        .get(drawing, || part.upload(pass.context, drawing));
                    let hides_backs = style.one_sided && !is_line && !is_inside;
                    let cull = if hides_backs { Cull::Back } else { states.cull };
                    program.use_uniform("opacity", opacity * style.opacity);
                    program.use_uniform_if_required("faded", f32::from(style.faded && is_line));
                    bind(pass, program, buffers, drawing, style);
                    draw(
                        pass,
                        program,
                        part,
                        buffers.positions.count(),
                        RenderStates { cull, ..states },
                    );
                }
            }
        }
    }
}

fn bind(pass: &Pass, program: &Program, buffers: &Buffers, drawing: &Arc<Drawing>, style: &Style) {
    program.use_uniform("origin", pass.offset_from_eye(drawing.origin()));
    program.use_vertex_attribute("position", &buffers.positions);
    program.use_vertex_attribute("color", &buffers.colors);
    if let Some(to_cells) = drawing.to_cells() {
        program.use_uniform_if_required("toCells", matrix(to_cells));
    }
    if let Some(others) = &buffers.others {
        program.use_vertex_attribute("otherEndAndSide", others);
        program.use_uniform("lineWidth", style.line_width);
        program.use_uniform(
            "pictureSize",
            Vec2::new(pass.viewport.width as f32, pass.viewport.height as f32),
        );
    }
}

fn draw(pass: &Pass, program: &Program, part: Part, vertex_count: u32, states: RenderStates) {
    if part != Part::ThinLines {
        return program.draw_arrays(states, pass.viewport, vertex_count);
    }
    #[expect(unsafe_code, reason = "three-d draws only triangles")]
    // SAFETY: every attribute of the program is bound to a buffer of `vertex_count` vertices.
    let lines = || unsafe { pass.context.draw_arrays(gl::LINES, 0, vertex_count as i32) };
    program.draw_with(states, pass.viewport, lines);
}

impl Part {
    fn vertices(self, drawing: &Drawing) -> &Vertices {
        match self {
            Self::Opaque | Self::Cells => drawing.opaque_vertices(),
            Self::Translucent => drawing.translucent_vertices(),
            Self::ThinLines | Self::WideLines => drawing.line_vertices(),
        }
    }

    fn is_in(self, drawing: &Drawing, style: &Style) -> bool {
        let unused = [
            if style.line_width > 1.0 { Self::ThinLines } else { Self::WideLines },
            if drawing.to_cells().is_some() { Self::Opaque } else { Self::Cells },
        ];
        !unused.contains(&self) && !self.vertices(drawing).positions.is_empty()
    }

    fn upload(self, context: &Context, drawing: &Drawing) -> Buffers {
        let upload = |vertices: &Vertices, others| Buffers {
            positions: VertexBuffer::new_with_data(context, &vertices.positions),
            colors: VertexBuffer::new_with_data(context, &vertices.colors),
            others,
        };
        if self == Self::WideLines {
            let (ribbons, others) = widen(self.vertices(drawing));
            upload(&ribbons, Some(VertexBuffer::new_with_data(context, &others)))
        } else {
            upload(self.vertices(drawing), None)
        }
    }
}

fn widen(lines: &Vertices) -> (Vertices, Vec<[f32; 4]>) {
    // Sides are told looking toward the other end, so they swap from one end to the other.
    const CORNERS: [(usize, f32); 6] =
        [(0, 1.0), (0, -1.0), (1, 1.0), (0, 1.0), (1, 1.0), (1, -1.0)];
    let (mut ribbons, mut others) = (Vertices::default(), Vec::new());
    for first in (0..lines.positions.len()).step_by(2) {
        for (end, side) in CORNERS {
            let [x, y, z] = lines.positions[first + 1 - end];
            ribbons.positions.push(lines.positions[first + end]);
            ribbons.colors.push(lines.colors[first + end]);
            others.push([x, y, z, side]);
        }
    }
    (ribbons, others)
}
