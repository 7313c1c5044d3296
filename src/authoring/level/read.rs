//! From a level file's text to a [`Level`], checking each value where it stands.

use std::collections::HashMap;
use std::path::Path;

use glam::DVec3;

use super::comments::ListComments;
use super::read_object::object;
use super::read_zones::{seed, zone};
use super::syntax::{Reader, Record, Result};
use super::{
    Agent, Bookmark, Comments, Expect, Level, MAX_LAYERS, Object, Resolution, Route, Seed, VERSION,
    Volume, Zone,
};
use crate::error::{quoted, suggest};
use crate::limits;

const LEVEL: Record = Record {
    field_of: "a field of a level",
    fields: &[
        "version",
        "agents",
        "volumes",
        "objects",
        "zones",
        "seeds",
        "inside_only",
        "routes",
        "bookmarks",
    ],
    required: 1,
    example: "Level(version: 1, objects: [...])",
};

pub(super) fn level(text: &str, folder: &Path) -> Result<Level> {
    let reader = &mut Reader::new(text);
    let mut level = Level::default();
    reader.skip_attributes();
    let start = reader.start();
    level.comments.header =
        reader.take_comments().into_iter().skip_while(String::is_empty).collect();
    reader.eat_word("Level");
    if !reader.eat(b'(') {
        let remedy = format!("A level file looks like `{}`", LEVEL.example);
        return Err(crate::FileError { remedy, ..reader.unexpected("`Level(`", "") });
    }
    let mut seen = 0;
    let mut route_starts = Vec::new();
    while !reader.eat(b')') {
        let above = reader.take_comments();
        let notes = &mut level.comments;
        let comments = match reader.field(&LEVEL, &mut seen)? {
            "agents" => items(reader, &mut level.agents, &mut notes.agents, agent)?,
            "volumes" => items(reader, &mut level.volumes, &mut notes.volumes, volume)?,
            "objects" => {
                items(reader, &mut level.objects, &mut notes.objects, |r| object(r, folder))?
            }
            "zones" => items(reader, &mut level.zones, &mut notes.zones, zone)?,
            "seeds" => items(reader, &mut level.seeds, &mut notes.seeds, seed)?,
            "inside_only" => {
                level.inside_only = reader.boolean()?;
                &mut notes.inside_only
            }
            "bookmarks" => items(reader, &mut level.bookmarks, &mut notes.bookmarks, bookmark)?,
            "routes" => items(reader, &mut level.routes, &mut notes.routes, |reader| {
                route_starts.push(reader.start());
                route(reader)
            })?,
            _ => version(reader).map(|()| &mut notes.version)?,
        };
        *comments = reader.separator_and_comments(b')', above)?;
    }
    level.comments.closing = closing_comments(reader);
    reader.check_required(&LEVEL, seen, start)?;
    if !reader.at_end() {
        return Err(
            reader.unexpected("the end of the file", "Look for one closing bracket too many")
        );
    }
    level.comments.footer = closing_comments(reader);
    check_route_agents(reader, &level, &route_starts)?;
    Ok(level)
}

fn version(reader: &mut Reader) -> Result<()> {
    let start = reader.start();
    let version = reader.number()?;
    if version == f64::from(VERSION) {
        return Ok(());
    }
    Err(if version > f64::from(VERSION) {
        let cause = format!("the level has version {version}, newer than this Voxwing's {VERSION}");
        reader.error_at(start, cause, "Update Voxwing to open it")
    } else {
        reader.error_at(
            start,
            format!("there is no version {version}"),
            format!("Write `version: {VERSION}`"),
        )
    })
}

fn closing_comments(reader: &mut Reader) -> Vec<String> {
    let mut comments = reader.take_comments();
    comments.pop_if(|last| last.is_empty());
    comments
}

/// What the elements of a level's lists have in common.
trait Item {
    /// The type's name, which RON allows before the bracket.
    const TYPE: &str;
    fn name(&self) -> &str;
    fn comments_mut(&mut self) -> &mut Comments;
}

