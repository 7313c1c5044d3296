//! Squads, from the manifest to their flight.

use voxwing_runtime::crowd::*;
use voxwing_runtime::glam::{DVec3, dvec3};
use voxwing_runtime::{Navigation, Route};

use crate::world::*;

fn squad(name: &str, count: usize, x: f64, order: SquadOrder, start: Start) -> Squad {
    let mut squad = Squad::new(name, DRONE, count, DVec3::X * x);
    (squad.order, squad.start) = (order, start);
    squad
}

/// Two rooms with a door between them, by way of a `.svo` file.
fn level(squads: &[Squad]) -> World {
    let mut world = World::new(pierced(1.0, 3.0));
    let mut manifest = world.navigation.manifest().clone();
    let points = vec![dvec3(-10.0, 0.0, 3.0), dvec3(10.0, 0.0, 3.0)];
    manifest.routes = vec![Route { name: "beat".into(), agent: 0, points, expect_reachable: true }];
    (manifest.squads, manifest.player) = (squads.into(), Some(Player::new([12.0, 4.0, 4.0], 0.5)));
    world.navigation.set_manifest(manifest.clone());
    world.navigation = Navigation::from_bytes(&world.navigation.to_bytes()).unwrap();
    assert_eq!(*world.navigation.manifest(), manifest);
    world.crowd = Crowd::new(&world.navigation);
    world
}

fn play(squads: &[Squad]) -> World {
    let mut world = level(squads);
    world.crowd.spawn_squads(None).unwrap();
    let members = world.crowd.fliers().filter(|(_, flier)| flier.squad().is_some());
    world.flights = members.map(|(id, flier)| (id, DRONE, flier.position())).collect();
    world
}

fn members(world: &World, squad: usize) -> Vec<DVec3> {
    world.crowd.squads()[squad].members().iter().map(|&id| world.at(id)).collect()
}

#[test]
fn members_spawn_apart_and_on_their_side_of_a_wall() {
    let beside_wall = Squad::new("a", DRONE, 30, [-1.2, 4.0, 4.0]);
    let in_wall = Squad::new("b", DRONE, 10, [-0.4, 4.0, 4.0]);
    let mut world = play(&[beside_wall, in_wall]);
    assert!(world.flights.iter().all(|(.., at)| at.x < 0.0));
    world.fly(0.5);
    assert_eq!((world.flights.len(), world.count(EventKind::PushedOut)), (40, 0));
}

#[test]
fn each_start_comes_when_it_should() {
    let trigger = block(dvec3(5.0, 0.0, 0.0), DVec3::splat(3.0));
    let mut world = play(&[
        squad("timed", 3, -8.0, SquadOrder::GoTo(DVec3::X * 9.0), Start::After(1.0)),
        squad("tripped", 2, 5.0, SquadOrder::Wander(3.0), Start::AnyEnters(trigger)),
        squad(
            "ambush",
            2,
            -12.0,
            SquadOrder::Chase(Target::Player, 3.0),
            Start::PlayerEnters(trigger),
        ),
        squad("reserve", 2, -5.0, SquadOrder::Patrol("beat".into()), Start::Called),
    ]);
    let starts =
        |world: &World| Vec::from_iter(world.crowd.squads().iter().map(LiveSquad::started_at));
    world.fly(12.0);
    let [Some(timed), Some(tripped), None, None] = starts(&world)[..] else { panic!() };
    assert!((timed - 1.0).abs() < FRAME && tripped > 2.5);
    let waiting = world.crowd.squads()[2].members()[0];
    assert_eq!(world.crowd.waits_for(waiting), Ok(Some(Wait::Start)));

    world.crowd.place(world.crowd.player().unwrap(), [5.0, 1.8, 0.0], [0.0; 3]).unwrap();
    assert_eq!(world.crowd.trigger("nobody"), Err(CrowdError::UnknownSquad));
    world.crowd.trigger("reserve").unwrap();
    world.fly(12.0);
    assert!(starts(&world).iter().all(Option::is_some));
    assert!(members(&world, 2).iter().all(|at| at.distance(dvec3(5.0, 1.8, 0.0)) < 5.0));
}

