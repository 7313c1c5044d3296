//! Which layer count? What each would cost, and the lowest at which every route passes.

use std::time::Instant;

use voxwing_runtime::inspect::Estimate;
use voxwing_runtime::svo::Grid;
use voxwing_runtime::{BakeError, Baker, Navigation, Progress, Resolution, Searcher, Volume};

use super::routes::{Answer, Question, Verdict};
use super::wording;
use crate::baking::{Settings, baker_for};
use crate::document::{Document, VolumeId};

/// Fewer layers than this tell nothing of any level.
const FEWEST: u8 = 2;
/// A count is baked only if it is forecast to need less memory than this: while some route still
/// fails, and once all pass. Memory stands for time too, and is the same on every machine.
const WHILE_FAILING: u64 = 100_000_000;
const ONCE_PASSING: u64 = 8_000_000;
/// What a zone takes in the file, beside its name.
const ZONE_BYTES: u64 = 96;
/// Rows past the last that is baked.
const FORECAST_ROWS: usize = 2;
/// A flight this many times as long as at a higher count is pointed out.
const DETOUR: f64 = 1.1;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Cost {
    pub seconds: f64,
    pub memory_bytes: u64,
    pub file_bytes: u64,
}

/// What one layer count gives.
#[derive(Clone, Debug)]
pub struct Row {
    pub layers: u8,
    /// The largest of the volumes that are varied.
    pub voxel_size: f64,
    /// `None` if a layer would have too many nodes.
    pub estimate: Option<Cost>,
    /// `None` if it was too costly to try.
    pub trial: Option<Trial>,
}

#[derive(Clone, Debug)]
pub struct Trial {
    pub cost: Cost,
    /// The names of the routes that do not do what is expected of them.
    pub failing: Vec<String>,
    /// The name and length of each route that is found.
    pub flights: Vec<(String, f64)>,
}

impl Trial {
    /// Of all the routes that are found.
    pub fn length(&self) -> f64 {
        self.flights.iter().fold(0.0, |sum, (_, length)| sum + length)
    }
}

#[derive(Clone, Debug)]
pub struct Advice {
    pub rows: Vec<Row>,
    pub routes: usize,
    /// The lowest count at which every route passes. A level without routes has none.
    pub recommended: Option<u8>,
}

/// What baking the level as it stands would take. `None` if it would be refused as too large.
pub fn estimate(document: &Document) -> Result<Option<Cost>, String> {
    forecast(&baker_for(document)?, &Settings::of(document))
}

/// Tries layer counts on one volume, or on all at once, from the lowest up. `show` is given the table
/// after each row, as the last rows take the longest.
pub fn advise(
    document: &Document,
    only: Option<VolumeId>,
    progress: &Progress,
    mut show: impl FnMut(&Advice),
) -> Result<Advice, String> {
    let (mut baker, mut settings) = (baker_for(document)?, Settings::of(document));
    let is_varied: Vec<_> =
        document.volumes().ids().map(|id| only.is_none_or(|it| it == id)).collect();
    let layers_of = |volume: &Volume| Grid::new(volume).map_or(0, |grid| grid.layers());
    let own =
        settings.volumes.iter().zip(&is_varied).filter(|it| *it.1).map(|it| layers_of(it.0)).max();
    let mut advice =
        Advice { rows: Vec::new(), routes: document.routes().len(), recommended: None };
    // More layers never make a bake that was refused any smaller.
    let mut was_refused = false;
    for layers in FEWEST..=Grid::MAX_LAYERS {
        let mut voxel_size = 0.0_f64;
        for (volume, _) in settings.volumes.iter_mut().zip(&is_varied).filter(|it| *it.1) {
            volume.resolution = Resolution::Layers(layers);
            voxel_size = voxel_size.max(Grid::new(volume).map_or(0.0, |grid| grid.voxel_size()));
        }
        let estimate = forecast(&baker, &settings)?;
        let is_settled = advice.recommended.is_some() || advice.routes == 0;
        let budget = if is_settled { ONCE_PASSING } else { WHILE_FAILING };
        let mut trial = None;
        if !was_refused && estimate.is_some_and(|cost| cost.memory_bytes < budget) {
            trial = try_out(document, &mut baker, &settings, progress)?;
            was_refused = trial.is_none();
        }
        if !is_settled && trial.as_ref().is_some_and(|trial| trial.failing.is_empty()) {
            advice.recommended = Some(layers);
        }
        advice.rows.push(Row { layers, voxel_size, estimate, trial });
        show(&advice);
        let untried = advice.rows.iter().filter(|row| row.trial.is_none()).count();
        if estimate.is_none() || (untried >= FORECAST_ROWS && Some(layers) >= own) {
            break;
        }
    }
    Ok(advice)
}

