//! Opens a file by its head alone, and reads its tiles as queries need them.

use std::sync::Arc;

use super::graphs::{FromIndex, REVISION};
use super::sections::{self, Sections};
use super::trees::Body;
use super::{Contents, FormatError, GRAPH};
use crate::cache::Cache;
use crate::navigation::Navigation;
use crate::svo::{Request, Source};

impl Navigation {
    /// How many of a file's first bytes [`head_length`](Self::head_length) needs.
    pub const PREFIX_LENGTH: usize = sections::PREFIX_LENGTH;

    /// How many of a file's first bytes [`stream`](Self::stream) needs. `None` means all of them:
    /// the file is of version 1, which has no index.
    pub fn head_length(prefix: &[u8]) -> Result<Option<u64>, FormatError> {
        sections::head_length(prefix)
    }

    /// Opens a file without its tiles. Whenever a query needs one, `read` is given a [`Request`], on
    /// that query's thread ([`join`](Self::join) uses rayon's).
    /// If it answers before it returns, the query goes straight on. If not, a
    /// search pauses with [`PathError::Waiting`](crate::PathError::Waiting), as does any other thread's
    /// that needs the tile meanwhile. Either way, every path is the one that the whole file would give.
    ///
    /// The tiles used longest ago are dropped to keep [`memory_bytes`](Self::memory_bytes) within
    /// `budget`. The index is never dropped, nor a tile that a search is using or is paused on,
    /// nor the newest mebibyte.
    ///
    /// `head` may be longer than it need be. A file of version 1 is loaded whole from it.
    ///
    /// ```
    /// # use voxwing_runtime::{glam::DVec3, *};
    /// # mod hangar { include!(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/game_loop/hangar.rs")); }
    /// # let file = hangar::exported()?;
    /// let length = Navigation::head_length(&file[..Navigation::PREFIX_LENGTH])?;
    /// let head = &file[..length.map_or(file.len(), |length| length as usize)];
    /// let (requests, loader) = std::sync::mpsc::channel();
    /// let navigation = Navigation::stream(head, 64 << 20, move |request| drop(requests.send(request)))?;
    ///
    /// let mut searcher = Searcher::default();
    /// let query = Query::new(DVec3::new(-9.0, 3.0, -6.0), DVec3::new(-4.0, 3.0, 6.0));
    /// let mut outcome = searcher.find_path(&navigation, &query);
    /// while outcome == Err(PathError::Waiting) {
    ///     // On a loading thread, or in a later frame:
    ///     for request in loader.try_iter() {
    ///         let range = request.range();
    ///         request.supply(&file[range.start as usize..range.end as usize]);
    ///     }
    ///     outcome = searcher.resume(u32::MAX);
    /// }
    /// assert_eq!(outcome?.points().last(), Some(&query.to));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn stream(
        head: &[u8],
        budget: usize,
        read: impl Fn(Request) + Send + Sync + 'static,
    ) -> Result<Self, FormatError> {
        let (sections, cache) = (Sections::read(head)?, Cache::new(budget));
        let navigation = if sections.has_index() {
            let source = Arc::new(Source { read: Box::new(read), cache: cache.clone() });
            let body = Body::Elsewhere(source, sections.length as u64);
            let Contents { rules, voxels, manifest } =
                Contents::read(&sections, &body, |_, _| true)?;
            let mut graphs = Vec::new();
            for mut section in sections.tagged(GRAPH) {
                if section.u32()? != REVISION {
                    return Err(section.invalid(
                        "its index is from another release, so it can only be loaded whole",
                    ));
                }
                graphs.push(section);
            }
            graphs.reverse();
            let mut index = FromIndex { sections: graphs, cache, current: None };
            let navigation = Self::assemble(rules, voxels, &mut index);
            let mut navigation =
                navigation.map_err(|why| FormatError::refused(why, sections.length))?;
            navigation.set_manifest(manifest);
            navigation
        } else {
            Self::from_bytes(head)?
        };
        navigation.set_budget(budget);
        Ok(navigation)
    }
}
