//! Turns a rule into constraints of the types that CSPIF has.

use rustc_hash::FxHashSet;

use super::types::{Type, Typed};
use super::write::escaped;
use super::{all_rows, table_size, table_text, truth_table};
use crate::base::limits;
use crate::problem::model::{Comparison, Declaration, Expr, Global, Kind, Problem, VarId};

/// A conjunction stays one constraint, which prunes more, while its table is no longer than this.
const WHOLE_ROWS: u64 = 4096;
/// The operators that filling all the tables may evaluate.
const WORK: u64 = 2_000_000_000;
/// The room that a constraint takes besides its table, in entries.
const OVERHEAD: u64 = 25;

/// The applet compares in 32-bit floats. They hold the numbers below this, and their differences.
const EXACT: i64 = 1 << 23;
/// The longest table that is written in place of a type that the applet would get wrong.
const EXACT_ROWS: u64 = 10_000;

/// Whether the applet sees these very letters, and cannot take them for the same number as other ones.
fn is_plain_word(word: &str) -> bool {
    // Java reads `1f` as a number.
    let is_number = word.trim_end_matches(['f', 'F', 'd', 'D']).parse::<f32>().is_ok();
    let is_exact = |number: i64| number.unsigned_abs() < EXACT as u64 && number.to_string() == word;
    escaped(word) == word && (!is_number || word.parse().is_ok_and(is_exact))
}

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
    /// Whether an `all_different` has been split into several pairs.
    pub(super) has_pairs: bool,
    /// Whether a type that the applet gets wrong has been kept, since its table would be too large.
    pub(super) is_misread: bool,
    /// For each variable, whether the applet compares its values rightly.
    is_exact: Vec<bool>,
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

impl<'a> Splitter<'a> {
    pub(super) fn new(problem: &'a Problem) -> Self {
        let is_exact = |declared: &Declaration| {
            let is_exact = declared.domain.iter().all(|value| match declared.kind {
                Kind::Symbol => is_plain_word(problem.symbol(value)),
                _ => value.abs() < EXACT,
            });
            declared.variables().map(move |_| is_exact)
        };
        Self {
            problem,
            values: vec![0; problem.variables()],
            entries: 0,
            work: 0,
            has_pairs: false,
            is_misread: false,
            is_exact: problem.declarations().iter().flat_map(is_exact).collect(),
        }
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
        let (rows, is_exact) =
            (table_size(self.problem, &scope), scope.iter().all(|&var| self.is_exact[var]));
        if let Some(body) = self.by_shape(expr, &scope).filter(|_| is_exact || rows > EXACT_ROWS) {
            self.is_misread |= !is_exact;
            parts.push(Part { scope, body });
            return self.reserve(OVERHEAD);
        }
        self.has_pairs |=
            matches!(expr.global(), Some(Global::AllDifferent(list)) if list.len() > 2);
        let mut pair = |a: &Expr, comparison, b: &Expr| {
            self.split(&a.clone().compare(comparison, b.clone()), text, parts)
        };
        match expr {
            Expr::And(list) if rows > WHOLE_ROWS => {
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
        let body =
            self.by_table(&cells, &scope, text).filter(|_| is_exact).unwrap_or(Body::Custom(cells));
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
        Ok(truth_table(problem, scope, &mut self.values, |values| match &listed {
            Some((items, rows)) => {
                let row: Option<Vec<i64>> =
                    items.iter().map(|item| item.evaluate(values)).collect();
                row.is_some_and(|row| rows.contains(&row[..]))
            }
            None => expr.holds(values),
        }))
    }
}
