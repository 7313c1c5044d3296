//! One object's place in the tree: its leaf, the boxes above it, and what moving it does to them.

use glam::DVec3;
use voxwing_runtime::collision::inspect::{InspectTree, InspectWorld};
use voxwing_runtime::geometry::Aabb;

use super::{NodeId, NodeView, lineage, objects_under};
use crate::document::{Document, ObjectId, Revision};
use crate::lab::wire;
use crate::picture::palette::{self, GHOST, SUBJECT};
use crate::picture::{Color, Drawing, Figure, Mark, Style, unit_cube_onto};

/// Only the ancestors of so many objects paint them. More would bury the subject, and slow a drag.
const MOST_PAINTED: usize = 16;
/// Counting farther than this on every frame of a drag is not worth the number.
const MOST_COUNTED: usize = 999;

/// Follows one object from edit to edit, and keeps its figure up to date.
#[derive(Default)]
pub struct Ancestry {
    source: Option<(Revision, Option<ObjectId>)>,
    place: Option<Place>,
    /// The latest since this object became the subject.
    reinsertion: Option<Reinsertion>,
    /// Whether it has moved since then, and stayed inside its fattened box.
    has_moved_within: bool,
    figure: Figure,
}

/// Where an object was when it was last looked at.
struct Place {
    object: ObjectId,
    own: Aabb,
    /// Its leaf, then each branch up to the root.
    lineage: Vec<(NodeId, Aabb)>,
}

/// A leaf was taken out of the tree and put back with a new fattened box.
#[derive(Clone, Debug, PartialEq)]
pub struct Reinsertion {
    /// The leaf's box before, and its parent's unless it was the root.
    pub leaf: Aabb,
    pub parent: Option<Aabb>,
    /// The branches now above the leaf whose boxes are new or have changed.
    pub refitted: Vec<NodeId>,
}

impl Ancestry {
    /// With no subject, the figure is of the root and its two children.
    pub fn update(&mut self, document: &Document, subject: Option<ObjectId>) -> &Figure {
        let source = Some((document.revision(), subject));
        if std::mem::replace(&mut self.source, source) != source {
            let leaf = subject.and_then(|id| document.world().node(NodeId::Leaf(id.index())));
            self.follow(leaf.and_then(Place::of));
            self.figure = leaf.map_or_else(|| top_of(document), |leaf| self.draw(document, leaf));
        }
        &self.figure
    }

    pub fn reinsertion(&self) -> Option<&Reinsertion> {
        self.reinsertion.as_ref()
    }

    fn follow(&mut self, place: Option<Place>) {
        let before = std::mem::replace(&mut self.place, place);
        let Some((old, new)) =
            before.zip(self.place.as_ref()).filter(|(old, new)| old.object == new.object)
        else {
            (self.reinsertion, self.has_moved_within) = (None, false);
            return;
        };
        if old.lineage[0] != new.lineage[0] {
            let changed = new.lineage[1..].iter().filter(|node| !old.lineage.contains(node));
            self.has_moved_within = false;
            self.reinsertion = Some(Reinsertion {
                leaf: old.lineage[0].1,
                parent: old.lineage.get(1).map(|(_, bounds)| *bounds),
                refitted: changed.map(|(id, _)| *id).collect(),
            });
        } else if old.own != new.own {
            self.has_moved_within = true;
        }
    }

    fn draw(&self, document: &Document, leaf: NodeView) -> Figure {
        let name = leaf.leaf().and_then(|(id, _)| document.name_of(ObjectId::from_index(id)));
        let (height, lineage) = (document.world().tree().height(), Vec::from_iter(lineage(leaf)));
        let leaf_depth = lineage.len() as u32 - 1;
        let mut figure = Figure::debug("AABB tree");
        figure.caption = self.caption();
        figure.key(Mark::Outline(SUBJECT), "leaf, with room to move");
        let depths = (0..leaf_depth).map(|depth| (palette::depth(depth, height), depth));
        figure.key(Mark::Scale(depths.collect()), "ancestors, by depth");
        let words = format!("leaf, depth {leaf_depth}: {}", name.unwrap_or_default());
        figure.label(top_corner(leaf, 2), words, SUBJECT);
        figure.middle = Some(leaf.bounds().center());

        let (mut plain, mut bold, mut coats) = <(Drawing, Drawing, Drawing)>::default();
        let mut count = 1;
        for (&[child, branch], depth) in lineage.array_windows().zip((0..leaf_depth).rev()) {
            let color = palette::depth(depth, height);
            let sibling = branch.children().into_iter().flatten().find(|it| it.id() != child.id());
            let added = sibling.map(first_objects).unwrap_or_default();
            count += added.len();
            if count <= MOST_PAINTED {
                paint(&mut coats, document, &added, color);
            }
            let opacity = 0.85_f32.powi((leaf_depth - depth - 1) as i32).max(0.5);
            let is_refitted =
                self.reinsertion().is_some_and(|it| it.refitted.contains(&branch.id()));
            if is_refitted { &mut bold } else { &mut plain }
                .aabb(&set_off(branch), color.alpha(opacity));

            let role = match leaf_depth - depth {
                _ if depth == 0 => "root".to_owned(),
                1 => format!("parent, depth {depth}"),
                _ => format!("depth {depth}"),
            };
            let objects = match count {
                _ if depth == 0 => document.world().len().to_string(),
                ..=MOST_COUNTED => count.to_string(),
                _ => format!("over {MOST_COUNTED}"),
            };
            let note = if is_refitted { ", refitted" } else { "" };
            figure.label(
                top_corner(branch, depth),
                format!("{role}: {objects} objects{note}"),
                color,
            );
        }
        paint(&mut coats, document, &first_objects(leaf), SUBJECT);
        bold.aabb(&leaf.bounds(), SUBJECT);
        figure.draw(coats, Style::DEPTH_TESTED.one_sided());
        figure.draw(plain, Style::X_RAY.width(2.0));
        figure.draw(bold, Style::ON_TOP.width(3.0));

        if let Some(Reinsertion { leaf, parent, .. }) = self.reinsertion() {
            let mut ghosts = Drawing::default();
            for bounds in parent.iter().chain([leaf]) {
                ghosts.dashed_box(&unit_cube_onto(bounds), GHOST);
            }
            figure.draw(ghosts, Style::X_RAY.width(1.5));
            figure.key(Mark::Dashes(GHOST), "leaf and parent, before");
            figure.label(leaf.center().with_y(leaf.min.y), "taken out here", GHOST);
        }
        figure
    }

