//! Looking at a level, without a window: the camera, what is hidden, and the batches to draw.

mod batch;
mod camera;
mod plane;
mod scene;
mod section;
mod shelves;
mod surface;
mod visibility;
mod volumes;

pub use batch::{Batch, Look};
pub use camera::{Camera, Pose, Side};
pub use plane::Plane;
pub use scene::Scene;
pub use section::Section;
pub use shelves::Batches;
pub use surface::Surface;
pub use visibility::{Pick, Visibility};
