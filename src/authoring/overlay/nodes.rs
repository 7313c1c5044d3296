//! The overlays of leaves, nodes and links.
//!
//! Each layer draws its nodes nearest the focus, up to its share of the budget. Coarse layers have
//! few nodes and so cover the whole volume, while fine ones gather where the designer is looking.

use std::collections::BinaryHeap;
use std::sync::Arc;

use glam::{DVec3, UVec3};
use voxwing_runtime::geometry::Aabb;
use voxwing_runtime::svo::{Grid, Layers, Link, NodeState, Octree, VoxelBox};

use super::builder::Part;
use super::focus::{Lens, Ranked};
use super::{Color, Drawing, Switches};

pub(super) const LEAF_COLOR: Color = Color::rgb(40, 196, 160);
pub(super) const LINK_COLOR: Color = Color::SKY;
pub(super) const COARSER_LINK_COLOR: Color = Color::ORANGE;

/// The colour of a layer in an octree of `layers` layers. `None` is a leaf's single voxel.
pub(super) fn layer_color(layer: Option<u8>, layers: u8) -> Color {
    Color::ramp(layer.map_or(0.0, |layer| f32::from(layer + 1) / f32::from(layers + 1)))
}

pub(super) struct Structure<'a> {
    layers: &'a Layers,
    lens: &'a Lens,
    switches: &'a Switches,
}

impl<'a> Structure<'a> {
    pub fn new(octree: &'a Octree, lens: &'a Lens, switches: &'a Switches) -> Self {
        Self { layers: octree.layers(), lens, switches }
    }

    pub fn leaves(&self, budget: usize) -> Part {
        let is_leaf = |link| self.layers.leaf(link).is_some();
        self.by_layer(&[0], budget, is_leaf, |links, drawing| {
            self.outline(links, LEAF_COLOR.alpha(self.opacity(0)), drawing)
        })
    }

    pub fn nodes(&self, budget: usize) -> Part {
        self.by_layer(
            &self.shown_layers(),
            budget,
            |_| true,
            |links, drawing| {
                let layer = links.first().map(|link| link.layer());
                self.outline(
                    links,
                    layer_color(layer, self.lens.grid.layers())
                        .alpha(self.opacity(layer.unwrap_or(0))),
                    drawing,
                );
            },
        )
    }

    /// The links of the nodes that a path can pass through: free ones and leaves.
    pub fn links(&self, budget: usize) -> Part {
        let is_open = |link| {
            self.layers.node(link).first_child().is_none()
                && self.layers.node(link).state() != NodeState::Blocked
        };
        self.by_layer(&self.shown_layers(), budget, is_open, |links, drawing| {
            links.iter().for_each(|&link| self.draw_links(link, drawing));
        })
    }

    /// The closer together a layer's lines look, the fainter they are, so they never make a wall.
    fn opacity(&self, layer: u8) -> f32 {
        let share = self.lens.share_of_picture(f64::from(4_u32 << layer)) as f32;
        if self.switches.keep_to_slice() { 0.9 } else { (18.0 * share).clamp(0.24, 0.75) }
    }

    /// From the coarsest, so that what a sparse layer leaves of its share goes to the denser ones.
    fn shown_layers(&self) -> Vec<u8> {
        (0..=self.lens.grid.layers())
            .rev()
            .filter(|&layer| self.switches.shows_layer(layer))
            .collect()
    }

    fn by_layer(
        &self,
        shown: &[u8],
        mut budget: usize,
        wanted: impl Fn(Link) -> bool,
        draw: impl Fn(&[Link], &mut Drawing),
    ) -> Part {
        // Merged lines are fewer than this, but longer, and length is what costs in software.
        const LINES_PER_NODE: usize = 5;
        let mut part = Part::default();
        for (done, &layer) in shown.iter().enumerate() {
            let share = budget / (shown.len() - done);
            // Lattices seen through one another turn to fog long before the budget is spent.
            let overlaid = if self.switches.keep_to_slice() { 1 } else { shown.len().div_ceil(2) };
            let mut most = share / LINES_PER_NODE / overlaid;
            let links = self.nearest(layer, most + 1, &wanted);
            let drawing = loop {
                let mut drawing = Drawing::default();
                draw(&links[..most.min(links.len())], &mut drawing);
                if drawing.line_count() <= share {
                    break drawing;
                }
                most = most * 2 / 3;
            };
            part.is_reduced |= links.len() > most;
            budget -= drawing.line_count().max(most.min(links.len()) * LINES_PER_NODE * overlaid);
            // Coarse lines are drawn last, over the fine ones that they coincide with.
            part.drawings.insert(0, Arc::new(drawing));
        }
        part
    }

