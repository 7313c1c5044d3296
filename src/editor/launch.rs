//! Opening the window, and saying what to do when that cannot be done.

use std::io::IsTerminal;
use std::panic::{self, AssertUnwindSafe};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::bail;
use eframe::egui::ViewportBuilder;
use voxwing_authoring::files::folders::Folders;
use voxwing_authoring::jobs::panic_text;

use super::app::App;

const WITHOUT_A_WINDOW: &str = "These commands need no window:
  voxwing info FILE
  voxwing bake LEVEL -o OUT.svo
  voxwing path OUT.svo --from X,Y,Z --to X,Y,Z
See `voxwing --help` for the rest.";

/// Opens the editor on a level, a mesh, a map or a `.svo` file, or else on a sample level, and
/// returns when its window closes.
pub fn run(file: Option<PathBuf>) -> anyhow::Result<()> {
    let needs_a_server = cfg!(all(unix, not(target_os = "macos")));
    if needs_a_server && !["DISPLAY", "WAYLAND_DISPLAY", "WAYLAND_SOCKET"].into_iter().any(is_set) {
        bail!(
            "the editor needs a display, and neither DISPLAY nor WAYLAND_DISPLAY is set.\n\
             Start it from a desktop, or connect with `ssh -X`.\n{WITHOUT_A_WINDOW}"
        );
    }

    // The window libraries panic when a system library is missing. Until the window is open, a
    // panic is therefore kept quiet and turned into advice.
    let opened = Arc::new(AtomicBool::new(false));
    let (report, is_open) = (panic::take_hook(), Arc::clone(&opened));
    panic::set_hook(Box::new(move |info| {
        if is_open.load(Ordering::Relaxed) {
            report(info);
        }
    }));
    let outcome = panic::catch_unwind(AssertUnwindSafe(|| open_window(file, &opened)));
    let had_opened = opened.swap(true, Ordering::Relaxed);
    let failure = match outcome {
        Ok(Ok(())) => return Ok(()),
        Ok(Err(error)) if had_opened => format!("the window closed: {error}"),
        Ok(Err(error)) => advice(&error.to_string()),
        Err(panic) if had_opened => panic::resume_unwind(panic),
        Err(panic) => advice(panic_text(&*panic)),
    };
    tell_the_desktop(&failure);
    if had_opened { bail!(failure) } else { bail!("{failure}\n{WITHOUT_A_WINDOW}") }
}

fn is_set(variable: &str) -> bool {
    std::env::var_os(variable).is_some_and(|value| !value.is_empty())
}

/// After a double click there is no terminal in which to read an error.
fn tell_the_desktop(failure: &str) {
    #[cfg(windows)]
    super::console::close_if_unshared();
    if !std::io::stderr().is_terminal() {
        rfd::MessageDialog::new()
            .set_level(rfd::MessageLevel::Error)
            .set_title("Voxwing")
            .set_description(format!("Sorry, {failure}"))
            .show();
    }
}

fn open_window(file: Option<PathBuf>, opened: &AtomicBool) -> eframe::Result {
    let folders = Folders::of_user();
    let options = eframe::NativeOptions {
        viewport: ViewportBuilder::default()
            .with_app_id("voxwing")
            .with_icon(super::icons::application_icon())
            .with_inner_size([1280.0, 720.0])
            .with_min_inner_size([900.0, 520.0])
            .with_drag_and_drop(true),
        persistence_path: Some(folders.settings.join("window.ron")),
        // The default menu takes Cmd+Q and ends the program without asking about unsaved work.
        #[cfg(target_os = "macos")]
        event_loop_builder: Some(Box::new(|builder| {
            use winit::platform::macos::EventLoopBuilderExtMacOS;
            builder.with_default_menu(false);
        })),
        // winit takes dropped files under X11 and not under Wayland, so XWayland is preferred.
        #[cfg(all(unix, not(target_os = "macos")))]
        event_loop_builder: Some(Box::new(|builder| {
            use winit::platform::x11::EventLoopBuilderExtX11;
            if is_set("DISPLAY") {
                builder.with_x11();
            }
        })),
        ..eframe::NativeOptions::default()
    };
    eframe::run_native(
        "Voxwing",
        options,
        Box::new(|creation| {
            opened.store(true, Ordering::Relaxed);
            #[cfg(windows)]
            super::console::close_if_unshared();
            Ok(Box::new(App::new(&creation.egui_ctx, folders, file)))
        }),
    )
}

/// Turns a window library's complaint into something to do about it.
fn advice(cause: &str) -> String {
    /// A word of the complaint, and the packages on Debian and on Fedora.
    const LIBRARIES: [(&str, &str, &str); 9] = [
        ("xkbcommon", "libxkbcommon0 libxkbcommon-x11-0", "libxkbcommon libxkbcommon-x11"),
        ("xlib", "libx11-6 libx11-xcb1 libxcursor1 libxi6", "libX11 libX11-xcb libXcursor libXi"),
        ("libxcursor", "libxcursor1", "libXcursor"),
        ("libxi.", "libxi6", "libXi"),
        ("libx11", "libx11-6 libx11-xcb1", "libX11 libX11-xcb"),
        ("libxcb", "libxcb1", "libxcb"),
        ("wayland lib", "libwayland-client0 libwayland-egl1", "libwayland-client libwayland-egl"),
        ("glutin", "libgl1 libegl1 libgl1-mesa-dri", "mesa-libGL mesa-libEGL mesa-dri-drivers"),
        ("opengl", "libgl1 libegl1 libgl1-mesa-dri", "mesa-libGL mesa-libEGL mesa-dri-drivers"),
    ];
    // winit begins with the line of its own source that failed, which helps nobody.
    let cause = match cause.split_once(".rs:") {
        Some((_, rest)) => rest.split_once(": ").map_or(rest, |(_, cause)| cause),
        None => cause,
    };
    let lower = cause.to_lowercase();
    // glutin's complaint is a page of its own settings.
    let cause = if lower.contains("glutin configs") { "no OpenGL driver was found" } else { cause };
    let remedy = match LIBRARIES.iter().find(|(word, ..)| lower.contains(word)) {
        _ if !cfg!(target_os = "linux") => "It needs a graphics driver with OpenGL 3.3.".to_owned(),
        Some((_, debian, fedora)) => format!(
            "A system library seems to be missing. To install it:\n  \
             Debian, Ubuntu: sudo apt install {debian}\n  Fedora: sudo dnf install {fedora}"
        ),
        None => "Check that DISPLAY or WAYLAND_DISPLAY names a display that is running.".to_owned(),
    };
    format!("the editor could not open its window: {cause}\n{remedy}")
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::advice;

    #[test]
    fn advice_names_the_package_of_the_missing_library() {
        assert!(
            advice("Library libxkbcommon-x11.so could not be loaded.")
                .contains("libxkbcommon-x11-0")
        );
        let cursor = advice(
            "os error at /x/mod.rs:788: opening library failed (libXcursor.so.1: cannot open)",
        );
        assert!(cursor.contains("apt install libxcursor1") && !cursor.contains("mod.rs"));
        assert!(advice("Failed to load one of xlib's shared libraries").contains("libxcursor1"));
        assert!(advice("Failed to open connection to X server").contains("DISPLAY"));
    }
}
