//! Composes frames of a level as the viewport would, but at once and on the calling thread.

use voxwing_authoring::analysis::pictures::route::{RouteLines, verdict_color};
use voxwing_authoring::analysis::routes::{Answer, End, Question};
use voxwing_authoring::document::Document;
use voxwing_authoring::picture::overlay::marks::end_marker;
use voxwing_authoring::picture::overlay::{Builder, Focus, Overlays, Switches, zones};
use voxwing_authoring::picture::{Camera, Drawing, Scene, Style, TerrainBuilder, Visibility};
use voxwing_runtime::{Navigation, Searcher};

use super::{Colors, Frame};

/// The radius of the mark on a route's end, as a share of the picture's height.
const MARKER_SHARE: f64 = 0.011;

pub struct Still<'a> {
    pub camera: Camera,
    pub visibility: Visibility,
    pub colors: Colors,
    pub x_ray: bool,
    document: &'a Document,
    scene: Scene,
    builder: Builder,
    terrain: TerrainBuilder,
}

impl<'a> Still<'a> {
    /// Starts with the level's volumes framed, in a picture of this width and height.
    pub fn new(document: &'a Document, [width, height]: [u32; 2]) -> Self {
        let mut scene = Scene::default();
        scene.update(document);
        let aspect = f64::from(width) / f64::from(height);
        let camera = Camera { aspect, scene: scene.bounds(), ..Camera::default() };
        let (visibility, builder) = Default::default();
        let mut still = Self {
            camera,
            visibility,
            colors: Colors::DARK,
            x_ray: false,
            document,
            scene,
            builder,
            terrain: TerrainBuilder::default(),
        };
        still.frame_level();
        still
    }

    /// Moves the camera, without turning it, until the volumes fill the picture.
    pub fn frame_level(&mut self) {
        let volumes = self.document.bounds_of_all(self.document.volumes().ids());
        self.camera.pose = self.camera.framing(&volumes.unwrap_or(self.camera.scene));
    }

    pub fn focus(&self) -> Focus {
        Focus::new(self.document, self.camera, self.visibility)
    }

    /// The overlays for where the camera is now.
    pub fn overlays(&mut self, navigation: &Navigation, switches: &Switches) -> Overlays {
        let focus = self.focus();
        self.builder.build(navigation, switches, &focus)
    }

    /// The level with its volumes, its zones and `overlays`.
    pub fn frame(&mut self, overlays: &Overlays) -> Frame {
        self.camera.altitude = self.scene.altitude(self.camera.eye());
        self.scene.set_patches(self.terrain.build(self.scene.terrains().to_vec(), &self.camera));
        let mut drawings = self.scene.volume_drawings().to_vec();
        drawings.extend(zones::drawings(self.document));
        drawings.extend(overlays.figures().flat_map(|figure| figure.drawings.iter().cloned()));
        let is_dimmed = overlays.figures().any(|figure| figure.dims_level);
        Frame {
            camera: self.camera,
            visibility: self.visibility,
            colors: if is_dimmed { Colors::DIMMED } else { self.colors },
            grid: true,
            edges: true,
            x_ray: self.x_ray,
            pixels_per_point: 1.0,
            batches: self.scene.batches_in_view(self.document, &self.camera),
            casters: (!is_dimmed && !self.x_ray).then(|| self.scene.batches()),
            fliers: None,
            drawings,
        }
    }

    /// Answers the level's routes and adds them to a frame.
    pub fn add_routes(&self, frame: &mut Frame, navigation: &Navigation) {
        let (mut lines, mut markers) = (RouteLines::default(), Drawing::default());
        let mut searcher = Searcher::default();
        for (_, route) in self.document.routes().iter() {
            let answer = Answer::new(&mut searcher, navigation, Question::of(route));
            let color = verdict_color(Some(answer.verdict(route)));
            lines.add(self.document, route, Some(&answer), color, false);
            for point in End::BOTH.map(|end| end.of(route)) {
                end_marker(&mut markers, point, MARKER_SHARE * self.camera.height_at(point), color);
            }
        }
        frame.drawings.extend(lines.into_drawings());
        frame.drawings.push((markers.into(), Style::X_RAY));
    }
}
