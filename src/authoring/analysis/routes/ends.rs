//! A route's two ends, and dragging one through the air.

use glam::DVec3;
use voxwing_runtime::geometry::Ray;

use crate::level::Route;

/// A plane that is seen more nearly edge-on than this sine would fling what slides on it.
const GRAZING: f64 = 0.12;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum End {
    Start,
    Goal,
}

impl End {
    pub const BOTH: [Self; 2] = [Self::Start, Self::Goal];

    pub fn of(self, route: &Route) -> DVec3 {
        match self {
            Self::Start => route.from,
            Self::Goal => route.to,
        }
    }

    pub fn set(self, route: &mut Route, point: DVec3) {
        *match self {
            Self::Start => &mut route.from,
            Self::Goal => &mut route.to,
        } = to_millimetres(point);
    }
}

/// What an end is held by.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Grip {
    /// It keeps its height or, in a view from the side, its depth.
    Body,
    /// It moves only up and down.
    Height,
}

#[derive(Clone, Copy, Debug)]
pub struct EndDrag {
    start: DVec3,
    /// Of the plane through `start` on which the pointer is followed.
    normal: DVec3,
    /// Where the pointer first met that plane.
    held_at: DVec3,
    grip: Grip,
}

impl EndDrag {
    /// `None` for the height of an end that is seen from straight above.
    pub fn new(start: DVec3, grip: Grip, ray: &Ray) -> Option<Self> {
        let normal = match grip {
            Grip::Body if ray.direction.y.abs() > GRAZING => DVec3::Y,
            _ => ray.direction.with_y(0.0).try_normalize()?,
        };
        Some(Self { start, normal, held_at: meet(ray, start, normal)?, grip })
    }

    /// Where the end is with the pointer along `ray`; `None` beyond the plane's horizon.
    pub fn point(&self, ray: &Ray) -> Option<DVec3> {
        let offset = meet(ray, self.start, self.normal)? - self.held_at;
        Some(match self.grip {
            Grip::Body => self.start + offset,
            Grip::Height => self.start + DVec3::Y * offset.y,
        })
    }
}

fn meet(ray: &Ray, point: DVec3, normal: DVec3) -> Option<DVec3> {
    let slope = ray.direction.dot(normal);
    let distance = (point - ray.origin).dot(normal) / slope;
    (slope.abs() > GRAZING / 8.0 && distance > 0.0).then(|| ray.at(distance))
}

/// Ends are kept to whole millimetres, so that they read well in the level's file and can be typed
/// into `voxwing path` exactly.
pub fn to_millimetres(point: DVec3) -> DVec3 {
    (point * 1000.0).round() / 1000.0 + DVec3::ZERO
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_body_keeps_its_height_and_the_handle_changes_nothing_else() {
        let (end, eye) = (DVec3::new(0.0, 2.0, 0.0), DVec3::new(0.0, 12.0, 10.0));
        let toward = |x, y, z| Ray::new(eye, (DVec3::new(x, y, z) - eye).normalize());
        let dragged = |grip, from: Ray, to: Ray| {
            EndDrag::new(end, grip, &from).unwrap().point(&to).map(|it| to_millimetres(it).into())
        };
        let on_body = toward(0.0, 2.0, 0.0);
        assert_eq!(dragged(Grip::Body, on_body, toward(3.0, 2.0, -4.0)), Some([3.0, 2.0, -4.0]));
        assert_eq!(dragged(Grip::Body, on_body, toward(0.0, 20.0, 0.0)), None);
        let on_handle = toward(0.0, 3.0, 0.0);
        assert_eq!(dragged(Grip::Height, on_handle, toward(1.0, 7.0, 0.0)), Some([0.0, 6.0, 0.0]));
        assert!(EndDrag::new(end, Grip::Height, &Ray::new(eye, DVec3::NEG_Y)).is_none());
    }
}
