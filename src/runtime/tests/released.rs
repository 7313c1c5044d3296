//! Every documented item of release 0.1.0, used as a program written against it may use it.
//!
//! If this file stops compiling, such a program does too: mend the crate, never this file. Most of
//! it is never run, because what it holds still is names, signatures, fields and traits.

use std::error::Error;
use std::fmt::Debug;
use std::hash::Hash;
use std::sync::Arc;

use voxwing_runtime::collision::sat::{OrientedBox, box_touches_triangle, polygon_contact};
use voxwing_runtime::collision::{AabbTree, Contact, Proxy, World, contact};
use voxwing_runtime::geometry::{
    Aabb, Collider, ConvexHull, Frustum, GeometryError, Ray, RayHit, Shape, Transform, Triangle,
    TriangleMesh, VoxelMap,
};
use voxwing_runtime::glam::{DAffine3, DMat3, DMat4, DQuat, DVec2, DVec3, UVec3};
use voxwing_runtime::{
    Agent, BakeError, Baker, Effect, FormatError, GridError, Manifest, Navigation, Obstacle, Path,
    PathError, Place, Progress, Query, Resolution, Route, Searcher, Volume, Zone,
};

/// Holds the signatures of a type's methods, the receiver included.
macro_rules! methods {
    ($owner:ty: $($name:ident($($argument:ty),*) $(-> $result:ty)?;)*) => {
        $(const _: fn($($argument),*) $(-> $result)? = <$owner>::$name;)*
    };
}

const _: fn() = || {
    fn shared<T: Send + Sync + Unpin>() {}
    fn cloned<T: Clone + Debug>() {}
    fn compared<T: Clone + Debug + PartialEq>() {}
    fn copied<T: Copy + Debug + PartialEq>() {}
    fn exact<T: Eq>() {}
    fn hashed<T: Hash>() {}
    fn made<T: Default>() {}
    fn printed<T: Debug>() {}
    fn error<T: Error + Clone + PartialEq + Send + Sync + 'static>() {}

    shared::<(Baker, Navigation, Searcher, Progress, Query, Path, Manifest, Obstacle, World)>();
    shared::<(Agent, Volume, Zone, Route, AabbTree, Contact, Frustum, RayHit, OrientedBox)>();
    cloned::<(Navigation, AabbTree, World, ConvexHull, TriangleMesh, VoxelMap)>();
    compared::<(Agent, Volume, Zone, Route, Manifest, Obstacle, Collider, Shape, Contact)>();
    copied::<(Aabb, Frustum, Ray, RayHit, Transform, Triangle, OrientedBox, Proxy)>();
    copied::<(Query, Path, PathError, Place, Effect, Resolution)>();
    exact::<(Proxy, Place, PathError, FormatError, GeometryError)>();
    hashed::<Proxy>();
    made::<(Baker, Searcher, Progress, Manifest, AabbTree, World, Transform)>();
    printed::<Progress>();
    error::<BakeError>();
    error::<FormatError>();
    error::<GeometryError>();
    error::<GridError>();
    error::<PathError>();
};

// Geometry

