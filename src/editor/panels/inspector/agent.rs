//! An agent's size, the limits that it must obey, and the taste that it follows where it can.

use eframe::egui::Ui;
use voxwing_authoring::document::AgentId;
use voxwing_authoring::level::{Agent, AgentPreset, MAX_MAGNITUDE};

use super::fields::{self, ACCELERATION, DISTANCE, Quantity, TURN_RATE};
use super::{Form, level};
use crate::editor::widgets::{self, short_number};

const CLIMB: Quantity = Quantity::new(0.0..=90.0, 0.25, "°");
const CLIMB_COST: Quantity = Quantity::new(0.0..=1000.0, 0.02, " ×");
/// In metres: the band that is offered first.
const FIRST_BAND: [f64; 2] = [5.0, 20.0];

pub fn show(ui: &mut Ui, form: &mut Form, id: AgentId) {
    widgets::section(ui, "Agent");
    form.fields("Apply preset", id, |agent| {
        let current = AgentPreset::of(agent).map_or("Custom", AgentPreset::name);
        let presets = AgentPreset::ALL.map(|preset| (preset.name(), preset));
        if let Some(preset) = fields::list(ui, "Preset", current, presets) {
            *agent = preset.applied_to(agent);
        }
    });
    level::agent_radius(ui, form, id, "Radius");
    fields::note(ui, "Paths keep this far from every wall. Each agent gets a bake of its own.");
    widgets::section(ui, "Limits");
    form.fields("Change agent", id, |agent| limits(ui, agent));
    widgets::section(ui, "Taste");
    form.fields("Change agent", id, |agent| taste(ui, agent));
}

fn limits(ui: &mut Ui, agent: &mut Agent) {
    let top = Quantity::new(agent.min_speed.max(0.01)..=1e6_f64.max(agent.min_speed), 0.05, " m/s");
    let top = if agent.min_speed > 0.0 {
        top.because("It cannot be under the least speed.")
    } else {
        top
    };
    fields::number(ui, "Speed", &mut agent.speed, &top);
    let least =
        Quantity::new(0.0..=agent.speed, 0.05, " m/s").because("It is from 0 to the top speed.");
    fields::number(ui, "Least speed", &mut agent.min_speed, &least)
        .on_hover_text("0 if it can hover. Otherwise it circles while it waits");
    fields::number(ui, "Acceleration", &mut agent.acceleration, &ACCELERATION);
    fields::number(ui, "Turn rate", &mut agent.turn_rate, &TURN_RATE)
        .on_hover_text("How fast its nose swings. It does not limit where it flies");
    fields::number(ui, "Turn radius", &mut agent.turn_radius, &DISTANCE.at_speed(0.2))
        .on_hover_text("0 if it can turn on the spot");
    fields::number(ui, "Max climb", &mut agent.max_climb, &CLIMB)
        .on_hover_text("Its steepest climb or dive; 90° if it can fly straight up");
    let tightest = agent.limits().tightest_turn();
    if tightest > agent.turn_radius {
        let tightest = short_number(tightest, 1);
        fields::note(
            ui,
            format!("At its least speed, this acceleration holds no turn under {tightest} m."),
        );
    }
}

fn taste(ui: &mut Ui, agent: &mut Agent) {
    let mut keeps_height = agent.height.is_some();
    let switch = widgets::row(ui, "Height", |ui| ui.checkbox(&mut keeps_height, "Keep a band"));
    if switch
        .on_hover_text("Above what is straight below. Paths leave it only where they must")
        .changed()
    {
        agent.height = keeps_height.then_some(FIRST_BAND);
    }
    if let Some([low, high]) = &mut agent.height {
        let height = |range| {
            Quantity::new(range, 0.1, " m")
                .because("The band runs up from the lowest to the highest.")
        };
        fields::number(ui, "Highest", high, &height(*low..=MAX_MAGNITUDE));
        fields::number(ui, "Lowest", low, &height(0.0..=*high));
    }
    fields::number(ui, "Clearance", &mut agent.clearance, &DISTANCE)
        .on_hover_text("The room that it likes between itself and the walls");
    fields::number(ui, "Climb cost", &mut agent.climb_cost, &CLIMB_COST)
        .on_hover_text("The metres of level flight that it would add to save one of climbing");
}
