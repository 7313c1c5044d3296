//! Typed arrays in a glTF file: interleaved, quantised or sparse.

use ::gltf::json::Accessor;
use ::gltf::json::accessor::sparse::Sparse;
use ::gltf::json::accessor::{ComponentType, Type};
use ::gltf::json::validation::{Checked, USize64};

use super::buffers::Buffers;
use super::{damaged, lookup};
use crate::files::limits;
use crate::import::Result;

/// How one number is stored.
#[derive(Clone, Copy)]
pub struct Component {
    bytes: usize,
    read: fn(&[u8]) -> f64,
    /// The stored value that means 1, if the accessor is normalised.
    one: Option<f64>,
}

impl Component {
    pub fn of(accessor: &Accessor) -> Result<Self> {
        Ok(Self::new(valid(accessor.component_type)?.0, accessor.normalized))
    }

    fn new(kind: ComponentType, normalized: bool) -> Self {
        use ComponentType::{F32, I8, I16, U8, U16, U32};
        let (one, read): (_, fn(&[u8]) -> f64) = match kind {
            I8 => (Some(127.0), |b| b[0].cast_signed().into()),
            U8 => (Some(255.0), |b| b[0].into()),
            I16 => (Some(32767.0), |b| i16::from_le_bytes([b[0], b[1]]).into()),
            U16 => (Some(65535.0), |b| u16::from_le_bytes([b[0], b[1]]).into()),
            U32 => (None, |b| u32::from_le_bytes([b[0], b[1], b[2], b[3]]).into()),
            F32 => (None, |b| f32::from_le_bytes([b[0], b[1], b[2], b[3]]).into()),
        };
        Self { bytes: kind.size(), read, one: one.filter(|_| normalized) }
    }

    /// What a stored value means.
    pub fn meaning(self, stored: f64) -> f64 {
        self.one.map_or(stored, |one| (stored / one).max(-1.0))
    }
}

fn valid<T>(checked: Checked<T>) -> Result<T> {
    match checked {
        Checked::Valid(value) => Ok(value),
        Checked::Invalid => Err(damaged("an accessor has a type that glTF does not know")),
    }
}

/// A count or an offset. One too large for this machine is past every limit anyway.
pub fn size(number: USize64) -> usize {
    number.0.try_into().unwrap_or(usize::MAX)
}

/// The elements of an accessor, each of `N` numbers.
pub fn read<const N: usize>(buffers: &mut Buffers, index: usize) -> Result<Vec<[f64; N]>> {
    let accessor = lookup(&buffers.root.accessors, index, "accessor")?;
    if valid(accessor.type_).map(|shape: Type| shape.multiplicity())? != N {
        return Err(damaged(format!("accessor {index} should hold {N} numbers an element")));
    }
    let (count, offset) = (size(accessor.count), accessor.byte_offset.map_or(0, size));
    // Counted over the whole file, since many accessors can claim the same few bytes, or none.
    let total = buffers.total_numbers.saturating_add(count.saturating_mul(N));
    buffers.total_numbers = limits::NUMBERS.check(total)?;
    let component = Component::of(accessor)?;
    let mut elements = match accessor.buffer_view {
        Some(view) => array(buffers, view.value(), offset, count, component)?,
        None => vec![[0.0; N]; count],
    };
    if let Some(sparse) = &accessor.sparse {
        substitute(buffers, sparse, component, &mut elements)?;
    }
    Ok(elements)
}

fn substitute<const N: usize>(
    buffers: &mut Buffers,
    Sparse { count, indices, values, .. }: &Sparse,
    component: Component,
    elements: &mut [[f64; N]],
) -> Result<()> {
    let beyond = || damaged("a sparse accessor changes elements that it does not have");
    let count = size(*count);
    if count > elements.len() {
        return Err(beyond());
    }
    let index_type = Component::new(valid(indices.component_type)?.0, false);
    let indices = array::<1>(
        buffers,
        indices.buffer_view.value(),
        size(indices.byte_offset),
        count,
        index_type,
    )?;
    let values =
        array(buffers, values.buffer_view.value(), size(values.byte_offset), count, component)?;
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
