//! The tree as a diagram. Nodes glide to new places, so that a rotation is seen as a swap.

use std::collections::{HashMap, HashSet};

use eframe::egui::{
    Align2, Color32, Painter, Pos2, Rect, Response, Role, Sense, Shape, Stroke, Ui, Vec2,
    WidgetInfo, pos2, vec2,
};
use voxwing_authoring::document::{Document, ObjectId};
use voxwing_authoring::lab::tree::{
    BoxFilter, Diagram, DiagramNode, NodeId, NodeView, Trace, lineage, objects_under,
};
use voxwing_authoring::picture::palette;

use super::{CHOSEN, Request};
use crate::editor::collision::paint::{SMALL, ink, well};
use crate::editor::theme::Palette;
use crate::editor::widgets::{counted, grouped, size_text};
use voxwing_runtime::collision::inspect::{InspectTree, InspectWorld};

/// In points.
const COLUMN: f32 = 13.0;
const TALLEST_ROW: f32 = 36.0;
const GUTTER: f32 = 26.0;
const CAPTION: f32 = 22.0;
const REACH: f32 = 14.0;
/// The seconds in which a node covers most of the way to its new place.
const GLIDE: f32 = 0.09;
/// The most selected objects whose way from the root is marked.
const MOST_MARKED: usize = 8;

#[derive(Default)]
pub struct DiagramUi {
    /// The node at the top, where that is not the root.
    top: Option<NodeId>,
    chosen: Option<NodeId>,
    hovered: Option<NodeId>,
    /// Where each node was last drawn, from the diagram's corner.
    places: HashMap<NodeId, Vec2>,
}

/// One frame's diagram, on the screen.
struct Sheet<'a> {
    diagram: Diagram,
    places: Vec<Pos2>,
    area: Rect,
    row_height: f32,
    top_depth: u32,
    height: u32,
    trace: Option<&'a Trace>,
    /// The selected objects' leaves and all above them.
    marked: HashSet<NodeId>,
}

impl DiagramUi {
    /// The node to show in the viewport.
    pub fn focus(&self) -> Option<NodeId> {
        self.hovered.or(self.chosen)
    }

