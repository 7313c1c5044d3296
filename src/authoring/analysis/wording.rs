//! Lengths, places and lists of names, as they read in a sentence.

use glam::DVec3;

use crate::level::{Order, Squad, Start};

/// To two decimals, or to two digits if smaller, without trailing zeros.
pub fn number(value: f64) -> String {
    let decimals = (1.0 - value.abs().log10().floor()).clamp(2.0, 6.0) as usize;
    short_number(value, decimals)
}

/// A number for people: at most `decimals` places, and no trailing zeros.
pub fn short_number(value: f64, decimals: usize) -> String {
    let text = format!("{value:.decimals$}");
    let text = match text.contains('.') {
        true => text.trim_end_matches('0').trim_end_matches('.'),
        false => &text,
    };
    if text == "-0" { "0" } else { text }.to_owned()
}

pub fn metres(length: f64) -> String {
    format!("{} m", number(length))
}

/// For a limit, which should not be overstated: 2.278 reads as 2.27. Within the precision of a
/// measured gap it does round up, so that a door of 1.5 m has room for 0.75.
pub fn metres_at_most(length: f64) -> String {
    let step = 10_f64.powf((length.log10().floor() - 1.0).clamp(-6.0, -2.0));
    metres((length / step + 0.1).floor() * step)
}

pub fn cubic_metres(volume: f64) -> String {
    if volume < 100.0 { format!("{} m³", number(volume)) } else { format!("{volume:.0} m³") }
}

pub fn point(point: DVec3) -> String {
    format!("({})", point.to_array().map(|part| short_number(part, 2)).join(", "))
}

/// "38 ms", "1.3 s".
pub fn seconds(seconds: f64) -> String {
    match seconds {
        ..0.9995 => format!("{:.0} ms", (seconds * 1e3).max(1.0)),
        ..9.95 => format!("{seconds:.1} s"),
        _ => format!("{seconds:.0} s"),
    }
}

/// "35 kB", "1.2 MB".
pub fn bytes(count: u64) -> String {
    let (amount, unit) = match count as f64 {
        count @ ..999.5e3 => (count / 1e3, "kB"),
        count @ ..999.5e6 => (count / 1e6, "MB"),
        count => (count / 1e9, "GB"),
    };
    format!("{amount:.*} {unit}", usize::from(amount < 9.95))
}

/// `"a"`, `"a" and "b"`, `"a", "b" and "c"`.
pub fn names<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    let quoted: Vec<_> = names.into_iter().map(|name| format!("\"{name}\"")).collect();
    match quoted.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} and {last}", rest.join(", ")),
        _ => quoted.concat(),
    }
}

/// What a squad is told, and when: "chase the player, after 5 s".
pub fn order(squad: &Squad) -> String {
    let whom =
        |name: &Option<String>| name.as_ref().map_or("the player".into(), |it| names([&**it]));
    let what = match &squad.order {
        Order::Hold => "hold".to_owned(),
        Order::GoTo(goal) => format!("go to {}", point(*goal)),
        Order::Follow { route } => format!("follow \"{route}\""),
        Order::Patrol { route } => format!("patrol \"{route}\""),
        Order::Chase { squad, .. } => format!("chase {}", whom(squad)),
        Order::Flee { squad, .. } => format!("flee {}", whom(squad)),
        Order::Escort { squad } => format!("escort {}", whom(squad)),
        Order::Wander { radius } => format!("wander within {}", metres(*radius)),
    };
    let when = match squad.start {
        Start::AtOnce => String::new(),
        Start::After(delay) => format!(", after {} s", number(delay)),
        Start::PlayerEnters { center, .. } => format!(", when the player nears {}", point(center)),
        Start::AnyEnters { center, .. } => format!(", when anyone nears {}", point(center)),
        Start::Called => ", when the game calls it".to_owned(),
    };
    format!("{what}{}{when}", if squad.formation { " in formation" } else { "" })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_limit_is_rounded_down_and_a_small_length_is_not_lost() {
        let limits = [2.278, 0.5, 0.4995, 0.0388, 0.0].map(metres_at_most);
        assert_eq!(limits, ["2.27 m", "0.5 m", "0.5 m", "0.038 m", "0 m"]);
        assert_eq!([100.0, 0.000_42].map(metres), ["100 m", "0.00042 m"]);
        assert_eq!([1234, 999_999, 35_000_000].map(bytes), ["1.2 kB", "1.0 MB", "35 MB"]);
        assert_eq!(names(["a", "b", "c"]), r#""a", "b" and "c""#);
    }
}
