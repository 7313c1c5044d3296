//! What importers keep, and what they warn of, as the commands show it.

use crate::program::{Folder, level_with};

/// A block 8 m a side about the origin, and a prop whose shape is elsewhere.
const MAP: &str = r#"{
"classname" "worldspawn"
{
( -128 0 0 ) ( -128 1 0 ) ( -128 0 1 ) rock 0 0 0 1 1
( 0 -128 0 ) ( 0 -128 1 ) ( 1 -128 0 ) rock 0 0 0 1 1
( 0 0 -128 ) ( 1 0 -128 ) ( 0 1 -128 ) rock 0 0 0 1 1
( 0 0 128 ) ( 0 1 128 ) ( 1 0 128 ) rock 0 0 0 1 1
( 0 128 0 ) ( 1 128 0 ) ( 0 128 1 ) rock 0 0 0 1 1
( 128 0 0 ) ( 128 0 1 ) ( 128 1 0 ) rock 0 0 0 1 1
}
}
{
"classname" "misc_model"
"model" "statue.md3"
}
"#;

#[test]
fn brushes_are_solid_unasked_and_an_unread_prop_is_named_once_by_bake_and_check() {
    const WARNING: &str = "a.map:12: a `misc_model` of `statue.md3` may block";
    let folder = Folder::with("a.map", MAP);
    let twice = r#"shape: Mesh(path: "a.map")), (name: "copy", shape: Mesh(path: "a.map")"#;
    folder.write("a.ron", level_with(twice));
    assert_eq!(folder.run("bake a.ron -o out.svo").exits(0).err.matches(WARNING).count(), 1);
    assert_eq!(folder.status("--from 0,0,0 --to 7,7,7"), "start_blocked");
    assert_eq!(folder.run("check a.ron").exits(0).out.matches(WARNING).count(), 1);
    assert!(folder.json("info a.map")["warnings"][0].as_str().unwrap().contains(WARNING));
}
