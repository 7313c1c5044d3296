//! Agents, volumes, routes and camera bookmarks.

use glam::DVec3;
use serde::{Deserialize, Serialize};
use voxwing_runtime::geometry::{Aabb, Transform, rotation_from_degrees};
use voxwing_runtime::{Limits, Resolution, Taste};

use super::Comments;
use super::numbers::{
    any, band, climb, climb_cost, heading, is, is_default, not_negative, positive, usually,
};

/// The layer count of a volume that states none.
pub const DEFAULT_LAYERS: u8 = 6;
/// The most layers that a volume may have.
pub const MAX_LAYERS: u8 = voxwing_runtime::svo::Grid::MAX_LAYERS;

/// Something that flies: a ball that paths keep clear of all geometry.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Agent {
    pub name: String,
    #[serde(default, skip_serializing_if = "is_default", with = "not_negative")]
    pub radius: f64,
    /// The most, in metres a second. This and all below shape flight, never the bake.
    #[serde(default = "usually::<8>", skip_serializing_if = "is::<8>", with = "positive")]
    pub speed: f64,
    /// The most, in metres a second squared.
    #[serde(default = "usually::<10>", skip_serializing_if = "is::<10>", with = "positive")]
    pub acceleration: f64,
    /// The most, in degrees a second.
    #[serde(default = "usually::<180>", skip_serializing_if = "is::<180>", with = "positive")]
    pub turn_rate: f64,
    /// The least, in metres a second; 0 if it can hover.
    #[serde(default, skip_serializing_if = "is_default", with = "not_negative")]
    pub min_speed: f64,
    /// Metres; 0 if it can turn on the spot.
    #[serde(default, skip_serializing_if = "is_default", with = "not_negative")]
    pub turn_radius: f64,
    /// Degrees, up or down.
    #[serde(default = "usually::<90>", skip_serializing_if = "is::<90>", with = "climb")]
    pub max_climb: f64,
    /// The band that it prefers, in metres above what is straight below.
    #[serde(default, skip_serializing_if = "is_default", with = "band")]
    pub height: Option<[f64; 2]>,
    /// The metres that it likes between itself and the walls.
    #[serde(default, skip_serializing_if = "is_default", with = "not_negative")]
    pub clearance: f64,
    /// The metres of level flight that it would add to save one of climbing.
    #[serde(default, skip_serializing_if = "is_default", with = "climb_cost")]
    pub climb_cost: f64,
    #[serde(skip)]
    pub comments: Comments,
}

impl Agent {
    pub fn new(name: impl Into<String>, radius: f64) -> Self {
        Self {
            name: name.into(),
            radius,
            speed: 8.0,
            acceleration: 10.0,
            turn_rate: 180.0,
            min_speed: 0.0,
            turn_radius: 0.0,
            max_climb: 90.0,
            height: None,
            clearance: 0.0,
            climb_cost: 0.0,
            comments: Comments::default(),
        }
    }

    /// With the limits and the taste that a bake carries.
    pub fn handling(self, limits: Limits, taste: Taste) -> Self {
        let Limits { speed, acceleration, turn_rate, min_speed, turn_radius, max_climb, .. } =
            limits;
        let Taste { height, clearance, climb_cost, .. } = taste;
        Self {
            speed,
            acceleration,
            turn_rate,
            min_speed,
            turn_radius,
            max_climb,
            height,
            clearance,
            climb_cost,
            ..self
        }
    }

    pub fn limits(&self) -> Limits {
        let mut limits = Limits::new(self.speed, self.acceleration);
        (limits.turn_rate, limits.min_speed) = (self.turn_rate, self.min_speed);
        (limits.turn_radius, limits.max_climb) = (self.turn_radius, self.max_climb);
        limits
    }

    pub fn taste(&self) -> Taste {
        let mut taste = Taste::default();
        (taste.height, taste.clearance) = (self.height, self.clearance);
        taste.climb_cost = self.climb_cost;
        taste
    }

    pub fn to_runtime(&self) -> voxwing_runtime::Agent {
        voxwing_runtime::Agent { name: self.name.clone(), radius: self.radius }
    }
}

/// The agent of a level that names none.
impl Default for Agent {
    fn default() -> Self {
        Self::new("default", 0.0)
    }
}

/// A box in which agents may fly.
#[derive(Clone, Debug, PartialEq)]
pub struct Volume {
    pub name: String,
    pub center: DVec3,
    pub size: DVec3,
    /// Degrees.
    pub rotation: DVec3,
    /// `layers` or `voxel_size` in the file.
    pub resolution: Resolution,
    pub comments: Comments,
}

