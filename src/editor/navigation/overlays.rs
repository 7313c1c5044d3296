//! The switches and filters of the octree's overlays, and clicking a node.

use std::sync::Arc;

use eframe::egui::containers::menu::MenuConfig;
use eframe::egui::{Checkbox, ComboBox, DragValue, PopupCloseBehavior, Ui};
use voxwing_authoring::document::Document;
use voxwing_authoring::jobs::{Bake, BakeState, OverlayJob, Wake};
use voxwing_authoring::overlay::{
    Detail, Focus, NodeReport, Slice, SliceColoring, Style, Switches, pick_node,
};
use voxwing_runtime::{Agent, Navigation};

use super::NavigationUi;
use crate::editor::actions::Action;
use crate::editor::viewport::{PlaneCard, View, Viewport};
use crate::editor::widgets::{bar_menu, grouped, row, section};

pub(super) struct OctreeOverlays {
    pub switches: Switches,
    /// The Octree tab is showing in this frame, so clicks are meant for nodes.
    pub is_inspecting: bool,
    pub has_picked: bool,
    job: OverlayJob,
    has_placed_slice: bool,
}

impl OctreeOverlays {
    pub fn new(wake: Wake) -> Self {
        Self {
            switches: Switches::default(),
            is_inspecting: false,
            has_picked: false,
            job: OverlayJob::new(wake),
            has_placed_slice: false,
        }
    }

    pub fn take_error(&mut self) -> Option<String> {
        self.job.take_error()
    }

    pub fn selected(&self) -> Option<&NodeReport> {
        self.switches.selected.and(self.job.overlays().selected.as_ref())
    }

    pub fn hint(&self) -> Option<&'static str> {
        let hint = "Click: inspect a node  ·  Shift+click: select an object  ·  Esc: let go";
        self.switches.selected.map(|_| hint)
    }

    /// Returns whether a click chose a node.
    pub fn pick(&mut self, view: &View, document: &Document, bake: &Bake) -> bool {
        let wants_clicks = self.is_inspecting || self.switches.show_structure();
        let is_plain = view.response.ctx.input(|input| input.modifiers.is_none());
        let click = view.response.interact_pointer_pos().filter(|_| view.response.clicked());
        let Some(position) = click.filter(|_| wants_clicks && is_plain && !view.navigating) else {
            return false;
        };
        let surface = view.pick(document, position).map(|pick| pick.point);
        let (ray, section) = (view.ray(position), &view.visibility.section);
        self.switches.selected =
            pick_node(&bake.navigation, &self.switches, &ray, section, surface);
        self.has_picked = self.switches.selected.is_some();
        self.has_picked
    }

    pub fn draw(
        &mut self,
        viewport: &mut Viewport,
        view: &View,
        document: &Document,
        bake: &Arc<Bake>,
    ) {
        self.is_inspecting = false;
        self.switches.agent = self.switches.agent.min(bake.navigation.agents().len() - 1);
        if self.switches.slice.enabled {
            self.slice_card(view, document);
        }
        self.job.update(bake, &self.switches, &Focus::new(document, view.camera, view.visibility));
        for overlay in &self.job.overlays().shown {
            overlay.drawings.iter().for_each(|drawing| viewport.draw(drawing, overlay.style));
            viewport.legend(&overlay.title, overlay.legend.iter().cloned());
        }
        if let Some(report) = self.selected() {
            viewport.draw(&report.surroundings, Style::X_RAY);
            viewport.draw(&report.outline, Style::ON_TOP.width(2.0));
        }
    }

    fn slice_card(&mut self, view: &View, document: &Document) {
        let bounds = document.bounds_of_all(document.volumes().ids()).unwrap_or(view.camera.scene);
        let Slice { axis, position, coloring, .. } = &mut self.switches.slice;
        if !std::mem::replace(&mut self.has_placed_slice, true) {
            *position = Slice::first_height(document);
        }
        let row = view.visibility.section.enabled.into();
        PlaneCard { title: "Slice", row, axis, position }.show(view, &bounds, |ui| {
            ui.spacing_mut().item_spacing.x = 3.0;
            ui.selectable_value(coloring, SliceColoring::Island, "Islands")
                .on_hover_text("One colour for each part of the space that hangs together");
            ui.selectable_value(coloring, SliceColoring::Layer, "Layers")
                .on_hover_text("Each free node in the colour of its layer");
        });
    }
}

