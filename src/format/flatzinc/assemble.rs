//! Makes a problem of a parsed file.
//!
//! What is printed is declared first, under its printed name. An array there has one domain, so an item
//! with a smaller one gets a rule, and an item that is a constant or a repeat gets a variable of its own.

use std::sync::Arc;

use super::inline::{Role, inline};
use super::items::{File, Variable};
use super::term::Outcome;
use super::unbounded::{self, CLAMPS, Ends, open_sides};
use crate::base::{Block, Diagnostic, grouped, limits, quoted};
use crate::problem::model::{
    Annotations, Comparison, Declaration, Expr, Kind, Objective, Problem, Ranges, Rule, Set, Tag,
    VarId,
};

/// A domain with holes is listed if it has no more values than this, and otherwise gets a rule.
const MOST_LISTED: u64 = 1 << 12;
const LONGEST_TEXT: usize = 300;
const CLAMP_HELP: &str = "a search that this may have cut short counts as unfinished";

/// Whether a warning says that an integer without bounds was given some.
pub(crate) fn is_of_clamp(warning: &Diagnostic) -> bool {
    warning.help() == Some(CLAMP_HELP)
}

fn past_the_limit() -> String {
    format!("past the limit of ±{}", grouped(limits::MAGNITUDE))
}

/// A rule, with the text that it came from.
struct Placed<'a> {
    expr: Expr,
    text: &'a str,
    label: Option<&'a str>,
}

pub(super) fn problem<'a>(
    mut file: File<'a>,
    block: &'a Block,
    warnings: &mut Vec<Diagnostic>,
) -> Outcome<Problem> {
    let mut roles = inline(&mut file);
    let constraints = std::mem::take(&mut file.constraints).into_iter();
    let mut rules: Vec<Placed<'a>> = constraints
        .map(|it| Placed { expr: it.meaning.rule(), text: it.text, label: it.label })
        .collect();
    let order = layout(&mut file, &mut roles, &mut rules);
    let mut numbers = vec![0; file.variables.len()];
    order.iter().enumerate().for_each(|(number, &var)| numbers[var] = number);
    let objective = file.objective.iter_mut().map(|(_, expr, _)| expr);
    for expr in rules.iter_mut().map(|rule| &mut rule.expr).chain(objective) {
        expr.substitute(&mut |var| Some(Expr::Var(numbers[var])));
    }
    file.annotations.variables_mut().for_each(|var| *var = numbers[*var]);
    file.annotations.plan.retain(|phase| !phase.variables.is_empty());
    let variables: Vec<&Variable<'a>> = order.iter().map(|&var| &file.variables[var]).collect();
    if let Some(it) = variables.iter().find(|it| unbounded::is_out_of_reach(&it.domain)) {
        return Err(block
            .at(it.name, format!("every value of {} is {}", quoted(it.name), past_the_limit())));
    }
    let declared: Vec<Ends> = variables.iter().map(|it| unbounded::declared(&it.domain)).collect();
    let bounds =
        unbounded::inferred(&declared, &rules.iter().map(|it| &it.expr).collect::<Vec<_>>());
    let (unbounded, clamped) = (open_sides(&declared), open_sides(&bounds));
    let lines = Lines::of(block);
    let mut clamps = CLAMPS[..if clamped.is_empty() { 1 } else { CLAMPS.len() }].iter().peekable();
    let (mut problem, clamp) = loop {
        let clamp = clamps.next().copied().unwrap_or_default();
        let is_last = clamps.peek().is_none();
        let take = |rule: &mut Placed<'a>| Placed {
            expr: if is_last {
                std::mem::replace(&mut rule.expr, Expr::integer(0))
            } else {
                rule.expr.clone()
            },
            ..*rule
        };
        let assembly =
            Assembly { file: &file, variables: &variables, bounds: &bounds, clamp, lines: &lines };
        match assembly.build(rules.iter_mut().map(take)) {
            Ok(problem) => break (problem, clamp),
            Err(fault) if is_last => return Err(fault),
            Err(_) => {}
        }
    };
    if let Some(&(var, [below, above])) = clamped.first() {
        let (Variable { name, domain, .. }, clamp) = (variables[var], grouped(clamp as u64));
        let fault = if below && domain.contains(-i64::MAX) || above && domain.contains(i64::MAX) {
            "lacks a bound".into()
        } else {
            format!("has a bound {}", past_the_limit())
        };
        let message =
            format!("{} {fault}, so values beyond ±{clamp} are not searched", quoted(name));
        warnings.push(block.at(name, message).with_help(CLAMP_HELP));
    }
    let derived =
        (0..order.len()).filter(|&number| roles[order[number]] == Role::Derived).collect();
    problem.annotations = Arc::new(Annotations {
        outputs: file.outputs.len(),
        derived,
        unbounded,
        clamped,
        ..file.annotations
    });
    Ok(problem)
}

