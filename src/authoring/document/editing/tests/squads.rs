//! Squads name agents, routes and each other, and no edit may leave such a name dangling.

use std::path::Path;

use glam::DVec3;

use crate::document::editing::{copy, delete, duplicate, nudge, paste, rename};
use crate::document::{Document, ItemId};
use crate::level::{Level, Order, Squad};

const LEVEL: &str = r#"Level(version: 1,
    agents: [(name: "drone", radius: 0.4), (name: "ship", radius: 2)],
    seeds: [(name: "hall")],
    routes: [(name: "rounds", from: (0, 0, 0), to: (9, 0, 0))],
    squads: [
        // Slow, and worth guarding.
        (name: "convoy", agent: "ship", count: 2, order: Patrol(route: "rounds")),
        (name: "guards", count: 4, order: Escort(squad: "convoy")),
        (name: "rush", order: GoTo((5, 0, 0)), start: PlayerEnters(center: (1, 1, 1), size: (2, 2, 2))),
    ],
    players: [(name: "player")])"#;

fn parse(text: &str) -> Level {
    Level::parse(text, Path::new("")).unwrap()
}

fn squad(document: &Document, name: &str) -> (ItemId, Squad) {
    let id = document.squads().find(name).unwrap();
    (id.into(), document.get(id).unwrap().clone())
}

fn assert_reopens(level: &Level) {
    assert_eq!(parse(&level.to_text(Path::new(""))), *level);
}

#[test]
fn orders_follow_renames_and_hold_after_deletions() {
    let mut document = Document::from_level(parse(LEVEL));
    let ship = document.agents().find("ship").unwrap().into();
    let rounds = document.routes().find("rounds").unwrap().into();
    let named = [ship, rounds, squad(&document, "convoy").0];
    named.into_iter().for_each(|id| rename(&mut document, id, "new"));
    let (_, convoy) = squad(&document, "new");
    assert_eq!(convoy.agent.as_deref(), Some("new"));
    assert_eq!(convoy.order, Order::Patrol { route: "new".into() });
    assert_eq!(convoy.comments.lines().count(), 1);
    assert_eq!(squad(&document, "guards").1.order, Order::Escort { squad: Some("new".into()) });

    for id in named {
        document.select(id);
        delete(&mut document);
        assert_reopens(&document.to_level());
    }
    assert_eq!(squad(&document, "guards").1.order, Order::Hold);
    (0..6).for_each(|_| _ = document.undo());
    assert_eq!(document.to_level(), parse(LEVEL));
}

#[test]
fn a_copy_brings_what_it_names_and_copies_name_each_other() {
    let mut document = Document::from_level(parse(LEVEL));
    let pair = ["convoy", "guards"].map(|name| squad(&document, name).0);
    document.select(pair[1]);
    assert_reopens(&copy(&document));
    document.select_many(pair);
    let mut other = Document::default();
    paste(&mut other, copy(&document));
    assert_eq!((other.agents().len(), other.routes().len(), other.squads().len()), (1, 1, 2));
    assert_reopens(&other.to_level());

    duplicate(&mut document);
    assert_eq!((document.agents().len(), document.routes().len()), (2, 1));
    let escort = Order::Escort { squad: Some("convoy 2".into()) };
    assert_eq!(squad(&document, "guards 2").1.order, escort);
}

#[test]
fn a_zone_for_some_agents_brings_them_along() {
    let zones = r#"zones: [(name: "lane", size: (1, 1, 1), agents: ["ship"])], seeds:"#;
    let mut document = Document::from_level(parse(&LEVEL.replace("seeds:", zones)));
    document.select_many(document.zones().find("lane"));
    let copied = copy(&document);
    assert_reopens(&copied);
    paste(&mut document, copied);
    assert_eq!((document.agents().len(), document.zones().len()), (2, 2));
}

#[test]
fn a_goal_and_a_trigger_move_with_the_level_but_not_with_their_squad_alone() {
    let mut document = Document::from_level(parse(LEVEL));
    let heights = |it: &Document| Vec::from_iter(squad(it, "rush").1.spots().map(|(_, at)| at.y));
    document.select(squad(&document, "rush").0);
    nudge(&mut document, DVec3::Y);
    assert_eq!(heights(&document), [1.0, 0.0, 1.0]);
    document.extend_selection(document.seeds().find("hall"));
    nudge(&mut document, DVec3::Y);
    assert_eq!(heights(&document), [2.0, 1.0, 2.0]);
}

#[test]
fn a_mistake_in_a_squad_is_named_with_its_line() {
    let mistakes = [
        (r#"agent: "ship","#, r#"agent: "shipp","#, 7, "`ship`"),
        (r#"route: "rounds""#, r#"route: "round""#, 7, "`rounds`"),
        (r#"squad: "convoy""#, r#"squad: "convoi""#, 8, "`convoy`"),
        ("count: 4", "count: 0", 8, "whole number"),
        ("count: 4", "count: 2.5", 8, "whole number"),
        ("count: 4", "count: 4, arrive_within: -1", 8, "`arrive_within` cannot be negative"),
        ("GoTo((5, 0, 0))", "GoTo(5, 0, 0)", 9, "GoTo((20, 2, 0))"),
        ("GoTo(", "Goto(", 9, "`GoTo`"),
        ("size: (2, 2, 2)", "size: (2, 0, 2)", 9, "`size` cannot be zero"),
    ];
    for (right, wrong, line, words) in mistakes {
        let error = Level::parse(&LEVEL.replace(right, wrong), Path::new("")).unwrap_err();
        let text = error.to_string();
        assert!(text.contains(words) && text.contains(&format!("line {line}")), "{wrong}: {text}");
    }
}
