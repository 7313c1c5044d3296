//! Many short lists in two allocations.

/// A list for each index, stored end to end.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct Lists<T> {
    starts: Vec<u32>,
    items: Vec<T>,
}

impl<T> Lists<T> {
    /// Makes `count` lists; `fill` appends the items of each in turn.
    #[inline(always)]
    pub fn build(count: usize, mut fill: impl FnMut(usize, &mut Vec<T>)) -> Self {
        let (mut starts, mut items) =
            (Vec::with_capacity(count + 1), Vec::with_capacity(8 * count));
        starts.push(0);
        for index in 0..count {
            fill(index, &mut items);
            starts.push(items.len() as u32);
        }
        items.shrink_to_fit();
        Self { starts, items }
    }

    #[inline]
    pub fn get(&self, index: usize) -> &[T] {
        &self.items[self.starts[index] as usize..self.starts[index + 1] as usize]
    }

    pub fn memory_bytes(&self) -> usize {
        size_of_val(&*self.starts) + size_of_val(&*self.items)
    }
}
