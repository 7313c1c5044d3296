//! How a level's numbers are read and written.
//!
//! Every field that holds numbers names one of the modules here, as in
//! `#[serde(with = "positive")]`. A wrong value is then refused while `ron` still stands on its
//! line. They serve a number, a vector, and a list or an option of either.

use std::fmt;

use glam::DVec3;
use serde::de::{DeserializeOwned, Error, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::MAX_MAGNITUDE;
use super::mistakes::{FIELD, refusal};

/// Makes a module for `#[serde(with)]` that refuses a value for which `$check` finds a fault.
macro_rules! rule {
    ($name:ident, $check:expr) => {
        pub(super) mod $name {
            pub(in crate::level) use super::serialize;

            pub(in crate::level) fn deserialize<'de, T, D>(reader: D) -> Result<T, D::Error>
            where
                T: super::Numeric,
                D: serde::Deserializer<'de>,
            {
                super::checked(reader, $check)
            }
        }
    };
}

rule!(any, |_| None);
rule!(positive, |all| super::sign(all, |number| number > 0.0, "more than 0"));
rule!(not_negative, |all| super::sign(all, |number| number >= 0.0, "0 or more"));
rule!(not_zero, |all| super::sign(all, |number| number != 0.0, "any other number"));
rule!(climb, |all| super::up_to(all, 90.0));
rule!(climb_cost, |all| super::up_to(all, 1000.0));
rule!(band, super::band_fault);
rule!(heading, super::heading_fault);

/// What is wrong with a field, in words that follow its name, and the remedy.
type Fault = Option<(String, String)>;

fn sign(numbers: &[f64], allowed: fn(f64) -> bool, wanted: &str) -> Fault {
    let wrong = numbers.iter().find(|&&number| !allowed(number))?;
    let fault = if *wrong < 0.0 { "negative" } else { "zero" };
    Some((format!("cannot be {fault}"), format!("Change {wrong} to {wanted}")))
}

fn up_to(numbers: &[f64], most: f64) -> Fault {
    let wrong = numbers.iter().find(|number| !(0.0..=most).contains(*number))?;
    Some((format!("cannot be {wrong}"), format!("Give a number from 0 to {most}")))
}

fn band_fault(numbers: &[f64]) -> Fault {
    match *numbers {
        [low, high] if low > high => {
            Some(("is upside down".into(), format!("Give the lower first, as ({high}, {low})")))
        }
        _ => sign(numbers, |number| number >= 0.0, "0 or more"),
    }
}

fn heading_fault(numbers: &[f64]) -> Fault {
    let is_zero = numbers.len() == 3 && DVec3::from_slice(numbers).try_normalize().is_none();
    let remedy = "Give a direction such as (1, 0, 0), or leave it out to allow any";
    is_zero.then(|| ("points nowhere".into(), remedy.into()))
}

pub(super) fn serialize<T: Numeric, S: Serializer>(value: &T, to: S) -> Result<S::Ok, S::Error> {
    value.to_written().serialize(to)
}

fn checked<'de, T: Numeric, D: Deserializer<'de>>(
    reader: D,
    check: fn(&[f64]) -> Fault,
) -> Result<T, D::Error> {
    let value = T::from_written(Deserialize::deserialize(reader)?);
    let Some((fault, remedy)) = check(&Vec::from_iter(value.numbers())) else { return Ok(value) };
    Err(refusal(&format!("{FIELD} {fault}"), &remedy))
}

/// For `skip_serializing_if`: a field at its default is left out of the file.
pub(super) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// For `default`, where that is `N`.
pub(super) fn usually<const N: u16>() -> f64 {
    N.into()
}

/// For `skip_serializing_if`, beside [`usually`].
pub(super) fn is<const N: u16>(value: &f64) -> bool {
    *value == usually::<N>()
}

/// A finite number of sensible size, in any of RON's spellings. A whole one is written as such.
#[derive(Clone, Copy)]
pub(super) struct Number(pub f64);

impl Serialize for Number {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let whole = self.0 as i64;
        if whole as f64 == self.0 { to.serialize_i64(whole) } else { to.serialize_f64(self.0) }
    }
}

impl<'de> Deserialize<'de> for Number {
    fn deserialize<D: Deserializer<'de>>(reader: D) -> Result<Self, D::Error> {
        // Asking for an `f64` would refuse `0x10`.
        reader.deserialize_any(AnyNumber)
    }
}

struct AnyNumber;

impl Visitor<'_> for AnyNumber {
    type Value = Number;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a number")
    }

    fn visit_i64<E: Error>(self, value: i64) -> Result<Number, E> {
        self.visit_f64(value as f64)
    }

    fn visit_u64<E: Error>(self, value: u64) -> Result<Number, E> {
        self.visit_f64(value as f64)
    }

    fn visit_f64<E: Error>(self, value: f64) -> Result<Number, E> {
        if value.abs() <= MAX_MAGNITUDE {
            return Ok(Number(value));
        }
        let fault = if value.is_finite() { "too large" } else { "not a finite number" };
        let remedy = format!("Give a number between -{MAX_MAGNITUDE:e} and {MAX_MAGNITUDE:e}");
        Err(refusal(&format!("`{value:?}` is {fault}"), &remedy))
    }
}

/// A value that is made of numbers, and the same value made of [`Number`]s.
pub(super) trait Numeric {
    type Written: Serialize + DeserializeOwned;
    fn to_written(&self) -> Self::Written;
    fn from_written(written: Self::Written) -> Self;
    fn numbers(&self) -> impl Iterator<Item = f64>;
}

impl Numeric for f64 {
    type Written = Number;
    fn to_written(&self) -> Number {
        Number(*self)
    }
    fn from_written(written: Number) -> Self {
        written.0
    }
    fn numbers(&self) -> impl Iterator<Item = f64> {
        [*self].into_iter()
    }
}

impl Numeric for DVec3 {
    type Written = [Number; 3];
    fn to_written(&self) -> [Number; 3] {
        self.to_array().map(Number)
    }
    fn from_written(written: [Number; 3]) -> Self {
        written.map(f64::from_written).into()
    }
    fn numbers(&self) -> impl Iterator<Item = f64> {
        self.to_array().into_iter()
    }
}

impl Numeric for [f64; 2] {
    type Written = [Number; 2];
    fn to_written(&self) -> [Number; 2] {
        self.map(Number)
    }
    fn from_written(written: [Number; 2]) -> Self {
        written.map(f64::from_written)
    }
    fn numbers(&self) -> impl Iterator<Item = f64> {
        (*self).into_iter()
    }
}

impl<T: Numeric> Numeric for Option<T> {
    type Written = Option<T::Written>;
    fn to_written(&self) -> Self::Written {
        self.as_ref().map(T::to_written)
    }
    fn from_written(written: Self::Written) -> Self {
        written.map(T::from_written)
    }
    fn numbers(&self) -> impl Iterator<Item = f64> {
        self.iter().flat_map(T::numbers)
    }
}

impl<T: Numeric> Numeric for Vec<T> {
    type Written = Vec<T::Written>;
    fn to_written(&self) -> Self::Written {
        self.iter().map(T::to_written).collect()
    }
    fn from_written(written: Self::Written) -> Self {
        written.into_iter().map(T::from_written).collect()
    }
    fn numbers(&self) -> impl Iterator<Item = f64> {
        self.iter().flat_map(T::numbers)
    }
}
