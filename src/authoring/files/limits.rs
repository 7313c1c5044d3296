//! The most that we read from a file. Each limit lies far above any real level, and is checked
//! before memory is spent, so that a damaged count ends in a message.

use crate::FileError;

/// A limit, with the words for what it counts.
#[derive(Clone, Copy, Debug)]
pub struct Limit {
    pub most: usize,
    counted: &'static str,
}

pub const FILE_BYTES: Limit = Limit { most: 1 << 30, counted: "bytes" };
pub const UNPACKED_BYTES: Limit = Limit { most: 1 << 30, counted: "bytes of buffers" };
pub const TRIANGLES: Limit = Limit { most: 5_000_000, counted: "triangles" };
pub const VERTICES: Limit = Limit { most: 15_000_000, counted: "vertices" };
pub const PARTS: Limit = Limit { most: 1_000_000, counted: "parts" };
pub const BLOCKS: Limit = Limit { most: 4_000_000, counted: "blocks in braces" };
pub const ROWS: Limit = Limit { most: 20_000_000, counted: "lines" };
pub const NUMBERS: Limit = Limit { most: 100_000_000, counted: "numbers in its arrays" };
pub const POLYGON_CORNERS: Limit = Limit { most: 20_000, counted: "corners in one polygon" };
pub const BRUSH_FACES: Limit = Limit { most: 1024, counted: "faces in one brush" };
pub const INSTANCES: Limit = Limit { most: 4_000_000, counted: "placed nodes and instances" };
pub const ITEMS: Limit = Limit { most: 2_000_000, counted: "items in one list" };
pub const HEIGHT_SAMPLES: Limit = Limit { most: 100_000_000, counted: "samples" };
pub const VOXELS_A_SIDE: Limit = Limit { most: 1 << 14, counted: "voxels a side" };

/// No number in a level is larger than this, so that squares and cubes of lengths stay finite.
pub const MAX_MAGNITUDE: f64 = 1e12;

impl Limit {
    /// Checks, before `text` is parsed, how often it holds the byte that marks each thing counted.
    pub fn check_bytes(self, text: &str, mark: u8) -> Result<usize, FileError> {
        self.check(text.bytes().filter(|&byte| byte == mark).count())
    }

    /// Passes `count` on, if it is within the limit.
    pub fn check(self, count: usize) -> Result<usize, FileError> {
        if count <= self.most {
            return Ok(count);
        }
        Err(FileError::new(
            format!(
                "the file has {count} {} or more, and the limit is {}",
                self.counted, self.most
            ),
            "Split or simplify it, or export it again if it is damaged",
        ))
    }
}
