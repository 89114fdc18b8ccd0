//! The global constraints that the solver library passes through.

use std::sync::Arc;

use super::arguments::{Arguments, Checked};
use super::builtins::sum;
use crate::problem::model::Kind::{Boolean, Integer};
use crate::problem::model::{Automaton, Comparison, Expr, Global, Ranges, Set};

/// A list with its index set. An array of FlatZinc starts at 1, so any other base follows it.
fn indexed(arguments: &mut Arguments<'_>, has_base: bool) -> Checked<(Vec<Expr>, Set)> {
    let list = arguments.list(Integer)?;
    let base = if has_base { arguments.constant()? } else { 1 };
    let last = base
        .checked_add(list.len() as i64 - 1)
        .filter(|last| last.unsigned_abs() <= crate::base::limits::MAGNITUDE);
    Ok((list, Set::Range(base, last.ok_or("this index set is out of range")?)))
}

/// `None` if there is no such constraint. The last `spare` arguments belong to the caller.
pub(super) fn rule(
    name: &str,
    arguments: &mut Arguments<'_>,
    spare: usize,
) -> Checked<Option<Expr>> {
    let name = name.strip_prefix("fzn_").or(name.strip_prefix("arcwise_")).unwrap_or(name);
    let (name, kind) = name
        .strip_suffix("_bool")
        .map_or((name.trim_end_matches("_int"), Integer), |name| (name, Boolean));
    let global = match name {
        "all_different" => Global::AllDifferent(arguments.list(kind)?),
        "increasing" => Global::Increasing(arguments.list(kind)?),
        "decreasing" => Global::Increasing(arguments.list(kind)?.into_iter().rev().collect()),
        "lex_less" | "lex_lesseq" => {
            let (left, mut right) = (arguments.list(kind)?, arguments.list(kind)?);
            // A list comes before any that continues it.
            if name == "lex_lesseq" && left.len() == right.len() {
                right.push(Expr::Const(0, kind));
            }
            Global::LexLess([left, right])
        }
        "table" => {
            let (scope, rows) = (arguments.list(kind)?, arguments.constants(kind)?);
            if !rows.len().is_multiple_of(scope.len()) {
                return Err(
                    "the table does not divide into rows of a value for each variable".into()
                );
            } else if scope.is_empty() {
                return Ok(Some(Expr::boolean(true)));
            }
            Global::Table { scope, rows }
        }
        "circuit" | "subcircuit" => {
            let (next, nodes) = indexed(arguments, arguments.left() > spare + 1)?;
            Global::Circuit { next, nodes, may_skip: name == "subcircuit" }
        }
        "inverse" => {
            let has_bases = arguments.left() > spare + 2;
            Global::Inverse([indexed(arguments, has_bases)?, indexed(arguments, has_bases)?])
        }
        "disjunctive" => {
            let (starts, durations) = (arguments.list(kind)?, arguments.list(kind)?);
            arguments.same_length(&[starts.len(), durations.len()])?;
            Global::NoOverlap { starts, durations }
        }
        "cumulative" => {
            let (starts, durations, demands) =
                (arguments.list(kind)?, arguments.list(kind)?, arguments.list(kind)?);
            arguments.same_length(&[starts.len(), durations.len(), demands.len()])?;
            Global::Cumulative { starts, durations, demands, capacity: arguments.one(kind)? }
        }
        "regular" => {
            let (word, states, symbols) =
                (arguments.list(kind)?, arguments.constant()?, arguments.constant()?);
            let (moves, start, accepting) =
                (arguments.constants(kind)?, arguments.constant()?, arguments.set()?);
            let is_whole = states.checked_mul(symbols) == Some(moves.len() as i64) && symbols > 0;
            arguments.grow(moves.len() / 8);
            let symbols = if is_whole { symbols as usize } else { 0 };
            Global::Regular {
                word,
                automaton: Arc::new(Automaton::new(symbols, &moves, start, |state| {
                    accepting.contains(state)
                })?),
            }
        }
        "global_cardinality" => {
            let (items, values, counts) =
                (arguments.list(kind)?, arguments.constants(kind)?, arguments.list(kind)?);
            arguments.same_length(&[values.len(), counts.len()])?;
            // MiniZinc also limits the sum of the counts, which matters if a value is listed twice.
            if values.iter().copied().collect::<Ranges>().len() < values.len() as u64 {
                let total = sum(counts.iter().map(|count| (1, count.clone())))?;
                let fits =
                    total.compare(Comparison::LessOrEqual, Expr::integer(items.len() as i64));
                let global = Global::Cardinality { items, values: values.to_vec(), counts };
                return Ok(Some(Expr::And([global.into(), fits].into())));
            }
            Global::Cardinality { items, values: values.to_vec(), counts }
        }
        _ => return Ok(None),
    };
    Ok(Some(global.into()))
}
