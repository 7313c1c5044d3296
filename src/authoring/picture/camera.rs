//! The camera: where it stands, how it moves, and how the world maps to its picture.
//!
//! A place in the picture is given in normalised device coordinates ("ndc"): -1 to 1 from left to
//! right and from bottom to top.

use std::f64::consts::{FRAC_PI_2, PI};

use glam::dcamera::rh::proj::opengl;
use glam::{DMat4, DQuat, DVec2, DVec3};
use serde::{Deserialize, Serialize};
use voxwing_runtime::geometry::{Aabb, Frustum, Ray};

const VERTICAL_FIELD_OF_VIEW: f64 = 50.0 * PI / 180.0;
const DISTANCE_RANGE: (f64, f64) = (0.02, 1.0e7);

/// All that a bookmark must remember. The eye is `distance` metres behind the pivot.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pose {
    pub pivot: [f64; 3],
    pub distance: f64,
    /// Radians about Y; at 0 the camera looks along -Z.
    pub yaw: f64,
    /// Radians above the horizon.
    pub pitch: f64,
    pub orthographic: bool,
}

impl Default for Pose {
    fn default() -> Self {
        Self { pivot: [0.0; 3], distance: 30.0, yaw: 0.6, pitch: -0.55, orthographic: false }
    }
}

/// The side of the level from which an axis view looks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Right,
    Left,
    Top,
    Bottom,
    Front,
    Back,
}

impl Side {
    pub const ALL: [Self; 6] =
        [Self::Right, Self::Left, Self::Top, Self::Bottom, Self::Front, Self::Back];

    /// The direction from the level toward the camera.
    pub fn normal(self) -> DVec3 {
        [DVec3::X, DVec3::NEG_X, DVec3::Y, DVec3::NEG_Y, DVec3::Z, DVec3::NEG_Z][self as usize]
    }

