//! Draws frames with no window and no display, through EGL, and encodes them as PNG.
#![expect(unsafe_code, reason = "EGL and OpenGL are C libraries")]

use std::sync::Arc;

use anyhow::{Context as _, Result, anyhow, ensure};
use khronos_egl as egl;
use three_d::context::{self as gl, HasContext};

use super::{Frame, Renderer};

type Egl = egl::DynamicInstance<egl::EGL1_5>;

/// `EGL_PLATFORM_SURFACELESS_MESA`: a display that needs no window system.
const SURFACELESS: egl::Enum = 0x31DD;

/// An OpenGL context that is current on the thread that made it, and a renderer in it.
pub struct Headless {
    // Fields are dropped in order, and the renderer needs the context.
    renderer: Renderer,
    gl: Arc<gl::Context>,
    _context: Context,
}

struct Context {
    egl: Egl,
    display: egl::Display,
}

impl Headless {
    pub fn new() -> Result<Self> {
        let context = Context::new().map_err(|cause| {
            anyhow!(
                "OpenGL cannot be started without a window: {cause:#}\nThis needs Mesa's EGL.\n  \
                 Debian, Ubuntu: sudo apt install libegl1 libgl1-mesa-dri\n  \
                 Fedora: sudo dnf install mesa-libEGL mesa-dri-drivers"
            )
        })?;
        let address = |name: &str| {
            context.egl.get_proc_address(name).map_or(std::ptr::null(), |it| it as *const _)
        };
        // SAFETY: the context is current, and its library stays loaded for as long as `gl` is used.
        let gl = Arc::new(unsafe { gl::Context::from_loader_function(address) });
        let renderer = Renderer::new(Arc::clone(&gl)).map_err(anyhow::Error::msg)?;
        Ok(Self { renderer, gl, _context: context })
    }

    /// The driver's name for itself.
    pub fn driver(&self) -> String {
        // SAFETY: reads one string from the current context.
        unsafe { self.gl.get_parameter_string(gl::RENDERER) }
    }

    /// Draws a frame, and returns when it is finished.
    pub fn draw(&mut self, frame: &Frame, size: [u32; 2]) -> Result<()> {
        // SAFETY: reads one integer from the current context.
        let most = unsafe { self.gl.get_parameter_i32(gl::MAX_RENDERBUFFER_SIZE) }.unsigned_abs();
        ensure!(size[0].max(size[1]) <= most, "this driver draws at most {most} pixels a side");
        self.renderer.render(frame, size);
        // SAFETY: only waits for the current context.
        unsafe { self.gl.finish() };
        Ok(())
    }

    /// A frame as the bytes of a PNG file.
    pub fn png(&mut self, frame: &Frame, size: [u32; 2]) -> Result<Vec<u8>> {
        self.draw(frame, size)?;
        let pixels = self.renderer.pixels().into_iter();
        let rgb: Vec<_> = pixels.flat_map(|[red, green, blue, _]| [red, green, blue]).collect();
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, size[0], size[1]);
        encoder.set_color(png::ColorType::Rgb);
        let mut writer = encoder.write_header()?;
        writer.write_image_data(&rgb)?;
        writer.finish()?;
        Ok(bytes)
    }
}

impl Context {
    fn new() -> Result<Self> {
        // SAFETY: the library of that name is the system's EGL, whose version is then checked.
        let egl = unsafe { Egl::load_required() }.map_err(|error| anyhow!("{error}"))?;
        // SAFETY: this platform takes no native display.
        let display = unsafe {
            egl.get_platform_display(SURFACELESS, egl::DEFAULT_DISPLAY, &[egl::ATTRIB_NONE])
        }?;
        egl.initialize(display)?;
        let this = Self { egl, display };
        this.make_current()?;
        Ok(this)
    }

    fn make_current(&self) -> Result<()> {
        let Self { egl, display } = self;
        egl.bind_api(egl::OPENGL_API)?;
        let wanted = [egl::SURFACE_TYPE, 0, egl::RENDERABLE_TYPE, egl::OPENGL_BIT, egl::NONE];
        let config = egl.choose_first_config(*display, &wanted)?.context("no driver has OpenGL")?;
        let version = [
            [egl::CONTEXT_MAJOR_VERSION, 3],
            [egl::CONTEXT_MINOR_VERSION, 3],
            [egl::CONTEXT_OPENGL_PROFILE_MASK, egl::CONTEXT_OPENGL_CORE_PROFILE_BIT],
        ];
        let attributes = [version.as_flattened(), &[egl::NONE]].concat();
        let context = egl.create_context(*display, config, None, &attributes)?;
        Ok(egl.make_current(*display, None, None, Some(context))?)
    }
}

impl Drop for Context {
    fn drop(&mut self) {
        let _ = self.egl.make_current(self.display, None, None, None);
        let _ = self.egl.terminate(self.display);
    }
}
