//! An encounter at one time, as plain data for the window to show.

use std::sync::Arc;

use glam::DVec3;
use voxwing_runtime::crowd::{Flier, FlierId, LiveSquad, Order};
use voxwing_runtime::geometry::Ray;

use super::encounter::{Census, Encounter, STEPS_PER_KNOT, TRAIL_KNOTS};
use super::focus::Focus;
use super::jams::Jams;
use super::timeline::Timeline;
use crate::analysis::traffic::STEP;
use crate::picture::overlay::squads;
use crate::picture::{Color, Craft, Drawing};

const PLOTTED_CENSUSES: usize = 400;

pub struct Moment {
    /// In seconds.
    pub time: f64,
    /// The first and the last second that can be gone to.
    pub span: [f64; 2],
    /// Every flier, and the player.
    pub fliers: Vec<Seen>,
    pub squads: Vec<SquadReport>,
    pub censuses: Vec<Census>,
    pub trails: Arc<Drawing>,
    pub focus: Option<Focus>,
    pub jams: Arc<Jams>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Seen {
    pub id: FlierId,
    /// The index of its squad, and its own in that. `None` is the player.
    pub member: Option<(usize, usize)>,
    pub craft: Craft,
    pub velocity: DVec3,
}

#[derive(Clone, Debug, PartialEq)]
pub struct SquadReport {
    pub name: String,
    pub color: Color,
    /// A few words on how it is doing.
    pub state: String,
}

impl Moment {
    /// `time` lies within the last step that the timeline took.
    pub fn of(
        timeline: &Timeline,
        time: f64,
        jams: Arc<Jams>,
        focus: Option<FlierId>,
        has_trails: bool,
    ) -> Self {
        let now = &timeline.now;
        // Fliers move straight from step to step, so this is where they truly were.
        let early = now.step as f64 * STEP - time;
        let see = |id, flier: &Flier, member: Option<(usize, usize)>| {
            let player = now.player.filter(|_| member.is_none());
            let craft = Craft {
                position: flier.position() - flier.velocity() * early,
                orientation: player.map_or(flier.orientation(), |player| player.orientation),
                radius: flier.radius(),
                color: member.map_or(squads::PLAYER_COLOR, |(squad, _)| squads::color(squad)),
            };
            Seen { id, member, craft, velocity: flier.velocity() }
        };
        let members = now.crowd.squads().iter().enumerate().flat_map(|(squad, it)| {
            it.members().iter().enumerate().map(move |(place, &id)| (id, Some((squad, place))))
        });
        let everyone = members.chain(now.crowd.player().map(|id| (id, None)));
        let fliers = everyone.filter_map(|(id, it)| Some(see(id, now.crowd.flier(id).ok()?, it)));
        let fliers: Vec<_> = fliers.collect();
        let squads = now.crowd.squads().iter().enumerate();
        let mut moment = Self {
            time,
            span: timeline.span(),
            squads: squads.map(|(index, squad)| report(now, index, squad)).collect(),
            censuses: timeline.censuses(PLOTTED_CENSUSES),
            trails: Arc::new(if has_trails { trails(now, &fliers) } else { Drawing::default() }),
            fliers,
            focus: None,
            jams,
        };
        moment.focus = focus.and_then(|id| Focus::on(id, &now.crowd, &moment));
        moment
    }

    pub fn flier(&self, id: FlierId) -> Option<&Seen> {
        self.fliers.iter().find(|flier| flier.id == id)
    }

    pub fn player(&self) -> Option<&Seen> {
        self.fliers.last().filter(|flier| flier.member.is_none())
    }

    /// "guards #7", or "the player".
    pub fn name_of(&self, flier: &Seen) -> String {
        match flier.member {
            Some((squad, place)) => format!("{} #{}", self.squads[squad].name, place + 1),
            None => "the player".to_owned(),
        }
    }

    /// The flier that a ray comes nearest to, for its size. Each counts as a ball of at least the
    /// radius that `least_radius` gives for its place.
    pub fn pick(&self, ray: &Ray, least_radius: impl Fn(DVec3) -> f64) -> Option<&Seen> {
        let misses = self.fliers.iter().filter_map(|flier| {
            let Craft { position, radius, .. } = flier.craft;
            let offset = position - ray.origin;
            let miss =
                offset.reject_from(ray.direction).length() / radius.max(least_radius(position));
            (offset.dot(ray.direction) > 0.0 && miss <= 1.0).then_some((flier, miss))
        });
        misses.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(flier, _)| flier)
    }
}

fn report(now: &Encounter, index: usize, squad: &LiveSquad) -> SquadReport {
    let members = || squad.members().iter().filter_map(|&id| now.crowd.flier(id).ok());
    let count = |is_so: fn(&Flier) -> bool| members().filter(|flier| is_so(flier)).count();
    let (all, cut_off, held_up) =
        (squad.members().len(), count(Flier::is_cut_off), count(Flier::is_held_up));
    let has_goal = members()
        .next()
        .is_some_and(|flier| matches!(flier.order(), Order::GoTo(_) | Order::Follow(_)));
    let state = match squad.started_at() {
        None => format!("{all} wait to start"),
        Some(_) if cut_off > 0 => format!("{cut_off} of {all} have no path"),
        Some(_) if held_up > 0 => format!("{held_up} of {all} held up"),
        Some(_) if has_goal => format!("{} of {all} arrived", count(Flier::has_arrived)),
        Some(_) => format!("{all} in the air"),
    };
    SquadReport { name: squad.name().to_owned(), color: squads::color(index), state }
}

/// A line behind each flier, which fades with age.
fn trails(now: &Encounter, fliers: &[Seen]) -> Drawing {
    let mut drawing = Drawing::default();
    let newest_age = now.step.saturating_sub(1) % STEPS_PER_KNOT + 1;
    let opacity =
        |age: usize| 0.75 * (1.0 - age as f32 / ((TRAIL_KNOTS - 1) * STEPS_PER_KNOT) as f32);
    // No flier is ever removed, so they are in the crowd's order.
    for (index, flier) in fliers.iter().enumerate() {
        let (mut from, color) = ((flier.craft.position, opacity(0)), flier.craft.color);
        let knots = now.knots.iter().map_while(|knot| knot.get(index));
        for (&knot, age) in knots.zip((newest_age..).step_by(STEPS_PER_KNOT)) {
            let to = (knot, opacity(age).max(0.0));
            if from.0.distance_squared(to.0) > 1e-6 {
                drawing.gradient_line(from.0, to.0, [color.alpha(from.1), color.alpha(to.1)]);
            }
            from = to;
        }
    }
    drawing
}