    pub fn show(
        &mut self,
        ui: &Ui,
        rect: Rect,
        stage: &Document,
        trace: Option<&Trace>,
        filter: &mut BoxFilter,
    ) -> Option<Request> {
        let (world, painter) = (stage.world(), well(ui, rect));
        let response = ui.interact(rect, ui.scope_id().with("diagram"), Sense::CLICK);
        response.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, "Tree diagram"));
        self.top.take_if(|id| world.node(*id).is_none());
        self.chosen.take_if(|id| world.node(*id).is_none());
        let top = self.top.and_then(|id| world.node(id)).or(world.tree().root())?;

        let selected = stage.selection().objects().take(MOST_MARKED);
        let mut wanted: Vec<_> =
            selected.filter_map(|id| world.node(NodeId::Leaf(id.index()))).collect();
        let marked = wanted.iter().flat_map(|leaf| lineage(*leaf)).map(|node| node.id()).collect();
        wanted.extend(self.chosen.and_then(|id| world.node(id)));
        let area =
            Rect::from_min_max(rect.min + vec2(GUTTER, 12.0), rect.max - vec2(8.0, CAPTION + 8.0));
        let diagram = Diagram::new(top, (area.width() / COLUMN) as usize, &wanted);
        let row_height = (area.height() / (diagram.rows - 1).max(1) as f32).clamp(1.0, TALLEST_ROW);
        let sheet = Sheet {
            places: self.glide(ui, &diagram, area, row_height),
            diagram,
            area,
            row_height,
            top_depth: lineage(top).count() as u32 - 1,
            height: world.tree().height(),
            trace,
            marked,
        };

        self.hovered = response.hover_pos().and_then(|pointer| sheet.node_at(pointer));
        sheet.paint_depths(ui, &painter, filter.depth.filter(|_| trace.is_none()));
        sheet.paint_nodes(ui, &painter, [self.chosen, self.hovered]);
        self.paint_caption(ui, &painter, stage, trace);
        if let Some(depth) = sheet.clicked_depth(&response) {
            filter.depth = (filter.depth != Some(depth)).then_some(depth);
            return None;
        }
        self.respond(&response, stage, top)
    }

    fn glide(&mut self, ui: &Ui, diagram: &Diagram, area: Rect, row_height: f32) -> Vec<Pos2> {
        let share = 1.0 - (-ui.input(|input| input.stable_dt) / GLIDE).exp();
        let before = std::mem::take(&mut self.places);
        let place = |node: &DiagramNode| {
            let x = node.column / diagram.columns as f32 * area.width();
            let goal = vec2(x, node.row as f32 * row_height);
            let left = before.get(&node.id).map_or(Vec2::ZERO, |old| (*old - goal) * (1.0 - share));
            let has_arrived = left.length() < 0.5;
            if !has_arrived {
                ui.ctx().request_repaint();
            }
            let place = if has_arrived { goal } else { goal + left };
            self.places.insert(node.id, place);
            area.min + place
        };
        diagram.nodes.iter().map(place).collect()
    }

    fn respond(&mut self, response: &Response, stage: &Document, top: NodeView) -> Option<Request> {
        let node = self.hovered.and_then(|id| stage.world().node(id));
        if response.secondary_clicked() {
            return Some(Request::Select(objects_under(node?).collect()));
        }
        if response.double_clicked() {
            match node {
                Some(leaf) if leaf.height() == 0 => return Some(Request::Frame(leaf.bounds())),
                Some(branch) if branch.id() != top.id() => self.top = Some(branch.id()),
                _ => self.top = None,
            }
        } else if response.clicked() {
            self.chosen = self.hovered;
            return node?.leaf().map(|(id, _)| Request::Select(vec![ObjectId::from_index(id)]));
        }
        None
    }

    fn paint_caption(&self, ui: &Ui, painter: &Painter, stage: &Document, trace: Option<&Trace>) {
        let palette = Palette::of(ui.ctx());
        let foot = painter.clip_rect().shrink2(vec2(8.0, 5.0));
        let objects = stage.world().len();
        let (count, color) = match trace {
            Some(trace) => {
                let (ours, all) = (counted(trace.tests(), "box test"), grouped(objects));
                (format!("{ours}; brute force takes {all}"), palette.text_strong)
            }
            None => (counted(objects, "object"), palette.text_weak),
        };
        let count = painter.text(foot.right_bottom(), Align2::RIGHT_BOTTOM, count, SMALL, color);
        let (text, color) = match self.focus().and_then(|id| stage.world().node(id)) {
            Some(node) => (describe(node, stage, trace), palette.text),
            None if self.top.is_some() => {
                ("Double-click the background to go back to the root".into(), palette.accent)
            }
            None => {
                let help = "Click a node to see its box. Double-click opens it; right-click selects its objects";
                (help.into(), palette.text_weak)
            }
        };
        let room = painter.with_clip_rect(painter.clip_rect().with_max_x(count.left() - 12.0));
        room.text(foot.left_bottom(), Align2::LEFT_BOTTOM, text, SMALL, color);
    }
}

fn describe(node: NodeView, stage: &Document, trace: Option<&Trace>) -> String {
    const NAMED: usize = 3;
    let objects = Vec::from_iter(objects_under(node));
    let names: Vec<_> = objects.iter().take(NAMED).filter_map(|&id| stage.name_of(id)).collect();
    let mut names = names.join(", ");
    if objects.len() > NAMED {
        names += &format!(" and {} more", grouped(objects.len() - NAMED));
    }
    let kind = if node.height() == 0 { "Leaf" } else { "Branch" };
    let verdict = trace.map_or(String::new(), |trace| {
        format!(", {}", trace.verdict(node.id()).map_or("never visited", |it| it.name()))
    });
    let size = size_text((node.bounds().size() * 100.0).round() / 100.0);
    format!("{kind} at depth {}{verdict}  ·  {size}  ·  {names}", lineage(node).count() - 1)
}

