//! The heat map: how much is flown, and how long is waited, in each cell of a sparse grid.

use std::collections::HashMap;
use std::sync::Arc;

use glam::{DAffine3, DQuat, DVec3};
use voxwing_runtime::Navigation;

use crate::analysis::wording::short_number;
use crate::picture::{Color, Drawing, Style};

/// The most cells along a volume, however small its agents are.
const MOST_ALONG: f64 = 160.0;
/// The most cells that are drawn, the hottest first.
const MOST_DRAWN: usize = 4000;
/// A cell with less than this share of the hottest's heat is left out.
const FAINTEST: f32 = 0.02;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Measure {
    /// How many fliers have passed through.
    Traffic,
    /// Seconds for which fliers were held up, summed over the fliers.
    Waiting,
}

pub(super) type Cell = [i64; 3];

pub(super) fn cell_at(point: DVec3, cell_size: f64) -> Cell {
    (point / cell_size).floor().to_array().map(|index| index as i64)
}

#[derive(Clone)]
pub(super) struct Heat {
    cell_size: f64,
    /// By [`Measure`].
    cells: HashMap<Cell, [f32; 2]>,
}

impl Heat {
    /// Cells are a little larger than the smallest agent.
    pub fn for_level(navigation: &Navigation) -> Self {
        let radii = navigation.agents().iter().map(|agent| agent.radius);
        let sides = navigation.octrees().iter().map(|octree| octree.grid().size().max_element());
        let least = sides.reduce(f64::min).unwrap_or(1.0) / MOST_ALONG;
        let cell_size = least.max(2.0 * radii.reduce(f64::min).unwrap_or(0.0));
        Self { cell_size, cells: HashMap::new() }
    }

    /// A flight of one cell's length counts as one pass.
    pub fn add_flight(&mut self, from: DVec3, to: DVec3) {
        let passes = from.distance(to) / self.cell_size;
        let pieces = (2.0 * passes).ceil().min(256.0) as u32;
        for piece in 0..pieces {
            let middle = from.lerp(to, (f64::from(piece) + 0.5) / f64::from(pieces));
            self.add(middle, Measure::Traffic, passes / f64::from(pieces));
        }
    }

    pub fn add_wait(&mut self, place: DVec3, seconds: f64) {
        self.add(place, Measure::Waiting, seconds);
    }

    fn add(&mut self, place: DVec3, measure: Measure, amount: f64) {
        let cell = cell_at(place, self.cell_size);
        self.cells.entry(cell).or_default()[measure as usize] += amount as f32;
    }

    pub fn map(&self, measure: Measure) -> HeatMap {
        let heats = self.cells.iter().map(|(cell, heat)| (*cell, heat[measure as usize]));
        let mut cells = Vec::from_iter(heats.filter(|&(_, heat)| heat > 0.0));
        cells.sort_by(|a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0)));
        let centered = |(cell, heat): (Cell, _)| {
            ((DVec3::from(cell.map(|index| index as f64)) + 0.5) * self.cell_size, heat)
        };
        HeatMap {
            measure,
            cell_size: self.cell_size,
            cells: cells.into_iter().map(centered).collect(),
        }
    }
}

#[derive(Clone, Debug)]
pub struct HeatMap {
    pub measure: Measure,
    /// In metres.
    pub cell_size: f64,
    /// The centre and the heat of each cell that has any, the hottest first.
    pub cells: Vec<(DVec3, f32)>,
}

impl HeatMap {
    /// The heat that gets the brightest colour. It has a floor, so that a level in which next to
    /// nothing happens does not glow like a jammed one.
    fn hottest(&self) -> f32 {
        let floor = match self.measure {
            Measure::Traffic => 4.0,
            Measure::Waiting => 3.0,
        };
        self.cells.first().map_or(floor, |&(_, heat)| heat.max(floor))
    }

    /// `warmth` runs from 0 to 1.
    fn color(&self, warmth: f32) -> Color {
        const EMBERS: [Color; 3] =
            [Color::rgb(128, 40, 120), Color::rgb(240, 76, 48), Color::rgb(255, 236, 130)];
        match self.measure {
            Measure::Traffic => Color::ramp(warmth),
            Measure::Waiting if warmth < 0.5 => EMBERS[0].mix(EMBERS[1], 2.0 * warmth),
            Measure::Waiting => EMBERS[1].mix(EMBERS[2], 2.0 * warmth - 1.0),
        }
    }

    /// A cube in each cell. Cooler ones are smaller, so that the hot core shows between them.
    pub fn drawings(&self) -> Vec<(Arc<Drawing>, Style)> {
        let (mut drawing, hottest) = (Drawing::default(), self.hottest());
        let shown = self.cells.iter().take_while(|&&(_, heat)| heat >= FAINTEST * hottest);
        for &(center, heat) in shown.take(MOST_DRAWN) {
            let warmth = (heat / hottest).sqrt();
            let size = DVec3::splat(0.9 * self.cell_size * f64::from(warmth));
            let cube = DAffine3::from_scale_rotation_translation(size, DQuat::IDENTITY, center);
            drawing.filled_box(&cube, self.color(warmth));
        }
        vec![(Arc::new(drawing), Style::X_RAY.one_sided())]
    }

    pub fn legend(&self) -> Vec<(Color, String)> {
        let entry = |warmth: f32| {
            let heat = f64::from(warmth * warmth * self.hottest());
            let amount = short_number(heat, usize::from(heat < 10.0));
            let unit = match self.measure {
                Measure::Traffic => "passed",
                Measure::Waiting => "s waited",
            };
            (self.color(warmth), format!("{amount} {unit}"))
        };
        [0.25, 0.6, 1.0].map(entry).into()
    }
}
