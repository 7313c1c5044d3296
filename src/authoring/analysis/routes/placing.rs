//! Finds free air for a route's end, on the same side of every wall as the point it began from.

use glam::DVec3;
use voxwing_runtime::collision::contact;
use voxwing_runtime::geometry::{Aabb, Collider, Ray, Shape, Transform};
use voxwing_runtime::svo::Grid;
use voxwing_runtime::{Navigation, Place};

use super::agent_index;
use super::ends::to_millimetres;
use crate::document::{Document, ObjectId};
use crate::level::{Role, Route};

/// A voxel is sure to be free when its centre is one voxel beyond the agent's radius, and a point
/// is within 0.87 voxels of its own voxel's centre.
const SURE_VOXELS: f64 = 1.9;
/// Metres beyond its radius at which an agent is put, where there is room, so that it looks to fly.
const HEADROOM: f64 = 0.6;
/// The distances that are tried, in multiples of the clearance.
const REACHES: [f64; 9] = [1.02, 1.5, 0.75, 2.0, 0.5, 3.0, 4.5, 7.0, 10.0];

pub struct Placer<'a> {
    document: &'a Document,
    /// A bake that matches the document, and the agent's index in it.
    baked: Option<(&'a Navigation, usize)>,
    radius: f64,
    grids: Vec<Grid>,
}

impl<'a> Placer<'a> {
    /// Give a `navigation` only if it is up to date. Without one, the objects themselves are asked.
    pub fn new(document: &'a Document, navigation: Option<&'a Navigation>, route: &Route) -> Self {
        let baked = navigation.and_then(|navigation| {
            Some((navigation, agent_index(navigation, route.agent.as_deref()).ok()?))
        });
        let grids = match baked {
            Some((navigation, _)) => {
                navigation.octrees().iter().map(|octree| *octree.grid()).collect()
            }
            None => document
                .volumes()
                .iter()
                .filter_map(|(_, volume)| Grid::new(&volume.to_runtime()).ok())
                .collect(),
        };
        Self {
            document,
            baked,
            radius: document.agent_of(route).map_or(0.0, |agent| agent.radius),
            grids,
        }
    }

    /// Whether the agent may be at a point. Without a bake, only the radius counts, not the voxels.
    pub fn place_of(&self, point: DVec3) -> Place {
        match self.baked {
            Some((navigation, agent)) => navigation.locate(agent, point),
            None if !self.grids.iter().any(|grid| holds(grid, point)) => Place::Outside,
            None if self.is_clear(point, self.radius) => Place::Free,
            None => Place::Blocked,
        }
    }

    /// A point a little off a surface, on the side toward which `normal` points.
    pub fn off_surface(&self, point: DVec3, normal: DVec3) -> DVec3 {
        let reach = self.clearance(point).max(self.radius + HEADROOM);
        self.search(point + normal * 1e-4, normal, reach)
            .unwrap_or(to_millimetres(point + normal * reach))
    }

    /// The point itself if it is free, or else a free one nearby, upward for preference.
    pub fn freed(&self, point: DVec3) -> Option<DVec3> {
        let point = to_millimetres(point);
        if self.is_surely_free(point) {
            return Some(point);
        }
        self.search(point + DVec3::Y * 1e-4, DVec3::Y, self.clearance(point))
    }

    /// The route with each of its blocked points moved to free air. `None` if none could be moved.
    pub fn freed_route(&self, route: &Route) -> Option<Route> {
        let mut freed = route.clone();
        for point in [&mut freed.from, &mut freed.to].into_iter().chain(&mut freed.via) {
            if self.place_of(*point) != Place::Free {
                *point = self.freed(*point).unwrap_or(*point);
            }
        }
        (freed != *route).then_some(freed)
    }

    fn search(&self, start: DVec3, preferred: DVec3, unit: f64) -> Option<DVec3> {
        let (side, other) = preferred.any_orthonormal_pair();
        // The 26 directions to a cube's faces, edges and corners, the preferred one first.
        let steps = (0..27)
            .map(|index| [index / 9, index / 3 % 3, index % 3].map(|digit| f64::from(1 - digit)));
        let mut directions: Vec<_> = steps
            .filter_map(|[a, b, c]| (preferred * a + side * b + other * c).try_normalize())
            .collect();
        directions.sort_by(|a, b| b.dot(preferred).total_cmp(&a.dot(preferred)));
        // A bake read from a file has no walls to stop at, so never search behind the surface.
        if self.document.objects().is_empty() {
            directions.retain(|direction| direction.dot(preferred) > 0.1);
        }
        let room: Vec<_> =
            directions.iter().map(|&direction| self.room(start, direction)).collect();
        REACHES.into_iter().find_map(|reach| {
            let open = directions.iter().zip(&room).filter(|(_, room)| **room > reach * unit);
            open.map(|(direction, _)| to_millimetres(start + direction * reach * unit))
                .find(|&point| self.is_surely_free(point))
        })
    }

