//! Bakes a document in the background, on request or after every edit.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;
use std::time::{Duration, Instant};

use voxwing_runtime::{BakeError, Baker, Effect, Manifest, Navigation, Progress, Searcher};

use super::inputs::{Differences, Inputs, inform};
use super::worker::{Wake, Worker, fault};
use crate::analysis::routes::{Answers, Question, answer_all, questions_of};
use crate::baking::{Settings, manifest_of, missing_obstacle};
use crate::document::{Document, ObjectId, Revision, RouteId};

/// A live bake this old gives way when its volumes or agents change. A younger one is finished, so
/// that dragging a volume still shows results.
const PATIENCE: Duration = Duration::from_secs(1);

/// A finished bake.
pub struct Bake {
    pub navigation: Navigation,
    /// `None` for one read from a file.
    pub duration: Option<Duration>,
    /// The routes as they were when it began, so that both reach the screen in one frame.
    /// `None` if they have yet to be asked, as after a gate has moved.
    pub(super) answers: Option<Answers>,
}

impl Bake {
    /// What an export would say of the level. One that was read from a file says it itself.
    pub fn manifest(&self, document: &Document) -> Manifest {
        match document.is_stand_in() {
            true => self.navigation.manifest().clone(),
            false => manifest_of(document),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum BakeState {
    NeverBaked,
    Baking {
        fraction: f32,
        elapsed: Duration,
    },
    UpToDate,
    OutOfDate,
    /// The level as it stands cannot be baked, for this reason.
    Failed(String),
    /// The navigation was opened from a file, and owes nothing to the document.
    FromFile,
}

struct Request {
    settings: Settings,
    obstacles: Differences,
    questions: Vec<(RouteId, Question)>,
    progress: Arc<Progress>,
}

struct Running {
    progress: Arc<Progress>,
    since: Instant,
    /// Whether the designer asked for it, and so should be told if it fails.
    was_asked_for: bool,
}

impl Drop for Running {
    fn drop(&mut self) {
        self.progress.cancel();
    }
}

pub struct BakeJob {
    /// Whether every edit starts a bake.
    pub live: bool,
    worker: Worker<Request, Result<Bake, BakeError>>,
    /// What the worker was last given, and what `bake` was made from. They part when a bake fails
    /// or is cancelled, and then in the objects `unbaked`.
    told: Inputs,
    baked: Inputs,
    unbaked: BTreeSet<ObjectId>,
    running: Option<Running>,
    is_asked_for: bool,
    bake: Option<Arc<Bake>>,
    /// The document and the bake whose gates last agreed.
    gates_seen: (Revision, usize),
    /// Why what the worker was last given cannot be baked.
    failure: Option<String>,
    /// Why the worker was not asked at all, for as long as that holds.
    refusal: Option<String>,
    unreported: Option<String>,
}

impl BakeJob {
    pub fn new(wake: Wake) -> Self {
        Self {
            live: false,
            worker: Worker::spawn("bake", wake, work),
            told: Inputs::default(),
            baked: Inputs::default(),
            unbaked: BTreeSet::new(),
            running: None,
            is_asked_for: false,
            bake: None,
            gates_seen: Default::default(),
            failure: None,
            refusal: None,
            unreported: None,
        }
    }

    /// Shows navigation that was read from a file.
    pub fn open(&mut self, navigation: Navigation) {
        self.live = false;
        self.bake = Some(Arc::new(Bake { navigation, duration: None, answers: None }));
    }

    /// Asks for a bake of the document as it is now, in place of any that is out of date.
    pub fn generate(&mut self, document: &Document) {
        self.told.follow(document);
        match &mut self.running {
            Some(running) if !self.told.differ() => running.was_asked_for = true,
            running => {
                running.iter().for_each(|running| running.progress.cancel());
                self.is_asked_for = true;
            }
        }
        self.update(document);
    }

    /// Has the next [`Self::update`] start a bake.
    pub fn ask(&mut self) {
        self.is_asked_for = true;
    }

    /// Stops the bake, and turns Live off so that it does not start again. The last one stays.
    pub fn cancel(&mut self) {
        if let Some(running) = &self.running {
            running.progress.cancel();
            self.live = false;
        }
        self.is_asked_for = false;
    }

    /// Collects a finished bake and starts the next. Call it once a frame; it never waits.
    pub fn update(&mut self, document: &Document) {
        if let Some(outcome) = self.worker.poll() {
            self.finish(outcome, document);
        }
        self.follow_gates(document);
        self.told.follow(document);
        self.baked.follow(document);
        self.refusal = self.refusal.take().and_then(|_| missing_obstacle(document));
        let is_behind = matches!(self.state(), BakeState::NeverBaked | BakeState::OutOfDate);
        match &self.running {
            // A drag is followed a step behind. Any other bake must be of the level as it is.
            None if document.is_cutting() && !self.told.has_new_obstacles() => {}
            None if document.is_cutting() && self.is_asked_for => {}
            None if self.is_asked_for || (self.live && is_behind) => self.start(document),
            Some(running)
                if self.live
                    && self.told.settings_differ()
                    && running.since.elapsed() > PATIENCE =>
            {
                running.progress.cancel();
            }
            _ => {}
        }
    }

    /// Sets the bake's gates as the document has them, as a game would: nothing is baked again.
    fn follow_gates(&mut self, document: &Document) {
        let Some(bake) = &self.bake else { return };
        let seen = (document.revision(), Arc::as_ptr(bake).addr());
        if std::mem::replace(&mut self.gates_seen, seen) == seen {
            return;
        }
        let gates = document.zones().iter().filter_map(|(_, it)| Some((&*it.name, it.gate()?)));
        let gates: HashMap<&str, bool> = gates.collect();
        let mut navigation = bake.navigation.clone();
        for zone in bake.navigation.zones() {
            match (zone.effect, gates.get(&*zone.name)) {
                (Effect::Gate { open }, Some(&wanted)) if open != wanted => {
                    navigation.set_gate(&zone.name, wanted);
                }
                _ => {}
            }
        }
        if navigation.zones() != bake.navigation.zones() {
            self.bake = Some(Arc::new(Bake { navigation, duration: bake.duration, answers: None }));
        }
    }

    fn start(&mut self, document: &Document) {
        let was_asked_for = std::mem::take(&mut self.is_asked_for);
        self.refusal = missing_obstacle(document);
        if self.refusal.is_some() {
            (self.live, self.unreported) = (false, self.refusal.clone());
            return;
        }
        let (settings, obstacles) = self.told.tell(document);
        self.unbaked.extend(obstacles.iter().map(|(id, _)| *id));
        self.failure = None;
        let progress = Arc::new(Progress::default());
        let questions = questions_of(document);
        self.worker.submit(Request {
            settings,
            obstacles,
            questions,
            progress: Arc::clone(&progress),
        });
        self.running = Some(Running { progress, since: Instant::now(), was_asked_for });
    }

    fn finish(&mut self, outcome: Result<Result<Bake, BakeError>, String>, document: &Document) {
        let was_asked_for = self.running.take().is_some_and(|running| running.was_asked_for);
        match outcome {
            Ok(Ok(bake)) => {
                self.bake = Some(Arc::new(bake));
                self.baked.catch_up(&self.told, std::mem::take(&mut self.unbaked), document);
            }
            Ok(Err(BakeError::Cancelled)) => {}
            Ok(Err(error)) => self.fail(error.to_string(), was_asked_for),
            Err(cause) => {
                // The worker has thrown its baker away, so it must be told everything again.
                (self.told, self.baked) = Default::default();
                self.live = false;
                self.fail(fault("The bake", &cause), true);
            }
        }
    }

    fn fail(&mut self, message: String, is_news: bool) {
        if is_news {
            self.unreported = Some(message.clone());
        }
        self.failure = Some(message);
    }

    /// The newest finished bake, which may be out of date.
    pub fn bake(&self) -> Option<&Arc<Bake>> {
        self.bake.as_ref()
    }

    pub fn state(&self) -> BakeState {
        let failure = self.failure.as_ref().filter(|_| !self.told.differ());
        match (&self.running, &self.bake, self.refusal.as_ref().or(failure)) {
            (Some(running), ..) => BakeState::Baking {
                fraction: running.progress.fraction(),
                elapsed: running.since.elapsed(),
            },
            (_, Some(bake), _) if bake.duration.is_none() => BakeState::FromFile,
            (.., Some(message)) => BakeState::Failed(message.clone()),
            (_, None, _) => BakeState::NeverBaked,
            _ if !self.baked.differ() => BakeState::UpToDate,
            _ => BakeState::OutOfDate,
        }
    }

    /// A failure that the designer has not yet been shown.
    pub fn take_error(&mut self) -> Option<String> {
        self.unreported.take()
    }
}

fn work((baker, searcher): &mut (Baker, Searcher), request: Request) -> Result<Bake, BakeError> {
    let start = Instant::now();
    request.settings.apply(baker);
    inform(baker, request.obstacles);
    let navigation = baker.bake(&request.progress)?;
    let duration = Some(start.elapsed());
    let answers = Some(answer_all(searcher, &navigation, request.questions));
    Ok(Bake { navigation, duration, answers })
}
