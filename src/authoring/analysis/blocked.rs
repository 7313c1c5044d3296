//! Why is this voxel blocked? The bake's question is asked again for one voxel, with the working
//! shown: the tree finds the objects near it, each mesh's tree its triangles, and SAT or a distance
//! decides.

use std::sync::Arc;

use glam::{DVec3, UVec3};
use voxwing_runtime::collision::inspect::InspectTree;
use voxwing_runtime::collision::{AabbTree, sat};
use voxwing_runtime::geometry::{Aabb, Collider, Transform, Triangle};
use voxwing_runtime::svo::{Grid, Octree};
use voxwing_runtime::{Navigation, Place};

use super::clearance::surface::{Faces, Surface, into_frame, out_of_frame};
use super::clearance::{Geometry, pairs};
use super::wording::{self, metres};
use crate::document::{Document, ObjectId};

/// Shapes this near, in metres, touch.
const TOUCH: f64 = 1e-9;

#[derive(Clone, Debug)]
pub struct VoxelReport {
    pub volume: String,
    pub voxel: UVec3,
    /// Carries the unit cube onto the voxel.
    pub cube: Transform,
    pub radius: f64,
    pub verdict: Verdict,
    /// The object responsible or, for a free voxel, the nearest one that was tested.
    pub suspect: Option<Suspect>,
    pub work: Work,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// A surface passes through it or touches it.
    Touched,
    /// A surface comes within the agent's radius.
    TooNear,
    /// It is wholly inside a solid.
    Inside,
    /// The nearest surface is a little beyond the radius, and the bake rounds toward blocked.
    Rounded,
    Free,
    /// No geometry blocks it, but a zone, the seeds or "inside only" rule it out.
    Forbidden,
}

#[derive(Clone, Debug)]
pub struct Suspect {
    pub id: ObjectId,
    pub name: String,
    /// With its index in the object's mesh. Round shapes have none.
    pub triangle: Option<(u32, Triangle)>,
    /// From the voxel; 0 if they touch, or it is inside.
    pub distance: f64,
    /// The nearest point of the voxel, and that of the surface.
    pub nearest: [DVec3; 2],
    /// For a triangle that touches: every axis that SAT tries, none of which separates.
    pub axes: Vec<Axis>,
}

#[derive(Clone, Copy, Debug)]
pub struct Axis {
    pub direction: DVec3,
    /// How far the triangle must move along it to come free of the voxel.
    pub overlap: f64,
}

/// What the search looked at.
#[derive(Clone, Debug, Default)]
pub struct Work {
    /// The nodes of the level's tree, each with whether it was near enough to be opened.
    pub nodes: Vec<(Aabb, bool)>,
    pub objects: usize,
    pub mesh_nodes: usize,
    pub triangles: usize,
}

/// Examines the voxel that holds a point. `None` outside every volume.
pub fn examine(
    document: &Document,
    navigation: &Navigation,
    agent: usize,
    point: DVec3,
) -> Option<VoxelReport> {
    let octree = owner(navigation, agent, point)?;
    let (grid, radius) = (octree.grid(), navigation.agents()[agent].radius);
    let voxel = grid.to_local(point).as_uvec3().min(grid.dimensions() - 1);
    let cube = Transform {
        position: grid.to_world(voxel.as_dvec3() + 0.5),
        rotation: grid.rotation(),
        scale: DVec3::splat(grid.voxel_size()),
    };
    let mut search =
        Search { document, cube, reach: radius + cube.scale.x, best: None, work: Work::default() };
    search.run();
    let Search { best: mut suspect, work, .. } = search;
    let distance = suspect.as_ref().map_or(f64::INFINITY, |it| it.distance);
    let verdict = match Geometry::of(document).solid_at(cube.position) {
        _ if !octree.is_blocked(voxel) => match navigation.locate(agent, point) {
            Place::Forbidden => Verdict::Forbidden,
            _ => Verdict::Free,
        },
        _ if distance <= TOUCH => Verdict::Touched,
        Some(id) => {
            suspect = Some(Suspect::new(document, id, None, [cube.position; 2]));
            Verdict::Inside
        }
        None if distance <= radius => Verdict::TooNear,
        None => Verdict::Rounded,
    };
    if let (Verdict::Touched, Some(suspect)) = (verdict, &mut suspect) {
        suspect.axes = suspect.triangle.map_or(Vec::new(), |(_, it)| sat_axes(&cube, &it));
    }
    Some(VoxelReport { volume: octree.name().into(), voxel, cube, radius, verdict, suspect, work })
}

