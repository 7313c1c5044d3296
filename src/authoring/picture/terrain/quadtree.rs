//! The patches of one heightfield: measuring their errors, choosing among them, and meshing them.

use std::collections::{BinaryHeap, HashMap};
use std::sync::Arc;

use glam::{DAffine3, DVec2, DVec3, UVec2};
use voxwing_runtime::geometry::{Aabb, Heightfield};

use super::Patch;
use crate::picture::{Camera, Surface};

/// Squares along the side of a patch.
const SIDE: u32 = 32;
/// An error that does not show, as a share of the picture's height.
pub(super) const UNSEEN: f64 = 1.0 / 700.0;
/// For one terrain, all round the eye. This holds rough ground to half a million triangles.
const MOST_PATCHES: usize = 220;

/// A patch's place in the quadtree.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Node {
    level: u32,
    /// Counted in patches of its level.
    column: u32,
    row: u32,
}

impl Node {
    /// The samples from one of its vertices to the next.
    fn stride(self) -> u32 {
        1 << self.level
    }

    fn first_sample(self) -> UVec2 {
        UVec2::new(self.column, self.row) * SIDE * self.stride()
    }

    fn parent(self) -> Self {
        Self { level: self.level + 1, column: self.column / 2, row: self.row / 2 }
    }
}

#[derive(Clone, Copy)]
struct Measure {
    error: f64,
    /// Round the true surface.
    bounds: Aabb,
}

pub(super) struct Quadtree {
    pub field: Arc<Heightfield>,
    root: Node,
    measures: HashMap<Node, Measure>,
    built: HashMap<Node, Arc<Surface>>,
}

impl Quadtree {
    pub(super) fn new(field: &Arc<Heightfield>) -> Self {
        let patches = (field.samples().max_element() - 1).div_ceil(SIDE);
        let root = Node { level: patches.next_power_of_two().ilog2(), column: 0, row: 0 };
        let (measures, built) = Default::default();
        let mut tree = Self { field: Arc::clone(field), root, measures, built };
        tree.measure(root);
        tree
    }

    fn last_sample(&self) -> UVec2 {
        self.field.samples() - 1
    }

    /// Those of the four that begin on the field.
    fn quarters(&self, node: Node) -> impl Iterator<Item = Node> + use<> {
        let last = self.last_sample();
        let quarter = move |(x, z): (u32, u32)| {
            let level = node.level.checked_sub(1)?;
            let quarter = Node { level, column: 2 * node.column + x, row: 2 * node.row + z };
            quarter.first_sample().cmplt(last).all().then_some(quarter)
        };
        [(0, 0), (1, 0), (0, 1), (1, 1)].into_iter().filter_map(quarter)
    }

    /// The sample at each vertex of a patch. Those at the field's far edges have fewer squares.
    fn vertices(&self, node: Node) -> (UVec2, impl Fn(UVec2) -> UVec2 + use<>) {
        let (first, last, stride) = (node.first_sample(), self.last_sample(), node.stride());
        let squares = ((last - first + stride - 1) / stride).min(UVec2::splat(SIDE));
        (squares, move |vertex: UVec2| (first + vertex * stride).min(last))
    }

    /// Measures a patch and all below it. Its error is at most that of its quarters, plus the most
    /// by which their vertices lie off it. So no spire is overlooked, however thin.
    fn measure(&mut self, node: Node) -> Measure {
        let mut whole = Measure { error: 0.0, bounds: Aabb::EMPTY };
        for quarter in self.quarters(node) {
            let Measure { error, bounds } = self.measure(quarter);
            let (squares, sample) = self.vertices(quarter);
            let off =
                grid(squares + 1).map(|vertex| self.height_off(node.stride(), sample(vertex)));
            whole.error = whole.error.max(error + off.fold(0.0, f64::max));
            whole.bounds = whole.bounds.union(&bounds);
        }
        if node.level == 0 {
            let (squares, sample) = self.vertices(node);
            whole.bounds =
                Aabb::from_points(grid(squares + 1).map(|it| self.field.vertex(sample(it))));
        }
        self.measures.insert(node, whole);
        whole
    }

    /// How far a sample lies off the surface through every `stride`-th one.
    fn height_off(&self, stride: u32, sample: UVec2) -> f64 {
        let height = |sample| self.field.vertex(sample).y;
        let first = sample / stride * stride;
        let last = (first + stride).min(self.last_sample());
        let within = (sample - first).as_dvec2() / (last - first).as_dvec2().max(DVec2::ONE);
        let off_diagonal =
            if within.x > within.y { first.with_x(last.x) } else { first.with_y(last.y) };
        let [first, middle, last] = [first, off_diagonal, last].map(height);
        let coarse = first
            + (middle - first) * within.max_element()
            + (last - middle) * within.min_element();
        (height(sample) - coarse).abs()
    }

