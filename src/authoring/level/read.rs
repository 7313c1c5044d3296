//! From a level file's text to a [`Level`]. `ron` reads the values; this adds their comments, and
//! checks what no single value can show.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;

use serde::Deserialize;

use super::outline::Outline;
use super::{Item, Level, lenient, mistakes, ron_options};
use crate::FileError;
use crate::files::error::{quoted, suggest};
use crate::files::{paths, text};

pub(super) fn level(text: &str, folder: &Path) -> Result<Level, FileError> {
    let mut outline = Outline::of(text)?;
    let mut level = values(&lenient::to_strict_ron(text))?;
    complete(&mut level.agents, &mut outline, text)?;
    complete(&mut level.volumes, &mut outline, text)?;
    complete(&mut level.objects, &mut outline, text)?;
    complete(&mut level.zones, &mut outline, text)?;
    complete(&mut level.seeds, &mut outline, text)?;
    complete(&mut level.routes, &mut outline, text)?;
    complete(&mut level.squads, &mut outline, text)?;
    complete(&mut level.players, &mut outline, text)?;
    complete(&mut level.bookmarks, &mut outline, text)?;
    check_route_agents(&level, &outline, text)?;
    check_squads(&level, &outline, text)?;
    check_zone_agents(&level, &outline, text)?;
    check_speeds(&level, &outline, text)?;
    check_openings(&level, &outline, text)?;
    check_tracks(&level, &outline, text)?;
    level.comments = outline.comments;
    for path in level.objects.iter_mut().filter_map(|object| object.shape.path_mut()) {
        *path = paths::resolve(folder, &path.to_string_lossy());
    }
    Ok(level)
}

fn values(text: &str) -> Result<Level, FileError> {
    let mut reader = ron::Deserializer::from_str_with_options(text, &ron_options())
        .map_err(|error| mistakes::explain(&error.code, text, 0))?;
    Level::deserialize(&mut reader)
        .and_then(|level| reader.end().map(|()| level))
        .map_err(|error| mistakes::explain(&error, text, text.len() - reader.remainder().len()))
}

/// Gives the items of one list their comments, and checks that their names differ.
fn complete<T: Item>(items: &mut [T], outline: &mut Outline, text: &str) -> Result<(), FileError> {
    let mut first_use = HashMap::with_capacity(items.len());
    for (item, entry) in items.iter_mut().zip(outline.lists.entry(T::LIST).or_default()) {
        *item.comments_mut() = std::mem::take(&mut entry.comments);
        let name = T::name(item);
        if let Some(earlier) = first_use.insert(name, entry.start) {
            let cause = format!("two {} are named {}", T::LIST, quoted(name));
            let earlier = text::line_at(text, earlier);
            let remedy = format!("Rename this one, or the one on line {earlier}");
            return Err(FileError::new(cause, remedy).at_line(text::line_at(text, entry.start)));
        }
    }
    Ok(())
}

fn check_openings(level: &Level, outline: &Outline, text: &str) -> Result<(), FileError> {
    for (object, entry) in level.objects.iter().zip(&outline.lists[super::Object::LIST]) {
        let is_box = matches!(object.shape, super::ShapeSpec::Box { .. });
        if object.navigation == super::Role::Opening && !is_box {
            let (name, kind) = (quoted(&object.name), object.shape.kind());
            let cause = format!("the opening {name} has the shape {kind}, and only a Box can cut");
            let remedy = "Write its shape like Box(size: (2, 3, 1))";
            return Err(FileError::new(cause, remedy).at_line(text::line_at(text, entry.start)));
        }
    }
    Ok(())
}

