//! The narrow phase made visible: every axis that is tried for two objects, and what it shows.

mod drawing;
mod flat;

use std::sync::Arc;

use glam::DVec3;
use voxwing_runtime::collision::inspect::{Axis, Explanation, Source, explain};
use voxwing_runtime::geometry::{Collider, Shape};

pub use drawing::{AxisDrawing, COLORS};
pub use flat::{Flat, Projection};

use super::{Contacts, Pair, is_mesh, wire};
use crate::document::{Document, ItemId, ObjectId};
use crate::jobs::{Wake, Worker};

/// Two objects, tested with nothing left out.
pub struct Study {
    pub pair: Pair,
    pub explanation: Explanation,
    /// The test of their outlines.
    pub flat: Flat,
    request: Request,
    /// The edges of each shape; for a mesh, of its deepest triangle.
    wires: [Vec<[DVec3; 2]>; 2],
}

#[derive(Clone, PartialEq)]
struct Request {
    pair: Pair,
    colliders: [Collider; 2],
    projection: Projection,
}

impl Study {
    pub fn new(pair: Pair, colliders: [Collider; 2], projection: Projection) -> Self {
        let explanation = explain(&colliders[0], &colliders[1]);
        let triangles = explanation.triangles;
        Self {
            pair,
            flat: Flat::new(&colliders, &explanation, projection),
            wires: [0, 1].map(|side| wire::edges(&colliders[side], triangles[side])),
            explanation,
            request: Request { pair, colliders, projection },
        }
    }

    /// The axis that separates most, or overlaps least.
    pub fn decisive(&self) -> Option<&Axis> {
        self.explanation.axes.get(self.explanation.decisive?)
    }

    /// A short name for an axis, such as "Ax × Bz" or "A face 3".
    pub fn label(&self, axis: &Axis) -> String {
        let are_boxes =
            self.request.colliders.iter().all(|it| matches!(it.shape, Shape::Box { .. }));
        let letter = |index: usize| ["x", "y", "z"][index % 3];
        match (axis.source, are_boxes) {
            (Source::FaceOfA(face), true) => format!("A{}", letter(face)),
            (Source::FaceOfB(face), true) => format!("B{}", letter(face)),
            (Source::Edges(a, b), true) => format!("A{} × B{}", letter(a), letter(b)),
            (Source::FaceOfA(face), false) => format!("A face {}", face + 1),
            (Source::FaceOfB(face), false) => format!("B face {}", face + 1),
            (Source::Edges(a, b), false) => format!("A{} × B{}", a + 1, b + 1),
            (Source::Search, _) => "Closest".to_owned(),
        }
    }

    /// In a sentence, why the test came out as it did.
    pub fn reason(&self) -> String {
        let axes = &self.explanation.axes;
        let Some(axis) = self.decisive() else {
            return "No triangle of the mesh is in reach".to_owned();
        };
        let source = match axis.source {
            Source::FaceOfA(_) => "a face of A",
            Source::FaceOfB(_) => "a face of B",
            Source::Edges(..) => "edge against edge",
            Source::Search => {
                return "Found by search (GJK), as there is no short list of axes".into();
            }
        };
        let of_mesh = self.explanation.triangles.iter().any(Option::is_some);
        let prefix = if of_mesh { "Deepest triangle. " } else { "" };
        match (axes.iter().filter(|axis| axis.separates()).count(), axes.len()) {
            (0, all) => {
                format!("{prefix}None of {all} axes separates; the least overlap is {source}")
            }
            (1, all) => format!("Only 1 of {all} axes separates: {source}"),
            (some, all) => format!("{some} of {all} axes separate; the widest gap is {source}"),
        }
    }
}

/// Chooses the pair to study from the selection, and keeps its study up to date.
pub struct Inspection {
    pub projection: Projection,
    pair: Option<Pair>,
    /// The deepest overlap of the selected object, when it was last looked at.
    overlap: Option<Pair>,
    study: Option<Arc<Study>>,
    asked: Option<Request>,
    worker: Worker<Request, Study>,
}

impl Inspection {
    pub fn new(wake: Wake) -> Self {
        let work = |(): &mut (), it: Request| Study::new(it.pair, it.colliders, it.projection);
        let worker = Worker::spawn("pair", wake, work);
        Self {
            projection: Projection::default(),
            pair: None,
            overlap: None,
            study: None,
            asked: None,
            worker,
        }
    }

    /// With a mesh, this may be a moment behind.
    pub fn study(&self) -> Option<&Arc<Study>> {
        self.study.as_ref()
    }

    /// Selects B alone, so that a drag moves it against A, and studies the two.
    pub fn select(&mut self, pair: Pair, document: &mut Document, contacts: &Contacts) {
        document.select(pair[1]);
        (self.pair, self.overlap) = (Some(pair), deepest_of(pair[1], contacts));
    }

    pub fn update(&mut self, document: &Document, contacts: &Contacts) {
        self.pair = self.choose(document, contacts);
        let request = self.pair.and_then(|pair| {
            let [a, b] = pair.map(|id| document.collider(id).cloned());
            Some(Request { pair, colliders: [a?, b?], projection: self.projection })
        });
        if let Some(request) = request.as_ref().filter(|&new| self.asked.as_ref() != Some(new)) {
            let Request { pair, colliders, projection } = request.clone();
            if colliders.iter().any(is_mesh) {
                self.worker.submit(request.clone());
            } else {
                self.study = Some(Arc::new(Study::new(pair, colliders, projection)));
            }
        }
        self.asked = request;
        let awaits_worker = self.asked.as_ref().is_some_and(|it| it.colliders.iter().any(is_mesh));
        if let Some(study) = self.worker.poll().filter(|_| awaits_worker) {
            self.study = study.ok().map(Arc::new);
        }
        let pair = self.asked.as_ref().map(|request| request.pair);
        self.study.take_if(|study| Some(study.pair) != pair);
    }

    /// Two selected objects are the pair, with the later as B. It stays while one of them alone is
    /// selected, so that it can be dragged. Any other object is paired with its deepest contact.
    fn choose(&mut self, document: &Document, contacts: &Contacts) -> Option<Pair> {
        let selection = document.selection();
        match selection.objects().take(3).collect::<Vec<_>>()[..] {
            [a, b] if selection.primary() == Some(ItemId::Object(a)) => Some([b, a]),
            [a, b] => Some([a, b]),
            [id] => {
                let deepest = deepest_of(id, contacts);
                let before = std::mem::replace(
                    &mut self.overlap,
                    deepest.filter(|it| depth(*it, contacts) > 0.0),
                );
                let Some(kept) = self.pair.filter(|pair| {
                    pair.contains(&id) && pair.iter().all(|&id| document.get(id).is_some())
                }) else {
                    return deepest;
                };
                // A pair that does not overlap gives way when the object runs into a third.
                let is_idle = depth(kept, contacts) == 0.0;
                self.overlap.filter(|_| is_idle && self.overlap != before).or(Some(kept))
            }
            _ => None,
        }
    }
}

/// The deepest contact of an object, with that object as B.
fn deepest_of(id: ObjectId, contacts: &Contacts) -> Option<Pair> {
    let by_depth = |a: &Pair, b: &Pair| depth(*a, contacts).total_cmp(&depth(*b, contacts));
    let [a, b] = contacts.pairs_of(id).max_by(by_depth)?;
    Some(if a == id { [b, a] } else { [a, b] })
}

fn depth([a, b]: Pair, contacts: &Contacts) -> f64 {
    contacts.get([a.min(b), a.max(b)]).map_or(0.0, |contact| contact.depth)
}
