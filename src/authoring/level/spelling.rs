//! How RON spells comments, text and numbers. Each function looks at one of them alone.

/// The length of the `/* */` comment at the start of `bytes`. They nest.
pub(super) fn block_comment_length(bytes: &[u8]) -> Option<usize> {
    let mut rest = bytes.strip_prefix(b"/*")?;
    let mut depth = 1_usize;
    while depth > 0 {
        (depth, rest) = match rest {
            [b'/', b'*', rest @ ..] => (depth + 1, rest),
            [b'*', b'/', rest @ ..] => (depth - 1, rest),
            [_, rest @ ..] => (depth, rest),
            [] => return None,
        };
    }
    Some(bytes.len() - rest.len())
}

/// Looks on this line only, so that a forgotten quote is reported where it was forgotten.
pub(super) fn closing_quote(body: &str) -> Option<usize> {
    let mut escaped = false;
    body.bytes().take_while(|&byte| byte != b'\n').position(|byte| {
        let closes = byte == b'"' && !escaped;
        escaped = byte == b'\\' && !escaped;
        closes
    })
}

pub(super) fn unescape(written: &str) -> Option<String> {
    let mut text = String::with_capacity(written.len());
    let mut rest = written;
    while let Some((plain, escape)) = rest.split_once('\\') {
        let code = |digits: &str| char::from_u32(u32::from_str_radix(digits, 16).ok()?);
        let (character, length) = match escape.chars().next()? {
            'n' => ('\n', 1),
            'r' => ('\r', 1),
            't' => ('\t', 1),
            '0' => ('\0', 1),
            same @ ('\\' | '"' | '\'') => (same, 1),
            'x' => (code(escape.get(1..3)?)?, 3),
            'u' => {
                let (digits, _) = escape.strip_prefix("u{")?.split_once('}')?;
                (code(digits)?, digits.len() + 3)
            }
            _ => return None,
        };
        text.push_str(plain);
        text.push(character);
        rest = &escape[length..];
    }
    Some(text + rest)
}

/// RON also allows `1_000`, `0xff` and `1.5f32`.
pub(super) fn rarely_spelt_number(word: &str) -> Option<f64> {
    let word = word.replace('_', "");
    if let Some(digits) = word.strip_prefix("0x") {
        return u32::from_str_radix(digits, 16).ok().map(f64::from);
    }
    word.trim_end_matches("f32").trim_end_matches("f64").parse().ok()
}
