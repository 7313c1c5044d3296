//! Encounters, played as the window plays them.

use std::sync::Arc;

use glam::{DVec3, dvec3};
use voxwing_runtime::geometry::Ray;

use super::*;
use crate::analysis::clearance::Geometry;
use crate::analysis::testing::{EAST, WEST, baked, block, random_objects, random_point, two_rooms};
use crate::analysis::traffic::STEP;
use crate::document::{Document, ObjectId};
use crate::level::{Effect, Level, Object, Order, Player, Role, Squad, Zone};

/// Twelve wasps in the west room chase the player in the east one.
fn chase(slots: &[(f64, f64)]) -> Level {
    let order = Order::Chase { distance: 2.0, squad: None };
    Level {
        squads: vec![Squad { order, ..Squad::new("wasps", 12, WEST) }],
        players: vec![Player::new("player", EAST)],
        ..two_rooms(0.3, slots)
    }
}

fn setting(level: Level) -> Arc<Setting> {
    let (document, navigation) = baked(level);
    Arc::new(Setting { document, navigation })
}

fn now(timeline: &Timeline) -> Moment {
    let jams = Arc::new(Jams::survey(timeline, None));
    Moment::of(timeline, timeline.step() as f64 * STEP, jams, None, true)
}

fn play(timeline: &mut Timeline, seconds: f64, push: DVec3) -> Moment {
    (0..(seconds / STEP) as u32).for_each(|_| timeline.play(Stick { push, facing: push }).unwrap());
    now(timeline)
}

fn in_the_east(moment: &Moment) -> usize {
    moment.fliers.iter().filter(|it| it.member.is_some() && it.craft.position.x > 0.0).count()
}

#[test]
fn every_step_is_seen_again_as_it_was_across_a_change_of_walls() {
    let mut random = fastrand::Rng::with_seed(3);
    let mut timeline = Timeline::start(setting(chase(&[]))).unwrap();
    let mut seen = vec![now(&timeline).fliers];
    for step in 0..400 {
        if step == 170 {
            timeline.follow(setting(chase(&[(4.0, 2.0)]))).unwrap();
        }
        timeline.play(Stick::new(random_point(&mut random, 1.0), DVec3::X, false)).unwrap();
        seen.push(now(&timeline).fliers);
    }
    for step in
        [0, 400, 169, 170, 171, 120].into_iter().chain((0..20).map(|_| random.usize(..=400)))
    {
        timeline.seek(step).unwrap();
        assert!(now(&timeline).fliers == seen[step], "at step {step}");
    }
    timeline.seek(100).unwrap();
    assert_eq!(timeline.span(), [0.0, 400.0 * STEP]);
    // Playing on forgets what came after, and takes the level as it is now.
    timeline.play(Stick::default()).unwrap();
    assert_eq!(timeline.span(), [0.0, 101.0 * STEP]);
    assert_eq!(in_the_east(&play(&mut timeline, 15.0, DVec3::ZERO)), 12);
}

#[test]
fn a_long_play_is_thinned_out_and_still_goes_back_to_its_start() {
    let mut level = chase(&[(4.0, 2.0)]);
    (level.squads[0].count, level.squads[0].order) = (1, Order::Wander { radius: 9.0 });
    let mut timeline = Timeline::start(setting(level)).unwrap();
    let early = (play(&mut timeline, 3.0, DVec3::ZERO).fliers, timeline.step());
    assert_eq!(play(&mut timeline, 200.0, DVec3::ZERO).span[0], 0.0);
    timeline.seek(early.1).unwrap();
    assert_eq!(now(&timeline).fliers, early.0);
}

#[test]
fn a_shut_gate_stops_the_chasers_and_the_player_until_it_opens() {
    let with_gate = |open| {
        let gate =
            Zone::new("door", dvec3(0.0, 4.0, -3.0), dvec3(1.0, 9.0, 4.0), Effect::Gate { open });
        setting(Level { zones: vec![gate], ..chase(&[(-3.0, 3.0)]) })
    };
    let mut timeline = Timeline::start(with_gate(false)).unwrap();
    let moment = play(&mut timeline, 3.0, DVec3::NEG_X);
    assert!((moment.player().unwrap().craft.position.x - 1.0).abs() < 1e-6);
    assert_eq!(in_the_east(&moment), 0);
    play(&mut timeline, 0.8, DVec3::X);
    timeline.follow(with_gate(true)).unwrap();
    assert_eq!(in_the_east(&play(&mut timeline, 12.0, DVec3::ZERO)), 12);
}

