//! Turns a rule into constraints of the types that CSPIF has.

use rustc_hash::FxHashSet;

use super::types::{Type, Typed};
use super::{all_rows, table_size, table_text};
use crate::base::limits;
use crate::problem::model::{Comparison, Expr, Global, Kind, Problem, VarId};

/// A conjunction stays one constraint, which prunes more, while its table is no longer than this.
const WHOLE_ROWS: u64 = 4096;
/// The operators that filling all the tables may evaluate.
const WORK: u64 = 2_000_000_000;
/// The room that a constraint takes besides its table, in entries.
const OVERHEAD: u64 = 25;

pub(super) enum Body {
    /// A type, and whether it is complemented.
    Typed(Type, bool),
    Custom(Vec<bool>),
}

pub(super) struct Part {
    pub(super) scope: Vec<VarId>,
    pub(super) body: Body,
}

pub(super) struct Splitter<'a> {
    problem: &'a Problem,
    values: Vec<i64>,
    entries: u64,
    work: u64,
}

fn size(expr: &Expr) -> u64 {
    if let Expr::Element(element) = expr {
        let indices: u64 = element.indices.iter().map(|(index, _)| size(index)).sum();
        return indices + element.items.iter().map(size).max().unwrap_or(0);
    }
    let mut total = if let Some(Global::Table { rows, .. }) = expr.global() {
        1 + rows.len() as u64
    } else {
        1
    };
    expr.for_operands(&mut |operand| total += size(operand));
    total
}

/// Conditions that all hold exactly when a number is defined.
pub(super) fn definedness(expr: &Expr) -> Vec<Expr> {
    let whole = || vec![expr.clone().compare(Comparison::Equal, expr.clone())];
    let is_partial = |items: &[Expr]| items.iter().any(|item| !definedness(item).is_empty());
    let mut conditions = Vec::new();
    match expr {
        Expr::Div(pair) | Expr::Mod(pair) => {
            conditions = definedness(&pair[0]);
            conditions.push(pair[1].clone().compare(Comparison::NotEqual, Expr::integer(0)));
        }
        Expr::If(parts) if is_partial(&parts[1..]) => return whole(),
        Expr::Element(element) if is_partial(&element.items) => return whole(),
        Expr::Element(element) => {
            conditions.extend(element.indices.iter().map(|index| Expr::In(Box::new(index.clone()))))
        }
        Expr::Sum(..) | Expr::Times(_) | Expr::Abs(_) | Expr::Min(_) | Expr::Max(_) => {
            expr.for_operands(&mut |operand| conditions.extend(definedness(operand)));
        }
        _ => {}
    }
    conditions
}

impl<'a> Splitter<'a> {
    pub(super) fn new(problem: &'a Problem) -> Self {
        Self { problem, values: vec![0; problem.variables()], entries: 0, work: 0 }
    }

    fn reserve(&mut self, entries: u64) -> Result<(), String> {
        self.entries = self.entries.saturating_add(entries);
        if self.entries > limits::CSPIF_ENTRIES {
            return Err(limits::too_many("entries in tables", limits::CSPIF_ENTRIES));
        }
        Ok(())
    }

    pub(super) fn split(
        &mut self,
        expr: &Expr,
        text: &str,
        parts: &mut Vec<Part>,
    ) -> Result<(), String> {
        let scope = expr.scope();
        if let Some(body) = self.by_shape(expr, &scope) {
            parts.push(Part { scope, body });
            return self.reserve(OVERHEAD);
        }
        let is_long = table_size(self.problem, &scope) > WHOLE_ROWS;
        let mut pair = |a: &Expr, comparison, b: &Expr| {
            self.split(&a.clone().compare(comparison, b.clone()), text, parts)
        };
        match expr {
            Expr::And(list) if is_long => {
                return list.iter().try_for_each(|item| self.split(item, text, parts));
            }
            Expr::Global(global) => match &**global {
                Global::AllDifferent(list) if list.len() > 1 => {
                    let mut pairs =
                        (0..list.len()).flat_map(|i| (i + 1..list.len()).map(move |j| (i, j)));
                    return pairs
                        .try_for_each(|(i, j)| pair(&list[i], Comparison::NotEqual, &list[j]));
                }
                Global::Increasing(list) if list.len() > 1 => {
                    return list
                        .windows(2)
                        .try_for_each(|two| pair(&two[0], Comparison::LessOrEqual, &two[1]));
                }
                _ => {}
            },
            _ => {}
        }
        let cells = self.cells(expr, &scope)?;
        let body = self.by_table(&cells, &scope, text).unwrap_or(Body::Custom(cells));
        parts.push(Part { scope, body });
        Ok(())
    }

