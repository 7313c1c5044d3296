//! `voxwing contacts`: the pairs of a level's objects that touch or overlap.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Result, bail};
use glam::DVec3;
use serde::Serialize;
use voxwing_authoring::document::assets::Assets;
use voxwing_authoring::document::open::Opened;
use voxwing_authoring::import::ImportOptions;
use voxwing_authoring::lab::Crowding;
use voxwing_runtime::collision::World;

use super::output::{self, Output, count, number, printable};
use super::subject::in_file;
use super::{Answer, input, progress};

/// Their report takes about a gigabyte of memory.
const MOST_PAIRS: usize = 2_000_000;

#[derive(clap::Args)]
pub struct Arguments {
    /// A level file
    level: PathBuf,
    /// Print JSON, for scripts
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Report<'a> {
    contacts: Vec<Pair<'a>>,
}

#[derive(Serialize)]
struct Pair<'a> {
    a: &'a str,
    b: &'a str,
    depth: f64,
    /// The direction in which `b` moves by `depth` to come free.
    normal: [f64; 3],
    points: Vec<[f64; 3]>,
}

pub fn run(arguments: &Arguments, out: &mut Output) -> Result<Answer> {
    let assets = Assets::default();
    let Opened::Level(level) = input::open(&arguments.level, ImportOptions::default(), &assets)?
    else {
        bail!(
            "{}: contacts are between the objects of a level. Give a .ron file.",
            arguments.level.display()
        );
    };
    let colliders = input::colliders(&arguments.level, &level.objects, &assets)?;
    let contacts = progress::with_spinner("Finding contacts", || {
        let world: World = (0..).zip(colliders.into_iter().map(|(_, collider)| collider)).collect();
        Crowding::of(&world, MOST_PAIRS).map_or_else(|| Ok(world.contacts()), Err)
    });
    let name = |id: u32| level.objects[id as usize].name.as_str();
    let contacts = contacts
        .map_err(|crowding| in_file(&arguments.level, &crowding.explain(name(crowding.worst))))?;
    let pairs = contacts.iter().map(|(a, b, contact)| Pair {
        a: name(*a),
        b: name(*b),
        depth: contact.depth,
        normal: contact.normal.to_array(),
        points: contact.points.iter().map(DVec3::to_array).collect(),
    });
    let report = Report { contacts: pairs.collect() };
    if arguments.json {
        out.json(&report)?;
    } else {
        report.contacts.iter().try_for_each(|pair| pair.print(out))?;
        writeln!(
            out,
            "{} among {}",
            count(contacts.len(), "contact"),
            count(level.objects.len(), "object")
        )?;
    }
    Ok(Answer::Done)
}

impl Pair<'_> {
    fn print(&self, out: &mut Output) -> io::Result<()> {
        let (a, b, normal) =
            (printable(self.a), printable(self.b), output::point(self.normal.into()));
        let (depth, points) = (number(self.depth), count(self.points.len(), "point"));
        writeln!(out, "\"{a}\" and \"{b}\": {depth} m deep along {normal}, at {points}")
    }
}
