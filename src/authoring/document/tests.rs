use glam::DVec3;

use super::*;
use crate::level::ShapeSpec;

fn cube(name: &str) -> Object {
    Object::new(name, ShapeSpec::Box { size: DVec3::ONE })
}

#[test]
fn a_drag_is_one_step_and_cancelling_it_leaves_none() {
    let mut document = Document::default();
    let id = document.insert(cube("crate"));
    document.set_saved_state(Some(document.state()));
    for keep in [false, true] {
        document.begin("Drag");
        (1..=10).for_each(|x| document.update(id, |it| it.position.x = x.into()));
        assert!(document.is_modified());
        if keep {
            document.commit()
        } else {
            document.cancel()
        }
        assert_eq!(document.is_modified(), keep);
        assert_eq!(document.undo_label() == Some("Drag"), keep);
    }
    document.undo();
    assert_eq!(document.collider(id).unwrap().transform.position.x, 0.0);
    assert!(!document.is_modified());
}

#[test]
fn a_drag_that_ends_where_it_began_keeps_the_redo_steps() {
    let mut document = Document::default();
    let id = document.insert(cube("crate"));
    document.edit("Hide", |document| document.update(id, |it| it.hidden = true));
    document.undo();
    let before = document.state();
    document.begin("Drag");
    document.update(id, |it| it.position.x = 1.0);
    document.update(id, |it| it.position.x = 0.0);
    document.commit();
    assert_eq!((document.state(), document.redo_label()), (before, Some("Hide")));
}

#[test]
fn undoing_a_deletion_restores_the_id_the_order_and_the_selection() {
    let mut document = Document::default();
    let ids = ["a", "b", "c"].map(|name| document.insert(cube(name)));
    document.select(ids[1]);
    document.remove(ids[1]);
    assert!(document.selection().is_empty() && document.collider(ids[1]).is_none());
    document.undo();
    assert!(document.objects().ids().eq(ids));
    assert_eq!(document.selection().single(), Some(ids[1].into()));
}

#[test]
fn taken_names_get_the_lowest_free_number() {
    let mut document = Document::default();
    let ids = ["wall", "wall", "wall 2", ""].map(|name| document.insert(cube(name)));
    assert_eq!(ids.map(|id| document.name_of(id).unwrap()), ["wall", "wall 2", "wall 3", "object"]);
    document.remove(ids[1]);
    document.update(ids[3], |it| it.name = "wall".into());
    assert_eq!(document.name_of(ids[3]), Some("wall 2"));
}

#[test]
fn no_edit_makes_a_level_that_cannot_be_read_again() {
    for number in [0.0, -1.0, 1.2e12, f64::NEG_INFINITY, f64::NAN] {
        let (mut document, all) = (Document::default(), DVec3::splat(number));
        document.insert(Agent::new("drone", number));
        document.insert(Volume::new("main", all, all));
        document.insert(Route::new("patrol", all, all));
        document.set_bookmark(Bookmark::new("1", all, all));
        let id = document.insert(Object::new("crate", ShapeSpec::Box { size: all }));
        document.update(id, |it| (it.position, it.scale) = (all, all));
        let (level, folder) = (document.to_level(), Path::new(""));
        assert_eq!(Level::parse(&level.to_text(folder), folder).unwrap(), level);
    }
}
