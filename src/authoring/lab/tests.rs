use std::collections::HashSet;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, channel};

use fastrand::Rng;
use glam::DVec3;
use voxwing_runtime::collision::inspect::{InspectTree, InspectWorld, Source};
use voxwing_runtime::collision::{Contact, contact};

use super::pair::{AxisDrawing, Inspection, Projection, Study};
use super::push::{push_apart, push_selection_apart};
use super::tree::*;
use super::*;
use crate::document::Document;
use crate::jobs::Wake;
use crate::level::{Level, MeshSpec, Object, ShapeSpec};
use crate::play::Stage;

fn point(rng: &mut Rng, reach: f64) -> DVec3 {
    (DVec3::new(rng.f64(), rng.f64(), rng.f64()) * 2.0 - 1.0) * reach
}

fn random_object(rng: &mut Rng, reach: f64) -> Object {
    let shape = match rng.u8(..5) {
        0 => ShapeSpec::Sphere { radius: 1.0 },
        1 => ShapeSpec::Capsule { radius: 0.5, height: 3.0 },
        2 => ShapeSpec::Hull { points: (0..8).map(|_| point(rng, 1.5)).collect() },
        _ => ShapeSpec::Box { size: point(rng, 1.0) + 1.5 },
    };
    let name = rng.u64(..).to_string();
    Object { position: point(rng, reach), rotation: point(rng, 180.0), ..Object::new(name, shape) }
}

fn document_of(objects: impl IntoIterator<Item = Object>) -> Document {
    Document::from_level(Level { objects: objects.into_iter().collect(), ..Level::default() })
}

fn crowd(rng: &mut Rng, count: usize, reach: f64) -> Document {
    document_of((0..count).map(|_| random_object(rng, reach)))
}

fn cube(name: &str, side: f64, position: [f64; 3]) -> Object {
    let shape = ShapeSpec::Box { size: DVec3::splat(side) };
    Object { position: position.into(), ..Object::new(name, shape) }
}

fn sample() -> Document {
    let text = include_str!("../../../levels/collision.ron");
    Document::from_level(Level::parse(text, "".as_ref()).unwrap())
}

fn named(document: &Document, names: [&str; 2]) -> Pair {
    names.map(|name| document.objects().find(name).unwrap())
}

fn study(document: &Document, pair: Pair, projection: Projection) -> Study {
    Study::new(pair, pair.map(|id| document.collider(id).unwrap().clone()), projection)
}

fn contact_of(document: &Document, [a, b]: Pair) -> Option<Contact> {
    contact(document.collider(a)?, document.collider(b)?)
}

fn alarm() -> (Wake, Receiver<()>) {
    let (sender, receiver) = channel();
    (Arc::new(move || _ = sender.send(())), receiver)
}

fn settle(contacts: &mut Contacts, woken: &Receiver<()>, document: &Document) {
    contacts.update(document);
    while contacts.is_busy() {
        woken.recv().unwrap();
        contacts.update(document);
    }
}

/// A square of 20 m at height 0, as a mesh.
fn mesh_floor(folder: &tempfile::TempDir) -> Object {
    let path = folder.path().join("floor.obj");
    std::fs::write(&path, "v -10 0 -10\nv -10 0 10\nv 10 0 10\nv 10 0 -10\nf 1 2 3 4\n").unwrap();
    Object::new("floor", ShapeSpec::Mesh(MeshSpec::new(path)))
}

#[test]
fn contacts_kept_through_edits_equal_those_found_afresh() {
    let (rng, (wake, woken)) = (&mut Rng::with_seed(1), alarm());
    let (mut document, mut contacts) = (crowd(rng, 300, 8.0), Contacts::new(wake));
    let folder = tempfile::tempdir().unwrap();
    document.edit("Add", |document| document.insert(mesh_floor(&folder)));
    for round in 0..12 {
        // Edits arrive while the worker is still busy with earlier ones.
        for _ in 0..20 {
            contacts.update(&document);
            let (id, fresh) = (ObjectId::from_index(rng.u32(..300)), random_object(rng, 8.0));
            document.edit("Edit", |document| match rng.u8(..6) {
                0 => document.remove(id),
                1 => drop(document.insert(fresh)),
                _ => document.update(id, |object| *object = fresh),
            });
        }
        if round == 8 {
            document = crowd(rng, 300, 7.0);
        }
        settle(&mut contacts, &woken, &document);
        let expected = document.world().contacts();
        assert_eq!(contacts.overlapping() + contacts.touching(), expected.len());
        for (a, b, contact) in &expected {
            assert_eq!(contacts.get([*a, *b].map(ObjectId::from_index)), Some(contact));
        }
        assert!(contacts.pairs().is_sorted_by_key(|pair| -contacts.get(pair).unwrap().depth));
    }
}

