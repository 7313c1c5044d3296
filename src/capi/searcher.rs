//! Paths.

use std::mem::MaybeUninit;

use voxwing_runtime::{self as runtime, PathError, Search};

use crate::arguments::{self, Growable, fill, invalid, known_flags, make, required};
use crate::craft::{Limits, Taste, limits_in, taste_in};
use crate::navigation::Navigation;
use crate::space::{Converter, Vec3};
use crate::status::{Status, guard};

/// The scratch memory of path queries, for one thread at a time and any navigation. Once it has
/// grown to fit, a query allocates nothing.
#[derive(Default)]
pub struct Searcher {
    scratch: runtime::Searcher,
    /// The last path, in the caller's space.
    points: Vec<Vec3>,
    /// Its cost, if the last search found one.
    cost: Option<f64>,
    asked: Option<Asked>,
}

/// What a paused search must remember of its caller.
#[derive(Clone, Copy)]
struct Asked {
    space: Converter,
    ends: [Vec3; 2],
}

/// Gives the flight curve, sampled as a polyline, in place of the taut path.
pub const VOXWING_QUERY_SMOOTH: u32 = 1;
/// If the goal cannot be reached, for any reason, gives the path to the nearest point that can.
pub const VOXWING_QUERY_PARTIAL: u32 = 2;
/// Answers sooner, with a path that may be a few percent longer.
pub const VOXWING_QUERY_QUICKEST: u32 = 4;
/// Plain A* over the octree's links, to learn from and to test against. It is slow, and allocates.
pub const VOXWING_QUERY_LINKS: u32 = 8;

/// A request for a path.
#[repr(C)]
pub struct Query {
    pub struct_size: u32,
    /// An index; see `voxwing_find_agent`.
    pub agent: u32,
    /// Any of the `VOXWING_QUERY_` flags.
    pub flags: u32,
    /// The most cells that the search may expand before it pauses. 0: no limit.
    pub budget: u32,
    pub from: Vec3,
    pub to: Vec3,
    /// How far an end that is not free may move to free space.
    pub snap: f64,
    /// For a craft: the directions in which it flies at the start and at the goal. Null: any.
    pub from_heading: *const Vec3,
    pub to_heading: *const Vec3,
    /// Null: the agent's.
    pub limits: *const Limits,
    pub taste: *const Taste,
}

/// A path that was found.
#[repr(C)]
pub struct Path {
    pub struct_size: u32,
    /// 1 if it stops short of the goal, as `VOXWING_QUERY_PARTIAL` allows.
    pub is_partial: u32,
    /// From the start to the goal. They belong to the searcher, and last until it is next used.
    pub points: *const Vec3,
    /// 2 or more.
    pub point_count: usize,
    pub length: f64,
}

// SAFETY: it is numbers and raw pointers, with no padding.
unsafe impl Growable for Query {
    const FIRST_SIZE: usize = std::mem::offset_of!(Self, from_heading);
}
// SAFETY: it is numbers and a raw pointer, with no padding.
unsafe impl Growable for Path {}

/// Makes a searcher. Keep one for each thread.
#[unsafe(no_mangle)]
pub extern "C" fn voxwing_searcher_new(
    searcher: Option<&mut MaybeUninit<*mut Searcher>>,
) -> Status {
    make(searcher, "searcher", || Ok(Searcher::default()))
}

/// Frees it, and the points of its last path.
#[unsafe(no_mangle)]
pub extern "C" fn voxwing_searcher_free(searcher: Option<Box<Searcher>>) {
    drop(searcher);
}

/// Finds a short path that starts and ends at the points asked for, stays inside the volumes,
/// touches no blocked voxel and enters no shut zone. A craft's obeys its limits too. If there is none,
/// `path` has no points.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn voxwing_find_path(
    searcher: Option<&mut Searcher>,
    navigation: Option<&Navigation>,
    query: *const Query,
    path: *mut Path,
) -> Status {
    // SAFETY: the header's rules for pointers.
    unsafe { voxwing_find_path_hinted(searcher, navigation, query, None, None, path) }
}

