//! A squad's fliers, order, start and expectation, and the player's start.

use std::mem::discriminant;

use eframe::egui::Ui;
use glam::DVec3;
use voxwing_authoring::document::{Item, PlayerId, SquadId, Table};
use voxwing_authoring::level::{MOST_FLIERS, Order, Squad, Start};

use super::Form;
use super::fields::{self, DISTANCE, PLACE, Quantity, SIZE};
use crate::editor::actions::Action;
use crate::editor::widgets;

const COUNT: Quantity = Quantity::new(1.0..=MOST_FLIERS as f64, 0.2, "");
const DELAY: Quantity = Quantity::new(0.0..=1e6, 0.05, " s");
const DEADLINE: Quantity = Quantity::new(0.1..=1e6, 0.1, " s");

pub fn show(ui: &mut Ui, form: &mut Form, id: SquadId) {
    let document = &*form.document;
    let (agents, routes) = (names(document.agents()), names(document.routes()));
    let mut others = names(document.squads());
    others.retain(|name| Some(name.as_str()) != document.name_of(id));
    let lacks_player =
        document.player().is_none() && document.get(id).is_some_and(Squad::needs_a_player);

    form.fields("Change squad", id, |squad| {
        widgets::section(ui, "Squad");
        fields::agent(ui, &mut squad.agent, &agents);
        widgets::row(ui, "Fliers", |ui| {
            fields::whole(ui, &mut squad.count, &COUNT, ui.available_width())
                .accessible_name("Fliers")
        });
        fields::vector(ui, "Position", &mut squad.position, &PLACE);
        widgets::section(ui, "Order");
        order(ui, squad, &routes, &others);
        widgets::section(ui, "Start");
        start(ui, squad);
        if squad.order.can_arrive() || squad.arrive_within.is_some() {
            widgets::section(ui, "Expectation");
            expectation(ui, squad);
        }
    });
    if lacks_player {
        ui.add_space(6.0);
        fields::note(ui, "This needs the player, and the level has none.");
        form.menus.button(ui, Action::AddPlayer);
    }
}

fn names<T: Item>(table: &Table<T>) -> Vec<String> {
    table.iter().map(|(_, item)| item.name().to_owned()).collect()
}

/// Lets the designer choose another kind of value. The kind that it has keeps its fields.
fn kind<T: Clone>(ui: &mut Ui, label: &str, value: &mut T, kinds: &[(&str, T)]) {
    let is_own = |other: &T| discriminant(other) == discriminant(value);
    let own = kinds.iter().find(|(_, other)| is_own(other)).map_or("", |(name, _)| name);
    let chosen = fields::list(ui, label, own, kinds.iter().map(|(name, it)| (*name, it)));
    if let Some(other) = chosen.filter(|other| !is_own(other)) {
        *value = other.clone();
    }
}

fn order(ui: &mut Ui, squad: &mut Squad, routes: &[String], others: &[String]) {
    let mut kinds = vec![
        ("Hold", Order::Hold),
        ("Go to a point", Order::GoTo(squad.position + DVec3::X * 5.0)),
    ];
    if let Some(route) = squad.order.route().or(routes.first()) {
        kinds.push(("Follow a route", Order::Follow { route: route.clone() }));
        kinds.push(("Patrol a route", Order::Patrol { route: route.clone() }));
    }
    kinds.extend([
        ("Chase", Order::Chase { distance: 3.0, squad: None }),
        ("Flee", Order::Flee { distance: 10.0, squad: None }),
        ("Escort", Order::Escort { squad: None }),
        ("Wander", Order::Wander { radius: 6.0 }),
    ]);
    kind(ui, "Order", &mut squad.order, &kinds);

    if let Some(route) = squad.order.route_mut()
        && let Some(other) = fields::list(ui, "Route", route, routes.iter().map(|it| (&**it, it)))
    {
        route.clone_from(other);
    }
    if let Some(target) = squad.order.target_mut() {
        const PLAYER: &str = "The player";
        let squads = others.iter().map(|name| (name.as_str(), Some(name)));
        let choices = [(PLAYER, None)].into_iter().chain(squads);
        if let Some(other) = fields::list(ui, "Whom", target.as_deref().unwrap_or(PLAYER), choices)
        {
            *target = other.cloned();
        }
    }
    match &mut squad.order {
        Order::GoTo(goal) => fields::vector(ui, "Goal", goal, &PLACE),
        Order::Chase { distance, .. } | Order::Flee { distance, .. } => {
            fields::number(ui, "Distance", distance, &DISTANCE);
        }
        Order::Wander { radius } => _ = fields::number(ui, "Radius", radius, &SIZE),
        _ => {}
    }
    widgets::row(ui, "", |ui| ui.checkbox(&mut squad.formation, "In formation"))
        .on_hover_text("The first takes the order, and the rest keep a wedge behind it");
}

fn start(ui: &mut Ui, squad: &mut Squad) {
    let usual = (squad.position + DVec3::Z * 5.0, DVec3::splat(4.0));
    let (center, size) = squad.start.trigger().unwrap_or(usual);
    let kinds = [
        ("At once", Start::AtOnce),
        ("After a delay", Start::After(5.0)),
        ("Player enters box", Start::PlayerEnters { center, size }),
        ("Anyone enters box", Start::AnyEnters { center, size }),
        ("The game calls it", Start::Called),
    ];
    kind(ui, "When", &mut squad.start, &kinds);
    if let Start::After(seconds) = &mut squad.start {
        fields::number(ui, "Delay", seconds, &DELAY);
    }
    if let Some((center, size)) = squad.start.trigger_mut() {
        fields::vector(ui, "Centre", center, &PLACE);
        fields::vector(ui, "Size", size, &SIZE);
    }
}

fn expectation(ui: &mut Ui, squad: &mut Squad) {
    let mut is_timed = squad.arrive_within.is_some();
    let switch = widgets::row(ui, "", |ui| ui.checkbox(&mut is_timed, "All arrive in time"));
    if switch.on_hover_text("Play and `voxwing check` test it").changed() {
        squad.arrive_within = is_timed.then_some(20.0);
    }
    if let Some(seconds) = &mut squad.arrive_within {
        fields::number(ui, "Within", seconds, &DEADLINE);
    }
}

pub fn player(ui: &mut Ui, form: &mut Form, id: PlayerId) {
    widgets::section(ui, "Player's start");
    form.fields("Move", id, |it| fields::vector(ui, "Position", &mut it.position, &PLACE));
    form.fields("Resize", id, |it| _ = fields::number(ui, "Radius", &mut it.radius, &DISTANCE));
    fields::note(ui, "You fly from here when you press Play. Fliers keep clear of this ball.");
}