    /// How far one can go before meeting a wall. Leaving a solid does not count as meeting one.
    fn room(&self, start: DVec3, direction: DVec3) -> f64 {
        let hit = self.document.world().raycast(&Ray::new(start, direction), |index, hit| {
            let id = ObjectId::from_index(index);
            blocks(self.document, id) && !(hit.back_face && self.is_solid(id))
        });
        hit.map_or(f64::INFINITY, |(_, hit)| hit.distance)
    }

    fn is_surely_free(&self, point: DVec3) -> bool {
        match self.baked {
            Some((navigation, agent)) => navigation.locate(agent, point) == Place::Free,
            None => {
                // A route may be made before the first volume is.
                (self.grids.is_empty() || self.grids.iter().any(|grid| holds(grid, point)))
                    && self.is_clear(point, self.clearance(point))
            }
        }
    }

    /// The distance from all geometry at which a point is free in any bake of the volume there.
    fn clearance(&self, point: DVec3) -> f64 {
        let here = self
            .grids
            .iter()
            .filter(|grid| holds(grid, point))
            .map(Grid::voxel_size)
            .reduce(f64::min);
        let voxel_size = here.or(self.grids.first().map(Grid::voxel_size)).unwrap_or(0.25);
        self.radius + SURE_VOXELS * voxel_size
    }

    fn is_clear(&self, point: DVec3, radius: f64) -> bool {
        let ball = Collider::new(
            Shape::Sphere { radius: radius.max(1e-6) },
            Transform::from_position(point),
        );
        let near = self.document.objects_in(&Aabb::new(point, point).grown(radius));
        !near.into_iter().filter(|&id| blocks(self.document, id)).any(|id| {
            let touches = |it: &Collider| {
                contact(&ball, it).is_some() || (self.is_solid(id) && it.contains(point))
            };
            self.document.collider(id).is_some_and(touches)
        })
    }

    fn is_solid(&self, id: ObjectId) -> bool {
        self.document
            .get(id)
            .is_some_and(|object| object.mesh().is_none() || object.navigation == Role::Solid)
    }
}

fn blocks(document: &Document, id: ObjectId) -> bool {
    document.get(id).is_some_and(|object| object.navigation.is_baked())
}

fn holds(grid: &Grid, point: DVec3) -> bool {
    Aabb::new(DVec3::ZERO, grid.extent()).contains_point(grid.to_local(point))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::level::{Agent, Level, Object, ShapeSpec, Volume};
    use crate::picture::overlay::testing::bake;

    /// A floor a centimetre thick with its top at 0, free air above and below, and a wall at x = 2.
    fn corner() -> (Document, Route) {
        let slab = |name: &str, size, position| Object {
            position,
            ..Object::new(name, ShapeSpec::Box { size })
        };
        let level = Level {
            agents: vec![Agent::new("drone", 0.4)],
            volumes: vec![Volume::new("main", DVec3::ZERO, DVec3::splat(16.0))],
            objects: vec![
                slab("floor", DVec3::new(20.0, 0.01, 20.0), DVec3::Y * -0.005),
                slab("wall", DVec3::new(0.01, 20.0, 20.0), DVec3::X * 2.005),
            ],
            ..Level::default()
        };
        (Document::from_level(level), Route::new("route", DVec3::ZERO, DVec3::ZERO))
    }

    #[test]
    fn an_end_lands_in_free_air_above_the_floor_and_before_the_wall_baked_or_not() {
        let (document, route) = corner();
        let navigation = bake(&document);
        let mut random = fastrand::Rng::with_seed(3);
        for known in [None, Some(&navigation)] {
            let placer = Placer::new(&document, known, &route);
            for _ in 0..100 {
                let on_floor =
                    DVec3::new(1.99 - random.f64() * 2.0, 0.0, random.f64() * 15.9 - 7.95);
                let grazing = on_floor.with_y(0.01);
                assert_eq!(placer.place_of(grazing), Place::Blocked);
                for end in [placer.off_surface(on_floor, DVec3::Y), placer.freed(grazing).unwrap()]
                {
                    assert_eq!(navigation.locate(0, end), Place::Free);
                    assert!(
                        end.y > 0.0 && end.x < 2.0 && end.distance(on_floor) < 1.6,
                        "{end} from {on_floor}"
                    );
                }
            }
            assert_eq!(placer.place_of(DVec3::Y * 9.0), Place::Outside);
        }
    }
}
