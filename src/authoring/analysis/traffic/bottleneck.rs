//! The places that cost the most waiting, in the level's own terms.

use glam::DVec3;

use super::Traffic;
use super::room::Room;
use super::sites::{Cause, Site};
use crate::analysis::clearance::{Geometry, Touch};
use crate::analysis::no_path::Culprit;
use crate::analysis::wording::{self, metres, short_number};
use crate::document::{Document, ItemId, OrientedBox};

/// A place is worth listing if fliers have waited this many seconds for it in all,
const LEAST_WAIT: f64 = 2.0;
/// and this share of what they have for the worst.
const LEAST_SHARE: f64 = 0.05;

#[derive(Clone, Debug)]
pub struct Bottleneck {
    pub obstruction: Obstruction,
    /// The centre of a ball that holds it.
    pub place: DVec3,
    pub radius: f64,
    /// Fliers a second that passed while others waited.
    pub flow: f64,
    /// Seconds, summed over the fliers.
    pub waited: f64,
    /// How many waited.
    pub fliers: usize,
    /// The opening, or else the objects and zones, that make it. A baked file has no objects.
    pub culprits: Vec<Culprit>,
    agent_radius: f64,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Obstruction {
    /// Its two sides in metres, the level one first.
    Gap { size: [f64; 2] },
    /// The names of things that move.
    Movers(Vec<String>),
    /// Ways cross, or many gather, in open air.
    Crowding,
}

impl Traffic {
    /// The worst first.
    pub fn bottlenecks(&self, document: &Document) -> Vec<Bottleneck> {
        let mut sites = Vec::from_iter(self.sites.all.iter().enumerate());
        sites.sort_by(|a, b| b.1.waited.total_cmp(&a.1.waited));
        let least = sites.first().map_or(0.0, |(_, it)| LEAST_WAIT.max(LEAST_SHARE * it.waited));
        let listed = sites.into_iter().take_while(|(_, site)| site.waited >= least);
        listed.map(|(index, _)| self.bottleneck(index, document)).collect()
    }

    pub(super) fn bottleneck(&self, index: usize, document: &Document) -> Bottleneck {
        let site = &self.sites.all[index];
        let Site { place, reach, waited, agent_radius, .. } = *site;
        let (obstruction, mut ids) = match &site.cause {
            Cause::Narrow(room) => measure(document, room, agent_radius),
            Cause::Movers(names) => {
                let ids = names.iter().filter_map(|name| document.objects().find(name));
                (Obstruction::Movers(names.clone()), ids.map(Into::into).collect())
            }
            Cause::Crowding => (Obstruction::Crowding, Vec::new()),
        };
        ids.sort();
        ids.dedup();
        let culprit = |id| Some(Culprit { id, name: document.name_of(id)?.to_owned() });
        Bottleneck {
            obstruction,
            place,
            radius: reach,
            flow: site.flow(),
            waited,
            fliers: self.logs.values().filter(|log| log.waited.contains_key(&index)).count(),
            culprits: ids.into_iter().filter_map(culprit).collect(),
            agent_radius,
        }
    }
}

/// A gap's true size, which the voxels understate, and what bounds it.
fn measure(document: &Document, room: &Room, agent_radius: f64) -> (Obstruction, Vec<ItemId>) {
    let geometry = Geometry::with_shut_zones(document);
    let (mut size, mut sides) = (room.size, [Vec::new(), Vec::new()]);
    for axis in 0..2 {
        let half = room.size[axis] / 2.0;
        // The section may lie just before a wall, where a ray across it would meet nothing.
        let to_side = |sign: f64| {
            let outward = room.across[axis] * sign;
            let edge = room.center + outward * (half - agent_radius);
            let is_beyond = |it: &Touch| (it.point - edge).dot(outward) > it.distance / 2.0;
            let side = geometry.around(edge, half + agent_radius).into_iter().find(is_beyond);
            sides[axis].extend(side.map(|side| side.item));
            side.map_or(half, |side| (side.point - room.center).dot(outward))
        };
        size[axis] = [-1.0, 1.0].map(to_side).iter().sum();
    }
    let holds = |id: &_| {
        let grown = |own: OrientedBox| OrientedBox { size: own.size + 4.0 * agent_radius, ..own };
        OrientedBox::of(document, *id).is_some_and(|own| grown(own).contains(room.center))
    };
    let objects = sides.iter().flatten().filter_map(|id| match *id {
        ItemId::Object(id) => Some(id),
        _ => None,
    });
    let opening = objects.flat_map(|id| document.openings_in(id)).find(holds);
    // The floor and the ceiling of a tall slot are not what makes it tight.
    let tight = (0..2).filter(|&axis| size[axis] <= 1.5 * size[1 - axis]);
    let walls = || tight.flat_map(|axis| sides[axis].clone()).collect();
    (Obstruction::Gap { size }, opening.map_or_else(walls, |id| vec![id.into()]))
}

impl Bottleneck {
    /// What it is, as the subject of a sentence: `the gap of 1.5 × 2 m at "door"`.
    pub fn subject(&self) -> String {
        let names = wording::names(self.culprits.iter().map(|culprit| &*culprit.name));
        match (&self.obstruction, self.culprits.len()) {
            (Obstruction::Gap { size: [width, height] }, culprits) => {
                let sides = match culprits {
                    0 => String::new(),
                    1 => format!(" in {names}"),
                    _ => format!(" between {names}"),
                };
                format!(
                    "the gap of {} × {} m{sides}",
                    short_number(*width, 1),
                    short_number(*height, 1)
                )
            }
            (Obstruction::Movers(names), _) => {
                format!("the sweep of {}", wording::names(names.iter().map(String::as_str)))
            }
            (Obstruction::Crowding, _) => "the crowding in open air".to_owned(),
        }
    }

    /// The facts, in a sentence.
    pub fn summary(&self) -> String {
        let fliers =
            if self.fliers == 1 { "1 flier".into() } else { format!("{} fliers", self.fliers) };
        let flow = match (&self.obstruction, self.flow) {
            (Obstruction::Crowding, _) => String::new(),
            (_, 0.0) => "; no two got through it in a row".to_owned(),
            (_, flow) => format!("; it passes {} a second", short_number(flow, 1)),
        };
        let (at, waited) = (wording::point(self.place), wording::seconds(self.waited));
        format!("At {at}, {} held up {fliers} for {waited} in all{flow}.", self.subject())
    }

    /// What would help.
    pub fn advice(&self) -> String {
        let abreast = |fliers: f64| fliers * 2.5 * self.agent_radius + self.agent_radius;
        match self.obstruction {
            Obstruction::Gap { size } if size[0].max(size[1]) < abreast(2.0) => format!(
                "Two cannot pass there. Widen it to about {}, or add a second way.",
                metres((abreast(3.0) * 10.0).ceil() / 10.0)
            ),
            Obstruction::Gap { .. } => {
                "Widen it, add a second way, or start squads at different times.".into()
            }
            Obstruction::Movers(_) => "Slow it, leave wider gaps in it, or add a way round.".into(),
            Obstruction::Crowding => {
                "Spread the goals out, or start squads at different times.".into()
            }
        }
    }
}
