//! Paths for craft and to a taste, each against a ball's path between the same points.

use std::sync::Arc;

use fastrand::Rng;
use glam::{DVec2, DVec3};
use voxwing_runtime::geometry::Shape;
use voxwing_runtime::{Limits, Navigation, Query, Searcher, Taste};

use crate::levels::{VoxelLevel, bake, obstacle};
use crate::timing::{Table, best};
use crate::world::{baker_of_sky, hills};

const QUERIES: usize = 200;
const TURN_RADIUS: f64 = 4.0;
const MAX_CLIMB: f64 = 30.0;

/// The median of each query's best seconds, and the length of each path that was found.
fn answers(
    navigation: &Navigation,
    ends: &[[DVec3; 2]],
    change: impl Fn(&mut Query),
) -> (f64, Vec<Option<f64>>) {
    let mut searcher = Searcher::default();
    let answer = |&[from, to]: &[DVec3; 2]| {
        let (mut query, mut length) = (Query::new(from, to), None);
        change(&mut query);
        let find = || length = searcher.find_path(navigation, &query).ok().map(|it| it.length());
        (best(3, find), length)
    };
    let (times, lengths) = ends.iter().take(QUERIES).map(answer).unzip();
    (median(times), lengths)
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values.get(values.len() / 2).copied().unwrap_or(f64::NAN)
}

pub fn turning(table: &mut Table) {
    let mut limits = Limits::default();
    (limits.turn_radius, limits.max_climb) = (TURN_RADIUS, MAX_CLIMB);
    for level in VoxelLevel::open_spaces() {
        let navigation = bake(&mut level.baker());
        let (ball_time, ball_lengths) = answers(&navigation, &level.queries, |_| {});
        for (is_fixed, headings) in [(false, "any headings"), (true, "fixed headings")] {
            let (time, lengths) = answers(&navigation, &level.queries, |query| {
                let toward_goal = (query.to - query.from).with_y(0.0).normalize_or(DVec3::X);
                let heading = is_fixed.then_some(toward_goal);
                (query.limits, query.from_heading, query.to_heading) =
                    (Some(limits), heading, heading);
            });
            let all = lengths.iter().zip(&ball_lengths).zip(&level.queries);
            let ratios = Vec::from_iter(all.filter_map(|((&ours, &ball), [from, to])| {
                let climbing = (to.y - from.y).abs() / MAX_CLIMB.to_radians().sin();
                Some(ours? / ball?.max(climbing))
            }));
            table.cost(&format!("A craft on {}, {headings}", level.name), [time, ball_time]);
            let (found, asked) = (ratios.len().to_string(), lengths.len().to_string());
            table.row([
                "Found, and their length",
                &found,
                &asked,
                &format!("{:.3}", median(ratios)),
            ]);
        }
    }
}

pub fn taste(table: &mut Table) {
    const SIDE: f64 = 1024.0;
    let mut random = Rng::with_seed(1);
    let ground = Arc::new(hills(&mut random, SIDE));
    let mut above = |_| {
        let place = (DVec2::new(random.f64(), random.f64()) - 0.5) * 0.96 * SIDE;
        DVec3::new(place.x, ground.height_at(place).expect("on it") + 20.0, place.y)
    };
    let ends = Vec::from_iter((0..QUERIES).map(|_| [(); 2].map(&mut above)));
    let mut baker = baker_of_sky(SIDE);
    baker.set_obstacle(0, obstacle(Shape::Heightfield(ground), DVec3::ZERO));
    tastes(table, "over hills", &bake(&mut baker), &ends);

    let level = VoxelLevel::warframe("A1").unwrap_or_else(VoxelLevel::rocks);
    tastes(table, &format!("on {}", level.name), &bake(&mut level.baker()), &level.queries);
}

fn tastes(table: &mut Table, place: &str, navigation: &Navigation, ends: &[[DVec3; 2]]) {
    let [mut height, mut clearance, mut climbing] = [Taste::default(); 3];
    (height.height, clearance.clearance, climbing.climb_cost) = (Some([10.0, 30.0]), 2.0, 1.0);
    let (plain, _) = answers(navigation, ends, |_| {});
    for (name, taste) in [("height", height), ("clearance", clearance), ("climbing cost", climbing)]
    {
        let (time, _) = answers(navigation, ends, |query| query.taste = Some(taste));
        table.cost(&format!("A path with a {name} {place}"), [time, plain]);
    }
}
