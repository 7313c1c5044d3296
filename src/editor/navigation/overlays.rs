//! The switches and filters of the octree's overlays, and those that show the flyable space.

use std::sync::Arc;

use eframe::egui::containers::menu::MenuConfig;
use eframe::egui::{ComboBox, PopupCloseBehavior, Ui};
use voxwing_authoring::document::Document;
use voxwing_authoring::jobs::{Bake, BakeState, OverlayJob, Wake};
use voxwing_authoring::picture::overlay::{Builder, Detail, Focus, Slice, SliceColoring, Switches};
use voxwing_runtime::{Agent, Navigation};

use super::NavigationUi;
use super::nodes::Nodes;
use super::routes::Routes;
use crate::editor::actions::Action;
use crate::editor::viewport::{PlaneCard, View, Viewport};
use crate::editor::widgets::{bar_menu, grouped, row, section};

pub(super) struct OctreeOverlays {
    pub switches: Switches,
    pub nodes: Nodes,
    job: OverlayJob,
    has_placed_slice: bool,
}

impl OctreeOverlays {
    pub fn new(wake: Wake) -> Self {
        Self {
            switches: Switches::default(),
            nodes: Nodes::new(Arc::clone(&wake)),
            job: OverlayJob::new(wake, Builder::space),
            has_placed_slice: false,
        }
    }

    pub fn take_error(&mut self) -> Option<String> {
        self.job.take_error().or_else(|| self.nodes.job.take_error())
    }

    pub fn draw(
        &mut self,
        viewport: &mut Viewport,
        view: &View,
        document: &Document,
        bake: &Arc<Bake>,
        routes: &Routes,
    ) {
        self.switches.agent = self.switches.agent.min(bake.navigation.agents().len() - 1);
        if self.switches.slice.enabled {
            self.slice_card(viewport, view, document);
        }
        self.job.update(bake, &self.switches, &Focus::new(document, view.camera, view.visibility));
        self.job.overlays().figures().for_each(|figure| viewport.show(view, figure));
        self.nodes.draw(viewport, view, document, (bake, routes), &mut self.switches);
    }

    fn slice_card(&mut self, viewport: &mut Viewport, view: &View, document: &Document) {
        let bounds = document.bounds_of_all(document.volumes().ids()).unwrap_or(view.camera.scene);
        let Slice { axis, position, coloring, .. } = &mut self.switches.slice;
        if !std::mem::replace(&mut self.has_placed_slice, true) {
            *position = Slice::first_height(document);
        }
        PlaneCard { title: "Slice", axis, position }.show(viewport, view, &bounds, |ui| {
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
            let before = switches.agent;
            agent_list(ui, switches, agents);
            if switches.agent != before {
                self.overlays.nodes.let_go();
            }
        }
    }
}

fn agent_list(ui: &mut Ui, switches: &mut Switches, agents: &[Agent]) {
    let shown = agents.get(switches.agent).map_or("", |agent| &agent.name);
    let list = ComboBox::from_id_salt("overlay agent").width(70.0).truncate().selected_text(shown);
    let list = ui.allocate_ui([96.0, 26.0].into(), |ui| {
        list.show_ui(ui, |ui| {
            for (index, agent) in agents.iter().enumerate() {
                ui.selectable_value(&mut switches.agent, index, &agent.name);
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
