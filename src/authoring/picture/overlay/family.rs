//! The picture of one node among its family: the cubes that hold it, what it holds, and its links.

use glam::{DAffine3, DVec3, UVec3};
use voxwing_runtime::svo::{Link, NodeState, VoxelBox};

use super::region::{Region, cube_of, direction_of, side_of};
use crate::picture::palette::{self, BLOCKED, COARSER_LINK, LINK, SUBJECT};
use crate::picture::{Color, Drawing, Figure, Mark, Style, length_text};

/// In the order of a node's links.
pub const DIRECTIONS: [&str; 6] = ["+X", "−X", "+Y", "−Y", "+Z", "−Z"];
pub(super) const SAME_LAYER: &str = "link in the same layer";
pub(super) const TO_COARSER: &str = "link to a coarser layer";

/// In sides of the node: an arrow's head, and the most that it reaches into a far larger cube.
const HEAD: f64 = 0.2;
const LONGEST_REACH: f64 = 1.7;

/// The figure, and where each link's arrow ends.
pub(super) fn draw(region: &Region, link: Link) -> (Figure, [Option<DVec3>; 6]) {
    let mut family = Family {
        region,
        link,
        side: region.grid.voxel_size() * f64::from(side_of(link.layer())),
        figure: Figure::debug("Octree"),
        far: Drawing::default(),
        near: Drawing::default(),
        bold: Drawing::default(),
    };
    family.add_node();
    let tips = std::array::from_fn(|slot| family.add_link(slot));
    family.add_ancestors();

    let Family { mut figure, far, near, bold, .. } = family;
    figure.draw(far, Style::X_RAY.width(1.5).one_sided());
    figure.draw(near, Style::ON_TOP.width(1.2).one_sided());
    figure.draw(bold, Style::ON_TOP.width(3.0));
    (figure, tips)
}

struct Family<'a> {
    region: &'a Region<'a>,
    link: Link,
    /// In metres.
    side: f64,
    figure: Figure,
    /// The cubes round the node, which walls may hide; what is inside it; and its cube and links.
    far: Drawing,
    near: Drawing,
    bold: Drawing,
}

