//! The `.svo` file. `docs/svo-format.md` describes it byte by byte.
//!
//! It holds only what cannot be derived quickly: which nodes are split, and the bits of the leaves.
//! Cells, islands, joins and links are made again on loading, by the code that made them in the
//! bake, so a loaded file answers every query exactly as the bake did.

mod bytes;
mod error;
mod octrees;
mod records;
mod sections;
mod voxels;

pub use error::FormatError;
pub(crate) use octrees::check_unpacked;
pub(crate) use voxels::stored_bytes;

use crate::Navigation;
use crate::limits::{Allowance, Excess, MOST_OCTREES, MOST_SEEDS};
use crate::navigation::{Refusal, Rules};
use sections::{Sections, Tag};

const AGENTS: Tag = *b"AGNT";
const ZONES: Tag = *b"ZONE";
const SEEDS: Tag = *b"SEED";
const MANIFEST: Tag = *b"INFO";
const OCTREE: Tag = *b"OCTR";

impl Navigation {
    /// The contents of a `.svo` file. The same bake always gives the same bytes.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut file = sections::begin();
        sections::append(&mut file, AGENTS, &records::write_agents(self.agents()));
        sections::append(&mut file, ZONES, &records::write_zones(self.zones()));
        sections::append(&mut file, SEEDS, &records::write_points(&self.rules().seeds));
        sections::append(&mut file, MANIFEST, &records::write_manifest(self.manifest()));
        for octree in self.octrees() {
            sections::append(&mut file, OCTREE, &octrees::write(octree));
        }
        sections::finish(file)
    }

    /// Loads the contents of a `.svo` file. A damaged file is refused before anything is built.
    pub fn from_bytes(file: &[u8]) -> Result<Self, FormatError> {
        Self::from_bytes_where(file, |_, _| true)
    }

    /// Loads only the parts of a file that are `wanted`, which is given the name of a volume and
    /// that of an agent. The others take no time or memory.
    ///
    /// Agents keep their indices. If a volume is left out, so are the seeds: what they kept may
    /// have been reached through it.
    ///
    /// ```
    /// # use voxwing_runtime::{glam::DVec3, *};
    /// # mod hangar { include!(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/game_loop/hangar.rs")); }
    /// # let file = hangar::exported()?;
    /// let navigation = Navigation::from_bytes_where(&file, |volume, _agent| volume == "hangar")?;
    /// assert_eq!(navigation.volumes().len(), 1);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn from_bytes_where(
        file: &[u8],
        mut wanted: impl FnMut(&str, &str) -> bool,
    ) -> Result<Self, FormatError> {
        let sections = Sections::read(file)?;
        let invalid = |what| FormatError::Invalid { offset: file.len(), what };
        let section = |tag| sections.tagged(tag).next().ok_or(invalid("a section is missing"));
        let mut rules = Rules {
            agents: records::read_agents(section(AGENTS)?)?,
            zones: records::read_zones(section(ZONES)?)?,
            seeds: records::read_points(&mut section(SEEDS)?)?,
        };
        let manifest = records::read_manifest(section(MANIFEST)?)?;
        if !manifest.routes.iter().all(|route| route.is_valid(rules.agents.len())) {
            return Err(invalid("a route has an unlisted agent, or a point that is not finite"));
        }
        section(OCTREE)?;
        if sections.tagged(OCTREE).count().max(rules.agents.len()) > MOST_OCTREES {
            return Err(invalid("it has more than 4,096 octrees, one for each volume and agent"));
        }
        if rules.seeds.len() > MOST_SEEDS {
            return Err(FormatError::too_large(Excess::Seeds));
        }
        let (mut baked, mut left_out, mut allowance) =
            (Vec::new(), Vec::new(), Allowance::default());
        for mut reader in sections.tagged(OCTREE) {
            let head = octrees::read_head(&mut reader, rules.agents.len())?;
            if wanted(&head.name, &rules.agents[head.agent].name) {
                baked.push(octrees::read_voxels(head, reader, &mut allowance)?);
            } else {
                left_out.push(head.agent);
            }
        }
        if baked.is_empty() {
            return Err(FormatError::NothingWanted);
        }
        if baked.iter().any(|loaded| left_out.contains(&loaded.agent)) {
            rules.seeds.clear();
        }
        let mut navigation = Self::assemble(rules, baked, None).map_err(|why| match why {
            Refusal::Zones { .. } => invalid("its zones have too much surface for its voxel size"),
            Refusal::Excess(excess) => FormatError::too_large(excess),
        })?;
        navigation.set_manifest(manifest);
        Ok(navigation)
    }
}
