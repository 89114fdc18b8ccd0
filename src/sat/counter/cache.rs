//! Remembers the counts of components, in bounded memory.
//!
//! A hash only finds an entry; the whole key is then compared, so a collision costs time and never
//! gives a wrong count. When the young generation is full the old one is dropped, and an entry that
//! is used meanwhile moves to the young one.

use std::hash::BuildHasher;

use num_bigint::BigUint;
use rustc_hash::{FxBuildHasher, FxHashMap};

/// What an entry may cost in a table that has just grown.
const SLOT_BYTES: usize = 48;

pub(super) struct Cache {
    young: Generation,
    old: Generation,
    capacity: usize,
}

/// Entries lie end to end, so that dropping millions of them takes no time.
#[derive(Default)]
struct Generation {
    /// By hash: where a key starts, where its count starts, and where that ends.
    places: FxHashMap<u64, [u32; 3]>,
    bytes: Vec<u8>,
}

impl Generation {
    fn get(&self, hash: u64, key: &[u8]) -> Option<BigUint> {
        let [start, middle, end] = self.places.get(&hash)?.map(|place| place as usize);
        (self.bytes[start..middle] == *key)
            .then(|| BigUint::from_bytes_le(&self.bytes[middle..end]))
    }
}

impl Cache {
    pub(super) fn new(capacity: usize) -> Self {
        Self { young: Generation::default(), old: Generation::default(), capacity }
    }

    pub(super) fn get(&mut self, key: &[u8]) -> Option<BigUint> {
        let hash = FxBuildHasher.hash_one(key);
        self.young.get(hash, key).or_else(|| {
            let count = self.old.get(hash, key)?;
            self.insert(key, &count);
            Some(count)
        })
    }

    pub(super) fn insert(&mut self, key: &[u8], count: &BigUint) {
        if self.young.bytes.len() + SLOT_BYTES * self.young.places.len() > self.capacity / 2 {
            self.old = std::mem::take(&mut self.young);
        }
        let Generation { places, bytes } = &mut self.young;
        let start = bytes.len();
        bytes.extend(key);
        bytes.extend(count.to_bytes_le());
        let place = [start, start + key.len(), bytes.len()].map(|place| place as u32);
        places.insert(FxBuildHasher.hash_one(key), place);
    }
}
