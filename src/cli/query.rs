//! `voxwing query`: the small questions that a game asks of a `.svo`.

use std::io::Write;
use std::path::PathBuf;

use anyhow::Result;
use glam::DVec3;
use serde_json::{Value, json};
use voxwing_authoring::analysis::probe::place_words;
use voxwing_runtime::{Navigation, Place};

use super::baked::FlightFlags;
use super::output::{self, Output, number};
use super::{Answer, values};

#[derive(clap::Args)]
pub struct Arguments {
    /// A baked file
    #[arg(value_name = "FILE.svo")]
    file: PathBuf,
    #[command(subcommand)]
    question: Question,
    #[command(flatten)]
    flight: FlightFlags,
    /// Print JSON, for scripts
    #[arg(long, global = true)]
    json: bool,
}

#[derive(clap::Subcommand)]
enum Question {
    /// The free point nearest to a point
    Nearest {
        #[command(flatten)]
        start: Start,
        /// How far to look [default: everywhere]
        #[arg(long, value_name = "METRES", value_parser = values::length, allow_negative_numbers = true)]
        within: Option<f64>,
    },
    /// Where a straight flight must stop
    Raycast(Ends),
    /// Whether any path joins two points; nothing is searched
    Reachable(Ends),
    /// Random points that can be reached from a point
    Random {
        #[command(flatten)]
        start: Start,
        /// How many
        #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
        count: u32,
        /// The same number gives the same points
        #[arg(long, value_name = "N", default_value_t = 0)]
        seed: u32,
    },
}

#[derive(clap::Args)]
struct Start {
    /// The point to start from
    #[arg(long, value_name = "X,Y,Z", value_parser = values::point, allow_hyphen_values = true)]
    from: DVec3,
}

#[derive(clap::Args)]
struct Ends {
    #[command(flatten)]
    start: Start,
    /// The point to get to
    #[arg(long, value_name = "X,Y,Z", value_parser = values::point, allow_hyphen_values = true)]
    to: DVec3,
}

/// An answer, for both kinds of reader.
struct Reply {
    is_yes: bool,
    text: String,
    json: Value,
}

pub fn run(arguments: &Arguments, out: &mut Output) -> Result<Answer> {
    let (navigation, agent) = arguments.flight.load(&arguments.file)?;
    let asker = Asker { navigation, agent };
    let reply = match &arguments.question {
        Question::Nearest { start, within } => asker.nearest(start.from, *within),
        Question::Raycast(ends) => asker.raycast(ends.start.from, ends.to),
        Question::Reachable(ends) => asker.reachable(ends.start.from, ends.to),
        Question::Random { start, count, seed } => asker.random(start.from, *count, *seed),
    };
    // Such a tile counts as a wall, which would pass for an answer.
    arguments.flight.check_tiles()?;
    if arguments.json {
        out.json(&reply.json)?;
    } else {
        writeln!(out, "{}", reply.text)?;
    }
    Ok(if reply.is_yes { Answer::Done } else { Answer::Negative })
}

struct Asker {
    navigation: Navigation,
    agent: usize,
}

impl Asker {
    /// What is at a point: a name for scripts, and words for people.
    fn place(&self, point: DVec3) -> (&'static str, &'static str) {
        let place = self.navigation.locate(self.agent, point);
        let code = match place {
            Place::Free => "free",
            Place::Outside => "outside",
            Place::Blocked => "blocked",
            _ => "forbidden",
        };
        (code, place_words(place))
    }

    fn nearest(&self, from: DVec3, within: Option<f64>) -> Reply {
        let (code, words) = self.place(from);
        let found = self.navigation.nearest_free(self.agent, from, within.unwrap_or(f64::INFINITY));
        let text = match found {
            Some(point) if point == from => "the point is free".to_owned(),
            Some(point) => format!("the point is {words}; free space begins {}", away(from, point)),
            None => format!("the point is {words}, and no free space is in reach"),
        };
        let (point, distance) = (found.map(|it| it.to_array()), found.map(|it| it.distance(from)));
        let json = json!({"from": code, "point": point, "distance": distance});
        Reply { is_yes: found.is_some(), text, json }
    }

    fn raycast(&self, from: DVec3, to: DVec3) -> Reply {
        let ((code, words), hit) =
            (self.place(from), self.navigation.raycast(self.agent, from, to));
        let distance = from.distance(hit.unwrap_or(to));
        let text = match hit {
            None => format!("clear for all {} m", number(distance)),
            Some(hit) if hit == from => format!("stopped at the start, which is {words}"),
            Some(hit) => format!("stopped {}", away(from, hit)),
        };
        let point = hit.map(|it| it.to_array());
        let json =
            json!({"from": code, "hit": hit.is_some(), "point": point, "distance": distance});
        Reply { is_yes: hit.is_none(), text, json }
    }

    fn reachable(&self, from: DVec3, to: DVec3) -> Reply {
        let (start, goal) = (self.place(from), self.place(to));
        let is_yes = self.navigation.is_reachable(self.agent, from, to);
        let text = match (start.0, goal.0) {
            _ if is_yes => "reachable".to_owned(),
            ("free", "free") => "not reachable: the ends are on different islands".to_owned(),
            ("free", _) => format!("not reachable: the goal is {}", goal.1),
            _ => format!("not reachable: the start is {}", start.1),
        };
        Reply { is_yes, text, json: json!({"from": start.0, "to": goal.0, "reachable": is_yes}) }
    }

    fn random(&self, from: DVec3, count: u32, seed: u32) -> Reply {
        let (code, words) = self.place(from);
        let draw = |index| {
            let seed = u64::from(seed) << 20 | u64::from(index);
            self.navigation.random_reachable(self.agent, from, seed)
        };
        let points: Vec<DVec3> = (0..count).map_while(draw).collect();
        let text = match points.is_empty() {
            true => format!("nothing can be reached: the start is {words}"),
            false => points.iter().map(|&it| output::point(it)).collect::<Vec<_>>().join("\n"),
        };
        let points: Vec<_> = points.iter().map(DVec3::to_array).collect();
        Reply { is_yes: !points.is_empty(), text, json: json!({"from": code, "points": points}) }
    }
}

fn away(from: DVec3, point: DVec3) -> String {
    format!("{} m away, at {}", number(from.distance(point)), output::point(point))
}
