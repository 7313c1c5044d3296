//! Rows and rings of copies. They are real from the start, so that routes bend round them while
//! they are laid out; cancelling the transaction takes them away.

use glam::DVec3;

use super::clipboard::Copies;
use super::groups::{group_as, units};
use super::items::remove;
use super::{Grab, Motion, Snap};
use crate::document::groups::leaf;
use crate::document::{Document, ItemId, OrientedBox, stem_of};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pattern {
    Row,
    Ring,
}

impl Pattern {
    pub fn name(self) -> &'static str {
        match self {
            Self::Row => "row",
            Self::Ring => "ring",
        }
    }
}

pub struct Array {
    pub pattern: Pattern,
    /// The box round the original.
    pub body: OrientedBox,
    original: Copies,
    /// The number of items in it.
    size: usize,
    copies: Vec<(Vec<ItemId>, Grab)>,
}

impl Array {
    /// No array has more places, or more items, than these.
    const MOST_PLACES: usize = 500;
    const MOST_ITEMS: usize = 20_000;

    /// Of the selection. `None` if nothing in that can move.
    pub fn new(document: &Document, pattern: Pattern) -> Option<Self> {
        let (body, size) = (OrientedBox::of_selection(document)?, document.selection().len());
        Some(Self { pattern, body, original: Copies::of(document), size, copies: Vec::new() })
    }

    /// The number of places, the original's among them.
    pub fn count(&self) -> usize {
        self.copies.len() + 1
    }

    /// The offset for [`Self::lay_out`] when the pointer is `raw` from the original. A row is spaced
    /// in whole steps, and keeps to one of the original's axes if it nearly does. A ring's centre
    /// is on the grid, or in the middle of the object `under` the pointer.
    pub fn snapped(
        &self,
        raw: DVec3,
        count: usize,
        axis: DVec3,
        snap: &Snap,
        under: Option<&OrientedBox>,
    ) -> DVec3 {
        let OrientedBox { center, rotation, .. } = self.body;
        if self.pattern == Pattern::Ring {
            let middle = under.map(|under| (under.center - center).reject_from(axis));
            let gridded = (snap.point(center + raw) - center).reject_from(axis);
            return middle.filter(|it| it.distance(raw) <= snap.reach).unwrap_or(gridded);
        }
        let gaps = (count.clamp(2, Self::MOST_PLACES) - 1) as f64;
        let step = rotation.inverse() * raw / gaps;
        let is_slip = step.abs().cmplt(DVec3::splat(step.abs().max_element() / 10.0));
        match snap.reach > 0.0 {
            true => rotation * snap.point(DVec3::select(is_slip, DVec3::ZERO, step)) * gaps,
            false => snap.point(raw / gaps) * gaps,
        }
    }

    /// Lays out `count` places. The original's centre and `offset` give a row's last place, or a
    /// ring's centre. A ring turns about `axis`, and each copy turns with it.
    pub fn lay_out(&mut self, document: &mut Document, count: usize, offset: DVec3, axis: DVec3) {
        let count = count.min(Self::MOST_PLACES).min(Self::MOST_ITEMS / self.size).max(2);
        document.edit("Array", |document| {
            while self.count() < count {
                let items = self.original.add(document);
                let grab = Grab::of(document, items.iter().copied());
                self.copies.push((items, grab));
            }
            let surplus = self.copies.drain(count - 1..).flat_map(|(items, _)| items);
            surplus.for_each(|id| remove(document, id));
            for (place, (_, grab)) in (1..).zip(&self.copies) {
                let motion = match self.pattern {
                    Pattern::Row => Motion::Move(offset * f64::from(place) / (count - 1) as f64),
                    Pattern::Ring => Motion::Turn {
                        pivot: self.body.center + offset,
                        axis,
                        degrees: 360.0 * f64::from(place) / count as f64,
                    },
                };
                grab.apply(document, &motion);
            }
        });
    }

    /// Selects the original with its copies, as a group named for it.
    pub fn finish(self, document: &mut Document) {
        let first = units(document).into_iter().next();
        let name = first.as_ref().and_then(|unit| match &unit.group {
            Some(group) => Some(leaf(group)),
            None => document.name_of(unit.items[0]),
        });
        let name = format!("{} {}", stem_of(name.unwrap_or_default()), self.pattern.name());
        document.extend_selection(self.copies.into_iter().flat_map(|(items, _)| items));
        group_as(document, &name);
    }
}
