//! Many leaves, nodes or links at once, as far as the reach goes.
//!
//! Each layer draws its nodes nearest the subject, up to its share of the budget, from a region
//! that is as wide in nodes as every other layer's. Coarse layers so cover the whole volume, fine
//! ones gather where the designer is looking, and the work is the same in a world of any size.

use std::collections::BinaryHeap;
use std::sync::Arc;

use glam::{DVec3, UVec3};
use voxwing_runtime::svo::{Link, NodeState, Octree, VoxelBox};

use super::Switches;
use super::builder::Part;
use super::focus::{Lens, Ranked};
use super::reach::Scope;
use super::region::{Region, direction_of, side_of};
use crate::picture::palette::{self, COARSER_LINK, LEAF, LINK};
use crate::picture::{Color, Drawing};

/// Merged lines are fewer than this, but longer, and length is what costs in software.
const LINES_PER_NODE: usize = 5;

/// The links of nodes that look smaller than this share of the picture's height cannot be followed.
const LEAST_LINKED: f64 = 1.0 / 40.0;

pub(super) struct Lattice<'a> {
    pub octree: &'a Octree,
    pub lens: &'a Lens,
    pub scope: &'a Scope,
    pub switches: &'a Switches,
}

impl Lattice<'_> {
    pub fn leaves(&self, budget: usize) -> Part {
        let is_leaf = |region: &Region, link| region.layers.leaf(link).is_some();
        self.by_layer(&[0], budget, is_leaf, |region, links, drawing| {
            self.outline(region, links, LEAF.alpha(self.opacity(0)), drawing)
        })
    }

    /// Round a route, only the nodes that it is flown in: their ancestors would hide them.
    pub fn nodes(&self, budget: usize) -> Part {
        let is_route = matches!(self.scope, Scope::Route(_));
        let is_wanted = |region: &Region, link| !is_route || is_flown_in(region, link);
        self.by_layer(&self.shown_layers(), budget, is_wanted, |region, links, drawing| {
            let layer = links.first().map_or(0, |link| link.layer());
            let color = palette::layer(Some(layer), region.grid.layers());
            self.outline(region, links, color.alpha(self.opacity(layer)), drawing);
        })
    }

    pub fn links(&self, budget: usize) -> Part {
        let is_one_layer = matches!(self.scope, Scope::Layer(_));
        let is_wanted = |region: &Region, link| {
            is_flown_in(region, link)
                || is_one_layer && region.layers.node(link).state() == NodeState::Mixed
        };
        let is_far_reaching = matches!(self.scope, Scope::Plane { .. } | Scope::Everything);
        let (layers, too_small): (Vec<_>, Vec<_>) =
            self.shown_layers().into_iter().partition(|&it| {
                !is_far_reaching || self.lens.share_of_picture(side_of(it).into()) >= LEAST_LINKED
            });
        let part = self.by_layer(&layers, budget, is_wanted, |region, links, drawing| {
            links.iter().for_each(|&link| self.draw_links(region, link, drawing));
        });
        Part { is_reduced: part.is_reduced || !too_small.is_empty(), ..part }
    }

    /// The closer together a layer's lines look, the fainter they are, so they never make a wall.
    fn opacity(&self, layer: u8) -> f32 {
        let share = self.lens.share_of_picture(side_of(layer).into()) as f32;
        if self.scope.is_thin() {
            (36.0 * share).clamp(0.35, 0.85)
        } else {
            (18.0 * share).clamp(0.24, 0.6)
        }
    }

    /// From the coarsest, so that what a sparse layer leaves of its share goes to the denser ones.
    fn shown_layers(&self) -> Vec<u8> {
        let is_shown = |&layer: &u8| match *self.scope {
            Scope::Layer(only) => layer == only,
            _ => self.switches.shows_layer(layer),
        };
        (0..=self.lens.grid.layers()).rev().filter(is_shown).collect()
    }

    fn by_layer(
        &self,
        shown: &[u8],
        mut budget: usize,
        is_wanted: impl Fn(&Region, Link) -> bool,
        draw: impl Fn(&Region, &[Link], &mut Drawing),
    ) -> Part {
        let (mut part, reach) = (Part::default(), self.switches.detail.reach_in_nodes());
        for (done, &layer) in shown.iter().enumerate() {
            let share = budget / (shown.len() - done);
            // Lattices seen through one another turn to fog long before the budget is spent.
            let overlaid = if self.scope.is_thin() { 1 } else { shown.len().div_ceil(2) };
            let mut most = share / LINES_PER_NODE / overlaid;
            let region = Region::around(self.octree, self.lens.point(), reach + 2, layer);
            let mut links = self.nearest(&region, layer, most + 1, &is_wanted);
            let (found, farthest) = (links.len(), f64::from(reach * side_of(layer)));
            links.retain(|&it| self.lens.distance(&region.layers.bounds(it).to_aabb()) <= farthest);
            let drawing = loop {
                let mut drawing = Drawing::default();
                draw(&region, &links[..most.min(links.len())], &mut drawing);
                if drawing.line_count() <= share {
                    break drawing;
                }
                most = most * 2 / 3;
            };
            part.is_reduced |= found > most.min(links.len());
            budget -= drawing.line_count().max(most.min(links.len()) * LINES_PER_NODE * overlaid);
            // Coarse lines are drawn last, over the fine ones that they coincide with.
            part.drawings.insert(0, Arc::new(drawing));
        }
        part
    }

    /// Up to `count` wanted nodes of a layer, nearest first: a best-first descent from the root.
    fn nearest(
        &self,
        region: &Region,
        layer: u8,
        count: usize,
        is_wanted: impl Fn(&Region, Link) -> bool,
    ) -> Vec<Link> {
        let ranked = |link: Link| {
            let counts = link.layer() > layer || is_wanted(region, link);
            Some(Ranked(-counts.then(|| self.distance_if_shown(region, link))??, link))
        };
        let mut found = Vec::new();
        let mut open: BinaryHeap<_> = ranked(region.layers.root()).into_iter().collect();
        while let Some(Ranked(_, link)) = open.pop().filter(|_| found.len() < count) {
            if link.layer() == layer {
                found.push(link);
            } else {
                open.extend(region.layers.node(link).children().filter_map(ranked));
            }
        }
        found
    }

    fn distance_if_shown(&self, region: &Region, link: Link) -> Option<f64> {
        let voxels = region.layers.bounds(link);
        let (bounds, is_inside) = (voxels.to_aabb(), voxels.voxel_count() > 0);
        let distance = self.lens.distance(&bounds);
        (is_inside && self.scope.takes(&bounds, distance) && self.lens.sees(&bounds))
            .then_some(distance)
    }

    /// A line joins the centres of two nodes of a layer, which link to each other. A link to a
    /// coarser node goes one way, and many go to the same one, so each is a short arrow through the
    /// face: drawn to the centre, they would hide all else.
    fn draw_links(&self, region: &Region, link: Link, drawing: &mut Drawing) {
        let bounds = |link| region.layers.bounds(link).to_aabb();
        let place = |point| region.grid.to_world(self.scope.flattened(point));
        let (own, opacity) = (bounds(link), self.opacity(link.layer()));
        for (slot, neighbour) in region.layers.node(link).neighbours().into_iter().enumerate() {
            let is_off_plane = matches!(self.scope, Scope::Plane { axis, .. } if *axis == slot / 2);
            let Some(neighbour) = neighbour.filter(|_| !is_off_plane) else { continue };
            let is_shown = self.distance_if_shown(region, neighbour).is_some();
            if matches!(self.scope, Scope::Route(_)) && !is_shown {
                continue;
            }
            if neighbour.layer() > link.layer() {
                let step = direction_of(slot) * own.size();
                let is_flat =
                    matches!(self.scope, Scope::Plane { axis, .. } if *axis == (slot / 2 + 1) % 3);
                let barb = DVec3::AXES[(slot / 2 + if is_flat { 2 } else { 1 }) % 3] * own.size();
                let tip = own.center() + step * 0.9;
                for from in
                    [own.center(), tip - step * 0.2 + barb * 0.1, tip - step * 0.2 - barb * 0.1]
                {
                    drawing.line(place(from), place(tip), COARSER_LINK.alpha(opacity + 0.15));
                }
            } else if slot % 2 == 0 || !is_shown || !is_flown_in(region, neighbour) {
                // Otherwise the neighbour on the low side draws this line itself.
                let ends = [own, bounds(neighbour)].map(|it| place(it.center()));
                drawing.line(ends[0], ends[1], LINK.alpha(opacity * 0.8));
            }
        }
    }

    /// Draws the edges of nodes, each once, and those that continue one another as one line.
    fn outline(&self, region: &Region, links: &[Link], color: Color, drawing: &mut Drawing) {
        let mut edges = Vec::new();
        for VoxelBox { mut min, mut max } in links.iter().map(|&link| region.layers.bounds(link)) {
            if let Scope::Plane { axis, .. } = *self.scope {
                (min[axis], max[axis]) = (0, 0);
            }
            for axis in (0..3).filter(|&axis| min[axis] < max[axis]) {
                let [u, v] = [1, 2].map(|step| (axis + step) % 3);
                for at in [[min[u], min[v]], [min[u], max[v]], [max[u], min[v]], [max[u], max[v]]] {
                    edges.push(Edge { axis, at, start: min[axis], end: max[axis] });
                }
            }
        }
        edges.sort_unstable();
        edges.dedup_by(|next, line| {
            let continues = (next.axis, next.at) == (line.axis, line.at) && next.start <= line.end;
            line.end = if continues { line.end.max(next.end) } else { line.end };
            continues
        });
        for Edge { axis, at, start, end } in edges {
            let mut point = UVec3::ZERO;
            [point[(axis + 1) % 3], point[(axis + 2) % 3]] = at;
            let [from, to] = [start, end].map(|along| {
                point[axis] = along;
                let local = point.as_dvec3().min(region.grid.extent());
                region.grid.to_world(self.scope.flattened(local))
            });
            drawing.line(from, to, color);
        }
    }
}

/// Sorted, the edges of one line come together and in order.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Edge {
    axis: usize,
    /// Its place on the other two axes.
    at: [u32; 2],
    start: u32,
    end: u32,
}

/// Whether a path can pass through the node itself: a free node or a leaf.
fn is_flown_in(region: &Region, link: Link) -> bool {
    region.layers.node(link).state() == NodeState::Free || region.layers.leaf(link).is_some()
}
