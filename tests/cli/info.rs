//! `voxwing info`, and the flags for reading a model.

use glam::DVec3;

use crate::program::{Folder, TWO_ROOMS, number, obj_box, vector};

#[test]
fn a_level_gives_its_triangles_area_and_bounds() {
    let info = Folder::with("a.ron", TWO_ROOMS).json("info a.ron");
    assert_eq!((number(&info["triangles"]), number(&info["area"])), (24.0, 284.0));
    assert_eq!(vector(&info["bounds"]["min"]), DVec3::new(-0.5, 0.0, -8.0));
    assert_eq!(vector(&info["bounds"]["max"]), DVec3::new(0.5, 8.0, 8.0));
}

#[test]
fn presets_and_flags_set_axes_and_units() {
    let folder = Folder::with("a.obj", obj_box("a", [0.0; 3], [100.0, 200.0, 400.0]));
    for (flags, size) in [
        ("", [100.0, 200.0, 400.0]),
        ("--preset godot", [100.0, 200.0, 400.0]),
        ("--preset Blender", [100.0, 400.0, 200.0]),
        ("--preset unreal", [1.0, 4.0, 2.0]),
        ("--preset quake", [3.125, 12.5, 6.25]),
        ("--preset unreal --up y --scale 0.5", [50.0, 100.0, 200.0]),
    ] {
        let bounds = &folder.json(&format!("info a.obj {flags}"))["bounds"];
        assert_eq!((vector(&bounds["max"]) - vector(&bounds["min"])).to_array(), size, "{flags}");
    }
}

#[test]
fn parts_are_listed_and_chosen() {
    let parts = [("wall", 1.0), ("UCX_wall", 2.0), ("roof", 3.0)];
    let text: String = parts.map(|(name, side)| obj_box(name, [0.0; 3], [side; 3])).concat();
    let folder = Folder::with("a.obj", text);
    let area = |flags| number(&folder.json(&format!("info a.obj {flags}"))["area"]) / 6.0;
    assert_eq!(["", "--collision-only", "--only roof"].map(area), [14.0, 4.0, 9.0]);
    assert_eq!(area("--leave-out roof --leave-out wall"), 4.0);
    let listed = folder.run("info a.obj --parts --leave-out roof").exits(0).out;
    assert!(listed.contains("\"roof\": 12 triangles, visible, left out"), "{listed}");
    folder.run("info a.obj --leave-out rof").refuses(&["a.obj", "Did you mean `roof`?"]);
}

#[test]
fn names_stay_text_in_json_and_on_a_terminal() {
    let name = "a\"\\ \u{1b}[2J塔";
    let folder = Folder::with("a.obj", obj_box(name, [0.0; 3], [1.0; 3]));
    assert_eq!(folder.json("info a.obj")["parts"][0]["name"], name);
    let listed = folder.run("info a.obj --parts").exits(0).out;
    assert!(listed.contains('塔') && !listed.contains('\u{1b}'), "{listed}");
}
