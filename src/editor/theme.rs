//! Design tokens: every colour and measure of the interface, and the egui style made from them.

use eframe::egui::{
    self, Color32, CornerRadius, FontFamily, FontId, Margin, Shadow, Stroke, TextStyle, Theme,
    Visuals, vec2,
};

/// Height of a button, a field or a list row, in points.
pub const ROW_HEIGHT: f32 = 22.0;
pub const ICON_SIZE: f32 = 16.0;
pub const RADIUS: u8 = 4;
/// Space between a panel's edge and its contents.
pub const PADDING: i8 = 10;
/// Width of the label column in the inspector and in dialogs.
pub const LABEL_WIDTH: f32 = 78.0;

/// The least [`contrast`] of text with what it is on.
pub const LEGIBLE: f32 = 4.5;

/// The colours of one theme, named by their role.
pub struct Palette {
    pub dark: bool,
    /// The bars at the top and bottom of the window.
    pub chrome: Color32,
    pub panel: Color32,
    /// Buttons, and cards that lie on a panel.
    pub raised: Color32,
    pub hovered: Color32,
    /// Text fields and wells.
    pub sunken: Color32,
    pub border: Color32,
    pub text: Color32,
    pub text_strong: Color32,
    pub text_weak: Color32,
    /// The main action, and whatever is switched on.
    pub accent: Color32,
    /// Behind a chosen row or button.
    pub accent_soft: Color32,
    pub on_accent: Color32,
    /// Selected things in the viewport.
    pub selection: Color32,
    pub good: Color32,
    pub warning: Color32,
    pub error: Color32,
    /// X, Y and Z.
    pub axis: [Color32; 3],
}

const fn rgb(hex: u32) -> Color32 {
    Color32::from_rgb((hex >> 16) as u8, (hex >> 8) as u8, hex as u8)
}

pub const DARK: Palette = Palette {
    dark: true,
    chrome: rgb(0x15181e),
    panel: rgb(0x1d2129),
    raised: rgb(0x2a303b),
    hovered: rgb(0x363e4c),
    sunken: rgb(0x12151a),
    border: rgb(0x2e3440),
    text: rgb(0xd9dee7),
    text_strong: rgb(0xffffff),
    text_weak: rgb(0x939dae),
    accent: rgb(0x4cc2f1),
    accent_soft: rgb(0x1f4257),
    on_accent: rgb(0x04161f),
    selection: rgb(0xffa63d),
    good: rgb(0x5fd39a),
    warning: rgb(0xf2c14e),
    error: rgb(0xff7a76),
    axis: [rgb(0xf25f68), rgb(0x8bd450), rgb(0x549bff)],
};

pub const LIGHT: Palette = Palette {
    dark: false,
    chrome: rgb(0xe6e9ee),
    panel: rgb(0xf5f6f9),
    raised: rgb(0xe0e4eb),
    hovered: rgb(0xd0d6e0),
    sunken: rgb(0xffffff),
    border: rgb(0xccd2dc),
    text: rgb(0x161b24),
    text_strong: rgb(0x000000),
    text_weak: rgb(0x535d6e),
    accent: rgb(0x0a6fb0),
    accent_soft: rgb(0xc7e2f5),
    on_accent: rgb(0xffffff),
    selection: rgb(0xe56f00),
    good: rgb(0x12794a),
    warning: rgb(0x946200),
    error: rgb(0xc22b2b),
    axis: [rgb(0xd63440), rgb(0x3f9414), rgb(0x1f69dd)],
};

impl Palette {
    /// The palette of the theme in use.
    pub fn of(context: &egui::Context) -> &'static Self {
        match context.theme() {
            Theme::Dark => &DARK,
            Theme::Light => &LIGHT,
        }
    }

    /// An overlay's colour for use on a panel. They are all light, so a light theme darkens them
    /// until they can be read.
    pub fn ink(&self, colour: Color32) -> Color32 {
        let mut shades =
            (0..=20u8).map(|step| colour.lerp_to_gamma(Color32::BLACK, f32::from(step) / 20.0));
        shades
            .find(|&shade| self.dark || contrast(shade, self.panel) >= LEGIBLE)
            .unwrap_or(self.text)
    }

    pub fn hairline(&self) -> Stroke {
        Stroke::new(1.0, self.border)
    }

    fn shadow(&self, blur: u8) -> Shadow {
        Shadow {
            offset: [0, (blur / 3) as i8],
            blur,
            spread: 0,
            color: Color32::from_black_alpha(if self.dark { 110 } else { 40 }),
        }
    }

    /// The frame of a dialog or a notice.
    pub fn card(&self) -> egui::Frame {
        egui::Frame::new()
            .fill(self.panel)
            .stroke(Stroke::new(1.0, self.hovered))
            .corner_radius(RADIUS * 2)
            .shadow(self.shadow(24))
            .inner_margin(16)
    }
}

