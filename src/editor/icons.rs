//! Icons, drawn as strokes on a 16 by 16 grid, so that they are sharp at any scale.

use eframe::egui::{Color32, Painter, Pos2, Rect, Shape, Stroke, vec2};
use voxwing_authoring::document::{Document, ItemId};
use voxwing_authoring::level::{Effect, ShapeSpec};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Icon {
    Agent,
    AlignHigh,
    AlignLow,
    AlignMiddle,
    Box,
    Capsule,
    Check,
    ChevronDown,
    ChevronRight,
    ChevronUp,
    Close,
    Cost,
    Cylinder,
    Distribute,
    Door,
    DrawBox,
    Error,
    Export,
    Eye,
    EyeClosed,
    File,
    Folder,
    Gate,
    Hull,
    Info,
    Local,
    Locked,
    Magnet,
    Mesh,
    Mirror,
    Mountain,
    Move,
    NoFly,
    Pause,
    Play,
    Plus,
    Player,
    Ramp,
    Redo,
    Resize,
    Ring,
    Room,
    Rotate,
    Route,
    Row,
    Ruler,
    Scale,
    Search,
    Seed,
    Sphere,
    Squad,
    Stairs,
    Step,
    Stop,
    Undo,
    Unlocked,
    Up,
    Volume,
    Warning,
    World,
}

