//! The speed ratios as an SVG bar chart.

use std::fmt::Write;

/// How many times faster than its peer some work is.
pub struct Bar {
    pub work: String,
    pub speedup: f64,
}

const LEFT: f64 = 440.0;
const PER_DECADE: f64 = 125.0;
const ROW: f64 = 24.0;
const TOP: f64 = 56.0;
/// The speedup at the left edge of the scale.
const LEAST: f64 = 0.25;

pub fn svg(bars: &[Bar]) -> Result<String, std::fmt::Error> {
    let x = |speedup: f64| LEFT + PER_DECADE * (speedup.max(LEAST) / LEAST).log10();
    let (bottom, mut svg) = (TOP + ROW * bars.len() as f64, String::new());
    let text = |svg: &mut String, x: f64, y: f64, anchor: &str, words: &str| {
        let words = words.replace('&', "&amp;").replace('<', "&lt;").replace('`', "");
        writeln!(svg, r#"<text x="{x:.0}" y="{y:.0}" text-anchor="{anchor}">{words}</text>"#)
    };
    let (height, style) =
        (bottom + 32.0, r##"font-family="sans-serif" font-size="13" fill="#222""##);
    writeln!(
        svg,
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="900" height="{height}" {style}>"#
    )?;
    writeln!(svg, r#"<rect width="100%" height="100%" fill="white"/>"#)?;
    text(&mut svg, 450.0, 28.0, "middle", "Times faster than the peer. An orange bar is slower.")?;
    for mark in [1.0, 10.0, 100.0, 1000.0] {
        writeln!(svg, r##"<path d="M{:.0} {}V{bottom}" stroke="#ccc"/>"##, x(mark), TOP - 6.0)?;
        text(&mut svg, x(mark), bottom + 18.0, "middle", &format!("{mark}×"))?;
    }
    for (row, Bar { work, speedup }) in (0u8..).zip(bars) {
        let (y, end) = (TOP + ROW * f64::from(row), x(*speedup));
        let colour = if *speedup >= 1.0 { "#4c8fd1" } else { "#e69f00" };
        text(&mut svg, LEFT - 10.0, y + 13.0, "end", work)?;
        writeln!(svg, r#"<path d="M{LEFT} {y}H{end:.0}v16H{LEFT}z" fill="{colour}"/>"#)?;
        text(&mut svg, end + 6.0, y + 13.0, "start", &format!("{speedup:.1}"))?;
    }
    Ok(svg + "</svg>\n")
}
