//! What a game's frame relies on: no query allocates once warm, and threads may share the data.
//! This is a program of its own because it replaces the allocator.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::hint::black_box;

use voxwing_runtime::geometry::{Collider, Shape, Transform};
use voxwing_runtime::glam::{DQuat, DVec3};
use voxwing_runtime::{
    Agent, BakeError, Baker, Effect, FormatError, Limits, Navigation, Obstacle, PathError,
    Progress, Query, Resolution, Searcher, Taste, Volume, Zone,
};

thread_local! {
    static ALLOCATIONS: Cell<u64> = const { Cell::new(0) };
}

struct Counting;

#[expect(unsafe_code, reason = "an allocator cannot be written without it")]
// SAFETY: every request goes to the system's allocator unchanged. Growing and zeroed requests come
// through `alloc` by default, so they are counted too.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        // SAFETY: the caller's promise.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, memory: *mut u8, layout: Layout) {
        // SAFETY: the caller's promise.
        unsafe { System.dealloc(memory, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

fn allocations_in(work: impl FnOnce()) -> u64 {
    let before = ALLOCATIONS.get();
    work();
    ALLOCATIONS.get() - before
}

fn random_point(random: &mut fastrand::Rng) -> DVec3 {
    (DVec3::from([(); 3].map(|()| random.f64())) - 0.5) * DVec3::new(66.0, 22.0, 26.0)
}

/// Rocks in two joined volumes, with a zone of each kind. A shut gate cuts off one end.
fn level() -> Navigation {
    let mut baker = Baker::default();
    baker.set_agents(vec![Agent { name: "drone".into(), radius: 0.3 }]);
    let volume = |x: f64, turn, layers| Volume {
        name: x.to_string(),
        center: DVec3::X * x,
        size: DVec3::new(36.0, 20.0, 24.0),
        rotation: DQuat::from_rotation_y(turn),
        resolution: Resolution::Layers(layers),
    };
    baker.set_volumes(vec![volume(-15.0, 0.0, 5), volume(15.0, 0.2, 4)]);
    let zone = |x: f64, size: [f64; 3], effect| Zone {
        name: "zone".into(),
        center: DVec3::X * x,
        size: size.into(),
        rotation: DQuat::IDENTITY,
        effect,
    };
    baker.set_zones(vec![
        zone(-10.0, [8.0; 3], Effect::Cost(4.0)),
        zone(8.0, [5.0; 3], Effect::NoFly),
        zone(22.0, [1.0, 60.0, 60.0], Effect::Gate { open: false }),
    ]);
    let mut random = fastrand::Rng::with_seed(1);
    for id in 0..60 {
        let place = Transform::from_position(random_point(&mut random));
        let collider = Collider::new(Shape::Sphere { radius: 1.0 + 2.5 * random.f64() }, place);
        baker.set_obstacle(id, Obstacle { collider, solid: true });
    }
    Navigation::from_bytes(&baker.bake(&Progress::default()).unwrap().to_bytes()).unwrap()
}

/// Between random points, free or not, with every mix of options.
fn queries() -> Vec<Query> {
    let mut random = fastrand::Rng::with_seed(2);
    let query = |options: u32| {
        let mut query = Query::new(random_point(&mut random), random_point(&mut random));
        query.smooth = options & 1 != 0;
        query.partial = options & 2 != 0;
        query.snap = f64::from(options & 4);
        query.budget = (options & 8 != 0).then_some(5);
        if options.is_multiple_of(5) {
            let taste = query.taste.insert(Taste::default());
            (taste.height, taste.clearance, taste.climb_cost) = (Some([3.0, 8.0]), 1.0, 0.5);
        }
        if options.is_multiple_of(7) {
            let limits = query.limits.insert(Limits::default());
            (limits.turn_radius, limits.max_climb) = (1.5, 30.0);
        }
        query
    };
    (0..400).map(query).collect()
}

/// The length and whether the path is partial.
fn fly(
    searcher: &mut Searcher,
    level: &Navigation,
    query: &Query,
) -> Result<(f64, bool), PathError> {
    let mut outcome = searcher.find_path(level, query);
    while outcome == Err(PathError::BudgetSpent) {
        outcome = searcher.resume(5);
    }
    outcome.map(|path| (path.length(), path.is_partial()))
}

#[test]
fn a_warm_searcher_allocates_nothing() {
    let (level, queries, mut searcher) = (level(), queries(), Searcher::default());
    let mut outcomes = Vec::with_capacity(queries.len());
    let mut fly_all = || {
        outcomes.clear();
        outcomes.extend(queries.iter().map(|query| fly(&mut searcher, &level, query)));
    };
    assert!(allocations_in(&mut fly_all) > 0, "the count works");
    assert_eq!(allocations_in(&mut fly_all), 0);

    use PathError::*;
    for failure in [StartOutside, GoalOutside, StartBlocked, GoalBlocked, Unreachable] {
        assert!(outcomes.contains(&Err(failure)), "{failure:?} was not tried");
    }
    for is_partial in [false, true] {
        assert!(outcomes.iter().flatten().any(|found| found.1 == is_partial));
    }
}

#[test]
fn the_other_queries_never_allocate() {
    let (level, queries) = (level(), queries());
    let count = allocations_in(|| {
        for (seed, &Query { from, to, .. }) in (0..).zip(&queries) {
            black_box(level.locate(0, from));
            black_box(level.island_at(0, from));
            black_box(level.is_reachable(0, from, to));
            black_box(level.nearest_free(0, from, 5.0));
            black_box(level.raycast(0, from, to));
            black_box(level.random_reachable(0, from, seed));
            black_box(level.clone());
        }
    });
    assert_eq!(count, 0);
}

#[test]
fn threads_that_share_a_navigation_get_the_answers_of_one_thread() {
    fn is_shareable<T: Send + Sync>() {}
    is_shareable::<(Navigation, Searcher, Baker, Progress, Obstacle, Query)>();
    is_shareable::<(PathError, BakeError, FormatError)>();

    let (level, queries) = (level(), queries());
    let fly_all = || {
        let mut searcher = Searcher::default();
        queries.iter().map(|query| fly(&mut searcher, &level, query)).collect::<Vec<_>>()
    };
    let together = std::thread::scope(|scope| {
        [(); 4].map(|()| scope.spawn(fly_all)).map(|thread| thread.join().unwrap())
    });
    assert!(together == [(); 4].map(|()| fly_all()));
}

#[test]
fn a_new_bake_can_take_over_the_gates_of_the_old() {
    let mut level = level();
    let mut next = Baker::over(&level).bake(&Progress::default()).unwrap();
    level.set_gate("zone", true);
    assert!(next.zones() != level.zones());
    next.copy_gates(&level);
    assert!(next.to_bytes() == level.to_bytes());
}

#[test]
fn a_warm_crowd_allocates_nothing() {
    use voxwing_runtime::crowd::{Crowd, Order, Spawn};

    let (navigation, mut random) = (level(), fastrand::Rng::with_seed(4));
    let mut crowd = Crowd::new(&navigation);
    for _ in 0..40 {
        let flier = crowd.add(Spawn::flier(0, random_point(&mut random))).unwrap();
        crowd.order(flier, Order::Wander { center: DVec3::ZERO, radius: 30.0 }).unwrap();
    }
    let fly = |crowd: &mut Crowd, steps| (0..steps).for_each(|_| _ = crowd.step(0.05).unwrap());
    fly(&mut crowd, 4000);
    let searches = crowd.searches();
    assert_eq!(allocations_in(|| fly(&mut crowd, 100)), 0);
    assert!(crowd.searches() > searches);
}
