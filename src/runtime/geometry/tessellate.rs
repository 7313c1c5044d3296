//! Triangles that stand for the primitive shapes when they are drawn.

use std::f64::consts::{FRAC_PI_2, TAU};

use glam::DVec3;

use super::{Aabb, TriangleMesh};

const MERIDIANS: u32 = 32;
const RINGS_PER_CAP: u32 = 8;

pub(super) fn cuboid(bounds: &Aabb) -> TriangleMesh {
    let sides =
        [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];
    let indices = sides.into_iter().flat_map(|[a, b, c, d]| [[a, b, c], [a, c, d]]).collect();
    TriangleMesh::from_valid(bounds.corners().to_vec(), indices)
}

/// A capsule along Y, whose caps are centred `half_length` above and below the origin.
pub(super) fn capsule(radius: f64, half_length: f64) -> TriangleMesh {
    let cap_ring = |step: u32| {
        let (sine, cosine) = libm::sincos(FRAC_PI_2 * f64::from(step) / f64::from(RINGS_PER_CAP));
        (radius * cosine, half_length + radius * sine)
    };
    let lower = (0..RINGS_PER_CAP).rev().map(cap_ring).map(|(width, y)| (width, -y));
    // On a sphere the two caps share their equator.
    let upper = (u32::from(half_length == 0.0)..RINGS_PER_CAP).map(cap_ring);
    let mut vertices: Vec<DVec3> = (lower.chain(upper))
        .flat_map(|(width, y)| {
            (0..MERIDIANS).map(move |meridian| {
                let (sine, cosine) = libm::sincos(TAU * f64::from(meridian) / f64::from(MERIDIANS));
                DVec3::new(width * sine, y, width * cosine)
            })
        })
        .collect();
    let bottom = vertices.len() as u32;
    let (top, last_ring) = (bottom + 1, bottom - MERIDIANS);
    vertices.extend([DVec3::NEG_Y, DVec3::Y].map(|pole| pole * (half_length + radius)));

    let mut indices = Vec::new();
    for left in 0..MERIDIANS {
        let right = (left + 1) % MERIDIANS;
        indices.push([bottom, right, left]);
        for ring in (0..last_ring).step_by(MERIDIANS as usize) {
            let above = ring + MERIDIANS;
            indices.push([ring + left, ring + right, above + right]);
            indices.push([ring + left, above + right, above + left]);
        }
        indices.push([top, last_ring + left, last_ring + right]);
    }
    TriangleMesh::from_valid(vertices, indices)
}
