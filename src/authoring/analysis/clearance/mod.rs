//! True distances to the source geometry. Nothing here looks at a voxel, so it can judge a bake.

pub(super) mod pairs;
pub(super) mod surface;
#[cfg(test)]
mod tests;

use std::cell::Cell;

use glam::DVec3;
use voxwing_runtime::collision::inspect::{InspectTree, NodeView};
use voxwing_runtime::geometry::{Aabb, Collider, Ray, Shape, Transform};
use voxwing_runtime::{Effect, Zone};

use crate::document::{Document, ItemId, ObjectId};
use pairs::{Pair, Segment};
use surface::{Faces, Ground, Surface, into_frame, out_of_frame};

/// Where a point or a segment comes nearest to one face, or to one round shape.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Touch {
    pub item: ItemId,
    pub distance: f64,
    /// On the segment.
    pub from: DVec3,
    /// On the surface.
    pub point: DVec3,
}

/// The part of a segment from its first to its last meeting with an item, in metres along it.
#[derive(Clone, Copy, Debug)]
pub struct Crossing {
    pub item: ItemId,
    pub span: [f64; 2],
}

/// All that an agent must keep its radius from.
pub struct Geometry<'a> {
    document: &'a Document,
    /// What is not in the document's tree: sweeps, and perhaps zones.
    others: Vec<(ItemId, Collider)>,
}

impl<'a> Geometry<'a> {
    /// The objects that are baked.
    pub fn of(document: &'a Document) -> Self {
        let sweeps = document.sweeps().map(|(id, sweep)| (id.into(), sweep.clone()));
        Self { document, others: sweeps.collect() }
    }

    /// With the no-fly zones and the shut gates as boxes too.
    pub fn with_shut_zones(document: &'a Document) -> Self {
        let zones = document.zones().iter().map(|(id, zone)| (id, zone.to_runtime()));
        let zones = zones.filter(|(_, zone)| is_shut(zone)).map(|(id, zone)| {
            let place =
                Transform { position: zone.center, rotation: zone.rotation, scale: DVec3::ONE };
            (id.into(), Collider::new(Shape::Box { size: zone.size }, place))
        });
        Self { document, others: zones.chain(Self::of(document).others).collect() }
    }

    /// The object under an id of the document's tree, if it is baked.
    pub(super) fn object(&self, index: u32) -> Option<(ObjectId, &'a Collider)> {
        let id = ObjectId::from_index(index);
        self.document.get(id).filter(|object| object.navigation.is_baked())?;
        Some((id, self.document.collider(id)?))
    }

    /// The nearest surface that is within `reach` of a segment, whose ends may be one point.
    pub fn nearest(&self, segment: Segment, reach: f64) -> Option<Touch> {
        let mut nearest = None;
        self.search(segment, reach, &mut |touch| nearest.insert(touch).distance);
        nearest
    }

    /// The distance from a point to the nearest surface, or `reach` if that is less.
    pub fn clearance(&self, point: DVec3, reach: f64) -> f64 {
        self.nearest([point; 2], reach).map_or(reach, |touch| touch.distance)
    }

    /// Where a polyline comes nearest to a surface, with the index of that segment.
    pub fn tightest(&self, points: &[DVec3], mut reach: f64) -> Option<(usize, Touch)> {
        let tighter = points.array_windows().enumerate().filter_map(|(index, &segment)| {
            let touch = self.nearest(segment, reach)?;
            reach = touch.distance;
            Some((index, touch))
        });
        tighter.last()
    }

    /// Every face and round shape within `reach` of a point, nearest first.
    pub fn around(&self, point: DVec3, reach: f64) -> Vec<Touch> {
        let mut touches = Vec::new();
        self.search([point; 2], reach, &mut |touch| {
            touches.push(touch);
            reach
        });
        touches.sort_by(|a, b| a.distance.total_cmp(&b.distance));
        touches
    }

    /// The solid object that a point is inside.
    pub fn solid_at(&self, point: DVec3) -> Option<ObjectId> {
        let near = self.document.objects_in(&Aabb::new(point, point));
        let near = near.into_iter().filter_map(|id| self.object(id.index()));
        near.chain(self.document.sweeps()).find_map(|(id, collider)| {
            collider.is_solid_at(point, self.document.is_solid(id)).then_some(id)
        })
    }

    /// All that a segment passes through, in the order in which it is met.
    pub fn crossings(&self, [from, to]: Segment) -> Vec<Crossing> {
        let (length, direction) = (from.distance(to), (to - from).normalize_or(DVec3::X));
        let (forth, back) = (Ray::new(from, direction), Ray::new(to, -direction));
        let mut crossings = Vec::new();
        let mut test = |item, collider: &Collider| {
            let hit = |ray| Some(collider.raycast(ray, length, |_| true)?.distance);
            if let Some(enters) = hit(&forth) {
                let leaves = hit(&back).map_or(enters, |left| enters.max(length - left));
                crossings.push(Crossing { item, span: [enters, leaves] });
            }
        };
        self.document.world().tree().query_ray(&forth, length, |index| {
            let (id, collider) = self.object(index)?;
            test(id.into(), collider);
            None
        });
        self.others.iter().for_each(|(id, collider)| test(*id, collider));
        crossings.sort_by(|a, b| a.span[0].total_cmp(&b.span[0]));
        crossings
    }

