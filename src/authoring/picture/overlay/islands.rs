//! The colours of the slice: islands, and the space that zones, seeds and "inside only" rule out.

use std::collections::BTreeSet;

use glam::DVec3;
use voxwing_runtime::inspect::CellView;
use voxwing_runtime::svo::{Octree, VoxelBox};
use voxwing_runtime::{Effect, Navigation, Place};

use crate::picture::Color;

const ISLANDS_IN_LEGEND: usize = 6;
pub(super) const FORBIDDEN_COLOR: Color = Color::rgb(170, 16, 40);
pub(super) const DROPPED_COLOR: Color = Color::rgb(92, 88, 90);

/// The kinds of space that a slice has met, for its legend.
#[derive(Default)]
pub(super) struct Seen {
    islands: BTreeSet<u32>,
    /// The colour in which each of these was first drawn.
    costly: Option<Color>,
    preferred: Option<Color>,
    forbidden: Option<Color>,
    dropped: Option<Color>,
}

impl Seen {
    pub fn color_of(&mut self, navigation: &Navigation, octree: &Octree, cell: &CellView) -> Color {
        let Some(island) = cell.island else {
            return match is_in_shut_zone(navigation, octree, &cell.voxels) {
                true => *self.forbidden.insert(FORBIDDEN_COLOR),
                false => self.dropped(),
            };
        };
        self.islands.insert(island);
        let plain = Color::category(island as usize);
        let (color, first) = match cell.factor {
            1.0 => return plain,
            1.0.. => (plain.darkened(0.45), &mut self.costly),
            _ => (plain.mix(Color::WHITE, 0.7), &mut self.preferred),
        };
        first.get_or_insert(color);
        color
    }

    pub fn dropped(&mut self) -> Color {
        *self.dropped.insert(DROPPED_COLOR)
    }

    pub fn legend(&self) -> Vec<(Color, String)> {
        let island = |&it: &u32| (Color::category(it as usize), format!("island {}", it + 1));
        let mut legend: Vec<_> = self.islands.iter().take(ISLANDS_IN_LEGEND).map(island).collect();
        if let more @ 1.. = self.islands.len().saturating_sub(ISLANDS_IN_LEGEND) {
            legend.push((Color::GREY, format!("{more} more, in the same colours")));
        }
        let rest = [
            (self.costly, "darker: costly"),
            (self.preferred, "lighter: preferred"),
            (self.forbidden, "forbidden"),
            (self.dropped, "dropped"),
        ];
        legend.extend(rest.into_iter().filter_map(|(color, words)| Some((color?, words.into()))));
        legend
    }
}

fn middle(octree: &Octree, voxels: &VoxelBox) -> DVec3 {
    octree.grid().to_world(octree.grid().clip(voxels).center())
}

/// A cell lies wholly in a zone or wholly out, so its middle tells. A zone takes in every voxel
/// that comes within the agent's radius of it.
fn is_in_shut_zone(navigation: &Navigation, octree: &Octree, voxels: &VoxelBox) -> bool {
    let margin = navigation.agents()[octree.agent()].radius + octree.grid().voxel_size();
    navigation.zones().iter().any(|zone| {
        let local = zone.rotation.inverse() * (middle(octree, voxels) - zone.center);
        matches!(zone.effect, Effect::NoFly | Effect::Gate { open: false })
            && local.abs().cmple(zone.size / 2.0 + margin).all()
    })
}

/// The parts of a box of free voxels that lie in no cell, and that no finer volume has taken over.
pub(super) fn void_in(
    navigation: &Navigation,
    octree: &Octree,
    free: VoxelBox,
    emit: &mut impl FnMut(VoxelBox),
) {
    let searched: u64 =
        navigation.cells(octree, &free).iter().map(|it| it.voxels.voxel_count()).sum();
    if searched >= free.voxel_count() {
        return;
    }
    if searched == 0 {
        if navigation.locate(octree.agent(), middle(octree, &free)) == Place::Forbidden {
            emit(free);
        }
        return;
    }
    free.halves().into_iter().for_each(|half| void_in(navigation, octree, half, emit));
}
