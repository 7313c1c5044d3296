//! `voxwing contacts`.

use glam::DVec3;

use crate::program::{Folder, number, vector};

#[test]
fn each_pair_says_how_its_second_comes_free() {
    let level = r#"Level(version: 1, objects: [
        (name: "floor", shape: Box(size: (10, 2, 10))),
        (name: "ball", shape: Sphere(radius: 1), position: (3, 1.75, 0)),
        (name: "crate", shape: Box(size: (2, 2, 2)), position: (-3, 2, 0)),
        (name: "cloud", shape: Sphere(radius: 1), position: (0, 9, 0)),
    ])"#;
    let folder = Folder::with("a.ron", level);
    let report = folder.json("contacts a.ron");
    let contacts = report["contacts"].as_array().unwrap();
    assert_eq!(contacts.len(), 2);
    for (contact, (name, depth)) in contacts.iter().zip([("ball", 0.25), ("crate", 0.0)]) {
        assert_eq!([&contact["a"], &contact["b"]], ["floor", name]);
        assert!((number(&contact["depth"]) - depth).abs() < 1e-9);
        assert!(vector(&contact["normal"]).abs_diff_eq(DVec3::Y, 1e-9));
        assert!((vector(&contact["points"][0]).y - 1.0).abs() <= depth + 1e-9);
    }
    assert!(folder.run("contacts a.ron").exits(0).out.ends_with("2 contacts among 4 objects\n"));
}