#[test]
fn the_sample_shows_each_case_that_it_names() {
    let document = sample();
    let bars = study(&document, named(&document, ["lower bar", "upper bar"]), Projection::Best);
    let separating: Vec<_> = bars.explanation.axes.iter().filter(|it| it.separates()).collect();
    assert!(matches!(separating[..], [axis] if axis.source == Source::Edges(0, 2)));
    assert!((separating[0].overlap() + 1.5 - 2.0_f64.sqrt()).abs() < 1e-9);
    assert_eq!(bars.label(separating[0]), "Ax × Bz");
    assert_eq!(bars.reason(), "Only 1 of 15 axes separates: edge against edge");
    assert!(bars.flat.contact.is_none());
    assert!(study(&document, bars.pair, Projection::Top).flat.contact.is_some());

    let found = |names| contact_of(&document, named(&document, names)).unwrap();
    let stack = found(["plinth", "resting crate"]);
    assert_eq!((stack.depth, stack.points.len()), (0.0, 4));
    let beams = study(&document, named(&document, ["lower beam", "upper beam"]), Projection::Best);
    assert!(matches!(beams.decisive().unwrap().source, Source::Edges(..)));
    for names in [
        ["lower beam", "upper beam"],
        ["block", "sunken crate"],
        ["wedge", "gem"],
        ["ball", "pill"],
    ] {
        assert!(found(names).depth > 0.1, "{names:?}");
    }
}

#[test]
fn the_best_view_of_flat_sided_shapes_gives_the_answer_of_three_dimensions() {
    let rng = &mut Rng::with_seed(2);
    let mut apart = 0;
    for _ in 0..300 {
        let document = crowd(rng, 2, 1.5);
        let study = study(&document, [0, 1].map(ObjectId::from_index), Projection::Best);
        let axis = study.decisive().unwrap();
        let drawing = AxisDrawing::new(&study, Some(axis), point(rng, 1.0));
        let [from, to] = drawing.measure.unwrap();
        assert!(((from - to).dot(axis.direction) - axis.overlap()).abs() < 1e-9);
        if axis.source != Source::Search {
            let depth = |found: Option<f64>| found.unwrap_or(-1.0);
            let flat = depth(study.flat.contact.as_ref().map(|contact| contact.depth));
            let solid = depth(study.explanation.contact.as_ref().map(|contact| contact.depth));
            assert!((flat - solid).abs() < 1e-6, "{flat} in 2D, {solid} in 3D");
            apart += usize::from(solid < 0.0);
        }
    }
    assert!(apart > 20);
}

#[test]
fn the_pair_follows_the_selection_and_survives_a_drag() {
    let folder = tempfile::tempdir().unwrap();
    let objects = [cube("a", 1.0, [0.0, 5.0, 0.0]), cube("b", 1.0, [3.0, 5.0, 0.0])];
    let mut document = document_of(objects.into_iter().chain([mesh_floor(&folder)]));
    let [a, b, floor] = [0, 1, 2].map(ObjectId::from_index);
    let ((wake, woken), (wake_pair, pair_woken)) = (alarm(), alarm());
    let (mut contacts, mut inspection) = (Contacts::new(wake), Inspection::new(wake_pair));
    let mut pair_after = |document: &Document, awaits_mesh: bool| {
        settle(&mut contacts, &woken, document);
        inspection.update(document, &contacts);
        if awaits_mesh {
            pair_woken.recv().unwrap();
            inspection.update(document, &contacts);
        }
        inspection.study().map(|study| study.pair)
    };
    document.select_many([b, a]);
    assert_eq!(pair_after(&document, false), Some([b, a]));
    document.select(b);
    assert_eq!(pair_after(&document, false), Some([b, a]));
    document.edit("Move", |document| document.update(b, |object| object.position.y = 0.2));
    assert_eq!(pair_after(&document, true), Some([floor, b]));
    document.edit("Delete", |document| document.remove(floor));
    assert_eq!(pair_after(&document, false), None);
}