    fn caption(&self) -> String {
        match self.reinsertion() {
            _ if self.has_moved_within => {
                "It moved within its leaf's box, so the tree did not change.".to_owned()
            }
            Some(_) => "It left its leaf's box, so the leaf was taken out, and put back where it \
                        adds the least area. Any box that changed above it is bold."
                .to_owned(),
            None => "Each box holds two smaller ones. A query that misses a box skips all that \
                     is in it. Drag the object to see it reinserted."
                .to_owned(),
        }
    }
}

impl Place {
    fn of(leaf: NodeView) -> Option<Self> {
        let (id, own) = leaf.leaf()?;
        let lineage = lineage(leaf).map(|node| (node.id(), node.bounds())).collect();
        Some(Self { object: ObjectId::from_index(id), own, lineage })
    }
}

fn top_of(document: &Document) -> Figure {
    let (tree, mut lines) = (document.world().tree(), Drawing::default());
    let mut figure = Figure::debug("AABB tree");
    figure.caption = "Point at an object, or select one, to see the boxes that hold it.".to_owned();
    let children = tree.root().and_then(|root| root.children()).into_iter().flatten();
    for (index, node) in (0..).zip(tree.root().into_iter().chain(children)) {
        let color = palette::depth(index.min(1), tree.height());
        lines.aabb(&set_off(node), color);
        figure.label(top_corner(node, index), if index == 0 { "root" } else { "depth 1" }, color);
    }
    figure.draw(lines, Style::X_RAY.width(2.0));
    figure
}

/// Outer boxes share faces with inner ones. A sliver more for each level of height lets both
/// colours be seen.
pub(super) fn set_off(node: NodeView) -> Aabb {
    let sliver = node.bounds().size().max_element() * 1e-3 * f64::from(node.height());
    node.bounds().grown(sliver)
}

/// Nested boxes take turns at the corners, so that their labels keep apart.
fn top_corner(node: NodeView, turn: u32) -> DVec3 {
    let Aabb { min, max } = set_off(node);
    [max, max.with_x(min.x), max.with_z(min.z), min.with_y(max.y)][turn as usize % 4]
}

/// The objects under a node, up to just over [`MOST_COUNTED`].
fn first_objects(node: NodeView) -> Vec<ObjectId> {
    objects_under(node).take(MOST_COUNTED + 1).collect()
}

fn paint(coats: &mut Drawing, document: &Document, objects: &[ObjectId], color: Color) {
    let visible = objects.iter().filter(|&&id| document.is_visible(id));
    for collider in visible.filter_map(|&id| document.collider(id)) {
        for corners in wire::coat(collider, None) {
            coats.shaded_triangle(corners, color.darkened(0.85).alpha(0.75));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::level::{Level, Object, ShapeSpec};

    #[test]
    fn a_drag_shows_a_reinsertion_exactly_when_the_tree_makes_one() {
        let crate_at = |x: u32| Object {
            position: DVec3::X * 5.0 * f64::from(x),
            ..Object::new(format!("crate {x}"), ShapeSpec::Box { size: DVec3::ONE })
        };
        let objects = (0..12).map(crate_at).collect();
        let mut document = Document::from_level(Level { objects, ..Level::default() });
        let (id, mut ancestry) = (ObjectId::from_index(3), Ancestry::default());
        let leaf = |it: &Document| it.world().node(NodeId::Leaf(3)).unwrap().bounds();
        let mut reinsertions = 0;
        ancestry.update(&document, Some(id));
        for step in [0.02, 0.02, 31.0, 0.01, -0.5, -40.0] {
            let (before, done) = (leaf(&document), document.world().tree().activity().reinsertions);
            document.edit("Move", |it| it.update(id, |object| object.position.x += step));
            let figure = ancestry.update(&document, Some(id)).clone();
            let is_reinserted = document.world().tree().activity().reinsertions > done;
            assert_eq!(figure.caption.contains("taken out"), is_reinserted, "{step}");
            assert_eq!(ancestry.reinsertion().is_some_and(|it| it.leaf == before), is_reinserted);
            assert!(figure.labels.iter().any(|it| it.text.starts_with("root: 12 objects")));
            reinsertions += usize::from(is_reinserted);
        }
        assert!((2..6).contains(&reinsertions), "{reinsertions}");
        ancestry.update(&document, Some(ObjectId::from_index(4)));
        assert_eq!(ancestry.reinsertion(), None);
    }
}
