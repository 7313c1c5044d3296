//! What all the shaders share while one frame is drawn; `common.glsl` is the other half.

use glam::{DMat3, DVec3};
use three_d::core::{
    Blend, Context, Cull, DepthTest, Mat3, Mat4, Program, RenderStates, Vec3, Vec4, Viewport,
    WriteMask,
};
use voxwing_authoring::picture::Color;

use super::Frame;

/// Builds a program from two files of `assets/shaders`, each with `common.glsl` before it.
macro_rules! shader {
    ($context:expr, $vertex:literal, $fragment:literal) => {
        three_d::core::Program::from_source($context, shader!($vertex), shader!($fragment))
    };
    ($file:literal) => {
        concat!(
            include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/assets/shaders/common.glsl")),
            include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/assets/shaders/", $file)),
        )
    };
}
pub(super) use shader;

pub(super) struct Pass<'a> {
    pub context: &'a Context,
    pub frame: &'a Frame,
    pub viewport: Viewport,
    pub eye: DVec3,
}

impl<'a> Pass<'a> {
    pub fn new(context: &'a Context, frame: &'a Frame, [width, height]: [u32; 2]) -> Self {
        Self {
            context,
            frame,
            viewport: Viewport::new_at_origo(width, height),
            eye: frame.camera.eye(),
        }
    }

    /// Sets those uniforms of `common.glsl` that the program uses.
    pub fn prepare(&self, program: &Program, is_cut_by_section: bool) {
        let camera = &self.frame.camera;
        let matrix = camera.relative_view_projection().as_mat4().to_cols_array_2d();
        program.use_uniform_if_required("viewProjection", Mat4::from(matrix));
        program.use_uniform_if_required("forward", vector(camera.forward()));
        program.use_uniform_if_required("orthographic", f32::from(camera.pose.orthographic));
        program.use_uniform_if_required("pivotDepth", camera.depth_of(camera.pivot()) as f32);
        program.use_uniform_if_required("pivotDistance", camera.pose.distance as f32);
        program.use_uniform_if_required("pixelsPerPoint", self.frame.pixels_per_point);

        let section = &self.frame.visibility.section;
        let plane = if section.enabled && is_cut_by_section {
            section.normal().extend(section.signed_distance(self.eye)).as_vec4().to_array()
        } else {
            [0.0, 0.0, 0.0, -1.0e9]
        };
        program.use_uniform_if_required("section", Vec4::from(plane));
    }

    pub fn offset_from_eye(&self, point: DVec3) -> Vec3 {
        vector(point - self.eye)
    }
}

pub(super) fn blended(depth_test: DepthTest) -> RenderStates {
    RenderStates {
        write_mask: WriteMask::COLOR,
        depth_test,
        blend: Blend::TRANSPARENCY,
        cull: Cull::None,
    }
}

pub(super) fn vector(vector: DVec3) -> Vec3 {
    vector.as_vec3().to_array().into()
}

pub(super) fn matrix(matrix: DMat3) -> Mat3 {
    matrix.as_mat3().to_cols_array_2d().into()
}

pub(super) fn rgba(color: Color) -> Vec4 {
    color.0.map(|channel| f32::from(channel) / 255.0).into()
}
