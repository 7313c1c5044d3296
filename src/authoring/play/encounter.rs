//! An encounter at one step: the crowd, the player, and what has been noted of them so far.

use std::collections::VecDeque;
use std::sync::Arc;

use glam::DVec3;
use voxwing_runtime::crowd::{Crowd, CrowdError, SquadOrder};
use voxwing_runtime::geometry::Transform;
use voxwing_runtime::{Effect, Manifest, Navigation};

use super::player::{Player, Stick};
use crate::analysis::clearance::Geometry;
use crate::analysis::traffic::STEP;
use crate::analysis::traffic::{Traffic, crowd_of};
use crate::document::Document;

/// A trail has this many knots, so many steps apart.
pub(super) const TRAIL_KNOTS: usize = 9;
pub(super) const STEPS_PER_KNOT: usize = 5;
/// In a larger crowd, only the first so many leave trails.
const MOST_TRAILS: usize = 2000;
/// Fewer are quicker on one thread than waiting for the threads that bake.
const MOST_ON_ONE_THREAD: usize = 1000;

/// Whether there is anyone for Play to fly. A `.svo` file's are in its `navigation`.
pub fn has_encounter(document: &Document, navigation: Option<&Navigation>) -> bool {
    match navigation.filter(|_| document.is_stand_in()).map(Navigation::manifest) {
        Some(manifest) => !manifest.squads.is_empty() || manifest.player.is_some(),
        None => !document.squads().is_empty() || !document.players().is_empty(),
    }
}

/// The level in which an encounter is played.
pub struct Setting {
    pub document: Document,
    /// With the document's manifest.
    pub navigation: Navigation,
}

impl Setting {
    /// Whether it has the same fliers, with the same orders.
    pub(super) fn has_cast_of(&self, other: &Self) -> bool {
        self.navigation.agents() == other.navigation.agents() && self.cast() == other.cast()
    }

    fn cast(&self) -> Manifest {
        let mut manifest = self.navigation.manifest().clone();
        let Manifest { squads, routes, .. } = &mut manifest;
        routes.retain(|route| {
            squads.iter().any(|squad| match &squad.order {
                SquadOrder::Follow(name) | SquadOrder::Patrol(name) => *name == route.name,
                _ => false,
            })
        });
        (manifest.movers, manifest.headings, manifest.from_source) = Default::default();
        manifest
    }
}

/// What the fliers are doing at one time.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Census {
    pub time: f64,
    /// Those that move freely.
    pub flying: usize,
    pub held_up: usize,
}

#[derive(Clone)]
pub(super) struct Encounter {
    pub setting: Arc<Setting>,
    pub step: usize,
    pub crowd: Crowd,
    pub player: Option<Player>,
    pub traffic: Traffic,
    /// Where each flier lately was, the newest first.
    pub knots: VecDeque<Arc<[DVec3]>>,
}

impl Encounter {
    pub fn start(setting: Arc<Setting>) -> Result<Self, String> {
        let (mut crowd, manifest) = (crowd_of(&setting.navigation)?, setting.navigation.manifest());
        crowd.set_parallel(crowd.fliers().count() > MOST_ON_ONE_THREAD);
        let player = manifest.player.map(|player| {
            // It is as fast as the fastest squad, and begins facing the nearest.
            let speeds = manifest.squads.iter().map(|squad| manifest.limits_of(squad.agent).speed);
            let speed = speeds.reduce(f64::max).unwrap_or(manifest.limits_of(0).speed);
            let ways = manifest.squads.iter().map(|squad| squad.position - player.position);
            let nearest = ways.min_by(|a, b| a.length().total_cmp(&b.length())).unwrap_or_default();
            let facing = nearest.with_y(0.0).normalize_or(DVec3::NEG_Z);
            Player::new(player.position, player.radius, speed, facing)
        });
        let traffic = Traffic::new(&setting.navigation);
        Ok(Self { setting, step: 0, crowd, player, traffic, knots: VecDeque::new() })
    }

    /// Goes on in a level with the same cast.
    pub fn move_to(&mut self, setting: Arc<Setting>) -> Result<(), CrowdError> {
        let movers = &setting.navigation.manifest().movers;
        if self.crowd.movers() != movers {
            self.crowd.set_movers(movers.clone())?;
        }
        self.crowd.set_navigation(&setting.navigation)?;
        self.setting = setting;
        Ok(())
    }

    pub fn advance(&mut self, stick: Stick) -> Result<(), CrowdError> {
        if self.step.is_multiple_of(STEPS_PER_KNOT) {
            let fliers = self.crowd.fliers().take(MOST_TRAILS);
            self.knots.push_front(fliers.map(|(_, flier)| flier.position()).collect());
            self.knots.truncate(TRAIL_KNOTS);
        }
        self.crowd.step(STEP)?;
        self.traffic.record(&self.crowd, STEP);
        self.step += 1;
        if let Some((player, id)) = self.player.as_mut().zip(self.crowd.player()) {
            let gates = self.setting.navigation.zones().iter();
            let gates = gates.filter(|zone| zone.effect == Effect::Gate { open: false });
            let gates = gates.map(|it| Transform {
                position: it.center,
                rotation: it.rotation,
                scale: it.size,
            });
            let movers = self.crowd.movers().iter().map(|mover| mover.box_at(self.crowd.time()));
            let (boxes, start) = (Vec::from_iter(gates.chain(movers)), player.position);
            player.step(stick, &Geometry::of(&self.setting.document), &boxes);
            self.crowd.place(id, player.position, (player.position - start) / STEP)?;
        }
        Ok(())
    }

    pub fn census(&self) -> Census {
        let mut census = Census { time: self.step as f64 * STEP, ..Census::default() };
        for (_, flier) in self.crowd.fliers().filter(|(_, flier)| flier.squad().is_some()) {
            let is_moving = flier.velocity().length() > flier.radius().max(0.05);
            census.held_up += usize::from(flier.is_held_up());
            census.flying += usize::from(is_moving && !flier.is_held_up());
        }
        census
    }
}
