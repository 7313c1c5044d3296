//! All about the one flier that the designer has clicked: its order, its corridor, and its wait.

use glam::DVec3;
use voxwing_runtime::crowd::{Crowd, FlierId, Order, Wait};

use super::moment::{Moment, Seen};
use crate::analysis::wording::{metres, point};
use crate::picture::overlay::marks::cased;
use crate::picture::{Color, Drawing, Figure, Mark, Style, palette};

const WAIT: Color = Color::RED;

pub struct Focus {
    pub flier: Seen,
    /// "guards #7 chases the player, to 3 m".
    pub order: String,
    /// "waits for guards #2", or its speed.
    pub state: String,
    pub figure: Figure,
}

impl Focus {
    pub(super) fn on(id: FlierId, crowd: &Crowd, moment: &Moment) -> Option<Self> {
        let (seen, flier) = (*moment.flier(id)?, crowd.flier(id).ok()?);
        let here = seen.craft.position;
        let name = |id| moment.flier(id).map(|it| moment.name_of(it)).unwrap_or_default();
        let order = match flier.order() {
            _ if seen.member.is_none() => "is flown by you".to_owned(),
            Order::GoTo(goal) => format!("goes to {}", point(*goal)),
            Order::Follow(_) => "follows a route".to_owned(),
            Order::Patrol(_) => "patrols a route".to_owned(),
            &Order::Chase { target, distance } => {
                format!("chases {}, to {}", name(target), metres(distance))
            }
            &Order::Flee { threat, distance } => {
                format!("flees {}, to {}", name(threat), metres(distance))
            }
            &Order::Wander { radius, .. } => format!("wanders within {}", metres(radius)),
            &Order::Formation { leader, .. } => format!("keeps formation with {}", name(leader)),
            _ => "holds".to_owned(),
        };
        // In words, and as the points that a line should lead through.
        let wait: Option<(String, Vec<DVec3>)> = crowd.waits_for(id).ok()?.map(|wait| match wait {
            Wait::Start => ("its squad's start".to_owned(), vec![]),
            Wait::Turn { entry, exit } => {
                ("its turn at a narrow place".to_owned(), vec![entry, exit])
            }
            Wait::Mover(index) => {
                let mover = &crowd.movers()[index];
                (format!("a gap past {}", mover.name()), vec![mover.box_at(moment.time).position])
            }
            Wait::Flier(other) => {
                (name(other), Vec::from_iter(moment.flier(other).map(|it| it.craft.position)))
            }
            Wait::Room => ("room to circle in".to_owned(), vec![]),
            _ => ("a path".to_owned(), vec![]),
        });
        let state = match &wait {
            Some((what, _)) => format!("waits for {what}"),
            None if flier.is_cut_off() => "has no path, and goes as near as it can".to_owned(),
            None => format!("{:.1} m/s", seen.velocity.length()),
        };

        let mut figure = Figure::new(moment.name_of(&seen));
        if !flier.corridor().is_empty() {
            let mut corridor = Drawing::default();
            corridor.polyline(&[&[here], flier.corridor()].concat(), palette::SUBJECT);
            figure.drawings.extend(cased(corridor, 2.0));
            figure.key(Mark::Line(palette::SUBJECT), "its corridor");
        }
        if let Some((_, points)) = wait.filter(|(_, points)| !points.is_empty()) {
            let mut lines = Drawing::default();
            lines.dashed_line(here, points[0], 4, WAIT);
            lines.polyline(&points, WAIT);
            lines.sphere(points[0], 1.3 * seen.craft.radius, WAIT);
            figure.draw(lines, Style::ON_TOP.width(2.0));
            figure.key(Mark::Dashes(WAIT), "what it waits for");
        }
        Some(Self {
            flier: seen,
            order: format!("{} {order}", moment.name_of(&seen)),
            state,
            figure,
        })
    }
}