enum Mark {
    /// An open polyline, as x, y, x, y and so on.
    Line(&'static [f32]),
    Loop(&'static [f32]),
    /// A filled convex polygon.
    Fill(&'static [f32]),
    Ring(f32, f32, f32),
    Dot(f32, f32, f32),
    /// Centre, two radii, and the first and last angle in degrees, clockwise from the right.
    Arc([f32; 2], [f32; 2], f32, f32),
}

impl Icon {
    #[rustfmt::skip]
    fn marks(self) -> &'static [Mark] {
        use Mark::{Arc, Dot, Fill, Line, Loop, Ring};
        const CUBE: Mark = Loop(&[8., 1.5, 14., 4.5, 14., 11.5, 8., 14.5, 2., 11.5, 2., 4.5]);
        const LOCK: Mark = Loop(&[3.5, 7.5, 12.5, 7.5, 12.5, 13.5, 3.5, 13.5]);
        match self {
            Self::Agent => &[Loop(&[14., 2., 9.5, 14., 7., 9., 2., 6.5]), Line(&[14., 2., 7., 9.])],
            Self::AlignHigh => &[Line(&[14.5, 1.5, 14.5, 14.5]), Fill(&[2., 3.5, 12.5, 3.5, 12.5, 7., 2., 7.]), Fill(&[7., 9., 12.5, 9., 12.5, 12.5, 7., 12.5])],
            Self::AlignLow => &[Line(&[1.5, 1.5, 1.5, 14.5]), Fill(&[3.5, 3.5, 14., 3.5, 14., 7., 3.5, 7.]), Fill(&[3.5, 9., 9., 9., 9., 12.5, 3.5, 12.5])],
            Self::AlignMiddle => &[Line(&[8., 1., 8., 15.]), Fill(&[2.5, 3.5, 13.5, 3.5, 13.5, 7., 2.5, 7.]), Fill(&[5., 9., 11., 9., 11., 12.5, 5., 12.5])],
            Self::Box => &[CUBE, Line(&[2., 4.5, 8., 7.5, 14., 4.5]), Line(&[8., 7.5, 8., 14.5])],
            Self::Capsule => &[Arc([8., 5.], [3.5, 3.5], 180., 360.), Arc([8., 11.], [3.5, 3.5], 0., 180.), Line(&[4.5, 5., 4.5, 11.]), Line(&[11.5, 5., 11.5, 11.])],
            Self::Check => &[Line(&[3., 8.5, 6.5, 12., 13., 4.5])],
            Self::ChevronDown => &[Line(&[4.5, 6.5, 8., 10., 11.5, 6.5])],
            Self::ChevronRight => &[Line(&[6.5, 4.5, 10., 8., 6.5, 11.5])],
            Self::ChevronUp => &[Line(&[4.5, 10., 8., 6.5, 11.5, 10.])],
            Self::Close => &[Line(&[4., 4., 12., 12.]), Line(&[12., 4., 4., 12.])],
            Self::Cost => &[Loop(&[2., 2., 14., 2., 14., 14., 2., 14.]), Line(&[2., 8., 8., 2.]), Line(&[2., 14., 14., 2.]), Line(&[8., 14., 14., 8.])],
            Self::Cylinder => &[Arc([8., 3.8], [4.5, 2.], 0., 360.), Arc([8., 12.2], [4.5, 2.], 0., 180.), Line(&[3.5, 3.8, 3.5, 12.2]), Line(&[12.5, 3.8, 12.5, 12.2])],
            Self::Distribute => &[Line(&[1.5, 2., 1.5, 14.]), Line(&[14.5, 2., 14.5, 14.]), Fill(&[6., 4.5, 10., 4.5, 10., 11.5, 6., 11.5])],
            Self::Door => &[Line(&[1.5, 14.5, 14.5, 14.5]), Line(&[4.5, 14.5, 4.5, 1.5, 11.5, 1.5, 11.5, 14.5]), Dot(9.3, 8.5, 1.)],
            Self::DrawBox => &[Line(&[7.5, 12.5, 1.5, 12.5, 1.5, 2.5, 12.5, 2.5, 12.5, 7.5]), Line(&[12.5, 9.5, 12.5, 15.5]), Line(&[9.5, 12.5, 15.5, 12.5])],
            Self::Error => &[Ring(8., 8., 6.3), Line(&[5.5, 5.5, 10.5, 10.5]), Line(&[10.5, 5.5, 5.5, 10.5])],
            Self::Export => &[Line(&[2.5, 9.5, 2.5, 13.5, 13.5, 13.5, 13.5, 9.5]), Line(&[8., 10.5, 8., 2.]), Line(&[4.8, 5., 8., 2., 11.2, 5.])],
            Self::Eye => &[Arc([8., 11.], [7.2, 7.2], 205., 335.), Arc([8., 5.], [7.2, 7.2], 25., 155.), Dot(8., 8., 2.)],
            Self::EyeClosed => &[Arc([8., 3.], [7.2, 7.2], 25., 155.), Line(&[8., 10.2, 8., 13.]), Line(&[4., 9., 2.5, 11.5]), Line(&[12., 9., 13.5, 11.5])],
            Self::File => &[Loop(&[3.5, 1.5, 9.5, 1.5, 12.5, 4.5, 12.5, 14.5, 3.5, 14.5]), Line(&[9., 1.5, 9., 5., 12.5, 5.])],
            Self::Folder => &[Loop(&[1.5, 3.5, 6., 3.5, 7.5, 5.5, 14.5, 5.5, 14.5, 13.5, 1.5, 13.5])],
            Self::Gate => &[Line(&[2., 14.5, 2., 2., 14., 2., 14., 14.5]), Line(&[6., 2., 6., 10.5]), Line(&[10., 2., 10., 10.5]), Line(&[2., 7., 14., 7.])],
            Self::Hull => &[Loop(&[1.5, 12., 9., 2.5, 14.5, 10., 9.5, 14.]), Line(&[9., 2.5, 9.5, 14.])],
            Self::Info => &[Ring(8., 8., 6.3), Line(&[8., 7.2, 8., 11.5]), Dot(8., 5., 0.9)],
            Self::Local => &[Line(&[4., 2., 6., 10.5, 14.5, 8.5]), Line(&[6., 10.5, 2.5, 14.5]), Dot(6., 10.5, 1.8)],
            Self::Locked => &[LOCK, Arc([8., 5.], [2.7, 2.7], 180., 360.), Line(&[5.3, 5., 5.3, 7.5]), Line(&[10.7, 5., 10.7, 7.5]), Dot(8., 10.5, 1.1)],
            Self::Magnet => &[Arc([8., 8.5], [5.5, 5.5], 0., 180.), Arc([8., 8.5], [2., 2.], 0., 180.), Line(&[2.5, 8.5, 2.5, 2.5, 6., 2.5, 6., 8.5]), Line(&[10., 8.5, 10., 2.5, 13.5, 2.5, 13.5, 8.5]), Line(&[2.5, 5.5, 6., 5.5]), Line(&[10., 5.5, 13.5, 5.5])],
            Self::Mesh => &[Loop(&[1.5, 12.5, 4.5, 3., 12., 2.5, 14.5, 13.5]), Line(&[4.5, 3., 8., 9., 12., 2.5]), Line(&[1.5, 12.5, 8., 9., 14.5, 13.5])],
            Self::Mirror => &[Fill(&[1., 13., 6.5, 3., 6.5, 13.]), Loop(&[14.5, 12.5, 9.5, 3.5, 9.5, 12.5])],
            Self::Mountain => &[Loop(&[1., 13., 6., 3.5, 9., 9.5, 11., 7., 15., 13.]), Line(&[4.2, 7., 6., 8.3, 7.6, 7.])],
            Self::Move => &[Line(&[8., 1.5, 8., 14.5]), Line(&[1.5, 8., 14.5, 8.]), Line(&[6., 3.5, 8., 1.5, 10., 3.5]), Line(&[6., 12.5, 8., 14.5, 10., 12.5]), Line(&[3.5, 6., 1.5, 8., 3.5, 10.]), Line(&[12.5, 6., 14.5, 8., 12.5, 10.])],
            Self::NoFly => &[Ring(8., 8., 6.3), Line(&[3.8, 3.8, 12.2, 12.2])],
            Self::Pause => &[Fill(&[4., 3., 7., 3., 7., 13., 4., 13.]), Fill(&[9., 3., 12., 3., 12., 13., 9., 13.])],
            Self::Play => &[Fill(&[4.5, 2.5, 13.5, 8., 4.5, 13.5])],
            Self::Plus => &[Line(&[8., 3., 8., 13.]), Line(&[3., 8., 13., 8.])],
            Self::Player => &[Ring(8., 4.8, 2.8), Arc([8., 14.5], [5.5, 5.], 180., 360.)],
            Self::Ramp => &[Loop(&[1.5, 13., 14.5, 4., 14.5, 13.])],
            Self::Redo => &[Line(&[10., 2.5, 13., 5.5, 10., 8.5]), Line(&[13., 5.5, 6.5, 5.5]), Arc([6.5, 9.5], [4., 4.], 90., 270.), Line(&[6.5, 13.5, 10., 13.5])],
            Self::Resize => &[Loop(&[1.5, 3.5, 8.5, 3.5, 8.5, 12.5, 1.5, 12.5]), Line(&[8.5, 8., 15., 8.]), Line(&[12.5, 5.5, 15., 8., 12.5, 10.5]), Dot(8.5, 8., 1.6)],
            Self::Ring => &[Dot(8., 2.5, 1.7), Dot(12.8, 5.2, 1.7), Dot(12.8, 10.8, 1.7), Dot(8., 13.5, 1.7), Dot(3.2, 10.8, 1.7), Dot(3.2, 5.2, 1.7)],
            Self::Room => &[Loop(&[1.5, 2.5, 14.5, 2.5, 14.5, 13.5, 1.5, 13.5]), Loop(&[5.5, 5.5, 10.5, 5.5, 10.5, 9.5, 5.5, 9.5]), Line(&[1.5, 13.5, 5.5, 9.5]), Line(&[14.5, 13.5, 10.5, 9.5]), Line(&[1.5, 2.5, 5.5, 5.5]), Line(&[14.5, 2.5, 10.5, 5.5])],
            Self::Rotate => &[Arc([8., 8.], [5.7, 5.7], 20., 325.), Line(&[13.3, 1.5, 13.3, 5.3, 9.5, 5.3])],
            Self::Route => &[Ring(3.3, 12.5, 1.9), Dot(12.8, 3.5, 2.2), Line(&[5.2, 12.5, 9.5, 12.5]), Arc([9.5, 10.25], [2.25, 2.25], -90., 90.), Line(&[9.5, 8., 6.5, 8.]), Arc([6.5, 5.75], [2.25, 2.25], 90., 270.), Line(&[6.5, 3.5, 11., 3.5])],
            Self::Row => &[Fill(&[1., 4., 4.5, 4., 4.5, 12., 1., 12.]), Loop(&[6.5, 4.5, 9.5, 4.5, 9.5, 11.5, 6.5, 11.5]), Loop(&[11.5, 4.5, 14.5, 4.5, 14.5, 11.5, 11.5, 11.5])],
            Self::Ruler => &[Loop(&[1., 11., 11., 1., 15., 5., 5., 15.]), Line(&[3.7, 8.3, 5.5, 10.1]), Line(&[6., 6., 7.8, 7.8]), Line(&[8.3, 3.7, 10.1, 5.5])],
            Self::Scale => &[Loop(&[2.5, 8.5, 7.5, 8.5, 7.5, 13.5, 2.5, 13.5]), Line(&[7.5, 8.5, 13.5, 2.5]), Line(&[9., 2.5, 13.5, 2.5, 13.5, 7.])],
            Self::Search => &[Ring(7., 7., 4.3), Line(&[10.2, 10.2, 14., 14.])],
            Self::Seed => &[Dot(8., 8., 2.2), Arc([8., 8.], [5.8, 5.8], -50., 50.), Arc([8., 8.], [5.8, 5.8], 130., 230.)],
            Self::Sphere => &[Ring(8., 8., 6.2), Arc([8., 8.], [6.2, 2.4], 0., 180.)],
            Self::Squad => &[Fill(&[8., 1., 11., 7.5, 5., 7.5]), Fill(&[3.5, 8.5, 6.5, 15., 0.5, 15.]), Fill(&[12.5, 8.5, 15.5, 15., 9.5, 15.])],
            Self::Stairs => &[Loop(&[1.5, 13.5, 1.5, 10.5, 5.5, 10.5, 5.5, 6.5, 10.5, 6.5, 10.5, 2.5, 14.5, 2.5, 14.5, 13.5])],
            Self::Step => &[Fill(&[3., 3., 10., 8., 3., 13.]), Fill(&[10.5, 3., 13., 3., 13., 13., 10.5, 13.])],
            Self::Stop => &[Fill(&[3.5, 3.5, 12.5, 3.5, 12.5, 12.5, 3.5, 12.5])],
            Self::Undo => &[Line(&[6., 2.5, 3., 5.5, 6., 8.5]), Line(&[3., 5.5, 9.5, 5.5]), Arc([9.5, 9.5], [4., 4.], -90., 90.), Line(&[9.5, 13.5, 6., 13.5])],
            Self::Unlocked => &[LOCK, Arc([8., 4.5], [2.7, 2.7], 180., 340.), Line(&[5.3, 4.5, 5.3, 7.5])],
            Self::Up => &[Line(&[8., 13.5, 8., 3.]), Line(&[3.5, 7.5, 8., 3., 12.5, 7.5])],
            Self::Volume => &[Loop(&[2.5, 2.5, 13.5, 2.5, 13.5, 13.5, 2.5, 13.5]), Line(&[8., 2.5, 8., 13.5]), Line(&[2.5, 8., 13.5, 8.]), Fill(&[8., 8., 10.8, 8., 10.8, 10.8, 8., 10.8]), Fill(&[10.8, 10.8, 13.5, 10.8, 13.5, 13.5, 10.8, 13.5])],
            Self::Warning => &[Loop(&[8., 2., 14.5, 13.5, 1.5, 13.5]), Line(&[8., 6.3, 8., 9.7]), Dot(8., 11.5, 0.85)],
            Self::World => &[Ring(8., 8., 6.2), Arc([8., 8.], [2.7, 6.2], 0., 360.), Line(&[1.8, 8., 14.2, 8.])],
        }
    }

    /// Draws the icon to fill the square `rect`.
    pub fn paint(self, painter: &Painter, rect: Rect, colour: Color32) {
        let scale = rect.width() / 16.0;
        let origin = rect.min.round();
        let at = |x: f32, y: f32| origin + vec2(x, y) * scale;
        let points = |xy: &[f32]| -> Vec<Pos2> { xy.chunks(2).map(|p| at(p[0], p[1])).collect() };
        let stroke = Stroke::new(1.2 * scale.sqrt(), colour);
        painter.extend(self.marks().iter().map(|mark| match *mark {
            Mark::Line(xy) => Shape::line(points(xy), stroke),
            Mark::Loop(xy) => Shape::closed_line(points(xy), stroke),
            Mark::Fill(xy) => Shape::convex_polygon(points(xy), colour, Stroke::NONE),
            Mark::Ring(x, y, radius) => {
                Shape::circle_stroke(at(x, y), radius * scale - stroke.width / 2.0, stroke)
            }
            Mark::Dot(x, y, radius) => Shape::circle_filled(at(x, y), radius * scale, colour),
            Mark::Arc([x, y], [wide, tall], from, to) => {
                let arc = (0..=16).map(|step| {
                    let angle = (from + (to - from) * step as f32 / 16.0).to_radians();
                    at(x + wide * angle.cos(), y + tall * angle.sin())
                });
                Shape::line(arc.collect(), stroke)
            }
        }));
    }
}

/// The window's icon: a wing of voxels.
pub fn application_icon() -> eframe::egui::IconData {
    const ROWS: [u8; 8] =
        [0, 0b0000_0110, 0b0001_1110, 0b0111_1100, 0b0001_1100, 0b0000_1000, 0b0000_1000, 0];
    const SIDE: u32 = 64;
    let palette = &super::theme::DARK;
    let pixels = (0..SIDE * SIDE).flat_map(|index| {
        let (x, y) = (index % SIDE, index / SIDE);
        let lit = ROWS[y as usize / 8] & (0x80 >> (x / 8)) != 0 && x % 8 != 7 && y % 8 != 7;
        if lit { palette.accent } else { palette.chrome }.to_array()
    });
    eframe::egui::IconData { rgba: pixels.collect(), width: SIDE, height: SIDE }
}

pub fn icon_of(document: &Document, id: ItemId) -> Icon {
    match id {
        ItemId::Agent(_) => Icon::Agent,
        ItemId::Volume(_) => Icon::Volume,
        ItemId::Zone(id) => match document.get(id).map(|zone| zone.effect) {
            Some(Effect::Cost(_)) => Icon::Cost,
            Some(Effect::Gate { .. }) => Icon::Gate,
            _ => Icon::NoFly,
        },
        ItemId::Seed(_) => Icon::Seed,
        ItemId::Route(_) => Icon::Route,
        ItemId::Squad(_) => Icon::Squad,
        ItemId::Player(_) => Icon::Player,
        ItemId::Object(id) if document.is_opening(id) => Icon::Door,
        ItemId::Object(id) => match document.get(id).map(|object| &object.shape) {
            Some(ShapeSpec::Sphere { .. }) => Icon::Sphere,
            Some(ShapeSpec::Capsule { .. }) => Icon::Capsule,
            Some(ShapeSpec::Cylinder { .. }) => Icon::Cylinder,
            Some(ShapeSpec::Ramp { .. }) => Icon::Ramp,
            Some(ShapeSpec::Stairs { .. }) => Icon::Stairs,
            Some(ShapeSpec::Hull { .. }) => Icon::Hull,
            Some(ShapeSpec::Mesh(_)) => Icon::Mesh,
            Some(ShapeSpec::Heightmap { .. }) => Icon::Mountain,
            Some(ShapeSpec::Box { .. }) | None => Icon::Box,
        },
    }
}
