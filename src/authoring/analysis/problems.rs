//! The checks behind the Problems panel. Each is a small function, and each finding names the
//! item to select.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use glam::DVec3;
use voxwing_runtime::collision::contact;
use voxwing_runtime::geometry::{Aabb, Collider, Shape, Transform};

use crate::document::editing::OrientedBox;
use crate::document::{Document, ItemId, ObjectId, Revision, meshes};
use crate::level::{Effect, Expect, Role, Route, Spot, Squad, Zone};

const NO_EFFECT: &str = "Outside every volume, so it has no effect on flight.";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    NoVolume,
    MissingMesh,
    RouteEndInWall,
    RouteEndOutside,
    RouteEndInZone,
    /// A squad cannot do as it is told.
    ImpossibleOrder,
    OpenMeshMarkedSolid,
    /// An imported file holds something that was not read, or is out of line with its engine.
    DoubtfulImport,
    OpeningWithoutEffect,
    SeedWithoutEffect,
    /// A squad, its goal or the player is not in free air, or a start is never used.
    MisplacedActor,
    OutsideVolumes,
}

impl Kind {
    /// Whether it stops a bake or a route. The rest are warnings.
    pub fn is_error(self) -> bool {
        self < Self::OpenMeshMarkedSolid
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Problem {
    pub kind: Kind,
    /// `None` for a problem of the whole level.
    pub culprit: Option<ItemId>,
    /// What is wrong and what to do, without the culprit's name.
    pub message: String,
}

/// A document's problems, kept up to date by looking only at what changed.
#[derive(Default)]
pub struct Problems {
    seen: Revision,
    of_objects: BTreeMap<ObjectId, Problem>,
    /// The objects whose files have warnings.
    doubtful: BTreeSet<ObjectId>,
    /// Errors first.
    sorted: Vec<Problem>,
}

impl Problems {
    pub fn list(&self) -> &[Problem] {
        &self.sorted
    }

    /// Catches up with the document. In the middle of a drag it waits for the end.
    pub fn update(&mut self, document: &Document) {
        if self.seen == document.revision() || document.in_transaction() {
            return;
        }
        let mut changes = document.changes_since(self.seen);
        self.seen = document.revision();
        if changes.volumes {
            self.of_objects.clear();
            changes.objects = document.objects().ids().collect();
        }
        let volumes = document.volumes().ids().filter_map(|id| OrientedBox::of(document, id));
        let volumes: Vec<_> = volumes.collect();
        for id in changes.objects {
            match meshes::is_doubtful(document, id) {
                true => self.doubtful.insert(id),
                false => self.doubtful.remove(&id),
            };
            match check_object(document, id, &volumes) {
                Some(problem) => self.of_objects.insert(id, problem),
                None => self.of_objects.remove(&id),
            };
        }
        self.sorted = self.of_objects.values().cloned().collect();
        self.doubtful.retain(|&id| document.get(id).is_some());
        for (id, mut warning) in meshes::warnings(document, self.doubtful.iter().copied()) {
            // A row has no room for the folder.
            warning.path = warning.path.and_then(|path| path.file_name().map(PathBuf::from));
            let (kind, culprit) = (Kind::DoubtfulImport, Some(id.into()));
            self.sorted.push(Problem { kind, culprit, message: warning.to_string() });
        }
        for (id, route) in document.routes().iter() {
            let found = check_route(document, route, &volumes);
            self.sorted.extend(found.map(|(kind, message)| Problem {
                kind,
                culprit: Some(id.into()),
                message,
            }));
        }
        for (id, squad) in document.squads().iter() {
            let found = check_squad(document, squad, &volumes).into_iter();
            let culprit = Some(id.into());
            self.sorted.extend(found.map(|(kind, message)| Problem { kind, culprit, message }));
        }
        for (index, (id, player)) in document.players().iter().enumerate() {
            let message = match index {
                0 => unfit_place(document, player.position, &volumes)
                    .map(|place| format!("The player starts {place}. Move it into free air.")),
                _ => Some("Only the first of the player's starts is used. Delete one.".into()),
            };
            let (kind, culprit) = (Kind::MisplacedActor, Some(id.into()));
            self.sorted.extend(message.map(|message| Problem { kind, culprit, message }));
        }
        for (id, message) in document.opening_faults() {
            let (kind, culprit) = (Kind::OpeningWithoutEffect, Some(id.into()));
            self.sorted.push(Problem { kind, culprit, message });
        }
        for (id, seed) in document.seeds().iter() {
            let message = check_seed(document, seed.position, &volumes);
            let (kind, culprit) = (Kind::SeedWithoutEffect, Some(id.into()));
            self.sorted.extend(message.map(|message| Problem { kind, culprit, message }));
        }
        for (id, zone) in document.zones().iter() {
            if is_outside(&OrientedBox::of_zone(zone), &volumes) {
                let (kind, culprit) = (Kind::OutsideVolumes, Some(id.into()));
                self.sorted.push(Problem { kind, culprit, message: NO_EFFECT.to_owned() });
            }
        }
        if volumes.is_empty() {
            let message = "The level has no volume, so there is nothing to bake. Add one.".into();
            self.sorted.push(Problem { kind: Kind::NoVolume, culprit: None, message });
        }
        self.sorted.sort_by_key(|problem| problem.kind);
    }
}

fn check_object(document: &Document, id: ObjectId, volumes: &[OrientedBox]) -> Option<Problem> {
    let (object, collider) = (document.get(id)?, document.collider(id)?);
    let (kind, message) = if let Some(reason) = document.missing(id) {
        (Kind::MissingMesh, reason.to_owned())
    } else if object.navigation == Role::Solid && !collider.shape.is_closed() {
        let message = "Marked solid, but the mesh has holes, so it is baked as a shell.";
        (Kind::OpenMeshMarkedSolid, message.to_owned())
    } else if object.navigation != Role::Ignore
        && !object.navigation.moves()
        && is_outside(&OrientedBox::of(document, id)?, volumes)
    {
        (Kind::OutsideVolumes, NO_EFFECT.to_owned())
    } else {
        return None;
    };
    Some(Problem { kind, culprit: Some(id.into()), message })
}

/// A level without volumes is told so once, not once for each object.
fn is_outside(object: &OrientedBox, volumes: &[OrientedBox]) -> bool {
    let touches = |volume: &OrientedBox| {
        let space = volume.bounds_in(volume.rotation).grown(1e-6);
        space.overlaps(&object.bounds_in(volume.rotation))
    };
    !volumes.is_empty() && !volumes.iter().any(touches)
}

fn check_route(
    document: &Document,
    route: &Route,
    volumes: &[OrientedBox],
) -> impl Iterator<Item = (Kind, String)> {
    let radius = document.agent_of(route).map_or(0.0, |agent| agent.radius);
    let check_end = move |(end, point): (String, DVec3)| {
        if !volumes.is_empty() && !volumes.iter().any(|volume| volume.contains(point)) {
            let message =
                format!("The {end} is outside every volume. Move it, or enlarge a volume.");
            return Some((Kind::RouteEndOutside, message));
        }
        let should_fly = route.expect == Expect::Reachable;
        if let Some(zone) = no_fly_zone_near(document, point, radius).filter(|_| should_fly) {
            let message = format!("The {end} is in the no-fly zone \"{zone}\". Move one of them.");
            return Some((Kind::RouteEndInZone, message));
        }
        let (wall, place) = match wall_near(document, point, 0.0) {
            Some(wall) => (wall, "inside"),
            None => (wall_near(document, point, radius)?, "closer than the agent's radius to"),
        };
        Some((
            Kind::RouteEndInWall,
            format!("The {end} is {place} \"{wall}\". Move it into free air."),
        ))
    };
    let ends = [("start".to_owned(), route.from), ("goal".to_owned(), route.to)];
    let waypoints = (1..).zip(&route.via).map(|(n, &point)| (format!("waypoint {n}"), point));
    ends.into_iter().chain(waypoints).filter_map(check_end)
}

fn check_squad(document: &Document, squad: &Squad, volumes: &[OrientedBox]) -> Vec<(Kind, String)> {
    let mut found = Vec::new();
    if squad.needs_a_player() && document.player().is_none() {
        let message = "Its order or its trigger needs the player. Add the player's start.";
        found.push((Kind::ImpossibleOrder, message.to_owned()));
    }
    if squad.order.target().is_some_and(|name| name.as_ref() == Some(&squad.name)) {
        let message = "Its order is about itself. Name another squad, or none for the player.";
        found.push((Kind::ImpossibleOrder, message.to_owned()));
    }
    if squad.arrive_within.is_some() && !squad.order.can_arrive() {
        let message = "It should arrive in time, but its order leads nowhere. Change one of them.";
        found.push((Kind::ImpossibleOrder, message.to_owned()));
    }
    for (spot, point) in squad.spots().filter(|&(spot, _)| spot != Spot::Trigger) {
        if let Some(place) = unfit_place(document, point, volumes) {
            let what = if spot == Spot::Goal { "Its goal" } else { "This squad" };
            let message = format!("{what} is {place}. Move it into free air.");
            found.push((Kind::MisplacedActor, message));
        }
    }
    found
}

/// The bake passes over a seed that is not in or near free space.
fn check_seed(document: &Document, point: DVec3, volumes: &[OrientedBox]) -> Option<String> {
    let place = unfit_place(document, point, volumes)?;
    Some(format!(
        "This seed is {place}, so it may keep the wrong space, or be passed over. Move it into free air."
    ))
}

/// Where a point is, in words, if nothing can fly there.
fn unfit_place(document: &Document, point: DVec3, volumes: &[OrientedBox]) -> Option<String> {
    Some(if !volumes.is_empty() && !volumes.iter().any(|volume| volume.contains(point)) {
        "outside every volume".to_owned()
    } else if let Some(wall) = wall_near(document, point, 0.0) {
        format!("inside the object \"{wall}\"")
    } else {
        format!("in the no-fly zone \"{}\"", no_fly_zone_near(document, point, 0.0)?)
    })
}

fn no_fly_zone_near(document: &Document, point: DVec3, radius: f64) -> Option<&str> {
    let holds = |zone: &Zone| {
        let own = OrientedBox::of_zone(zone);
        OrientedBox { size: own.size + 2.0 * radius, ..own }.contains(point)
    };
    let mut zones = document.zones().iter().map(|(_, zone)| zone);
    zones.find(|zone| zone.effect == Effect::NoFly && holds(zone)).map(|zone| zone.name.as_str())
}

/// The name of an obstacle that holds `point` or comes within `radius` of it.
fn wall_near(document: &Document, point: DVec3, radius: f64) -> Option<&str> {
    let ball = Shape::Sphere { radius: radius.max(1e-6) };
    let ball = Collider::new(ball, Transform::from_position(point));
    let blocks = |&id: &ObjectId| {
        let (Some(object), Some(collider)) = (document.get(id), document.collider(id)) else {
            return false;
        };
        let solid = document.is_solid(id);
        object.navigation.is_baked()
            && document.missing(id).is_none()
            && (collider.is_solid_at(point, solid) || contact(collider, &ball).is_some())
    };
    let near = document.objects_in(&Aabb::new(point, point).grown(radius));
    let mut sweeps = document.sweeps();
    let swept = sweeps.find(|(_, it)| it.is_solid_at(point, true) || contact(it, &ball).is_some());
    document.name_of(near.into_iter().find(blocks).or(swept.map(|(id, _)| id))?)
}

#[cfg(test)]
mod tests {
    use glam::dvec3;

    use super::*;
    use crate::level::{Agent, MeshSpec, Object, Seed, ShapeSpec, Volume};

    fn found(problems: &mut Problems, document: &Document) -> Vec<(Kind, Option<ItemId>)> {
        problems.update(document);
        let mut fresh = Problems::default();
        fresh.update(document);
        assert_eq!(problems.list(), fresh.list());
        problems.list().iter().map(|problem| (problem.kind, problem.culprit)).collect()
    }

    #[test]
    fn each_problem_names_its_culprit_and_goes_when_mended() {
        let (mut document, mut problems) = (Document::default(), Problems::default());
        assert_eq!(found(&mut problems, &document), [(Kind::NoVolume, None)]);

        let volume = document.insert(Volume::new("main", DVec3::ZERO, DVec3::splat(10.0)));
        let wall = document.insert(Object::new("wall", ShapeSpec::Box { size: DVec3::ONE }));
        document.insert(Agent::new("drone", 0.4));
        let route =
            document.insert(Route::new("patrol", dvec3(0.8, 0.0, 0.0), dvec3(9.0, 0.0, 0.0)));
        let (in_wall, outside) = (Kind::RouteEndInWall, Kind::RouteEndOutside);
        let culprit = Some(route.into());
        assert_eq!(found(&mut problems, &document), [(in_wall, culprit), (outside, culprit)]);
        assert!(problems.list()[0].message.contains("radius to \"wall\""));

        document.update(wall, |wall| wall.position.x = 7.0);
        let stray = (Kind::OutsideVolumes, Some(wall.into()));
        assert_eq!(found(&mut problems, &document), [(outside, culprit), stray]);
        document.update(volume, |volume| volume.size.x = 20.0);
        assert_eq!(found(&mut problems, &document), []);
    }

    #[test]
    fn seeds_zones_and_waypoints_that_can_have_no_effect_are_named() {
        let (mut document, mut problems) = (Document::default(), Problems::default());
        document.insert(Volume::new("main", DVec3::ZERO, DVec3::splat(10.0)));
        document.insert(Object::new("wall", ShapeSpec::Box { size: DVec3::ONE }));
        let seed = document.insert(Seed::new("hall", DVec3::ZERO));
        let zone = document.insert(Zone::new("pit", DVec3::X * 9.0, DVec3::ONE, Effect::NoFly));
        let route = Route::new("patrol", DVec3::Y * 2.0, DVec3::Z * 2.0);
        let route = document.insert(Route { via: vec![DVec3::X * 3.0], ..route });
        let buried = (Kind::SeedWithoutEffect, Some(seed.into()));
        let stray = (Kind::OutsideVolumes, Some(zone.into()));
        assert_eq!(found(&mut problems, &document), [buried, stray]);

        document.update(seed, |seed| seed.position.y = 2.0);
        document.update(zone, |zone| zone.center.x = 3.0);
        assert_eq!(found(&mut problems, &document), [(Kind::RouteEndInZone, Some(route.into()))]);
        assert!(problems.list()[0].message.contains("waypoint 1"));
    }

    #[test]
    fn a_missing_mesh_is_relinked_and_then_found_to_be_open() {
        let folder = tempfile::tempdir().unwrap();
        let (gone, there) = (folder.path().join("gone.obj"), folder.path().join("there.obj"));
        std::fs::write(&there, "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n").unwrap();
        let (mut document, mut problems) = (Document::default(), Problems::default());
        document.insert(Volume::new("main", DVec3::ZERO, DVec3::splat(10.0)));
        let mut object = Object::new("keep", ShapeSpec::Mesh(MeshSpec::new(&gone)));
        object.navigation = Role::Solid;
        let culprit = Some(document.insert(object).into());
        assert_eq!(found(&mut problems, &document), [(Kind::MissingMesh, culprit)]);

        assert_eq!(crate::document::editing::relink(&mut document, &gone, &there), 1);
        assert_eq!(found(&mut problems, &document), [(Kind::OpenMeshMarkedSolid, culprit)]);
        document.undo();
        assert_eq!(found(&mut problems, &document), [(Kind::MissingMesh, culprit)]);
    }
}
