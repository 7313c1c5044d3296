//! A game in miniature. It loads a baked level, and on each frame finds its drones' paths on several
//! threads, while a door opens and a crate slides into the way.
//!
//! `cargo run -p voxwing-runtime --example game_loop`

mod hangar;

use std::error::Error;
use std::thread;

use voxwing_runtime::glam::DVec3;
use voxwing_runtime::{Baker, Navigation, PathError, Progress, Query, Searcher};

const CRATE: u32 = 1;
const GOAL: DVec3 = DVec3::new(12.0, 2.0, -6.0);

/// A searcher is scratch memory, so each thread needs its own.
struct Drone {
    position: DVec3,
    searcher: Searcher,
}

impl Drone {
    /// Flies a little way along the curve to the goal, and says how long that is.
    fn fly(&mut self, navigation: &Navigation) -> Result<f64, PathError> {
        let mut query = Query::new(self.position, GOAL);
        query.smooth = true;
        // An obstacle may have moved up against it.
        query.snap = 1.0;
        let path = self.searcher.find_path(navigation, &query)?;
        self.position = path.points()[0].move_towards(path.points()[1], 0.5);
        Ok(path.length())
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    // A game would read this from the file that the editor exported.
    let file = hangar::exported()?;
    let mut navigation = Navigation::from_bytes(&file)?;
    let mut baker = Baker::over(&navigation);
    let mut drones = [-6.0, 0.0, 6.0]
        .map(|z| Drone { position: DVec3::new(-12.0, 3.0, z), searcher: Searcher::default() });

    for frame in 0..7 {
        if frame == 1 {
            println!("The door opens.");
            navigation.set_gate("door", true);
        }
        if frame >= 3 {
            if frame < 6 {
                let z = f64::from(frame - 3) * 3.0 - 2.0;
                println!("The crate is at z = {z}.");
                baker.set_obstacle(
                    CRATE,
                    hangar::block(DVec3::new(-1.0, 4.0, z), DVec3::new(2.0, 8.0, 5.0)),
                );
            } else {
                println!("The crate is gone.");
                baker.remove_obstacle(CRATE);
            }
            // Only the space round the crate is baked again. A game would do this on a worker, and
            // go on querying the old navigation meanwhile.
            let mut next = baker.bake(&Progress::default())?;
            next.copy_gates(&navigation);
            navigation = next;
        }

        let mut answers = [Ok(0.0); 3];
        thread::scope(|scope| {
            for (drone, answer) in drones.iter_mut().zip(&mut answers) {
                scope.spawn(|| *answer = drone.fly(&navigation));
            }
        });
        let told = answers.map(|answer| match answer {
            Ok(metres) => format!("{metres:.1} m to go"),
            Err(error) => error.code().to_owned(),
        });
        println!("  frame {frame}: {}", told.join(", "));
    }
    Ok(())
}
