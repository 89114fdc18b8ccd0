//! Writes a problem in the modelling language. Each repetition of a rule is a line of its own.

use std::io::{self, Write};

use super::show::{File, Printer, STATEMENTS, join, string};
use crate::base::printable;
use crate::problem::model::names::identifier;
use crate::problem::model::{Declaration, Expr, Kind, Problem, Rule, Sense, Set, Sort};

/// Names that mean something already, so that a symbol cannot take them.
const BUILT_IN: [&str; 21] = [
    "bool",
    "abs",
    "len",
    "sum",
    "min",
    "max",
    "count",
    "all",
    "any",
    "all_different",
    "increasing",
    "circuit",
    "inverse",
    "no_overlap",
    "cumulative",
    "lex_less",
    "regular",
    "cardinality",
    "weight",
    "at",
    "from",
];
/// Variables that share a `var` line.
const GROUP: usize = 12;

pub(crate) fn write(problem: &Problem, out: &mut dyn Write) -> io::Result<()> {
    let printer = Printer { problem, file: Some(file(problem)) };
    let heading = [problem.title.trim(), problem.description.trim()].join("\n");
    let heading =
        heading.trim().lines().map(|line| format!("# {}", printable(line)).trim_end().to_owned());
    let is_alike = |a: &Declaration, b: &Declaration| {
        (&a.domain, a.kind) == (&b.domain, b.kind)
            && [a, b].iter().all(|one| one.position.is_none() && one.dimensions.is_empty())
    };
    let groups = problem.declarations().chunk_by(is_alike).flat_map(|alike| alike.chunks(GROUP));
    let mut declarations = groups.map(|group| declaration(&printer, group));
    // A file without a variable would not be taken for a model.
    let first = declarations.next().unwrap_or_else(|| "var unused in 0..0".into());
    let rules = || problem.rules().iter();
    let objective = goals(&printer);
    // The tables are named above the rules, but are found only by showing those.
    rules().filter(|one| has_table(&one.expr)).for_each(|one| drop(printer.show(&one.expr)));
    let lets = printer.file.as_ref().map(|file| file.lets.borrow().clone()).unwrap_or_default();
    let sections: [&mut dyn Iterator<Item = String>; 5] = [
        &mut { heading },
        &mut std::iter::once(first).chain(declarations),
        &mut lets.into_iter(),
        &mut rules().map(|one| rule(&printer, one)),
        &mut objective.into_iter(),
    ];
    let mut gap = "";
    for lines in sections {
        if let Some(line) = lines.next() {
            writeln!(out, "{}{line}", std::mem::replace(&mut gap, "\n"))?;
        }
        for line in lines {
            writeln!(out, "{line}")?;
        }
    }
    Ok(())
}

fn goals(printer: &Printer) -> Option<String> {
    let goals = || printer.problem.objective().into_iter().chain(printer.problem.later_goals());
    let texts = goals().map(|goal| {
        let word = if goal.sense == Sense::Minimize { "minimize" } else { "maximize" };
        format!("{word} {}", printer.show(&goal.expr))
    });
    let is_alone = goals().count() == 1;
    let units = (1..).zip(goals()).filter_map(|(number, goal)| {
        let name = if is_alone { String::new() } else { format!("goal {number} ") };
        Some(name + &steps(goal.kind)?)
    });
    let line = Vec::from_iter(texts).join(", then ");
    (!line.is_empty()).then(|| line + &remark(units))
}

/// What the integers that are written for this kind count, if it has a unit.
pub(crate) fn steps(kind: Kind) -> Option<String> {
    let Kind::Measure(unit) = kind else { return None };
    let step = unit.amount();
    // A third, say, has no decimal form.
    let size = match step.step() {
        (numerator, denominator) if 10i128.pow(18) % denominator != 0 => {
            format!("{numerator}/{denominator} of {}", step.with_step(1, 1)?.of(1))
        }
        _ => step.of(1).to_string(),
    };
    Some(match unit.sort {
        Sort::Number | Sort::Duration => format!("in steps of {size}"),
        _ => format!("in steps of {size} from {}", unit.of(0)),
    })
}

/// A comment for the end of a line, unless there is nothing to say.
fn remark(parts: impl Iterator<Item = String>) -> String {
    let text = Vec::from_iter(parts).join("; ");
    if text.is_empty() { text } else { format!("  # {text}") }
}