methods!(Aabb:
    from_center_size(DVec3, DVec3) -> Aabb;
    is_empty(&Aabb) -> bool;
    union(&Aabb, &Aabb) -> Aabb;
    grown(&Aabb, f64) -> Aabb;
    center(&Aabb) -> DVec3;
    size(&Aabb) -> DVec3;
    overlaps(&Aabb, &Aabb) -> bool;
    contains_point(&Aabb, DVec3) -> bool;
    corners(&Aabb) -> [DVec3; 8];
    transformed(&Aabb, &DAffine3) -> Aabb;
);
methods!(Collider:
    new(Shape, Transform) -> Collider;
    bounds(&Collider) -> Aabb;
    contains(&Collider, DVec3) -> bool;
);
methods!(Frustum:
    from_view_projection(DMat4) -> Frustum;
    contains_point(&Frustum, DVec3) -> bool;
    may_overlap(&Frustum, &Aabb) -> bool;
);
methods!(ConvexHull: new(&[DVec3]) -> Result<ConvexHull, GeometryError>;);
methods!(TriangleMesh:
    new(Vec<DVec3>, Vec<[u32; 3]>) -> Result<TriangleMesh, GeometryError>;
    vertices(&TriangleMesh) -> &[DVec3];
    indices(&TriangleMesh) -> &[[u32; 3]];
    bounds(&TriangleMesh) -> Aabb;
    is_closed(&TriangleMesh) -> bool;
);
methods!(Ray: at(&Ray, f64) -> DVec3; enters(&Ray, &Aabb, f64) -> Option<f64>;);
methods!(Shape: local_bounds(&Shape) -> Aabb; contains(&Shape, DVec3) -> bool;);
methods!(Transform: affine(&Transform) -> DAffine3;);
methods!(Triangle:
    bounds(&Triangle) -> Aabb;
    area(&Triangle) -> f64;
    normal(&Triangle) -> DVec3;
    transformed(&Triangle, &DAffine3) -> Triangle;
);
methods!(VoxelMap:
    new(UVec3, Vec<UVec3>) -> VoxelMap;
    size(&VoxelMap) -> UVec3;
    voxels(&VoxelMap) -> &[UVec3];
    bounds(&VoxelMap) -> Aabb;
);

const POINT: DVec3 = DVec3::ZERO;
const _: [Aabb; 3] = [Aabb::EMPTY, Aabb::new(POINT, POINT), Aabb { min: POINT, max: POINT }];
const _: [Ray; 2] = [Ray::new(POINT, POINT), Ray { origin: POINT, direction: POINT }];
const _: Triangle = Triangle([POINT; 3]);
const _: [Transform; 3] = [
    Transform::IDENTITY,
    Transform::from_position(POINT),
    Transform { position: POINT, rotation: DQuat::IDENTITY, scale: POINT },
];

const _: fn(Arc<ConvexHull>, Arc<TriangleMesh>, Arc<VoxelMap>, Ray) = |hull, mesh, voxels, ray| {
    fn triangles(_: impl ExactSizeIterator<Item = Triangle> + Clone) {}
    triangles(mesh.triangles());
    let _: Aabb = Aabb::from_points([POINT]);
    let _ =
        [Shape::Sphere { radius: 1.0_f64 }, Shape::Capsule { radius: 1.0_f64, height: 3.0_f64 }];
    let _ = [Shape::Hull(hull), Shape::Mesh(mesh), Shape::Voxels(voxels)];
    let collider = Collider { shape: Shape::Box { size: POINT }, transform: Transform::IDENTITY };
    let _: Option<(f64, DVec3, DVec3, bool, Option<u32>)> = collider
        .raycast(&ray, 1.0_f64, |_: &RayHit| true)
        .map(|hit| (hit.distance, hit.point, hit.normal, hit.back_face, hit.triangle));
    let _ = [
        GeometryError::NotFinite { index: 0_usize },
        GeometryError::NoSuchVertex { index: 0_u32, count: 0_usize },
        GeometryError::Flat,
    ];
};

// Collision

type Flat = Contact<DVec2>;
const _: fn(&Collider, &Collider) -> Option<Contact> = contact;
const _: fn(&[DVec2], &[DVec2]) -> Option<Flat> = polygon_contact;
const _: fn(DVec3, DVec3, &Triangle) -> bool = box_touches_triangle;
const _: OrientedBox = OrientedBox { center: POINT, rotation: DQuat::IDENTITY, half_size: POINT };
methods!(OrientedBox:
    of(&Collider) -> Option<OrientedBox>;
    touches(&OrientedBox, &OrientedBox) -> bool;
    contact(&OrientedBox, &OrientedBox) -> Option<Contact>;
);
methods!(AabbTree:
    new() -> AabbTree;
    with_margin(f64) -> AabbTree;
    len(&AabbTree) -> usize;
    is_empty(&AabbTree) -> bool;
    insert(&mut AabbTree, Aabb, u32) -> Proxy;
    remove(&mut AabbTree, Proxy);
    update(&mut AabbTree, Proxy, Aabb, DVec3) -> bool;
);
methods!(World:
    new() -> World;
    set(&mut World, u32, Collider);
    set_moving(&mut World, u32, Collider, DVec3);
    remove(&mut World, u32) -> Option<Collider>;
    get(&World, u32) -> Option<&Collider>;
    len(&World) -> usize;
    is_empty(&World) -> bool;
    tree(&World) -> &AabbTree;
);

