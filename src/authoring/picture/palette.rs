//! What each colour means in the debug views. A meaning keeps its colour from view to view, and
//! two meanings that can meet in one view never share one.

use super::Color;

/// What was chosen, and what the view is about: a node, an object's leaf, the shape B.
pub const SUBJECT: Color = Color::rgb(255, 170, 48);
/// What the subject is tested against: the shape A.
pub const OTHER: Color = Color::SKY;
/// Where something was, or where it would be. It is always dashed.
pub const GHOST: Color = Color::rgb(255, 130, 210);
/// The outline of an opening.
pub const OPENING: Color = Color::rgb(140, 110, 255);

pub const LINK: Color = Color::WHITE;
/// A link to a coarser layer. It is dashed too.
pub const COARSER_LINK: Color = Color::rgb(255, 110, 220);
pub const BLOCKED: Color = Color::rgb(232, 106, 100);
/// The outline of a leaf, which holds both free and blocked voxels.
pub const LEAF: Color = Color::rgb(255, 200, 190);

pub const OVERLAP: Color = Color::RED;
pub const TOUCH: Color = Color::YELLOW;
pub const GAP: Color = Color::GREEN;

/// A node of any tree, so many `steps` above its finest nodes where the root is `height` above
/// them. The nearer the root, the brighter.
pub fn rank(steps: u32, height: u32) -> Color {
    Color::ramp(steps as f32 / height.max(1) as f32)
}

/// A layer of an octree whose root is in layer `top`. `None` is a leaf's single voxel.
pub fn layer(layer: Option<u8>, top: u8) -> Color {
    rank(layer.map_or(0, |layer| u32::from(layer) + 1), u32::from(top) + 1)
}

/// A depth in an AABB tree of some height, where the root is at depth 0.
pub fn depth(depth: u32, height: u32) -> Color {
    rank(height.saturating_sub(depth), height)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn colours_that_meet_in_a_view_can_be_told_apart() {
        let are_apart = |a: Color, b: Color| (0..3).any(|it| a.0[it].abs_diff(b.0[it]) >= 50);
        let octree = [SUBJECT, LINK, COARSER_LINK, BLOCKED, LEAF];
        let tree = [SUBJECT, GHOST];
        let contacts = [SUBJECT, OTHER, GHOST, OVERLAP, TOUCH, GAP];
        for view in [&octree[..], &tree, &contacts] {
            for (index, &color) in view.iter().enumerate() {
                assert!(view[..index].iter().all(|&other| are_apart(color, other)), "{color:?}");
            }
        }
        for color in octree.into_iter().chain(tree) {
            assert!((0..=16).all(|steps| are_apart(color, rank(steps, 16))), "{color:?}");
        }
    }
}