    pub fn name(self) -> &'static str {
        ["Right", "Left", "Top", "Bottom", "Front", "Back"][self as usize]
    }

    fn yaw_and_pitch(self) -> (f64, f64) {
        match self {
            Self::Right => (FRAC_PI_2, 0.0),
            Self::Left => (-FRAC_PI_2, 0.0),
            Self::Top => (0.0, -FRAC_PI_2),
            Self::Bottom => (0.0, FRAC_PI_2),
            Self::Front => (0.0, 0.0),
            Self::Back => (PI, 0.0),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    pub pose: Pose,
    /// The picture's width over its height.
    pub aspect: f64,
    /// What there is to see. The clipping planes and the flying speed follow it.
    pub scene: Aabb,
    /// Metres from the eye to the terrain below it, or infinity. A world is too large to say how
    /// near things are, so over terrain the near plane and the flying speed follow this too.
    pub altitude: f64,
    /// Radians by which its right side is lowered; 0 unless it rides with an agent.
    pub roll: f64,
}

impl Default for Camera {
    fn default() -> Self {
        let scene = Aabb::new(DVec3::splat(-10.0), DVec3::splat(10.0));
        Self { pose: Pose::default(), aspect: 1.6, scene, altitude: f64::INFINITY, roll: 0.0 }
    }
}

/// Where the camera is, and what it sees.
impl Camera {
    pub fn pivot(&self) -> DVec3 {
        self.pose.pivot.into()
    }

    pub fn rotation(&self) -> DQuat {
        DQuat::from_rotation_y(self.pose.yaw)
            * DQuat::from_rotation_x(self.pose.pitch)
            * DQuat::from_rotation_z(-self.roll)
    }

    pub fn forward(&self) -> DVec3 {
        self.rotation() * DVec3::NEG_Z
    }

    /// An orthographic eye stands back from the whole scene, so that zooming in cuts nothing away.
    pub fn eye(&self) -> DVec3 {
        let behind = if self.pose.orthographic { self.reach() } else { 0.0 };
        self.pivot() - self.forward() * (self.pose.distance + behind)
    }

    /// No point of the scene is farther than this from the pivot.
    pub fn reach(&self) -> f64 {
        self.pivot().distance(self.scene.center()) + self.scene.size().length() / 2.0
    }

    /// The side from which the camera looks, if it looks along an axis.
    pub fn side(&self) -> Option<Side> {
        Side::ALL.into_iter().find(|side| side.normal().dot(self.forward()) < -0.999_999)
    }

    /// How far in front of the eye a point is, in metres.
    pub fn depth_of(&self, point: DVec3) -> f64 {
        (point - self.eye()).dot(self.forward())
    }

    /// How many metres the picture spans from bottom to top, at the depth of `point`.
    pub fn height_at(&self, point: DVec3) -> f64 {
        let depth =
            if self.pose.orthographic { self.pose.distance } else { self.depth_of(point).abs() };
        2.0 * depth * half_height_per_metre()
    }

    /// The near and far clipping distances. Depth precision hangs on the near one, so it is as
    /// large as it can be without cutting into a wall that the camera flies past.
    pub fn depth_range(&self) -> (f64, f64) {
        let far = 2.0 * self.reach() + 20.0 * self.pose.distance;
        if self.pose.orthographic {
            return (0.0, far);
        }
        let eye = self.eye();
        let outside = eye.distance(eye.clamp(self.scene.min, self.scene.max));
        let inside = (self.scene.size().length() * 1e-3).min(self.altitude / 8.0).max(0.02);
        (inside.max(outside * 0.05).min(self.pose.distance * 0.02), far)
    }

    fn view_matrix(&self) -> DMat4 {
        DMat4::from_quat(self.rotation().inverse()) * DMat4::from_translation(-self.eye())
    }

    /// With OpenGL's depth, from -1 to 1.
    fn projection_matrix(&self) -> DMat4 {
        let (near, far) = self.depth_range();
        if self.pose.orthographic {
            let top = self.pose.distance * half_height_per_metre();
            let right = top * self.aspect;
            opengl::orthographic(-right, right, -top, top, near, far)
        } else {
            opengl::perspective(VERTICAL_FIELD_OF_VIEW, self.aspect, near, far)
        }
    }

    /// Projects offsets from the eye. Those are small, so they survive rounding to `f32`.
    pub fn relative_view_projection(&self) -> DMat4 {
        self.projection_matrix() * DMat4::from_quat(self.rotation().inverse())
    }

    /// What is seen in the part of the picture between two corners.
    pub fn frustum(&self, min_ndc: DVec2, max_ndc: DVec2) -> Frustum {
        let half = ((max_ndc - min_ndc) / 2.0).max(DVec2::splat(1e-6));
        let crop = DMat4::from_scale(half.recip().extend(1.0))
            * DMat4::from_translation(-min_ndc.midpoint(max_ndc).extend(0.0));
        Frustum::from_view_projection(crop * self.projection_matrix() * self.view_matrix())
    }

    /// The ray, of unit length, through a place in the picture.
    pub fn ray(&self, ndc: DVec2) -> Ray {
        let slope = DVec3::new(ndc.x * self.aspect, ndc.y, 0.0) * half_height_per_metre();
        let across = self.rotation() * slope;
        if self.pose.orthographic {
            Ray { origin: self.eye() + across * self.pose.distance, direction: self.forward() }
        } else {
            Ray { origin: self.eye(), direction: (self.forward() + across).normalize() }
        }
    }

    /// The point of one of this camera's rays that is as deep in the picture as `point`.
    pub fn at_depth_of(&self, point: DVec3, ray: &Ray) -> DVec3 {
        let forward = self.forward();
        ray.origin
            + ray.direction * ((point - ray.origin).dot(forward) / ray.direction.dot(forward))
    }

    /// Where a ray that meets no object is taken to point: at the ground if that is near, and
    /// otherwise at the air as deep as the pivot.
    pub fn open_point(&self, ray: &Ray) -> DVec3 {
        let distance = -ray.origin.y / ray.direction.y;
        let ground = ray.origin + ray.direction * distance;
        let is_near = distance > 0.0 && ground.distance(self.pivot()) < 3.0 * self.pose.distance;
        if is_near { ground.with_y(0.0) } else { self.at_depth_of(self.pivot(), ray) }
    }

    /// The point of a line that appears a `share` of the way along the line's picture.
    pub fn seen_between(&self, [from, to]: [DVec3; 2], share: f64) -> DVec3 {
        let (near, far) = (share * self.height_at(from), (1.0 - share) * self.height_at(to));
        from.lerp(to, near / (near + far))
    }

    /// Where a point appears, unless it is behind the camera.
    pub fn project(&self, point: DVec3) -> Option<DVec2> {
        let local = self.rotation().inverse() * (point - self.eye());
        let half_height = self.height_at(point) / 2.0;
        (local.z < -1e-9).then(|| DVec2::new(local.x / self.aspect, local.y) / half_height)
    }
}

/// How the camera moves.
impl Camera {
    /// Swings the camera round `center`, which stays where it is in the picture. Angles in radians.
    pub fn orbit(&mut self, center: DVec3, yaw: f64, pitch: f64) {
        let before = self.rotation();
        self.pose.yaw = (self.pose.yaw + yaw).rem_euclid(2.0 * PI);
        self.pose.pitch = (self.pose.pitch + pitch).clamp(-FRAC_PI_2, FRAC_PI_2);
        let turn = self.rotation() * before.inverse();
        self.pose.pivot = (center + turn * (self.pivot() - center)).into();
    }

    /// Turns the camera where it stands.
    pub fn look(&mut self, yaw: f64, pitch: f64) {
        self.orbit(self.eye(), yaw, pitch);
    }

    /// Slides the camera so that `anchor` moves across the picture by a share of its height.
    pub fn pan(&mut self, anchor: DVec3, share: DVec2) {
        self.translate(self.rotation() * -share.extend(0.0) * self.height_at(anchor));
    }

    pub fn translate(&mut self, offset: DVec3) {
        self.pose.pivot = (self.pivot() + offset).into();
    }

    /// Scales the distance to `target` by `factor`. The target stays where it is in the picture.
    pub fn zoom(&mut self, target: DVec3, factor: f64) {
        if !self.pose.orthographic {
            self.focus_at_depth(self.depth_of(target));
        }
        let distance = (self.pose.distance * factor).clamp(DISTANCE_RANGE.0, DISTANCE_RANGE.1);
        self.pose.pivot = target.lerp(self.pivot(), distance / self.pose.distance).into();
        self.pose.distance = distance;
    }

    /// Moves the pivot along the line of sight, which leaves a perspective picture as it is.
    fn focus_at_depth(&mut self, depth: f64) {
        let depth = depth.clamp(DISTANCE_RANGE.0, DISTANCE_RANGE.1);
        self.translate(self.forward() * (depth - self.pose.distance));
        self.pose.distance = depth;
    }

    /// Metres a second at which flying crosses the scene in a few seconds.
    pub fn flying_speed(&self) -> f64 {
        (self.scene.size().length() / 8.0).min(10.0 + 2.0 * self.altitude).max(1.0)
    }

    /// The pose, looking the same way, from which `bounds` fills the picture.
    pub fn framing(&self, bounds: &Aabb) -> Pose {
        const MARGIN: f64 = 1.12;
        const POINT_DISTANCE: f64 = 5.0;
        if !(bounds.size().is_finite() && bounds.size().min_element() >= 0.0) {
            return self.pose;
        }
        let needed = |corner: DVec3| {
            let local = self.rotation().inverse() * (corner - bounds.center());
            let half_height = (local.x.abs() / self.aspect).max(local.y.abs()) * MARGIN;
            half_height / half_height_per_metre()
                + if self.pose.orthographic { 0.0 } else { local.z }
        };
        let distance = bounds.corners().into_iter().map(needed).fold(0.0, f64::max);
        let distance = if distance < DISTANCE_RANGE.0 { POINT_DISTANCE } else { distance };
        Pose {
            pivot: bounds.center().into(),
            distance: distance.min(DISTANCE_RANGE.1),
            ..self.pose
        }
    }
}

impl Pose {
    /// The perspective view from `eye`, with `target` as its pivot.
    pub fn looking(eye: DVec3, target: DVec3) -> Self {
        let ahead = (target - eye).normalize_or(DVec3::NEG_Z);
        Self {
            pivot: target.into(),
            distance: eye.distance(target).clamp(DISTANCE_RANGE.0, DISTANCE_RANGE.1),
            // Subtracting from 0 gives no negative zero, which would turn a view from above round.
            yaw: (0.0 - ahead.x).atan2(0.0 - ahead.z),
            pitch: ahead.y.clamp(-1.0, 1.0).asin(),
            orthographic: false,
        }
    }

    /// The orthographic view of the same pivot from one side.
    pub fn seen_from(self, side: Side) -> Self {
        let (yaw, pitch) = side.yaw_and_pitch();
        Self { yaw, pitch, orthographic: true, ..self }
    }

    /// The pose a `share` of the way to `goal`, turning the short way round.
    pub fn toward(self, goal: Self, share: f64) -> Self {
        let turn = (goal.yaw - self.yaw + PI).rem_euclid(2.0 * PI) - PI;
        Self {
            pivot: DVec3::from(self.pivot).lerp(goal.pivot.into(), share).into(),
            distance: self.distance + (goal.distance - self.distance) * share,
            yaw: self.yaw + turn * share,
            pitch: self.pitch + (goal.pitch - self.pitch) * share,
            orthographic: self.orthographic && goal.orthographic,
        }
    }

    /// Whether a camera can stand there: a pose read from a file may hold anything.
    pub fn is_valid(&self) -> bool {
        DVec3::from(self.pivot).is_finite()
            && (self.yaw + self.pitch + self.distance).is_finite()
            && self.distance > 0.0
    }
}

fn half_height_per_metre() -> f64 {
    (VERTICAL_FIELD_OF_VIEW / 2.0).tan()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Cameras 100 km from the origin, each with a point in view and where that point appears.
    fn cases() -> impl Iterator<Item = (Camera, DVec3, DVec2)> {
        let mut random = fastrand::Rng::with_seed(1);
        (0..200).map(move |_| {
            let mut signed = || random.f64() * 2.0 - 1.0;
            let pivot = DVec3::new(1e5 + signed(), signed(), -1e5);
            let pose = Pose {
                pivot: pivot.into(),
                distance: 20.0 + 10.0 * signed(),
                yaw: 3.0 * signed(),
                pitch: signed(),
                orthographic: signed() > 0.0,
            };
            let scene = Aabb::new(pivot - 30.0, pivot + 30.0);
            let camera = Camera { pose, aspect: 1.5 + signed(), scene, ..Camera::default() };
            let ndc = DVec2::new(signed(), signed());
            let ray = camera.ray(ndc);
            (camera, ray.origin + ray.direction * camera.depth_of(pivot), ndc)
        })
    }

    fn assert_appears_at(camera: &Camera, point: DVec3, ndc: DVec2) {
        let seen = camera.project(point).unwrap();
        assert!(seen.distance(ndc) < 1e-6, "{seen} is not {ndc}");
    }

    #[test]
    fn rays_projection_and_the_f32_matrix_agree() {
        for (camera, point, ndc) in cases() {
            assert_appears_at(&camera, point, ndc);
            let drawn = camera
                .relative_view_projection()
                .as_mat4()
                .project_point3((point - camera.eye()).as_vec3());
            assert!(drawn.truncate().as_dvec2().distance(ndc) < 1e-4 && drawn.z.abs() < 1.0);
        }
    }

    #[test]
    fn the_point_under_the_cursor_stays_under_it() {
        for (mut camera, point, ndc) in cases() {
            camera.zoom(point, 0.5);
            assert_appears_at(&camera, point, ndc);
            camera.orbit(point, 0.4, -0.2);
            assert_appears_at(&camera, point, ndc);
            camera.pan(point, DVec2::new(0.0, 0.1));
            assert_appears_at(&camera, point, ndc + DVec2::new(0.0, 0.2));
        }
    }

    #[test]
    fn framing_fills_the_picture_and_cuts_nothing_off() {
        for (mut camera, point, _) in cases() {
            let bounds = Aabb::new(point, point + DVec3::new(9.0, 1.0, 4.0));
            camera.pose = camera.framing(&bounds);
            let extent = |corner| camera.project(corner).unwrap().abs().max_element();
            let widest = bounds.corners().into_iter().map(extent).fold(0.0, f64::max);
            assert!((0.85..1.0).contains(&widest), "{widest}");
            assert_eq!(camera.framing(&Aabb::EMPTY), camera.pose);
        }
    }

    #[test]
    fn each_axis_view_looks_from_its_side() {
        for side in Side::ALL {
            let camera = Camera { pose: Pose::default().seen_from(side), ..Camera::default() };
            assert_eq!(camera.side(), Some(side));
        }
    }
}
