//! The AABB tree against parry's `Bvh`, and oriented boxes against its cuboids, on one thread.
//!
//! Both sides get the same scene in their own number format, and must give the same answers.

use fastrand::Rng;
use glam::{DQuat, DVec3};
use parry3d::bounding_volume::{Aabb as PeerAabb, BoundingVolume};
use parry3d::math::{Pose, Rotation, Vector};
use parry3d::partitioning::{Bvh, BvhBuildStrategy, BvhWorkspace};
use parry3d::query::details::contact_manifold_cuboid_cuboid;
use parry3d::query::{ContactManifold, intersection_test};
use parry3d::shape::Cuboid;
use voxwing_runtime::collision::sat::OrientedBox;
use voxwing_runtime::collision::{AabbTree, Proxy};
use voxwing_runtime::geometry::{Aabb, Collider, Shape, Transform};

use crate::timing::{Table, race, seconds};

const BOXES: usize = 100_000;
/// Half the side of the cube that the boxes fly in. About one box in four overlaps another.
const REACH: f64 = 90.0;
/// The most that a box moves along an axis in a frame: 6 m/s at 60 frames a second.
const STEP: f64 = 0.1;
/// Long enough for the trees to wear, so that the mean includes what it costs to mend them.
const FRAMES: usize = 120;
const MARGIN: f32 = 0.1;

fn point(rng: &mut Rng, reach: f64) -> DVec3 {
    (DVec3::new(rng.f64(), rng.f64(), rng.f64()) * 2.0 - 1.0) * reach
}

fn size(rng: &mut Rng) -> DVec3 {
    point(rng, 0.75) + 1.25
}

fn narrow(vector: DVec3) -> Vector {
    Vector::from_array(vector.as_vec3().to_array())
}

fn peer_box(bounds: &Aabb) -> PeerAabb {
    PeerAabb::new(narrow(bounds.min), narrow(bounds.max))
}

/// The peer works in `f32`, so a few grazing cases may fall the other way.
fn assert_agree(ours: usize, peer: usize) {
    assert!(ours.abs_diff(peer) <= 2 + ours / 2000, "we count {ours} and the peer {peer}");
}

/// Boxes of 0.5 to 2 m that fly straight and bounce off the walls.
struct Swarm {
    boxes: Vec<Aabb>,
    peer_boxes: Vec<PeerAabb>,
    steps: Vec<DVec3>,
}

impl Swarm {
    fn new(seed: u64) -> Self {
        let rng = &mut Rng::with_seed(seed);
        let boxes: Vec<_> =
            (0..BOXES).map(|_| Aabb::from_center_size(point(rng, REACH), size(rng))).collect();
        let steps = (0..BOXES).map(|_| point(rng, STEP)).collect();
        Self { peer_boxes: boxes.iter().map(peer_box).collect(), boxes, steps }
    }

    /// Moves the first `count` boxes.
    fn advance(&mut self, count: usize) {
        for index in 0..count {
            let (bounds, step) = (&mut self.boxes[index], &mut self.steps[index]);
            let is_leaving = (bounds.center() * step.signum()).cmpgt(DVec3::splat(REACH));
            *step = DVec3::select(is_leaving, -*step, *step);
            *bounds = Aabb::new(bounds.min + *step, bounds.max + *step);
            self.peer_boxes[index] = peer_box(bounds);
        }
    }

    fn tree(&self) -> (AabbTree, Vec<Proxy>) {
        let mut tree = AabbTree::new();
        let proxies = tree.insert_many(self.boxes.iter().copied().zip(0..));
        (tree, proxies)
    }

    fn peer_tree(&self) -> Bvh {
        Bvh::from_leaves(BvhBuildStrategy::Binned, &self.peer_boxes)
    }

