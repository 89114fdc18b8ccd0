//! Weighs tallies that need against tallies that allow.
//!
//! The needs add up to a sum `N ≥ needed`, and the others to `A ≤ limit`. Item by item, `N − A` is at most some
//! `excess`, so `N ≤ limit + excess`. If that is less than what is needed, there is no solution.

use super::tally::Ledger;

/// The two sides, as the places of a tally's limits.
pub(super) const NEEDS: usize = 0;
pub(super) const ALLOWS: usize = 1;

#[derive(Clone)]
pub(super) struct Balance<'a> {
    ledger: &'a Ledger<'a>,
    /// For each tally.
    pub(super) sides: Vec<usize>,
    pub(super) is_in: Vec<bool>,
    weights: Vec<i128>,
    /// The side in whose units the other has been weighed, if they differ.
    pub(super) unit: Option<usize>,
    /// For each cell: `N − A`, whether each side counts it, and the number of rules that forbid it.
    net: Vec<i128>,
    is_counted: Vec<[bool; 2]>,
    bans: Vec<u32>,
    /// For each item, and in all.
    excesses: Vec<i128>,
    pub(super) excess: i128,
    /// What is needed, and the limit.
    pub(super) totals: [i128; 2],
}

impl<'a> Balance<'a> {
    /// With no tally in it yet. `None` if neither side's units are the finer throughout.
    pub(super) fn new(ledger: &'a Ledger<'a>, sides: Vec<usize>) -> Option<Self> {
        let mut amounts = vec![[0; 2]; ledger.cells.len()];
        for (tally, &side) in ledger.tallies.iter().zip(&sides) {
            for &(cell, amount) in &tally.amounts {
                amounts[cell][side] = amount.max(amounts[cell][side]);
            }
        }
        let is_finer = |side: usize| {
            amounts.iter().any(|pair| 0 < pair[1 - side] && pair[1 - side] < pair[side])
        };
        let unit = match [NEEDS, ALLOWS].map(is_finer) {
            [true, true] => return None,
            finer => finer.iter().position(|&is_finer| is_finer),
        };
        // A need may not be overstated, nor an allowance understated.
        let weights = ledger.tallies.iter().zip(&sides).map(|(tally, &side)| {
            let pairs = tally.amounts.iter().map(|&(cell, own)| (amounts[cell][1 - side], own));
            let pairs = pairs.filter(|pair| pair.0 > 0 && unit == Some(1 - side));
            match side {
                NEEDS => pairs.map(|(other, own)| other / own).min(),
                _ => pairs.map(|(other, own)| (other + own - 1) / own).max(),
            }
            .unwrap_or(1)
        });
        let mut bans = vec![0; ledger.cells.len()];
        ledger.bans.iter().for_each(|&(_, cell)| bans[cell] += 1);
        let has_cell = |item: &std::ops::Range<usize>| bans[item.clone()].contains(&0);
        ledger.items.iter().all(has_cell).then_some(())?;
        Some(Self {
            ledger,
            is_in: vec![false; sides.len()],
            weights: weights.collect(),
            sides,
            unit,
            net: vec![0; bans.len()],
            is_counted: vec![[false; 2]; bans.len()],
            bans,
            excesses: vec![0; ledger.items.len()],
            excess: 0,
            totals: [0; 2],
        })
    }

    pub(super) fn shortfall(&self) -> i128 {
        self.totals[NEEDS] - self.totals[ALLOWS] - self.excess
    }

    fn review(&mut self, item: usize) {
        let cells = self.ledger.items[item].clone().filter(|&cell| self.bans[cell] == 0);
        let excess = cells.map(|cell| self.net[cell]).max().unwrap_or(0);
        self.excess += excess - std::mem::replace(&mut self.excesses[item], excess);
    }

    /// Takes a tally out, or puts it in unless its side would then count something twice.
    pub(super) fn toggle(&mut self, place: usize) -> bool {
        let (ledger, side, joins) = (self.ledger, self.sides[place], !self.is_in[place]);
        let tally = &ledger.tallies[place];
        let Some(limit) = tally.limits[side] else { return false };
        if joins && tally.amounts.iter().any(|&(cell, _)| self.is_counted[cell][side]) {
            return false;
        }
        let weight = if joins { self.weights[place] } else { -self.weights[place] };
        self.is_in[place] = joins;
        self.totals[side] += weight * limit;
        for amounts in
            tally.amounts.chunk_by(|a, b| ledger.cells[a.0].item == ledger.cells[b.0].item)
        {
            for &(cell, amount) in amounts {
                self.is_counted[cell][side] = joins;
                self.net[cell] += amount * if side == NEEDS { weight } else { -weight };
            }
            self.review(ledger.cells[amounts[0].0].item);
        }
        true
    }

    /// Takes tallies in and out, one at a time, for as long as that widens the shortfall.
    pub(super) fn widen(&mut self) {
        const ROUNDS: usize = 10;
        for _ in 0..ROUNDS {
            let start = self.shortfall();
            for place in 0..self.sides.len() {
                let before = self.shortfall();
                if self.toggle(place) && self.shortfall() <= before {
                    self.toggle(place);
                }
            }
            if self.shortfall() == start {
                break;
            }
        }
    }

    /// Lifts these bans if the shortfall does not rest on them, and says whether it did so.
    pub(super) fn spares(&mut self, bans: &[(usize, usize)]) -> bool {
        let before = self.excess;
        for step in [-1, 1] {
            for &(_, cell) in bans {
                self.bans[cell] = self.bans[cell].wrapping_add_signed(step);
                self.review(self.ledger.cells[cell].item);
            }
            if step < 0 && self.excess == before {
                return true;
            }
        }
        false
    }
}
