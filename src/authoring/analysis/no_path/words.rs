//! A finding in a designer's words: what is wrong, and what would mend it.

use super::{Cause, Finding, Gap, NoPath, Rule, Unflyable, WallKind};
use crate::analysis::routes::End;
use crate::analysis::wording::{self, metres, metres_at_most};

impl NoPath {
    /// Every finding as plain text: its headline, then its statement and remedy, indented.
    pub fn lines(&self) -> Vec<String> {
        let lines = self.findings.iter().flat_map(|it| {
            let indented =
                [it.statement(self.radius), it.remedy(self.radius)].map(|it| format!("  {it}"));
            [it.headline(self.radius)].into_iter().chain(indented)
        });
        lines.collect()
    }

    /// The same without the remedies, for a route that is meant to be unreachable.
    pub fn facts(&self) -> Vec<String> {
        let lines = self
            .findings
            .iter()
            .flat_map(|it| [it.headline(self.radius), format!("  {}", it.statement(self.radius))]);
        lines.collect()
    }
}

impl Cause {
    /// A name for scripts.
    pub fn code(&self) -> &'static str {
        match self {
            Self::Outside { .. } => "end_outside",
            Self::Blocked { .. } => "end_blocked",
            Self::Behind { .. } => "end_in_void",
            Self::InZone { .. } => "end_in_zone",
            Self::Unseeded { .. } => "end_not_seeded",
            Self::Void { .. } => "not_inside",
            Self::Shut { gates_only: true } => "gate_shut",
            Self::Shut { gates_only: false } => "no_fly_zone",
            Self::VolumesApart { .. } => "volumes_apart",
            Self::Gap(_) => "gap",
            Self::Wall { .. } => "wall",
            Self::Unflyable(it) => match it.rule {
                Rule::Turn => "bend",
                Rule::Climb => "climb",
                Rule::Heading(_) => "heading",
            },
        }
    }
}

impl Finding {
    fn names(&self) -> String {
        wording::names(self.culprits.iter().map(|culprit| &*culprit.name))
    }

    /// A few words, for an agent of this radius.
    pub fn headline(&self, radius: f64) -> String {
        match &self.cause {
            Cause::Outside { end, .. } => format!("The {} is outside", name(*end)),
            Cause::Blocked { end, .. } => format!("The {} is blocked", name(*end)),
            Cause::Behind { end } => format!("The {} is in the void behind the walls", name(*end)),
            Cause::InZone { end } => format!("The {} is in a shut zone", name(*end)),
            Cause::Unseeded { end } => format!("No seed reaches the {}", name(*end)),
            Cause::Void { end: Some(end) } => format!("The {} is not inside", name(*end)),
            Cause::Void { end: None } => "The only way leads outside".into(),
            Cause::Shut { gates_only: true } => "A gate is shut".into(),
            Cause::Shut { gates_only: false } => "A no-fly zone is in the way".into(),
            Cause::VolumesApart { .. } => "The volumes do not touch".into(),
            Cause::Gap(gap) if gap.is_exact_fit(radius) => "The gap has no room to spare".into(),
            Cause::Gap(gap) if gap.radius > radius => "The voxels are too coarse".into(),
            Cause::Gap(_) => "The gap is too small".into(),
            Cause::Wall { kind: WallKind::Nearest, .. } => "There is no opening".into(),
            Cause::Wall { kind: WallKind::Smallest, .. } => {
                "The smallest piece between them".into()
            }
            Cause::Wall { kind: WallKind::Thinnest, .. } => "The thinnest wall between them".into(),
            Cause::Unflyable(it) => match it.rule {
                Rule::Turn => "The turn is too tight".into(),
                Rule::Climb if it.chord().y < 0.0 => "The dive is too steep".into(),
                Rule::Climb => "The climb is too steep".into(),
                Rule::Heading(_) => "It cannot fly with that heading".into(),
            },
        }
    }

