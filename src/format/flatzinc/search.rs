//! Search annotations.

use super::term::Term;
use crate::problem::model::{Phase, Pick, ValueChoice, VariableChoice};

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
pub(super) fn add_phases<'a>(
    name: &'a str,
    arguments: &[Term<'a>],
    plan: &mut Vec<Phase>,
    ignore: &mut dyn FnMut(&'a str),
) {
    match (name, arguments) {
        ("seq_search", [Term::Array(parts)]) => {
            for part in parts.iter() {
                if let Term::Call(name, arguments) = part {
                    add_phases(name, arguments, plan, ignore);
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
            plan.push(Phase {
                variables: items.iter().filter_map(variable).collect(),
                variable_choice: variable_choice.unwrap_or(VariableChoice::DomWDeg),
                value_choice: value_choice.unwrap_or(ValueChoice::In(Pick::Min)),
            });
        }
        // The engines that race beside the plan restart by their own rule.
        _ if name.starts_with("restart_") => {}
        _ => ignore(name),
    }
}
