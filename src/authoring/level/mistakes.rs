//! Puts `ron`'s errors into a designer's words, each with its line and a remedy.

use ron::Error;

use super::tokens::{Kind, Token, tokens};
use crate::FileError;
use crate::files::error::{quoted, suggest};
use crate::files::text;

/// Stands, in a cause, for the name of the field that is being read.
pub(super) const FIELD: &str = "\0";

/// The error for a value that is good RON and makes no sense. Serde carries one string, so its
/// first line is the cause and its second the remedy.
pub(super) fn refusal<E: serde::de::Error>(cause: &str, remedy: &str) -> E {
    E::custom(format_args!("{cause}\n{remedy}"))
}

/// For each type or variant of the file: what to call it, and how it is written.
const GLOSSARY: &[(&str, &str, &str)] = &[
    ("Level", "a level", "Level(version: 1, objects: [...])"),
    ("Agent", "an agent", r#"(name: "drone", radius: 0.4)"#),
    ("Volume", "a volume", r#"(name: "main", size: (64, 20, 64))"#),
    ("Object", "an object", r#"(name: "wall", shape: Box(size: (10, 4, 0.2)))"#),
    ("Track", "a track", "(points: [(0, 4, 0)], speed: 2)"),
    ("Zone", "a zone", r#"(name: "door", size: (3, 3, 0.5), effect: Gate(open: true))"#),
    ("Seed", "a seed", r#"(name: "hall", position: (0, 2, 0))"#),
    ("Route", "a route", r#"(name: "patrol", from: (0, 2, 0), to: (20, 8, 5))"#),
    ("Squad", "a squad", r#"(name: "guards", count: 6, position: (0, 2, 0))"#),
    ("Player", "a player", r#"(name: "player", position: (0, 2, 0))"#),
    ("Order", "an order", "GoTo((20, 2, 0))"),
    ("GoTo", "a GoTo", "GoTo((20, 2, 0))"),
    ("Follow", "a Follow", r#"Follow(route: "approach")"#),
    ("Patrol", "a Patrol", r#"Patrol(route: "rounds")"#),
    ("Chase", "a Chase", "Chase(distance: 3)"),
    ("Flee", "a Flee", "Flee(distance: 10)"),
    ("Escort", "an Escort", r#"Escort(squad: "convoy")"#),
    ("Wander", "a Wander", "Wander(radius: 8)"),
    ("Start", "a start", "After(5)"),
    ("After", "an After", "After(5)"),
    ("PlayerEnters", "a PlayerEnters", "PlayerEnters(center: (0, 2, 0), size: (4, 4, 4))"),
    ("AnyEnters", "an AnyEnters", "AnyEnters(center: (0, 2, 0), size: (4, 4, 4))"),
    ("Bookmark", "a bookmark", r#"(name: "gate", eye: (20, 10, 20), target: (0, 2, 0))"#),
    ("Shape", "a shape", "Box(size: (10, 4, 0.2))"),
    ("Box", "a Box", "Box(size: (10, 4, 0.2))"),
    ("Sphere", "a Sphere", "Sphere(radius: 3)"),
    ("Capsule", "a Capsule", "Capsule(radius: 0.5, height: 6)"),
    ("Cylinder", "a Cylinder", "Cylinder(radius: 0.5, height: 4)"),
    ("Ramp", "a Ramp", "Ramp(size: (4, 2, 2))"),
    ("Stairs", "Stairs", "Stairs(size: (4, 2, 2), steps: 8)"),
    ("Hull", "a Hull", "Hull(points: [(0, 0, 0), (4, 0, 0), (0, 0, 4), (0, 2, 0)])"),
    ("Mesh", "a Mesh", r#"Mesh(path: "meshes/keep.glb")"#),
    ("Heightmap", "a Heightmap", r#"Heightmap(path: "hills.r16", size: (1024, 200, 1024))"#),
    ("Effect", "a zone's effect", "NoFly"),
    ("Cost", "a Cost", "Cost(3)"),
    ("Gate", "a Gate", "Gate(open: true)"),
    ("Role", "a navigation role", "Solid"),
    ("Expect", "an outcome", "Unreachable"),
    ("Search", "a search", "Links"),
    ("Preset", "a preset", "Blender"),
    ("UpAxis", "an up axis", "Z"),
];

fn look_up(name: &str) -> Option<(&'static str, &'static str)> {
    GLOSSARY.iter().find(|entry| entry.0 == name).map(|&(_, words, example)| (words, example))
}

fn words_for(name: Option<&str>) -> &'static str {
    name.and_then(look_up).map_or("this", |(words, _)| words)
}

/// Explains the `error` that stopped `ron` at byte `offset` of `text`.
pub(super) fn explain(error: &Error, text: &str, offset: usize) -> FileError {
    let near = Surroundings::of(text, offset);
    if near.next.is_some_and(|token| token.text == "\0") {
        let cause = "this is not text, or is UTF-16 with no byte-order mark";
        return FileError::new(cause, "Save the file as UTF-8");
    }
    if let Some(start) = near.runaway_quote {
        return FileError::new("a quote is never closed", "Add the closing `\"`")
            .at_line(text::line_at(text, start));
    }
    let at = match error {
        Error::MissingStructField { .. } => near.brackets.last().map_or(offset, |it| it.start),
        Error::UnclosedBlockComment => tokens(text).last().map_or(0, |comment| comment.start),
        Error::Message(_) | Error::InvalidValueForType { .. } => near.last.map_or(0, Token::end),
        _ => offset.min(text.trim_end().len()),
    };
    let (cause, remedy) = wrong_value(error, &near).unwrap_or_else(|| wrong_syntax(error, &near));
    FileError::new(cause, remedy).at_line(text::line_at(text, at))
}

fn wrong_value(error: &Error, near: &Surroundings) -> Option<(String, String)> {
    Some(match error {
        Error::Message(message) => {
            let (cause, remedy) = message.split_once('\n')?;
            (cause.replace(FIELD, &quoted(near.field)), remedy.to_owned())
        }
        Error::NoSuchStructField { expected, found, outer } => {
            // `max_speed` is spelt most like `min_speed`, and means `speed`.
            let bare = found.strip_prefix("max_").filter(|bare| expected.contains(bare));
            (
                format!("{} is not a field of {}", quoted(found), words_for(outer.as_deref())),
                suggest(bare.unwrap_or(found), expected.iter().copied()),
            )
        }
        Error::NoSuchEnumVariant { expected, found, outer } => (
            format!("{} is not {}", quoted(found), words_for(outer.as_deref())),
            suggest(found, expected.iter().copied()),
        ),
        Error::MissingStructField { field, outer } => (
            format!("`{field}` is missing"),
            match outer.as_deref().and_then(look_up) {
                Some((_, example)) => format!("Add it, as in `{example}`"),
                None => "Add it".to_owned(),
            },
        ),
        Error::DuplicateStructField { field, .. } => {
            (format!("`{field}` is given twice"), "Remove one".to_owned())
        }
        Error::InvalidEscape(_) | Error::Utf8Error(_) => (
            format!("{} has an unknown escape", quoted(near.last?.text)),
            r"Write a backslash as `\\`".to_owned(),
        ),
        _ => return None,
    })
}

fn wrong_syntax(error: &Error, near: &Surroundings) -> (String, String) {
    const NO_UNIT: &str = "Write it like `2` or `-0.5`, with no unit";
    let like = |example: &str| format!("Write it as `{example}`");
    let numbers = if near.field == "height" { "(low, high)" } else { "(x, y, z)" };
    let example_of = |name: &str| look_up(name).map_or(numbers, |(_, example)| example);
    let (mut found, last) = (near.next, near.last.map_or("", |token| token.text));
    let (expected, remedy): (&str, String) = match error {
        Error::UnclosedBlockComment => {
            return ("there is a comment that is never closed".into(), "End it with `*/`".into());
        }
        Error::ExpectedNamedStructLike("Level")
        | Error::ExpectedDifferentStructName { expected: "Level", .. } => {
            let found = near.last.or(found).map_or("nothing".into(), |it| quoted(it.text));
            let remedy = format!("A level file looks like `{}`", example_of("Level"));
            return (format!("expected `Level(`, found {found}"), remedy);
        }
        Error::ExpectedNamedStructLike(name)
        | Error::ExpectedDifferentStructName { expected: name, .. } => {
            found = near.last.filter(|token| token.kind == Kind::Word).or(found);
            (words_for(Some(name)), like(example_of(name)))
        }
        Error::InvalidValueForType { .. } if near.last.is_some_and(|it| it.text != ":") => {
            found = near.last;
            ("a number", NO_UNIT.into())
        }
        _ if near.within_word => {
            found = near.last;
            ("a number", NO_UNIT.into())
        }
        Error::InvalidValueForType { .. }
        | Error::ExpectedFloat
        | Error::ExpectedInteger
        | Error::UnexpectedChar(_) => ("a number", NO_UNIT.into()),
        // A point that is a variant's one value has brackets of its own.
        Error::ExpectedStructLike
            if last == "(" && near.brackets.last().is_some_and(|it| it.after == "GoTo") =>
        {
            ("`(`", like(example_of("GoTo")))
        }
        Error::ExpectedStructLike => ("`(`", like(example_of(last))),
        Error::ExpectedStructLikeEnd => {
            ("`)`", like(example_of(near.brackets.last().map_or("", |it| it.after))))
        }
        Error::ExpectedDifferentLength { .. } => ("another number", like(numbers)),
        Error::ExpectedArray => ("`[`", like("[first, second]")),
        Error::ExpectedMapColon => ("`:`", like("field: value")),
        Error::ExpectedBoolean => ("`true` or `false`", "Write one of them, with no quotes".into()),
        Error::ExpectedString => ("text in quotes", "Put straight double quotes around it".into()),
        Error::ExpectedIdentifier | Error::SuggestRawIdentifier(_) => {
            // Either a variant's field lacks its name, or a variant is in quotes.
            let variant = near.brackets.last().filter(|_| last == "(").map(|it| it.after);
            let name = variant.or(found.map(|it| it.text.trim_matches('"')));
            let remedy = name.and_then(look_up).map(|(_, example)| like(example));
            let usual = || "Write it as in `shape: Sphere(radius: 3)`".into();
            ("a name, without quotes", remedy.unwrap_or_else(usual))
        }
        Error::TrailingCharacters => {
            ("the end of the file", "Look for one closing bracket too many".into())
        }
        _ => (
            "a comma or a closing bracket",
            "Look for a missing comma or bracket just before this".into(),
        ),
    };
    match found {
        Some(found) => (format!("expected {expected}, found {}", quoted(found.text)), remedy),
        None => (
            format!("the file ends where {expected} should come"),
            "Close every bracket, or restore the file if it was cut short".into(),
        ),
    }
}

/// What lies round the place of a mistake.
#[derive(Default)]
struct Surroundings<'a> {
    /// The token of data that starts before it, and the one after that.
    last: Option<Token<'a>>,
    next: Option<Token<'a>>,
    /// Whether the place is inside `last`, as it is after the `1` of `1m`.
    within_word: bool,
    /// The last field to be named.
    field: &'a str,
    /// Those still open. `ron` limits their number.
    brackets: Vec<Bracket<'a>>,
    /// The start of a quote that has run past its line, and so swallowed what was meant as data.
    runaway_quote: Option<usize>,
}

struct Bracket<'a> {
    start: usize,
    /// The token before it, such as `Box`.
    after: &'a str,
}

impl<'a> Surroundings<'a> {
    fn of(text: &'a str, offset: usize) -> Self {
        let mut near = Self::default();
        for token in tokens(text).filter(|token| token.is_data() || token.kind == Kind::Attribute) {
            if token.start >= offset {
                near.next = Some(token);
                break;
            }
            let before = near.last.replace(token).map_or("", |last| last.text);
            match token.nesting() {
                1 => near.brackets.push(Bracket { start: token.start, after: before }),
                -1 => drop(near.brackets.pop()),
                _ if token.text == ":" => near.field = before,
                _ => {}
            }
        }
        near.within_word = near.last.is_some_and(|it| it.kind == Kind::Word && offset < it.end());
        let runs_away = |it: &Token| it.text.contains('\n') || it.end() == text.len();
        near.runaway_quote =
            near.last.filter(|it| it.kind == Kind::Quoted && runs_away(it)).map(|it| it.start);
        near
    }
}