/// The file's variables in the problem's order, with a new one for each printed constant or repeat.
fn layout<'a>(
    file: &mut File<'a>,
    roles: &mut Vec<Role>,
    rules: &mut Vec<Placed<'a>>,
) -> Vec<VarId> {
    let (mut order, mut is_placed) = (Vec::new(), vec![false; file.variables.len()]);
    for output in &file.outputs {
        for item in &output.items {
            let domain = match *item {
                Expr::Var(var) if !std::mem::replace(&mut is_placed[var], true) => {
                    order.push(var);
                    continue;
                }
                Expr::Var(var) => file.variables[var].domain.clone(),
                _ => item.evaluate(&[]).into_iter().collect(),
            };
            let copy = file.variables.len();
            if matches!(item, Expr::Var(_)) {
                rules.push(Placed {
                    expr: Expr::Var(copy).compare(Comparison::Equal, item.clone()),
                    text: output.name,
                    label: None,
                });
            }
            file.variables.push(Variable { name: output.name, kind: output.kind, domain });
            roles.push(Role::Derived);
            order.push(copy);
        }
    }
    order
        .extend((0..is_placed.len()).filter(|&var| !is_placed[var] && roles[var] != Role::Inlined));
    order
}

struct Lines<'a> {
    block: &'a Block,
    ends: Vec<usize>,
}

impl<'a> Lines<'a> {
    fn of(block: &'a Block) -> Self {
        Self { block, ends: memchr::memchr_iter(b'\n', block.text.as_bytes()).collect() }
    }

    fn number(&self, text: &str) -> usize {
        let start = self.block.span(text.as_bytes()).start;
        1 + self.ends.partition_point(|&end| end < start)
    }
}

struct Assembly<'a> {
    file: &'a File<'a>,
    /// In the problem's order.
    variables: &'a [&'a Variable<'a>],
    bounds: &'a [Ends],
    clamp: i64,
    lines: &'a Lines<'a>,
}

impl Assembly<'_> {
    fn build<'a>(&self, rules: impl Iterator<Item = Placed<'a>>) -> Outcome<Problem> {
        let (mut problem, mut narrower) = (Problem::default(), Vec::new());
        let block = self.lines.block;
        let printed =
            self.file.outputs.iter().map(|output| {
                (output.name, output.kind, &output.dimensions[..], output.items.len())
            });
        let count: usize = self.file.outputs.iter().map(|output| output.items.len()).sum();
        let hidden = self.variables[count..]
            .iter()
            .map(|variable| (variable.name, variable.kind, &[][..], 1));
        let searched = |var: VarId| {
            self.variables[var]
                .domain
                .intersection(&unbounded::searched(self.bounds[var], self.clamp))
        };
        for (name, kind, dimensions, size) in printed.chain(hidden) {
            let first = problem.variables();
            let domains: Vec<Ranges> = (first..first + size).map(searched).collect();
            let all: Ranges = domains.iter().flat_map(Ranges::runs).copied().collect();
            let (low, high) = all.bounds().unwrap_or((1, 0));
            let is_listed = all.runs().len() > 1 && all.len() <= MOST_LISTED;
            let (set, whole) = if is_listed {
                (all.iter().collect(), all)
            } else {
                (Set::Range(low, high), Ranges::between(low, high))
            };
            let dimensions = dimensions
                .iter()
                .map(|&(low, high)| (Set::Range(low, high), Kind::Integer))
                .collect();
            problem
                .declare(Declaration::new(name, dimensions, set, kind))
                .map_err(|message| block.at(name, message))?;
            // What a clamp cut off is not ruled out, so only the declared domain makes a rule.
            let allowed = |var: VarId| (var, self.variables[var].domain.intersection(&whole));
            narrower.extend(
                (first..first + size).map(allowed).filter(|(_, allowed)| *allowed != whole),
            );
        }
        for (var, allowed) in narrower {
            let Variable { name, domain, .. } = self.variables[var];
            let is_clamped = self.bounds[var].contains(&None);
            let expr = Expr::within(Expr::Var(var), if is_clamped { domain } else { &allowed });
            let rule = Rule::new(
                expr,
                self.lines.number(name),
                format!("the domain of {}", problem.name(var)),
            );
            problem.add_rule(rule).map_err(|message| block.at(name, message))?;
        }
        for Placed { expr, text, label } in rules {
            let mut shown: String =
                text[..text.floor_char_boundary(LONGEST_TEXT)].replace('\n', " ");
            shown.extend((text.len() > LONGEST_TEXT).then_some('…'));
            let rule =
                Rule { tag: Tag::of(label), ..Rule::new(expr, self.lines.number(text), shown) };
            problem.add_rule(rule).map_err(|message| block.at(text, message))?;
        }
        if let Some((sense, expr, text)) = self.file.objective.clone() {
            problem
                .set_objective(Objective::new(sense, expr, self.lines.number(text)))
                .map_err(|message| block.at(text, message))?;
        }
        Ok(problem)
    }
}
