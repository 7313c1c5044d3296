use super::*;

fn groups_of<const N: usize>(document: &Document, ids: [ObjectId; N]) -> [&str; N] {
    ids.map(|id| document.get(id).unwrap().group.as_str())
}

fn boxes_in<const N: usize>(groups: [&str; N]) -> (Document, [ObjectId; N]) {
    let mut document = Document::default();
    let ids = groups.map(|group| {
        let id = add_box(&mut document, DVec3::ZERO, DVec3::ONE);
        document.update(id, |object| object.group = group.to_owned());
        id
    });
    (document, ids)
}

#[test]
fn grouping_two_groups_nests_them_and_ungrouping_takes_off_one_level() {
    let before = ["a", "a/inner", "b", "b", "", "other"];
    let (mut document, ids) = boxes_in(before);
    document.update(ids[3], |it| it.hidden = true);
    document.select_many([ids[0], ids[1], ids[2], ids[4]]);
    group(&mut document);
    let nested = ["group/a", "group/a/inner", "group/b", "group/b", "group", "other"];
    assert_eq!(groups_of(&document, ids), nested);
    ungroup(&mut document);
    assert_eq!(groups_of(&document, ids), before);
}

#[test]
fn groups_of_one_name_stay_apart_and_none_goes_into_itself() {
    let (mut document, ids) = boxes_in(["east/room", "east", "west/room", "west"]);
    document.select(ids[0]);
    move_to_group(&mut document, "west");
    assert_eq!(groups_of(&document, ids), ["west/room 2", "east", "west/room", "west"]);
    document.select_many(members_of(&document, "west"));
    move_to_group(&mut document, "west/room");
    rename_group(&mut document, "west/room", "hall");
    assert_eq!(groups_of(&document, ids), ["west/room 2", "east", "west/hall", "west"]);
}

#[test]
fn each_click_goes_one_level_in() {
    let (mut document, ids) = boxes_in(["ship/deck", "ship/deck", "ship/hold", "shipyard"]);
    document.clear_selection();
    let sizes = [0, 0, 0, 1, 2].map(|clicked_on| {
        document.select_many(clicked(&document, ids[clicked_on]));
        document.selection().len()
    });
    assert_eq!(sizes, [3, 2, 1, 1, 1]);
}

#[test]
fn a_copy_of_a_whole_group_is_a_new_group_beside_it() {
    let mut document = Document::default();
    add_room(&mut document, DVec3::ZERO, DVec3::splat(4.0));
    let room = members_of(&document, "room");
    let lamp = add_box(&mut document, DVec3::ZERO, DVec3::ONE);
    document.extend_selection(room.clone());
    group(&mut document);
    document.select_many(room);
    assert_eq!(copy(&document).objects[0].group, "room");
    duplicate(&mut document);
    document.select(document.objects().find("room 2 floor").unwrap());
    duplicate(&mut document);
    let sizes = ["group/room", "group/room 2"].map(|group| members_of(&document, group).len());
    assert_eq!((sizes, groups_of(&document, [lamp])), ([6, 7], ["group"]));
}
