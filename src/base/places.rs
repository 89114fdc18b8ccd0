//! A filter for hot loops whose test the processor cannot predict.

/// The places of those among at most 64 items that pass a test. All are tested first, without a branch.
#[inline(always)]
pub(crate) fn places<T>(items: &[T], test: impl Fn(&T) -> bool) -> Places {
    debug_assert!(items.len() <= 64);
    let mut mask = 0;
    for item in items.iter().rev() {
        mask = mask << 1 | u64::from(test(item));
    }
    Places(mask)
}

pub(crate) struct Places(u64);

impl Iterator for Places {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        let place = (self.0 != 0).then(|| self.0.trailing_zeros() as usize);
        self.0 &= self.0.wrapping_sub(1);
        place
    }
}
