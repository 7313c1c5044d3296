//! The crowd as a game sees it: who is in it, and what they are told.

use glam::DVec3;

use super::corridor::Corridor;
use super::error::{CrowdError, length, vector};
use super::flier::{Control, Flier, FlierId, Spawn};
use super::planner::Planner;
use super::squads::LiveSquad;
use super::step::Workspace;
use super::sweep::Movers;
use super::{Event, Order};
use crate::navigation::{Limits, Mover, Navigation, Taste};

/// Fliers in one level. Add some, give them orders, and [`step`](Self::step) once a frame.
///
/// ```
/// # use voxwing_runtime::{glam::DVec3, *};
/// # mod hangar { include!(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/game_loop/hangar.rs")); }
/// # let mut navigation = Navigation::from_bytes(&hangar::exported()?)?;
/// # navigation.set_gate("door", true);
/// use voxwing_runtime::crowd::{Crowd, EventKind, Order, Spawn};
///
/// let mut crowd = Crowd::new(&navigation);
/// let drone = crowd.add(Spawn::flier(0, [-9.0, 3.0, -6.0]))?;
/// crowd.order(drone, Order::GoTo(DVec3::new(9.0, 3.0, -6.0)))?;
/// while !crowd.step(1.0 / 60.0)?.iter().any(|event| event.kind == EventKind::Arrived) {
///     let flier = crowd.flier(drone)?;
///     let _draw = (flier.position(), flier.orientation());
/// #   assert!(crowd.time() < 20.0);
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Crowd {
    pub(super) navigation: Navigation,
    pub(super) fliers: Vec<Flier>,
    /// The indices of the vacant.
    pub(super) vacancies: Vec<u32>,
    pub(super) movers: Movers,
    pub(super) squads: Vec<LiveSquad>,
    pub(super) player: Option<FlierId>,
    pub(super) planner: Planner,
    pub(super) steps: u64,
    pub(super) time: f64,
    pub(super) is_parallel: bool,
    pub(super) events: Vec<Event>,
    pub(super) workspace: Workspace,
}

/// A clone goes on exactly as the original does. It shares the level and holds no working memory,
/// so it is the cheap way to keep a moment and come back to it.
impl Clone for Crowd {
    fn clone(&self) -> Self {
        Self {
            navigation: self.navigation.clone(),
            fliers: self.fliers.clone(),
            vacancies: self.vacancies.clone(),
            movers: Movers::new(self.movers().to_vec()),
            squads: self.squads.clone(),
            planner: self.planner.clone(),
            events: Vec::new(),
            workspace: Workspace::default(),
            ..*self
        }
    }
}

impl Crowd {
    /// The most that one crowd holds.
    pub const MOST_FLIERS: usize = 1 << 20;

    /// An empty crowd at time 0, with the level's movers.
    pub fn new(navigation: &Navigation) -> Self {
        Self {
            navigation: navigation.clone(),
            fliers: Vec::new(),
            vacancies: Vec::new(),
            movers: Movers::new(navigation.manifest().movers.clone()),
            squads: Vec::new(),
            player: None,
            planner: Planner::default(),
            steps: 0,
            time: 0.0,
            is_parallel: false,
            events: Vec::new(),
            workspace: Workspace::default(),
        }
    }

    /// Adds a flier, which holds its place. One in blocked space is moved out at the next step.
    pub fn add(&mut self, spawn: Spawn) -> Result<FlierId, CrowdError> {
        let agent = self.navigation.agents().get(spawn.agent).ok_or(CrowdError::UnknownAgent)?;
        let radius = length("the radius", spawn.radius.unwrap_or(agent.radius))?;
        let position = vector("the position", spawn.position)?;
        let limits = spawn.limits.unwrap_or(self.navigation.manifest().limits_of(spawn.agent));
        let limits = valid(limits)?;
        if self.vacancies.is_empty() && self.fliers.len() >= Self::MOST_FLIERS {
            return Err(CrowdError::Full);
        }
        let index = self.vacancies.pop().unwrap_or_else(|| {
            self.fliers.push(Flier { corridor: Corridor::new(), ..Flier::default() });
            self.fliers.len() as u32 - 1
        });
        self.events.reserve(2 * self.fliers.len());
        let flier = &mut self.fliers[index as usize];
        *flier = Flier {
            control: spawn.control,
            generation: flier.generation.wrapping_add(1).max(1),
            agent: spawn.agent,
            radius,
            limits,
            position,
            has_taste: self.navigation.manifest().taste_of(spawn.agent) != Taste::default(),
            heading: DVec3::NEG_Z,
            last_free: position,
            is_unsure: true,
            corridor: std::mem::take(&mut flier.corridor),
            ..Flier::default()
        };
        flier.take_order(Order::Hold, self.steps);
        Ok(FlierId { index, generation: flier.generation })
    }

