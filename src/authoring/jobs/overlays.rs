//! Builds the octree's overlays in the background, again when the bake, the switches or the view
//! have changed enough.

use std::sync::Arc;

use voxwing_runtime::Navigation;

use super::Bake;
use super::worker::{Wake, Worker, fault};
use crate::picture::overlay::{Builder, Focus, Overlays, Switches};

type Build = fn(&mut Builder, &Navigation, &Switches, &Focus) -> Overlays;

#[derive(Clone)]
struct Request {
    build: Build,
    bake: Arc<Bake>,
    switches: Switches,
    focus: Focus,
}

pub struct OverlayJob {
    build: Build,
    worker: Worker<Request, Overlays>,
    asked: Option<Request>,
    overlays: Overlays,
    unreported: Option<String>,
}

impl OverlayJob {
    /// `build` is one half of the builder's work. With a job for each, the node under the pointer
    /// never waits for a slice.
    pub fn new(wake: Wake, build: Build) -> Self {
        let work = |builder: &mut Builder, request: Request| {
            (request.build)(builder, &request.bake.navigation, &request.switches, &request.focus)
        };
        Self {
            build,
            worker: Worker::spawn("overlays", wake, work),
            asked: None,
            overlays: Overlays::default(),
            unreported: None,
        }
    }

    /// Collects finished overlays and asks for new ones if need be. Call it once a frame.
    pub fn update(&mut self, bake: &Arc<Bake>, switches: &Switches, focus: &Focus) {
        match self.worker.poll() {
            Some(Ok(overlays)) => self.overlays = overlays,
            Some(Err(cause)) => self.unreported = Some(fault("Drawing the octree", &cause)),
            None => {}
        }
        let is_current = self.asked.as_ref().is_some_and(|asked| {
            asked.switches == *switches
                && (Arc::ptr_eq(&asked.bake, bake) || switches.show_nothing())
                && (!switches.show_overlay() || asked.focus.serves_for(focus))
        });
        if !is_current {
            let request = Request {
                build: self.build,
                bake: Arc::clone(bake),
                switches: *switches,
                focus: focus.clone(),
            };
            self.worker.submit(request.clone());
            self.asked = Some(request);
        }
    }

    pub fn overlays(&self) -> &Overlays {
        &self.overlays
    }

    pub fn is_busy(&self) -> bool {
        self.worker.is_busy()
    }

    pub fn take_error(&mut self) -> Option<String> {
        self.unreported.take()
    }
}
