//! The `.svo` file. `docs/svo-format.md` describes it byte by byte.
//!
//! A file is a small *head*, with the level's rules and an index of its tiles, and then the tiles'
//! voxels, each compressed alone. Cells and links are made again on loading, by the code that made
//! them in the bake, so a loaded or streamed file answers every query exactly as the bake did.

mod bytes;
mod error;
mod graphs;
mod handling;
mod motion;
mod octrees;
mod records;
mod sections;
mod squads;
mod stream;
mod trees;

pub use error::FormatError;
pub(crate) use octrees::charge;

use crate::limits::{Allowance, Excess, MOST_OCTREES, MOST_SEEDS};
use crate::navigation::{Manifest, Navigation, Rules};
use crate::progress::Progress;
use crate::space::Reader;
use crate::svo::Voxels;
use sections::{Sections, Tag};
use trees::Body;

const AGENTS: Tag = *b"AGNT";
const ZONES: Tag = *b"ZONE";
const ZONE_AGENTS: Tag = *b"ONLY";
const SEEDS: Tag = *b"SEED";
const MANIFEST: Tag = *b"INFO";
const LIMITS: Tag = *b"LIMS";
const TASTES: Tag = *b"TAST";
const HEADINGS: Tag = *b"HEAD";
const MOVERS: Tag = *b"MOVE";
const SQUADS: Tag = *b"SQUA";
const OCTREE: Tag = *b"OCTR";
const GRAPH: Tag = *b"GRPH";

impl Navigation {
    /// The contents of a `.svo` file. The same bake always gives the same bytes.
    ///
    /// A streamed file's tiles are all read for it. One that does not come at once is written as missing.
    pub fn to_bytes(&self) -> Vec<u8> {
        let (mut head, mut body) = (Vec::new(), Vec::new());
        sections::append(&mut head, AGENTS, &records::write_agents(self.agents()));
        sections::append(&mut head, ZONES, &records::write_zones(self.zones()));
        sections::append(&mut head, SEEDS, &records::write_points(&self.rules().seeds));
        sections::append(&mut head, MANIFEST, &records::write_manifest(self.manifest()));
        let Manifest { limits, movers, .. } = self.manifest();
        if !limits.is_empty() {
            sections::append(&mut head, LIMITS, &handling::write_limits(limits));
        }
        let Manifest { tastes, headings, .. } = self.manifest();
        if !tastes.is_empty() {
            sections::append(&mut head, TASTES, &handling::write_tastes(tastes));
        }
        if !headings.is_empty() {
            sections::append(&mut head, HEADINGS, &handling::write_headings(headings));
        }
        let zone_agents = &self.rules().zone_agents;
        if !zone_agents.is_empty() {
            sections::append(&mut head, ZONE_AGENTS, &records::write_zone_agents(zone_agents));
        }
        if !movers.is_empty() {
            sections::append(&mut head, MOVERS, &motion::write_movers(movers));
        }
        if !self.manifest().squads.is_empty() || self.manifest().player.is_some() {
            sections::append(&mut head, SQUADS, &squads::write(self.manifest()));
        }
        for octree in self.octrees() {
            sections::append(&mut head, OCTREE, &octrees::write(octree, &mut body));
        }
        for space in (0..self.agents().len()).filter_map(|agent| self.airspace(agent)) {
            sections::append(&mut head, GRAPH, &graphs::write(space));
        }
        sections::finish(head, &body)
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
        wanted: impl FnMut(&str, &str) -> bool,
    ) -> Result<Self, FormatError> {
        let sections = Sections::read(file)?;
        sections.check_whole(file)?;
        let body = match sections.has_index() {
            true => Body::Here(file, sections.length as u64),
            false => Body::InStreams,
        };
        let Contents { rules, voxels, manifest } = Contents::read(&sections, &body, wanted)?;
        let navigation =
            Self::from_voxels(rules, voxels, &[], &Reader::default(), &Progress::default());
        let mut navigation =
            navigation.map_err(|why| FormatError::refused(why, sections.length))?;
        navigation.set_manifest(manifest);
        Ok(navigation)
    }
}

/// All that a file says, but for what can be derived.
struct Contents {
    rules: Rules,
    voxels: Vec<Voxels>,
    manifest: Manifest,
}

impl Contents {
    fn read(
        sections: &Sections,
        body: &Body,
        mut wanted: impl FnMut(&str, &str) -> bool,
    ) -> Result<Self, FormatError> {
        let (invalid, section) = (|what| sections.invalid(what), |tag| sections.one(tag));
        let mut rules = Rules {
            agents: records::read_agents(section(AGENTS)?)?,
            zones: records::read_zones(section(ZONES)?)?,
            zone_agents: section(ZONE_AGENTS).map_or(Ok([].into()), records::read_zone_agents)?,
            set_costs: [].into(),
            seeds: records::read_points(&mut section(SEEDS)?)?,
        };
        let mut manifest = records::read_manifest(section(MANIFEST)?)?;
        if let Ok(reader) = section(LIMITS) {
            manifest.limits = handling::read_limits(reader)?;
        }
        if let Ok(reader) = section(TASTES) {
            manifest.tastes = handling::read_tastes(reader)?;
        }
        if let Ok(reader) = section(HEADINGS) {
            manifest.headings = handling::read_headings(reader)?;
        }
        if let Ok(reader) = section(MOVERS) {
            manifest.movers = motion::read_movers(reader)?;
        }
        if let Ok(reader) = section(SQUADS) {
            (manifest.player, manifest.squads) = squads::read(reader, rules.agents.len())?;
        }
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
                baked.push(octrees::read_voxels(head, reader, body, &mut allowance)?);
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
        Ok(Self { rules, voxels: baked, manifest })
    }
}
