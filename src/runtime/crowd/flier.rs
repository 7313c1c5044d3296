//! One flier: how it is made, and all that it remembers.

use glam::{DMat3, DQuat, DVec3};

use super::corridor::Corridor;
use super::craft::Circuit;
use super::cruise::OpenAir;
use super::dash::Dash;
use super::event::Pending;
use super::order::{Errand, Order};
use super::segment::{Segment, right_of};
use super::traffic::Traffic;
use super::turns::Passage;
use crate::navigation::Limits;
use crate::primitives::{rotation_about, turn_toward};

/// In metres. Steering takes no flier as smaller.
pub(super) const LEAST_SIZE: f64 = 0.05;
/// Seconds for which a body that is only avoided is taken to keep its course.
const FORECAST: f64 = 0.3;
const GRAVITY: f64 = 9.81;
/// Seconds in which a flier rolls most of the way into a turn.
const ROLL_TIME: f64 = 0.25;

/// Names a flier until it is removed, also in a crowd that was saved and restored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct FlierId {
    pub(super) index: u32,
    pub(super) generation: u32,
}

impl FlierId {
    /// As one number, for a script or a saved game. It is never 0.
    pub fn to_bits(self) -> u64 {
        u64::from(self.generation) << 32 | u64::from(self.index)
    }

    /// The inverse of [`to_bits`](Self::to_bits).
    pub fn from_bits(bits: u64) -> Self {
        Self { index: bits as u32, generation: (bits >> 32) as u32 }
    }
}

/// Who moves a flier.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Control {
    /// Its slot is free.
    #[default]
    Vacant,
    Crowd,
    /// The game's physics, which is told the velocity that the crowd wants.
    Physics,
    /// The game, with no regard for the crowd.
    AvoidOnly,
}

/// What to [add](super::Crowd::add) to a crowd.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Spawn {
    pub(super) control: Control,
    pub(super) agent: usize,
    pub(super) position: DVec3,
    pub(super) radius: Option<f64>,
    pub(super) limits: Option<Limits>,
}

impl Spawn {
    /// A flier at rest, with its agent's radius and limits. `agent` is an index into
    /// [`Navigation::agents`](crate::Navigation::agents).
    pub fn flier(agent: usize, position: impl Into<[f64; 3]>) -> Self {
        let position = position.into().into();
        Self { control: Control::Crowd, agent, position, radius: None, limits: None }
    }

    /// A flier that the game's physics moves. [Place](super::Crowd::place) it before each step, and
    /// afterwards its velocity is the one that the crowd wants of it.
    pub fn physics_body(agent: usize, position: impl Into<[f64; 3]>) -> Self {
        Self { control: Control::Physics, ..Self::flier(agent, position) }
    }

    /// A ball that takes no orders, such as the player. Fliers avoid it, and can chase or flee it.
    pub fn avoided(radius: f64, position: impl Into<[f64; 3]>) -> Self {
        Self { control: Control::AvoidOnly, radius: Some(radius), ..Self::flier(0, position) }
    }

    /// With limits of its own.
    pub fn with_limits(self, limits: Limits) -> Self {
        Self { limits: Some(limits), ..self }
    }
}

/// One moving instance of an agent.
#[derive(Clone, Debug, Default)]
pub struct Flier {
    pub(super) control: Control,
    pub(super) generation: u32,
    pub(super) agent: usize,
    pub(super) radius: f64,
    pub(super) limits: Limits,
    pub(super) has_taste: bool,
    pub(super) squad: Option<usize>,

    pub(super) position: DVec3,
    pub(super) velocity: DVec3,
    pub(super) heading: DVec3,
    /// Radians, with the right wing down.
    pub(super) bank: f64,
    /// Where it last was in free space, which tells its side of a wall.
    pub(super) last_free: DVec3,
    /// Whether it was put where it is, or the level has changed round it.
    pub(super) is_unsure: bool,

    pub(super) order: Order,
    pub(super) errand: Errand,
    pub(super) corridor: Corridor,
    pub(super) open_air: OpenAir,
    pub(super) passage: Option<Passage>,
    pub(super) dash: Option<Dash>,
    pub(super) circuit: Circuit,
    pub(super) traffic: Traffic,
    pub(super) events: Pending,
}

impl Flier {
    /// In metres.
    pub fn position(&self) -> DVec3 {
        self.position
    }

    /// That of the last step, in metres a second.
    pub fn velocity(&self) -> DVec3 {
        self.velocity
    }

    /// Turns a model whose nose is at -Z and whose top is at +Y along its flight, banked into turns.
    pub fn orientation(&self) -> DQuat {
        let right = right_of(self.heading);
        let axes = DMat3::from_cols(right, right.cross(self.heading), -self.heading);
        DQuat::from_mat3(&axes) * rotation_about(DVec3::Z, -self.bank)
    }

    /// In metres.
    pub fn radius(&self) -> f64 {
        self.radius
    }

