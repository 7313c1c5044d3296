//! Many short lists in two allocations.

/// A list for each index, stored end to end.
#[derive(Debug)]
pub(super) struct Lists<T> {
    starts: Vec<u32>,
    items: Vec<T>,
}

impl<T: Copy + Default> Lists<T> {
    /// Makes `count` lists from items that each come with their list's index, by a counting sort.
    pub fn from_pairs(count: usize, pairs: impl Iterator<Item = (u32, T)> + Clone) -> Self {
        let mut starts = vec![0; count + 1];
        pairs.clone().for_each(|(list, _)| starts[list as usize + 1] += 1);
        // Each entry is first set to where the list before begins, and is pushed on as that fills.
        let total = starts.iter_mut().fold(0, |sum, entry| sum + std::mem::replace(entry, sum));
        let mut items = vec![T::default(); total as usize];
        pairs.for_each(|(list, item)| {
            items[starts[list as usize + 1] as usize] = item;
            starts[list as usize + 1] += 1;
        });
        Self { starts, items }
    }

    /// Two lists in a row, as one.
    #[inline]
    pub fn get_two(&self, first: usize) -> &[T] {
        &self.items[self.starts[first] as usize..self.starts[first + 2] as usize]
    }

    #[inline]
    pub fn get(&self, index: usize) -> &[T] {
        &self.items[self.starts[index] as usize..self.starts[index + 1] as usize]
    }

    pub fn memory_bytes(&self) -> usize {
        size_of_val(&*self.starts) + size_of_val(&*self.items)
    }
}
