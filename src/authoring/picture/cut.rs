//! The line in which the section plane meets the level. Seen square on, as in a floor plan, a
//! one-sided wall has no width, and this line is all that shows it.

use glam::{DVec3, Vec3, Vec4};
use voxwing_runtime::geometry::Aabb;

use super::{Batch, Batches, Color, Drawing, Section};

/// The colour in which `object.frag` marks the cut too.
const COLOR: Color = Color::rgb(242, 107, 77);
const MOST_LINES: usize = 200_000;

/// The lines lie `inset` metres on the side that stays, so that the plane does not cut them too.
pub fn cut_outline(batches: &Batches, section: &Section, inset: f64) -> Drawing {
    let mut drawing = Drawing::default();
    let section =
        Section { position: section.position - inset * section.normal()[section.axis], ..*section };
    for batch in batches.iter() {
        let positions = &batch.surface.positions;
        let own = Aabb::from_points(positions.iter().map(|&it| Vec3::from(it).as_dvec3()));
        for instance in 0..batch.rows[0].len() {
            let place = |point: Vec3| placed(batch, instance, point);
            let gone = own.corners().map(|it| section.signed_distance(place(it.as_vec3())) > 0.0);
            if gone == [gone[0]; 8] || drawing.line_count() > MOST_LINES {
                continue;
            }
            for corners in positions.as_chunks::<3>().0 {
                if let Some([from, to]) = crossing(corners.map(|it| place(it.into())), &section) {
                    drawing.line(from, to, COLOR);
                }
            }
        }
    }
    drawing
}

fn placed(batch: &Batch, instance: usize, point: Vec3) -> DVec3 {
    let row = |row: usize| Vec4::from(batch.rows[row][instance]).dot(point.extend(1.0));
    batch.origin + Vec3::from([0, 1, 2].map(row)).as_dvec3()
}

/// A plane crosses two of a triangle's edges, or none.
fn crossing(corners: [DVec3; 3], section: &Section) -> Option<[DVec3; 2]> {
    let beyond = corners.map(|corner| section.signed_distance(corner));
    let mut ends = [(0, 1), (1, 2), (2, 0)]
        .into_iter()
        .filter(|&(a, b)| (beyond[a] > 0.0) != (beyond[b] > 0.0))
        .map(|(a, b)| corners[a].lerp(corners[b], beyond[a] / (beyond[a] - beyond[b])));
    Some([ends.next()?, ends.next()?])
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::document::Document;
    use crate::level::{Level, Object, ShapeSpec};
    use crate::picture::Scene;

    #[test]
    fn the_cut_goes_once_round_each_shape_that_the_plane_meets() {
        let pillar = |name: &str, height: f64| Object {
            position: DVec3::new(1e5, height, 0.0),
            rotation: DVec3::Y * 30.0,
            ..Object::new(name, ShapeSpec::Box { size: DVec3::new(1.0, 4.0, 3.0) })
        };
        let objects = vec![pillar("cut", 2.0), pillar("above", 9.0)];
        let mut scene = Scene::default();
        scene.update(&Document::from_level(Level { objects, ..Level::default() }));
        let section = Section { enabled: true, position: 1.0, ..Section::default() };
        let outline = cut_outline(&scene.batches(), &section, 0.01);
        let length: f64 = outline.lines().map(|([from, to], _)| from.distance(to)).sum();
        assert!((length - 8.0).abs() < 1e-3, "{length}");
        assert!(outline.lines().flat_map(|(ends, _)| ends).all(|end| !section.hides(end)));
    }
}
