//! The problems that were used last, kept parsed.

use std::collections::VecDeque;
use std::hash::{BuildHasher, RandomState};
use std::sync::{Arc, Mutex};

use super::draft::{Draft, too_long};
use super::given::Held;
use super::opened::Opened;
use crate::base::{Budget, Error, Result, limits, lock, quoted};

pub(super) struct Cache {
    /// Keyed afresh in each process, so that an id cannot be guessed.
    hasher: RandomState,
    /// The latest first.
    recent: Mutex<VecDeque<Arc<Opened>>>,
    most_bytes: usize,
    /// It is never dropped, since no page can send it again.
    pub(super) held: Option<Held>,
}

impl Cache {
    pub(super) fn new(held: Option<Held>, most_bytes: usize) -> Self {
        Self { hasher: RandomState::new(), recent: Mutex::default(), most_bytes, held }
    }

    pub(super) fn find(&self, id: &str) -> Option<Arc<Opened>> {
        if let Some(held) = self.held.as_ref().filter(|held| held.opened.id == id) {
            return Some(held.opened.clone());
        }
        let mut recent = lock(&self.recent);
        let place = recent.iter().position(|opened| opened.id == id)?;
        let opened = recent.remove(place)?;
        recent.push_front(opened.clone());
        Some(opened)
    }

    pub(super) fn open(&self, draft: &Draft) -> Result<Arc<Opened>> {
        self.open_within(draft, &Budget::unlimited())
    }

    pub(super) fn open_within(&self, draft: &Draft, budget: &Budget) -> Result<Arc<Opened>> {
        let Some(text) = &draft.text else {
            let held = self.held.as_ref().filter(|held| held.name == draft.name);
            return held.map(|held| held.opened.clone()).ok_or_else(|| {
                let name = quoted(&draft.name);
                Error::input(format!("this server does not have {name}: start it with that file"))
            });
        };
        if draft.bytes() > limits::DRAFT_BYTES {
            return Err(too_long(&draft.name));
        }
        let id = format!("{:016x}", self.hasher.hash_one((&draft.name, text, &draft.data)));
        if let Some(opened) = self.find(&id) {
            return Ok(opened);
        }
        let opened = Arc::new(Opened::new(id, draft.parse_within(budget)?, text)?);
        let mut recent = lock(&self.recent);
        recent.retain(|other| other.id != opened.id);
        recent.push_front(opened.clone());
        let mut bytes = 0;
        let fits = |opened: &&Arc<Opened>| {
            bytes += opened.bytes;
            bytes <= self.most_bytes
        };
        let kept = recent.iter().take(limits::OPEN_PROBLEMS).take_while(fits).count().max(1);
        // Freeing a large problem takes long, so the lock goes first.
        let _dropped = recent.split_off(kept);
        drop(recent);
        Ok(opened)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn problems_are_kept_while_they_fit_and_the_newest_always() {
        let models = ["var a in bool", "var b in bool", "var c in bool"];
        let kept = |most_bytes| {
            let cache = Cache::new(None, most_bytes);
            let opened = models.map(|text| cache.open(&Draft::new("m.model", text)).unwrap());
            opened.map(|opened| cache.find(&opened.id).is_some())
        };
        let each = Opened::of(models[0]).bytes;
        assert_eq!(kept(3 * each), [true, true, true]);
        assert_eq!(kept(3 * each - 1), [false, true, true]);
        assert_eq!(kept(0), [false, false, true]);
    }
}