fn has_table(expr: &Expr) -> bool {
    let mut found = matches!(expr, Expr::Element(_) | Expr::Global(_));
    if !found {
        expr.for_operands(&mut |operand| found = found || has_table(operand));
    }
    found
}

fn file(problem: &Problem) -> File {
    let mut file = File::default();
    file.taken.extend(problem.declarations().iter().map(|declared| declared.name.clone()));
    let sets = problem.declarations().iter().flat_map(|declared| {
        declared
            .dimensions
            .iter()
            .map(|(set, kind)| (set, *kind))
            .chain([(&declared.domain, declared.kind)])
    });
    for symbol in sets.filter(|(_, kind)| *kind == Kind::Symbol).flat_map(|(set, _)| set.iter()) {
        let name = problem.symbol(symbol);
        if can_be_bare(name) && file.taken.insert(name.into()) {
            file.bare.insert(symbol);
        }
    }
    file
}

fn can_be_bare(symbol: &str) -> bool {
    identifier(symbol) == symbol && !BUILT_IN.contains(&symbol) && !STATEMENTS.contains(&symbol)
}

/// A symbol as a domain lists it: in quotes, unless it can stand as a name that nothing else has.
pub(crate) fn symbol(text: &str, is_taken: bool) -> String {
    if can_be_bare(text) && !is_taken { text.into() } else { string(text) }
}

/// What stands before a rule to give it this label.
pub(crate) fn label(text: &str) -> String {
    format!("{}: ", string(&text.replace('\n', " ")).replace('{', "{{").replace('}', "}}"))
}

fn declaration(printer: &Printer, group: &[Declaration]) -> String {
    let first = &group[0];
    let mut line =
        format!("var {}", join(group.iter().map(|declared| printer.identifier(&declared.name))));
    if !first.dimensions.is_empty() {
        line += &format!(
            "[{}]",
            join(first.dimensions.iter().map(|(set, kind)| printer.set(set, *kind)))
        );
    }
    let is_shadowed = printer.file.as_ref().is_some_and(|file| file.taken.contains("bool"));
    line += &match (&first.domain, first.kind) {
        (Set::Range(0, 1), Kind::Boolean) if !is_shadowed => " in bool".into(),
        (domain, kind) => format!(" in {}", printer.set(domain, kind)),
    };
    line.extend(first.position.map(|[x, y]| format!(" at ({x}, {y})")));
    let indices = (1..).zip(&first.dimensions);
    let indices =
        indices.filter_map(|(at, (_, kind))| Some(format!("index {at} {}", steps(*kind)?)));
    line + &remark(steps(first.kind).into_iter().chain(indices))
}

fn rule(printer: &Printer, rule: &Rule) -> String {
    let label = rule.label().map(label);
    let (label, text) = (label.unwrap_or_default(), printer.show(&rule.expr));
    match rule.weight {
        None => format!("{label}{text}"),
        Some(1) => format!("{label}prefer {text}"),
        Some(weight) => format!("{label}prefer {text} weight {weight}"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::{Random, Source};
    use crate::format::{Format, ReadOptions};
    use crate::problem::Csp;
    use crate::testing::{problem_solutions, random_problem};

    fn scored(problem: &Problem) -> Vec<(Option<i64>, Vec<i64>)> {
        problem_solutions(problem)
            .into_iter()
            .map(|values| (problem.score(&values), values))
            .collect()
    }

    #[test]
    fn random_problems_keep_their_solutions_and_scores() {
        let (mut random, mut faults) = (Random::new(6), Vec::new());
        for round in 0..3000 {
            let (problem, mut text) = (random_problem(&mut random, round % 2 == 0), Vec::new());
            write(&problem, &mut text).unwrap();
            let text = String::from_utf8(text).unwrap();
            let options = ReadOptions::default().format(Format::Model);
            match Csp::read(&mut Source::from_text("test", &text), &options) {
                Ok(again) if scored(again.problem().unwrap()) == scored(&problem) => {}
                Ok(_) => faults.push(format!("differs:\n{text}")),
                Err(fault) => faults.push(fault.diagnostics()[0].render(true, false)),
            }
        }
        assert!(faults.is_empty(), "{} faults:\n{}", faults.len(), faults.join("\n"));
    }
}