    pub(super) fn choose(&self, transform: &DAffine3, camera: &Camera) -> Vec<Node> {
        let (eye, metres_high) = (camera.eye(), transform.y_axis.length());
        // The bits of a float that is not negative sort as it does.
        let with_seen_error = |node: Node| {
            let Measure { error, bounds } = self.measures[&node];
            let bounds = bounds.transformed(transform);
            let from = if camera.pose.orthographic { camera.pivot() } else { eye };
            let distance = from.distance(from.clamp(bounds.min, bounds.max));
            let picture = camera.height_at(eye + camera.forward() * distance);
            // An orthographic picture has one scale, and is cut off round the pivot.
            let seen = error * metres_high / picture.max(distance / 2.0).max(1e-9);
            (seen.to_bits(), node)
        };
        let mut chosen = BinaryHeap::from([with_seen_error(self.root)]);
        while let Some(&(seen, worst)) = chosen.peek()
            && f64::from_bits(seen) > UNSEEN
            && chosen.len() + 3 <= MOST_PATCHES
        {
            debug_assert!(worst.level > 0, "the finest patches have no error");
            chosen.pop();
            chosen.extend(self.quarters(worst).map(with_seen_error));
        }
        let mut nodes: Vec<Node> = chosen.into_iter().map(|(_, node)| node).collect();
        // The finest are the nearest. Drawn first, they spare the card what they hide.
        nodes.sort_unstable();
        nodes
    }

    pub(super) fn patch(&mut self, node: Node) -> Patch {
        let mut bounds = self.measures[&node].bounds;
        bounds.min.y = self.field.bounds().min.y;
        let surface = self.built.get(&node).cloned().unwrap_or_else(|| self.surface(node).into());
        self.built.insert(node, Arc::clone(&surface));
        Patch { surface, bounds }
    }

    /// Frees the patches that nothing draws any more.
    pub(super) fn forget_unused(&mut self) {
        self.built.retain(|_, surface| Arc::strong_count(surface) > 1);
    }

    fn surface(&self, node: Node) -> Surface {
        let (squares, sample) = self.vertices(node);
        let corner =
            |vertex| (self.field.vertex(sample(vertex)), self.normal(node, sample(vertex)));
        let corners: Vec<_> = grid(squares + 1).map(corner).collect();
        let corner = |vertex: UVec2| corners[(vertex.x + vertex.y * (squares.x + 1)) as usize];
        let mut surface = Surface { origin: corners[0].0, ..Surface::default() };
        for square in grid(squares) {
            // The same diagonal as the heightfield's own.
            let halves = [(0, 0), (1, 1), (1, 0), (0, 0), (0, 1), (1, 1)];
            for (point, normal) in halves.map(|step| corner(square + UVec2::from(step))) {
                surface.push_ground(point, normal);
            }
        }

        // A neighbour that was not split has about the error of this patch's parent, or less.
        let depth = 2.0 * self.measures.get(&node.parent()).map_or(0.0, |parent| parent.error);
        let (lowest, last) = (self.field.bounds().min.y, self.last_sample());
        let rim = [UVec2::ZERO, squares.with_y(0), squares, squares.with_x(0), UVec2::ZERO];
        for &[from, to] in rim.array_windows() {
            let [a, b] = [from, to].map(&sample);
            let is_cliff = (a.cmpeq(b) & (a.cmpeq(UVec2::ZERO) | a.cmpeq(last))).any();
            let along = to.as_ivec2() - from.as_ivec2();
            let outward = DVec3::new(along.y.into(), 0.0, (-along.x).into());
            for step in 0..along.abs().max_element() {
                let ends =
                    [step, step + 1].map(|n| corner(from.wrapping_add_signed(along.signum() * n)));
                for (end, is_hem) in
                    [(0, false), (1, false), (1, true), (0, false), (1, true), (0, true)]
                {
                    let (point, normal) = ends[end];
                    // At the field's own edges the skirt is the side of the solid ground.
                    let hem = if is_cliff { lowest } else { (point.y - depth).max(lowest) };
                    let point = if is_hem { point.with_y(hem) } else { point };
                    surface.push_ground(point, if is_cliff { outward } else { normal });
                }
            }
        }
        surface
    }

    /// From the slope across the patch's own squares, since finer bumps would only flicker.
    fn normal(&self, node: Node, sample: UVec2) -> DVec3 {
        let [east, south] = UVec2::AXES.map(|axis| {
            let step = axis * node.stride().div_ceil(2);
            self.field.vertex(sample + step) - self.field.vertex(sample.saturating_sub(step))
        });
        south.cross(east)
    }
}

/// The places from 0 up to, and not including, `end`, row by row.
pub(super) fn grid(end: UVec2) -> impl Iterator<Item = UVec2> {
    (0..end.y).flat_map(move |row| (0..end.x).map(move |column| UVec2::new(column, row)))
}