    /// The facts, in a sentence or two.
    pub fn statement(&self, radius: f64) -> String {
        let (names, at, agent) = (self.names(), wording::point(self.place), metres(radius));
        match &self.cause {
            Cause::Outside { distance, .. } => {
                format!("At {at} it is {} from the nearest volume, {names}.", metres(*distance))
            }
            Cause::Blocked { clearance: None, .. } => format!("At {at} it is inside {names}."),
            Cause::Blocked { clearance: Some(room), .. } if *room <= radius => {
                format!(
                    "At {at} it is {} from {names}, and the agent's radius is {agent}.",
                    metres_at_most(*room)
                )
            }
            Cause::Blocked { clearance: Some(room), .. } => format!(
                "At {at} it is {} from {names}, which is room enough, but part of its voxel is nearer.",
                metres(*room)
            ),
            Cause::Behind { .. } => {
                format!(
                    "From {at} it sees mostly the backs of faces, so it is outside the rooms of {names}."
                )
            }
            Cause::InZone { .. } => format!("At {at} the agent would touch {names}."),
            Cause::Unseeded { .. } => {
                format!("The space at {at} is dropped, as no seed leads to it.")
            }
            Cause::Void { .. } => {
                format!(
                    "\"Inside only\" drops the space at {at}, which sees mostly the backs of faces."
                )
            }
            Cause::Shut { .. } => format!("There is a way through {names}, at {at}."),
            Cause::VolumesApart { distance } if *distance < 1e-6 => {
                format!("{names} meet at {at}, but share no face that is a voxel wide.")
            }
            Cause::VolumesApart { distance } => {
                format!("{names} come no nearer than {}, at {at}.", metres(*distance))
            }
            Cause::Gap(gap) => format!(
                "The narrowest place is at {at}, {}. A radius of {} fits; the agent's is {agent}.",
                self.sides(gap),
                metres_at_most(gap.radius)
            ),
            Cause::Wall { .. } if self.culprits.is_empty() => {
                format!("No free space joins the two sides; the start's ends at {at}.")
            }
            Cause::Wall { thickness, .. } if *thickness < 1e-6 => {
                format!("A face of {names} parts the two sides at {at}.")
            }
            Cause::Wall { thickness, .. } => {
                format!("{} of {names} parts the two sides at {at}.", metres(*thickness))
            }
            Cause::Unflyable(it) if self.culprits.is_empty() => it.statement(&at),
            Cause::Unflyable(it) => it.statement(&format!("{at}, by {names},")),
        }
    }

    fn sides(&self, gap: &Gap) -> String {
        match self.culprits.len() {
            _ if gap.is_at_edge => format!("between the volume's edge and {}", self.names()),
            1 => format!("in {}", self.names()),
            _ => format!("between {}", self.names()),
        }
    }

    /// What to do about it.
    pub fn remedy(&self, radius: f64) -> String {
        match &self.cause {
            Cause::Outside { .. } => "Move it, or enlarge the volume.".into(),
            Cause::Blocked { clearance: Some(room), .. } if *room > radius => {
                "Move it a voxel farther off, or use more layers.".into()
            }
            Cause::Blocked { .. } => "Move it into free air.".into(),
            Cause::Behind { .. } => {
                "Move it into a room. If it is in one, that room's walls face outward.".into()
            }
            Cause::InZone { .. } => "Move it, or open or move the zone.".into(),
            Cause::Unseeded { .. } => "Open a way to it, or add a seed there.".into(),
            Cause::Void { end: Some(_) } => {
                "Move it into a room. If it is in one, check which way the walls face, or turn \"inside only\" off.".into()
            }
            Cause::Void { end: None } => {
                "Check which way the walls face, or turn \"inside only\" off.".into()
            }
            Cause::Shut { gates_only: true } => {
                "Open it, or expect the route to be unreachable.".into()
            }
            Cause::Shut { gates_only: false } => "Move or shrink the zone.".into(),
            Cause::VolumesApart { .. } => {
                "Enlarge one until they overlap, or add one between.".into()
            }
            Cause::Gap(gap) => gap.remedy(radius),
            Cause::Wall { .. } => "Remove it, or cut a doorway.".into(),
            Cause::Unflyable(it) => it.remedy(),
        }
    }
}