impl NavigationUi {
    /// The switch of the overlay that `action` turns on and off.
    pub fn switch(&mut self, action: Action) -> Option<&mut bool> {
        let switches = &mut self.overlays.switches;
        Some(match action {
            Action::ToggleSlice => &mut switches.slice.enabled,
            Action::ToggleVoxels => &mut switches.blocked,
            Action::ToggleLeaves => &mut switches.leaves,
            Action::ToggleNodes => &mut switches.nodes,
            Action::ToggleLinks => &mut switches.links,
            Action::ToggleJoins => &mut switches.joins,
            Action::ToggleZones => &mut self.zones.are_shown,
            _ => return None,
        })
    }

    /// An overlay of the octree is there to be seen, so the first one starts a bake.
    pub fn generate_for_overlays(&mut self, document: &Document) {
        if !self.overlays.switches.show_nothing() && self.state() == BakeState::NeverBaked {
            self.generate(document);
        }
    }

    /// The overlays' menu of filters and their agent, for a horizontal bar.
    pub fn filters_ui(&mut self, ui: &mut Ui) {
        let switches = &mut self.overlays.switches;
        let navigation = self.job.bake().map(|bake| &bake.navigation);
        let config = MenuConfig::new().close_behavior(PopupCloseBehavior::CloseOnClickOutside);
        bar_menu(ui, "Filters", config, |ui| {
            ui.set_width(300.0);
            filters(ui, switches, navigation);
        });
        if let Some(agents) = navigation.map(Navigation::agents).filter(|agents| agents.len() > 1) {
            agent_list(ui, switches, agents);
        }
    }
}

fn agent_list(ui: &mut Ui, switches: &mut Switches, agents: &[Agent]) {
    let shown = agents.get(switches.agent).map_or("", |agent| &agent.name);
    let list = ComboBox::from_id_salt("overlay agent").width(70.0).truncate().selected_text(shown);
    let list = ui.allocate_ui([96.0, 26.0].into(), |ui| {
        list.show_ui(ui, |ui| {
            for (index, agent) in agents.iter().enumerate() {
                if ui.selectable_value(&mut switches.agent, index, &agent.name).changed() {
                    switches.selected = None;
                }
            }
        })
    });
    let help = "The agent that the overlays, the probe and the leak trace are for";
    list.inner.response.accessible_name("Shown agent").on_hover_text(help);
}

fn filters(ui: &mut Ui, switches: &mut Switches, navigation: Option<&Navigation>) {
    ui.spacing_mut().button_padding.x = 7.0;
    section(ui, "Layers of nodes and links");
    let octrees = navigation.iter().flat_map(|navigation| navigation.octrees());
    match octrees.map(|octree| octree.grid().layers()).max() {
        Some(top) => layer_switches(ui, switches, top),
        None => drop(ui.weak("Press Generate first")),
    }
    section(ui, "Leaves, nodes and links");
    let beyond = Checkbox::new(&mut switches.beyond_slice, "Also away from the slice");
    ui.add_enabled(switches.slice.enabled, beyond)
        .on_disabled_hover_text("With the slice on, only those that it passes through are shown");
    ui.horizontal(|ui| {
        let mut is_limited = switches.max_distance.is_some();
        let mut metres = switches.max_distance.unwrap_or(10.0);
        ui.checkbox(&mut is_limited, "Only within")
            .on_hover_text("Of what is in the middle of the view");
        let field = DragValue::new(&mut metres).range(0.1..=1e6).speed(0.1).suffix(" m");
        ui.name_inputs("Distance", |ui| ui.add_enabled(is_limited, field));
        switches.max_distance = is_limited.then_some(metres);
    });
    section(ui, "Budget");
    row(ui, "Detail", |ui| {
        for detail in Detail::ALL {
            let most = grouped(detail.budget());
            ui.selectable_value(&mut switches.detail, detail, detail.name())
                .on_hover_text(format!("At most {most} lines or triangles in each overlay"));
        }
    });
}

fn layer_switches(ui: &mut Ui, switches: &mut Switches, top: u8) {
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        for layer in 0..=top {
            let button = ui.selectable_label(switches.shows_layer(layer), layer.to_string());
            if button.on_hover_text("Shift+click: this layer alone").clicked() {
                let alone = ui.input(|input| input.modifiers.shift);
                switches.hidden_layers =
                    if alone { !0 } else { switches.hidden_layers } ^ 1 << layer;
            }
        }
        if ui.button("All").clicked() {
            switches.hidden_layers = 0;
        }
    });
}