fn check_tracks(level: &Level, outline: &Outline, text: &str) -> Result<(), FileError> {
    const MOST: usize = super::Track::MOST_POINTS;
    for (object, entry) in level.objects.iter().zip(&outline.lists[super::Object::LIST]) {
        let Some(track) = &object.track else { continue };
        let (fault, remedy) = match track.points.len() {
            points if points > MOST => (format!("more than {MOST} points"), "Remove some"),
            points if track.waits.len() > points + 1 => {
                ("more waits than stops".into(), "Give one for the start, then one for each point")
            }
            _ => continue,
        };
        let cause = format!("the track of {} has {fault}", quoted(&object.name));
        return Err(FileError::new(cause, remedy).at_line(text::line_at(text, entry.start)));
    }
    Ok(())
}

fn check_route_agents(level: &Level, outline: &Outline, text: &str) -> Result<(), FileError> {
    let agents = level.runtime_agents();
    let names: BTreeSet<&str> = agents.iter().map(|agent| agent.name.as_str()).collect();
    for (route, entry) in level.routes.iter().zip(&outline.lists[super::Route::LIST]) {
        if let Some(agent) = route.agent.as_deref().filter(|agent| !names.contains(agent)) {
            let (route, name) = (quoted(&route.name), quoted(agent));
            let cause = format!("route {route} is flown by {name}, and there is no such agent");
            let line = text::line_at(text, entry.start);
            return Err(FileError::new(cause, suggest(agent, names)).at_line(line));
        }
    }
    Ok(())
}

fn check_squads(level: &Level, outline: &Outline, text: &str) -> Result<(), FileError> {
    let agents = level.runtime_agents();
    let agents: BTreeSet<&str> = agents.iter().map(|agent| agent.name.as_str()).collect();
    let routes: BTreeSet<&str> = level.routes.iter().map(|route| route.name.as_str()).collect();
    let squads: BTreeSet<&str> = level.squads.iter().map(|squad| squad.name.as_str()).collect();
    for (squad, entry) in level.squads.iter().zip(&outline.lists[super::Squad::LIST]) {
        let references = [
            ("agent", squad.agent.as_ref(), &agents),
            ("route", squad.order.route(), &routes),
            ("squad", squad.order.target().and_then(Option::as_ref), &squads),
        ];
        for (kind, name, known) in references {
            let Some(name) = name.filter(|name| !known.contains(name.as_str())) else { continue };
            let (squad, unknown) = (quoted(&squad.name), quoted(name));
            let cause = format!("squad {squad} names the {kind} {unknown}, and there is none");
            let remedy = match known.is_empty() {
                true => format!("Add that {kind}"),
                false => suggest(name, known.iter().copied()),
            };
            return Err(FileError::new(cause, remedy).at_line(text::line_at(text, entry.start)));
        }
    }
    Ok(())
}

fn check_zone_agents(level: &Level, outline: &Outline, text: &str) -> Result<(), FileError> {
    let agents = level.runtime_agents();
    let names: BTreeSet<&str> = agents.iter().map(|agent| agent.name.as_str()).collect();
    for (zone, entry) in level.zones.iter().zip(&outline.lists[super::Zone::LIST]) {
        if let Some(agent) = zone.agents.iter().flatten().find(|it| !names.contains(it.as_str())) {
            let (zone, name) = (quoted(&zone.name), quoted(agent));
            let cause = format!("zone {zone} is for {name}, and there is no such agent");
            let line = text::line_at(text, entry.start);
            return Err(FileError::new(cause, suggest(agent, names)).at_line(line));
        }
    }
    Ok(())
}

fn check_speeds(level: &Level, outline: &Outline, text: &str) -> Result<(), FileError> {
    let mut agents = level.agents.iter().zip(&outline.lists[super::Agent::LIST]);
    let Some((agent, entry)) = agents.find(|(it, _)| it.min_speed > it.speed) else {
        return Ok(());
    };
    let (name, least, most) = (quoted(&agent.name), agent.min_speed, agent.speed);
    let cause = format!("agent {name} has a `min_speed` of {least}, above its `speed` of {most}");
    let remedy = "Lower `min_speed`, or raise `speed`";
    Err(FileError::new(cause, remedy).at_line(text::line_at(text, entry.start)))
}
