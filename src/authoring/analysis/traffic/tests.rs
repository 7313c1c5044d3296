use glam::{DVec3, dvec3};
use voxwing_runtime::crowd::Crowd;

use super::*;
use crate::analysis::testing::{EAST, WEST, baked, block, two_rooms};
use crate::document::Document;
use crate::level::{Level, Object, Order, Role, Squad};

const STEP: f64 = 1.0 / 30.0;

fn rush(mut level: Level, count: u32, arrive_within: f64) -> Level {
    let (order, arrive_within) = (Order::GoTo(EAST), Some(arrive_within));
    level.squads.push(Squad { order, arrive_within, ..Squad::new("rush", count, WEST) });
    level
}

/// A wall with a square opening, "door", in its middle.
fn with_door(side: f64) -> Level {
    let mut level = two_rooms(0.3, &[]);
    let half = dvec3(1.0, side / 2.0, side / 2.0);
    let door = block("door", DVec3::Y * 4.0 - half, DVec3::Y * 4.0 + half);
    level.objects.push(Object { navigation: Role::Opening, ..door });
    level
}

/// Also returns when each flier crossed the wall.
fn fly(level: Level, seconds: f64) -> (Document, Crowd, Traffic, Vec<f64>) {
    let (document, navigation) = baked(level);
    let (mut crowd, mut traffic) = (crowd_of(&navigation).unwrap(), Traffic::new(&navigation));
    let mut crossings = Vec::new();
    while crowd.time() < seconds && !crowd.fliers().all(|it| traffic.arrivals().of(it.0).is_some())
    {
        crowd.step(STEP).unwrap();
        traffic.record(&crowd, STEP);
        let across = crowd.fliers().filter(|(_, flier)| flier.position().x > 0.0).count();
        crossings.resize(across.max(crossings.len()), crowd.time());
    }
    (document, crowd, traffic, crossings)
}

fn names(bottleneck: &Bottleneck) -> Vec<&str> {
    bottleneck.culprits.iter().map(|culprit| &*culprit.name).collect()
}

#[test]
fn a_narrow_door_is_named_and_measured_and_a_wide_one_clears_the_jam() {
    let (document, crowd, traffic, crossings) = fly(rush(with_door(1.5), 40, 12.0), 60.0);
    let worst = traffic.bottlenecks(&document).remove(0);
    assert_eq!(names(&worst), ["door"]);
    assert!(worst.place.distance(DVec3::Y * 4.0) < 0.8, "{worst:?}");
    let Obstruction::Gap { size } = worst.obstruction else { panic!("{worst:?}") };
    assert!(size.iter().all(|side| (side - 1.5).abs() < 0.15), "{size:?}");
    let counted = 39.0 / (crossings[39] - crossings[0]);
    assert!((worst.flow / counted - 1.0).abs() < 0.2, "{} against {counted}", worst.flow);

    let (hottest, _) = traffic.heat_map(Measure::Waiting).cells[0];
    assert!(hottest.x < 0.5 && hottest.distance(worst.place) < 2.5, "{hottest}");
    let verdict = traffic.verdicts(&crowd, &document).remove(0);
    assert_eq!((verdict.standing, verdict.times.len()), (Standing::Late, 40));
    assert_eq!(verdict.late.len(), verdict.times.iter().filter(|&&time| time > 12.0).count());
    assert!(verdict.details()[0].contains("\"door\""), "{:?}", verdict.details());

    let (document, crowd, traffic, _) = fly(rush(with_door(7.0), 40, 12.0), 60.0);
    assert_eq!(traffic.verdicts(&crowd, &document)[0].standing, Standing::Arrived);
    let waited: f64 = traffic.bottlenecks(&document).iter().map(|it| it.waited).sum();
    assert!(waited < worst.waited / 3.0, "{waited} against {}", worst.waited);
}

#[test]
fn a_door_that_is_askew_of_the_voxels_is_measured_as_well() {
    let mut level = with_door(1.8);
    level.objects.iter_mut().for_each(|object| object.rotation.y = 33.0);
    let (document, _, traffic, _) = fly(rush(level, 24, 5.0), 15.0);
    let worst = traffic.bottlenecks(&document).remove(0);
    let Obstruction::Gap { size } = worst.obstruction else { panic!("{worst:?}") };
    assert!(size.iter().all(|side| (side - 1.8).abs() < 0.25), "{size:?}");
    assert!(worst.flow > 0.8 && names(&worst) == ["door"], "{worst:?}");
}

#[test]
fn of_two_slots_the_one_in_use_is_blamed_with_its_jambs() {
    let (document, _, traffic, _) =
        fly(rush(two_rooms(0.3, &[(-3.0, 1.2), (6.0, 1.2)]), 60, 5.0), 30.0);
    let gaps = traffic.bottlenecks(&document).into_iter();
    let gaps = Vec::from_iter(gaps.filter(|it| it.obstruction != Obstruction::Crowding));
    assert_eq!(names(&gaps[0]), ["wall 0", "wall 1"]);
    assert!(gaps.iter().all(|gap| (gap.place.z + 3.0).abs() < 1.0), "{gaps:?}");
}

#[test]
fn a_fan_is_blamed_for_those_who_wait_to_cross_it() {
    let mut level = with_door(5.0);
    let blade = block("blade", dvec3(-0.1, 0.5, -0.4), dvec3(0.1, 7.5, 0.4));
    level.objects.push(Object { navigation: Role::Moving, spin: DVec3::X * 50.0, ..blade });
    let (document, _, traffic, _) = fly(rush(level, 20, 5.0), 20.0);
    assert_eq!(names(&traffic.bottlenecks(&document)[0]), ["blade"]);
}

#[test]
fn a_door_is_blamed_before_a_fan_that_lies_beyond_it() {
    let mut level = with_door(1.5);
    let blade = block("blade", dvec3(3.9, 0.5, -1.7), dvec3(4.1, 7.5, -1.3));
    level.objects.push(Object { navigation: Role::Moving, spin: DVec3::X * 30.0, ..blade });
    let (document, _, traffic, _) = fly(rush(level, 24, 5.0), 8.0);
    assert_eq!(names(&traffic.bottlenecks(&document)[0]), ["door"]);
}

#[test]
fn a_lone_flier_heats_its_track_and_is_late_only_by_distance() {
    let (document, crowd, traffic, _) = fly(rush(two_rooms(0.3, &[(-3.0, 4.0)]), 1, 0.5), 10.0);
    let map = traffic.heat_map(Measure::Traffic);
    let flown = map.cells.iter().map(|&(_, passes)| f64::from(passes)).sum::<f64>() * map.cell_size;
    assert!((flown - WEST.distance(EAST)).abs() < 0.5, "{flown}");
    assert!(traffic.heat_map(Measure::Waiting).cells.is_empty());
    assert!(traffic.bottlenecks(&document).is_empty());
    let details = traffic.verdicts(&crowd, &document)[0].details().join("\n");
    assert!(details.contains("too long for their speed") && details.contains("allow"), "{details}");
}

#[test]
fn a_formation_has_not_arrived_until_its_leader_has() {
    let mut level = rush(two_rooms(0.3, &[(-3.0, 4.0)]), 4, 20.0);
    level.squads[0].formation = true;
    let (document, crowd, traffic, crossings) = fly(level, 20.0);
    let verdict = traffic.verdicts(&crowd, &document).remove(0);
    assert_eq!(verdict.standing, Standing::Arrived);
    assert!(verdict.times[0] > crossings[0], "{verdict:?}");
}