/// Of the volumes that hold a point: the finest, and then the first.
fn owner(navigation: &Navigation, agent: usize, point: DVec3) -> Option<&Arc<Octree>> {
    let holds = |grid: &Grid| {
        Aabb::new(DVec3::ZERO, grid.extent()).grown(1e-2).contains_point(grid.to_local(point))
    };
    let holders = navigation.octrees().iter().filter(|it| it.agent() == agent && holds(it.grid()));
    holders.min_by(|a, b| a.grid().voxel_size().total_cmp(&b.grid().voxel_size()))
}

/// The voxel's three, the triangle's normal and the nine crosses of their edges, except where
/// parallel edges give no axis.
fn sat_axes(cube: &Transform, triangle: &Triangle) -> Vec<Axis> {
    let corners @ [a, b, c] = triangle.0.map(|corner| into_frame(cube, corner));
    let edges = [b - a, c - b, a - c].map(DVec3::normalize_or_zero);
    let crosses = edges.into_iter().flat_map(|edge| DVec3::AXES.map(|axis| axis.cross(edge)));
    let all = DVec3::AXES.into_iter().chain([Triangle(corners).normal()]).chain(crosses);
    let axes = all.filter(|axis| axis.length() > 1e-6).map(DVec3::normalize).map(|axis| {
        let shadow = DVec3::from_array(corners.map(|corner| corner.dot(axis)));
        let reach = axis.abs().dot(cube.scale) / 2.0;
        let overlap = (reach - shadow.min_element()).min(shadow.max_element() + reach);
        Axis { direction: cube.rotation * axis, overlap: overlap.max(0.0) }
    });
    axes.collect()
}

impl Suspect {
    /// The axis of least overlap.
    pub fn decisive(&self) -> Option<&Axis> {
        self.axes.iter().min_by(|a, b| a.overlap.total_cmp(&b.overlap))
    }

    fn new(
        document: &Document,
        id: ObjectId,
        triangle: Option<(u32, Triangle)>,
        nearest: [DVec3; 2],
    ) -> Self {
        let name = document.name_of(id).unwrap_or_default().to_owned();
        Self { id, name, triangle, distance: pairs::gap(nearest), nearest, axes: Vec::new() }
    }
}

struct Search<'a> {
    document: &'a Document,
    cube: Transform,
    /// Beyond this, nothing can block the voxel even by rounding.
    reach: f64,
    best: Option<Suspect>,
    work: Work,
}

