//! Why values have no support on an arc.

use super::words::{Words, list};
use crate::cp::ArcId;
use crate::problem::model::{Comparison, Expr, Global, Kind, Ranges, VarId};

/// The words that follow "since". Only the arc's own variable may have changed in `domains`.
pub(super) fn why(words: &Words, arc: ArcId, removed: &Ranges, domains: &[Ranges]) -> String {
    let (problem, var) = (&words.problem, arc.var);
    let expr = &problem.rules()[arc.rule].expr;
    let others: Vec<VarId> = expr.scope().into_iter().filter(|&other| other != var).collect();
    let names = list(others.iter().map(|&other| problem.name(other)));
    let (it, it_is) = if removed.len() == 1 { ("it", "it is") } else { ("them", "they are") };
    // A sum would give its constants in steps of a unit.
    let is_readable =
        |(_, other): &(_, &Expr)| !matches!(other, Expr::Sum(..)) || !problem.counts_steps(expr);
    if let Some((comparison, other)) = compared(expr, var).filter(is_readable) {
        let shown = match (other, problem.declaration(var).kind) {
            (Expr::Const(steps, _), Kind::Measure(unit)) => unit.of(*steps).to_string(),
            _ => problem.show(other),
        };
        return match (comparison, other) {
            (Comparison::NotEqual, Expr::Const(..)) => "the rule forbids that value".into(),
            (Comparison::Equal, Expr::Const(..)) => format!("only {shown} is allowed"),
            (Comparison::Less, Expr::Const(..)) => format!("{it_is} not less than {shown}"),
            (Comparison::LessOrEqual, Expr::Const(..)) => format!("{it_is} greater than {shown}"),
            (Comparison::Greater, Expr::Const(..)) => format!("{it_is} not greater than {shown}"),
            (Comparison::GreaterOrEqual, Expr::Const(..)) => format!("{it_is} less than {shown}"),
            (Comparison::NotEqual, _) => format!("that is the only value left for {shown}"),
            (Comparison::Equal, _) => format!("no value of {shown} is equal"),
            (Comparison::Less, _) => format!("no value of {shown} is greater"),
            (Comparison::LessOrEqual, _) => format!("no value of {shown} is greater or equal"),
            (Comparison::Greater, _) => format!("no value of {shown} is less"),
            (Comparison::GreaterOrEqual, _) => format!("no value of {shown} is less or equal"),
        };
    }
    let global = if let Expr::Global(global) = expr { Some(&**global) } else { None };
    match (global, others.len()) {
        (Some(Global::Table { .. }), 0) => format!("no row of the table allows {it}"),
        (Some(Global::Table { .. }), _) => {
            format!("no row of the table allows {it} with what is left for {names}")
        }
        (_, 0) => format!("the rule is false for {it}"),
        (Some(Global::AllDifferent(items)), count)
            if items.len() == count + 1
                && items.iter().all(|item| matches!(item, Expr::Var(_))) =>
        {
            taken(words, &others, removed, domains).unwrap_or_else(|| {
                format!("too few values would be left for {names} all to differ")
            })
        }
        (_, 1) => format!("no value of {names} satisfies the rule with {it}"),
        _ => format!("no values of {names} satisfy the rule with {it}"),
    }
}

/// Names the variables that hold the removed values, if every one of those is held.
fn taken(words: &Words, others: &[VarId], removed: &Ranges, domains: &[Ranges]) -> Option<String> {
    let held = |&other: &VarId| {
        let (low, high) = domains[other].bounds()?;
        (low == high && removed.contains(low)).then_some((other, low))
    };
    let holders: Vec<_> = others.iter().filter_map(held).collect();
    let bindings = list(holders.iter().map(|&(other, value)| words.binding(other, value)));
    let values: Ranges = holders.iter().map(|&(_, value)| value).collect();
    (values == *removed).then(|| format!("{bindings} already"))
}

/// The rule as `var COMPARISON other`, where the other side is short, always defined, and free of `var`.
fn compared(expr: &Expr, var: VarId) -> Option<(Comparison, &Expr)> {
    use Comparison::{Equal, Greater, GreaterOrEqual, Less, LessOrEqual, NotEqual};
    let is_other = |expr: &Expr| matches!(expr, Expr::Var(other) if *other != var);
    let is_plain = |side: &Expr| match side {
        Expr::Const(..) => true,
        Expr::Sum(terms, _) => terms.len() <= 4 && terms.iter().all(|(_, term)| is_other(term)),
        _ => is_other(side),
    };
    match expr {
        Expr::Not(inner) => {
            compared(inner, var).map(|(comparison, other)| (comparison.opposite(), other))
        }
        Expr::Compare(comparison, sides) => match &**sides {
            [Expr::Var(own), other] if *own == var && is_plain(other) => Some((*comparison, other)),
            [other, Expr::Var(own)] if *own == var && is_plain(other) => {
                let mirrored = match comparison {
                    Less => Greater,
                    LessOrEqual => GreaterOrEqual,
                    Greater => Less,
                    GreaterOrEqual => LessOrEqual,
                    Equal | NotEqual => *comparison,
                };
                Some((mirrored, other))
            }
            _ => None,
        },
        _ => None,
    }
}
