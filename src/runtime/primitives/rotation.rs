//! Angles and rotations that have the same bits on every system.
//!
//! glam's own take their sines from the system's library, and those differ in the last bit. Its
//! feature `libm` would cure that, but would also turn each square root into a call, here and in
//! the game. `clippy.toml` lists what these functions stand in for.

use glam::{DQuat, DVec3};

/// The rotation about a unit `axis`, anticlockwise as seen from its tip.
pub fn rotation_about(axis: DVec3, radians: f64) -> DQuat {
    let (sine, cosine) = libm::sincos(radians / 2.0);
    DQuat::from_vec4((axis * sine).extend(cosine))
}

/// The rotation about a vector, by as many radians as it is long.
pub fn rotation_by(scaled_axis: DVec3) -> DQuat {
    let radians = scaled_axis.length();
    if radians == 0.0 { DQuat::IDENTITY } else { rotation_about(scaled_axis / radians, radians) }
}

/// In radians, from 0 to pi. Unlike an arc cosine, it is accurate for small angles.
pub fn angle_between(a: DVec3, b: DVec3) -> f64 {
    libm::atan2(a.cross(b).length(), a.dot(b))
}

/// The unit vector `from`, turned toward the direction `to` by at most `radians`.
pub fn turn_toward(from: DVec3, to: DVec3, radians: f64) -> DVec3 {
    let axis = from.cross(to).try_normalize().unwrap_or_else(|| from.any_orthonormal_vector());
    rotation_about(axis, radians.min(angle_between(from, to))) * from
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn they_agree_with_glam() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut vector = || DVec3::ZERO.map(|_| random.f64() * 4.0 - 2.0);
        for _ in 0..200 {
            let (a, b, radians) = (vector(), vector(), vector().length());
            assert!(rotation_by(a).abs_diff_eq(DQuat::from_scaled_axis(a), 1e-12));
            assert!((angle_between(a, b) - a.angle_between(b)).abs() < 1e-9);
            let from = a.normalize();
            assert!(turn_toward(from, b, radians).distance(from.rotate_towards(b, radians)) < 1e-9);
        }
        assert!(turn_toward(DVec3::X, -DVec3::X, 4.0).distance(-DVec3::X) < 1e-12);
    }
}
