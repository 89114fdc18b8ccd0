//! Search annotations.

use super::term::Term;
use crate::problem::model::{Annotations, Phase, Pick, Restart, ValueChoice, VariableChoice};

fn variable_choice(name: &str) -> Option<VariableChoice> {
    Some(match name {
        "input_order" => VariableChoice::InputOrder,
        "first_fail" => VariableChoice::FirstFail,
        "anti_first_fail" => VariableChoice::AntiFirstFail,
        "smallest" => VariableChoice::Smallest,
        "largest" => VariableChoice::Largest,
        "occurrence" => VariableChoice::Occurrence,
        "most_constrained" => VariableChoice::MostConstrained,
        "max_regret" => VariableChoice::MaxRegret,
        "dom_w_deg" => VariableChoice::DomWDeg,
        "random" | "random_order" => VariableChoice::Random,
        _ => return None,
    })
}

fn value_choice(name: &str) -> Option<ValueChoice> {
    let pick = |name| {
        let place =
            ["min", "max", "middle", "median", "random"].iter().position(|&it| it == name)?;
        Some([Pick::Min, Pick::Max, Pick::Middle, Pick::Median, Pick::Random][place])
    };
    Some(match name {
        "indomain" => ValueChoice::Each,
        "indomain_split" => ValueChoice::Split,
        "indomain_reverse_split" => ValueChoice::ReverseSplit,
        "indomain_split_random" => ValueChoice::RandomSplit,
        "indomain_interval" => ValueChoice::Interval,
        _ => match name.split_once('_')? {
            ("indomain", name) => ValueChoice::In(pick(name)?),
            ("outdomain", name) => ValueChoice::Out(pick(name)?),
            _ => return None,
        },
    })
}

/// The values in an annotation's arguments, with each array counted as often as it is named.
pub(super) fn size(terms: &[Term<'_>]) -> usize {
    let of = |term: &Term<'_>| match term {
        // Only an array that is written in the annotation can hold annotations.
        Term::Array(items) if std::rc::Rc::strong_count(items) > 1 => items.len(),
        Term::Array(terms) | Term::Call(_, terms) => size(terms),
        _ => 1,
    };
    terms.iter().map(of).sum()
}

/// `ignore` is told of each name that has no effect.
pub(super) fn read<'a>(
    name: &'a str,
    arguments: &[Term<'a>],
    annotations: &mut Annotations,
    ignore: &mut dyn FnMut(&'a str),
) {
    match (name, arguments) {
        ("seq_search" | "warm_start_array", [Term::Array(parts)]) => {
            for part in parts.iter() {
                if let Term::Call(name, arguments) = part {
                    read(name, arguments, annotations, ignore);
                }
            }
        }
        (
            "int_search" | "bool_search",
            [Term::Array(items), Term::Call(which, _), Term::Call(how, _), ..],
        ) => {
            let variable =
                |item: &Term<'_>| if let Term::Variable(var) = item { Some(*var) } else { None };
            let (variable_choice, value_choice) = (variable_choice(which), value_choice(how));
            variable_choice.is_none().then(|| ignore(which));
            value_choice.is_none().then(|| ignore(how));
            annotations.plan.push(Phase {
                variables: items.iter().filter_map(variable).collect(),
                variable_choice: variable_choice.unwrap_or(VariableChoice::DomWDeg),
                value_choice: value_choice.unwrap_or(ValueChoice::In(Pick::Min)),
            });
        }
        ("warm_start", [Term::Array(items), Term::Array(values)]) => {
            for pair in items.iter().zip(values.iter()) {
                match pair {
                    (Term::Variable(var), Term::Integer(value)) => {
                        annotations.warm_start.push((*var, *value))
                    }
                    (Term::Variable(var), Term::Boolean(value)) => {
                        annotations.warm_start.push((*var, (*value).into()))
                    }
                    _ => {}
                }
            }
        }
        ("restart_none", []) => annotations.restart = Restart::Never,
        ("restart_constant", &[Term::Integer(scale @ 1..)]) => {
            annotations.restart = Restart::Constant(scale as u64)
        }
        ("restart_linear", &[Term::Integer(scale @ 1..)]) => {
            annotations.restart = Restart::Linear(scale as u64)
        }
        ("restart_luby", &[Term::Integer(scale @ 1..)]) => {
            annotations.restart = Restart::Luby(scale as u64)
        }
        ("restart_geometric", &[Term::Float(Some(base @ 1.0..)), Term::Integer(scale @ 1..)]) => {
            annotations.restart = Restart::Geometric(base, scale as u64)
        }
        _ => ignore(name),
    }
}
