//! The description of a bake, which `bake` and `info` both print.

use std::io::{self, Write};
use std::path::Path;

use indicatif::DecimalBytes;
use serde::Serialize;
use voxwing_runtime::Navigation;
use voxwing_runtime::svo::Octree;

use super::output::{self, Output, count, number, printable};
use super::rules::Rules;

#[derive(Serialize)]
pub struct Summary<'a> {
    bytes: u64,
    memory_bytes: u64,
    /// The bake alone, without reading and writing files.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub millis: Option<f64>,
    volumes: Vec<VolumeSummary<'a>>,
    #[serde(flatten)]
    rules: Rules,
}

/// One volume, for one agent.
#[derive(Serialize)]
struct VolumeSummary<'a> {
    name: &'a str,
    agent: &'a str,
    radius: f64,
    center: [f64; 3],
    size: [f64; 3],
    /// Degrees.
    rotation: [f64; 3],
    layers: u8,
    voxel_size: f64,
    nodes: u64,
    leaves: u64,
    blocked_voxels: u64,
    islands: u32,
}

impl<'a> VolumeSummary<'a> {
    fn of(octree: &'a Octree, navigation: &'a Navigation) -> Self {
        let (grid, stats) = (octree.grid(), octree.stats());
        let agent = &navigation.agents()[octree.agent()];
        Self {
            name: octree.name(),
            agent: &agent.name,
            radius: agent.radius,
            center: grid.center().to_array(),
            size: grid.size().to_array(),
            rotation: voxwing_runtime::geometry::degrees_from_rotation(grid.rotation()).to_array(),
            layers: grid.layers(),
            voxel_size: grid.voxel_size(),
            nodes: stats.nodes,
            leaves: stats.leaves,
            blocked_voxels: stats.blocked_voxels,
            islands: stats.islands,
        }
    }

    fn print(&self, out: &mut Output) -> io::Result<()> {
        let (name, agent) = (printable(self.name), printable(self.agent));
        writeln!(
            out,
            "\nVolume \"{name}\" for agent \"{agent}\" of radius {} m",
            number(self.radius)
        )?;
        let (size, center) = (output::size(self.size.into()), output::point(self.center.into()));
        out.row("box", format_args!("{size} about {center}"))?;
        if self.rotation != [0.0; 3] {
            out.row("rotation", format_args!("{} degrees", output::point(self.rotation.into())))?;
        }
        out.row(
            "layers",
            format_args!("{}, so voxels of {} m", self.layers, number(self.voxel_size)),
        )?;
        out.row(
            "octree",
            format_args!("{}, {}", count(self.nodes, "node"), count(self.leaves, "leaf")),
        )?;
        out.row("blocked", count(self.blocked_voxels, "voxel"))?;
        out.row("free", count(self.islands, "island"))
    }
}

impl<'a> Summary<'a> {
    /// `bytes` is the size of its file.
    pub fn of(navigation: &'a Navigation, bytes: u64) -> Self {
        let volumes =
            navigation.octrees().iter().map(|octree| VolumeSummary::of(octree, navigation));
        let memory_bytes = navigation.memory_bytes() as u64;
        let inside_only = navigation.octrees().iter().any(|octree| octree.has_void());
        let (agents, zones, seeds) = (navigation.agents(), navigation.zones(), navigation.seeds());
        let rules = Rules::new(agents, zones, seeds, inside_only, navigation.manifest());
        Self { bytes, memory_bytes, millis: None, volumes: volumes.collect(), rules }
    }

    pub fn print(&self, file: &Path, json: bool, out: &mut Output) -> io::Result<()> {
        if json {
            return out.json(self);
        }
        let (bytes, memory) = (DecimalBytes(self.bytes), DecimalBytes(self.memory_bytes));
        write!(out, "{}: {bytes} on disk, {memory} loaded", printable(&file.to_string_lossy()))?;
        if let Some(millis) = self.millis {
            write!(out, ", baked in {millis:.1} ms")?;
        }
        writeln!(out)?;
        self.rules.print(out)?;
        self.volumes.iter().try_for_each(|volume| volume.print(out))
    }
}
