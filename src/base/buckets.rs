//! Many short lists in one allocation.

/// For each number below a bound, the items filed under it, in the order given.
pub(crate) struct Buckets<T> {
    bounds: Vec<u32>,
    items: Vec<T>,
}

impl<T: Copy + Default> Buckets<T> {
    pub(crate) fn new(count: usize, pairs: impl Iterator<Item = (usize, T)> + Clone) -> Self {
        // Each bound starts one place late, and filling its bucket moves it to where it belongs.
        let mut bounds = vec![0u32; count + 2];
        pairs.clone().for_each(|(bucket, _)| bounds[bucket + 2] += 1);
        (2..count + 2).for_each(|bucket| bounds[bucket] += bounds[bucket - 1]);
        let mut items = vec![T::default(); bounds[count + 1] as usize];
        pairs.for_each(|(bucket, item)| {
            items[bounds[bucket + 1] as usize] = item;
            bounds[bucket + 1] += 1;
        });
        Self { bounds, items }
    }

    #[inline]
    pub(crate) fn get(&self, bucket: usize) -> &[T] {
        &self.items[self.bounds[bucket] as usize..self.bounds[bucket + 1] as usize]
    }
}
