//! The best mixture of known patterns, and the prices that it puts on the links.
//!
//! The simplex holds the dual problem, in which a pattern is a row, so that a new one keeps the basis.

use super::diagram::Pattern;
use super::sums::Sum;
use crate::base::{Random, Ticks};
use crate::cp::{Simplex, Status};

pub(super) struct Master {
    simplex: Simplex,
    /// For each link, its least price, and the columns that add to that.
    links: Vec<(f64, std::ops::Range<usize>)>,
    /// The column of the first block's worth.
    first: usize,
    /// The cost for 1 in the simplex, and more than any pattern can be worth there.
    unit: f64,
    span: f64,
    /// For each row, its block, its pattern, and for how many solves it has not been in the mixture.
    pub(super) rows: Vec<(usize, Pattern, u32)>,
}

impl Master {
    /// `totals` is what the links have from the blocks that take no part.
    pub(super) fn new(
        links: &[Sum],
        totals: &[i32],
        is_free: &[bool],
        span: f64,
        random: &mut Random,
    ) -> Self {
        let corners: Vec<_> = links.iter().map(Sum::corners).collect();
        let unit = corners.iter().flatten().map(|corner| corner.1.abs()).fold(1.0, f64::max);
        let (mut costs, mut ranges, mut places) = (Vec::new(), Vec::new(), Vec::new());
        for (corners, &total) in corners.iter().zip(totals) {
            places.push((corners[0].1, costs.len()..costs.len() + corners.len() - 1));
            // Ties would make the simplex stall.
            costs.extend(corners[1..].iter().map(|corner| {
                corner.0 as f64 - f64::from(total) + 1e-4 * (random.fraction() - 0.5)
            }));
            ranges.extend(corners.windows(2).map(|pair| (pair[1].1 - pair[0].1) / unit));
        }
        let (first, span) = (costs.len(), span / unit);
        costs.extend(is_free.iter().map(|&is_free| -f64::from(is_free)));
        ranges.extend(is_free.iter().map(|_| 8.0 * span));
        Self {
            simplex: Simplex::new(costs, ranges.into_iter()),
            links: places,
            first,
            unit,
            span,
            rows: Vec::new(),
        }
    }

    /// One that is forced is so cheap that its block takes no other.
    pub(super) fn add(&mut self, block: usize, pattern: Pattern, is_forced: bool) {
        let (mut entries, mut cost) = (Vec::new(), pattern.cost);
        for &(link, amount) in &pattern.amounts {
            let (least, columns) = &self.links[link as usize];
            cost += least * f64::from(amount);
            entries.extend(columns.clone().map(|column| (column as u32, -f64::from(amount))));
        }
        entries.push(((self.first + block) as u32, 1.0));
        let bound = cost / self.unit + self.span * if is_forced { 2.0 } else { 5.0 };
        self.simplex.add_row(entries, -8.0 * self.span, bound);
        self.rows.push((block, pattern, 0));
    }

    /// Works for a short while, and says whether it is done.
    pub(super) fn solve(&mut self, ticks: &mut Ticks) -> bool {
        let start = self.simplex.ticks;
        let status = self.simplex.solve(start + 3_000_000, f64::MAX);
        *ticks += self.simplex.ticks - start;
        status != Status::Paused
    }

    /// Drops the patterns that have long been out of the mixture, and those of blocks that are no longer open.
    pub(super) fn tidy(&mut self, is_open: &[bool]) {
        for (place, row) in self.rows.iter_mut().enumerate() {
            row.2 = if self.simplex.is_binding(place) { 0 } else { row.2 + 1 };
        }
        let is_kept = |row: &(usize, Pattern, u32)| row.2 == 0 || row.2 < 12 && is_open[row.0];
        self.simplex.retain_rows(&self.rows.iter().map(is_kept).collect::<Vec<_>>());
        self.rows.retain(is_kept);
    }

    pub(super) fn prices(&self) -> Vec<f64> {
        let rise = |columns: std::ops::Range<usize>| {
            columns.map(|column| self.simplex.value(column)).sum::<f64>()
        };
        self.links
            .iter()
            .map(|(least, columns)| least + self.unit * rise(columns.clone()))
            .collect()
    }

    /// A pattern whose priced cost is less than this would improve the mixture.
    pub(super) fn worth(&self, block: usize) -> f64 {
        self.unit * (self.simplex.value(self.first + block) - 5.0 * self.span)
    }

    /// The part that each row has in the mixture.
    pub(super) fn parts(&self) -> impl Iterator<Item = f64> + '_ {
        self.simplex.duals().map(f64::abs)
    }
}
