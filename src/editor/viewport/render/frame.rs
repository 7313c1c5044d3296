//! The description of one picture.

use std::sync::Arc;

use voxwing_authoring::picture::{Batch, Batches, Camera, Color, Drawing, Style, Visibility};

#[derive(Clone)]
pub struct Frame {
    pub camera: Camera,
    pub visibility: Visibility,
    pub colors: Colors,
    pub grid: bool,
    pub edges: bool,
    /// Draws all objects but the selected ones as glass.
    pub x_ray: bool,
    pub pixels_per_point: f32,
    pub batches: Arc<Batches>,
    /// All that casts a shadow, in view or not; `None` for no shadows.
    pub casters: Option<Arc<Batches>>,
    pub fliers: Option<Arc<Batch>>,
    pub drawings: Vec<(Arc<Drawing>, Style)>,
}

impl Frame {
    /// Whether both give the same picture. Geometry is immutable, so its address stands for it.
    pub(super) fn looks_like(&self, other: &Self) -> bool {
        let settings = |frame: &Self| {
            (
                frame.camera,
                frame.visibility,
                frame.colors,
                frame.grid,
                frame.edges,
                frame.x_ray,
                frame.casters.as_ref().map(|casters| Arc::as_ptr(casters).addr()),
                frame.pixels_per_point,
            )
        };
        let address = |(drawing, style): &(Arc<Drawing>, Style)| (Arc::as_ptr(drawing), *style);
        settings(self) == settings(other)
            && Arc::ptr_eq(&self.batches, &other.batches)
            && self.fliers.as_ref().map(|it| (it.origin, &it.rows))
                == other.fliers.as_ref().map(|it| (it.origin, &it.rows))
            && self.drawings.iter().map(address).eq(other.drawings.iter().map(address))
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Colors {
    pub zenith: Color,
    pub horizon: Color,
    pub nadir: Color,
    pub grid: Color,
    pub selection: Color,
    /// Scales the light that falls on objects.
    pub exposure: f32,
    /// Takes the colour and most of the light out of objects.
    pub is_dimmed: bool,
}

impl Colors {
    pub const DARK: Self = Self {
        zenith: Color::rgb(20, 25, 38),
        horizon: Color::rgb(52, 62, 82),
        nadir: Color::rgb(21, 24, 32),
        grid: Color::rgb(170, 186, 215).alpha(0.26),
        selection: Color::rgb(255, 170, 48),
        exposure: 0.72,
        is_dimmed: false,
    };

    /// Under a debug view, in either theme: its colours are light, and need the dark to stand out.
    pub const DIMMED: Self = Self {
        zenith: Color::rgb(13, 16, 24),
        horizon: Color::rgb(26, 31, 42),
        nadir: Color::rgb(14, 16, 22),
        grid: Self::DARK.grid.alpha(0.08),
        is_dimmed: true,
        ..Self::DARK
    };

    pub const LIGHT: Self = Self {
        zenith: Color::rgb(160, 190, 226),
        horizon: Color::rgb(236, 240, 246),
        nadir: Color::rgb(200, 206, 216),
        grid: Color::rgb(52, 64, 88).alpha(0.3),
        selection: Color::rgb(245, 130, 10),
        exposure: 1.0,
        is_dimmed: false,
    };
}
