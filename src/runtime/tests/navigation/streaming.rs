//! Files read a tile at a time, and files that are joined.

use std::sync::mpsc::{Receiver, channel};
use std::sync::{Arc, Mutex};

use fastrand::Rng;
use glam::{DVec2, DVec3, UVec3};
use voxwing_runtime::geometry::{Heightfield, Shape, Transform};
use voxwing_runtime::{
    Agent, BakeError, Baker, Effect, JoinError, Navigation, PathError, Place, Progress, Query,
    Request, Resolution, Searcher, TileError, Volume,
};

use crate::reference::voxels;
use crate::scene::{Scene, length, path, vector};
use crate::zones::zone;

fn head(file: &[u8]) -> &[u8] {
    let length = Navigation::head_length(&file[..Navigation::PREFIX_LENGTH]).unwrap();
    &file[..length.unwrap() as usize]
}

pub fn supply(request: Request, file: &[u8]) {
    let range = request.range();
    match file.get(range.start as usize..range.end as usize) {
        Some(bytes) => request.supply(bytes),
        None => request.fail("past the end"),
    }
}

/// Tiles are read at once. Also returns the offset of each that was.
pub fn stream_at_once(file: &[u8], budget: usize) -> (Navigation, Arc<Mutex<Vec<u64>>>) {
    let (bytes, asked) = (file.to_vec(), Arc::new(Mutex::new(Vec::new())));
    let log = asked.clone();
    let read = move |request: Request| {
        log.lock().unwrap().push(request.range().start);
        supply(request, &bytes);
    };
    (Navigation::stream(head(file), budget, read).unwrap(), asked)
}

/// Requests wait until the test answers them.
pub fn stream_slowly(file: &[u8], budget: usize) -> (Navigation, Receiver<Request>) {
    let (sender, requests) = channel();
    let read = move |request| drop(sender.send(request));
    (Navigation::stream(head(file), budget, read).unwrap(), requests)
}

/// Hills over 14 by 4 tiles.
pub fn hills() -> Scene {
    let height = |at: UVec3| 30.0 + 22.0 * (at.x as f32 / 9.0).sin() * (at.z as f32 / 7.0).cos();
    let heights = voxels(UVec3::ZERO, UVec3::new(226, 1, 65)).map(height).collect();
    let field = Heightfield::new(226, heights, DVec2::new(900.0, 256.0)).unwrap();
    let mut scene = Scene::new([896.0, 128.0, 256.0], 0)
        .with(Shape::Heightfield(Arc::new(field)), Transform::IDENTITY);
    (scene.volume.center, scene.volume.resolution) = (DVec3::Y * 64.0, Resolution::VoxelSize(1.0));
    scene
}

pub fn above(navigation: &Navigation, x: f64, z: f64) -> DVec3 {
    navigation.raycast(0, DVec3::new(x, 120.0, z), DVec3::new(x, 0.0, z)).unwrap() + DVec3::Y * 2.0
}

/// Noise, hills, and shapes in two volumes with zones, seeds and at times a void.
fn level(round: u32, random: &mut Rng) -> Navigation {
    let size = UVec3::new(700, 3, 130);
    let scene = match round % 6 {
        0 | 3 => Scene::of_voxels(
            size,
            voxels(UVec3::ZERO, size).filter(|_| random.f64() < 0.45).collect(),
        ),
        1 => hills(),
        _ => Scene::random(random, 5),
    };
    let mut baker = scene.baker();
    if round % 6 > 1 {
        let annex = Volume { name: "annex".into(), ..Scene::random(random, 4).volume };
        baker.set_volumes(vec![scene.volume, annex]);
        let effects = [Effect::NoFly, Effect::Cost(3.0), Effect::Cost(0.5)];
        baker.set_zones(
            effects
                .map(|it| zone("z", vector(random, -5.0, 5.0), vector(random, 1.0, 5.0), it))
                .into(),
        );
        baker.set_seeds(Vec::from_iter(round.is_multiple_of(4).then(|| vector(random, -3.0, 3.0))));
        baker.set_inside_only(round % 12 == 5);
    }
    baker.bake(&Progress::default()).unwrap()
}

