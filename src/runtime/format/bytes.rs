//! Little-endian numbers and text, read without trusting them.

use glam::DVec3;
use miniz_oxide::deflate::compress_to_vec;
use miniz_oxide::inflate::{TINFLStatus, decompress_to_vec_with_limit};

use super::FormatError;

/// The most that one compressed stream may unpack to.
const MOST_STREAM_BYTES: usize = 256 << 20;
const DEFLATE_LEVEL: u8 = 3;

/// The unread rest of a part of the file.
#[derive(Clone, Copy)]
pub(super) struct Reader<'a> {
    pub rest: &'a [u8],
    /// Where `rest` begins in the file, for messages.
    pub offset: usize,
}

impl<'a> Reader<'a> {
    pub fn invalid(&self, what: &'static str) -> FormatError {
        FormatError::Invalid { offset: self.offset, what }
    }

    pub fn take(&mut self, count: usize) -> Result<&'a [u8], FormatError> {
        let (taken, rest) =
            self.rest.split_at_checked(count).ok_or(self.invalid("a section ends too soon"))?;
        (self.rest, self.offset) = (rest, self.offset + count);
        Ok(taken)
    }

    pub fn array<const N: usize>(&mut self) -> Result<[u8; N], FormatError> {
        let bytes = self.take(N)?;
        Ok(std::array::from_fn(|index| bytes[index]))
    }

    pub fn u32(&mut self) -> Result<u32, FormatError> {
        self.array().map(u32::from_le_bytes)
    }

    pub fn u64(&mut self) -> Result<u64, FormatError> {
        self.array().map(u64::from_le_bytes)
    }

    /// Seven bits to a byte, lowest first, with the top bit set in all bytes but the last (LEB128).
    pub fn varint<T: TryFrom<u64>>(&mut self) -> Option<T> {
        let mut value = 0;
        for shift in (0..63).step_by(7) {
            let byte = *self.rest.split_off_first()?;
            self.offset += 1;
            value |= u64::from(byte & 0x7F) << shift;
            if byte < 0x80 {
                return value.try_into().ok();
            }
        }
        None
    }

    pub fn floats<const N: usize>(&mut self) -> Result<[f64; N], FormatError> {
        let words = self.take(8 * N)?.as_chunks().0;
        Ok(std::array::from_fn(|index| f64::from_le_bytes(words[index])))
    }

    pub fn float(&mut self) -> Result<f64, FormatError> {
        self.array().map(f64::from_le_bytes)
    }

    pub fn point(&mut self) -> Result<DVec3, FormatError> {
        self.floats().map(DVec3::from_array)
    }

    /// Items that follow their count. Memory is taken as they are read, not on the count's word.
    pub fn list<T>(
        &mut self,
        mut item: impl FnMut(&mut Self) -> Result<T, FormatError>,
    ) -> Result<Vec<T>, FormatError> {
        (0..self.u32()?).map(|_| item(self)).collect()
    }

    /// Bytes that follow their count.
    pub fn counted(&mut self) -> Result<&'a [u8], FormatError> {
        let count = self.u32()?;
        self.take(count as usize)
    }

    /// Counted bytes that hold a raw DEFLATE stream, unpacked.
    pub fn compressed(&mut self) -> Result<Vec<u8>, FormatError> {
        let start = *self;
        decompress_to_vec_with_limit(self.counted()?, MOST_STREAM_BYTES).map_err(
            |error| match error.status {
                TINFLStatus::HasMoreOutput => {
                    FormatError::TooLarge { limit: "256 MiB in one stream" }
                }
                _ => start.invalid("a stream cannot be decompressed"),
            },
        )
    }

    pub fn text(&mut self) -> Result<String, FormatError> {
        let bytes = self.counted()?;
        String::from_utf8(bytes.to_vec()).map_err(|_| self.invalid("a name is not UTF-8"))
    }
}

/// The counterpart of [`Reader`].
pub(super) trait Writer {
    fn u32(&mut self, value: usize);
    fn u64(&mut self, value: u64);
    fn varint(&mut self, value: u64);
    fn floats(&mut self, values: &[f64]);
    fn counted(&mut self, bytes: &[u8]);

    fn compressed(&mut self, bytes: &[u8]) {
        self.counted(&compress_to_vec(bytes, DEFLATE_LEVEL));
    }

    fn list<T>(&mut self, items: &[T], mut item: impl FnMut(&mut Self, &T)) {
        self.u32(items.len());
        items.iter().for_each(|each| item(self, each));
    }
}

impl Writer for Vec<u8> {
    fn u32(&mut self, value: usize) {
        self.extend((value as u32).to_le_bytes());
    }

    fn u64(&mut self, value: u64) {
        self.extend(value.to_le_bytes());
    }

    fn varint(&mut self, mut value: u64) {
        while value >= 0x80 {
            self.push(value as u8 | 0x80);
            value >>= 7;
        }
        self.push(value as u8);
    }

    fn floats(&mut self, values: &[f64]) {
        self.extend(values.iter().flat_map(|value| value.to_le_bytes()));
    }

    fn counted(&mut self, bytes: &[u8]) {
        self.u32(bytes.len());
        self.extend_from_slice(bytes);
    }
}