macro_rules! impl_item {
    ($($item:ident),*) => {$(
        impl Item for $item {
            const TYPE: &str = stringify!($item);
            fn name(&self) -> &str {
                &self.name
            }
            fn comments_mut(&mut self) -> &mut Comments {
                &mut self.comments
            }
        }
    )*};
}
impl_item!(Agent, Volume, Object, Zone, Seed, Route, Bookmark);

/// Reads a list of uniquely named items, and returns the place for the comments around it.
fn items<'c, T: Item>(
    reader: &mut Reader,
    items: &mut Vec<T>,
    comments: &'c mut ListComments,
    mut read: impl FnMut(&mut Reader) -> Result<T>,
) -> Result<&'c mut Comments> {
    reader.expect(b'[', "[(name: ...), (name: ...)]")?;
    let mut starts = Vec::new();
    while !reader.eat(b']') {
        limits::ITEMS.check(items.len() + 1)?;
        let above = reader.take_comments();
        starts.push(reader.start());
        reader.eat_word(T::TYPE);
        let mut item = read(reader)?;
        *item.comments_mut() = reader.separator_and_comments(b']', above)?;
        items.push(item);
    }
    comments.closing = closing_comments(reader);

    let mut first_use = HashMap::with_capacity(items.len());
    for (item, &start) in items.iter().zip(&starts) {
        if let Some(earlier) = first_use.insert(item.name(), start) {
            let (kind, name) = (T::TYPE.to_lowercase(), quoted(item.name()));
            let cause = format!("two {kind}s are named {name}");
            let remedy = format!("Rename this one, or the one on line {}", reader.line_at(earlier));
            return Err(reader.error_at(start, cause, remedy));
        }
    }
    Ok(&mut comments.around)
}

fn check_route_agents(reader: &Reader, level: &Level, starts: &[usize]) -> Result<()> {
    let agents = level.runtime_agents();
    let names: std::collections::BTreeSet<&str> = agents.iter().map(|a| a.name.as_str()).collect();
    for (route, &start) in level.routes.iter().zip(starts) {
        if let Some(agent) = route.agent.as_deref().filter(|agent| !names.contains(agent)) {
            let (route, name) = (quoted(&route.name), quoted(agent));
            let cause = format!("route {route} is flown by {name}, and there is no such agent");
            return Err(reader.error_at(start, cause, suggest(agent, names)));
        }
    }
    Ok(())
}

/// What a number must be, beyond finite.
#[derive(Clone, Copy)]
pub(super) enum Range {
    Positive,
    NotNegative,
    NotZero,
}

impl Range {
    fn check(self, reader: &Reader, start: usize, field: &str, value: f64) -> Result<f64> {
        let (allowed, wanted) = match self {
            Self::Positive => (value > 0.0, "more than 0"),
            Self::NotNegative => (value >= 0.0, "0 or more"),
            Self::NotZero => (value != 0.0, "any other number"),
        };
        if allowed {
            return Ok(value);
        }
        let fault = if value < 0.0 { "negative" } else { "zero" };
        let cause = format!("`{field}` cannot be {fault}");
        Err(reader.error_at(start, cause, format!("Change {value} to {wanted}")))
    }

    pub fn number(self, reader: &mut Reader, field: &str) -> Result<f64> {
        let (start, value) = (reader.start(), reader.number()?);
        self.check(reader, start, field, value)
    }

    pub fn vector(self, reader: &mut Reader, field: &str) -> Result<DVec3> {
        let (start, vector) = (reader.start(), reader.vector()?);
        for value in vector.to_array() {
            self.check(reader, start, field, value)?;
        }
        Ok(vector)
    }
}

