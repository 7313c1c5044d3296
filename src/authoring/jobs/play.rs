//! Plays an encounter on a worker. The window shows the newest moment, and never waits for one.

use std::sync::Arc;
use std::time::Instant;

use voxwing_runtime::Manifest;
use voxwing_runtime::crowd::FlierId;

use super::Bake;
use super::worker::{Wake, Worker, fault};
use crate::analysis::traffic::Measure;
use crate::analysis::traffic::STEP;
use crate::document::{Document, Revision};
use crate::play::{Jams, Moment, Setting, Stick, Timeline};

/// A crowd too large to keep up is shown after this many seconds of work, or after a frame's if
/// frames are longer, and so plays in slow motion.
const LONGEST_WORK: f64 = 0.04;
/// Seconds of flight that may pile up while the worker is busy.
const MOST_OWED: f64 = 1.0;

/// What the designer is doing to the encounter.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Cue {
    pub stick: Stick,
    /// The flier to tell all about.
    pub focus: Option<FlierId>,
    pub wants_trails: bool,
    pub heat_map: Option<Measure>,
}

#[derive(Clone, Copy)]
enum Motion {
    /// By so many seconds, of which the last frame asked for `frame`.
    Play { seconds: f64, frame: f64 },
    /// To a second that has been played.
    Seek(f64),
}

struct Request {
    /// Only if it has changed.
    setting: Option<Setting>,
    motion: Option<Motion>,
    cue: Cue,
}

/// One run of an encounter, from Play to Stop.
pub struct PlayJob {
    worker: Worker<Request, Result<Moment, String>>,
    /// What the worker was last told.
    told: Option<(Arc<Bake>, Manifest, Revision)>,
    cue: Cue,
    owed: Option<Motion>,
    moment: Option<Moment>,
}

impl PlayJob {
    pub fn new(wake: Wake) -> Self {
        let worker = Worker::spawn("play", wake, work);
        Self { worker, told: None, cue: Cue::default(), owed: None, moment: None }
    }

    /// Asks for so many more seconds. They replace any that were played after the present.
    pub fn play(&mut self, frame: f64) {
        let owed = match self.owed {
            Some(Motion::Play { seconds, .. }) => seconds,
            None if self.moment.is_some() => 0.0,
            _ => return,
        };
        self.owed = Some(Motion::Play { seconds: (owed + frame).min(MOST_OWED), frame });
    }

    pub fn seek(&mut self, time: f64) {
        self.owed = Some(Motion::Seek(time));
    }

    /// Collects a moment and asks for the next. Call it once a frame. An error ends the run.
    pub fn update(
        &mut self,
        document: &Document,
        bake: &Arc<Bake>,
        cue: Cue,
    ) -> Result<(), String> {
        if let Some(outcome) = self.worker.poll() {
            self.moment = Some(outcome.map_err(|cause| fault("Play", &cause))??);
        }
        if self.worker.is_busy() {
            return Ok(());
        }
        let setting = self.new_setting(document, bake);
        let has_new_cue = std::mem::replace(&mut self.cue, cue) != cue;
        if setting.is_some() || self.owed.is_some() || has_new_cue {
            self.worker.submit(Request { setting, motion: self.owed.take(), cue });
        }
        Ok(())
    }

    /// `None` unless there is a new bake, or a squad or the manifest has changed.
    fn new_setting(&mut self, document: &Document, bake: &Arc<Bake>) -> Option<Setting> {
        let told = self.told.as_mut().filter(|(told, ..)| Arc::ptr_eq(told, bake));
        if let Some((_, manifest, seen)) = told {
            let changes = document.changes_since(std::mem::replace(seen, document.revision()));
            if changes.is_empty() || !changes.squads && *manifest == bake.manifest(document) {
                return None;
            }
        }
        let (mut navigation, manifest) = (bake.navigation.clone(), bake.manifest(document));
        navigation.set_manifest(manifest.clone());
        self.told = Some((Arc::clone(bake), manifest, document.revision()));
        Some(Setting { document: document.fork(), navigation })
    }

    /// Whether it has been given a bake.
    pub fn has_begun(&self) -> bool {
        self.told.is_some()
    }

    pub fn moment(&self) -> Option<&Moment> {
        self.moment.as_ref()
    }
}

struct Run {
    timeline: Timeline,
    /// Seconds. Frames do not fall on steps, so it lies within the last step taken.
    clock: f64,
    jams: Option<Arc<Jams>>,
}

fn work(run: &mut Option<Run>, request: Request) -> Result<Moment, String> {
    let (Request { setting, motion, cue }, started) = (request, Instant::now());
    match (run.as_mut(), setting.map(Arc::new)) {
        (None, Some(setting)) => {
            *run = Some(Run { timeline: Timeline::start(setting)?, clock: 0.0, jams: None })
        }
        (Some(run), Some(setting)) => run.timeline.follow(setting)?,
        (_, None) => {}
    }
    let Run { timeline, clock, jams } = run.as_mut().ok_or("it has no level to play")?;
    let reached = |timeline: &Timeline| timeline.step() as f64 * STEP;
    *clock = clock.min(reached(timeline));
    match motion {
        Some(Motion::Play { seconds, frame }) => {
            *clock += seconds;
            while reached(timeline) < *clock - 1e-9 {
                timeline.play(cue.stick).map_err(|error| error.to_string())?;
                if started.elapsed().as_secs_f64() > LONGEST_WORK.max(frame) {
                    *clock = clock.min(reached(timeline));
                }
            }
        }
        Some(Motion::Seek(time)) => {
            timeline.seek((time / STEP).round() as usize).map_err(|error| error.to_string())?;
            *clock = reached(timeline);
        }
        None => {}
    }
    jams.take_if(|it| {
        matches!(motion, Some(Motion::Seek(_))) || !it.is_fresh(timeline, cue.heat_map)
    });
    let jams = jams.get_or_insert_with(|| Arc::new(Jams::survey(timeline, cue.heat_map)));
    Ok(Moment::of(timeline, *clock, Arc::clone(jams), cue.focus, cue.wants_trails))
}
