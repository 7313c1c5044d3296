//! Every contact in a level, kept up to date at the cost of what moved.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap, HashSet};

use voxwing_runtime::collision::{Contact, contact};
use voxwing_runtime::geometry::Collider;

use super::{Crowding, Pair, is_mesh};
use crate::document::{Document, ObjectId, Revision};
use crate::jobs::{Wake, Worker};

/// The most pairs that are tested within a frame. The rest, and all meshes, go to a worker.
const PAIRS_PER_FRAME: usize = 400;
/// The most pairs that are kept and drawn.
const MOST_PAIRS: usize = 250_000;
/// No more of the selection, or of its pairs, are sorted to the front on every frame.
const MOST_SELECTED: usize = 500;

type Request = Vec<(Pair, [Collider; 2])>;
type Reply = Vec<(Pair, Option<Contact>)>;

/// In each pair, A is the object that comes first in the level.
pub struct Contacts {
    revision: Revision,
    found: Found,
    /// Why no contact is looked for, while the level has too many.
    crowding: Option<String>,
    /// Pairs that have changed and are not yet being tested.
    waiting: BTreeSet<Pair>,
    /// Pairs whose answer from the worker is still wanted.
    sent: HashSet<Pair>,
    worker: Worker<Request, Reply>,
}

#[derive(Default)]
struct Found {
    by_pair: HashMap<Pair, Contact>,
    /// The bits of a depth, which is never negative, sort as the depth does.
    by_depth: BTreeSet<(Reverse<u64>, Pair)>,
    /// Each pair both ways round.
    partners: BTreeSet<Pair>,
    overlapping: usize,
}

impl Contacts {
    pub fn new(wake: Wake) -> Self {
        let test_all = |(): &mut (), pairs: Request| {
            pairs.into_iter().map(|(pair, [a, b])| (pair, contact(&a, &b))).collect()
        };
        Self {
            revision: Revision::default(),
            found: Found::default(),
            crowding: None,
            waiting: BTreeSet::new(),
            sent: HashSet::new(),
            worker: Worker::spawn("contacts", wake, test_all),
        }
    }

    pub fn update(&mut self, document: &Document) {
        let has_changed = self.revision != document.revision();
        if has_changed {
            self.note_changes(document);
        }
        if let Some(reply) = self.worker.poll() {
            for (pair, contact) in reply.unwrap_or_default() {
                if self.sent.contains(&pair) {
                    self.found.set(pair, contact);
                }
            }
            self.sent.clear();
        }
        if !self.worker.is_busy() && !self.waiting.is_empty() {
            let with_shapes = |pair: Pair| {
                let [a, b] = pair.map(|id| document.collider(id).cloned());
                Some((pair, [a?, b?]))
            };
            let request: Request =
                std::mem::take(&mut self.waiting).into_iter().filter_map(with_shapes).collect();
            self.sent = request.iter().map(|(pair, _)| *pair).collect();
            self.worker.submit(request);
        }
    }

