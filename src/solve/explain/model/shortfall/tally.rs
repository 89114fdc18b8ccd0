//! Reads rules as tallies: sums of amounts that are not negative, with a least or a greatest total.
//!
//! An item is a variable, or a condition on several. It is in one of its cells: one for each value, or for a
//! wide variable, which can only be scaled, one for each end. A tally gives amounts to some cells.

use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::problem::model::{Comparison, Expr, Global, Kind, Problem, Sort, Unit, VarId};

/// A variable with more values than this is wide.
const MOST_VALUES: u64 = 256;
/// Larger numbers are left alone, so that weighted sums stay far within 128 bits.
const LARGEST: i128 = 1 << 44;
/// The most cells that are looked at.
const ALLOWANCE: usize = 20_000_000;

#[derive(Clone, Copy)]
pub(super) struct Cell {
    pub(super) item: usize,
    value: i64,
}

pub(super) struct Tally {
    pub(super) rule: usize,
    /// By cell, in rising order, without those that have 0.
    pub(super) amounts: Vec<(usize, i128)>,
    /// The least and the greatest total.
    pub(super) limits: [Option<i128>; 2],
    pub(super) is_sum: bool,
    /// What the amounts count, if that is known.
    pub(super) unit: Option<Unit>,
}

pub(super) struct Ledger<'a> {
    pub(super) problem: &'a Problem,
    pub(super) cells: Vec<Cell>,
    pub(super) items: Vec<Range<usize>>,
    pub(super) tallies: Vec<Tally>,
    /// Each rule on one variable, with each cell that it forbids.
    pub(super) bans: Vec<(usize, usize)>,
    variables: FxHashMap<VarId, usize>,
    conditions: FxHashMap<String, usize>,
    values: Vec<i64>,
    work: usize,
}

type Terms<'e> = Vec<(i128, &'e Expr)>;

/// Adds the terms of a multiple of an expression, and gives its constant.
fn gather<'e>(factor: i128, expr: &'e Expr, terms: &mut Terms<'e>) -> Option<i128> {
    (factor.abs() <= LARGEST).then_some(())?;
    match expr {
        Expr::Const(value, _) => Some(factor * i128::from(*value)),
        Expr::Sum(parts, constant) => {
            parts.iter().try_fold(factor * i128::from(*constant), |sum, (own, part)| {
                sum.checked_add(gather(factor * i128::from(*own), part, terms)?)
            })
        }
        _ => {
            terms.extend((factor != 0).then_some((factor, expr)));
            Some(0)
        }
    }
}

impl<'a> Ledger<'a> {
    /// Whatever in these rules is no tally is left out, which can only weaken an argument.
    pub(super) fn of(problem: &'a Problem, rules: &[usize]) -> Self {
        let mut ledger = Self {
            problem,
            cells: Vec::new(),
            items: Vec::new(),
            tallies: Vec::new(),
            bans: Vec::new(),
            variables: FxHashMap::default(),
            conditions: FxHashMap::default(),
            values: vec![0; problem.variables()],
            work: 0,
        };
        rules.iter().for_each(|&rule| _ = ledger.read(rule, &problem.rules()[rule].expr));
        ledger
    }

    fn is_wide(&self, var: VarId) -> bool {
        self.problem.domain(var).len() > MOST_VALUES
    }

    fn read(&mut self, rule: usize, expr: &Expr) -> Option<()> {
        match (expr, &expr.scope()[..]) {
            (_, &[var]) if !self.is_wide(var) => {
                let cells = self.tabulate(expr)?.into_iter().filter(|&(_, holds)| holds == 0);
                self.bans.extend(cells.map(|(cell, _)| (rule, cell)));
            }
            (Expr::And(parts), _) => parts.iter().for_each(|part| _ = self.read(rule, part)),
            (Expr::Or(parts), _) => {
                self.add(rule, parts.iter().map(|part| (1, part)).collect(), [Some(1), None])?;
            }
            (Expr::Compare(comparison, pair), _) => {
                let mut terms = Vec::new();
                let rest = gather(-1, &pair[1], &mut terms)?;
                let bound = -gather(1, &pair[0], &mut terms)?.checked_add(rest)?;
                let limits = match comparison {
                    Comparison::Equal => [Some(bound); 2],
                    Comparison::NotEqual => return None,
                    Comparison::Less => [None, Some(bound - 1)],
                    Comparison::LessOrEqual => [None, Some(bound)],
                    Comparison::Greater => [Some(bound + 1), None],
                    Comparison::GreaterOrEqual => [Some(bound), None],
                };
                self.add(rule, terms, limits)?;
            }
            (Expr::In(member), _) => {
                let (mut terms, (low, high)) = (Vec::new(), member.1.bounds()?);
                let constant = gather(1, &member.0, &mut terms)?;
                self.add(rule, terms, [low, high].map(|end| Some(i128::from(end) - constant)))?;
            }
            _ => {
                let Global::Cardinality { items, values, counts } = expr.global()? else {
                    return None;
                };
                for (&value, count) in values.iter().zip(counts) {
                    let has = |item: &Expr| {
                        (1, item.clone().compare(Comparison::Equal, Expr::integer(value)))
                    };
                    let total = Expr::sum(items.iter().map(has))?;
                    self.read(rule, &total.compare(Comparison::Equal, count.clone()))?;
                }
            }
        }
        Some(())
    }

