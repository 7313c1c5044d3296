//! Seeded damage to files, for the tests of each parser.

use std::panic::{self, AssertUnwindSafe};

/// Numbers at the edges of the types that parsers convert to.
const AWKWARD: [&str; 16] = [
    "0",
    "-1",
    "1",
    "3",
    "255",
    "65536",
    "4294967295",
    "4294967296",
    "9223372036854775807",
    "-9223372036854775808",
    "18446744073709551615",
    "1e12",
    "1e308",
    "-1e308",
    "1e-320",
    "nan",
];

/// Gives `parse` damaged copies of `sample`. It says whether it took one; it must take some and
/// refuse some, and never panic. Set `VOXWING_FUZZ_ROUNDS` for a longer run.
pub(crate) fn survives_damage(sample: &[u8], parse: impl Fn(&[u8]) -> bool) {
    let rounds = std::env::var("VOXWING_FUZZ_ROUNDS").map_or(1500, |it| it.parse().unwrap());
    let mut random = fastrand::Rng::with_seed(7);
    let mut taken = 0;
    assert!(parse(sample), "the sample itself must be good");
    for _ in 0..rounds {
        let mut damaged = sample.to_vec();
        for _ in 0..random.usize(1..4) {
            damage(&mut damaged, sample, &mut random);
        }
        let outcome = panic::catch_unwind(AssertUnwindSafe(|| parse(&damaged)));
        taken += usize::from(outcome.unwrap_or_else(|_| panic!("on {}", damaged.escape_ascii())));
    }
    assert!(0 < taken && taken < rounds, "{taken} of {rounds} were taken");
}

fn damage(bytes: &mut Vec<u8>, sample: &[u8], random: &mut fastrand::Rng) {
    let at = random.usize(..=bytes.len());
    let (length, piece): (usize, &[u8]) = match random.u8(..10) {
        0 => (bytes.len(), &[]),
        1 => (random.usize(1..16), &[]),
        2 => (1, &[random.u8(..)]),
        3 => (1, &[random.u8(b'0'..=b'9')]),
        4 => (
            0,
            ["é", "塔", "\u{a0}", "\u{feff}", "\\", "\"", "\n", "#"][random.usize(..8)].as_bytes(),
        ),
        5 | 6 => {
            let start = random.usize(..sample.len());
            let piece = &sample[start..sample.len().min(start + random.usize(1..24))];
            (if random.bool() { piece.len() } else { 0 }, piece)
        }
        // Whole numbers keep the syntax, and so reach what lies behind it.
        _ => {
            let is_numeral = |byte: &&u8| byte.is_ascii_digit() || b"-.".contains(byte);
            let start = at + bytes[at..].iter().take_while(|byte| !is_numeral(byte)).count();
            let end = start + bytes[start..].iter().take_while(is_numeral).count();
            bytes.splice(start..end, AWKWARD[random.usize(..AWKWARD.len())].bytes());
            return;
        }
    };
    bytes.splice(at..bytes.len().min(at + length), piece.iter().copied());
}