impl Gap {
    /// As a door of 2 m is for a radius of 1 m, to the precision with which gaps are measured.
    fn is_exact_fit(&self, radius: f64) -> bool {
        (self.radius - radius).abs() <= 2e-3 * radius
    }

    fn remedy(&self, radius: f64) -> String {
        // A free voxel must fit between the two sides, wherever the lattice happens to lie.
        let least = 2.0 * (radius - self.radius);
        let (voxel, enough) = (metres(self.voxel_size), metres(least + 2.0 * self.voxel_size));
        match self.opens_at {
            Some(layers) => {
                format!(
                    "Voxels of {voxel} close it. Use {layers} layers, or widen it by about {enough}."
                )
            }
            None if self.is_exact_fit(radius) => format!(
                "Touching counts as blocked, so more layers will not help. Widen it by about {enough}."
            ),
            None if self.radius > radius => {
                format!("It is too tight a fit for any layer count. Widen it by about {enough}.")
            }
            None => format!(
                "More layers will not help. It is {} too narrow. Widen it by about {enough}: the rest is room for the voxels.",
                metres(least)
            ),
        }
    }
}

impl Unflyable {
    fn statement(&self, at: &str) -> String {
        /// In degrees: less than this is no bend.
        const SLIGHT: f64 = 15.0;
        let (radius, chord) = (metres(self.limits.turn_radius), self.chord());
        let limit = format!("Its limit is {}°", wording::number(self.limits.max_climb));
        match self.rule {
            Rule::Turn if self.bend() < SLIGHT => format!(
                "At {at} it has too little room to line up or come about, with a turning radius of {radius}."
            ),
            Rule::Turn => format!(
                "At {at} the way bends by {:.0}°, with too little room for a turning radius of {radius}.",
                self.bend()
            ),
            Rule::Climb if chord.y == 0.0 => {
                format!("At {at} it has too little room to change height. {limit}.")
            }
            Rule::Climb => format!(
                "At {at} the way {} {} at {:.0}°. {limit}, and there is no room to spiral.",
                if chord.y < 0.0 { "falls" } else { "rises" },
                metres(chord.y.abs()),
                chord.y.abs().atan2(chord.with_y(0.0).length()).to_degrees()
            ),
            Rule::Heading(end) => format!(
                "At {at} it has too little room to {}, with a turning radius of {radius}.",
                match end {
                    Some(End::Goal) => "line up with the goal's heading",
                    _ => "turn from the start's heading",
                }
            ),
        }
    }

    /// The limits that must change, and to what: "a turning radius of 12 m".
    pub fn easing(&self) -> String {
        let (own, passing) = (self.limits, self.passing);
        let turn = (passing.turn_radius != own.turn_radius)
            .then(|| format!("a turning radius of {}", metres(passing.turn_radius)));
        let climb = (passing.max_climb != own.max_climb)
            .then(|| format!("a climb of {}°", wording::number(passing.max_climb)));
        let speed = (passing.min_speed != own.min_speed)
            .then(|| format!("a least speed of {} m/s", wording::number(passing.min_speed)));
        Vec::from_iter([turn, speed, climb].into_iter().flatten()).join(" and ")
    }

    fn remedy(&self) -> String {
        let (ends, change) = match self.rule {
            Rule::Turn => {
                return format!("It passes with {}. Or widen the way there.", self.easing());
            }
            Rule::Climb => {
                return format!(
                    "It passes with {}. Or ease the slope, or make room to circle.",
                    self.easing()
                );
            }
            Rule::Heading(Some(end)) => (format!("the {}'s heading", name(end)), "that end"),
            Rule::Heading(None) => ("both headings".to_owned(), "the ends"),
        };
        format!("It passes without {ends}. Or move {change} into more open air.")
    }
}

fn name(end: End) -> &'static str {
    match end {
        End::Start => "start",
        End::Goal => "goal",
    }
}
