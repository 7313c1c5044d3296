//! What a level may hold beyond strict RON, respelt so that `ron` reads it.
//!
//! Version 1 of the format takes all of these, and people do type them. No line is added or
//! removed, so a mistake is still reported on its own line.

use std::borrow::Cow;

use super::tokens::{Kind, tokens};

pub(super) fn to_strict_ron(text: &str) -> String {
    let mut strict = String::with_capacity(text.len());
    // The last name or number. Before text in quotes, that is its field.
    let mut field = "";
    for token in tokens(text) {
        let in_preamble = field.is_empty() && token.text.ends_with(']');
        strict.push_str(&match token.kind {
            // Such as the wide space of a Japanese keyboard.
            Kind::Space if !token.text.is_ascii() => blank(token.text),
            // A level means the same whichever extensions it names.
            Kind::Attribute if in_preamble => blank(token.text),
            Kind::Quoted if token.text.starts_with('"') && token.text.contains('\\') => {
                escaped_text(token.text, matches!(field, "path" | "r#path"))
            }
            Kind::Word => {
                field = token.text;
                plain_number(token.text)
            }
            _ => token.text.into(),
        });
    }
    strict
}

fn blank(text: &str) -> Cow<'_, str> {
    text.chars().map(|character| if character == '\n' { '\n' } else { ' ' }).collect()
}

/// `_` may stand anywhere in a number, and `0.1f32` is 0.1, not the nearest `f32`.
fn plain_number(word: &str) -> Cow<'_, str> {
    if !word.contains('_') && !word.ends_with("f32") {
        return word.into();
    }
    let digits = word.replace('_', "");
    match digits.trim_end_matches("f32").trim_end_matches("f64").parse::<f64>() {
        Ok(number) => format!("{number:?}").into(),
        Err(_) => word.into(),
    }
}

/// A path pasted from Windows has single backslashes, which as escapes would put a carriage return
/// into `meshes\rock.glb`. Such a path is taken as written.
fn escaped_text(quoted: &str, is_path: bool) -> Cow<'_, str> {
    let reads_well = |spelling: &str| {
        ron::from_str::<String>(spelling)
            .is_ok_and(|text| !(is_path && text.contains(char::is_control)))
    };
    if reads_well(quoted) {
        return quoted.into();
    }
    match bytes_as_characters(quoted) {
        respelt if reads_well(&respelt) => respelt.into(),
        _ if is_path => quoted.replace('\\', r"\\").into(),
        _ => quoted.into(),
    }
}

/// Turns `\xe9`, which alone is not UTF-8, into `\u{e9}`.
fn bytes_as_characters(quoted: &str) -> String {
    let respell = |piece: &str| {
        let mut parts = piece.split(r"\x");
        let start = parts.next().unwrap_or_default().to_owned();
        parts.fold(start, |text, part| match part.split_at_checked(2) {
            Some((digits, rest)) => text + r"\u{" + digits + "}" + rest,
            None => text + r"\x" + part,
        })
    };
    quoted.split(r"\\").map(respell).collect::<Vec<_>>().join(r"\\")
}
