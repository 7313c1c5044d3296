//! The Octree page: all about the node that the view is about, and the bake's counts.

use eframe::egui::{
    Button, Grid, Rect, RichText, Role, ScrollArea, Sense, Ui, Vec2, WidgetInfo, vec2,
};
use glam::UVec3;
use voxwing_authoring::picture::overlay::{DIRECTIONS, NodeAddress, NodeReport, Relative};
use voxwing_authoring::picture::palette::BLOCKED;
use voxwing_runtime::Navigation;
use voxwing_runtime::svo::{NodeState, Octree};

use super::NavigationUi;
use crate::editor::theme::Palette;
use crate::editor::viewport::{Viewport, to_color32};
use crate::editor::widgets::{empty_state, grouped, short_number};

/// The side of one of a leaf's bits, in points.
const BIT: f32 = 11.0;

impl NavigationUi {
    pub fn octree_tab(&mut self, ui: &mut Ui, viewport: &mut Viewport) {
        let Some(bake) = self.job.bake() else {
            return empty_state(ui, "Press Generate, then point at the level to inspect a node.");
        };
        self.overlays.nodes.is_in_front = true;
        let followed = ScrollArea::both().auto_shrink(false).show(ui, |ui| {
            ui.spacing_mut().interact_size.y = 18.0;
            ui.spacing_mut().button_padding = vec2(6.0, 0.0);
            let linked =
                self.overlays.nodes.subject().and_then(|report| node(ui, report, viewport));
            ui.add_space(4.0);
            octrees(ui, &bake.navigation).or(linked)
        });
        if let Some(address) = followed.inner {
            self.overlays.nodes.pinned = Some(address);
            if let Some(octree) = bake.navigation.octrees().get(address.octree) {
                self.overlays.switches.agent = octree.agent();
            }
        }
    }
}

/// A row for each octree. Returns the root that was asked for.
fn octrees(ui: &mut Ui, navigation: &Navigation) -> Option<NodeAddress> {
    let mut followed = None;
    Grid::new("octrees").spacing([22.0, 4.0]).show(ui, |ui| {
        for title in
            ["Volume", "Agent", "Layers", "Voxel", "Nodes", "Leaves", "Blocked voxels", "Islands"]
        {
            ui.weak(title);
        }
        let megabytes = short_number(navigation.memory_bytes() as f64 / 1e6, 2);
        ui.weak(format!("{megabytes} MB in all"));
        ui.end_row();
        for (index, octree) in navigation.octrees().iter().enumerate() {
            counts(ui, navigation, octree);
            if ui.button("Root").on_hover_text("Inspect the node that holds all others").clicked() {
                let layer = octree.grid().layers();
                followed = Some(NodeAddress { octree: index, voxel: UVec3::ZERO, layer });
            }
            ui.end_row();
        }
    });
    followed
}

fn counts(ui: &mut Ui, navigation: &Navigation, octree: &Octree) {
    let (stats, agent) = (octree.stats(), &navigation.agents()[octree.agent()]);
    ui.label(octree.name());
    ui.label(format!("{}, {} m", agent.name, short_number(agent.radius, 3)));
    ui.label(octree.grid().layers().to_string());
    ui.label(format!("{} m", short_number(octree.grid().voxel_size(), 4)));
    for count in [stats.nodes, stats.leaves, stats.blocked_voxels, stats.islands.into()] {
        ui.label(grouped(count as usize));
    }
}

/// Returns the node whose link was followed.
fn node(ui: &mut Ui, report: &NodeReport, viewport: &mut Viewport) -> Option<NodeAddress> {
    let mut followed = None;
    let mut link = |ui: &mut Ui, name: &str, relative: Option<Relative>| {
        ui.weak(name);
        followed = link_button(ui, name, relative).or(followed);
    };
    ui.horizontal_top(|ui| {
        Grid::new("node").spacing([10.0, 3.0]).show(ui, |ui| facts(ui, report, viewport));
        ui.add_space(14.0);
        Grid::new("links").spacing([8.0, 3.0]).min_col_width(18.0).show(ui, |ui| {
            link(ui, "Parent", report.parent);
            link(ui, "First child", report.children.first().copied());
            ui.end_row();
            for (side, name) in DIRECTIONS.into_iter().enumerate() {
                link(ui, name, report.neighbours[side]);
                if side % 2 == 1 {
                    ui.end_row();
                }
            }
        });
        if let Some(bits) = report.leaf {
            ui.add_space(14.0);
            ui.vertical(|ui| leaf(ui, bits));
        }
    });
    followed
}

fn facts(ui: &mut Ui, report: &NodeReport, viewport: &mut Viewport) {
    let Relative { link, state, .. } = report.node;
    ui.weak("Layer");
    ui.label(format!("{}, {} m a side", link.layer(), short_number(report.side, 3)));
    ui.end_row();
    ui.weak("Morton code");
    ui.label(grouped(report.morton as usize)).on_hover_text(format!("{:#b}", report.morton));
    ui.end_row();
    ui.weak("Link");
    ui.label(format!("{}:{}, {}", link.layer(), link.index(), state_name(state))).on_hover_text(
        format!("Layer, and index among the nodes round this one: {:#010x}", link.bits()),
    );
    ui.end_row();
    ui.weak("Volume");
    ui.horizontal(|ui| {
        ui.label(&report.volume);
        if ui.button("Frame").on_hover_text("Bring the node into view").clicked() {
            viewport.frame(&report.bounds.grown(1.5 * report.side));
        }
    });
}

fn link_button(ui: &mut Ui, name: &str, relative: Option<Relative>) -> Option<NodeAddress> {
    let text = relative.map_or("none".to_owned(), |Relative { link, state, .. }| {
        format!("layer {}, {}", link.layer(), state_name(state))
    });
    let button = Button::new(RichText::new(text).size(12.5)).min_size(vec2(112.0, 18.0));
    let response = ui.add_enabled(relative.is_some(), button);
    response.widget_info(|| WidgetInfo::labeled(Role::Button, relative.is_some(), name));
    let response = response.on_hover_text("Follow the link");
    relative.filter(|_| response.clicked()).map(|relative| relative.address)
}

fn state_name(state: NodeState) -> &'static str {
    match state {
        NodeState::Free => "free",
        NodeState::Blocked => "blocked",
        NodeState::Mixed => "mixed",
        NodeState::Outside => "outside",
    }
}

/// The leaf as four floors seen from above, the lowest first.
fn leaf(ui: &mut Ui, bits: u64) {
    let palette = Palette::of(ui.ctx());
    ui.label(RichText::new(format!("{bits:#018x}")).monospace())
        .on_hover_text("Bit x + 4y + 16z is set where that voxel is blocked");
    ui.horizontal_top(|ui| {
        for y in 0..4 {
            ui.vertical(|ui| {
                ui.spacing_mut().item_spacing.y = 1.0;
                let (floor, _) = ui.allocate_exact_size(Vec2::splat(4.0 * BIT), Sense::hover());
                for (x, z) in (0..16_u8).map(|index| (index % 4, index / 4)) {
                    let corner = floor.min + vec2(x.into(), z.into()) * BIT;
                    let is_blocked = bits >> (x + 4 * y + 16 * z) & 1 == 1;
                    let color = if is_blocked { to_color32(BLOCKED) } else { palette.hovered };
                    let cell = Rect::from_min_size(corner, Vec2::splat(BIT - 1.0));
                    ui.painter().rect_filled(cell, 1.5, color);
                }
                ui.label(RichText::new(format!("y = {y}")).small().weak());
            });
        }
    });
}
