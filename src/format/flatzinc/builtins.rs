//! What each integer and Boolean built-in of FlatZinc means.

use super::arguments::{Arguments, Checked};
use super::{globals, power};
use crate::base::quoted;
use crate::problem::model::Kind::{Boolean, Integer};
use crate::problem::model::{Comparison, Element, Expr, Kind, Set, VarId};

pub(super) enum Meaning {
    Holds(Expr),
    /// The variable equals the expression, and the file says that this is what defines it.
    Defines(VarId, Expr),
    /// The same, but the variable only implies the condition.
    Implies(VarId, Expr),
}

/// A constraint before any `_reif` is applied.
enum Form {
    Relation(Expr),
    /// A result, and the expression that it equals.
    Function(Expr, Expr),
}

impl Meaning {
    pub(super) fn rule(self) -> Expr {
        match self {
            Self::Holds(rule) => rule,
            Self::Defines(var, value) => Expr::Var(var).compare(Comparison::Equal, value),
            Self::Implies(var, holds) => Expr::Or([Expr::Var(var).negated(), holds].into()),
        }
    }

    pub(super) fn expr(&mut self) -> &mut Expr {
        let (Self::Holds(expr) | Self::Defines(_, expr) | Self::Implies(_, expr)) = self;
        expr
    }
}

impl Form {
    fn rule(self) -> Expr {
        match self {
            Self::Relation(rule) => rule,
            // An element is no condition, though its value may be Boolean.
            Self::Function(Expr::Const(holds, Boolean), value)
                if !matches!(value, Expr::Element(_)) =>
            {
                if holds == 1 {
                    value
                } else {
                    negation(value)
                }
            }
            Self::Function(result, value) => result.compare(Comparison::Equal, value),
        }
    }
}

fn negation(condition: Expr) -> Expr {
    match condition {
        Expr::Compare(comparison, pair) if pair.iter().all(Expr::is_total) => {
            Expr::Compare(comparison.opposite(), pair)
        }
        other => other.negated(),
    }
}

pub(super) fn meaning(arguments: &mut Arguments<'_>, defined: Option<VarId>) -> Checked<Meaning> {
    let name = arguments.name;
    let form = if let Some(base) = name.strip_suffix("_reif") {
        let holds = form(base, arguments, None, 1)?.rule();
        Form::Function(arguments.one(Boolean)?, holds)
    } else if let Some(base) = name.strip_suffix("_imp") {
        let holds = form(base, arguments, None, 1)?.rule();
        match arguments.one(Boolean)? {
            Expr::Var(var) if Some(var) == defined => {
                return arguments.finish().map(|()| Meaning::Implies(var, holds));
            }
            condition => Form::Relation(Expr::Or([condition.negated(), holds].into())),
        }
    } else {
        form(name, arguments, defined, 0)?
    };
    arguments.finish()?;
    Ok(match form {
        Form::Function(Expr::Var(var), value) if Some(var) == defined => {
            Meaning::Defines(var, value)
        }
        other => Meaning::Holds(other.rule()),
    })
}

fn comparison(suffix: &str) -> Option<Comparison> {
    use Comparison::*;
    let place = ["eq", "ne", "lt", "le", "gt", "ge"].iter().position(|&it| it == suffix)?;
    Some([Equal, NotEqual, Less, LessOrEqual, Greater, GreaterOrEqual][place])
}

pub(super) fn sum(terms: impl IntoIterator<Item = (i64, Expr)>) -> Checked<Expr> {
    Expr::sum(terms).ok_or_else(|| "this sum overflows 64 bits".into())
}

