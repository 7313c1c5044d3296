//! Plays a level's squads: spawns them, and gives each its order when its start comes.

use std::sync::Arc;

use glam::DVec3;

use super::flier::{Control, Flier, FlierId, Spawn};
use super::muster::{Muster, room_for};
use super::{Crowd, CrowdError, Order};
use crate::geometry::Transform;
use crate::navigation::{Manifest, Squad, SquadOrder, Start, Target};
use crate::space::Reader;

/// A squad that has been spawned.
#[derive(Clone, Debug)]
pub struct LiveSquad {
    pub(super) name: String,
    pub(super) members: Vec<FlierId>,
    /// What each is to do at the start.
    pub(super) orders: Vec<Order>,
    /// Its time is by the crowd's clock.
    pub(super) start: Start,
    pub(super) started_at: Option<f64>,
}

impl LiveSquad {
    /// As in the manifest.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Those that have not been removed.
    pub fn members(&self) -> &[FlierId] {
        &self.members
    }

    /// The crowd's time when it took its order; `None` while it waits to.
    pub fn started_at(&self) -> Option<f64> {
        self.started_at
    }
}

impl Crowd {
    /// Spawns all the squads of the level's [`Manifest`], in order. Each holds until its start comes.
    ///
    /// `player` is the body that they chase and wait for. With `None`, the level's own player is
    /// added after the squads, if it has one; find it by [`player`](Self::player).
    pub fn spawn_squads(&mut self, player: Option<FlierId>) -> Result<(), CrowdError> {
        player.map(|player| self.flier(player)).transpose()?;
        if !self.squads.is_empty() || player.is_none() && self.player.is_some() {
            return Err(CrowdError::SquadsSpawned);
        }
        let navigation = self.navigation.clone();
        let manifest = navigation.manifest();
        let own_player = manifest.player.filter(|_| player.is_none());
        let counts = manifest.squads.iter().map(|squad| squad.count);
        let wanted = counts.fold(own_player.iter().len(), usize::saturating_add);
        if wanted > Self::MOST_FLIERS - self.fliers().count() {
            return Err(CrowdError::Full);
        }
        let mut muster = Muster::default();
        self.fliers().for_each(|(_, flier)| {
            muster.take(flier.position, room_for(flier.radius, flier.limits))
        });
        own_player
            .iter()
            .for_each(|player| muster.take(player.position, DVec3::splat(player.radius)));
        let places = (0..manifest.squads.len()).map(|squad| self.places_for(squad, &mut muster));
        let places = places.collect::<Result<Vec<_>, _>>()?;

        for (squad, places) in manifest.squads.iter().zip(places) {
            let members = places.into_iter().map(|at| self.add(Spawn::flier(squad.agent, at)));
            let members = members.collect::<Result<Vec<_>, _>>()?;
            for member in &members {
                self.fliers[member.index as usize].squad = Some(self.squads.len());
            }
            let start = match squad.start {
                Start::After(seconds) => Start::After(self.time + seconds),
                trigger => trigger,
            };
            let name = squad.name.clone();
            self.squads.push(LiveSquad { name, members, orders: vec![], start, started_at: None });
        }
        let added = own_player.map(|it| self.add(Spawn::avoided(it.radius, it.position)));
        self.player = player.or(added.transpose()?);
        for (index, squad) in manifest.squads.iter().enumerate() {
            self.squads[index].orders = self.orders_for(squad, index, manifest);
        }
        Ok(())
    }

    /// The squads, in the manifest's order. Empty until they are spawned.
    pub fn squads(&self) -> &[LiveSquad] {
        &self.squads
    }

    /// The body that the squads take for the player.
    pub fn player(&self) -> Option<FlierId> {
        self.player
    }

    /// Makes another body the player, as after a respawn. Squads whose orders are about the player
    /// turn to it.
    pub fn set_player(&mut self, player: FlierId) -> Result<(), CrowdError> {
        if self.flier(player)?.squad.is_some() {
            return Err(CrowdError::BadOrder("a member of a squad cannot be the player"));
        }
        self.player = Some(player);
        let navigation = self.navigation.clone();
        let manifest = navigation.manifest();
        for index in 0..self.squads.len() {
            let squad = manifest.squads.get(index).filter(|it| it.name == self.squads[index].name);
            if let Some(squad) = squad.filter(|squad| squad.order.target() == Some(&Target::Player))
            {
                self.squads[index].orders = self.orders_for(squad, index, manifest);
                if self.squads[index].started_at.is_some() {
                    self.give_orders(index);
                }
            }
        }
        Ok(())
    }

    /// Starts the squads of this name now, unless they have started.
    pub fn trigger(&mut self, name: &str) -> Result<(), CrowdError> {
        let mut outcome = Err(CrowdError::UnknownSquad);
        for index in 0..self.squads.len() {
            if self.squads[index].name == name {
                self.start_squad(index);
                outcome = Ok(());
            }
        }
        outcome
    }

    fn places_for(&self, index: usize, muster: &mut Muster) -> Result<Vec<DVec3>, CrowdError> {
        let (squad, reader) = (&self.navigation.manifest().squads[index], Reader::default());
        let space = self.navigation.airspace(squad.agent).ok_or(CrowdError::UnknownAgent)?;
        let space = space.read_by(&reader);
        let room = room_for(space.radius, self.navigation.manifest().limits_of(squad.agent));
        let origin = match space.enter(squad.position) {
            Ok(_) => Some(squad.position),
            Err(_) => space.nearest_free(squad.position, f64::INFINITY, None, |_| true),
        };
        let places = origin.map(|it| muster.round(it, (squad.count, room), space, &self.movers));
        match places.unwrap_or_default() {
            _ if reader.is_waiting() => Err(CrowdError::Waiting),
            places if places.len() < squad.count => {
                Err(CrowdError::NoRoom { squad: index, fit: places.len() })
            }
            places => Ok(places),
        }
    }

