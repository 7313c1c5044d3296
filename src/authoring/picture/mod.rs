//! Looking at a level, without a window: the camera, what is hidden, the batches to draw, and the
//! lines, colours and words of which every picture over the level is made.

mod batch;
mod camera;
mod color;
mod cut;
mod detail;
mod drawing;
mod figure;
mod fliers;
mod forest;
pub mod indoors;
pub mod models;
mod order;
pub mod overlay;
pub mod palette;
mod plane;
mod scene;
mod section;
mod shelves;
mod surface;
mod terrain;
mod visibility;
mod volumes;

pub use batch::{Batch, Look};
pub use camera::{Camera, Pose, Side};
pub use color::Color;
pub use cut::cut_outline;
pub(crate) use drawing::shade;
pub use drawing::{Depth, Drawing, Style, Vertices, unit_cube_onto};
pub use figure::{Figure, Key, Label, Mark, length_text};
pub use fliers::Craft;
pub use order::SurfaceOrder;
pub use plane::Plane;
pub use scene::Scene;
pub use section::Section;
pub use shelves::Batches;
pub use surface::Surface;
pub use terrain::{Patch, Patches, Terrain, TerrainBuilder};
pub use visibility::{Pick, Visibility};
