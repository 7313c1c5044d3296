//! The sums that people type into a field for a number.

/// The value of text such as `2.5`, `2,5`, `8 - 2 * 0.25` or `(3 + 4) / 2 m`, if it is finite.
pub fn arithmetic(text: &str) -> Option<f64> {
    /// It bounds the recursion.
    const LONGEST: usize = 200;
    let text: String = text.replace(',', ".").replace('−', "-").split_whitespace().collect();
    let mut rest = text.trim_end_matches(['m', '°']);
    let value = (rest.len() <= LONGEST).then(|| sum(&mut rest))??;
    (rest.is_empty() && value.is_finite()).then_some(value)
}

fn take(rest: &mut &str, sign: char) -> bool {
    rest.strip_prefix(sign).map(|after| *rest = after).is_some()
}

fn sum(rest: &mut &str) -> Option<f64> {
    let mut value = product(rest)?;
    // The sign belongs to the next factor.
    while rest.starts_with(['+', '-']) {
        value = super::tidy(value + product(rest)?);
    }
    Some(value)
}

fn product(rest: &mut &str) -> Option<f64> {
    let mut value = factor(rest)?;
    loop {
        if take(rest, '*') {
            value = super::tidy(value * factor(rest)?);
        } else if take(rest, '/') {
            value /= factor(rest)?;
        } else {
            return Some(value);
        }
    }
}

fn factor(rest: &mut &str) -> Option<f64> {
    if take(rest, '-') {
        return Some(0.0 - factor(rest)?);
    } else if take(rest, '+') {
        return factor(rest);
    } else if take(rest, '(') {
        return sum(rest).filter(|_| take(rest, ')'));
    }
    // The longest beginning that is a number, which keeps the sign in `1e-3`.
    let (value, end) =
        (1..=rest.len()).rev().find_map(|end| Some((rest.get(..end)?.parse().ok()?, end)))?;
    *rest = &rest[end..];
    Some(value)
}

#[cfg(test)]
mod tests {
    use super::arithmetic;

    #[test]
    fn sums_are_worked_out_and_nonsense_is_refused() {
        let sums = [
            ("2,5", 2.5),
            ("8 - 2 * 0.25", 7.5),
            ("(3+4)/2 m", 3.5),
            ("-1e-3", -0.001),
            ("0.1+0.2", 0.3),
        ];
        for (text, value) in sums {
            assert_eq!(arithmetic(text), Some(value), "{text}");
        }
        for text in ["", "1/0", "NaN", "inf", "2+", "(1", "1.2.3", "壁", &"(".repeat(100_000)] {
            assert_eq!(arithmetic(text), None);
        }
    }
}
