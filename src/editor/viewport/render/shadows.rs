//! The sun's shadows, which tell how high things are above the ground.
//!
//! One map covers what is round the pivot. It moves and grows in coarse steps, so orbiting, and
//! most panning and zooming, draw no new one.

use std::convert::Infallible;
use std::sync::Arc;

use glam::{DMat3, DVec3};
use three_d::context::{self as gl, HasContext};
use three_d::core::{ClearState, Context, DepthTexture2D, Program, Wrapping};
use voxwing_authoring::picture::{Batches, Camera, Visibility};

use super::pass::{Pass, matrix, vector};

const SIDE: u32 = 2048;
const TOWARD_SUN: DVec3 = DVec3::new(0.58, 0.72, 0.38);
/// A point is looked up this many texels off its surface, so that it does not shade itself.
const STANDOFF: f64 = 2.2;

pub(super) struct Shadows {
    map: DepthTexture2D,
    region: Region,
    /// What else the map was drawn from.
    source: Option<(Arc<Batches>, Visibility)>,
}

#[derive(Clone, Copy, Default, PartialEq)]
struct Region {
    center: DVec3,
    /// Half its side, across the sunlight and along it.
    radius: f64,
    depth: f64,
}

impl Region {
    fn around(camera: &Camera) -> Self {
        let stepped = |length: f64| ((length.max(0.1).log2() * 2.0).ceil() / 2.0).exp2();
        let whole = stepped(camera.scene.size().length() / 2.0);
        let near = stepped(2.0 * camera.pose.distance.max(4.0));
        let (center, radius) =
            if near < whole { (camera.pivot(), near) } else { (camera.scene.center(), whole) };
        let step = radius / 8.0;
        Self { center: (center / step).round() * step, radius, depth: 2.0 * whole }
    }

    /// From metres off the centre to the cube from -1 to 1, whose Z runs away from the sun.
    fn projection(&self) -> DMat3 {
        let sun = TOWARD_SUN.normalize();
        let right = DVec3::Y.cross(sun).normalize();
        let up = sun.cross(right);
        DMat3::from_cols(right / self.radius, up / self.radius, -sun / self.depth).transpose()
    }
}

impl Shadows {
    pub fn new(context: &Context) -> Self {
        let wrap = Wrapping::ClampToEdge;
        let map = DepthTexture2D::new::<f32>(context, SIDE, SIDE, wrap, wrap);
        Self { map, region: Region::default(), source: None }
    }

    /// Has `draw_casters` fill the map with `program`, unless it is still good.
    pub fn update(&mut self, pass: &Pass, program: &Program, draw_casters: impl FnOnce(&Pass)) {
        let (frame, region) = (pass.frame, Region::around(&pass.frame.camera));
        let Some(casters) = &frame.casters else {
            return self.source = None;
        };
        let is_good = |(old, visibility): &(Arc<_>, Visibility)| {
            Arc::ptr_eq(old, casters) && *visibility == frame.visibility
        };
        if self.region == region && self.source.as_ref().is_some_and(is_good) {
            return;
        }
        (self.region, self.source) = (region, Some((Arc::clone(casters), frame.visibility)));
        let pass = Pass { eye: region.center, ..Pass::new(pass.context, frame, [SIDE; 2]) };
        pass.prepare(program, true);
        program.use_uniform("toShadow", matrix(region.projection()));
        let target = self.map.as_depth_target();
        let Ok(_) = target.clear(ClearState::depth(1.0)).write::<Infallible>(|| {
            draw_casters(&pass);
            Ok(())
        });
    }

    /// Sets the uniforms by which `object.vert` and `object.frag` are lit.
    pub fn bind(&self, pass: &Pass, program: &Program) {
        let is_on = self.source.is_some();
        let projection = if is_on { self.region.projection() } else { DMat3::ZERO };
        let texel = 2.0 * self.region.radius / f64::from(SIDE);
        program.use_uniform("towardSun", vector(TOWARD_SUN.normalize()));
        program.use_uniform("shadowStrength", f32::from(is_on));
        program.use_uniform("toShadow", matrix(projection));
        program.use_uniform("shadowCenter", pass.offset_from_eye(self.region.center));
        program.use_uniform("shadowStandoff", (STANDOFF * texel) as f32);
        program.use_depth_texture("shadowMap", &self.map);
        for (name, value) in [
            (gl::TEXTURE_COMPARE_MODE, gl::COMPARE_REF_TO_TEXTURE),
            (gl::TEXTURE_MIN_FILTER, gl::LINEAR),
            (gl::TEXTURE_MAG_FILTER, gl::LINEAR),
        ] {
            #[expect(unsafe_code, reason = "three-d has no filtered depth comparison")]
            // SAFETY: sets a valid parameter of the texture that was just bound.
            unsafe {
                pass.context.tex_parameter_i32(gl::TEXTURE_2D, name, value as i32);
            }
        }
    }
}