    /// Removes a flier. Any that chase, flee or follow it will hold, and report it unreachable;
    /// but a squad's members turn to the next of its squad.
    pub fn remove(&mut self, id: FlierId) -> Result<(), CrowdError> {
        self.flier(id)?;
        self.strike_off(id);
        self.player.take_if(|player| *player == id);
        let flier = self.flier_mut(id)?;
        flier.take_order(Order::Hold, 0);
        let corridor = std::mem::take(&mut flier.corridor);
        *flier = Flier { generation: id.generation, corridor, ..Flier::default() };
        self.planner.cancel(id.index as usize);
        self.vacancies.push(id.index);
        Ok(())
    }

    /// Replaces a flier's order. Giving the one that it has changes nothing.
    pub fn order(&mut self, id: FlierId, order: Order) -> Result<(), CrowdError> {
        order.check()?;
        order.target().map(|target| self.flier(target)).transpose()?;
        if order.target() == Some(id) {
            return Err(CrowdError::BadOrder("a flier cannot be its own target"));
        }
        let step = self.steps;
        let flier = self.flier_mut(id)?;
        match (&flier.order, &order) {
            _ if !flier.is_steered() => {
                return Err(CrowdError::BadOrder("a body that is only avoided takes no orders"));
            }
            (old, new) if old == new => {}
            // A game may move a goal at every frame, so the corridor is kept and repaired.
            (Order::GoTo(old), &Order::GoTo(goal)) if old.distance(goal) < flier.foresight() => {
                flier.order = order;
                (flier.errand.goal, flier.errand.has_arrived) = (goal, false);
                flier.traffic.next_look = 0.0;
            }
            _ => {
                flier.take_order(order, step);
                self.planner.cancel(id.index as usize);
            }
        }
        Ok(())
    }

    /// Says where a flier really is, and how it moves: after physics, a push or a teleport.
    pub fn place(
        &mut self,
        id: FlierId,
        position: impl Into<[f64; 3]>,
        velocity: impl Into<[f64; 3]>,
    ) -> Result<(), CrowdError> {
        let position = vector("the position", position)?;
        let velocity = vector("the velocity", velocity)?;
        let flier = self.flier_mut(id)?;
        if flier.order == Order::Hold && position.distance(flier.position) > flier.foresight() {
            flier.errand.goal = position;
        }
        (flier.position, flier.velocity, flier.is_unsure) = (position, velocity, true);
        // A body that physics moves goes on with its dash from where it is.
        flier.dash.take_if(|_| flier.control != Control::Physics);
        if !flier.is_steered() {
            flier.heading = velocity.normalize_or(flier.heading);
        }
        Ok(())
    }

    /// Changes how a flier may move. One that is too fast for the new limits is slowed at once, so
    /// that it can still brake within the line that it holds. One that cannot hover is launched
    /// afresh if no circuit for the new limits leads on from where it is.
    pub fn set_limits(&mut self, id: FlierId, limits: Limits) -> Result<(), CrowdError> {
        let (limits, flier) = (valid(limits)?, self.flier_mut(id)?);
        // Braking distance goes with the square of speed.
        let share = (limits.acceleration / flier.limits.acceleration).sqrt().min(1.0);
        flier.velocity = (flier.velocity * share).clamp_length_max(limits.speed);
        if flier.limits != limits && flier.limits.min_speed.max(limits.min_speed) > 0.0 {
            // Its circuit was made for the old limits.
            flier.circuit.poses.clear();
            (flier.circuit.is_in_doubt, flier.is_unsure) = (true, true);
        }
        let rules = |limits: Limits| (limits.tightest_turn(), limits.max_climb);
        let needs_a_path = rules(flier.limits) != rules(limits) && flier.is_steered();
        flier.limits = limits;
        flier.dash.iter_mut().for_each(|dash| dash.is_doubted = true);
        if needs_a_path {
            flier.corridor.is_stale = true;
            self.planner.cancel(id.index as usize);
        }
        Ok(())
    }

