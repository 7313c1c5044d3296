//! Baking, paths and the `.svo` file, through the public interface.

mod baking;
mod craft;
mod file;
mod format_page;
mod hostile;
mod inside;
mod joins;
mod octree;
mod paths;
mod queries;
mod reference;
mod scene;
mod streaming;
mod taste;
mod walls;
mod worlds;
mod zones;
