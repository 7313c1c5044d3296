//! An encounter's past, kept so that any step of it can be seen again.
//!
//! A crowd repeats exactly, so a copy now and then and the player's input are enough: any step is
//! a few seconds of flying from a copy. A change to the level makes a copy too.

use std::collections::VecDeque;
use std::sync::Arc;

use voxwing_runtime::crowd::CrowdError;

use super::encounter::{Census, Encounter, Setting};
use super::player::Stick;
use crate::analysis::traffic::STEP;

const STEPS_PER_COPY: usize = 120;
const STEPS_PER_CENSUS: usize = 6;
/// Beyond either of these, copies are thinned out until so many steps lie between them, and then the
/// oldest go. The second counts the fliers in them all.
const MOST_COPIES: usize = 64;
const MOST_COPIED_FLIERS: usize = 200_000;
const WIDEST_GAP: usize = 8 * STEPS_PER_COPY;

pub struct Timeline {
    pub(super) now: Encounter,
    /// The level as the designer has it, which playing on takes up.
    setting: Arc<Setting>,
    /// In order, and never empty.
    copies: VecDeque<Encounter>,
    /// One for each step that has been played.
    sticks: Vec<Stick>,
    censuses: Vec<Census>,
}

impl Timeline {
    /// The error says why the squads cannot be spawned.
    pub fn start(setting: Arc<Setting>) -> Result<Self, String> {
        let now = Encounter::start(Arc::clone(&setting))?;
        let (copies, censuses) = ([now.clone()].into(), vec![now.census()]);
        Ok(Self { now, setting, copies, sticks: Vec::new(), censuses })
    }

    /// Takes in an edit. Walls, gates and movers change under the fliers; other squads or other
    /// agents start the encounter again.
    pub fn follow(&mut self, setting: Arc<Setting>) -> Result<(), String> {
        match setting.has_cast_of(&self.setting) {
            true => self.setting = setting,
            false => *self = Self::start(setting)?,
        }
        Ok(())
    }

    /// The steps taken to get to the present.
    pub fn step(&self) -> usize {
        self.now.step
    }

    /// The first and the last second that can be gone to.
    pub fn span(&self) -> [f64; 2] {
        [self.copies[0].step, self.sticks.len()].map(|step| step as f64 * STEP)
    }

    /// Takes a new step. Whatever had been played after the present is forgotten.
    pub fn play(&mut self, stick: Stick) -> Result<(), CrowdError> {
        let step = self.now.step;
        self.sticks.truncate(step);
        self.censuses.truncate(step / STEPS_PER_CENSUS + 1);
        self.copies.truncate(self.copies.partition_point(|copy| copy.step <= step));
        if !Arc::ptr_eq(&self.now.setting, &self.setting) {
            self.now.move_to(Arc::clone(&self.setting))?;
            self.keep_copy();
        }
        self.now.advance(stick)?;
        self.sticks.push(stick);
        if self.now.step.is_multiple_of(STEPS_PER_CENSUS) {
            self.censuses.push(self.now.census());
        }
        if self.now.step.is_multiple_of(STEPS_PER_COPY) {
            self.keep_copy();
        }
        Ok(())
    }

    /// Goes to a step that has been played, or to the nearest that is still kept.
    pub fn seek(&mut self, step: usize) -> Result<(), CrowdError> {
        let step = step.clamp(self.copies[0].step, self.sticks.len());
        let copy = &self.copies[self.copies.partition_point(|copy| copy.step <= step) - 1];
        if !(copy.step..=step).contains(&self.now.step) {
            self.now = copy.clone();
        }
        self.sticks[self.now.step..step].iter().try_for_each(|&stick| self.now.advance(stick))
    }

    /// At most `count`, evenly spread over the span.
    pub fn censuses(&self, count: usize) -> Vec<Census> {
        let kept = &self.censuses[self.copies[0].step / STEPS_PER_CENSUS..];
        // Doubling the stride keeps the same ones, so that a plot does not shimmer as it grows.
        kept.iter().step_by(kept.len().div_ceil(count).next_power_of_two()).copied().collect()
    }

    fn keep_copy(&mut self) {
        self.copies.pop_back_if(|last| last.step == self.now.step);
        self.copies.push_back(self.now.clone());
        let fliers = self.now.crowd.fliers().count().max(1);
        let most = (MOST_COPIED_FLIERS / fliers).clamp(2, MOST_COPIES);
        if self.copies.len() > most {
            let copies = &self.copies;
            // The copy that a change of the level made cannot be flown to from the one before.
            let is_spare = |&it: &usize| Arc::ptr_eq(&copies[it - 1].setting, &copies[it].setting);
            let gap = |&it: &usize| copies[it + 1].step - copies[it - 1].step;
            let spare = (1..copies.len() - 1).filter(is_spare).min_by_key(gap);
            self.copies.remove(spare.filter(|it| gap(it) <= WIDEST_GAP).unwrap_or(0));
        }
    }
}