impl Family<'_> {
    fn add_node(&mut self) {
        let (layers, layer) = (&self.region.layers, self.link.layer());
        let (cube, size) = (self.region.cube(self.link), length_text(self.side));
        self.bold.oriented_box(&cube, SUBJECT);
        let (words, caption) = match (layers.leaf(self.link), layers.node(self.link).state()) {
            (Some(bits), _) => {
                self.add_voxels(bits);
                let words = format!("leaf, {size}: {} of 64 voxels blocked", bits.count_ones());
                (words, "A leaf is the finest node: 4 × 4 × 4 voxels, one bit each.")
            }
            (_, NodeState::Mixed) => {
                self.add_children();
                let words = format!("layer {layer}, {size}: split in eight");
                (
                    words,
                    "A node with both air and wall in it is split in eight. Zoom in to descend.",
                )
            }
            (_, NodeState::Free) => {
                self.near.filled_box(&cube, SUBJECT.alpha(0.12));
                (format!("layer {layer}, {size}: free"), "A node that is all air is never split.")
            }
            _ => {
                self.near.filled_box(&cube, BLOCKED.alpha(0.5));
                let caption = "A node that is all wall is never split, and nothing links to it.";
                (format!("layer {layer}, {size}: blocked"), caption)
            }
        };
        self.figure.caption = format!(
            "{caption} Each face links to the neighbour of the same size, or else to the larger \
             one that covers that side."
        );
        self.figure.middle = Some(cube.translation);
        self.figure.label(cube.transform_point3(DVec3::new(-0.5, 0.5, 0.5)), words, SUBJECT);
    }

    fn add_voxels(&mut self, bits: u64) {
        let (bounds, cube) = (self.region.layers.bounds(self.link), self.region.cube(self.link));
        for bit in (0..64).filter(|bit| bits >> bit & 1 == 1) {
            let min = bounds.min + UVec3::new(bit % 4, bit / 4 % 4, bit / 16);
            let voxel = cube_of(self.region.grid, &VoxelBox { min, max: min + 1 });
            self.near.filled_box(&shrunk(voxel, 0.86), BLOCKED);
        }
        // A ring round the cube between each two planes of voxels, so that free ones can be counted.
        for axis in 0..3 {
            let [u, v] = [1, 2].map(|step| DVec3::AXES[(axis + step) % 3] / 2.0);
            for plane in 1..bounds.size()[axis] {
                let share = f64::from(plane) / f64::from(bounds.size()[axis]) - 0.5;
                let ring = [u + v, u - v, -u - v, v - u, u + v]
                    .map(|corner| cube.transform_point3(corner + DVec3::AXES[axis] * share));
                self.near.polyline(&ring, SUBJECT.alpha(0.3));
            }
        }
        self.figure.key(Mark::Fill(BLOCKED), "blocked voxel");
    }

    fn add_children(&mut self) {
        for child in self.region.layers.node(self.link).children() {
            let (cube, color) = (shrunk(self.region.cube(child), 0.88), self.color(child.layer()));
            let (fill, key) = match self.region.layers.node(child).state() {
                NodeState::Outside => continue,
                NodeState::Free => (None, (Mark::Outline(color), "free child")),
                NodeState::Mixed => (Some(color), (Mark::Fill(color), "mixed child")),
                NodeState::Blocked => (Some(BLOCKED), (Mark::Fill(BLOCKED), "blocked child")),
            };
            self.near.oriented_box(&cube, fill.unwrap_or(color));
            fill.inspect(|fill| self.near.filled_box(&cube, fill.alpha(0.45)));
            self.figure.key(key.0, key.1);
        }
    }

    /// Returns where the arrow ends, if there is a link.
    fn add_link(&mut self, slot: usize) -> Option<DVec3> {
        let (region, name) = (self.region, DIRECTIONS[slot]);
        let cube = region.cube(self.link);
        let face = cube.transform_point3(direction_of(slot) / 2.0);
        let Some(neighbour) = region.layers.node(self.link).neighbours()[slot] else {
            let (bounds, axis) = (region.layers.bounds(self.link), slot / 2);
            let is_at_rim = match slot % 2 {
                0 => bounds.max[axis] >= region.grid.dimensions()[axis],
                _ => bounds.min[axis] == 0,
            };
            let outward = region.grid.rotation() * direction_of(slot);
            let stop = face + outward * self.side * 0.25;
            self.near.line(face, stop, Color::GREY);
            self.near.circle(stop, outward, self.side * 0.07, Color::GREY);
            let why = if is_at_rim { "outside" } else { "all blocked" };
            self.figure.label_part(stop, format!("{name} no link: {why}"), Color::GREY, self.side);
            return None;
        };
        let is_coarser = neighbour.layer() > self.link.layer();
        let color = if is_coarser { COARSER_LINK } else { LINK };
        let reach = (region.center(neighbour) - face).clamp_length_max(LONGEST_REACH * self.side);
        let (tip, head) = (face + reach, reach.clamp_length_max(HEAD * self.side));
        self.bold.line(cube.translation, face, color);
        self.bold.cone(tip - head, tip, color);
        if is_coarser {
            self.bold.dashed_line(face, tip - head, 5, color);
            self.far.filled_box(&region.cube(neighbour), color.alpha(0.07));
            self.far.oriented_box(&region.cube(neighbour), color.alpha(0.8));
            self.figure.label_part(
                tip,
                format!("{name} to layer {}", neighbour.layer()),
                color,
                self.side,
            );
            self.figure.key(Mark::DashedArrow(color), TO_COARSER);
        } else {
            self.bold.line(face, tip - head, color);
            self.far.oriented_box(&region.cube(neighbour), color.alpha(0.3));
            self.figure.label_part(tip, name, color, self.side);
            self.figure.key(Mark::Arrow(color), SAME_LAYER);
        }
        Some(tip)
    }

    fn add_ancestors(&mut self) {
        let (region, top) = (self.region, self.region.grid.layers());
        let parent = |link: &Link| region.layers.node(*link).parent();
        for (steps, ancestor) in (0..).zip(std::iter::successors(parent(&self.link), parent)) {
            let (layer, color) = (ancestor.layer(), self.color(ancestor.layer()));
            // They share faces, so each stands a little outside the last. Far ones are only a hint.
            let cube = shrunk(region.cube(ancestor), 1.008);
            self.far.oriented_box(&cube, color.alpha(0.55_f32.powi(steps).max(0.16)));
            let words = match steps {
                _ if layer == top => format!("root, layer {layer}"),
                0 => format!("parent, layer {layer}"),
                _ => format!("layer {layer}"),
            };
            let corner = DVec3::new(if steps % 2 == 0 { 0.5 } else { -0.5 }, 0.5, -0.5);
            self.figure.label_part(
                cube.transform_point3(corner),
                words,
                color,
                self.side * 2.0_f64.powi(steps),
            );
        }
        self.figure.key(Mark::layers(top, |_| true), "layer");
    }

    fn color(&self, layer: u8) -> Color {
        palette::layer(Some(layer), self.region.grid.layers())
    }
}

fn shrunk(cube: DAffine3, share: f64) -> DAffine3 {
    cube * DAffine3::from_scale(DVec3::splat(share))
}