    /// Up to `count` wanted nodes of a layer, nearest first: a best-first descent from the root.
    fn nearest(&self, layer: u8, count: usize, wanted: impl Fn(Link) -> bool) -> Vec<Link> {
        let ranked = |link: Link| {
            let bounds = self.layers.bounds(link);
            let counts = bounds.voxel_count() > 0 && (link.layer() > layer || wanted(link));
            let distance = counts.then(|| self.distance_if_shown(&bounds.to_aabb()))??;
            Some(Ranked(-distance, link))
        };
        let mut found = Vec::new();
        let mut open: BinaryHeap<_> = ranked(self.layers.root()).into_iter().collect();
        while let Some(Ranked(_, link)) = open.pop().filter(|_| found.len() < count) {
            if link.layer() == layer {
                found.push(link);
            } else {
                open.extend(children(self.layers, link).filter_map(ranked));
            }
        }
        found
    }

    fn distance_if_shown(&self, bounds: &Aabb) -> Option<f64> {
        let (grid, switches) = (&self.lens.grid, self.switches);
        if switches.keep_to_slice() {
            let (axis, position) = switches.slice.in_grid(grid);
            if !(bounds.min[axis]..bounds.max[axis]).contains(&position) {
                return None;
            }
        }
        let distance = self.lens.distance(bounds);
        let is_near = switches.max_distance.is_none_or(|most| distance * grid.voxel_size() <= most);
        (is_near && self.lens.sees(bounds)).then_some(distance)
    }

    fn outline(&self, links: &[Link], color: Color, drawing: &mut Drawing) {
        outline_boxes(
            links.iter().map(|&link| self.layers.bounds(link)),
            &self.lens.grid,
            color,
            drawing,
        );
    }

    fn draw_links(&self, link: Link, drawing: &mut Drawing) {
        let center = |link| center_of(self.layers, &self.lens.grid, link);
        let opacity = self.opacity(link.layer());
        for (slot, neighbour) in self.layers.node(link).neighbours().into_iter().enumerate() {
            match neighbour {
                // Many of these meet at one centre, so they fade on the way.
                Some(coarser) if coarser.layer() > link.layer() => {
                    let colors = [1.0, 0.15].map(|share| COARSER_LINK_COLOR.alpha(share * opacity));
                    drawing.gradient_line(center(link), center(coarser), colors);
                }
                // A childless neighbour on the low side draws this line itself.
                Some(peer) if slot % 2 == 0 || self.layers.node(peer).first_child().is_some() => {
                    drawing.line(center(link), center(peer), LINK_COLOR.alpha(opacity));
                }
                _ => {}
            }
        }
    }
}

pub(super) fn children(layers: &Layers, link: Link) -> impl Iterator<Item = Link> + use<> {
    let first = layers.node(link).first_child();
    first.into_iter().flat_map(|first| {
        (0..8).map(move |child| Link::new(first.layer(), first.index() + child, 0))
    })
}

pub(super) fn center_of(layers: &Layers, grid: &Grid, link: Link) -> DVec3 {
    grid.to_world(layers.bounds(link).to_aabb().center())
}

/// Draws the edges of boxes, each once, and those that continue one another as one line.
pub(super) fn outline_boxes(
    boxes: impl Iterator<Item = VoxelBox>,
    grid: &Grid,
    color: Color,
    drawing: &mut Drawing,
) {
    // An edge is its axis and its place on the other two, then its start and end.
    let mut edges = Vec::new();
    for VoxelBox { min, max } in boxes {
        for axis in 0..3 {
            let [u, v] = [1, 2].map(|step| (axis + step) % 3);
            for (at_u, at_v) in
                [(min[u], min[v]), (min[u], max[v]), (max[u], min[v]), (max[u], max[v])]
            {
                edges.push((
                    (axis as u64) << 48
                        | u64::from(at_u) << 32
                        | u64::from(at_v) << 16
                        | u64::from(min[axis]),
                    max[axis],
                ));
            }
        }
    }
    edges.sort_unstable_by_key(|edge| edge.0);
    edges.dedup_by(|next, line| {
        let continues = next.0 >> 16 == line.0 >> 16 && u32::from(next.0 as u16) <= line.1;
        line.1 = if continues { line.1.max(next.1) } else { line.1 };
        continues
    });
    for (key, end) in edges {
        let axis = (key >> 48) as usize;
        let mut point = UVec3::ZERO;
        [point[(axis + 1) % 3], point[(axis + 2) % 3]] =
            [32, 16].map(|shift| u32::from((key >> shift) as u16));
        let [from, to] = [u32::from(key as u16), end].map(|along| {
            point[axis] = along;
            grid.to_world(point.as_dvec3().min(grid.extent()))
        });
        drawing.line(from, to, color);
    }
}
