//! The overlay of traps: space that a craft can enter and not leave.

use eframe::egui::Context;
use glam::DVec3;
use voxwing_authoring::analysis::pictures::reasons::{
    self, CORNER, DEAD_END, PASSED_OVER, Picture,
};
use voxwing_authoring::analysis::traps::Traps;
use voxwing_authoring::document::Document;
use voxwing_authoring::jobs::Bake;
use voxwing_authoring::picture::Color;
use voxwing_runtime::Limits;

use super::draw_picture;
use crate::editor::inquiry::{Inquiry, Same};
use crate::editor::navigation::NavigationUi;
use crate::editor::viewport::Viewport;
use crate::editor::widgets::counted;

#[derive(Default)]
pub struct TrapOverlay {
    pub is_on: bool,
    /// Where the camera looked when it was switched on. A large level is examined only round there.
    focus: Option<DVec3>,
    inquiry: Inquiry<(Same<Bake>, usize, Limits, DVec3), Found>,
}

struct Found {
    picture: Picture,
    keys: Vec<(Color, String)>,
}

impl TrapOverlay {
    pub fn draw(
        &mut self,
        context: &Context,
        viewport: &mut Viewport,
        document: &Document,
        navigation: &NavigationUi,
    ) {
        if !self.is_on {
            self.focus = None;
            return;
        }
        // The agent that the overlays are for, or else the first that can be trapped.
        let agents = document.agents().iter().map(|(_, agent)| agent).enumerate();
        let craft = agents.filter(|(_, agent)| agent.limits().tightest_turn() > 0.0);
        let Some((index, agent)) = craft.min_by_key(|&(it, _)| it != navigation.shown_agent())
        else {
            return viewport.warn("No traps: no agent has a turning radius");
        };
        let Some(bake) = navigation.current().cloned() else {
            return viewport.warn("Traps need a bake of the level as it is now");
        };
        let (limits, focus) =
            (agent.limits(), *self.focus.get_or_insert(viewport.camera().pivot()));
        let is_current =
            self.inquiry.ask(context, (Same(bake.clone()), index, limits, focus), || {
                move |progress: &_| {
                    let traps = Traps::find(&bake.navigation, index, limits, focus, progress);
                    traps.as_ref().map(Found::of).ok_or("The level has no volume".to_owned())
                }
            });
        match self.inquiry.last().filter(|_| is_current) {
            Some(Ok(found)) => {
                draw_picture(viewport, &found.picture);
                viewport.legend(format!("Traps for {}", agent.name), found.keys.clone());
            }
            Some(Err(cause)) => viewport.warn(cause),
            None => viewport.warn("Looking for traps…"),
        }
    }
}

impl Found {
    fn of(traps: &Traps) -> Self {
        let dead_ends = traps.pockets.iter().filter(|pocket| pocket.is_dead_end).count();
        let mut keys = vec![(DEAD_END, counted(dead_ends, "dead end")), (CORNER, "corners".into())];
        keys.extend(traps.window.map(|_| (PASSED_OVER, "the part examined".into())));
        Self { picture: reasons::of_traps(traps), keys }
    }
}