impl Search<'_> {
    fn run(&mut self) {
        let (geometry, mut nodes) = (Geometry::of(self.document), Vec::new());
        let region = self.region_in(&Transform::IDENTITY);
        let mut near = leaves(self.document.world().tree(), |bounds| {
            nodes.push((bounds, bounds.overlaps(&region)));
            bounds.overlaps(&region)
        });
        self.work.nodes = nodes;
        for terrain in self.document.terrains_over(&region).map(ObjectId::index) {
            near.extend((!near.contains(&terrain)).then_some(terrain));
        }
        let sweeps = self.document.sweeps().filter(|(_, sweep)| sweep.bounds().overlaps(&region));
        let near = near.into_iter().filter_map(|index| geometry.object(index));
        for (id, collider) in near.chain(sweeps) {
            self.work.objects += 1;
            self.test(id, collider);
        }
    }

    /// The box, in a frame, round all that is within reach of the voxel.
    fn region_in(&self, frame: &Transform) -> Aabb {
        let corners = self.space().corners().map(|corner| out_of_frame(&self.cube, corner));
        Aabb::from_points(corners.map(|corner| into_frame(frame, corner))).grown(self.reach)
    }

    /// The voxel in its own frame.
    fn space(&self) -> Aabb {
        Aabb::from_center_size(DVec3::ZERO, self.cube.scale)
    }

    fn test(&mut self, id: ObjectId, collider: &Collider) {
        let (frame, cube, space) = (&collider.transform, self.cube, self.space());
        let to_voxel = |local| into_frame(&cube, out_of_frame(frame, local));
        match Surface::of(collider) {
            Surface::Round(round) => {
                let on_round =
                    |at| to_voxel(round.closest_point(into_frame(frame, out_of_frame(&cube, at))));
                let on_voxel = |at: DVec3| at.clamp(space.min, space.max);
                // A voxel that is all inside meets no surface.
                if space.corners().into_iter().any(|at| on_round(at).distance(at) > TOUCH) {
                    self.offer(id, None, pairs::convex_convex(DVec3::ZERO, on_voxel, on_round));
                }
            }
            Surface::Faces(faces) => self.test_faces(id, frame, &faces),
            Surface::Ground(ground) => {
                let (region, mut blocks) = (self.region_in(frame), 0);
                let is_near = |bounds: &Aabb| {
                    blocks += 1;
                    bounds.overlaps(&region)
                };
                ground.for_each_triangle(&region, is_near, |triangle| {
                    if triangle.bounds().overlaps(&region) {
                        self.test_triangle(id, frame, ground.number_of(&triangle), triangle);
                    }
                });
                self.work.mesh_nodes += blocks;
            }
            Surface::Instances(all) => {
                let region = self.region_in(frame);
                for index in leaves(all.compound.tree(), |it| all.scaled(&it).overlaps(&region)) {
                    self.test_faces(id, frame, &all.faces(index));
                }
            }
        }
    }

    fn test_faces(&mut self, id: ObjectId, frame: &Transform, faces: &Faces) {
        let region = self.region_in(frame);
        let near = leaves(faces.mesh.tree(), |bounds| {
            self.work.mesh_nodes += 1;
            faces.scaled(&bounds).overlaps(&region)
        });
        for index in near {
            self.test_triangle(id, frame, index, faces.triangle(index));
        }
    }

    fn test_triangle(&mut self, id: ObjectId, frame: &Transform, index: u32, triangle: Triangle) {
        let to_voxel = |local| into_frame(&self.cube, out_of_frame(frame, local));
        let (triangle, space) = (Triangle(triangle.0.map(to_voxel)), self.space());
        let pair = match sat::box_touches_triangle(DVec3::ZERO, space.max, &triangle) {
            true => [triangle.closest_point(DVec3::ZERO); 2],
            false => pairs::box_triangle(&space, &triangle),
        };
        self.work.triangles += 1;
        self.offer(id, Some((index, triangle)), pair);
    }

    /// All in the voxel's frame. Of surfaces that are as near, the one nearer its centre is kept.
    fn offer(&mut self, id: ObjectId, triangle: Option<(u32, Triangle)>, pair: [DVec3; 2]) {
        let to_world = |local| out_of_frame(&self.cube, local);
        let nearest = pair.map(to_world);
        let rank = |it: [DVec3; 2]| (pairs::gap(it).max(TOUCH), it[1].distance(self.cube.position));
        if self.best.as_ref().is_none_or(|best| rank(nearest) < rank(best.nearest)) {
            let triangle = triangle.map(|(index, it)| (index, Triangle(it.0.map(to_world))));
            self.best = Some(Suspect::new(self.document, id, triangle, nearest));
        }
    }
}

/// The ids of the leaves whose boxes, and whose ancestors' boxes, are all accepted.
fn leaves(tree: &AabbTree, mut accept: impl FnMut(Aabb) -> bool) -> Vec<u32> {
    let mut found = Vec::new();
    tree.traverse(|node| {
        let is_accepted = accept(node.bounds());
        found.extend(node.leaf().filter(|_| is_accepted).map(|(index, _)| index));
        is_accepted
    });
    found
}

impl Verdict {
    pub fn is_blocked(self) -> bool {
        !matches!(self, Self::Free | Self::Forbidden)
    }

    /// A name for scripts.
    pub fn code(self) -> &'static str {
        match self {
            Self::Touched => "touched",
            Self::TooNear => "too_near",
            Self::Inside => "inside",
            Self::Rounded => "rounded",
            Self::Free => "free",
            Self::Forbidden => "forbidden",
        }
    }
}

impl VoxelReport {
    pub fn headline(&self) -> String {
        match (self.verdict, &self.suspect) {
            (Verdict::Free, _) => "Free".into(),
            (Verdict::Forbidden, _) => "Clear of geometry, but forbidden".into(),
            (_, Some(suspect)) => format!("Blocked by {}", wording::names([&*suspect.name])),
            (_, None) => "Blocked".into(),
        }
    }

