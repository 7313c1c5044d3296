//! Openings, and what they have cut.
//!
//! The collision world holds each object as it is after cutting, and holds no opening. So the
//! picture, picking, contacts, explanations and the bake all see one shape, and none of them knows
//! of doors. An edit marks the objects that it may affect, and when it ends those are cut again,
//! unless their holes lie in them as before.

use std::collections::{BTreeMap, BTreeSet};

use voxwing_runtime::collision::{World, contact};
use voxwing_runtime::geometry::{Collider, Shape};

use super::{Document, ObjectId, OrientedBox};
use crate::document::cutting::{self, Hole, Remains};
use crate::files::error::quoted;
use crate::level::{Object, Role};

#[derive(Clone, Default)]
pub(super) struct Openings {
    boxes: World,
    /// Every object that an opening comes near.
    near: BTreeMap<ObjectId, Near>,
    stale: BTreeSet<ObjectId>,
    /// Whether slow cuts are left in `waiting`, for a worker.
    defers: bool,
    waiting: BTreeMap<ObjectId, Cutting>,
}

#[derive(Clone)]
struct Near {
    whole: Collider,
    /// The last cut made of this shape.
    cut: Option<Cut>,
}

/// A cut to be made. It needs no document, so a worker can run it.
#[derive(Clone)]
pub struct Cutting {
    id: ObjectId,
    shape: Shape,
    solid: bool,
    openings: Vec<ObjectId>,
    holes: Vec<Hole>,
}

/// A cut that has been made.
#[derive(Clone)]
pub struct Cut {
    order: Cutting,
    remains: Remains,
    /// For each opening, whether it reached into the shape.
    reached: Vec<bool>,
}

impl Cutting {
    pub fn run(self) -> Cut {
        let (remains, reached) = cutting::cut(&self.shape, self.solid, &self.holes);
        if let Remains::Part(shape) = &remains
            && cutting::is_slow_to_cut(&self.shape)
        {
            // The UI thread would else build these when the pointer next crosses the mesh.
            shape.meshes().for_each(|(mesh, _)| _ = (mesh.tree(), mesh.is_closed()));
        }
        Cut { order: self, remains, reached }
    }

    fn is_like(&self, other: &Self) -> bool {
        (self.solid, &self.openings) == (other.solid, &other.openings)
            && self.holes.iter().zip(&other.holes).all(|(a, b)| a.is_like(b))
    }
}

impl Cut {
    fn openings(&self) -> impl Iterator<Item = ObjectId> {
        let each = self.order.openings.iter().zip(&self.reached);
        each.filter_map(|(&id, &reached)| reached.then_some(id))
    }
}

impl Near {
    fn show(&self, id: ObjectId, world: &mut World) {
        let shape = match self.cut.as_ref().map(|cut| &cut.remains) {
            None | Some(Remains::Whole) => &self.whole.shape,
            Some(Remains::Part(shape)) => shape,
            Some(Remains::Nothing) => return drop(world.remove(id.index())),
        };
        world.set(id.index(), Collider::new(shape.clone(), self.whole.transform));
    }
}

impl Openings {
    pub fn whole(&self, id: ObjectId) -> Option<&Collider> {
        self.near.get(&id).map(|near| &near.whole).or_else(|| self.boxes.get(id.index()))
    }

    /// Gives an object its uncut collider. Until the next cut, it keeps the holes that it had.
    pub fn set(&mut self, id: ObjectId, object: &Object, whole: Collider, world: &mut World) {
        if object.navigation == Role::Opening {
            self.remove(id, world);
            let bounds = whole.bounds();
            world.tree().query_box(&bounds, |it| _ = self.stale.insert(ObjectId::from_index(it)));
            // The tree does not know of the parts that other openings have taken away.
            let met = self.near.iter().filter(|(_, near)| near.whole.bounds().overlaps(&bounds));
            self.stale.extend(met.map(|(id, _)| id));
            return self.boxes.set(id.index(), whole);
        }
        self.remove_opening(id);
        if let Some(near) = self.near.get_mut(&id) {
            near.cut.take_if(|_| near.whole.shape != whole.shape);
            near.whole = whole;
            near.show(id, world);
        } else if world.get(id.index()) != Some(&whole) {
            world.set(id.index(), whole);
        }
        self.stale.insert(id);
    }

    pub fn remove(&mut self, id: ObjectId, world: &mut World) {
        self.remove_opening(id);
        self.near.remove(&id);
        self.waiting.remove(&id);
        world.remove(id.index());
    }

    /// What it cut may have shrunk away from it, or gone altogether, so the tree cannot be asked.
    fn remove_opening(&mut self, id: ObjectId) {
        if self.boxes.remove(id.index()).is_some() {
            let made = self.near.values().filter_map(|near| Some(&near.cut.as_ref()?.order));
            let orders = made.chain(self.waiting.values());
            self.stale.extend(orders.filter(|it| it.openings.contains(&id)).map(|it| it.id));
        }
    }
}

impl Document {
    /// Every opening's box, under [`ObjectId::index`].
    pub fn openings(&self) -> &World {
        &self.scene.openings.boxes
    }

    pub fn is_opening(&self, id: ObjectId) -> bool {
        self.openings().get(id.index()).is_some()
    }

    /// The openings that have taken something out of an object.
    pub fn openings_in(&self, id: ObjectId) -> impl Iterator<Item = ObjectId> {
        let cut = self.scene.openings.near.get(&id).and_then(|near| near.cut.as_ref());
        cut.into_iter().flat_map(Cut::openings)
    }

    /// The objects that an opening has taken something out of.
    pub fn cut_by(&self, opening: ObjectId) -> Vec<ObjectId> {
        let is_cut = |near: &Near| near.cut.iter().flat_map(Cut::openings).any(|it| it == opening);
        self.scene
            .openings
            .near
            .iter()
            .filter(|(_, near)| is_cut(near))
            .map(|(id, _)| *id)
            .collect()
    }

