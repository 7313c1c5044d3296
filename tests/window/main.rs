//! The editor in a real window, with real OpenGL, driven by mouse and keys.
//!
//! `xvfb-run -a -s "-screen 0 1280x720x24" cargo test --test window -- --include-ignored`
#![cfg(all(feature = "gui", target_os = "linux"))]

mod window;

use voxwing_authoring::analysis::pictures::route::verdict_color;
use voxwing_authoring::analysis::routes::Verdict;
use voxwing_authoring::level::Level;
use window::{Picture, Window, wait_for};

/// A red wall on a green floor, with a blue ball shut inside the wall.
const LEVEL: &str = r##"Level(
    version: 1,
    agents: [(name: "drone", radius: 0.4)],
    volumes: [(name: "yard", center: (0, 4, 0), size: (20, 10, 20), layers: 5)],
    objects: [
        (name: "floor", shape: Box(size: (20, 1, 20)), position: (0, -0.5, 0), color: "#00ff00"),
        (name: "wall", shape: Box(size: (3, 5, 8)), position: (0, 2.5, 0), color: "#ff0000"),
        (name: "ball", shape: Sphere(radius: 1.4), position: (0, 2.5, 0), color: "#0000ff"),
    ],
    routes: [(name: "across", from: (-7, 2, 0), to: (7, 2, 0))],
)"##;

/// The pixels in which one channel far outshines the others.
fn tinted(picture: &Picture, channel: usize) -> Vec<[usize; 2]> {
    picture
        .find(|rgb| rgb[channel] > 100 && rgb[(channel + 1) % 3].max(rgb[(channel + 2) % 3]) < 30)
}

#[test]
#[ignore = "needs an X display, xdotool and ImageMagick"]
fn a_level_is_drawn_generated_given_a_route_and_saved() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("yard.ron");
    std::fs::write(&path, LEVEL).unwrap();
    let window = Window::open(&path, folder.path());

    let picture = wait_for("the level", || {
        Some(window.picture()).filter(|it| tinted(it, 0).len() > 2000 && tinted(it, 1).len() > 9000)
    });
    assert_eq!(tinted(&picture, 2).len(), 0, "the wall hides the ball");

    let [red, green, blue, _] = verdict_color(Some(Verdict::Flies)).0;
    let flown = |picture: &Picture| picture.find(|rgb| rgb == [red, green, blue]).len();
    assert_eq!(flown(&picture), 0);
    window.key("F5");
    wait_for("the flight", || (flown(&window.picture()) > 250).then_some(()));

    let floor = tinted(&window.picture(), 1);
    let [start, goal] = [1, 19].map(|twentieths| floor[floor.len() * twentieths / 20]);
    window.key("shift+r");
    window.click(start);
    window.click(goal);
    window.key("ctrl+s");
    let route = wait_for("the saved route", || Level::load(&path).ok()?.routes.get(1).cloned());
    assert!(route.from.distance(route.to) > 5.0, "{route:?}");
    for end in [route.from, route.to] {
        assert!((0.4..2.0).contains(&end.y), "{end} should hover just above the floor");
    }
}

#[test]
fn a_window_that_cannot_open_says_so_in_a_dialog_when_there_is_no_terminal() {
    use std::os::unix::fs::PermissionsExt;
    let folder = tempfile::tempdir().unwrap();
    // In place of the program that shows message boxes, one that notes what it was given.
    let zenity = folder.path().join("zenity");
    std::fs::write(&zenity, "#!/bin/sh\necho \"$@\" > \"$0.shown\"\n").unwrap();
    std::fs::set_permissions(&zenity, std::fs::Permissions::from_mode(0o755)).unwrap();
    let output = std::process::Command::new(env!("CARGO_BIN_EXE_voxwing"))
        .env_clear()
        .envs(["PATH", "HOME", "XDG_RUNTIME_DIR"].map(|name| (name, folder.path())))
        .env("WAYLAND_DISPLAY", "not-running")
        .output()
        .unwrap();
    assert_eq!(output.status.code(), Some(2));
    let shown = std::fs::read_to_string(zenity.with_extension("shown")).unwrap();
    assert!(shown.contains("--error") && shown.contains("could not open its window"), "{shown}");
}