#[test]
fn pushing_a_pair_apart_leaves_it_just_free_and_is_one_undo_step() {
    let (rng, pair) = (&mut Rng::with_seed(3), [0, 1].map(ObjectId::from_index));
    for _ in 0..200 {
        let mut document = crowd(rng, 2, 0.6);
        let (before, Some(overlap)) = (document.to_level(), contact_of(&document, pair)) else {
            continue;
        };
        assert_eq!(push_apart(&mut document, pair), Pushed { freed: 1, stuck: 0 });
        assert!(contact_of(&document, pair).is_none_or(|contact| contact.depth == 0.0));
        let moved = document.get(pair[1]).unwrap().position.distance(before.objects[1].position);
        assert!((moved - overlap.depth).abs() < 1e-4, "{moved} for {}", overlap.depth);
        document.undo();
        assert_eq!(document.to_level(), before);
    }
}

#[test]
fn a_wedged_object_slides_free_and_a_locked_one_stays() {
    let walls = [cube("left", 2.0, [-1.3, 0.0, 0.0]), cube("right", 2.0, [1.3, 0.0, 0.0])];
    let mut document = document_of(walls.into_iter().chain([cube("wedged", 1.0, [0.0; 3])]));
    let [left, _, wedged] = [0, 1, 2].map(ObjectId::from_index);
    document.select(wedged);
    assert_eq!(push_selection_apart(&mut document), Pushed { freed: 1, stuck: 0 });
    assert_eq!(document.get(wedged).unwrap().position, DVec3::Y * 1.5);
    assert_eq!(push_selection_apart(&mut document), Pushed::default());

    document.undo();
    document.edit("Lock", |document| document.update(wedged, |object| object.locked = true));
    assert_eq!(push_selection_apart(&mut document), Pushed { freed: 0, stuck: 1 });
    push_apart(&mut document, [left, wedged]);
    assert_eq!(document.get(left).unwrap().position, DVec3::X * -1.5);
}

#[test]
fn a_group_is_pushed_as_one() {
    let member = |name, x| Object { group: "hut".into(), ..cube(name, 2.0, [x, 0.0, 0.0]) };
    let hut = [member("west", 1.5), member("middle", 3.0), member("east", 4.5)];
    let mut document = document_of(hut.into_iter().chain([cube("rock", 2.0, [0.0; 3])]));
    let hut = [0, 1, 2].map(ObjectId::from_index);
    document.select_many(hut);
    assert_eq!(push_selection_apart(&mut document), Pushed { freed: 3, stuck: 0 });
    assert_eq!(hut.map(|id| document.get(id).unwrap().position.x), [2.0, 3.5, 5.0]);
}

#[test]
fn a_push_is_applied_only_to_the_level_that_it_was_worked_out_for() {
    let mut document = document_of([cube("a", 2.0, [0.0; 3]), cube("b", 2.0, [1.5, 0.0, 0.0])]);
    let pair @ [a, b] = [0, 1].map(ObjectId::from_index);
    let overtaken = Push::new(&document, Some(pair)).run();
    document.update(a, |object| object.position.x = 0.25);
    assert_eq!(overtaken.apply(&mut document), None);
    assert_eq!(document.get(b).unwrap().position.x, 1.5);

    let plan = Push::new(&document, Some(pair)).run();
    assert_eq!(plan.apply(&mut document), Some(Pushed { freed: 1, stuck: 0 }));
    assert_eq!(document.get(b).unwrap().position.x, 2.25);
}