/// As `voxwing_find_path`, for a query that snaps. A hint is where that end last was in free space,
/// and tells which side of a thin wall it is on. Either may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn voxwing_find_path_hinted(
    searcher: Option<&mut Searcher>,
    navigation: Option<&Navigation>,
    query: *const Query,
    from_hint: Option<&Vec3>,
    to_hint: Option<&Vec3>,
    path: *mut Path,
) -> Status {
    let answer = || {
        let Searcher { scratch, points, cost, asked } = required(searcher, "searcher")?;
        *cost = None;
        let navigation = required(navigation, "navigation")?;
        // SAFETY: the header's rules for pointers.
        let query = unsafe { arguments::read(query, "query") }?;
        let searches = VOXWING_QUERY_QUICKEST | VOXWING_QUERY_LINKS;
        let flags =
            known_flags(query.flags, VOXWING_QUERY_SMOOTH | VOXWING_QUERY_PARTIAL | searches)?;
        let (space, baked) = (navigation.space, navigation.read_for(query.agent)?);

        let mut request = runtime::Query::new(space.point_in(query.from), space.point_in(query.to));
        request.agent = query.agent as usize;
        request.smooth = flags & VOXWING_QUERY_SMOOTH != 0;
        request.partial = flags & VOXWING_QUERY_PARTIAL != 0;
        request.snap = space.length_in(query.snap);
        request.search = match flags & searches {
            0 => Search::Shortest,
            VOXWING_QUERY_QUICKEST => Search::Quickest,
            VOXWING_QUERY_LINKS => Search::Links,
            _ => return Err(invalid("`query->flags` names two searches; keep one")),
        };
        request.from_hint = from_hint.map(|&hint| space.point_in(hint));
        request.to_hint = to_hint.map(|&hint| space.point_in(hint));
        // SAFETY: the header's rules for pointers.
        unsafe {
            request.from_heading = query.from_heading.as_ref().map(|&it| space.point_in(it));
            request.to_heading = query.to_heading.as_ref().map(|&it| space.point_in(it));
            request.limits = limits_in(query.limits, &space)?;
            request.taste = taste_in(query.taste, &space)?;
        }
        request.budget = (query.budget > 0).then_some(query.budget);
        let asked = asked.insert(Asked { space, ends: [query.from, query.to] });
        let answer = asked.answer(scratch.find_path(&baked, &request), points, cost);
        answer.map_err(|error| status_of(error, scratch))
    };
    // SAFETY: the header's rules for pointers.
    guard(|| unsafe { fill(path, "path", answer) })
}

/// Goes on after `VOXWING_BUDGET_SPENT` or `VOXWING_WAITING` for `budget` more cells, or to the end if
/// that is 0. The path is the same as with no pause, in the navigation as it was when the search began.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn voxwing_resume_path(
    searcher: Option<&mut Searcher>,
    budget: u32,
    path: *mut Path,
) -> Status {
    let answer = || {
        let Searcher { scratch, points, cost, asked } = required(searcher, "searcher")?;
        *cost = None;
        let asked = asked.ok_or_else(|| status_of(PathError::NothingToResume, scratch))?;
        let budget = if budget == 0 { u32::MAX } else { budget };
        asked
            .answer(scratch.resume(budget), points, cost)
            .map_err(|error| status_of(error, scratch))
    };
    // SAFETY: the header's rules for pointers.
    guard(|| unsafe { fill(path, "path", answer) })
}

/// The length of the path that the searcher has just found, with each stretch in a cost zone counted
/// as that zone says. It is -1 if its last search found none, or `searcher` is null.
#[unsafe(no_mangle)]
pub extern "C" fn voxwing_path_cost(searcher: Option<&Searcher>) -> f64 {
    searcher.and_then(|searcher| searcher.cost).unwrap_or(-1.0)
}

impl Asked {
    fn answer(
        &self,
        outcome: Result<runtime::Path, PathError>,
        points: &mut Vec<Vec3>,
        cost: &mut Option<f64>,
    ) -> Result<Path, PathError> {
        let path = outcome?;
        *cost = Some(self.space.length_out(path.cost()));
        let found = path.points();
        points.clear();
        points.extend(found.iter().map(|&point| self.space.point_out(point)));
        for (index, asked) in [0, found.len() - 1].into_iter().zip(self.ends) {
            points[index] = self.space.point_out_or(found[index], asked);
        }
        Ok(Path {
            struct_size: 0,
            is_partial: path.is_partial().into(),
            points: points.as_ptr(),
            point_count: points.len(),
            length: self.space.length_out(path.length()),
        })
    }
}

fn status_of(error: PathError, searcher: &runtime::Searcher) -> Status {
    if let (PathError::TileUnavailable, Some(cause)) = (error, searcher.tile_error()) {
        return Status::ErrorTile.because(cause);
    }
    let status = match error {
        PathError::StartOutside => Status::StartOutside,
        PathError::GoalOutside => Status::GoalOutside,
        PathError::StartBlocked => Status::StartBlocked,
        PathError::GoalBlocked => Status::GoalBlocked,
        PathError::Unreachable => Status::Unreachable,
        PathError::NotFlyable => Status::NotFlyable,
        PathError::BudgetSpent => Status::BudgetSpent,
        PathError::Waiting => Status::Waiting,
        _ => Status::ErrorArgument,
    };
    status.because(error)
}
