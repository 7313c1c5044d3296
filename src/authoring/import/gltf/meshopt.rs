//! Buffer views compressed by meshoptimizer.
//!
//! That library aborts on a stride or count that its format forbids, so those are checked here.

use ::meshopt::encoding as codec;

use super::schema::Meshopt;

/// The view's bytes, or `None` if it is damaged.
pub fn decode(view: &Meshopt, packed: &[u8]) -> Option<Vec<u8>> {
    let (count, stride) = (view.count, view.byte_stride);
    let indices: Vec<u32> = match (view.mode.as_str(), stride) {
        ("ATTRIBUTES", _) => return filtered(attributes(packed, count, stride)?, view),
        ("TRIANGLES", 2 | 4) if count.is_multiple_of(3) => {
            codec::decode_index_buffer(packed, count).ok()?
        }
        ("INDICES", 2 | 4) => codec::decode_index_sequence(packed, count).ok()?,
        _ => return None,
    };
    Some(indices.iter().flat_map(|index| index.to_le_bytes().into_iter().take(stride)).collect())
}

/// The decoder takes its stride from the size of a type.
#[derive(Clone)]
struct Element<const WORDS: usize>([[u8; 4]; WORDS]);

impl<const WORDS: usize> Default for Element<WORDS> {
    fn default() -> Self {
        Self([[0; 4]; WORDS])
    }
}

fn elements<const WORDS: usize>(packed: &[u8], count: usize) -> Option<Vec<u8>> {
    let elements: Vec<Element<WORDS>> = codec::decode_vertex_buffer(packed, count).ok()?;
    let mut bytes = Vec::with_capacity(count * WORDS * 4);
    for element in &elements {
        bytes.extend_from_slice(element.0.as_flattened());
    }
    Some(bytes)
}

fn attributes(packed: &[u8], count: usize, stride: usize) -> Option<Vec<u8>> {
    macro_rules! by_stride {
        ($($words:literal)*) => {
            match (stride / 4, stride % 4) {
                $(($words, 0) => elements::<$words>(packed, count),)*
                _ => None,
            }
        };
    }
    by_stride!(1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31 32
        33 34 35 36 37 38 39 40 41 42 43 44 45 46 47 48 49 50 51 52 53 54 55 56 57 58 59 60 61 62 63 64)
}

/// Undoes the filters used on positions and on instances' rotations. The others are for normals
/// and colours, which we never read.
fn filtered(bytes: Vec<u8>, view: &Meshopt) -> Option<Vec<u8>> {
    match (view.filter.as_deref().unwrap_or("NONE"), view.byte_stride) {
        ("NONE", _) => Some(bytes),
        ("EXPONENTIAL", _) => {
            let words = bytes.as_chunks().0.iter();
            let mut words: Vec<[u32; 1]> = words.map(|&word| [u32::from_le_bytes(word)]).collect();
            codec::decode_filter_exp(&mut words);
            Some(words.iter().flat_map(|[word]| word.to_le_bytes()).collect())
        }
        ("QUATERNION", 8) => {
            let halves = bytes.as_chunks().0.iter();
            let mut halves: Vec<i16> = halves.map(|&half| i16::from_le_bytes(half)).collect();
            codec::decode_filter_quat(halves.as_chunks_mut().0);
            Some(halves.iter().flat_map(|half| half.to_le_bytes()).collect())
        }
        _ => None,
    }
}
