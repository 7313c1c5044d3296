//! Parsers for the values of flags, with messages that say what is wanted.

use glam::DVec3;
use voxwing_authoring::level::{COSTS, MAX_MAGNITUDE};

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

/// From 0 to `most`.
pub fn up_to(text: &str, most: f64) -> Result<f64, String> {
    Some(finite(text)?)
        .filter(|number| (0.0..=most).contains(number))
        .ok_or_else(|| format!("it must be from 0 to {most}"))
}

/// `X,Y,Z`, not all 0.
pub fn direction(text: &str) -> Result<DVec3, String> {
    let nowhere = "it points nowhere; give a direction such as 1,0,0";
    point(text)?.try_normalize().ok_or_else(|| nowhere.to_owned())
}

/// `LOW,HIGH` in metres.
pub fn band(text: &str) -> Result<[f64; 2], String> {
    let heights = text.trim_matches(['(', ')', '[', ']', ' ']).split_once(',');
    let (low, high) = heights.ok_or("a band is two heights with a comma between, like 10,30")?;
    Some([length(low)?, length(high)?])
        .filter(|[low, high]| low <= high)
        .ok_or_else(|| "it is upside down; give the lower height first".to_owned())
}

/// `NAME=COST`.
pub fn zone_cost(text: &str) -> Result<(String, f64), String> {
    let (name, cost) =
        text.rsplit_once('=').ok_or("write a zone's name and its cost, like smoke=5")?;
    Some((name.to_owned(), finite(cost)?))
        .filter(|(_, cost)| COSTS.contains(cost))
        .ok_or_else(|| "a cost must be from 0.01 to 1000".to_owned())
}

/// A number of threads.
pub fn threads() -> impl clap::builder::TypedValueParser<Value = u16> {
    clap::value_parser!(u16).range(1..=1024)
}