    fn add(
        &mut self,
        rule: usize,
        mut terms: Terms<'_>,
        mut limits: [Option<i128>; 2],
    ) -> Option<()> {
        // The side with more terms is the tally. The other, such as overtime, is taken at its most lenient.
        let positive = terms.iter().filter(|term| term.0 > 0).count();
        if 2 * positive == terms.len() {
            return None;
        } else if 2 * positive < terms.len() {
            terms.iter_mut().for_each(|term| term.0 = -term.0);
            limits = [limits[1], limits[0]].map(|limit| Some(-limit?));
        }
        let mut amounts = Vec::new();
        for (factor, term) in terms {
            let table = self.tabulate(term)?;
            let scaled =
                table.iter().map(|&(cell, value)| (cell, factor.abs() * i128::from(value)));
            if factor > 0 {
                amounts.extend(scaled.filter(|amount| amount.1 != 0));
            } else {
                let values = scaled.map(|amount| amount.1);
                let ends = [values.clone().min()?, values.max()?];
                limits = [0, 1].map(|end| limits[end]?.checked_add(ends[end]));
            }
        }
        amounts.iter().all(|amount| (1..=LARGEST).contains(&amount.1)).then_some(())?;
        amounts.sort_unstable();
        amounts.dedup_by(|next, kept| {
            kept.1 += if next.0 == kept.0 { next.1 } else { 0 };
            next.0 == kept.0
        });
        let is_sum = self.cells[amounts.first()?.0].item != self.cells[amounts.last()?.0].item;
        let limits = limits.map(|limit| limit.filter(|limit| (0..=LARGEST).contains(limit)));
        let (unit, limits) = self.plainest(rule, &mut amounts, limits);
        match self.tallies.last_mut() {
            // As in `2 <= count(..) <= 5`.
            Some(last) if last.rule == rule && last.amounts == amounts => {
                last.limits = [0, 1].map(|end| last.limits[end].or(limits[end]));
            }
            _ => self.tallies.push(Tally { rule, amounts, limits, is_sum, unit }),
        }
        Some(())
    }

    /// The unit of a rule's amounts. A count that is held to a decimal, such as 20 × 0.75, goes back to whole things.
    fn plainest(
        &self,
        rule: usize,
        amounts: &mut [(usize, i128)],
        [least, most]: [Option<i128>; 2],
    ) -> (Option<Unit>, [Option<i128>; 2]) {
        let (rule, units) = (&self.problem.rules()[rule], &self.problem.presentation.units);
        let unit = units.get(&(rule.line, rule.text.clone())).map_or(Some(Unit::ONE), |unit| *unit);
        let is_plain = |unit: &Unit| unit.sort == Sort::Number && unit.currency == 0;
        let one = unit.filter(is_plain).and_then(|unit| Unit::ONE.convert(1, unit)).map(i128::from);
        let Some(one) = one.filter(|one| amounts.iter().all(|amount| amount.1 % one == 0)) else {
            return (unit.filter(|unit| !unit.sort.is_instant()).map(Unit::amount), [least, most]);
        };
        amounts.iter_mut().for_each(|amount| amount.1 /= one);
        (Some(Unit::ONE), [least.map(|it| (it + one - 1) / one), most.map(|it| it / one)])
    }

    /// A term's value in each cell of its item.
    fn tabulate(&mut self, term: &Expr) -> Option<Vec<(usize, i64)>> {
        (self.work < ALLOWANCE).then_some(())?;
        let (next, mut fresh) = (self.items.len(), vec![0, 1]);
        let var = match term.scope()[..] {
            [var] if !self.is_wide(var) || matches!(term, Expr::Var(_)) => Some(var),
            _ => None,
        };
        let item = match var {
            Some(var) => {
                let domain = self.problem.domain(var);
                fresh = match self.is_wide(var) {
                    true => <[i64; 2]>::from(domain.bounds()?).into(),
                    false => domain.iter().collect(),
                };
                *self.variables.entry(var).or_insert(next)
            }
            None if self.problem.kind(term) == Kind::Boolean && term.is_total() => {
                *self.conditions.entry(format!("{term:?}")).or_insert(next)
            }
            None => return None,
        };
        if item == next {
            self.items.push(self.cells.len()..self.cells.len() + fresh.len());
            self.cells.extend(fresh.into_iter().map(|value| Cell { item, value }));
        }
        self.work += self.items[item].len();
        let value = |cell: usize| {
            let Some(var) = var else { return Some((cell, self.cells[cell].value)) };
            self.values[var] = self.cells[cell].value;
            Some((cell, term.evaluate(&self.values)?))
        };
        self.items[item].clone().map(value).collect()
    }
}
