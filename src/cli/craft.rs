//! The flags that make an agent fly otherwise than its level says.

use glam::DVec3;
use voxwing_runtime::{Manifest, Query};

use super::values;

#[derive(clap::Args)]
pub struct CraftFlags {
    /// The radius of its tightest turn; 0 turns on the spot
    #[arg(long, value_name = "METRES", value_parser = values::length)]
    turn_radius: Option<f64>,
    /// Its steepest climb or dive; 90 allows any
    #[arg(long, value_name = "DEGREES", value_parser = |text: &str| values::up_to(text, 90.0))]
    max_climb: Option<f64>,
    /// The direction in which a craft flies at the start [default: any]
    #[arg(long, value_name = "X,Y,Z", value_parser = values::direction, allow_hyphen_values = true)]
    heading: Option<DVec3>,
    /// The direction in which it reaches the goal [default: any]
    #[arg(long, value_name = "X,Y,Z", value_parser = values::direction, allow_hyphen_values = true)]
    goal_heading: Option<DVec3>,
    /// The band of metres above the ground that it prefers
    #[arg(long, value_name = "LOW,HIGH", value_parser = values::band, allow_hyphen_values = true)]
    height: Option<[f64; 2]>,
    /// The room that it likes between itself and the walls
    #[arg(long, value_name = "METRES", value_parser = values::length)]
    clearance: Option<f64>,
    /// The level flight that it would add to save a metre of climbing
    #[arg(long, value_name = "METRES", value_parser = |text: &str| values::up_to(text, 1000.0))]
    climb_cost: Option<f64>,
}

impl CraftFlags {
    pub fn apply(&self, manifest: &Manifest, query: &mut Query) {
        let limits = query.limits.insert(manifest.limits_of(query.agent));
        if let Some(radius) = self.turn_radius {
            // A least speed would set a radius of its own.
            (limits.turn_radius, limits.min_speed) = (radius, 0.0);
        }
        limits.max_climb = self.max_climb.unwrap_or(limits.max_climb);
        let taste = query.taste.insert(manifest.taste_of(query.agent));
        taste.height = self.height.or(taste.height);
        taste.clearance = self.clearance.unwrap_or(taste.clearance);
        taste.climb_cost = self.climb_cost.unwrap_or(taste.climb_cost);
        query.from_heading = self.heading.or(query.from_heading);
        query.to_heading = self.goal_heading.or(query.to_heading);
    }
}
