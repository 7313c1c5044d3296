//! Squads as tests: the level's encounter is played, and each squad is held to its expectation.
//!
//! Nobody plays the player, who stays at the start. So a tested squad that waits for the player or
//! for the game is started at once.

use std::time::{Duration, Instant};

use glam::DVec3;
use voxwing_runtime::crowd::{Crowd, LiveSquad};
use voxwing_runtime::{Navigation, Progress, Searcher};

use crate::analysis::no_path::{self, NoPath};
use crate::analysis::routes::{Answer, Question, agent_index};
use crate::analysis::traffic::{STEP, Standing, Traffic, Verdict, crowd_of};
use crate::document::Document;
use crate::level::{Order, Squad, Start};

// All of these are in seconds.
/// For which a late squad is watched on, to say how late it is.
const OVERTIME: f64 = 60.0;
/// For which a squad may wait for its trigger.
const PATIENCE: f64 = 300.0;
const LONGEST: f64 = 3600.0;

pub struct SquadCheck {
    pub name: String,
    /// Or why the level cannot be played.
    pub verdict: Result<Verdict, String>,
    /// For a squad that is cut off from its goal.
    pub no_path: Option<NoPath>,
    /// Its share of the playing.
    pub duration: Duration,
}

impl SquadCheck {
    /// One for each squad that has an expectation.
    pub(super) fn all(
        document: &Document,
        navigation: &Navigation,
        progress: &Progress,
    ) -> Result<Vec<Self>, String> {
        let squads = document.squads().iter().map(|(_, squad)| squad).enumerate();
        let tested = squads.filter(|(_, it)| it.arrive_within.is_some() && it.order.can_arrive());
        let tested = Vec::from_iter(tested);
        if tested.is_empty() {
            return Ok(Vec::new());
        }
        let start = Instant::now();
        let verdicts = play(navigation, &tested, progress)
            .map(|(crowd, traffic)| traffic.verdicts(&crowd, document));
        let duration = start.elapsed() / tested.len() as u32;
        let check = |(_, squad): (usize, &Squad)| {
            let own = |all: &Vec<Verdict>| all.iter().find(|it| it.name == squad.name).cloned();
            let verdict = (verdicts.as_ref().map_err(String::clone))
                .and_then(|all| own(all).ok_or("it is not in the bake".to_owned()));
            let no_path = match verdict.as_ref().ok().and_then(|verdict| verdict.snag) {
                Some(snag) => explain(document, navigation, squad, snag.place(), progress)?,
                None => None,
            };
            Ok(Self { name: squad.name.clone(), verdict, no_path, duration })
        };
        tested.into_iter().map(check).collect()
    }

    pub fn is_ok(&self) -> bool {
        self.verdict.as_ref().is_ok_and(|verdict| verdict.standing == Standing::Arrived)
    }

    /// The outcome, in a line.
    pub fn summary(&self) -> String {
        self.verdict.as_ref().map_or_else(|cause| format!("not played: {cause}"), Verdict::summary)
    }

    /// Why it failed, a line at a time.
    pub fn details(&self) -> Vec<String> {
        match (&self.verdict, &self.no_path) {
            (_, Some(no_path)) => no_path.lines(),
            (Ok(verdict), _) if verdict.standing == Standing::NotStarted => {
                vec!["Its start never came. Move its trigger, or shorten its delay.".to_owned()]
            }
            (verdict, _) => verdict.iter().flat_map(Verdict::details).collect(),
        }
    }
}

/// Plays until nothing more is to be learnt of the `tested` squads, each given with its index.
fn play(
    navigation: &Navigation,
    tested: &[(usize, &Squad)],
    progress: &Progress,
) -> Result<(Crowd, Traffic), String> {
    let (mut crowd, mut traffic) = (crowd_of(navigation)?, Traffic::new(navigation));
    for (_, squad) in tested {
        if matches!(squad.start, Start::PlayerEnters { .. } | Start::Called) {
            crowd.trigger(&squad.name).map_err(|error| error.to_string())?;
        }
    }
    while crowd.time() < LONGEST && !progress.is_cancelled() {
        let is_open = |&(index, squad): &(usize, &Squad)| {
            let live = crowd.squads().get(index);
            live.is_some_and(|live| is_undecided(&crowd, &traffic, live, squad))
        };
        if !tested.iter().any(is_open) {
            break;
        }
        crowd.step(STEP).map_err(|error| error.to_string())?;
        traffic.record(&crowd, STEP);
    }
    Ok((crowd, traffic))
}

fn is_undecided(crowd: &Crowd, traffic: &Traffic, live: &LiveSquad, squad: &Squad) -> bool {
    let Some(started) = live.started_at() else {
        return matches!(squad.start, Start::After(_)) || crowd.time() < PATIENCE;
    };
    let overdue = crowd.time() - started - squad.arrive_within.unwrap_or(0.0);
    let mut absent = live.members().iter().filter(|&&id| traffic.arrivals().of(id).is_none());
    let has_hope = |&id: &_| crowd.flier(id).is_ok_and(|flier| !flier.is_cut_off());
    overdue < OVERTIME && absent.any(|id| overdue <= 0.0 || has_hope(id))
}

/// Why a flier at `place` has no path to its squad's goal.
fn explain(
    document: &Document,
    navigation: &Navigation,
    squad: &Squad,
    place: DVec3,
    progress: &Progress,
) -> Result<Option<NoPath>, String> {
    let agent = agent_index(navigation, squad.agent.as_deref()).map_err(|it| it.to_string())?;
    let goals = match squad.order {
        Order::GoTo(goal) => vec![goal],
        Order::Chase { squad: None, .. } => Vec::from_iter(document.player().map(|it| it.position)),
        _ => document.route_of(squad).map(|route| route.points()).unwrap_or_default(),
    };
    // The squad's own position is the start that the designer knows.
    let is_joined = navigation.is_reachable(agent, squad.position, place);
    let points = [vec![if is_joined { squad.position } else { place }], goals].concat();
    let question = Question { points, agent: squad.agent.clone(), ..Question::default() };
    let answer = Answer::new(&mut Searcher::default(), navigation, question);
    no_path::explain_route(document, navigation, &answer, progress)
}
