//! The document that is open while a `.svo` file is inspected.
//!
//! Its volumes, agents and zones only describe voxels that were baked elsewhere, so changing them
//! could change nothing but the description. It takes only the edits that the bake can answer to.

use super::Document;
use super::history::Swap;
use crate::level::{Level, Zone};

impl Document {
    /// A document in which only routes can be edited, and gates opened and shut.
    pub fn stand_in(level: Level) -> Self {
        Self { is_stand_in: true, ..Self::from_level(level) }
    }

    pub fn is_stand_in(&self) -> bool {
        self.is_stand_in
    }

    pub(super) fn allows(&self, edit: &Swap) -> bool {
        match edit {
            _ if !self.is_stand_in => true,
            Swap::Route(..) | Swap::Bookmarks(_) => true,
            Swap::Zone(id, Some(new)) => self.get(*id).is_some_and(|old| {
                let are_gates = old.gate().and(new.gate()).is_some();
                are_gates && **new == Zone { effect: new.effect, ..old.clone() }
            }),
            _ => false,
        }
    }
}

#[cfg(test)]
mod tests {
    use glam::DVec3;

    use super::*;
    use crate::document::{AgentId, ZoneId};
    use crate::level::{Agent, Effect, Route, Volume};

    #[test]
    fn only_routes_and_the_state_of_gates_can_change() {
        let door = Zone::new("door", DVec3::ZERO, DVec3::ONE, Effect::Gate { open: true });
        let agents = vec![Agent::new("drone", 0.4)];
        let level = Level { agents, zones: vec![door], ..Level::default() };
        let mut document = Document::stand_in(level.clone());
        let (agent, door) = (AgentId::from_index(0), ZoneId::from_index(0));
        document.update(agent, |agent| agent.radius = 2.0);
        document.update(door, |door| door.size.x = 2.0);
        document.update(door, |door| door.effect = Effect::NoFly);
        document.remove(door);
        document.set_inside_only(true);
        document.insert(Volume::new("main", DVec3::ZERO, DVec3::ONE));
        assert!(document.to_level() == level && !document.is_modified());

        document.update(door, |door| door.effect = Effect::Gate { open: false });
        document.insert(Route::new("patrol", DVec3::X, DVec3::Y));
        assert_eq!((document.get(door).unwrap().gate(), document.routes().len()), (Some(false), 1));
    }
}