#[test]
fn under_any_budget_and_order_of_arrival_a_stream_answers_as_the_whole_file_does() {
    let (mut random, mut searcher) = (Rng::with_seed(1), Searcher::default());
    let (mut waits, mut bent, mut refused) = (0, 0, 0);
    for round in 0..12 {
        let whole = level(round, &mut random);
        let (file, grid) = (whole.to_bytes(), *whole.octrees()[0].grid());
        let budget = [0, 0, 2_000_000, usize::MAX][round as usize % 4];
        let ((streamed, requests), mut pending) = (stream_slowly(&file, budget), Vec::new());
        let index_bytes = streamed.memory_bytes();
        for _ in 0..30 {
            let [from, to] =
                [(); 2].map(|()| grid.to_world(vector(&mut random, 0.0, 1.0) * grid.extent()));
            let mut query = Query::new(from, to);
            (query.smooth, query.partial) = (random.bool(), random.u32(..4) == 0);
            (query.snap, query.budget) = (f64::from(random.u32(..2)) * 2.0, Some(u32::MAX));
            let points = |path: voxwing_runtime::Path| path.points().to_vec();
            let expected = searcher.find_path(&whole, &query).map(points);
            query.budget = Some(random.u32(1..500));
            let mut found = searcher.find_path(&streamed, &query).map(points);
            while let Err(pause @ (PathError::Waiting | PathError::BudgetSpent)) = found {
                pending.extend(requests.try_iter());
                assert!(pause != PathError::Waiting || !pending.is_empty(), "it waits for nothing");
                random.shuffle(&mut pending);
                let late = random.usize(..=pending.len());
                pending.drain(late..).for_each(|request| supply(request, &file));
                waits += usize::from(pause == PathError::Waiting);
                found = searcher.resume(random.u32(1..500)).map(points);
            }
            assert_eq!(found, expected, "round {round}, {query:?}");
            assert!(streamed.memory_bytes() <= budget.max(index_bytes + (1 << 20)));
            bent += usize::from(expected.as_ref().is_ok_and(|points| points.len() > 2));
            refused += usize::from(expected.is_err());
        }
    }
    assert!(
        waits > 200 && bent > 80 && refused > 40,
        "{waits} waits, {bent} bent, {refused} refused"
    );
}

#[test]
fn a_path_reads_only_the_tiles_on_its_way_and_keeps_them() {
    let whole = hills().bake();
    let (from, to) = (above(&whole, -430.0, -100.0), above(&whole, 430.0, -90.0));
    let (streamed, asked) = stream_at_once(&whole.to_bytes(), usize::MAX);
    assert!(asked.lock().unwrap().is_empty());
    for _ in 0..2 {
        assert!(path(&streamed, from, to, false).unwrap().len() > 2);
    }
    let count = asked.lock().unwrap().len();
    assert!((2..=28).contains(&count), "{count} reads, of 56 tiles");
    assert!(streamed.to_bytes() == whole.to_bytes());
    assert_eq!(
        Baker::over(&streamed).bake(&Progress::default()).err(),
        Some(BakeError::BaseStreamed)
    );
}

#[test]
fn a_damaged_or_missing_tile_fails_only_the_queries_that_need_it() {
    let whole = hills().bake();
    let [west, middle, east] = [-400.0, -200.0, 440.0].map(|x| above(&whole, x, 120.0));
    let file = whole.to_bytes();
    let mut changed = file.clone();
    *changed.last_mut().unwrap() ^= 1;
    for (file, words) in [(&changed[..], "is damaged"), (&file[..file.len() - 1], "past the end")] {
        let ((streamed, _), mut searcher) = (stream_at_once(file, 0), Searcher::default());
        let outcome = searcher.find_path(&streamed, &Query::new(west, east)).err();
        assert_eq!(outcome, Some(PathError::TileUnavailable));
        assert!(searcher.tile_error().unwrap().to_string().contains(words));
        assert_eq!(streamed.locate(0, east), Place::Unknown);
        assert_eq!(path(&streamed, west, middle, false), path(&whole, west, middle, false));
    }

    let ((streamed, requests), mut searcher) = (stream_slowly(&file, 0), Searcher::default());
    assert_eq!(
        searcher.find_path(&streamed, &Query::new(east, east)).err(),
        Some(PathError::Waiting)
    );
    requests.try_iter().for_each(drop);
    assert_eq!(searcher.resume(9).err(), Some(PathError::TileUnavailable));
    assert!(matches!(searcher.tile_error(), Some(TileError::Missing { .. })));
    assert_eq!(
        searcher.find_path(&streamed, &Query::new(east, east)).err(),
        Some(PathError::Waiting)
    );
    requests.try_iter().for_each(|request| supply(request, &file));
    assert!(searcher.resume(9).is_ok(), "a tile that failed is asked for again");
}

