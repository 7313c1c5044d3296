//! The colours of overlays, chosen to stay apart under the common kinds of colour blindness.

/// Red, green and blue in sRGB, then opacity (not premultiplied).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Color(pub [u8; 4]);

impl Color {
    pub const ORANGE: Self = Self::rgb(240, 160, 32);
    pub const SKY: Self = Self::rgb(86, 180, 233);
    pub const GREEN: Self = Self::rgb(24, 190, 140);
    pub const YELLOW: Self = Self::rgb(240, 224, 72);
    pub const BLUE: Self = Self::rgb(48, 120, 220);
    pub const RED: Self = Self::rgb(232, 84, 48);
    pub const PURPLE: Self = Self::rgb(208, 120, 180);
    pub const GREY: Self = Self::rgb(140, 146, 158);
    pub const WHITE: Self = Self::rgb(255, 255, 255);

    pub const fn rgb(red: u8, green: u8, blue: u8) -> Self {
        Self([red, green, blue, 255])
    }

    /// The same colour with an opacity from 0 to 1.
    pub const fn alpha(self, opacity: f32) -> Self {
        let [red, green, blue, _] = self.0;
        Self([red, green, blue, (opacity * 255.0 + 0.5) as u8])
    }

    /// The one ramp for ordered things such as layers and tree depths; `position` runs from 0 to 1.
    ///
    /// It brightens steadily, so that its order survives without hue.
    pub fn ramp(position: f32) -> Self {
        const STOPS: [Color; 5] = [
            Color::rgb(150, 108, 240),
            Color::rgb(66, 150, 240),
            Color::rgb(30, 190, 190),
            Color::rgb(124, 214, 96),
            Color::rgb(236, 236, 90),
        ];
        let scaled = position.clamp(0.0, 1.0) * (STOPS.len() - 1) as f32;
        let below = (scaled as usize).min(STOPS.len() - 2);
        STOPS[below].mix(STOPS[below + 1], scaled - below as f32)
    }

    /// A colour for the `index`th of some unordered things, such as islands. Six, then they repeat.
    pub fn category(index: usize) -> Self {
        const COLORS: [Color; 6] =
            [Color::SKY, Color::ORANGE, Color::PURPLE, Color::YELLOW, Color::BLUE, Color::RED];
        COLORS[index % COLORS.len()]
    }

    /// This colour at `share` 0, and `other` at 1.
    pub fn mix(self, other: Self, share: f32) -> Self {
        Self(std::array::from_fn(|channel| {
            let (from, to) = (f32::from(self.0[channel]), f32::from(other.0[channel]));
            (from + (to - from) * share).round() as u8
        }))
    }

    /// The same opacity, with the light scaled by `factor`.
    pub fn darkened(self, factor: f32) -> Self {
        Self([0, 0, 0, self.0[3]]).mix(self, factor)
    }

    pub fn is_opaque(self) -> bool {
        self.0[3] == u8::MAX
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_ramp_brightens_from_end_to_end() {
        let luma = |step: u8| {
            let [red, green, blue, _] = Color::ramp(f32::from(step) / 12.0).0.map(f32::from);
            0.2126 * red + 0.7152 * green + 0.0722 * blue
        };
        assert!((0..12).all(|step| luma(step) < luma(step + 1)));
    }
}
