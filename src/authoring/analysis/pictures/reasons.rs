//! The pictures of explanations: why there is no path, where a craft is trapped, and why a voxel is blocked.

use std::sync::Arc;

use glam::{DAffine3, DVec3, UVec3};
use voxwing_runtime::geometry::{Aabb, Shape};
use voxwing_runtime::svo::{Octree, VoxelBox};
use voxwing_runtime::{Navigation, Query, Searcher};

use crate::analysis::blocked::VoxelReport;
use crate::analysis::no_path::{Cause, Finding, NoPath, Rule, Unflyable};
use crate::analysis::traps::Traps;
use crate::document::{Document, ItemId};
use crate::picture::overlay::rectangle;
use crate::picture::palette::BLOCKED;
use crate::picture::{Color, Drawing, Style, unit_cube_onto};

pub type Picture = Vec<(Arc<Drawing>, Style)>;

/// The start's, then the goal's.
pub const ISLANDS: [Color; 2] = [Color::SKY, Color::PURPLE];
pub const CULPRIT: Color = Color::RED;
pub const FITS: Color = Color::YELLOW;
pub const AGENT: Color = Color::WHITE;
pub const BALL: Color = Color::SKY;
pub const DEAD_END: Color = Color::RED;
pub const CORNER: Color = Color::YELLOW;
pub const OPENED: Color = Color::SKY;
pub const PASSED_OVER: Color = Color::GREY;

/// The most cells of islands that are drawn, the nearest first.
const MOST_CELLS: usize = 20_000;

pub fn of_finding(
    document: &Document,
    navigation: &Navigation,
    no_path: &NoPath,
    finding: &Finding,
) -> Picture {
    let (mut outlines, mut marks, mut ball) = <(Drawing, Drawing, Drawing)>::default();
    for culprit in &finding.culprits {
        outline(&mut outlines, document, culprit.id);
    }
    let Finding { place, heading, .. } = *finding;
    if let Cause::Gap(gap) = &finding.cause {
        let sphere = Shape::Sphere { radius: gap.radius };
        for triangle in sphere.surface().triangles() {
            ball.shaded_triangle(triangle.0.map(|corner| place + corner), FITS.alpha(0.45));
        }
        marks.circle(place, heading, gap.radius, FITS);
        gap.contacts.iter().for_each(|&contact| marks.line(place, contact, FITS));
    } else if let Cause::Unflyable(unflyable) = &finding.cause {
        draw_limits(&mut marks, unflyable, place);
        outlines.polyline(&unflyable.flight, FITS);
    } else {
        marks.cross(place, place.distance(finding.eye) / 40.0, FITS);
    }
    marks.circle(place, heading, no_path.radius, AGENT);
    vec![
        (Arc::new(islands(navigation, no_path, finding)), Style::X_RAY),
        (Arc::new(ball), Style::DEPTH_TESTED.one_sided()),
        (Arc::new(outlines), Style::X_RAY.width(2.0)),
        (Arc::new(marks), Style::ON_TOP.width(2.0)),
    ]
}

/// The ball's way, and on it the craft's turning circle or steepest climb, beside those that pass.
fn draw_limits(drawing: &mut Drawing, unflyable: &Unflyable, place: DVec3) {
    let Unflyable { rule, limits, passing, stretch, .. } = unflyable;
    drawing.polyline(stretch, BALL);
    let (Some(&first), Some(&last)) = (stretch.first(), stretch.last()) else { return };
    let (into, out) = ((place - first).normalize_or(DVec3::X), last - place);
    for (limits, color) in [(limits, AGENT), (passing, FITS)] {
        if *rule == Rule::Climb {
            let (chord, (sine, cosine)) = (last - first, limits.max_climb.to_radians().sin_cos());
            let ahead = chord.with_y(0.0).normalize_or(DVec3::X);
            let slope = ahead * cosine + DVec3::Y * sine.copysign(chord.y);
            drawing.arrow(first, first + slope * chord.length(), color);
        } else {
            // The circle grazes the corner, and lies inside the bend.
            let inward =
                (out.normalize_or_zero() - into).normalize_or(into.any_orthonormal_vector());
            let normal = into.cross(inward).normalize_or(DVec3::Y);
            drawing.circle(place + inward * limits.turn_radius, normal, limits.turn_radius, color);
        }
    }
}

/// The dead ends that a craft cannot leave, and more faintly the corners.
pub fn of_traps(traps: &Traps) -> Picture {
    let (mut faces, mut window) = <(Drawing, Drawing)>::default();
    let skins = traps.pockets.iter().flat_map(|pocket| {
        let color = if pocket.is_dead_end { DEAD_END.alpha(0.45) } else { CORNER.alpha(0.22) };
        traps.skin(pocket).map(move |corners| (corners, color))
    });
    skins.take(MOST_CELLS).for_each(|(corners, color)| faces.quad(corners, color));
    traps.window.inspect(|bounds| window.dashed_box(&unit_cube_onto(bounds), PASSED_OVER));
    vec![(Arc::new(faces), Style::X_RAY.one_sided()), (Arc::new(window), Style::X_RAY)]
}

