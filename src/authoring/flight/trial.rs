//! Flies the routes that have been checked, as a path does not prove that a craft in a crowd gets there.

use voxwing_runtime::Navigation;

use super::Trajectory;
use crate::analysis::check::{Complaint, Report, RouteCheck};
use crate::document::Document;

/// Adds a warning for each route whose flier cannot hover, and gives up on the way.
pub fn warn_of_snags(report: &mut Report, document: &Document, navigation: &Navigation) {
    let warning = |check: &RouteCheck| {
        document.agent_of(&check.route).filter(|agent| agent.min_speed > 0.0)?;
        let snag = Trajectory::of(navigation, &check.answer)?.snag()?;
        let message = format!("It has a path, but its flier gets stuck. {snag}");
        Some(Complaint { is_error: false, item: Some(check.route.name.clone()), message })
    };
    report.problems.extend(report.routes.iter().filter_map(warning));
}