#[test]
fn playing_moves_a_copy_and_the_plots_count_the_work() {
    let document = sample();
    let (level, revision) = (document.to_level(), document.revision());
    let (mut stage, mut health) = (Stage::new(&document), Health::default());
    health.update(stage.document());
    for frame in 1..=Health::FRAMES {
        stage.show(&document, 0.1 * frame as f64, None);
        health.update(stage.document());
    }
    let (tree, start) = (stage.document().world().tree(), document.world().tree().activity());
    tree.validate().unwrap();
    let rotations: u64 = health.samples().iter().map(|sample| sample.rotations).sum();
    assert!(rotations > 0 && rotations == tree.activity().rotations - start.rotations);
    let walls = document.bounds().grown(1.5);
    for (id, object) in document.objects().iter() {
        let position = stage.document().collider(id).unwrap().transform.position;
        assert_eq!(position == object.position, object.velocity == DVec3::ZERO);
        assert!(walls.contains_point(position), "{} flew away", object.name);
    }
    assert_eq!((document.to_level(), document.revision()), (level, revision));
}

#[test]
fn a_probe_hits_what_brute_force_hits_with_fewer_tests() {
    let rng = &mut Rng::with_seed(4);
    let document = crowd(rng, 1000, 40.0);
    for kind in ProbeKind::ALL {
        let mut hits = 0;
        for _ in 0..20 {
            let probe = Probe::new(kind, point(rng, 30.0), point(rng, 1.0).normalize(), 50.0);
            let (trace, meets) = (probe.trace(document.world().tree()), probe.test());
            for (id, collider) in document.world().iter() {
                let is_hit = trace.verdict(NodeId::Leaf(id)) == Some(Verdict::Hit);
                assert_eq!(is_hit, meets(&collider.bounds()));
            }
            assert!(trace.tests() < 500);
            hits += trace.count(Verdict::Hit);
        }
        assert!(hits > 0, "{kind:?}");
    }
}

#[test]
fn a_diagram_keeps_to_its_width_holds_every_object_and_shows_the_wanted_leaf() {
    let document = crowd(&mut Rng::with_seed(5), 500, 40.0);
    let world = document.world();
    let wanted = world.node(NodeId::Leaf(123)).unwrap();
    let diagram = Diagram::new(world.tree().root().unwrap(), 40, &[wanted]);
    assert_eq!(diagram.columns, 40);
    assert!(diagram.nodes.iter().any(|node| node.id == wanted.id()));
    let ends = diagram.nodes.iter().filter(|it| it.is_folded || matches!(it.id, NodeId::Leaf(_)));
    let objects: Vec<_> = ends.flat_map(|it| objects_under(world.node(it.id).unwrap())).collect();
    assert_eq!((objects.len(), HashSet::<_>::from_iter(objects).len()), (500, 500));
}

#[test]
fn a_branch_that_is_gone_is_not_found_and_a_depth_is_a_cut_through_the_tree() {
    let mut document = document_of((0..4).map(|x| cube("it", 1.0, [f64::from(x) * 3.0, 0.0, 0.0])));
    let boxes = |document: &Document, depth| {
        let filter = BoxFilter { depth, ..BoxFilter::default() };
        whole_tree(document.world().tree(), filter).primitive_count() / 12
    };
    assert_eq!(
        [None, Some(0), Some(1), Some(9)].map(|depth| boxes(&document, depth)),
        [7, 1, 2, 4]
    );
    let parent = document.world().node(NodeId::Leaf(0)).unwrap().parent().unwrap().id();
    document.edit("Delete", |document| document.remove(ObjectId::from_index(0)));
    assert!(document.world().node(parent).is_none());
}

#[test]
fn contacts_give_up_on_a_heap_of_copies_and_come_back_when_it_is_cleared() {
    let copy = |index: u32| Object::new(format!("{index}"), ShapeSpec::Box { size: DVec3::ONE });
    let mut document =
        Document::from_level(Level { objects: (0..3).map(copy).collect(), ..Level::default() });
    let mut contacts = Contacts::new(std::sync::Arc::new(|| ()));
    contacts.update(&document);
    document.edit("Paste", |document| {
        for index in 3..800 {
            document.insert(copy(index));
        }
    });
    contacts.update(&document);
    assert!(contacts.crowding().unwrap().contains("meets 799") && contacts.overlapping() == 0);
    document.undo();
    contacts.update(&document);
    assert_eq!((contacts.crowding(), contacts.overlapping()), (None, 3));
}