/// A mesh may be the whole level, and a box round that would point at nothing.
fn outline(drawing: &mut Drawing, document: &Document, id: ItemId) {
    let cube = match id {
        ItemId::Object(id) => (document.collider(id))
            .filter(|collider| collider.shape.is_convex())
            .map(|it| it.transform.affine() * unit_cube_onto(&it.shape.local_bounds())),
        ItemId::Zone(id) => document.get(id).map(|zone| zone.transform().affine()),
        ItemId::Volume(id) => document.get(id).map(|volume| volume.transform().affine()),
        _ => None,
    };
    cube.inspect(|cube| drawing.oriented_box(cube, CULPRIT));
}

/// Each island is cut where it comes nearest to the place, since it may not reach the place's height.
fn islands(navigation: &Navigation, no_path: &NoPath, finding: &Finding) -> Drawing {
    // The cut runs along the way: level, unless the way is a shaft.
    let is_shaft = finding.heading.y.abs() > 0.7;
    let normal = if is_shaft { (finding.eye - finding.place).with_y(0.0) } else { DVec3::Y };
    let (mut drawing, mut searcher) = (Drawing::default(), Searcher::default());
    for (side, color) in ISLANDS.into_iter().enumerate() {
        let mut query = Query::new(no_path.ends[side], finding.place);
        (query.agent, query.partial) = (no_path.agent, true);
        let nearest = searcher.find_path(navigation, &query).ok().and_then(|it| it.points().last());
        let (Some(&nearest), Some(island)) = (nearest, no_path.islands[side]) else { continue };
        let octrees = navigation.octrees().iter().filter(|it| it.agent() == no_path.agent);
        let mut quads: Vec<_> =
            octrees.flat_map(|it| cut(navigation, it, island, nearest, normal)).collect();
        quads.sort_by_cached_key(|corners| corners[0].distance(finding.place).to_bits());
        quads.into_iter().take(MOST_CELLS).for_each(|it| drawing.quad(it, color.alpha(0.5)));
    }
    drawing
}

/// An island's cells on the plane of voxels through `point` that best faces `normal`.
fn cut(
    navigation: &Navigation,
    octree: &Octree,
    island: u32,
    point: DVec3,
    normal: DVec3,
) -> Vec<[DVec3; 4]> {
    let grid = octree.grid();
    let axis = (grid.rotation().conjugate() * normal).abs().max_position();
    let level = grid.to_local(point)[axis];
    if !(-1.0..=grid.extent()[axis] + 1.0).contains(&level) {
        return Vec::new();
    }
    let mut slab = VoxelBox { min: UVec3::ZERO, max: grid.dimensions() };
    slab.min[axis] = (level as u32).min(slab.max[axis] - 1);
    slab.max[axis] = slab.min[axis] + 1;
    let cells = navigation.cells(octree, &slab).into_iter().filter(|it| it.island == Some(island));
    let quads = cells.map(|cell| {
        let mut flat =
            Aabb::new(cell.voxels.min.as_dvec3(), cell.voxels.max.as_dvec3().min(grid.extent()));
        (flat.min[axis], flat.max[axis]) = (level, level);
        rectangle(&flat, axis).map(|corner| grid.to_world(corner))
    });
    quads.collect()
}

pub fn of_voxel(document: &Document, report: &VoxelReport) -> Picture {
    let (mut marks, mut outlines, mut face) = <(Drawing, Drawing, Drawing)>::default();
    let (cube, color): (DAffine3, _) = (report.cube.affine(), voxel_color(report));
    marks.filled_box(&cube, color.alpha(0.4));
    marks.oriented_box(&cube, color);
    if let Some(suspect) = &report.suspect {
        marks.line(suspect.nearest[0], suspect.nearest[1], AGENT);
        match suspect.triangle {
            Some((_, triangle)) => {
                let [a, b, c] = triangle.0;
                face.triangle(triangle.0, FITS.alpha(0.2));
                face.polyline(&[a, b, c, a], FITS);
            }
            None => outline(&mut outlines, document, suspect.id.into()),
        }
    }
    let styles = [Style::ON_TOP.width(1.5), Style::X_RAY.width(2.0), Style::ON_TOP.width(2.0)];
    [face, outlines, marks].map(Arc::new).into_iter().zip(styles).collect()
}

/// The nodes of the level's tree that the search for a voxel looked at.
pub fn of_visits(report: &VoxelReport) -> Picture {
    let mut drawing = Drawing::default();
    for &(bounds, is_opened) in &report.work.nodes {
        drawing.aabb(&bounds, if is_opened { OPENED } else { PASSED_OVER.alpha(0.7) });
    }
    vec![(Arc::new(drawing), Style::X_RAY)]
}

pub fn voxel_color(report: &VoxelReport) -> Color {
    if report.verdict.is_blocked() { BLOCKED } else { Color::GREEN }
}