#[test]
fn files_baked_apart_join_whether_loaded_or_streamed() {
    let (scene, whole) = (hills(), hills().bake());
    let files = [-224.0, 224.0].map(|x| {
        let volume = Volume {
            center: DVec3::new(x, 64.0, 0.0),
            size: DVec3::new(448.0, 128.0, 256.0),
            ..scene.volume.clone()
        };
        Scene { volume, ..scene.clone() }.bake().to_bytes()
    });
    let (from, to) = (above(&whole, -300.0, -100.0), above(&whole, 330.0, 90.0));
    let [west, east] = files.each_ref().map(|file| Navigation::from_bytes(file).unwrap());
    assert_eq!(path(&west, from, to, false), Err(PathError::GoalOutside));
    let points = path(&west.join([&east]).unwrap(), from, to, false).unwrap();
    assert!(length(&points) < 1.02 * length(&path(&whole, from, to, false).unwrap()));

    let parts = files.each_ref().map(|file| stream_slowly(file, 0));
    let answer = || {
        let pairs = parts.iter().zip(&files);
        pairs
            .map(|((_, requests), file)| requests.try_iter().map(|it| supply(it, file)).count())
            .sum::<usize>()
    };
    let (mut joined, mut reads) = (parts[0].0.join([&parts[1].0]), 0);
    while let Err(JoinError::Waiting(_)) = joined {
        reads += answer();
        joined = parts[0].0.join([&parts[1].0]);
    }
    assert_eq!(reads, 8, "only the tiles along the seam");
    let (joined, mut searcher) = (joined.unwrap(), Searcher::default());
    let mut outcome = searcher.find_path(&joined, &Query::new(from, to));
    while outcome == Err(PathError::Waiting) {
        answer();
        outcome = searcher.resume(u32::MAX);
    }
    assert_eq!(outcome.unwrap().points(), points);

    let mut baker = Scene::new([8.0; 3], 2).baker();
    baker.set_agents(vec![Agent { name: "drone".into(), radius: 2.0 }]);
    let refusal = west.join([&baker.bake(&Progress::default()).unwrap()]).err();
    assert!(matches!(refusal, Some(JoinError::AgentsDiffer { .. })));
}

#[test]
fn a_gate_that_the_game_has_opened_stays_open_when_a_file_is_joined() {
    let [mut west, east] = [-8.0, 8.0].map(|x| {
        let mut scene = Scene::new([16.0; 3], 2);
        scene.volume.center.x = x;
        let mut baker = scene.baker();
        baker.set_zones(vec![zone(
            "door",
            [-4.0, 0.0, 0.0],
            [1.0, 99.0, 99.0],
            Effect::Gate { open: false },
        )]);
        baker.bake(&Progress::default()).unwrap()
    });
    for open in [false, true] {
        west.set_gate("door", open);
        assert_eq!(
            west.join([&east]).unwrap().is_reachable(0, DVec3::X * -9.0, DVec3::X * 9.0),
            open
        );
    }
}

#[test]
fn a_question_about_two_points_is_answered_in_the_end_with_no_budget() {
    let whole = hills().bake();
    let (file, [from, to]) = (whole.to_bytes(), [-300.0, 300.0].map(|x| above(&whole, x, 0.0)));
    let (streamed, requests) = stream_slowly(&file, 0);
    let is_answered = |_| {
        requests.try_iter().for_each(|request| supply(request, &file));
        streamed.is_reachable(0, from, to)
    };
    assert!((0..10).any(is_answered));
}
