//! Typed arrays in a glTF file: interleaved, quantised or sparse.

use super::buffers::Buffers;
use super::schema::Sparse;
use super::{damaged, lookup};
use crate::import::Result;
use crate::limits;

/// How one number is stored.
#[derive(Clone, Copy)]
pub struct Component {
    bytes: usize,
    read: fn(&[u8]) -> f64,
    /// The stored value that means 1, if the accessor is normalised.
    one: Option<f64>,
}

impl Component {
    pub fn new(code: u32, normalized: bool) -> Result<Self> {
        let (bytes, one, read): (_, _, fn(&[u8]) -> f64) = match code {
            5120 => (1, Some(127.0), |b| b[0].cast_signed().into()),
            5121 => (1, Some(255.0), |b| b[0].into()),
            5122 => (2, Some(32767.0), |b| i16::from_le_bytes([b[0], b[1]]).into()),
            5123 => (2, Some(65535.0), |b| u16::from_le_bytes([b[0], b[1]]).into()),
            5125 => (4, None, |b| u32::from_le_bytes([b[0], b[1], b[2], b[3]]).into()),
            5126 => (4, None, |b| f32::from_le_bytes([b[0], b[1], b[2], b[3]]).into()),
            _ => return Err(damaged(format!("{code} is not a component type"))),
        };
        Ok(Self { bytes, read, one: one.filter(|_| normalized) })
    }

    /// What a stored value means.
    pub fn meaning(self, stored: f64) -> f64 {
        self.one.map_or(stored, |one| (stored / one).max(-1.0))
    }
}

/// The elements of an accessor, each of `N` numbers.
pub fn read<const N: usize>(buffers: &mut Buffers, index: usize) -> Result<Vec<[f64; N]>> {
    let accessor = lookup(&buffers.root.accessors, index, "accessor")?;
    if !matches!(
        (accessor.shape.as_str(), N),
        ("SCALAR", 1) | ("VEC3", 3) | ("VEC4", 4) | ("MAT4", 16)
    ) {
        return Err(damaged(format!("accessor {index} should hold {N} numbers an element")));
    }
    // Counted over the whole file, since many accessors can claim the same few bytes, or none.
    let total = buffers.total_numbers.saturating_add(accessor.count.saturating_mul(N));
    buffers.total_numbers = limits::NUMBERS.check(total)?;
    let component = Component::new(accessor.component_type, accessor.normalized)?;
    let mut elements = match accessor.buffer_view {
        Some(view) => array(buffers, view, accessor.byte_offset, accessor.count, component)?,
        None => vec![[0.0; N]; accessor.count],
    };
    if let Some(sparse) = &accessor.sparse {
        substitute(buffers, sparse, component, &mut elements)?;
    }
    Ok(elements)
}

fn substitute<const N: usize>(
    buffers: &mut Buffers,
    Sparse { count, indices, values }: &Sparse,
    component: Component,
    elements: &mut [[f64; N]],
) -> Result<()> {
    let beyond = || damaged("a sparse accessor changes elements that it does not have");
    if *count > elements.len() {
        return Err(beyond());
    }
    let index_type = Component::new(indices.component_type, false)?;
    let indices =
        array::<1>(buffers, indices.buffer_view, indices.byte_offset, *count, index_type)?;
    let values = array(buffers, values.buffer_view, values.byte_offset, *count, component)?;
    for ([index], value) in indices.into_iter().zip(values) {
        *elements.get_mut(index as usize).ok_or_else(beyond)? = value;
    }
    Ok(())
}

fn array<const N: usize>(
    buffers: &mut Buffers,
    view_index: usize,
    offset: usize,
    count: usize,
    component: Component,
) -> Result<Vec<[f64; N]>> {
    let view = buffers.view(view_index)?;
    let (bytes, width) = (view.bytes(), N * component.bytes);
    let stride = buffers.root.buffer_views[view_index].byte_stride.unwrap_or(0).max(width);
    let last = count.saturating_sub(1).saturating_mul(stride).saturating_add(offset);
    if count > 0 && last.saturating_add(width) > bytes.len() {
        return Err(damaged(format!("buffer view {view_index} is too short for {count} elements")));
    }
    let number = |at: usize| component.meaning((component.read)(&bytes[at..]));
    let element =
        |i: usize| std::array::from_fn(|k| number(offset + i * stride + k * component.bytes));
    Ok((0..count).map(element).collect())
}
