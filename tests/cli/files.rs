//! Files as people really save, move and break them.

use crate::program::{Folder, TWO_ROOMS, level_with, obj_box};

#[test]
fn a_level_bakes_to_the_same_bytes_however_it_was_saved() {
    let plain = TWO_ROOMS.replace("main", "塔 탑 ığİ");
    let typed = plain.replace("    ", "\t").replace("(0, 4, 0)", "(0.0, 4., 0e0,)");
    let marked = format!("\u{feff}{}", typed.replace('\n', "\r\n"));
    let folder = Folder::with("a.ron", &plain);
    assert_eq!(folder.json("bake a.ron -o plain.svo")["volumes"][0]["name"], "塔 탑 ığİ");
    for (name, bytes) in [
        ("b.RON", marked.clone().into_bytes()),
        ("b.ron.txt", marked.encode_utf16().flat_map(u16::to_le_bytes).collect()),
        ("b.ron", marked.encode_utf16().flat_map(u16::to_be_bytes).collect()),
    ] {
        folder.write(name, bytes);
        folder.json(&format!("bake {name} -o out.svo"));
        assert!(folder.read("out.svo") == folder.read("plain.svo"), "{name}");
    }
}

#[test]
fn a_mesh_is_found_from_the_level_whatever_its_slashes_and_case() {
    let folder = Folder::with("Art Files/rock.OBJ", obj_box("rock", [0.0; 3], [1.0; 3]));
    for path in ["../Art Files/rock.OBJ", r"..\Art Files\rock.OBJ", r"..\\art files\\Rock.obj"] {
        folder.write("levels/a.ron", level_with(&format!("shape: Mesh(path: \"{path}\")")));
        assert_eq!(folder.json("info levels/a.ron")["triangles"], 12, "{path}");
    }
}

#[test]
fn a_level_whose_mesh_has_gone_is_not_baked() {
    let folder = Folder::with("a.ron", level_with(r#"shape: Mesh(path: "gone.obj")"#));
    folder.run("bake a.ron -o out.svo").refuses(&["`keep`", "gone.obj", "no such file"]);
    assert!(!folder.path("out.svo").exists());
}

#[test]
fn a_wrong_value_is_refused_with_its_file_line_and_cause() {
    for (right, wrong, message) in [
        ("radius: 1.2", "radius: NaN", "a.ron:3: `NaN` is not a finite number"),
        ("(0, 4, 4.5)", "(0, inf, 4.5)", "a.ron:7: `inf` is not a finite number"),
        ("(16, 8, 16)", "(16, -8, 16)", "a.ron:4: `size` cannot be negative"),
        ("south", "north", "a.ron:7: two objects are named `north`"),
        ("version: 1", "version: 2", "a.ron:2: the level has version 2"),
        (
            "center",
            "centre",
            "a.ron:4: `centre` is not a field of a volume. Did you mean `center`?",
        ),
    ] {
        let folder = Folder::with("a.ron", TWO_ROOMS.replace(right, wrong));
        folder.run("bake a.ron -o out.svo").refuses(&[message]);
    }
}

#[test]
fn a_bake_cut_short_or_changed_is_refused() {
    let folder = Folder::with("a.ron", TWO_ROOMS);
    folder.json("bake a.ron -o out.svo");
    let whole = folder.read("out.svo");
    for at in [0, 9, whole.len() / 2, whole.len() - 1] {
        let mut changed = whole.clone();
        changed[at] ^= 0x40;
        for bytes in [&whole[..at], &changed] {
            folder.write("bad.svo", bytes);
            folder.run("path bad.svo --from -5,4,0 --to 5,4,0").refuses(&["bad.svo: "]);
        }
    }
}