impl Volume {
    /// An unrotated volume with the default layer count.
    pub fn new(name: impl Into<String>, center: DVec3, size: DVec3) -> Self {
        Self {
            name: name.into(),
            center,
            size,
            rotation: DVec3::ZERO,
            resolution: Resolution::Layers(DEFAULT_LAYERS),
            comments: Comments::default(),
        }
    }

    /// Carries the unit cube about the origin onto the volume.
    pub fn transform(&self) -> Transform {
        let rotation = rotation_from_degrees(self.rotation);
        Transform { position: self.center, rotation, scale: self.size }
    }

    /// The world box around the volume.
    pub fn bounds(&self) -> Aabb {
        Aabb::new(DVec3::splat(-0.5), DVec3::splat(0.5)).transformed(&self.transform().affine())
    }

    pub fn to_runtime(&self) -> voxwing_runtime::Volume {
        voxwing_runtime::Volume {
            name: self.name.clone(),
            center: self.center,
            size: self.size,
            rotation: rotation_from_degrees(self.rotation),
            resolution: self.resolution,
        }
    }
}

/// A flight that the designer cares about, with the outcome that it should have.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Route {
    pub name: String,
    /// `None` means the first agent.
    #[serde(default, skip_serializing_if = "is_default")]
    pub agent: Option<String>,
    #[serde(with = "any")]
    pub from: DVec3,
    /// Waypoints between the two ends, in order.
    #[serde(default, skip_serializing_if = "is_default", with = "any")]
    pub via: Vec<DVec3>,
    #[serde(with = "any")]
    pub to: DVec3,
    /// The direction in which a craft leaves the start; any, if `None`.
    #[serde(default, skip_serializing_if = "is_default", with = "heading")]
    pub from_heading: Option<DVec3>,
    /// The direction in which it reaches the goal.
    #[serde(default, skip_serializing_if = "is_default", with = "heading")]
    pub to_heading: Option<DVec3>,
    /// Whether it flies on from `to` back to `from`; `loop` in the file.
    #[serde(default, skip_serializing_if = "is_default", rename = "loop")]
    pub looped: bool,
    #[serde(default, skip_serializing_if = "is_default", with = "not_negative")]
    pub max_length: Option<f64>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub expect: Expect,
    #[serde(default, skip_serializing_if = "is_default")]
    pub search: Search,
    #[serde(skip)]
    pub comments: Comments,
}

impl Route {
    /// A flier in a crowd finds its own way, and takes neither a route's headings nor its search.
    pub fn is_planned_as_by_a_flier(&self) -> bool {
        self.from_heading.or(self.to_heading).is_none() && self.search == Search::default()
    }

    /// A route that the first agent should be able to fly.
    pub fn new(name: impl Into<String>, from: DVec3, to: DVec3) -> Self {
        Self {
            name: name.into(),
            agent: None,
            from,
            via: Vec::new(),
            to,
            from_heading: None,
            to_heading: None,
            looped: false,
            max_length: None,
            expect: Expect::Reachable,
            search: Search::Fast,
            comments: Comments::default(),
        }
    }

    /// The start, the waypoints and the goal; for a loop, the start again. Each pair is a leg.
    pub fn points(&self) -> Vec<DVec3> {
        let back = self.looped.then_some(self.from);
        [self.from]
            .into_iter()
            .chain(self.via.iter().copied())
            .chain([self.to])
            .chain(back)
            .collect()
    }
}

/// The outcome that a route should have.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Expect {
    #[default]
    Reachable,
    /// Both ends are free and nothing joins them. A blocked end does not satisfy this.
    Unreachable,
}

/// How a route's path is found. Both ways keep the same promise.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Search {
    /// What a game gets unless it asks otherwise.
    #[default]
    Fast,
    /// Plain A* over the octree's neighbour links.
    Links,
}

impl From<Search> for voxwing_runtime::Search {
    fn from(search: Search) -> Self {
        match search {
            Search::Fast => Self::default(),
            Search::Links => Self::Links,
        }
    }
}

/// A saved place for the camera.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Bookmark {
    pub name: String,
    /// Where the camera is.
    #[serde(with = "any")]
    pub eye: DVec3,
    /// The point that it looks at and orbits.
    #[serde(with = "any")]
    pub target: DVec3,
    #[serde(skip)]
    pub comments: Comments,
}

impl Bookmark {
    pub fn new(name: impl Into<String>, eye: DVec3, target: DVec3) -> Self {
        Self { name: name.into(), eye, target, comments: Comments::default() }
    }
}
