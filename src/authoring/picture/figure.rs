//! A picture over the level together with the words that explain it.

use std::sync::Arc;

use glam::DVec3;

use super::{Color, Drawing, Style, palette};

/// One view of one question: what to draw, what to write beside it, and its part of the legend.
#[derive(Clone, Debug, Default)]
pub struct Figure {
    pub title: String,
    /// A sentence that says how to read it, or nothing.
    pub caption: String,
    pub keys: Vec<Key>,
    pub drawings: Vec<(Arc<Drawing>, Style)>,
    /// The most important first: those that find no room are left out.
    pub labels: Vec<Label>,
    /// The point from which the labels lean away.
    pub middle: Option<DVec3>,
    /// Whether the level, and all that is not a figure, should step back while this is shown.
    pub dims_level: bool,
    /// Whether a budget left out, or coarsened, something in the picture.
    pub is_reduced: bool,
}

impl Figure {
    pub fn new(title: impl Into<String>) -> Self {
        Self { title: title.into(), ..Self::default() }
    }

    /// A figure of the program's insides, which is read against a dimmed level.
    pub fn debug(title: impl Into<String>) -> Self {
        Self { dims_level: true, ..Self::new(title) }
    }

    pub fn draw(&mut self, drawing: Drawing, style: Style) {
        if !drawing.is_empty() {
            self.drawings.push((Arc::new(drawing), style));
        }
    }

    /// Adds an entry to the legend, unless it is there already.
    pub fn key(&mut self, mark: Mark, words: impl Into<String>) {
        let key = Key { mark, words: words.into() };
        if !self.keys.contains(&key) {
            self.keys.push(key);
        }
    }

    pub fn label(&mut self, at: DVec3, text: impl Into<String>, color: Color) {
        self.label_part(at, text, color, f64::INFINITY);
    }

    /// A label for a part `size` metres across, which is left out while that looks small.
    pub fn label_part(&mut self, at: DVec3, text: impl Into<String>, color: Color, size: f64) {
        self.labels.push(Label { at, text: text.into(), color, size });
    }

    pub fn primitive_count(&self) -> usize {
        self.drawings.iter().map(|(it, _)| it.line_count() + it.triangle_count()).sum()
    }
}

/// One entry of the legend.
#[derive(Clone, Debug, PartialEq)]
pub struct Key {
    pub mark: Mark,
    pub words: String,
}

/// The small picture in an entry. It has the shape of the thing, so colour is never the only clue.
#[derive(Clone, Debug, PartialEq)]
pub enum Mark {
    Fill(Color),
    Outline(Color),
    Line(Color),
    Dashes(Color),
    Arrow(Color),
    DashedArrow(Color),
    Dot(Color),
    /// A strip of numbered colours, such as layers or depths.
    Scale(Vec<(Color, u32)>),
}

impl Mark {
    /// The scale of those layers that are shown, in an octree whose root is in layer `top`.
    pub fn layers(top: u8, is_shown: impl Fn(u8) -> bool) -> Self {
        let layers = (0..=top).filter(|&layer| is_shown(layer));
        Self::Scale(layers.map(|layer| (palette::layer(Some(layer), top), layer.into())).collect())
    }
}

impl<Words: Into<String>> From<(Color, Words)> for Key {
    fn from((color, words): (Color, Words)) -> Self {
        Self { mark: Mark::Fill(color), words: words.into() }
    }
}

/// Words that belong to a point of the level.
#[derive(Clone, Debug, PartialEq)]
pub struct Label {
    pub at: DVec3,
    pub text: String,
    pub color: Color,
    /// Of what it names, in metres.
    pub size: f64,
}

/// "86 mm", "1.25 m".
pub fn length_text(metres: f64) -> String {
    let trimmed = |text: String| text.trim_end_matches('0').trim_end_matches('.').to_owned();
    match metres.abs() {
        0.0 => "0".to_owned(),
        ..0.000_01 => "<0.01 mm".to_owned(),
        ..0.01 => format!("{} mm", trimmed(format!("{:.2}", metres * 1e3))),
        ..0.999_5 => format!("{:.0} mm", metres * 1e3),
        _ => format!("{} m", trimmed(format!("{metres:.2}"))),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_length_that_is_not_zero_never_reads_as_zero() {
        let texts = [0.0, 1e-7, 0.0004, 0.0858, 0.9999, 12.5, 100.0].map(length_text);
        assert_eq!(texts, ["0", "<0.01 mm", "0.4 mm", "86 mm", "1 m", "12.5 m", "100 m"]);
    }
}