    /// The unit vector along its nose.
    pub fn heading(&self) -> DVec3 {
        self.heading
    }

    /// In radians, with the right wing down.
    pub fn bank(&self) -> f64 {
        self.bank
    }

    /// How it may move.
    pub fn limits(&self) -> Limits {
        self.limits
    }

    /// How many points of its route it has flown by, counting every round of a patrol.
    pub fn points_passed(&self) -> u64 {
        self.errand.stage.saturating_sub((!self.has_arrived()).into())
    }

    /// An index into [`Navigation::agents`](crate::Navigation::agents); `None` if it is only avoided.
    pub fn agent(&self) -> Option<usize> {
        self.is_steered().then_some(self.agent)
    }

    /// An index into [`Crowd::squads`](super::Crowd::squads).
    pub fn squad(&self) -> Option<usize> {
        self.squad
    }

    /// Whether it has reached the goal of its order: the end of a route, or the target of a chase.
    /// It stays so until the next order. One that holds has arrived; one that patrols never has.
    pub fn has_arrived(&self) -> bool {
        self.errand.has_arrived && !self.errand.flies_on
    }

    /// Whether no path leads to its goal.
    pub fn is_cut_off(&self) -> bool {
        self.errand.is_unreachable
    }

    /// Whether other fliers or a mover keep it from its way. [`Crowd::waits_for`](super::Crowd::waits_for) says which.
    pub fn is_held_up(&self) -> bool {
        let traffic = &self.traffic;
        let is_hindered = traffic.hindrance > 0.6 || traffic.yields_to.is_some();
        !traffic.is_settled && (traffic.is_waiting || is_hindered)
    }

    /// The two ends of the place that it is in or is coming to, if fliers take turns there.
    pub fn narrow_place(&self) -> Option<[DVec3; 2]> {
        self.turn().map(|passage| [passage.entry, passage.exit])
    }

    /// What it was last told.
    pub fn order(&self) -> &Order {
        &self.order
    }

    /// The corners that it has yet to pass, and then its goal. Empty until it has a path.
    pub fn corridor(&self) -> &[DVec3] {
        self.corridor.ahead()
    }

    /// Whom it is making way for.
    pub fn gives_way_to(&self) -> Option<FlierId> {
        self.traffic.yields_to
    }

    pub(super) fn is_steered(&self) -> bool {
        matches!(self.control, Control::Crowd | Control::Physics)
    }

    /// Whether its path is more than the shortest way, so that it must not cut the corners.
    pub(super) fn keeps_to_path(&self) -> bool {
        self.has_taste || self.limits.is_craft()
    }

    /// The length that steering measures by, which even a flier with no radius needs.
    pub(super) fn size(&self) -> f64 {
        self.radius.max(LEAST_SIZE)
    }

    /// How far it flies in braking from its top speed.
    pub(super) fn braking_distance(&self) -> f64 {
        self.limits.speed.powi(2) / (2.0 * self.limits.acceleration)
    }

    /// How far ahead it attends to its way.
    pub(super) fn foresight(&self) -> f64 {
        self.braking_distance() + 4.0 * self.size()
    }

    /// Its way to stop: the line that its centre may still need, whatever happens.
    pub(super) fn claim(&self) -> Segment {
        if self.must_fly() {
            // It claims its circuit instead.
            return Segment { from: self.position, to: self.position };
        }
        let braking = self.velocity * self.velocity.length() / (2.0 * self.limits.acceleration);
        // No one knows how the game's own bodies brake, and one that is teleported has any speed.
        let braking = match self.control {
            Control::AvoidOnly => (self.velocity * FORECAST).clamp_length_max(16.0 * self.size()),
            _ => braking,
        };
        let to = self.dash.map_or(self.position + braking, |dash| dash.end);
        Segment { from: self.position, to }
    }

    /// Takes a step's velocity, and turns its nose and its wings after it.
    pub(super) fn advance(&mut self, velocity: DVec3, dt: f64) {
        // A drift does not turn the nose, or a hovering flier would spin.
        let eagerness = (4.0 * velocity.length() / self.limits.speed).min(1.0).powi(2);
        if let Some(course) = velocity.try_normalize().filter(|it| it.dot(self.heading) < 1.0) {
            let turn = self.limits.turn_rate.to_radians() * eagerness * dt;
            self.heading = match course.distance(self.heading) < 0.6 * turn {
                true => course,
                false => turn_toward(self.heading, course, turn).normalize_or(course),
            };
        }
        // In a coordinated turn, lift points along the sum of weight and the sideways push.
        let sideways = (velocity - self.velocity).dot(right_of(self.heading)) / dt;
        self.bank += (libm::atan2(sideways, GRAVITY) - self.bank) * dt / (dt + ROLL_TIME);
        self.velocity = velocity;
        if self.control == Control::Crowd {
            self.position += velocity * dt;
        }
    }
}
