//! `voxwing render`.

use std::io::Cursor;

use crate::program::{Folder, TWO_ROOMS};

/// The pixels of a picture 200 by 100, drawn with `flags`.
fn draw(folder: &Folder, flags: &str) -> Vec<[u8; 3]> {
    folder.run(&format!("render {flags} -o out.png --size 200x100")).exits(0);
    let mut reader = png::Decoder::new(Cursor::new(folder.read("out.png"))).read_info().unwrap();
    assert_eq!(reader.info().size(), (200, 100));
    let mut bytes = vec![0; 200 * 100 * 3];
    reader.next_frame(&mut bytes).unwrap();
    bytes.as_chunks().0.to_vec()
}

#[test]
#[ignore = "needs Mesa's EGL"]
fn each_overlay_changes_the_picture_and_a_slice_shows_which_rooms_are_joined() {
    let folder = Folder::with("rooms.ron", TWO_ROOMS);
    let mut pictures = vec![draw(&folder, "rooms.ron")];
    for overlay in ["slice", "slice-layers", "voxels", "leaves", "nodes", "links"] {
        let picture = draw(&folder, &format!("rooms.ron --overlay {overlay}"));
        assert!(!pictures.contains(&picture), "{overlay}");
        pictures.push(picture);
    }
    folder.run("bake rooms.ron -o rooms.svo").exits(0);
    for (agent, are_joined) in [("drone", true), ("barge", false)] {
        let picture = draw(&folder, &format!("rooms.svo --view top --slice y=2 --agent {agent}"));
        let is_blue = |x: usize| picture[30 * 200 + x][2] > picture[30 * 200 + x][0];
        assert_eq!(is_blue(75) == is_blue(125), are_joined, "{agent}");
    }
    folder.run("render rooms.svo -o out.png --agent berge").refuses(&["barge"]);
}

#[test]
fn bad_flags_are_refused_before_anything_is_written() {
    let folder = Folder::with("rooms.ron", TWO_ROOMS);
    let refuses = |flags, words| folder.run(&format!("render rooms.ron {flags}")).refuses(words);
    refuses("-o rooms.ron", &[".png"]);
    refuses("-o out.png --size 0x10", &["1280x720"]);
    refuses("-o out.png --slice w=2", &["y=2.5"]);
    refuses("-o out.png --view frunt", &["front"]);
    assert_eq!(folder.read("rooms.ron"), TWO_ROOMS.as_bytes());
    assert!(!folder.path("out.png").exists());
}