const _: fn(AabbTree, Collider, Frustum, Ray) = |mut tree, collider, frustum, ray| {
    let proxies: Vec<Proxy> = tree.insert_many([(Aabb::EMPTY, 0_u32)]);
    tree.update_many(proxies.into_iter().map(|proxy| (proxy, Aabb::EMPTY, POINT)));
    let mut seen: Vec<u32> = Vec::new();
    tree.for_each_pair(|a, b| seen.extend([a, b]));
    tree.query_box(&Aabb::EMPTY, |id| seen.push(id));
    tree.query_frustum(&frustum, |id| seen.push(id));
    tree.query_ray(&ray, 1.0_f64, |_| seen.pop().map(f64::from));

    let world: World = [(0_u32, collider)].into_iter().collect();
    world.in_frustum(&frustum, |id| seen.push(id));
    let _: (usize, Option<(u32, &Collider)>) = (world.iter().len(), world.iter().next());
    let _: Option<(u32, RayHit)> = world.raycast(&ray, |_: u32, _: &RayHit| seen.pop().is_some());
    let mut contacts: Vec<(u32, u32, Contact<DVec3>)> = world.contacts();
    let (_, _, Contact { normal, depth, points, .. }) = contacts.remove(0);
    let _: (DVec3, f64, Vec<DVec3>) = (normal, depth, points);
};

// Baking and navigation