    fn moves<'a>(
        &'a self,
        proxies: &'a [Proxy],
    ) -> impl ExactSizeIterator<Item = (Proxy, Aabb, DVec3)> + 'a {
        (proxies.iter().zip(&self.boxes).zip(&self.steps))
            .map(|((proxy, bounds), step)| (*proxy, *bounds, *step))
    }
}

/// One frame's work for the peer, given the boxes that moved. It returns the overlaps found.
type PeerFrame<'a> = &'a dyn Fn(&mut Bvh, &mut BvhWorkspace, &Swarm, usize) -> usize;

/// The mean time of a frame for us, and for the quickest of the peer's ways of doing it. The same
/// flight is flown three times, and each frame counts with its best time.
fn race_frames(
    moving: usize,
    ours: impl Fn(&mut AabbTree, &[Proxy], &Swarm) -> usize,
    peers: &[PeerFrame<'_>],
) -> [f64; 2] {
    let mut best = vec![[f64::INFINITY; FRAMES]; 1 + peers.len()];
    for _ in 0..3 {
        let mut swarm = Swarm::new(1);
        let (mut tree, proxies) = swarm.tree();
        let mut rivals: Vec<_> =
            peers.iter().map(|_| (swarm.peer_tree(), BvhWorkspace::default())).collect();
        for frame in 0..FRAMES {
            swarm.advance(moving);
            let (mut found, mut peer_found) = (0, 0);
            let mut times = vec![seconds(|| found = ours(&mut tree, &proxies[..moving], &swarm))];
            for (peer, (bvh, workspace)) in peers.iter().zip(&mut rivals) {
                times.push(seconds(|| peer_found = peer(bvh, workspace, &swarm, frame)));
                assert_agree(found, peer_found);
            }
            for (frames, time) in best.iter_mut().zip(times) {
                frames[frame] = frames[frame].min(time);
            }
        }
    }
    let mean = |frames: &[f64; FRAMES]| frames.iter().sum::<f64>() / FRAMES as f64;
    [mean(&best[0]), best[1..].iter().map(mean).fold(f64::INFINITY, f64::min)]
}

fn all_moving() -> [f64; 2] {
    let ours = |tree: &mut AabbTree, proxies: &[Proxy], swarm: &Swarm| {
        tree.update_many(swarm.moves(proxies));
        let mut pairs = 0;
        tree.for_each_pair(|_, _| pairs += 1);
        pairs
    };
    let peer_optimising_every = |period: usize| {
        move |bvh: &mut Bvh, workspace: &mut BvhWorkspace, swarm: &Swarm, frame: usize| {
            for (bounds, id) in swarm.peer_boxes.iter().zip(0..) {
                bvh.insert_or_update_partially(*bounds, id, 0.0);
            }
            bvh.refit(workspace);
            if frame.is_multiple_of(period) {
                bvh.optimize_incremental(workspace);
            }
            let mut pairs = 0;
            bvh.traverse_bvtt_single_tree::<false>(workspace, &mut |_, _| pairs += 1);
            pairs
        }
    };
    race_frames(BOXES, ours, &[&peer_optimising_every(1), &peer_optimising_every(4)])
}

/// The tree follows the moving boxes, and what each of them overlaps is found.
fn few_moving() -> [f64; 2] {
    const MOVING: usize = BOXES / 100;
    let ours = |tree: &mut AabbTree, proxies: &[Proxy], swarm: &Swarm| {
        tree.update_many(swarm.moves(proxies));
        count_overlaps(tree, &swarm.boxes[..MOVING])
    };
    let peer = |reinserts: bool| {
        move |bvh: &mut Bvh, _: &mut BvhWorkspace, swarm: &Swarm, _: usize| {
            let moved = &swarm.peer_boxes[..MOVING];
            for (bounds, id) in moved.iter().zip(0..) {
                if reinserts {
                    bvh.reinsert_or_update_with_change_detection(*bounds, id, MARGIN);
                } else {
                    // This only grows the ancestors. Given a margin, it would lose overlaps.
                    bvh.insert(*bounds, id);
                }
            }
            // Only the moved boxes are fattened, so only they need a second look.
            let is_real = |region: &PeerAabb, id: u32| {
                moved.get(id as usize).is_none_or(|tight| tight.intersects(region))
            };
            let overlaps =
                |region| bvh.intersect_aabb(region).filter(|&id| is_real(region, id)).count();
            moved.iter().map(overlaps).sum()
        }
    };
    race_frames(MOVING, ours, &[&peer(true), &peer(false)])
}

fn count_overlaps(tree: &AabbTree, regions: &[Aabb]) -> usize {
    let mut count = 0;
    for region in regions {
        tree.query_box(region, |_| count += 1);
    }
    count
}

pub fn tree(table: &mut Table) {
    table.faster("Tree, 100,000 boxes: a frame with all moving, and all pairs", all_moving());
    table.faster("Tree: a frame with 1% moving, and their pairs", few_moving());

    let (swarm, regions) = (Swarm::new(1), Swarm::new(2));
    let ((tree, _), bvh) = (swarm.tree(), swarm.peer_tree());
    let ours = || count_overlaps(&tree, &regions.boxes);
    let peer = || regions.peer_boxes.iter().map(|region| bvh.intersect_aabb(region).count()).sum();
    assert_agree(ours(), peer());
    table.faster("Tree: 100,000 box queries", race(60, ours, peer));
}

/// Random pairs of rotated boxes whose AABBs overlap, as the broad phase would hand them on.
fn box_pairs(count: usize) -> Vec<[OrientedBox; 2]> {
    let rng = &mut Rng::with_seed(3);
    let mut collider = || {
        let rotation = DQuat::from_scaled_axis(point(rng, 10.0));
        let transform = Transform { position: point(rng, 2.0), rotation, scale: DVec3::ONE };
        Collider::new(Shape::Box { size: size(rng) }, transform)
    };
    std::iter::repeat_with(|| [collider(), collider()])
        .filter(|[a, b]| a.bounds().overlaps(&b.bounds()))
        .filter_map(|[a, b]| Some([OrientedBox::of(&a)?, OrientedBox::of(&b)?]))
        .take(count)
        .collect()
}

pub fn boxes(table: &mut Table) {
    let pairs = box_pairs(20_000);
    let to_peer = |shape: OrientedBox| {
        let rotation = Rotation::from_array(shape.rotation.as_quat().to_array());
        (Pose::from_parts(narrow(shape.center), rotation), Cuboid::new(narrow(shape.half_size)))
    };
    let peer_pairs: Vec<_> = pairs.iter().map(|pair| pair.map(to_peer)).collect();
    let per_pair = |times: [f64; 2]| times.map(|time| time / pairs.len() as f64);

    let ours = || pairs.iter().filter(|[a, b]| a.touches(b)).count();
    let peer = || {
        let test = |[a, b]: &&[(Pose, Cuboid); 2]| {
            intersection_test(&a.0, &a.1, &b.0, &b.1).is_ok_and(|found| found.intersecting)
        };
        peer_pairs.iter().filter(test).count()
    };
    assert_agree(ours(), peer());
    table.faster("Oriented boxes whose AABBs overlap: yes or no", per_pair(race(60, ours, peer)));

    let ours = || pairs.iter().filter_map(|[a, b]| std::hint::black_box(a.contact(b))).count();
    // The manifold keeps its memory, but is emptied so that nothing is known from the last pair.
    let mut manifold = ContactManifold::<(), ()>::new();
    let peer = || {
        for [a, b] in &peer_pairs {
            manifold.clear();
            contact_manifold_cuboid_cuboid(&a.0.inv_mul(&b.0), &a.1, &b.1, 0.0, &mut manifold);
            std::hint::black_box(&manifold);
        }
    };
    table.faster("Oriented boxes: full contact", per_pair(race(60, ours, peer)));
}
