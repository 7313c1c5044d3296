//! The sky and the ground grid.

use glam::{DVec2, DVec3};
use three_d::core::{
    Blend, Context, CoreError, DepthTest, Program, RenderStates, Vec2, Vec3, VertexBuffer,
    Viewport, WriteMask,
};

use super::pass::{Pass, rgba, shader, vector};

const AXIS_COLORS: [[f32; 3]; 3] = [[0.91, 0.36, 0.36], [0.48, 0.77, 0.33], [0.33, 0.58, 0.94]];

pub(super) struct Backdrop {
    sky: Program,
    grid: Program,
    /// Two triangles from -1 to 1.
    square: VertexBuffer<[f32; 2]>,
}

impl Backdrop {
    pub fn new(context: &Context) -> Result<Self, CoreError> {
        let corners =
            [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]];
        Ok(Self {
            sky: shader!(context, "screen.vert", "sky.frag")?,
            grid: shader!(context, "grid.vert", "grid.frag")?,
            square: VertexBuffer::new_with_data(context, &corners),
        })
    }

    /// Comes after all that is opaque, so that only the pixels left over are paid for.
    pub fn draw(&self, pass: &Pass) {
        let states = RenderStates {
            write_mask: WriteMask::COLOR,
            depth_test: DepthTest::LessOrEqual,
            ..RenderStates::default()
        };
        self.draw_sky(pass, states);
        if pass.frame.grid {
            self.draw_grid(pass, RenderStates { blend: Blend::TRANSPARENCY, ..states });
        }
    }

    /// Runs a program whose vertex shader takes the corners of a square.
    pub fn cover(&self, program: &Program, states: RenderStates, viewport: Viewport) {
        program.use_vertex_attribute("corner", &self.square);
        program.draw_arrays(states, viewport, self.square.count());
    }

    fn draw_sky(&self, pass: &Pass, states: RenderStates) {
        let (camera, colors) = (&pass.frame.camera, &pass.frame.colors);
        // An orthographic view has no horizon, so it gets the ground's even colour.
        let climb = |ndc_y| {
            if camera.pose.orthographic {
                -0.5
            } else {
                camera.ray(DVec2::new(0.0, ndc_y)).direction.y
            }
        };
        self.sky.use_uniform("climb", Vec2::new(climb(-1.0) as f32, climb(1.0) as f32));
        self.sky.use_uniform("zenith", rgba(colors.zenith));
        self.sky.use_uniform("horizon", rgba(colors.horizon));
        self.sky.use_uniform("nadir", rgba(colors.nadir));
        self.cover(&self.sky, states, pass.viewport);
    }

    /// The grid lies on the ground, or stands up behind the level in a view from the side.
    fn draw_grid(&self, pass: &Pass, states: RenderStates) {
        let camera = &pass.frame.camera;
        let facing = camera.side().filter(|_| camera.pose.orthographic).map(|side| side.normal());
        let [first, second] = match facing.map(|normal| normal.abs().max_position()) {
            Some(0) => [2, 1],
            Some(2) => [0, 1],
            _ => [0, 2],
        };
        let (center, distance) = match facing {
            Some(normal) => (camera.pivot() - normal * camera.reach(), camera.pose.distance),
            None => (
                camera.pivot().with_y(0.0),
                camera.pose.distance.max(camera.pivot().y.abs()).max(2.0),
            ),
        };
        // Lines come in powers of ten, the finest fading out as the camera draws back.
        let scale = (distance / 12.0).log10();
        let spacing = 10_f64.powf(scale.floor());
        let place = DVec2::new(center[first], center[second]) / spacing;
        let radius = distance * 3.0;
        let pair = |pair: DVec2| Vec2::from(pair.as_vec2().to_array());

        pass.prepare(&self.grid, false);
        self.grid.use_uniform("center", pass.offset_from_eye(center));
        self.grid.use_uniform_array(
            "sides",
            &[first, second].map(|axis| vector(DVec3::AXES[axis] * radius)),
        );
        self.grid.use_uniform_array(
            "axisColors",
            &[AXIS_COLORS[second], AXIS_COLORS[first]].map(Vec3::from),
        );
        self.grid.use_uniform("cellsInRadius", (radius / spacing) as f32);
        self.grid.use_uniform("phase", pair(place.rem_euclid(DVec2::splat(100.0))));
        self.grid.use_uniform("place", pair(place));
        self.grid.use_uniform("fineStrength", 1.0 - scale.rem_euclid(1.0) as f32);
        self.grid.use_uniform("ink", rgba(pass.frame.colors.grid));
        self.cover(&self.grid, states, pass.viewport);
    }
}
