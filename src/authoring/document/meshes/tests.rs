use std::fs;
use std::path::Path;
use std::sync::mpsc;
use std::time::Duration;

use glam::DVec3;
use voxwing_runtime::geometry::Aabb;

use super::*;
use crate::document::assets::Assets;
use crate::document::{Document, ObjectId};
use crate::import::ImportOptions;
use crate::level::{MeshSpec, Role};
use crate::picture::models::figure;

/// A floor at a height of 1 and, over it, a ceiling that faces down.
const ROOM: &str = "o floor\nv 0 1 0\nv 0 1 20\nv 40 1 20\nv 40 1 0\nf 1 2 3 4\n\
                    o ceiling\nv 0 5 0\nv 0 5 20\nv 40 5 20\nv 40 5 0\nf 8 7 6 5\n";

/// A metre cube as the world, the same as a door, a monster and the player.
fn map() -> String {
    let brush = "{\n( 0 0 0 ) ( 0 1 0 ) ( 0 0 1 ) t\n( 0 0 0 ) ( 0 0 1 ) ( 1 0 0 ) t\n\
                 ( 0 0 0 ) ( 1 0 0 ) ( 0 1 0 ) t\n( 32 0 0 ) ( 32 0 1 ) ( 32 1 0 ) t\n\
                 ( 0 32 0 ) ( 1 32 0 ) ( 0 32 1 ) t\n( 0 0 32 ) ( 0 1 32 ) ( 1 0 32 ) t\n}";
    let entity = |class: &str, rest: &str| format!("{{\n\"classname\" \"{class}\"\n{rest}\n}}\n");
    entity("worldspawn", brush)
        + &entity("func_door", brush)
        + &entity("monster_dog", "\"origin\" \"0 0 96\"")
        + &entity("info_player_start", "\"origin\" \"32 64 96\"")
}

fn draft(folder: &Path, name: &str, text: &str, choose: impl FnOnce(&mut Choices)) -> Draft {
    fs::write(folder.join(name), text).unwrap();
    let mut choices = Choices::new(MeshSpec::new(folder.join(name)), 0.4);
    choose(&mut choices);
    Draft::new(choices, &Assets::default()).unwrap()
}

fn size_of(document: &Document, index: u32) -> DVec3 {
    document.bounds_of(ObjectId::from_index(index)).unwrap().size()
}

fn change_first(document: &Document, change: impl FnOnce(&mut ImportOptions)) -> Change {
    let first = ObjectId::from_index(0);
    let mut options = document.get(first).unwrap().mesh().unwrap().options.clone();
    change(&mut options);
    Change::new(document, "Change", first, &options).unwrap()
}

#[test]
fn a_draft_follows_its_choices_and_stands_the_figure_on_the_floor() {
    let folder = tempfile::tempdir().unwrap();
    let draft = draft(folder.path(), "a.obj", ROOM, |choices| {
        (choices.mesh.options.unit, choices.solid) = (Some(2.0), true);
    });
    assert_eq!((draft.bounds.size(), draft.triangles), (DVec3::new(80.0, 8.0, 40.0), 4));
    assert!(draft.bounds.corners().into_iter().all(|it| draft.volume_bounds().contains_point(it)));
    assert!(draft.grid().unwrap().voxel_size() <= 0.2);
    assert_eq!(draft.document.to_level().objects[0].navigation, Role::Shell, "it is not closed");

    assert_eq!((draft.length_in_units(), draft.doubt()), (40.0, None));

    let feet = draft.standing_place(DVec3::NEG_Y);
    assert!(feet.abs_diff_eq(DVec3::new(40.0, 2.0, 20.0), 1e-6), "{feet}");
    let drawn = Aabb::from_points(figure(feet, None).triangles().flat_map(|(corners, _)| corners));
    assert!((drawn.min.y - 2.0).abs() < 0.01 && (drawn.size().y - FIGURE_HEIGHT).abs() < 0.01);
}

#[test]
fn a_unit_that_looks_wrong_is_doubted() {
    let folder = tempfile::tempdir().unwrap();
    for (unit, words) in [(100.0, "close doorways"), (0.01, "smaller than a person")] {
        let draft = draft(folder.path(), "a.obj", ROOM, |it| it.mesh.options.unit = Some(unit));
        assert!(draft.doubt().unwrap().contains(words));
    }
}

#[test]
fn leaving_a_part_out_can_be_undone_and_leaving_all_out_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let mut document = draft(folder.path(), "a.obj", ROOM, |_| {}).document;
    let change = change_first(&document, |options| options.leave_out.push("ceiling".into()));
    change.prepare().unwrap().apply(&mut document);
    assert_eq!(size_of(&document, 0).y, 0.0);
    let change = change_first(&document, |options| options.leave_out.push("floor".into()));
    assert!(change.prepare().is_err_and(|error| error.cause == "every part is left out"));
    document.undo();
    assert_eq!(size_of(&document, 0).y, 4.0);
}

#[test]
fn a_maps_unit_carries_its_entities_and_spawn_points_along() {
    let folder = tempfile::tempdir().unwrap();
    let mut document = draft(folder.path(), "a.map", &map(), |_| {}).document;
    let change = change_first(&document, |options| options.unit = Some(1.0 / 16.0));
    change.prepare().unwrap().apply(&mut document);
    assert_eq!([size_of(&document, 0), size_of(&document, 1)], [DVec3::splat(2.0); 2]);

    document.edit("Move", |document| {
        document.update(ObjectId::from_index(0), |world| world.position.x = 10.0);
    });
    let found: Vec<_> = spawns(&document).into_iter().map(|it| (it.name, it.position)).collect();
    let player = ("info_player_start".to_owned(), DVec3::new(12.0, 6.0, -4.0));
    assert_eq!(found, [player, ("monster_dog".to_owned(), DVec3::new(10.0, 6.0, 0.0))]);
}

#[test]
fn a_mesh_that_changes_on_disk_is_reloaded_without_an_edit() {
    let folder = tempfile::tempdir().unwrap();
    let mut document = draft(folder.path(), "a.obj", ROOM, |_| {}).document;
    let (wake, woken) = mpsc::channel();
    let watch = MeshWatch::new(&document, move || wake.send(()).unwrap_or(()));
    assert!(watch.is_for(&document) && !watch.is_for(&Document::default()));
    fs::write(folder.path().join("a.obj"), ROOM.replace(" 5 ", " 11 ")).unwrap();
    woken.recv_timeout(Duration::from_secs(60)).unwrap();
    assert_eq!(watch.refresh(&mut document), [folder.path().join("a.obj")]);
    assert_eq!(size_of(&document, 0).y, 10.0);
    assert!(!document.is_modified());
}

#[test]
fn a_maps_door_arrives_as_an_open_gate_of_its_own_size() {
    let folder = tempfile::tempdir().unwrap();
    let document = draft(folder.path(), "a.map", &map(), |_| {}).document;
    let gates: Vec<_> = document.zones().iter().map(|(_, it)| (it.gate(), it.bounds())).collect();
    assert_eq!(gates, [(Some(true), document.bounds_of(ObjectId::from_index(1)).unwrap())]);
}
