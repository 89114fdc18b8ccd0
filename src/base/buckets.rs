//! Many lists in one allocation.

use std::ops::Index;

/// Items grouped by a small integer key. Within a group they keep their order.
#[derive(Clone, Debug, Default)]
pub(crate) struct Buckets<T> {
    /// Group `k` is `items[bounds[k]..bounds[k + 1]]`.
    bounds: Vec<u32>,
    items: Vec<T>,
}

impl<T: Copy + Default> Buckets<T> {
    /// Goes through the pairs twice: once to count, and once to fill.
    pub(crate) fn new(keys: usize, pairs: impl Iterator<Item = (usize, T)> + Clone) -> Self {
        let mut bounds = vec![0u32; keys + 2];
        pairs.clone().for_each(|(key, _)| bounds[key + 2] += 1);
        (2..bounds.len()).for_each(|key| bounds[key] += bounds[key - 1]);
        let mut items = vec![T::default(); bounds[keys + 1] as usize];
        pairs.for_each(|(key, item)| {
            items[bounds[key + 1] as usize] = item;
            bounds[key + 1] += 1;
        });
        bounds.pop();
        Self { bounds, items }
    }

    pub(crate) fn keys(&self) -> usize {
        self.bounds.len() - 1
    }
}

impl<T> Index<usize> for Buckets<T> {
    type Output = [T];

    #[inline]
    fn index(&self, key: usize) -> &[T] {
        &self.items[self.bounds[key] as usize..self.bounds[key + 1] as usize]
    }
}