    /// Each opening that does less than it seems to, with what is wrong and what to do.
    pub fn opening_faults(&self) -> BTreeMap<ObjectId, String> {
        const IDLE: &str =
            "This opening cuts nothing. Move it into a wall, or check what it lists.";
        let all = self.openings().iter().map(|(index, _)| ObjectId::from_index(index));
        let mut idle: BTreeSet<ObjectId> = all.filter(|_| !self.is_cutting()).collect();
        let mut faults = BTreeMap::new();
        let cuts = self.scene.openings.near.values().filter_map(|near| near.cut.as_ref());
        cuts.flat_map(Cut::openings).for_each(|opening| _ = idle.remove(&opening));
        for (index, hole) in self.openings().iter() {
            let opening = ObjectId::from_index(index);
            // Terrain is solid below its box too, where no cut is ever tried.
            let is_sunk_in = |&id: &ObjectId| {
                self.get(id).is_some_and(|terrain| self.may_cut(opening, terrain))
                    && self.whole(id).is_some_and(|ground| {
                        ground.contains(hole.transform.position)
                            || contact(ground, hole).is_some_and(|it| it.depth > 0.01)
                    })
            };
            if let Some(id) = self.terrains_over(&hole.bounds()).find(is_sunk_in) {
                let name = quoted(self.name_of(id).unwrap_or_default());
                let fault = format!(
                    "An opening cannot cut a heightmap, so {name} still blocks there. Use a mesh for that part of the ground."
                );
                faults.insert(opening, fault);
            }
        }
        idle.into_iter().for_each(|id| _ = faults.entry(id).or_insert_with(|| IDLE.to_owned()));
        faults
    }

    /// Cuts again what the edits since the last call have touched.
    pub(super) fn settle_cuts(&mut self) {
        let stale = std::mem::take(&mut self.scene.openings.stale);
        if self.openings().is_empty() && self.scene.openings.near.is_empty() {
            return;
        }
        for id in stale {
            let (Some(whole), order) = (self.whole(id).cloned(), self.cutting_for(id)) else {
                continue;
            };
            let openings = &mut self.scene.openings;
            openings.waiting.remove(&id);
            let Some(order) = order else {
                if let Some(near) = openings.near.remove(&id) {
                    self.scene.world.set(id.index(), near.whole);
                    self.log.record(id.into());
                }
                continue;
            };
            let near = openings.near.entry(id).or_insert(Near { whole, cut: None });
            if near.cut.as_ref().is_some_and(|cut| cut.order.is_like(&order)) {
                continue;
            }
            if openings.defers && cutting::is_slow_to_cut(&order.shape) {
                openings.waiting.insert(id, order);
            } else {
                self.show_cut(order.run());
            }
        }
    }

    /// Whether an opening lists the object among those that it cuts, or lists none. What moves
    /// only passes through an opening.
    fn may_cut(&self, opening: ObjectId, object: &Object) -> bool {
        let names = self.get(opening).map_or(&[][..], |opening| &opening.cuts);
        !object.navigation.moves() && (names.is_empty() || names.contains(&object.name))
    }

    /// `None` if no opening comes near the object.
    fn cutting_for(&self, id: ObjectId) -> Option<Cutting> {
        let (object, whole) = (self.get(id)?, self.whole(id)?);
        if self.is_opening(id) || self.missing(id).is_some() {
            return None;
        }
        let (bounds, mut openings) = (whole.bounds(), Vec::new());
        self.openings().tree().query_box(&bounds, |it| openings.push(ObjectId::from_index(it)));
        openings.retain(|&opening| {
            self.may_cut(opening, object)
                && self.whole(opening).is_some_and(|it| it.bounds().grown(1e-4).overlaps(&bounds))
        });
        openings.sort_unstable();
        let hole = |&opening: &ObjectId| {
            let OrientedBox { center, rotation, size } = OrientedBox::of(self, opening)?;
            Some(Hole::new(center, rotation, size, &whole.transform.affine()))
        };
        let holes: Vec<Hole> = openings.iter().map(hole).collect::<Option<_>>()?;
        let (shape, solid) = (whole.shape.clone(), self.is_solid(id));
        (!holes.is_empty()).then_some(Cutting { id, shape, solid, openings, holes })
    }

    fn show_cut(&mut self, cut: Cut) {
        let id = cut.order.id;
        let near = self.scene.openings.near.get_mut(&id);
        if let Some(near) = near.filter(|near| near.whole.shape == cut.order.shape) {
            let is_whole = |cut: &Cut| matches!(cut.remains, Remains::Whole);
            let stays_whole = is_whole(&cut) && near.cut.as_ref().is_none_or(is_whole);
            near.cut = Some(cut);
            if !stays_whole {
                near.show(id, &mut self.scene.world);
                self.log.record(id.into());
            }
        }
    }

    /// From now on, a large mesh keeps its old holes until [`Self::accept_cut`] brings the new. This
    /// returns a cut that is waited for.
    pub fn next_slow_cut(&mut self) -> Option<Cutting> {
        self.scene.openings.defers = true;
        self.scene.openings.waiting.values().next().cloned()
    }

    /// Shows a cut, even if its openings have moved on: a drag is then followed, a step behind.
    pub fn accept_cut(&mut self, cut: Cut) {
        self.scene.openings.stale.insert(cut.order.id);
        self.show_cut(cut);
        self.settle_cuts();
    }

    /// Whether some collider lags behind the level. Nothing may be baked meanwhile.
    pub fn is_cutting(&self) -> bool {
        !self.scene.openings.waiting.is_empty()
    }
}