fn forecast(baker: &Baker, settings: &Settings) -> Result<Option<Cost>, String> {
    if settings.volumes.is_empty() {
        return Err(BakeError::NoVolume.to_string());
    }
    let start = Instant::now();
    let now = || start.elapsed().as_secs_f64();
    let zones = settings.zones.iter().map(|zone| ZONE_BYTES + zone.name.len() as u64);
    let mut total = Cost { file_bytes: zones.sum(), ..Cost::default() };
    for volume in &settings.volumes {
        for agent in &settings.agents {
            let Estimate { seconds, memory_bytes, file_bytes, fits } =
                baker.estimate(volume, agent.radius, &now).map_err(|error| error.to_string())?;
            if !fits {
                return Ok(None);
            }
            total.seconds += seconds;
            total.memory_bytes += memory_bytes;
            total.file_bytes += file_bytes;
        }
    }
    Ok(Some(total))
}

/// `None` if the bake is refused as too large after all.
fn try_out(
    document: &Document,
    baker: &mut Baker,
    settings: &Settings,
    progress: &Progress,
) -> Result<Option<Trial>, String> {
    settings.clone().apply(baker);
    let start = Instant::now();
    match baker.bake(progress) {
        Ok(navigation) => Ok(Some(judge(document, &navigation, start.elapsed().as_secs_f64()))),
        Err(
            BakeError::TooManyNodes { .. }
            | BakeError::TooSlow { .. }
            | BakeError::ZonesTooLarge { .. }
            | BakeError::TooLarge { .. },
        ) => Ok(None),
        Err(error) => Err(error.to_string()),
    }
}

fn judge(document: &Document, navigation: &Navigation, seconds: f64) -> Trial {
    let (memory_bytes, file_bytes) =
        (navigation.memory_bytes() as u64, navigation.to_bytes().len() as u64);
    let cost = Cost { seconds, memory_bytes, file_bytes };
    let (mut trial, mut searcher) =
        (Trial { cost, failing: Vec::new(), flights: Vec::new() }, Searcher::default());
    for (_, route) in document.routes().iter() {
        let answer = Answer::new(&mut searcher, navigation, Question::of(route));
        trial.flights.extend(answer.flight().map(|flight| (route.name.clone(), flight.length())));
        if !matches!(answer.verdict(route), Verdict::Flies | Verdict::StaysShut) {
            trial.failing.push(route.name.clone());
        }
    }
    trial
}

impl Row {
    /// As measured, or else as forecast.
    pub fn cost(&self) -> Option<Cost> {
        self.trial.as_ref().map(|trial| trial.cost).or(self.estimate)
    }

    /// How the level's `routes` fare, in a few words.
    pub fn outcome(&self, routes: usize) -> String {
        match (&self.trial, self.estimate) {
            (None, None) => "too many nodes".into(),
            _ if routes == 0 => String::new(),
            (None, _) => "not tried".into(),
            (Some(trial), _) => match &trial.failing[..] {
                [] => format!("all pass, {} in all", wording::metres(trial.length())),
                [only] => format!("\"{only}\" fails"),
                failing => format!("{} of {routes} fail", failing.len()),
            },
        }
    }
}

