//! Voxwing as a Godot 4 add-on. `docs/godot.md` is its manual, and the comments on its classes are
//! their pages in Godot's help.
//!
//! Agents, obstacles and gates only hold settings. At each physics step a volume reads them, steps one
//! crowd, and moves the scene to match. So no node holds on to another, and any may be freed at any time.
//!
//! | Modules, lowest first | Job |
//! |---|---|
//! | `engine`, `frame`, `scene`, `colliders` | Godot's side: its classes, its vectors, its tree and its shapes |
//! | `resource`, `agent`, `obstacle`, `gate` | The classes that a scene is made of |
//! | `job`, `carving`, `airspace`, `movers`, `bodies`, `orders`, `members`, `squads`, `flight` | One step, from those to the crowd and back |
//! | `baking`, `sending`, `drawing` | The two buttons, and the debug view |
//! | `volume` | The class that runs all of it |

mod agent;
mod airspace;
mod baking;
mod bodies;
mod carving;
mod colliders;
mod drawing;
mod engine;
mod flight;
mod frame;
mod gate;
mod job;
mod members;
mod movers;
mod obstacle;
mod orders;
mod resource;
mod scene;
mod sending;
mod squads;
mod volume;

#[expect(unsafe_code, reason = "Godot enters the library through a C function")]
mod entry {
    use godot::prelude::*;

    struct Voxwing;

    // SAFETY: the promise asked for is that the game's own scripts do nothing unsound, such as
    // sharing a node between threads, which no extension can check.
    #[gdextension]
    unsafe impl ExtensionLibrary for Voxwing {
        fn on_stage_init(stage: InitStage) {
            if stage == InitStage::Scene {
                crate::resource::add_loader();
            }
        }

        fn on_stage_deinit(stage: InitStage) {
            if stage == InitStage::Scene {
                crate::resource::remove_loader();
            }
        }
    }
}