/// The contrast ratio of the Web Content Accessibility Guidelines.
pub fn contrast(a: Color32, b: Color32) -> f32 {
    let luminance = |colour: Color32| {
        let linear = egui::Rgba::from(colour);
        0.2126 * linear.r() + 0.7152 * linear.g() + 0.0722 * linear.b() + 0.05
    };
    luminance(a).max(luminance(b)) / luminance(a).min(luminance(b))
}

/// Gives egui the dark and the light style.
pub fn install(context: &egui::Context) {
    for (theme, palette) in [(Theme::Dark, &DARK), (Theme::Light, &LIGHT)] {
        context.style_mut_of(theme, |style| {
            set_measures(style);
            set_colours(&mut style.visuals, palette);
        });
    }
}

fn set_measures(style: &mut egui::Style) {
    style.text_styles.extend([
        (TextStyle::Small, FontId::proportional(11.5)),
        (TextStyle::Body, FontId::proportional(13.5)),
        (TextStyle::Button, FontId::proportional(13.5)),
        (TextStyle::Heading, FontId::proportional(18.0)),
        (TextStyle::Monospace, FontId::new(12.0, FontFamily::Monospace)),
    ]);
    let spacing = &mut style.spacing;
    spacing.item_spacing = vec2(6.0, 5.0);
    spacing.button_padding = vec2(8.0, 3.0);
    spacing.interact_size = vec2(36.0, ROW_HEIGHT);
    spacing.menu_margin = Margin::same(6);
    spacing.window_margin = Margin::same(PADDING);
    spacing.tooltip_width = 340.0;
    spacing.slider_rail_height = 4.0;
    style.interaction.selectable_labels = false;
    style.interaction.tooltip_delay = 0.4;
}

fn set_colours(visuals: &mut Visuals, palette: &Palette) {
    visuals.panel_fill = palette.panel;
    visuals.window_fill = palette.panel;
    visuals.window_stroke = Stroke::new(1.0, palette.hovered);
    visuals.window_shadow = palette.shadow(24);
    visuals.popup_shadow = palette.shadow(12);
    visuals.window_corner_radius = CornerRadius::same(RADIUS * 2);
    visuals.menu_corner_radius = CornerRadius::same(RADIUS + 2);
    visuals.extreme_bg_color = palette.sunken;
    visuals.faint_bg_color = palette.raised.gamma_multiply(0.4);
    visuals.weak_text_color = Some(palette.text_weak);
    visuals.hyperlink_color = palette.accent;
    visuals.warn_fg_color = palette.warning;
    visuals.error_fg_color = palette.error;
    visuals.selection.bg_fill = palette.accent_soft;
    visuals.selection.stroke = Stroke::new(1.0, palette.accent);
    visuals.slider_trailing_fill = true;
    visuals.text_cursor.stroke.color = palette.accent;
    // A blinking cursor would redraw the whole level twice a second.
    visuals.text_cursor.blink = false;

    let widgets = &mut visuals.widgets;
    for (widget, fill, border, text) in [
        (&mut widgets.noninteractive, palette.panel, palette.border, palette.text),
        (&mut widgets.inactive, palette.raised, palette.raised, palette.text),
        (&mut widgets.hovered, palette.hovered, palette.hovered, palette.text_strong),
        (&mut widgets.active, palette.hovered, palette.accent, palette.text_strong),
        (&mut widgets.open, palette.raised, palette.hovered, palette.text_strong),
    ] {
        widget.bg_fill = fill;
        widget.weak_bg_fill = fill;
        widget.bg_stroke = Stroke::new(1.0, border);
        widget.fg_stroke = Stroke::new(1.3, text);
        widget.corner_radius = CornerRadius::same(RADIUS);
        widget.expansion = 0.0;
    }
    // An empty checkbox and a slider's rail have nothing but this to show them.
    widgets.inactive.bg_fill = palette.hovered;
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_is_legible_in_both_themes() {
        for p in [&DARK, &LIGHT] {
            for text in [p.text, p.text_weak, p.accent, p.good, p.warning, p.error] {
                assert!(contrast(text, p.panel) >= LEGIBLE, "{text:?} on {:?}", p.panel);
            }
            assert!(contrast(p.on_accent, p.accent) >= LEGIBLE);
            assert!(contrast(p.text, p.accent_soft) >= LEGIBLE);
        }
    }
}