fn agent(reader: &mut Reader) -> Result<Agent> {
    const AGENT: Record = Record {
        field_of: "a field of an agent",
        fields: &["name", "radius", "speed", "acceleration", "turn_rate"],
        required: 1,
        example: r#"(name: "drone", radius: 0.4)"#,
    };
    let mut agent = Agent::default();
    reader.record(&AGENT, |reader, field| {
        match field {
            "name" => agent.name = reader.string()?,
            "speed" => agent.speed = Range::Positive.number(reader, field)?,
            "acceleration" => agent.acceleration = Range::Positive.number(reader, field)?,
            "turn_rate" => agent.turn_rate = Range::Positive.number(reader, field)?,
            _ => agent.radius = Range::NotNegative.number(reader, field)?,
        }
        Ok(())
    })?;
    Ok(agent)
}

fn volume(reader: &mut Reader) -> Result<Volume> {
    const VOLUME: Record = Record {
        field_of: "a field of a volume",
        fields: &["name", "size", "center", "rotation", "layers", "voxel_size"],
        required: 2,
        example: r#"(name: "main", size: (64, 20, 64))"#,
    };
    let mut volume = Volume::new("", DVec3::ZERO, DVec3::ZERO);
    let mut resolution = None;
    reader.record(&VOLUME, |reader, field| {
        match field {
            "name" => volume.name = reader.string()?,
            "size" => volume.size = Range::Positive.vector(reader, field)?,
            "center" => volume.center = reader.vector()?,
            "rotation" => volume.rotation = reader.vector()?,
            _ if resolution.is_some() => {
                let (start, cause) =
                    (reader.start(), "a volume has both `layers` and `voxel_size`");
                return Err(reader.error_at(
                    start,
                    cause.into(),
                    "Keep one: each decides the other",
                ));
            }
            "layers" => resolution = Some(Resolution::Layers(layers(reader)?)),
            _ => resolution = Some(Resolution::VoxelSize(Range::Positive.number(reader, field)?)),
        }
        Ok(())
    })?;
    volume.resolution = resolution.unwrap_or(volume.resolution);
    Ok(volume)
}

fn layers(reader: &mut Reader) -> Result<u8> {
    let (start, count) = (reader.start(), reader.number()?);
    (0..=MAX_LAYERS).find(|&layers| f64::from(layers) == count).ok_or_else(|| {
        let remedy = format!("Give a whole number from 0 to {MAX_LAYERS}");
        reader.error_at(start, format!("a volume cannot have {count} layers"), remedy)
    })
}

fn route(reader: &mut Reader) -> Result<Route> {
    const ROUTE: Record = Record {
        field_of: "a field of a route",
        fields: &["name", "from", "to", "via", "loop", "agent", "max_length", "expect"],
        required: 3,
        example: r#"(name: "patrol", from: (0, 2, 0), to: (20, 8, 5))"#,
    };
    let mut route = Route::new("", DVec3::ZERO, DVec3::ZERO);
    reader.record(&ROUTE, |reader, field| {
        match field {
            "name" => route.name = reader.string()?,
            "from" => route.from = reader.vector()?,
            "to" => route.to = reader.vector()?,
            "via" => route.via = reader.list(Reader::vector)?,
            "loop" => route.looped = reader.boolean()?,
            "agent" => route.agent = reader.optional(Reader::string)?,
            "max_length" => {
                route.max_length = reader.optional(|r| Range::NotNegative.number(r, field))?
            }
            _ => {
                let index = reader.name_among("an outcome", &["Reachable", "Unreachable"])?;
                route.expect = [Expect::Reachable, Expect::Unreachable][index];
            }
        }
        Ok(())
    })?;
    Ok(route)
}

fn bookmark(reader: &mut Reader) -> Result<Bookmark> {
    const BOOKMARK: Record = Record {
        field_of: "a field of a bookmark",
        fields: &["name", "eye", "target"],
        required: 3,
        example: r#"(name: "gate", eye: (20, 10, 20), target: (0, 2, 0))"#,
    };
    let mut bookmark = Bookmark::new("", DVec3::ZERO, DVec3::ZERO);
    reader.record(&BOOKMARK, |reader, field| {
        match field {
            "name" => bookmark.name = reader.string()?,
            "eye" => bookmark.eye = reader.vector()?,
            _ => bookmark.target = reader.vector()?,
        }
        Ok(())
    })?;
    Ok(bookmark)
}