    /// The test that decides.
    pub fn reason(&self) -> String {
        let radius = metres(self.radius);
        let Some(suspect) = self.suspect.as_ref().filter(|_| self.verdict != Verdict::Forbidden)
        else {
            return match self.verdict {
                Verdict::Forbidden => {
                    "It is in a shut zone, or the seeds or \"inside only\" drop it.".into()
                }
                _ => {
                    format!("Nothing comes within the agent's radius of {radius} and a voxel more.")
                }
            };
        };
        let part =
            suspect.triangle.map_or("The surface".into(), |(index, _)| format!("Triangle {index}"));
        let distance = metres(suspect.distance);
        match (self.verdict, suspect.decisive()) {
            (Verdict::Touched, Some(least)) => format!(
                "{part} touches it. SAT finds no gap on any of {} axes; the least overlap is {} along {}.",
                suspect.axes.len(),
                metres(least.overlap),
                wording::point(least.direction),
            ),
            (Verdict::Touched, None) => format!("{part} touches it."),
            (Verdict::Inside, _) => "No surface touches it, but it is inside a solid.".into(),
            (Verdict::TooNear, _) => {
                format!("{part} is {distance} from it, within the agent's radius of {radius}.")
            }
            (Verdict::Rounded, _) => format!(
                "{part} is {distance} from it, just beyond the agent's radius of {radius}. \
                 Round edges and corners, a bake errs toward blocked by up to half a voxel."
            ),
            _ => format!(
                "{part} of {} is {distance} from it; the agent's radius is {radius}.",
                wording::names([&*suspect.name])
            ),
        }
    }
}

#[cfg(test)]
mod tests {
    use glam::dvec3;

    use super::*;
    use crate::analysis::testing::{baked, random_objects, random_point, two_rooms};
    use crate::level::Level;

    #[test]
    fn each_reason_is_told_with_its_object_and_its_figure() {
        let (document, navigation) = baked(two_rooms(0.4, &[(0.0, 2.0)]));
        let at = |x| examine(&document, &navigation, 0, dvec3(x, 3.1, -4.1)).unwrap();
        let verdicts = [0.1, 0.3, 0.6, 0.9].map(|x| at(x).verdict);
        assert_eq!(verdicts, [Verdict::Inside, Verdict::Touched, Verdict::TooNear, Verdict::Free]);
        let (touched, near) = (at(0.3).suspect.unwrap(), at(0.6).suspect.unwrap());
        assert_eq!((&*touched.name, &*near.name), ("wall 0", "wall 0"));
        assert!(touched.triangle.unwrap().1.0.iter().all(|corner| (corner.x - 0.3).abs() < 1e-9));
        let least = touched.decisive().unwrap();
        assert!((least.overlap - 0.05).abs() < 1e-9 && (near.distance - 0.2).abs() < 1e-9);
        assert!(at(0.6).work.nodes.iter().any(|(_, is_opened)| !is_opened));
        assert!(examine(&document, &navigation, 0, DVec3::splat(50.0)).is_none());
    }

    #[test]
    fn the_working_agrees_with_the_bake_in_random_levels() {
        let mut seen = Vec::new();
        for seed in 0..8 {
            let random = &mut fastrand::Rng::with_seed(seed);
            let mut level =
                Level { objects: random_objects(random, 24), ..two_rooms(0.1 * seed as f64, &[]) };
            (level.volumes[0].center, level.volumes[0].rotation) =
                (DVec3::ZERO, random_point(random, 90.0));
            let (document, navigation) = baked(level);
            for point in (0..400).map(|_| random_point(random, 5.0)) {
                let Some(report) = examine(&document, &navigation, 0, point) else { continue };
                let distance = report.suspect.as_ref().map_or(f64::INFINITY, |it| it.distance);
                let beyond = (distance - report.radius) / report.cube.scale.x;
                assert!(
                    if report.verdict.is_blocked() { beyond <= 0.5 } else { beyond > 0.0 },
                    "{report:?}"
                );
                seen.push(report.verdict);
            }
        }
        assert!(
            [Verdict::Touched, Verdict::Inside, Verdict::Rounded]
                .iter()
                .all(|it| seen.contains(it))
        );
    }
}