impl Sheet<'_> {
    fn node_at(&self, pointer: Pos2) -> Option<NodeId> {
        let distances = self.places.iter().map(|place| place.distance(pointer));
        let near = distances.zip(&self.diagram.nodes).filter(|(distance, _)| *distance < REACH);
        near.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, node)| node.id)
    }

    /// The depth whose number in the gutter was clicked.
    fn clicked_depth(&self, response: &Response) -> Option<u32> {
        let pointer = response.interact_pointer_pos().filter(|_| response.clicked())?;
        let row = ((pointer.y - self.area.top()) / self.row_height).round() as u32;
        (pointer.x < self.area.left() - 4.0 && row < self.diagram.rows)
            .then_some(self.top_depth + row)
    }

    fn paint_depths(&self, ui: &Ui, painter: &Painter, shown: Option<u32>) {
        let palette = Palette::of(ui.ctx());
        let every = (12.0 / self.row_height).ceil() as u32;
        for row in 0..self.diagram.rows {
            let (depth, y) = (self.top_depth + row, self.area.top() + row as f32 * self.row_height);
            if shown == Some(depth) {
                let band = Stroke::new(self.row_height.min(18.0), palette.accent_soft);
                painter.hline(painter.clip_rect().x_range(), y, band);
            }
            if row % every == 0 {
                let at = pos2(self.area.left() - GUTTER / 2.0, y);
                painter.text(at, Align2::CENTER_CENTER, depth, SMALL, palette.text_weak);
            }
        }
    }

    /// By depth; or with a probe, by its verdict, and `None` where it never came.
    fn color(&self, ui: &Ui, node: &DiagramNode) -> Option<Color32> {
        let color = match self.trace {
            Some(trace) => trace.verdict(node.id)?.color(),
            None => palette::depth(self.top_depth + node.row, self.height),
        };
        Some(ink(ui, color))
    }

    fn paint_nodes(&self, ui: &Ui, painter: &Painter, ringed: [Option<NodeId>; 2]) {
        let palette = Palette::of(ui.ctx());
        let nodes = || self.diagram.nodes.iter().zip(self.places.iter().copied());
        for (node, at) in nodes() {
            let stroke = match self.color(ui, node) {
                _ if self.marked.contains(&node.id) => Stroke::new(2.0, palette.selection),
                Some(color) => Stroke::new(1.2, color.gamma_multiply(0.6)),
                None => Stroke::new(1.0, palette.hovered),
            };
            if let Some(parent) = node.parent {
                painter.line_segment([self.places[parent], at], stroke);
            }
        }
        let radius = (self.row_height * 0.3).clamp(2.5, 4.5);
        for (node, at) in nodes() {
            let color = self.color(ui, node).unwrap_or(palette.hovered);
            if node.is_folded {
                let corners = [vec2(0.0, -1.0), vec2(1.1, 1.6), vec2(-1.1, 1.6)];
                let corners = corners.map(|corner| at + corner * radius).to_vec();
                painter.add(Shape::convex_polygon(corners, color, Stroke::NONE));
            } else if let NodeId::Leaf(_) = node.id {
                painter.rect_filled(
                    Rect::from_center_size(at, Vec2::splat(2.0 * radius)),
                    1.5,
                    color,
                );
            } else {
                painter.circle(at, radius - 0.8, palette.sunken, Stroke::new(1.6, color));
            }
            if ringed.contains(&Some(node.id)) {
                painter.circle_stroke(at, radius + 4.5, Stroke::new(2.0, ink(ui, CHOSEN)));
            }
        }
    }
}