#[test]
fn a_copy_goes_on_as_the_original() {
    let mut wing = squad("wing", 5, -8.0, SquadOrder::Follow("beat".into()), Start::After(0.0));
    wing.in_formation = true;
    let target = || Target::Squad("wing".into());
    let mut world = play(&[
        wing,
        squad("hunters", 3, 8.0, SquadOrder::Chase(target(), 2.0), Start::After(2.0)),
        squad("shy", 3, 4.0, SquadOrder::Flee(target(), 4.0), Start::After(2.0)),
        squad("guard", 2, 12.0, SquadOrder::Escort(Target::Player), Start::Called),
    ]);
    world.fly(1.0);
    let restored = Crowd::from_bytes(&world.crowd.to_bytes(), &world.navigation).unwrap();
    let copies = [world.crowd.clone(), restored];
    world.fly(3.0);
    for mut copy in copies {
        while copy.time() < world.crowd.time() {
            copy.step(FRAME).unwrap();
        }
        assert!(copy.to_bytes() == world.crowd.to_bytes());
    }
}

#[test]
fn the_next_member_takes_a_lost_leaders_place() {
    let mut wing = squad("wing", 4, -8.0, SquadOrder::GoTo(DVec3::X * 9.0), Start::After(0.0));
    wing.in_formation = true;
    let chase = SquadOrder::Chase(Target::Squad("wing".into()), 3.0);
    let mut world = play(&[wing, squad("hunter", 1, -13.0, chase, Start::After(0.0))]);
    world.fly(0.5);
    world.crowd.remove(world.flights.remove(0).0).unwrap();
    world.fly(15.0);
    assert!(world.flights.iter().all(|&(id, ..)| world.at(id).x > 2.0));
    assert_eq!(world.count(EventKind::Unreachable), 0);
}

#[test]
fn an_heir_goes_on_along_the_route() {
    let mut wing = squad("wing", 3, -8.0, SquadOrder::Follow("beat".into()), Start::After(0.0));
    wing.in_formation = true;
    let mut world = play(&[wing]);
    while world.at(world.flights[1].0).x < 3.0 {
        world.step(FRAME);
    }
    world.crowd.remove(world.flights.remove(0).0).unwrap();
    world.fly(3.0);
    assert!(world.crowd.flier(world.flights[0].0).unwrap().has_arrived());
}

#[test]
fn chasers_turn_to_a_player_who_has_respawned() {
    let mut world = play(&[squad(
        "hunters",
        2,
        5.0,
        SquadOrder::Chase(Target::Player, 2.0),
        Start::After(0.0),
    )]);
    world.crowd.remove(world.crowd.player().unwrap()).unwrap();
    world.fly(0.5);
    assert_eq!(world.crowd.player(), None);
    let player = world.crowd.add(Spawn::avoided(0.5, [-9.0, 0.0, 0.0])).unwrap();
    world.crowd.set_player(player).unwrap();
    world.fly(8.0);
    assert!(members(&world, 0).iter().all(|at| at.x < -5.0));
}

#[test]
fn a_squad_that_does_not_fit_spawns_no_one() {
    let barges = Squad::new("barges", BARGE, 500, [-8.0, 0.0, 0.0]);
    let mut world = level(&[Squad::new("few", DRONE, 2, [8.0, 0.0, 0.0]), barges]);
    assert!(matches!(world.crowd.spawn_squads(None), Err(CrowdError::NoRoom { squad: 1, .. })));
    assert_eq!(world.crowd.fliers().count(), 0);
    assert_eq!(play(&[]).crowd.spawn_squads(None), Err(CrowdError::SquadsSpawned));
}
