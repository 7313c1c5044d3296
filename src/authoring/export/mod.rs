//! Binary glTF for Blender and the engines: a level's objects, or a bake's voxels and routes.

mod glb;
mod level;
mod surface;
#[cfg(test)]
mod tests;
mod voxels;

#[cfg(test)]
pub(crate) use glb::glb_of;
pub use level::write_level;
pub use voxels::write_voxels;

/// What was written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize)]
pub struct Written {
    pub bytes: usize,
    /// Each instance of a mesh counts.
    pub triangles: usize,
    pub routes: usize,
    pub objects: usize,
}
