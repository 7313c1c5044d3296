//! Lifts and lowers a path into a band of height above the ground.
//!
//! The track over the ground stays as it is. At points along it, a ray down finds the ground and a ray
//! up the ceiling, which leaves a window of wanted heights at each. A string pulled taut through the
//! windows gives the new heights, with as few bends as can be.
//!
//! ```text
//!                  | __|__ |              | a window
//!        |   | __--|'  |  '|--__ |        - the string
//!   o----|---|'    |   /\  |    '|---o
//!        |   |    ____/  \___    |
//!   _____________/           \_________
//! ```
//!
//! A tree counts as ground, and a bird does not dive into the gap behind each one. So a wheel is first
//! rolled over the windows' sills, which are raised to where it runs.
//!
//! Between two windows the string may yet hit something, such as the wall over a door. Those two then
//! retreat toward the old path, which is clear, and the string is pulled again.

use glam::DVec3;

use super::{free_run, may_replace};
use crate::space::View;

/// The string keeps this share of the band's depth from its edges, for the ground between windows.
const MARGIN: f64 = 0.2;
/// Windows stand this many margins apart, or further if there would be too many.
const SPACING: f64 = 3.0;
const MOST_WINDOWS: f64 = 4096.0;
/// The wheel's radius, as a multiple of the band's upper edge.
const WHEEL: f64 = 4.0;
/// The slope at which an agent that can fly straight up leaves an end that is outside the band.
const FROM_AN_END: f64 = 2.0;
/// A window goes half way back so often, and then all the way.
const HALVINGS: u8 = 3;
const MOST_PULLS: usize = 24;

struct Window {
    /// On the old path.
    point: DVec3,
    /// Metres along the track.
    along: f64,
    low: f64,
    high: f64,
    /// The highest that is free.
    ceiling: f64,
    /// Where the string is.
    height: f64,
    /// Whether the track turns here, and whether the string does.
    is_corner: bool,
    is_bend: bool,
    retreats: u8,
}

impl Window {
    /// To `height`, as far as the ceiling allows.
    fn raise_sill(&mut self, height: f64) {
        self.low = self.low.max(height.min(self.ceiling));
        self.high = self.high.max(self.low);
    }

    fn on_string(&self) -> DVec3 {
        self.point.with_y(self.height)
    }

    fn retreat(&mut self, is_urgent: bool) {
        self.retreats = self.retreats.saturating_add(1);
        let share = if is_urgent || self.retreats > HALVINGS { 0.0 } else { 0.5 };
        let height = self.point.y + share * (self.height - self.point.y);
        (self.low, self.high) = (height, height);
    }
}

/// Scratch memory.
#[derive(Default)]
pub(in crate::plan) struct Profile {
    windows: Vec<Window>,
    /// The windows that the wheel touches.
    rests: Vec<usize>,
}

impl Profile {
    /// Moves a clear polyline into a band. `slope` is the steepest that it should be, if there is a
    /// limit, and `headroom` the metres that it would like under a ceiling.
    pub fn fit(
        &mut self,
        space: View,
        path: &mut Vec<DVec3>,
        band: [f64; 2],
        slope: Option<f64>,
        headroom: f64,
    ) {
        self.survey(space, path, band, headroom);
        self.bridge_dips(WHEEL * band[1]);
        self.ease(slope);
        for pulls in 0..MOST_PULLS {
            self.pull();
            if !self.retreat_where_blocked(space, pulls >= MOST_PULLS / 2) {
                path.clear();
                path.extend(self.windows.iter().filter(|it| it.is_bend).map(Window::on_string));
                return;
            }
        }
    }

    fn survey(&mut self, space: View, path: &[DVec3], [low, high]: [f64; 2], headroom: f64) {
        let (voxel, reach) = (space.layout.grid(0).voxel_size(), space.layout.reach());
        let margin = (MARGIN * (high - low)).min(low / 2.0 + voxel);
        // A leg that is straight up still counts for a little, so that no slope is infinite.
        let track = |leg: DVec3| leg.with_y(0.0).length().max(1e-3 * voxel);
        let whole: f64 = path.windows(2).map(|leg| track(leg[1] - leg[0])).sum();
        let spacing = (SPACING * margin).max(2.0 * voxel).max(whole / MOST_WINDOWS);
        let fixed = |point: DVec3, along, is_corner| {
            let (height, is_bend) = (point.y, true);
            let [low, high, ceiling] = [height; 3];
            Window { point, along, low, high, ceiling, height, is_corner, is_bend, retreats: 0 }
        };
        self.windows.clear();
        self.windows.push(fixed(path[0], 0.0, true));
        let mut along = 0.0;
        for leg in path.windows(2) {
            let length = track(leg[1] - leg[0]);
            let count = (length / spacing).ceil() as u32;
            self.windows.extend((1..count).map(|step| {
                let share = f64::from(step) / f64::from(count);
                fixed(leg[0].lerp(leg[1], share), along + share * length, false)
            }));
            along += length;
            self.windows.push(fixed(leg[1], along, true));
        }
        let (last, pad) = (self.windows.len() - 1, headroom.max(voxel / 2.0));
        // How far over the band it may glide.
        let spare = high;
        for window in &mut self.windows[1..last] {
            let (point, y) = (window.point, window.point.y);
            let touch = space.layout.first_touch(point, point - DVec3::Y * reach, space.reader);
            let bottom = y - reach * touch.unwrap_or(1.0);
            // Blocked voxels stand the agent's radius proud of the ground, and about half a voxel more.
            let voxel =
                space.layout.grid_at(point.with_y(bottom)).map_or(voxel, |it| it.voxel_size());
            let is_ground = space.layout.holds(point.with_y(bottom - voxel / 2.0));
            let ground = bottom - if is_ground { space.radius + voxel / 2.0 } else { 0.0 };
            let (low, high) = (ground + low + margin, ground + high - margin);
            let below = if space.has_rules() {
                free_run(space, point, -DVec3::Y, reach)
            } else {
                y - bottom
            };
            let wanted = (high + spare - y + pad).min(reach);
            let above = if wanted > 0.0 { free_run(space, point, DVec3::Y, wanted) } else { 0.0 };
            let (floor, ceiling) = (y - (below - pad).max(0.0), y + (above - pad).max(0.0));
            (window.low, window.high) = (low.clamp(floor, ceiling), high.clamp(floor, ceiling));
            window.ceiling = ceiling;
        }
    }

