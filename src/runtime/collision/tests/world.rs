//! The world against testing every collider.

use std::collections::BTreeMap;

use fastrand::Rng;

use super::random::{self, placed};
use crate::collision::{World, contact};
use crate::geometry::Ray;

#[test]
fn contacts_and_rays_match_testing_everything() {
    let mut rng = Rng::with_seed(1);
    let first: Vec<_> =
        (0..80).map(|_| (rng.u32(..60), placed(&mut rng, random::convex, 6.0))).collect();
    let mut world: World = first.iter().cloned().collect();
    let mut all: BTreeMap<_, _> = first.into_iter().collect();
    for _ in 0..40 {
        let (changed, removed) = (rng.u32(..60), rng.u32(..60));
        let collider = placed(&mut rng, random::convex, 6.0);
        world.set(changed, collider.clone());
        all.insert(changed, collider);
        assert_eq!(world.remove(removed), all.remove(&removed));

        let expected: Vec<_> = (all.iter())
            .flat_map(|(&a, first)| {
                all.range(a + 1..).map(move |(&b, second)| (a, b, contact(first, second)))
            })
            .filter_map(|(a, b, found)| Some((a, b, found?)))
            .collect();
        assert_eq!(world.contacts(), expected);

        let ray = Ray::new(random::point(&mut rng, 5.0), random::point(&mut rng, 1.0));
        let nearest = (all.iter().filter(|(id, _)| *id % 4 != 0))
            .filter_map(|(_, collider)| collider.raycast(&ray, f64::INFINITY, |hit| !hit.back_face))
            .min_by(|a, b| a.distance.total_cmp(&b.distance));
        let found = world.raycast(&ray, |id, hit| id % 4 != 0 && !hit.back_face);
        assert_eq!(found.map(|(_, hit)| hit), nearest);
    }
}