#[test]
fn the_player_slides_along_walls_and_never_enters_one() {
    let mut random = fastrand::Rng::with_seed(8);
    let mut slid = 0.0;
    for _ in 0..6 {
        let objects = random_objects(&mut random, 30);
        let document = Document::from_level(Level { objects, ..Level::default() });
        let (walls, radius) = (Geometry::of(&document), 0.1 + 0.5 * random.f64());
        let mut player = player::Player::new(DVec3::splat(14.0), radius, 30.0, DVec3::X);
        let mut goal = DVec3::ZERO;
        for step in 0..900 {
            goal = if step % 40 == 0 { random_point(&mut random, 5.0) } else { goal };
            let (start, facing) = (player.position, (goal - player.position).normalize());
            player.step(Stick::new(DVec3::NEG_Z, facing, step % 3 == 0), &walls, &[]);
            let clearance = walls.clearance(player.position, 9.0);
            assert!(clearance > 0.5 * radius && walls.solid_at(player.position).is_none());
            slid += if clearance < 1.01 * radius { start.distance(player.position) } else { 0.0 };
        }
    }
    assert!(slid > 20.0, "{slid}");
}

#[test]
fn a_clicked_flier_tells_its_order_and_its_corridor() {
    let mut timeline = Timeline::start(setting(chase(&[(4.0, 2.0)]))).unwrap();
    let moment = play(&mut timeline, 0.5, DVec3::ZERO);
    let above = Ray::new(moment.fliers[2].craft.position + DVec3::Y * 9.0, DVec3::NEG_Y);
    let picked = moment.pick(&above, |_| 0.0).map(|flier| flier.id);
    let focus = Moment::of(&timeline, moment.time, moment.jams, picked, false).focus.unwrap();
    assert_eq!(focus.order, "wasps #3 chases the player, to 2 m");
    let lines = focus.figure.drawings.iter().flat_map(|(drawing, _)| drawing.lines());
    assert!(lines.into_iter().any(|([_, to], _)| to.x.abs() < 1.5 && to.z > 3.0));
}

#[test]
fn another_cast_starts_again_and_one_with_no_room_is_named() {
    let mut timeline = Timeline::start(setting(chase(&[]))).unwrap();
    play(&mut timeline, 1.0, DVec3::ZERO);
    let with_count = |count| {
        let mut level = chase(&[]);
        level.squads[0].count = count;
        setting(level)
    };
    timeline.follow(with_count(5)).unwrap();
    assert_eq!((timeline.step(), now(&timeline).fliers.len()), (0, 6));
    assert!(
        timeline.follow(with_count(9000)).unwrap_err().contains("9000 fliers of squad \"wasps\"")
    );
}

#[test]
fn the_stage_poses_movers_holds_the_fliers_and_follows_edits() {
    let mut level = chase(&[]);
    let blade = block("blade", dvec3(3.0, 1.0, 2.0), dvec3(7.0, 1.2, 2.2));
    level.objects.push(Object { navigation: Role::Moving, spin: DVec3::Y * 45.0, ..blade });
    let moment = now(&Timeline::start(setting(level.clone())).unwrap());
    let mut document = Document::from_level(level.clone());
    let [wall, blade] = [0, 1].map(ObjectId::from_index);
    let mut stage = Stage::new(&document);
    stage.show(&document, 2.0, Some(&moment));
    let size = stage.document().collider(blade).unwrap().bounds().size();
    assert!(size.distance(dvec3(0.2, 0.2, 4.0)) < 1e-9, "{size}");
    assert_eq!((stage.document().world().len(), document.to_level()), (2 + 13, level));

    let before = stage.document().revision();
    document.update(wall, |wall| wall.position.x = 1.0);
    stage.show(&document, 2.0, Some(&moment));
    assert_eq!(stage.document().collider(wall), document.collider(wall));
    assert!(!stage.document().changes_since(before).everything);

    let new = document.insert(block("new", DVec3::ZERO, DVec3::ONE));
    stage.show(&document, 2.0, Some(&moment));
    assert_eq!((stage.document().name_of(new), stage.document().world().len()), (Some("new"), 16));
    stage.show(&document, 2.0, None);
    assert_eq!(stage.document().world().len(), 3);
}
