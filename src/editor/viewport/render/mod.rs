//! Draws a [`Frame`] with OpenGL 3.3. It knows nothing of egui or of windows.
//!
//! The picture is made off screen and kept, so repainting a panel beside an unchanged view costs
//! one copy. Every position reaches the card as an offset from the eye, worked out in `f64`, which
//! is why a level far from the origin does not jitter.

mod backdrop;
mod cache;
mod drawings;
mod frame;
mod headless;
mod objects;
mod pass;
mod shadows;
mod still;

use std::convert::Infallible;
use std::sync::Arc;

use three_d::context::{self as gl, HasContext};
use three_d::core::{
    ClearState, Context, CoreError, DepthTest, Interpolation, Program, RenderStates,
    RenderTargetMultisample, ScissorBox, Texture2D, Viewport, Wrapping, WriteMask, f24,
};
use voxwing_authoring::picture::Depth;

use backdrop::Backdrop;
use drawings::Drawings;
pub use frame::{Colors, Frame};
pub use headless::Headless;
use objects::Objects;
use pass::{Pass, shader};
pub use still::Still;

const SAMPLES: i32 = 4;

pub struct Renderer {
    context: Context,
    objects: Objects,
    backdrop: Backdrop,
    drawings: Drawings,
    copy: Program,
    picture: Option<Picture>,
}

struct Picture {
    samples: RenderTargetMultisample<[u8; 4], f24>,
    resolved: Texture2D,
    /// What `resolved` shows.
    frame: Option<Frame>,
}

impl Renderer {
    /// The context must be current whenever the renderer is used or dropped.
    pub fn new(gl: Arc<gl::Context>) -> Result<Self, String> {
        // A shader's error quotes all of its source; the first and last lines say enough.
        Self::start(gl).map_err(|error| {
            let text = error.to_string();
            let mut lines = text.lines().filter(|line| !line.trim().is_empty());
            [lines.next(), lines.next_back()].into_iter().flatten().collect::<Vec<_>>().join("\n")
        })
    }

    fn start(gl: Arc<gl::Context>) -> Result<Self, CoreError> {
        let context = Context::from_gl_context(gl)?;
        Ok(Self {
            objects: Objects::new(&context)?,
            backdrop: Backdrop::new(&context)?,
            drawings: Drawings::new(&context)?,
            copy: shader!(&context, "screen.vert", "copy.frag")?,
            picture: None,
            context,
        })
    }

    /// Brings the picture up to date with `frame`, at a width and height in pixels.
    pub fn render(&mut self, frame: &Frame, size: [u32; 2]) {
        self.picture
            .take_if(|picture| [picture.resolved.width(), picture.resolved.height()] != size);
        let picture = self.picture.get_or_insert_with(|| Picture::new(&self.context, size));
        if picture.frame.as_ref().is_some_and(|shown| shown.looks_like(frame)) {
            return;
        }
        picture.frame = Some(frame.clone());

        let pass = Pass::new(&self.context, frame, size);
        self.objects.cast_shadows(&pass);
        let target = picture.samples.clear(ClearState::color_and_depth(0.0, 0.0, 0.0, 1.0, 1.0));
        let Ok(_) = target.write::<Infallible>(|| {
            // Voxels cover the objects that they wrap, whose dearer pixels are then never shaded.
            self.drawings.draw_opaque(&pass, Depth::Tested);
            self.objects.draw_solid(&pass);
            self.backdrop.draw(&pass);
            self.objects.draw_fliers(&pass);
            self.objects.draw_glass(&pass);
            self.drawings.draw_blended(&pass, Depth::Tested);
            self.drawings.draw_hidden_parts(&pass);
            self.drawings.draw_opaque(&pass, Depth::XRay);
            self.drawings.draw_blended(&pass, Depth::XRay);
            Ok(())
        });
        if frame.drawings.iter().any(|(_, style)| style.depth == Depth::OnTop) {
            let Ok(_) = target.clear(ClearState::depth(1.0)).write::<Infallible>(|| {
                self.drawings.draw_opaque(&pass, Depth::OnTop);
                self.drawings.draw_blended(&pass, Depth::OnTop);
                Ok(())
            });
        }
        target.resolve_color_to(&picture.resolved.as_color_target(None));
        self.objects.forget_unused();
        self.drawings.forget_unused();
    }

    /// Copies the picture to the window, with its lower left corner at a pixel.
    pub fn present(&self, [x, y]: [i32; 2]) {
        let Some(Picture { resolved, .. }) = &self.picture else {
            return;
        };
        let area = Viewport { x, y, width: resolved.width(), height: resolved.height() };
        let states = RenderStates {
            write_mask: WriteMask::COLOR,
            depth_test: DepthTest::Always,
            ..RenderStates::default()
        };
        self.context.set_scissor(ScissorBox::from(area));
        self.copy.use_texture("picture", resolved);
        self.backdrop.cover(&self.copy, states, area);
    }

    /// The picture's pixels in sRGB, row by row from the top.
    pub fn pixels(&self) -> Vec<[u8; 4]> {
        self.picture
            .as_ref()
            .map_or_else(Vec::new, |picture| picture.resolved.as_color_target(None).read())
    }
}

impl Picture {
    fn new(context: &Context, [width, height]: [u32; 2]) -> Self {
        #[expect(unsafe_code, reason = "three-d does not wrap this query")]
        // SAFETY: reads one integer from the current context.
        let samples = unsafe { context.get_parameter_i32(gl::MAX_SAMPLES) };
        let samples = if samples >= SAMPLES { SAMPLES } else { 0 };
        let (filter, wrap) = (Interpolation::Nearest, Wrapping::ClampToEdge);
        Self {
            samples: RenderTargetMultisample::new(context, width, height, samples as u32),
            resolved: Texture2D::new_empty::<[u8; 4]>(
                context, width, height, filter, filter, None, wrap, wrap,
            ),
            frame: None,
        }
    }
}
