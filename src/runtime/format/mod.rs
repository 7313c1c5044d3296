//! The `.svo` file. `docs/svo-format.md` describes it byte by byte.
//!
//! It holds only what cannot be derived quickly: which nodes are split, and the bits of the leaves.
//! Cells, islands and links are made again on loading, by the code that made them in the bake, so a
//! loaded file answers every query exactly as the bake did.

mod bytes;
mod error;
mod records;
mod sections;
mod voxels;

use std::sync::Arc;

pub use error::FormatError;

use crate::Navigation;
use sections::{Sections, Tag};

const AGENTS: Tag = *b"AGNT";
const OCTREE: Tag = *b"OCTR";

impl Navigation {
    /// The contents of a `.svo` file. The same bake always gives the same bytes.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut file = sections::begin();
        sections::append(&mut file, AGENTS, &records::write_agents(self.agents()));
        for octree in self.octrees() {
            sections::append(&mut file, OCTREE, &records::write_octree(octree));
        }
        sections::finish(file)
    }

    /// Loads the contents of a `.svo` file. A damaged file is refused before anything is built.
    pub fn from_bytes(file: &[u8]) -> Result<Self, FormatError> {
        let sections = Sections::read(file)?;
        let missing = |what| FormatError::Invalid { offset: file.len(), what };
        let agents = records::read_agents(
            sections.tagged(AGENTS).next().ok_or(missing("it has no agents"))?,
        )?;
        let octrees: Vec<_> = (sections.tagged(OCTREE))
            .map(|section| records::read_octree(section, agents.len()).map(Arc::new))
            .collect::<Result<_, _>>()?;
        if octrees.is_empty() {
            return Err(missing("it has no volume"));
        }
        Ok(Self::new(agents, octrees))
    }
}
