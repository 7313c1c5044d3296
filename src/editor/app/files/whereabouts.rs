//! Opens each level where it was left: its camera, its section, and where it is exported to.

use voxwing_authoring::picture::Pose;

use crate::editor::App;
use crate::editor::settings::Whereabouts;

impl App {
    /// Runs at the end of each frame. Nothing is noted until the view has come to rest, so that a
    /// moving camera does not keep the disk busy.
    pub(super) fn note_whereabouts(&mut self) {
        let Some(level) = self.document.path().filter(|_| !self.files.has_dialog()) else { return };
        let now = Whereabouts {
            level: level.to_owned(),
            camera: self.viewport.pose(),
            section: self.viewport.section,
            export: self.files.export.last_path().map(Into::into),
        };
        if self.files.whereabouts.as_ref() == Some(&now) {
            self.settings.remember_whereabouts(now);
        } else {
            self.files.whereabouts = Some(now);
            self.context.request_repaint();
        }
    }

    /// A level that has not been open before starts at its first bookmark, or seen whole.
    pub(super) fn return_to_whereabouts(&mut self) {
        self.viewport.reset();
        let known = self.document.path().and_then(|level| self.settings.whereabouts_in(level));
        if let Some(Whereabouts { camera, section, export, .. }) = known.cloned() {
            self.viewport.jump_to(camera);
            (self.viewport.section, self.files.export.destination) = (section, export);
        } else if let Some(first) = self.document.bookmarks().first() {
            self.viewport.set_pose(Pose::looking(first.eye, first.target));
        } else {
            self.viewport.jump_to(Pose::default());
            self.frame(None);
        }
    }
}