/// The last `spare` arguments belong to the caller.
fn form(
    name: &str,
    arguments: &mut Arguments<'_>,
    defined: Option<VarId>,
    spare: usize,
) -> Checked<Form> {
    let (family, operation) = name.split_once('_').unwrap_or((name, ""));
    let kind = if name.contains("bool") { Boolean } else { Integer };
    if let "int" | "bool" = family {
        if let Some(comparison) = operation.strip_prefix("lin_").and_then(comparison) {
            return linear(arguments, kind, comparison, defined);
        } else if let Some(comparison) = comparison(operation) {
            let [a, b] = arguments.compared(kind)?;
            return Ok(match comparison {
                Comparison::Equal if Some(&a) == defined.map(Expr::Var).as_ref() => {
                    Form::Function(a, b)
                }
                Comparison::Equal => Form::Function(b, a),
                _ => Form::Relation(a.compare(comparison, b)),
            });
        }
    }
    let differ = |[a, b]: [Expr; 2]| a.compare(Comparison::NotEqual, b);
    let value = match name {
        "int_plus" => sum(arguments.pair(kind)?.map(|term| (1, term)))?,
        "int_minus" => sum([1, -1].into_iter().zip(arguments.pair(kind)?))?,
        "int_negate" => sum([(-1, arguments.one(kind)?)])?,
        "int_times" => match arguments.pair(kind)? {
            [Expr::Const(factor, _), other] | [other, Expr::Const(factor, _)] => {
                sum([(factor, other)])?
            }
            pair => Expr::Times(pair.into()),
        },
        "int_div" => Expr::Div(arguments.pair(kind)?.into()),
        "int_mod" => Expr::Mod(arguments.pair(kind)?.into()),
        "int_abs" => Expr::Abs(arguments.one(kind)?.into()),
        "int_min" => Expr::Min(arguments.pair(kind)?.into()),
        "int_max" => Expr::Max(arguments.pair(kind)?.into()),
        "int_pow" | "int_pow_fixed" => return power::rule(arguments).map(Form::Relation),
        "bool2int" => {
            let value = sum([(1, arguments.one(Boolean)?)])?;
            return Ok(Form::Function(arguments.one(Integer)?, value));
        }
        "bool_not" => arguments.one(kind)?.negated(),
        "bool_and" => Expr::And(arguments.pair(kind)?.into()),
        "bool_or" => Expr::Or(arguments.pair(kind)?.into()),
        "bool_xor" => differ(arguments.pair(kind)?),
        "array_bool_and" => Expr::And(arguments.list(kind)?.into()),
        "array_bool_or" => Expr::Or(arguments.list(kind)?.into()),
        "array_bool_xor" => parity(arguments.list(kind)?, differ),
        "bool_clause" => {
            let (positive, negative) = (arguments.list(kind)?, arguments.list(kind)?);
            return Ok(Form::Relation(Expr::Or(
                negative.into_iter().map(Expr::negated).chain(positive).collect(),
            )));
        }
        "set_in" => {
            return Ok(Form::Relation(Expr::within(arguments.one(kind)?, &*arguments.set()?)));
        }
        "array_int_minimum" | "array_int_maximum" => {
            let (result, list) = (arguments.one(kind)?, arguments.list(kind)?);
            return Ok(match name {
                _ if list.is_empty() => Form::Relation(Expr::boolean(false)),
                "array_int_minimum" => Form::Function(result, Expr::Min(list.into())),
                _ => Form::Function(result, Expr::Max(list.into())),
            });
        }
        _ => match name.trim_end_matches("_nonshifted") {
            "array_int_element"
            | "array_bool_element"
            | "array_var_int_element"
            | "array_var_bool_element" => {
                let (index, items) = (arguments.one(Integer)?, arguments.shared(kind)?);
                Expr::Element(Box::new(Element {
                    indices: vec![(index, Set::Range(1, items.len() as i64))],
                    items,
                }))
            }
            _ => {
                let unknown = || {
                    format!(
                        "unknown constraint {}; compile the model with `--solver arcwise`",
                        quoted(arguments.name)
                    )
                };
                let message = unknown();
                return globals::rule(name, arguments, spare)?.map(Form::Relation).ok_or(message);
            }
        },
    };
    // A connective without its result must hold.
    if kind == Boolean
        && arguments.left() == spare
        && !matches!(value, Expr::Element(_))
        && name != "bool_not"
    {
        return Ok(Form::Relation(value));
    }
    Ok(Form::Function(arguments.one(kind)?, value))
}

/// Whether an odd number are true, as a balanced tree.
fn parity(mut list: Vec<Expr>, differ: fn([Expr; 2]) -> Expr) -> Expr {
    if list.len() < 2 {
        return list.pop().unwrap_or(Expr::boolean(false));
    }
    let half = list.split_off(list.len() / 2);
    differ([parity(list, differ), parity(half, differ)])
}

fn linear(
    arguments: &mut Arguments<'_>,
    kind: Kind,
    comparison: Comparison,
    defined: Option<VarId>,
) -> Checked<Form> {
    let (factors, list, bound) =
        (arguments.constants(Integer)?, arguments.list(kind)?, arguments.one(Integer)?);
    arguments.same_length(&[factors.len(), list.len()])?;
    let mut terms: Vec<(i64, Expr)> = factors.iter().copied().zip(list).collect();
    let is_defined = |(factor, term): &(i64, Expr)| {
        matches!(factor, 1 | -1) && Some(term) == defined.map(Expr::Var).as_ref()
    };
    match (comparison, terms.iter().position(is_defined).filter(|_| kind == Integer)) {
        (Comparison::Equal, Some(place)) => {
            let (sign, result) = terms.remove(place);
            Ok(Form::Function(result, sum([(-sign, sum(terms)?), (sign, bound)])?))
        }
        (Comparison::Equal, None) if matches!(bound, Expr::Var(_)) => {
            Ok(Form::Function(bound, sum(terms)?))
        }
        _ => Ok(Form::Relation(sum(terms)?.compare(comparison, bound))),
    }
}