    /// Rolls the wheel, whose rim is taken as a parabola. Less that parabola, its track is the upper
    /// convex hull of the sills, which Andrew's monotone chain finds in one pass.
    fn bridge_dips(&mut self, radius: f64) {
        let Self { windows, rests } = self;
        let rim = |a: &Window, b: &Window, along: f64| {
            let (behind, ahead) = (along - a.along, b.along - along);
            let chord = a.low + (b.low - a.low) * behind / (behind + ahead);
            chord - behind * ahead / (2.0 * radius)
        };
        rests.clear();
        for next in 1..windows.len() - 1 {
            while let [.., before, last] = rests[..]
                && windows[last].low < rim(&windows[before], &windows[next], windows[last].along)
            {
                rests.pop();
            }
            rests.push(next);
        }
        for &[before, after] in rests.array_windows() {
            for index in before + 1..after {
                let height = rim(&windows[before], &windows[after], windows[index].along);
                windows[index].raise_sill(height);
            }
        }
    }

    /// Opens the windows near the ends, and starts each climb soon enough for a limited slope.
    fn ease(&mut self, slope: Option<f64>) {
        let ends = [&self.windows[0], &self.windows[self.windows.len() - 1]]
            .map(|it| (it.along, it.point.y));
        for _ in 0..2 {
            for index in 1..self.windows.len() - 1 {
                let Window { along, low, .. } = self.windows[index - 1];
                let window = &mut self.windows[index];
                let soon = slope.map(|slope| low - slope * (window.along - along).abs());
                window.raise_sill(soon.unwrap_or(f64::MIN));
            }
            self.windows.reverse();
        }
        for window in &mut self.windows {
            for (along, y) in ends {
                let reach = slope.unwrap_or(FROM_AN_END) * (window.along - along).abs();
                // The old path is clear, so the window may open as far as that.
                window.low = window.low.min((y + reach).max(window.point.y));
                window.high = window.high.max((y - reach).min(window.point.y));
            }
        }
    }

    /// The funnel algorithm, with slopes for angles: from each bend, go on while one slope passes
    /// every window. The window that last narrowed it from the other side is the next bend.
    fn pull(&mut self) {
        let (mut bend, last) = (0, self.windows.len() - 1);
        while bend < last {
            let Window { along, height, .. } = self.windows[bend];
            let (mut least, mut most) = ((f64::NEG_INFINITY, last), (f64::INFINITY, last));
            let mut next = None;
            for (index, window) in self.windows.iter().enumerate().skip(bend + 1) {
                let [low, high] =
                    [window.low, window.high].map(|y| (y - height) / (window.along - along));
                if low > most.0 || high < least.0 {
                    next = Some(if low > most.0 { most } else { least });
                    break;
                }
                least = if low >= least.0 { (low, index) } else { least };
                most = if high <= most.0 { (high, index) } else { most };
            }
            let (slope, end) = next.unwrap_or((least.0, last));
            for window in &mut self.windows[bend + 1..=end] {
                window.height =
                    (height + slope * (window.along - along)).max(window.low).min(window.high);
                window.is_bend = window.is_corner;
            }
            self.windows[end].is_bend = true;
            bend = end;
        }
    }

    /// Says whether any part of the string was not clear. A retreat can block the next part, and that
    /// the next, so `is_urgent` sends all of a blocked stretch all the way back.
    fn retreat_where_blocked(&mut self, space: View, is_urgent: bool) -> bool {
        let is_fine = |a: &Window, b: &Window| {
            may_replace(space, [a.on_string(), b.on_string()], [a.point, b.point])
        };
        let (mut bend, mut was_blocked) = (0, false);
        for end in 1..self.windows.len() {
            if !self.windows[end].is_bend {
                continue;
            }
            let is_as_it_was = self.windows[bend..=end].iter().all(|it| it.height == it.point.y);
            if !is_as_it_was && !is_fine(&self.windows[bend], &self.windows[end]) {
                was_blocked = true;
                let mut is_found = false;
                for index in bend..end {
                    if is_urgent || !is_fine(&self.windows[index], &self.windows[index + 1]) {
                        self.windows[index..=index + 1]
                            .iter_mut()
                            .for_each(|it| it.retreat(is_urgent));
                        is_found = true;
                    }
                }
                // Its parts pass and the whole does not, by rounding. So it is flown in parts.
                self.windows[bend..end].iter_mut().for_each(|it| it.is_corner |= !is_found);
            }
            bend = end;
        }
        was_blocked
    }
}
