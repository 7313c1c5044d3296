//! Moving objects out of what they overlap.

use glam::DVec3;
use voxwing_runtime::collision::{Contact, contact};
use voxwing_runtime::geometry::Aabb;

use super::Pair;
use crate::document::editing::{selected_units, tidy};
use crate::document::{Document, ItemId, ObjectId, Revision};

/// Metres. Positions are tidied so that the file stays readable, which could undo a smaller push.
const LEAST_PUSH: f64 = 2e-6;
/// How many contacts are resolved in turn before the object is taken to be wedged.
const MOST_PUSHES: usize = 16;

/// How many objects were freed, and how many are locked or have no free place near by.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Pushed {
    pub freed: usize,
    pub stuck: usize,
}

/// A push between two large meshes tests millions of triangles. So it is [worked out](Self::run)
/// on a worker, in a copy of the level, and only then [applied](Plan::apply).
pub struct Push {
    copy: Document,
    /// `None` pushes the selection.
    pair: Option<Pair>,
    /// The revision of the level that was copied.
    source: Revision,
}

/// Where a [`Push`] puts each object that it frees.
pub struct Plan {
    positions: Vec<(ObjectId, DVec3)>,
    pushed: Pushed,
    source: Revision,
}

impl Push {
    pub fn new(document: &Document, pair: Option<Pair>) -> Self {
        Self { copy: document.fork(), pair, source: document.revision() }
    }

    pub fn run(self) -> Plan {
        let Self { mut copy, pair, source } = self;
        let before = copy.revision();
        let pushed = match pair {
            Some(pair) => push_apart(&mut copy, pair),
            None => push_selection_apart(&mut copy),
        };
        let moved = copy.changes_since(before).objects.into_iter();
        let positions = moved.filter_map(|id| Some((id, copy.get(id)?.position))).collect();
        Plan { positions, pushed, source }
    }
}

impl Plan {
    /// One step to undo. `None` if an object has changed meanwhile; then nothing is moved.
    pub fn apply(self, document: &mut Document) -> Option<Pushed> {
        let changes = document.changes_since(self.source);
        if changes.everything || !changes.objects.is_empty() {
            return None;
        }
        document.edit("Push apart", |document| {
            for (id, position) in self.positions {
                document.update(id, |object| object.position = position);
            }
        });
        Some(self.pushed)
    }
}

/// Moves B until it only touches A; or A, if B is locked.
pub(super) fn push_apart(document: &mut Document, [a, b]: Pair) -> Pushed {
    let is_locked = document.get(b).is_some_and(|object| object.locked);
    let (fixed, moved) = if is_locked { (b, a) } else { (a, b) };
    let mut pushed = Pushed::default();
    document.edit("Push apart", |document| {
        push_out(document, &[moved], &|id| id == fixed, &mut pushed);
    });
    pushed
}

/// Parts two selected objects that overlap each other. Otherwise moves each selected object, or
/// group as one, out of all visible ones. The object that was selected last gives way first.
pub(super) fn push_selection_apart(document: &mut Document) -> Pushed {
    let selection = document.selection();
    let mut ids: Vec<_> = selection.objects().collect();
    ids.sort_by_key(|&id| selection.primary() != Some(ItemId::Object(id)));
    if let [b, a] = ids[..]
        && let pushed = push_apart(document, [a, b])
        && pushed != Pushed::default()
    {
        return pushed;
    }
    let mut units = selected_units(document);
    units.sort_by_key(|unit| !document.selection().primary().is_some_and(|id| unit.contains(&id)));
    let mut pushed = Pushed::default();
    document.edit("Push apart", |document| {
        for unit in units {
            let objects = unit.into_iter().filter_map(|id| match id {
                ItemId::Object(id) => Some(id),
                _ => None,
            });
            push_out(document, &objects.collect::<Vec<_>>(), &|_| true, &mut pushed);
        }
    });
    pushed
}

/// Moves the objects of `unit`, which is sorted, as one. Its *position* is that of the first.
fn push_out(
    document: &mut Document,
    unit: &[ObjectId],
    counts: &dyn Fn(ObjectId) -> bool,
    pushed: &mut Pushed,
) {
    let bodies: Vec<_> = unit.iter().filter_map(|&id| document.collider(id)).collect();
    let (Some(lead), Some(bounds)) = (bodies.first(), document.bounds_of_all(unit.iter().copied()))
    else {
        return;
    };
    let start = lead.transform.position;
    let carried = |own: DVec3, position: DVec3| match position == start {
        true => own,
        false => rounded(position + (own - start)),
    };
    let is_obstacle = |&other: &ObjectId| {
        unit.binary_search(&other).is_err() && document.is_visible(other) && counts(other)
    };
    let stage = &*document;
    let deepest_at = |position: DVec3| {
        let contacts = bodies.iter().flat_map(|&body| {
            let mut body = body.clone();
            body.transform.position = carried(body.transform.position, position);
            let others = stage.objects_in(&body.bounds()).into_iter().filter(is_obstacle);
            others.filter_map(move |other| contact(stage.collider(other)?, &body))
        });
        contacts.filter(|contact| contact.depth > 0.0).max_by(|a, b| a.depth.total_cmp(&b.depth))
    };
    let Some(first) = deepest_at(start) else {
        return;
    };
    let free_place = || {
        follow_contacts(start, deepest_at).or_else(|| {
            slide_free(start, &bounds, &first, |position| deepest_at(position).is_none())
        })
    };
    let is_locked = unit.iter().filter_map(|&id| document.get(id)).any(|object| object.locked);
    let Some(position) = (!is_locked).then(free_place).flatten() else {
        pushed.stuck += unit.len();
        return;
    };
    for &id in unit {
        document.update(id, |object| object.position = carried(object.position, position));
    }
    pushed.freed += unit.len();
}

/// Resolves the deepest contact again and again, as one push may lead into another object.
fn follow_contacts(
    mut position: DVec3,
    deepest_at: impl Fn(DVec3) -> Option<Contact>,
) -> Option<DVec3> {
    for _ in 0..MOST_PUSHES {
        let Some(contact) = deepest_at(position) else {
            return Some(position);
        };
        position = rounded(position + contact.normal * contact.depth.max(LEAST_PUSH));
    }
    None
}

/// For an object that is handed back and forth between two contacts: the nearest free place along
/// the first normal or a world axis, within a few times its own size.
fn slide_free(
    start: DVec3,
    bounds: &Aabb,
    first: &Contact,
    is_free: impl Fn(DVec3) -> bool,
) -> Option<DVec3> {
    const STEPS: u32 = 16;
    let step = (3.0 * bounds.size().length() + first.depth) / f64::from(STEPS);
    let axes = [DVec3::Y, DVec3::X, DVec3::Z].into_iter().flat_map(|axis| [axis, -axis]);
    let directions: Vec<_> = std::iter::once(first.normal).chain(axes).collect();
    let (direction, mut free) = (1..=STEPS).find_map(|count| {
        let distance = step * f64::from(count);
        let way = directions.iter().find(|&&way| is_free(rounded(start + way * distance)))?;
        Some((*way, distance))
    })?;
    let mut blocked = free - step;
    for _ in 0..24 {
        let middle = blocked.midpoint(free);
        *(if is_free(rounded(start + direction * middle)) { &mut free } else { &mut blocked }) =
            middle;
    }
    Some(rounded(start + direction * free))
}

fn rounded(point: DVec3) -> DVec3 {
    point.map(tidy)
}