impl Advice {
    /// A sentence on the flight that more layers shorten most, and the fewest that nearly do.
    fn detour(&self, lowest: u8) -> Option<String> {
        let tried = self.rows.iter().filter_map(|row| Some((row.layers, row.trial.as_ref()?)));
        let tried: Vec<_> = tried.filter(|&(layers, _)| layers >= lowest).collect();
        let detours = tried.first()?.1.flights.iter().filter_map(|(name, long)| {
            let lengths = tried.iter().filter_map(|&(layers, trial)| {
                trial.flights.iter().find(|it| it.0 == *name).map(|it| (layers, it.1))
            });
            let shortest = lengths.clone().map(|it| it.1).fold(*long, f64::min);
            let (layers, short) = lengths.clone().find(|it| it.1 <= shortest * DETOUR)?;
            (layers > lowest).then_some((name, *long, layers, short))
        });
        let (name, long, layers, short) =
            detours.max_by(|a, b| (a.1 / a.3).total_cmp(&(b.1 / b.3)))?;
        Some(format!(
            " But \"{name}\" is {:.0}% longer than with {layers} layers: {} against {}.",
            (long / short - 1.0) * 100.0,
            wording::metres(long),
            wording::metres(short)
        ))
    }

    /// The recommendation, or why there is none.
    pub fn conclusion(&self) -> String {
        let tried =
            self.rows.iter().filter_map(|row| Some((row.layers, &row.trial.as_ref()?.failing)));
        let lapse = tried
            .clone()
            .find(|&(layers, failing)| Some(layers) > self.recommended && !failing.is_empty());
        let names = |failing: &[String]| wording::names(failing.iter().take(3).map(String::as_str));
        match (self.recommended, lapse, tried.clone().next_back()) {
            _ if self.routes == 0 => {
                "Add routes through the tightest places, and the lowest count at which \
                                      they all pass is recommended."
                    .into()
            }
            (Some(lowest), None, _) => {
                let detour = self.detour(lowest).unwrap_or_default();
                format!("{lowest} layers is the lowest count at which every route passes.{detour}")
            }
            (Some(lowest), Some((layers, failing)), _) => format!(
                "{lowest} layers is the lowest count at which every route passes, but only by its coarse \
                 voxels: {layers} layers fail {}.",
                names(failing)
            ),
            (None, _, Some((layers, failing))) => {
                format!(
                    "No count up to {layers} passes every route: {layers} layers still fail {}.",
                    names(failing)
                )
            }
            (None, _, None) => "The level is too large to try any count.".into(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::analysis::testing::two_rooms;

    fn advice_for(door: f64) -> Advice {
        let document = Document::from_level(two_rooms(0.4, &[(0.0, door)]));
        advise(&document, None, &Progress::default(), |_| {}).unwrap()
    }

    #[test]
    fn the_lowest_count_with_a_voxel_free_in_the_door_is_recommended() {
        // The door leaves 0.2 m either side of the middle, where two voxels meet.
        let advice = advice_for(1.2);
        assert_eq!(advice.recommended, Some(5));
        let row = |layers| advice.rows.iter().find(|row| row.layers == layers).unwrap();
        assert_eq!(row(5).voxel_size, 0.125);
        assert_eq!(row(4).trial.as_ref().unwrap().failing, ["across"]);
        assert_eq!(advice_for(3.0).recommended, Some(2));
    }

    #[test]
    fn a_detour_at_the_recommended_count_is_pointed_out() {
        let document = Document::from_level(two_rooms(0.4, &[(-3.0, 1.6), (5.0, 4.0)]));
        let advice = advise(&document, None, &Progress::default(), |_| {}).unwrap();
        assert!(advice.conclusion().ends_with("against 10 m."), "{}", advice.conclusion());
        assert!(advice_for(12.0).conclusion().ends_with("passes."));
    }

    #[test]
    fn no_count_is_recommended_for_a_door_that_is_too_small() {
        let advice = advice_for(0.7);
        assert_eq!(advice.recommended, None);
        assert!(advice.conclusion().contains("still fail \"across\""), "{}", advice.conclusion());
    }
}
