//! Reading and writing files safely, knowing nothing of levels: text, paths, limits and errors.

pub mod atomic;
pub mod error;
pub mod folders;
pub mod limits;
pub mod paths;
pub mod queries;
pub mod streaming;
pub mod text;
