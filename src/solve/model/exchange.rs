//! Where solvers leave clauses for each other.

use std::collections::VecDeque;
use std::sync::Mutex;

use crate::base::lock;
use crate::solve::tuning;

/// It keeps only the latest items, so one who seldom comes misses some.
pub(super) struct Exchange<T> {
    /// How many it has dropped, and the rest.
    items: Mutex<(usize, VecDeque<T>)>,
}

impl<T: Clone> Exchange<T> {
    pub(super) fn new() -> Self {
        Self { items: Mutex::default() }
    }

    /// Takes a solver's items, and gives it the others' that it has not `seen`.
    pub(super) fn trade(&self, own: Vec<T>, seen: &mut usize) -> Vec<T> {
        let (dropped, items) = &mut *lock(&self.items);
        let news = items.range(seen.saturating_sub(*dropped)..).cloned().collect();
        items.extend(own);
        *dropped += items.drain(..items.len().saturating_sub(tuning::EXCHANGED_CLAUSES)).len();
        *seen = *dropped + items.len();
        news
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_gets_the_latest_of_the_others_once() {
        let (exchange, mut seen) = (Exchange::new(), [0; 2]);
        assert!(exchange.trade(vec![1, 2], &mut seen[0]).is_empty());
        assert_eq!(exchange.trade(vec![3], &mut seen[1]), [1, 2]);
        let many = Vec::from_iter(0..tuning::EXCHANGED_CLAUSES + 5);
        assert_eq!(exchange.trade(many.clone(), &mut seen[0]), [3]);
        assert_eq!(exchange.trade(vec![4], &mut seen[1]), many[5..]);
        assert_eq!(exchange.trade(vec![], &mut seen[0]), [4]);
        assert!(exchange.trade(vec![], &mut seen[1]).is_empty());
    }
}
