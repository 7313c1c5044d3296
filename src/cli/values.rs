//! Parsers for the values of flags, with messages that say what is wanted.

use glam::DVec3;
use voxwing_authoring::level::MAX_MAGNITUDE;

fn finite(text: &str) -> Result<f64, String> {
    let number = text.trim().parse().ok().filter(|number: &f64| number.abs() <= MAX_MAGNITUDE);
    number.ok_or_else(|| format!("`{text}` is not a number in range; write it like 2 or 0.5"))
}

/// Metres, which may be 0.
pub fn length(text: &str) -> Result<f64, String> {
    Some(finite(text)?)
        .filter(|length| *length >= 0.0)
        .ok_or_else(|| "it must be 0 or more".to_owned())
}

/// Metres, more than 0.
pub fn positive_length(text: &str) -> Result<f64, String> {
    Some(finite(text)?)
        .filter(|length| *length > 0.0)
        .ok_or_else(|| "it must be more than 0".to_owned())
}

/// `X,Y,Z`, also with the brackets and spaces of a point copied from a level.
pub fn point(text: &str) -> Result<DVec3, String> {
    match text.trim_matches(['(', ')', '[', ']', ' ']).split(',').collect::<Vec<_>>()[..] {
        [x, y, z] => Ok(DVec3::new(finite(x)?, finite(y)?, finite(z)?)),
        _ => Err("a point is three numbers with commas between, like -20,2.5,0".to_owned()),
    }
}

/// `X,Y,Z` in metres, each more than 0.
pub fn size(text: &str) -> Result<DVec3, String> {
    Some(point(text)?)
        .filter(|size| size.min_element() > 0.0)
        .ok_or_else(|| "each side must be more than 0".to_owned())
}

/// A number of threads.
pub fn threads() -> impl clap::builder::TypedValueParser<Value = u16> {
    clap::value_parser!(u16).range(1..=1024)
}