    fn orders_for(&self, squad: &Squad, index: usize, manifest: &Manifest) -> Vec<Order> {
        let members = &self.squads[index].members;
        let targets = squad.order.target().map_or(&[][..], |it| self.bodies_of(it, index));
        let route = squad.route(&manifest.routes).map(Arc::<[DVec3]>::from);
        let size = |id: FlierId| self.fliers[id.index as usize].size();
        let behind = |leader: FlierId, member: FlierId, place: usize| {
            let offset = wedge(place) * 2.0 * (size(leader).max(size(member)) + size(member));
            Order::Formation { leader, offset }
        };
        let order = |(place, &member): (usize, &FlierId)| {
            let target = place.checked_rem(targets.len()).map(|share| targets[share]);
            match (&squad.order, target, route.clone()) {
                (SquadOrder::Escort(_), Some(_), _) => behind(targets[0], member, place),
                _ if squad.in_formation && place > 0 => behind(members[0], member, place - 1),
                (&SquadOrder::GoTo(goal), ..) => Order::GoTo(goal),
                (SquadOrder::Follow(_), _, Some(route)) => Order::Follow(route),
                (SquadOrder::Patrol(_), _, Some(route)) => Order::Patrol(route),
                (&SquadOrder::Chase(_, distance), Some(target), _) => {
                    Order::Chase { target, distance }
                }
                (&SquadOrder::Flee(_, distance), Some(threat), _) => {
                    Order::Flee { threat, distance }
                }
                (&SquadOrder::Wander(radius), ..) => {
                    Order::Wander { center: squad.position, radius }
                }
                _ => Order::Hold,
            }
        };
        members.iter().enumerate().map(order).collect()
    }

    fn bodies_of(&self, target: &Target, asker: usize) -> &[FlierId] {
        let Target::Squad(name) = target else { return self.player.as_slice() };
        let mut squads = self.squads.iter().enumerate();
        let found = squads.find(|(index, squad)| *index != asker && squad.name == *name);
        found.map_or(&[], |(_, squad)| &squad.members)
    }

    pub(super) fn start_due_squads(&mut self, dt: f64) {
        for index in 0..self.squads.len() {
            if self.squads[index].started_at.is_none() && self.is_due(self.squads[index].start, dt)
            {
                self.start_squad(index);
            }
        }
    }

    fn is_due(&self, start: Start, dt: f64) -> bool {
        let is_about = |flier: &&Flier| {
            flier.control != Control::Vacant
                && flier.squad.is_none_or(|squad| self.squads[squad].started_at.is_some())
        };
        match start {
            // At the step that begins nearest the time, however the sum of steps was rounded.
            Start::After(time) => self.time + dt / 2.0 >= time,
            Start::PlayerEnters(trigger) => {
                let player = self.player.and_then(|player| self.flier(player).ok());
                player.is_some_and(|player| touches(player, &trigger))
            }
            Start::AnyEnters(trigger) => {
                self.fliers.iter().filter(is_about).any(|flier| touches(flier, &trigger))
            }
            Start::Called => false,
        }
    }

    fn start_squad(&mut self, index: usize) {
        if self.squads[index].started_at.is_none() {
            self.squads[index].started_at = Some(self.time);
            self.give_orders(index);
        }
    }

    fn give_orders(&mut self, index: usize) {
        let squad = &self.squads[index];
        for (member, order) in squad.members.iter().zip(&squad.orders) {
            self.fliers[member.index as usize].take_order(order.clone(), self.steps);
            self.planner.cancel(member.index as usize);
        }
    }

    /// Takes a flier off its squad's roll. The next member takes its place as the target of squads'
    /// orders, and takes over its order if it led them.
    pub(super) fn strike_off(&mut self, id: FlierId) {
        let flier = &self.fliers[id.index as usize];
        let Some(squad) = flier.squad.map(|squad| &mut self.squads[squad]) else { return };
        let Some(place) = squad.members.iter().position(|&member| member == id) else { return };
        squad.members.remove(place);
        let (planned, current) = (squad.orders.remove(place), flier.order.clone());
        let errand = flier.errand;
        let Some(&heir) = squad.members.get(place).or(squad.members.first()) else { return };
        for squad in &mut self.squads {
            for (&member, order) in squad.members.iter().zip(&mut squad.orders) {
                let flier = &mut self.fliers[member.index as usize];
                if member != heir {
                    order.retarget(id, heir);
                    flier.order.retarget(id, heir);
                    continue;
                }
                if order.target() == Some(id) {
                    *order = planned.clone();
                }
                if flier.order.target() == Some(id) && current.target() != Some(heir) {
                    flier.take_order(current.clone(), self.steps);
                    // It goes on from the point of a route that its leader had come to.
                    flier.errand = errand;
                    self.planner.cancel(member.index as usize);
                }
            }
        }
    }
}

/// The places behind a leader, in rows of 2, 3, 4 and so on, one apart.
fn wedge(place: usize) -> DVec3 {
    // Counting the leader as place 0 of row 0, a row starts at its triangular number.
    let row = ((8 * (place + 1) + 1).isqrt() - 1) / 2;
    let column = place + 1 - row * (row + 1) / 2;
    DVec3::new(column as f64 - row as f64 / 2.0, 0.0, row as f64)
}

fn touches(flier: &Flier, trigger: &Transform) -> bool {
    let local = trigger.rotation.conjugate() * (flier.position - trigger.position);
    (local.abs() - trigger.scale / 2.0).max(DVec3::ZERO).length() <= flier.radius
}