    /// The type that is read as this very expression.
    fn by_shape(&self, expr: &Expr, scope: &[VarId]) -> Option<Body> {
        let inner = if let Expr::Not(inner) = expr { inner } else { expr };
        let queens = match inner {
            Expr::And(list) if list.len() == scope.len() * scope.len().saturating_sub(1) => {
                match list.get(1) {
                    Some(Expr::Compare(_, pair)) => match pair[1] {
                        Expr::Const(distance @ 1..=0xFFFF_FFFF, _) => Some(Type::Queens(distance)),
                        _ => None,
                    },
                    _ => None,
                }
            }
            _ => None,
        };
        let kinds = Type::PLAIN.into_iter().chain(queens).filter(|_| !scope.is_empty());
        let mut choices = [false, true]
            .into_iter()
            .flat_map(|complement| kinds.clone().map(move |kind| (kind, complement)));
        choices.find_map(|(kind, complement)| {
            let typed = Typed { problem: self.problem, kind, complement, scope };
            (typed.expression()? == *expr).then_some(Body::Typed(kind, complement))
        })
    }

    /// The type that has this table, among those that are read as tables of strings. Several may, so the
    /// rule's text decides if it is that of one.
    fn by_table(&self, cells: &[bool], scope: &[VarId], text: &str) -> Option<Body> {
        let is_text = |&var: &VarId| self.problem.declaration(var).kind == Kind::Symbol;
        if scope.len() < 2
            || !scope.iter().all(is_text)
            || cells.is_empty()
            || text == table_text(self.problem, scope)
        {
            return None;
        }
        let longest = |var: VarId| {
            let lengths = self
                .problem
                .domain(var)
                .iter()
                .map(|value| self.problem.symbol(value).chars().count());
            lengths.max().unwrap_or(0).min(30) as i64
        };
        let mut kinds = vec![Type::Equals, Type::LessThan, Type::GreaterThan];
        if let [a, b] = *scope {
            kinds.extend(
                (1..=longest(a)).flat_map(|i| (1..=longest(b)).map(move |j| Type::Crossword(i, j))),
            );
        }
        kinds.sort_by_cached_key(|&kind| {
            !text.contains(&Typed { problem: self.problem, kind, complement: false, scope }.text())
        });
        kinds.into_iter().find_map(|kind| {
            let typed = Typed { problem: self.problem, kind, complement: false, scope };
            let test = typed.test().ok()?;
            let complement = test(&vec![0; scope.len()]) != cells[0];
            let mut cells = cells.iter();
            all_rows(self.problem, scope, |places| {
                cells.next() == Some(&(test(places) != complement))
            })
            .then_some(Body::Typed(kind, complement))
        })
    }

    fn cells(&mut self, expr: &Expr, scope: &[VarId]) -> Result<Vec<bool>, String> {
        let (problem, rows) = (self.problem, table_size(self.problem, scope));
        self.reserve(rows.saturating_mul(scope.len() as u64).saturating_add(OVERHEAD))?;
        // The evaluator would search a table from its start for each row.
        let listed = match expr.global() {
            Some(Global::Table { scope, rows }) => {
                Some((scope, rows.chunks(scope.len()).collect::<FxHashSet<_>>()))
            }
            _ => None,
        };
        let cost =
            listed.as_ref().map_or_else(|| size(expr), |(items, _)| items.iter().map(size).sum());
        self.work = self.work.saturating_add(rows.saturating_mul(cost));
        if self.work > WORK {
            return Err(limits::too_many("steps to fill the tables", WORK));
        }
        let mut cells = Vec::new();
        all_rows(problem, scope, |places| {
            for (&var, &place) in scope.iter().zip(places) {
                self.values[var] = problem.domain(var).nth(place);
            }
            cells.push(match &listed {
                Some((items, rows)) => {
                    let row: Option<Vec<i64>> =
                        items.iter().map(|item| item.evaluate(&self.values)).collect();
                    row.is_some_and(|row| rows.contains(&row[..]))
                }
                None => expr.holds(&self.values),
            });
            true
        });
        Ok(cells)
    }
}
