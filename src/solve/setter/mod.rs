//! What a setter asks of a sudoku. Each solution passes the model's verifier and the variant's own check.

mod generate;

use std::sync::Arc;

use num_bigint::BigUint;

pub(crate) use self::generate::{Style, generate};
use super::{Count, Options, Status, count, explain, solve};
use crate::base::{Error, Result};
use crate::format::variant::compile;
use crate::problem::Csp;
use crate::problem::model::{Comparison, Expr, Problem, Rule};
use crate::sudoku::variant::{Kind, Variant};

/// Digits by rows.
pub(crate) type Grid = Vec<i64>;

/// Its questions fail as stopped once the budget is spent.
pub(crate) struct Setter<'a> {
    variant: &'a Variant,
    /// A clue's rules have its place, from 1, as their line. The others are on line 0, and so are never blamed.
    problem: Arc<Problem>,
    options: &'a Options,
}

fn has(cell: usize, digit: i64) -> Expr {
    Expr::Var(cell).compare(Comparison::Equal, Expr::integer(digit))
}

fn any(conditions: impl Iterator<Item = Expr>) -> Expr {
    Expr::Or(conditions.chain([Expr::boolean(false), Expr::boolean(false)]).collect())
}

impl<'a> Setter<'a> {
    pub(crate) fn new(variant: &'a Variant, options: &'a Options) -> Result<Self> {
        Ok(Self {
            variant,
            problem: Arc::new(compile(variant, |clue| clue.map_or(0, |place| place + 1))?),
            options,
        })
    }

    fn with(&self, more: impl IntoIterator<Item = Expr>) -> Csp {
        let more = more.into_iter().map(|expr| Rule::new(expr, 0, "what is asked"));
        self.problem.with_rules(self.problem.rules().iter().cloned().chain(more).collect()).into()
    }

    fn find(&self, more: Option<Expr>) -> Result<Option<Grid>> {
        let outcome = solve(&self.with(more), self.options)?;
        let Some((_, grid)) = outcome.solution().and_then(|it| it.values()) else {
            return if outcome.is_complete() { Ok(None) } else { Err(Error::stopped()) };
        };
        self.variant
            .fault(grid)
            .map_or(Ok(Some(grid.to_vec())), |fault| Err(Error::internal(fault)))
    }

    pub(crate) fn solution(&self) -> Result<Option<Grid>> {
        self.find(None)
    }

    pub(crate) fn other_than(&self, grid: &[i64]) -> Result<Option<Grid>> {
        self.find(Some(any(grid
            .iter()
            .enumerate()
            .map(|(cell, &digit)| has(cell, digit).negated()))))
    }

    /// None, the only one, or two of them.
    pub(crate) fn solutions(&self) -> Result<Vec<Grid>> {
        let Some(first) = self.solution()? else { return Ok(Vec::new()) };
        let second = self.other_than(&first)?;
        Ok([first].into_iter().chain(second).collect())
    }

    /// The digits that each cell has in some solution.
    pub(crate) fn candidates(&self) -> Result<Vec<Vec<i64>>> {
        let digits = 1..=self.variant.size as i64;
        let mut seen = vec![Vec::new(); self.problem.variables()];
        let unseen = |seen: &[Vec<i64>]| {
            let all =
                (0..seen.len()).flat_map(|cell| digits.clone().map(move |digit| (cell, digit)));
            any(all
                .filter(|(cell, digit)| !seen[*cell].contains(digit))
                .map(|(cell, digit)| has(cell, digit)))
        };
        while let Some(grid) = self.find(Some(unseen(&seen)))? {
            seen.iter_mut()
                .zip(grid)
                .filter(|(own, digit)| !own.contains(digit))
                .for_each(|(own, digit)| own.push(digit));
        }
        seen.iter_mut().for_each(|own| own.sort_unstable());
        Ok(seen)
    }

    /// Of a puzzle without a solution, the places of clues that cannot hold together, with none to spare.
    pub(crate) fn collision(&self) -> Result<Vec<usize>> {
        let rules = self.problem.rules();
        let whole = |clue: &[Rule]| {
            Rule::new(
                Expr::And(
                    clue.iter().map(|it| it.expr.clone()).chain([Expr::boolean(true)]).collect(),
                ),
                clue[0].line,
                "",
            )
        };
        let (given, clues) = rules.split_at(rules.partition_point(Rule::is_extra));
        let csp = self
            .problem
            .with_rules(
                given
                    .iter()
                    .cloned()
                    .chain(clues.chunk_by(|a, b| a.line == b.line).map(whole))
                    .collect(),
            )
            .into();
        let explanation = explain(&csp, self.options)?;
        let conflict = explanation
            .conflict()
            .filter(|_| explanation.is_complete())
            .ok_or_else(Error::stopped)?;
        Ok(conflict.iter().map(|&rule| csp.line(rule) - 1).collect())
    }

    /// The places of the clues that could each go alone, and leave this as the only solution.
    pub(crate) fn unneeded(&self, solution: &[i64]) -> Result<Vec<usize>> {
        let mut found = Vec::new();
        for place in 0..self.variant.clues.len() {
            let mut fewer = self.variant.clone();
            fewer.clues.remove(place);
            // Without its dot, a pair may come under a negative rule.
            if fewer.fault(solution).is_none()
                && Setter::new(&fewer, self.options)?.other_than(solution)?.is_none()
            {
                found.push(place);
            }
        }
        Ok(found)
    }

    /// Up to the limit. Where no rule tells the digits apart, those that are not given can be renamed in any way.
    pub(crate) fn count(&self, limit: u64) -> Result<Count> {
        let (size, givens) = (self.variant.size, self.variant.givens());
        let are_alike =
            self.variant.clues.iter().all(|it| it.kind == Kind::Given || it.kind.ignores_values());
        let spare =
            Vec::from_iter((1..=size as i64).filter(|digit| are_alike && !givens.contains(digit)));
        let in_order = spare.windows(2).flat_map(|pair| {
            (0..size).map(|cell| {
                any((0..cell)
                    .map(|before| has(before, pair[0]))
                    .chain([has(cell, pair[1]).negated()]))
            })
        });
        let renamings: BigUint = (1..=spare.len()).product();
        let enough = limit.div_ceil(u64::try_from(&renamings).unwrap_or(u64::MAX));
        let count = count(&self.with(in_order), &self.options.clone().limit(enough))?;
        debug_assert!(count.status() != Status::Unknown || self.options.budget.is_spent());
        Ok(Count { number: count.number * renamings, ..count })
    }
}
