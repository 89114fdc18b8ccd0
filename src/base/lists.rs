//! Many lists that can grow, in one allocation.

use std::ops::{Index, IndexMut, Range};

#[derive(Clone, Copy, Debug, Default)]
struct Place {
    start: u32,
    len: u32,
    capacity: u32,
}

/// A list that is full moves to the end, with twice the room.
#[derive(Clone, Debug)]
pub(crate) struct Lists<T> {
    places: Vec<Place>,
    /// For loops that push to other lists while they go through one.
    pub(crate) items: Vec<T>,
}

impl<T> Default for Lists<T> {
    fn default() -> Self {
        Self { places: Vec::new(), items: Vec::new() }
    }
}

impl<T: Copy> Lists<T> {
    pub(crate) fn keys(&self) -> usize {
        self.places.len()
    }

    /// Adds empty lists until there are this many.
    pub(crate) fn grow(&mut self, keys: usize) {
        self.places.resize(keys, Place::default());
    }

    /// Where a list lies among the items. That changes only when it is pushed to, or by `compact`.
    #[inline]
    pub(crate) fn range(&self, key: usize) -> Range<usize> {
        let Place { start, len, .. } = self.places[key];
        start as usize..start as usize + len as usize
    }

    #[inline]
    pub(crate) fn push(&mut self, key: usize, item: T) {
        if self.places[key].len == self.places[key].capacity {
            self.make_room(key, item);
        }
        let place = &mut self.places[key];
        self.items[(place.start + place.len) as usize] = item;
        place.len += 1;
    }

    #[cold]
    fn make_room(&mut self, key: usize, filler: T) {
        let range = self.range(key);
        let place = &mut self.places[key];
        if range.end != self.items.len() {
            place.start = self.items.len() as u32;
            self.items.extend_from_within(range);
        }
        place.capacity = (2 * place.len).max(1);
        self.items.resize(place.start as usize + place.capacity as usize, filler);
    }

    #[inline]
    pub(crate) fn truncate(&mut self, key: usize, len: usize) {
        self.places[key].len = len as u32;
    }

    pub(crate) fn retain(&mut self, key: usize, mut keep: impl FnMut(&T) -> bool) {
        let (list, mut len) = (&mut self[key], 0);
        for index in 0..list.len() {
            list[len] = list[index];
            len += usize::from(keep(&list[index]));
        }
        self.truncate(key, len);
    }

    /// Lays the lists out in order, without the room that they have left behind.
    pub(crate) fn compact(&mut self) {
        let mut items =
            Vec::with_capacity(self.places.iter().map(|place| place.len as usize).sum());
        for key in 0..self.keys() {
            let start = items.len() as u32;
            items.extend_from_slice(&self[key]);
            let place = &mut self.places[key];
            (place.start, place.capacity) = (start, place.len);
        }
        self.items = items;
    }
}

impl<T: Copy> Index<usize> for Lists<T> {
    type Output = [T];

    #[inline]
    fn index(&self, key: usize) -> &[T] {
        &self.items[self.range(key)]
    }
}

impl<T: Copy> IndexMut<usize> for Lists<T> {
    #[inline]
    fn index_mut(&mut self, key: usize) -> &mut [T] {
        let range = self.range(key);
        &mut self.items[range]
    }
}
