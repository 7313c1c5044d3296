//! What the commands share in asking a `.svo`: its agent and its gates.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use anyhow::{Context, Result, bail};
use voxwing_authoring::FileError;
use voxwing_authoring::document::open::{self, Kind};
use voxwing_authoring::files::error::{quoted, suggest};
use voxwing_authoring::files::streaming::stream_baked;
use voxwing_runtime::{Agent, Effect, JoinError, Navigation};

use super::{output, progress, values};

#[derive(clap::Args)]
pub struct FlightFlags {
    /// The agent that flies [default: the first]
    #[arg(long, value_name = "NAME", global = true)]
    pub agent: Option<String>,
    /// Open this gate first; may be repeated
    #[arg(long, value_name = "NAME", global = true)]
    open: Vec<String>,
    /// Shut this gate first; may be repeated
    #[arg(long, value_name = "NAME", global = true)]
    shut: Vec<String>,
    /// Give a cost zone another cost; may be repeated
    #[arg(long, value_name = "NAME=COST", global = true, value_parser = values::zone_cost)]
    cost: Vec<(String, f64)>,
    /// Join another baked file to this one, where their volumes meet; may be repeated
    #[arg(long, value_name = "FILE.svo", global = true)]
    beside: Vec<PathBuf>,
    /// Stream the tiles, and hold no more than this many megabytes at once
    #[arg(long, value_name = "MB", global = true, value_parser = clap::value_parser!(u32).range(1..))]
    memory: Option<u32>,
    /// The first tile that could not be had, with its file.
    #[arg(skip)]
    bad_tile: Arc<OnceLock<String>>,
}

impl FlightFlags {
    /// The file with its gates set, and the index of the agent.
    pub fn load(&self, path: &Path) -> Result<(Navigation, usize)> {
        if let Some(name) = self.open.iter().find(|name| self.shut.contains(name)) {
            bail!("{} is given to both --open and --shut. Keep one.", quoted(name));
        }
        let mut navigation = self.read(path)?;
        if !self.beside.is_empty() {
            let others: Vec<_> =
                self.beside.iter().map(|it| self.read(it)).collect::<Result<_>>()?;
            let mut joined = navigation.join(&others);
            // One thread needed a tile while another was reading it.
            while matches!(joined, Err(JoinError::Waiting(_))) {
                joined = navigation.join(&others);
            }
            navigation =
                joined.with_context(|| format!("{} and the files beside it", path.display()))?;
        }
        for (names, open) in [(&self.open, true), (&self.shut, false)] {
            if let Some(name) = names.iter().find(|name| !navigation.set_gate(name, open)) {
                let is_gate = |effect| matches!(effect, Effect::Gate { .. });
                return Err(no_such(&navigation, "gate", is_gate, name).in_file(path).into());
            }
        }
        for (name, cost) in &self.cost {
            if !navigation.set_zone_cost(name, *cost) {
                let is_cost = |effect| matches!(effect, Effect::Cost(_));
                return Err(no_such(&navigation, "cost zone", is_cost, name).in_file(path).into());
            }
        }
        let agent = agent_index(navigation.agents(), self.agent.as_deref());
        Ok((navigation, agent.map_err(|error| error.in_file(path))?))
    }

    /// Fails if any question so far needed a tile that is damaged or missing.
    pub fn check_tiles(&self) -> Result<()> {
        self.bad_tile.get().map_or(Ok(()), |fault| bail!("{fault}"))
    }

    fn read(&self, path: &Path) -> Result<Navigation> {
        let file = path.display();
        if matches!(Kind::of(path), Some(Kind::Level | Kind::Model(_))) {
            bail!(
                "{file}: paths are found in a baked file. Make one with `voxwing bake {file} -o OUT.svo`."
            );
        }
        let Some(megabytes) = self.memory else {
            return Ok(progress::with_spinner("Reading", || open::load_baked(path))?);
        };
        let share = (megabytes as usize).saturating_mul(1_000_000) / (1 + self.beside.len());
        let (bad_tile, name) = (Arc::clone(&self.bad_tile), file.to_string());
        let report = move |error| drop(bad_tile.set(format!("{name}: {error}")));
        let navigation = stream_baked(path, share, report)?;
        if navigation.memory_bytes() > share {
            let needed = navigation.memory_bytes().div_ceil(1_000_000) * (1 + self.beside.len());
            output::warning(format_args!(
                "{file}: what must stay loaded is more than --memory allows, so hardly a tile is kept. Give more than {needed}."
            ));
        }
        Ok(navigation)
    }
}

fn no_such(
    navigation: &Navigation,
    kind: &str,
    is_kind: fn(Effect) -> bool,
    name: &str,
) -> FileError {
    let zones = navigation.zones().iter().filter(|zone| is_kind(zone.effect));
    let names: Vec<&str> = zones.map(|zone| zone.name.as_str()).collect();
    let remedy = match names.is_empty() {
        true => format!("It has no {kind}s at all: add one to the level, and bake again"),
        false => suggest(name, names),
    };
    FileError::new(format!("it has no {kind} {}", quoted(name)), remedy)
}

/// Without a name, the first.
pub fn agent_index(agents: &[Agent], name: Option<&str>) -> Result<usize, FileError> {
    let Some(name) = name else { return Ok(0) };
    agents.iter().position(|agent| agent.name == name).ok_or_else(|| {
        let known = agents.iter().map(|agent| agent.name.as_str());
        FileError::new(format!("it has no agent {}", quoted(name)), suggest(name, known))
    })
}
