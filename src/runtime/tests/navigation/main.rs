//! Baking, paths and the `.svo` file, through the public interface.

mod baking;
mod file;
mod octree;
mod paths;
mod reference;
mod scene;
