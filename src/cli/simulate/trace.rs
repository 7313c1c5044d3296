//! Every flier's position at every step, as CSV. The player is no flier, and is left out.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::Path;

use anyhow::{Context, Result};
use glam::DVec3;
use voxwing_runtime::crowd::Crowd;

pub struct Trace<'a> {
    path: &'a Path,
    file: BufWriter<File>,
}

impl<'a> Trace<'a> {
    pub fn create(path: &'a Path) -> Result<Self> {
        let file = File::create(path).and_then(|mut file| {
            writeln!(file, "time,flier,x,y,z")?;
            Ok(BufWriter::new(file))
        });
        Ok(Self { path, file: file.with_context(|| Self::failure(path))? })
    }

    pub fn write(&mut self, crowd: &Crowd, time: f64) -> Result<()> {
        let fliers = crowd.fliers().filter(|(_, flier)| flier.agent().is_some());
        let written = fliers.enumerate().try_for_each(|(index, (_, flier))| {
            let DVec3 { x, y, z } = flier.position();
            writeln!(self.file, "{time:.6},{index},{x:.9},{y:.9},{z:.9}")
        });
        written.with_context(|| Self::failure(self.path))
    }

    pub fn finish(mut self) -> Result<()> {
        self.file.flush().with_context(|| Self::failure(self.path))
    }

    fn failure(path: &Path) -> String {
        format!("{}: the trace cannot be written", path.display())
    }
}
