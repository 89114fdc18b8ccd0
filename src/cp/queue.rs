//! A queue of propagators that can be added to without a branch, since whether one wakes is as good as random.

#[derive(Clone, Default)]
pub(super) struct Queue {
    /// A ring whose length is a power of two.
    items: Vec<u32>,
    head: usize,
    tail: usize,
}

impl Queue {
    pub(super) fn with_room(most: usize) -> Self {
        Self { items: vec![0; (most + 1).next_power_of_two()], head: 0, tail: 0 }
    }

    #[inline]
    pub(super) fn push_if(&mut self, item: u32, is_wanted: bool) {
        let place = self.tail & (self.items.len() - 1);
        self.items[place] = item;
        self.tail += usize::from(is_wanted);
    }

    #[inline]
    pub(super) fn pop(&mut self) -> Option<u32> {
        (self.head < self.tail).then(|| {
            self.head += 1;
            self.items[(self.head - 1) & (self.items.len() - 1)]
        })
    }
}