    /// Offers each surface within `reach` to `found`, which returns the reach from then on.
    fn search(&self, segment: Segment, mut reach: f64, found: &mut dyn FnMut(Touch) -> f64) {
        for (id, collider) in &self.others {
            search_collider(*id, collider, segment, &mut reach, found);
        }
        // The cliffs of terrain go on below its box, so the tree cannot rule it out.
        let terrains = self.document.terrains().filter_map(|(id, _)| self.object(id.index()));
        for (id, collider) in terrains {
            search_collider(id.into(), collider, segment, &mut reach, found);
        }
        let is_left = |(_, it): &(_, &Collider)| !matches!(it.shape, Shape::Heightfield(_));
        if let Some(root) = self.document.world().tree().root() {
            descend(root, segment, &|bounds| *bounds, &mut reach, &mut |index, reach| {
                if let Some((id, collider)) = self.object(index).filter(is_left) {
                    search_collider(id.into(), collider, segment, reach, found);
                }
            });
        }
    }
}

pub(super) fn is_shut(zone: &Zone) -> bool {
    matches!(zone.effect, Effect::NoFly | Effect::Gate { open: false })
}

fn search_collider(
    item: ItemId,
    collider: &Collider,
    segment: Segment,
    reach: &mut f64,
    found: &mut dyn FnMut(Touch) -> f64,
) {
    let segment = segment.map(|end| into_frame(&collider.transform, end));
    let mut offer = |pair: Pair, reach: &mut f64| {
        let distance = pairs::gap(pair);
        if distance <= *reach {
            let [from, point] = pair.map(|local| out_of_frame(&collider.transform, local));
            *reach = found(Touch { item, distance, from, point });
        }
    };
    let mut search_faces = |faces: Faces, reach: &mut f64| {
        let Some(root) = faces.mesh.tree().root() else { return };
        descend(root, segment, &|bounds| faces.scaled(bounds), reach, &mut |index, reach| {
            offer(pairs::segment_triangle(segment, &faces.triangle(index)), reach);
        });
    };
    match Surface::of(collider) {
        Surface::Round(round) => offer(round.with_segment(segment), reach),
        Surface::Faces(faces) => search_faces(faces, reach),
        Surface::Ground(ground) => search_ground(&ground, segment, reach, offer),
        Surface::Instances(all) => {
            let Some(root) = all.compound.tree().root() else { return };
            descend(root, segment, &|bounds| all.scaled(bounds), reach, &mut |index, reach| {
                search_faces(all.faces(index), reach);
            });
        }
    }
}

/// Terrain is walked in a fixed order, not the nearest part first. So it is searched in shells round
/// the segment, each twice as wide as the last, and what is found in one spares those beyond.
fn search_ground(
    ground: &Ground,
    segment: Segment,
    reach: &mut f64,
    mut offer: impl FnMut(Pair, &mut f64),
) {
    let (mut inner, mut outer) = (-1.0, ground.spacing().max(f64::MIN_POSITIVE));
    while inner < *reach {
        let limit = Cell::new(outer.min(*reach));
        let region = Aabb::from_points(segment).grown(limit.get());
        let is_near = |bounds: &Aabb| may_reach(bounds, segment, limit.get());
        ground.for_each_triangle(&region, is_near, |triangle| {
            let pair =
                is_near(&triangle.bounds()).then(|| pairs::segment_triangle(segment, &triangle));
            if let Some(pair) = pair.filter(|&it| inner < pairs::gap(it) && pairs::gap(it) <= outer)
            {
                offer(pair, reach);
                limit.set(outer.min(*reach));
            }
        });
        (inner, outer) = (outer, 2.0 * outer);
    }
}

/// The distance between a box and the box round a segment.
fn apart(bounds: &Aabb, [from, to]: Segment) -> f64 {
    (bounds.min - from.max(to)).max(from.min(to) - bounds.max).max(DVec3::ZERO).length()
}

/// Whether anything in a box may be within `reach` of a segment.
fn may_reach(bounds: &Aabb, segment @ [from, to]: Segment, reach: f64) -> bool {
    // The box round a long, slanted segment is mostly empty.
    apart(bounds, segment) <= reach
        && Ray::new(from, to - from).enters(&bounds.grown(reach), 1.0).is_some()
}

/// Visits the leaves that may be within `reach` of a segment. The nearer child goes first, since
/// what is found there may shrink the reach and spare the other.
fn descend(
    node: NodeView,
    segment: Segment,
    place: &impl Fn(&Aabb) -> Aabb,
    reach: &mut f64,
    leaf: &mut impl FnMut(u32, &mut f64),
) {
    let apart = |node: &NodeView| apart(&place(&node.bounds()), segment);
    if !may_reach(&place(&node.bounds()), segment, *reach) {
        return;
    }
    if let Some((index, _)) = node.leaf() {
        leaf(index, reach);
    } else if let Some([a, b]) = node.children() {
        for child in if apart(&a) <= apart(&b) { [a, b] } else { [b, a] } {
            descend(child, segment, place, reach, leaf);
        }
    }
}
