//! Meshes marked solid.

use crate::program::{Folder, level_with, number, obj_box};

const FROM_INSIDE: &str = "--from 0,0,0 --to 7,7,7";

fn keep() -> String {
    obj_box("keep", [-4.0; 3], [4.0; 3])
}

#[test]
fn a_solid_mesh_on_the_grid_blocks_just_what_a_box_does() {
    let folder = Folder::with("keep.obj", keep());
    let bake = |object: &str| {
        folder.write("a.ron", level_with(object));
        let volume = &folder.json("bake a.ron -o out.svo")["volumes"][0];
        ["blocked_voxels", "nodes", "islands"].map(|field| number(&volume[field]))
    };
    let primitive = bake("shape: Box(size: (8, 8, 8))");
    assert_eq!(primitive[0], 34_f64.powi(3), "32 voxels a side, and those that touch them");
    for scale in ["(1, 1, 1)", "(-1, 1, 1)"] {
        let mesh = format!(r#"shape: Mesh(path: "keep.obj"), scale: {scale}, navigation: Solid"#);
        assert_eq!(bake(&mesh), primitive);
        assert_eq!(folder.status(FROM_INSIDE), "start_blocked");
    }
}

#[test]
fn overlapping_pieces_are_solid_throughout_and_a_cavity_is_not() {
    let turned_over = |line: &str| match line.strip_prefix("f ") {
        Some(corners) => format!("f {}\n", Vec::from_iter(corners.split(' ').rev()).join(" ")),
        None => format!("{line}\n"),
    };
    let cavity: String = obj_box("cavity", [-2.0; 3], [2.0; 3]).lines().map(turned_over).collect();
    let one_face_wrong = keep().replace("f -8 -4 -2 -6", "f -6 -2 -4 -8");
    assert_ne!(one_face_wrong, keep());
    for (mesh, status) in [
        (keep() + &obj_box("wing", [-2.0; 3], [6.0; 3]), "start_blocked"),
        (keep() + &cavity, "unreachable"),
        (keep().lines().map(turned_over).collect(), "start_blocked"),
        (one_face_wrong, "start_blocked"),
    ] {
        let folder = Folder::with("keep.obj", mesh);
        folder.write("a.ron", level_with(r#"shape: Mesh(path: "keep.obj"), navigation: Solid"#));
        folder.json("bake a.ron -o out.svo");
        assert_eq!(folder.status(FROM_INSIDE), status);
    }
}

#[test]
fn a_bare_mesh_is_a_shell_unless_asked() {
    let folder = Folder::with("keep.obj", keep());
    for (flag, status) in [("", "found"), ("--solid", "start_blocked")] {
        folder.json(&format!("bake keep.obj -o out.svo --layers 4 {flag}"));
        assert_eq!(folder.status("--from 0,0,0 --to 1,1,1"), status);
    }
}

#[test]
fn an_open_mesh_marked_solid_is_named_and_baked_as_a_shell() {
    let closed = keep();
    let (without_top, _) = closed.trim_end().rsplit_once('\n').unwrap();
    let folder = Folder::with("keep.obj", without_top);
    folder.write("a.ron", level_with(r#"shape: Mesh(path: "keep.obj"), navigation: Solid"#));
    let warning = folder.run("bake a.ron -o out.svo").exits(0).err;
    assert!(warning.starts_with("warning: `keep`") && warning.contains("not closed"), "{warning}");
    assert_eq!(folder.status(FROM_INSIDE), "found");
}
