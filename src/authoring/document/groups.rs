//! Groups nest as folders do. An object's `group` is a path, such as "hangar/east room", and a group
//! exists for as long as some object lies within it.

pub const SEPARATOR: char = '/';

/// The groups that hold an object of this `path`, from the outermost to its own.
pub fn ancestors(path: &str) -> impl Iterator<Item = &str> {
    let outer = path.match_indices(SEPARATOR).map(|(end, _)| &path[..end]);
    outer.chain([path]).filter(|group| !group.is_empty())
}

/// Whether `path` is `group` or lies within it. All lies within "", the level itself.
pub fn is_within(path: &str, group: &str) -> bool {
    let rest = path.strip_prefix(group);
    group.is_empty() || rest.is_some_and(|rest| rest.is_empty() || rest.starts_with(SEPARATOR))
}

pub fn parent(path: &str) -> &str {
    path.rsplit_once(SEPARATOR).map_or("", |(parent, _)| parent)
}

/// A group's own name.
pub fn leaf(path: &str) -> &str {
    path.rsplit_once(SEPARATOR).map_or(path, |(_, leaf)| leaf)
}

pub fn join(parent: &str, leaf: &str) -> String {
    if parent.is_empty() { leaf.to_owned() } else { format!("{parent}{SEPARATOR}{leaf}") }
}
