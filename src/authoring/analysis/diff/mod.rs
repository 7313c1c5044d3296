//! What did my change do? Two bakes compared: their settings, space, islands and routes.

mod islands;
mod routes;
mod settings;
mod space;
#[cfg(test)]
mod tests;

use voxwing_runtime::Navigation;
use voxwing_runtime::geometry::Aabb;

use super::wording::{self, cubic_metres};
pub use islands::Regrouping;
pub use routes::{Outcome, RouteChange, RouteFate};
pub use space::{Changed, Patch};

pub struct Diff {
    /// Whether the two would be the same file.
    pub is_same: bool,
    /// What differs among agents, volumes, zones and seeds, a line each.
    pub settings: Vec<String>,
    /// For each agent that both have.
    pub agents: Vec<AgentDiff>,
    /// Those that fare differently, the worst news first.
    pub routes: Vec<RouteChange>,
}

pub struct AgentDiff {
    pub name: String,
    /// Whether voxels were compared one for one. Otherwise the grids differ, and space is sampled.
    pub is_exact: bool,
    /// Space in which the agent may fly now and could not before, and the reverse.
    pub gained: Changed,
    pub lost: Changed,
    /// New islands that take in several old ones.
    pub joined: Vec<Regrouping>,
    /// Old islands that are now several.
    pub split: Vec<Regrouping>,
}

pub fn compare(old: &Navigation, new: &Navigation) -> Diff {
    if old.to_bytes() == new.to_bytes() {
        return Diff {
            is_same: true,
            settings: Vec::new(),
            agents: Vec::new(),
            routes: Vec::new(),
        };
    }
    let agents = settings::paired_agents(old, new).into_iter().map(|pair| {
        let overlay = space::overlay([old, new], pair);
        AgentDiff {
            name: new.agents()[pair[1]].name.clone(),
            is_exact: overlay.is_exact,
            joined: islands::regroupings(&overlay.shared, 1),
            split: islands::regroupings(&overlay.shared, 0),
            gained: overlay.gained,
            lost: overlay.lost,
        }
    });
    Diff {
        is_same: false,
        settings: settings::changes(old, new),
        agents: agents.collect(),
        routes: routes::changes(old, new),
    }
}

impl Diff {
    /// All that differs, in plain words.
    pub fn lines(&self) -> Vec<String> {
        let mut lines = self.settings.clone();
        for agent in &self.agents {
            let facts = agent.facts().into_iter();
            lines.extend(facts.map(|(fact, _)| format!("Agent \"{}\": {fact}", agent.name)));
        }
        lines.extend(
            self.routes.iter().map(|it| format!("Route \"{}\" {}", it.name, it.describe())),
        );
        if lines.is_empty() && !self.is_same {
            lines.push("The files differ, but in nothing that changes a flight.".into());
        }
        lines
    }
}

impl AgentDiff {
    /// Each change in a few words, with where it is.
    pub fn facts(&self) -> Vec<(String, Aabb)> {
        let about = if self.is_exact { "" } else { "about " };
        let space = [("gains", &self.gained), ("loses", &self.lost)].into_iter();
        let space = space.filter(|(_, changed)| changed.volume > 0.0).map(|(verb, changed)| {
            let (volume, at) = (cubic_metres(changed.volume), wording::point(changed.heart()));
            (format!("{verb} {about}{volume}, the largest piece at {at}"), changed.bounds)
        });
        let parts = |it: &Regrouping| {
            let (count, at) = (it.parts, wording::point(it.smallest_bounds.center()));
            (
                count,
                format!("the smallest is {} around {at}", cubic_metres(it.smallest_volume)),
                it.smallest_bounds,
            )
        };
        let split = (self.split.iter().map(parts))
            .map(|(count, part, bounds)| (format!("an island splits in {count}; {part}"), bounds));
        let joined = (self.joined.iter().map(parts))
            .map(|(count, part, bounds)| (format!("{count} islands join; {part}"), bounds));
        space.chain(split).chain(joined).collect()
    }
}