    fn note_changes(&mut self, document: &Document) {
        let (changes, world) = (document.changes_since(self.revision), document.world());
        self.revision = document.revision();
        let ordered = |a: u32, b: u32| [a.min(b), a.max(b)].map(ObjectId::from_index);
        let mut stale = Vec::new();
        for &id in &changes.objects {
            if stale.len() > MOST_PAIRS {
                break;
            }
            let mut add = |other: u32| stale.push(ordered(id.index(), other));
            self.found.partners_of(id).for_each(|other| add(other.index()));
            world.for_each_neighbour(id.index(), add);
        }
        if changes.everything || self.crowding.is_some() || stale.len() > MOST_PAIRS {
            self.found = Found::default();
            self.waiting.clear();
            self.sent.clear();
            stale.clear();
            self.crowding = Crowding::of(world, MOST_PAIRS).map(|crowding| {
                let worst = document.name_of(ObjectId::from_index(crowding.worst));
                crowding.explain(worst.unwrap_or_default())
            });
            if self.crowding.is_none() {
                world.tree().for_each_pair(|a, b| stale.push(ordered(a, b)));
            }
        }
        // The worker may be about to report a contact of an object that has since moved away.
        let has_moved = |id: &ObjectId| changes.objects.binary_search(id).is_ok();
        stale.extend(self.sent.iter().filter(|pair| pair.iter().any(has_moved)));
        stale.sort_unstable();
        stale.dedup();

        for (count, pair) in stale.into_iter().enumerate() {
            let contact = match pair.map(|id| document.collider(id)) {
                [Some(a), Some(b)] if is_mesh(a) || is_mesh(b) || count >= PAIRS_PER_FRAME => {
                    self.waiting.insert(pair);
                    continue;
                }
                [Some(a), Some(b)] => contact(a, b),
                _ => None,
            };
            self.waiting.remove(&pair);
            self.sent.remove(&pair);
            self.found.set(pair, contact);
        }
    }

    /// Why there are no contacts to show, if the level has too many.
    pub fn crowding(&self) -> Option<&str> {
        self.crowding.as_deref()
    }

    /// Whether some pairs are still being tested.
    pub fn is_busy(&self) -> bool {
        self.worker.is_busy()
    }

    /// How many pairs are sunk into each other.
    pub fn overlapping(&self) -> usize {
        self.found.overlapping
    }

    /// How many pairs meet with depth 0.
    pub fn touching(&self) -> usize {
        self.found.by_pair.len() - self.found.overlapping
    }

    /// Every pair in contact, the deepest first.
    pub fn pairs(&self) -> impl Iterator<Item = Pair> {
        self.found.by_depth.iter().map(|(_, pair)| *pair)
    }

    /// Every pair in contact: those of the selection, then the rest, and in each part the deepest
    /// first. Also gives the number of the selection's.
    pub fn selection_first(&self, document: &Document) -> (usize, impl Iterator<Item = Pair>) {
        let own =
            document.selection().objects().take(MOST_SELECTED).flat_map(|id| self.pairs_of(id));
        let rank = |pair: Pair| (Reverse(self.found.by_pair[&pair].depth.to_bits()), pair);
        let own: BTreeSet<_> = own.take(MOST_SELECTED).map(rank).collect();
        let first: Vec<_> = own.iter().map(|(_, pair)| *pair).collect();
        let rest = self.found.by_depth.iter().filter(move |it| !own.contains(it));
        (first.len(), first.into_iter().chain(rest.map(|(_, pair)| *pair)))
    }

    /// The pairs that an object is in.
    pub fn pairs_of(&self, id: ObjectId) -> impl Iterator<Item = Pair> {
        self.found.partners_of(id).map(move |other| [id.min(other), id.max(other)])
    }

    pub fn get(&self, pair: Pair) -> Option<&Contact> {
        self.found.by_pair.get(&pair)
    }
}

impl Found {
    fn set(&mut self, pair @ [a, b]: Pair, contact: Option<Contact>) {
        if let Some(old) = self.by_pair.remove(&pair) {
            self.by_depth.remove(&(Reverse(old.depth.to_bits()), pair));
            self.partners.remove(&[a, b]);
            self.partners.remove(&[b, a]);
            self.overlapping -= usize::from(old.depth > 0.0);
        }
        if let Some(new) = contact {
            self.by_depth.insert((Reverse(new.depth.to_bits()), pair));
            self.partners.extend([[a, b], [b, a]]);
            self.overlapping += usize::from(new.depth > 0.0);
            self.by_pair.insert(pair, new);
        }
    }

    fn partners_of(&self, id: ObjectId) -> impl Iterator<Item = ObjectId> {
        let [first, last] = [0, u32::MAX].map(ObjectId::from_index);
        self.partners.range([id, first]..=[id, last]).map(|[_, other]| *other)
    }
}
