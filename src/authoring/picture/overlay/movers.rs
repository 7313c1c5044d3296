//! Where moving objects go: their tracks, the axes that they turn about, and all that they sweep.

use std::collections::BTreeSet;

use glam::DVec3;
use voxwing_runtime::crowd::Mover;
use voxwing_runtime::geometry::{Aabb, Collider};

use crate::document::{Document, ObjectId, OrientedBox};
use crate::level::Role;
use crate::picture::{Color, Drawing, Figure, Mark, Style, palette};

pub const MOVER_COLOR: Color = Color::rgb(64, 214, 208);

/// A point of a motion that can be dragged.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Knob {
    Pivot,
    /// One of the track's points, by its index.
    Point(usize),
}

/// The objects whose motions the selected ones take.
pub fn selected_drivers(document: &Document) -> BTreeSet<ObjectId> {
    let selected = document.moving().filter(|&id| document.selection().contains(id));
    selected.filter_map(|id| document.driver_of(id)).collect()
}

/// A track is drawn from the middle of its object, which need not be its `position`.
fn track_start(document: &Document, id: ObjectId) -> DVec3 {
    OrientedBox::of(document, id).map_or(DVec3::ZERO, |it| it.center)
}

/// An object's knobs, each with its place. The gizmo stands at a pivot that has not been moved.
pub fn knobs(document: &Document, id: ObjectId) -> Vec<(Knob, DVec3)> {
    let Some(object) = document.get(id).filter(|it| !it.locked) else { return Vec::new() };
    let (start, points) =
        (track_start(document, id), object.track.iter().flat_map(|it| &it.points));
    let points = points.enumerate().map(|(index, point)| (Knob::Point(index), start + *point));
    let has_pivot = object.spin != DVec3::ZERO && object.pivot != DVec3::ZERO;
    points.chain(has_pivot.then_some((Knob::Pivot, object.position + object.pivot))).collect()
}

pub fn move_knob(document: &mut Document, id: ObjectId, knob: Knob, to: DVec3) {
    let (start, tidy) = (track_start(document, id), crate::document::editing::tidy);
    document.edit("Set motion", |document| {
        document.update(id, |object| match (knob, &mut object.track) {
            (Knob::Pivot, _) => object.pivot = (to - object.position).map(tidy),
            (Knob::Point(index), Some(track)) if index < track.points.len() => {
                track.points[index] = (to - start).map(tidy);
            }
            _ => {}
        })
    });
}

/// Every track and spin; and the sweeps of what is selected or baked.
pub fn figure(document: &Document) -> Figure {
    let (mut figure, selected) = (Figure::new("Movers"), selected_drivers(document));
    let [mut lines, mut chosen, mut sweeps] = [(); 3].map(|()| Drawing::default());
    for id in document.moving().filter(|&id| document.is_visible(id)) {
        let Some(driver) = document.driver_of(id) else { continue };
        let is_selected = selected.contains(&driver);
        if driver == id {
            draw_motion(if is_selected { &mut chosen } else { &mut lines }, document, id);
        }
        if let Some(sweep) = document.sweep_of(id) {
            draw_sweep(&mut sweeps, sweep, palette::BLOCKED);
            figure.key(Mark::Fill(palette::BLOCKED), "Swept, and blocked in the bake");
        }
    }
    for driver in selected {
        let is_timed = |&id: &ObjectId| {
            document.driver_of(id) == Some(driver)
                && document.get(id).is_some_and(|it| it.navigation == Role::Moving)
        };
        let movers = document.moving().filter(is_timed).flat_map(|id| document.movers_of(id));
        if let Some(sweep) = Mover::sweep_of_all(&Vec::from_iter(movers.cloned())) {
            draw_sweep(&mut sweeps, &sweep, MOVER_COLOR);
            figure.key(Mark::Fill(MOVER_COLOR), "Swept: fliers cross it, and never stop in it");
        }
    }
    figure.draw(sweeps, Style::DEPTH_TESTED.one_sided());
    figure.draw(lines, Style::DEPTH_TESTED.width(1.5));
    figure.draw(chosen, Style::X_RAY.width(2.5));
    figure
}

fn draw_motion(drawing: &mut Drawing, document: &Document, id: ObjectId) {
    let Some(object) = document.get(id) else { return };
    if let Some(track) = &object.track {
        let start = track_start(document, id);
        let stops = track.stops().chain(track.looped.then_some(DVec3::ZERO));
        for &[from, to] in Vec::from_iter(stops.map(|stop| start + stop)).array_windows() {
            let head = (to - from).normalize_or_zero() * (from.distance(to) / 16.0).min(0.5);
            drawing.line(from, to, MOVER_COLOR);
            drawing.cone(from.midpoint(to) - head, from.midpoint(to) + head, MOVER_COLOR);
        }
    }
    let Some(axis) = object.spin.try_normalize() else { return };
    // A ring through the furthest corner of all that turns with it, with heads that show which way.
    let pivot = object.position + object.pivot;
    let members = document.moving().filter(|&it| document.driver_of(it) == Some(id));
    let cube = Aabb::from_center_size(DVec3::ZERO, DVec3::ONE).corners();
    let boxes = members.flat_map(|it| document.movers_of(it)).map(|it| it.box_at_rest().affine());
    let arms = boxes.flat_map(|placed| cube.map(|corner| placed.transform_point3(corner) - pivot));
    let radius = arms.map(|arm| arm.reject_from_normalized(axis).length()).fold(0.0, f64::max);
    let hub = pivot + axis * (track_start(document, id) - pivot).dot(axis);
    drawing.circle(hub, axis, radius, MOVER_COLOR);
    drawing.dashed_line(hub - axis * radius / 2.0, hub + axis * radius / 2.0, 7, MOVER_COLOR);
    let (first, second) = axis.any_orthonormal_pair();
    for outward in [first, second, -first, -second] {
        let (rim, head) = (hub + outward * radius, axis.cross(outward) * radius / 16.0);
        drawing.cone(rim - head, rim + head, MOVER_COLOR);
    }
}

fn draw_sweep(drawing: &mut Drawing, sweep: &Collider, color: Color) {
    for (mesh, place) in sweep.shape.meshes() {
        let place = sweep.transform.affine() * place;
        for triangle in mesh.triangles().map(|triangle| triangle.transformed(&place)) {
            // Where two pieces meet, the faces between them are not the sweep's skin.
            let middle = triangle.0.iter().sum::<DVec3>() / 3.0;
            if !sweep.is_solid_at(middle + triangle.normal().normalize_or_zero() * 1e-3, true) {
                drawing.shaded_triangle(triangle.0, color.alpha(0.22));
            }
        }
    }
}