methods!(Baker:
    over(&Navigation) -> Baker;
    set_volumes(&mut Baker, Vec<Volume>);
    set_agents(&mut Baker, Vec<Agent>);
    set_zones(&mut Baker, Vec<Zone>);
    set_seeds(&mut Baker, Vec<DVec3>);
    set_inside_only(&mut Baker, bool);
    set_obstacle(&mut Baker, u32, Obstacle);
    remove_obstacle(&mut Baker, u32);
    bake(&mut Baker, &Progress) -> Result<Navigation, BakeError>;
);
methods!(Progress: fraction(&Progress) -> f32; cancel(&Progress); is_cancelled(&Progress) -> bool;);
methods!(Navigation:
    to_bytes(&Navigation) -> Vec<u8>;
    from_bytes(&[u8]) -> Result<Navigation, FormatError>;
    agents(&Navigation) -> &[Agent];
    agent_index(&Navigation, &str) -> Option<usize>;
    volumes(&Navigation) -> Vec<Volume>;
    zones(&Navigation) -> &[Zone];
    set_gate(&mut Navigation, &str, bool) -> bool;
    copy_gates(&mut Navigation, &Navigation);
    manifest(&Navigation) -> &Manifest;
    set_manifest(&mut Navigation, Manifest);
    memory_bytes(&Navigation) -> usize;
    locate(&Navigation, usize, DVec3) -> Place;
    island_at(&Navigation, usize, DVec3) -> Option<u32>;
    is_reachable(&Navigation, usize, DVec3, DVec3) -> bool;
    nearest_free(&Navigation, usize, DVec3, f64) -> Option<DVec3>;
    raycast(&Navigation, usize, DVec3, DVec3) -> Option<DVec3>;
    random_reachable(&Navigation, usize, DVec3, u64) -> Option<DVec3>;
);
methods!(Query: new(DVec3, DVec3) -> Query;);
methods!(PathError: code(&PathError) -> &'static str;);
methods!(Searcher: resume(&mut Searcher, u32) -> Result<Path<'_>, PathError>;);
type Found<'a> = Result<Path<'a>, PathError>;
const _: for<'a> fn(&'a mut Searcher, &Navigation, &Query) -> Found<'a> = Searcher::find_path;
const _: for<'a> fn(Path<'a>) -> (&'a [DVec3], bool) = |path| (path.points(), path.is_partial());

const _: fn(Query, Manifest, Resolution) = |query, manifest, resolution| {
    let _: (DVec3, DVec3, usize) = (query.from, query.to, query.agent);
    let _: (bool, f64, bool, Option<u32>) = (query.smooth, query.snap, query.partial, query.budget);
    let _: (Vec<Route>, DMat3) = (manifest.routes, manifest.from_source);
    let _ =
        Route { name: String::new(), agent: 0_usize, points: vec![POINT], expect_reachable: true };
    let _: (u8, f64) = match resolution {
        Resolution::Layers(layers) => (layers, 0.0),
        Resolution::VoxelSize(size) => (0, size),
    };
    let _ = [Effect::NoFly, Effect::Cost(2.0_f64), Effect::Gate { open: true }];

    let (name, count) = (String::new, 0_usize);
    let _ = [
        BakeError::NoVolume,
        BakeError::Cancelled,
        BakeError::BaseChanged,
        BakeError::BadVolume { volume: name(), cause: GridError::Shape },
        BakeError::BadRadius { agent: name(), radius: 0.0_f64 },
        BakeError::BadZone { zone: name() },
        BakeError::TooManyZones { count },
        BakeError::TooManyOctrees { count },
        BakeError::ZonesTooLarge { volume: name() },
        BakeError::TooLarge { limit: "" },
        BakeError::BadObstacle { id: 0_u32 },
        BakeError::TooManyNodes { volume: name(), layers: 0_u8, fitting_layers: 0_u8 },
    ];
    let _ = [GridError::Layers(0_u8), GridError::VoxelSize { asked: 0.0_f64, smallest: 0.0_f64 }];
    let _ = [
        FormatError::NotSvo,
        FormatError::UnknownVersion { found: 0_u32, known: 0_u32 },
        FormatError::CutShort { length: count },
        FormatError::Checksum { offset: count },
        FormatError::TooLarge { limit: "" },
        FormatError::NothingWanted,
        FormatError::Invalid { offset: count, what: "" },
    ];
};

#[test]
fn plain_enums_keep_their_numbers_and_errors_their_codes() {
    let places = [Place::Outside, Place::Blocked, Place::Forbidden, Place::Free];
    assert_eq!(places.map(|place| place as u8), [0, 1, 2, 3]);
    let errors = [
        (PathError::UnknownAgent, "unknown_agent"),
        (PathError::StartOutside, "start_outside"),
        (PathError::GoalOutside, "goal_outside"),
        (PathError::StartBlocked, "start_blocked"),
        (PathError::GoalBlocked, "goal_blocked"),
        (PathError::Unreachable, "unreachable"),
        (PathError::BudgetSpent, "budget_spent"),
        (PathError::NothingToResume, "nothing_to_resume"),
    ];
    for (number, (error, code)) in (0_u8..).zip(errors) {
        assert_eq!((error as u8, error.code()), (number, code));
    }
}

#[test]
fn a_game_bakes_stores_loads_and_flies() -> Result<(), Box<dyn Error>> {
    let (center, rotation) = (POINT, DQuat::IDENTITY);
    let (size, resolution) = (DVec3::splat(32.0), Resolution::Layers(4));
    let (across, effect) = (DVec3::new(1.0, 40.0, 40.0), Effect::Gate { open: true });
    let collider = Collider::new(Shape::Sphere { radius: 4.0 }, Transform::IDENTITY);
    let mut baker = Baker::default();
    baker.set_agents(vec![Agent { name: "drone".into(), radius: 0.5 }]);
    baker.set_volumes(vec![Volume { name: "yard".into(), center, size, rotation, resolution }]);
    baker.set_zones(vec![Zone { name: "door".into(), center, size: across, rotation, effect }]);
    baker.set_obstacle(7, Obstacle { collider, solid: true });
    let file = baker.bake(&Progress::default())?.to_bytes();

    let wanted = |volume: &str, agent: &str| (volume, agent) == ("yard", "drone");
    let mut navigation = Navigation::from_bytes_where(&file, wanted)?;
    let (mut searcher, query) = (Searcher::default(), Query::new(DVec3::X * -9.0, DVec3::X * 9.0));
    let length: f64 = searcher.find_path(&navigation, &query)?.length();
    assert!((20.3..23.0).contains(&length), "round the ball is 20.3 m at best, not {length}");
    assert!(navigation.set_gate("door", false));
    assert_eq!(searcher.find_path(&navigation, &query), Err(PathError::Unreachable));
    Ok(())
}