    /// One flier.
    pub fn flier(&self, id: FlierId) -> Result<&Flier, CrowdError> {
        let is_it = |it: &&Flier| it.generation == id.generation && it.control != Control::Vacant;
        self.fliers.get(id.index as usize).filter(is_it).ok_or(CrowdError::StaleHandle)
    }

    fn flier_mut(&mut self, id: FlierId) -> Result<&mut Flier, CrowdError> {
        self.flier(id)?;
        Ok(&mut self.fliers[id.index as usize])
    }

    /// Every flier: in the order in which they were added, if none has been removed.
    pub fn fliers(&self) -> impl Iterator<Item = (FlierId, &Flier)> {
        let present = (0..).zip(&self.fliers).filter(|(_, it)| it.control != Control::Vacant);
        present.map(|(index, it)| (FlierId { index, generation: it.generation }, it))
    }

    /// The sum of its steps, in seconds. Movers go by this clock.
    pub fn time(&self) -> f64 {
        self.time
    }

    /// Takes the level as it now is, after a gate, a rebake or a join. Only fliers whose corridors
    /// are cut, or who could not reach their goals, search again. The movers stay as they are.
    pub fn set_navigation(&mut self, navigation: &Navigation) -> Result<(), CrowdError> {
        if !self.fits(navigation) {
            return Err(CrowdError::AgentsDiffer);
        }
        self.navigation = navigation.clone();
        self.planner.forget();
        let reader = crate::space::Reader::default();
        for flier in self.fliers.iter_mut().filter(|flier| flier.is_steered()) {
            let Some(space) = navigation.airspace(flier.agent) else { continue };
            let is_cut = !flier.corridor.is_clear(flier.position, space.read_by(&reader));
            let falls_short = flier.corridor.ahead().last() != Some(&flier.corridor.goal);
            flier.corridor.is_stale |= is_cut || falls_short || flier.corridor.is_partial;
            flier.has_taste = navigation.manifest().taste_of(flier.agent) != Taste::default();
            (flier.is_unsure, flier.circuit.is_in_doubt) = (true, true);
        }
        Ok(())
    }

    pub(super) fn fits(&self, navigation: &Navigation) -> bool {
        self.fliers.iter().filter(|flier| flier.is_steered()).all(|flier| {
            navigation.agents().get(flier.agent).is_some_and(|agent| agent.radius == flier.radius)
        })
    }

    /// The level that it flies in.
    pub fn navigation(&self) -> &Navigation {
        &self.navigation
    }

    /// The level's movers, unless they have been replaced.
    pub fn movers(&self) -> &[Mover] {
        &self.movers.list
    }

    /// Replaces the movers. A flier that is now in one's way gets out if it can.
    pub fn set_movers(&mut self, movers: Vec<Mover>) -> Result<(), CrowdError> {
        let fault = movers.iter().try_for_each(Mover::check);
        fault.map_err(|wanted| CrowdError::OutOfRange { what: "a mover", wanted })?;
        let dashes = self.fliers.iter_mut().filter_map(|flier| flier.dash.as_mut());
        dashes.for_each(|dash| dash.is_doubted = true);
        self.movers = Movers::new(movers);
        self.fliers.iter_mut().for_each(|flier| flier.circuit.is_in_doubt = true);
        Ok(())
    }

    /// Caps the regions and cells that one step may expand in searching; at first 2,048. It is
    /// rounded up to 256s. Fliers that are not served wait, or fly on along their old paths.
    pub fn set_search_budget(&mut self, search_steps: u32) {
        self.planner.set_budget(search_steps);
    }

    /// How many searches it has begun.
    pub fn searches(&self) -> u64 {
        self.planner.searches
    }

    /// Whether steps use the threads of the current `rayon` pool; at first they do not. The result
    /// is the same either way.
    pub fn set_parallel(&mut self, is_parallel: bool) {
        self.is_parallel = is_parallel;
    }
}

fn valid(limits: Limits) -> Result<Limits, CrowdError> {
    limits.check().map(|()| limits).map_err(CrowdError::BadLimits)
}
